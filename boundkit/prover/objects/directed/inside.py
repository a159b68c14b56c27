"""Going inside: like parts of the two sides, the terms of totals, and a function that is undone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from itertools import permutations
from operator import mul

from boundkit.objects.binding import at_most, below, renamed
from boundkit.objects.domains import EXTREMES, rational
from boundkit.objects.laws.totals import total_of
from boundkit.objects.nodes import ONE, ZERO, Node, node, subterms
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.algebra import gap
from boundkit.objects.normal.matrices import LINEAR_OPERATORS
from boundkit.objects.normal.reals import NORMS
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import (
    DIRECTED,
    FULL,
    GROUND,
    INSTANCES,
    UNUSABLE,
    Established,
    ProofContext,
    within,
)
from boundkit.prover.objects.directed.monotony import (
    ARITHMETIC,
    EXACT,
    UPPER,
    ProvedBound,
    added_up,
    bounds,
    factors,
    law_fact,
    likely_sign,
    only,
    openings,
    related,
    sign_fact,
    with_part,
)
from boundkit.prover.objects.directed.stated import (
    Solved,
    from_premises,
    multiple,
    sides_of,
    solutions,
)
from boundkit.prover.objects.matching import ground_terms, same
from boundkit.prover.objects.offers import lifting, sums_over_ranges
from boundkit.prover.objects.space import Space, is_explicit_real

Move = Callable[[], "Inference | None"]
MAX_PAIRS = 6
UNLIKE_SHARE = 0.4  # for like parts of sides that differ elsewhere too, which is seldom the way
_TOTALS = (*LINEAR_OPERATORS, *EXTREMES, "product", "probability")


def _pieces(context: ProofContext, term: Node, side: int) -> Iterator[tuple[Node, int]]:
    """The parts of which the term is made by arithmetic, each with the side to bound it on."""
    if term.op not in ARITHMETIC:
        yield from [(term, side)] if term.args else ()
        return
    for opening in openings(context, term, side):
        yield from _pieces(context, opening.part, opening.side)


def _towards(context: ProofContext, term: Node, side: int, other: Node) -> ProvedBound | None:
    """The other term as a bound, if it differs in one part only."""
    if (term.op, term.leaf, len(term.args)) != (other.op, other.leaf, len(other.args)):
        return None
    if term.op == "probability":
        return ProvedBound(other, from_inside(context, related(term, other, side)))
    for opening in openings(context, term, side):
        with suppress(*UNUSABLE):
            part = opening.part_of(other)
            if same(opening.around(part), other):
                statement = related(opening.part, part, opening.side)
                return opening.closed(ProvedBound(part, opening.context.guess(statement, DIRECTED)))
    return None


def _paired(context: ProofContext, relation: Node) -> tuple[Node, list[Established]]:
    """The relation with each part of its left side replaced by a like part of the right."""
    (left, right, side), _ = sides_of(relation)
    mine, theirs = (list(_pieces(context, term, side)) for term in (left, right))
    plain = algebra_for(())
    shared = {plain.normal(t) for t, _ in mine} & {plain.normal(t) for t, _ in theirs}
    mine, theirs = ([p for p in ps if plain.normal(p[0]) not in shared] for ps in (mine, theirs))
    facts = []
    for piece, way in mine[:MAX_PAIRS]:
        others = [other for other, its_way in theirs if its_way == way]
        for other in sorted(others, key=lambda other: len(piece.free ^ other.free)):
            found = _towards(context, piece, way, other)
            if found and (
                bound := next(bounds(context, left, side, only(context, piece, way, found)), None)
            ):
                left = bound.value
                facts.append(bound.fact)
                theirs.remove((other, way))
                break
    return node(relation.op, left, right), facts


def _by_parts(
    context: ProofContext, relation: Node, rest: Node, facts: list[Established]
) -> Inference | None:
    remainder = context.guess(rest, DIRECTED)
    if not (remainder.step() and all(fact.step() for fact in facts)):
        return None
    return added_up(context, relation, [remainder], *([fact] for fact in facts))


def _counted(context: ProofContext, relation: Node) -> Space:
    space = Space(context.narrowed(relation), relation, INSTANCES)
    sums_over_ranges.counts(space)
    space.refresh()
    return space


def _concluded(space: Space, goal: Node, fact: Established) -> Inference | None:
    """The goal, which is the fact once ranges are counted."""
    return fact.step() and space.context.follows(goal, [fact], space.given)


def term_by_term(context: ProofContext, relation: Node) -> Inference | None:
    """Each side as one total of the same kind."""
    space = _counted(context, relation)
    for operator in list(lifting.opened(space, gap(relation)[1])[0])[:1]:
        left, right = (lifting.as_total_of(space, operator, side) for side in relation.args)
        if left is not None and right is not None:
            law = "same_terms" if relation.op == "=" else "comparison"
            return _concluded(space, relation, law_fact(context, law, left, right, depth=DIRECTED))
    return None


def from_inside(context: ProofContext, relation: Node) -> Established:
    """A relation between totals that holds term by term, or outcome by outcome."""
    return Established(relation, partial(term_by_term, context, relation), sure=False)


def _positive(context: ProofContext, total: Node) -> Inference | None:
    """A total of positive terms, or of such terms times weights whose own total is stated."""
    weights, values, body = total_of(lambda _: ONE, total), total, total.args[0]
    stated = set(map(renamed, ground_terms(*context.facts)))
    if body.op == "mul":
        for first, last in permutations(body.args):
            if renamed(with_part(total, 0, first)) in stated:
                weights, values = with_part(total, 0, first), with_part(total, 0, last)
    fact = law_fact(context, "positive_mean", weights, values, depth=DIRECTED)
    return added_up(context, below(0, total), [fact])


def _positive_by_definition(context: ProofContext, name: Node) -> Inference | None:
    """A letter that stands for a total, as W does for a sum of weights."""
    for bound in from_premises(context, name, EXACT):
        if bound.value.op in LINEAR_OPERATORS:
            sign = context.guess(below(0, bound.value), DIRECTED)
            return sign.step() and added_up(context, below(0, name), [sign], [bound.fact])
    return None


def _dominated(context: ProofContext, solved: Solved) -> Inference | None:
    """The size of an integral, by a bound on the size of its integrand."""
    space, norm = _counted(context, solved.statement), solved.part
    for total in lifting.as_one_total(space, norm.args[0]):
        larger = lifting.as_total_of(space, lifting.Totalling.of(space, total), solved.value)
        if larger is not None:
            either = law_fact(context, "domination", norm, total, larger, only=1, depth=DIRECTED)
            forward = context.guess(either.statement.args[0], INSTANCES)
            if forward.step() and either.step():
                return space.context.follows(solved.statement, [either, forward], space.given)
    return None


def _squared_factors(term: Node, *, root: bool) -> list[Node]:
    """The factors of the term's square; with `root`, those of the term itself."""
    op, args = term.op, term.args
    if op in ("mul", "div") and args[0].sort == REAL:
        first, last = (_squared_factors(part, root=root) for part in args)
        return [*first, *(last if op == "mul" else (1 / factor for factor in last))]
    if not root and (op == "sqrt" or (op == "pow" and rational(args[1]) == Fraction(1, 2))):
        return _squared_factors(args[0], root=True)
    return [term if root else term**2]


