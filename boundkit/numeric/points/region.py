"""The admissible region as nested ranges: each variable bounded by terms of the earlier ones."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from boundkit.kernel.claims import Chain
from boundkit.kernel.functions import FUNCTIONS
from boundkit.kernel.goals import IMPLIES, SIGNS, Prop, links, ordered
from boundkit.kernel.terms import INFINITIES, ONE, Term, subterms, var
from boundkit.kernel.work import metered_cache
from boundkit.numeric.floats import evaluate, written_value
from boundkit.numeric.points.isolate import MINUS_ONE, Cases, VariableBound, both, fold, isolate

MOST_CASES = 4
MOST_IMPLIED = 6  # conditions passed on when a variable is eliminated


@dataclass(frozen=True, eq=False)
class Axis:
    """A variable, and the bounds that the conditions put on it once earlier ones are chosen."""

    name: str
    integer: bool
    cases: Cases

    @cached_property
    def moves(self) -> bool:
        """Whether its range depends on the earlier variables."""
        return any(bound.root.free or bound.side.free for case in self.cases for bound in case)


@dataclass(frozen=True, eq=False)
class Region:
    """Every admissible point is within the axes' bounds; `conditions` have the last word."""

    axes: tuple[Axis, ...]
    conditions: tuple[Prop, ...]


def sign_of(link: Chain) -> Prop:
    """A link as the sign of the difference of its sides."""
    return links(link)[0]


def finite_signs(chain: Chain) -> dict[int, Prop]:
    """Those of the links that have no infinite side, by their number."""
    sides = chain.terms
    return {
        number: sign
        for number, sign in enumerate(links(chain))
        if sides[number] not in INFINITIES and sides[number + 1] not in INFINITIES
    }


def _said(props: list[Prop], term: Term) -> set[str]:
    return {kind for prop in props if prop.term is term for kind in IMPLIES[prop.kind]}


def domain(term: Term) -> Iterator[Prop]:
    """What the outermost operation asks of its arguments, as far as signs can say it."""
    op, args = term.op, term.args
    if op == "div":
        yield Prop("!=", args[1])
    elif op in FUNCTIONS:
        first, *others = FUNCTIONS[op].domain(*args)
        for prop in first:
            shared = IMPLIES[prop.kind].intersection(*(_said(case, prop.term) for case in others))
            yield from [Prop(kind, prop.term) for kind in SIGNS if kind in shared][:1]
    elif op == "pow" and (exponent := written_value(args[1])) is not None:
        if exponent.denominator > 1:
            yield Prop(">=" if exponent > 0 else ">", args[0])
        elif exponent < 0:
            yield Prop("!=", args[0])


def region(
    conditions: Iterable[Chain],
    integers: frozenset[str],
    variables: tuple[str, ...],
    first: str | None = None,
) -> Region:
    """`first` names a variable whose bounds must not depend on any other."""
    signs = frozenset(sign for chain in conditions for sign in finite_signs(chain).values())
    return region_of(signs, integers, variables, first)


@metered_cache(maxsize=1024)
def region_of(
    conditions: frozenset[Prop],
    integers: frozenset[str],
    variables: tuple[str, ...],
    first: str | None,
) -> Region:
    """Eliminate one variable after another, as Fourier and Motzkin do; sample in reverse."""
    signs = tuple(ordered(conditions))
    implied = [sign for term in subterms(*(s.term for s in signs)) for sign in domain(term)]
    pending = {s: s in signs for s in (*signs, *implied) if s.kind != "!=" and s.term.free}
    names = list(dict.fromkeys([*variables, *sorted(n for s in signs for n in s.term.free)]))
    axes: list[Axis] = []
    while names:
        name = names[0] if len(names) == 1 else _easiest(names, first, integers, pending)
        names.remove(name)
        cases: Cases = [()]
        for sign in [s for s in pending if name in s.term.free]:
            del pending[sign]
            for part in _without(sign, name):
                pending.setdefault(part, False)
            merged = both(cases, isolate(sign.term, sign.kind, name)) or []
            if len(merged) > 1:
                merged = [*filter(_may_hold, merged)]
            if 0 < len(merged) <= MOST_CASES:
                cases = merged
        if len(cases) == 1:
            for sign in list(_room(cases[0]))[:MOST_IMPLIED]:
                pending.setdefault(sign, False)
        axes.append(Axis(name, name in integers, [tuple(dict.fromkeys(c)) for c in cases]))
    return Region(tuple(reversed(axes)), signs)


def _easiest(
    names: list[str], first: str | None, integers: frozenset[str], pending: dict[Prop, bool]
) -> str:
    return min(reversed(names), key=lambda n: (n == first, _difficulty(n, n in integers, pending)))


def _difficulty(name: str, integer: bool, pending: dict[Prop, bool]) -> tuple[float, ...]:
    """How ill `name` is suited to be chosen last; `pending` tells stated from implied signs."""
    shared = [s for s, stated in pending.items() if stated and name in s.term.free]
    shared = [s for s in shared if len(s.term.free) > 1]
    solved = [(s, isolate(s.term, s.kind, name)) for s in shared]
    lost = sum(10 if s.kind == "=" else 1 for s, cases in solved if cases is None)
    fixed = any(s.kind == "=" and cases for s, cases in solved)
    bounds = [bound for _, cases in solved for case in cases or () for bound in case]
    awkward = sum(1 + 2 * bool(bound.side.free) for bound in bounds) / max(len(shared), 1)
    own = [s for s in pending if s.term.free == {name}]
    return lost, not fixed, fixed and integer, awkward, len(own) if shared else 0


def _without(sign: Prop, name: str) -> Iterator[Prop]:
    """What is left to say of the other variables, as `max(x, y) <= 1` leaves `x <= 1`."""
    if any(term.op in ("min", "max") for term in subterms(sign.term)):
        for other in sorted(sign.term.free - {name}):
            cases = isolate(sign.term, sign.kind, other) or []
            if len(cases) != 1:
                continue
            for bound in cases[0]:
                if name not in bound.root.free | bound.side.free:
                    yield Prop(bound.relation, fold("mul", bound.side, var(other) - bound.root))


def _may_hold(bounds: Iterable[VariableBound]) -> bool:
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


def _room(bounds: tuple[VariableBound, ...]) -> Iterator[Prop]:
    """What the earlier variables must satisfy for these bounds to leave room."""
    for bound in bounds:
        if bound.relation == "=":
            yield from (s for t in subterms(bound.root) for s in domain(t) if s.kind != "!=")
    for low in (b for b in bounds if b.side is ONE):
        for high in (b for b in bounds if b.side is MINUS_ONE or b.relation == "="):
            if low is not high and (low.root.free or high.root.free):
                # Both ends of `x^2 <= y` rest on sqrt(y).
                shared = set(subterms(low.root))
                for term in (t for t in subterms(high.root) if t in shared and t.op == "sqrt"):
                    yield from domain(term)
                strict = ">" in (low.relation, high.relation)
                yield Prop(">" if strict else ">=", fold("sub", high.root, low.root))
