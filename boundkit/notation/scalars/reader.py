"""The parser for a claim about real numbers, which reads one term at a time between words."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property

from boundkit.errors import InputError
from boundkit.kernel.terms import Term
from boundkit.notation.definitions import Definitions, expand
from boundkit.notation.expr import Expr
from boundkit.notation.scalars.terms import Meaning
from boundkit.notation.tokens import CONNECTIVES, Source, Token
from boundkit.notation.tree.operators import Reach
from boundkit.notation.tree.parser import FENCES, Parser
from boundkit.notation.tree.runs import LOOSE

# Letters that name functions far more often than numbers.
FUNCTION_LETTERS = frozenset(["f", "g", "h", "F", "O", "o", "phi", "psi", "Phi", "Psi", "ell"])
_CLAUSE = CONNECTIVES | {"relation", "in"}


class TermReader(Parser):
    def __init__(self, source: Source, tokens: Sequence[Token], definitions: Definitions) -> None:
        super().__init__(source, tokens, strict=True)
        self.refuse_unpaired_brackets()
        self.definitions = definitions
        differentials = () if source.plain else _differentials(tokens)
        self.reach = Reach(self.is_function, source, scalar=True, differentials=differentials)
        self.meaning = Meaning(self)

    def term(self) -> Term:
        """The next term, in which the constants of `let` are not yet expanded."""
        tree = self.run(LOOSE)
        if not tree:
            raise self.unexpected("a number, a name or a bracket")
        return self.meaning_of(tree)

    def script_term(self) -> Term:
        return self.meaning_of(self.argument())

    def meaning_of(self, tree: Expr) -> Term:
        return self.meaning.term(self.reach.tree(tree))

    def variable(self) -> Term:
        """The next token, which is a name."""
        return self.meaning.term(self.primary())

    def finished(self, term: Term) -> Term:
        return expand(term, self.definitions)

    def starts_factor(self, before: Sequence[Expr] = ()) -> bool:
        if self.kind == "other":
            return self.peek().text in FENCES
        if self.kind in ("…", "set") and before:  # these belong to ranges, as in 1..n
            return False
        after_operand = before and before[-1].kind not in ("word", "sign")
        return super().starts_factor(before) and not (after_operand and self.starts_clause())

    def starts_clause(self) -> bool:
        """Whether the next token is a bracket round a statement, as in "(for x > 0)"."""
        if self.kind not in ("(", "[", "{"):
            return False
        after_all = self.kind == "[" and self.peek(-1).kind == "all"
        return after_all or not self.inside(self.position).isdisjoint(_CLAUSE)

    def at_function(self) -> bool:
        named = self.kind == "name" and self.peek(1).kind in ("(", "[")
        return super().at_function() or (named and self.peek().start in self.applied)

    def is_function(self, head: Expr, bracket: Expr) -> bool:
        return head.kind == "word" or (bracket.kind == "bracket" and head.start in self.applied)

    @cached_property
    def mentions(self) -> dict[str, frozenset[str]]:
        """The names in each name's subscript."""
        return {token.text: token.mentions for token in self.tokens if token.mentions}

    @cached_property
    def variables(self) -> set[str]:
        """The names that stand somewhere with no bracket after them, and nowhere as in f(x)."""
        alone, applied = set(), set()
        for position, token in enumerate(self.tokens):
            if token.kind == "name":
                kinds = [t.kind for t in self.tokens[position + 1 : position + 4]]
                if kinds[0] not in ("(", "["):
                    alone.add(token.text)
                elif kinds[1:] == ["name", ")"]:
                    applied.add(token.text)
        return alone - applied | {*self.definitions, "pi", "e"}

    @cached_property
    def applied(self) -> set[int]:
        """Where the names start that are functions there, and no factors."""
        names = ((n, token) for n, token in enumerate(self.tokens) if token.kind == "name")
        return {token.start for position, token in names if self._is_applied(position)}

    def _is_applied(self, position: int) -> bool:
        """`a(b + c)` is a product if `a` is also a variable. Nobody writes one as `a(b)`."""
        name, opening = self.tokens[position].text, position + 1
        if self.meaning.is_defined_function(name):
            return True
        raised = self.tokens[opening].kind == "^"
        if raised and self.tokens[opening + 1].kind in ("number", "{"):
            opening = self.closing.get(opening + 1, opening + 1) + 1
        bracket = self.tokens[opening]
        if bracket.kind not in (("[",) if self.source.mathematica else ("(", "[")):
            return False
        if self.inside(opening) & {",", ";"} or self.closing[opening] == opening + 2:
            return not (name == "e" and raised)
        if name == "range" and self.tokens[position - 1].kind == "in":
            return True
        apart = (raised or bracket.spaced) and name not in FUNCTION_LETTERS
        return name not in self.variables and not apart

    @contextlib.contextmanager
    def placing_errors(self) -> Iterator[None]:
        """Put a caret on an error that has none, at the token last read."""
        try:
            yield
        except RecursionError:
            raise self.error("the formula is nested too deeply", self.peek()) from None
        except InputError as error:
            if error.text or not self.position:
                raise
            raise self.error(error.cause, self.peek(-1)) from None


def _differentials(tokens: Sequence[Token]) -> set[int]:
    """Where the `d` of each `dx` starts. If there are too many, some `d` is a variable."""
    integrals = sum(token.kind == "∫" for token in tokens)
    pairs = [
        (d, x)
        for d, x in itertools.pairwise(tokens if integrals else ())
        if (d.kind, d.text, x.kind) == ("name", "d", "name") and x.text != "d"
    ]
    every = {d.start for d, _ in pairs}
    upright = {d.start for d, _ in pairs if d.prose or d.end - d.start > 1}
    glued = {d.start for d, x in pairs if d.end == x.start}
    return next((found for found in (every, upright, glued) if 0 < len(found) <= integrals), set())
