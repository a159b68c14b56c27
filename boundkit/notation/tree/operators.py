r"""How far each function and operator reaches, in a run of factors and terms.

`\sum_i a_i \log b_i + c` becomes the sum of `a_i * log(b_i)`, plus `c`. Where readers would differ,
as over `\log x/2`, a paper's factors stay together in an `ambiguous` node, and typed ones are
refused.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from boundkit.notation.expr import EMPTY, Expr, operation, scripts, spanning
from boundkit.notation.sizes import LONG_RUN, MAX_NESTING, folded
from boundkit.notation.tokens import Source
from boundkit.notation.tree import big_operators, elementary, heads
from boundkit.notation.tree.factors import (
    Doubt,
    around,
    bracket_of,
    factors_of,
    is_d,
    is_derivative,
    is_product_sign,
)
from boundkit.notation.tree.sketch import ambiguity, times

# Whether a letter, or a bracket, is a function where the bracket after it follows.
IsFunction = Callable[[Expr, Expr], bool]
_CONVEX_SETS = ("C", "K", "C_cal", "K_cal", "X_cal")
_UNKNOWN_REACH = "it is not clear how far this operator reaches"
_MEASURED_DIGITS = 3  # an integer with this many significant digits may be a measurement
_LONGEST_RUN = 2 * LONG_RUN  # factors, and the signs between them
_LINEAR = ("expectation", "trace")
_PRODUCTS = {"": "mul", "/": "div", "//": "floor_div", "*": "dot", "×": "cross", "∗": "star"}


def applied(expr: Expr, is_function: IsFunction, typed: Source | None = None) -> Expr:
    """The tree with each function and operator joined to what it applies to."""
    return Reach(is_function, typed).tree(expr)


@dataclass
class Reach:
    is_function: IsFunction
    typed: Source | None = None  # the text of a typed claim, in which a doubt is an error
    scalar: bool = False  # every factor is a number, and a sum sign reaches to the next + or -
    differentials: Collection[int] | None = None  # where the d of each dx starts, if that is known

    def tree(self, expr: Expr) -> Expr:
        kind = expr.kind
        if not expr.args:
            return expr
        if kind == "terms":
            return self.terms(expr)
        if kind == "factors":
            return self.product(expr.args)
        if kind == "frac" and is_derivative(expr):
            return self.product([expr])
        return expr.with_args(*map(self.tree, expr.args))

    def doubtful(self, doubt: Doubt, parts: Sequence[Expr]) -> Expr:
        """The parts as one `ambiguous` node."""
        if self.typed is None:
            inner = [part if is_derivative(part) else self.tree(part) for part in parts]
            return spanning("ambiguous", doubt.cause, inner)
        whole = spanning("factors", "", doubt.readings or parts)
        if doubt.readings:
            raise ambiguity(self.typed, whole, whole, *doubt.readings)
        raise self.typed.error(doubt.cause, whole)

    def terms(self, expr: Expr) -> Expr:
        try:
            _refuse_loose_bar(expr.args[::2])
            parts = big_operators.extended(self, expr.args)
        except Doubt as doubt:
            return self.doubtful(doubt, expr.args)
        for mark, cause in (("…", "dots"), ("±", "±")):
            if any(part.text == mark and part.kind == "sign" for part in parts):
                return spanning("ambiguous", cause, [self.tree(part) for part in parts])
        summands: list[tuple[str, Expr]] = [("add", self.tree(parts[0]))] if parts[0] else []
        signs: list[Expr] = []  # all but the first are the term's own, as in a - -b
        for sign, term in zip(parts[1::2], parts[2::2], strict=True):
            signs.append(sign)
            if term:
                op = "sub" if summands and signs[0].text == "-" else "add"
                summands.append((op, _signed(signs[1:] if summands else signs, self.tree(term))))
                signs = []
        if signs:
            return self.doubtful(Doubt("a term is missing"), parts)
        return folded(summands[0][1], summands[1:], operation)

    def product(self, factors: Sequence[Expr]) -> Expr:
        try:
            if len(factors) > _LONGEST_RUN and not self.scalar:
                raise Doubt(f"this product has more than {LONG_RUN} factors")
            return Run(self, factors).product()
        except Doubt as doubt:
            return self.doubtful(doubt, factors)


def _refuse_loose_bar(terms: Sequence[Expr]) -> None:
    """With no \\left. to show it, the bar of x^2 + x |_0^1 may reach back over the + sign."""
    for before, term in itertools.pairwise(terms):
        bar = term.args[0] if term.kind == "script" else EMPTY
        if bar.text != "at" or bar.kind != "postfix" or bar.start < bar.args[0].start:
            continue
        closed = scripts(before)[0].text == "at" or any(map(heads.big_operator, factors_of(before)))
        if not closed and not before.letters.isdisjoint(bar.letters):
            raise Doubt("the bar may evaluate the last term or the whole sum")


def _signed(signs: Sequence[Expr], term: Expr) -> Expr:
    for sign in reversed(signs):
        if sign.text == "-":
            term = Expr("operation", "neg", (term,), sign.start, term.end, sign.spaced)
    return term


class Run:
    """Factors side by side, read from the left. Each method raises `Doubt` where it cannot."""

    def __init__(self, reach: Reach, factors: Sequence[Expr], depth: int = 0) -> None:
        self.reach, self.factors, self.depth = reach, factors, depth
        self.position = 0

    def peek(self, ahead: int = 0) -> Expr:
        position = self.position + ahead
        return self.factors[position] if position < len(self.factors) else EMPTY

    def advance(self) -> Expr:
        self.position += 1
        return self.peek(-1)

    def part(self, factors: Sequence[Expr]) -> Expr:
        """The product of some other factors, which stand within these."""
        return Run(self.reach, factors, self.depth).product()

    def product(self, stops: Callable[[], bool] | None = None) -> Expr:
        """The product of the factors up to where `stops`, or of all that are left."""
        total, divided = self.factor(), False
        while self.position < len(self.factors) and not (stops and stops()):
            sign = self.advance().text if is_product_sign(self.peek()) else ""
            if sign not in _PRODUCTS:
                raise Doubt(f"{sign} is not in the notation")
            if not sign:
                _refuse_false_product(self.peek(-1), self.peek())
                _refuse_second_application(total, self.peek())
            elif sign == "/" and is_d(total) and is_d(self.peek()) and heads.stem(self.peek(1)):
                raise Doubt("write this derivative as a fraction, \\frac{d}{dx}")
            factor = self.monomial() if sign == "/" and total.letters else self.factor()
            if divided and not sign:
                self.refuse_slash(total, factor)
            if not sign and not self.reach.typed and _may_take(total, factor):
                last = operation("mul", total.args[1], factor)
                total = operation(total.text, total.args[0], last)
            else:
                total = operation(_PRODUCTS[sign], total, factor)
            divided = sign == "/"
        return total

    def monomial(self) -> Expr:
        """What follows a slash. In print, x/2n divides by n too: half of xn is written xn/2."""
        made, rest = self.factor(), self.factors[self.position - 1 :]
        touching = all(a.end == b.start for a, b in itertools.pairwise(rest))
        plain = all(_is_plain_factor(factor) for factor in rest[1:])
        if self.reach.typed or not (touching and plain and made == rest[0]):
            return made
        if rest[0].kind == "number" or _is_plain_factor(rest[0]):
            while self.peek():
                made = operation("mul", made, self.reach.tree(self.advance()))
        return made

    def refuse_slash(self, quotient: Expr, factor: Expr) -> None:
        if self.reach.typed and self.reach.typed.mathematica:
            return
        above, below = quotient.args
        cause = "a product after a slash may or may not be in the denominator"
        raise Doubt(cause, times(quotient, factor), operation("div", above, times(below, factor)))

    def factor(self) -> Expr:
        """The next factor, with what it applies to."""
        head = self.advance()
        if head.kind == "number":
            return head
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Doubt(f"the formula is nested more than {MAX_NESTING} deep")
        if head.kind == "empty" or is_product_sign(head):
            raise Doubt("a factor is missing")
        if head.is_sign("…"):
            raise Doubt("write the factors left out as a product")
        if head.is_sign("-", "+"):
            made = _signed([head], self.factor())
        elif head.kind == "frac" and is_derivative(head):
            made = big_operators.derivative(self, head)
        elif self.peek() and not is_product_sign(self.peek()):
            made = self.application(head)
        else:
            made = self.reach.tree(head)
        self.depth -= 1
        return made

    def application(self, head: Expr) -> Expr:
        """The head applied to the factors after it, or alone if it is no function."""
        following = self.peek()
        if heads.spelled(head) == "arg" and heads.big_operator(following):
            base, below, _ = scripts(self.advance())
            word = replace(base, text=f"arg{base.text}", start=head.start)
            head, following = spanning("script", "", [word, below, EMPTY]), self.peek()
        if heads.big_operator(head):
            return big_operators.big(self, head)
        if heads.elementary(head):
            return elementary.applied_function(self, head)
        if name := heads.operator(head, following):
            if name == "indicator" and scripts(head)[1]:
                return self.reach.tree(head)
            return self.operator(name, head)
        if (bracket := bracket_of(following)) and self.reach.is_function(head, bracket):
            return self.call(head, self.advance())
        increment = not self.reach.typed and heads.is_increment(head, following)
        if increment and self.reach.is_function(head, following):
            return _incremented(head, self.reach.tree(self.advance()))
        if _is_unknown_operator(head, following):
            return self.unknown_operator(head)
        return self.reach.tree(head)

    def unknown_operator(self, head: Expr) -> Expr:
        r"""An operator that is not known, with all the factors after it.

        Its reach is then open: \partial_x u v may take one factor, and \KL{p}{q} takes two.
        """
        argument = self.product()
        if argument.kind == "operation" and not self.reach.typed:
            return spanning("ambiguous", _UNKNOWN_REACH, [self.reach.tree(head), argument])
        return self.called(head, argument)

    def called(self, head: Expr, argument: Expr) -> Expr:
        return spanning("call", "", [self.reach.tree(head), argument])

    def call(self, head: Expr, following: Expr) -> Expr:
        """The head at the bracket that follows it. That bracket's scripts are the call's."""
        factor = self.reach.tree(following)
        return around(factor, self.called(head, bracket_of(factor)))

    def operator(self, name: str, head: Expr) -> Expr:
        """An expectation, a probability, a trace, a gradient or the like."""
        following = self.peek()
        bracket = bracket_of(following)
        if name == "gradient":
            argument = self.factor()
            if argument.kind == "script":  # in \nabla f(x)^T the script is the gradient's
                inner = self.called(head, argument.args[0])
                return replace(argument, args=(inner, *argument.args[1:]), start=head.start)
            return self.called(head, argument)
        if bracket and name in ("expectation", "trace") and self.reaches_past(name, bracket):
            bracket = EMPTY
        if bracket:
            return self.call(head, self.advance())

        def stops() -> bool:
            following = self.peek()
            other = heads.operator(following, self.peek(1))
            if is_product_sign(following) or heads.operator(following, EMPTY) == name:
                return True
            if name in _LINEAR:  # a number may be taken in or left out
                return False
            if other or heads.elementary(following) or heads.big_operator(following):
                return True
            if following.spaced:
                raise Doubt(_UNKNOWN_REACH)
            return False

        return self.called(head, self.product(stops))

    def reaches_past(self, name: str, bracket: Expr) -> bool:
        """Whether the bracket only starts the argument, as in E (X - m)^2 and E (X - m)(Y - n)."""
        inner, raised, after = bracket.args[0], scripts(self.peek())[2], self.peek(1)
        is_sum = inner.kind == "terms" or any(map(heads.big_operator, factors_of(inner)))
        is_quotient = inner.kind == "frac" or any(f.is_sign("/") for f in factors_of(inner))
        is_round = bracket.text == "( )"
        if name == "trace":
            doubtful = is_round and inner.kind in ("terms", "factors") and not self.reach.typed
        else:
            doubtful = (is_sum and not is_round) or (is_quotient and is_round and not is_sum)
        if raised and doubtful:
            raise Doubt(f"the power may be of the {name} or inside it")
        if name == "trace" or not (is_sum and is_round):
            return False
        is_averaged = heads.operator(after, self.peek(2)) or heads.big_operator(after)
        varies = not is_averaged and not after.letters.isdisjoint(inner.letters)
        return bool(raised or (inner.kind == "terms" and (bracket_of(after) or varies)))


def _may_take(product: Expr, factor: Expr) -> bool:
    """Whether the letter after a product sign may apply to the factor, as in a · u(x + h)."""
    if product.kind != "operation" or product.text not in ("dot", "cross") or factor.spaced:
        return False
    name = heads.spelled(product.args[1])
    return bool(name) and (name[0].isupper() or bool(bracket_of(factor)))


def _is_plain_factor(factor: Expr) -> bool:
    """A letter, perhaps with an index or a whole power, that starts no differential."""
    base, _, above = scripts(factor)
    return (
        base.kind == "letter" and base.text not in ("d", "e") and above.kind in ("empty", "number")
    )


def _incremented(delta: Expr, letter: Expr) -> Expr:
    """Δx_t is a letter of its own, with Δ for an accent."""
    base, below, above = scripts(letter)
    marked = spanning("accent", "Delta", [base])
    made = letter.with_args(marked, below, above) if letter.kind == "script" else marked
    return replace(made, start=delta.start, spaced=delta.spaced)


def _refuse_second_application(product: Expr, following: Expr) -> None:
    """Nobody puts one letter in brackets to multiply by it, so F(u)(t) is no product."""
    last = product.args[-1] if product.kind == "operation" else product
    applied_again = following.text == "( )" and following.args[0].kind == "letter"
    if applied_again and last.kind == "call" and not heads.is_word(last.args[0]):
        raise Doubt("a function whose value is a function is not in the notation")


def _refuse_false_product(before: Expr, after: Expr) -> None:
    fraction = after.kind == "frac" and all(part.kind == "number" for part in after.args)
    if before.kind == "number" and (after.kind == "number" or fraction):
        raise Doubt("these numbers side by side may be one number")
    if _is_uncertainty(before, after):
        raise Doubt(
            "the digits in brackets may be an uncertainty or a factor; omit them, or write *"
        )
    if heads.is_unknown_command(after):
        raise Doubt(f"{scripts(after)[0].text} is not in the notation")


def _is_uncertainty(number: Expr, bracket: Expr) -> bool:
    """Whether it is such as 6.674(15), which is 6.674 ± 0.015, or the repeating decimal 0.1(6)."""
    if number.kind != "number" or bracket.text != "( )":
        return False
    inner = bracket.args[0]
    if bracket.spaced and (inner.text == "%" or ("." in number.text and inner.kind == "number")):
        return True  # a share or a standard error, as in 45 (12%) and 0.45 (0.02)
    if not inner.text.isdigit():
        return False
    return "." in number.text or len(number.text.rstrip("0")) >= _MEASURED_DIGITS


def _is_unknown_operator(head: Expr, following: Expr) -> bool:
    r"""A word before another factor, or \Pi_i before something that has an i."""
    name, (_, below, above) = heads.spelled(head), scripts(head)
    if name == "Pi":
        return bool(below)
    if name == "P" and following.kind in ("letter", "script", "accent"):  # it need not be linear
        return heads.spelled(below) in _CONVEX_SETS
    if name == "Sigma":
        return not below.letters.isdisjoint(following.letters)
    return heads.is_word(head) and not (name == "e" and above)
