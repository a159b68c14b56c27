"""Propositions and goals: what a certificate talks about.

A proposition about a term is true at a point only if the term is defined there. A goal is valid
if its conclusion is true at every real point where all its conditions are.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, cast

from boundkit.kernel.claims import Chain
from boundkit.kernel.errors import require
from boundkit.kernel.terms import INFINITIES, MINUS_OO, OO, ZERO, Term, substitute

SIGNS = (">", ">=", "=", "!=")
KINDS = (*SIGNS, "defined", "integer")
# What each kind of proposition says at least.
IMPLIES = {kind: {kind, "defined"} for kind in KINDS}
IMPLIES[">"] |= {">=", "!="}
IMPLIES["="] |= {">=", "integer"}


class Prop(NamedTuple):
    """`term > 0`, `term >= 0`, `term = 0`, `term != 0`, or that it is defined, or an integer."""

    kind: str
    term: Term

    def __hash__(self) -> int:
        """The same in every process, and so is the order in which a set of these is visited."""
        return self.term.key

    def substitute(self, values: Mapping[str, Term]) -> Prop:
        return Prop(self.kind, substitute(self.term, values))

    def __str__(self) -> str:
        if self.kind not in SIGNS:
            return f"{self.term} is {'an integer' if self.kind == 'integer' else 'defined'}"
        left, right = self.term.args if self.term.op == "sub" else (self.term, ZERO)
        return f"{left} {self.kind} {right}"


class Tends(NamedTuple):
    """`term` tends to `limit` as `x` tends to `point`; either may be infinite.

    With the other variables fixed: along every sequence of values of x that satisfy the goal's
    conditions and tend to the point, the term is eventually defined and tends to the limit.
    Where there is no such sequence this says nothing, not even that the limit is defined.
    """

    term: Term
    x: Term
    point: Term
    limit: Term

    def __str__(self) -> str:
        return f"{self.term} tends to {self.limit} as {self.x} tends to {self.point}"


FALSE = Prop(">", ZERO)


class Goal(NamedTuple):
    conditions: frozenset[Prop]
    conclusion: Prop | Tends

    def to(self, conclusion: Prop | Tends) -> Goal:
        """Another conclusion under the same conditions."""
        return Goal(self.conditions, conclusion)

    def given(self, *props: Prop) -> Goal:
        return Goal(self.conditions.union(props), self.conclusion)

    def without(self, x: Term) -> Goal:
        """The goal with no condition that mentions x."""
        kept = frozenset(p for p in self.conditions if x.name not in p.term.free)
        return Goal(kept, self.conclusion)

    @property
    def prop(self) -> Prop:
        require(isinstance(self.conclusion, Prop), "this rule does not apply to a limit")
        return cast(Prop, self.conclusion)

    @property
    def tends(self) -> Tends:
        require(isinstance(self.conclusion, Tends), "this rule applies only to a limit")
        _, x, point, limit = tends = cast(Tends, self.conclusion)
        require(x.op == "var", "a limit is taken in a variable")
        require(x.name not in point.free | limit.free, "a limit must not depend on its variable")
        return tends

    @property
    def free(self) -> frozenset[str]:
        names = [t.free for t in self.conclusion if isinstance(t, Term)]
        return frozenset().union(*names, *[p.term.free for p in self.conditions])

    def __str__(self) -> str:
        conditions = ", ".join(map(str, ordered(self.conditions)))
        return f"{self.conclusion} for {conditions}" if conditions else str(self.conclusion)


def ordered(props: Iterable[Prop]) -> list[Prop]:
    """Small ones first, in an order that is the same in every process."""
    return sorted(props, key=lambda p: (p.term.size, p.term.key, p.kind))


def difference(a: Term, b: Term) -> Term:
    if b is ZERO:
        return a
    return -b if a is ZERO else a - b


def relate(a: Term, relation: str, b: Term) -> Prop:
    if relation in ("<", "<="):
        return Prop(relation.replace("<", ">"), difference(b, a))
    return Prop(relation, difference(a, b))


def links(chain: Chain) -> list[Prop]:
    return list(_links(chain.terms, chain.relations))


@lru_cache(maxsize=2_000)
def _links(terms: tuple[Term, ...], relations: tuple[str, ...]) -> tuple[Prop, ...]:
    return tuple(map(relate, terms, relations, terms[1:]))


def defined(term: Term) -> Prop:
    return Prop("defined", term)


def negation(prop: Prop) -> Prop:
    """Where the term is defined, exactly one of a sign and its negation is true."""
    require(prop.kind in SIGNS, "only a sign has a negation")
    if prop.kind in ("=", "!="):
        return Prop("!=" if prop.kind == "=" else "=", prop.term)
    a, b = prop.term.args if prop.term.op == "sub" else (prop.term, ZERO)
    return Prop(">=" if prop.kind == ">" else ">", difference(b, a))


def above(x: Term, low: Term, *, closed: bool = False) -> list[Prop]:
    return [] if low is MINUS_OO else [relate(x, ">=" if closed else ">", low)]


def below(x: Term, high: Term, *, closed: bool = False) -> list[Prop]:
    return [] if high is OO else [relate(x, "<=" if closed else "<", high)]


def in_order(low: Term, high: Term, *, closed: bool = False) -> list[Prop]:
    """That low < high (or <=), where low may be -oo and high may be oo."""
    if low is MINUS_OO or high is OO:
        require(low is not OO and high is not MINUS_OO, "the ends are in the wrong order")
        return [defined(end) for end in (low, high) if end not in INFINITIES]
    return above(high, low, closed=closed)
