"""Which letters a typed range binds, as judged by how the rest of the claim uses them."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from boundkit.notation.expr import EMPTY, Expr, name_of, walk
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.survey import declared_functions
from boundkit.notation.prose.clauses import defines, enumerates
from boundkit.notation.sentences.logic import (
    NOTHING,
    all_of,
    condition,
    conjuncts_of,
    free_letters,
    names,
)
from boundkit.notation.tree import heads
from boundkit.notation.tree.functions_in_use import Uses

_RUNNING = frozenset("xyzuvwstij")  # the usual letters for what takes many values
_PARAMETERS = frozenset("cBCDGKLMR")  # and for what has one
_POINTS = frozenset("xyz")
_INDICES = frozenset("ijk")


def ranged_by(quantifier: Expr) -> set[str]:
    """The stems of all the letters that a range names. `letters_of` has those that it binds."""
    return set(names(quantifier.args[1]))


def _is_index(letter: str, statement: Expr) -> bool:
    members = (e for e in walk(statement) if e.kind == "script" and heads.stem(e))
    return any(
        letter in e.args[1].letters or (e.args[2].text == "( )" and letter in e.args[2].letters)
        for e in members
    )


class Quantifiers:
    def __init__(self, statements: Sequence[Expr]) -> None:
        """The last of the statements is the claim."""
        self.statements = statements
        self.uses = Uses()
        self.uses.note(statements)
        self.uses.applied |= declared_functions(e for s in statements for e in walk(s))
        self.known: set[str] = set()  # the letters brought in so far, with no quantifier

    def is_argument(self, letter: str, statement: Expr) -> bool:
        """Whether the letter is the argument of an unknown function, or the index of a sequence."""
        products = (e.args for e in walk(statement) if e.kind == "factors")
        pairs = (pair for factors in products for pair in itertools.pairwise(factors))
        return _is_index(letter, statement) or any(
            bracket.text == "( )"
            and letter in bracket.letters
            and heads.stem(head) is not None
            and not (heads.operator(head, bracket) or heads.elementary(head))
            and self.uses.is_function(head, bracket)
            for head, bracket in pairs
        )

    def is_used_outside(self, letter: str, quantifier: Expr) -> bool:
        """Whether the letter is free anywhere but in this part of the text."""

        def without(expr: Expr) -> Expr:
            return EMPTY if expr is quantifier else expr.with_args(*map(without, expr.args))

        *supposed, claim = map(without, self.statements)
        while claim.kind == "for" and letter not in ranged_by(claim):
            supposed.append(claim.args[2])
            claim = claim.args[0]
        return any(letter in free_letters(statement) for statement in (*supposed, claim))

    def letters_of(self, quantifier: Expr) -> list[str]:
        """The letters that a range binds. In "for all x <= y", y is one only if it is new, and
        the statement has it."""
        first, *rest = names(quantifier.args[1]) or [""]
        chains = [e for e in conjuncts_of(quantifier.args[2]) if e.kind == "chain"]
        ends = {name_of(end) for chain in chains for end in (chain.args[0], chain.args[-1])}
        fixed = (ends & self.known) | (ends - quantifier.args[0].letters)
        return [x for x in (first, *rest) if x and (x == first or x not in fixed)]

    def bound_by(self, outer: Sequence[Expr]) -> set[str]:
        return {letter for e in outer if e.kind == "for" for letter in self.letters_of(e)}

    def binds(self, quantifier: Expr) -> bool:
        """Whether a range after a hypothesis is one of all values, and not a hypothesis itself."""
        body, _, facts = quantifier.args
        letters = ranged_by(quantifier) & free_letters(body)
        if letters and quantifier.text != "made":
            self.refuse_a_parameter(quantifier)
        if not letters or quantifier.text in ("all", "made"):
            return bool(letters)
        outside = any(self.is_used_outside(x, quantifier) for x in letters)
        if quantifier.text == "comma":
            return any(_is_index(x, body) for x in letters) and (enumerates(facts) or not outside)
        if any(self.is_argument(x, body) for x in letters):
            return True
        if any(defines(e) or e.kind == "quality" for e in walk(body)):
            return False
        if quantifier.text == "bare" and (outside or letters & _PARAMETERS):
            raise Unreadable("say whether this is for all such values, or for one", facts)
        if not outside and letters & _PARAMETERS:
            raise Unreadable("this can be a range of all values, or one more hypothesis", facts)
        return not outside

    def refuse_a_parameter(self, quantifier: Expr) -> None:
        """In "for all x and y > 0" or "for all i != k", the claim may show that one is fixed."""
        body, _, facts = quantifier.args
        is_exception = any(e.is_sign("!=") for e in facts.args)
        for letter in self.letters_of(quantifier)[1:]:
            if is_exception or letter.rstrip("_") not in body.letters:
                if self.is_used_outside(letter, quantifier):
                    raise Unreadable(f"say whether {letter} is fixed, or takes all values", facts)

    def unspoken(self, implication: Expr, outer: Sequence[Expr]) -> Iterator[Expr]:
        """The ranges that an implication leaves unsaid.

        "f(x) <= f(y) whenever x <= y" is for all x and y, unless they were brought in.
        """
        effect, cause = implication.args
        taken = self.known | self.bound_by(outer)
        for x in sorted((free_letters(effect) & free_letters(cause) & _RUNNING) - taken):
            if self.is_argument(x, effect) or not self.is_used_outside(x, implication):
                yield condition("for", Expr("letter", x), NOTHING, text="made")

    def is_confined(self, quantifier: Expr) -> bool:
        """Whether what is claimed to exist is an index or a point, which may depend on all else.

        Of a constant, it is not clear on what it may depend.
        """
        whole = all_of(quantifier.args[::2])
        points = _INDICES | _POINTS if quantifier.text == "exists" else _INDICES
        return all(self.is_argument(x, whole) for x in ranged_by(quantifier) - points)
