"""A claim without the conditions that it does not seem to need.

The search starts with the conditions on the relation's own variables. The other variables fall into
groups that no condition joins, so a point is completed one group at a time. A group that has no
room at some point says something about the relation's variables after all, and is taken in. If
many formulas restrict the same variables, each of those too waits until a point fails it.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import replace
from functools import cached_property

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import ZERO, Term
from boundkit.refute.admissible import admissible_points
from boundkit.refute.problem import Candidate
from boundkit.refute.stages import counterexamples

# So few cost the search less than finding out whether they are needed.
FEW_VARIABLES, FEW_FORMULAS = 2, 6
_TRUE = Chain((ZERO, ZERO), ("=",))


class Focus:
    """`claim` is `whole` under some of its conditions, and gains more as they prove to matter.

    A proof of it is one of `whole`. The points that the methods yield are points of `whole`.

    >>> from boundkit.notation import parse
    >>> focus = Focus(parse("x < 2 for x < a < 1, b > x^2, c > x, d > c"))
    >>> print(focus.claim)
    x < 2
    >>> any(focus.counterexamples())
    False
    >>> print(focus.claim)
    x < 2 for x < a, a < 1
    """

    def __init__(self, whole: Claim, *, narrow: bool = True) -> None:
        self.whole = self.claim = whole
        self._aside = set(whole.variables) - whole.relation.free if narrow else set()
        if len(self._aside) <= FEW_VARIABLES:
            self._aside.clear()
        self._waiting: list[Chain] = []
        if narrow and sum(len(chain.relations) for chain in whole.conditions) > FEW_FORMULAS:
            formulas = [link for link in self._ready() if not _is_bound(link)]
            self._waiting = formulas if len(formulas) > FEW_FORMULAS else []
        self._update()

    @cached_property
    def _links(self) -> list[Chain]:
        return [link for chain in self.whole.conditions for link in chain.links]

    def counterexamples(self) -> Iterator[Candidate | None]:
        """As `refute.counterexamples`. It starts again whenever the claim gains conditions."""
        while True:
            claim = self.claim
            for candidate in counterexamples(claim):
                if candidate is None:
                    yield None
                elif (point := self._completed(candidate.point)) is not None:
                    yield replace(candidate, point=point)
                if self.claim is not claim:
                    break
            else:
                return

    def admissible_points(self) -> Iterator[dict[str, Term]]:
        """As `refute.admissible_points`. It ends early if the claim gains conditions."""
        for start in admissible_points(self.claim):
            if (point := self._completed(start)) is None:
                return
            yield point

    def _ready(self) -> list[Chain]:
        return [link for link in self._links if self._aside.isdisjoint(link.free)]

    def _update(self) -> None:
        self.claim = self.whole
        if self._aside or self._waiting:
            conditions = tuple(link for link in self._ready() if link not in self._waiting)
            integers = tuple(name for name in self.whole.integers if name not in self._aside)
            self.claim = Claim(self.whole.relation, conditions, integers)

    def _groups(self) -> list[set[str]]:
        groups = {name: {name} for name in sorted(self._aside)}
        for link in self._links:
            joined = set[str]().union(*(groups[name] for name in link.free & self._aside))
            groups.update(dict.fromkeys(joined, joined))
        return [group for name, group in groups.items() if name == min(group)]

    def _completed(self, start: dict[str, Term]) -> dict[str, Term] | None:
        """A point of the whole claim; or None, once what excludes this one is taken in."""
        if self.claim is self.whole:
            return start
        point = dict(start)
        for link in self._waiting:
            if (values := self._meeting([link], point)) is None:
                self._waiting.remove(link)
                self._update()
                return None
            point |= values
        for group in self._groups():
            links = [link for link in self._links if not group.isdisjoint(link.free)]
            if (values := self._meeting(links, point, group)) is None:
                # Without its most used variable, the rest of the group may fall apart.
                hub = max(sorted(group), key=lambda n: sum(n in link.free for link in links))
                self._aside -= group if len(group) <= FEW_VARIABLES else {hub}
                self._update()
                return None
            point |= values
        return dict(sorted(point.items()))

    def _meeting(
        self, links: list[Chain], point: dict[str, Term], group: Container[str] = ()
    ) -> dict[str, Term] | None:
        """Values for the variables that the point lacks, at which these conditions hold."""
        integers = tuple(name for name in self.whole.integers if name in group)
        room = Claim(_TRUE, tuple(link.substitute(point) for link in links), integers)
        return next(admissible_points(room, thorough=False), None)


def _is_bound(link: Chain) -> bool:
    return all(term.op == "var" or not term.free for term in link.terms)
