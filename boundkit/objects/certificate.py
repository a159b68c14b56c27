"""Certificates of claims about objects. Only `replay` makes a Proof.

A step names earlier steps as its premises, so none can rest on itself.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from boundkit.kernel import certificate as kernel
from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.work import spend
from boundkit.objects.binding import is_random, is_reserved, renamed
from boundkit.objects.encoding import NodeReader, NodeWriter, is_about_objects
from boundkit.objects.fitting import require_fitting_sizes
from boundkit.objects.integrability import OF_THE_CLAIM, taken_to_exist
from boundkit.objects.lemmas import Lemma, as_sequent
from boundkit.objects.nodes import FALSE, Node, Sequent, subterms
from boundkit.objects.premises import (
    always,
    dimensions,
    existence,
    sizes_in,
    sizes_of,
    states_every_size,
)
from boundkit.objects.rules import Checked, Inference, check, lemma_instance
from boundkit.objects.sorts import BINDER_RULES

FORMAT, METHOD = 2, "laws"
MAX_STEPS = 50_000
STEP_WORK = 100
NORMAL_FORMS = "the normal forms of objects"
_MALFORMED = (ValueError, TypeError, KeyError, IndexError, AttributeError, ArithmeticError)


@dataclass(frozen=True)
class Proof:
    sequent: Sequent
    verdict: str  # "proved", or "vacuous" if the hypotheses contradict each other
    steps: tuple[Inference, ...]
    ends: tuple[Inference, ...]  # those that show the conclusions
    used: tuple[int, ...]  # the places of the hypotheses that it rests on
    taken: tuple[str, ...]  # what it takes to exist, in words
    cited: tuple[Lemma, ...]  # the verdict holds only if these statements do
    trusted: tuple[str, ...]
    certificate: dict[str, Any]


def _write_lemma(lemma: Lemma, writer: NodeWriter) -> dict[str, Any]:
    sequent = writer.write_sequent(lemma.sequent)
    return {"name": lemma.name, "sequent": sequent, "certificate": lemma.certificate}


def _read_lemma(data: Any, reader: NodeReader) -> Lemma:
    name = data["name"]
    require(type(name) is str and name.isprintable(), "a lemma's name is text")
    return Lemma(reader.read_sequent(data["sequent"]), data["certificate"], name)


class _Grounds(NamedTuple):
    trusted: tuple[str, ...]
    cited: tuple[Lemma, ...] = ()
    taken: tuple[str, ...] = ()


def _established(lemma: Lemma) -> _Grounds:
    """What a lemma rests on, once its own certificate is replayed."""
    if lemma.certificate is None:
        return _Grounds((f"cited: {lemma.name or lemma.sequent}",), (lemma,))
    if is_about_objects(lemma.certificate):
        proof = replay(lemma.certificate)
        require(proof.sequent == lemma.sequent, "a lemma's certificate is for another claim")
        own = (f"in a lemma, {words}" for words in proof.taken if words != OF_THE_CLAIM)
        return _Grounds(proof.trusted, proof.cited, tuple(own))
    theorem = kernel.replay(lemma.certificate)
    shown = theorem.verdict == "proved" and as_sequent(theorem.claim) == lemma.sequent
    require(shown, "a lemma's certificate does not prove it")
    # The kernel's sum has integer ends, so that in a condition it says more than ours does.
    sums = [t for t in subterms(*lemma.sequent.hypotheses) if t.op in BINDER_RULES]
    require(not sums, "a lemma about real numbers has a sum among its conditions")
    return _Grounds(theorem.trusted)


def write(sequent: Sequent, verdict: str, steps: Sequence[Inference]) -> dict[str, Any]:
    """`steps` has each premise before the step that rests on it."""
    writer, places = NodeWriter(), {step: place for place, step in enumerate(steps)}
    claim, entries = writer.write_sequent(sequent), []
    for step in steps:
        entry = {
            "law": step.law,
            "terms": [*map(writer.write, step.terms)],
            "given": [*map(writer.write, step.given)],
            "from": [places[premise] for premise in step.premises],
            "scalar": step.scalar,
            "lemma": step.lemma and _write_lemma(step.lemma, writer),
        }
        head = {"shows": writer.write(step.conclusion), "rule": step.rule}
        entries.append(head | {name: value for name, value in entry.items() if value})
    fields = {"verdict": verdict, "sequent": claim, "steps": entries, "nodes": writer.rows}
    return {"format": FORMAT, "method": METHOD, **fields}


def read(certificate: Any) -> tuple[Sequent, list[Inference], list[Node]]:
    """What a certificate asserts, its steps and all its terms, none of it checked."""
    require(isinstance(certificate, dict), "this is no certificate")
    known = type(certificate.get("format")) is int and certificate["format"] == FORMAT
    require(known and certificate.get("method") == METHOD, "this is no proof about objects")
    steps: list[Inference] = []
    try:
        reader = NodeReader(certificate["nodes"])
        require(len(certificate["steps"]) <= MAX_STEPS, "there are too many steps")
        for entry in certificate["steps"]:
            places, rule, law = entry.get("from", []), entry["rule"], entry.get("law", "")
            earlier = all(type(place) is int and 0 <= place < len(steps) for place in places)
            require(earlier, "a premise is not an earlier step")
            require(type(rule) is str and type(law) is str, "a rule or a law has a name")
            terms, given = (reader.read_all(entry.get(name, [])) for name in ("terms", "given"))
            premises, shows = tuple(steps[place] for place in places), reader.read(entry["shows"])
            lemma = _read_lemma(entry["lemma"], reader) if "lemma" in entry else None
            steps.append(
                Inference(shows, rule, terms, given, premises, law, entry.get("scalar"), lemma)
            )
        return reader.read_sequent(certificate["sequent"]), steps, reader.nodes
    except _MALFORMED as error:
        raise Rejected(f"the certificate is malformed ({error!r:.200})") from error


def _generalised(steps: list[Inference]) -> list[Node]:
    return [x for step in steps if step.rule == "generalise" for x in step.terms]


def _require_fixed_sizes(nodes: list[Node], steps: list[Inference]) -> None:
    """Substitution does not reach into sorts, so nothing may vary a dimension."""
    sizes = sizes_in(nodes)
    varied = [t.args[1] for t in nodes if t.op in BINDER_RULES]
    varied += _generalised(steps)
    in_sizes = frozenset().union(*(size.free for size in sizes))
    require(all(in_sizes.isdisjoint(x.free) for x in varied), "a dimension is a bound variable")
    require(not any(map(is_reserved, in_sizes)), "a dimension is a bound variable")
    require(not any(map(is_random, sizes)), "a dimension is random")


def _require_fitting(sequent: Sequent, steps: list[Inference], nodes: list[Node]) -> None:
    if all(None not in sizes_of(term.sort) for term in nodes):
        return
    terms = [term for step in steps for term in (step.conclusion, *step.given)]
    for step in steps:  # a lemma's other conclusions may be what ties its sizes
        terms += lemma_instance(step.lemma, step.terms)[1] if step.lemma else ()
    require_fitting_sizes(sequent, terms, _generalised(steps))


def _taken_words(term: Node) -> str:
    return f"{term.args[0]} is finite" if term.op == "size" else f"{term} exists"


def _account_for(
    assumptions: frozenset[Node], sequent: Sequent, nodes: list[Node]
) -> tuple[list[int], list[str]]:
    """The hypotheses among the assumptions, and what is taken to exist. Nothing else may be."""
    left, used, taken = set(assumptions), [], []
    if states_every_size(nodes):
        left -= {renamed(fact) for fact in dimensions(sequent)}
    for place, hypothesis in enumerate(sequent.hypotheses):
        if (key := renamed(always(hypothesis))) in left:
            left.remove(key)
            used.append(place)
    if left:
        for term, _, assumption in existence(sequent):
            if renamed(assumption) in left:
                left.remove(renamed(assumption))
                taken.append(_taken_words(term))
    require(not left, "the proof assumes something that the claim does not")
    return used, list(dict.fromkeys(taken))


def replay(certificate: Any) -> Proof:
    """Check every step. Raises Rejected if one fails, or OutOfWork."""
    sequent, steps, nodes = read(certificate)
    verdict, place = certificate.get("verdict"), "the claim"
    checked: dict[Inference, Checked] = {}
    try:
        require(verdict in ("proved", "vacuous"), "the verdict is not one that a proof can give")
        require(not any(map(is_reserved, sequent.free)), "a bound variable's name is used")
        _require_fixed_sizes(nodes, steps)
        for number, step in enumerate(steps, 1):
            place = f"step {number} ({step.law or step.rule:.50})"
            spend(STEP_WORK)
            checked[step] = check(step, [checked[premise] for premise in step.premises])
        place = "the claim"
        last = {renamed(step.conclusion): step for step in steps}
        goals = [*map(renamed, sequent.conclusions if verdict == "proved" else [FALSE])]
        require(all(goal in last for goal in goals), "no step shows the conclusion")
        ends = tuple(last[goal] for goal in goals)
        assumptions = frozenset().union(*(checked[end].assumptions for end in ends))
        used, taken = _account_for(assumptions, sequent, nodes)
        _require_fitting(sequent, steps, nodes)
        taken += taken_to_exist(sequent, (step.conclusion for step in steps))
        place = "a lemma"
        lemmas = [_established(step.lemma) for step in steps if step.lemma]
    except (Rejected, RecursionError, *_MALFORMED) as error:
        raise Rejected(f"{place}: {error}") from error
    kernels = [name for result in checked.values() for name in result.trusted]
    kernels += [name for grounds in lemmas for name in grounds.trusted]
    taken += dict.fromkeys(words for grounds in lemmas for words in grounds.taken)
    cited = tuple({c.sequent: c for grounds in lemmas for c in grounds.cited}.values())
    laws = sorted({f"law: {step.law}" for step in steps if step.rule == "law"})
    trusted = tuple(dict.fromkeys([NORMAL_FORMS, *kernels, *laws]))
    return Proof(
        sequent, verdict, tuple(steps), ends, tuple(used), tuple(taken), cited, trusted, certificate
    )
