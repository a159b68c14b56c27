"""Relations: by combining facts, then their instances, then laws, then by cases or the kernel.

It wins `|x + y|^2 <= 2|x|^2 + 2|y|^2`, as the square of `x - y`, and most steps of a chain.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from boundkit.objects.binding import at_most
from boundkit.objects.nodes import FALSE, Node, node
from boundkit.objects.normal import Form, Monomial
from boundkit.objects.normal.algebra import gap
from boundkit.objects.normal.polynomials import (
    Exponent,
    as_node,
    constant,
    is_compound,
    minus,
    scaled,
    total,
    value_of,
)
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import REAL
from boundkit.prover.objects import cases, offers, scalars
from boundkit.prover.objects.context import FULL, GROUND, INSTANCES, LAWFUL, UNUSABLE, ProofContext
from boundkit.prover.objects.instantiation import instantiate
from boundkit.prover.objects.products import GapProduct, Products, weights
from boundkit.prover.objects.space import Space, atoms_of, is_explicit_real

MAX_GUESSES, MAX_MULTIPLIERS, MAX_ELIMINATIONS = 10, 6, 3
GUESS_SHARE = 0.6
Method = Callable[[Space, Node], "Inference | None"]


def _coefficients(form: Form) -> Iterator[tuple[Monomial, Form]]:
    """Each part of the form that is no plain variable, with the polynomial that multiplies it."""
    grouped: dict[Monomial, Form] = defaultdict(dict)
    for (powers, word), c in form.items():
        plain = tuple((a, k) for a, k in powers if a.is_variable or is_compound(a))
        main = tuple(item for item in powers if item not in plain)
        grouped[main, word][plain, ()] = c
    return ((main, part) for main, part in grouped.items() if main[0] and len(part) > 1)


def _multipliers(space: Space, products: Products, target: Form) -> None:
    for main, part in list(_coefficients(target))[:MAX_MULTIPLIERS]:
        for signed in (part, scaled(part, -1)):
            statement = at_most(0, as_node(signed))
            if not space.algebra.sign(scaled(signed, -1)):
                fact = space.context.guess(statement, INSTANCES)
                products.with_multiplier(GapProduct(signed, ">=", (fact,)), main)


def _attempt(space: Space, goal: Node, rows: list[GapProduct], target: Form) -> Inference | None:
    """Find weights, and prove the guesses that they use. A wrong one is dropped."""
    kind = ">" if goal is FALSE else gap(goal)[0]
    for _ in range(MAX_GUESSES):
        if (found := weights(rows, target, kind)) is None:
            return None
        if not all(row.sure for row, _ in found):
            found = weights([row for row in rows if row.sure], target, kind) or found
        facts = sorted({f: None for row, _ in found for f in row.facts}, key=lambda f: f.sure)
        if all(fact.within(GUESS_SHARE) for fact in facts):
            return space.linear(goal, found, space.given)
        if not any(fact.failed for fact in facts):  # one of them is being proved further up
            rows = [row for row in rows if all(f not in facts or f.step() for f in row.facts)]
    return None


def combine(space: Space, goal: Node, *, nonlinear: bool = True) -> Inference | None:
    """The goal as a combination of the facts at hand, their multiples and their products."""
    kind, target = (">", {}) if goal is FALSE else (gap(goal)[0], space.form(gap(goal)[1]))
    if kind != ">" and space.algebra.is_zero(target):
        return space.linear(goal, [], space.given)
    rows = space.rows()
    state = ("combined", goal, len(space.facts), len(space.given), nonlinear)
    if not space.is_new(*state):
        return None
    if kind == ">=" and nonlinear and (step := _one_square(space, goal, rows, target)):
        return step
    identities = list(space.identities([target, *(row.form for row in rows)])) if nonlinear else []
    for usable in [rows, rows + identities] if identities else [rows]:
        for found in _widening(space, Products(space.algebra, usable), kind, target):
            if step := _attempt(space, goal, found, target):
                return step
            if not nonlinear:
                return None
    return None


def _one_square(space: Space, goal: Node, rows: list[GapProduct], target: Form) -> Inference | None:
    """The goal as a multiple of one square, once denominators are cleared."""
    algebra = space.algebra
    if not any(k < 0 and is_compound(a) for powers, _ in target for a, k in powers):
        return None
    for row in (row for row in rows if row.facts[0].by_law == "square"):
        pivots = [p[0] for (p, _), c in row.form.items() if c == 1 and len(p) == 1 and p[0][1] == 2]
        weight = _cofactor(target, pivots[0]) if pivots else {}
        if weight and algebra.is_zero(minus(target, algebra.times(weight, row.form))):
            sign = space.context.guess(at_most(0, as_node(weight)), LAWFUL)
            product = GapProduct(target, ">=", (sign, *row.facts))
            return sign.step() and space.linear(goal, [(product, fmpq(1))], space.given)
    return None


def _cofactor(form: Form, power: tuple[Node, Exponent]) -> Form:
    """What multiplies a power of an atom in a real form."""
    return {
        (tuple(other for other in powers if other != power), ()): c
        for (powers, _), c in form.items()
        if power in powers
    }


def _widening(
    space: Space, products: Products, kind: str, target: Form
) -> Iterator[list[GapProduct]]:
    """The facts that bear on the target, then with their multiples, then with their products."""
    wanted = [target, scaled(target, -1)] if kind == "=" else [target]
    if not target or (value_of(target) or 0) < 0:  # only a contradiction will do
        recent = [row for row in products.base if row.facts and row.facts[0].sure]
        wanted += [*(scaled(row.form, -1) for row in recent[: cases.MAX_RECENT]), constant(-1)]
    for form in wanted:
        products.want(form)
    products.close(multiples=False)
    yield products.rows()
    count = len(products.found)
    products.restart()
    products.close(multiples=True)
    if len(products.found) > count:
        yield products.rows()
    if kind != "=":
        count = len(products.found)
        if space.depth > INSTANCES:
            _multipliers(space, products, target)
        products.widen()
        if len(products.found) > count:
            yield products.rows()


def _from_contradiction(context: ProofContext, goal: Node, depth: int) -> Inference | None:
    absurd = context.guess(FALSE, depth)
    return absurd.step() and context.follows(goal, [absurd])


def _by_elimination(space: Space, goal: Node) -> Inference | None:
    """Cancel all that is unknown, and leave what is explicit to the kernel.

    It wins `sum(a_t/sqrt(t)) <= 2*sqrt(T)` for `a_t <= 1`.
    """
    if goal is FALSE or not (unknown := _unknown_part(target := space.target)):
        return None
    kind = gap(goal)[0]
    products = Products(space.algebra, space.rows())
    products.want(unknown)
    products.close(multiples=True)
    whole = {replace(row, form=_unknown_part(row.form)): row for row in products.rows()}
    for _ in range(MAX_ELIMINATIONS):
        if (found := weights([row for row in whole if row.form], unknown, ">=")) is None:
            return None
        used = [(whole[row], weight) for row, weight in found]
        rest = minus(target, total(scaled(row.form, weight) for row, weight in used))
        left = space.context.guess(node(kind, as_node(rest), 0), space.depth)
        if space.context.seems_true(left.statement) and left.within(GUESS_SHARE):
            if all(fact.step() for row, _ in used for fact in row.facts):
                return space.linear(
                    goal, [*used, (GapProduct(rest, kind, (left,)), fmpq(1))], space.given
                )
        elif found:  # try without the fact that is least likely to be meant
            del whole[max((row for row, _ in found), key=lambda row: (not row.facts, row.size))]
    return None


def _unknown_part(form: Form) -> Form:
    return {m: c for m, c in form.items() if not all(is_explicit_real(a) for a in atoms_of({m: c}))}


def _easy(space: Space, goal: Node) -> Inference | None:
    """From the facts as they stand, then with their signs, then with their instances."""
    if step := combine(space, goal, nonlinear=False):
        return step
    space.find_signs()
    if (step := combine(space, goal)) or space.depth == GROUND:
        return step
    if space.stated("forall"):
        instantiate(space, minor=False)
        space.refresh()
        if step := combine(space, goal, nonlinear=False):
            return step
    offers.unfold(space)
    return combine(space, goal)


def _after(grow: Callable[[Space], None]) -> Method:
    def method(space: Space, goal: Node) -> Inference | None:
        grow(space)
        return combine(space, goal)

    return method


def _methods(space: Space, goal: Node) -> Iterator[Method]:
    """Those that use laws, the cheap ones first, and those that lose nothing before guesses."""
    real = goal is FALSE or goal.args[0].sort == REAL
    if any(atom.op == "indicator" for atom in atoms_of(space.target)):
        yield from [cases.split] if space.context.seems_true(goal) else ()
        return
    if real and space.depth == FULL and scalars.is_for_the_kernel(space):
        yield scalars.by_kernel
    if real and space.depth == FULL and scalars.has_long_norm(space):
        yield scalars.with_whole_norms
    yield _after(offers.summed)
    if not space.context.seems_true(goal):
        return
    if goal.op != "=" and cases.has_plain_absolute_value(space):
        yield cases.of_absolute_value
    yield _after(offers.laws)
    if goal.op == "=":
        yield from map(_after, (offers.pointwise, offers.reductions))
        yield cases.two_sides
        yield from (cases.split, scalars.by_kernel) if real else ()
        return
    yield _after(offers.equivalents)
    yield cases.of_direction
    if cases.has_absolute_value_to_bound(space):
        yield cases.of_absolute_value
        yield scalars.by_kernel
        return
    yield from map(_after, (offers.pointwise, offers.reductions))
    yield from (_by_elimination, scalars.by_kernel, cases.split)
    if space.depth > LAWFUL:
        yield from map(_after, (offers.laws, offers.pointwise))


def prove_relation(context: ProofContext, goal: Node, depth: int) -> Inference | None:
    """An equation or an inequality, or a contradiction."""
    space = Space(context, goal, depth)
    if goal is not FALSE and space.algebra.normal(goal) is FALSE:
        supposed = not context.fixed.issuperset(context.assumed)
        return _from_contradiction(context, goal, depth) if supposed else None
    if step := _easy(space, goal) or (cases.by_truth_table(space) if goal is FALSE else None):
        return step
    if context.opened and goal is not FALSE:
        if step := _from_contradiction(context, goal, min(depth, INSTANCES)):
            return step
    if depth < LAWFUL:
        return cases.two_sides(space, goal) if goal.op == "=" else None
    if context.screen.models and not context.seems_true(goal):
        return None
    for method in _methods(space, goal):
        with suppress(*UNUSABLE):
            if step := method(space, goal):
                return step
    return None
