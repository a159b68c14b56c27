"""The text of a user's `assume` or `let` line, as statements about the paper's own terms."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from boundkit.errors import InputError
from boundkit.notation import Definition, parse_conditions, parse_definition
from boundkit.notation.expr import Expr, listed, relation, spanning
from boundkit.notation.meaning.statements import closed
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.prose.qualities import quality
from boundkit.notation.prose.roles import read_sentence
from boundkit.notation.quantities import as_tree, named_parts
from boundkit.notation.tree.functions_in_use import Uses
from boundkit.notation.tree.operators import applied
from boundkit.notation.tree.rows import Item, read_formula, words
from boundkit.paper.atlas import Atlas
from boundkit.paper.lexicon import clauses_of
from boundkit.paper.passages import Event

_TERM_NAME = re.compile(r"\b[A-Za-z]\w*_of_\w+")
_UNRESTRICTED = re.compile(r"\b(?:real|reals|all|oo|inf)\b|\\infty|\\mathbb\s*\{?R|\\R\b|ℝ")


class LineReader:
    def __init__(self, stream: Sequence[Event], atlas: Atlas, uses: Uses) -> None:
        self._stream, self._atlas, self._uses = stream, atlas, uses

    def statements(self, keyword: str, text: str, known: dict[str, Definition]) -> list[Expr]:
        """`known` has the definitions in force, and a `let` adds to it. Raises InputError."""
        used = text.partition("=")[2] if keyword == "let" else text
        for name in _TERM_NAME.findall(used):
            if name not in known and name not in self._terms:
                cause = f"the paper has no term called {name}; write it in LaTeX, between $ signs"
                raise InputError(cause)
        try:
            if keyword == "let":
                return [self._definition(text, known)]
            return self._conditions(text, known)
        except InputError:
            statements = self._about_objects(text)
            if statements and (keyword == "assume" or all(map(defined_letter, statements))):
                return statements
            raise

    @cached_property
    def _terms(self) -> dict[str, Expr]:
        """The paper's terms by their plain names, such as x_hat_1 and norm_of_x."""
        terms: dict[str, Expr] = {}
        for clause in clauses_of(self._stream):
            if clause.expr.end and clause.expr.kind != "quality":
                number = self._atlas.number(clause.expr.start)
                text, start = self._atlas.formulas[number].text, self._atlas.starts[number]
                whole = applied(clause.expr, self._uses.is_function)
                for name, term in named_parts(whole, text, start):
                    terms.setdefault(name, term)
        return terms

    def _named(self, names: frozenset[str]) -> dict[str, Expr]:
        return {name: self._terms[name] for name in names if "_" in name and name in self._terms}

    def _definition(self, text: str, known: dict[str, Definition]) -> Expr:
        made = parse_definition(text, definitions=known)
        known[made.name] = made
        terms = self._named((made.body.free | {made.name}) - set(made.parameters))
        head, body = terms.get(made.name, Expr("letter", made.name)), as_tree(made.body, terms)
        if not made.parameters:
            return relation(head, "=", body)
        self._uses.applied.add(made.name)
        parameters = listed([Expr("letter", name) for name in made.parameters])
        call = spanning("call", "", [head, Expr("bracket", "( )", (parameters,))])
        return closed(relation(call, "=", body), made.parameters, ())

    def _conditions(self, text: str, known: dict[str, Definition]) -> list[Expr]:
        chains, integers = parse_conditions(text, definitions=known)
        terms = self._named(frozenset(integers).union(*(chain.free for chain in chains)))
        statements = [as_tree(chain, terms) for chain in chains]
        statements += [quality("integer", terms.get(n, Expr("letter", n))) for n in integers]
        if _UNRESTRICTED.search(text):  # "x real" makes no condition, but says all that is supposed
            names = set(re.findall(r"[A-Za-z]\w*", text)) & self._terms.keys()
            statements += [quality("real", self._terms[name]) for name in sorted(names - {"R"})]
        return statements

    def _about_objects(self, text: str) -> list[Expr]:
        r"""Read as the paper's prose is: `$\|x\| \le 1$`, `$f$ is convex`. None, unless whole."""
        said: list[Item] = ["suppose"]
        try:
            if "$" not in text:
                said += read_formula(re.sub(r"\boo\b", r"\\infty", text), loose_words=True)
            else:
                for position, part in enumerate(text.split("$")):
                    said += read_formula(part) if position % 2 else words(part)
        except (InputError, RecursionError):
            return []
        sentence = read_sentence([item for item in said if item != "."])
        clauses = [clause for clause in sentence.clauses if not clause.governs]
        if sentence.unread or not all(map(_is_understood, clauses)):
            return []
        for clause in sentence.clauses:
            expr = applied(clause.expr, self._uses.is_function)
            clause.expr = _placeless(self._uses.with_named_functions(expr))
        return list(map(_under_its_conditions, clauses))


def defined_letter(statement: Expr) -> Expr | None:
    """What an equation gives a meaning, as c in `c = 1` and f in `f(t) = 2t`."""
    equation = statement.args[0] if statement.kind == "forall" else statement
    if equation.kind != "chain" or equation.args[1].text not in ("=", ":="):
        return None
    side = equation.args[0]
    return side.args[0] if side.kind == "call" else side


def _under_its_conditions(clause: Clause) -> Expr:
    bound = {subject for condition in clause.conditions for subject in condition.subjects}
    return closed(clause.expr, bound, [condition.expr for condition in clause.conditions])


def _is_understood(clause: Clause) -> bool:
    is_statement = clause.expr.kind in ("chain", "quality")
    return clause.role == "hypothesis" and is_statement and _is_whole(clause.expr)


def _is_whole(expr: Expr) -> bool:
    parts = (arg for arg in expr.args if arg or expr.kind == "chain")
    return expr.kind not in ("unread", "empty") and all(map(_is_whole, parts))


def _placeless(expr: Expr) -> Expr:
    """A tree whose spans would mean nothing among the paper's formulas."""
    return replace(expr, args=tuple(map(_placeless, expr.args)), start=0, end=0)