def cauchy_schwarz(context: ProofContext, small: Node, large: Node) -> Move | None:
    """For a total, or its square, below a product of one or two totals of its kind."""
    if small.op == "div" and _holds_total(weight := small.args[1]):
        if move := cauchy_schwarz(context, small.args[0], large * weight):
            cleared = Established(at_most(small.args[0], large * weight), move)
            return partial(multiple, context, at_most(small, large), cleared, 1 / weight)
        return None
    squared = small.op == "pow" and rational(small.args[1]) == 2
    size = small.args[0] if squared else small
    mean = size.args[0] if size.op == "abs" else size
    squares = _squared_factors(large, root=squared)
    totals = [factor for factor in squares if _holds_total(factor)]
    if not (_holds_total(mean) and 1 <= len(totals) <= 2) or any(t.op == "pow" for t in totals):
        return None
    squares.remove(totals[0])
    goal = at_most(small, large) if squared else at_most(small**2, large**2)
    move = partial(_square_below, context, goal, mean, totals[0], reduce(mul, squares, ONE))
    return move if squared else partial(_by_squares, context, small, large, move)


def _square_below(
    context: ProofContext, goal: Node, mean: Node, *squares: Node
) -> Inference | None:
    space = _counted(context, goal)
    for total in lifting.as_one_total(space, mean):
        operator = lifting.Totalling.of(space, total)
        if len(both := [t for f in squares if (t := lifting.as_total_of(space, operator, f))]) == 2:
            fact = law_fact(context, "cauchy_schwarz_by_terms", total, *both, depth=DIRECTED)
            return _concluded(space, goal, fact)
    return None


