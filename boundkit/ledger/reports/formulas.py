"""A paper's formula, laid out in its rows and columns, with a mark in the place of each sign."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from markupsafe import Markup

from boundkit.ledger.reports.mathml import SIGN_SLOTS, WORD_SLOTS, NotTypeset, glyph, typeset
from boundkit.paper.blocks import Formula, Place

Mark: TypeAlias = Callable[[str], Markup]  # the HTML of a link's sign, given its characters
Names: TypeAlias = Callable[[str], str]  # what a \ref to this label prints

_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\\\\*?(?:\[[^\]]*\])?|\\[A-Za-z]+|\\.|.", re.S)
_SIGN = re.compile(
    r"(?:\\not\s*)?(?::=|=:|<=|>=|[<>=≤≥≠≈≲≳⩽⩾⪯⪰≺≻]|\\(?:[lg]eq?(?:q|slant)?|[lg]t|neq?|approx"
    r"|(?:less|gtr)sim|(?:prec|succ)(?:eq|curlyeq)?|coloneqq?|eqqcolon|triangleq|equiv)(?![A-Za-z]))"
)
_STACKED = re.compile(r"\\(?:overset|underset|stackrel)\s*\{")
_WORDS = re.compile(
    r"\\(text(?:rm|it|bf|sf|tt|sc|up|normal)?|emph|[mh]box|operatorname\*?|tag\*?|label"
    r"|(?:short)?intertext|footnote|(?:eq|c|C|auto)?ref)\s*\{"
)
_REFERENCE = re.compile(r"\\(?:eq|c|C|auto)?ref\s*\{([^{}]*)\}")
_SILENT = re.compile(r"\\(?:nonumber|notag|qedhere|displaybreak)(?![A-Za-z])")
_WRAPPED = re.compile(
    r"(?s)((?:\s|\\label\{[^{}]*\})*)\\begin\{(aligned|split|gathered)\}(.*)\\end\{\2\}"
    r"((?:[\s.,;]|\\[,;! ]|\\(?:label|tag)\{[^{}]*\})*)"
)
_SLOT = re.compile(f"[{chr(WORD_SLOTS[0])}-{chr(SIGN_SLOTS[-1])}]")


@dataclass
class DisplayRow:
    cells: list[Markup] = field(default_factory=list)
    tag: str = ""  # its \tag, or else its label
    is_text: bool = False  # an \intertext


def inline(latex: str, names: Names = str) -> Markup:
    """A term or a statement that is quoted from the paper, with its macros expanded."""
    return _Setter(names).cell(_SLOT.sub("?", latex), DisplayRow())


def rows(
    formula: Formula, marks: Sequence[tuple[Place, Mark]], names: Names, stop: str = ""
) -> list[DisplayRow]:
    """A formula's rows, with the mark for each place in the place of its sign.

    A mark whose sign is not found comes after the formula, so that none is lost. `stop` is the
    punctuation after a formula in the text, which must not start a line.
    """
    setter = _Setter(names, display=formula.display)
    latex = _SLOT.sub("?", formula.text)
    found: dict[int, tuple[int, str]] = {}
    lost = ""
    for place, mark in marks:
        if sign := next((s for s in signs_at(formula, place) if s.start() not in found), None):
            found[sign.start()] = sign.end(), setter.sign(mark, sign[0])
        else:
            lost += setter.sign(mark, r"\bullet")
    for start, (end, slot) in sorted(found.items(), reverse=True):
        latex = f"{latex[:start]} {slot}{latex[end:]}"
    if not formula.display:
        return [DisplayRow([setter.cell(latex + lost + setter.words(stop), DisplayRow())])]
    if "eqnarray" in formula.environment:  # its sign has a column of its own
        lines = (_split(line, "&") for line in _split(latex, "\\\\"))
        latex = "\\\\".join(f"{first}&{' '.join(rest)}" for first, *rest in lines)
    return list(setter.rows(latex + lost))


def signs_at(formula: Formula, place: Place) -> list[re.Match[str]]:
    """The signs at a place of the source, the least deeply nested first.

    There can be several, since all that a macro expands to has the macro's place.
    """
    text = formula.text

    def depth(sign: re.Match[str]) -> int:
        return text.count("{", 0, sign.start()) - text.count("}", 0, sign.start())

    signs = [sign for sign in _SIGN.finditer(text) if formula.places[sign.start()] == place]
    for stacked in _STACKED.finditer(text):  # the place of \overset{(a)}{=} is that of \overset
        if not signs and formula.places[stacked.start()] == place:
            _, after = _argument(text, stacked.end())
            signs += filter(None, [_SIGN.search(text, len(text) - len(after))])
    return sorted(signs, key=depth)


def _split(latex: str, separator: str) -> list[str]:
    """At the separators outside all braces and environments."""
    parts, depth = [""], 0
    for token in _TOKEN.findall(latex):
        if token == "{" or token.startswith(r"\begin"):
            depth += 1
        elif token == "}" or token.startswith(r"\end"):
            depth -= 1
        if not depth and token.startswith(separator):
            parts.append("")
        else:
            parts[-1] += token
    return parts


def _argument(latex: str, start: int) -> tuple[str, str]:
    """The text from `start` to its closing brace, and what follows that."""
    depth = 1
    for token in _TOKEN.finditer(latex, start):
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth -= 1
        if not depth:
            return latex[start : token.start()], latex[token.end() :]
    return latex[start:], ""


class _Setter:
    """Typesets cells. A private character, or slot, holds the place of each mark and of words."""

    def __init__(self, names: Names, *, display: bool = False) -> None:
        self.names, self.display = names, display
        self.slots: dict[str, Markup] = {}
        self.bare: dict[str, Markup] = {}  # the slots as they stand among source or words

    def slot(self, content: Markup, among: range) -> str:
        character = chr(among[len(self.slots)])
        self.slots[character] = Markup("<mtext>{}</mtext>").format(content)
        self.bare[character] = content
        return character

    def verbatim(self, text: str) -> Markup:
        return Markup().join(self.bare.get(character, character) for character in text)

    def sign(self, mark: Mark, latex: str) -> str:
        return self.slot(mark(glyph(latex)), SIGN_SLOTS)

    def rows(self, latex: str) -> Iterator[DisplayRow]:
        wrapped = _WRAPPED.fullmatch(latex)
        if wrapped and rf"\end{{{wrapped[2]}}}" not in wrapped[3]:
            latex = wrapped[3].rstrip().removesuffix("\\\\") + wrapped[4] + wrapped[1]
        for line in _split(latex, "\\\\"):
            if between := re.search(r"\\(?:short)?intertext\s*\{", line):
                words, after = _argument(line, between.end())
                yield from self.row(line[: between.start()])
                yield DisplayRow([self.cell(rf"\text{{{words}}}", DisplayRow())], is_text=True)
                line = after
            yield from self.row(line)

    def row(self, line: str) -> Iterator[DisplayRow]:
        row = DisplayRow()
        for column, cell in enumerate(_split(line, "&")):
            # TeX starts every second column with an empty group, so that a sign there is infix.
            row.cells.append(self.cell(cell, row, "{}" if column % 2 else ""))
        if any(row.cells):
            yield row

    def cell(self, latex: str, row: DisplayRow, lead: str = "") -> Markup:
        try:
            bare = self.without_words(_SILENT.sub("", latex), row)
            if not bare.strip():
                return Markup()
            return typeset(lead + bare, self.slots, display=self.display)
        except (NotTypeset, RecursionError):
            return Markup('<code class="source">{}</code>').format(self.verbatim(latex.strip()))

    def without_words(self, latex: str, row: DisplayRow) -> str:
        """latex2mathml ends an argument of text at the first brace, so each goes in a slot."""
        done = ""
        while found := _WORDS.search(latex):
            done, command = done + latex[: found.start()], found[1]
            argument, latex = _argument(latex, found.end())
            if command.startswith("tag") or (command == "label" and not row.tag):
                row.tag = self.plain(argument).replace("$", "")
            elif command.startswith("operatorname"):
                name = re.sub(r"\\[A-Za-z]+|[^A-Za-z]", "", argument)
                is_word = len(name) > 1 and not _SLOT.search(argument)
                done += rf"\{command}{{{name}}}" if is_word else rf"\mathrm{{{argument}}}"
            elif command.endswith("ref"):
                done += self.words(self.names(argument))
            elif command != "label":
                done += f"{{{self.text(argument, row)}}}"
        return done + latex

    def text(self, argument: str, row: DisplayRow) -> str:
        parts = re.split(r"(?<!\\)\$", argument)
        return "".join(
            f"{{{self.without_words(part, row)}}}" if position % 2 else self.words(self.plain(part))
            for position, part in enumerate(parts)
        )

    def words(self, text: str) -> str:
        return text and self.slot(self.verbatim(text.replace(" ", "\xa0")), WORD_SLOTS)

    def plain(self, latex: str) -> str:
        latex = _REFERENCE.sub(lambda found: self.names(found[1]), latex)
        latex = re.sub(r"~|\\[ ,;]|\\q?quad", " ", latex).replace("--", "–")
        return re.sub(r"\\(?:text[a-z]*|emph|rm|it|bf)\b ?|[{}]|\\(?=[%&#_$])", "", latex)
