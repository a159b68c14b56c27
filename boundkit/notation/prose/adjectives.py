"""The qualities that a run of words names, such as "smooth and strongly convex"."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeAlias

from boundkit.notation.expr import EMPTY, Expr
from boundkit.notation.prose import phrases
from boundkit.notation.prose.cues import formula_at, word_at
from boundkit.notation.prose.phrases import phrase_at
from boundkit.notation.prose.qualities import SORT_NOUNS, SORTS
from boundkit.notation.tree.rows import Item

# Each quality has its constant, as "$L$-smooth" has L, or else `EMPTY`.
Adjectives: TypeAlias = list[tuple[str, Expr]]

NOUN_PHRASE = 5  # words, at most, from a copula to its noun
_WEAKENING = phrases.words(
    "or not non almost nearly quasi pseudo piecewise log midpoint semi sub super resp eventually"
)
_HARMLESS_ADVERBS = phrases.words(
    "strictly strongly jointly mutually monotonically continuously globally only uniformly "
    "infinitely sufficiently arbitrarily suitably everywhere"
)
_SIGNED_THINGS = phrases.words("root solution eigenvalue value quantity everywhere")
_LABELLED_THINGS = phrases.words(
    "example examples sample samples instance instances class operator"
)


def adjectives_at(
    said: Sequence[Item], place: int, *, after_copula: bool, limit: float = math.inf
) -> tuple[Adjectives, int]:
    """The run of qualities that starts here, and where it ends."""
    names: Adjectives = []
    end = place
    while place < limit:
        word, formula = word_at(said, place), formula_at(said, place)
        name, after = phrase_at(said, place, phrases.QUALITIES)
        measured, beyond = phrase_at(said, place + 1, phrases.MEASURED)
        if name is not None and (after_copula or word != "all"):
            if _changes_its_sense(name, word_at(said, after)):
                return names, end
            names += [(part, EMPTY) for part in name.split()]
            place = end = after
        elif measured and formula:
            names.append((measured, formula))
            place = end = beyond
        elif _is_shape(formula) and any("matri" in w for w in _words_from(said, place)):
            names.append(("shape", formula))
            place = end = place + 1
        elif word in ("and", ",") and names and word_at(said, place + 1) not in ("a", "an", "the"):
            place += 1
        else:
            break
    return names, end


def head_noun(said: Sequence[Item], place: int) -> Adjectives:
    """The sort that a noun gives after unknown words, as in "the design matrix"."""
    for start in range(place, place + NOUN_PHRASE):
        if formula_at(said, start) and phrase_at(said, start + 1, phrases.NOUNS)[0]:
            continue  # the 1 of "a $1$-form"
        word = word_at(said, start)
        if word in phrases.AFTER_A_NOUN or not word[-1:].isalpha():
            break
        noun, end = phrase_at(said, start, phrases.NOUNS)
        if noun and word_at(said, end) not in (
            "space",
            "norm",
            "value",
            "size",
            "length",
            "matrix",
        ):
            return [(noun, EMPTY)]
    return []


def is_weakened(said: Sequence[Item], start: int) -> bool:
    """Whether the word before a run takes from it, as in "a locally convex function"."""
    if word_at(said, start) in ("a", "an", "the"):
        return False
    word = word_at(said, start - 1)
    return word in _WEAKENING or (word.endswith("ly") and word not in _HARMLESS_ADVERBS)


def is_unknown_word(said: Sequence[Item], place: int) -> bool:
    word = word_at(said, place)
    known = word in phrases.FILLERS or phrase_at(said, place, phrases.OPENERS)[0] is not None
    return word[:1].isalpha() and not known


def are_of_a_noun(said: Sequence[Item], names: Adjectives, end: int, *, after_has: bool) -> bool:
    """Whether a run describes the next noun and not the subject, as in "has positive mean"."""
    noun = word_at(said, end)
    if not (names and is_unknown_word(said, end)) or noun in phrases.AFTER_A_NOUN:
        return False
    if word_at(said, end - 1) == "negative":  # "the negative gradient" has no sign
        return noun not in _SIGNED_THINGS
    last, _ = names[-1]
    return (after_has and last not in SORTS) or noun in _LABELLED_THINGS


def _changes_its_sense(name: str, following: str) -> bool:
    """Whether the next word keeps a quality from the subject, as in "convex hull"."""
    if name in SORT_NOUNS:
        return following in ("part", "space", "norm", "field")
    fixed_point = name == "constant" and following == "point"
    return bool(name) and (fixed_point or following in phrases.CHANGING_THE_SENSE)


def _words_from(said: Sequence[Item], place: int) -> list[str]:
    return [word_at(said, n) for n in range(place, place + NOUN_PHRASE)]


def _is_shape(expr: Expr) -> bool:
    """Whether it is such as m × n."""
    return expr.kind == "factors" and len(expr.args) == 3 and expr.args[1].is_sign("×")
