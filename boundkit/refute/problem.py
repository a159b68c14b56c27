"""A claim made ready for numerical search, and the judgement of one exact point."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from boundkit.kernel.claims import Claim
from boundkit.kernel.goals import Prop
from boundkit.kernel.terms import BINDERS, INFINITIES, Term, substitute, subterms
from boundkit.numeric.numbers import Point, as_terms
from boundkit.numeric.points.region import domain, finite_signs, region
from boundkit.numeric.precise import Undefined, is_integer
from boundkit.numeric.probe import HOLDS, Probe
from boundkit.refute.divergence import seems_undefined


@dataclass(frozen=True)
class Candidate:
    """An exact admissible point at which a link seems false, or else a subterm undefined."""

    point: dict[str, Term]
    link: int | None = None  # counted from 0
    subterm: Term | None = None  # as it stands in the claim; the binder, for a fault within one


@dataclass(frozen=True)
class Fault:
    """What is wrong at a point. It is `guessed` if it rests on an equality seen only in digits."""

    point: Point
    link: int | None
    subterm: Term | None
    guessed: bool

    def candidate(self) -> Candidate:
        return Candidate(as_terms(self.point), self.link, self.subterm)


class Problem:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.region = region(claim.conditions, frozenset(claim.integers), claim.variables)
        self.links = finite_signs(claim.relation)
        self.sides = [term for term in claim.relation.terms if term not in INFINITIES]
        self.binders = [term for term in subterms(*self.sides) if term.op in BINDERS]
        conditions = subterms(*(sign.term for sign in self.region.conditions))
        # A sum or an integral makes each point dear, so that the search takes fewer of them.
        self.is_slow = bool(self.binders) or any(term.op in BINDERS for term in conditions)

    @cached_property
    def guards(self) -> list[Prop]:
        """What must hold for the sides to be defined, but for what the conditions state."""
        needed = [sign for term in subterms(*self.sides) for sign in domain(term) if sign.term.free]
        stated = {*self.region.conditions}
        stated |= {Prop(weaker, t) for r, t in stated if r == ">" for weaker in (">=", "!=")}
        return [sign for sign in dict.fromkeys(needed) if sign not in stated]

    def admits(self, probe: Probe) -> bool:
        if not all(is_integer(probe.point[name]) for name in self.claim.integers):
            return False
        try:
            return all(probe.sign(t) in HOLDS[relation] for relation, t in self.region.conditions)
        except Undefined:
            return False

    def fault(self, point: Point) -> Fault | None:
        """None if the point is not admissible, the claim holds there, or that cannot be told."""
        probe = Probe(point)
        if not self.admits(probe):
            return None
        try:
            for side in self.sides:
                probe.value(side, 128)
            if self.binders and (binder := self._undefined_binder(point)):
                return Fault(point, None, binder, probe.guessed)
            signs = {number: probe.sign(link.term) for number, link in self.links.items()}
        except Undefined as error:
            return Fault(point, None, error.term, probe.guessed)
        failed = [
            number
            for number, sign in signs.items()
            if sign is not None and sign not in HOLDS[self.links[number].kind]
        ]
        if not failed:
            return None
        return Fault(point, min(failed, key=lambda n: signs[n] == 0), None, probe.guessed)

    def _undefined_binder(self, point: Point) -> Term | None:
        values = as_terms(point)
        for binder in self.binders:
            if seems_undefined(substitute(binder, values)):
                return binder
        return None
