r"""How far the argument of \log, \sin and their like reaches, with brackets or without."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from boundkit.notation.expr import Expr, name_of, operation, scripts, unbracketed
from boundkit.notation.functions import TRIGONOMETRIC
from boundkit.notation.tree import heads
from boundkit.notation.tree.factors import Doubt, bracket_of, is_product_sign
from boundkit.notation.tree.sketch import called, times

if TYPE_CHECKING:
    from boundkit.notation.tree.operators import Run

_ONE = Expr("number", "1")
_COUNTERS = frozenset("ijklmnN")
_NEXT_FACTOR = "the next factor may or may not be in the function's argument"
_SLASH = "the slash may divide the function or its argument"
_POWER = "the power may be of the function or of its argument"


def applied_function(run: Run, head: Expr) -> Expr:
    following = _with_round_brackets(run.peek())
    if not bracket_of(following):
        argument = _typed_argument(run, head) if run.reach.typed else _printed_argument(run, head)
        return run.called(head, argument)
    if not run.reach.typed and _may_raise_the_argument(head, run.peek()):
        raise Doubt(_POWER)
    run.advance()
    if not run.reach.typed and _is_a_multiple(head, following, run.peek()):
        return run.called(head, operation("mul", run.reach.tree(following), run.factor()))
    if not run.reach.typed and _may_be_of_a_product(head, following, run.peek()):
        raise Doubt(_NEXT_FACTOR)
    return run.call(head, following)


def _is_a_multiple(head: Expr, bracket: Expr, after: Expr) -> bool:
    r"""Whether the angle goes on, as in \sin(n + 1)\theta: nobody takes the sine of an integer."""
    counts = _is_a_sum(bracket) and bracket.letters and bracket.letters <= _COUNTERS
    is_angle = heads.stem(after) or after.kind == "frac"
    plain = is_angle and not (after.spaced or heads.is_word(after) or scripts(after)[2])
    return bool(heads.elementary(head) in TRIGONOMETRIC and counts and plain)


def _may_be_of_a_product(head: Expr, bracket: Expr, after: Expr) -> bool:
    r"""Whether a logarithm may be of two brackets, as in \log(1 + x)(1 + y)."""
    return heads.elementary(head) == "log" and _is_a_sum(bracket) and _is_a_sum(after)


def _is_a_sum(factor: Expr) -> bool:
    return factor.text == "( )" and factor.args[0].kind == "terms" and not factor.spaced


def _with_round_brackets(factor: Expr) -> Expr:
    r"""The braces of \log{x} hold its argument, as round brackets would."""
    if factor.kind in ("script", "postfix"):
        return factor.with_args(_with_round_brackets(factor.args[0]), *factor.args[1:])
    if factor.text != "{ }" or (bracket_of(factor) and factor.args[0].kind == "bracket"):
        return factor
    return replace(factor, text="( )")


def _may_raise_the_argument(head: Expr, following: Expr) -> bool:
    r"""Whether a power may be of the argument, as in \log(1 + x)^2.

    In \log(x)^2 it is of the logarithm, since x^2 would need no brackets.
    """
    if following.kind == "script" and heads.elementary(head) in ("exp", "min", "max"):
        return False
    if following.kind not in ("script", "postfix"):
        return False
    inner = unbracketed(following.args[0])
    unseen = following.args[0].text == "{ }" and not bracket_of(following)
    return unseen or inner.kind in ("terms", "frac", "factors")


def _ends_argument(factor: Expr) -> bool:
    if not factor or is_product_sign(factor):
        return True
    return bool(heads.elementary(factor) or heads.big_operator(factor))


def _printed_argument(run: Run, head: Expr) -> Expr:
    r"""A paper's argument with no brackets: one factor, or all of the 2n in \log 2n."""
    argument = run.factor()
    angle = heads.elementary(head) in TRIGONOMETRIC and heads.stem(argument) is not None
    takes_letters = argument.kind == "number" or angle
    while takes_letters and name_of(run.peek()) and not run.peek().spaced:
        if _ends_argument(run.peek()) or bracket_of(run.peek(1)):
            break
        argument = operation("mul", argument, run.advance())
    if run.peek().is_sign("/") and (below := run.peek(1)):
        if argument == _ONE:  # \log 1/\delta
            run.advance()
            argument = operation("div", argument, run.factor())
        elif not heads.elementary(below) and not _cancels(argument, run.reach.tree(below)):
            raise Doubt(_SLASH)
    if not (run.peek().spaced or _ends_argument(run.peek())):
        raise Doubt(_NEXT_FACTOR)
    return argument


def _typed_argument(run: Run, head: Expr) -> Expr:
    """`sin 2x cos x` is sin(2*x)*cos(x): the argument is a run of plain factors."""
    name, first = heads.elementary(head), run.peek()
    takes_letters = name != "sqrt" and _starts_a_run(first, name)
    argument = run.factor()
    while not _ends_argument(following := run.peek()):
        factor = run.factor()
        if not takes_letters or following.spaced or not _is_plain_letter(factor):
            longer = called(head, times(argument, factor))
            raise Doubt(_NEXT_FACTOR, longer, times(called(head, argument), factor))
        argument = operation("mul", argument, factor)
    if run.peek().is_sign("/") and not heads.elementary(run.peek(1)) and name != "sqrt":
        slash = run.position
        run.advance()
        below = run.factor()
        if not _cancels(argument, below):
            longer = called(head, operation("div", argument, below))
            raise Doubt(_SLASH, longer, operation("div", called(head, argument), below))
        run.position = slash
    return argument


def _starts_a_run(first: Expr, function: str) -> bool:
    """Whether letters after this first factor still belong to the argument."""
    base = scripts(first)[0]
    if base.kind == "frac":  # \sin \frac12 x
        return base.letters <= {"pi", "e"} and not function.startswith("log")
    return base.kind == "number" or (name_of(base) is not None and not heads.is_word(base))


def _is_plain_letter(factor: Expr) -> bool:
    """A letter with any scripts, but for the e^x that is rather a factor of its own."""
    if factor.kind == "postfix":
        factor = factor.args[0]
    base, _, above = scripts(factor)
    return name_of(base) is not None and not (above and base.text in ("e", "pi"))


def _cancels(argument: Expr, below: Expr) -> bool:
    """Whether the divisor would cancel in the argument. Nobody means sin x/x to be sin 1."""
    below = unbracketed(below)
    power_of = below.args[:1] if below.kind in ("script", "root") else ()
    return argument in (below, *map(unbracketed, power_of))
