"""Sums and products over ranges: counting, shifting, trimming and exchanging; and extremes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import permutations

from flint import fmpq

from boundkit.objects.binding import at, bind, is_finite
from boundkit.objects.domains import EXTREMES, rational
from boundkit.objects.laws import LAWS
from boundkit.objects.laws.totals import total_of
from boundkit.objects.nodes import Node, Symbol, node, number, rebuilt, subterms
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.polynomials import UNIT, letter, value_of
from boundkit.objects.normal.totals import linear_places
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import INSTANCES, UNUSABLE, Established
from boundkit.prover.objects.matching import ground_terms, match, replaced, same, triggers
from boundkit.prover.objects.offers.lifting import as_one_total
from boundkit.prover.objects.space import Space, atoms_of, is_explicit_real

MAX_PEELED, MAX_TOTALS, MAX_POINTS = 3, 24, 3
_INDEX = Symbol("#k")


def _live(space: Space, *ops: str) -> list[Node]:
    """The atoms with these operations that normal forms have now, the goal's first."""
    atoms = ground_terms(*(atom for form in space.forms() for atom in atoms_of(form)))
    return [atom for atom in atoms if atom.op in ops][:MAX_TOTALS]


def _over_ranges(space: Space) -> list[Node]:
    if not space.having("sum", "product", "expectation", "variance"):
        return []
    return [
        t
        for t in _live(space, "sum", "product")
        if t.args[2].op == "range" and is_finite(t.args[2])
    ]


def counts(space: Space) -> None:
    domains = [t.args[-1] for t in space.having("sum", "size", "product")]
    for domain in dict.fromkeys(map(space.algebra.normal, domains)):
        if domain.op == "range" and is_finite(domain):
            space.establish("count", *domain.args)


def _offsets(total: Node) -> list[int]:
    """Each c for which something unknown is taken at the index plus c."""
    (key,) = letter(_INDEX())
    places = [a for t in subterms(at(total, _INDEX())) if t.op == "symbol" for a in t.args]
    forms = [algebra_for(()).form(a) for a in places if _INDEX in a.free and a.sort == REAL]
    constants = [form.get(UNIT, fmpq(0)) for form in forms if form.get(key) == 1]
    return [int(c.p) for c in constants if c.q == 1] or [0]


def _offset(total: Node) -> int:
    return min(_offsets(total))


def _apart(space: Space, a: Node, b: Node) -> int | None:
    """a - b, if that is a small integer."""
    value = value_of(space.form(a - b))
    return int(value.p) if value is not None and value.q == 1 and abs(value) <= MAX_PEELED else None


def _body(space: Space, total: Node, shift: int = 0) -> object:
    return total.op, space.algebra.normal(at(total, _INDEX() - shift))


def align(space: Space) -> None:
    """Shift sums of one sequence to the same index, and trim nearby ranges to what they share.

    It wins `sum(D_t - D_(t+1), t, 1, T) = D_1 - D_(T+1)`.
    """
    for _ in range(2 * MAX_PEELED):
        totals = _over_ranges(space)
        if not (_shift(space, totals) or _trim(space, totals)):
            return
        space.refresh()


def _shift(space: Space, totals: list[Node]) -> bool:
    families: dict[object, list[tuple[int, Node]]] = defaultdict(list)
    for total in totals:
        families[_body(space, total, offset := _offset(total))].append((offset, total))
    changed = False
    for family in families.values():
        least = min(offset for offset, _ in family)
        for offset, total in family:
            if offset != least:
                changed |= space.establish("reindex", total, number(offset - least), only=0)
    if changed:
        return True
    for s, t in permutations(totals, 2):  # ranges of one length, whose starts are far apart
        if s.op == t.op and s.key > t.key and s.args[2] is not t.args[2]:
            (low, high), (start, end) = s.args[2].args, t.args[2].args
            if not space.form(high - low - end + start) and _apart(space, low, start) is not None:
                related = any(symbol.arguments for symbol in s.free & t.free)
                if related and _apart(space, low, start):
                    mover, other = (s, t) if _offset(s) >= _offset(t) else (t, s)
                    shift = _apart(space, other.args[2].args[0], mover.args[2].args[0]) or 0
                    if _offset(mover) - shift == _offset(other) and space.establish(
                        "reindex", mover, number(shift), only=0
                    ):
                        return True
    return False


def _trim(space: Space, totals: list[Node]) -> bool:
    changed = False
    for total in totals:
        low, high = total.args[2].args
        if (length := _apart(space, high, low)) is not None:
            law = "empty_range" if length < 0 else "end_terms"
            changed |= space.establish(law, total, only=0)
            continue
        for other in totals:
            later, earlier = (
                _apart(space, other.args[2].args[0], low),
                _apart(space, high, other.args[2].args[1]),
            )
            if later is not None and earlier is not None and (later > 0 or earlier > 0):
                changed |= space.establish("end_terms", total, only=0 if later > 0 else 1)
                break
    return changed


