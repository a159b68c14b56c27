"""A tail bound at many thresholds, and its picture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from boundkit.testing.evidence import Evidence

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SEEN, BOUND, FAILS = "#2471a3", "black", "#c0392b"
ROOM_BELOW, ROOM_ABOVE = 5, 2  # the factors by which the axis goes beyond what is drawn


@dataclass(frozen=True, repr=False)
class TailCurve:
    """The `evidence` at each of the `thresholds`, from one run.

    The thresholds share one false-alarm rate. The curve is "violated" if any of them is, and
    "supported" if all are. As a Boolean, an inconclusive curve raises.

    >>> from boundkit.testing import check_tails
    >>> check_tails(lambda rng, count: rng.normal(size=count), [1, 2], [0.2, 0.01])
    violated at 1 of 2 thresholds (100,000 trials, false-alarm rate 1e-06)
      t  bound  P(X > t)  interval  outcome
      1  0.2    0.15...   [0.1..., 0.1...]  supported
      2  0.01   0.02...   [0.0..., 0.0...]  violated
    """

    thresholds: tuple[float, ...]
    evidence: tuple[Evidence, ...]
    relation: str
    false_alarm: float

    @property
    def outcome(self) -> str:
        outcomes = {evidence.outcome for evidence in self.evidence}
        return next(o for o in ("violated", "inconclusive", "supported") if o in outcomes)

    @property
    def passed(self) -> bool:
        return self.outcome == "supported"

    @property
    def trials(self) -> int:
        return self.evidence[0].trials

    def to_dict(self) -> dict[str, Any]:
        """The curve as JSON data."""
        return {
            "outcome": self.outcome,
            "relation": self.relation,
            "false_alarm": self.false_alarm,
            "thresholds": list(self.thresholds),
            "evidence": [evidence.to_dict() for evidence in self.evidence],
        }

    def plot(self) -> Figure:
        """The bound against the simulation and its confidence band, on a logarithmic scale."""
        try:
            from matplotlib.figure import Figure
        except ImportError as error:
            raise ImportError('plots need matplotlib: pip install ".[plot]"') from error
        rows = [(e.bound, e.estimate, *e.interval) for e in self.evidence]
        table = np.column_stack([self.thresholds, rows])
        t, bound, estimate, low, high = table[np.argsort(self.thresholds)].T
        drawn = table[:, 1:][table[:, 1:] > 0]
        floor = np.min([*bound[bound > 0], *estimate[estimate > 0], *high]) / ROOM_BELOW

        figure = Figure(figsize=(6.4, 4.2), layout="constrained")
        axes = figure.subplots()
        axes.plot(t, np.maximum(bound, floor), ".--", color=BOUND, label="bound")
        axes.plot(t, np.where(estimate > 0, estimate, np.nan), "o-", color=SEEN, ms=3, label="seen")
        band = f"band, false-alarm rate {self.false_alarm:.3g}"
        axes.fill_between(t, np.maximum(low, floor), high, color=SEEN, alpha=0.2, lw=0, label=band)
        if (fails := low > bound).any():
            axes.plot(t[fails], estimate[fails], "x", color=FAILS, ms=9, mew=2, label="violated")
        axes.set(xlabel="threshold t", ylabel=f"P(X {self.relation} t)", title=self._summary)
        axes.set(yscale="log", ylim=(floor, ROOM_ABOVE * drawn.max()))
        axes.legend()
        return figure

    @property
    def _summary(self) -> str:
        count = sum(evidence.outcome == self.outcome for evidence in self.evidence)
        return f"{self.outcome} at {count} of {len(self.evidence)} thresholds"

    def __bool__(self) -> bool:
        if self.outcome == "inconclusive":
            raise TypeError(f"an inconclusive curve is neither true nor false: {self}")
        return self.passed

    def __repr__(self) -> str:
        rows = [("t", "bound", f"P(X {self.relation} t)", "interval", "outcome")]
        for t, e in zip(self.thresholds, self.evidence, strict=True):
            interval = "[{:.3g}, {:.3g}]".format(*e.interval)
            rows.append((f"{t:.4g}", f"{e.bound:.3g}", f"{e.estimate:.3g}", interval, e.outcome))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        method = f"{self.trials:,} trials, false-alarm rate {self.false_alarm:.3g}"
        return "\n  ".join([f"{self._summary} ({method})", *lines])
