"""Cases on the sign of a polynomial, of which only those that a refutation needs are kept."""

from __future__ import annotations

from collections.abc import Callable

from boundkit.kernel.field import Polynomial
from boundkit.kernel.goals import Prop, negation
from boundkit.prover.polynomial.proofs import Cases, Refutation
from boundkit.prover.polynomial.signed_rows import Row
from boundkit.prover.polynomial.system import System

Branch = Callable[[Row], Refutation | None]  # a search that may use one more row


def on_prop(
    prop: Prop, holds: Callable[[], Refutation | None], fails: Callable[[], Refutation | None]
) -> Refutation | None:
    """Refute both cases. The one where the sign fails goes first, and should be the easier."""
    if (second := fails()) is None or (first := holds()) is None:
        return None
    return Cases(prop, first, second)


def on_sign(
    system: System, p: Polynomial, kind: str, holds: Branch, fails: Branch
) -> Refutation | None:
    """Cases for p > 0 or p >= 0. Each branch is given its row."""
    prop = Prop(kind, system.term(p))
    denial = negation(prop)
    yes, no = Row(p, kind, prop), Row(-p, denial.kind, denial)
    if system.known.suggests(prop):
        return holds(yes)
    if system.known.suggests(denial):
        return fails(no)
    if (second := fails(no)) is None or denial not in second.facts:
        return second
    if (first := holds(yes)) is None or prop not in first.facts:
        return first
    return Cases(prop, first, second)


def on_zero(system: System, p: Polynomial, zero: Branch, nonzero: Branch) -> Refutation | None:
    """Cases for p = 0, p > 0 and -p > 0."""
    equation = Row(p, "=", Prop("=", system.term(p)))
    above, below = (Prop(">", system.term(q)) for q in (p, -p))
    return on_prop(
        above,
        lambda: nonzero(Row(p, ">", above)),
        lambda: on_prop(below, lambda: nonzero(Row(-p, ">", below)), lambda: zero(equation)),
    )
