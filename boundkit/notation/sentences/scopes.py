"""Statements as clauses: what is supposed, for which values, and what is claimed."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from boundkit.notation.expr import EMPTY, Expr, items, name_of, rewritten, scripts, spanning, walk
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.prose.clauses import Clause, defines
from boundkit.notation.sentences.abbreviations import INTEGERS
from boundkit.notation.sentences.descriptions import OF_FUNCTIONS
from boundkit.notation.sentences.joining import refuse_cases
from boundkit.notation.sentences.logic import (
    EXISTENTIAL,
    NOTHING,
    all_of,
    condition,
    conjuncts_of,
    free_letters,
    limit,
    names,
    subject,
)
from boundkit.notation.sentences.quantifiers import Quantifiers, ranged_by
from boundkit.notation.sentences.recurrences import recurrent_stems
from boundkit.notation.tree import heads
from boundkit.notation.tree.lists import is_range

# Letters whose meaning needs no saying.
_CONSTANTS = frozenset(["e", "pi", "I", "F", "T", "E_bb", "P_bb", "R_bb"])
_SOME_OR_EVERY = "this may be meant for some value or for every one"
_SOME_CONSTANT = "a claim holds for all values; to find a constant, use `boundkit best`"


class Scopes:
    def __init__(
        self, supposed: Sequence[tuple[str, Expr]], claim: Expr, sides: Sequence[Expr]
    ) -> None:
        """Each hypothesis comes with its opening word. `sides` has the things brought in."""
        self.families = [(e, r) for side in sides for e, r in subjects(side) or () if r]
        self.quantifiers = Quantifiers([*(statement for _, statement in supposed), claim])
        self.hypotheses: list[Clause] = []
        self.claims: list[Clause] = []
        for opener, statement in supposed:
            self.suppose(statement, opener)
        self.claim(claim)
        for side in sides:  # a list shows the range of its indices, whatever was said of it
            if any(within for _, within in subjects(side) or ()):
                self.add(side, "let")

    def add(self, expr: Expr, opener: str, *, governs: bool = False) -> Clause:
        """Add a hypothesis. One that `governs` is only a condition of another."""
        self.hypotheses.append(Clause(expr, "hypothesis", opener, governs=governs))
        if not governs:
            self.quantifiers.known |= self.hypotheses[-1].subjects
        return self.hypotheses[-1]

    def suppose(self, statement: Expr, opener: str, outer: Sequence[Expr] = ()) -> None:
        """Add the hypotheses of a statement, under the ranges and conditions in `outer`."""
        kind, parts = statement.kind, statement.args
        if kind == "all of":
            for part in parts:
                self.suppose(part, opener, outer)
        elif kind == "given":
            self.given(statement, opener, outer)
        elif kind == "for" and statement.text in EXISTENTIAL:
            self.witness(statement, opener, outer)
        elif kind == "for" and self.quantifiers.binds(statement):
            bound = self.quantifiers.bound_by([*outer, statement])
            apart = [e for e in conjuncts_of(parts[2]) if bound.isdisjoint(free_letters(e))]
            facts = all_of(e for e in conjuncts_of(parts[2]) if e not in apart)
            self.suppose(parts[0], opener, [*outer, statement.with_args(*parts[:2], facts)])
            self.suppose(all_of(apart), "where")
        elif kind == "for":
            self.beside(statement, opener, outer)
        elif kind == "if":
            self.suppose(
                parts[0], opener, [*outer, *self.quantifiers.unspoken(statement, outer), statement]
            )
        elif statement.text != "tacit":
            self.state(self.nested(statement, claimed=False), opener, outer)

    def beside(self, quantifier: Expr, opener: str, outer: Sequence[Expr]) -> None:
        """A range that binds nothing narrows the one before it, or else is a hypothesis too."""
        body, _, facts = quantifier.args
        bound = self.quantifiers.bound_by(outer)
        is_unused = ranged_by(quantifier).isdisjoint(body.letters)
        is_stray = is_unused and quantifier.text in ("all", "bare")
        if is_stray and any(e.kind == "quality" and e.text in OF_FUNCTIONS for e in walk(body)):
            raise Unreadable("say on which set this holds, as in `on $[0, 1]$`", facts)
        if bound.isdisjoint(free_letters(facts)):
            self.suppose(body, opener, outer)
            self.suppose(facts, "where")
        elif any(self.quantifiers.is_argument(letter, facts) for letter in bound):
            raise Unreadable(
                "this can be a condition on the statement before it, or another", facts
            )
        else:
            self.suppose(body, opener, [*outer, spanning("if", "", [EMPTY, facts])])

    def given(self, statement: Expr, opener: str, outer: Sequence[Expr]) -> None:
        """Suppose a statement, and what it takes for granted. That may narrow an outer range."""
        body, facts = statement.args
        bound = self.quantifiers.bound_by(outer)
        narrowing = [e for e in conjuncts_of(facts) if bound.intersection(names(subject(e)))]
        others = all_of(e for e in conjuncts_of(facts) if e not in narrowing)
        for fact in conjuncts_of(others):
            letters = bound & free_letters(fact)
            if not all(self.quantifiers.is_argument(x, subject(fact) or fact) for x in letters):
                raise Unreadable("it is not clear for which values this is meant", fact)
        steps = [
            (body, opener, [*outer, *(spanning("if", "", [EMPTY, e]) for e in narrowing)]),
            (others, "where", [e for e in outer if e.kind == "for"]),
        ]
        if statement.text in ("before", "object"):  # keep the order of the text
            steps.reverse()
        for step in steps:
            self.suppose(*step)

    def witness(self, quantifier: Expr, opener: str, outer: Sequence[Expr]) -> None:
        """What is said to exist is one more letter, unless it is bound again or may vary."""
        body, _, facts = quantifier.args
        letters, whole = ranged_by(quantifier), all_of(quantifier.args[::2])
        is_used = any(self.quantifiers.is_used_outside(x, quantifier) for x in letters)
        others = (e for s in self.quantifiers.statements for e in walk(s) if e.kind == "for")
        rebound = any(e is not quantifier and letters & ranged_by(e) for e in others)
        varies = any(e.kind == "if" or ranged_by(e) & free_letters(quantifier) for e in outer)
        if varies and quantifier.text == "some" and not is_used:
            raise Unreadable("it is not clear on what the letter after 'some' may depend", facts)
        is_point = any(self.quantifiers.is_argument(x, whole) for x in letters)
        if (varies and quantifier.text == "exists") or rebound or (is_point and not is_used):
            if is_used and not rebound:
                raise Unreadable(
                    "it is not clear on what this letter may depend", quantifier.args[1]
                )
            self.state(self.nested(quantifier, claimed=False), opener, outer)
            return
        if letters & self.quantifiers.known and not is_used:
            raise Unreadable("this letter already has a meaning", quantifier.args[1])
        self.suppose(facts, "suppose")
        self.suppose(body, "suppose", outer)

    def state(self, expr: Expr, opener: str, outer: Sequence[Expr]) -> None:
        """Add one hypothesis, with those of the outer ranges and conditions that bear on it."""
        conditions: list[Clause] = []
        refuse_cases(all_of(each.args[-1] for each in outer))
        letters = free_letters(rewritten(expr, _without_first_members))
        for each in reversed([*self.of_families(expr, outer), *outer]):
            if each.kind == "if" or letters.intersection(self.quantifiers.letters_of(each)):
                letters |= each.args[-1].letters
                conditions[:0] = self.conditions(each)
        self.add(expr, opener).conditions = conditions

    def of_families(self, expr: Expr, outer: Sequence[Expr]) -> Iterator[Expr]:
        """After (a_k), what is said of a_k with no range is said for all of its indices."""
        taken = self.quantifiers.known | self.quantifiers.bound_by(outer)
        shown = {(heads.stem(e), x) for e in walk(expr) for x in scripts(e)[1].letters}
        for member, within in self.families:
            index = scripts(member)[1]
            if (heads.stem(member), index.text) in shown and index.text not in taken:
                taken.add(index.text)
                is_open = within.args[2] == INTEGERS or recurrent_stems(expr, index.text)
                facts = NOTHING if is_open else within  # `indices` gives the range
                yield condition("for", index, facts, text="made")

    def conditions(self, outer: Expr) -> Iterator[Clause]:
        """The clauses of a range or a condition, and one for each letter that has no range."""
        letters = set(self.quantifiers.letters_of(outer)) if outer.kind == "for" else set()
        unranged = [
            e for e in items(outer.args[1]) if letters & e.letters and heads.stem(e) in letters
        ]
        for fact in conjuncts_of(outer.args[-1]):
            if fact.text != "tacit" or outer.kind == "if":
                # Leaving out a part of a condition would make its hypothesis stronger.
                whole = self.nested(fact, claimed=outer.kind == "if")
                clause = self.add(whole, "if", governs=True)
                if clause.subjects and clause.subjects <= letters:
                    clause.opener = "for"
                    if fact.kind == "chain":
                        unranged = [e for e in unranged if heads.stem(e) not in clause.subjects]
                yield clause
        for letter in unranged:
            if not name_of(letter):
                raise Unreadable("a hypothesis for all such things is not in the notation", letter)
            yield self.add(letter, "for", governs=True)

    def nested(
        self, statement: Expr, *, claimed: bool, bound: frozenset[str] = frozenset()
    ) -> Expr:
        """A statement as one formula, with its quantifiers in place.

        What it takes for granted is supposed. `claimed` says that it must be read in full, so that
        nothing `tacit` may be left out. `bound` has the letters of the quantifiers round it.
        """
        kind, parts = statement.kind, statement.args

        def inner(expr: Expr, *, claimed: bool = claimed, more: Sequence[str] = ()) -> Expr:
            return self.nested(expr, claimed=claimed, bound=bound.union(more))

        if kind == "given":
            if claimed and statement.text == "object":
                raise Unreadable(
                    "say what this is before the claim, which would else say that it exists",
                    parts[0],
                )
            if bound & free_letters(parts[1]):
                raise Unreadable("it is not clear for which values this is meant", parts[1])
            self.suppose(parts[1], "where")
            return inner(parts[0])
        if kind == "for":
            letters = self.quantifiers.letters_of(statement)
            facts = [inner(e, claimed=False, more=letters) for e in conjuncts_of(parts[2])]
            facts = [fact for fact in facts if fact != NOTHING]
            if any(letter.endswith("_") for letter in letters):
                raise Unreadable("a statement for all such things is not in the notation", parts[1])
            for fact in facts:
                self.add(fact, "for", governs=True)
            op = "exists" if statement.text in EXISTENTIAL else "forall"
            body = inner(parts[0], more=letters)
            if not letters:
                return spanning("if", "", [body, all_of(facts)])
            return spanning(op, " ".join(letters), [body, *facts])
        if kind == "if":
            return statement.with_args(inner(parts[0]), inner(parts[1], claimed=not claimed))
        if kind == "topic":
            self.refuse_unknown_letters(parts[0], bound)
            return inner(parts[0])
        if kind == "as":
            return _limits(inner(parts[0]), parts[1])
        if kind == "uniformly":
            raise Unreadable("the word 'uniformly' is read only of the whole claim", statement)
        if kind == "quality" and statement.text == "tacit":
            if claimed:
                raise Unreadable(
                    "what is said of this can be supposed, and not claimed or denied", parts[0]
                )
            return NOTHING
        if kind == "not":
            return statement.with_args(inner(parts[0], claimed=True))
        if kind == "any of":
            return statement.with_args(*(inner(part, claimed=True) for part in parts))
        return statement.with_args(*map(inner, parts)) if parts else statement

    def refuse_unknown_letters(self, statement: Expr, bound: frozenset[str]) -> None:
        """After "the error satisfies", those words may be all that says what a new letter is."""
        known = _CONSTANTS.union(bound, *(clause.expr.letters for clause in self.hypotheses))
        labelled = [e for e in walk(statement) if scripts(e)[1].kind == "word"]  # as λ_max is
        known = known.union(*(e.letters for e in labelled))
        if unknown := sorted(free_letters(statement) - known):
            raise Unreadable(f"say what {unknown[0]} is, in a formula", statement)

    def claim(self, statement: Expr) -> None:
        """The conditions of the whole are hypotheses; those of one part stay with it."""
        kind, parts = statement.kind, statement.args
        if kind == "given":
            self.refuse_a_witness(statement)
        if kind == "for" and statement.text == "all":
            self.refuse_a_letter_in_use(statement)
        if kind == "for" and parts[0].kind == "all of" and parts[2] != NOTHING:
            if ranged_by(statement) & self.quantifiers.known:
                raise Unreadable("it is not clear whether this range is of both claims", parts[2])
        if kind in ("given", "if") and statement.text != "object":
            self.suppose(parts[1], "if" if kind == "if" else "where")
        elif kind == "topic":
            self.refuse_unknown_letters(parts[0], frozenset())
        elif kind == "as":
            self.add(parts[1], "for")
        elif kind in ("for", "uniformly") and statement.text not in EXISTENTIAL:
            self.suppose(parts[2], "for" if kind == "for" else kind)
            for letter in items(parts[1]):
                self.add(letter, "for" if kind == "for" else kind)
        else:
            self.conjoin([_unquantified(part) for part in conjuncts_of(statement)])
            return
        self.claim(parts[0])

    def refuse_a_witness(self, given: Expr) -> None:
        """In "then n = 2k, where k is an integer", some k is meant; and so of a new bound C."""
        claim, facts = given.args
        if claim.kind != "chain" or len(claim.args) != 3 or given.text == "before":
            return
        left, sign, right = claim.args
        met = _CONSTANTS.union(*(clause.expr.letters for clause in self.hypotheses))
        defined = (subject(e).letters for e in walk(facts) if defines(e))
        new = facts.letters.difference(met, *defined) & (left.letters ^ right.letters)
        if sign.text in ("<", "<=") and facts.letters == {"C"} == new & right.letters:
            raise Unreadable(_SOME_CONSTANT, facts)
        if given.text == "for" and facts.start > claim.start:  # "... for a point c"
            if new and (sign.text == "=" or (left.letters and right.letters)):
                raise Unreadable(_SOME_OR_EVERY, facts)
        elif sign.text == "=" and left.letters and left.text not in facts.letters:
            if new & right.letters and (name_of(left) or given.text != "for"):
                raise Unreadable(_SOME_OR_EVERY, facts)

    def refuse_a_free_multiple(self, effect: Expr, cause: Expr) -> None:
        """In "with equality only if x = λy", some λ is meant."""
        if defines(effect):
            linked = (c.expr.letters for c in self.hypotheses if len(c.expr.letters) > 1)
            if free_letters(effect.args[2]).difference(_CONSTANTS, cause.letters, *linked):
                raise Unreadable(_SOME_OR_EVERY, effect)

    def refuse_a_letter_in_use(self, quantifier: Expr) -> None:
        """After "suppose Ax = 0", "for all x" may be of that x alone, or of any other too."""
        _, _, facts = quantifier.args
        if any(e.kind == "chain" and not _gives_a_sort(e) for e in conjuncts_of(facts)):
            return  # as in "let x > 0; then for all x < 1", it narrows the range
        for clause in self.hypotheses:
            said = clause.expr
            if said.kind != "chain" or clause.governs or clause.conditions or _gives_a_sort(said):
                continue
            if defines(said) and clause.opener not in ("if", "suppose"):
                continue
            lone = free_letters(rewritten(said, _without_members))
            if letters := sorted(ranged_by(quantifier) & lone):
                cause = f"say whether the hypothesis on {letters[0]} still limits it here"
                raise Unreadable(cause, quantifier.args[1])

    def conjoin(self, parts: Sequence[Expr]) -> None:
        """Add the parts of the conclusion, unless the range of one may be meant for another."""
        met = frozenset().union(*(clause.expr.letters for clause in self.hypotheses))
        for part in parts:
            if len(parts) > 1 and is_range(part) and subject(part).letters - met - _CONSTANTS:
                raise Unreadable("this can be a condition or a claim of its own", part)
            if part.kind == "if":
                self.refuse_a_free_multiple(*part.args)
        for before, after in itertools.permutations(parts, 2):
            if before.kind == "for" and before.text != "made":
                if (ranged_by(before) - self.quantifiers.known) & free_letters(after):
                    raise Unreadable("it is not clear whether this is for the same values", after)
        for quantifier in (e for part in parts for e in walk(part) if e.kind == "for"):
            if quantifier.text in EXISTENTIAL and not self.quantifiers.is_confined(quantifier):
                raise Unreadable(_SOME_CONSTANT, quantifier.args[1])
        for part in conjuncts_of(all_of(self.nested(part, claimed=True) for part in parts)):
            self.claims.append(Clause(part, "claim", "then"))


def _without_members(expr: Expr) -> Expr | None:
    return EMPTY if scripts(expr)[1] and heads.stem(expr) else None


def _without_first_members(expr: Expr) -> Expr | None:
    """x_0 is a letter of its own, which "for all x" does not bind."""
    return _without_members(expr) if scripts(expr)[1].text == "0" else None


def _gives_a_sort(chain: Expr) -> bool:
    """Whether it says no more than x ∈ R^d, n ∈ Z or f : R → R does."""
    sign, target = chain.args[1].text, chain.args[2]
    return sign == ":" or (sign == "∈" and heads.spelled(target) in ("R_bb", "Z_bb", "N_bb"))


def _unquantified(statement: Expr) -> Expr:
    """A claim holds for all values of its letters anyway."""
    while statement.kind == "for" and statement.text == "all" and statement.args[2] == NOTHING:
        statement = statement.args[0]
    return statement


def _limits(statement: Expr, tends: Expr) -> Expr:
    """Each "f → c" of the statement, as an equation for a limit."""
    links = conjuncts_of(statement)
    if any(e.kind != "chain" or [s.text for s in e.args[1::2]] != ["→"] for e in links):
        raise Unreadable("an order of growth is read only as the whole claim", statement)
    return all_of(e.with_args(limit(e.args[0], tends), Expr("sign", "="), e.args[2]) for e in links)
