"""Cauchy–Schwarz, Hölder, comparisons of norms, and the triangle inequality."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, permutations

from boundkit.objects.laws import LAWS
from boundkit.objects.laws.norms import like
from boundkit.objects.nodes import ONE, OO, Node, node
from boundkit.objects.normal import Form
from boundkit.objects.normal.polynomials import as_node, leading, minus, scaled, word_node
from boundkit.objects.normal.reals import NORMS
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import GROUND, INSTANCES, UNUSABLE, Established
from boundkit.prover.objects.offers.lifting import as_one_total
from boundkit.prover.objects.offers.squares import coefficient, divided
from boundkit.prover.objects.space import Space, atoms_of

MAX_VECTORS, MAX_PAIRS, MAX_SPLIT, MAX_TERMS = 7, 10, 14, 8


def distinct(space: Space, terms: list[Node]) -> list[Node]:
    """One of each set of terms that are numeric multiples of each other."""
    found: dict[Node, Node] = {}
    for term in terms:
        with suppress(*UNUSABLE):
            if form := space.form(term):
                found.setdefault(as_node(scaled(form, 1 / leading(form)), term.sort), term)
    return list(found.values())


def _pairs(space: Space) -> list[tuple[Node, Node]]:
    """The two sides of each inner product, written or implied by two norms."""
    written = [(t.args[0], t.args[1]) for t in space.having("inner")]
    measured = [t.args[0] for t in space.having(*NORMS) if t.args[0].sort.kind == "vector"]
    present = set(space.having("inner"))
    implied = []
    for u, v in combinations(distinct(space, measured)[:MAX_VECTORS], 2):
        with suppress(*UNUSABLE):
            inner = [a for a in atoms_of(space.form(node("inner", u, v))) if a.op == "inner"]
            if inner and present.issuperset(inner):
                implied.append((u, v))
    found: dict[Node, tuple[Node, Node]] = {}
    for u, v in (*implied[:MAX_PAIRS], *written[:MAX_PAIRS]):
        if not space.algebra.sign(space.form(node("inner", u, v))):
            found.setdefault(space.algebra.normal(node("abs", node("inner", u, v))), (u, v))
    return list(found.values())


def products(space: Space) -> None:
    powers = list(dict.fromkeys(t.args[1] for t in space.having("p_norm")))
    names = dict.fromkeys(t.args[1] for t in space.having("dual_norm"))
    forms = space.forms()
    squared = any(a.op == "inner" and k >= 2 for form in forms for p, _ in form for a, k in p)
    stated = [space.target, *(row.form for row in space.rows() if not row.facts[0].by_law)]
    rooted = any(
        a.op in ("norm", "abs") and k % 2 for form in stated for p, _ in form for a, k in p
    )
    pairs = _pairs(space)
    for u, v in pairs:
        if rooted or space.goal is None:
            space.offer("cauchy_schwarz", u, v, only=0)
        if squared:
            space.offer("cauchy_schwarz", u, v, only=1)
    if powers:
        pairs += [
            (t.args[0], t.args[0]) for t in space.having("norm") if t.args[0].sort.kind == "vector"
        ][:2]
    for u, v in (*pairs, *(pair[::-1] for pair in pairs)):
        if ONE in powers or OO in powers:
            space.offer("holder_at_one", u, v)
        for p, q in permutations([p for p in powers if p not in (ONE, OO)][:3], 2):
            space.offer("holder", u, v, p, q)
        for name in names:
            space.offer("duality", u, v, name)


def comparisons(space: Space) -> None:
    others = [t.args[0] for t in space.having("p_norm") if t.args[1] in (ONE, OO)]
    for u in distinct(space, others)[:MAX_VECTORS]:
        space.offer("norm_order", u)
        space.offer("norm_equivalence", u)
    for t in [t for t in space.having("entry") if len(t.args) == 2][:MAX_VECTORS]:
        space.offer("entry_bound", *t.args)
        space.offer("norm_order", t.args[0])


def entries(space: Space) -> None:
    """If the claim speaks of entries, inner products and norms are sums of them."""
    if not space.context.mentions("entry") or space.depth <= INSTANCES:
        return
    atoms = dict.fromkeys(atom for form in space.forms() for atom in atoms_of(form))
    for atom in [a for a in atoms if a.args and a.args[0].sort.kind == "vector"][: 2 * MAX_VECTORS]:
        if atom.op in ("inner", "norm"):
            space.offer("by_entries", atom.args[0], atom.args[-1], only=0)
        elif atom.op == "p_norm" and atom.args[1] is ONE:
            space.offer("by_entries", atom.args[0], atom.args[0], only=1)


def nonzero(space: Space) -> None:
    """Two vectors that differ are some way apart."""
    for fact in space.stated("!="):
        left, right = fact.statement.args
        if left.sort.kind == "vector" and fact.sure and space.is_new("nonzero", fact):
            norm = node("norm", left - right)
            (either,) = LAWS["definiteness"].statement(norm)[1]
            law = Established(
                either, partial(space.context.by_law, either, "definiteness", (norm,), GROUND)
            )
            space.add(
                Established(
                    either.args[1], partial(space.context.follows, either.args[1], [law, fact])
                )
            )


def multiples(space: Space) -> None:
    """The norm of `(1 - t)*x - (1 - t)*y` is `|1 - t|` times that of `x - y`."""
    for norm in [t for t in space.having(*NORMS) if t.args[0].op in ("add", "sub")][:MAX_VECTORS]:
        if space.is_new("multiple", norm):
            form = space.form(norm.args[0])
            factors = [coefficient(form, word) for word in dict.fromkeys(word for _, word in form)]
            if factors and all(len(factor) > 1 for factor in factors):
                scale = min(factors, key=len)
                if quotient := divided(space, form, scale):
                    smaller = like(norm, as_node(quotient, norm.args[0].sort))
                    space.establish("homogeneity", smaller, as_node(scale), rewrite=False)


def _multiples(space: Space, whole: Form, part: Form) -> Iterator[Form]:
    """Each monomial multiple of `part` that shares a term with `whole`."""
    for (powers, word), c in whole.items():
        for (others, theirs), d in part.items():
            left = dict(powers)
            for atom, k in others:
                left[atom] = left.get(atom, 0) - k
            if word == theirs and all(
                k >= 0 or space.algebra.power_sign(a, 1) == ">"
                for a, k in left.items()
                if (a, k) not in powers
            ):
                if others or word:
                    yield scaled(space.algebra.times(space.algebra.monomial(left), part), c / d)


def _splits(space: Space, inside: Node, known: list[Node]) -> Iterator[tuple[Node, Node]]:
    """Ways to write a term as a sum of two: as it is written, or with a multiple of a known one."""
    if inside.op in ("add", "sub"):
        yield inside.args[0], inside.args[1] if inside.op == "add" else -inside.args[1]
    whole = space.form(inside)
    if len(whole) > MAX_TERMS:
        return
    forms = [space.form(term) for term in known]
    shapes = {frozenset(form) for form in forms}
    options = []
    for form in forms:
        if len(form) > MAX_TERMS:
            continue
        for multiple in _multiples(space, whole, form):
            rest = minus(whole, multiple)
            if rest and (
                frozenset(rest) in shapes or len(rest) < len(whole) or len(rest) == len(whole) == 2
            ):
                options.append((frozenset(rest) not in shapes, len(rest), multiple, rest))
    options.sort(key=lambda option: option[:2])
    exact = [option for option in options if not option[0]]
    for _, _, multiple, rest in exact[:4] or options[:2]:
        yield as_node(multiple, inside.sort), as_node(rest, inside.sort)
    if not options and len(whole) > 1 and inside.op not in ("add", "sub"):
        first = dict([next(iter(whole.items()))])
        yield as_node(first, inside.sort), as_node(minus(whole, first), inside.sort)


def triangles(space: Space) -> None:
    """It wins `|x - z| <= |x - y| + |y - z|` for any norm, and `|sum(a_i)| <= sum(|a_i|)`."""
    kinds: dict[object, list[Node]] = defaultdict(list)
    own = space.forms()[: len(space.seeds)]
    odd = {a for form in space.forms() for p, _ in form for a, k in p if k != 2 or a.op != "norm"}
    if space.goal and all(
        k == 2 for form in own for p, _ in form for a, k in p if a.op in ("abs", *NORMS)
    ):
        odd = {atom for atom in odd if atom.op != "norm"}  # squares serve such a goal better
    for term in space.having("abs", *NORMS):
        if term.op != "norm" or not odd.isdisjoint(atoms_of(space.form(term))):
            if term.op != "abs" or term.args[0].op != "inner":
                kinds[term.op, term.args[0].sort.kind, term.args[1:]].append(term)
    for norms in kinds.values():
        known = distinct(space, [t.args[0] for t in norms])[:MAX_VECTORS]
        todo = list(dict.fromkeys(t.args[0] for t in norms[:MAX_VECTORS]))
        for inside in todo:
            with suppress(*UNUSABLE):
                parts = list(_offer_triangles(space, like(norms[0], inside), known))
                todo += [p for p in dict.fromkeys(parts) if p not in todo][: MAX_SPLIT - len(todo)]


def _offer_triangles(space: Space, norm: Node, known: list[Node]) -> Iterator[Node]:
    """Yields the terms whose norms it has brought in."""
    inside = norm.args[0]
    while inside.op == "neg":
        inside = inside.args[0]
    if inside.op == "mul" and inside.args[0].sort == REAL and len(space.form(inside.args[0])) > 1:
        space.offer("homogeneity", like(norm, inside.args[1]), inside.args[0])
    for whole in as_one_total(space, inside):
        space.offer("triangle_for_totals", norm, whole)
    for first, rest in _splits(space, inside, known):
        space.offer("triangle", like(norm, first), rest)
        yield from (first, rest)
    form = space.form(inside)
    if len(form) == 1 and len(word := next(iter(form))[1]) > 1 and norm.op == "norm":
        space.offer("submultiplicative", word[0], word_node(word[1:]))
        yield word_node(word[1:])
