"""Reading a claim in any accepted form, and deciding it in a worker."""

from __future__ import annotations

import math
import numbers
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from boundkit import notation, worker
from boundkit.api.misreading import other_readings, refuse_if_misread
from boundkit.api.reading import is_scalar, with_scalars
from boundkit.api.result import Result
from boundkit.errors import InputError
from boundkit.kernel.claims import Claim
from boundkit.kernel.work import budget
from boundkit.objects.lemmas import Lemma, as_sequent
from boundkit.objects.nodes import Sequent
from boundkit.prover.outcome import Outcome

TIMEOUT = 10.0
MAX_TIMEOUT = 1_000_000


def parse(claim: object, *conditions: object) -> Claim | Sequent:
    r"""The claim as `prove` would read it. `str()` of it is the plain notation.

    >>> print(parse("log(1+x) <= x", "x > -1"))
    log(1 + x) <= x for x > -1
    >>> parse("log(1+x <= x")
    Traceback (most recent call last):
    boundkit.errors.InputError: ...
    """
    return as_any_claim(claim, *conditions)


def prove(
    claim: object, *conditions: object, timeout: float = TIMEOUT, uses: object = ()
) -> Result:
    r"""Prove or refute a claim, within `timeout` seconds.

    The claim and its conditions are text or SymPy relations. `uses` gives lemmas to apply at
    suitable terms: proved results, or claims, which are proved first.

    >>> prove("exp(x) >= 1 + x").verdict
    'proved'
    >>> prove("x^2 > 0", "-1 <= x <= 1").witness
    {'x': '0'}
    >>> prove(r"For $x, y \in \mathbb{R}^d$, $2 x^\top y \le \|x\|^2 + \|y\|^2$.").verdict
    'proved'
    """
    timeout = checked_timeout(timeout)
    worker.warm_up()
    goal = as_any_claim(claim, *conditions)
    given = uses if isinstance(uses, list | tuple) else [uses]
    lemmas = [lemma if isinstance(lemma, Result) else as_any_claim(lemma) for lemma in given]
    spent, left, results = 0.0, timeout, []  # seconds by the clock, and of the budget
    for lemma in lemmas:
        if not isinstance(lemma, Result):
            # Half of what is left, so that the claim itself always has some.
            lemma = attempt(lemma, left / 2)
            spent += lemma.seconds
            used = math.inf if lemma.outcome.interrupted else lemma.outcome.work / budget(1)
            left -= min(used, left / 2)
        results.append(lemma)
    proved = [r for r in results if r.verdict == "proved"]
    result = attempt(goal, left, proved, kill_after=max(timeout - spent, timeout / 10))
    outcome = result.outcome
    if outcome.verdict == "refuted":
        others = other_readings(claim, lambda text: as_any_claim(text, *conditions))
        refuse_if_misread(others, attempt, left)
    unused = [f"the lemma {r.claim} is {r.verdict}" for r in results if r.verdict != "proved"]
    if unused and outcome.verdict == "unknown":
        outcome = replace(outcome, reason="; ".join(filter(None, [outcome.reason, *unused])))
    return Result(goal, outcome, spent + result.seconds)


def checked_timeout(timeout: Any) -> float:
    if not isinstance(timeout, numbers.Real) or not 0 < float(timeout) <= MAX_TIMEOUT:
        raise InputError(
            f"timeout must be more than 0 and at most {MAX_TIMEOUT:,} seconds, not {timeout!r}"
        )
    return float(timeout)


def as_any_claim(
    claim: object,
    *conditions: object,
    definitions: notation.Definitions | None = None,
    constant: str | None = None,
) -> Claim | Sequent:
    """As `as_claim`; but text that is not about real numbers alone is read as about objects."""
    more = flat(conditions)
    if not isinstance(claim, Sequent):
        try:
            return as_claim(claim, *conditions, definitions=definitions, constant=constant)
        except InputError as refusal:
            if not isinstance(claim, str):
                raise
            texts = [c for c in more if isinstance(c, str) and not is_scalar(c, definitions)]
            more = [c for c in more if not (isinstance(c, str) and c in texts)]
            claim = notation.sequent_instead(
                refusal, claim, *texts, definitions=definitions, constant=constant
            )
    stated = as_conditions(*more, definitions=definitions)
    return with_scalars(claim, stated, definitions or {})


def as_claim(
    claim: object,
    *conditions: object,
    definitions: notation.Definitions | None = None,
    constant: str | None = None,
) -> Claim:
    """Text, a SymPy relation or a `Claim`, with more conditions. `constant` serves `<~`."""
    if isinstance(claim, str):
        claim = notation.parse(claim, definitions=definitions, constant=constant)
    more = flat(conditions)
    if not isinstance(claim, Claim):
        from boundkit.notation import bridge

        # Read together, so that two symbols with one name are noticed.
        claim = bridge.to_claim(claim, [c for c in more if not isinstance(c, str)])
        more = [c for c in more if isinstance(c, str)]
    chains, integers = as_conditions(*more, definitions=definitions)
    return Claim(
        claim.relation,
        claim.conditions + tuple(c for c in chains if c not in claim.conditions),
        claim.integers + tuple(name for name in integers if name not in claim.integers),
    )


