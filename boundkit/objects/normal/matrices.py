"""Products, transposes, inverses, inner products, traces and norms.

A word is a product of matrices, in order, and perhaps then a vector. An outer product absorbs
what stands on either side of it, so it is always a word by itself.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce

from flint import fmpq

from boundkit.kernel.errors import require
from boundkit.objects.nodes import Node, identity, node, number, rebuilt
from boundkit.objects.normal.polynomials import (
    Form,
    Word,
    as_node,
    constant,
    is_compound,
    leading,
    scaled,
    total,
    word_node,
    word_of,
)
from boundkit.objects.normal.reals import Reals
from boundkit.objects.sorts import Sort

MAX_WRITTEN = 4
LINEAR_OPERATORS = ("sum", "integral", "average", "expectation", "expectation_given")


def word_form(word: Word) -> Form:
    return {((), word): fmpq(1)}


def plain_word(form: Form) -> Word | None:
    """The word, if the form is nothing but one."""
    if len(form) != 1:
        return None
    (((powers, word), c),) = form.items()
    return word if c == 1 and not powers else None


def small_size(size: Node | None) -> int | None:
    """A dimension that is a number small enough to write the entries out."""
    stated = size is not None and size.op == "number" and size.value in range(1, MAX_WRITTEN + 1)
    return int(size.value) if size is not None and stated else None


def _written_entry(array: Node, indices: list[Node]) -> Node | None:
    """An entry, at numbers in range, of an array that is written out or is a small product."""
    places, sizes = [*map(small_size, indices)], [*map(small_size, array.sort.sizes)]
    if not all(place and size and place <= size for place, size in zip(places, sizes, strict=True)):
        return None
    row, *rest = indices
    if array.op in ("column", "rows"):
        part = array.args[int(row.value) - 1]
        return node("entry", part, *rest) if rest else part
    if array.op == "identity":
        return number(int(row is rest[0]))
    if array.op == "outer":
        return node("entry", array.args[0], row) * node("entry", array.args[1], *rest)
    if array.op == "mul" and (inner := small_size(array.args[0].sort.sizes[1])):
        left, right = array.args
        products = (
            node("entry", left, row, k) * node("entry", right, k, *rest)
            for k in range(1, inner + 1)
        )
        return reduce(operator.add, products)
    return None


class Matrices(Reals):
    def need(self, statement: Node) -> None:
        """Note that the normal form rests on a statement."""
        raise NotImplementedError

    def given_product(self, word: Word) -> Form | None:
        """What an equation says that a product of two or more letters is."""
        raise NotImplementedError

    def linear(self, image: Callable[[Word], Form], form: Form) -> Form:
        """A linear map, from what it does to words."""
        return total(self.times({(p, ()): c}, image(word)) for (p, word), c in form.items())

    def times_words(self, first: Word, second: Word) -> Form:
        if first[0].op == "outer":
            u, v = (word_form(word_of(side)) for side in first[0].args)
            if second[-1].sort.kind == "vector":
                return self.times(self.inner(v, word_form(second)), u)
            return self.outer(u, self.times(self.transpose(word_form(second)), v))
        if second[0].op == "outer":
            u, v = (word_form(word_of(side)) for side in second[0].args)
            return self.outer(self.times(word_form(first), u), v)
        return self._shortened(first + second)

    def _shortened(self, word: Word) -> Form:
        """The word, with a matrix cancelled against its inverse, and equations applied."""
        for start in range(len(word) - 1):
            for end in range(start + 2, len(word) + 1):
                part = word[start:end]
                cancels = any(
                    inverse.op == "inverse" and word_of(inverse.args[0]) == rest
                    for inverse, rest in ((part[0], part[1:]), (part[-1], part[:-1]))
                )
                if (middle := constant(1) if cancels else self.given_product(part)) is not None:
                    left, right = word_form(word[:start]), word_form(word[end:])
                    return self.times(left, self.times(middle, right))
        return word_form(word)

    def outer(self, u: Form, v: Form) -> Form:
        def of_words(x: Word, y: Word) -> Form:
            return self.atom(node("outer", word_node(x), word_node(y)))

        return self.linear(lambda x: self.linear(lambda y: of_words(x, y), v), u)

    def transpose(self, form: Form) -> Form:
        def of_word(word: Word) -> Form:
            return reduce(self.times, map(self._transposed, reversed(word)), constant(1))

        return self.linear(of_word, form)

    def _transposed(self, matrix: Node) -> Form:
        op, args = matrix.op, matrix.args
        if op == "transpose":
            return word_form(args)
        if op == "outer":
            return self.atom(node("outer", args[1], args[0]))
        if op == "inverse" or op in LINEAR_OPERATORS:  # each commutes with transposing
            return self.form(rebuilt(matrix, (node("transpose", args[0]), *args[1:])))
        return self.atom(node("transpose", matrix))

    def inverse(self, form: Form, sort: Sort) -> Form:
        if len(form) != 1:
            return self.atom(node("inverse", as_node(form, sort)))
        (((powers, word), c),) = form.items()
        factor = self.power({(powers, ()): c}, -1)
        if len(word) == 1 and word[0].op == "inverse":
            return self.times(factor, self.form(word[0].args[0]))
        return self.times(factor, self.atom(node("inverse", word_node(word)))) if word else factor

    def inner(self, u: Form, v: Form) -> Form:
        def from_word(word: Word) -> Form:
            moved = self.times(self.transpose(word_form(word[:-1])), v)
            return self.linear(lambda rest: self._inner(word[-1], rest), moved)

        return self.linear(from_word, u)

    def _inner(self, x: Node, word: Word) -> Form:
        """<x, W y>, which is also <y, W^T x>."""
        y = word[-1]
        if word == (x,):
            return self.power(self.atom(node("norm", x)), 2)
        flipped = self.times(self.transpose(word_form(word[:-1])), word_form((x,)))
        if x is y and flipped == scaled(word_form(word), -1):  # it is its own negative
            return {}
        if all(len(other) < len(word) for _, other in flipped):
            return self.inner(word_form((y,)), flipped)
        spellings = [node("inner", x, word_node(word))]
        if other := plain_word(flipped):
            spellings.append(node("inner", y, word_node(other)))
        return self.atom(min(spellings, key=lambda spelling: spelling.key))

    def trace(self, form: Form, sort: Sort) -> Form:
        return self.linear(lambda word: self._trace(word, sort), form)

    def _trace(self, word: Word, sort: Sort) -> Form:
        """A trace is unchanged by rotating its word, and by transposing it."""
        if not word:
            size = sort.sizes[0] or sort.sizes[1]
            require(size, "the trace of I needs a stated dimension")
            assert size is not None
            self.need(node("dimension", size))
            return self.form(size)
        if word[0].op == "outer":
            return self.inner(*(word_form(word_of(side)) for side in word[0].args))
        spellings = []
        for whole in filter(None, [word, plain_word(self.transpose(word_form(word)))]):
            for cut in range(len(whole)):
                rotated = whole[cut:] + whole[:cut]
                product = self._shortened(rotated)
                if all(len(other) < len(word) for _, other in product):
                    return self.trace(product, word_node(rotated).sort)
                spellings.append(node("trace", word_node(rotated)))
        return self.atom(min(spellings, key=lambda spelling: spelling.key))

    def entry(self, form: Form, sort: Sort, indices: list[Node]) -> Form:
        def of_word(word: Word) -> Form:
            array = word_node(word) if word else identity(sort.sizes[0])
            if array.op == "transpose":
                return self.form(node("entry", array.args[0], *reversed(indices)))
            if (written := _written_entry(array, indices)) is not None:
                return self.form(written)
            return self.atom(node("entry", array, *indices))

        return self.linear(of_word, form)

    def norm(self, op: str, form: Form, sort: Sort, rest: list[Node]) -> Form:
        """Any norm: a scalar factor comes out as its absolute value."""
        shared, form = self.content(form)
        if not form:
            return form
        scale = leading(form)
        factor = scaled(self.absolute_powers(shared), abs(scale))
        inside = as_node(scaled(form, 1 / scale), sort)
        if op == "norm" and inside.op == "identity":
            return factor
        return self.times(factor, self.atom(node(op, inside, *rest)))

    def expansion(self, atom: Node) -> tuple[int, Form] | None:
        """Of the norms, only the Euclidean one and Frobenius's come from an inner product."""
        if is_compound(atom):
            return 1, self.form(atom)
        if atom.op not in ("abs", "norm", "frobenius"):
            return None
        (inside,) = atom.args
        if atom.op == "abs":
            return 2, self.form(inside * inside)
        if atom.op == "frobenius":
            return 2, self.form(node("trace", node("transpose", inside) * inside))
        if inside.sort.kind == "vector" and is_compound(inside):
            return 2, self.form(node("inner", inside, inside))
        return None
