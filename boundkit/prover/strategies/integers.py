"""Integer variables: the first few values one by one, and the reals for the rest."""

from __future__ import annotations

from functools import partial

from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal, Prop, relate
from boundkit.kernel.intervals import Interval
from boundkit.kernel.linear import linear
from boundkit.kernel.terms import Term, num, subterms, var
from boundkit.prover.engine import Commit, Options, Prover
from boundkit.prover.samples import integers_of, plausible
from boundkit.prover.strategies.tidy import whole_form

MAX_ENUMERATED, MAX_RESIDUE = 64, 6
THRESHOLDS = (1, 2, 3, 5, 10, 20, 40, MAX_ENUMERATED)  # counted from the least value


def _ends(goal: Goal, n: Term) -> tuple[int | None, int | None]:
    side = context(goal.conditions).range(n)
    return Interval(side.lo, side.lo).integer(), Interval(side.hi, side.hi).integer()


def _variables(goal: Goal) -> list[Term]:
    return [var(name) for name in integers_of(goal.conditions) if name in goal.prop.term.free]


def threshold(prover: Prover, goal: Goal) -> Options:
    """A goal about an integer that fails for reals between its first few values.

    It leaves those values, and the range beyond them, where it seems to hold for reals. It wins
    `n^(1/n) <= 3^(1/3) for n >= 1, n integer`.
    """
    for n in _variables(goal):
        real = Goal(goal.conditions - {Prop("integer", n)}, goal.conclusion)
        low, high = _ends(goal, n)
        if plausible(real) or any(
            t.op == "pow"
            and n.name in t.args[1].free
            and not plausible(real.to(Prop("defined", t)))
            for t in subterms(goal.prop.term)
        ):
            continue
        if low is None:
            if high is None:
                yield Commit(partial(prover.split, goal, Prop(">=", n)))
            continue
        for step in THRESHOLDS:
            beyond = relate(n, ">=", num(low + step))
            if (high is None or low + step < high) and plausible(real.given(beyond)):
                yield partial(prover.split, goal, beyond)
                break


def enumeration(prover: Prover, goal: Goal) -> Options:
    """A goal about an integer. It leaves the halves of a short range, or 0 and 1 and the rest.

    It wins `sin(pi*n) = 0 for 0 <= n <= 2, n integer`.
    """
    for n in _variables(goal):
        low, high = _ends(goal, n)
        if low is not None and high is not None and low == high:
            yield Commit(partial(prover.by, goal, "eliminate", x=n, value=num(low)))
        elif low is not None and high is not None and high - low <= MAX_ENUMERATED:
            yield partial(prover.split, goal, relate(n, ">", num((low + high) // 2)))
        elif low is not None and low < 2:
            yield partial(prover.split, goal, relate(n, ">=", num(2)))


def residues(prover: Prover, goal: Goal) -> Options:
    """A goal with a combination of integers that has few values, such as n - 2*floor(n/2).

    It leaves the least value, and the others. It wins
    `sin(pi*(n - 2*floor(n/2))) = 0 for n integer`.
    """
    known = context(goal.conditions)
    for prop in known.signs:
        parts, _ = linear(prop.term)
        if prop.kind == ">=" and len(parts) > 1 and all(known.is_integer(p) for p, _ in parts):
            if 0 < known.range(prop.term).hi * float(whole_form(prop.term)[0]) <= MAX_RESIDUE:
                yield Commit(partial(prover.split, goal, Prop(">", prop.term)))
