"""Refusing a claim in which a word may govern only a part.

Here every condition governs the whole claim. The reader of sentences takes those where it does not.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from boundkit.notation.scalars.reader import TermReader
from boundkit.notation.scalars.roles import Rank, rank, supports
from boundkit.notation.scalars.statements import TypedStatement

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
    r"|\b[Tt]hen \$[^$<>]*=[^$]*\$,? for an? [a-z]"  # then $y^2 = x$ for a real $y$
    # then $f = g + R$, where $|R| < 1$
    r"|=[^$]*[-+] ?(?P<rest>\\?[A-Za-z]\w*)\$,? (where|with) \$\|(?P=rest)\|"
    # Let $x > 0$. Then ... for all real $x$
    r"|\b(Let|Suppose|Assume) \$(?P<x>\w) ?[<>\\].*\bThen\b.* (all|any|every) real \$(?P=x)\$"
    r"|\$, an? (positive|negative|non|real|integer)"  # $y$, a positive number
    # $a > 0$ and $b$ are integers
    r"|\$\\?\w+ ?(?:[<>]|\\[lg]eq?)[^$]*\$ and \$\\?\w+( ?(?:[<>]|\\[lg]eq?) ?\d+)?\$"
    r" (are [a-z -]*(integers|positive|negative)|be [a-z -]*integers)\b"
)


def refuse_inner_scopes(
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
    is_prose = "$" in reader.source.text and before is goal and rank(statement) > Rank.RANGE
    starts_anew = between in (".", ";") and (is_prose or not supports(statement, goal))
    has_its_own = before.lead == "" and before is not goal and rank(before) is Rank.RELATION
    if starts_anew or (has_its_own and between in ("for", "if", "when", "for all")):
        cause = "this can be a condition or a second claim; put `for` before a condition"
        raise reader.source.not_scalar(cause, statement.first, statement.last)


def _relates(statement: TypedStatement) -> bool:
    """Whether it is more than a range with numbers for its ends."""
    terms = statement.relation.terms if statement.relation else ()
    return rank(statement) > Rank.RANGE or len([term for term in terms if term.free]) > 1


def _starts_a_case(words: str, earlier: Sequence[TypedStatement]) -> bool:
    """Whether the words open another case, as in "for x > 0, A, and for x < 0, B"."""
    is_joined = re.fullmatch(r"(, )?and (for|if|when)\b.*", words)
    if not is_joined or len(earlier) < 2:
        return False
    last = earlier[-1]
    return _relates(last) if last.lead == "" else rank(last) is Rank.RELATION


def _is_a_case(
    words: str, statement: TypedStatement, before: TypedStatement, goal: TypedStatement
) -> bool:
    """Whether it is another case or claim, as in "A for x < 0 and for x > 1", "A for C, and B"."""
    is_late = statement.first.start > goal.first.start
    if found := re.fullmatch(r"(, )?and (for|if|when|whenever)", words):
        is_alternative = is_late and found[2].startswith("when")
        return before is not goal and (is_alternative or _letters(before) == _letters(statement))
    return is_late and words == ", and" and before.lead == "for" and not supports(statement, goal)


def _letters(statement: TypedStatement) -> frozenset[str]:
    return frozenset().union(*(chain.free for chain in statement.chains))


def refuse_prose(reader: TermReader) -> None:
    """Some words need the grammar of sentences, which reads them or says why it does not."""
    if "$" in reader.source.text and (found := _FOR_THE_GRAMMAR.search(reader.source.text)):
        place = next((t for t in reader.tokens if t.start >= found.start()), reader.tokens[0])
        raise reader.source.not_scalar("it is not clear how far these words reach", place)
