"""Which statement of a claim is asserted, and which are its conditions."""

from __future__ import annotations

from enum import IntEnum

from boundkit.kernel.terms import subterms
from boundkit.notation.scalars.reader import TermReader
from boundkit.notation.scalars.statements import TypedStatement


class Rank(IntEnum):
    """How much a statement looks like a claim, and not like a condition."""

    RANGE = 0  # 0 < x < 1
    BOUND = 1  # x < 2y
    RELATION = 2  # x^2 < 2y


def rank(statement: TypedStatement) -> Rank:
    if statement.relation is None:
        return Rank.RANGE
    terms = statement.relation.terms
    others = [term for term in terms if (term.args[0] if term.op == "abs" else term).op != "var"]
    if len(others) == len(terms):
        return Rank.RELATION
    return Rank.BOUND if any(term.free for term in others) else Rank.RANGE


def _size(statement: TypedStatement) -> int:
    return sum(term.size for term in statement.relation.terms) if statement.relation else 0


def supports(statement: TypedStatement, goal: TypedStatement) -> bool:
    """Whether it is evidently a condition of `goal`, and not a claim beside it."""
    if statement.relation is None or rank(statement) == Rank.RANGE < rank(goal):
        return True
    *terms, last = statement.relation.terms
    linear = all(part.op in ("var", "num", "add", "sub", "mul") for part in subterms(*terms))
    constraint = not last.free and (linear or statement.relation.relations == ("=",))
    return _size(statement) < _size(goal) and (rank(statement) < Rank.RELATION or constraint)


def goal_of(reader: TermReader, statements: list[TypedStatement]) -> TypedStatement:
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
        if not supports(other, goal) or (other.lead == "and" and other is statements[place + 1]):
            cause = "this can be a condition or a second claim; put `for` before a condition"
            raise reader.error(cause, other.first, other.last)
        if rank(other) is Rank.RANGE:
            break  # what follows a range is more conditions
    return goal


def _goal_after_conditions(reader: TermReader, statements: list[TypedStatement]) -> int:
    """The place of the claim in "for A, B, C": the last of those that look most like one."""
    leads = [statement.lead for statement in statements]
    start = max((place for place, lead in enumerate(leads) if lead == ":"), default=0)
    ranks = {
        place: rank(statement)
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
        and ("for" in leads[other:place] or not supports(statements[other], statements[place]))
    ]
    if rivals or not closed:
        cause = "it is not clear which statement is the claim; put `then` before it"
        raise reader.error(
            cause, statements[min([place, *rivals])].first, statements[max(ranks)].last
        )
    return place
