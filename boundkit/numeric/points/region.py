"""The admissible region as nested ranges: each variable bounded by terms of the earlier ones."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from boundkit.kernel.claims import Chain
from boundkit.kernel.functions import FUNCTIONS
from boundkit.kernel.goals import IMPLIES, SIGNS, Prop
from boundkit.kernel.terms import INFINITIES, ONE, ZERO, Term, subterms, var
from boundkit.kernel.work import (
    metered_cache,
)
from boundkit.numeric.floats import evaluate, rational
from boundkit.numeric.points.isolate import MINUS_ONE, Bound, Cases, both, fold, isolate

MOST_CASES = 4
MOST_IMPLIED = 6  # conditions passed on when a variable is eliminated


class Sign(NamedTuple):
    """`term relation 0`, where the relation is ">", ">=", "=" or "!="."""

    term: Term
    relation: str


@dataclass(frozen=True)
class Axis:
    """A variable, and the bounds that the conditions put on it once earlier ones are chosen."""

    name: str
    integer: bool
    cases: Cases


@dataclass(frozen=True)
class Region:
    """Every admissible point is within the axes' bounds; `conditions` have the last word."""

    axes: tuple[Axis, ...]
    conditions: tuple[Sign, ...]


def sign_of(link: Chain) -> Sign:
    (left, right), (relation,) = link.terms, link.relations
    if relation in ("<", "<="):
        left, right, relation = right, left, relation.replace("<", ">")
    return Sign(left if right is ZERO else left - right, relation)


def _said(props: list[Prop], term: Term) -> set[str]:
    return {kind for prop in props if prop.term is term for kind in IMPLIES[prop.kind]}


def domain(term: Term) -> Iterator[Sign]:
    """What the outermost operation asks of its arguments, as far as signs can say it."""
    op, args = term.op, term.args
    if op == "div":
        yield Sign(args[1], "!=")
    elif op in FUNCTIONS:
        first, *others = FUNCTIONS[op].domain(*args)
        for prop in first:
            shared = IMPLIES[prop.kind].intersection(*(_said(case, prop.term) for case in others))
            yield from [Sign(prop.term, kind) for kind in SIGNS if kind in shared][:1]
    elif op == "pow" and (exponent := rational(args[1])) is not None:
        if exponent.denominator > 1:
            yield Sign(args[0], ">=" if exponent > 0 else ">")
        elif exponent < 0:
            yield Sign(args[0], "!=")


@metered_cache(maxsize=1024)
def region(
    conditions: tuple[Chain, ...],
    integers: frozenset[str],
    variables: tuple[str, ...],
    first: str | None = None,
) -> Region:
    """Eliminate one variable after another, as Fourier and Motzkin do; sample in reverse.

    `first` names a variable whose bounds must not depend on any other.
    """
    links = [link for chain in conditions for link in chain.links]
    signs = tuple(sign_of(link) for link in links if not set(link.terms) & set(INFINITIES))
    implied = [sign for term in subterms(*(s.term for s in signs)) for sign in domain(term)]
    pending = {s: s in signs for s in (*signs, *implied) if s.relation != "!=" and s.term.free}
    names = list(dict.fromkeys([*variables, *sorted(n for s in signs for n in s.term.free)]))
    axes: list[Axis] = []
    while names:
        name = min(
            reversed(names), key=lambda n: (n == first, _difficulty(n, n in integers, pending))
        )
        names.remove(name)
        cases: Cases = [()]
        for sign in [s for s in pending if name in s.term.free]:
            del pending[sign]
            for part in _without(sign, name):
                pending.setdefault(part, False)
            merged = [c for c in both(cases, isolate(*sign, name)) or () if _may_hold(c)]
            if 0 < len(merged) <= MOST_CASES:
                cases = merged
        if len(cases) == 1:
            for sign in list(_room(cases[0]))[:MOST_IMPLIED]:
                pending.setdefault(sign, False)
        axes.append(Axis(name, name in integers, [tuple(dict.fromkeys(c)) for c in cases]))
    return Region(tuple(reversed(axes)), signs)


def _difficulty(name: str, integer: bool, pending: dict[Sign, bool]) -> tuple[float, ...]:
    """How ill `name` is suited to be chosen last; `pending` tells stated from implied signs."""
    shared = [s for s, stated in pending.items() if stated and name in s.term.free]
    shared = [s for s in shared if len(s.term.free) > 1]
    solved = [(s, isolate(*s, name)) for s in shared]
    lost = sum(10 if s.relation == "=" else 1 for s, cases in solved if cases is None)
    fixed = any(s.relation == "=" and cases for s, cases in solved)
    bounds = [bound for _, cases in solved for case in cases or () for bound in case]
    awkward = sum(1 + 2 * bool(bound.side.free) for bound in bounds) / max(len(shared), 1)
    own = [s for s in pending if s.term.free == {name}]
    return lost, not fixed, fixed and integer, awkward, len(own) if shared else 0


def _without(sign: Sign, name: str) -> Iterator[Sign]:
    """What is left to say of the other variables, as `max(x, y) <= 1` leaves `x <= 1`."""
    if any(term.op in ("min", "max") for term in subterms(sign.term)):
        for other in sorted(sign.term.free - {name}):
            cases = isolate(*sign, other) or []
            for bound in cases[0] if len(cases) == 1 else ():
                if name not in bound.root.free | bound.side.free:
                    yield Sign(fold("mul", bound.side, var(other) - bound.root), bound.relation)


def _may_hold(bounds: Iterable[Bound]) -> bool:
    """False if the constant bounds leave no room."""
    low, high = (-math.inf, False), (math.inf, True)
    for bound in bounds:
        if not bound.root.free and bound.side in (ONE, MINUS_ONE):
            (value,), (error,) = evaluate(bound.root, {})
            is_open = bound.relation == ">" and error == 0
            if error < math.inf and bound.side is ONE:
                low = max(low, (value - error, is_open))
            if error < math.inf and (bound.side is MINUS_ONE or bound.relation == "="):
                high = min(high, (value + error, not is_open))
    return low < high


def _room(bounds: tuple[Bound, ...]) -> Iterator[Sign]:
    """What the earlier variables must satisfy for these bounds to leave room."""
    for bound in bounds:
        if bound.relation == "=":
            yield from (s for t in subterms(bound.root) for s in domain(t) if s.relation != "!=")
    for low in (b for b in bounds if b.side is ONE):
        for high in (b for b in bounds if b.side is MINUS_ONE or b.relation == "="):
            if low is not high and (low.root.free or high.root.free):
                # Both ends of `x^2 <= y` rest on sqrt(y).
                shared = set(subterms(low.root))
                for term in (t for t in subterms(high.root) if t in shared and t.op == "sqrt"):
                    yield from domain(term)
                strict = ">" in (low.relation, high.relation)
                yield Sign(fold("sub", high.root, low.root), ">" if strict else ">=")
