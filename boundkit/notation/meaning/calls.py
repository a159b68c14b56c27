"""Functions at their arguments: the elementary ones, the known operators, and unknown ones."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from boundkit.kernel.terms import Term, var
from boundkit.notation.expr import DOTS, EMPTY, Expr, items, name_of, scripts, unbracketed
from boundkit.notation.functions import FUNCTIONS, TRIGONOMETRIC
from boundkit.notation.meaning import averages, calculus, terms
from boundkit.notation.meaning.binders import bound
from boundkit.notation.meaning.faults import Meaningless, Unreadable
from boundkit.notation.meaning.patterns import progression
from boundkit.notation.meaning.scripted_letters import is_capital
from boundkit.notation.meaning.vocabulary import arguments
from boundkit.notation.tree import heads
from boundkit.objects.nodes import ZERO, E, Node, node, number, zero
from boundkit.objects.sorts import REAL

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

_NONNEGATIVE = re.compile(r"(?i)(?:d_)?(?:kl|tv)_?|dist|diam|vol|rank|dim|deg|card")
_SEPARATORS = {",": "", ";": "semicolon", "|": "given", "‖": "against", ":": "colon"}
_EIGENVALUES = ("lambda_max", "lambda_min")


def call(reading: Reading, expr: Expr) -> Node:
    head, argument = expr.args
    if heads.is_order_term(expr) and heads.stem(head) not in reading.vocabulary.functions:
        raise Meaningless("asymptotic notation hides a constant", expr)
    if operator := heads.operator(head, argument):
        return _operator(reading, operator, expr)
    if heads.elementary(head):
        return _elementary(reading, expr)
    letter, given = reading.vocabulary.letter(head), arguments(expr)
    if letter is None:
        raise Unreadable("this function is not in the notation", head)
    if letter.name in _EIGENVALUES and not letter.power and len(given) == 1:
        return node(letter.name, reading.term(given[0]))
    if letter.name == "sigma_max" and not letter.power and len(given) == 1:
        return node("norm", reading.term(given[0]))
    if letter.key == "Gamma" and not letter.power and "Gamma" not in reading.vocabulary.variables:
        return node("gamma", *map(reading.real, given))
    if letter.key in reading.vocabulary.projections and len(given) == 1:
        point = reading.term(given[0])
        onto = reading.collection(reading.vocabulary.projections[letter.key], point.sort)
        return node("projection", point, onto)
    if (slope := calculus.primed(reading, expr)) is not None:
        return slope
    value = unknown(reading, head, argument, given)
    of_a_set = letter.key in reading.vocabulary.measures and argument.text == "( )"
    is_size = of_a_set or _NONNEGATIVE.fullmatch(letter.name)
    return node("abs", value) if is_size and value.sort == REAL else value


def unknown(reading: Reading, head: Expr, argument: Expr, given: Sequence[Expr | Node]) -> Node:
    """An unknown function. f^2 and f^{-1} are other functions, as are f(x; y) and f(x | y)."""
    letter = reading.vocabulary.letter(head)
    if letter is None:
        raise Unreadable("this does not name a function", head)
    name, key = letter.name, f"{letter.key}()"
    if letter.key in reading.bound or (reading.strict and head.text.startswith("\\")):
        raise Unreadable(f"{name} cannot be read as a function here", head)
    inner = unbracketed(argument)
    signs = [sign.text for sign in inner.args[1::2]] if inner.kind == "listing" else []
    if not all(given) or DOTS in given or any(sign not in _SEPARATORS for sign in signs):
        raise Unreadable("these arguments are not in the notation", argument)
    marks = [f"_{_SEPARATORS[sign]}{place}" for place, sign in enumerate(signs) if sign != ","]
    if reading.strict and (marks or letter.power):
        raise Unreadable("this function is not in the notation", head)
    # A subscript that is a function, as in D_f, is a part of the name.
    functions = reading.vocabulary.functions.difference(reading.bound)
    tags = [i for i in letter.indices if name_of(i) in functions]
    indices = [i for i in (*letter.indices, letter.power) if i and i not in tags]
    name += "".join(f"_{name_of(tag)}" for tag in tags)
    if letter.power:
        name += "_power"
    with reading.by_their_laws(argument.text == "[ ]" or bool(marks and _capitals(given))):
        args = [
            each if isinstance(each, Node) else terms.index(reading, each)
            for each in (*indices, *given)
        ]
    first = len(args) - len(given)
    args[first:] = [argument_of(reading, key, place, arg) for place, arg in enumerate(args[first:])]
    return reading.applied(name + "".join(marks), reading.sort_of(key), args, key)


def _capitals(given: Sequence[Expr | Node]) -> bool:
    """Whether all of the letters are capitals, as in I(U; V | S)."""
    bases = (scripts(e)[0] for each in given if isinstance(each, Expr) for e in _operands(each))
    return all(is_capital(name_of(base) or "") for base in bases)


def _operands(expr: Expr) -> list[Expr]:
    return [e for arg in expr.args for e in _operands(arg)] if expr.kind == "operation" else [expr]


def argument_of(reading: Reading, key: str, place: int, value: Node) -> Node:
    """In f(0), the 0 is that of the space on which f is defined."""
    sort = reading.sort_of(f"{key}#{place}")
    return zero(sort) if value is ZERO and sort.linear else value


def _elementary(reading: Reading, expr: Expr) -> Node:
    head, given = expr.args[0], arguments(expr)
    name, (_, below, above) = heads.elementary(head), scripts(head)
    if name in ("min", "max"):
        return _extreme(reading, name, given, expr)
    if above.text == "neg" and name in TRIGONOMETRIC and above.args[0].text == "1":
        name, above = f"a{name}", EMPTY
    has_base = name == "log" and below.kind != "sign"
    if (above and above.kind not in ("number", "letter", "frac")) or (below and not has_base):
        raise Unreadable("this script on a function is not in the notation", head)
    values = [reading.real(each) for each in given]
    if name in ("log", "lg") and len(values) == 1:
        value = _logarithm(reading, head, values[0])
    elif name != "lg" and len(values) == FUNCTIONS[name].arity:
        parameters = [var(f"x{place}") for place in range(len(values))]
        formula = FUNCTIONS[name].build(*parameters)
        value = _lifted(formula, dict(zip(parameters, values, strict=True)))
    else:
        raise Unreadable(f"{name} cannot take {len(values)} arguments", expr)
    return value ** reading.real(above) if above else value


def _logarithm(reading: Reading, head: Expr, x: Node) -> Node:
    base = E
    if below := scripts(head)[1]:
        base = reading.real(below)
    elif heads.spelled(head) == "lg":
        if reading.strict:
            raise Unreadable("lg may be to base 2 or to base 10", head)
        base = number(reading.vocabulary.log_base or 2)
    elif heads.spelled(head) == "log" and reading.vocabulary.log_base:
        base = number(reading.vocabulary.log_base)
    op = {E: "log", number(2): "log2", number(10): "log10"}.get(base)
    return node(op, x) if op else node("log", x) / node("log", base)


def _lifted(term: Term, values: dict[Term, Node]) -> Node:
    """A kernel term as a sorted one, with these values for its variables."""
    if term.op == "num":
        return number(term.value)
    return values.get(term) or node(term.op, *(_lifted(arg, values) for arg in term.args))


def _extreme(reading: Reading, name: str, given: Sequence[Expr], expr: Expr) -> Node:
    inner = unbracketed(expr.args[1])
    if run := progression(given):
        op = f"{name}imum"
        return bound(reading, op, [run.index.text], [run.condition], run.member, reading.real)
    if len(items(inner)) < 2 or expr.args[0].kind == "script":
        raise Unreadable(f"it is not clear over what this {name} is taken", expr)
    total, *rest = map(reading.real, given)
    for value in rest:
        total = node(name, total, value)
    return total


def _operator(reading: Reading, operator: str, expr: Expr) -> Node:
    head, argument = expr.args
    if reading.as_laws and operator != "gradient" and operator not in ("trace", "det"):
        raise Unreadable("an expectation within a functional is not in the notation", expr)
    if operator == "gradient":
        return calculus.gradient(reading, expr)
    if operator in ("trace", "det", "indicator"):
        if head.kind == "script":
            raise Unreadable("this script is not in the notation", head)
        if operator == "indicator":
            return averages.indicator(reading, argument)
        return node(operator, reading.term(argument))
    return averages.average(reading, operator, expr)
