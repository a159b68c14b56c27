"""SymPy expressions to terms and claims, and back.

SymPy simplifies as it builds (x/x is 1 before it gets here), so a claim is what SymPy kept.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy

from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import (
    ARITY,
    BINARY,
    BINDERS,
    MINUS_OO,
    ONE,
    OO,
    PI,
    POLYGAMMAS,
    UNARY,
    ZERO,
    E,
    Term,
    app,
    num,
    subterms,
    var,
)
from boundkit.notation.infinity import bounded, finite
from boundkit.notation.reader import parse_conditions, parse_term
from boundkit.notation.scalars.conditions import Conditions
from boundkit.notation.sizes import MAX_DEPTH, MAX_DIGITS, checked, fold

_RENAMED = {"abs": "Abs", "ceil": "ceiling", "lambertw": "LambertW", "min": "Min", "max": "Max"}
_BINDERS = dict(zip(BINDERS, (sympy.Sum, sympy.Product, sympy.Integral), strict=True))
# What SymPy has no function of its own for.
_SPELLED_OUT: dict[str, Callable[..., Any]] = {
    **{op: lambda x, n=n: sympy.polygamma(n, x) for n, op in enumerate(POLYGAMMAS, 1)},
    "pi": lambda: sympy.pi,
    "e": lambda: sympy.E,
    "oo": lambda: sympy.oo,
    "neg": lambda x: -x,
    "add": lambda x, y: x + y,
    "sub": lambda x, y: x - y,
    "mul": lambda x, y: x * y,
    "div": lambda x, y: x / y,
    "pow": lambda x, y: x**y,
    "log2": lambda x: sympy.log(x, 2),
    "log10": lambda x: sympy.log(x, 10),
    "normcdf": lambda x: sympy.erfc(-x / sympy.sqrt(2)) / 2,
    "E1": lambda x: sympy.expint(1, x),
}
_FUNCTIONS = {
    op: getattr(sympy, name)
    for op in (*UNARY, *BINARY, "min", "max")
    if op not in _SPELLED_OUT and hasattr(sympy, name := _RENAMED.get(op, op))
}
_OPS = {function: op for op, function in (_FUNCTIONS | _BINDERS).items()}
_SYMPY = _FUNCTIONS | _SPELLED_OUT
_CONSTANTS = {
    sympy.pi: PI,
    sympy.E: E,
    sympy.oo: OO,
    -sympy.oo: MINUS_OO,
    sympy.EulerGamma: -app("digamma", 1),
    sympy.GoldenRatio: (1 + app("sqrt", 5)) / 2,
}
_DERIVED: dict[Any, Callable[[Term], Term]] = {
    sympy.cot: lambda x: app("cos", x) / app("sin", x),
    sympy.sec: lambda x: 1 / app("cos", x),
    sympy.csc: lambda x: 1 / app("sin", x),
    sympy.coth: lambda x: app("cosh", x) / app("sinh", x),
    sympy.sech: lambda x: 1 / app("cosh", x),
    sympy.csch: lambda x: 1 / app("sinh", x),
    sympy.li: lambda x: app("Ei", app("log", x)),
    sympy.UnevaluatedExpr: lambda x: x,
}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
_MAX_BITS = MAX_DIGITS * 10 // 3  # a decimal digit takes less than 10/3 bits
_DOUBLE_PRECISION = 53  # bits
_LARGEST_DOUBLE = 1e308
# A float was typed, and not computed, if it has few digits, or leaves some of its own unused.
_FEW_DIGITS = 12
_UNUSED_DIGITS = 3


def to_term(expression: object) -> Term:
    """The term that a SymPy expression or a Python number stands for.

    >>> x = sympy.Symbol("x")
    >>> to_term(1 - x**2 / 2 + 0.1 / sympy.sqrt(x))
    -x^2/2 + 1 + 0.1/sqrt(x)
    """
    return finite(_Translation().term(expression))


def to_claim(relation: object, conditions: object = ()) -> Claim:
    """The claim that a SymPy relation makes; its symbols' assumptions become conditions.

    `conditions` is one or a list of: SymPy relations, `And`, `Contains`, and text.

    >>> x = sympy.Symbol("x", positive=True)
    >>> print(to_claim(sympy.log(x) < x, [x <= 3]))
    log(x) < x for x > 0, x <= 3
    """
    translation = _Translation()
    if isinstance(relation, sympy.Implies):
        conditions, relation = [relation.args[0], conditions], relation.args[1]
    goal = translation.goal(relation)
    return Claim(goal, *translation.conditions(conditions, goal.free))


def to_conditions(conditions: object) -> Conditions:
    """Conditions alone, given as for `to_claim`, with their symbols' assumptions."""
    return _Translation().conditions(conditions, frozenset())


