r"""Letters in an upright font, as \mathsf{P} is.

Such a letter has the name of the plain one, unless the text has that letter in another font too.
It is then P_sf, P_tt or P_rm.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from boundkit.notation.tokens import Token

_IN_A_FONT = re.compile(
    r"\\(?:math|text)(?P<font>sf|tt|rm)(?:\s*\{\s*(?P<braced>[A-Za-z])\s*\}|\s+(?P<bare>[A-Za-z]))"
    r"|\{\s*\\(?P<old>sf|tt|rm)\s+(?P<within>[A-Za-z])\s*\}"
)
# Commands and words, whose letters are not variables in the ordinary italic font.
_NOT_PLAIN = re.compile(
    r"\\(?:math(?!it|op|rel|bin)[a-z]+|text[a-z]*|operatorname\*?|bm|boldsymbol|[a-z]*ref|label"
    r"|tag|begin|end|mbox)\s*(?:\{[^{}]*\}|[A-Za-z])|\{\s*\\(?:rm|sf|tt|bf|cal)\b[^{}]*\}"
    r"|\\[A-Za-z]+|\b[a-z]*[aeiou][a-z]*(?<=[a-z]{3})"
)
_SCRIPT = re.compile(r"[_^]\s*(\{\s*-?\s*)?$")
_BRACKET = re.compile(r"\s*(_(\{[^{}]*\}|\\?\w+))?\s*(\\[a-zA-Z!,]+\s*)?(\(|\[|\\\{)")
_MARKS = "TFHc"  # of a transpose, a norm, an adjoint or a complement, if one is a whole script
# These mean the same in italics. E( stands for an E before a bracket.
_SIGNS = {"rm": "d e i O o E( P(", "sf": "e O o E(", "tt": ""}
_OPERATORS = "EP"  # a matrix P is not mistaken for the sign of a probability
_LONGEST_SCRIPT_SIGN = 8  # characters


class _Letter(NamedTuple):
    font: str
    text: str
    place: int
    start: int  # of all of its command
    end: int


def _letters_in_fonts(text: str) -> Iterator[_Letter]:
    for found in _IN_A_FONT.finditer(text):
        font = found["font"] or found["old"]
        group = next(name for name in ("braced", "bare", "within") if found[name])
        letter = found[group]
        is_script = _SCRIPT.search(
            text, max(found.start() - _LONGEST_SCRIPT_SIGN, 0), found.start()
        )
        is_label = is_script and (font == "rm" or letter in _MARKS)
        if not is_label and _use(letter, text, found.end()) not in _SIGNS[font].split():
            yield _Letter(font, letter, found.start(group), *found.span())


def _use(letter: str, text: str, end: int) -> str:
    """The letter, with a "(" after it if it is an E or a P before a bracket."""
    return f"{letter}(" if letter in _OPERATORS and _BRACKET.match(text, end) else letter


def _blanked(found: re.Match[str]) -> str:
    return "".ljust(len(found[0]))


def twins_in_fonts(formulas: Iterable[str]) -> frozenset[str]:
    """The names, such as P_sf, of the upright letters that must be told from others."""
    fonts: defaultdict[str, set[str]] = defaultdict(set)
    texts = list(formulas)
    for text in texts:
        for letter in _letters_in_fonts(text):
            fonts[_use(letter.text, text, letter.end)].add(letter.font)
    if not fonts:
        return frozenset()
    for text in texts:
        plain = _NOT_PLAIN.sub(_blanked, text)
        for found in re.finditer("[A-Za-z]", plain):
            if (use := _use(found[0], text, found.end())) in fonts:
                fonts[use].add("")
    return frozenset(
        f"{use[0]}_{font}" for use, used in fonts.items() if len(used) > 1 for font in used if font
    )


def with_twins_named(text: str, tokens: Sequence[Token], twins: Collection[str]) -> list[Token]:
    """The tokens, with each upright letter that is among the `twins` renamed, as P to P_sf."""
    letters = _letters_in_fonts(text) if twins else ()
    renamed = {each.place: each for each in letters if f"{each.text}_{each.font}" in twins}

    def named(token: Token, letter: _Letter) -> Token:
        name = token.becomes("name", f"{letter.text}_{letter.font}")
        return replace(name, start=letter.start, end=letter.end, tex=True, prose=False)

    return [named(t, renamed[t.start]) if t.start in renamed else t for t in tokens]
