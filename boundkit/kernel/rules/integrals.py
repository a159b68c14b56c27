"""Strict comparison of sums and integrals; a change of variable; integrands that jump."""

from __future__ import annotations

from boundkit.kernel.calculus import body_at, continuity, derivative, smoothness
from boundkit.kernel.errors import require
from boundkit.kernel.goals import Goal, Prop, Tends, above, below, defined, in_order, relate
from boundkit.kernel.rules.binders import combined, limits_of, over_range, whole_limits
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import INFINITIES, Term, app


def strictly(goal: Goal, *, parts: tuple[tuple[Term, Term], ...], k: Term) -> list[Goal]:
    """From the goal given that a combination of sums or integrals over one range is > 0, conclude
    the goal, if that of the bodies is > 0 throughout the range.

    `parts` are (coefficient, binder). Premises: each is defined, and the range runs forward and is
    not empty. A sum is then at least any one of its terms. An integrable function is continuous
    somewhere, so one that is positive has a positive integral.
    """
    total, bodies = combined(parts, k)
    first = parts[0][1]
    nonempty = in_order(*limits_of(first), closed=first.op == "sum")
    premises = [*(defined(t) for part in parts for t in part), *whole_limits(first), *nonempty]
    compared = over_range(goal, first, k).to(Prop(">", bodies))
    return [*map(goal.to, premises), compared, goal.given(Prop(">", total))]


def substituted(binder: Term, k: Term, change: Term, low: Term, high: Term) -> Term:
    """The integral in k from `low` to `high`, where the old variable is `change`."""
    return app("integral", body_at(binder, change) * derivative(change, k), k, low, high)


def substitution(
    goal: Goal, *, binder: Term, k: Term, change: Term, low: Term, high: Term
) -> list[Goal]:
    """From the goal given that an integral equals one in a new variable, conclude the goal.

    Premises: low < high; between them `change` is smooth, with a positive derivative; it tends to
    the old limits, which are defined or infinite; and the new integral is defined. So it maps the
    new open range onto the old, and the integrals over corresponding closed parts agree.
    """
    old = limits_of(binder, "integral")
    require(k.name not in binder.free | low.free | high.free, "the index must be new")
    other = substituted(binder, k, change, low, high)
    inside: list[Prop | Tends] = [defined(change), *smoothness(change, k)]
    inside.append(Prop(">", derivative(change, k)))
    inside += [Tends(change, k, end, limit) for end, limit in zip((low, high), old, strict=True)]
    premises = [*in_order(low, high), *(defined(end) for end in old if end not in INFINITIES)]
    return [
        *map(goal.to, [*premises, defined(other)]),
        *map(over_range(goal, other, k).to, inside),
        goal.given(relate(binder, "=", other)),
    ]


def piecewise(goal: Goal, *, binder: Term, k: Term, stair: Term, j: Term) -> list[Goal]:
    """From the goal given that an integral with finite limits is defined, conclude the goal, if
    its integrand is continuous but for `stair`, a floor or ceiling of a term in k.

    Premises: the range runs forward, and that term is linear in k. So the range falls into finitely
    many pieces, on each of which the stair is an integer j. With j in its place, the integrand is
    defined and continuous on the closed piece, hence integrable.
    """
    low, high = limits_of(binder, "integral")
    require(low not in INFINITIES and high not in INFINITIES, "the range is infinite")
    require(stair.op in ("floor", "ceil"), "this is no floor or ceiling")
    taken = goal.free | binder.free
    new = k.op == j.op == "var" and k is not j and taken.isdisjoint((k.name, j.name))
    require(new and j.name not in stair.free, "the index and the step must be new")
    inner, body = stair.args[0], replaced(body_at(binder, k), stair, j)
    linear = k.name not in derivative(inner, k).free.union(
        *(p.term.free for p in smoothness(inner, k))
    )
    require(linear, "the stair's argument is not linear")
    foot = j if stair.op == "floor" else j - 1
    closed = goal.given(*above(k, low, closed=True), *below(k, high, closed=True))
    piece = closed.given(
        Prop("integer", j), relate(inner, ">=", foot), relate(inner, "<=", foot + 1)
    )
    return [
        *map(goal.to, in_order(low, high, closed=True)),
        closed.to(defined(inner)),
        *map(piece.to, [defined(body), *continuity(body, k)]),
        goal.given(defined(binder)),
    ]