def rearrangements(space: Space) -> None:
    """Split a range where another ends, reverse or exchange sums, and keep only some terms."""
    sums = _live(space, "sum") if space.having("sum", "expectation") else []
    ranged = [t for t in sums if t.args[2].op == "range" and is_finite(t.args[2])]
    for s, t in permutations(sums, 2):
        with suppress(*UNUSABLE):
            if s.args[2] is not t.args[2] and s.args[1].sort.kind == t.args[1].sort.kind:
                _offer_related(space, s, t, ranged=s in ranged and t in ranged)
            elif s in ranged and s.key < t.key:
                _offer_mirror(space, s, t)
    own = [t for t in atoms_of(space.target) if t in ranged]
    if not space.equations_only:
        for s, t in permutations(own, 2):
            if _offset(s) == _offset(t) and (lead := max(_offsets(s)) - max(_offsets(t))) > 0:
                space.offer("reindex", s, number(lead), only=0)  # summation by parts
    for total in dict.fromkeys([*sums, *space.having("sum")]):
        with suppress(*UNUSABLE):
            _offer_exchange(space, total)
            if total.sort == REAL and (space.goal is None or space.goal.op != "="):
                for point in _points(space, total)[:MAX_POINTS]:
                    space.offer("term_below_sum", total, point)
            for point in _single_terms(space, total):
                space.offer("one_term", total, point)


def potentials(space: Space) -> None:
    """A term at the first index of a sum may be what a recurrence makes telescope.

    It wins the regret bound of online gradient descent, by `|x_t - u|^2`.
    """
    if space.goal is None or not any(f.statement.args[0].op == "=" for f in space.stated("forall")):
        return
    written = list(ground_terms(space.goal))
    for domain in dict.fromkeys(
        t.args[2] for t in written if t.op == "sum" and t.args[2].op == "range"
    ):
        low, high = domain.args
        firsts = [t for t in written if t.op == "symbol" and t.args and same(t.args[-1], low)]
        if firsts and is_finite(domain):
            first = firsts[0]
            squares = [t for t in written if t.op == "pow" and first in subterms(t.args[0])]
            for term in (squares or [first])[:2]:
                space.note(
                    bind("sum", domain, partial(_at_next, term, first)), _at_next(term, first, high)
                )


def _at_next(term: Node, member: Node, index: Node) -> Node:
    return replaced(term, member, rebuilt(member, (*member.args[:-1], index + 1)))


def closed_forms(space: Space) -> None:
    """Geometric sums, and sums of powers, telescope."""
    for size in space.having("size"):
        if size.args[0].op == "range" and size in atoms_of(space.target):
            space.offer("count", *size.args[0].args)  # that its ends are in order takes laws
    for total in _over_ranges(space):
        body, index, domain = total.args
        if total.op == "sum" and is_explicit_real(total):
            degree = rational(body.args[1]) if body.op == "pow" and body.args[0] is index else None
            ratio = space.algebra.normal(at(total, _INDEX() + 1) / at(total, _INDEX()))
            if body.op == "exp" and _INDEX not in ratio.free:
                if not space.establish("geometric", total, ratio):  # the ratio may be 1
                    space.offer("telescope", total)
            elif body is index or degree in (2, 3):
                for power in range(2, int(degree or 1) + 2):
                    space.offer("telescope", node("sum", index**power, index, domain))


def _offer_related(space: Space, s: Node, t: Node, *, ranged: bool) -> None:
    index = Symbol("#k", s.args[1].sort)()
    alike = not space.form(at(s, index) - at(t, index)) if s.sort == t.sort else False
    if ranged and alike:
        (low, high), (start, end) = s.args[2].args, t.args[2].args
        if not space.form(low - start):
            space.offer("split", s, end)
        elif not space.form(high - end):
            space.offer("split", s, start - 1)
    if ranged and not alike and s.sort == t.sort:
        shift = space.algebra.normal(t.args[2].args[0] - s.args[2].args[0])
        if not space.form(at(s, index - shift) - at(t, index)):
            space.offer("reindex", s, shift, only=0)
        _offer_mirror(space, s, t)
    if alike and s.sort == REAL:
        space.offer("part_below_sum", s, t.args[2])
    if t.args[2].op == "such_that" and t.args[2].args[2] is s.args[2]:
        space.offer("restriction", node("sum", *t.args[:2], s.args[2]), t.args[2])


def _offer_mirror(space: Space, s: Node, t: Node) -> None:
    centre = space.algebra.normal(t.args[2].args[0] + s.args[2].args[1])
    if s.sort == t.sort and not space.form(at(s, centre - _INDEX()) - at(t, _INDEX())):
        space.offer("reindex", s, centre, only=1)


