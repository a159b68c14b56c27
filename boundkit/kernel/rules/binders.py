"""Sums, products and integrals. Each rule but `diverge` concludes the goal from its premises, and
from the goal given what the rule shows.

`k` is the name under which a rule speaks of the index. It must be new to the goal and the binder.
"""

from __future__ import annotations

from boundkit.kernel.calculus import body_at, continuity, derivative, smoothness
from boundkit.kernel.errors import require
from boundkit.kernel.functions import exp, log
from boundkit.kernel.goals import Goal, Prop, Tends, above, below, defined, in_order, relate
from boundkit.kernel.terms import (
    BINDERS,
    INFINITIES,
    MINUS_OO,
    ONE,
    OO,
    ZERO,
    Term,
    app,
    fresh,
    substitute,
)

Primitive = tuple[Term, Term, Term]  # F, and its values or limits at the two ends of a range


def limits_of(binder: Term, *kinds: str) -> tuple[Term, Term]:
    require(binder.op in (kinds or BINDERS), f"this rule does not apply to {binder.op}")
    return binder.args[2], binder.args[3]


def _member(binder: Term, k: Term) -> list[Prop]:
    """That k is in the range, where the body must be defined."""
    low, high = limits_of(binder)
    discrete = binder.op != "integral"
    ends = [*above(k, low, closed=discrete), *below(k, high, closed=discrete)]
    return [*ends, Prop("integer" if discrete else "defined", k)]


def over_range(goal: Goal, binder: Term, k: Term) -> Goal:
    """The goal with a new variable k in the binder's range."""
    require(k.op == "var" and k.name not in goal.free | binder.free, "the index must be new")
    return goal.given(*(p for p in _member(binder, k) if p.kind != "defined"))


def whole_limits(binder: Term) -> list[Prop]:
    """That the finite limits of a sum or product are integers."""
    ends = [end for end in limits_of(binder) if end not in INFINITIES]
    return [Prop("integer", end) for end in ends if binder.op != "integral"]


def _forward(binder: Term, *, closed: bool = False) -> list[Prop]:
    """That the range runs the usual way; that of a sum may be just empty."""
    low, high = limits_of(binder)
    if binder.op == "integral":
        return in_order(low, high, closed=closed)
    return [
        *whole_limits(binder),
        *in_order(low, high if high in INFINITIES else high + 1, closed=True),
    ]


def _between(binder: Term, low: Term, high: Term) -> Term:
    return app(binder.op, *binder.args[:2], low, high)


def proper(goal: Goal, *, binder: Term, k: Term) -> list[Goal]:
    """A binder with finite limits is defined, if its body is throughout its range.

    Premises: a sum's limits are integers; an integral runs forward, and its integrand is
    continuous on the closed range, hence integrable.
    """
    low, high = limits_of(binder)
    require(low not in INFINITIES and high not in INFINITIES, "the range is infinite")
    over, body = over_range(goal, binder, k), body_at(binder, k)
    premises = [*map(goal.to, whole_limits(binder)), over.to(defined(body))]
    if binder.op == "integral":
        over = goal.given(*above(k, low, closed=True), *below(k, high, closed=True))
        premises = [*map(over.to, [defined(body), *continuity(body, k)])]
        premises += map(goal.to, _forward(binder, closed=True))
    return [*premises, goal.given(defined(binder))]


def inside(goal: Goal, *, binder: Term, point: Term | None) -> list[Goal]:
    """If a binder is defined, a sum's limits are integers, and the body is defined at any point
    of the range. So are the two parts of a sum or integral at that point.

    Premises: the binder is defined, and the point is in its range. This only unfolds "defined".
    """
    premises, shown = [defined(binder)], whole_limits(binder)
    if point is not None:
        premises += _member(binder, point)
        shown.append(defined(body_at(binder, point)))
        if binder.op != "product":  # a factor 0 makes a product converge whatever follows it
            shown += map(defined, parts_at(binder, point))
    return [*map(goal.to, premises), goal.given(*shown)]


