"""An author's LaTeX as MathML that a browser can show, and that holds nothing but mathematics.

latex2mathml does the parsing. Its own serialiser does not escape, and it passes links and styles
through. So its tree is written out here, with known elements and attributes only.
"""

from __future__ import annotations

import html
import itertools
import re
import unicodedata
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from latex2mathml.commands import MATRICES
from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markupsafe import Markup, escape

from boundkit.notation.sizes import MAX_NESTING

# A private character stands for a piece of HTML that the caller has made: words, or a sign.
WORD_SLOTS = range(0xF0000, 0x100000)
SIGN_SLOTS = range(0x100000, 0x110000)
SHORT_ROW = 7  # elements; no line breaks within so few

_ROWS = {"mrow", "mtd", "mstyle", "msqrt", "mpadded", "mphantom", "menclose"}
_TALL = {"mfrac", "mtable", "munder", "munderover", "msqrt", "mroot"}
_SCRIPTED = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_ELEMENTS = {"mi", "mn", "mo", "mtext", "mspace", "mtr"} | _ROWS | _TALL | _SCRIPTED
_ATTRIBUTES = re.compile(
    "accent|accentunder|columnalign|displaystyle|form|largeop|linethickness|[lr]space|mathvariant"
    "|maxsize|minsize|movablelimits|notation|scriptlevel|stretchy|width"
)
_VALUE = re.compile(r"[a-z]+|-?\d{0,2}(?:\.\d+)?(?:em|ex|pt|px)?")
# These would define macros a second time, with no limit on their growth, or are not mathematics.
_REFUSED = re.compile(
    r"\\(?:def|newcommand|newenvironment|DeclareMathOperator|href|style|class|unicode)(?![A-Za-z])"
)
_RESPELLINGS = {
    r"\\(begin|end)\s*\{(?:aligned|split)\}(?:\[[tbc]\])?": r"\\\1{split}",
    r"\\begin\s*\{alignedat\}\s*\{\d+\}": r"\\begin{split}",
    r"\\end\s*\{alignedat\}": r"\\end{split}",
    r"\\(begin|end)\s*\{(?:[lr]?gathered|multlined)\}": r"\\\1{matrix}",
    r"\\(begin|end)\s*\{d?cases\*?\}": r"\\\1{cases}",
    r"\\\\\*?\[[^\]]*\]": r"\\\\",
    r"\\math(?:bbm|ds)(?![A-Za-z])": r"\\mathbb",
    r"\\not\s*=": r"\\neq ",
    r"\\not\s*\\([lg]e)q?(?![A-Za-z])": r"\\n\1q",
    r"\\not\s*\\in(?![A-Za-z])": r"\\notin",
    r":\s*=": r"\\coloneqq ",
    r"=\s*:": r"\\eqqcolon ",
    r"\\hdots(?![A-Za-z])": r"\\dots",
    r"\\m(left|right)(?![A-Za-z])": r"\\\1",
    r"\\(?:[Bb]igg?)[lrm]?\s*\.": "",
    r"\\(?:nolimits|allowbreak|ensuremath|mathclap|MoveEqLeft|lefteqn)(?![A-Za-z])": "",
}
# The meanings that the reader gives to these commands if the paper defines none.
_USUAL = {
    r"\norm": r"[1]{\left\|#1\right\|}",
    r"\abs": r"[1]{\left|#1\right|}",
    r"\floor": r"[1]{\left\lfloor#1\right\rfloor}",
    r"\ceil": r"[1]{\left\lceil#1\right\rceil}",
    r"\E": r"{\mathbb{E}}",
    r"\Var": r"{\operatorname{Var}}",
}
_ALPHABETS = {
    "bold": "BOLD",
    "bold-italic": "BOLD ITALIC",
    "double-struck": "DOUBLE-STRUCK",
    "fraktur": "FRAKTUR",
    "script": "SCRIPT",
    "sans-serif": "SANS-SERIF",
    "monospace": "MONOSPACE",
}
# The library's characters for accents, and those that the font has for them.
_ACCENTS = {"^": "ˆ", "~": "˜", "¯": "¯", "→": "\u20d7"}
_FENCES = frozenset("()[]{}|‖⟨⟩⌊⌋⌈⌉")
_CLOSING = frozenset(")]}|‖⟩⌋⌉!")
_LIMITS = frozenset("∑∏⋃⋂⨁⨂")
_LARGE = _LIMITS | {"∫"}
_OPERATORS = frozenset(":;~±∓⩽⩾⟹⟺⪯⪰")  # the library has these as names
_ORDINARY = frozenset("∞∅⊤⊥")  # and these as operators
_UNSPACED = frozenset("/.!∂∇")
_BIG = "1.2em"  # the size of \big
_BREAK_BEFORE = frozenset("=<>≤≥⩽⩾≠≈≲≳⇒⟹+−")
_THIN = Markup('<mspace width="0.17em"></mspace>')


