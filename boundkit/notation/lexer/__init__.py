"""The front ends: plain text, LaTeX, Unicode, Python and Mathematica all become the same tokens."""

from __future__ import annotations

import re
from collections.abc import Collection

from boundkit.errors import InputError
from boundkit.notation.lexer.fonts import twins_in_fonts, with_twins_named
from boundkit.notation.lexer.layout import arrange, without_reasons
from boundkit.notation.lexer.letters import read_letters
from boundkit.notation.lexer.names import join_names
from boundkit.notation.lexer.pasted import (
    may_be_flattened,
    refuse_eaten_backslash,
    refuse_lost_exponents,
)
from boundkit.notation.lexer.plain import plain_tokens
from boundkit.notation.lexer.scanner import scan
from boundkit.notation.sizes import MAX_LENGTH
from boundkit.notation.tokens import Source, Token

_TEX = re.compile(r"\$|\\(?!\[[A-Z][A-Za-z]+\])(?!\s*\{)")
_MATHEMATICA = re.compile(r"(?<![\\\w])[A-Z][a-z][A-Za-z0-9]*\[|\\\[[A-Z][A-Za-z]+\]")


def tokenize(text: str, known: Collection[str]) -> tuple[Source, list[Token]]:
    """The tokens of one claim. The `known` names are never taken for products or words."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the text has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    refuse_eaten_backslash(text)
    if (tokens := plain_tokens(text, known)) is not None:
        return Source(text, plain=True), tokens
    tex = bool(_TEX.search(text))
    source = Source(
        text,
        tex=tex,
        mathematica=not tex and bool(_MATHEMATICA.search(text)),
        flattened=not tex and may_be_flattened(text),
    )
    tokens = without_reasons(source, scan(source))
    if tex:
        formulas = " ".join(re.split(r"\$\$?", text)[1::2]) or text
        tokens = with_twins_named(text, tokens, twins_in_fonts([formulas]))
    tokens = join_names(source, read_letters(source, tokens, known))
    if source.flattened:
        refuse_lost_exponents(source, tokens)
    return source, arrange(source, tokens)
