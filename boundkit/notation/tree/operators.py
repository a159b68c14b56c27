r"""How far each function and operator reaches, in a run of factors and terms.

`\sum_i a_i \log b_i + c` becomes the sum of `a_i * log(b_i)`, plus `c`. Where readers would differ,
as over `\log x/2`, the factors stay together in an `ambiguous` node.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from boundkit.notation.expr import EMPTY, Expr, name_of, scripts, spanning, walk
from boundkit.notation.tree import heads

# Whether a letter, or a bracket, is a function where the bracket after it follows.
IsFunction = Callable[[Expr, Expr], bool]
APPLYING = ("( )", "[ ]", "\\{ \\}")
_ONE = Expr("number", "1")


class _Ambiguous(Exception):
    pass


def operation(op: str, *operands: Expr) -> Expr:
    return spanning("operation", op, operands)


def applied(expr: Expr, is_function: IsFunction) -> Expr:
    return _Reach(is_function).tree(expr)


def bracket_of(factor: Expr) -> Expr:
    """The bracket under a factor's scripts, primes and factorial sign, if it may hold arguments."""
    while factor.kind in ("script", "postfix") or (
        factor.kind == "accent" and factor.text == "prime"
    ):
        factor = factor.args[0]
    if factor.kind == "bracket" and factor.text == "{ }":
        return bracket_of(factor.args[0])
    return factor if factor.kind == "bracket" and factor.text in APPLYING else EMPTY


def _around(factor: Expr, inner: Expr) -> Expr:
    """`factor`, with `inner` in the place of its bracket."""
    if factor.kind == "bracket" and factor.text != "{ }":
        return inner
    if factor.kind == "bracket":
        return _around(factor.args[0], inner)
    return replace(
        factor, args=(_around(factor.args[0], inner), *factor.args[1:]), start=inner.start
    )


def _factors(term: Expr) -> list[Expr]:
    return list(term.args) if term.kind == "factors" else [term]


def _is_d(expr: Expr) -> bool:
    return heads.spelled(expr) in ("d", "partial", "∂") and not scripts(expr)[1]


def _differential(factors: Sequence[Expr]) -> int | None:
    """Where the last `d x` stands, in the line or on top of a fraction."""
    for place in reversed(range(len(factors))):
        factor = factors[place]
        if factor.kind == "frac" and _differential(_factors(factor.args[0])) is not None:
            if not _is_d(_factors(factor.args[1])[0]):
                return place
        elif _is_d(factor) and factors[place + 1 :] and heads.stem(factors[place + 1]):
            return place
    return None


def _is_derivative(factor: Expr) -> bool:
    if factor.kind != "frac":
        return False
    above, below = map(_factors, factor.args)
    return _is_d(above[0]) and _is_d(below[0]) and len(below) > 1


