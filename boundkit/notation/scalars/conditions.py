"""The statements of a claim that are its conditions, as chains and integer variables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from boundkit.errors import InputError
from boundkit.kernel.claims import Chain
from boundkit.kernel.terms import ZERO, Term, app
from boundkit.notation.infinity import bounded, finite
from boundkit.notation.scalars.reader import TermReader
from boundkit.notation.scalars.statements import TypedStatement
from boundkit.notation.tokens import Token


class Conditions(NamedTuple):
    """The last two fields of a `Claim`."""

    chains: tuple[Chain, ...] = ()
    integers: tuple[str, ...] = ()


def conditions_of(reader: TermReader, statements: Sequence[TypedStatement]) -> Conditions:
    chains: list[Chain] = []
    integers: list[str] = []
    for statement in statements:
        if statement.asymptotic:
            raise reader.error("a condition cannot hide a constant", statement.asymptotic)
        try:
            for chain in statement.chains:
                chains += bounded(Chain(tuple(map(reader.finished, chain.terms)), chain.relations))
            for term in map(finite, map(reader.finished, statement.integers)):
                if term.op == "var":
                    integers.append(term.name)
                else:
                    chains.append(Chain((term, app("floor", term)), ("=",)))
        except InputError as error:
            raise reader.error(error.cause, statement.first, statement.last) from None
    for statement in statements:
        for term, token in statement.unclear_zeros:
            _settle_zero(reader, chains, reader.finished(term), token)
    distinct = chains if reader.source.plain else dict.fromkeys(chains)
    return Conditions(tuple(distinct), tuple(dict.fromkeys(integers)))


def _settle_zero(reader: TermReader, chains: list[Chain], term: Term, token: Token) -> None:
    """ℕ and ℝ₊ may or may not hold 0, so some other condition must bound their member below."""
    weak, strict, nonzero = (Chain((term, ZERO), (sign,)) for sign in (">=", ">", "!="))
    if weak in chains:
        chains.remove(weak)
    bounds = [bound for chain in chains for bound in _lower_bounds(chain, term)]
    if bounds or nonzero in chains:
        if not any(bound.op == "num" for bound in bounds):
            chains.append(weak)
    else:
        raise reader.error(
            f"authors differ on whether this includes 0; add {strict} or {weak}", token
        )


def _lower_bounds(chain: Chain, term: Term) -> list[Term]:
    bounds = []
    for link in chain.links:
        (left, right), (sign,) = link.terms, link.relations
        if sign in ("<", "<=") and right is term:
            bounds.append(left)
        elif sign in (">", ">=") and left is term:
            bounds.append(right)
    return bounds
