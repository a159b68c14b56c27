"""A sum of terms of a known series, as the function less a remainder of symbolic order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from boundkit.kernel.errors import Rejected
from boundkit.kernel.facts import FACTS
from boundkit.kernel.goals import Goal, Prop, defined
from boundkit.kernel.linear import rational
from boundkit.kernel.maclaurin_series import SERIES, Series, remainder_fact, series_fact
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import MINUS_OO, ONE, OO, ZERO, Term, num, substitute, subterms
from boundkit.prover.classify import operations
from boundkit.prover.engine import Attempt
from boundkit.prover.forms import algebra_under
from boundkit.prover.memo import Memo
from boundkit.prover.samples import plausible, sample
from boundkit.prover.sums.closed_forms import MAX_UNROLLED, KnownTotal
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.plans import SPECIAL_COST, Plan, fitting
from boundkit.prover.sums.strict import strictly_through
from boundkit.prover.tactics import (
    ABOVE,
    BELOW,
    EXACT,
    Estimate,
    bound,
    holds,
    through,
    with_value,
)

REMAINDER_COST = 2.5


class Match(NamedTuple):
    """The summand at k is `factor` times term number k + `shift` of a series at `point`."""

    name: str
    point: Term
    shift: int
    factor: Term

    @property
    def series(self) -> Series:
        return SERIES[self.name]

    def at(self, term: Term, count: Term = ZERO) -> Term:
        return substitute(term, {"x": self.point, "n": count})

    def term(self, number: Term) -> Term:
        return substitute(self.series.term, {"x": self.point, "k": number})


def _points(frame: Frame) -> list[Term]:
    """Where the series may be taken: at the product of the bases of the powers, or minus that."""
    powers = [t for t in subterms(frame.body) if t.op == "pow" and frame.moves(t.args[1])]
    bases = [t.args[0] for t in powers if rational(t.args[0]) != -1 and not frame.moves(t.args[0])]
    points = [ONE] if not bases else [bases[0], 1 / bases[0]]
    if len(bases) == 2:
        points = [bases[0] / bases[1], bases[0] * bases[1]]
    return [signed for point in points for signed in (point, -point)]


def _shifts(frame: Frame, first: int) -> list[int]:
    """Those that start the series at one of its first terms, or that a k + c suggests."""
    offsets = (rational(t - frame.k) for t in subterms(frame.body) if frame.moves(t))
    shifts = [0, -1, 1, *(int(c) - less for c in offsets if c and c % 1 == 0 for less in (0, 1))]
    return [shift for shift in dict.fromkeys(shifts) if first + shift >= 0]


def _find(frame: Frame) -> Match | None:
    """Equal ratios of consecutive terms make two summands proportional."""
    ops = operations(frame.body)
    first = rational(frame.low) if not frame.low.free else 1
    if frame.binder.op != "sum" or frame.low is MINUS_OO or first is None or "binomial" in ops:
        return None
    if "div" not in ops or ops.isdisjoint(("pow", "factorial")):
        return None
    algebra, k = algebra_under(frame.prover, frame.over, search=False), frame.k
    ratio = algebra.normal(frame.at(frame.body, k + 1) / frame.body)
    names = [
        n for n, s in SERIES.items() if ("factorial" in operations(s.term)) == ("factorial" in ops)
    ]
    for point, shift, name in product(_points(frame), _shifts(frame, int(first)), names):
        match = Match(name, point, shift, ONE)
        term = match.term(k + shift)
        if not (algebra.normal(frame.at(term, k + 1) / term) - ratio).n:
            # The signs cancel at an even index, though the laws cannot see that in general.
            start = num(2 * abs(shift) + 2)
            factor = frame.simplified(frame.at(frame.body / term, start))
            return match._replace(factor=factor)
    return None


_MATCHES = Memo[Goal, Match | None]()


def matching(frame: Frame) -> Match | None:
    matches = _MATCHES.of(frame.prover)
    if frame.goal not in matches:
        try:
            matches[frame.goal] = _find(frame)
        except Rejected:
            matches[frame.goal] = None
    return matches[frame.goal]


def _standard(frame: Frame, match: Match) -> tuple[Frame, Estimate]:
    """A sum of the series' own terms in its own index, and the binder as a multiple of that."""
    own = frame.with_body(match.term(frame.k + match.shift if match.shift else frame.k))
    low, high = (
        end if end is OO else frame.simplified(end + match.shift) for end in own.binder.args[2:]
    )
    plain = frame.of(match.at(match.series.whole)).between(low, high)
    steps = []
    if match.shift:
        moved = own.reindexed(num(-match.shift), mirror=False)
        other = frame.of(moved.value).between(low, high)
        renamed = frame.of(moved.value).renamed(other)
        steps = [(own.binder, moved), (moved.value, renamed)]
        steps.append((other.binder, other.termwise(EXACT, (ONE, plain.binder))))
    else:
        steps.append((own.binder, own.renamed(plain)))
    return plain, frame.refined(frame.termwise(EXACT, (match.factor, own.binder)), *steps)


