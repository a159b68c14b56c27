"""One statement of a paper, with all that is known of where and under what it holds."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from boundkit.notation.expr import Expr
from boundkit.notation.meaning.statements import bound_letters, defined_side, free_indices
from boundkit.notation.prose.clauses import index_letters
from boundkit.notation.prose.qualities import subject_of
from boundkit.paper.blocks import Place
from boundkit.paper.stems import (
    argument_letters,
    instances_of,
    members_of,
    stems_of,
)

# "assumed" is the user's word, from a comment or a sidecar; the others are the paper's.
Role = Literal["hypothesis", "definition", "claim", "assumed"]
Lifetime = Literal["scope", "section", "heading", "paragraph"]  # what ends a fact, at the latest


@dataclass(eq=False)
class Assertion:
    expr: Expr  # a link, a quality, or only letters that were brought in
    role: Role
    place: Place
    quote: str  # in the author's LaTeX
    opener: str = ""
    subjects: frozenset[str] = frozenset()  # the stems that it brings in, or gives a range
    conditions: tuple[Assertion, ...] = ()  # of its own sentence
    context: tuple[Assertion, ...] = ()  # the hypotheses in force on which it may depend
    vague: bool = False  # words that were not read say more of its subjects
    hedged: bool = False  # words that were not read limit where it holds
    caveat: str = ""  # such as "with some probability"; it passes on to what uses the fact
    particular: frozenset[str] = frozenset()  # letters at whose other values it need not hold
    witnesses: Mapping[str, Place] = field(default_factory=dict)  # what is said to exist, and where
    until: Lifetime = "scope"
    chain: int = 0  # the links of one chain share this
    paragraph: int = 0
    order: int = 0
    is_conclusion: bool = False  # of a theorem
    is_derived: bool = False  # it is no link, but the text asserts it as it would one
    withdrawn: bool = False  # it has ended for good, and does not come back with an outer frame
    words: Sequence[str] = ()  # of its sentence
    is_remote: bool = False  # a heading, or the end of its item of a list, has come since
    is_standing: bool = False  # the paper assumes it throughout
    # The stems that its sentence allows to be infinite, each with whether that may be -∞.
    infinite: Mapping[str, bool] = field(default_factory=dict)
    step: str | None = None  # its name, if it is checked itself

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems_of(self.expr)

    @cached_property
    def members(self) -> frozenset[str]:
        return members_of(self.expr, self.stems)

    @cached_property
    def indices(self) -> frozenset[str]:
        """Those that nothing in it binds."""
        return free_indices(self.expr)

    @cached_property
    def arguments(self) -> frozenset[str]:
        return argument_letters(self.expr)

    @cached_property
    def instances(self) -> dict[str, set[Expr]]:
        return instances_of(self.expr)

    @cached_property
    def bound(self) -> frozenset[str]:
        """The letters that its sums and integrals bind."""
        return bound_letters(self.expr)

    @property
    def introduces(self) -> frozenset[str]:
        """Its subjects; but of a sequence, only the numbered members that it names."""
        is_quality = self.expr.kind == "quality"
        side = self.expr.args[0] if is_quality else defined_side(self.expr) or subject_of(self.expr)
        return members_of(side or self.expr, self.subjects)

    @property
    def is_supposition(self) -> bool:
        """Whether all that follows it may depend on it, whatever letters it has."""
        return self.role == "hypothesis" and self.opener in ("suppose", "if")

    def bounds_only(self, stems: Collection[str]) -> bool:
        """Whether it is a condition on those letters though none is its subject, as |x| <= 1 is."""
        is_condition = self.role == "hypothesis" and self.expr.kind == "chain"
        if not is_condition or self.subjects or self.conditions:
            return False
        side = self.expr.args[0]
        own = {stem for stem in stems_of(side) - index_letters(side) if not stem.endswith("_bb")}
        return bool(own) and own.issubset(stems)

    def limits(self, indices: Collection[str]) -> bool:
        """Whether it is a condition on one of these letters, as m >= 2k is on k."""
        if self.role != "hypothesis" or self.expr.kind != "chain" or self.stems.isdisjoint(indices):
            return False
        bound = self.bound | self.arguments
        bound = bound.union(*(condition.subjects for condition in self.conditions))
        return not (self.stems - bound).isdisjoint(indices)

    @property
    def says_something(self) -> bool:
        return self.expr.kind in ("chain", "quality", "forall")
