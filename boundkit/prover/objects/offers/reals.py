"""Absolute values, integers, exponentials and logarithms, and equal arguments."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice, permutations

from flint import fmpq

from boundkit.objects.binding import at_most, bind, equal
from boundkit.objects.domains import EXTREMES
from boundkit.objects.laws import LAWS
from boundkit.objects.nodes import ONE, OO, ZERO, E, Node, everything, node, rebuilt
from boundkit.objects.normal import Form, Monomial
from boundkit.objects.normal.algebra import gap
from boundkit.objects.normal.matrices import LINEAR_OPERATORS
from boundkit.objects.normal.polynomials import as_node, is_compound, minus, scaled, value_of
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import BINDER_RULES, REAL
from boundkit.prover.objects.context import GROUND, INSTANCES, LAWFUL, Established
from boundkit.prover.objects.matching import ground_terms
from boundkit.prover.objects.products import GapProduct
from boundkit.prover.objects.space import SMALL, Space, atoms_of, is_explicit_real

MAX_COMPARED, MAX_PAIRS, MAX_VARIANTS = 5, 8, 4


def integers(space: Space) -> None:
    """A strict inequality between integers has a gap of 1."""
    whole = {symbol for fact in space.stated("integer") for symbol in fact.statement.free}
    for fact in space.stated("<", ">"):
        if fact.sure and fact.statement.free <= whole and fact.statement.size <= SMALL:
            space.establish("positive_integer", gap(fact.statement)[1])
    for power in space.having("pow"):
        base, exponent = power.args
        if exponent.free and exponent.free <= whole and space.form(exponent).get(((), ()), 0) >= 1:
            if space.algebra.sign(space.form(base)) != ">":
                space.establish("next_power", base, space.algebra.normal(exponent - 1))


def two_values(space: Space) -> None:
    """From `x = a or x = b`, that `(x - a)*(x - b) = 0`, which can be summed."""
    for fact in space.stated("or"):
        options = fact.statement.args
        equations = len(options) == 2 and all(
            p.op == "=" and p.args[0].sort == REAL for p in options
        )
        if equations and fact.sure and not space.context.opened and space.is_new("values", fact):
            product = equal(gap(options[0])[1] * gap(options[1])[1], 0)
            space.add(Established(product, partial(space.context.prove, product, LAWFUL)))


def both_sides(space: Space) -> None:
    """From a stated `|u| <= b`, that `u <= b` and `-u <= b`; and that `min(a, b) <= a`."""
    for fact in space.stated("<=", ">=", "<", ">"):
        op, sides = fact.statement.op, fact.statement.args
        size, bound = sides if op[0] == "<" else sides[::-1]
        if size.op == "abs" and fact.sure and not fact.by_law and space.is_new("both sides", fact):
            for side in LAWS["absolute_value"].statement(*size.args)[1]:
                law = Established(
                    side, partial(space.context.by_law, side, "absolute_value", size.args, GROUND)
                )
                statement = node(op.replace(">", "<"), side.args[0], bound)
                step = Inference(
                    statement, "linear", (ONE, node("and", side), ONE, node("and", fact.statement))
                )
                space.add(
                    Established(statement, partial(space.context.by_algebra, step, [law, fact], []))
                )
    for term in space.having("min", "max"):
        space.offer("absolute_value", term.args[0] - term.args[1])


def exponents_of_facts(space: Space) -> None:
    """From `exp(u) <= exp(v)`, that `u <= v`; and the same for `<`."""
    for fact in space.stated("<=", ">=", "<", ">"):
        op, sides = fact.statement.op, fact.statement.args
        small, large = map(exponent_of, sides if op[0] == "<" else sides[::-1])
        if small and large and fact.sure and not fact.by_law and space.is_new("exponents", fact):
            statement = node(op.replace(">", "<"), small, large)
            space.add(Established(statement, partial(_by_exponents, space, statement, fact)))


def exponent_of(term: Node) -> Node | None:
    return term.args[-1] if term.op == "exp" or (term.op == "pow" and term.args[0] is E) else None


def _by_exponents(space: Space, statement: Node, fact: Established) -> Inference | None:
    context, (small, large) = space.context, statement.args
    if statement.op == "<=":
        powers = node("exp", small), node("exp", large)
        (shown,) = LAWS["log_increasing"].statement(*powers)[1]
        step = context.by_law(
            shown, "log_increasing", powers, GROUND, [space.restated(at_most(*powers), fact)]
        )
        return step and context.follows(statement, [context.proved(step)])
    (otherwise,), (shown,) = LAWS["exp_increasing"].statement(large, small)
    step = context.assuming(otherwise).by_law(shown, "exp_increasing", (large, small), GROUND)
    step = context.discharged(otherwise, step)
    return step and context.follows(statement, [fact, context.proved(step)])


def absolute_values(space: Space) -> None:
    bounded = [f.statement.args[0] for f in space.stated("<=") if f.by_law == "cauchy_schwarz"]
    for term in (*space.having("abs"), *bounded):
        if term.op == "abs":
            space.offer("absolute_value", term.args[0])


def reciprocals(space: Space) -> None:
    own = space.forms()[: len(space.seeds)]
    under = dict.fromkeys(a for form in own for powers, _ in form for a, k in powers if k == -1)
    positive = [atom for atom in under if space.algebra.atom_sign(atom) == ">"]
    for x, y in permutations(positive[:MAX_COMPARED], 2):
        if x.free & y.free or is_compound(x) or is_compound(y):
            space.establish("reciprocals", x, y)


def _exponents(space: Space) -> list[Node]:
    """The whole exponent of each monomial that has one, the goal's first."""
    found = []
    for form in space.forms():
        for powers, _ in form:
            if part := tuple((a, k) for a, k in powers if a.op == "exp"):
                found.append(as_node({(part, ()): fmpq(1)}).args[0])
    return list(dict.fromkeys(found))[:MAX_COMPARED]


