"""The plain notation, in which every name that is not called is a variable."""

from __future__ import annotations

import re
from collections.abc import Collection

from boundkit.kernel.claims import RELATIONS
from boundkit.notation.functions import PLAIN_FUNCTIONS, UNRESERVED
from boundkit.notation.lexer.spellings import INFINITY
from boundkit.notation.tokens import Token

_TOKEN = re.compile(
    r"(?P<number>[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)|(?P<name>[A-Za-z_][A-Za-z0-9_]*)"
    r"|[<>!]=|\S"
)
_AFTER_OPERAND = frozenset(["relation", "for", "quality", *"+-*/^),"])
_BEFORE_OPERAND = frozenset(["number", "name", "function", *"+-("])


def plain_tokens(text: str, known: Collection[str]) -> list[Token] | None:
    """The tokens of `text`, or None if any of it is in another spelling."""
    tokens: list[Token] = []
    after_operand = related = listed = False
    depth = 0
    for match in _TOKEN.finditer(text):
        token = Token(match.lastgroup or match[0], match[0], *match.span())
        if token.text in RELATIONS:
            token.kind = "relation"
        elif token.text in INFINITY:
            token.text = "oo"
        elif after_operand and token.text in ("for", "integer"):
            token.kind = "for" if token.text == "for" else "quality"
        if token.kind == "(" and tokens and tokens[-1].kind == "name":
            if tokens[-1].text not in known and tokens[-1].text not in UNRESERVED:
                if tokens[-1].text not in PLAIN_FUNCTIONS:
                    return None
                tokens[-1].kind = "function"
        elif token.kind not in (_AFTER_OPERAND if after_operand else _BEFORE_OPERAND):
            return None
        if token.kind == "(":
            depth += 1
        elif token.kind == ")":
            depth -= 1
        elif token.kind in ("relation", "quality"):
            related = True
        elif token.kind == "for" or (token.kind == "," and not depth):
            if depth or not related:
                return None
            related, listed = False, True
        after_operand = token.kind in ("number", "name", ")", "quality")
        tokens.append(token)
    return tokens if related or not listed else None