def parts_at(binder: Term, point: Term) -> tuple[Term, Term]:
    low, high = limits_of(binder)
    after = point if binder.op == "integral" else point + 1
    return _between(binder, low, point), _between(binder, after, high)


def cut(goal: Goal, *, binder: Term, point: Term) -> list[Goal]:
    """A binder is the sum, or product, of its parts up to a point and after it.

    Premises: both parts are defined and run forward, and an integrand is defined at the point.
    So the body is defined on the whole range, and each end converges as it does in its part.
    """
    left, right = parts_at(binder, point)
    premises = [defined(point)]
    if binder.op == "integral":
        premises.append(defined(body_at(binder, point)))
    premises += [p for t in (left, right) for p in (defined(t), *_forward(t, closed=True))]
    whole = left * right if binder.op == "product" else left + right
    return [*map(goal.to, premises), goal.given(relate(binder, "=", whole))]


def reindexed(binder: Term, shift: Term, mirror: bool) -> Term:
    """The binder in the index j, where the old one is j + shift, or shift - j if mirrored."""
    j = fresh(binder.args[1].name, binder.free | shift.free)
    if mirror:
        flip = {OO: MINUS_OO, MINUS_OO: OO}
        high, low = (flip.get(end, shift - end) for end in limits_of(binder))
        return app(binder.op, body_at(binder, shift - j), j, low, high)
    low, high = (end if end in INFINITIES else end - shift for end in limits_of(binder))
    return app(binder.op, body_at(binder, j + shift), j, low, high)


def reindex(goal: Goal, *, binder: Term, shift: Term, mirror: bool) -> list[Goal]:
    """Shifting or mirroring the index changes nothing: the same values are taken in.

    Premises: the result is defined, and so is the shift, which for a sum or product is an integer.
    """
    other = reindexed(binder, shift, mirror)
    premises = [Prop("defined" if binder.op == "integral" else "integer", shift), defined(other)]
    return [*map(goal.to, premises), goal.given(relate(binder, "=", other))]


def reverse(goal: Goal, *, binder: Term) -> list[Goal]:
    """Swapping the limits of an integral changes its sign: that is what reversed limits mean.

    Premise: the result is defined.
    """
    low, high = limits_of(binder, "integral")
    other = _between(binder, high, low)
    return [goal.to(defined(other)), goal.given(relate(binder, "=", -other))]


def logarithm(goal: Goal, *, binder: Term) -> list[Goal]:
    """A product is exp of the sum of the logarithms of its factors.

    Premise: that is defined. Then the partial products agree, and exp is continuous.
    """
    low, high = limits_of(binder, "product")
    other = exp(app("sum", log(binder.args[0]), binder.args[1], low, high))
    return [goal.to(defined(other)), goal.given(relate(binder, "=", other))]


def combined(parts: tuple[tuple[Term, Term], ...], k: Term) -> tuple[Term, Term]:
    """A combination of sums or integrals over one range, and the same of their bodies at k."""
    require(parts, "a comparison needs parts")
    first = parts[0][1]
    limits, total, bodies = limits_of(first, "sum", "integral"), ZERO, ZERO
    for weight, binder in parts:
        require(limits_of(binder, first.op) == limits, "the ranges differ")
        require(k.name not in weight.free | binder.free, "the index must be new")
        total, bodies = total + weight * binder, bodies + weight * body_at(binder, k)
    return total, bodies


def termwise(goal: Goal, *, kind: str, parts: tuple[tuple[Term, Term], ...], k: Term) -> list[Goal]:
    """A combination of sums or integrals over one range is >= 0, or 0, if that of the bodies is.

    `parts` are (coefficient, binder). Premises: each is defined, and integrals run forward. Then
    the partial sums or integrals have the sign, and a limit keeps it. In an equation, a first part
    with coefficient 1 converges because the others do, so it is excused.
    """
    require(parts and kind in (">=", "="), "a comparison needs parts and a weak sign")
    total, bodies = combined(parts, k)
    first = parts[0][1]
    excused = kind == "=" and len(parts) > 1 and parts[0][0] is ONE
    premises = [defined(t) for part in (parts[1:] if excused else parts) for t in part]
    if first.op == "integral":
        premises += _forward(first, closed=True)
    compared = over_range(goal, first, k).to(Prop(kind, bodies))
    return [*map(goal.to, premises), compared, goal.given(Prop(kind, total))]


