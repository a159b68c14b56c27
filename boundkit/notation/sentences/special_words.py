"""The words of `dictionary` whose meaning takes more than one formula to say."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from functools import partial

from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    items,
    listed,
    relation,
    scripts,
    spanning,
    walk,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.randomness import AVERAGES
from boundkit.notation.prose.qualities import quality
from boundkit.notation.sentences.attributes import (
    Attributes,
    for_all,
    instance,
    lying_in,
    ranging_letter,
    value_at,
)
from boundkit.notation.sentences.logic import (
    NOTHING,
    all_of,
    both,
    condition,
    filled,
    free_letters,
    head,
    limit,
    under,
)
from boundkit.notation.sentences.things import Things, stems
from boundkit.notation.tree import heads

_ZERO, _ONE, _INFINITY = Expr("number", "0"), Expr("number", "1"), Expr("sign", "∞")
_GROWING = frozenset("nkt")  # the usual letters for an index that tends to infinity
_WHAT_TENDS = r"say what tends to what, as in `as $n \to \infty$`"


class SpecialWords:
    """`table` has a function for each name, from the subject and the values to a statement."""

    def __init__(self, things: Things, terms: Attributes) -> None:
        self.things, self.terms = things, terms
        self.table: dict[str, Callable[..., Expr]] = {
            "in": self.lies_in,
            "contains": self.contains,
            "diameter": self.diameter,
            "convex_combinations": self.convex_set,
            "convex_combination": self.convex_combination,
            "triangle": _triangle,
            "defined": _defined,
            "shape": _shape,
            "nonnegative_entries": lambda side: quality("entries", side, filled(r"[0, \infty)")),
            "normed": lambda _: quality("norm", filled(r"\|\cdot\|")),
            "eigenvalue": self.eigenvalue,
            "projection": lambda p, c: both(quality("function", p), quality("projection", p, c)),
            "projected": lambda p, x, c: filled(r"S = \Pi_{B}(A)", S=p, A=x, B=c),
            "nonexpansive": lambda side: quality("lipschitz", side, _ONE),
            "has_floor": partial(self.bounded, ">=", "bcm"),
            "has_ceiling": partial(self.bounded, "<=", "BMK"),
            "stationary": lambda x, f: filled(r"\nabla A(S) = 0", S=x, A=f),
            "minimiser": partial(self.optimiser, "minimiser"),
            "maximiser": partial(self.optimiser, "maximiser"),
            "attains_minimiser": lambda f, over, x: self.optimiser("minimiser", x, f, over),
            "attains_maximiser": lambda f, over, x: self.optimiser("maximiser", x, f, over),
            "unique_minimiser": self.unique_minimiser,
            "least_value": self.least_value,
            "tends": self.tends,
            "vanishes": lambda side: self.tends(side, _ZERO),
            "occurs": self.occurs,
            "copy": lambda copy, x: both(quality("random", x), quality("iid", listed([x, copy]))),
            "determined": _determined,
        }

    def lies_in(self, side: Expr, region: Expr) -> Expr:
        if region.kind == "chain":
            raise Unreadable("this set is not in the notation", region)
        if side.kind not in ("of", "on") and not self.things.has(side, "function"):
            return relation(side, "∈", region)
        return all_of(
            for_all(r, relation(term, "∈", region)) for term, r in self.terms.values(side)
        )

    def tends(self, side: Expr, end: Expr) -> Expr:
        """With no "as" in the claim, it is said of a series, or of a sequence in its index."""
        if side.kind == "letter" and not self.things.has(side, "function"):
            raise Unreadable(_WHAT_TENDS, side)
        terms = [term for term, _ in self.terms.members(side)]
        if self.things.has_a_limit:
            return all_of(relation(term, "→", end) for term in terms)
        said = []
        for term in terms:
            indices = free_letters(term) & _GROWING
            if len(indices) == 1:
                term = limit(term, relation(Expr("letter", min(indices)), "→", _INFINITY))
            elif indices or not any(map(heads.big_operator, walk(term))):
                raise Unreadable(_WHAT_TENDS, side)
            said.append(relation(term, "=", end))
        return all_of(said)

    def contains(self, side: Expr, part: Expr) -> Expr:
        return relation(part, "⊆" if self.things.has(part, "set") else "∈", side)

    def diameter(self, side: Expr, bound: Expr) -> Expr:
        z, w = itertools.islice(self.things.fresh("zwuvr"), 2)
        near = instance(r"\|z - w\| \le A", side, [bound], z=z, w=w)
        return for_all([relation(z, "∈", side), relation(w, "∈", side)], near)

    def convex_set(self, side: Expr) -> Expr:
        z, w, u = itertools.islice(self.things.fresh("zwuvr"), 3)
        ranges = [relation(z, "∈", side), relation(w, "∈", side), filled(r"S \in [0, 1]", S=u)]
        return for_all(ranges, instance(r"u z + (1 - u) w \in S", side, [], z=z, w=w, u=u))

    def eigenvalue(self, value: Expr, matrix: Expr, vector: Expr) -> Expr:
        if not vector:  # the eigenvalue might not be real
            self.things.refuse_unless_symmetric(matrix)
        v = vector or next(self.things.fresh("vuw"))
        equation = instance("(A) B = (S) B", value, [matrix, v])
        said = both(quality("vector", v), relation(v, "!=", _ZERO), equation)
        return said if vector else under([condition("for", v, NOTHING, text="exists")], said)

    def occurs(self, side: Expr) -> Expr:
        if not self.things.has(side, "event"):
            raise Unreadable("only an event is read as holding or occurring", side)
        return all_of(for_all(ranges, event) for event, ranges in self.terms.members(side))

    def convex_combination(self, side: Expr, first: Expr, second: Expr) -> Expr:
        if len(ends := [*items(first), *items(second)]) != 2:
            raise Unreadable("write out this combination with its weights", first)
        t = next(self.things.fresh("tsu"))
        mixed = instance(r"S = t \cdot (A) + (1 - t) \cdot (B)", side, ends, t=t)
        return under([condition("for", t, filled(r"S \in [0, 1]", S=t), text="exists")], mixed)

    def optimiser(self, name: str, x: Expr, objective: Expr, over: Expr = EMPTY) -> Expr:
        """That x is a "minimiser" or a "maximiser". `over` is a set, a relation, or `EMPTY`."""
        if objective.kind == "on":
            objective, over = objective.args
        letter = ranging_letter(over)
        is_a_term = letter in objective.letters and objective.kind != "mapping"
        is_unknown = stems(objective) and self.things.formula_of(objective).kind != "mapping"
        if is_unknown and not is_a_term:  # "f over C", or "f over x ∈ C"
            if over.kind != "chain":
                return quality(name, x, head(objective), *filter(None, [over]))
            if over.args[1].text == "∈" and len(over.args) == 3:
                return quality(name, x, head(objective), over.args[2])
        if is_a_term and letter != x.text:  # "f(u) + g(u) over u ∈ C"
            return quality(name, x, objective, over)
        if is_a_term and not stems(objective):
            f = spanning("mapping", letter, [objective])
        else:
            f = self.things.formula_of(objective)
        y, domain = next(self.things.fresh("yzwu")), over or self.things.domain(objective)
        best = relation(value_at(f, x), "<=" if name == "minimiser" else ">=", value_at(f, y))
        return both(lying_in(x, domain) if domain else None, for_all([lying_in(y, domain)], best))

    def bounded(self, sign: str, letters: str, f: Expr) -> Expr:
        """That some number, named by one of the letters, bounds the values of f on one side."""
        bound = next(self.things.fresh(letters))
        values = self.terms.values(f)
        said = all_of(for_all(ranges, relation(value, sign, bound)) for value, ranges in values)
        return under([condition("for", bound, NOTHING, text="exists")], said)

    def least_value(self, f: Expr, value: Expr, x: Expr) -> Expr:
        return both(self.optimiser("minimiser", x, f), relation(value, "=", value_at(f, x)))

    def unique_minimiser(self, x: Expr, f: Expr, over: Expr = EMPTY) -> Expr:
        if not (self.things.has(f, "strongly_convex") or self.things.has(f, "strictly_convex")):
            raise Unreadable("the word 'unique' is read only if the function is strictly convex", x)
        return self.optimiser("minimiser", x, f, over)


def _triangle(side: Expr) -> Expr:
    if len(sides := items(side)) != 3 or DOTS in sides:
        raise Unreadable("a triangle has three sides", side)
    turns = (sides[n:] + sides[:n] for n in range(3))
    return all_of(filled("S + A > B", S=a, A=b, B=c) for a, b, c in turns)


def _defined(side: Expr) -> Expr:
    """A product of matrices and an expectation are taken to exist."""
    for term in items(side):
        is_product = term.kind == "factors" and all(x.isupper() for x in term.letters)
        is_mean = term.kind == "factors" and heads.operator(*term.args[:2]) in AVERAGES
        if not (is_mean or (is_product and all(map(heads.stem, term.args)))):
            raise Unreadable("say under which conditions this is defined", side)
    return quality("tacit", side)


def _shape(side: Expr, rows: Expr, columns: Expr = EMPTY) -> Expr:
    """With no `columns`, the first formula is the whole of m × n."""
    size = filled(r"A \times B", A=rows, B=columns) if columns else rows
    return relation(side, "∈", filled(r"\mathbb{R}^{A}", A=size))


def _determined(side: Expr, given: Expr) -> Expr:
    """Measurable with respect to a random variable, or to a σ-algebra, which its font shows."""
    is_a_field = scripts(given)[0].text in ("cal", "scr", "frak")
    field = quality("information", given) if is_a_field else None
    return both(quality("determined", side, given), field)
