"""The rules about polynomials, in words. An identity is shown where it is short."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from boundkit.explain.formulas import neat
from boundkit.explain.proof_graph import Use
from boundkit.explain.remarks import Remark
from boundkit.kernel.field import fraction, sum_of
from boundkit.kernel.goals import negation
from boundkit.kernel.rules.consequences import Summand, read_polynomial
from boundkit.kernel.terms import ONE, Term, num

MOST_SUMMANDS, LONGEST_IDENTITY = 6, 110  # the second in characters


class _Product(NamedTuple):
    """A summand, written out down to the facts."""

    weight: Fraction
    facts: list[int]
    squares: list[str]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _is_zero(use: Use, row: int) -> bool:
    facts = use.given["facts"]
    if row < len(facts):
        return bool(facts[row].kind == "=")
    return all(_vanishes(use, summand) for summand in use.given["lines"][row - len(facts)])


def _vanishes(use: Use, summand: Summand) -> bool:
    return any(_is_zero(use, row) for row in summand[0])


def _written_out(use: Use, summand: Summand) -> _Product | None:
    """None if one of its rows is a sum, of more than multiples of equations."""
    rows, weight, base = summand
    product = _Product(Fraction(weight), [], [] if base == "1" else [base])
    for row in rows:
        inner: _Product | None = _Product(Fraction(1), [row], [])
        if (place := row - len(use.given["facts"])) >= 0:
            parts = [part for part in use.given["lines"][place] if not _vanishes(use, part)]
            inner = _written_out(use, parts[0]) if len(parts) == 1 else None
        if inner is None:
            return None
        product = _Product(
            product.weight * inner.weight,
            product.facts + inner.facts,
            product.squares + inner.squares,
        )
    return product


def _polynomial(use: Use, text: str) -> Term:
    variables = use.given["variables"]
    return sum_of(
        [
            (
                fraction(c),
                {v: Fraction(int(k)) for v, k in zip(variables, powers, strict=True) if k},
            )
            for powers, c in read_polynomial(text, len(variables)).terms()
        ]
    )


def _term(use: Use, product: _Product, scale: Fraction) -> Term:
    factors = [_polynomial(use, text) ** 2 for text in product.squares]
    for kind, term in (use.given["facts"][row] for row in product.facts):
        factors.append(neat(term) if kind in (">", ">=") else neat(term) ** 2)
    factors = [factor for factor in factors if factor is not ONE]
    if product.weight != scale or not factors:
        factors.insert(0, num(product.weight / scale))
    return reduce(operator.mul, factors)


def _identity(use: Use, products: list[_Product], name: str) -> str | None:
    """The conclusion's term, times what its denial is multiplied by, as a sum of the rest."""
    facts, denial = use.given["facts"], negation(use.goal.prop)
    if denial.kind not in (">", ">=") or denial not in facts:
        return None
    denied = [product for product in products if facts.index(denial) in product.facts]
    rest = [product for product in products if product not in denied]
    if len(denied) != 1 or denied[0].facts.count(facts.index(denial)) != 1 or not rest:
        return None
    scale, others, squares = denied[0]
    others = [row for row in others if facts[row] != denial]
    multiplier = _term(use, _Product(scale, others, squares), scale)
    if multiplier is not ONE:
        name += f" times {multiplier}"
    return f"{name} is {reduce(operator.add, (_term(use, product, scale) for product in rest))}"


def _products(use: Use, name: str) -> Iterator[Remark]:
    summands = [s for s in use.given["lines"][-1] if not _vanishes(use, s)]
    products = [*filter(None, (_written_out(use, summand) for summand in summands))]
    plain = len(products) == len(summands)
    if plain and all(len(product.facts) <= 1 and not product.squares for product in products):
        linear = all(
            base == "1" or "v" not in base for line in use.given["lines"] for *_, base in line
        )
        yield Remark("by linear arithmetic" if linear else "by algebra, from the equations")
        return
    identity = _identity(use, products, name) if plain and len(products) <= MOST_SUMMANDS else None
    if identity and len(identity) <= LONGEST_IDENTITY:
        given = any(fact.kind == "=" for fact in use.given["facts"])
        yield Remark(f"by algebra{' and the equations' if given else ''}: {identity}")
    elif any(base != "1" for *_, base in summands):
        yield Remark(f"by an identity with {_counted(len(summands), 'term')}: a sum of squares")
    else:
        count = _counted(len(summands), "term")
        yield Remark(f"by an identity with {count}: a sum of products of the conditions")


def _roots(use: Use, name: str) -> Iterator[Remark]:
    yield Remark(
        f"by isolating the roots of polynomials in {_polynomial(use, use.given['coordinate'])}"
    )


def _bernstein(use: Use, name: str) -> Iterator[Remark]:
    cells = use.given["moves"].count("close")
    where = f" on {cells:,} cells" if cells > 1 else ""
    yield Remark(f"by the signs of Bernstein coefficients{where}")


def _taylor_models(use: Use, name: str) -> Iterator[Remark]:
    boxes = sum(not move.startswith("halve") for move in use.given["moves"])
    where = f" on {boxes:,} boxes" if boxes > 1 else ""
    yield Remark(f"by Taylor models{where}")


def _rounding(use: Use, name: str) -> Iterator[Remark]:
    yield Remark("by rounding to an integer")


# Each takes the step, and what the reader knows the conclusion's term as.
WORDINGS: dict[str, Callable[[Use, str], Iterator[Remark]]] = {
    "products": _products,
    "roots": _roots,
    "bernstein": _bernstein,
    "rounding": _rounding,
    "taylor_models": _taylor_models,
}
