"""Test bounds by simulation, and from pytest. Hypothesis strategies are in `.strategies`."""

from boundkit.testing.assertions import (
    assert_ledger_passes,
    assert_not_violated,
    assert_proved,
    assert_refuted,
    assert_supported,
)
from boundkit.testing.monte_carlo import Evidence, check_mean, check_tail
from boundkit.testing.simulation import simulate

__all__ = [
    "Evidence",
    "assert_ledger_passes",
    "assert_not_violated",
    "assert_proved",
    "assert_refuted",
    "assert_supported",
    "check_mean",
    "check_tail",
    "simulate",
]
