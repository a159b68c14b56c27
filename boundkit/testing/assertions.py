"""Assertions for pytest or unittest, whose failures show the evidence. "unknown" always fails."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import boundkit
from boundkit.arrays import inputs
from boundkit.testing.curves import TailCurve
from boundkit.testing.evidence import Evidence

if TYPE_CHECKING:
    from boundkit import Report, Result


def assert_proved(claim: object, *conditions: object, **options: Any) -> Result:
    """Fail unless `boundkit.prove`, given the same arguments, proves the claim.

    >>> assert_proved("x^2 > 0 for -1 <= x <= 1")
    Traceback (most recent call last):
    AssertionError: expected proved, but it is refuted: x^2 > 0 for -1 <= x <= 1
      at x = 0: ...
    """
    __tracebackhide__ = True
    return _expect("proved", boundkit.prove(claim, *conditions, **options))


def assert_refuted(claim: object, *conditions: object, **options: Any) -> Result:
    """Fail unless `boundkit.prove`, given the same arguments, finds a counterexample.

    >>> assert_refuted("x^2 > 0 for -1 <= x <= 1").witness
    {'x': '0'}
    """
    __tracebackhide__ = True
    return _expect("refuted", boundkit.prove(claim, *conditions, **options))


def _expect(verdict: str, result: Result) -> Result:
    __tracebackhide__ = True
    if result.verdict != verdict:
        raise AssertionError(f"expected {verdict}, but it is {result}")
    return result


def assert_ledger_passes(*ledgers: Any, fail_on: str = "open", **options: Any) -> Report:
    """Fail unless `boundkit.check`, given the same arguments, has exit status 0.

    `fail_on` is the mildest verdict that fails: "open", "suspect" or "refuted".

    >>> ledger = boundkit.Ledger("Constants")
    >>> _ = ledger.claim("five", "4 + sqrt(log(2)) < 5")
    >>> assert_ledger_passes(ledger)["five"].verdict
    'proved'
    """
    __tracebackhide__ = True
    report = boundkit.check(*ledgers, **options)
    if report.exit_status(fail_on) != 0:
        raise AssertionError(f"the ledger does not pass:\n{report}")
    return report


def assert_supported(evidence: Evidence | TailCurve) -> None:
    """Fail unless the simulation shows that the bound holds. A tight bound never shows that.

    >>> from boundkit.testing import check_tail
    >>> assert_supported(check_tail(lambda rng, count: rng.random(count), 0.9, 0.1))
    Traceback (most recent call last):
    AssertionError: inconclusive: P(X > 0.9) <= 0.1; ...
    """
    __tracebackhide__ = True
    if evidence.outcome != "supported":
        raise AssertionError(str(evidence))


def assert_not_violated(evidence: Evidence | TailCurve, *, tolerance: float | None = None) -> None:
    """The test for a bound that may be tight: fail if it is contradicted, or could not have been.

    The simulation must rule out that the truth exceeds the bound by more than `tolerance`. By
    default that is the size of the bound itself, so one that is wrong by a factor of 2 fails.

    >>> from boundkit.testing import check_tail
    >>> assert_not_violated(check_tail(lambda rng, count: rng.random(count), 0.9, 0.1))
    >>> assert_not_violated(check_tail(lambda rng, count: rng.normal(size=count), 4.75, 1e-9))
    Traceback (most recent call last):
    AssertionError: too few trials to rule out 2e-09: 140,000,000,000 are needed; inconclusive: ...
    """
    __tracebackhide__ = True
    if tolerance is not None:
        tolerance = inputs.positive("tolerance", tolerance)
    if evidence.outcome == "violated":
        raise AssertionError(str(evidence))
    points = evidence.evidence if isinstance(evidence, TailCurve) else [evidence]
    weak = [e for e in points if e.interval[1] > e.bound + (tolerance or e.tolerance)]
    if weak:
        weakest = min(weak, key=lambda e: e.bound)
        raise AssertionError(f"{_what_is_needed(weakest, tolerance)}; {weakest}")


def _what_is_needed(evidence: Evidence, tolerance: float | None) -> str:
    if not (tolerance := tolerance or evidence.tolerance):
        return "no number of trials can confirm a bound of 0: give a tolerance"
    limit, needed = evidence.bound + tolerance, evidence.trials_needed(tolerance)
    if needed is None:
        return (
            f"no feasible number of trials can rule out {limit:.4g}: give a larger tolerance or, "
            "for a tail, importance weights with their max_weight"
        )
    return f"too few trials to rule out {limit:.4g}: {needed:,} are needed"
