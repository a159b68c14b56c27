"""Test bounds by simulation, and from pytest. Hypothesis strategies are in `.strategies`."""

from boundkit.testing.monte_carlo import Evidence, check_mean, check_tail
from boundkit.testing.simulation import simulate

__all__ = ["Evidence", "check_mean", "check_tail", "simulate"]