def exponentials(space: Space) -> None:
    """exp and log are increasing, and lie on one side of their tangents."""
    effort = min(space.depth - 1, LAWFUL)
    exponents = _exponents(space)
    for x, y in permutations([*exponents, ZERO], 2):
        space.offer("exp_increasing", x, y, depth=effort)
    for x in exponents:
        space.offer("exp_tangent", x)
    arguments = list(dict.fromkeys(space.algebra.normal(t.args[0]) for t in space.having("log")))
    arguments = [x for x in arguments if x.free][:MAX_COMPARED]
    for x, y in permutations([*arguments, ONE], 2):
        space.offer("log_increasing", x, y, depth=effort)
    for x in arguments:
        space.offer("log_tangent", x)


def logarithms_of_facts(space: Space) -> None:
    """From `2^n <= t`, that `n*log(2) <= log(t)`, if the goal has logarithms or those exponents."""
    wanted = {
        atom for form in space.forms()[: len(space.seeds)] for atom in ground_terms(*atoms_of(form))
    }
    for row in space.rows(sure=True):
        if len(row.form) == 2 and not row.facts[0].by_law and row.kind != "=":
            small, large = (
                as_node({m: abs(c)}) for m, c in sorted(row.form.items(), key=lambda item: item[1])
            )
            if (
                min(row.form.values()) < 0 < max(row.form.values())
                and space.algebra.sign(space.form(small)) == ">"
            ):
                parts = atoms_of(space.form(node("log", large) - node("log", small)))
                if any(
                    a in wanted
                    and (a.op == "log" or "exp" in {b.op for b in atoms_of(row.form)})
                    and a.free
                    for a in parts
                ):
                    space.add(space.restated(at_most(small, large), row.facts[0]))
                    space.offer("log_increasing", small, large)


def congruences(space: Space) -> None:
    """Two applications of one function are equal if their arguments can be shown to be."""
    equated = {
        a
        for row in space.rows(sure=True)
        if row.kind == "=" or space.context.opened
        for a in atoms_of(row.form)
    }
    atoms = [
        t for t in ground_terms(*atoms_of(space.target)) if t.args and t.op not in BINDER_RULES
    ]
    pairs = [
        (s, t)
        for s in atoms
        for t in space.heads.get((s.op, s.leaf), ())
        if s.op not in ("add", "sub", "mul", "div", "neg", "range", *LINEAR_OPERATORS)
        and s.sort.linear
        and len(s.args) == len(t.args)
    ]
    for s, t in islice(_one_argument_apart(space, pairs, equated), MAX_PAIRS):
        place = next(i for i, (a, b) in enumerate(zip(s.args, t.args, strict=True)) if a is not b)
        x, y = s.args[place], t.args[place]

        def around(z: Node, s: Node = s, place: int = place) -> Node:
            return rebuilt(s, (*s.args[:place], z, *s.args[place + 1 :]))

        space.offer("congruence", bind("mapping", everything(x.sort), around), x, y)


