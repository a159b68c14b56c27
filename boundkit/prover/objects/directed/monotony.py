"""How a bound on a part of a term gives a bound on the whole."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, product

from boundkit.kernel.terms import ARITY
from boundkit.objects.binding import BINDS_OUTCOME, at, at_most, bind, equal, renamed
from boundkit.objects.domains import EXTREMES, rational
from boundkit.objects.laws import LAWS
from boundkit.objects.nodes import (
    ONE,
    ZERO,
    E,
    Node,
    everything,
    node,
    rebuilt,
    substitute,
    subterms,
)
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.matrices import LINEAR_OPERATORS
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import BINDER_RULES, REAL
from boundkit.prover.objects.context import (
    FULL,
    GROUND,
    INSTANCES,
    LAWFUL,
    UNUSABLE,
    Established,
    ProofContext,
)
from boundkit.prover.objects.space import is_explicit_real

UPPER, EXACT, LOWER = 1, 0, -1  # the side on which a bound lies
ARITHMETIC = ("add", "sub", "neg", "mul", "div")
MAX_INTEGRANDS = 8
Reason = Callable[
    [Node, Node, Established], "Inference | None"
]  # of the statement, the new part, its fact


@dataclass(frozen=True)
class ProvedBound:
    value: Node
    fact: Established  # that the value is on the side asked for


Source = Callable[[ProofContext, Node, int], Iterator[ProvedBound]]


def only(home: ProofContext, piece: Node, way: int, bound: ProvedBound) -> Source:
    """The source that has this one bound."""

    def source(context: ProofContext, part: Node, side: int) -> Iterator[ProvedBound]:
        if part is piece and side == way and context is home:
            yield bound

    return source


def related(term: Node, value: Node, side: int) -> Node:
    return equal(term, value) if side == EXACT else at_most(*(term, value)[::side])


def added_up(
    context: ProofContext, goal: Node, *products: Sequence[Established]
) -> Inference | None:
    """The goal as a sum of products of facts. An equation may be taken either way round."""
    facts = [fact for each in products for fact in each]
    if len(facts) == 1 and renamed(facts[0].statement) is renamed(goal):
        return facts[0].step()
    relations = [node("and", *(fact.statement for fact in each)) for each in products]
    signs = [(ONE, -ONE) if any(r.op == "=" for r in p.args) else (ONE,) for p in relations]
    for weights in product(*signs):
        terms = tuple(term for pair in zip(weights, relations, strict=True) for term in pair)
        if step := context.by_algebra(Inference(goal, "linear", terms), facts, []):
            return step
        if any(fact.failed for fact in facts):
            break
    return None


def law_fact(
    context: ProofContext,
    law: str,
    *terms: Node,
    only: int = 0,
    depth: int = LAWFUL,
    using: Sequence[Established] = (),
) -> Established:
    shown = LAWS[law].statement(*terms)[1][only]
    return Established(shown, partial(context.by_law, shown, law, terms, depth, using), sure=False)


def bound_by(
    context: ProofContext, term: Node, value: Node, side: int, *facts: Established
) -> ProvedBound:
    """The bound that is the sum of these facts, in another spelling."""
    statement = related(term, value, side)
    justify = partial(added_up, context, statement, *([fact] for fact in facts))
    return ProvedBound(value, Established(statement, justify, sure=False))


def likely_sign(factor: Node) -> int:
    """A factor is taken to be positive, unless it is written as a negative one."""
    if factor.op in ("mul", "div"):
        return likely_sign(factor.args[0]) * likely_sign(factor.args[1])
    if factor.op == "neg":
        return -likely_sign(factor.args[0])
    with suppress(*UNUSABLE):
        if factor.op in ("number", "log") and not factor.free:
            return -1 if all(c < 0 for c in algebra_for(()).form(factor).values()) else 1
    return 1


def by_combining(context: ProofContext, goal: Node) -> Inference | None:
    """By the other half of the search. Laws are tried only with the facts about its letters."""
    near = context.narrowed(goal)
    if step := near.prove(goal, INSTANCES) or context.prove(goal, GROUND):
        return step
    if near.seems_true(goal) and ((step := near.prove(goal, FULL)) or near.screen.models):
        return step
    return context.prove(goal, INSTANCES)


def small_goal(context: ProofContext, statement: Node) -> Established:
    return Established(statement, partial(by_combining, context, statement), sure=False)


def sign_fact(context: ProofContext, factor: Node) -> Established:
    return small_goal(context, related(factor, ZERO, -likely_sign(factor)))


@dataclass(frozen=True)
class Opening:
    """A part of a term, with the side on which it must be bounded, and where that is done."""

    term: Node
    outer_side: int
    place: int
    context: ProofContext
    part: Node
    side: int
    reason: Reason
    index: Node | None = None

    def part_of(self, other: Node) -> Node:
        """The same part of another term."""
        if other.op == "limit":
            other = other.args[0]
        return at(other, self.index) if self.index else other.args[self.place]

    def around(self, part: Node) -> Node:
        term, index = self.term, self.index
        if index is None:
            return with_part(term, self.place, part)
        binder = term.args[0] if term.op == "limit" else term
        made = bind(binder.op, binder.args[2], lambda x: substitute(part, {index.symbol: x}))
        return with_part(term, 0, made) if term.op == "limit" else made

    def closed(self, bound: ProvedBound) -> ProvedBound:
        value = self.around(bound.value)
        statement = related(self.term, value, self.outer_side)
        justify = partial(self.reason, statement, bound.value, bound.fact)
        return ProvedBound(value, Established(statement, justify, sure=False))


def with_part(term: Node, place: int, part: Node) -> Node:
    return rebuilt(term, (*term.args[:place], part, *term.args[place + 1 :]))


def addends(term: Node) -> list[Node]:
    """Terms that add up to this one, with each plain factor spread over them."""
    op, args = term.op, term.args
    if op in ("add", "sub"):
        return [*addends(args[0]), *(t if op == "add" else -t for t in addends(args[1]))]
    if op == "neg":
        return [-t for t in addends(args[0])]
    for place in {"mul": (1, 0), "div": (0,)}.get(op, ()):
        if is_explicit_real(args[1 - place]) and not is_explicit_real(args[place]):
            return [with_part(term, place, part) for part in addends(args[place])]
    return [term]


def factors(term: Node) -> list[Node]:
    return [f for part in term.args for f in factors(part)] if term.op == "mul" else [term]


def _scaled(context: ProofContext, scales: list[Node]) -> Reason:
    def reason(statement: Node, _: Node, fact: Established) -> Inference | None:
        return added_up(context, statement, [*(sign_fact(context, c) for c in scales), fact])

    return reason


def _by_law(context: ProofContext, law: str, *rest: Node, times: Sequence[Node] = ()) -> Reason:
    """By a law whose first arguments are the two sides of the fact."""

    def reason(statement: Node, _: Node, fact: Established) -> Inference | None:
        sides = fact.statement.args
        terms = (*rest, *sides) if law == "monotone" else (*sides, *rest)
        shown = law_fact(context, law, *terms, using=[fact])
        return added_up(context, statement, [*(sign_fact(context, c) for c in times), shown])

    return reason


def _congruent(context: ProofContext, term: Node, place: int) -> Reason:
    def reason(statement: Node, new: Node, fact: Established) -> Inference | None:
        old = term.args[place]
        function = bind("mapping", everything(old.sort), partial(with_part, term, place))
        shown = law_fact(context, "congruence", function, old, new, using=[fact])
        return added_up(context, statement, [shown])

    return reason


def _monotone(context: ProofContext, term: Node, place: int) -> tuple[int, Reason] | None:
    """Whether a real term rises (1) or falls (-1) with an argument, and why."""
    op, first, last = term.op, term.args[0], term.args[-1]
    if op in ("add", "sub", "neg"):
        return -1 if op == "neg" or (op == "sub" and place) else 1, _scaled(context, [])
    if op == "mul":
        other = term.args[1 - place]
        return likely_sign(other), _scaled(context, [other])
    if op == "div" and place == 0:
        return likely_sign(last), _scaled(context, [1 / last])
    if op == "div":
        return -likely_sign(first), _by_law(context, "reciprocals", times=[first])
    if op in ("exp", "log") or (op == "pow" and first is E and place):
        return 1, _by_law(context, "log_increasing" if op == "log" else "exp_increasing")
    if op == "sqrt" or (op == "pow" and place == 0 and likely_sign(last) > 0):
        return 1, _by_law(context, "power_increasing", ONE / 2 if op == "sqrt" else last)
    if op == "pow" and place:
        falls = (rational(first) or 1) < 1 or first.op == "sub"
        return (-1 if falls else 1), _by_law(context, "decay" if falls else "growth", first)
    for fact in (*context.stated("increasing"), *context.stated("decreasing")):
        function = fact.statement.args[0]
        if function.op == "mapping" and op == "symbol" and at(function, term.args[place]) is term:
            sign = 1 if fact.statement.op == "increasing" else -1
            return sign, _by_law(context, "monotone", fact.statement)
    return None


def everywhere(
    context: ProofContext, fact: Established, index: Node | None, domain: Node
) -> Established:
    """A fact about a typical member as one about all; with no index, one about all outcomes."""
    inner = context.assuming(node("in", index, domain)) if index else context.at_any_outcome()
    statement = (
        node("forall", fact.statement, index, domain) if index else node("surely", fact.statement)
    )

    def justify() -> Inference | None:
        if not (body := (step := fact.step()) and inner.restated(fact.statement, step)):
            return None
        if index is None:
            return Inference(statement, "surely", premises=(body,))
        return context.supported(
            Inference(statement, "generalise", (index,), (), (body,)), [], LAWFUL
        )

    return Established(statement, justify, sure=False)


def _under(context: ProofContext, term: Node, side: int) -> Opening:
    """The body of a total, an extreme, a product or a limit."""
    binder = term.args[0] if term.op == "limit" else term
    if binder.op in BINDER_RULES:
        index, inner = context.member(binder.args[2])
        part = at(binder, index)
    else:
        index, inner, part = None, context.at_any_outcome(), term.args[0]

    def reason(statement: Node, new: Node, fact: Established) -> Inference | None:
        sides, only = statement.args, 0
        if term.op == "limit":
            law = "limit_comparison" if side else "same_limit"
        elif term.op == "product" and side:
            law, only = "product_comparison", 1
            both = node("and", at_most(0, fact.statement.args[0]), fact.statement)
            parts = [fact, inner.guess(both.args[0], LAWFUL)]
            fact = Established(both, partial(inner.follows, both, parts))
        else:
            law = "comparison" if side else "same_terms"
        each = everywhere(context, fact, index, binder.args[-1])
        return law_fact(context, law, *sides, only=only, using=[each]).step()

    return Opening(term, side, 0, inner, part, side, reason, index)


def openings(context: ProofContext, term: Node, side: int) -> Iterator[Opening]:
    op = term.op
    if op in (*LINEAR_OPERATORS, *EXTREMES, "product") or (
        op == "limit" and term.args[0].op == "mapping"
    ):
        yield _under(context, term, side)
    elif op not in BINDER_RULES and op not in BINDS_OUTCOME:
        for place, part in enumerate(term.args):
            if part.sort.linear and part.free:
                found = _monotone(context, term, place) if side and part.sort == REAL else None
                sign, reason = found or (EXACT, _congruent(context, term, place))
                yield Opening(term, side, place, context, part, sign * side, reason)


def bounds(context: ProofContext, term: Node, side: int, source: Source) -> Iterator[ProvedBound]:
    """Each bound that comes from one that the source has for a part, the outer parts first."""
    with suppress(*UNUSABLE):
        yield from source(context, term, side)
    with suppress(*UNUSABLE):
        for opening in openings(context, term, side):
            if term.op == "integral" and opening.side:
                found = integrable_bounds(opening.context, opening.part, opening.side, source)
            else:
                found = bounds(opening.context, opening.part, opening.side, source)
            # A product of unknown signs is for the other half, and a quotient would be undefined.
            may_vanish = term.op not in ("mul", "div") or (
                is_explicit_real(term.args[1 - opening.place])
                and (term.op, opening.place) != ("div", 1)
            )
            yield from (opening.closed(b) for b in found if may_vanish or b.value is not ZERO)


def integrable_bounds(
    context: ProofContext, term: Node, side: int, source: Source
) -> Iterator[ProvedBound]:
    """Of an integrand, by several estimates: only that of an explicit bound is known to exist."""
    x = context.assumed[-1].args[0].symbol
    waiting: list[tuple[Node, tuple[Established, ...]]] = [(term, ())]
    for value, facts in islice(waiting, MAX_INTEGRANDS):
        for bound in bounds(context, value, side, source):
            if x in value.free and all(bound.value is not known for known, _ in waiting):
                waiting.append((bound.value, (*facts, bound.fact)))
                moving = (t for t in subterms(bound.value) if x in t.free and t.args)
                if all(t.op in ARITY and t.op != "abs" for t in moving):
                    yield bound_by(context, term, bound.value, side, *facts, bound.fact)