def to_sympy(formula: Term | Chain, symbols: Mapping[str, Any] | None = None) -> Any:
    """A term or chain in SymPy, which may simplify it. A variable not in `symbols` is real.

    >>> to_sympy(parse_term("sqrt(8)*x/3"))
    2*sqrt(2)*x/3
    """
    if isinstance(formula, Chain):
        sides = itertools.pairwise(to_sympy(term, symbols) for term in formula.terms)
        signs = ("==" if relation == "=" else relation for relation in formula.relations)
        links = zip(sides, signs, strict=True)
        return sympy.And(*(sympy.Rel(a, b, sign, evaluate=False) for (a, b), sign in links))
    symbols = symbols or {}
    done: dict[Term, Any] = {}
    for term in subterms(formula):
        if term.op == "num":
            done[term] = sympy.Rational(term.value.numerator, term.value.denominator)
        elif term.op == "var":
            done[term] = symbols.get(term.name, sympy.Symbol(term.name, real=True))
        elif term.op in BINDERS:
            body, index, low, high = term.args
            # The index must not inherit the assumptions of an outer variable of the same name.
            kind = "real" if term.op == "integral" else "integer"
            symbol = sympy.Symbol(index.name, **{kind: True})
            inner = to_sympy(body, {**symbols, index.name: symbol})
            done[term] = _BINDERS[term.op](inner, (symbol, done[low], done[high]))
        elif term.op in _SYMPY:
            done[term] = _SYMPY[term.op](*(done[arg] for arg in term.args))
        else:
            raise InputError(f"SymPy has no function {term.op}")
    return done[formula]


def _number(value: Fraction) -> Term:
    if max(abs(value.numerator), value.denominator).bit_length() > _MAX_BITS:
        raise InputError(f"a number has more than {MAX_DIGITS:,} digits")
    if value < 0:
        return -_number(-value)
    return num(value) if value.denominator == 1 else num(value.numerator) / value.denominator


def _decimal(value: Any) -> Term:
    """A float is read as the short decimal that was typed, if it was one."""
    is_double = value._prec == _DOUBLE_PRECISION and 0 < abs(value) < _LARGEST_DOUBLE
    text = repr(float(value)) if is_double else str(value)
    if not Decimal(text) and not value.is_zero:  # it is too small for a double
        text = str(value)
    digits = "".join(map(str, Decimal(text).as_tuple().digits)).strip("0")
    available = value._prec * 3 // 10  # decimal digits
    if len(digits) > max(_FEW_DIGITS, available - _UNUSED_DIGITS):
        raise InputError(
            f"the float {text} looks rounded; give it exactly, as sympy.Rational(1, 3) "
            f"gives a third, or as sympy.Rational('{text}') if these digits are meant"
        )
    return parse_term(text)


def _ascending(link: Chain) -> Chain:
    """a > b as b < a."""
    (sign,) = link.relations
    return Chain(link.terms[::-1], (sign.replace(">", "<"),)) if ">" in sign else link


def _joined(links: Sequence[Chain]) -> Chain | None:
    """The links as one chain, if they form one. `And` keeps neither order nor direction."""
    rest = [_ascending(link) for link in links]
    chain = rest.pop()
    while rest:
        options = [(link, link) for link in rest]
        options += [
            (a, Chain(a.terms[::-1], a.relations)) for a in rest if "<" not in a.relations[0]
        ]
        for link, turned in options:
            if turned.terms[0] is chain.terms[-1]:
                chain = Chain(chain.terms + turned.terms[1:], chain.relations + turned.relations)
            elif turned.terms[1] is chain.terms[0]:
                chain = Chain(turned.terms[:1] + chain.terms, turned.relations + chain.relations)
            else:
                continue
            rest.remove(link)
            break
        else:
            return None
    return chain


