"""Squares: those that complete a quadratic, and those of the two sides of an inequality."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from flint import fmpq

from boundkit.objects.binding import at_most
from boundkit.objects.nodes import Node, node
from boundkit.objects.normal import Form, Monomial
from boundkit.objects.normal.polynomials import (
    Exponent,
    Word,
    as_node,
    letter,
    minus,
    scaled,
    total,
    word_of,
)
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import INSTANCES
from boundkit.prover.objects.space import Space, atoms_of

MAX_WRITTEN, MAX_PIVOTS, MAX_FORMS, MAX_TERMS = 5, 4, 6, 8
SQUARED_LAWS = ("", "lipschitz", "lipschitz_gradient", "submultiplicative", "norm_equivalence")
HALF = fmpq(1, 2)


def _offer(space: Space, form: Form, like: Node) -> None:
    if 1 < len(form) <= MAX_TERMS or (form and like.sort != REAL):
        term = as_node(form, like.sort)
        space.offer("square", term if like.sort == REAL else node("norm", term))


def _quadratic(space: Space, form: Form, x: Node) -> tuple[Form, Form]:
    """(a, w): the form is a*x^2 + w*x, or a*|x|^2 + <w, x>, and terms of other kinds."""
    square = x if x.sort == REAL else node("norm", x)
    leading, linear = [], []
    for (powers, _), c in form.items():
        for atom, k in powers:
            rest: Form = {(tuple(item for item in powers if item[0] is not atom), ()): c}
            if atom is square and k == 2:
                leading.append(rest)
            elif atom is x and k == 1:
                linear.append(rest)
            elif atom.op == "inner" and k in (1, 2) and x in atom.args:
                other = atom.args[1] if atom.args[0] is x else atom.args[0]
                rest = space.algebra.times(rest, letter(atom)) if k == 2 else rest
                linear.append(space.algebra.times(rest, {((), word_of(other)): fmpq(1)}))
                break
    return total(leading), total(linear)


def coefficient(form: Form, word: Word) -> Form:
    return {(powers, ()): c for (powers, other), c in form.items() if other == word}


def divided(space: Space, form: Form, divisor: Form) -> Form | None:
    """form/divisor, if that brings in no denominator that might be 0."""
    algebra = space.algebra
    if len(divisor) == 1 and algebra.powers_sign(next(iter(divisor))[0]) == ">":
        return algebra.times(form, algebra.power(divisor, -1))
    quotient: Form = {}
    top = max(divisor, key=_degree)
    for _ in range(2 * MAX_TERMS):
        if not form:
            return quotient
        (powers, word), c = max(form.items(), key=lambda item: _degree(item[0]))
        left = dict(powers)
        for atom, k in top[0]:
            left[atom] = left.get(atom, 0) - k
        if any(k < 0 and algebra.power_sign(a, 1) != ">" for a, k in left.items()):
            return None
        part = {(p, word): d * c / divisor[top] for (p, _), d in algebra.monomial(left).items()}
        quotient, form = total([quotient, part]), minus(form, algebra.times(part, divisor))
    return None


def _over(space: Space, form: Form, divisor: Form) -> Form | None:
    """form/divisor, exactly or with a denominator that is known to be positive."""
    if (quotient := divided(space, form, divisor)) or space.algebra.sign(divisor) != ">":
        return quotient
    return space.algebra.times(form, space.algebra.power(divisor, -1))


def _degree(monomial: Monomial) -> tuple[Exponent, list[tuple[int, Exponent]]]:
    powers, _ = monomial
    return sum(k for _, k in powers), [(atom.key, k) for atom, k in powers]


def _unknowns(form: Form) -> Iterator[Node]:
    for powers, _ in form:
        for atom, k in powers:
            if atom.op == "norm" and k == 2 and atom.args[0].sort.kind == "vector":
                yield atom.args[0]
            elif atom.op == "inner":
                yield from (side for side in atom.args if side.op != "mul")
            if k == 2:
                yield atom


def _complete(space: Space, form: Form, *, repeat: bool) -> None:
    """Offer the square that takes up all terms in one unknown; with `repeat`, go on from there."""
    algebra, rest = space.algebra, form
    for x in list(dict.fromkeys(_unknowns(form)))[: 2 * MAX_PIVOTS]:
        for source in [form] if rest == form else [form, rest]:
            a, w = _quadratic(space, source, x)
            if not w:
                continue
            if (
                not a
                or len(dict.fromkeys(_unknowns(w))) > 0
                or any(p for p, _ in w if x.sort != REAL)
            ):
                if x.sort != REAL and (unit := divided(space, w, a) if a else w):
                    _offer(space, total([letter(x), unit]), x)
            if a and (shift := _over(space, scaled(w, HALF), a)):
                root = total([letter(x), shift])
                _offer(space, root, x)
                if repeat and source is rest:
                    square = (
                        algebra.times(root, root) if x.sort == REAL else algebra.inner(root, root)
                    )
                    rest = minus(rest, algebra.times(a, square))


def completed(space: Space) -> None:
    """It wins Young's inequality, `<u, v> <= e|u|^2/2 + |v|^2/(2e)`."""
    written = [t for t in space.having("norm") if t.args[0].sort.kind == "vector"]
    written += [node("norm", t.args[0]) for t in space.having("inner") if t.args[0] is t.args[1]]
    vectors = list(dict.fromkeys(space.algebra.normal(t).key for t in written))
    chosen = {space.algebra.normal(t).key: t.args[0] for t in reversed(written)}
    for key in vectors[: 2 * MAX_WRITTEN]:
        space.offer("square", node("norm", chosen[key]))
    for term in space.having("frobenius"):
        space.offer("square", term)
    for term in space.having("pow"):
        if term.args[1].op == "number" and term.args[1].value == 2 and len(space.form(term)) > 1:
            space.offer("square", term.args[0])
    sources = [space.target, *(space.form(seed) for seed in space.seeds if seed.sort == REAL)]
    for form in filter(None, sources[:MAX_FORMS]):
        _complete(space, form, repeat=True)
    stated = [form for form in space.forms() if form not in sources and any(_unknowns(form))]
    for form in stated[:MAX_FORMS]:
        _complete(space, form, repeat=False)
    squared = dict.fromkeys(
        a for powers, _ in space.target for a, k in powers if k == 2 and a.op != "norm"
    )
    for x, y in combinations([a for a in squared if not a.is_variable][:3], 2):
        space.offer("square", x - y)
        space.offer("square", x + y)
    for u, v in combinations([chosen[key] for key in vectors[:MAX_WRITTEN]], 2):
        if u.sort.sizes == v.sort.sizes or None in (*u.sort.sizes, *v.sort.sizes):
            space.offer("square", node("norm", u + v))
            space.offer("square", node("norm", u - v))
    for u, v in combinations([t.args[0] for t in space.having("frobenius")][: MAX_WRITTEN - 2], 2):
        space.offer("square", node("frobenius", u + v))
        space.offer("square", node("frobenius", u - v))


