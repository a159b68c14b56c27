"""The letters that a sentence speaks of only at some of their values.

What is said of a_t is mostly meant for every t. It is not in "for all even $t$", "at the last step
$t$" or "let $t$ be such that $f(t) = 0$", and so must not be used at any other t.
"""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.expr import Expr, items, name_of, walk
from boundkit.notation.prose.clauses import index_letters
from boundkit.notation.prose.cues import word_at
from boundkit.notation.prose.phrases import words
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.tree.rows import Item

_QUANTIFIERS = words("all any every each")
_PHRASE_STARTS = words("for at in on of with by there let fix choose pick take consider")
_PHRASE = 5  # words, at most, from one of those to the letter
_LIMITING = words(
    "large small big sufficiently enough many most almost a.e. even odd prime primes least one "
    "some suitable certain particular best worst last final optimal smallest largest other "
    "remaining such this distinct different there exists exist"
)
# Words that say what an index counts, and leave none of its values out.
_COUNTED = words(
    "time step steps round rounds iteration iterations index indices data point points pair pairs "
    "of possible natural number numbers real integer integers fixed given two the "
    "arbitrary generic single"
)
_LIMITING_AFTER = words("large small sufficiently near close even odd outside except other")
_QUALIFYING = words("in inside within on with such that which whose where satisfying")
_EVERYWHERE = words("domain we it the that a probability")  # these may follow, and limit nothing
_AT_SOME_TIMES = words("eventually i.o. often")
_SOLVING = words("be such that with which for satisfy satisfies satisfying solve solves solving")


def particular_letters(said: Sequence[Item], taken: set[int]) -> frozenset[str]:
    """`taken` has the places of the words that were read as descriptions."""
    found: set[str] = set()
    for place, item in enumerate(said):
        if isinstance(item, str):
            continue
        if names := plain_letters(item):
            before = _phrase_before(said, place, taken)
            if not _LIMITING.isdisjoint(before) or _is_narrowed(said, place, before):
                found |= names
            elif _QUANTIFIERS.isdisjoint(before):
                found |= names & _solved_for(said, place)
        elif item.kind != "chain" and place > 1 and said[place - 1] == ",":  # "a_n > 0, 2 | n"
            if isinstance(claim := said[place - 2], Expr) and claim.kind == "chain":
                found |= item.letters & index_letters(claim)
        if item.kind != "chain" and word_at(said, place - 1) == "for":
            if word_at(said, place - 2) in ("holds", "hold", "true", "proved"):
                found |= item.letters  # as an induction's hypothesis does
    if any(word in _AT_SOME_TIMES for word in said if isinstance(word, str)):
        scripts = (e for item in said if isinstance(item, Expr) for e in walk(item))
        found.update(*(e.args[1].letters for e in scripts if e.kind == "script"))
    return frozenset(found)


def plain_letters(formula: Expr) -> set[str]:
    """Those that it names or gives a range, unless they have indices."""
    return {name for member in items(subject_of(formula)) if (name := name_of(member))}


def _phrase_before(said: Sequence[Item], place: int, taken: set[int]) -> list[str]:
    phrase: list[str] = []
    for start in range(place - 1, place - 1 - _PHRASE, -1):
        if not (word := word_at(said, start))[:1].isalpha():
            break
        phrase[:0] = [] if start in taken else [word]
        if word in _PHRASE_STARTS:
            return phrase
    return phrase if _QUANTIFIERS.intersection(phrase) else []


def _is_narrowed(said: Sequence[Item], place: int, before: Sequence[str]) -> bool:
    """Whether the words pick among a letter's values, as "even" does and "steps" does not."""
    starts = [n for n, word in enumerate(before) if word in (*_QUANTIFIERS, "a", "an")]
    following = word_at(said, place + 1)
    if starts and not _COUNTED.issuperset(before[starts[-1] + 1 : -1]):
        return True
    is_quantified = not _QUANTIFIERS.isdisjoint(before) or [*before, following] == ["for", "in"]
    if following in _LIMITING_AFTER or not is_quantified:
        return following in _LIMITING_AFTER
    ahead = [word_at(said, place + n) for n in (2, 3)]
    in_words = ahead[0].isalpha() and not _EVERYWHERE.issuperset(filter(None, ahead))
    return following in _QUALIFYING and in_words


def _solved_for(said: Sequence[Item], place: int) -> frozenset[str]:
    """The letters of the equation in "$x$ be such that $f(x) = 0$"."""
    end = place + 1
    while word_at(said, end) in _SOLVING:
        end += 1
    condition = said[end] if place + 1 < end < len(said) else ""
    return condition.letters if isinstance(condition, Expr) else frozenset()