class _Reach:
    def __init__(self, is_function: IsFunction) -> None:
        self.is_function = is_function

    def tree(self, expr: Expr) -> Expr:
        if expr.kind == "terms":
            return self.terms(expr)
        if expr.kind == "factors" or _is_derivative(expr):
            return self.product(_factors(expr))
        return expr.with_args(*map(self.tree, expr.args)) if expr.args else expr

    def terms(self, expr: Expr) -> Expr:
        parts = self.extended(list(expr.args))
        if any(part.is_sign("…") for part in parts):
            return spanning("ambiguous", "dots", [self.tree(part) for part in parts])
        if any(sign.text == "±" for sign in parts[1::2]):
            return spanning("ambiguous", "±", [self.tree(part) for part in parts])
        total, negated = self.tree(parts[0]), False
        for sign, term in zip(parts[1::2], parts[2::2], strict=True):
            negated ^= sign.text == "-"
            if not term:  # as in a + -b
                continue
            if total:
                total = operation("sub" if negated else "add", total, self.tree(term))
            else:
                total = self.tree(term)
                total = replace(operation("neg", total), start=sign.start) if negated else total
            negated = False
        return total

    def extended(self, parts: list[Expr]) -> list[Expr]:
        """Let a sum take in the later terms that use its index, and an integral those to its dx."""
        for place in range(0, len(parts), 2):
            factors = _factors(parts[place])
            for position, head in enumerate(factors):
                last = _last_term_of(head, factors[position + 1 :], parts, place)
                if last > place and factors[position + 1 :]:
                    body = [_product_of(factors[position + 1 :]), *parts[place + 1 : last + 1]]
                    closing: list[Expr] = []
                    if heads.big_operator(head) == "integral":
                        ending = _factors(body[-1])
                        end = _differential(ending)
                        if not end:
                            break
                        body[-1], closing = _product_of(ending[:end]), ending[end:]
                    group = spanning("bracket", "reach", [spanning("terms", "", body)])
                    whole = _product_of([*factors[: position + 1], group, *closing])
                    return self.extended([*parts[:place], whole, *parts[last + 1 :]])
        return parts

    def product(self, factors: Sequence[Expr]) -> Expr:
        try:
            total, _ = self.run(factors, lambda rest: False)
        except _Ambiguous as doubt:
            parts = [f if _is_derivative(f) else self.tree(f) for f in factors]
            return spanning("ambiguous", str(doubt), parts)
        return total

    def run(
        self, factors: Sequence[Expr], stops: Callable[[Sequence[Expr]], bool]
    ) -> tuple[Expr, Sequence[Expr]]:
        """The product of the factors up to where `stops`, and those that are left."""
        total, rest = self.factor(factors)
        divided = False
        while rest and not stops(rest):
            sign = rest[0] if _is_product_sign(rest[0]) else EMPTY
            if sign and sign.text not in ("*", "×", "/", "∗"):
                raise _Ambiguous(f"{sign.text} is not in the notation")
            if divided and not sign:
                raise _Ambiguous("a product after a slash may or may not be in the denominator")
            if sign.text == "/" and rest[1:] and _is_d(rest[1]) and rest[2:]:
                raise _Ambiguous("a derivative")
            factor, rest = self.factor(rest[1:] if sign else rest)
            op = {"": "mul", "/": "div", "*": "dot", "×": "cross", "∗": "star"}[sign.text]
            total, divided = operation(op, total, factor), op == "div"
        return total, rest

    def whole(self, factors: Sequence[Expr]) -> Expr:
        return self.run(factors, lambda rest: False)[0]

    def factor(self, factors: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
        """The first factor with what it applies to, and the factors after that."""
        if not factors or _is_product_sign(factors[0]) or factors[0].is_sign("…"):
            raise _Ambiguous("a factor is missing")
        head, rest = factors[0], factors[1:]
        if _is_derivative(head):
            return self.derivative(head, rest)
        following = rest[0] if rest and not _is_product_sign(rest[0]) else EMPTY
        if following and heads.spelled(head) == "arg" and heads.big_operator(following):
            base, below, _ = scripts(following)
            word = replace(base, text=f"arg{base.text}", start=head.start)
            return self.factor([spanning("script", "", [word, below, EMPTY]), *rest[1:]])
        if following and heads.big_operator(head):
            return self.big(head, rest)
        if following and (name := heads.operator(head, following)):
            if not (name == "indicator" and scripts(head)[1]):
                return self.operator(name, head, rest)
        elif following and heads.elementary(head):
            return self.elementary(head, rest)
        elif (bracket := bracket_of(following)) and self.is_function(head, bracket):
            return self.call(head, rest)
        elif following and _is_unknown_operator(head, following):
            return spanning("call", "", [self.tree(head), self.whole(rest)]), ()
        return self.tree(head), rest

    def call(self, head: Expr, rest: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
        factor = self.tree(rest[0])
        return _around(factor, spanning("call", "", [self.tree(head), bracket_of(factor)])), rest[
            1:
        ]

    def big(self, head: Expr, rest: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
        name, bound = heads.big_operator(head), heads.bound_letters(scripts(head)[1])
        if name == "integral":
            return self.integral(head, rest)

        def stops(later: Sequence[Expr]) -> bool:
            """Before another operator, or a product sign, unless the index is used after it."""
            first = later[1] if _is_product_sign(later[0]) and later[1:] else later[0]
            if not (heads.big_operator(first) or _is_product_sign(later[0])):
                return False
            return not _uses(later, bound)

        body, after = self.run(rest, stops)
        if name == "product" and body.kind == "operation" and not _uses(body.args[-1:], bound):
            if body.text == "mul":
                raise _Ambiguous("the last factor may or may not be under the product sign")
        return spanning("big", "", [self.tree(head), body]), after

    def integral(self, head: Expr, rest: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
        end = _own_differential(rest)
        if end is None:
            raise _Ambiguous("an integral with no differential")
        body = list(rest[:end])
        if rest[end].kind == "frac":
            above = _factors(rest[end].args[0])
            at = _differential(above) or 0
            body.append(rest[end].with_args(_product_of(above[:at]) or _ONE, rest[end].args[1]))
            variable, beyond, after = above[at + 1], above[at + 2 :], rest[end + 1 :]
        else:
            variable, beyond, after = rest[end + 1], [], rest[end + 2 :]
        measured = (
            after and bracket_of(after[0]) and self.is_function(variable, bracket_of(after[0]))
        )
        if beyond or measured or (after and not end and rest[end].kind != "frac"):
            raise _Ambiguous("an integral against a measure")
        parts = [self.tree(head), self.whole(body) if body else _ONE, variable]
        return spanning("big", "", parts), after

    def derivative(self, fraction: Expr, rest: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
        (d, *body), (_, variable, *others) = map(_factors, fraction.args)
        order = scripts(d)[2]
        base, below, power = scripts(variable)
        if others or power != order or not (body or rest):
            raise _Ambiguous("a derivative")
        variable = variable.with_args(base, below, EMPTY) if below else base
        term, after = (self.whole(body), rest) if body else (self.whole(rest), ())
        made = spanning("derivative", "", [term, variable, order or _ONE])
        return replace(made, start=fraction.start, end=max(made.end, fraction.end)), after

    def operator(self, name: str, head: Expr, rest: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
        bracket = bracket_of(rest[0])
        if name == "gradient":
            argument, after = self.factor(rest)
            if argument.kind == "script":  # in \nabla f(x)^T the script is the gradient's
                inner = spanning("call", "", [self.tree(head), argument.args[0]])
                return spanning("script", "", [inner, *argument.args[1:]]), after
            return spanning("call", "", [self.tree(head), argument]), after
        if bracket and name == "expectation" and bracket.args[0].kind == "terms":
            raised = rest[0] is not bracket and rest[0].kind == "script"
            if raised and bracket.text != "( )":
                raise _Ambiguous("the power may be of the expectation or inside it")
            if bracket.text == "( )" and (raised or (rest[1:] and bracket_of(rest[1]))):
                bracket = EMPTY
        if bracket:
            return self.call(head, rest)

        def stops(later: Sequence[Expr]) -> bool:
            return _is_product_sign(later[0]) or heads.operator(later[0], EMPTY) == name

        body, after = self.run(rest, stops)
        return spanning("call", "", [self.tree(head), body]), after

    def elementary(self, head: Expr, rest: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
        if bracket := bracket_of(rest[0]):
            outside = heads.elementary(head) in ("exp", "min", "max")
            if rest[0].kind == "postfix" or (rest[0].kind == "script" and not outside):
                if bracket.args[0].kind in ("terms", "frac", "factors"):
                    raise _Ambiguous("the power may be of the function or of its argument")
            return self.call(head, rest)
        argument, after = self.factor(rest)
        if argument.kind == "number":  # \log 2n and \sin 2\pi x
            while after and name_of(after[0]) and not _ends_argument(after[0]):
                argument, after = operation("mul", argument, after[0]), after[1:]
        if after and after[0].is_sign("/") and after[1:]:
            if argument == _ONE:
                below, after = self.factor(after[1:])
                argument = operation("div", argument, below)
            elif not heads.elementary(after[1]) and not argument.letters & after[1].letters:
                raise _Ambiguous("the slash may divide the function or its argument")
        if after and not _ends_argument(after[0]):
            raise _Ambiguous("the next factor may or may not be in the function's argument")
        return spanning("call", "", [self.tree(head), argument]), after


def _is_product_sign(expr: Expr) -> bool:
    return expr.is_sign("*", "×", "∗", "/", "∘", "⊗", "⊙", "⋆")


def _ends_argument(factor: Expr) -> bool:
    if _is_product_sign(factor) or factor.spaced:
        return True
    return bool(heads.elementary(factor) or heads.big_operator(factor))


def _is_unknown_operator(head: Expr, following: Expr) -> bool:
    r"""A word before another factor, or \Pi_i before something that has an i."""
    if heads.spelled(head) in ("Pi", "Sigma"):
        return not scripts(head)[1].letters.isdisjoint(following.letters) or (
            heads.spelled(head) == "Pi" and bool(scripts(head)[1])
        )
    return heads.is_word(head) and not (heads.spelled(head) == "e" and scripts(head)[2])


def _product_of(factors: Sequence[Expr]) -> Expr:
    if len(factors) == 1:
        return factors[0]
    return spanning("factors", "", factors) if factors else EMPTY


def _uses(factors: Sequence[Expr], bound: frozenset[str]) -> bool:
    """Whether one of the letters occurs, other than under a later operator that binds it anew."""
    for factor in factors:
        if heads.big_operator(factor):
            own = heads.bound_letters(scripts(factor)[1])
            if not (bound - own).isdisjoint(factor.letters):
                return True
            bound -= own
        elif factor.kind == "factors":
            if _uses(factor.args, bound):
                return True
        elif name_of(factor) in bound or any(_uses([arg], bound) for arg in _inside(factor)):
            return True
    return False


def _inside(expr: Expr) -> tuple[Expr, ...]:
    return () if name_of(expr) else expr.args


def _own_differential(factors: Sequence[Expr]) -> int | None:
    """Where the differential stands that closes an integral begun just before these factors."""
    depth = 0
    for place, factor in enumerate(factors):
        if heads.big_operator(factor) == "integral":
            depth += 1
        elif _differential(factors[place : place + (1 if factor.kind == "frac" else 2)]) == 0:
            if not depth:
                return place
            depth -= 1
    return None


def _last_term_of(head: Expr, body: Sequence[Expr], parts: Sequence[Expr], place: int) -> int:
    name = heads.big_operator(head)
    later = range(place + 2, len(parts), 2)
    if name == "integral":
        if _own_differential(body) is not None:
            return place
        return next((n for n in later if _own_differential(_factors(parts[n])) is not None), place)
    if not name or any(e.text == "reach" for factor in body for e in walk(factor)):
        return place
    bound = heads.bound_letters(scripts(head)[1])
    return max((n for n in later if _uses(_factors(parts[n]), bound)), default=place)