class NotTypeset(Exception):
    """The formula should be shown as its source."""


def typeset(latex: str, slots: Mapping[str, Markup], *, display: bool = False) -> Markup:
    """A run of <math> elements, since a browser breaks no line inside one. Raises NotTypeset."""
    latex = _respelled(latex)
    if not _is_plain(latex):
        raise NotTypeset
    usual = (rf"\newcommand{{{name}}}{body}" for name, body in _USUAL.items() if name in latex)
    try:
        (row,) = convert_to_element(f"{''.join(usual)}{latex}")
        pieces = [_Writer(latex, slots).row(piece) for piece in _pieces(list(row))]
    except Exception as error:  # the library's errors have no common class
        raise NotTypeset from error
    opening = Markup('<math displaystyle="true">' if display else "<math>")
    return Markup("<wbr>").join(opening + piece + Markup("</math>") for piece in pieces)


def glyph(latex: str) -> str:
    """The characters of a sign such as `\\le`."""
    try:
        return html.unescape("".join(convert_to_element(_respelled(latex)).itertext()))
    except Exception:  # as above
        return latex


def _respelled(latex: str) -> str:
    for pattern, respelling in _RESPELLINGS.items():
        latex = re.sub(pattern, respelling, latex)
    return latex


def _is_plain(latex: str) -> bool:
    """Whether it is safe to convert. The library passes over a stray brace or an unknown
    environment."""
    bare = re.sub(r"\\[\\{}]", "", latex)
    environments = re.findall(r"\\begin\s*\{([^{}]*)\}", latex)
    known = all(f"\\{name}" in MATRICES for name in environments)
    is_balanced = bare.count("{") == bare.count("}")
    return known and is_balanced and _depth(bare) <= MAX_NESTING and not _REFUSED.search(latex)


def _depth(latex: str) -> int:
    """Of its groups. Python's own limit would not do, since a search raises that."""
    brackets = re.findall(r"[{}]|\\(?:left|right|begin|end)(?![A-Za-z])", latex)
    steps = (1 if bracket in ("{", r"\left", r"\begin") else -1 for bracket in brackets)
    return max(itertools.accumulate(steps), default=0)


def _text(element: Element) -> str:
    r"""An element's characters. The library leaves the delimiter of `\big\vert` as a command."""
    text = element.text or ""
    code = convert_symbol(text) if text.startswith("\\") else None
    return chr(int(code, 16)) if code else html.unescape(text)


def _is_sign(element: Element) -> bool:
    text = _text(element)
    return len(text) == 1 and ord(text) in SIGN_SLOTS


def _pieces(row: list[Element]) -> Iterator[list[Element]]:
    """The row, cut where a line may break."""
    piece: list[Element] = []
    for element in row:
        breaks = _is_sign(element) or _text(element) in _BREAK_BEFORE
        follows_a_term = piece and _ends_a_term(piece[-1]) and piece[-1].tag != "mpadded"
        if breaks and follows_a_term and len(row) > SHORT_ROW:
            yield piece
            piece = [Element("mrow")]  # keeps the operator infix
        piece.append(element)
    yield piece


def _is_function(element: Element) -> bool:
    """Whether it is a name such as log, which TeX sets off by thin spaces."""
    while element.tag in _SCRIPTED and len(element):
        element = element[0]
    return element.tag in ("mi", "mo") and bool(re.fullmatch(r"[A-Za-z\s]{2,}", _text(element)))


