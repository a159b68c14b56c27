"""Symmetry, inverses, the semidefinite order, eigenvalues and operator norms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations

from boundkit.objects.nodes import Node, node
from boundkit.objects.normal.polynomials import as_node, is_compound, word_node, word_of
from boundkit.prover.objects.context import UNUSABLE
from boundkit.prover.objects.offers.norms import distinct
from boundkit.prover.objects.space import Space

MAX_VECTORS, MAX_MATRICES = 4, 4


def equations(space: Space) -> None:
    """A semidefinite matrix is symmetric, and a sum of matrices cancels against its inverse."""
    for fact in space.stated("definite"):
        if fact.sure and fact.statement.args[0].op != "inverse":
            spectral = space.having("lambda_min", "lambda_max")
            for place in range(6) if spectral else (0, 1, 5):
                space.establish("definite", *fact.statement.args, only=place)
    for fact in space.stated("semidefinite"):
        if fact.sure:
            space.establish("semidefinite_spectrum", *fact.statement.args, only=0)
    for term in space.having("inverse"):
        (matrix,) = term.args
        if len(space.form(matrix)) > 1:
            space.establish("inverse", space.algebra.normal(matrix))
        elif is_compound(matrix) and matrix.op == "mul" and matrix.args[0].sort.kind == "matrix":
            space.establish("inverse_of_product", *matrix.args, only=1)


def written_out(space: Space) -> None:
    """The traces, determinants, inverses and inner products of arrays given by their entries."""
    if not space.context.mentions("column"):
        return
    for term in space.having("trace", "det"):
        space.establish("trace_and_determinant", *term.args, only=int(term.op == "det"))
    for term in space.having("inverse"):
        space.establish("cramer", *term.args, only=1)
    for term in space.having("inner", "norm"):
        space.offer("by_entries", term.args[0], term.args[-1], only=0)


def margins(space: Space, matrix: Node) -> Iterator[Node]:
    """Numbers c for which the matrix may be at least c*I."""
    form = space.form(matrix)
    if multiple := {m: c for m, c in form.items() if not m[1]}:
        yield as_node(multiple)
    for (powers, word), c in form.items():
        if len(word) == 1 and c > 0:
            yield as_node({(powers, ()): c}) * node("lambda_min", word[0])


def _vectors(space: Space) -> list[Node]:
    sides = [side for t in space.having("inner") for side in t.args]
    sides += [t.args[0] for t in space.having("norm") if t.args[0].sort.kind == "vector"]
    ends = [word_of(side)[-1] for side in sides]
    tails = [s for s in sides if s.op == "mul" and s.args[0].op == "inverse"]
    return distinct(space, [*ends, *tails])[:MAX_VECTORS]


def _sandwiches(space: Space) -> None:
    """<x, U^T U x> is a square, and <x, U^T A U x> is >= 0 if A is semidefinite."""
    images = []
    for term in space.having("inner", "trace"):
        word = word_of(term.args[-1])
        matrices = len(word) - 1 if term.op == "inner" else len(word)  # less the vector at its end
        half = word[matrices // 2 :]
        if term.op == "trace":
            if len(word) % 2 == 0:
                space.offer("square", node("frobenius", word_node(half)))
        elif term.args[0] is word[-1] and len(word) == 2:
            if space.form(word[0] * word[0]) == space.form(word[0]):  # a projection
                images += [word_node(word), word[1]]
                space.offer("square", node("norm", word_node(word)))
        elif term.args[0] is word[-1] and len(word) > 2:
            if len(word) % 2:
                space.offer("square", node("norm", word_node(half)))
                images.append(word_node(half))
            else:
                space.offer("semidefinite", half[0], word_node(half[1:]))
    for x, y in combinations(list(dict.fromkeys(images))[:MAX_VECTORS], 2):
        with suppress(*UNUSABLE):
            space.offer("square", node("norm", x + y))
            space.offer("square", node("norm", x - y))


def bounds(space: Space) -> None:
    if not any(term.sort.kind == "matrix" for term in space.terms):
        return
    _sandwiches(space)
    vectors = _vectors(space)
    positive = [fact.statement.args[0] for fact in space.stated("semidefinite") if fact.sure]
    positive += [t for t in space.having("inverse") if node("definite", t) in space.facts]
    spectra = distinct(space, [t.args[0] for t in space.having("lambda_max", "lambda_min")])
    sized = [t.args[0] for t in space.having("norm") if t.args[0].sort.kind == "matrix"]
    traced = [t.args[0] for t in space.having("trace")]
    for matrix in distinct(space, positive)[:MAX_MATRICES]:
        for x in vectors:
            space.offer("semidefinite", matrix, x)
            if matrix.op == "sub" and x.op == "mul":  # with the last, it turns an order on inverses
                with suppress(*UNUSABLE):
                    space.offer("square", node("norm", matrix * x))
        if spectra or sized or traced:
            space.offer("semidefinite_spectrum", matrix)
            for x in vectors:
                space.offer("semidefinite_image", matrix, x)
        for x, y in combinations(vectors, 2):
            space.offer("semidefinite_cauchy_schwarz", matrix, x, y)
            with suppress(*UNUSABLE):
                space.offer("semidefinite", matrix, x - y)
                space.offer("semidefinite", matrix, x + y)
    for matrix in distinct(space, [*spectra, *sized])[:MAX_MATRICES]:
        symmetric = False
        with suppress(*UNUSABLE):
            symmetric = not space.form(node("transpose", matrix) - matrix)
        for x in vectors:
            if symmetric:
                space.offer("rayleigh", matrix, x)
            if matrix in sized:
                space.offer("submultiplicative", matrix, x)
                with suppress(*UNUSABLE):
                    for y in vectors:
                        space.note(node("inner", y, matrix * x))
        if symmetric:
            space.offer("spectrum", matrix)
            space.offer("trace_of_eigenvalues", matrix)
    _products(space, traced, positive)


def chains(space: Space) -> None:
    """A product of norms bounds the norm of a product, in the order in which that is at hand."""
    known = {
        space.algebra.normal(t) for t in space.having("norm") if t.args[0].sort.kind == "matrix"
    }
    if not known:
        return
    for powers, _ in space.target:
        factors = [
            a.args[0] for a, k in powers if a.op == "norm" and k in (1, 2) for _ in range(int(k))
        ]
        if not 1 < len(factors) <= MAX_MATRICES:
            continue
        for word in permutations(factors):
            with suppress(*UNUSABLE):
                if space.algebra.normal(node("norm", word_node(word))) in {*known, *space.terms}:
                    for place in range(len(word) - 1):
                        space.offer("submultiplicative", word[place], word_node(word[place + 1 :]))


def _products(space: Space, traced: list[Node], positive: list[Node]) -> None:
    for term in space.having("norm", "frobenius"):
        inside = term.args[0]
        if inside.op == "mul" and inside.args[0].sort.kind == "matrix":
            space.offer(
                "submultiplicative" if term.op == "norm" else "frobenius_of_product", *inside.args
            )
        if inside.sort.kind == "matrix":
            space.offer("operator_norm", inside.args[0] if inside.op == "transpose" else inside)
    for product in traced:
        if product.op == "mul" and len(word := word_of(product)) == 2:
            for first, second in permutations(word):
                if second in positive:
                    space.offer("trace_bounds", first, second)
                    space.offer("spectrum", first)
            if space.having("frobenius"):
                space.offer("trace_cauchy_schwarz", node("transpose", word[0]), word_node(word[1:]))


def determinants(space: Space) -> None:
    for term in space.having("det"):
        if term.args[0].op == "mul" and len(space.having("det")) > 1:
            if all(node("det", factor) in space.terms for factor in term.args[0].args):
                space.offer("determinant", *term.args[0].args)
