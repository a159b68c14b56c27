"""Assertions for pytest or unittest, whose failures show the evidence. "unknown" always fails."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import boundkit
from boundkit.testing.monte_carlo import Evidence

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


def assert_ledger_passes(*ledgers: Any, **options: Any) -> Report:
    """Fail unless `boundkit.check`, given the same arguments, has exit status 0.

    >>> ledger = boundkit.Ledger("Constants")
    >>> _ = ledger.claim("five", "4 + sqrt(log(2)) < 5")
    >>> assert_ledger_passes(ledger)["five"].verdict
    'proved'
    """
    __tracebackhide__ = True
    report = boundkit.check(*ledgers, **options)
    if report.status != 0:
        raise AssertionError(f"the ledger does not pass:\n{report}")
    return report


def assert_supported(evidence: Evidence) -> None:
    """Fail unless the simulation shows that the bound holds. A tight bound never shows that.

    >>> from boundkit.testing import check_tail
    >>> assert_supported(check_tail(lambda rng, count: rng.random(count), 0.9, 0.1))
    Traceback (most recent call last):
    AssertionError: inconclusive: P(X > 0.9) <= 0.1; ...
    """
    __tracebackhide__ = True
    if evidence.outcome != "supported":
        raise AssertionError(str(evidence))


def assert_not_violated(evidence: Evidence) -> None:
    """Fail only if the simulation contradicts the bound: the test for one that may be tight.

    >>> from boundkit.testing import check_tail
    >>> assert_not_violated(check_tail(lambda rng, count: rng.random(count), 0.9, 0.1))
    """
    __tracebackhide__ = True
    if evidence.outcome == "violated":
        raise AssertionError(str(evidence))
