"""The summation formulas of Euler and Maclaurin and of Boole, with the sign of the remainder.

Each is one use of the monotone rule: integration by parts gives a function of t whose derivative
is P(t) times a derivative of the summand at k + t, where the polynomial P keeps its sign on [0, 1].
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial

from flint import fmpq, fmpq_poly

from boundkit.kernel.calculus import derivative, smoothness
from boundkit.kernel.field import fraction, sum_of
from boundkit.kernel.goals import Goal, Prop, above, below, defined
from boundkit.kernel.terms import ONE, OO, ZERO, Term, app, fresh, num, substitute
from boundkit.prover.samples import plausible, sample
from boundkit.prover.sums.frames import Frame, Potential
from boundkit.prover.sums.primitives import derivatives
from boundkit.prover.tactics import ABOVE, BELOW, adds_up


def continuum(frame: Frame, *, back: bool = False) -> Frame:
    """The integral of the summand over the unit steps that follow, or precede, each index."""
    low = frame.simplified(frame.low - 1) if back else frame.low
    high = frame.high if back or frame.high is OO else frame.high + 1
    return frame.of(app("integral", frame.body, frame.k, low, high))


def _combined(weights: list[Fraction], terms: list[Term]) -> Term:
    parts = [term if w == 1 else num(w) * term for w, term in zip(weights, terms, strict=True) if w]
    return sum(parts[1:], parts[0]) if parts else ZERO


def _alternating_derivatives(p: fmpq_poly, count: int) -> list[fmpq_poly]:
    """..., p'', -p', p: the weights that integration by parts gives, lowest derivative first."""
    found = [p]
    while len(found) < count:
        found.append(-found[-1].derivative())
    return found[::-1]


class StepDerivatives:
    """A function's derivatives on the unit steps of a sum, the last of which keeps one sign."""

    def __init__(self, frame: Frame, function: Term, order: int, *, back: bool = False) -> None:
        self.frame, self.back = frame, back
        line = continuum(frame, back=back)
        ends = [*above(frame.k, line.low, closed=True), *below(frame.k, line.high, closed=True)]
        *self.slopes, last = derivatives(line, function, order)
        region = frame.goal.given(*ends).to(Prop(">=", last + frame.k))
        self.sign = sample(region).sign(last) or 1
        self.lemma = region.to(Prop(">=", last if self.sign > 0 else -last))

    @property
    def usable(self) -> bool:
        return plausible(self.lemma)

    def prove(self, goal: Goal, p: fmpq_poly, terms: list[Term]) -> bool:
        """Prove the goal, whose term is the size of the integral of p times the last derivative."""
        frame, prover = self.frame, self.frame.prover
        t = fresh("t", goal.free)
        there = {frame.k.name: frame.k + (t - 1 if self.back else t)}

        def polynomial(q: fmpq_poly) -> Term:
            parts = [(fraction(c), {t: Fraction(j)} if j else {}) for j, c in enumerate(q.coeffs())]
            return sum_of([part for part in parts if part[0]])

        p = p if p.integral()(1) > 0 else -p
        weights = _alternating_derivatives(p * self.sign, len(terms))
        pairs = zip(weights, terms, strict=True)
        phi = sum((polynomial(w) * substitute(term, there) for w, term in pairs), ZERO)
        change = phi - substitute(phi, {t.name: ZERO})
        inside = goal.given(Prop(">", t), Prop(">", 1 - t))
        kernel = Goal(inside.conditions - goal.conditions, Prop(">=", polynomial(p)))
        last = self.lemma.prop.substitute(there)
        grown = goal.given(Prop(">=", t), Prop(">=", 1 - t)).to(Prop(">=", change))
        segment = {"x": t, "low": ZERO, "high": ONE, "from_low": True, "reach": True}
        slope = inside.to(Prop(">=", derivative(change, t)))
        for term in terms:  # easier to show of k than of k + t
            for need in (defined(term), *smoothness(term, frame.k)):
                if not prover.knows(shifted := grown.to(need.substitute(there))):
                    prover.attempt(
                        partial(prover.instance, shifted, self.lemma.to(need), there), 0.3
                    )
        return (
            prover.prove(kernel)
            and prover.instance(inside.to(last), self.lemma, there)
            and adds_up(prover, slope, [(kernel.prop.term, last)])
            and prover.by(grown, "monotone", limit=None, strict=False, **segment)
            and prover.instance(goal, grown, {t.name: ONE})
        )


def euler_maclaurin(
    frame: Frame, integral: Term, order: int, *, back: bool = False
) -> dict[int, Potential] | None:
    """A potential for each side, given an antiderivative of the summand. The order is 1 or even.

    Order 1 is the comparison of a monotone summand with its integral.
    """
    remainder = StepDerivatives(frame, frame.body, order, back=back)
    if not remainder.usable:
        return None
    bernoulli = fmpq_poly.bernoulli_poly(order) / math.factorial(order)
    terms, found = [integral, *remainder.slopes], {}
    for extreme in (0, 1 if order == 1 else fmpq(1, 2)):
        p = bernoulli - bernoulli(extreme)
        weights = [fraction(w(0)) * (-1) ** order for w in _alternating_derivatives(p, order + 1)]
        if not back:
            weights[1] -= 1
        potential = _combined(weights, terms)
        # The increment exceeds the summand by (-1)^order times the integral of p*f^(order).
        excess = (-1) ** order * remainder.sign * p.integral()(1)
        found[ABOVE if excess > 0 else BELOW] = Potential(
            frame.at(potential, frame.k - 1) if back else potential,
            lambda goal, p=p: remainder.prove(goal, p, terms),  # type: ignore[misc]
        )
    return found


def boole(frame: Frame, sign: Term, size: Term, order: int) -> dict[int, Potential] | None:
    """A potential for each side, for a summand sign*size whose sign alternates. Order is even."""
    remainder = StepDerivatives(frame, size, order)
    if not remainder.usable:
        return None
    euler = fmpq_poly.euler_poly(order - 1) / (2 * math.factorial(order - 1))
    weights = [fraction(w(0)) for w in _alternating_derivatives(euler, order)]
    weights[0] += 1
    half = _combined(weights, remainder.slopes)
    spread = num(remainder.sign * abs(fraction(euler(0)))) * remainder.slopes[-1]
    error, room = size - half - frame.at(half, frame.k + 1), frame.increment(spread)
    gaps = {1: Prop(">=", room + error), -1: Prop(">=", room - error)}

    def prove(goal: Goal, side: int) -> bool:
        for s, gap in gaps.items():
            p = euler + s * remainder.sign * abs(euler(0))
            if not remainder.prove(goal.to(gap), p, remainder.slopes):
                return False
        parts = [((1 + s * side * sign) / 2, gap) for s, gap in gaps.items()]
        return adds_up(frame.prover, goal, parts)

    return {
        side: Potential(-sign * half - side * spread, lambda goal, s=side: prove(goal, s))  # type: ignore[misc]
        for side in (BELOW, ABOVE)
    }
