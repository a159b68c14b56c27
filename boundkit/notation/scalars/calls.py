"""A function at its arguments: one that is built in, or one that `let` has defined."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from boundkit.errors import InputError
from boundkit.kernel.terms import BINDERS, ONE, Term, var
from boundkit.notation.expr import Expr, scripts
from boundkit.notation.functions import FUNCTIONS, NAMES, TRIGONOMETRIC, UNRESERVED, logarithm
from boundkit.notation.scalars import binders
from boundkit.notation.sizes import fold
from boundkit.notation.tree.factors import APPLYING

if TYPE_CHECKING:
    from boundkit.notation.scalars.terms import Meaning

_NAMED_FUNCTIONS = {"Gamma": "gamma", "zeta": "zeta"}
_ASYMPTOTIC = ("O", "o", "Omega", "Theta")


def call(meaning: Meaning, expr: Expr) -> Term:
    head, argument = expr.args
    base = scripts(head)[0]
    if meaning.is_defined_function(base.text):
        return _defined(meaning, expr)
    if base.kind == "letter":
        return _named(meaning, expr)
    if base.kind != "word" or base.text not in NAMES:
        raise meaning.refusal(base)
    op = NAMES[base.text]
    if op == "lg":
        raise meaning.source.ambiguity(base, base, "log2", "log10")
    if op not in BINDERS:
        return _built_in(meaning, op, expr)
    if head is not base or argument.kind != "bracket":
        raise meaning.source.error(f"expected the arguments of {op} in brackets", head)
    return binders.called(meaning, op, expr)


def _members(argument: Expr) -> Sequence[Expr]:
    """The arguments, with the signs between them."""
    if argument.kind != "bracket" or argument.text not in APPLYING:
        return [argument]
    inner = argument.args[0]
    # In \max{\{a, b\}} and max([a, b]) the list is one bracket further in.
    if inner.kind == "bracket" and inner.text in (*APPLYING, "{ }"):
        inner = inner.args[0] if inner.args[0].kind == "listing" else inner
    return inner.args if inner.kind == "listing" else [inner or argument]


def _arguments(meaning: Meaning, argument: Expr, separators: Sequence[str] = (",",)) -> list[Term]:
    members = _members(argument)
    for place in range(1, len(members), 2):
        if members[place].text not in separators:
            raise meaning.misplaced(Expr("listing", "", tuple(members[place - 1 : place + 2])))
    return [meaning.term(member) for member in members[::2]]


def _built_in(meaning: Meaning, op: str, expr: Expr) -> Term:
    head, argument = expr.args
    base, below, above = scripts(head)
    source = meaning.source
    if below and op != "log":
        raise source.not_scalar(f"{op} takes no subscript", below)
    if "( )" in (below.text, above.text):
        raise source.error(f"write this iterate or derivative of {op} out", head)
    power = meaning.term(above) if above else None
    if power is not None and power.op == "neg":
        if power is not -ONE or op not in TRIGONOMETRIC:
            raise source.ambiguity(head, head, "the inverse function", f"1/{op}(...)")
        op, power = f"a{op}", None
    if op == "log" and len(members := _members(argument)) == 3:
        if (comma := meaning.decimal_comma(*members)) is not None:
            raise comma
    args = _arguments(meaning, argument)
    if op in ("min", "max"):
        if len(args) == 1:
            raise source.not_scalar(f"{op} needs two or more arguments", expr)
        value = fold(args[0], [(op, arg) for arg in args[1:]])
    elif op == "log" and len(args) == 2 and head is base:
        # Mathematica puts the base first; Python and SymPy put it last.
        value = logarithm(*(args[::-1] if source.mathematica else args))
    else:
        arity, build, optional = FUNCTIONS[op]
        if not arity - optional <= len(args) <= arity:
            raise _miscounted(meaning, expr, arity, len(args))
        value = logarithm(args[0], meaning.term(below)) if below else build(*args)
    return value if power is None else value**power


def _miscounted(meaning: Meaning, expr: Expr, arity: int, count: int) -> InputError:
    name = scripts(expr.args[0])[0].text
    noun = "arguments" if arity > 1 else "argument"
    cause = f"{name} takes {arity} {noun}, not {count}"
    return meaning.source.error(cause, expr)


def _defined(meaning: Meaning, expr: Expr) -> Term:
    """The ‖ of KL(p ‖ q) and the ; of f(x; t) part arguments as a comma does."""
    head, argument = expr.args
    base, below, above = scripts(head)
    definition = meaning.definitions[base.text]
    if below or (above and above.kind != "number"):
        raise meaning.source.ambiguity(head, head, "an inverse or iterate", "a power")
    if argument.kind != "bracket":
        raise meaning.source.error(f"expected the arguments of {base.text} in brackets", head)
    args = _arguments(meaning, argument, (",", ";", "‖"))
    if len(args) != len(definition.parameters):
        raise _miscounted(meaning, expr, len(definition.parameters), len(args))
    value = definition.call(args)
    return value ** meaning.term(above) if above else value


def _named(meaning: Meaning, expr: Expr) -> Term:
    """A name that could be a variable's, followed by what look like arguments."""
    head, argument = expr.args
    name, members = scripts(head)[0].text, _members(argument)
    if op := _function_named(meaning, name, argument):
        return _built_in(meaning, op, expr)
    element = argument.text == "[ ]" and len(members) == 1 and members[0].text.isdigit()
    if element and head.kind == "letter" and not meaning.source.tex:
        return var(f"{name}_{members[0].text}")  # of an array
    if name.partition("_")[0] in _ASYMPTOTIC:
        cause = "write A <~ B for A = O(B), and ask `boundkit best` for the constant"
    else:
        as_product = f", or write {name}*(...) for a product" if len(members) == 1 else ""
        cause = f"unknown function {name}; define it with `let`{as_product}"
    raise meaning.source.not_scalar(cause, head)


def _function_named(meaning: Meaning, name: str, argument: Expr) -> str | None:
    """Gamma, sign and their like are functions only where the claim has no other use for them."""
    is_variable = name in meaning.reader.variables and name != "Gamma"
    if name in UNRESERVED and argument.text == "( )":
        op, listed = UNRESERVED[name], len(_members(argument)) > 1
        return op if listed == (FUNCTIONS[op].arity > 1) and (listed or not is_variable) else None
    return None if is_variable else _NAMED_FUNCTIONS.get(name)
