"""Strict comparison of sums and integrals, and a change of variable in an integral."""

from __future__ import annotations

from boundkit.kernel.calculus import body_at, derivative, smoothness
from boundkit.kernel.errors import require
from boundkit.kernel.goals import Goal, Prop, Tends, defined, in_order, relate
from boundkit.kernel.rules.binders import combined, limits_of, over_range, whole_limits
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
