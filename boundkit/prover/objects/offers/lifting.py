"""Comparing sums, integrals and expectations by their terms.

`lift` goes forward: whatever is known of the k-th term is summed. `gather` goes backward: the
goal's totals are made one, whose terms are then to be shown >= 0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce

from flint import fmpq

from boundkit.objects.binding import (
    at,
    bind,
    equal,
    is_determined,
    is_finite,
    is_limit_of_sums,
    is_random,
    renamed,
)
from boundkit.objects.nodes import ONE, ZERO, Node, Symbol, node, substitute, zero
from boundkit.objects.normal import Form, algebra_for
from boundkit.objects.normal.algebra import gap
from boundkit.objects.normal.matrices import LINEAR_OPERATORS
from boundkit.objects.normal.polynomials import UNIT, as_node, minus, scaled, value_of
from boundkit.objects.normal.reals import is_never_negative
from boundkit.objects.normal.totals import Hole, linear_places
from boundkit.objects.sorts import BINDER_RULES, REAL, TRUTH
from boundkit.prover.objects.context import INSTANCES, LAWFUL, UNUSABLE, Established, ProofContext
from boundkit.prover.objects.offers.reals import remainders
from boundkit.prover.objects.products import MAX_LEVEL, GapProduct, Products
from boundkit.prover.objects.space import Space, atoms_of, is_explicit_real

MAX_OPERATORS, MAX_SEEDS, MAX_LIFTED, MAX_NESTING = 3, 14, 45, 4
MAX_LIFTS = 2  # within each other
OPENED = (*LINEAR_OPERATORS, "probability")


@dataclass(frozen=True)
class Totalling:
    """A sum over one domain, or the like: a total without its body."""

    op: str
    rest: tuple[Node, ...]  # the domain, or the condition

    @staticmethod
    def of(space: Space, total: Node) -> Totalling:
        if total.op in BINDER_RULES:
            return Totalling(total.op, (space.algebra.normal(total.args[2]),))
        return Totalling(total.op.replace("probability", "expectation"), total.args[1:])

    def applied(self, body: Callable[[Node], Node]) -> Node:
        if self.op in BINDER_RULES:
            return bind(self.op, self.rest[0], body)
        return node(self.op, body(ZERO), *self.rest)

    def inside(self, context: ProofContext) -> tuple[Node, ProofContext]:
        """A typical index, and what is known of it."""
        if self.op in BINDER_RULES:
            return context.member(self.rest[0])
        return ZERO, context.at_any_outcome()

    def takes_in(self, term: Node) -> bool:
        """Whether the term is a constant for this operator."""
        known = [given for given in self.rest if given.sort != TRUTH]
        return self.op in BINDER_RULES or is_determined(term, known)

    def mass(self, space: Space) -> Form | None:
        """The operator's value at 1, if that is finite."""
        if self.op == "sum" and not is_finite(self.rest[0]):
            return None
        form = space.form(self.applied(lambda _: ONE))
        return None if any(atom.op == "integral" for atom in atoms_of(form)) else form


def body_of(total: Node, index: Node) -> Node:
    if total.op in BINDER_RULES:
        return at(total, index)
    return node("indicator", total.args[0]) if total.op == "probability" else total.args[0]


def summands(term: Node) -> list[Node]:
    """Terms that add up to this one, with its products spread over sums that hold totals."""
    op, args = term.op, term.args
    if op in ("add", "sub"):
        return [*summands(args[0]), *(t if op == "add" else -t for t in summands(args[1]))]
    if op == "neg":
        return [-t for t in summands(args[0])]
    if op in ("mul", "div") and len(parts := summands(args[0])) > 1 and _has_total(parts):
        return [t for part in parts for t in summands(node(op, part, args[1]))]
    if op == "mul" and len(parts := summands(args[1])) > 1 and _has_total(parts):
        return [args[0] * part for part in parts]
    return [term]


def _has_total(parts: list[Node]) -> bool:
    return any(next(linear_places(part, OPENED), None) for part in parts)


