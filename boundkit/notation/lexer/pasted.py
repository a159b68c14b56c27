"""Signs that a formula was damaged on its way here, and must not be guessed at."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from boundkit.errors import InputError
from boundkit.notation.tokens import Source, Token

# What is left of \frac, \theta, \neq or \right in a Python string that has no r prefix.
_EATEN = re.compile(
    r"[\a\b\f\v]|\t(?:ext[a-z]*\{|(?:heta|imes|frac|anh?|au|ilde|ag)(?![A-Za-z]))"
    r"|\n(?:eq|abla|onumber|otag)\b|\r(?:ight|ho|floor|ceil|vert|angle)"
)
_ESCAPES = {"\a": "a", "\b": "b", "\t": "t", "\n": "n", "\v": "v", "\f": "f", "\r": "r"}
_PASTED = re.compile("[≤≥⩽⩾−∈\U0001d400-\U0001d7cb]")
_SCRIPTED = re.compile("[*^²³¹\u02b0-\u02e3\u1d2c-\u1d61\u1d9c-\u1dbf\u2070-\u207f]")
_USUAL_EXPONENTS = frozenset("dkmnrNT")


def refuse_eaten_backslash(text: str) -> None:
    if eaten := _EATEN.search(text):
        letter = _ESCAPES[eaten[0][0]]
        cause = (
            f"there is a control character where \\{letter} may have been; "
            'in Python, write LaTeX as a raw string, r"..."'
        )
        raise InputError(cause, text=text, start=eaten.start())


def may_be_flattened(text: str) -> bool:
    """Whether the text looks pasted from a PDF, with no sign that superscripts survived."""
    return bool(_PASTED.search(text)) and not _SCRIPTED.search(text)


def refuse_lost_exponents(source: Source, tokens: Sequence[Token]) -> None:
    """In a flattened paste, ex, e−x, 10−3, x2 and (1 + x)n were most likely powers."""
    tokens = [*tokens, Token("end", "", 0, 0, spaced=True)]
    for position, (base, token) in enumerate(itertools.pairwise(tokens)):
        last = tokens[min(position + 2, len(tokens) - 1)] if token.kind == "-" else token
        if base.kind == "name" and (found := re.fullmatch(r"([A-Za-z]+)([0-9]+)\w*", base.text)):
            stem, digits = found.groups()
            if "_" not in base.text:
                raise _lost(source, base, base, f"{stem}^{digits} or {stem}_{digits}")
        if token.spaced or last.spaced:
            continue
        exponent = source.spelling(token, last).replace("−", "-")
        if base.text in ("e", "10") and token.kind == "-":
            raise _lost(
                source, base, last, f"{base.text}^({exponent}) or {base.text} - {exponent[1:]}"
            )
        if token.kind == "name" and (
            base.text == "e" or (base.kind == ")" and token.text in _USUAL_EXPONENTS)
        ):
            left = "e" if base.text == "e" else "(...)"
            raise _lost(source, base, last, f"{left}^({exponent}) or {left}*{exponent}")


def _lost(source: Source, first: Token, last: Token, readings: str) -> InputError:
    cause = (
        f"superscripts may have been lost in pasting: {source.spelling(first, last)} can be "
        f"{readings}; write the one that you mean"
    )
    return source.error(cause, first, last)
