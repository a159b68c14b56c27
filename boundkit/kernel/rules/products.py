"""Signs by an identity, and by rounding to an integer."""

from __future__ import annotations

from collections.abc import Container

from boundkit.kernel.errors import require
from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.rules.consequences import Consequences, Line
from boundkit.kernel.terms import Term


def products(
    goal: Goal,
    *,
    variables: tuple[Term, ...],
    facts: tuple[Prop, ...],
    lines: tuple[Line, ...],
    signs: Container[Prop],
    laws: bool,
) -> list[Goal]:
    """Conclude a sign, because its denial makes the polynomial 0 positive.

    Premises: those of `Consequences`. The last line is a sum of products of facts and squares that
    is > 0 at any admissible point where the conclusion fails, and that expands to 0. So there is
    no such point. This is a certificate of the Positivstellensatz.
    """
    rows = Consequences(goal, variables, facts, lines, signs, laws)
    kind, total = rows.row(len(facts) + len(lines) - 1)
    require(kind == ">", "the last line need not be positive")
    require(not total, "the last line does not expand to 0")
    return rows.premises


def rounding(goal: Goal) -> list[Goal]:
    """Conclude t >= 0, from the premises that t is an integer and that t + 1 > 0."""
    kind, term = goal.prop
    require(kind == ">=", "rounding gives a weak inequality")
    return [goal.to(Prop("integer", term)), goal.to(Prop(">", term + 1))]