def _offer_exchange(space: Space, total: Node) -> None:
    for inner, hole in linear_places(total.args[0], ("sum",)):
        if inner.args[1].symbol in hole(Symbol("#", inner.sort)()).free:
            continue
        nested = node("sum", node("sum", hole(inner.args[0]), *inner.args[1:]), *total.args[1:])
        domain, index = inner.args[2], total.args[1]
        if index.symbol not in domain.free:
            space.offer("exchange", nested)
        elif domain.op == "range" and index.symbol not in domain.args[0].free:
            offset = algebra_for(()).normal(domain.args[1] - index)
            if index.symbol not in offset.free:
                space.offer("exchange_in_triangle", nested, domain.args[0], offset)
        elif domain.op == "range" == total.args[2].op and domain.args[1] is total.args[2].args[1]:
            _offer_square(space, nested)
        return


def _offer_square(space: Space, triangle: Node) -> None:
    """A square of terms is its diagonal and two triangles, of which one is turned over."""
    domain = triangle.args[2]
    low, high = domain.args

    def row(i: Node, start: Node, end: Node) -> Node:
        return bind("sum", node("range", start, end), partial(at, at(triangle, i)))

    square = bind("sum", domain, lambda i: row(i, low, high))
    parts = bind(
        "sum", domain, lambda i: row(i, low, i - 1) + at(at(triangle, i), i) + row(i, i + 1, high)
    )
    space.offer("same_terms", square, parts)
    space.offer("exchange_in_triangle", square, low, number(-1))
    space.offer("exchange_in_triangle", _transposed(square), low, number(-1))


def _transposed(square: Node) -> Node:
    domain = square.args[2]
    return bind("sum", domain, lambda i: bind("sum", domain, lambda j: at(at(square, j), i)))


def _points(space: Space, total: Node) -> list[Node]:
    """The indices at which a part of the body is at hand."""
    x = Symbol("#k", total.args[1].sort)
    found = [
        values[x]
        for pattern in triggers(at(total, x()), frozenset([x]))
        for term in space.heads.get((pattern.op, pattern.leaf), ())
        if (values := match(pattern, term, frozenset([x]), {}))
    ]
    return list(dict.fromkeys(found))


def _single_terms(space: Space, total: Node) -> Iterator[Node]:
    """The indices that an indicator in the body, or a hypothesis, sets apart from the others."""
    index = total.args[1]
    sources = [total.args[0], *(fact.statement for fact in space.stated("forall"))]
    for part in subterms(*sources):
        if part.op in ("=", "!=") and part.args[0].is_variable and part.args[1].is_variable:
            for side in part.args:
                if side in space.terms and side.sort == index.sort and side is not index:
                    yield side


def products(space: Space) -> None:
    totals = list(dict.fromkeys(space.having("product")))[: MAX_POINTS + 1]
    logarithmic = (
        space.context.mentions("log")
        or space.context.mentions("exp")
        or space.context.mentions("e")
    )
    for total in totals:
        if logarithmic or space.stated("forall"):
            space.establish("product_of_positives", total, rewrite=logarithmic)
        space.offer("product_comparison", total, total, only=0)
        for bound in (number(1), *_constant_bounds(space, total)):
            constant = total_of(lambda _, bound=bound: bound, total)
            space.offer("product_comparison", total, constant, only=1)
            space.offer("constant_product", constant, bound, sure=True)
            space.offer("constant_product", total, bound)
    for s, t in permutations(totals, 2):
        space.offer("product_comparison", s, t, only=1)
        if s.key < t.key:
            space.offer("product_of_products", s, t)
            space.offer("same_terms", s, t)
    if totals:
        for term in space.having("exp"):
            for factors in as_products(space, term):
                space.offer("product_of_positives", factors)
                for total in totals:
                    space.offer("product_comparison", total, factors, only=1)


def as_products(space: Space, exponential: Node) -> list[Node]:
    """The exponential of a sum as a product of exponentials."""
    sums = [t for t in as_one_total(space, exponential.args[0]) if t.op == "sum"]
    return [node("product", node("exp", t.args[0]), *t.args[1:]) for t in sums]


def _constant_bounds(space: Space, product: Node) -> list[Node]:
    """The bases of the powers whose exponent is the number of factors."""
    domain = product.args[2]
    count = domain.args[1] - domain.args[0] + 1 if domain.op == "range" else node("size", domain)
    return [t.args[0] for t in space.having("pow") if not space.form(t.args[1] - count)]


def extremes(space: Space) -> None:
    """That a maximum is at least each value, as a fact for all values."""
    for term in space.having(*EXTREMES):
        if space.is_new("extreme", term):
            bounds = bind("forall", term.args[2], partial(_bounded, term))
            space.add(Established(bounds, partial(_each_bounded, space, term, bounds)))


def _bounded(extreme: Node, x: Node) -> Node:
    return LAWS["extreme_bounds"].statement(extreme, x)[1][0]


def _each_bounded(space: Space, extreme: Node, bounds: Node) -> Inference | None:
    x, inner = space.context.member(extreme.args[2])
    shown = at(bounds, x)
    inner.keep(
        Established(shown, partial(inner.by_law, shown, "extreme_bounds", (extreme, x), INSTANCES))
    )
    return space.context.prove(bounds, INSTANCES)
