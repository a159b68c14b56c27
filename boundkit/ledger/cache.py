"""What searches found before. Nothing in it can make a verdict worse than a fresh run's.

A certificate is replayed by the kernel, so it serves whoever wrote it. Anything else, such as "this
was not decided", serves only if it is sealed (see `store`), only for the same budget, and never if
the search was interrupted.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from boundkit import worker
from boundkit.api import proving
from boundkit.api.result import Result
from boundkit.kernel.claims import Claim
from boundkit.ledger import store
from boundkit.objects.lemmas import Lemma
from boundkit.objects.nodes import Sequent
from boundkit.prover.outcome import Outcome


class StoredAnswer(NamedTuple):
    """What a question came to: the results that it rests on, and the rest as JSON data."""

    results: Sequence[Result]  # each has a certificate
    notes: dict[str, Any]


@dataclass
class Cache:
    """The cache as one step uses it. With no folder, nothing is found and nothing is kept."""

    folder: Path | None
    searches: int = field(default=0, init=False)  # how often it had no answer
    interrupted: bool = field(default=False, init=False)  # a search was cut short
    trouble: str | None = field(default=None, init=False)  # why an entry could not be written

    def decide(
        self, claim: Claim | Sequent, timeout: float, lemmas: Sequence[Result | Lemma] = ()
    ) -> Result:
        """The result of one claim: replayed, remembered as unknown, or searched for."""
        entry = store.read(self.folder, str(claim)) if self.folder else {}
        found = [entry["certificate"]] if "certificate" in entry else []
        known = _replayed(found, timeout, proving.citations(lemmas))
        if known and known[0].claim == claim:
            return known[0]
        question = "\nusing ".join([str(claim), *map(proving.stated, lemmas)])
        if undecided := self.recall(question, timeout):
            return Result(claim, _remembered(undecided.notes), 0.0)
        result = proving.attempt(claim, timeout, lemmas)
        if result.certificate is not None:
            self._write(str(claim), certificate=result.certificate)
        elif result.outcome.interrupted:
            self.interrupted = True
        else:
            self.keep(question, timeout, StoredAnswer((), asdict(result.outcome)))
        return result

    def recall(self, question: str, timeout: float) -> StoredAnswer | None:
        """The answer kept for this text and budget, its certificates replayed in one call."""
        entry = store.read_sealed(self.folder, _key(question, timeout)) if self.folder else {}
        if entry and (results := _replayed(entry["certificates"], timeout)) is not None:
            return StoredAnswer(results, entry["notes"])
        self.searches += 1
        return None

    def keep(self, question: str, timeout: float, answer: StoredAnswer) -> None:
        """Keep the answer of a search that was not cut short. `question` must say all that was
        asked."""
        certificates = [result.certificate for result in answer.results]
        self._write(_key(question, timeout), certificates=certificates, notes=answer.notes)

    def _write(self, key: str, **data: object) -> None:
        if self.folder is not None:
            try:
                store.write(self.folder, key, **data)
            except OSError as error:  # the verdict stands without it
                cause = (error.strerror or str(error)).lower()
                self.trouble = f"the cache in {self.folder} was not written: {cause}"


def _key(question: str, timeout: float) -> str:
    return f"{question}\nwithin {float(timeout)!r}"


def _remembered(fields: dict[str, Any]) -> Outcome:
    for name, value in fields.items():
        if isinstance(value, list):  # JSON has no tuples
            fields[name] = tuple(value)
    outcome = Outcome(**fields)
    reason = f"{outcome.reason} (as in an earlier run; another timeout searches again)"
    return replace(outcome, reason=reason)


def _replayed(
    certificates: Sequence[Any], timeout: float, citations: Sequence[Sequent] = ()
) -> list[Result] | None:
    """What the certificates establish, unless one of them establishes nothing."""
    if not certificates:
        return []
    try:
        return worker.run(_replay, certificates, citations, timeout=timeout * len(certificates))
    except Exception:  # whatever is wrong with the entry, a search replaces it
        return None


def _replay(certificates: Sequence[Any], citations: Sequence[Sequent]) -> list[Result]:
    """Runs in the worker."""
    from boundkit.api.decide import replayed

    results = []
    for certificate in certificates:
        start = time.perf_counter()
        claim, outcome = replayed(certificate, citations)
        results.append(Result(claim, outcome, time.perf_counter() - start))
    return results
