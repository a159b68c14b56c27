"""A folder of certificates, one file a claim.

Nothing in it is trusted: the kernel replays an entry, and one that is damaged or about another
claim is ignored. A search that ran out of time is kept too, so that it is not repeated until it
has more time or other lemmas.
"""

from __future__ import annotations

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from boundkit import __version__, files, worker
from boundkit.api import proving
from boundkit.api.result import Result
from boundkit.errors import InputError
from boundkit.kernel.claims import Claim
from boundkit.prover.outcome import Outcome


@dataclass
class Cache:
    """With no folder, nothing is found and nothing is kept."""

    folder: Path | None
    searches: int = 0  # how often it had no answer
    trouble: str | None = None  # why an entry could not be written

    def decide(self, claim: Claim, timeout: float, lemmas: Sequence[Result] = ()) -> Result:
        circumstances = [__version__, *(str(lemma.claim) for lemma in lemmas)]
        entry = self.read(str(claim))
        known = replayed(entry, claim, timeout) if "certificate" in entry else None
        if known is None and entry.get("circumstances") == circumstances:
            known = _still_unknown(entry, claim, timeout)
        if known is not None:
            return known
        self.searches += 1
        try:
            result = proving.search(claim, timeout, lemmas)
        except worker.Stopped as stop:
            return proving.broken_off(claim, stop)
        if result.certificate is not None:
            self.write(str(claim), certificate=result.certificate)
        else:
            outcome = asdict(result.outcome)
            self.write(str(claim), outcome=outcome, timeout=timeout, circumstances=circumstances)
        return result

    def read(self, key: str) -> dict[str, Any]:
        """The entry for `key`, or an empty one."""
        if self.folder is None:
            return {}
        try:
            entry = json.loads(files.read_text(self.folder / _file_name(key)))
        except (ValueError, RecursionError):  # InputError is a ValueError
            return {}
        return entry if isinstance(entry, dict) and entry.get("key") == key else {}

    def write(self, key: str, **entry: object) -> None:
        if self.folder is not None:
            try:
                files.write_text(self.folder / _file_name(key), json.dumps({"key": key, **entry}))
            except InputError as error:  # the verdict stands without it
                self.trouble = f"the cache in {self.folder} was {error.cause}"


def _file_name(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:32] + ".json"


def replayed(entry: dict[str, Any], claim: Claim, timeout: float) -> Result | None:
    """The result that an entry's certificate establishes for `claim`, if it does."""
    try:
        return worker.run(_replay, entry["certificate"], claim, timeout, timeout=timeout)
    except Exception:  # whatever is wrong with the entry, a search replaces it
        return None


def _replay(certificate: Any, claim: Claim, seconds: float) -> Result | None:
    """Runs in the worker."""
    from boundkit.api.decide import replay_outcome
    from boundkit.kernel.certificate import read

    start = time.perf_counter()
    if read(certificate)[0].claim != claim:
        return None
    return Result(claim, replay_outcome(certificate, seconds), time.perf_counter() - start)


def _still_unknown(entry: dict[str, Any], claim: Claim, timeout: float) -> Result | None:
    try:
        if not entry["timeout"] >= timeout:
            return None
        old = entry["outcome"]
        outcome = Outcome(
            "unknown",
            link=None
            if old["link"] is None
            else range(len(claim.relation.links)).index(old["link"]),
            reason=f"{old['reason']} (as in an earlier run; a longer timeout searches again)",
            least_slack=None if old["least_slack"] is None else float(old["least_slack"]),
            slack_at={name: str(value) for name, value in old["slack_at"].items()},
        )
        return Result(claim, replace(outcome, advice=old["advice"] and str(old["advice"])), 0.0)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        return None
