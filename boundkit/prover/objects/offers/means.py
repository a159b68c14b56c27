"""Jensen's inequality, and Cauchy–Schwarz and Hölder for sums, integrals and expectations."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations

from flint import fmpq

from boundkit.objects.domains import rational
from boundkit.objects.laws import LAWS
from boundkit.objects.laws.totals import total_of
from boundkit.objects.nodes import ONE, Node, node, number
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.matrices import LINEAR_OPERATORS
from boundkit.objects.normal.polynomials import Exponent, Powers, as_node
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import UNUSABLE
from boundkit.prover.objects.matching import ground_terms
from boundkit.prover.objects.offers.functions import points_of
from boundkit.prover.objects.offers.lifting import Totalling, as_one_total, weightings
from boundkit.prover.objects.space import Space

MAX_MEANS, MAX_TOTALS = 8, 5
Use = tuple[str, tuple[Node, ...]]


def known_curvature(function: Node) -> Iterator[Use]:
    """The laws that may say that an explicit function is convex or concave."""
    body = function.args[0]
    if body.op in ("exp", "log"):
        yield "exp_and_log", ()
    if body.op == "pow":
        yield from (
            (law, body.args[1:]) for law in ("convex_power", "concave_power", "negative_power")
        )


def _shapes(space: Space) -> Iterator[tuple[Node, Node]]:
    """(that f is convex or concave, x) for each f(x) at hand."""
    convex_exp, concave_log = LAWS["exp_and_log"].statement()[1]
    yield from ((convex_exp, t.args[0]) for t in space.having("exp"))
    yield from ((convex_exp, t.args[1]) for t in space.having("pow") if t.args[0].op == "e")
    yield from ((concave_log, t.args[0]) for t in space.having("log"))
    powers = [(t.args[0], t.args[1]) for t in space.having("pow")]
    powers += [(t.args[0], number(Fraction(1, 2))) for t in space.having("sqrt")]
    powers += [(t.args[1], number(-1)) for t in space.having("div")]
    for base, power in powers:
        value = rational(power)
        if value is None:
            laws = ["convex_power", "concave_power"]
        elif value < 0:
            laws = ["negative_power"]
        else:
            laws = ["concave_power" if value < 1 else "convex_power"]
        if value not in (1, 2) and base.op != "e":
            yield from ((LAWS[law].statement(power)[1][0], base) for law in laws)
    for fact in space.stated("convex", "concave", "strongly_convex"):
        function = fact.statement.args[0]
        shape = (
            node("convex", function) if fact.statement.op == "strongly_convex" else fact.statement
        )
        yield from ((shape, x) for x in points_of(space, function))


def _means(space: Space, term: Node) -> Iterator[tuple[Node, Node]]:
    """Totals of weights and of values, where the term is the total of their products."""
    for total in as_one_total(space, term):
        operator = Totalling.of(space, total)
        yield from weightings(space, total)
        if mass := operator.mass(space):
            yield _normalised(operator.applied(lambda _: ONE), total, as_node(mass))


def _normalised(weights: Node, values: Node, mass: Node) -> tuple[Node, Node]:
    """The weights divided by their total, and the values multiplied by it."""
    if mass is ONE:
        return weights, values
    return total_of(lambda w: w / mass, weights), total_of(lambda x: mass * x, values)


def jensen(space: Space) -> None:
    if not space.having(*LINEAR_OPERATORS):
        return
    found = 0
    for shape, argument in _shapes(space):
        if found >= MAX_MEANS:
            return
        with suppress(*UNUSABLE):
            for weights, values in _means(space, argument):
                found += 1
                space.offer(
                    "jensen", shape, *_normalised(weights, values, space.algebra.normal(weights))
                )


def _root(total: Node) -> Node | None:
    """The total of x, for a total of x^2 or |x|^2."""

    def root(body: Node) -> Node:
        if body.op == "pow" and rational(body.args[1]) == 2:
            inside = body.args[0]
            return (
                inside.args[0]
                if inside.op == "norm" and inside.args[0].sort.kind == "vector"
                else inside
            )
        plain = algebra_for(())
        ((powers, _), c), *others = plain.form(body).items()
        if others or c != 1 or any(k % 2 and a.op not in ("indicator", "exp") for a, k in powers):
            return node("sqrt", body)
        halves = {a: k if a.op == "indicator" else Fraction(k) / 2 for a, k in powers}
        return as_node(plain.monomial(halves))

    with suppress(*UNUSABLE, ValueError):
        return total_of(root, total)
    return None


def _is_square(root: Node) -> bool:
    return root.args[0].op != "sqrt"


def cauchy_schwarz(space: Space) -> None:
    """It wins `(E X)^2 <= E[X^2]` and `sum(a_i b_i) <= sqrt(sum(a_i^2)) sqrt(sum(b_i^2))`."""
    totals = [t for t in space.having(*LINEAR_OPERATORS) if t.sort == REAL]
    totals += [node("expectation", node("indicator", *t.args)) for t in space.having("probability")]
    if not space.having(*LINEAR_OPERATORS, "variance"):
        return
    squared = [t.args[0] for t in space.having("pow") if rational(t.args[1]) == 2]
    squared = [t.args[0] if t.op in ("norm", "abs") else t for t in squared]
    forms = space.forms()
    for powers, _ in dict.fromkeys(m for form in forms for m in form):
        squared += [a.args[0] if a.op == "norm" else a for a, k in powers if k == 2]
    means = [
        total
        for term in dict.fromkeys(squared)
        if term.sort.kind != "matrix"
        for total in as_one_total(space, term)
    ]
    spread = [t.args[0] for t in space.having("variance")]
    simple = [x for x in spread if x.op not in ("add", "sub")][:3]
    spread += [z for x, y in combinations(simple, 2) for z in (x - y, x + y)]
    means = [*(node("expectation", x) for x in spread), *means]
    for total in list(dict.fromkeys(means))[:MAX_MEANS]:
        operator = Totalling.of(space, total)
        if operator.mass(space):
            space.offer("mean_square", operator.applied(lambda _: ONE), total)
        for weights, values in weightings(space, total):
            space.offer("mean_square", weights, values)
    for term in space.having("covariance"):
        centred = [node("expectation", x - node("expectation", x)) for x in term.args]
        space.offer("cauchy_schwarz_for_totals", *centred)
    own = forms[: max(len(space.seeds), 1)]
    if any(_degree_in_totals(powers) not in (0, 1) for form in own for powers, _ in form):
        _offer_pairs(space, totals)


def _degree_in_totals(powers: Powers) -> Exponent:
    inside = [k for atom, k in powers if any(t.op in LINEAR_OPERATORS for t in ground_terms(atom))]
    return sum(inside) if len(inside) < 2 else 2


def _offer_pairs(space: Space, totals: list[Node]) -> None:
    distinct = list({space.algebra.normal(t): t for t in reversed(totals)}.values())[::-1]
    roots = [root for total in distinct[: 2 * MAX_TOTALS] if (root := _root(total))]
    roots.sort(key=lambda root: not _is_square(root))
    for s, t in combinations(roots[:MAX_TOTALS], 2):
        if (
            _is_square(s) == _is_square(t)
            and Totalling.of(space, s) == Totalling.of(space, t)
            and s.sort.kind == t.sort.kind
        ):
            with suppress(*UNUSABLE):
                space.offer("cauchy_schwarz_for_totals", s, t)
                sizes = [
                    total_of(partial(node, "abs" if x.sort == REAL else "norm"), x) for x in (s, t)
                ]
                space.offer("cauchy_schwarz_for_totals", *sizes)
    _offer_holder(space)


def _offer_holder(space: Space) -> None:
    """For a product of two powers of totals whose exponents add up to 1."""
    for product in space.having("mul"):
        if all(f.op == "pow" and f.args[0].op in LINEAR_OPERATORS for f in product.args):
            shares = [f.args[1] for f in product.args]
            if space.form(shares[0] + shares[1]) == {((), ()): fmpq(1)} or any(
                s.free for s in shares
            ):
                with suppress(*UNUSABLE):
                    roots = [
                        total_of(partial(_power_of_size, share=f.args[1]), f.args[0])
                        for f in product.args
                    ]
                    space.offer(
                        "holder_for_totals", *roots, *(space.algebra.normal(1 / s) for s in shares)
                    )


def _power_of_size(body: Node, share: Node) -> Node:
    """body^share, for a body that is a power of a size."""
    if body.op == "pow":
        size = body.args[0] if body.args[0].op == "abs" else node("abs", body.args[0])
        return size ** algebra_for(()).normal(body.args[1] * share)
    return body**share