class _Translation:
    """Translates the SymPy objects of one claim, in which each name must mean one symbol."""

    def __init__(self) -> None:
        self.symbols: dict[str, Any] = {}
        self.depth = 0

    def goal(self, relation: object) -> Chain:
        parts = relation.args if isinstance(relation, sympy.And) else [relation]
        links = [self.link(part) for part in parts]
        chain = links[0] if len(links) == 1 else _joined(links)
        if chain is None:
            raise InputError(f"{relation} is not one chain; check its parts one at a time")
        return Chain(tuple(map(finite, chain.terms)), chain.relations)

    def link(self, relation: Any) -> Chain:
        if isinstance(relation, bool | sympy.logic.boolalg.BooleanAtom):
            raise InputError(
                f"the relation was evaluated to {relation} before boundkit saw it; pass it as "
                "text, or as sympy.Le(a, b, evaluate=False) (likewise Lt, Ge, Gt, Eq and Ne)"
            )
        if not isinstance(relation, sympy.Rel):
            raise InputError(f"expected a relation such as a <= b, not {relation!r}")
        sign = "=" if relation.rel_op == "==" else relation.rel_op
        return Chain((self.term(relation.lhs), self.term(relation.rhs)), (sign,))

    def conditions(self, given: object, names: frozenset[str]) -> Conditions:
        parts = list(self.stated(given))
        names = names.union(*(chain.free for part in parts for chain in part.chains))
        names = names.union(*(part.integers for part in parts))
        parts[:0] = [_assumed(n, self.symbols[n]) for n in sorted(names) if n in self.symbols]
        chains = dict.fromkeys(chain for part in parts for chain in part.chains)
        integers = dict.fromkeys(name for part in parts for name in part.integers)
        return Conditions(tuple(chains), tuple(integers))

    def stated(self, condition: Any) -> Iterable[Conditions]:
        if isinstance(condition, str):
            yield parse_conditions(condition)
        elif isinstance(condition, list | tuple | sympy.And):
            for part in condition.args if isinstance(condition, sympy.And) else condition:
                yield from self.stated(part)
        elif isinstance(condition, sympy.Contains):
            yield self.membership(*condition.args)
        elif condition is not sympy.true:  # one that the symbols' assumptions already say
            yield Conditions(bounded(self.link(condition)))

    def membership(self, element: Any, members: Any) -> Conditions:
        term = self.term(element)
        if isinstance(members, sympy.Interval):
            ends = (self.term(members.start), term, self.term(members.end))
            signs = tuple("<" if end else "<=" for end in (members.left_open, members.right_open))
            return Conditions(bounded(Chain(ends, signs)))
        least = {sympy.Integers: MINUS_OO, sympy.Naturals0: ZERO, sympy.Naturals: ONE}.get(members)
        if least is None or term.op != "var":
            raise InputError(f"the condition {element} in {members} has no meaning in the notation")
        return Conditions(bounded(Chain((term, least), (">=",))), (term.name,))

    def term(self, expression: object) -> Term:
        if isinstance(expression, Decimal):
            return parse_term(str(expression))
        if isinstance(expression, int | float | Fraction):
            expression = sympy.sympify(expression, strict=True)
        if not isinstance(expression, sympy.Expr):
            raise InputError(f"expected a SymPy expression or a number, not {expression!r}")
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise InputError(f"the formula is nested more than {MAX_DEPTH} operations deep")
        term = checked(self.node(expression))
        self.depth -= 1
        return term

    def node(self, node: Any) -> Term:
        op = _OPS.get(node.func)
        if node.is_Symbol:
            return self.variable(node)
        if node.is_Rational:
            return _number(Fraction(node.p, node.q))
        if node.is_Float:
            return _decimal(node)
        if node.is_Atom and node in _CONSTANTS:
            return _CONSTANTS[node]
        if node.is_Add:
            parts = node.as_ordered_terms()
            first, *rest = [self.term(part) for part in parts]
            return fold(first, [_summand(term) for term in rest])
        if node.is_Mul or (node.is_Pow and node.exp.is_Rational):
            return self.product(sympy.Mul.make_args(node))
        if node.is_Pow:
            return self.term(node.base) ** self.term(node.exp)
        if op in BINDERS:
            return self.binder(op, node)
        if node.func is sympy.polygamma and node.args[0] == 0:
            return app("digamma", self.term(node.args[1]))
        if op or node.func in _DERIVED:
            first, *rest = args = [self.term(arg) for arg in node.args]
            if op in ("min", "max"):
                return fold(first, [(op, term) for term in rest])
            if op == "log" and rest:
                return app("log", first) / app("log", rest[0])
            if op and len(args) == ARITY[op]:
                return app(op, *args)
            if not op and not rest:
                return _DERIVED[node.func](first)
        raise InputError(f"{node} has no meaning in boundkit's notation, whose values are real")

    def product(self, factors: Sequence[Any]) -> Term:
        above: list[Term] = []
        below: list[Term] = []
        negative = False
        for factor in factors:
            if factor.is_Rational or factor.is_Float:
                negative ^= bool(factor.is_negative)
                top, bottom = (factor.p, factor.q) if factor.is_Rational else (factor, 1)
                if abs(top) != 1:
                    above.append(self.term(abs(top)))
                if bottom != 1:
                    below.append(self.term(bottom))
            elif factor.is_Pow and factor.exp.is_Rational:
                side = below if factor.exp < 0 else above
                base, exponent = self.term(factor.base), abs(factor.exp)
                if exponent == sympy.S.Half:
                    side.append(app("sqrt", base))
                else:
                    side.append(base if exponent == 1 else base ** self.term(exponent))
            else:
                above.append(self.term(factor))
        first, *rest = above or [ONE]
        term = fold(-first if negative else first, [("mul", factor) for factor in rest])
        return term / fold(below[0], [("mul", factor) for factor in below[1:]]) if below else term

    def binder(self, op: str, node: Any) -> Term:
        term = self.term(node.function)
        for limits in node.limits:
            if len(limits) != 3:
                raise InputError(f"{node} needs both of its limits")
            term = app(op, term, *map(self.term, limits))
        return term

    def variable(self, symbol: Any) -> Term:
        name = symbol.name
        try:
            term = parse_term(name)
        except InputError:
            term = ZERO
        if term.op != "var":
            raise InputError(f"a symbol cannot be named {name!r}; give it another name")
        if self.symbols.setdefault(term.name, symbol) != symbol:
            raise InputError(f"two different symbols are named {name}; use one, or rename one")
        return term