def as_partial_sums(frame: Frame) -> Estimate | None:
    """The binder by the function and its partial sums, in the words of the kernel's facts."""
    if (match := matching(frame)) is None or _count(frame, match) is not None:
        return None
    plain, estimate = _standard(frame, match)
    prover, goal = frame.prover, frame.goal
    if not holds(prover, goal.to(Prop(">=", plain.low))):
        return None

    def first(count: Term) -> Frame:
        return Frame(prover, goal, match.at(match.series.partial_sum, count), keep=True)

    if frame.high is OO:
        fact = KnownTotal(series_fact(match.name), {"x": match.point})
        if not fact.applies(frame):
            return None
        whole = Frame(prover, goal, fact.sides[0], keep=True)
        later = [(whole.binder, fact.estimate(whole))]
    else:
        whole, later = first(frame.simplified(plain.high + 1)), []
    if plain.low is ZERO:
        return frame.refined(estimate, (plain.binder, plain.renamed(whole)), *later)
    part, rest = whole.remainder(plain.low - 1, first=False)
    head = whole.parts(plain.low - 1)[0]
    steps = [(plain.binder, plain.renamed(part)), (part.binder, rest), *later]
    if terms := head.unrolled(MAX_UNROLLED):
        steps.append((head.binder, terms))
    return frame.refined(estimate, *steps)


def _count(frame: Frame, match: Match) -> Term | None:
    """n, if the binder is the partial sum of n terms, exactly as the facts have it."""
    count = frame.high.args[0] if frame.high.op == "sub" else ZERO
    return count if match.at(match.series.partial_sum, count) is frame.binder else None


def _bounded(frame: Frame, lemma: Goal, values: dict[str, Term], gap: Prop) -> bool:
    return frame.prover.instance(frame.goal.to(gap), lemma, values)


def by_remainder(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    """Takes a partial sum of any length. Leaves the goal with the function in its place, less the
    most or the least that the remainder can be.

    It wins `atan(x) <= sum((-1)^k*x^(2*k + 1)/(2*k + 1), k, 0, 2*n)`, for x >= 0 and
    integers n >= 0.
    """
    prover = frame.prover
    if (match := matching(frame)) is None:
        return
    if (count := _count(frame, match)) is None:
        if estimate := as_partial_sums(frame):
            yield Plan(REMAINDER_COST, partial(through, prover, goal, frame.binder, estimate))
        return
    which, values = "min" if side == ABOVE else "max", {"x": match.point, "n": count}
    for kind in dict.fromkeys([">=", goal.prop.kind]):
        for number, remainder in enumerate(match.series.remainders, 1):
            lemma = FACTS[remainder_fact(match.name, number, which, kind)].goal
            value = match.at(match.series.value - match.series.extreme(remainder, which), count)
            rest = with_value(goal, frame.binder, value)
            if kind == ">":
                rest = rest.to(Prop(">=", rest.prop.term))
            needs = [goal.to(p.substitute(values)) for p in lemma.conditions]
            unmet = [need.prop for need in needs if not plausible(need)]
            if not plausible(rest.given(*unmet)) or sample(goal.given(*unmet)).empty:
                continue
            if unmet:
                if all(prop.kind in (">", ">=") for prop in unmet) and plausible(
                    goal.to(defined(value))
                ):
                    yield Plan(2 * REMAINDER_COST, partial(prover.split, goal, unmet[0]))
                continue
            gap = Prop(kind, bound(frame.binder, side, value).term)
            prove: Attempt = partial(_bounded, frame, lemma, values, gap)
            if kind == ">":
                attempt = partial(strictly_through, frame, goal, Estimate(value, side, prove), gap)
            else:
                attempt = partial(through, prover, goal, frame.binder, Estimate(value, side, prove))
            yield Plan(REMAINDER_COST + number / 8, attempt)


def by_zeta_tail(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    """Takes the first terms of zeta's series, in a goal that mentions zeta. Leaves the goal with
    zeta in their place, less Euler and Maclaurin's sum for the rest.

    It wins `sum(1/k^s, k, 1, n) >= zeta(s) - n^(1 - s)/(s - 1) for s > 1` in integers n >= 1.
    """
    zetas = [t for t in subterms(goal.prop.term) if t.op == "zeta"]
    if not (zetas and frame.discrete and frame.low is ONE and frame.high is not OO):
        return
    values = {"x": zetas[0].args[0], "n": frame.high}
    for order in (0, 2) if side == BELOW else (1, 3):
        fact = FACTS[f"zeta tail {order}"].goal
        gap = fact.prop.substitute(values).term
        own = frame.of(next(t for t in subterms(gap) if t.op == "sum"))
        if sample(frame.over).sign(frame.body - own.at(own.body, frame.k)) != 0:
            return
        value = -side * replaced(gap, own.binder, ZERO)
        shown = Prop(">", bound(own.binder, side, value).term)
        known = Estimate(value, side, partial(_bounded, own, fact, values, shown))
        estimate = frame.refined(frame.termwise(EXACT, (ONE, own.binder)), (own.binder, known))
        yield from fitting(frame, goal, [estimate], order - SPECIAL_COST)