Opened = dict[Totalling, list[tuple[Node, Hole, Node]]]  # (total, the summand around it, summand)


def opened(space: Space, term: Node) -> tuple[Opened, list[Node]]:
    """For each operator, the summands that are linear in one of its totals; and all summands."""
    found: Opened = {}
    parts = summands(term)
    for part in parts:
        seen = set()
        for total, hole in linear_places(part, OPENED):
            operator = Totalling.of(space, total)
            if operator not in seen and operator.takes_in(hole(Symbol("#", total.sort)())):
                seen.add(operator)
                found.setdefault(operator, []).append((total, hole, part))
    return found, parts


def _added(parts: list[Node], like: Node) -> Node:
    return reduce(lambda a, b: a + b, parts) if parts else zero(like.sort)


def _one_total(
    operator: Totalling, places: list[tuple[Node, Hole, Node]], extra: list[Node]
) -> Node:
    def body(index: Node) -> Node:
        return _added([*(hole(body_of(t, index)) for t, hole, _ in places), *extra], places[0][2])

    return operator.applied(body)


def _absorbed(space: Space, operator: Totalling, rest: list[Node]) -> list[Node] | None:
    """The other summands as a constant term of the total."""
    if not rest:
        return []
    mass = operator.mass(space)
    if not mass or not all(map(operator.takes_in, rest)):
        return None
    if value_of(mass) == 1:
        return rest
    form = space.algebra.times(space.algebra.power(mass, -1), space.form(_added(rest, rest[0])))
    return [as_node(form, rest[0].sort)]


def as_one_total(space: Space, term: Node) -> Iterator[Node]:
    """Totals that are equal to the term."""
    for spelling in dict.fromkeys((term, space.algebra.normal(term))):
        found, parts = opened(space, spelling)
        for operator, places in found.items():
            rest = [part for part in parts if all(part is not place[2] for place in places)]
            if (extra := _absorbed(space, operator, rest)) is not None:
                yield _one_total(operator, places, extra)
                return


def as_total_of(space: Space, operator: Totalling, term: Node) -> Node | None:
    """The term as a total of this kind, whether or not it has one in it."""
    found, parts = opened(space, term)
    places = found.get(operator, [])
    rest = [part for part in parts if all(part is not place[2] for place in places)]
    if (extra := _absorbed(space, operator, [part for part in rest if space.form(part)])) is None:
        return None
    if not places:
        return operator.applied(lambda _: _added(extra, term))
    return _one_total(operator, places, extra)


def _gathered(space: Space, term: Node) -> Iterator[Node]:
    """Totals that the term exceeds by little or nothing."""
    found, parts = opened(space, term)
    for operator, places in list(found.items())[:MAX_OPERATORS]:
        rest = [part for part in parts if all(part is not place[2] for place in places)]
        if rest and operator in opened(space, space.algebra.normal(_added(rest, term)))[0]:
            continue  # its normal form gathers more
        if (extra := _absorbed(space, operator, rest)) is not None:
            yield _one_total(operator, places, extra)
        if rest and operator.op in BINDER_RULES and (mass := operator.mass(space)):
            counted = [
                part
                for part in rest
                if not set(atoms_of(mass)).isdisjoint(atoms_of(space.form(part)))
            ]
            if counted and counted != rest and (extra := _absorbed(space, operator, counted)):
                yield _one_total(operator, places, extra)
        if rest and len(places) > 1:
            yield _one_total(operator, places, [])