def _one_argument_apart(
    space: Space, pairs: list[tuple[Node, Node]], equated: set[Node]
) -> Iterator[tuple[Node, Node]]:
    for s, t in pairs:
        different = [(a, b) for a, b in zip(s.args, t.args, strict=True) if a is not b]
        if len(different) == 1 and different[0][0].sort.kind == different[0][1].sort.kind:
            if different[0][0].sort.linear and space.is_new("congruence", frozenset((s, t))):
                form = space.form(different[0][0] - different[0][1])
                parts = list(ground_terms(*atoms_of(form)))
                totals = sum(p.op in (*LINEAR_OPERATORS, *EXTREMES, "product") for p in parts)
                if value_of(form) is None and (totals > 1 or not equated.isdisjoint(parts)):
                    yield s, t


def _unknowns(monomial: Monomial) -> set[Node]:
    return {atom for atom, _ in monomial[0] if not is_explicit_real(atom)}


def remainders(space: Space, target: Form, rows: list[GapProduct]) -> list[Form]:
    """The goal, and what is left of it once a multiple of a fact has cancelled a monomial."""
    found = [target]
    for row in rows:
        for part, c in row.form.items():
            for monomial, d in target.items():
                shares = _unknowns(part) == _unknowns(monomial)
                if shares and part[1] == monomial[1] and (row.kind == "=" or c * d > 0):
                    if all(
                        space.algebra.power_sign(a, k) == ">" or (a, k) in monomial[0]
                        for a, k in part[0]
                    ):
                        powers = dict(monomial[0])
                        for atom, k in part[0]:
                            powers[atom] = powers.get(atom, 0) - k
                        factor = space.algebra.monomial(powers)
                        if row.kind == "=" or space.algebra.sign(factor):
                            multiple = scaled(space.algebra.times(factor, row.form), d / c)
                            if (rest := minus(target, multiple)) not in found:
                                found.append(rest)
    return sorted(found, key=len)[:MAX_VARIANTS]


def bound_on(space: Space, form: Form, atom: Node) -> tuple[bool, Node] | None:
    """(upper, b): the form being >= 0 says that the atom is at most b, or at least b."""
    own = {m: c for m, c in form.items() if any(a is atom for a, _ in m[0])}
    if len(own) != 1:
        return None
    (((powers, _), c),) = own.items()
    factor = tuple(item for item in powers if item != (atom, 1))
    if len(factor) == len(powers) or space.algebra.powers_sign(factor) != ">":
        return None
    inverse = space.algebra.power({(factor, ()): -c}, -1)
    return c < 0, as_node(space.algebra.times(minus(form, own), inverse))


def isolate(space: Space) -> None:
    """To bound a maximum, bound each value; to bound a logarithm, bound its argument."""
    target = space.target
    wanted = ("log", "lambda_max", "lambda_min", "norm", "p_norm", *EXTREMES)
    if not any(atom.op in wanted for atom in atoms_of(target)):
        return
    rows = [r for r in space.rows(sure=True) if any(a.op in EXTREMES for a in atoms_of(r.form))]
    for form in remainders(space, target, rows):
        for atom in atoms_of(form):
            if atom.op in wanted and (found := bound_on(space, form, atom)):
                _offer_bound(space, atom, *found)
    for s, t in combinations(space.having(*EXTREMES)[:MAX_COMPARED], 2):
        if s.op == t.op and s.args[2] is t.args[2]:
            space.offer("comparison", s, t)
            space.offer("comparison", t, s)


def _offer_bound(space: Space, atom: Node, upper: bool, bound: Node) -> None:
    op, first = atom.op, atom.args[0]
    same_depth = space.depth if space.depth > INSTANCES else GROUND
    if op in EXTREMES and upper == (op in ("maximum", "sup")):
        space.offer("extreme_is_tightest", atom, bound, depth=same_depth)
    elif op == "log" and not is_explicit_real(first):
        other = space.algebra.normal(node("exp", bound))
        space.offer("log_increasing", *((first, other) if upper else (other, first)))
    elif op.startswith("lambda") and upper == (op == "lambda_max"):
        space.offer("largest_eigenvalue" if upper else "least_eigenvalue", first, bound)
    elif op == "norm" and upper and first.sort.kind == "matrix" and len(space.having("norm")) < 4:
        space.offer("least_operator_bound", first, bound)
    elif op == "p_norm" and upper and atom.args[1] is OO:
        space.offer("largest_entry", first, bound)
