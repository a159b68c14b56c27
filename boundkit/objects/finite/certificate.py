"""Certificates that a model refutes a claim about objects. Only `replay` makes a Refutation."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.goals import Goal
from boundkit.kernel.rules import Step
from boundkit.objects.binding import is_reserved
from boundkit.objects.encoding import NodeReader, NodeWriter
from boundkit.objects.finite import wording
from boundkit.objects.finite.evaluation import failing_places, meeting
from boundkit.objects.finite.model import Entry, Model, Recurrence, all_sizes, draw
from boundkit.objects.finite.symbols import Evaluator, Valuation
from boundkit.objects.kernel_goals import check_goals, write_steps
from boundkit.objects.nodes import RELATIONS, Node, Sequent, number, subterms
from boundkit.objects.sorts import TRUTH

METHOD = "model"
LARGEST_INTEGER = 10**6  # of a size or a count


@dataclass(frozen=True)
class Refutation:
    """A model in which the hypotheses are true, and one conclusion is defined and false."""

    sequent: Sequent
    link: int  # the conclusion that fails, from 0
    assignments: tuple[tuple[Node, str], ...]
    outcomes: tuple[str, ...]  # their probabilities, if there are several
    sides: tuple[str, ...]  # of the conclusion, if it is a relation
    trusted: tuple[str, ...]
    certificate: dict[str, Any]
    notes: tuple[str, ...] = ()  # what was found of its limits, extrema and orders of growth
    verdict: str = "refuted"

    def __str__(self) -> str:
        model = ", ".join(f"{term} = {value}" for term, value in self.assignments)
        if self.outcomes:
            model += f", on outcomes of probability {', '.join(self.outcomes)}"
        parts = [model, "; ".join(self.notes), " against ".join(self.sides)]
        return ": ".join(filter(None, parts)) or "it is false"


def failure(sequent: Sequent, link: int, model: Model) -> tuple[Evaluator, Valuation]:
    """An evaluator whose goals say that the model refutes the link, and a place where it fails."""
    require(0 <= link < len(sequent.conclusions), "there is no such conclusion")
    evaluator = meeting(model, sequent.hypotheses, sequent.conclusions)
    places = failing_places(evaluator, sequent.conclusions[link])
    require(places, "the conclusion holds in the model")
    return evaluator, places[0]


def _write_model(model: Model, writer: NodeWriter) -> dict[str, Any]:
    row = writer.write
    return {
        "entries": [
            [row(e.symbol(*e.parameters)), row(e.condition), [*map(row, e.values)]]
            for e in model.entries
        ],
        "weights": [row(number(weight)) for weight in model.weights],
        "dimension": model.dimension,
        "points": model.points,
        "witnesses": [[row(variable), row(value)] for variable, value in model.witnesses],
        "answers": list(model.answers),
        "recurrences": [
            [row(r.symbol(r.t)), r.start, r.lead, row(r.value)] for r in model.recurrences
        ],
    }


def write(
    sequent: Sequent, link: int, model: Model, steps: Iterable[tuple[Goal, Step]]
) -> dict[str, Any]:
    writer = NodeWriter()
    return {
        "format": 2,
        "method": METHOD,
        "verdict": "refuted",
        "sequent": writer.write_sequent(sequent),
        "link": link,
        "model": _write_model(model, writer),
        "nodes": writer.rows,
        "kernel": write_steps(steps),
    }


def _integer(data: Any) -> int:
    require(type(data) is int and abs(data) < LARGEST_INTEGER, "a small integer was expected")
    return int(data)


def _head(reader: NodeReader, row: Any) -> Node:
    """A symbol applied to distinct variables."""
    term = reader.read(row)
    plain = all(arg.is_variable and not arg.symbol.random for arg in term.args)
    distinct = len(set(term.args)) == len(term.args)
    require(term.op == "symbol" and plain and distinct, "an entry is malformed")
    return term


def _like(term: Node, value: Node) -> Node:
    """The value, which must be the same kind of thing. Its sizes are checked when it is read."""
    first, second = term.sort, value.sort
    while first.kind == second.kind == "set":
        first, second = first.parts[0], second.parts[0]
    require(first.kind == second.kind, "a value is of the wrong sort")
    return value


def _read_model(data: Any, reader: NodeReader) -> Model:
    entries, recurrences, witnesses = [], [], []
    for row, condition_row, value_rows in data["entries"]:
        head, condition = _head(reader, row), reader.read(condition_row)
        require(condition.sort == TRUTH, "an entry's condition is a statement")
        values = tuple(_like(head, value) for value in reader.read_all(value_rows))
        entries.append(Entry(head.symbol, head.args, condition, values))
    for row, start, lead, value_row in data["recurrences"]:
        head = _head(reader, row)
        (t,), value = head.args, _like(head, reader.read(value_row))
        recurrences.append(Recurrence(head.symbol, t, _integer(start), _integer(lead), value))
    for variable, value in map(reader.read_all, data["witnesses"]):
        witnesses.append((variable, _like(variable, value)))
    weights = reader.read_all(data["weights"])
    require(all(weight.op == "number" for weight in weights), "a probability is a fraction")
    sizes = _integer(data["dimension"]), _integer(data["points"])
    probabilities = tuple(weight.value for weight in weights)
    require(all(type(answer) is bool for answer in data["answers"]), "an answer is yes or no")
    answers = tuple(data["answers"])
    return Model(
        tuple(entries), probabilities, *sizes, tuple(witnesses), tuple(recurrences), answers
    )


def _refutation(
    sequent: Sequent, link: int, model: Model, certificate: dict[str, Any]
) -> Refutation:
    evaluator, place = failure(sequent, link, model)
    trusted = check_goals(list(evaluator.goals), certificate["kernel"])
    conclusion, parts = sequent.conclusions[link], (*sequent.conclusions, *sequent.hypotheses)
    sides = wording.sides(evaluator, conclusion, place) if conclusion.op in RELATIONS else ()
    # The model shows its sizes by its shapes, so they are listed only where they are also numbers.
    sizes = {size.symbol for size in all_sizes(*parts) if size and size.is_variable}
    named = [t.symbol for t in subterms(conclusion, *parts) if t.op == "symbol"]
    symbols = [s for s in named if s in sequent.free and (s not in sizes or s in conclusion.free)]
    symbols += [entry.symbol for entry in model.entries if entry.symbol not in {*named, *sizes}]
    symbols = [s for s in symbols if not is_reserved(s) or s == draw(s.sort)]
    assignments = tuple(wording.assignments(evaluator, list(dict.fromkeys(symbols))))
    outcomes = tuple(map(str, model.weights)) if len(model.weights) > 1 else ()
    return Refutation(sequent, link, assignments, outcomes, sides, trusted, certificate)


def replay(certificate: Any) -> Refutation:
    """Evaluate the claim in the model, and check every goal that is left. Raises Rejected."""
    try:
        header = certificate["format"], certificate["method"], certificate["verdict"]
        require(header == (2, METHOD, "refuted"), "this is no certificate of a model")
        reader = NodeReader(certificate["nodes"])
        sequent, link = reader.read_sequent(certificate["sequent"]), _integer(certificate["link"])
        return _refutation(sequent, link, _read_model(certificate["model"], reader), certificate)
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        raise Rejected(f"the certificate is malformed ({error!r:.200})") from error
