"""The strategies that choose rows. The samples say which bounds leave a goal that is still true."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal, Prop, relate
from boundkit.kernel.linear import linear
from boundkit.kernel.terms import ONE, Term, num, subterms, var
from boundkit.prover.bounds.replacing import Replacement, by_replacing, left_by, replacements
from boundkit.prover.bounds.table import (
    BINOMIAL,
    ELEMENTARY,
    GAMMAS,
    STIRLING_LENGTHS,
    KnownBound,
    one_term,
    stirling_rows,
)
from boundkit.prover.classify import has_binder, is_algebraic
from boundkit.prover.engine import Options, Prover
from boundkit.prover.forms import collect, form_of
from boundkit.prover.matching import atoms
from boundkit.prover.samples import CLOSER_LOOK, plausible, sample
from boundkit.prover.solve import span
from boundkit.prover.tactics import side_wanted

MOST_PARTS = 5  # of a goal, for which bounds are sought
MANY_ARGUMENTS = 3
MOST_COMBINATIONS = 12  # of replacements, that are looked at
SHIFTS = (0, 1, 2, 4)  # of the argument of Stirling's series
FAR_OUT = (1, 2, 4, 8, 16, 64)  # where that series may begin to be close enough
_BOUNDED = frozenset(row.subject.op for row in ELEMENTARY)


def _affordable(goal: Goal, part: Term, rows: Iterable[KnownBound]) -> Iterator[Replacement]:
    """The replacements of the part after which the goal seems still to hold."""
    if part in subterms(goal.prop.term) and (side := side_wanted(goal, part)):
        for step in replacements(goal, part, side, rows):
            if plausible(step.leaves(goal)):
                yield step


def _combinations(goal: Goal, parts: Sequence[Term]) -> Iterator[list[Replacement]]:
    """Ways to replace some of the parts, those that replace the first ones first."""
    if not parts:
        yield []
        return
    for step in _affordable(goal, parts[0], ELEMENTARY):
        yield from ([step, *later] for later in _combinations(step.leaves(goal), parts[1:]))
    yield from _combinations(goal, parts[1:])


def _is_simple(goal: Goal) -> bool:
    """Whether its functions, if it has any, are all of one variable, or it is an identity."""
    term = goal.prop.term
    names = {name for atom in atoms(term) if not is_algebraic(atom) for name in atom.free}
    return len(names) <= 1 or sample(goal).vanishes(term)


def _factors(term: Term) -> list[Term]:
    return [f for arg in term.args for f in _factors(arg)] if term.op == "mul" else [term]


def _cancels(part: Term) -> bool:
    """Whether the laws undo it: the exponential of a sum of logarithms, or the logarithm of a
    product with an exponential in it."""
    if part.op == "log":
        return any(factor.op == "exp" and factor.free for factor in _factors(part.args[0]))
    return part.op == "exp" and all(t.op == "log" for t, _ in linear(part.args[0])[0] if t.free)


def _factor_out(prover: Prover, goal: Goal) -> bool:
    """Whether the functions are only in factors of evident sign, and so need no bounds."""
    form, known = form_of(prover, goal), context(goal.conditions)
    parts = (form.algebra.polynomial_term(p) for p, _ in form.factors[1])
    return all(is_algebraic(part) or known.range(part).has(">") for part in parts)


def elementary(prover: Prover, goal: Goal) -> Options:
    """Functions of several arguments, with slack enough for bounds such as exp(u) >= 1 + u.

    It leaves an identity, or a goal whose functions are of one variable. It wins
    `exp(a*b) + exp(c*d) + exp(-a*b - c*d) + z^2 >= 3`.
    """
    term = goal.prop.term
    parts = [t for t in subterms(term) if t.op in _BOUNDED and t.free][::-1]  # outermost first
    several = len({name for part in parts for name in part.free}) > 1
    # In one variable, differentiating fails only where there are many different arguments.
    many = len({part.args[0] for part in parts}) >= MANY_ARGUMENTS
    if len(parts) > MOST_PARTS or not (several or many):
        return
    if has_binder(term) or any(map(_cancels, parts)) or sample(goal).empty:
        return
    if _factor_out(prover, goal):
        return
    for steps in islice(_combinations(goal, parts), MOST_COMBINATIONS):
        rest = left_by(goal, steps)
        simple = steps and (_is_simple(rest) if several else is_algebraic(rest.prop.term))
        if simple and plausible(rest, CLOSER_LOOK):  # a bound may lose the goal only near equality
            yield partial(by_replacing, prover, goal, steps)
            return


def _weighted(goal: Goal, choice: Term) -> Iterator[KnownBound]:
    """The bound for a term of the binomial theorem, if the goal has the rest of that term."""
    top, bottom = choice.args
    powers = {t.args[1]: t.args[0] for t in subterms(goal.prop.term) if t.op == "pow"}
    x, y = powers.get(bottom, ONE), powers.get(top - bottom, ONE)
    # A row's own variables are n and m, and its values are put for them.
    if (x, y) != (ONE, ONE) and (x.free | y.free).isdisjoint("nm"):
        yield one_term(x=x, y=y)


def binomials(prover: Prover, goal: Goal) -> Options:
    """A binomial coefficient in two variables. It leaves powers, which are easier than gammas.

    It wins `binomial(n, k) <= 2^n for 0 <= k <= n, k integer, n integer`.
    """
    found = [t for t in subterms(goal.prop.term) if t.op == "binomial" and len(t.free) > 1]
    # The search proves most rows, and must not prove one from another.
    if len(found) == 1 and not any(row.lemma in prover.stack for row in BINOMIAL):
        for step in _affordable(goal, found[0], (*BINOMIAL, *_weighted(goal, found[0]))):
            yield partial(by_replacing, prover, goal, [step])


def _linear_in_gammas(prover: Prover, goal: Goal) -> tuple[Term, dict[Term, int]] | None:
    """The normal form as a sum of weights times gamma atoms, and the sign of each weight."""
    form, summands, signs = form_of(prover, goal), [], {}
    if not form.ratio.d.is_one() or not any(a.op in GAMMAS and a.free for a in form.atoms):
        return None
    for powers, c in collect(form.algebra, form.top, lambda t: t.op in GAMMAS and bool(t.free)):
        weight = form.algebra.polynomial_term(c)
        if not powers:
            summands.append(weight)
        elif list(powers.values()) == [1] and (sign := sample(goal).sign(weight)):
            (atom,) = powers
            signs[atom] = sign
            summands.append(weight * atom)
        else:
            return None
    return sum(summands[1:], summands[0]), signs


def _shortest_series(goal: Goal, sides: dict[Term, int], shift: int) -> list[Replacement]:
    """Stirling's series for each atom, with the fewest terms that seem to be enough, if any do."""
    for length in STIRLING_LENGTHS:
        rows = stirling_rows(length, shift)
        steps = [s for atom, side in sides.items() for s in replacements(goal, atom, side, rows)]
        if len(steps) == len(sides) and plausible(left_by(goal, steps)):
            return steps
    return []


def stirling(prover: Prover, goal: Goal) -> Options:
    """A goal that is linear in log Γ and its derivatives. It leaves logarithms and fractions.

    It wins `binomial(2*n, n) < 4^n/sqrt(n*pi) for n >= 1, n integer`.
    """
    if (found := _linear_in_gammas(prover, goal)) is None:
        return
    term, sides = found
    linear = goal.to(Prop(goal.prop.kind, term))

    def attempt(steps: list[Replacement]) -> bool:
        return by_replacing(prover, linear, steps) and prover.via(goal, term)

    if steps := next(filter(None, (_shortest_series(linear, sides, s) for s in SHIFTS)), None):
        yield partial(attempt, steps)
    x = var(min(goal.free))
    if len(goal.free) == 1 and not span(prover, goal, x).highs[0].finite:
        for start in FAR_OUT:  # the series is good far out, and the rest is bounded
            far = relate(x, ">=", num(start))
            if not prover.knows(goal.to(far)) and _shortest_series(linear.given(far), sides, 0):
                yield partial(prover.split, goal, far)
                return
