"""A function applied to its arguments, with brackets or without."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boundkit.kernel.terms import BINDERS, ONE, Term, num, var
from boundkit.notation.functions import (
    BARE,
    FUNCTIONS,
    NAMES,
    TRIGONOMETRIC,
    UNRESERVED,
    logarithm,
    root,
)
from boundkit.notation.grammar import binders
from boundkit.notation.sizes import fold
from boundkit.notation.tokens import BIG_OPERATORS, BRACKETS, Token

if TYPE_CHECKING:
    from boundkit.notation.grammar.terms import TermReader

# Letters that name functions far more often than numbers.
FUNCTION_LETTERS = frozenset(["f", "g", "h", "F", "O", "o", "phi", "psi", "Phi", "Psi", "ell"])
NAMED_FUNCTIONS = {"Gamma": "gamma", "zeta": "zeta"}
ASYMPTOTIC = ("O", "o", "Omega", "Theta")
_OPENERS = ("(", "[", "\\{", "{")


def builtin(reader: TermReader) -> Term:
    token = reader.advance()
    if token.text in reader.definitions and reader.definitions[token.text].parameters:
        return defined(reader, token)
    op = NAMES[token.text]
    if op == "lg":
        raise reader.source.ambiguity(token, token, "log2", "log10")
    if op in BINDERS:
        return binders.called(reader, token, op)
    scripts = _scripts(reader, op)
    if scripts.get("^") is -ONE and op in TRIGONOMETRIC:
        op = f"a{op}"
        del scripts["^"]
    if scripts.get("^", ONE).op == "neg":
        raise reader.source.ambiguity(
            token, reader.peek(-1), "the inverse function", f"1/{op}(...)"
        )
    bracketed = reader.kind in _OPENERS
    if bracketed:
        args = arguments(reader)
    elif token.text in BARE or token.tex or op in ("abs", "loggamma"):
        args = [_bare_argument(reader, token, op)]
    else:
        raise reader.unexpected(f"the arguments of {token.text} in brackets")
    term = _apply(reader, token, op, args, scripts)
    if bracketed:
        _refuse_loose_end(reader, token, op, args[0])
    return term ** scripts["^"] if "^" in scripts else term


def _scripts(reader: TermReader, op: str) -> dict[str, Term]:
    """The base and the power of \\log_2^3 x."""
    scripts: dict[str, Term] = {}
    while reader.kind in ("_", "^") and reader.kind not in scripts:
        sign = reader.advance()
        if sign.kind == "_" and op != "log":
            cause = f"{op} over a set is not in the notation; list its arguments, or give it a name"
            raise reader.error(cause if op in ("min", "max") else f"{op} takes no subscript", sign)
        if reader.peek(1).kind == "(" and reader.kind == "{":
            raise reader.error(f"write this iterate or derivative of {op} out", sign)
        if reader.peek().text == "10" and sign.kind == "_":
            scripts["_"] = reader.number(reader.advance())
        else:
            scripts[sign.kind] = -reader.argument() if reader.take("-") else reader.argument()
    return scripts


def arguments(reader: TermReader) -> list[Term]:
    opening, outside = reader.position, reader.in_bars
    # In \max{\{a, b\}} and max([a, b]) the list is one bracket further in.
    if (
        reader.closing.get(opening + 1) == reader.closing[opening] - 1
        and "," in reader.inside[opening + 1]
    ):
        reader.advance()
        args = arguments(reader)
        reader.advance()
        return args
    if not reader.inside[opening].isdisjoint(("over", "choose")):
        return [reader.group()]
    opener, reader.in_bars = reader.advance(), False
    args = [reader.term()]
    while reader.kind == ",":
        if reader.tokens[opening - 1].text in ("log", "ln") and (comma := reader.decimal_comma()):
            raise comma
        reader.advance()
        args.append(reader.term())
    reader.expect(BRACKETS[opener.kind], "a comma or a closing bracket")
    reader.in_bars = outside
    return args


def _apply(
    reader: TermReader, token: Token, op: str, args: list[Term], scripts: dict[str, Term]
) -> Term:
    if op in ("min", "max"):
        if len(args) == 1:
            raise reader.error(f"{op} needs two or more arguments", token, reader.peek(-1))
        return fold(args[0], [(op, arg) for arg in args[1:]])
    if op == "log" and len(args) == 2 and not scripts:
        # Mathematica puts the base first; Python and SymPy put it last.
        return logarithm(*(args[::-1] if reader.source.mathematica else args))
    if not 0 < FUNCTIONS[op].arity - len(args) <= FUNCTIONS[op].optional:
        _check_count(reader, token, args, FUNCTIONS[op].arity)
    return logarithm(args[0], scripts["_"]) if "_" in scripts else FUNCTIONS[op].build(*args)


def _check_count(reader: TermReader, token: Token, args: list[Term], arity: int) -> None:
    if len(args) != arity:
        cause = f"{token.text} takes {arity} argument{'s' * (arity > 1)}, not {len(args)}"
        raise reader.error(cause, token, reader.peek(-1))


def _sketch(op: str, argument: Term) -> Term:
    """The function as a message shows it."""
    return FUNCTIONS[op].build(argument)


def _refuse_loose_end(reader: TermReader, token: Token, op: str, argument: Term) -> None:
    r"""In print, brackets after \log or \sin may hold only the start of its argument."""
    if reader.source.plain or token.text not in BARE or op in ("exp", "sqrt", "erf", "erfc"):
        return
    logarithmic = op.startswith("log")
    printed = token.tex or (logarithmic and reader.source.spelling(reader.peek())[:1] in "²³ⁿᵖᵏ")
    if printed and reader.kind in ("^", "!") and (logarithmic or not reader.source.typeset):
        position = reader.position
        outer = reader.postfixed(token, _sketch(op, argument))
        reader.position = position
        raise reader.ambiguity(token, outer, _sketch(op, reader.postfixed(token, argument)))
    angle = reader.kind == "name" and not reader.peek().spaced and reader.peek(1).kind != "^"
    if (
        angle
        and op in ("sin", "cos", "tan")
        and argument.op in ("add", "sub")
        and not binders.at_differential(reader)
    ):
        factor = reader.factor()
        raise reader.ambiguity(
            token, _sketch(op, argument) * factor, _sketch(op, argument * factor)
        )


def _bare_argument(reader: TermReader, token: Token, op: str) -> Term:
    """`sin 2x cos x` is sin(2*x)*cos(x): the argument is a run of plain factors."""
    if op not in FUNCTIONS or FUNCTIONS[op].arity != 1 or not reader.starts_operand():
        raise reader.unexpected(f"the argument of {token.text}")
    simple = reader.kind in ("number", "name", "frac") and op != "sqrt"
    numeric = reader.kind == "frac"
    argument = reader.factor()
    simple &= not (numeric and (argument.free or op.startswith("log")))
    while reader.starts_operand() and reader.kind not in BIG_OPERATORS | {"function"}:
        if binders.at_differential(reader):
            break
        following = reader.peek()
        factor = reader.factor()
        exponential = factor.op == "pow" and not factor.args[0].free
        if not simple or following.kind != "name" or following.spaced or exponential:
            raise reader.ambiguity(
                token, _sketch(op, argument * factor), _sketch(op, argument) * factor
            )
        argument = argument * factor
    if reader.kind == "/" and reader.peek(1).kind != "function" and op != "sqrt":
        slash = reader.position
        reader.advance()
        below = reader.factor()
        if reader.source.typeset and argument is ONE and op.startswith("log"):
            return argument / below
        # Nobody means sin x/x to be the sine of 1.
        if argument not in (below, *below.args[: below.op in ("pow", "sqrt")]):
            raise reader.ambiguity(
                token, _sketch(op, argument / below), _sketch(op, argument) / below
            )
        reader.position = slash
    return argument


def radical(reader: TermReader) -> Term:
    """The sign √, which has lost the bar that showed how far it reaches."""
    token = reader.advance()
    degree = num(int(token.text))
    if reader.kind in BRACKETS:
        return root(reader.group() if reader.kind in _OPENERS else reader.primary(), degree)
    lone = reader.peek(1).kind == "^" or (reader.kind == "name" and reader.peek(1).kind == "(")
    inner = reader.variable(reader.advance()) if lone and reader.kind == "name" else None
    inner = inner or (
        reader.number(reader.advance()) if reader.kind == "number" else reader.factor()
    )
    if reader.kind in ("^", "!"):
        position = reader.position
        outer = reader.postfixed(token, root(inner, degree))
        reader.position = position
        raise reader.ambiguity(token, root(reader.postfixed(token, inner), degree), outer)
    if reader.starts_operand() and not reader.peek().spaced and reader.kind != "√":
        factor = reader.factor()
        raise reader.ambiguity(token, root(inner * factor, degree), root(inner, degree) * factor)
    return root(inner, degree)


def defined(reader: TermReader, token: Token) -> Term:
    definition = reader.definitions[token.text]
    scripts = _scripts(reader, token.text)
    if scripts.get("^", ONE).op != "num":
        raise reader.source.ambiguity(token, reader.peek(-1), "an inverse or iterate", "a power")
    if reader.kind not in _OPENERS:
        raise reader.unexpected(f"the arguments of {token.text} in brackets")
    _unify_separators(reader)
    args = arguments(reader)
    _check_count(reader, token, args, len(definition.parameters))
    term = definition.call(args)
    return term ** scripts["^"] if scripts else term


def _unify_separators(reader: TermReader) -> None:
    """The ‖ of KL(p ‖ q) and the ; of f(x; t) part arguments as a comma does."""
    position, end = reader.position + 1, reader.closing[reader.position]
    places = []
    while position < end:
        places.append(position)
        position = reader.closing.get(position, position) + 1
    bars = [place for place in places if reader.tokens[place].kind == "‖"]
    for place in places:
        if reader.tokens[place].kind == ";" or [place] == bars:
            reader.tokens[place] = reader.tokens[place].becomes(",")


def unknown(reader: TermReader, token: Token, opening: int) -> Term:
    """A name with no definition, followed by what look like arguments."""
    name, first = token.text, reader.tokens[opening + 1]
    single = reader.closing[opening] == opening + 2
    op = NAMED_FUNCTIONS.get(name) if name not in reader.variables - {"Gamma"} else None
    if name in UNRESERVED and reader.tokens[opening].kind == "(":
        listed = "," in reader.inside[opening]
        if listed == (FUNCTIONS[UNRESERVED[name]].arity > 1):
            op = UNRESERVED[name] if listed or name not in reader.variables else None
    if op:
        scripts = _scripts(reader, name)
        args = arguments(reader)
        term = _apply(reader, token, op, args, scripts)
        return term ** scripts["^"] if scripts else term
    if reader.kind == "[" and single and first.text.isdigit() and not token.tex:
        reader.position += 3
        return var(f"{name}_{first.text}")  # an element of an array
    if name.partition("_")[0] in ASYMPTOTIC:
        raise reader.error(
            "write A <~ B for A = O(B), and ask `boundkit best` for the constant", token
        )
    cause = f"unknown function {name}; define it with `let`"
    if "," not in reader.inside[opening]:
        cause += f", or write {name}*(...) for a product"
    raise reader.error(cause, token)