def gather(space: Space) -> None:
    """It wins Markov's inequality, and `sum(log(x_i)) <= sum(x_i - 1)`."""
    goal = space.goal
    if goal is None or not goal.args or len(space.context.assumed) > 2 * MAX_NESTING:
        return
    kind, difference = gap(goal)
    # Equations for totals would hide them, so here they serve to cancel other terms instead.
    kept = [f.statement for f in space.given if not _is_about_total(f.statement)]
    algebra = algebra_for(tuple(kept))
    rows = []
    for fact in space.stated("<", "<=", ">", ">=", "="):
        with suppress(*UNUSABLE):
            if fact.sure and not fact.by_law and fact.statement.args[0].sort == REAL:
                relation, other = gap(fact.statement)
                form = algebra.form(other)
                if any(atom.op in LINEAR_OPERATORS for atom in atoms_of(form)):
                    rows.append(GapProduct(form, relation, (fact,)))
    forms = remainders(space, algebra.form(difference), rows) if kind != "=" else []
    spellings = [difference, as_node(space.target, difference.sort), *map(as_node, forms)]
    seen = set()
    for spelling in dict.fromkeys(spellings):
        with suppress(*UNUSABLE):
            for total in _gathered(space, spelling):
                if (key := algebra.with_normal_parts(total)) not in seen:
                    seen.add(key)
                    nothing = Totalling.of(space, total).applied(lambda _: zero(difference.sort))
                    law = "same_terms" if kind == "=" else "comparison"
                    space.offer(law, nothing, total, depth=space.depth)
                    if kind == ">":
                        ones = Totalling.of(space, total).applied(lambda _: ONE)
                        space.offer("positive_mean", ones, total, depth=space.depth)
    if kind == ">":
        _positive_means(space, difference)
    left, right = goal.args
    if kind == "=" and left.op == right.op and left.op in (*BINDER_RULES, "expectation"):
        space.offer("same_terms", left, right, depth=space.depth)


def _positive_means(space: Space, term: Node) -> None:
    for total in as_one_total(space, term):
        for weights, values in weightings(space, total):
            space.offer("positive_mean", weights, values)


def weightings(space: Space, total: Node) -> Iterator[tuple[Node, Node]]:
    """Totals of w and of x, where the body is w*x and the total of w is at hand."""
    operator, index = Totalling.of(space, total), Symbol("#w", REAL)()
    if total.op in BINDER_RULES:
        index = Symbol("#w", total.args[1].sort)()
    plain = algebra_for(())
    body = plain.form(body_of(total, index))
    shared = dict(plain.content(body)[0]) if body else {}
    for other in space.having(total.op)[:MAX_SEEDS]:
        if other.sort == REAL and Totalling.of(space, other) == operator:
            form = plain.form(body_of(other, index))
            if len(form) == 1 and (powers := next(iter(form))[0]):
                divides = all(0 < k <= shared.get(atom, 0) for atom, k in powers)
                if divides and body.keys() != form.keys():
                    values = as_node(plain.times(body, plain.power(form, -1)), total.sort)
                    parts = partial(body_of, other), partial(_at, values, index)
                    yield operator.applied(parts[0]), operator.applied(parts[1])


def _is_about_total(statement: Node) -> bool:
    return (
        statement.op == "="
        and statement.args[0].op in OPENED
        and statement.args[0].sort == REAL
        and statement.args[0].args[0].op != "number"
        and not _is_alignment(statement)
    )


def _is_alignment(statement: Node) -> bool:
    left, right = statement.args
    return left.op == "sum" and any(t.op == "sum" for t in summands(right))


def _seeds(space: Space) -> dict[Totalling, list[Callable[[Node], Node]]]:
    """For each operator, the bodies of its totals in the goal and in the facts."""
    found: dict[Totalling, list[Callable[[Node], Node]]] = {}
    forms = space.forms()
    parts = dict.fromkeys(
        as_node({(((atom, k if atom.op == "norm" and k == 2 else 1),), ()): fmpq(1)})
        for form in forms
        for powers, _ in form
        for atom, k in powers
    )
    for part in (*parts, *space.having(*OPENED)):
        for total, hole in linear_places(part, OPENED):
            operator = Totalling.of(space, total)
            if operator.takes_in(hole(Symbol("#", total.sort)())):
                found.setdefault(operator, []).append(partial(_filled, total, hole))
    return found


def _filled(total: Node, hole: Hole, index: Node) -> Node:
    return hole(body_of(total, index))


