"""A whole claim: which statement is asserted, and which are its conditions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from boundkit.errors import InputError, NeedsConstant
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import ZERO, Term, app, subterms, var
from boundkit.notation.infinity import bounded, finite
from boundkit.notation.odd_roots import with_plain_roots
from boundkit.notation.scalars.nonscalar import refuse_objects
from boundkit.notation.scalars.reader import TermReader
from boundkit.notation.scalars.sets import read_set
from boundkit.notation.scalars.statements import TypedStatement, read_statement
from boundkit.notation.sizes import MAX_CONDITIONS
from boundkit.notation.tokens import Token

_WORDS = re.compile(r"(?!(?:q?quad|text|mathrm|left|right)\b)\b[A-Za-z]+|(?<!\\)[,.]")
_SUPPOSING = re.compile(r"(?i)\b(suppose|assume|let)\b[^.]*$")
_CONDITIONAL = re.compile(r"if|when|whenever|provided( that)?|(as|so) long as")
_SUPPOSED_FOR_ALL = re.compile(r"\b(suppose|assume|if|that) (, )?for ?(all|any|every|each)")
_FOR_ALL = re.compile(r"(, |holds )?for ?(all|any|every|each|arbitrary)\b.*")
# Wordings whose reach only the grammar of sentences can settle.
_FOR_THE_GRAMMAR = re.compile(
    r"\$ is arbitrary.*\b[Tt]hen\b"  # $t$ is arbitrary. Then ...
    r"|(, and|[a-z] \$\w\$,) \$[^$]*\$ implies\b"  # ..., and $A$ implies $B$
    r"|\b([Ss]uppose|[Aa]ssume) (that )?(if|when)"  # suppose that if ...
    # Then $A$. If $B$, $C$
    r"|\b[Tt]hen\b.*([.;]|, and) ([Ii]f|[Ff]or|[Gg]iven|[Ww]hen)\b[^$]*\$[^$]*\$, \$"
    # For all $x$, $A$. Then ...
    r"|\bFor (all|any|every|each)\b[^.]*\$(,|,? let) \$[^$]*\$\. Then\b"
    r"|\b(least|most|than) (two|three) \$"  # at least two $x$ ...
    # every positive $t$ is at least ...
    r"|\b(all|any|every|each) [a-z -]*\$[^$]*\$ (is|are) (at|less|greater)\b"
    r"|\$,? (for an?|where) (positive )?(constant |integer )?\$C\b(?!\s*:?=)"  # for a constant $C$
    r"|\bthen \$\w = [^$]*\$,? (for an?|where|with) "  # then $n = 2k$, where ...
)
_PUNCTUATION = (",", ";", ".", "gap")


class Rank(IntEnum):
    """How much a statement looks like a claim, and not like a condition."""

    RANGE = 0  # 0 < x < 1
    BOUND = 1  # x < 2y
    RELATION = 2  # x^2 < 2y


class Conditions(NamedTuple):
    """The last two fields of a `Claim`."""

    chains: tuple[Chain, ...] = ()
    integers: tuple[str, ...] = ()


def read_claim(reader: TermReader, constant: str | None) -> Claim:
    statements = _statements(reader)
    goal = _goal(reader, statements)
    if goal.relation is None:
        cause = "a claim asserts one chain of relations, and this is a condition"
        raise reader.error(cause, goal.first, goal.last)
    if not reader.source.plain:
        _refuse_inner_scopes(reader, statements, goal)
        _refuse_prose(reader)
        refuse_objects(reader.source, reader.tokens, (goal.first, goal.last))
    try:
        terms = tuple(finite(reader.finished(term)) for term in goal.relation.terms)
    except InputError as error:
        raise reader.error(error.cause, goal.first, goal.last) from None
    conditions = _conditions(reader, [s for s in statements if s is not goal])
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


def _refuse_inner_scopes(
    reader: TermReader, statements: Sequence[TypedStatement], goal: TypedStatement
) -> None:
    """A "for all" or an "if" that limits one statement is no condition of the whole claim."""
    text, claimed = reader.source.text, goal.relation.free if goal.relation else frozenset()
    for place, statement in enumerate(statements):
        start = statements[place - 1].last.end if place else 0
        words = " ".join(_WORDS.findall(text[start : statement.first.start])).lower()
        before = statements[place - 1] if place and "." not in words else goal
        is_early = statement.first.start < goal.first.start
        if statement.first.start > goal.first.start:
            _refuse_a_second_claim(reader, statements[place - 1], statement, goal)
        if statement is goal or not words:
            continue
        if _is_a_case(words, statement, statements[place - 1], goal) or (
            _CONDITIONAL.fullmatch(words)
            and _SUPPOSING.search(text, 0 if is_early else goal.last.end, start)
        ):
            is_inner = True
        elif is_early and _SUPPOSED_FOR_ALL.search(words):
            is_inner = any(_relates(s) and s is not goal for s in statements[place + 1 :])
        elif before is goal or not _relates(before):
            is_inner = is_early and _starts_a_case(words, statements[:place])
        elif _FOR_ALL.fullmatch(words):
            letters = set(re.findall(r"\w+", text[statement.first.start : statement.last.end]))
            bound = letters & before.relation.free if before.relation else set()
            is_inner = bool(bound) and (is_early or bound.isdisjoint(claimed))
        elif is_early:
            is_condition = words in ("if", "when", "whenever")
            is_inner = is_condition or _starts_a_case(words, statements[:place])
        else:
            is_inner = before.lead == "and" and words in ("for", "if", "when", "whenever")
        if is_inner:
            cause = "this limits only a part of the claim; put the mathematics between dollar signs"
            raise reader.source.not_scalar(cause, statement.first, statement.last)


def _refuse_a_second_claim(
    reader: TermReader, before: TypedStatement, statement: TypedStatement, goal: TypedStatement
) -> None:
    """Refuse a statement that may be a second claim, as B in "A for x > 0; B" or "A. If C, B"."""
    between = reader.source.text[before.last.end : statement.first.start].strip("$ ")
    is_prose = "$" in reader.source.text and before is goal and _rank(statement) > Rank.RANGE
    starts_anew = between in (".", ";") and (is_prose or not _supports(statement, goal))
    has_its_own = before.lead == "" and before is not goal and _rank(before) is Rank.RELATION
    if starts_anew or (has_its_own and between in ("for", "if", "when", "for all")):
        cause = "this can be a condition or a second claim; put `for` before a condition"
        raise reader.source.not_scalar(cause, statement.first, statement.last)


def _relates(statement: TypedStatement) -> bool:
    """Whether it is more than a range with numbers for its ends."""
    terms = statement.relation.terms if statement.relation else ()
    return _rank(statement) > Rank.RANGE or len([term for term in terms if term.free]) > 1


def _starts_a_case(words: str, earlier: Sequence[TypedStatement]) -> bool:
    """Whether the words open another case, as in "for x > 0, A, and for x < 0, B"."""
    is_joined = re.fullmatch(r"(, )?and (for|if|when)\b.*", words)
    if not is_joined or len(earlier) < 2:
        return False
    last = earlier[-1]
    return _relates(last) if last.lead == "" else _rank(last) is Rank.RELATION


def _is_a_case(
    words: str, statement: TypedStatement, before: TypedStatement, goal: TypedStatement
) -> bool:
    """Whether it is another case or claim, as in "A for x < 0 and for x > 1", "A for C, and B"."""
    if re.fullmatch(r"(, )?and (for|if|when|whenever)", words):
        return _letters(before) == _letters(statement) and before is not goal
    is_late = words == ", and" and statement.first.start > goal.first.start
    return is_late and before.lead == "for" and not _supports(statement, goal)


def _letters(statement: TypedStatement) -> frozenset[str]:
    return frozenset().union(*(chain.free for chain in statement.chains))


def _refuse_prose(reader: TermReader) -> None:
    """Some words need the grammar of sentences, which reads them or says why it does not."""
    if "$" in reader.source.text and (found := _FOR_THE_GRAMMAR.search(reader.source.text)):
        place = next((t for t in reader.tokens if t.start >= found.start()), reader.tokens[0])
        raise reader.source.not_scalar("it is not clear how far these words reach", place)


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
    return _conditions(reader, statements)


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


def _rank(statement: TypedStatement) -> Rank:
    if statement.relation is None:
        return Rank.RANGE
    terms = statement.relation.terms
    others = [term for term in terms if (term.args[0] if term.op == "abs" else term).op != "var"]
    if len(others) == len(terms):
        return Rank.RELATION
    return Rank.BOUND if any(term.free for term in others) else Rank.RANGE


def _size(statement: TypedStatement) -> int:
    return sum(term.size for term in statement.relation.terms) if statement.relation else 0


def _supports(statement: TypedStatement, goal: TypedStatement) -> bool:
    """Whether it is evidently a condition of `goal`, and not a claim beside it."""
    if statement.relation is None or _rank(statement) == Rank.RANGE < _rank(goal):
        return True
    *terms, last = statement.relation.terms
    linear = all(part.op in ("var", "num", "add", "sub", "mul") for part in subterms(*terms))
    constraint = not last.free and (linear or statement.relation.relations == ("=",))
    return _size(statement) < _size(goal) and (_rank(statement) < Rank.RELATION or constraint)


def _goal(reader: TermReader, statements: list[TypedStatement]) -> TypedStatement:
    """The statement that is asserted. If no word marks it, the rest must plainly be conditions."""
    leads = [statement.lead for statement in statements]
    if "then" in leads:
        place = leads.index("then")
    elif leads[0] == "" and ":" not in leads:
        place = 0
    else:
        place = _goal_after_conditions(reader, statements)
    goal = statements[place]
    for other in statements[place + 1 :]:
        if other.lead == "for":
            break
        if not _supports(other, goal) or (other.lead == "and" and other is statements[place + 1]):
            cause = "this can be a condition or a second claim; put `for` before a condition"
            raise reader.error(cause, other.first, other.last)
        if _rank(other) is Rank.RANGE:
            break  # what follows a range is more conditions
    return goal


def _goal_after_conditions(reader: TermReader, statements: list[TypedStatement]) -> int:
    """The place of the claim in "for A, B, C": the last of those that look most like one."""
    leads = [statement.lead for statement in statements]
    start = max((place for place, lead in enumerate(leads) if lead == ":"), default=0)
    ranks = {
        place: _rank(statement)
        for place, statement in enumerate(statements)
        if place >= start and statement.lead in ("", ":") and statement.relation
    }
    if not ranks:
        cause = "these are all conditions; the claim itself is missing"
        raise reader.error(cause, statements[-1].first, statements[-1].last)
    place = max(reversed(ranks), key=ranks.__getitem__)
    closed = place in (start, max(ranks)) or leads[place + 1] == "for"
    rivals = [
        other
        for other in ranks
        if other < place
        and ranks[other] == ranks[place] > Rank.RANGE
        and ("for" in leads[other:place] or not _supports(statements[other], statements[place]))
    ]
    if rivals or not closed:
        cause = "it is not clear which statement is the claim; put `then` before it"
        raise reader.error(
            cause, statements[min([place, *rivals])].first, statements[max(ranks)].last
        )
    return place


def _conditions(reader: TermReader, statements: Sequence[TypedStatement]) -> Conditions:
    chains: list[Chain] = []
    integers: list[str] = []
    for statement in statements:
        if statement.asymptotic:
            raise reader.error("a condition cannot hide a constant", statement.asymptotic)
        try:
            for chain in statement.chains:
                chains += bounded(Chain(tuple(map(reader.finished, chain.terms)), chain.relations))
            for term in map(finite, map(reader.finished, statement.integers)):
                if term.op == "var":
                    integers.append(term.name)
                else:
                    chains.append(Chain((term, app("floor", term)), ("=",)))
        except InputError as error:
            raise reader.error(error.cause, statement.first, statement.last) from None
    for statement in statements:
        for term, token in statement.unclear_zeros:
            _settle_zero(reader, chains, reader.finished(term), token)
    distinct = chains if reader.source.plain else dict.fromkeys(chains)
    return Conditions(tuple(distinct), tuple(dict.fromkeys(integers)))


def _settle_zero(reader: TermReader, chains: list[Chain], term: Term, token: Token) -> None:
    """ℕ and ℝ₊ may or may not hold 0, so some other condition must bound their member below."""
    weak, strict, nonzero = (Chain((term, ZERO), (sign,)) for sign in (">=", ">", "!="))
    if weak in chains:
        chains.remove(weak)
    bounds = [bound for chain in chains for bound in _lower_bounds(chain, term)]
    if bounds or nonzero in chains:
        if not any(bound.op == "num" for bound in bounds):
            chains.append(weak)
    else:
        raise reader.error(
            f"authors differ on whether this includes 0; add {strict} or {weak}", token
        )


def _lower_bounds(chain: Chain, term: Term) -> list[Term]:
    bounds = []
    for link in chain.links:
        (left, right), (sign,) = link.terms, link.relations
        if sign in ("<", "<=") and right is term:
            bounds.append(left)
        elif sign in (">", ">=") and left is term:
            bounds.append(right)
    return bounds
