"""A sentence that is being applied to the scope, and the facts that are made of its clauses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from boundkit.notation.expr import EMPTY, Expr, items, name_of, scripts
from boundkit.notation.meaning.statements import defined_side, free_indices
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.prose.phrases import words
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.prose.state import LASTING
from boundkit.notation.tree import heads
from boundkit.paper import signposts
from boundkit.paper.assertions import Assertion, Role
from boundkit.paper.atlas import Atlas
from boundkit.paper.passages import Said
from boundkit.paper.scope import Scope
from boundkit.paper.stems import overlap

DEFINING = (":=", "=:")
_QUANTIFYING = frozenset(["all", "any", "every", "each"])
_EXISTING = words("some there exists exist")
_SAID = {
    "distribution": "a probability vector",
    "iid": "i.i.d.",
    "full_column_rank": "of full column rank",
}


@dataclass(frozen=True)
class Posed:
    """A link that is to be checked."""

    fact: Assertion
    asserted: bool
    reasons: Sequence[Assertion] = ()  # the claims that its sentence gives for it
    follows: str | None = None  # the step before it in its chain
    in_chain: bool = False


@dataclass(frozen=True)
class Where:
    """What a sentence stands in."""

    kind: str  # of the environment; "" in plain prose
    in_list: bool
    given: Sequence[Assertion]  # the hypotheses of the theorem that is being proved
    users_letters: frozenset[str]  # the stems that `assume` and `let` lines speak of
    last_side: Expr  # of the paragraph's last display, from which a display may carry on
    one_index: bool  # what is supposed of a_n is so at that n alone, as in a case or an induction


class SentenceInScope:
    """`check` is told of each link before it becomes a premise; it says whether it may be one."""

    def __init__(
        self, said: Said, where: Where, scope: Scope, atlas: Atlas, check: Callable[[Posed], bool]
    ) -> None:
        self.said, self.where, self.scope, self.atlas, self.check = said, where, scope, atlas, check
        self.clauses = said.sentence.clauses
        self.hypotheses: dict[Clause, Assertion] = {}
        self.brought_in: set[str] = set()
        self.reasons: list[Assertion] = []
        self.has_claimed = False
        self.last_side = where.last_side
        claims = (n for n, clause in enumerate(self.clauses) if clause.role != "hypothesis")
        self.particular = said.sentence.particular | _chosen_for(self.clauses)
        if signposts.cites_induction(said):
            self.particular = self.particular.union(*(free_indices(c.expr) for c in self.clauses))
        self.witnesses = {s for c in self.clauses if c.opener == "some" for s in c.subjects}
        self.witnesses.update(self.particular if _EXISTING.intersection(said.words) else ())
        self.leading = set(self.clauses[: next(claims, len(self.clauses))])

    def quantifies(self, clause: Clause) -> bool:
        """Whether a "for" is of all values in its range, and names no case."""
        everywhere = clause.expr.kind == "chain" and name_of(clause.expr.args[-1]) == "R_bb"
        return everywhere or not _QUANTIFYING.isdisjoint(self.said.words)

    def own_suppositions(self) -> list[Assertion]:
        own = (fact for fact in self.scope.own() if fact not in self.where.given)
        return [
            fact for fact in own if fact.is_supposition and fact not in self.hypotheses.values()
        ]

    def fact(self, expr: Expr, role: Role, clause: Clause) -> Assertion:
        sign = expr.args[1] if expr.kind == "chain" else EMPTY
        at = sign if sign.end else expr
        known = (self.hypotheses[c] for c in clause.conditions if c in self.hypotheses)
        return Assertion(
            expr,
            role,
            self.atlas.place(at.start) if at.end else self.said.place,
            self.quote(expr),
            clause.opener,
            conditions=tuple(
                c for c in known if c.role != "definition" or c.opener in ("if", "for")
            ),
            vague=clause.vague,
            hedged=clause.hedged,
            caveat="with some probability" if self.is_by_chance(clause) else "",
            particular=self.particular | self.limited_later(clause),
            words=self.said.words,
            infinite=self.said.sentence.infinite,
            witnesses=dict.fromkeys(self.witnesses, self.said.place),
        )

    def limited_later(self, clause: Clause) -> frozenset[str]:
        """The clause's indices that a later clause bounds, without being read as its condition."""
        later = self.clauses[self.clauses.index(clause) + 1 :] if clause in self.clauses else []
        bounds = (c for c in later if c.expr.kind == "chain" and c not in clause.conditions)
        loose = frozenset().union(*(bound.subjects for bound in bounds if not bound.governs))
        return loose and loose & free_indices(clause.expr)

    def is_by_chance(self, clause: Clause) -> bool:
        relates = clause.expr.kind == "chain" and not defined_side(clause.expr)
        on_an_event = relates and clause.opener in LASTING and "event" in self.said.words
        return self.said.sentence.chance or on_an_event

    def quote(self, expr: Expr) -> str:
        if expr.kind == "quality":
            quality = _SAID.get(expr.text, expr.text.replace("_", " "))
            shown = ((arg.kind, self.atlas.quote(arg) or arg.text) for arg in expr.args[1:])
            constants = "".join(f" on {s}" if kind == "within" else f" ({s})" for kind, s in shown)
            return f"{self.atlas.quote(expr.args[0])} is {quality}{constants}"
        if expr.kind == "chain" and len(expr.args) == 3:
            parts = (part for part in expr.args if part.end or part.kind != "indefinite")
            return " ".join(self.atlas.quote(part) or part.text for part in parts)
        return self.atlas.quote(expr)

    def is_display(self, chain: Expr) -> bool:
        return self.atlas.formulas[self.atlas.number(chain.args[1].start)].display

    def renew(self, members: frozenset[str], *, unrelated: bool) -> None:
        new = frozenset(member for member in members if not overlap([member], self.brought_in))
        self.scope.renew(new, unrelated=unrelated)
        self.brought_in |= members

    def redefine(self, definition: Assertion) -> None:
        """A letter starts afresh; a rule for a sequence's members takes the place of the last."""
        side, value = defined_and_value(definition.expr)
        index = side.args[1] if side.kind == "call" else scripts(side)[1]
        if index and not index.letters:
            same = (f for f in self.scope.hypotheses() if f.role == "definition")
            self.scope.hide(fact for fact in same if defined_side(fact.expr) == side)
        elif index and side.kind != "call":
            rules = (f for f in self.scope.hypotheses() if f.role == "definition")
            self.scope.hide(
                f for f in rules if f.subjects == definition.subjects and _is_rule(f, index)
            )
        elif side.kind == "call" or not side.letters <= value.letters:
            # A rule for f_k(x) leaves f_0(x) as it was.
            firsts = [f for f in self.scope.own() if _is_first_member(f, definition)]
            firsts = list(filter(self.scope.is_live, firsts))
            self.renew(definition.introduces, unrelated=not value.letters)
            self.scope.frames[-1].hidden.difference_update(firsts)


