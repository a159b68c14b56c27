"""The critical value of the constant at one point: how far it must move to mend the claim there.

The best constant is the furthest critical value over all points. Values are multiplied by the
direction of the move, so that here the claim always fails below the critical value.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from flint import arb, ctx, fmpq

from boundkit.kernel.terms import BINDERS, subterms
from boundkit.numeric.chart import Chart
from boundkit.numeric.numbers import Point, from_fraction, middle, to_fraction
from boundkit.numeric.precise import QUICK_BITS, PointValues, Undefined
from boundkit.numeric.probe import height, scope_at
from boundkit.sharp.family import Family, slacks
from boundkit.sharp.scan import Edge

NEVER_FAILS, NEVER_MENDED = arb.neg_inf(), arb.pos_inf()
FAILS, HOLDS = arb(-1), arb(1)  # in place of a slack, where there is none
TINY, HUGE = 1e-300, 10**300  # a critical value is found only to within the first
BITS = 128  # of the constant
FIRST_STEP = 1 / 64  # of the last critical value, in search of the next
# A point that needs less of the constant than the last is of little interest.
STEPS_TO_MEND, STEPS_TO_FAIL = 60, 8
MOST_SECANTS = 300
LEAST_SHRINKING = 1.5  # of the bracket in three secant steps, or else it is halved

Slack = Callable[[arb], arb]


class Critical:
    def __init__(self, family: Family, chart: Chart, edge: Edge, digits: int) -> None:
        direction, safe = edge.direction, edge.safe_value
        self.safe_value = None if safe is None else arb(from_fraction(safe) * direction).mid()
        self.chart, self.family, self.direction = chart, family, direction
        self.slacks = slacks(family.claim.relation)
        terms = [t for chain in (family.claim.relation, *family.conditions) for t in chain.terms]
        # A sum or an integral with a parameter is known only as well as doubles know it.
        self.rough = any(t.op in BINDERS and t.free for t in subterms(*terms))
        self.accuracy = arb(10) ** -min(digits, 12 if self.rough else digits)
        self.guess = arb(chart.start[family.constant] * direction)

    def __call__(self, coordinates: Sequence[float]) -> arb:
        with ctx.workprec(BITS):
            value = self._root(self._slack_at(coordinates))
        if value.is_finite():
            self.guess = value
        return value

    def _slack_at(self, coordinates: Sequence[float]) -> Slack:
        name, scope, bits = self.family.constant, None, 0

        def slack(level: arb) -> arb:
            nonlocal scope, bits
            constant = middle(level * self.direction) or fmpq(0)
            if scope is None or self.family.moves_conditions:
                if (point := self.chart.point(coordinates, {name: constant})) is None:
                    return HOLDS
                bits = self._bits(point)
                with ctx.workprec(bits):
                    scope = scope_at(point)
            scope.values[name] = constant
            scope.known = {term: v for term, v in scope.known.items() if name not in term.free}
            with ctx.workprec(bits):
                return self._least(scope)

        return slack

    def _bits(self, point: Point) -> int:
        """Enough to survive the cancellation near a point of equality."""
        longest = height({name: point[name] for name in self.family.variables})
        return QUICK_BITS if self.rough else 256 * (2 + longest // 100)

    def _least(self, scope: PointValues) -> arb:
        """An upper bound on the slack: negative only where the claim surely fails."""
        try:
            for relation, term in self.chart.region.conditions:
                value = scope(term)
                if (value < 0 and relation in (">", ">=")) or (
                    value == 0 and relation in (">", "!=")
                ):
                    return HOLDS
        except Undefined:
            return HOLDS
        try:
            values = [(arb(scope(term)), strict) for term, strict in self.slacks]
        except Undefined:
            return FAILS
        if any(strict and value == 0 for value, strict in values):
            return FAILS
        return min((value.upper() for value, _ in values if value.is_finite()), default=HOLDS)

    def _allowed(self, level: arb) -> bool:
        exact = middle(level * self.direction)
        return exact is not None and self.family.allows(to_fraction(exact))

    def _whole(self, level: arb) -> arb:
        return (level + 0.5).floor().mid() if self.family.integer else level.mid()

    def _root(self, slack: Slack) -> arb:
        """Step out from the last answer until the sign changes, then close in."""
        a = self.guess
        at_a = slack(a)
        step = arb(1) if self.family.integer or a == 0 else (abs(a) + TINY) * FIRST_STEP
        failing = at_a < 0
        for attempt in range(STEPS_TO_MEND if failing else STEPS_TO_FAIL):
            b = self._whole(a + step if failing else a - step)
            if self.safe_value is not None and (a - self.safe_value) * (b - self.safe_value) < 0:
                b = self.safe_value  # the values that work may be few: do not step over them
                step = abs(b - a)
            if not self._allowed(b):
                step /= 4
                continue
            if b == a or abs(b) > HUGE:
                break
            at_b = slack(b)
            if (at_b < 0) != failing:
                return self._closed_in(
                    slack, *((a, at_a, b, at_b) if failing else (b, at_b, a, at_a))
                )
            # Go a little beyond where the secant meets 0, if it does so ahead.
            ahead = at_b / (at_a - at_b)
            step = (step * (ahead * 1.25 + 0.5 * attempt if ahead > 0 else 4 + attempt**2)).mid()
            step = step.max(arb(1)).mid() if self.family.integer else step
            a, at_a = b, at_b
        return NEVER_MENDED if failing else NEVER_FAILS

    def _resolution(self, low: arb, high: arb) -> arb:
        return (abs(low) + abs(high)) * self.accuracy / 100 + TINY

    def _closed_in(self, slack: Slack, low: arb, at_low: arb, high: arb, at_high: arb) -> arb:
        """The Illinois method, which falls back on halving. Returns a level that fails."""
        enough = arb(1) if self.family.integer else self._resolution(low, high)
        kept, width = 0, 2 * (high - low)
        for attempt in range(MOST_SECANTS):
            share = at_low / (at_low - at_high)
            if attempt % 3 == 0:
                share, width = (
                    share if high - low < width / LEAST_SHRINKING else arb(0.5),
                    high - low,
                )
            if at_low is FAILS or at_high is HOLDS or not share.is_finite():
                share = arb(0.5)
            elif not self.family.integer:
                enough = self._resolution(low, high)
            if not high - low > enough:
                break
            margin = enough if self.family.integer else enough / 2
            level = self._whole((low + share * (high - low)).max(low + margin).min(high - margin))
            if (at_level := slack(level)) < 0:
                low, at_low = level, at_level
                at_high, kept = at_high / 2 if kept > 0 and at_high is not HOLDS else at_high, 1
            else:
                high, at_high = level, at_level
                at_low, kept = at_low / 2 if kept < 0 and at_low is not FAILS else at_low, -1
        return low