def _by_squares(context: ProofContext, small: Node, large: Node, squares: Move) -> Inference | None:
    guard = Established(at_most(small**2, large**2), squares)
    return guard.step() and law_fact(context, "roots", small, large, using=[guard]).step()


def _undone(context: ProofContext, solved: Solved) -> Inference | None:
    """A bound on a root, a logarithm or an exponential, from one on its argument."""
    part, value, side = solved.part, solved.value, solved.side
    if part.op in EXTREMES:
        return law_fact(context, "extreme_is_tightest", part, value, depth=DIRECTED).step()
    if part.op == "sqrt":
        small, large = solved.statement.args
        inner = context.guess(related(part.args[0], value**2, side), DIRECTED)
        squares = partial(added_up, context, at_most(small**2, large**2), [inner])
        return _by_squares(context, small, large, squares)
    law, undone = ("log_increasing", "exp") if part.op == "log" else ("exp_increasing", "log")
    sides = related(part.args[-1], node(undone, value), side).args
    return added_up(context, solved.statement, [law_fact(context, law, *sides, depth=DIRECTED)])


def _by_spectrum(context: ProofContext, solved: Solved) -> Inference | None:
    (matrix,), bound = solved.part.args, solved.value
    ends = [
        law_fact(context, law, matrix, end, depth=FULL)
        for law, end in (("least_eigenvalue", -bound), ("largest_eigenvalue", bound))
    ]
    if context.mentions("lambda_max"):
        ends = []  # what is known of the eigenvalues may give them at once
    return law_fact(context, "symmetric_norm", matrix, bound, depth=FULL, using=ends).step()


def _from_solved(
    context: ProofContext,
    goal: Node,
    solved: Solved,
    method: Callable[[ProofContext, Solved], Inference | None],
) -> Inference | None:
    step = method(context, solved)
    return step and multiple(
        context, goal, Established(solved.statement, lambda: step), solved.factor
    )


def _both_signs(context: ProofContext, size: Node, bound: Node) -> Inference | None:
    goal, (x,), branches = at_most(size, bound), size.args, []
    for case, signed in ((at_most(0, x), x), (below(x, 0), -x)):
        if not (fact := context.guess(at_most(signed, bound), DIRECTED)).step():
            return None
        inner = context.assuming(case)
        step = context.discharged(case, inner.follows(goal, [fact], [inner.guess(case, GROUND)]))
        branches += [context.proved(step)] if step else []
    return context.follows(goal, branches)


def _holds_total(term: Node) -> bool:
    return any(part.op in _TOTALS for part in subterms(term))


def _holds_extreme(term: Node) -> bool:
    return any(part.op in EXTREMES for part in ground_terms(term))


