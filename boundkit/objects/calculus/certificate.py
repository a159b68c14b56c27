"""Certificates that rewrite the calculus in a claim, and then prove or refute what is left."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.goals import Goal
from boundkit.kernel.rules import Step
from boundkit.objects import certificate as laws
from boundkit.objects.calculus import derivatives, extrema, limits
from boundkit.objects.calculus.setting import Rewrite, RewriteSite
from boundkit.objects.domains import conditions
from boundkit.objects.encoding import NodeReader, NodeWriter
from boundkit.objects.finite import certificate as models
from boundkit.objects.finite.model import all_sizes
from boundkit.objects.kernel_goals import check_goals, write_steps
from boundkit.objects.nodes import TRUE, Node, Sequent, substitute, subterms
from boundkit.objects.sorts import REAL

METHOD = "calculus"
MAX_REWRITES = 1_000


def by_kernel(setting: RewriteSite) -> Node:
    """A statement that the kernel shows is true."""
    setting.need(setting.target)
    return TRUE


RULES: dict[str, Callable[[RewriteSite], Node]] = {
    rule.__name__: rule
    for rule in (
        *(derivatives.unfold, derivatives.differentiate, by_kernel),
        *(
            limits.localise,
            limits.limit,
            limits.infinite_limit,
            limits.order_holds,
            limits.order_fails,
        ),
        *(extrema.extremum, extrema.bracket),
    )
}


class Rewritten(NamedTuple):
    """Given the goals, the new claim implies the old; and the reverse, if nothing was deferred."""

    sequent: Sequent
    goals: list[Goal]
    notes: list[str]


def rewritten(sequent: Sequent, rewrite: Rewrite) -> Rewritten:
    require(rewrite.rule in RULES, f"there is no rule {rewrite.rule[:50]!r}")
    setting = RewriteSite(sequent, rewrite)
    return Rewritten(setting.finish(RULES[rewrite.rule](setting)), setting.goals, setting.notes)


def specialised(sequent: Sequent, values: Sequence[tuple[Node, Node]]) -> Sequent:
    """The claim with numbers for some variables. What refutes this refutes the claim."""
    parts = (*sequent.conclusions, *sequent.hypotheses)
    fixed = frozenset().union(*(size.free for size in all_sizes(*parts) if size))
    for variable, value in values:
        plain = variable.is_variable and variable.sort == REAL and value.op == "number"
        require(plain and variable.symbol not in fixed, "only a real variable takes a number")
    if values:
        for term in subterms(*parts):
            if term.op in ("limit", *limits.ORDERS) and term.args[0].op == "mapping":
                limits.require_untied(sequent, term.args[0].args[1])  # a number would hide the tie
    numbers = {variable.symbol: value for variable, value in values}
    require(len(numbers) == len(values), "a variable has two values")
    conclusions, hypotheses = (
        tuple(substitute(part, numbers) for part in side)
        for side in (sequent.conclusions, sequent.hypotheses)
    )
    return Sequent(conclusions, hypotheses)


def is_trivial(statement: Node) -> bool:
    """Whether the statement is "true", perhaps under quantifiers and guards that are defined."""
    if statement.op in ("forall", "implies"):
        core = statement.args[0 if statement.op == "forall" else 1]
        return is_trivial(core) and not conditions(statement)
    return statement.op == "and" and all(map(is_trivial, statement.args))


def what_is_left(sequent: Sequent) -> Sequent:
    return replace(sequent, conclusions=tuple(c for c in sequent.conclusions if not is_trivial(c)))


@dataclass(frozen=True)
class Calculation:
    """A proof by rewrites, and by the laws if anything was left."""

    sequent: Sequent
    verdict: str
    notes: tuple[str, ...]  # what each rewrite found, in words
    rest: laws.Proof | None
    used: tuple[int, ...]  # the places of the hypotheses that it rests on
    taken: tuple[str, ...]
    trusted: tuple[str, ...]
    certificate: dict[str, Any]


def write(
    sequent: Sequent,
    rewrites: Sequence[Rewrite],
    steps: Iterable[tuple[Goal, Step]],
    rest: dict[str, Any] | None,
    values: Sequence[tuple[Node, Node]] = (),
) -> dict[str, Any]:
    """`rest` is the certificate for the claim that the rewrites leave."""
    writer = NodeWriter()
    return {
        "format": 2,
        "method": METHOD,
        "verdict": rest["verdict"] if rest else "proved",
        "sequent": writer.write_sequent(sequent),
        "values": [[*map(writer.write, pair)] for pair in values],
        "rewrites": [
            {
                "rule": r.rule,
                "path": list(r.path),
                "given": list(r.given),
                "terms": {name: writer.write(term) for name, term in r.terms.items()},
                "defers": r.defers,
            }
            for r in rewrites
        ],
        "nodes": writer.rows,
        "kernel": write_steps(steps),
        "rest": rest,
    }


def _read_rewrite(data: Any, reader: NodeReader) -> Rewrite:
    places = all(type(place) is int for place in (*data["path"], *data["given"]))
    plain = places and type(data["rule"]) is str and type(data["defers"]) is bool
    require(plain and all(type(name) is str for name in data["terms"]), "a rewrite is malformed")
    terms = {name: reader.read(row) for name, row in data["terms"].items()}
    return Rewrite(data["rule"], tuple(data["path"]), tuple(data["given"]), terms, data["defers"])


def _replayed(certificate: Any) -> Calculation | models.Refutation:
    require((certificate["format"], certificate["method"]) == (2, METHOD), "this is no calculation")
    require(len(certificate["rewrites"]) <= MAX_REWRITES, "there are too many rewrites")
    reader, verdict, rest = (
        NodeReader(certificate["nodes"]),
        certificate["verdict"],
        certificate["rest"],
    )
    sequent = reader.read_sequent(certificate["sequent"])
    values = [(x, value) for x, value in map(reader.read_all, certificate["values"])]
    rewrites = [_read_rewrite(data, reader) for data in certificate["rewrites"]]
    current, goals, notes = specialised(sequent, values), list[Goal](), list[str]()
    for rewrite in rewrites:
        current, more_goals, more_notes = rewritten(current, rewrite)
        goals += more_goals
        notes += more_notes
    trusted, account = check_goals(goals, certificate["kernel"]), tuple(dict.fromkeys(notes))
    if verdict == "refuted":
        require(not any(r.defers for r in rewrites), "a refutation cannot defer a condition")
        found = models.replay(rest)
        require(found.sequent == current, "the model is of another claim")
        orders = (t for t in subterms(*sequent.conclusions) if t.op in limits.ORDERS)
        moving = {u for order in orders for u in order.args[3:]}  # the notes say how they move
        shown = [pair for pair in found.assignments if pair[0] not in moving]
        return replace(
            found,
            sequent=sequent,
            assignments=(*((x, str(value)) for x, value in values), *shown),
            notes=account,
            trusted=tuple(dict.fromkeys([*trusted, *found.trusted])),
            certificate=certificate,
        )
    require(not values, "a proof is for all values")
    left, proof = what_is_left(current), None if rest is None else laws.replay(rest)
    require(proof.sequent == left if proof else not left.conclusions, "a conclusion is left open")
    require(verdict == (proof.verdict if proof else "proved"), "the verdict is another")
    used = {k for rewrite in rewrites for k in rewrite.given}.union(proof.used if proof else ())
    trusted = tuple(dict.fromkeys([*trusted, *(proof.trusted if proof else ())]))
    taken = proof.taken if proof else ()
    return Calculation(
        sequent, verdict, account, proof, tuple(sorted(used)), taken, trusted, certificate
    )


def replay(certificate: Any) -> Calculation | models.Refutation:
    """Apply each rewrite, check the goals that they leave, and replay the rest. Raises Rejected."""
    try:
        return _replayed(certificate)
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        raise Rejected(f"the certificate is malformed ({error!r:.200})") from error
