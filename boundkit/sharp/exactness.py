"""Proofs that a value at which a claim holds is the very best: every value beyond it fails."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from boundkit.api.result import Result, point
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import ZERO, Term, app, fresh, num, var
from boundkit.numeric.numbers import from_terms
from boundkit.numeric.precise import Undefined, is_integer
from boundkit.numeric.probe import Probe
from boundkit.refute.problem import Problem
from boundkit.sharp.budget import Budget
from boundkit.sharp.extreme import Extreme, constant_matters
from boundkit.sharp.family import Family, negated
from boundkit.sharp.monotone import SHARE, first_proved, on_the_way

NEAR = Fraction(1, 100)  # a path of counterexamples need only start this near the value
SCREENED_GAPS = (fmpq(1, 101), fmpq(1, 10**4), fmpq(1, 10**9))
MOST_PATHS = 2  # that are put to the kernel

Place = dict[str, Term]


class Argument(NamedTuple):
    claims: list[Claim]
    extreme: str | None  # where the claims say that the value is reached or approached


class Exactness(NamedTuple):
    lemmas: tuple[Result, ...]
    extreme: str | None


class ProvedValue:
    """A value of the constant at which the claim is proved.

    The values beyond it lie against `direction`.
    """

    def __init__(self, family: Family, direction: int, value: Term) -> None:
        self.family, self.direction, self.value = family, direction, value

    def _conditions_at(self, place: Place) -> list[Chain]:
        return [link.substitute(place) for given in self.family.conditions for link in given.links]

    def reached(self, place: Place) -> Iterator[Argument]:
        """The point stays admissible beyond the value, and a link that is an equality there for
        the value holds there for nothing beyond it."""
        family, constant = self.family, var(self.family.constant)
        there = place | {family.constant: self.value}
        probe = Probe(from_terms(there))
        if not all(is_integer(probe.point[name]) for name in family.integers):
            return
        if not constant_matters(family, probe.point):
            return
        beyond = Chain((constant, self.value), ("<" if self.direction > 0 else ">",))
        admitted = [Claim(link, (beyond, *family.domain)) for link in self._conditions_at(place)]
        texts = {name: str(place[name]) for name in sorted(place)}
        where = f"reached at {point(texts)}" if place else None
        for link in family.claim.relation.links:
            left, right = link.terms
            with suppress(Undefined):
                if family.constant in link.free and probe.sign(left - right) == 0:
                    tie = Claim(Chain((left, right), ("=",)).substitute(there))
                    forced = Claim(negated(beyond), (link.substitute(place), *family.domain))
                    yield Argument([tie, forced, *admitted], where)

    def approached(self, extreme: Extreme) -> Iterator[Argument]:
        """A counterexample for each value just beyond, which moves as the gap between them closes.

        That settles the values further off only if the claim is monotone in the constant.
        """
        family = self.family
        gap = fresh("gap", set(family.claim.variables))
        moved = {family.constant: self.value - gap if self.direction > 0 else self.value + gap}
        near = Chain((ZERO, gap, num(NEAR)), ("<", "<="))
        given = (near, *(link.substitute(moved) for link in family.domain))
        for path in self._paths(extreme, gap):
            for link in family.claim.relation.links:
                place = path | moved
                chains = [negated(link).substitute(place), *self._conditions_at(place)]
                if all(_seems_true(each, gap) for each in chains):
                    where = str(extreme) if extreme.limits else None
                    yield Argument([Claim(each, given) for each in chains], where)

    def _paths(self, extreme: Extreme, gap: Term) -> Iterator[Place]:
        """To the extreme, at several rates and from each side. One that is reached may be an end
        of a range that the constant sets, and then it moves with the constant."""
        place = extreme.point | extreme.exact
        targets = [extreme.limits]
        if not extreme.limits:
            targets = [{name: end} for name in place for end in (self.value, place[name])]
        for rate in (1 / gap, 4 / gap, 1 / gap**2, 1 / gap**4, app("exp", 1 / gap**2)):
            for limits in targets:
                for below in dict.fromkeys([extreme.from_below, frozenset(limits), frozenset()]):
                    yield place | {
                        name: on_the_way(limit, rate, name in self.family.integers, name in below)
                        for name, limit in limits.items()
                    }


def _seems_true(statement: Chain, gap: Term) -> bool:
    problem = Problem(Claim(statement))
    return not any(problem.fault({gap.name: size}) for size in SCREENED_GAPS)


def _reached(work: float, optimum: ProvedValue, places: list[Place]) -> list[Argument]:
    return [argument for place in places for argument in optimum.reached(place)]


def _approached(work: float, optimum: ProvedValue, extreme: Extreme) -> list[Argument]:
    return list(islice(optimum.approached(extreme), MOST_PATHS))


def exactness(
    optimum: ProvedValue, places: list[Place], extreme: Extreme | None, budget: Budget
) -> Exactness | None:
    """By one of the places, or by a path to `extreme`, which is given only for a monotone claim."""

    def arguments() -> Iterator[Argument]:
        yield from budget.run(_reached, SHARE, optimum, places) or ()
        if extreme:
            yield from budget.run(_approached, SHARE, optimum, extreme) or ()

    for claims, where in arguments():
        if lemmas := first_proved([claims], budget):
            return Exactness(lemmas, where)
    return None
