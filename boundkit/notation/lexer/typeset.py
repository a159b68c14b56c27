"""The tokens of a formula as it is typeset: each italic letter alone, and words kept whole."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from boundkit.notation.functions import BARE
from boundkit.notation.greek import GREEK_NAMES
from boundkit.notation.lexer.fonts import with_twins_named
from boundkit.notation.lexer.layout import outward_brackets
from boundkit.notation.lexer.letters import italic_functions
from boundkit.notation.lexer.scanner import scan
from boundkit.notation.lexer.typography import as_printed
from boundkit.notation.tokens import Source, Token

# Names that authors also type in italics, with no backslash.
_ITALIC_NAMES = re.compile(
    r"log|ln|exp|sin|cos|tan|min|max|sup|inf|lim|det|Var|var|Cov|cov|Pr|sign|sgn|arg"
)
_ITALIC_FUNCTIONS = frozenset(  # products, unless applied
    ["Tr", "tr", "KL", "TV", "gcd", "lcm", "deg", "dim", "Re", "Im", "erf", "abs", "cot"]
)
_CONNECTIVES = re.compile(
    r"(?i)and|or|if|for|where|with|when|whenever|since|because|by|as|so|then|thus|hence|"
    r"otherwise|else|iff|using|from|is|are|in|on|let|i\.e\.?"
)
_LOOSE_WORDS = re.compile(
    r"(?i)and|or|if|for|all|any|let|be|is|are|as|in|we|on|of|it|the|has|set|put|[a-z]*[aeiou][a-z]*(?<=....)"
)
_RELATIONS = {
    "⪯": r"⪯ \preceq \preccurlyeq",
    "⪰": r"⪰ \succeq \succcurlyeq",
    "≺": r"≺ \prec",
    "≻": r"≻ \succ",
    "⊆": r"⊂ ⊆ \subset \subseteq",
    "∉": r"∉ \notin",
    "→": r"→ ⟶ -> \to \rightarrow \longrightarrow",
    "∼": r"∼ \sim",
    "≡": r"≡ \equiv",
    "↦": r"↦ \mapsto \longmapsto",
    "←": r"← \gets \leftarrow",
}
_RELATION_OF = {spelling: sign for sign, row in _RELATIONS.items() for spelling in row.split()}
_OTHER_RELATIONS = re.compile(
    r"\\(?:n(?:less|gtr|mid|sim|cong|subseteq)|su[bp]setneq|sqsu[bp]seteq|lessapprox|gtrapprox|"
    r"downarrow|uparrow|searrow|nearrow|rightsquigarrow|hookrightarrow|xrightarrow|ni|models|"
    r"vdash|longmapsto|leftrightarrow|rightharpoonup|lessgtr|gtrless|precsim|succsim|not)"
)
_LETTERS = (r"\varsigma", r"\varpi", r"\varkappa", r"\hbar", r"\imath", r"\jmath")
_SPELLED_LETTERS = GREEK_NAMES - {"Pi"} | {"eps"}  # Mathematica's Pi is a number
_SPELLED_OPERATORS = BARE | {"abs", "tr"}
_COMMAND_BEFORE = re.compile(r"\\[A-Za-z]+\*?\s*\{$")
_LONGEST_COMMAND = 20  # characters
# The fewest italic letters that are taken for a word.
_SHORTEST_WORD = 4
_SHORTEST_WORD_IN_A_SCRIPT = 3
_TAKING_ONE = ("_", "^", "frac", "sqrt", "accent")
_SIGNS = {
    **dict.fromkeys([r"\cup", "∪"], "∪"),
    **dict.fromkeys([r"\cap", "∩"], "∩"),
    **dict.fromkeys([r"\bigcup", "⋃"], "⋃"),
    **dict.fromkeys([r"\bigcap", "⋂"], "⋂"),
    **dict.fromkeys([r"\top", r"\intercal", "⊤"], "⊤"),
    **dict.fromkeys([r"\vdots", r"\ddots", r"\dotsm", r"\dotsi", r"\dotso"], "…"),
    **dict.fromkeys([r"\circ", "∘", "°"], "∘"),
    **dict.fromkeys([r"\otimes", "⊗"], "⊗"),
    **dict.fromkeys([r"\odot", "⊙"], "⊙"),
    **dict.fromkeys([r"\oplus", r"\ominus", r"\uplus", r"\sqcup", r"\bmod", "⊕"], "⊕"),
    r"\vcentcolon": ":",
    r"\mp": "±",
    **dict.fromkeys([r"\dagger", r"\dag"], "†"),
    r"\Longleftarrow": "iff",
    r"\Leftarrow": "iff",
    r"\impliedby": "iff",
    r"\therefore": "then",
}


def typeset_tokens(
    source: Source,
    variants: Collection[str] = (),
    *,
    loose_words: bool = False,
    typed: bool = False,
) -> list[Token]:
    r"""`variants` names the Greek letters whose \var form is another letter, and `fonts`' twins.

    Unless the text was `typed` for boundkit, x^23 is x^2 times 3, as TeX has it.
    """
    tokens = [_classified(source, t, variants) for t in _with_text(source, scan(source))]
    if loose_words:
        tokens = list(_without_markup(source, italic_functions(tokens)))
    tokens = list(_letter_by_letter(tokens if typed else list(_digit_by_digit(tokens))))
    return as_printed(outward_brackets(with_twins_named(source.text, tokens, variants)))


def _without_markup(source: Source, tokens: Sequence[Token]) -> Iterator[Token]:
    """In text with no dollar signs, words stand among the formulas, and names need no backslash."""
    in_latex = "\\" in source.text
    alone = {t.text for t in tokens if t.kind in ("letters", "letter") and not t.text[1:]}
    for position, token in enumerate(tokens):
        before = tokens[position - 1].text if position else ""
        around = source.text[token.start - 1 : token.start] + source.text[token.end : token.end + 1]
        apart = not around.strip(" ,.:\n")
        if token.kind != "letters":
            times = token.text == "∗" and not in_latex and before != "^"
            yield token.becomes("*") if times else token
        elif token.text in ("R", "Z", "N") and before in ("in", "∈") and not in_latex:
            yield token.becomes("set", token.text)
        elif not token.text[1:]:
            yield token
        elif before in ("_", "^") and not in_latex:
            raise source.error(f"put this script in braces, as in {before}{{{token.text}}}", token)
        elif token.text in _SPELLED_LETTERS:
            yield token.becomes("name", token.text)
        elif token.text in _SPELLED_OPERATORS or _ITALIC_NAMES.fullmatch(token.text):
            yield token.becomes("operator", token.text)
        elif apart and _LOOSE_WORDS.fullmatch(token.text):
            yield token.becomes("text", token.text)
        elif in_latex or alone.issuperset(token.text) or token.text.isupper():
            yield token
        else:
            raise source.error(f"the word {token.text!r} is not understood here", token)


def _classified(source: Source, token: Token, variants: Collection[str]) -> Token:
    """The token with the finer kind that a paper needs: × is not ·, and ⊆ is a relation."""
    spelling = source.text[token.start : token.end]
    if token.kind == "unrelated" or _OTHER_RELATIONS.fullmatch(token.text):
        return token.becomes("relation", _RELATION_OF.get(spelling, spelling))
    if token.kind == "in":
        return token.becomes("relation", "∈")
    if spelling in ("=:", r"\eqqcolon"):
        return token.becomes("relation", "=:")
    if spelling == r"\times":
        return token.becomes("*", "×")
    if spelling in ("*", r"\ast"):
        return token.becomes("*", "∗")
    if spelling == r"\mid":
        return token.becomes("|", "∣")
    if token.kind == "word":
        return token.becomes(token.text)
    if token.kind == "name" and token.text in variants and spelling.startswith(r"\var"):
        return token.becomes("name", f"var{token.text}")
    if spelling == r"\e":  # some authors' e, and others' ε
        return token.becomes("other", spelling)
    if token.kind != "other":
        return token
    if found := re.fullmatch(r"\\(begin|end)\{(.*)\}", token.text):
        return token.becomes(f"\\{found[1]}", found[2])
    if token.text in _LETTERS:
        return token.becomes("name", token.text[1:])
    if token.text not in _SIGNS:
        return token
    return token.becomes(_SIGNS[token.text], token.text if _SIGNS[token.text] == "⊕" else None)


def _with_text(source: Source, tokens: Sequence[Token]) -> Iterator[Token]:
    """Each upright run as words of the sentence, or as the name of an operator or a quantity."""
    position = 0
    while position < len(tokens):
        end = position + 1
        if not _upright(tokens[position]):
            if tokens[position].text != "$":
                yield tokens[position]
            position = end
            continue
        while end < len(tokens) and _upright(tokens[end]):
            between = source.text[tokens[end - 1].end : tokens[end].start]
            if "}" in between and "{" not in between.partition("}")[0]:
                break
            end += 1
        run = tokens[position:end]
        beside_dollar = any(t.text == "$" for t in tokens[max(position - 1, 0) : end + 1])
        yield from _upright_run(source, run, beside_dollar)
        position = end


def _upright(token: Token) -> bool:
    return token.prose and token.text != "$"


def _upright_run(source: Source, run: Sequence[Token], beside_dollar: bool) -> Iterator[Token]:
    whole = replace(run[0], end=run[-1].end)
    text = source.text[whole.start : whole.end]
    words = [token.text for token in run if token.kind == "letters"]
    name = re.sub(r"^arg(?:\\?[ ,;!])*(?=m)", "arg", text)
    long_words = any(len(word) > 1 for word in words)
    if not beside_dollar and re.fullmatch(r"[A-Za-z][-A-Za-z0-9]+", name):
        kind = "text" if _CONNECTIVES.fullmatch(name) else "operator"
        yield _with_its_command(source, whole).becomes(kind, name)
    elif text in (",", ";", "."):
        yield from run
    elif beside_dollar or long_words or re.fullmatch(r"\(\w\)|(?:\w\.)+\w?", text):
        yield whole.becomes("text", text)
    else:
        for token in run:
            lone = token.kind == "letters" and token.text not in ("d", "e", "i")
            yield token.becomes("operator", token.text) if lone else token


def _with_its_command(source: Source, name: Token) -> Token:
    r"""The token over all of \operatorname{Var}, so that a quotation has both braces."""
    command = _COMMAND_BEFORE.search(source.text, max(name.start - _LONGEST_COMMAND, 0), name.start)
    if not command or not source.text.startswith("}", name.end):
        return name
    return replace(name, start=command.start(), end=name.end + 1)


def _digit_by_digit(tokens: Sequence[Token]) -> Iterator[Token]:
    """TeX gives a script or a command one digit only, so x^23 is x^2 times 3."""
    for position, token in enumerate(tokens):
        before = [(t.kind, t.text) for t in tokens[max(position - 2, 0) : position]]
        taken_singly = before and before[-1][0] in _TAKING_ONE
        common_logarithm = before == [("function", "log"), ("_", "_")] and token.text == "10"
        if token.kind == "number" and taken_singly and token.text[1:] and not common_logarithm:
            yield replace(token, text=token.text[0], end=token.start + 1)
            yield replace(token, text=token.text[1:], start=token.start + 1, spaced=False)
        else:
            yield token


def _letter_by_letter(tokens: Sequence[Token]) -> Iterator[Token]:
    """Each run of italic letters as single letters, unless it spells a name."""
    for position, token in enumerate(tokens):
        if token.kind not in ("letters", "letter"):
            yield token
            continue
        before = [t.kind for t in tokens[max(position - 2, 0) : position]]
        taken_singly = before and before[-1] in _TAKING_ONE
        applied = token.text in _ITALIC_FUNCTIONS and _opens_a_bracket(tokens, position + 1)
        if not taken_singly and applied:
            yield token.becomes("operator", token.text)
            continue
        if not taken_singly and is_word(token.text, in_script=before in (["_", "{"], ["^", "{"])):
            yield token.becomes("operator", token.text)
            continue
        for offset, letter in enumerate(token.text):
            start = token.start + offset
            yield Token("name", letter, start, start + 1, token.spaced and not offset, tex=True)


def _opens_a_bracket(tokens: Sequence[Token], position: int) -> bool:
    """Whether a bracket of arguments opens there. One such as (1 + x) is rather a factor."""
    if position >= len(tokens) or tokens[position].kind not in ("(", "["):
        return False
    return position + 1 < len(tokens) and tokens[position + 1].kind != "number"


def is_word(letters: str, *, in_script: bool = False) -> bool:
    """Whether italic letters side by side spell a name, and are no product."""
    if _ITALIC_NAMES.fullmatch(letters) or not letters.isalpha():
        return True
    pronounced = letters[1:].islower() and re.search("[aeou]", letters) is not None
    shortest = _SHORTEST_WORD_IN_A_SCRIPT if in_script else _SHORTEST_WORD
    return pronounced and len(letters) >= shortest
