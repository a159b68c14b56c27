"""An earlier statement in the form in which it holds at a later link.

The hypotheses under which it was made, and that have lapsed since, become its conditions. It is
stated for all values of each letter that was arbitrary in it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from boundkit.notation.expr import DOTS, Expr, scripts, walk
from boundkit.notation.meaning.statements import (
    closed,
    defined_side,
    free_indices,
)
from boundkit.notation.prose.clauses import index_letters
from boundkit.notation.prose.qualities import quality
from boundkit.notation.tree import heads
from boundkit.paper.assertions import Assertion
from boundkit.paper.premises import PremisePool

_LABELS = frozenset("lms")  # as subscripts, these are as often names as indices
_SINGLING_OUT = ("some", "choose", "suppose", "if", "pinned")


class PresentForm(NamedTuple):
    statement: Expr
    unchecked: bool = False  # some of its conditions were in words, and are taken to hold


class PresentForms:
    def __init__(self, setting: PremisePool, link: Assertion) -> None:
        self.setting, self.scope, self.link = setting, setting.scope, link
        self.in_force = {*self.scope.hypotheses(), *link.conditions}

    def of(self, fact: Assertion, *, cited: bool) -> PresentForm | None:
        """`None` if no form of the fact is known to hold here."""
        if fact in self.link.conditions:
            conditions = (condition.expr for condition in fact.conditions)
            return PresentForm(closed(fact.expr, self.parameters(fact), conditions))
        if fact.role == "assumed":  # under a sum over i, a condition on a_i can only be on each
            summed = self.link.bound & fact.arguments
            return PresentForm(closed(fact.expr, self.parameters(fact) | summed, ()))
        if fact.hedged and fact.opener == "said":  # "f is convex if ..." says what the word means
            return None
        if fact.hedged and not cited and fact.paragraph != self.scope.paragraph:
            return None
        lapsed = self.lapsed(fact, cited=cited)
        unread = [h for h in lapsed if self.is_unread(h, cited=cited)]
        described = {stem for h in lapsed if h.vague for stem in h.subjects}
        stale = self.scope.stale_letters(fact)
        if (unread or described & stale) and not cited:
            return None
        free = self.general_letters(fact, lapsed)
        guarded = {stem for h in lapsed for stem in h.subjects}
        if stale - free - guarded and not cited:
            return None
        guards = [
            closed(h.expr, self.parameters(h), [c.expr for c in h.conditions])
            for h in (*lapsed, *self.ranges(fact, free))
            if h not in unread and h.says_something
        ]
        guards += [quality("integer", Expr("letter", k)) for k in sorted(free & _scaled(fact.expr))]
        unchecked = bool(unread) or (fact.hedged and cited)
        return PresentForm(closed(fact.expr, free, dict.fromkeys(guards)), unchecked)

    def lapsed(self, fact: Assertion, *, cited: bool) -> list[Assertion]:
        """The hypotheses on which the fact depends, and that are no longer in force."""
        ended = [
            h
            for h in (*fact.conditions, *fact.context)
            if h not in self.in_force and not self.still_holds(h)
            if not (cited and self.is_notation(h))
        ]
        if fact.role == "claim":
            return ended
        # It was not derived from them, but its letters may be theirs.
        return [
            h
            for h in ended
            if h in fact.conditions
            or h.role == "definition"
            or (fact.is_derived and h.is_supposition)
        ]

    def is_unread(self, hypothesis: Assertion, *, cited: bool) -> bool:
        """Whether a lapsed hypothesis cannot be stated as a condition."""
        expr = hypothesis.expr
        if hypothesis.vague and hypothesis.is_supposition:
            return True
        if cited and expr.kind == "quality" and expr.text != "integer":
            return True
        return hypothesis.says_something and self.setting.truth(expr) is None

    def ranges(self, fact: Assertion, free: frozenset[str]) -> list[Assertion]:
        """The hypotheses in force that limit the letters for which the fact is to be general."""
        indices = free & fact.indices
        return [
            h
            for h in (*fact.context, *fact.conditions)
            if h in self.in_force and ((h.subjects and h.subjects <= free) or h.limits(indices))
        ]

    def is_notation(self, fact: Assertion) -> bool:
        """A function that was defined by := means the same until it is defined again."""
        if fact.role != "definition" or fact.expr.args[1].text != ":=":
            return False
        later = (h for h in self.scope.about(fact.subjects) if h.order > fact.order)
        return defined_side(fact.expr).kind == "call" and not any(later)

    def still_holds(self, hypothesis: Assertion) -> bool:
        """Whether it was stated again, or is a definition that outlasts its section."""
        if any(hypothesis.expr == other.expr and not other.conditions for other in self.in_force):
            return not hypothesis.conditions and hypothesis.opener != "for"
        return any(hypothesis in self.scope.distant(stem) for stem in hypothesis.subjects)

    def parameters(self, fact: Assertion) -> frozenset[str]:
        """The letters that a hypothesis is stated for all values of."""
        quantified = {s for c in fact.conditions if c.opener == "for" for s in c.subjects}
        side = defined_side(fact.expr) if fact.role in ("definition", "assumed") else None
        in_words = (
            fact.expr.kind == "chain" and not fact.expr.args[1].end and fact.role == "hypothesis"
        )
        if in_words and fact.expr.args[0].kind == "call":  # "b(t) is positive"
            quantified |= fact.expr.args[0].args[1].letters
        if side and side.kind == "call":
            value = fact.expr.args[0 if fact.expr.args[1].text == "=:" else 2]
            fixed = {s for h in fact.context if h.role == "definition" for s in h.subjects}
            quantified |= (side.args[1].letters & value.letters) - fixed
        return frozenset(name for name in quantified - fact.particular if not name.endswith("_"))

    def general_letters(self, fact: Assertion, lapsed: Iterable[Assertion]) -> frozenset[str]:
        """The letters for all of whose values it holds, and on which an instance can be matched.

        A letter outside every function's argument stays as it is: in "for all T, R <= sqrt(T)",
        R may depend on T.
        """
        general = self.parameters(fact) if fact.role != "claim" else frozenset()
        if not fact.hedged and self.wants_other_instances(fact):
            general |= self.arbitrary_letters(fact, lapsed) & fact.arguments
        return general if fact.role == "definition" else general - self.scope.unseen_letters(fact)

    def arbitrary_letters(self, fact: Assertion, lapsed: Iterable[Assertion]) -> set[str]:
        """Those that had no special value when the fact was stated."""
        arbitrary = {
            s
            for h in lapsed
            if h.opener in ("for", "let") and not h.vague and h.role == "hypothesis"
            for s in h.subjects
        }
        if fact.role == "claim":  # it was shown for an arbitrary t, which is still in force
            arbitrary |= {s for h in fact.context if _is_arbitrary(h, fact) for s in h.subjects}
        special = {
            s
            for h in (*fact.context, *fact.conditions)
            if h.vague or h.role == "definition" or h.opener in _SINGLING_OUT
            for s in h.subjects
        }
        special.update(fact.particular, *(h.particular for h in fact.context if h.is_supposition))
        listed = (h.expr for h in fact.context if DOTS in walk(h.expr))  # the k of x_1, ..., x_k
        special.update(*(index_letters(e) - free_indices(e) for e in listed))
        indices = fact.indices - _limits(fact.expr)
        indices -= _LABELS - self.setting.reading.vocabulary.indices - arbitrary
        if fact.role == "claim" and defined_side(fact.expr) and not fact.expr.args[2].letters:
            indices = frozenset()  # "so x_j = 0" speaks of one j
        if fact.role == "definition":
            indices &= fact.expr.args[2].letters
        return (arbitrary | indices) - special - self.setting.reading.vocabulary.random

    def wants_other_instances(self, fact: Assertion) -> bool:
        """Whether the link has one of the fact's sequences or functions at other arguments."""
        theirs = fact.instances
        shared = theirs.keys() & self.link.instances.keys()
        summed = self.link.bound & fact.expr.letters
        return bool(shared and summed) or any(
            self.link.instances[name] - theirs[name] for name in shared
        )


def _is_arbitrary(hypothesis: Assertion, claim: Assertion) -> bool:
    """Whether it says "for all t", and nothing that the claim speaks of was chosen for that t."""
    if hypothesis.opener != "for" or hypothesis.vague or hypothesis.role != "hypothesis":
        return False
    later = (h for h in claim.context if h.order > hypothesis.order)
    return not any(h.opener in ("some", "suppose", "if") or h.vague for h in later)


def _scaled(expr: Expr) -> frozenset[str]:
    """The k of x_{2k}, which is not to be taken at 1/2."""
    subscripts = (e.args[1] for e in walk(expr) if e.kind == "script" and heads.stem(e))
    products = (e for subscript in subscripts for e in walk(subscript) if e.text == "mul")
    return frozenset().union(*(e.letters for e in products if e.args[0].kind == "number"))


def _limits(expr: Expr) -> frozenset[str]:
    """The n of a sum up to n, which is seldom meant to vary."""
    ends = (scripts(e.args[0])[2] for e in walk(expr) if e.kind == "big")
    return frozenset().union(*(end.letters for end in ends)) & {"n", "m"}
