"""The sign of a constant, from ever closer bounds on its sums, products and integrals."""

from __future__ import annotations

from collections.abc import Iterator

from flint import arb, ctx

from boundkit.kernel.goals import Goal, defined
from boundkit.kernel.intervals import UNIT, Interval
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules import Step
from boundkit.kernel.rules.enclose import Cell
from boundkit.kernel.terms import Term
from boundkit.numeric.floats import evaluate
from boundkit.prover.engine import Prover
from boundkit.prover.sums.brackets import BRACKETS, bracket
from boundkit.prover.sums.direct import RationalBounds
from boundkit.prover.sums.frames import Frame
from boundkit.prover.tactics import binders_in, named

# These are tried in turn where doubles cannot say how many are needed.
DIGITS = (1.5, 3, 5, 8, 13, 20, 36, 70)
ROUGHEST_GUESS = 0.01  # relative error


def guess(binder: Term) -> Interval | None:
    """Where doubles put the value."""
    value, error = (float(part.ravel()[0]) for part in evaluate(binder, {}))
    return Interval.around(arb(value, 2 * error)) if error < ROUGHEST_GUESS * abs(value) else None


def magnitude(prover: Prover, binder: Term) -> arb:
    """About how large the value is. Bounds that are far apart say little of that."""
    if found := guess(binder):
        return abs(found).lo
    known, _ = BRACKETS.of(prover).get(binder, (None, None))
    size = abs(known.interval) if known else UNIT
    return size.lo if 4 * size.lo > size.hi else max(min(size.hi, UNIT.hi), arb(2) ** -1000)


def digits_needed(goal: Goal) -> float | None:
    """To how many digits the binders must be known, if doubles can tell."""
    lemma, values = named(goal, binders_in(goal.prop.term), [])
    guesses = {name: found for name, binder in values.items() if (found := guess(binder))}
    for digits in (half / 2 for half in range(2, 30) if len(guesses) == len(values)):
        blur = Interval.around(arb(1, 10**-digits))
        with ctx.workprec(100):
            box = {name: found * blur for name, found in guesses.items()}
            if Ranges(box)(lemma.prop.term).has(goal.prop.kind):
                return digits
    return None


def refinements(
    prover: Prover, goal: Goal, binders: list[Term], digits: list[float]
) -> Iterator[dict[Term, RationalBounds]]:
    for count in digits:
        found = {}
        for binder in binders:
            tolerance = (magnitude(prover, binder) / arb(10) ** count).mid()
            if (known := bracket(Frame(prover, goal, binder), tolerance)) is None:
                return
            found[binder] = known
        yield found


def numerically(prover: Prover, goal: Goal) -> bool:
    binders, first = binders_in(goal.prop.term), digits_needed(goal)
    digits = [d for d in DIGITS[: 5 + prover.effort] if first is None or d > first]
    for brackets in refinements(prover, goal, binders, [first, *digits] if first else [*digits]):
        facts = [fact for binder, known in brackets.items() for fact in known.facts(binder)]
        lemma, values = named(Goal(frozenset(), goal.prop), binders, facts)
        ends = [end for known in brackets.values() for end in known]
        bits = min(64 + max(end.numerator.bit_length() for end in ends), 19_000)
        with ctx.workprec(bits):
            value = Cell.whole(lemma).ranges(lemma.prop.term)
        if value.excludes(goal.prop.kind):
            return False
        exists = lemma.to(defined(lemma.prop.term))
        if value.has(goal.prop.kind) and prover.prove(exists):
            prover.record(lemma, Step("enclose", {"bits": bits, "moves": ("range",)}), [exists])
            return prover.by(goal, "use", lemma=lemma, values=values)
    return False
