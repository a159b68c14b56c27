"""How a body without parameters behaves towards an end of its range, judged by its values."""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx

from boundkit.kernel.functions import exp, log
from boundkit.kernel.intervals import Interval
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import INFINITIES, ONE, OO, Term, num, subterms, var
from boundkit.kernel.work import spend
from boundkit.numeric.short import fraction_near, fraction_within
from boundkit.prover.sums.ends import is_alternating
from boundkit.prover.sums.frames import Frame

FAR = 160  # 2 to this power, and to twice it, are taken for infinity
NEAR = 10  # up to this step, the precision keeps pace with an exponential
MANY_TURNS = 1e6  # a sine whose argument gets so large is a wave
SHARP, LOG_ERROR = 1e-6, 0.02  # how well a power, and a power of the logarithm, are measured
BORDERLINE = 1e-4  # a power so near the critical one is taken for it
STEEPEST = -8  # a majorant need fall no faster
STEPS = (*range(-2, 24), *range(24, 64, 4), *range(64, FAR, 16), FAR, 2 * FAR)
UNDERFLOW = -1e17  # the logarithm of a size at which Arb gives up
BEYOND_POWERS = 200  # growth or decay faster than this power is taken for exponential
ROUGH = 1e-3  # the error of a power that has logarithms beside it
_WAVE = var("wave_")


class Growth(NamedTuple):
    """Like u^power * log(u)^logs, where u is the index, or one over its distance from the end."""

    power: float
    logs: float


def simple(value: float, within: float = SHARP) -> Fraction | None:
    """The short fraction that a measured exponent seems to be."""
    return fraction_within(value, 1000 if within <= SHARP else 20, within)


class EndOfRange:
    """Points that tend to one end of a range. Step j is at 2^j, or within 2^-j of a finite end."""

    def __init__(self, frame: Frame, end: Term, *, upward: bool) -> None:
        self.frame, self.end, self.upward = frame, end, upward
        self.endless = end in INFINITIES
        k = frame.k
        if self.endless:
            self.distance = k if upward else -k
        else:
            self.distance = end - k if upward else k - end
        self.envelope = frame.body
        for t in reversed(list(subterms(frame.body))):
            if frame.moves(t) and (t.op in ("sin", "cos") or is_alternating(t)):
                if not abs(self.value(t.args[-1], FAR)).hi < MANY_TURNS:
                    self.envelope = replaced(self.envelope, t, _WAVE)
        other = frame.low if upward else frame.high
        room = math.inf
        if other not in INFINITIES:
            room = float(self._closed(other if self.endless else other - end))
        if self.endless:
            reach = room if upward else -room
            first = 1 if other in INFINITIES else math.floor(math.log2(max(reach, 1))) + 1
        else:
            first = math.ceil(2 - math.log2(min(abs(room), 1))) if room else 2 * FAR
        self.steps = [j for j in sorted({*STEPS, first, first + 1, first + 2}) if j >= first]

    @staticmethod
    def _closed(term: Term) -> arb:
        with ctx.workprec(200):
            return Ranges({})(term).ball()

    def point(self, step: int) -> Term:
        if self.endless:
            return num(2**step if self.upward else -(2**step))
        gap = num(Fraction(-1 if self.upward else 1, 2**step))
        return num(self.end.value + gap.value) if self.end.op == "num" else self.end + gap

    def value(self, term: Term, step: int) -> Interval:
        spend(100)
        bits = 128 + 8 * abs(step)
        if self.endless and 0 < step <= NEAR:  # enough for a difference that is exponentially small
            bits += 4 << step
        with ctx.workprec(bits):
            box = {self.frame.k.name: Ranges({})(self.point(step))}
            return Ranges(box | {_WAVE.name: Interval(arb(-1), arb(1))})(term)

    def blurred(self, step: int) -> bool:
        """Whether rounding hides even the sign of the body, far out."""
        if not self.endless or step <= NEAR or _WAVE.name in self.envelope.free:
            return False
        return not self.value(self.envelope, step).avoids_zero

    def size(self, step: int) -> float:
        """The logarithm of the body's size, as large as its waves allow."""
        most = abs(self.value(self.envelope, step)).hi
        return -math.inf if most.is_zero() else float(most.log())

    def _probes(self) -> tuple[int, int]:
        """Two steps at which to look for exponential decay."""
        return (NEAR - 2, NEAR) if self.blurred(40) else (30, 40)

    def growth(self) -> Growth | None:
        early, late = self._probes()
        beyond_arb = self.size(late) < UNDERFLOW and not self.size(FAR) < 0
        if beyond_arb or self.size(late) < min(3 * self.size(early), -(late**3) / 10):
            return Growth(-math.inf, 0)
        sizes = [self.size(step) for step in (FAR, 2 * FAR, 4 * FAR)]
        if sizes[0] < -BEYOND_POWERS * FAR:
            return Growth(-math.inf, 0)
        if sizes[0] > BEYOND_POWERS * FAR:
            return Growth(math.inf, 0)
        if not all(map(math.isfinite, sizes)):
            return None
        first, second = ((b - a) / math.log(2) for a, b in pairwise(sizes))
        power = (second - first) / FAR
        return Growth(power, first - power * FAR)

    def shape(self, power: Fraction, logs: Fraction = Fraction(0)) -> Term:
        """The term with this growth."""
        exponent = power if self.endless else -power
        term = self.distance ** num(exponent) if exponent else ONE
        return (
            term * log(self.distance if self.endless else 1 / self.distance) ** logs
            if logs
            else term
        )

    def majorant(self) -> Term | None:
        """A positive term with a finite total, of which the body is a bounded multiple."""
        if (growth := self.growth()) is None:
            return None
        if growth.power == -math.inf and self.end is OO:
            early, late = (-self.size(step) / 2**step for step in self._probes())
            if late > min(early / 2, 2) > 0:
                rate = Fraction(2) ** math.floor(math.log2(min(late, 2)) - 0.1)
                return exp(-rate * self.frame.k)
        critical = -1 if self.endless else 1
        if growth.power < STEEPEST:
            return self.shape(Fraction(STEEPEST if self.endless else 0))
        if growth.power > critical + BORDERLINE:
            return None
        power, logs = simple(growth.power), simple(growth.logs, LOG_ERROR)
        if growth.power > critical - BORDERLINE:
            return self.shape(Fraction(critical), logs) if logs and logs < -1 else None
        if power is not None and logs == 0:
            return self.shape(power if self.endless else max(power, Fraction(0)))
        if (power := simple(growth.power, ROUGH)) is not None and growth.logs < 0:
            return self.shape(power)
        slower = growth.power + min(0.25, (critical - growth.power) / 2)
        rough = fraction_near(slower, 4 + int(2 / (critical - growth.power)))
        return self.shape(rough if self.endless else max(rough, Fraction(0)))
