"""How far a sum, a product, a supremum, an integral or a derivative reaches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from boundkit.notation.expr import EMPTY, Expr, scripts, spanning, unraised
from boundkit.notation.sizes import MAX_NESTING
from boundkit.notation.tree import heads
from boundkit.notation.tree.factors import (
    Doubt,
    bracket_of,
    factors_of,
    is_d,
    is_derivative,
    is_product_sign,
    product_of,
)

if TYPE_CHECKING:
    from boundkit.notation.tree.operators import Reach, Run

_HEADS = ("script", "sign", "word")
_ONE = Expr("number", "1")
_MOST_EXTENDED = MAX_NESTING // 4  # operators in one sum of terms that take in later terms


def big(run: Run, head: Expr) -> Expr:
    """An operator such as a sum, with its body.

    The body ends before another operator or a product sign, unless the index is used after that.
    """
    name, bound = heads.big_operator(head), heads.bound_letters(scripts(head)[1])
    if name == "integral":
        return _integral(run, head)

    start = run.position

    def stops() -> bool:
        if not (is_product_sign(run.peek()) or heads.big_operator(run.peek())):
            return False
        later = free_letters(run.factors[run.position :])
        if name in ("sum", "product"):
            return bound.isdisjoint(later)
        if not bound.isdisjoint(_with_families(later)):  # w_n is an entry of w
            return False
        # No operator is put before factors that are all free of its index, as in sup_h 1/n ∑ ...
        earlier = free_letters(run.factors[start : run.position])
        return not bound.isdisjoint(_with_families(earlier))

    body = run.product(None if run.reach.scalar else stops)
    if name == "product":
        _refuse_loose_factor(run, body, bound)
    return spanning("big", "", [run.reach.tree(head), body])


def _with_families(stems: set[str]) -> set[str]:
    """The stems, with w for each w_."""
    return stems | {stem.rstrip("_") for stem in stems}


def _refuse_loose_factor(run: Run, body: Expr, bound: frozenset[str]) -> None:
    """Unlike a sum, a product changes when a factor without the index is moved out of it."""
    cause = "add brackets, to show where this product ends"
    last = body.args[-1] if body.kind == "operation" and len(body.args) == 2 else EMPTY
    idle = bool(last) and bound.isdisjoint(free_letters([last]))
    if idle and (last.kind == "big" or not run.reach.typed):
        raise Doubt(cause)
    after_sign = is_product_sign(run.peek()) and not heads.big_operator(run.peek(1))
    if after_sign:
        raise Doubt(cause)


def free_letters(factors: Sequence[Expr]) -> set[str]:
    """The stems that occur, other than under an operator that binds them: w_ and t in w_t."""
    free: set[str] = set()
    for factor in reversed(factors):
        _, below, above = scripts(factor)
        if name := heads.big_operator(factor):
            bound = heads.bound_letters(below) if name != "integral" else frozenset()
            free = (free | free_letters([below])) - bound | free_letters([above])
        elif factor.kind == "factors":
            free |= free_letters(factor.args)
        elif stem := heads.stem(factor):
            free |= {stem, *free_letters([below]), *free_letters([above])}
        else:
            free = free.union(*(free_letters([arg]) for arg in factor.args))
    return free


def extended(reach: Reach, parts: Sequence[Expr]) -> Sequence[Expr]:
    """Let a sum take in the later terms that use its index, and an integral those to its dx.

    `parts` are terms with signs between them. What is taken in is put in a "reach" bracket.
    """
    places = range(0, len(parts), 2)
    operators = [(place, at) for place in places[:-1] for at in _operators_in(parts[place])]
    if not operators:
        return parts
    terms = _Terms(reach, parts)
    result: list[Expr] = []
    done = count = 0
    for place, at in operators:
        if (last := terms.last_under(place, at)) <= place:
            continue
        if (count := count + 1) > _MOST_EXTENDED:
            raise Doubt("add brackets, to show where each sum ends")
        if place >= done:
            result += [*parts[done:place], terms.joined(place, at, last)]
            done = last + 1
    return [*result, *parts[done:]]


def _operators_in(term: Expr) -> list[int]:
    """Where the operators stand that have something after them."""
    factors = term.args[:-1] if term.kind == "factors" else ()
    return [
        at
        for at, factor in enumerate(factors)
        if factor.kind in _HEADS and heads.big_operator(factor)
    ]


class _Terms:
    """The terms of one sum, with where each letter is first and last used."""

    def __init__(self, reach: Reach, parts: Sequence[Expr]) -> None:
        self.reach, self.parts = reach, parts
        self.first_use: dict[str, int] = {}
        self.last_use: dict[str, int] = {}
        self.closed_at: dict[int, int] = {}  # the next term with a differential of no integral
        waiting: list[int] = []
        for place in range(0, len(parts), 2):
            factors = factors_of(parts[place])
            for letter in free_letters(factors):
                self.first_use.setdefault(letter, place)
                self.last_use[letter] = place
            if _own_differential(reach, factors) is not None:
                self.closed_at |= dict.fromkeys(waiting, place)
                waiting = []
            waiting.append(place)

    def last_under(self, place: int, at: int) -> int:
        """The last term that the operator takes in, which stands at `at` in the term at `place`."""
        head, *body = factors_of(self.parts[place])[at:]
        if heads.big_operator(head) == "integral":
            closed = _own_differential(self.reach, body) is not None
            return place if closed else self.closed_at.get(place, place)
        bound = heads.bound_letters(scripts(head)[1])
        last = max((self.last_use.get(letter, place) for letter in bound), default=place)
        if last <= place:
            return place
        if self.reach.scalar:
            stray = min(letter for letter in bound if self.last_use.get(letter) == last)
            raise Doubt(f"{stray} is used after the end of its sum or product; add brackets")
        if self.parts[last] == product_of(body):  # \max_a Q(a) - Q(a)
            return place
        if any(self.first_use.get(letter, place) < place for letter in bound):
            raise Doubt("a later term may have the operator's index, or the letter used before it")
        return last

    def joined(self, place: int, at: int, last: int) -> Expr:
        """The terms from `place` to `last` as one, in which the operator's body is bracketed."""
        factors = factors_of(self.parts[place])
        body = [product_of(factors[at + 1 :]), *self.parts[place + 1 : last + 1]]
        closing: Sequence[Expr] = ()
        if heads.big_operator(factors[at]) == "integral":
            ending = factors_of(body[-1])
            end = _own_differential(self.reach, ending)
            if not end or ending[end].kind == "frac":
                raise Doubt("add brackets, to show what this integral holds")
            body[-1], closing = product_of(ending[:end]), ending[end:]
        group = spanning("bracket", "reach", [spanning("terms", "", body)])
        return product_of([*factors[: at + 1], group, *closing])


