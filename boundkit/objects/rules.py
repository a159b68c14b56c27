"""The rules. Each step shows that its conclusion is defined and true, at any one outcome,
wherever its assumptions are.

Most rules only say what they `require`. `check` then finds each of those statements, and each
condition for the conclusion to be defined, among the step's premises.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from boundkit.kernel import certificate as kernel
from boundkit.kernel.errors import Rejected, require
from boundkit.objects.binding import at, is_limit_of_sums, is_random, renamed
from boundkit.objects.domains import conditions
from boundkit.objects.laws import LAWS
from boundkit.objects.lemmas import Lemma, instantiated, require_fitting
from boundkit.objects.naming import Naming
from boundkit.objects.nodes import FALSE, RELATIONS, ZERO, Node, node
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.algebra import gap
from boundkit.objects.premises import always, dimensions, existence, letters_of
from boundkit.objects.sorts import REAL, TRUTH

MAX_QUOTED = 100


@dataclass(frozen=True, eq=False)
class Inference:
    conclusion: Node
    rule: str
    terms: tuple[Node, ...] = ()
    given: tuple[Node, ...] = ()  # the equations and signs that normal forms may use
    premises: tuple[Inference, ...] = ()
    law: str = ""
    scalar: Any = None  # the kernel's certificate
    lemma: Lemma | None = None


class Checked(NamedTuple):
    assumptions: frozenset[Node]  # each one `renamed`
    trusted: tuple[str, ...] = ()


def law(step: Inference) -> list[Node]:
    """From a law's guards at `terms`, one of its conclusions."""
    require(step.law in LAWS, f"there is no law {step.law[:50]!r}")
    guards, shown = LAWS[step.law].statement(*step.terms)
    require(renamed(step.conclusion) in map(renamed, shown), "the law does not say this")
    return guards


def lemma_instance(lemma: Lemma, terms: tuple[Node, ...]) -> tuple[list[Node], list[Node]]:
    """The guards and the conclusions, with the terms for the lemma's letters in order.

    The guards are all that its proof might assume. Its random hypotheses hold at every outcome.
    """
    claim = lemma.sequent
    values = dict(zip(letters_of(claim), terms, strict=True))
    require_fitting(values)
    guards = [*map(always, claim.hypotheses), *dimensions(claim)]
    guards += [taken for _, _, taken in existence(claim)]
    return [instantiated(g, values) for g in guards], [
        instantiated(c, values) for c in claim.conclusions
    ]


def lemma(step: Inference) -> list[Node]:
    """An instance of a lemma. That it is proved, or cited, is checked with the certificate."""
    require(step.lemma, "the step names no lemma")
    guards, shown = lemma_instance(cast(Lemma, step.lemma), step.terms)
    require(renamed(step.conclusion) in map(renamed, shown), "the lemma does not say this")
    return guards


def follows(step: Inference) -> list[Node]:
    """From the statements in `terms`, what follows by normal forms and truth tables.

    The indicator of "they all hold, and the conclusion does not" is the zero polynomial.
    """
    algebra = algebra_for(step.given)
    with algebra.noting() as needs:
        exception = algebra.indicator(node("and", *step.terms, node("not", step.conclusion)))
    require(not exception, "this does not follow by logic alone")
    return [*step.terms, *needs]


def linear(step: Inference) -> list[Node]:
    """A relation whose gap is a sum of terms, each a weight times the gaps of some relations.

    `terms` alternates weights and conjunctions of relations. A term with an equation in it is 0.
    Any other has a weight that is evidently >= 0, and so is >= 0; it is > 0 if every factor is.
    """
    require(step.conclusion is FALSE or step.conclusion.op in RELATIONS, "this is no relation")
    kind, rest = (">", ZERO) if step.conclusion is FALSE else gap(step.conclusion)
    algebra, required, signs = algebra_for(step.given), [], []
    with algebra.noting() as needs:
        for weight, facts in zip(step.terms[::2], step.terms[1::2], strict=True):
            require(
                facts.op == "and" and all(f.op in RELATIONS for f in facts.args), "no relations"
            )
            kinds, product = [], weight
            for fact_kind, fact_gap in map(gap, facts.args):
                kinds.append(fact_kind)
                product *= fact_gap
            if "=" not in kinds:
                require(weight.sort == REAL and "!=" not in kinds, "a term has no known sign")
                kinds.append(algebra.sign(algebra.form(weight)))
                require(kinds[-1], "a weight is not evidently >= 0")
                signs.append(">=" if ">=" in kinds else ">")
            rest -= product
            required += [*conditions(weight), *facts.args]
        require(algebra.is_zero(algebra.form(rest)), "the terms do not add up to the conclusion")
    shown = {"=": not signs, ">=": True, ">": ">" in signs, "!=": ">" in signs}
    require(shown[kind], "the terms do not have the sign that the conclusion needs")
    return [*required, *needs]