def _chosen_for(clauses: Sequence[Clause]) -> frozenset[str]:
    """The letters on which a choice depends without showing it: the i of "for each i, choose c"."""
    ranging: set[str] = set()
    for clause in clauses:
        if clause.role == "hypothesis" and clause.opener == "for":
            ranging |= clause.subjects
        elif clause.opener in ("let", "choose", "some") and clause.role == "hypothesis":
            if ranging and any(map(name_of, items(subject_of(clause.expr)))):
                return frozenset(ranging)
    return frozenset()


def defined_stems(equation: Expr) -> frozenset[str]:
    side = defined_side(equation)
    return frozenset(filter(None, [heads.stem(side.args[0] if side.kind == "call" else side)]))


def defined_and_value(equation: Expr) -> tuple[Expr, Expr]:
    """What is defined, and its value."""
    left, sign, right = equation.args[:3]
    return (right, left) if sign.text == "=:" else (left, right)


def _is_first_member(fact: Assertion, rule: Assertion) -> bool:
    is_member = fact.subjects == rule.subjects == rule.introduces != fact.introduces
    return is_member and fact.role == "definition"


def _is_rule(definition: Assertion, index: Expr) -> bool:
    """Whether it defines a member at the same letters, as x_k does beside x_{k+1}."""
    return scripts(defined_side(definition.expr))[1].letters == index.letters
