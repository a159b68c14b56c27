"""Which laws are tried, and at which terms. Each function adds facts to a goal's space."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from boundkit.prover.objects.context import INSTANCES, UNUSABLE
from boundkit.prover.objects.instantiation import instantiate
from boundkit.prover.objects.offers import (
    functions,
    integrals,
    lemmas,
    lifting,
    matrices,
    means,
    norms,
    probability,
    reals,
    squares,
    sums_over_ranges,
)
from boundkit.prover.objects.offers.functions import combinations
from boundkit.prover.objects.offers.matrices import margins
from boundkit.prover.objects.offers.means import known_curvature
from boundkit.prover.objects.space import Space

__all__ = [
    "combinations",
    "equivalents",
    "known_curvature",
    "laws",
    "margins",
    "pointwise",
    "reductions",
    "summed",
    "unfold",
]

Offer = Callable[[Space], None]
UNFOLDING_ROUNDS = 3
# What only makes normal forms more alike, or says what a term means.
DEFINITIONS: Sequence[Offer] = (
    sums_over_ranges.extremes,
    instantiate,
    reals.integers,
    reals.two_values,
    reals.both_sides,
    reals.exponents_of_facts,
    sums_over_ranges.align,
    sums_over_ranges.counts,
    integrals.forward,
    norms.nonzero,
    norms.multiples,
    probability.towers,
    matrices.equations,
    matrices.written_out,
    functions.definitions,
    functions.sequences,
    squares.of_facts,
)
# These may give equations, and the next only inequalities.
IDENTITIES: Sequence[Offer] = (
    lemmas.instances,
    probability.events,
    probability.independence,
    sums_over_ranges.rearrangements,
    sums_over_ranges.closed_forms,
    sums_over_ranges.products,
    integrals.identities,
    matrices.determinants,
    reals.congruences,
)
BOUNDS: Sequence[Offer] = (
    functions.properties,
    matrices.chains,
    matrices.bounds,
    means.jensen,
    probability.conditional_squares,
    means.cauchy_schwarz,
    norms.products,
    norms.comparisons,
    norms.triangles,
    reals.absolute_values,
    reals.reciprocals,
    reals.exponentials,
    reals.logarithms_of_facts,
    squares.completed,
    squares.of_facts,
)
# Each guesses a fact from which the goal follows, and whose proof is a smaller goal.
REDUCTIONS: Sequence[Offer] = (lifting.gather, probability.markov, squares.of_goal)


def _run(space: Space, offers: Sequence[Offer]) -> None:
    for offer in offers:
        with suppress(*UNUSABLE):
            offer(space)


def unfold(space: Space) -> None:
    for _ in range(UNFOLDING_ROUNDS if space.depth > INSTANCES else UNFOLDING_ROUNDS - 1):
        count = len(space.facts)
        _run(space, DEFINITIONS)
        if len(space.facts) == count:
            return
        space.refresh()
        space.find_signs()


def laws(space: Space) -> None:
    space.lawful = True
    space.rows()  # which notes their atoms
    _run(space, IDENTITIES if space.equations_only else (*IDENTITIES, *BOUNDS))
    _run(space, DEFINITIONS)
    space.refresh()


def _lift(space: Space, grow: Offer) -> None:
    count = len(space.facts)
    with suppress(*UNUSABLE):
        lifting.lift(space, grow)
    if len(space.facts) > count:
        space.rows()
        unfold(space)
        _run(space, (sums_over_ranges.closed_forms,))
        space.refresh()


def summed(space: Space) -> None:
    """What is stated of each term of a sum, or at each outcome, gives a fact about the total."""
    _run(space, (sums_over_ranges.potentials, norms.entries))
    _lift(space, _stated_inside)


def pointwise(space: Space) -> None:
    """As `summed`, for what laws say of each term."""
    _lift(space, _lawful_inside)


def _stated_inside(space: Space) -> None:
    space.find_signs()
    unfold(space)
    summed(space)


def _lawful_inside(space: Space) -> None:
    space.find_signs()
    unfold(space)
    laws(space)
    pointwise(space)


def equivalents(space: Space) -> None:
    _run(space, (reals.isolate,))


def reductions(space: Space) -> None:
    _run(space, REDUCTIONS)
    space.rows()
    _run(space, (sums_over_ranges.counts,))
    space.refresh()
