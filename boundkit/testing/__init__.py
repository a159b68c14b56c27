"""Test bounds by simulation, and from pytest. Hypothesis strategies are in `.strategies`."""

from boundkit.testing.assertions import (
    assert_ledger_passes,
    assert_not_violated,
    assert_proved,
    assert_refuted,
    assert_supported,
)
from boundkit.testing.curves import TailCurve
from boundkit.testing.evidence import Evidence
from boundkit.testing.means import check_mean
from boundkit.testing.simulation import simulate
from boundkit.testing.tails import check_tail, check_tails, trials_needed

__all__ = [
    "Evidence",
    "TailCurve",
    "assert_ledger_passes",
    "assert_not_violated",
    "assert_proved",
    "assert_refuted",
    "assert_supported",
    "check_mean",
    "check_tail",
    "check_tails",
    "simulate",
    "trials_needed",
]
