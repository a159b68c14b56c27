"""Replaying a certificate with the kernel alone."""

from __future__ import annotations

import html
import pickle
from dataclasses import dataclass
from typing import Any

from boundkit import worker
from boundkit.api.proving import checked_timeout
from boundkit.api.result import point, trust_line
from boundkit.errors import InputError
from boundkit.kernel.claims import Claim
from boundkit.notation.sizes import checked
from boundkit.objects.encoding import is_about_objects
from boundkit.objects.nodes import Sequent


@dataclass(frozen=True, repr=False)
class Recheck:
    """What a certificate establishes. It is true only if `status` is "valid".

    >>> print(recheck({"format": 1}))
    invalid: ...
    """

    status: str  # "valid", "invalid" or "out of time"
    claim: Claim | Sequent | None = None
    verdict: str | None = None
    witness: dict[str, str] | None = None
    trusted: tuple[str, ...] = ()
    reason: str | None = None
    notes: tuple[str, ...] = ()  # what a claim about objects takes to exist, or cites

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON data."""
        claim = None if self.claim is None else str(self.claim)
        return {
            **vars(self),
            "claim": claim,
            "trusted": list(self.trusted),
            "notes": list(self.notes),
        }

    def __bool__(self) -> bool:
        return self.status == "valid"

    def __repr__(self) -> str:
        if not self:
            return f"{self.status}: {self.reason}"
        at = [f"at {point(self.witness)}"] if self.witness else []
        lines = [f"valid: it shows that this claim is {self.verdict}", str(self.claim), *at]
        return "\n  ".join([*lines, *self.notes, trust_line(self.trusted)])

    def _repr_html_(self) -> str:
        from boundkit.notation.fragments import badge, mathml

        if self.claim is None:
            return f"<p>{badge(self.status)} {html.escape(str(self.reason))}</p>"
        return f"<p>{badge(self.status)} {self.verdict}: {mathml(self.claim)}</p>"


def recheck(certificate: object, *, timeout: float = 30) -> Recheck:
    """Replay a certificate, with no search. Whatever is given, the answer is a `Recheck`.

    >>> import boundkit
    >>> outcome = recheck(boundkit.prove("x^2 + 1 >= 2*x").certificate)
    >>> bool(outcome), outcome.verdict, str(outcome.claim)
    (True, 'proved', 'x^2 + 1 >= 2*x')
    """
    timeout = checked_timeout(timeout)
    try:
        return worker.run(_replay, certificate, timeout=timeout)
    except worker.Stopped as stop:  # it was not shown to be wrong
        return Recheck("out of time", reason=str(stop))
    except RecursionError:
        return Recheck("invalid", reason="it is nested too deeply to be a certificate")
    except (pickle.PickleError, TypeError, AttributeError, ValueError):
        return Recheck("invalid", reason="a certificate is plain JSON data, and this is not")


def _about_objects(certificate: Any) -> Recheck:
    """A proof that cites a statement shows only that the claim is "implied" by it."""
    from boundkit.api import sequents

    outcome = sequents.outcome_of(found := sequents.replay(certificate))
    notes = (*outcome.notes, *(f"by the cited statement {cited}" for cited in outcome.cited))
    verdict = "implied" if outcome.cited else outcome.verdict
    return Recheck("valid", found.sequent, verdict, outcome.witness, outcome.trusted, notes=notes)


def _replay(certificate: Any) -> Recheck:
    """Runs in the worker."""
    from boundkit.kernel.certificate import replay
    from boundkit.kernel.errors import Rejected
    from boundkit.kernel.work import OutOfWork

    try:
        if is_about_objects(certificate):
            return _about_objects(certificate)
        theorem = replay(certificate)
        for chain in (theorem.claim.relation, *theorem.claim.conditions):
            for term in chain.terms:
                checked(term)  # the caller could not print a claim that is past the limits
    except OutOfWork as error:
        return Recheck("out of time", reason=str(error))
    except (Rejected, InputError) as error:
        return Recheck("invalid", reason=str(error)[:500])
    except MemoryError:
        raise
    except Exception as error:  # whatever stops the kernel, it has not accepted
        return Recheck("invalid", reason=f"the kernel cannot follow it ({error!r:.200})")
    witness = None
    if theorem.verdict in ("refuted", "undefined"):
        witness = {name: str(value) for name, value in theorem.witness.items()}
    return Recheck("valid", theorem.claim, theorem.verdict, witness, theorem.trusted)
