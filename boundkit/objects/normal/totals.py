"""Sums, integrals and expectations are linear: what does not vary comes out of them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass

from flint import fmpq

from boundkit.objects.binding import (
    INFINITIES,
    at,
    bind,
    index_for,
    is_determined,
    is_explicit,
    is_finite,
    is_limit_of_sums,
    is_random,
)
from boundkit.objects.domains import conditions, rational
from boundkit.objects.nodes import ONE, Node, Symbol, node, number
from boundkit.objects.normal.matrices import Matrices, word_form
from boundkit.objects.normal.polynomials import (
    UNIT,
    Form,
    Monomial,
    Powers,
    Word,
    as_node,
    constant,
    leading,
    minus,
    scaled,
    total,
    word_of,
)
from boundkit.objects.sorts import REAL

MAX_UNROLLED = 8
Hole = Callable[[Node], Node]


def linear_places(term: Node, ops: Container[str]) -> Iterator[tuple[Node, Hole]]:
    """Each subterm with one of `ops` in which the term is linear, and the term around it."""
    op, args = term.op, term.args
    if op in ops:
        yield term, lambda part: part
    elif op == "pow" and (k := rational(args[1])) and k.denominator == 1 and k >= 2:
        base = args[0]
        if base.op == "norm" and base.args[0].sort.kind == "vector":
            opened = node("inner", base.args[0], base.args[0]) * base ** (k - 2)
        else:
            opened = base * base ** (k - 1)
        yield from _within(opened, 0, ops)
    elif op in ("mul", "inner", "outer"):
        yield from _within(term, 0, ops)
        yield from _within(term, 1, ops)
    elif op in ("div", "neg", "trace", "transpose", "entry"):
        yield from _within(term, 0, ops)


def _within(term: Node, place: int, ops: Container[str]) -> Iterator[tuple[Node, Hole]]:
    def around(hole: Hole) -> Hole:
        before, after = term.args[:place], term.args[place + 1 :]
        return lambda part: node(term.op, *before, hole(part), *after)

    return ((found, around(hole)) for found, hole in linear_places(term.args[place], ops))


def _piece(powers: Powers, word: Word) -> Node:
    sort = word[-1].sort if word else REAL  # only its kind matters, since the word is not empty
    return as_node({(powers, word): fmpq(1)}, sort)


@dataclass(frozen=True)
class Operator:
    """A linear operator, by what varies under it, and its value at 1 and at any other piece."""

    varies: Callable[[Node], bool]
    of_piece: Callable[[Node], Form]
    may_be_empty: bool = False


class Totals(Matrices):
    def normal(self, term: Node) -> Node:
        raise NotImplementedError

    def quantified(self, wrap: Hole) -> AbstractContextManager[None]:
        """Within it, what is needed is needed for all values of a variable, or all outcomes."""
        raise NotImplementedError

    def given_measurable(self, given: Node) -> list[Node]:
        """The terms that are given to be determined by a condition."""
        raise NotImplementedError

    def over(self, index: Node, domain: Node) -> AbstractContextManager[None]:
        return self.quantified(
            lambda need: node("forall", need, index, domain) if index.symbol in need.free else need
        )

    def through(self, operator: Operator, form: Form) -> Form:
        return total(
            self.times(constant(c), self._through(operator, monomial))
            for monomial, c in form.items()
        )

    def _through(self, operator: Operator, monomial: Monomial) -> Form:
        powers, word = monomial
        inside = tuple((a, k) for a, k in powers if operator.varies(a))
        outside = tuple((a, k) for a, k in powers if not operator.varies(a))
        varying = [place for place, part in enumerate(word) if operator.varies(part)]
        start, end = (varying[0], varying[-1] + 1) if varying else (0, 0)
        before: Form = {(outside, word[:start]): fmpq(1)}
        after = word_form(word[end:])
        if operator.may_be_empty:  # then nothing so far shows that these factors are defined
            for factor in (_piece(outside, ()), *word[:start], *word[end:]):
                for condition in conditions(factor):
                    self.need(condition)
        middle = None if varying else self._through_pairing(operator, inside)
        if middle is None:
            middle = operator.of_piece(_piece(inside, word[start:end]))
        return self.times(self.times(before, middle), after)

    def _through_pairing(self, operator: Operator, powers: Powers) -> Form | None:
        """The operator goes inside an inner product with a constant, a trace, or an entry."""
        pairings = [(a, k) for a, k in powers if a.op in ("inner", "trace", "entry")]
        if len(pairings) != 1 or pairings[0][1] != 1:
            return None
        atom = pairings[0][0]
        rest: Form = {(tuple(item for item in powers if item[0] is not atom), ()): fmpq(1)}
        first, *others = atom.args

        def applied(array: Form) -> Form:
            return self.through(operator, self.times(rest, array))

        if atom.op == "trace":
            return self.trace(applied(word_form(word_of(first))), first.sort)
        if atom.op == "entry":
            if first.op == "identity" or any(map(operator.varies, others)):
                return None
            return self.entry(applied(word_form(word_of(first))), first.sort, others)
        *matrices, last = word = word_of(others[0])
        if not operator.varies(first):
            fixed, moving = first, word_form(word)
        elif not operator.varies(last):
            moved = self.times(self.transpose(word_form(tuple(matrices))), word_form((first,)))
            fixed, moving = last, moved
        else:
            return None
        if operator.may_be_empty:
            for condition in conditions(fixed):
                self.need(condition)
        return self.inner(word_form((fixed,)), applied(moving))

    def body(self, term: Node) -> tuple[Node, Form, Node]:
        """A binder's index, the form of its body, and its domain."""
        domain = self.normal(term.args[2])
        index = index_for(term.free, domain.sort.parts[0])
        with self.over(index, term.args[2]):
            return index, self.form(at(term, index)), domain

    def pieces(self, term: Node) -> list[Node] | None:
        """The series or integrals of which one is a linear combination, but for integrals of
        polynomials. None if another piece is explicit: that might diverge where the whole does
        not, as the 1 does in the sum of 1 - p_k."""
        index, form, domain = self.body(term)
        bounded = domain.op in ("between", "closed_interval") and term.op == "integral"
        bounded = bounded and not any(end in INFINITIES for end in domain.args)
        found = []
        for powers, word in form:
            inside = tuple((a, k) for a, k in powers if index.symbol in a.free)
            word = word if any(index.symbol in part.free for part in word) else ()
            polynomial = all(a is index and k.denominator == 1 and k > 0 for a, k in inside)
            if not (bounded and polynomial and not word):
                found.append(node(term.op, _piece(inside, word), index, domain))
        return None if any(map(is_explicit, found)) else found

    def total_over(self, term: Node) -> Form:
        """A sum, an integral, or an average over a distribution."""
        op = term.op
        index, form, domain = self.body(term)
        ends = [rational(end) for end in domain.args] if domain.op == "range" else []
        if op == "sum" and ends and all(e is not None and e.denominator == 1 for e in ends):
            members = range(int(ends[0] or 0), int(ends[1] or 0) + 1)
            if members.stop - members.start <= MAX_UNROLLED:
                return total(self.form(at(term, number(k))) for k in members)

        def of_piece(piece: Node) -> Form:
            made = node(op, piece, index, domain)
            if index_for(made.free, index.sort) is not index:
                return self.form(made)
            if op == "average" and piece is ONE:
                return constant(1)
            if op == "sum" and piece is ONE and is_finite(domain):
                return self.atom(node("size", domain))
            if (
                op == "integral"
                and domain.op == "between"
                and (area := _area(piece, index, domain))
            ):
                return self.form(area)
            return self.atom(made)

        if not form:
            return form
        if is_limit_of_sums(node(op, term.args[0], term.args[1], domain)):
            if self.pieces(term) is None:
                return self._kept_whole(node(op, as_node(form, term.sort), index, domain), form)
        varies = Operator(lambda part: index.symbol in part.free, of_piece, op != "average")
        return self.through(varies, form)

    def _kept_whole(self, term: Node, body: Form) -> Form:
        """A series or an integral from which only a common constant factor comes out."""
        index = term.args[1].symbol
        shared, rest = self.content(body)
        outside = self.monomial({a: k for a, k in shared.items() if index not in a.free})
        inside = self.times(
            self.monomial({a: k for a, k in shared.items() if index in a.free}), rest
        )
        for condition in conditions(as_node(outside)):
            self.need(condition)
        if not inside:
            return inside
        scale = leading(inside)
        whole = node(term.op, as_node(scaled(inside, 1 / scale), term.sort), *term.args[1:])
        return self.times(scaled(outside, scale), self.atom(whole))

    def expectation(self, value: Node, given: Node | None = None) -> Form:
        """E[value], or E[value | given] for a condition that is no event."""
        known = [] if given is None else [given, *self.given_measurable(given)]

        def expected(part: Node) -> Node:
            return node("expectation_given", part, given) if given else node("expectation", part)

        def of_piece(piece: Node) -> Form:
            if piece is ONE:
                return {UNIT: fmpq(1)}
            for part, hole in linear_places(piece, ("sum", "expectation_given")):
                if part.op == "sum" and is_random(part) and not is_random(part.args[2]):
                    if is_finite(part.args[2]):
                        return self.form(_swapped(part, hole, expected))
                elif part.op == "expectation_given" and given in (None, part.args[1]):
                    # The tower rule: E[Z E[X | G]] = E[Z X] if G determines Z.
                    inner = [part.args[1], *self.given_measurable(part.args[1])]
                    if is_determined(hole(Symbol("#", part.sort)()), inner):
                        return self.form(expected(hole(part.args[0])))
            return self.atom(expected(piece))

        with self.quantified(lambda need: node("surely", need) if is_random(need) else need):
            operator = Operator(lambda part: not is_determined(part, known), of_piece)
            return self.through(operator, self.form(value))

    def covariance(self, x: Node, y: Node) -> Form:
        means = self.times(self.expectation(x), self.expectation(y))
        return minus(self.expectation(x * y), means)


def _swapped(part: Node, hole: Hole, expected: Hole) -> Node:
    """The expectation of a finite sum, as the sum of expectations."""
    return bind("sum", part.args[2], lambda k: expected(hole(at(part, k))))


def _area(piece: Node, x: Node, limits: Node) -> Node | None:
    """The integral of a power of x between finite limits."""
    low, high = limits.args
    k = {ONE: 0, x: 1}.get(piece)
    if piece.op == "pow" and piece.args[0] is x and (power := rational(piece.args[1])):
        k = power.numerator if power.denominator == 1 and power > 0 else None
    if k is None or low in INFINITIES or high in INFINITIES:
        return None
    return (high ** (k + 1) - low ** (k + 1)) / (k + 1)
