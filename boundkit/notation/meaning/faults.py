"""The two ways in which a tree can fail to have a meaning."""

from __future__ import annotations

from boundkit.notation.expr import EMPTY, Expr


class Misread(Exception):
    def __init__(self, cause: str, expr: Expr = EMPTY) -> None:
        super().__init__(cause)
        self.expr = expr


class Unreadable(Misread):
    """The term has a value, which is not known. In a paper it becomes an atom."""


class Meaningless(Misread):
    """It has no one value, so the whole statement is left unchecked."""
