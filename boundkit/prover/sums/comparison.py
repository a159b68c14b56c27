"""The comparison test: a body that lies between two multiples of one whose total is known."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from boundkit.kernel.context import context
from boundkit.kernel.functions import exp, log
from boundkit.kernel.goals import Goal, Prop, Tends, relate
from boundkit.kernel.rules import Step, apply
from boundkit.kernel.terms import ONE, OO, ZERO, Term, app, num, substitute, subterms, var
from boundkit.numeric.short import bound_on
from boundkit.prover.classify import operations
from boundkit.prover.forms import algebra_under, atoms_of, simplified
from boundkit.prover.samples import plausible, sample
from boundkit.prover.slopes import grows
from boundkit.prover.solve import span
from boundkit.prover.sums.ends import is_alternating
from boundkit.prover.sums.frames import Frame, Potential
from boundkit.prover.sums.maclaurin import euler_maclaurin
from boundkit.prover.sums.primitives import has_factorials, primitive
from boundkit.prover.tactics import ABOVE, BELOW, Estimate, adds_up, bound, identity


class Envelope(NamedTuple):
    """low*shape <= body <= high*shape. `prove(side, factor)` shows one of the two."""

    shape: Term
    low: Term
    high: Term
    prove: Callable[[int, Term], bool]


def alternation(frame: Frame) -> tuple[Term, Term] | None:
    """((-1)^k, a) if the body is their product."""
    if not any(map(is_alternating, subterms(frame.body))) and "pow" not in operations(frame.body):
        return None
    algebra = algebra_under(frame.prover, frame.over)
    body = algebra.normal(frame.body)
    for sign in atoms_of(algebra, body.n):
        if is_alternating(sign) and not algebra.normal(frame.at(sign, frame.k + 1) + sign).n:
            size = algebra.term(body / algebra.atom(sign))
            return None if any(map(is_alternating, subterms(size))) else (sign, size)
    return None


def by_ratios(frame: Frame, region: Goal, size: Term, majorant: Term, start: Term) -> bool:
    """Prove size <= majorant by induction from `start`, as the size shrinks the faster."""
    prover, k = frame.prover, frame.k
    goal = region.to(Prop(">=", majorant - size))
    step = apply(goal, Step("induct", {"n": k, "base": start}))[-1]
    algebra = algebra_under(prover, goal)
    own, theirs = (algebra.term(algebra.normal(frame.at(t, k + 1) / t)) for t in (size, majorant))
    needs = [Prop(">=", theirs), Prop(">=", size), Prop(">=", theirs - own)]
    return (
        prover.all(map(region.to, needs))
        and adds_up(prover, step, [(theirs, goal.prop), (size, needs[-1])])
        and prover.by(goal, "induct", n=k, base=start)
    )


def vanishes(frame: Frame, term: Term, start: Term) -> bool:
    """Prove that a term tends to 0, because from `start` on each step at least halves it."""
    prover, k, tail = frame.prover, frame.k, frame.over.given(relate(frame.k, ">=", start))
    sign = sample(tail).sign(term) or 1
    size, halves = sign * term, exp(-log(2) * k)
    most = frame.at(size / halves, start) * halves
    region = frame.goal.given(relate(k, ">=", start), Prop("integer", k))
    if not by_ratios(frame, region, size, most, start):
        return False
    ends = [ZERO, sign * most] if sign > 0 else [sign * most, ZERO]
    beyond = frame.over.given(relate(k, ">", start))
    return (
        prover.via(beyond.to(relate(term, "<=" if sign > 0 else ">=", sign * most)), most - size)
        and all(frame.limit(end, OO) is ZERO for end in ends)
        and prover.by(beyond.to(Tends(term, k, OO, ZERO)), "squeeze", lower=ends[0], upper=ends[1])
        and prover.by(frame.over.to(Tends(term, k, OO, ZERO)), "near", low=start, high=OO)
    )


def is_wave(frame: Frame, term: Term) -> bool:
    if not frame.moves(term) or term.op not in ("sin", "cos"):
        return frame.moves(term) and is_alternating(term)
    angle = context(frame.over.conditions).range(term.args[0])
    return not abs(angle).hi < 4


def wave_factor(frame: Frame) -> tuple[Term, Term] | None:
    """(w, a) if the body is their product, and w is bounded and holds all that oscillates."""
    if frame.discrete and (signed := alternation(frame)):
        return signed
    parts = {True: ONE, False: ONE}
    todo = [(frame.body, "mul")]
    while todo:
        term, op = todo.pop()
        if term.op in ("mul", "div"):
            inverse = "div" if op == "mul" else "mul"
            todo += [(term.args[0], op), (term.args[1], op if term.op == "mul" else inverse)]
        else:
            waves = any(is_wave(frame, t) for t in subterms(term))
            parts[waves] = (
                term if (op, parts[waves]) == ("mul", ONE) else app(op, parts[waves], term)
            )
    wave, size = parts[True], parts[False]
    return (
        (wave, size)
        if wave is not ONE and context(frame.over.conditions).range(wave).bounded
        else None
    )


def _by_argument(frame: Frame, region: Goal, size: Term, limit: Term, start: Term) -> bool:
    """Prove size <= limit where the size is log(u) or -log(u), by way of u - 1 or 1/u - 1."""
    inner, u = size.args[0] if size.op == "neg" else size, var("u")
    if inner.op != "log":
        return False
    own, most = (log(u), u - 1) if inner is size else (-log(u), 1 / u - 1)
    lemma, values = Goal(frozenset([Prop(">", u)]), Prop(">=", most - own)), {"u": inner.args[0]}
    gap, larger = lemma.prop.substitute(values), frame.simplified(substitute(most, values))
    rest, prover = Prop(">=", limit - larger), frame.prover
    return (
        plausible(region.to(rest))
        and prover.instance(region.to(gap), lemma, values)
        and _dominated(frame, region, larger, limit, start)
        and adds_up(prover, region.to(Prop(">=", limit - size)), [(ONE, gap), (ONE, rest)])
    )


def _dominated(frame: Frame, region: Goal, size: Term, limit: Term, start: Term) -> bool:
    """Prove size <= limit, for a positive limit. Their quotient usually falls from the start."""
    prover, k, goal = frame.prover, frame.k, region.to(Prop(">=", limit - size))
    points = sample(goal)
    if prover.knows(goal) or points.sign(size) == -1:
        return prover.prove(goal)
    if _by_argument(frame, region, size, limit, start):
        return True
    if frame.discrete and has_factorials(size) and "exp" in operations(limit):
        if by_ratios(frame, region, size, limit, start):
            return True
    real = Goal(frozenset(p for p in region.conditions if p.kind != "integer"), goal.prop)
    (low, *_), (high, *_), _ = span(prover, real, k)
    room = real.to(Prop(">=", 1 - simplified(prover, real, size / limit)))

    def from_start() -> bool:
        return grows(prover, room, k, low, high, from_low=low.term is start)

    if prover.attempt(from_start, 0.5):
        return adds_up(prover, goal, [(limit, room.prop)])
    return prover.prove(goal)


def within(frame: Frame, region: Goal, shape: Term, start: Term, side: int, factor: Term) -> bool:
    """Prove that on the region, factor*shape lies on this side of the body."""
    prover, limit = frame.prover, factor * shape

    def one_sided(term: Term) -> bool:
        goal = region.to(bound(term, side, limit))
        if factor.op != "num" or side * factor.value >= 0:
            return prover.prove(goal)
        size, most = term if side == ABOVE else -term, num(abs(factor.value)) * shape
        return _dominated(frame, region, size, most, start) and prover.via(goal, most - size)

    if prover.knows(goal := region.to(bound(frame.body, side, limit))):
        return True
    if found := wave_factor(frame):
        wave, size = found
        values = context(region.conditions).range(wave)
        low, high = (
            num(bound_on(x, s, 8) or 0) for x, s in ((values.lo, BELOW), (values.hi, ABOVE))
        )
        ends = {low * size: (high - wave) / (high - low), high * size: (wave - low) / (high - low)}
        parts = [(weight, bound(term, side, limit)) for term, weight in ends.items()]
        if all(plausible(region.to(prop)) for _, prop in parts):
            return all(map(one_sided, ends)) and adds_up(prover, goal, parts)
    return one_sided(frame.body)


def potentials(frame: Frame) -> dict[int, Potential] | None:
    """For a body that has a primitive, or is monotone and has an antiderivative."""
    if (exact := primitive(frame)) is not None:
        return dict.fromkeys((BELOW, ABOVE), Potential(exact, partial(identity, frame.prover)))
    if not frame.discrete or (integral := primitive(frame.continuous())) is None:
        return None
    return euler_maclaurin(frame, integral, 1)


def scaled(frame: Frame, envelope: Envelope, side: int) -> Potential | None:
    """A potential for the body, from one for the envelope's shape."""
    model, prover = frame.with_body(envelope.shape), frame.prover
    factor = envelope.low if side == BELOW else envelope.high
    sign, gap = (
        sample(frame.goal).sign(factor) or 1,
        bound(frame.body, side, factor * envelope.shape),
    )
    if factor is ZERO:
        return Potential(
            ZERO, lambda goal: envelope.prove(side, factor) and prover.via(goal, gap.term)
        )
    if (known := potentials(model)) is None:
        return None
    potential = known[side * sign]
    step = model.step(side * sign, potential.term)

    def prove(goal: Goal) -> bool:
        parts = [(ONE, gap), (sign * factor, step.prop)]
        return (
            envelope.prove(side, factor) and potential.prove(step) and adds_up(prover, goal, parts)
        )

    return Potential(factor * potential.term, prove)


def between(frame: Frame, envelope: Envelope) -> list[Estimate]:
    """A lower and an upper bound. Their proof shows that the binder converges."""
    lower, upper = (scaled(frame, envelope, side) for side in (BELOW, ABOVE))
    return frame.telescope(lower, upper) if lower and upper else []