def _has_root(form: Form) -> bool:
    return any(
        (k.denominator != 1 and atom.op != "exp")
        or (atom.op in ("norm", "abs", "frobenius") and k % 2 == 1)
        for powers, _ in form
        for atom, k in powers
    )


def _sides(form: Form) -> tuple[Node, Node]:
    """(a, b): the form is b - a, and neither has a negative term."""
    return as_node({m: -c for m, c in form.items() if c < 0}), as_node(
        {m: c for m, c in form.items() if c > 0}
    )


def of_facts(space: Space) -> None:
    """From `|g| <= G`, that `|g|^2 <= G^2`, if the goal has such squares."""
    rooted = [row for row in space.rows() if 1 < len(row.form) <= 3 and _has_root(row.form)]
    wanted = (
        {
            atom
            for form in space.forms()
            for powers, _ in form
            for atom, k in powers
            if k >= 2 or atom.op == "inner"
        }
        if rooted
        else set()
    )
    for row in rooted:
        if row.facts[0].by_law in SQUARED_LAWS and space.is_new("squared", row.facts, len(wanted)):
            small, large = _sides(row.form)
            if not wanted.isdisjoint(atoms_of(space.form(small**2 - large**2))):
                for x, y in [(small, large), (large, small)][: 2 if row.kind == "=" else 1]:
                    space.add(space.restated(at_most(x, y), row.facts[0]))
                    if not (row.sure and space.establish("squares", x, y)):
                        space.offer("squares", x, y, depth=INSTANCES)


def of_goal(space: Space) -> None:
    """`a <= b` from `a^2 <= b^2`, if there are roots or norms to be rid of."""
    if _has_root(target := space.target) and len(target) <= MAX_TERMS:
        space.offer("roots", *_sides(target))
        if len(target) == 1:
            space.offer("roots", _sides(target)[0], as_node({}))
