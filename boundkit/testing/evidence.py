"""What a simulation says of a bound. It is evidence with a known error rate, and never a proof."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

from boundkit.arrays import inputs
from boundkit.testing.confidence import Method, trials_to_separate

FEWEST_DIGITS, MOST_DIGITS = 4, 16  # that are printed of an interval


@dataclass(frozen=True, repr=False)
class Evidence:
    """What a simulation says of the `claim` that some probability or mean is at most `bound`.

    Each end of `interval` is wrong with probability at most `false_alarm`. So a true claim is
    "violated" at most that often, and a false one "supported" at most that often. `largest` is the
    largest value drawn. `tolerance` is the excess over the bound that `assert_not_violated` asks
    to be ruled out. As a Boolean, inconclusive evidence raises.

    >>> import math
    >>> from boundkit.testing import check_tail
    >>> check_tail(lambda rng, count: rng.normal(size=count), 2, math.exp(-2))
    supported: P(X > 2) <= 0.1353; estimate 0.02... in [0.02..., 0.02...], so the bound is loose by
    a factor of 5... or more (100,000 trials, false-alarm rate 1e-06)
    """

    claim: str
    bound: float
    estimate: float
    interval: tuple[float, float]
    largest: float
    trials: int
    false_alarm: float
    tolerance: float = 0
    _method: Method | None = field(default=None, compare=False)

    @property
    def outcome(self) -> str:
        """One of "supported", "violated" and "inconclusive"."""
        low, high = self.interval
        if high <= self.bound:
            return "supported"
        return "violated" if low > self.bound else "inconclusive"

    @property
    def passed(self) -> bool:
        """Whether the claim is supported. A ledger's Monte Carlo step asks this."""
        return self.outcome == "supported"

    @property
    def looseness(self) -> float | None:
        """The bound over the interval's upper end, if both are positive."""
        high = self.interval[1]
        return self.bound / high if self.bound > 0 and high > 0 else None

    def trials_needed(self, tolerance: float | None = None) -> int | None:
        """So many trials that the check either shows a violation or rules out one of `tolerance`.

        For a mean or a weighted tail this is an estimate, from the variance seen. None says that
        no number will do.

        >>> from boundkit.testing import check_tail
        >>> check_tail(lambda rng, count: rng.normal(size=count), 5, 1e-9).trials_needed()
        140000000000
        """
        if tolerance is not None:
            tolerance = inputs.positive("tolerance", tolerance)
        if self._method is None or not (tolerance := tolerance or self.tolerance):
            return None
        return trials_to_separate(self._method, self.bound, self.bound + tolerance)

    def to_dict(self) -> dict[str, Any]:
        """The evidence as JSON data."""
        own = {f.name: getattr(self, f.name) for f in fields(self) if f.compare}
        derived = {"outcome": self.outcome, "looseness": self.looseness}
        return {**own, "interval": list(self.interval), **derived}

    def __bool__(self) -> bool:
        if self.outcome == "inconclusive":
            raise TypeError(f"inconclusive evidence is neither true nor false: {self}")
        return self.passed

    def __repr__(self) -> str:
        low, high = self.interval
        digits = _digits_to_tell_apart(low, high)
        seen = f"estimate {self.estimate:.{digits}g} in [{low:.{digits}g}, {high:.{digits}g}]"
        if self.passed and self.looseness is not None:
            seen += f", so the bound is loose by a factor of {self.looseness:.3g} or more"
        method = f"{self.trials:,} trials, false-alarm rate {self.false_alarm:.3g}"
        return f"{self.outcome}: {self.claim}; {seen} ({method})"


def _digits_to_tell_apart(low: float, high: float) -> int:
    """One more than the digits at which the two first differ."""
    for digits in range(FEWEST_DIGITS, MOST_DIGITS + 1):
        if f"{low:.{digits - 1}g}" != f"{high:.{digits - 1}g}":
            return digits
    return FEWEST_DIGITS
