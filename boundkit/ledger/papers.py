"""The ledger of a paper: a step for each link and each theorem, and one for what was not read."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import ZERO, fresh
from boundkit.ledger.authoring import Ledger
from boundkit.ledger.sidecars import read_sidecars
from boundkit.ledger.steps import Kind, LedgerStep
from boundkit.paper.argument import read_outline
from boundkit.paper.blocks import Document, Place
from boundkit.paper.outline import NamedLink, StatedTheorem
from boundkit.paper.questions import Question
from boundkit.paper.scalars import scalar_claim

Sign = tuple[str, int, int]  # the real path of a file, a line and a column
_NO_CONSTANT = "it holds up to a constant, which is sought only if `assume` lines range each letter"


def ledger_of(document: Document, root: Path | None, counted: set[Sign]) -> Ledger:
    """The ledger of a document. Links whose signs are in `counted` are left out, and the rest
    added to it, so that a chapter which two papers share counts once."""
    ledger = Ledger(document.title)
    sidecars = read_sidecars(document, root)
    ledger.document = document
    ledger.sources += [*document.files, *sidecars.files]
    outline = read_outline(document, sidecars.lines)
    real = {file: os.path.realpath(file) for file in {e.link.place.file for e in outline.entries}}
    signs = {
        e: (real[e.link.place.file], e.link.place.line, e.link.place.column)
        for e in outline.entries
    }
    entries = [entry for entry in outline.entries if signs[entry] not in counted]
    counted.update(signs.values())
    kept = set(entries)
    ledger.steps += map(_link, entries)
    for theorem in outline.theorems:
        ledger.steps += _theorem(theorem, [entry for entry in theorem.entries if entry in kept])
    for unread in outline.unread:
        kind: Kind = "error" if unread.kind == "undecodable" else "unchecked"
        ledger.steps.append(_at(unread.place, kind, text=unread.cause, withheld=True))
    ledger.steps += [_at(place, "error", text=cause) for place, cause in outline.errors]
    ledger.steps += sidecars.steps
    _name_apart(ledger.steps)
    return ledger


def _at(place: Place, kind: Kind, **details: Any) -> LedgerStep:
    details.setdefault("name", f"line {place.line}")
    return LedgerStep(kind=kind, file=place.file, line=place.line, **details)


def _name_apart(steps: list[LedgerStep]) -> None:
    """Add primes to the name of an error or an unread part, until no earlier step has it."""
    taken: set[str] = set()
    for position, step in enumerate(steps):
        name = step.name
        while name in taken and step.kind in ("error", "unchecked"):
            name += "'"
        taken.add(name)
        steps[position] = step if name == step.name else replace(step, name=name)


def _link(entry: NamedLink) -> LedgerStep:
    link, question = entry.link, entry.link.question
    step = _at(link.place, "claim", name=entry.name, column=link.place.column, link=link)
    step = replace(step, section=entry.section, display=link.formula if entry.display else None)
    if entry.waived == "accepted":
        return replace(step, kind="citation", text=entry.reason or "accepted by the user")
    if entry.waived:
        reason = f"skipped: {entry.reason}" if entry.reason else "skipped, as the user asks"
        return replace(step, kind="unchecked", text=reason, waived=True)
    if question is None:
        return replace(step, kind="unchecked", text=link.cause)
    if question.up_to_constant:
        return _with_constant(step, question)
    return replace(step, question=question)


def _with_constant(step: LedgerStep, question: Question) -> LedgerStep:
    """`A ≲ B` is `A <= C*B` for some C > 0."""
    given = question.with_role("assume", "let")
    if not question.stated_by_user or (claim := scalar_claim(question, given)) is None:
        return replace(step, kind="unchecked", text=_NO_CONSTANT)
    constant, (left, right) = fresh("C", set(claim.variables)), claim.relation.terms
    relation = Chain((left, constant * right), claim.relation.relations)
    conditions = (*claim.conditions, Chain((constant, ZERO), (">",)))
    return replace(step, claim=Claim(relation, conditions, claim.integers), constant=constant.name)


def _theorem(theorem: StatedTheorem, entries: list[NamedLink]) -> Iterator[LedgerStep]:
    """The step for a theorem, unless it has no link in its statement or its proof."""
    if entries:
        yield _at(
            theorem.place,
            "theorem",
            name=theorem.name,
            column=theorem.place.column,
            section=theorem.section,
            text=theorem.title,
            uses=tuple(entry.name for entry in entries),
        )