def termwise(step: Inference) -> list[Node]:
    """A series or integral exists if those of which it is a linear combination do."""
    require(step.conclusion.op == "has_value", "this rule shows only that something exists")
    (whole,) = step.conclusion.args
    require(is_limit_of_sums(whole), "this is neither a series nor an integral")
    algebra = algebra_for(step.given)
    with algebra.noting() as needs:
        pieces = algebra.pieces(whole)
    require(pieces is not None, "it has an explicit term")
    return [*(node("has_value", piece) for piece in pieces or ()), *needs]


def scalar(step: Inference) -> tuple[list[Node], tuple[str, ...]]:
    """From the relations in `terms`, what the kernel shows to follow once quantities are named.

    The kernel's claim holds for all real values of the names, and so for those that they have.
    """
    naming = Naming()
    claim = naming.claim(step.conclusion, step.terms)
    theorem = kernel.replay(step.scalar)
    require(theorem.claim == claim, "the kernel's certificate is for another claim")
    require(theorem.verdict in ("proved", "vacuous"), "the kernel's certificate is no proof")
    return [*step.terms, *naming.needs], theorem.trusted


def suppose(
    step: Inference, inner: Inference, assumed: frozenset[Node]
) -> tuple[frozenset[Node], Node]:
    """From q under the assumption p, that p implies q. Also p must be defined."""
    require(step.conclusion.op == "implies", "this rule concludes an implication")
    p, q = step.conclusion.args
    require(renamed(inner.conclusion) is renamed(q), "the premise shows something else")
    return assumed - {renamed(p)}, p


def generalise(
    step: Inference, inner: Inference, assumed: frozenset[Node]
) -> tuple[frozenset[Node], Node]:
    """From a statement about a variable of which only its membership of a set is assumed, the
    statement for all members. Also the set must be defined."""
    require(step.conclusion.op == "forall", "this rule concludes a statement for all values")
    (x,), domain = step.terms, step.conclusion.args[2]
    require(x.is_variable and not x.symbol.random, "this is no variable")
    require(x.sort == domain.sort.parts[0], "the variable is of a narrower sort than the members")
    shown = at(step.conclusion, x)
    require(renamed(inner.conclusion) is renamed(shown), "the premise shows something else")
    left = assumed - {renamed(node("in", x, domain))}
    mentioned = any(x.symbol in statement.free for statement in (*left, step.conclusion))
    require(not mentioned, "something else is assumed of the variable")
    return left, domain


def surely(
    step: Inference, inner: Inference, assumed: frozenset[Node]
) -> tuple[frozenset[Node], Node]:
    """From an event, under assumptions that say nothing of the outcome, that it always holds."""
    require(step.conclusion.op == "surely", "this rule concludes that an event is sure")
    (event,) = step.conclusion.args
    require(renamed(inner.conclusion) is renamed(event), "the premise shows something else")
    require(not any(map(is_random, assumed)), "something is assumed of the outcome")
    return assumed, ZERO


DIRECT: dict[str, Callable[[Inference], list[Node]]] = {
    rule.__name__: rule for rule in (law, lemma, follows, linear, termwise)
}
# Each discharges an assumption of its first premise, and names a term that must be defined.
DISCHARGING = {rule.__name__: rule for rule in (suppose, generalise, surely)}


def shown_by(premises: Iterable[Inference]) -> set[Node]:
    """What the premises say, and that it is defined."""
    return {renamed(t) for p in premises for t in (p.conclusion, *conditions(p.conclusion))}


def check(step: Inference, earlier: Sequence[Checked]) -> Checked:
    """`earlier` is what checking each premise gave. Raises Rejected."""
    require(step.conclusion.sort == TRUTH, "a conclusion is a statement")
    if step.rule == "assume":
        return Checked(frozenset([renamed(step.conclusion)]))
    premises, assumed = step.premises, [premise.assumptions for premise in earlier]
    trusted: tuple[str, ...] = ()
    required: list[Node] = []
    defined = step.conclusion
    if step.rule in DISCHARGING:
        assumed[0], defined = DISCHARGING[step.rule](step, premises[0], assumed[0])
        premises = premises[1:]
    elif step.rule == "scalar":
        required, trusted = scalar(step)
    else:
        require(step.rule in DIRECT, f"there is no rule {step.rule[:50]!r}")
        required = DIRECT[step.rule](step)
    shown = shown_by(premises)
    for statement in (*required, *conditions(defined)):
        if renamed(statement) not in shown:
            brief = statement if statement.size < MAX_QUOTED else "a long statement holds"
            raise Rejected(f"nothing shows that {brief}")
    return Checked(frozenset().union(*assumed), trusted)