def _summand(term: Term) -> tuple[str, Term]:
    """a + (-b*c) as a - b*c."""
    if term.op == "neg":
        return "sub", term.args[0]
    if term.op in ("mul", "div"):
        op, first = _summand(term.args[0])
        return op, app(term.op, first, term.args[1])
    return "add", term


def _assumed(name: str, symbol: Any) -> Conditions:
    """A symbol's assumptions as conditions. One that cannot be expressed is an error."""
    x, given = var(name), symbol.assumptions0
    real = sympy.Symbol(name, **{**given, "real": True}) if symbol.is_real is not False else symbol
    kept = {key: True for key in (*_SIGNS, "integer", "even", "odd") if real.assumptions0.get(key)}
    chains = [Chain((x, ZERO), (sign,)) for key, sign in _SIGNS.items() if key in kept][:1]
    if real.is_zero is not None:
        kept["zero"] = real.is_zero
        if real.is_zero or not chains:
            chains = [Chain((x, ZERO), ("=" if real.is_zero else "!=",))]
    if real.is_even or real.is_odd:
        chains.append(Chain((x, 2 * app("floor", x / 2)), ("=" if real.is_even else "!=",)))
    implied = sympy.Symbol(name, real=True, **kept).assumptions0
    if lost := [key for key, value in given.items() if implied.get(key) != value]:
        key = min(lost, key=lambda k: (not given[k], k))
        raise InputError(
            f"the assumption {key}={given[key]} on {name} cannot be made a condition; "
            "variables are real numbers or integers"
        )
    return Conditions(tuple(chains), (name,) if real.is_integer else ())
