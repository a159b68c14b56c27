"""A footnote or an afterthought that limits a sentence, as "This holds only for $x > 0$" does."""

from __future__ import annotations

import re
from collections.abc import Sequence

from boundkit.notation.expr import Expr
from boundkit.notation.prose.clauses import Clause, Sentence
from boundkit.notation.prose.roles import read_sentence
from boundkit.notation.tree.rows import Item

# These match the words of a footnote, with a $ for each formula.
_IF = r"(?:if|when|whenever|provided|for|as long as|so long as|under|assuming|in the case)"
_HOLDS = r"(?:holds?|true|valid|works?|applies|correct)"
_ASIDE = r"(?:here|only|at least|that is|i\.e\.|of course|strictly speaking|technically)"
_PREFACE = rf"(?:{_ASIDE} (?:, )?)*"
_FRAGMENT = re.compile(rf"{_PREFACE}{_IF}\b(?!.* (?:we|see|then|one|you)\b)")
_LIMITS = re.compile(
    rf"\b{_HOLDS} (?:only )?{_IF}\b|\bonly {_HOLDS}\b|^{_PREFACE}(?:assume|suppose)\b"
    r"|\b(?:this|we) (?:\w+ ){0,3}(?:requires?|needs?|assum\w+|suppos\w+)\b"
)
_EXCEPTS = re.compile(
    rf"^(?:unless|except)\b(?! otherwise)|\b(?:fails?|false|not hold) (?:{_IF}|in general)\b"
)
_AFTERTHOUGHT = re.compile(
    r"(?:(?:\(|but|however|unfortunately|of course|note that) (?:, )?)*"
    rf"(?:this (?:is )?(?:{_HOLDS} only {_IF}|only {_HOLDS} {_IF}|valid for|needs|requires)"
    rf"(?: that)? \$(?: and \$)*|this fails (?:for|when|if) [-a-z $]*|this is false in general)"
)
_WIDENS = re.compile(
    rf"\b(?:also|even|still) (?:is )?{_HOLDS}|\b{_HOLDS} (?:also|even)\b"
    r"|\b(?:in fact|more generally|not (?:need|require|assume))\b"
)
# All the words before the first formula of a proviso that says no more than its formulas.
_LEAD = re.compile(
    rf"(?:(?:{_ASIDE}|\(|,|but|however|note that|this|is|we|also|{_HOLDS}) )*"
    rf"(?:{_IF}|here|requires?|needs?|assum\w+|suppose)(?: (?:only|here|that|all|every|any))*"
)


def takes_back(said: Sequence[Item]) -> bool:
    """Whether a sentence of the text only limits the last, as a footnote might."""
    return bool(_AFTERTHOUGHT.fullmatch(_spoken(said)))


def _spoken(said: Sequence[Item]) -> str:
    return " ".join(item if isinstance(item, str) else "$" for item in said)


def limit(sentence: Sentence, footnote: Sequence[Item]) -> bool:
    """Put the footnote's conditions on the sentence's claims, and say whether it is a proviso.

    If they cannot all be read, the claims are only posed.
    """
    spoken = _spoken(footnote)
    excepts = bool(_EXCEPTS.search(spoken))
    limits = _FRAGMENT.match(spoken) or _LIMITS.search(spoken)
    if not excepts and (not limits or _WIDENS.search(spoken)):
        return False
    statements = [clause for clause in sentence.clauses if clause.is_statement]
    limited = [clause for clause in statements if clause.role != "hypothesis"] or statements[-1:]
    conditions = [] if excepts else _conditions(footnote)
    for condition in conditions:
        condition.governs = True
    for clause in limited:
        clause.conditions += conditions
        if not conditions:
            sentence.withheld.append(clause)
            clause.hedged = True
            clause.role = "posed" if clause.role == "claim" else clause.role
    sentence.clauses += conditions if limited else []
    return bool(limited and conditions)


def _conditions(footnote: Sequence[Item]) -> list[Clause]:
    """All that follows the words of the proviso; nothing, unless all of that is understood."""
    first = next((n for n, item in enumerate(footnote) if isinstance(item, Expr)), len(footnote))
    before = " ".join(map(str, footnote[:first]))
    if not _LEAD.fullmatch(before):
        return []
    opener = "for" if "for" in footnote[:first] else "if"
    read = read_sentence([opener, *footnote[first:]])
    understood = all(c.role == "hypothesis" and c.is_statement for c in read.clauses)
    return read.clauses if understood and not read.unread else []
