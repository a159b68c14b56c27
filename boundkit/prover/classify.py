"""What kind of term this is: algebraic or not, with a binder or without."""

from __future__ import annotations

from functools import lru_cache

from boundkit.kernel.linear import rational
from boundkit.kernel.terms import BINDERS, Term, subterms

ALGEBRAIC = ("var", "num", "neg", "add", "sub", "mul", "div", "sqrt", "abs", "min", "max", "floor")


@lru_cache(maxsize=10_000)
def is_algebraic(term: Term) -> bool:
    """Whether only constants keep the term from being a matter of polynomial arithmetic."""
    if not term.free:
        return term.op not in BINDERS and all(map(is_algebraic, term.args))
    if term.op == "pow":
        return rational(term.args[1]) is not None and is_algebraic(term.args[0])
    return term.op in (*ALGEBRAIC, "ceil") and all(map(is_algebraic, term.args))


@lru_cache(maxsize=10_000)
def operations(term: Term) -> frozenset[str]:
    return frozenset(t.op for t in subterms(term))


def has_binder(term: Term) -> bool:
    return not operations(term).isdisjoint(BINDERS)
