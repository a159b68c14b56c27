"""Certificates: a claim, a verdict and the steps that establish it. Only `replay` makes a Theorem.

Each step states its goal. Every subgoal that its rule leaves must follow from earlier steps, so
lemmas are shared, depth is no limit, and no step can rest on itself.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, get_type_hints

from boundkit.kernel.claims import Claim
from boundkit.kernel.encoding import Reader, Writer
from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.goals import FALSE, Goal, Prop, defined, links, negation
from boundkit.kernel.known import Known
from boundkit.kernel.rules import RULES, Step, apply
from boundkit.kernel.rules.arithmetic import dotted, z3_version
from boundkit.kernel.terms import BINDERS, INFINITIES, Term, substitute, subterms, var

FORMATS = (1, 2)
# A certificate is written in format 1, which older releases read, unless it needs another rule.
RULES_OF_FORMAT_1 = {
    *("have", "split", "cases", "use", "fact", "rewrite", "replace", "eliminate", "induct"),
    *("enclose", "arithmetic", "monotone", "continuous", "combine", "squeeze", "near", "lhopital"),
    *("proper", "inside", "cut", "reindex", "reverse", "logarithm", "termwise", "telescope"),
    "diverge",
}
MAX_STEPS = 200_000
_SHOWN_NODES, _SHOWN_CHARACTERS = 5_000, 500  # of a goal in a message
_FIELD_TYPES = (Claim, str, dict[str, Term], int | None, Term | None)  # those of a Statement
_READ_AS_INFINITY = ("inf", "Inf", "infty", "infinity", "Infinity")


class Statement(NamedTuple):
    """A verdict on a claim, with its admissible point and the link or subterm that fails there."""

    claim: Claim
    verdict: str
    witness: Mapping[str, Term]
    link: int | None = None
    subterm: Term | None = None


@dataclass(frozen=True)
class Theorem:
    statement: Statement
    steps: tuple[tuple[Goal, Step], ...]
    subgoals: tuple[list[Goal], ...]  # what each step left ...
    known: Known  # ... and the earlier steps that settled those

    @property
    def claim(self) -> Claim:
        return self.statement.claim

    @property
    def verdict(self) -> str:
        return self.statement.verdict

    @property
    def witness(self) -> dict[str, Term]:
        return dict(self.statement.witness)

    @property
    def trusted(self) -> tuple[str, ...]:
        rules = {step.rule for _, step in self.steps}
        facts = {step.arguments["name"] for _, step in self.steps if step.rule == "fact"}
        names = ["Arb"]
        if "arithmetic" in rules:
            names += ["Z3", f"Z3 version: {dotted(z3_version())}"]
        if rules & {"arithmetic", "rewrite"} or any(s.arguments.get("laws") for _, s in self.steps):
            names.append("the laws of the functions")
        return (*names, *(f"fact: {name}" for name in sorted(facts)))


def conditions_of(claim: Claim) -> frozenset[Prop]:
    signs = [prop for chain in claim.conditions for prop in links(chain)]
    return frozenset([*signs, *(Prop("integer", var(name)) for name in claim.integers)])


def obligations(statement: Statement) -> list[Goal]:
    """The goals that together mean the statement."""
    claim, verdict, witness, link, subterm = statement
    conditions, relations = conditions_of(claim), links(claim.relation)
    require((link is not None) == (verdict == "refuted"), "only a refutation names a link")
    require(subterm is None or verdict == "undefined", "this verdict names no subterm")
    if verdict == "vacuous":
        require(not witness, "a vacuous claim has no admissible point")
        return [Goal(conditions, FALSE)]
    require(set(witness) == set(claim.variables), "the point must give exactly the variables")
    require(not any(value.free for value in witness.values()), "the point must be constant")
    there = Goal(frozenset(), FALSE)
    admissible = [*map(defined, witness.values()), *(p.substitute(witness) for p in conditions)]
    goals = [*map(there.to, admissible)]
    sides = claim.relation.terms
    if verdict == "proved":
        return [*goals, *(Goal(conditions, relation) for relation in relations)]
    if verdict == "refuted" and link in range(len(relations)):
        failure = [*map(defined, sides), negation(relations[link or 0])]
        return [*goals, *(there.to(p.substitute(witness)) for p in failure)]
    if verdict == "undefined" and subterm and subterm not in INFINITIES:
        require(subterm in subterms(*sides), "the subterm is not in the claim")
        return [*goals, there.given(defined(substitute(subterm, witness)))]
    raise Rejected("the verdict is not one that a certificate can establish")


def _require_notation(statement: Statement) -> None:
    """That the claim and the point print as text which means the same to a reader."""
    claim = statement.claim
    terms = [term for chain in (claim.relation, *claim.conditions) for term in chain.terms]
    terms += [*map(var, claim.integers), *statement.witness.values()]
    for term in subterms(*terms, bodies=True):
        plain = term.name.isascii() and term.name not in _READ_AS_INFINITY
        require(plain, "the claim is not in the notation")
        if term not in INFINITIES:
            terms += term.args[:1] if term.op in BINDERS else term.args
    # The kernel takes `x < oo` to be undefined, and a reader takes it to be true.
    require(set(terms).isdisjoint(INFINITIES), "oo can only be a limit of a sum or the like")


def write(statement: Statement, steps: Iterable[tuple[Goal, Step]]) -> dict[str, Any]:
    writer = Writer()
    fields = writer.write({**statement._asdict(), "witness": dict(statement.witness)})
    entries = [
        {"goal": goal, "rule": step.rule, "with": dict(step.arguments)} for goal, step in steps
    ]
    version = 1 if all(entry["rule"] in RULES_OF_FORMAT_1 for entry in entries) else 2
    return {"format": version, **fields, "steps": writer.write(entries), "terms": writer.rows}


@cache
def _signature(rule: str) -> dict[str, Any]:
    require(rule in RULES, f"there is no rule {rule[:50]!r}")
    return {k: v for k, v in get_type_hints(RULES[rule]).items() if k not in ("goal", "return")}


def _read_step(reader: Reader, entry: Any, version: int) -> tuple[Goal, Step]:
    rule = reader.read(str, entry["rule"])
    kinds = _signature(rule)
    require(version > 1 or rule in RULES_OF_FORMAT_1, f"format 1 has no rule {rule!r}")
    require(set(entry["with"]) == set(kinds), f"{rule} has other arguments")
    given = {name: reader.read(kind, entry["with"][name]) for name, kind in kinds.items()}
    return reader.read(Goal, entry["goal"]), Step(rule, given)


def read(certificate: Any) -> tuple[Statement, list[tuple[Goal, Step]]]:
    """What a certificate asserts, and its steps, none of it checked."""
    require(isinstance(certificate, dict) and "format" in certificate, "this is no certificate")
    version = certificate["format"]
    known = type(version) is int and version in FORMATS
    require(known, f"only formats 1 and 2 are known here, not {version!r:.40}")
    place, fields, steps = "`terms`", [], []
    try:
        reader = Reader(certificate["terms"])
        for kind, name in zip(_FIELD_TYPES, Statement._fields, strict=True):
            place = f"`{name}`"
            fields.append(reader.read(kind, certificate[name]))
        statement, place = Statement(*fields), "the statement"
        _require_notation(statement)
        place = "`steps`"
        entries = reader.read(list, certificate["steps"])
        require(len(entries) <= MAX_STEPS, "there are too many steps")
        for number, entry in enumerate(entries, 1):
            place = f"step {number}"
            steps.append(_read_step(reader, entry, version))
    except Rejected as error:
        raise Rejected(f"in {place}: {error}") from error
    except (ValueError, TypeError, KeyError, IndexError) as error:
        raise Rejected(f"in {place}: the certificate is malformed ({error!r})") from error
    return statement, steps


def _brief(goal: Goal) -> str:
    """A term shares its parts, so that its text can be astronomically long."""
    terms = [t for part in (goal.conclusion, *goal.conditions) for t in part if isinstance(t, Term)]
    if sum(t.size for t in terms) >= _SHOWN_NODES:
        return "a very long subgoal holds"
    return str(goal)[:_SHOWN_CHARACTERS]


def replay(certificate: Any) -> Theorem:
    """Check every step. Raises Rejected if one fails, and OutOfWork at an enclosing limit."""
    known, place, subgoals = Known(), "the claim", []

    def settle(goals: list[Goal]) -> None:
        for goal in goals:
            if known.reasons(goal) is None:
                raise Rejected(f"nothing shows that {_brief(goal)}")

    statement, steps = read(certificate)
    try:
        for number, (goal, step) in enumerate(steps, 1):
            place = f"step {number} ({step.rule})"
            subgoals.append(apply(goal, step))
            settle(subgoals[-1])
            known.learn(goal)
        place = "the claim"
        settle(obligations(statement))
    except (Rejected, ValueError, ArithmeticError, RecursionError) as error:
        raise Rejected(f"{place}: {error}") from error
    return Theorem(statement, tuple(steps), tuple(subgoals), known)