def _increment(over: Goal, binder: Term, k: Term, primitive: Term) -> tuple[Term, list[Goal]]:
    """The difference or derivative that adds up to the primitive, and the premises for that."""
    if binder.op == "sum":
        return substitute(primitive, {k.name: k + 1}) - primitive, []
    needs = [defined(primitive), *smoothness(primitive, k)]
    return derivative(primitive, k), [*map(over.to, needs)]


def telescope(
    goal: Goal, *, binder: Term, k: Term, lower: Primitive | None, upper: Primitive | None
) -> list[Goal]:
    """If the body is at least the increment of F, the binder is at least F's total change; and
    likewise at most.

    Premises: the range runs forward, and F has the stated finite ends. With both bounds the binder
    converges, as body - increment of the lower F is >= 0 with bounded partial sums or integrals.
    One bound alone does not show that, so then it is a premise.
    """
    low, high = limits_of(binder, "sum", "integral")
    over, shown = over_range(goal, binder, k), []
    premises = [*map(goal.to, _forward(binder))]
    if not (lower and upper):
        premises.append(goal.to(defined(binder)))
    for primitive, relation in ((lower, ">="), (upper, "<=")):
        if primitive is None:
            continue
        f, first, last = primitive
        require(k.name not in first.free | last.free, "an end must not depend on the index")
        increment, needs = _increment(over, binder, k, f)
        premises += [*needs, over.to(relate(body_at(binder, k), relation, increment))]
        for end, place, value in ((low, low, first), (high, high + 1, last)):
            if binder.op == "sum" and end not in INFINITIES:
                premises.append(goal.to(relate(substitute(f, {k.name: place}), "=", value)))
            else:
                premises += [goal.to(defined(value)), over.to(Tends(f, k, end, value))]
        shown.append(relate(binder, relation, last - first))
    return [*premises, goal.given(*shown)]


def diverge(
    goal: Goal, *, binder: Term, k: Term, point: Term, end: Term, primitive: Term, sign: int
) -> list[Goal]:
    """Conclude anything from a binder that is defined but diverges between `point` and `end`: no
    point meets the conditions.

    `point` is in its range, and `end` is one of its limits or, for an integral, any point of the
    closed range. Premises: there sign*body is at least the increment of F, which is unbounded in
    the direction that makes the total +oo. With sign 0, a series' terms instead stay at least
    `primitive` > 0 in size, so they do not tend to 0.
    """
    low, high = limits_of(binder, "sum", "integral")
    premises = [defined(binder), *_member(binder, point)]
    require(binder.op == "integral" or end in INFINITIES, "a sum diverges only at infinity")
    upward = end is not low
    if end not in (low, high):
        require(end not in INFINITIES, "the range does not go so far")
        premises += _member(binder, end)
    tail = _between(binder, point, end) if upward else _between(binder, end, point)
    over, body = over_range(goal, tail, k), body_at(binder, k)
    require(k.name not in binder.free, "the index must be new")
    premises += _forward(tail)
    if sign == 0:
        require(binder.op == "sum" and not primitive.free, "only a series' terms must vanish")
        large = over.to(relate(app("abs", body), ">=", primitive))
        return [*map(goal.to, [*premises, Prop(">", primitive)]), large]
    increment, needs = _increment(over, binder, k, primitive)
    unbounded = Tends(primitive, k, end, OO if upward else MINUS_OO)
    growth = [over.to(relate(sign * body, ">=", increment)), over.to(unbounded)]
    return [*map(goal.to, premises), *needs, *growth]
