"""An end where a smooth term vanishes to some order: differentiate until it does not."""

from __future__ import annotations

from flint import ctx

from boundkit.kernel.calculus import derivative
from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.taylor import coefficients
from boundkit.kernel.terms import ZERO, Term, substitute
from boundkit.prover.engine import Prover
from boundkit.prover.solve import Endpoint, segment
from boundkit.prover.strategies.bisect import enclose_briefly

MAX_ORDER, BITS = 14, 256


def derivatives(term: Term, x: Term, end: Endpoint, *, at_low: bool) -> list[Term]:
    """The term and its inward derivatives, up to the first that is positive at the end.

    Empty unless the term is smooth there and the earlier ones seem to be exactly 0.
    """
    with ctx.workprec(BITS):
        constants = Ranges({})
        series = end.finite and coefficients(
            term, x, constants(end.term).ball(), MAX_ORDER, constants
        )
    chain = [term]
    for k, c in enumerate(series or ()):
        if not c.contains(0):
            return chain if k and (c if at_low or k % 2 == 0 else -c) > 0 else []
        chain.append(derivative(chain[-1], x) if at_low else -derivative(chain[-1], x))
    return []


def from_last_derivative(
    prover: Prover,
    goal: Goal,
    x: Term,
    chain: list[Term],
    ends: tuple[Endpoint, Endpoint],
    at_low: bool,
) -> bool:
    """Enclose the last derivative on the segment; each one before it then grows from 0."""
    low, high = ends
    kind, (start, finish) = goal.prop.kind, ends if at_low else ends[::-1]
    interior = goal.without(x).given(
        *segment(x, Endpoint(low.term, False), Endpoint(high.term, False))
    )
    if not enclose_briefly(prover, interior.to(Prop(kind, chain[-1])), 2):
        return False
    step = {"x": x, "low": low.term, "high": high.term, "from_low": at_low, "limit": None}
    for term in reversed(chain[:-1]):
        value = Goal(frozenset(), Prop("=", substitute(term, {x.name: start.term})))
        if not (prover.knows(value) or prover.via(value, ZERO)):
            return False
        here, reach = (goal, finish.closed) if term is chain[0] else (interior, False)
        if not prover.by(
            here.to(Prop(kind, term)), "monotone", reach=reach, strict=kind == ">", **step
        ):
            return False
    return prover.knows(goal) or prover.via(goal, chain[0])