def as_conditions(
    *conditions: object, definitions: notation.Definitions | None = None
) -> notation.Conditions:
    """Conditions given as text or SymPy relations, or as lists of these."""
    given = flat(conditions)
    parts = [
        notation.parse_conditions(c, definitions=definitions) for c in given if isinstance(c, str)
    ]
    if symbolic := [c for c in given if not isinstance(c, str)]:
        from boundkit.notation import bridge

        parts.append(bridge.to_conditions(symbolic))
    return notation.Conditions(
        tuple(dict.fromkeys(chain for part in parts for chain in part.chains)),
        tuple(dict.fromkeys(name for part in parts for name in part.integers)),
    )


def flat(items: Sequence[object]) -> list[object]:
    return [x for item in items for x in (item if isinstance(item, list | tuple) else [item])]


def attempt(
    claim: Claim | Sequent,
    timeout: float,
    lemmas: Sequence[Result | Lemma] = (),
    *,
    kill_after: float | None = None,
) -> Result:
    """As `search`, but a search that is stopped gives an interrupted "unknown"."""
    try:
        return search(claim, timeout, lemmas, kill_after=kill_after)
    except worker.Stopped as stop:
        return broken_off(claim, stop)


def search(
    claim: Claim | Sequent,
    timeout: float,
    lemmas: Sequence[Result | Lemma] = (),
    *,
    kill_after: float | None = None,
) -> Result:
    """Decide `claim` in a worker, with the budget of work that `timeout` allows.

    The result is the same in every run. Raises `Stopped` if the clock or a fault ends the search.
    """
    results = [lemma for lemma in lemmas if isinstance(lemma, Result)]
    certificates = [r.certificate for r in results if isinstance(r.claim, Claim)]
    statements = []
    if isinstance(claim, Sequent) or len(certificates) < len(lemmas):
        statements = [_as_lemma(lemma) for lemma in lemmas if _is_usable(lemma)]
    arguments = claim, timeout, certificates, statements
    return Result(claim, *worker.run(_decide, *arguments, timeout=kill_after or timeout))


def stated(lemma: Result | Lemma) -> str:
    """A lemma as text that says all that a search can depend on."""
    return str(lemma.claim) if isinstance(lemma, Result) else f"{lemma.name}: {lemma.sequent}"


def citations(lemmas: Sequence[Result | Lemma]) -> list[Sequent]:
    """The statements that a proof from these lemmas may take on trust."""
    found = [lemma.sequent for lemma in lemmas if isinstance(lemma, Lemma)]
    return found + [s for r in lemmas if isinstance(r, Result) for s in r.outcome.cited]


def _is_usable(lemma: Result | Lemma) -> bool:
    """A proof by calculus cannot yet be carried within another."""
    return isinstance(lemma, Lemma) or (lemma.certificate or {}).get("method", "laws") == "laws"


def _as_lemma(lemma: Result | Lemma) -> Lemma:
    if isinstance(lemma, Lemma):
        return lemma
    stated = lemma.claim if isinstance(lemma.claim, Sequent) else as_sequent(lemma.claim)
    return Lemma(stated, lemma.certificate)


def broken_off(claim: Claim | Sequent, stop: worker.Stopped) -> Result:
    reason, advice = str(stop), "try smaller numbers and powers, or split the claim into steps"
    if isinstance(stop, worker.TimedOut):
        reason = f"interrupted before its budget of work was used: {stop}"
        advice = "allow more time, narrow the ranges, or supply a lemma"
    outcome = Outcome("unknown", reason=reason, advice=advice, interrupted=True)
    return Result(claim, outcome, stop.seconds)


def _decide(
    claim: Claim | Sequent, timeout: float, lemmas: list[Any], statements: list[Lemma]
) -> tuple[Outcome, float]:
    """Runs in the worker. The outcome comes with the seconds that it took."""
    start = time.perf_counter()
    try:
        from boundkit.api.decide import decide

        shared = bool(statements) and isinstance(claim, Claim)
        share = timeout / 2 if shared else timeout
        outcome = decide(claim, share, lemmas=lemmas, statements=statements)
        if shared and isinstance(claim, Claim) and outcome.verdict == "unknown":
            other = decide(as_sequent(claim), share, statements=statements)
            outcome = other if other.verdict == "proved" else outcome
    except MemoryError:
        raise
    except Exception as error:  # a fault in the search costs a proof, and no more
        cause = f"the search failed with {type(error).__name__}: {str(error)[:200]}"
        raise worker.Stopped(cause, time.perf_counter() - start) from error
    return outcome, time.perf_counter() - start
