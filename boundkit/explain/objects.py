"""A proof about objects in a mathematician's words.

Only the steps that a reader would write are told. Those that show a term to be defined, or an
index to be in its range, are left to the certificate.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from boundkit.kernel.errors import Rejected
from boundkit.objects.binding import renamed
from boundkit.objects.certificate import Proof
from boundkit.objects.domains import conditions
from boundkit.objects.laws import LAWS
from boundkit.objects.nodes import FALSE, ONE, ZERO, Node, number, rebuilt
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.matrices import LINEAR_OPERATORS
from boundkit.objects.normal.polynomials import UNIT, as_node, fraction
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import REAL

MAX_LINES, MAX_WIDTH, MAX_DEPTH, MAX_INDEX = 40, 160, 6, 9
MINOR_SIZE = 7  # nodes of a statement about plain numbers that is not worth a line
_BOOKKEEPING = ("in", "integer", "has_value", "dimension", "subset")
_UNREMARKABLE = ("count", "dimension", "indicator", "positive_integer", "nonzero_product")
_PASSED_THROUGH = ("instance", "at_this_outcome")


def _tidy(term: Node) -> Node:
    """Without the clutter of instances: `a + -b`, `x(t + 1 - 1)`, a sum of zeros."""
    args = tuple(map(_tidy, term.args))
    if term.op in ("symbol", "range") and all(a.size <= MAX_INDEX for a in args):
        with suppress(Rejected):
            args = tuple(
                _index(a) if a.op in ("add", "sub") and a.sort == REAL else a for a in args
            )
    if term.op in LINEAR_OPERATORS and args[0] is ZERO:
        return ZERO
    if term.op == "add" and args[1].op == "neg":
        return args[0] - args[1].args[0]
    if term.op == "add" and args[0].op == "neg":
        return args[1] - args[0].args[0]
    if term.op == "pow" and args[1] is ONE:
        return args[0]
    return rebuilt(term, args)


def _index(term: Node) -> Node:
    """In normal form, with its number last."""
    form = dict(algebra_for(()).form(term))
    offset = fraction(form.pop(UNIT, fmpq(0)))
    if not (form and offset):
        return as_node(form) if form else number(offset)
    return as_node(form) + offset if offset > 0 else as_node(form) - -offset


def _text(statement: Node) -> str:
    text = "a contradiction" if statement is FALSE else str(_tidy(statement))
    return text if len(text) <= MAX_WIDTH else f"{text[: MAX_WIDTH - 3]}..."


def _is_minor(statement: Node) -> bool:
    """Whether it only places an index, or compares plain letters and numbers."""
    while statement.op in ("forall", "surely"):
        statement = statement.args[0]
    if statement.op == "and":
        return all(map(_is_minor, statement.args))
    plain = all(not s.arguments and not s.random and s.sort.kind == "real" for s in statement.free)
    small = plain and statement.size <= MINOR_SIZE and statement is not FALSE
    return statement.op in _BOOKKEEPING or small


def _reasons(step: Inference) -> list[Inference]:
    """The premises worth telling, without those that only restate one."""
    defining = {renamed(c) for c in conditions(step.conclusion)}
    found: dict[Node, Inference] = {}
    for premise in step.premises:
        if renamed(premise.conclusion) in defining or premise.law in _UNREMARKABLE:
            continue
        if premise.rule == "assume" or not _is_minor(premise.conclusion):
            found.setdefault(renamed(premise.conclusion), premise)
    return [p for p in found.values() if p.conclusion.op not in _BOOKKEEPING]


def _origin(step: Inference) -> Inference | None:
    """The assumption of which a step is only a part, or an instance."""
    if step.rule == "assume":
        return step
    if step.law in _PASSED_THROUGH or step.rule == "surely":
        return _origin(step.premises[0])
    if step.rule == "follows" and len(step.terms) == 1 and not step.given:
        return _origin(step.premises[0])
    return None


def _how(step: Inference, reasons: list[Inference]) -> str:
    if step.rule == "law":
        return f"by {LAWS[step.law].words}"
    if step.rule == "lemma" and step.lemma:
        return f"by {step.lemma.name or 'a lemma'}" + (
            " (cited)" if step.lemma.certificate is None else ""
        )
    if step.rule == "scalar":
        return "as a fact about real numbers"
    if step.rule == "linear":
        if not reasons:
            return "by expanding" if step.conclusion.op == "=" else "by expanding, and signs"
        return "by combining" if step.terms else "by substituting"
    if sum(p.rule == "suppose" for p in step.premises) > 1:
        return "by cases"
    return "from" if reasons else "by logic"


class _Telling:
    def __init__(self, proof: Proof) -> None:
        self.hypotheses = {renamed(h) for h in proof.sequent.hypotheses}
        self.told: set[Inference] = set()

    def lines(self, step: Inference, depth: int) -> Iterator[str]:
        indent, statement = "  " * depth, step.conclusion
        if origin := _origin(step):
            source = (
                origin.conclusion.args[0] if origin.conclusion.op == "surely" else origin.conclusion
            )
            if renamed(source) in self.hypotheses:
                shown = statement.args[0] if statement.op == "surely" else statement
                yield f"{indent}{_text(shown)}, by hypothesis"
            return
        if step.rule in ("generalise", "suppose", "surely"):
            if body := list(self.lines(step.premises[0], depth + 1)):
                yield from (f"{indent}{_opening(step)}:", *body)
            return
        reasons = _reasons(step)
        if step.rule == "follows" and len(reasons) == 1 and reasons[0].rule != "suppose":
            yield from self.lines(reasons[0], depth)
            return
        if step in self.told and reasons:
            yield f"{indent}{_text(statement)}, as above"
            return
        self.told.add(step)
        below = [line for r in reasons if depth < MAX_DEPTH for line in self.lines(r, depth + 1)]
        how = f"{_how(step, reasons)}:" if below else _how(step, [])
        yield f"{indent}{_text(statement)}, {how}"
        yield from below


def _opening(step: Inference) -> str:
    if step.rule == "surely":
        return "at each outcome"
    if step.rule == "generalise":
        domain = step.conclusion.args[2]
        return f"for each {step.terms[0]}" + ("" if domain.op == "everything" else f" in {domain}")
    case = step.conclusion.args[0]
    if case.op == "and" and case.args[-1].op == "=" and case.args[-1].args[0].op == "indicator":
        case = case.args[0]
    return f"if {_text(case)}"


def proof(shown: Proof) -> tuple[str, ...]:
    """A few lines, each indented under the one that it supports."""
    telling = _Telling(shown)
    lines = [line for end in shown.ends for line in telling.lines(end, 0)]
    if len(lines) > MAX_LINES:
        return (*lines[:MAX_LINES], f"... and {len(lines) - MAX_LINES} more lines")
    return tuple(lines)
