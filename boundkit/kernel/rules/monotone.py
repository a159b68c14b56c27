"""The sign of a term, from the sign of its derivative and its value at one end."""

from __future__ import annotations

from boundkit.kernel.calculus import continuity, derivative, smoothness
from boundkit.kernel.errors import require
from boundkit.kernel.goals import Goal, Prop, Tends, above, below, defined, in_order
from boundkit.kernel.terms import INFINITIES, Term


def monotone(
    goal: Goal,
    *,
    x: Term,
    low: Term,
    high: Term,
    from_low: bool,
    limit: Term | None,
    reach: bool,
    strict: bool,
) -> list[Goal]:
    """Conclude f > 0, f >= 0 or f = 0, if it holds at one end of a segment and f grows from there.

    The starting end is `low` or `high`. f has a value there, or else tends to `limit`. The segment
    holds its other end if `reach`. Premises: x lies in the segment, and f is continuous on it and
    smooth inside, with a derivative of the right sign (0, for an equation). With `strict`, f grows
    strictly and x is not at the start, so f > 0 even if it starts at 0. This is the mean value
    theorem, so it needs the whole real segment: every other condition on x is dropped.
    """
    kind, f = goal.prop
    require(kind in (">", ">=", "=") and not (strict and kind == "="), "this is no ordering")
    require(x.op == "var" and x.name not in low.free | high.free, "the ends must not move with x")
    start = low if from_low else high

    def segment(*, at_start: bool, at_finish: bool) -> list[Prop]:
        at_low, at_high = (at_start, at_finish) if from_low else (at_finish, at_start)
        return [*above(x, low, closed=at_low), *below(x, high, closed=at_high)]

    rest = goal.without(x)
    interior = rest.given(*segment(at_start=False, at_finish=False))
    closure = rest.given(*segment(at_start=limit is None, at_finish=reach))
    may_start = limit is None and not strict
    ends = rest.given(*in_order(low, high, closed=may_start and reach))
    slope = derivative(f, x) if from_low else -derivative(f, x)
    slope_kind = "=" if kind == "=" else ">="
    premises = [
        *map(goal.to, segment(at_start=may_start, at_finish=reach)),
        *map(closure.to, [defined(f), *continuity(f, x)]),
        *map(interior.to, smoothness(f, x)),
        interior.to(Prop(">" if strict else slope_kind, slope)),
    ]
    at_start = Prop(">=" if strict else kind, f)
    if limit is None:
        require(start not in INFINITIES, "there is no value at infinity")
        return [*premises, ends.to(at_start.substitute({x.name: start}))]
    require(x.name not in limit.free, "a limit must not depend on x")
    return [*premises, interior.to(Tends(f, x, start, limit)), ends.to(Prop(at_start.kind, limit))]
