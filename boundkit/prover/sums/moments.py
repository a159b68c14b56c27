"""Two bounds of probability theory, for a sum whose terms are weights times something else."""

from __future__ import annotations

from collections.abc import Iterator

from boundkit.kernel.calculus import derivative
from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.linear import rational
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import ONE, OO, ZERO, Term, app, fresh, substitute, subterms, var
from boundkit.prover.samples import plausible
from boundkit.prover.sums.closed_forms import by_fact, closed_values, reference
from boundkit.prover.sums.frames import Frame
from boundkit.prover.tactics import (
    ABOVE,
    BELOW,
    EXACT,
    Estimate,
    adds_up,
    binders_in,
    bound,
    chained,
    coefficient,
    oriented,
)


def _tilted(frame: Frame, tilt: Term, edge: Term) -> Estimate | None:
    prover, factor = frame.prover, tilt ** (frame.k - edge)
    if not plausible(frame.over.to(Prop(">=", factor - 1))):
        return None
    other = frame.with_body(frame.body * factor)
    if (whole := next(closed_values(other), None) or by_fact(other)) is None:
        return None
    rests = [(b, frame.of(b).termwise(BELOW)) for b in binders_in(whole.value)]
    # The rests are subtracted, so that their lower bound gives an upper one.
    value = whole.value
    for rest, _ in rests:
        value = replaced(value, rest, ZERO)
    compared = frame.termwise(ABOVE, (ONE, other.binder))
    steps = [(frame.binder, ABOVE, other.binder), (other.binder, EXACT, whole.value)]
    steps += [(rest, estimate.side, ZERO) for rest, estimate in rests]

    def prove() -> bool:
        gain = Prop(">=", factor - 1)
        weights, x, y = [(frame.body, gain)], var("x"), var("y")
        way = -1 if edge is frame.high else 1
        signs = [Prop(">", x), Prop(">=", way * (x - 1)), Prop(">=", way * y)]
        lemma = Goal(frozenset(signs), Prop(">=", x**y - 1))
        return (
            whole.prove()
            and prover.instance(frame.over.to(gain), lemma, {"x": tilt, "y": frame.k - edge})
            and adds_up(prover, frame.over.to(bound(frame.body, ABOVE, other.body)), weights)
            and compared.prove()
            and all(estimate.prove() for _, estimate in rests)
            and chained(prover, frame.states(ABOVE, value), steps)
        )

    return Estimate(value, ABOVE, prove)


def chernoff(frame: Frame) -> Iterator[Estimate | Prop]:
    """A tail of the binomial or Poisson law is at most the whole of a tilted one.

    A sign is a case in which the tilt would have no value.
    """
    fact = reference(frame) if frame.binder.op == "sum" else None
    if fact is None or fact.name not in ("binomial theorem", "exponential series"):
        return
    x, y, n = (fact.values.get(name) for name in "xyn")
    edge = frame.high if frame.low is ZERO else frame.low
    if edge is OO or edge is n or not x:
        return
    # The best tilt for Poisson's law is the simpler one for the binomial law too.
    tilts: list[tuple[Term, list[Term]]] = [(edge / x, [])]
    if n and y:
        tilts = [(edge * y / (n * x), []), (edge * y / ((n - edge) * x), [n - edge])]
    for tilt, needs in tilts:
        orders = [oriented(frame.prover, frame.goal, term) for term in (edge, *needs)]
        cases = [order for order in orders if isinstance(order, Prop)]
        if cases:
            yield cases[0]
        elif all(order == 1 for order in orders) and (found := _tilted(frame, tilt, edge)):
            yield found


def tangents(frame: Frame) -> Iterator[Term]:
    """Jensen's inequality: bodies with a curved function replaced by its tangent at the mean."""
    for t in subterms(frame.body):
        curved = t.op in ("sqrt", "log") or (t.op == "pow" and rational(t.args[1]) is not None)
        if not (curved and frame.moves(t)) or (weight := coefficient(frame.body, t)) is None:
            continue
        ranges = [frame.between(frame.low, OO), frame] if frame.moves(weight) else [frame]
        for whole in ranges:
            totals = [whole.with_body(body) for body in (weight, weight * t.args[0])]
            mass, moment = (next(closed_values(total), None) for total in totals)
            if mass and moment:
                mean, u = frame.simplified(moment.value / mass.value), fresh("u", frame.over.free)
                slope = derivative(app(t.op, u, *t.args[1:]), u)
                line = app(t.op, u, *t.args[1:]) + slope * (t.args[0] - u)
                yield replaced(frame.body, t, substitute(line, {u.name: mean}))
                break
