"""Estimates of norms, absolute values, inner products and squares."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, reduce
from itertools import accumulate, product
from operator import add

from boundkit.objects.binding import at, at_most, bind
from boundkit.objects.domains import rational
from boundkit.objects.laws.norms import like
from boundkit.objects.nodes import (
    OO,
    ZERO,
    Node,
    Symbol,
    node,
)
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.polynomials import as_node, value_of
from boundkit.objects.normal.reals import NORMS
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import GROUND, INSTANCES, UNUSABLE, Established, ProofContext
from boundkit.prover.objects.directed.estimates.table import (
    Aim,
    as_total,
    by_law,
    estimate,
    features,
    guessed,
)
from boundkit.prover.objects.directed.monotony import (
    EXACT,
    LOWER,
    UPPER,
    ProvedBound,
    addends,
    bound_by,
    bounds,
    everywhere,
    factors,
    integrable_bounds,
    law_fact,
    openings,
    with_part,
)
from boundkit.prover.objects.directed.stated import from_premises
from boundkit.prover.objects.matching import match, same
from boundkit.prover.objects.space import is_explicit_real

MAX_BETWEEN = 4


@estimate(("abs", *NORMS), UPPER)
def _of_size(context: ProofContext, norm: Node, _side: int, aim: Aim) -> Iterator[ProvedBound]:
    """The triangle inequality, submultiplicativity, and what is Lipschitz."""
    inside = norm.args[0]
    if norm.op == "abs" and inside.op == "symbol":
        if step := context.narrowed(inside).prove(at_most(0, inside), INSTANCES):
            sign = Established(at_most(0, inside), lambda: step)
            justify = partial(context.follows, at_most(norm, inside), [], [sign])
            yield ProvedBound(inside, Established(at_most(norm, inside), justify))
    elif (total := as_total(inside)) is not None and total.op == "integral":
        index, inner = context.member(total.args[2])
        for bound in integrable_bounds(inner, like(norm, at(total, index)), UPPER, aim):
            each = everywhere(context, bound.fact, index, total.args[2])
            larger = node("integral", bound.value, index, total.args[2])
            fact = law_fact(context, "domination", norm, total, larger, using=[each])
            yield bound_by(context, norm, node("abs", larger), UPPER, fact)
    elif total is not None:
        yield by_law(context, norm, UPPER, "triangle_for_totals", norm, total)
    elif inside.op in ("add", "sub"):
        first, last = inside.args
        rest = last if inside.op == "add" else -last
        if _has_use(context, norm, aim):
            fact = law_fact(context, "triangle", like(norm, first), rest)
            yield bound_by(context, norm, like(norm, first) + like(norm, last), UPPER, fact)
        if inside.op == "sub" and norm.op in ("abs", "norm"):
            yield from _of_difference(context, norm)
        yield from _of_factored(context, norm)
        yield from _with_terms_between(context, norm, aim)
        if inside.op == "sub":
            yield from _by_steps(context, norm, aim)
        yield from _simplified(context, norm)
    elif inside.op == "mul" and inside.args[0].sort.kind == "matrix" and norm.op == "norm":
        yield by_law(context, norm, UPPER, "submultiplicative", *inside.args)
    elif inside.op == "inner":
        yield by_law(context, norm, UPPER, "cauchy_schwarz", *inside.args)
    elif inside.op == "mul" and inside.args[0].sort == REAL:
        fact = law_fact(context, "homogeneity", like(norm, inside.args[1]), inside.args[0])
        yield bound_by(context, norm, fact.statement.args[1], UPPER, fact)
    elif inside.op == "div":
        yield bound_by(
            context, norm, like(norm, inside.args[0]) / node("abs", inside.args[1]), UPPER
        )


def _of_factored(context: ProofContext, norm: Node) -> Iterator[ProvedBound]:
    """The size of a sum or difference of two products with a common factor."""
    op, (first, last) = norm.args[0].op, norm.args[0].args
    if first.op != last.op or first.op not in ("mul", "inner"):
        return
    for place in (0, 1):
        if (factor := first.args[place]) is last.args[place]:
            rest = node(op, first.args[1 - place], last.args[1 - place])
            if first.op == "inner":
                yield by_law(context, norm, UPPER, "cauchy_schwarz", rest, factor)
            elif norm.op == "norm" and first.args[0].sort.kind == "matrix":
                yield by_law(
                    context,
                    norm,
                    UPPER,
                    "submultiplicative",
                    *with_part(first, 1 - place, rest).args,
                )


def _without_sizes(product: Node) -> Node:
    parts = (f.args[0] if f.op in ("abs", *NORMS) else f for f in factors(product))
    return reduce(
        lambda x, y: node("inner" if x.sort.kind == y.sort.kind == "vector" else "mul", x, y), parts
    )


def _with_terms_between(context: ProofContext, norm: Node, aim: Aim) -> Iterator[ProvedBound]:
    """The triangle inequality, for the terms whose sizes the aim adds up."""
    sizes = addends(aim.side)
    if not 1 < len(sizes) <= MAX_BETWEEN:
        return
    with suppress(*UNUSABLE):
        terms = [*map(_without_sizes, sizes)]
        for signed in product(*((term, -term) for term in terms)):
            totals = list(accumulate(signed))
            if not algebra_for(()).form(totals[-1] - norm.args[0]):
                pairs = zip(totals, signed[1:], strict=False)
                facts = [law_fact(context, "triangle", like(norm, x), y) for x, y in pairs]
                value = reduce(add, (like(norm, term) for term in terms))
                yield bound_by(context, norm, value, UPPER, *facts)
                return


def _simplified(context: ProofContext, norm: Node) -> Iterator[ProvedBound]:
    """The size of a sum in which terms cancel, perhaps once an equation has been put in."""
    opening = next(openings(context, norm, EXACT))
    others = map(opening.closed, bounds(context, norm.args[0], EXACT, from_premises))
    for value, facts in ((norm, ()), *((bound.value, (bound.fact,)) for bound in others)):
        longest = norm.size - 1 if facts else norm.size - 2  # mere rearranging must gain more
        if (plainer := algebra_for(()).normal(value)).size <= longest:
            yield bound_by(context, norm, plainer, UPPER, *facts)


def _has_use(context: ProofContext, norm: Node, aim: Aim) -> bool:
    """Whether the size of a summand is wanted, or has a bound of its own."""
    for part in (like(norm, x) for x in norm.args[0].args):
        if part.args[0].op in ("add", "sub") and _has_use(context, part, aim):
            return True
        if part in aim.parts or next(aim(context, part, UPPER), None):
            return True
    return False


def _of_difference(context: ProofContext, norm: Node) -> Iterator[ProvedBound]:
    for fact in (*context.stated("lipschitz"), *context.stated("smooth")):
        function, ends = fact.statement.args[0], norm.args[0].args
        if fact.statement.op == "smooth":
            if all(t.op in ("gradient", "derivative") and same(t.args[0], function) for t in ends):
                points = [t.args[1] for t in ends]
                yield by_law(context, norm, UPPER, "lipschitz_gradient", fact.statement, *points)
        elif function.op == "mapping":
            x = Symbol("#x", function.args[1].sort)
            found = [match(at(function, x()), end, frozenset([x]), {}) for end in ends]
            if len(points := [values[x] for values in found if values]) == 2:
                yield by_law(context, norm, UPPER, "lipschitz", fact.statement, *points)


def _as_sequence(last: Node, first: Node) -> tuple[Callable[[Node], Node], Node, Node] | None:
    """(a, m, n), if the terms are a(n) and a(m)."""
    if last.op != "symbol" or last.leaf != first.leaf:
        return None
    places = [k for k, (n, m) in enumerate(zip(last.args, first.args, strict=True)) if n is not m]
    if len(places) != 1 or last.args[place := places[0]].sort != REAL:
        return None
    member = partial(with_part, last, place)
    return member, first.args[place], last.args[place]


def _by_steps(context: ProofContext, norm: Node, aim: Aim) -> Iterator[ProvedBound]:
    """The distance between two members of a sequence is the size of the sum of its steps."""
    if (found := _as_sequence(*norm.args[0].args)) is None:
        return
    member, low, high = found
    plain = algebra_for(())
    if value_of(plain.form(high - low)) is None and context.prove(node("integer", high), GROUND):
        shift = int(any(same(t.args[1], high) for t in aim.wanted("range")))
        domain = plain.normal(node("range", low + shift, high + shift - 1))
        steps = bind(
            "sum",
            domain,
            lambda i: member(i) - member(i - 1) if shift else member(i + 1) - member(i),
        )
        telescoped = guessed(context, norm.args[0], steps, EXACT)
        opening = next(openings(context, norm, UPPER))
        yield opening.closed(telescoped)


def _pairings(x: Node, y: Node) -> Iterator[tuple[Node, Node]]:
    """The sides of an inner product in either order, and with a matrix moved across."""
    for u, v in ((x, y), (y, x)):
        yield u, v
        form = algebra_for(()).form(v)
        if len(firsts := {word[:-1][:1] for _, word in form}) == 1 and (first := firsts.pop()):
            rest = {(powers, word[1:]): c for (powers, word), c in form.items()}
            yield node("transpose", first[0]) * u, as_node(rest, next(iter(rest))[1][-1].sort)


def _holder(context: ProofContext, term: Node, aim: Aim) -> Iterator[Established]:
    """With the norm that the aim has of one side, or else by Cauchy–Schwarz."""
    others = [t for t in aim.wanted("p_norm", "dual_norm") if t.op != "p_norm" or t.args[1] is OO]
    for (u, v), norm in product(_pairings(*term.args), others):
        if same(norm.args[0], u) and norm.op == "p_norm":
            yield law_fact(context, "holder_at_one", v, u)
        elif same(norm.args[0], u):
            yield law_fact(context, "duality", u, v, norm.args[1])
    if not others or aim.wanted("norm"):
        yield law_fact(context, "cauchy_schwarz", *term.args)


@estimate(["inner"], UPPER, LOWER)
def _of_inner(context: ProofContext, term: Node, side: int, aim: Aim) -> Iterator[ProvedBound]:
    size = law_fact(context, "absolute_value", term, only=int(side == LOWER))
    for fact in _holder(context, term, aim):
        value = fact.statement.args[1]
        yield bound_by(context, term, value if side == UPPER else -value, side, size, fact)


@estimate(("pow", "abs", *NORMS), LOWER)
def _dropped(context: ProofContext, term: Node, _side: int, aim: Aim) -> Iterator[ProvedBound]:
    """A square or a size that has no like on the other side is at least 0."""
    if not (is_explicit_real(term) or features(term) <= aim.features):
        if term.op != "pow":
            statement = at_most(0, term)
            yield ProvedBound(ZERO, Established(statement, partial(context.follows, statement, [])))
        elif rational(term.args[1]) == 2:
            yield bound_by(context, term, ZERO, LOWER, law_fact(context, "square", term.args[0]))