def _is_differential(reach: Reach, factors: Sequence[Expr], place: int) -> bool:
    """Whether a differential such as `d x` starts at that place."""
    d, variable = factors[place], factors[place + 1 : place + 2]
    if reach.differentials is not None and d.start not in reach.differentials:
        return False
    return is_d(d) and not scripts(d)[2] and bool(variable) and heads.stem(variable[0]) is not None


def _on_top(reach: Reach, factor: Expr) -> int | None:
    """Where `d x` stands in the numerator of a fraction."""
    if factor.kind != "frac" or is_derivative(factor):
        return None
    above = factors_of(factor.args[0])
    return next((n for n in reversed(range(len(above))) if _is_differential(reach, above, n)), None)


def _own_differential(reach: Reach, factors: Sequence[Expr], start: int = 0) -> int | None:
    """Where the differential stands that closes an integral begun just before `start`."""
    inner_integrals = 0
    for place in range(start, len(factors)):
        if heads.big_operator(factors[place]) == "integral":
            inner_integrals += 1
        elif _is_differential(reach, factors, place) or _on_top(reach, factors[place]) is not None:
            if not inner_integrals:
                return place
            inner_integrals -= 1
    return None


def _integral(run: Run, head: Expr) -> Expr:
    """The differential ends the integrand, unless it comes first or stands in a fraction."""
    reach, factors = run.reach, run.factors
    end = _own_differential(reach, factors, run.position)
    if end is None:
        raise Doubt("this integral needs one differential, such as dx")
    body = list(factors[run.position : end])
    in_fraction = (at := _on_top(reach, factors[end])) is not None
    if at is not None:
        above, below = factors_of(factors[end].args[0]), factors[end].args[1]
        variable, beyond, run.position = above[at + 1], above[at + 2 :], end + 1
        body.append(factors[end].with_args(product_of(above[:at]) or _ONE, below))
    else:
        variable, beyond, run.position = factors[end + 1], (), end + 2
    bracket = bracket_of(run.peek())
    has_argument = bool(bracket) and not in_fraction and reach.is_function(variable, bracket)
    if beyond or (has_argument and (reach.scalar or run.peek().kind != "bracket")):
        raise Doubt("an integral against a measure is not in the notation")
    if has_argument:  # dμ(x)
        variable = spanning("call", "", [variable, reach.tree(bracket)])
        run.position += 1
    last = spanning("factors", "", factors[end : run.position])
    later = factors[run.position :]
    goes_on = heads.stem(variable) in free_letters(later)
    if later and (not body or (in_fraction and (goes_on or reach.scalar))):
        body += [_ONE, *later] if is_product_sign(later[0]) and not body else later
        run.position, last = len(factors), later[-1]
    elif goes_on and _may_hold_more(run, head, variable):
        raise Doubt("the variable of this integral is used after its end; add brackets")
    while body and body[-1].is_sign("*"):  # x \cdot dx
        body.pop()
    made = spanning("big", "", [reach.tree(head), run.part(body) if body else _ONE, variable])
    return replace(made, end=max(made.end, last.end))


def _may_hold_more(run: Run, head: Expr, variable: Expr) -> bool:
    """Whether what follows the differential may be meant for the integrand, as in dx/(1 + x)."""
    if run.peek().is_sign("/"):
        return True
    return not run.reach.scalar and variable.letters.isdisjoint(head.letters)


def derivative(run: Run, fraction: Expr) -> Expr:
    """A derivative of what follows the d in the numerator, or else of all the later factors."""
    (d, *body), (_, variable, *others) = map(factors_of, fraction.args)
    order = scripts(d)[2]
    if others or scripts(variable)[2] != order or not (body or run.peek()):
        raise Doubt("this derivative is not in the notation")
    variable = unraised(variable)
    term = run.part(body) if body else run.product()
    args = term, variable, order or _ONE
    return Expr(
        "derivative", "", args, fraction.start, max(term.end, fraction.end), fraction.spaced
    )