def _isolated(context: ProofContext, relation: Node) -> Iterator[Move]:
    found = [s for s in solutions(relation) if s.part.args and not is_explicit_real(s.part)]
    for solved in found:
        op, side = solved.part.op, solved.side
        if op in EXTREMES and (side == UPPER) == (op in ("maximum", "sup")):
            yield partial(_from_solved, context, relation, solved, _undone)
            return
    for solved in found:
        op, inner = solved.part.op, solved.part.args[-1]
        # Undoing a logarithm would otherwise only put another total under an exponential.
        gains = op == "sqrt" or not _holds_total(solved.value) or _holds_extreme(relation)
        if op in ("sqrt", "log", "exp") and _holds_total(inner) and gains:
            yield partial(_from_solved, context, relation, solved, _undone)
            return
        if op == "norm" and solved.side == UPPER and inner.sort.kind == "matrix":
            if context.mentions("semidefinite") or context.mentions("lambda_max"):
                yield partial(_from_solved, context, relation, solved, _by_spectrum)
        if op in ("abs", *NORMS) and solved.side == UPPER:
            if any(part.op == "integral" for part in subterms(solved.part)):
                yield partial(_from_solved, context, relation, solved, _dominated)
    if (size := relation.args[0]).op == "abs" and not any(
        t.op == "abs" for t in ground_terms(relation.args[1])
    ):
        yield partial(_both_signs, context, size, relation.args[1])


def _by_quotients(context: ProofContext, relation: Node) -> Inference | None:
    """Two quotients, by their numerators and then by their denominators."""
    (left, right), facts = relation.args, []
    for place in (0, 1):
        opening = next((o for o in openings(context, left, UPPER) if o.place == place), None)
        if opening is None:
            return None
        parts = context.guess(related(opening.part, right.args[place], opening.side), DIRECTED)
        bound = opening.closed(ProvedBound(right.args[place], parts))
        if not (parts.step() and bound.fact.step()):
            return None
        left = bound.value
        facts.append([bound.fact])
    return added_up(context, relation, *facts)


def by_like_parts(context: ProofContext, relation: Node) -> Inference | None:
    """If the sides differ only within such parts."""
    if relation.op == "<":
        small, large = relation.args
        if small is not ZERO or large.sort != REAL:
            return None
        if large.op in LINEAR_OPERATORS:
            return _positive(context, large)
        return _positive_by_definition(context, large) if large.op == "symbol" else None
    rest, facts = _paired(context, relation)
    if facts and not algebra_for(()).form(gap(rest)[1]):
        return _by_parts(context, relation, rest, facts)
    return _without_common_factors(context, relation)


def _without_common_factors(context: ProofContext, relation: Node) -> Inference | None:
    left, right = map(factors, relation.args)
    common = [factor for factor in dict.fromkeys(left) if factor in right and factor.args]
    if relation.op == "=" or not common or any(factor.sort != REAL for factor in left + right):
        return None
    for factor in common:
        left.remove(factor)
        right.remove(factor)
    small, large = (reduce(mul, side) if side else ONE for side in (left, right))
    scale = reduce(mul, common)
    rest = context.guess(related(small, large, likely_sign(scale)), DIRECTED)
    return rest.step() and added_up(context, relation, [sign_fact(context, scale), rest])


def moves(context: ProofContext, relation: Node) -> Iterator[Move]:
    """The other ways, of which none is tried if a model of the facts fails the relation."""
    if relation.op == "<":
        return
    rest, facts = _paired(context, relation)
    found: list[Move] = []
    if relation.op != "=":
        found += filter(None, [cauchy_schwarz(context, *relation.args)])
        found += _isolated(context, relation)
        if all(side.op == "div" for side in relation.args):
            found.append(partial(_by_quotients, context, relation))
    if not facts or algebra_for(()).form(gap(rest)[1]):
        pieces = [piece for side in relation.args for piece, _ in _pieces(context, side, EXACT)]
        if not all(is_explicit_real(piece) for piece in pieces if piece.op in lifting.OPENED):
            found.append(partial(term_by_term, context, relation))
        if facts:
            found.append(
                partial(within, UNLIKE_SHARE, partial(_by_parts, context, relation, rest, facts))
            )
    if found and context.seems_true(relation):
        yield from found
