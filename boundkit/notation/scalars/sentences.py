"""A whole claim, read as statements with words and punctuation between them."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.errors import InputError, NeedsConstant
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import ZERO, var
from boundkit.notation.infinity import finite
from boundkit.notation.odd_roots import with_plain_roots
from boundkit.notation.scalars.conditions import Conditions, conditions_of
from boundkit.notation.scalars.governing_words import refuse_inner_scopes, refuse_prose
from boundkit.notation.scalars.nonscalar import refuse_objects
from boundkit.notation.scalars.reader import TermReader
from boundkit.notation.scalars.roles import goal_of
from boundkit.notation.scalars.sets import read_set
from boundkit.notation.scalars.statements import TypedStatement, read_statement
from boundkit.notation.sizes import MAX_CONDITIONS
from boundkit.notation.tokens import Token

_PUNCTUATION = (",", ";", ".", "gap")


def read_claim(reader: TermReader, constant: str | None) -> Claim:
    statements = _statements(reader)
    goal = goal_of(reader, statements)
    if goal.relation is None:
        cause = "a claim asserts one chain of relations, and this is a condition"
        raise reader.error(cause, goal.first, goal.last)
    if not reader.source.plain:
        refuse_inner_scopes(reader, statements, goal)
        refuse_prose(reader)
        refuse_objects(reader.source, reader.tokens, (goal.first, goal.last))
    try:
        terms = tuple(finite(reader.finished(term)) for term in goal.relation.terms)
    except InputError as error:
        raise reader.error(error.cause, goal.first, goal.last) from None
    conditions = conditions_of(reader, [s for s in statements if s is not goal])
    claim = Claim(Chain(terms, goal.relation.relations), *conditions)
    if not any(token.text.lower() == "sign" for token in reader.tokens):  # that stays as typed
        claim = with_plain_roots(claim)
    if goal.asymptotic:
        return _with_constant(reader, claim, goal.asymptotic, constant)
    return claim


def _with_constant(reader: TermReader, claim: Claim, sign: Token, constant: str | None) -> Claim:
    """The claim, whose `sign` is <~ or >~, with the constant written out."""
    if constant is None:
        cause = "this holds up to a constant; `boundkit best` finds the least one that works"
        raise NeedsConstant(cause, text=reader.source.text, start=sign.start, end=sign.end)
    if len(claim.relation.relations) > 1:
        raise reader.error("each link up to a constant must be a claim of its own", sign)
    if constant in claim.variables:
        raise reader.error(f"{constant} names the hidden constant; rename the variable", sign)
    return up_to_constant(claim, constant)


def up_to_constant(claim: Claim, constant: str) -> Claim:
    """A <= B becomes A <= C*B for C > 0."""
    (left, right), factor = claim.relation.terms, var(constant)
    relation = Chain((left, factor * right), claim.relation.relations)
    return Claim(relation, (*claim.conditions, Chain((factor, ZERO), (">",))), claim.integers)


def read_conditions(reader: TermReader) -> Conditions:
    statements = _statements(reader)
    for statement in statements:
        if statement.lead == "then":
            raise reader.error(
                "a condition cannot be an implication", statement.first, statement.last
            )
    return conditions_of(reader, statements)


def _statements(reader: TermReader) -> list[TypedStatement]:
    """The statements, each with the word or sign that leads into it."""
    statements: list[TypedStatement] = []
    lead, quantified, parted, brackets, written = "", False, True, 0, 0
    while (token := reader.peek()).kind != "end":
        if token.kind == "," and not reader.source.plain and (comma := reader.decimal_comma()):
            raise comma
        if token.kind in ("for", "all", "then"):
            lead, quantified = token.kind.replace("all", "for"), token.kind == "all"
            if lead == "then":
                _conclude(reader, statements)
        elif token.kind in ("and", ":"):
            lead = lead or token.kind
        elif reader.starts_clause():
            brackets += 1
            leads = [statement.lead for statement in statements]
            if token.kind == "(" and (leads[:1] == [""] or "then" in leads):
                lead = lead or "for"  # brackets after the claim hold its conditions
        elif token.kind in (")", "]", "}") and brackets:
            brackets -= 1
        elif token.kind not in _PUNCTUATION:
            if token.kind == "on" and statements:
                statement = _on(reader, statements[-1])
            elif parted:
                counting = lead == "and" and bool(statements) and statements[-1].plural
                statement = read_statement(reader, quantified=quantified, counting=counting)
                statement.lead = lead
            else:
                raise reader.unexpected("an operator, a relation or a comma")
            statements.append(statement)
            written += max(1, len(statement.chains))
            if written > MAX_CONDITIONS + 1:
                raise reader.error(f"there are more than {MAX_CONDITIONS:,} conditions", token)
            # A set shows where it ends, so "∀x∈ℝ x² ≥ 0" needs no comma.
            lead, parted = "", quantified and statement.membership
            continue
        reader.advance()
        parted = True
    if not reader.position:
        raise InputError("the text is empty")
    if lead or not statements or (reader.source.plain and parted):
        raise reader.unexpected("a relation")
    return statements


def _conclude(reader: TermReader, earlier: Sequence[TypedStatement]) -> None:
    """At "then" or an arrow, all that came before turns out to be conditions."""
    leads = [statement.lead for statement in earlier]
    if "then" in leads or (leads[:1] == [""] and "for" in leads):
        cause = "a claim has one conclusion; write it as `if A and B then C`"
        raise reader.error(cause, reader.peek())
    for statement in earlier:
        statement.lead = "for"


def _on(reader: TermReader, previous: TypedStatement) -> TypedStatement:
    """The range of the only variable, as in "sin x <= x on [0, 1]"."""
    word = reader.advance()
    names = previous.relation.free if previous.relation else frozenset()
    if len(names) != 1:
        raise reader.error("say which variable this is about, as in `for x in ...`", word)
    statement = TypedStatement(word, word, lead="for")
    statement.admit([var(*names)], read_set(reader))
    statement.last = reader.peek(-1)
    return statement
