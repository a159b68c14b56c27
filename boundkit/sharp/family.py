"""A claim with one variable singled out as the constant to be chosen."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from boundkit.errors import InputError
from boundkit.kernel.claims import COMPARISONS, OPPOSITE, Chain, Claim
from boundkit.kernel.terms import Term, app, num
from boundkit.numeric.chart import Chart
from boundkit.numeric.floats import evaluate, written_value
from boundkit.numeric.numbers import Point
from boundkit.numeric.points.region import region, sign_of
from boundkit.numeric.short import rounded


@dataclass(frozen=True)
class Family:
    claim: Claim
    constant: str

    def __post_init__(self) -> None:
        if self.constant not in self.claim.variables:
            names = ", ".join(self.claim.variables)
            known = f"its names are {names}" if names else "it has no variables"
            raise InputError(f"the constant {self.constant} does not occur in the claim: {known}")
        if not any(
            self.constant in chain.free for chain in (self.claim.relation, *self.conditions)
        ):
            raise InputError(
                f"the claim does not depend on {self.constant}, which occurs only in conditions "
                "on itself"
            )

    @cached_property
    def integer(self) -> bool:
        return self.constant in self.claim.integers

    def if_integer(self, name: str) -> tuple[str, ...]:
        """What to declare an integer, for a name that stands for a value of the constant."""
        return (name,) if self.integer else ()

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(name for name in self.claim.variables if name != self.constant)

    @cached_property
    def integers(self) -> tuple[str, ...]:
        return tuple(name for name in self.claim.integers if name != self.constant)

    @cached_property
    def domain(self) -> tuple[Chain, ...]:
        """The conditions on the constant alone."""
        links = (link for chain in self.claim.conditions for link in chain.links)
        return tuple(link for link in links if link.free == {self.constant})

    @cached_property
    def ends(self) -> list[Fraction]:
        """The numbers that those conditions compare it with, to 15 digits."""
        sides = (term for link in self.domain for term in link.terms if not term.free)
        values = (float(evaluate(side, {})[0][0]) for side in sides)
        return sorted({rounded(Fraction(value), 15) for value in values if math.isfinite(value)})

    @cached_property
    def conditions(self) -> tuple[Chain, ...]:
        """The other conditions."""
        domain, kept = self.domain, []
        for chain in self.claim.conditions:
            others = [link for link in chain.links if link not in domain]
            kept += [chain] if len(others) == len(chain.links) else others
        return tuple(kept)

    @cached_property
    def moves_conditions(self) -> bool:
        """Whether the constant affects which points are admissible."""
        return any(self.constant in chain.free for chain in self.conditions)

    def chart(self, start: Point) -> Chart:
        """Coordinates for the admissible points at each value of the constant."""
        names = (self.constant, *self.variables)
        space = region(self.conditions, frozenset(self.integers), names, self.constant)
        return Chart(space, start, given=(self.constant,))

    def at(self, value: Term) -> Claim:
        """The claim for one value. The domain stays a condition, for the kernel to check."""
        values = {self.constant: value}
        conditions = tuple(chain.substitute(values) for chain in self.claim.conditions)
        return Claim(self.claim.relation.substitute(values), conditions, self.integers)

    def allows(self, value: Fraction) -> bool:
        """Whether the conditions on the constant alone seem to hold."""
        for link in self.domain:
            left, right = link.substitute({self.constant: num(value)}).terms
            difference = written_value(left - right)
            if difference is None:
                difference = evaluate(left - right, {})[0][0]
            if not COMPARISONS[link.relations[0]](difference, 0):
                return False
        return not self.integer or value.denominator == 1


def slacks(chain: Chain) -> list[tuple[Term, bool]]:
    """For each link, a term that is negative where it fails, and whether 0 fails too.

    Only one half of an equation is taken: its edge is the one value that can satisfy both.
    """
    signs = (sign_of(link) for link in chain.links)
    return [
        (app("abs", term) if relation == "!=" else term, relation in (">", "!="))
        for relation, term in signs
    ]


def negated(link: Chain) -> Chain:
    return Chain(link.terms, (OPPOSITE[link.relations[0]],))


def number(value: Fraction | int) -> Term:
    """A rational as the parser would read it: a decimal or a fraction, whichever is shorter."""
    if value < 0:
        positive = number(-value)
        return -positive.args[0] / positive.args[1] if positive.args else -positive
    decimal, fraction = num(value), num(value.numerator) / value.denominator
    return decimal if len(str(decimal)) < len(str(fraction)) else fraction
