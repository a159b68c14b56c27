"""Goals by their shape: connectives, quantifiers, membership and properties."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from boundkit.objects.binding import INFINITIES, at, below, is_explicit, is_limit_of_sums, renamed
from boundkit.objects.domains import EXTREMES, disjunction, meaning
from boundkit.objects.laws import LAWS
from boundkit.objects.nodes import FALSE, ONE, Node, node, number
from boundkit.objects.normal import algebra_for
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import REAL
from boundkit.prover.objects import cases, directed, offers, scalars
from boundkit.prover.objects.arithmetic import prove_relation
from boundkit.prover.objects.context import (
    DIRECTED,
    FULL,
    GROUND,
    INSTANCES,
    LAWFUL,
    UNUSABLE,
    ProofContext,
)
from boundkit.prover.objects.instantiation import instantiate
from boundkit.prover.objects.space import Space, is_relation

Use = tuple[str, tuple[Node, ...]]
MAX_WITNESSES = 4


def _from(context: ProofContext, goal: Node, parts: list[Node], depth: int) -> Inference | None:
    """The goal, which follows by logic from these statements."""
    facts = [context.guess(part, depth) for part in parts]
    return context.follows(goal, facts) if all(fact.step() for fact in facts) else None


def _disjunction(context: ProofContext, goal: Node, depth: int) -> Inference | None:
    for effort in range(min(depth, INSTANCES) + 1):
        for part in goal.args:
            if step := _from(context, goal, [part], effort):
                return step
    first, *others = goal.args
    return _from(context, goal, [node("implies", node("not", first), disjunction(others))], depth)


def _nonzero(context: ProofContext, goal: Node, depth: int) -> Inference | None:
    left, right = goal.args
    if right is number(0) and left.op in ("mul", "div", "pow", "neg") and left.sort == REAL:
        power = left.op == "pow" and left.args[1].op == "number" and left.args[1].value == 2
        factors = {"mul": left.args, "neg": (left.args[0], -ONE)}.get(left.op)
        if left.op == "div":
            factors = left.args[0], 1 / left.args[1]
        if factors := (left.args[:1] * 2 if power else factors):
            if left.op != "div" or left.args[0] is not ONE:
                shown = LAWS["nonzero_product"].statement(*factors)[1][0]
                with suppress(*UNUSABLE):
                    if step := context.by_law(
                        shown, "nonzero_product", factors, min(depth, INSTANCES)
                    ):
                        return context.follows(goal, [context.proved(step)])
    for effort in dict.fromkeys((min(depth, INSTANCES), depth)):
        for order in (below(right, left), below(left, right)):
            if step := _from(context, goal, [order], effort):
                return step
    return None


def _strictly(context: ProofContext, goal: Node, depth: int) -> Inference | None:
    """From the weak inequality, if the sides are known to differ."""
    for fact in context.stated("!="):
        if not fact.minor and set(fact.statement.args) == set(goal.args):
            weak = context.guess(node(f"{goal.op}=", *goal.args), depth)
            return weak.step() and context.follows(goal, [fact, weak])
    return None


def _members(space: Space, domain: Node) -> list[Node]:
    """Terms that may be in the set."""
    found = [f.statement.args[0] for f in space.stated("in")]
    while domain.op == "such_that":
        domain = domain.args[2]
    if domain.op in ("range", "closed_interval", "finite_set"):
        found += [end for end in domain.args if end not in INFINITIES]
    kind = domain.sort.parts[0].kind
    found += [t for t in space.terms if t.op == "symbol"]
    return [x for x in dict.fromkeys(found) if x.sort.kind == kind][:MAX_WITNESSES]


def _laws_for(space: Space, goal: Node) -> Iterator[Use]:
    """The laws that may conclude a property."""
    op, first = goal.op, goal.args[0]
    if op == "exists":
        yield from (("example", (goal, x)) for x in _members(space, goal.args[2]))
    elif op == "has_value" and first.op in EXTREMES:
        yield from (("finite_extreme", (first, x)) for x in _members(space, first.args[2]))
    elif op == "has_value" and first.op in ("gradient", "derivative"):
        for fact in space.stated("differentiable", "smooth"):
            yield "differentiable", (fact.statement, first.args[1])
    elif op == "in" and first.op == "projection":
        yield "projection_member", first.args
    elif op == "in":
        for x, y, share in offers.combinations(space, first, _members(space, goal.args[1])):
            yield "convex_combination", (goal.args[1], x, y, share)
    elif op == "convex":
        yield from (("strongly_convex", (f.statement,)) for f in space.stated("strongly_convex"))
    elif op == "semidefinite":
        yield "becomes_semidefinite", (first,)
    elif op == "definite":
        yield from (("becomes_definite", (first, c)) for c in offers.margins(space, first))
    elif op == "invertible":
        if first.op in ("inverse", "transpose"):
            yield "invertible_relatives", first.args
        if first.op == "mul":
            yield "inverse_of_product", first.args
        if space.having("det") or space.context.mentions("column"):
            yield "nonsingular", (first,)
        yield "definite", (first,)
    if op in ("convex", "concave"):
        yield from offers.known_curvature(first)


def _by_a_law(space: Space, goal: Node) -> Inference | None:
    context, wanted = space.context, space.algebra.normal(goal)
    for name, terms in _laws_for(space, goal):
        with suppress(*UNUSABLE):
            for shown in LAWS[name].statement(*terms)[1]:
                if shown.op == goal.op and space.algebra.normal(shown) is wanted:
                    if step := context.by_law(shown, name, terms, space.depth, space.stated()):
                        if renamed(shown) is renamed(goal):
                            return step
                        return context.follows(goal, [context.proved(step)], space.given)
    return None


def _written_out(space: Space, total: Node) -> Node | None:
    """A series or an integral with the definitions of its functions put in, if that is all."""
    if is_explicit(total):
        return None
    x, inside = space.context.member(total.args[2])
    inner = Space(inside, None, INSTANCES, [at(total, x)])
    offers.unfold(inner)
    made = node(total.op, scalars.exposed(inner.algebra, at(total, x)), x, total.args[2])
    return made if is_explicit(made) else None


def _property(context: ProofContext, goal: Node, depth: int) -> Inference | None:
    """A statement that is no relation: it is a fact, in some spelling, or a law concludes it."""
    if step := goal.op == "integer" and context.follows(goal, [], context.stated("integer")):
        return step
    space = Space(context, goal, depth)
    if step := space.by_logic(goal):
        return step
    if goal.op == "has_value" and goal.args[0].op in EXTREMES:
        return _by_a_law(space, goal)  # what is known of an extreme rests on its having a value
    if depth > GROUND:
        for grow in (instantiate, offers.unfold):
            grow(space)
            space.refresh()
            if step := space.by_logic(goal):
                return step
    if goal.op == "has_value" and is_limit_of_sums(goal.args[0]):
        if (
            step := context.by_algebra(Inference(goal, "termwise"), [], space.given)
        ) or depth < LAWFUL:
            return step
        if (written := _written_out(space, goal.args[0])) is not None:
            return context.by_law(goal, "same_existence", (written, goal.args[0]), depth)
        return scalars.by_kernel(space, goal)
    if goal.op == "integer":
        return scalars.by_kernel(space, goal) if depth >= LAWFUL else None
    if goal.op == "!=":
        return None
    return _by_a_law(space, goal) if goal.args else None


def prove(context: ProofContext, goal: Node, depth: int) -> Inference | None:
    op, args = goal.op, goal.args
    if op in ("<", ">") and (step := _strictly(context, goal, depth)):
        return step
    if goal is FALSE or is_relation(goal):
        if depth == DIRECTED:
            return directed.prove_relation(context, goal)
        return prove_relation(context, goal, depth)
    if op == "and":
        return _from(context, goal, list(args), depth)
    if op == "or":
        return _disjunction(context, goal, depth)
    if op == "implies":
        return cases.supposing(context, args[0], args[1], depth)
    if op == "forall":
        x, inner = context.member(args[2])
        body = inner.exactly(at(goal, x), depth)
        return body and context.supported(
            Inference(goal, "generalise", (x,), (), (body,)), [], depth
        )
    if op == "surely":
        event = context.at_any_outcome().exactly(args[0], depth)
        return event and Inference(goal, "surely", premises=(event,))
    if (plainer := meaning(goal)) is not goal:
        return _from(context, goal, [plainer], depth)
    if op == "not" and (inward := algebra_for(()).normal(goal)).op != "not":
        return _from(context, goal, [inward], depth)
    if op == "!=" and args[0].sort == REAL:
        return (
            _nonzero(context, goal, GROUND)
            or _property(context, goal, min(depth, INSTANCES))
            or _nonzero(context, goal, depth)
        )
    step = _property(context, goal, depth := min(depth, FULL))
    if step is None and depth >= LAWFUL and op not in ("has_value", "integer"):
        return cases.split(Space(context, goal, depth), goal)
    return step