def lift(space: Space, grow: Callable[[Space], None]) -> None:
    """It wins `sum(w_i x_i) <= sum(w_i y_i)` for `w_i >= 0` and `x_i <= y_i`."""
    if len(space.context.assumed) > MAX_NESTING or space.nesting >= MAX_LIFTS:
        return
    for operator, bodies in list(_seeds(space).items())[:MAX_OPERATORS]:
        index, context = operator.inside(space.context)
        seeds = list(dict.fromkeys(body(index) for body in bodies))[:MAX_SEEDS]
        if space.is_new("lifted", grow, operator, *seeds):
            with suppress(*UNUSABLE):
                inner = Space(context, None, min(space.depth, LAWFUL), seeds)
                inner.equations_only, inner.nesting = space.equations_only, space.nesting + 1
                grow(inner)
                _lift_rows(space, operator, index, inner)


def _lift_rows(space: Space, operator: Totalling, index: Node, inner: Space) -> None:
    def varies(term: Node) -> bool:
        return (
            index.symbol in term.free
            if operator.op in BINDER_RULES
            else not operator.takes_in(term)
        )

    rows = [row for row in inner.rows() if row.kind == "=" or not space.equations_only]
    products = Products(inner.algebra, [*rows, *inner.identities(row.form for row in rows)])
    for seed in inner.seeds:
        form = inner.form(seed)
        if form != space.form(seed) or (is_random(seed) and operator.op not in BINDER_RULES):
            _lift(space, operator, index, inner, equal(seed, as_node(form, seed.sort)), None)
        products.want(form)
        products.want(scaled(form, -1))
    products.close(multiples=True)
    for row in [row for row in rows if any(row.facts == r.facts for r in products.found.values())]:
        products.take((UNIT, row), row, MAX_LEVEL)
    if inner.lawful:
        products.widen()
    # The goal's own search multiplies by constants.
    useful = [
        row
        for row in products.rows()
        if any(map(varies, atoms_of(row.form)))
        and (len(row.facts) != 1 or row in rows or any(map(varies, atoms_of(row.weight))))
    ]
    first = {monomial for seed in inner.seeds for monomial in inner.form(seed)}
    explicit = [row for row in useful if all(map(is_explicit_real, atoms_of(row.form)))]
    useful = [
        row
        for row in useful
        if row not in explicit or any(m in first and m != UNIT for m in row.form)
    ]
    useful.sort(key=lambda row: (not row.sure, products.rank(row)))
    for row in useful[:MAX_LIFTED]:
        words = [word for _, word in row.form if word]
        term = as_node(row.form, words[0][-1].sort if words else REAL)
        if row.facts or (row.weight and not space.equations_only and not is_never_negative(term)):
            relation = node("=" if row.kind == "=" else "<=", zero(term.sort), term)
            if is_limit_of_sums(operator.applied(lambda _: ZERO)) and row.kind != "=":
                # A series is split only into parts that are all unknown, or all explicit.
                known = {
                    m: c
                    for m, c in row.form.items()
                    if all(is_explicit_real(a) or not varies(a) for a in atoms_of({m: c}))
                }
                if not first.issuperset(row.form.keys() - known.keys()):
                    continue  # nothing would show that the other parts exist
                relation = node("<=", as_node(minus(known, row.form)), as_node(known))
            _lift(space, operator, index, inner, relation, row)


def _at(term: Node, index: Node, value: Node) -> Node:
    return term if index is ZERO else substitute(term, {index.symbol: value})


def _lift(
    space: Space,
    operator: Totalling,
    index: Node,
    inner: Space,
    relation: Node,
    row: GapProduct | None,
) -> None:
    """Add the relation between totals that this one between their terms gives."""
    with suppress(*UNUSABLE):
        left, right = (operator.applied(partial(_at, side, index)) for side in relation.args)
        if not space.form(left - right):
            return
        combination = [(row, fmpq(-1 if relation.op == "=" else 1))] if row else []
        fact = Established(relation, partial(inner.linear, relation, combination, inner.given))
        inner.context.shown.setdefault(renamed(relation), fact)
        law = "same_terms" if relation.op == "=" else "comparison"
        space.offer(law, left, right, depth=INSTANCES, sure=row is None or row.sure)