def _styled(character: str, alphabet: str) -> str:
    """Browsers ignore `mathvariant`, but Unicode has a letter for each font."""
    name = re.sub(r"LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(character, ""))
    older = alphabet.replace("FRAKTUR", "BLACK-LETTER")  # ℝ and ℭ came before their alphabets
    for full_name in (f"MATHEMATICAL {alphabet} {name}", f"{older} {name}"):
        try:
            return unicodedata.lookup(full_name)
        except KeyError:
            continue
    return character


def _is_tall(element: Element) -> bool:
    return any(inner.tag in _TALL or _text(inner) in _LARGE for inner in element.iter())


def _ends_a_term(element: Element) -> bool:
    return (element.tag != "mo" or _text(element) in _CLOSING) and not _is_sign(element)


def _as_tex_sets_it(element: Element) -> None:
    """Mend one element, where browsers and the library together would differ from TeX."""
    text, children = _text(element), list(element)
    if alphabet := _ALPHABETS.get(element.get("mathvariant", "")):
        text = "".join(_styled(character, alphabet) for character in text)
    if element.tag == "mi" and len(text) == 1 and "Α" <= text <= "Ω":
        element.set("mathvariant", "normal")
    if element.tag == "mi" and text in _OPERATORS | _FENCES:
        element.tag, text = "mo", text.replace("~", "∼")
    elif element.tag == "mo" and (children or text in _ORDINARY):
        element.tag = "mrow" if children else "mi"
    if element.tag == "mo" and (text in _FENCES | _UNSPACED or _is_function(element)):
        element.attrib |= {"lspace": "0", "rspace": "0"}
    if element.tag == "mo" and text == ":":
        element.attrib |= {"lspace": "0.22em", "rspace": "0.22em"}
    if element.tag == "mo" and text in _FENCES:
        # A browser leaves room for a fence's widest form, so one that need not grow must not.
        size = element.get("minsize")
        grows = size != _BIG if size else element.get("fence") == "true"
        element.set("stretchy", str(grows).lower())
    if children and children[0].get("fence") == "true" and not _is_tall(element):
        for child in children:
            child.attrib.pop("fence", None)
    if element.tag in ("msub", "msubsup") and children and children[0].tag == "mo":
        if _text(children[0]) in _LIMITS or _is_function(children[0]):
            children[0].set("movablelimits", "true")
            element.tag = "munder" if element.tag == "msub" else "munderover"
    if element.tag == "mover" and children and _text(children[-1]) == "―":
        # No browser stretches an overline reliably, so the style sheet draws it as a border.
        element.remove(children[-1])
        element.tag, element.attrib = "menclose", {"notation": "top"}
    if element.tag == "mover" and children and _text(children[-1]) in _ACCENTS:
        element.set("accent", "true")
        children[-1].text = _ACCENTS[_text(children[-1])]
    element.text = html.escape(text)


class _Writer:
    def __init__(self, latex: str, slots: Mapping[str, Markup]) -> None:
        self.latex, self.slots = latex, slots

    def row(self, elements: list[Element]) -> Markup:
        for pair in itertools.pairwise(elements):
            for table, fence in (pair, pair[::-1]):
                if table.tag == "mtable" and fence.tag == "mo" and "stretchy" not in fence.attrib:
                    fence.set("fence", "true")
        written = list(map(self.element, elements[:1]))
        for before, element in itertools.pairwise(elements):
            follows_sign = not _ends_a_term(before)
            if _text(element) in ("+", "−") and follows_sign:
                element.set("form", "prefix")
            if _is_function(before):
                if _text(element) not in _FENCES | {","}:
                    written.append(_THIN)
            elif _is_function(element) and not follows_sign:
                written.append(_THIN)
            written.append(self.element(element))
        return Markup().join(written)

    def element(self, element: Element) -> Markup:
        if element.tag not in _ELEMENTS:
            raise NotTypeset
        _as_tex_sets_it(element)
        text = _text(element)
        if text in self.slots:
            return self.slots[text]
        if re.match(r"\\[A-Za-z]", text):
            return self.unknown(text)
        if element.tag in _ROWS:
            inside = self.row(list(element))
        else:
            inside = escape(text) + Markup().join(map(self.element, element))
        attributes = Markup().join(
            Markup(' {}="{}"').format(name, value)
            for name, value in element.attrib.items()
            if _ATTRIBUTES.fullmatch(name) and _VALUE.fullmatch(value)
        )
        return Markup("<{0}{1}>{2}</{0}>").format(element.tag, attributes, inside)

    def unknown(self, command: str) -> Markup:
        """It is shown by its name, unless it has arguments, whose braces would be lost."""
        if re.search(rf"{re.escape(command)}\s*\{{", self.latex):
            raise NotTypeset
        return Markup('<mtext><code class="source">{}</code></mtext>').format(command)
