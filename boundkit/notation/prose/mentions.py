"""What the words round a bare letter show of its meaning: that it is new, or what it varies with.

The patterns match a sentence's words, with `$3` for a formula at place 3.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from boundkit.notation.expr import EMPTY, Expr, items, scripts, unbracketed
from boundkit.notation.prose.cues import formula_at, word_at
from boundkit.notation.prose.phrases import words
from boundkit.notation.prose.qualities import function_of, subject_of
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import Item

_F = r"\$\d+"
_SOME = rf"{_F}(?: (?:, and|,|and) {_F})*"
_WORD = r"[a-z][-a-z]*"
_UNITS = (
    "(?:vertices|nodes|edges|faces|points|elements|items|samples|variables|letters|rows|columns"
    "|arms|actions|states|agents|players|machines|particles|layers|classes)"
)
_COUNTED = re.compile(
    rf"\b(?:an?|any|every) (?:{_WORD} |{_F} ){{1,3}}(?:with|on|of) "
    rf"(?P<letters>{_F} {_UNITS}(?: (?:, and|,|and) {_F} {_UNITS})*)\b"
)
_CALLED = re.compile(rf"\bcall (?:it|(?:this|that|the) {_WORD}) (?P<letters>{_F})")
_A_SEQUENCE = re.compile(
    rf"\b(?:let|if|suppose|assume)(?: that)? (?P<letters>{_SOME}) (?:be|is|are) "
    rf"(?:{_WORD} ){{0,3}}sequences?\b"
)
# "Let $a$ and $b$ be braids"; but "the" names one quantity, and these nouns name numbers.
_OF_A_KIND = re.compile(
    rf"\blet (?P<letters>{_SOME}) be (?:an? (?:{_WORD} ){{0,2}}?{_WORD}"
    rf"|(?!the |as )(?:{_WORD} ){{0,2}}?{_WORD}s)(?= (?:[.,]|of|in|on|with|and|such|mod\w*)|$)"
)
_NUMERIC_KIND = re.compile(
    r"(?:be|two|three|a) (?:variable|indeterminate|unknown)s?$|\b(?:coefficient|root|solution"
    r"|length|angle|probabilit(?:y|ie)|value|quantit(?:y|ie)|rate|size|time|prime|weight)s?$"
)
_VARIES = re.compile(
    rf"(?P<letters>{_SOME}) (?:(?!(?:can)?not |no |never |independent ){_WORD} |, ){{0,6}}?"
    r"(?:depend(?:s|ing|ent)? (?:only )?(?:up)?on|(?:grows?|var(?:y|ies)|changes?) with"
    rf"|a function of)(?: {_WORD}){{0,3}}? (?P<others>{_SOME})"
)
_OF_ANOTHER = re.compile(
    rf"\blet (?P<letters>{_F}) (?:be|denote) the "
    rf"(?P<others>(?:(?!and |let |where ){_WORD} )+{_F})"
)
_EXISTS_FOR_EACH = re.compile(
    rf"\bfor (?:all|any|each|every) (?P<others>(?:{_WORD} ){{0,2}}{_SOME}) (?:, )?"
    rf"there (?:is|are|exists?) (?:{_WORD} ){{0,3}}?(?P<letters>{_SOME})"
)
_LOOKING_BACK = words("recall defined above before earlier same that-statement remember previous")
_INDEFINITE = words("a an any some every")
_PREPOSITIONS = words("of on for to in at by with from than between and or about over under")
_VERBS = words("is are be that where since if then we")
_PHRASE = 5  # words, at most, from an article to its letter
_NOUN_PHRASE = 3  # words before a letter that may name it
# Anything may be called by these, and so they tell no two things apart.
_COLOURLESS = words(
    "constant parameter quantity value number function term variable sequence vector matrix set "
    "choice case bound expression factor optimal new the let here now denote denotes define have"
)


@dataclass
class Mentions:
    """Each is by the letters' stems."""

    fresh: set[str] = field(default_factory=set)  # spoken of as new, as in "a loss $f$"
    things: set[str] = field(default_factory=set)  # of some kind, as in "let $a$ be a braid"
    sequences: set[str] = field(default_factory=set)  # brought in by "let $a$ be a sequence"
    # Those that stand alone and of which words say something, each with the words next to it.
    described: dict[str, set[str]] = field(default_factory=dict)
    depends: dict[str, set[str]] = field(default_factory=dict)  # "$C$ depends on $n$"
    letters: frozenset[str] = frozenset()  # all that the sentence has, by their names


def mentions_in(said: Sequence[Item]) -> Mentions:
    if all(isinstance(item, str) for item in said):
        return Mentions()
    text = " ".join(item if isinstance(item, str) else f"${n}" for n, item in enumerate(said))

    def stems(*patterns: re.Pattern[str]) -> set[str]:
        spans = (match["letters"] for pattern in patterns for match in pattern.finditer(text))
        return {stem for span in spans for stem in _stems_in(said, span)}

    found = Mentions(_indefinite(said) | stems(_COUNTED, _CALLED))
    found.letters = frozenset().union(*(item.letters for item in said if isinstance(item, Expr)))
    for stem in stems(_A_SEQUENCE):
        (found.sequences if "let" in said else found.fresh).add(f"{stem.rstrip('_')}_")
    for match in _OF_A_KIND.finditer(text):
        if not _NUMERIC_KIND.search(match[0]):
            found.things |= _stems_in(said, match["letters"])
    if _LOOKING_BACK.isdisjoint(text.split()):
        found.described = _described(said)
    for match in (m for p in (_VARIES, _OF_ANOTHER, _EXISTS_FOR_EACH) for m in p.finditer(text)):
        for stem in _stems_in(said, match["letters"]):
            others = _stems_in(said, match["others"]) - {stem}
            if others and not stem.endswith("_"):  # an index shows what it depends on
                found.depends.setdefault(stem, set()).update(others)
    return found


def _described(said: Sequence[Item]) -> dict[str, set[str]]:
    """The m of "the mass $m$", "$m$ is fixed" and "with $m$ edges", not of "a bound on $m$"."""
    found: dict[str, set[str]] = {}
    for place, item in enumerate(said):
        following = word_at(said, place + 1)
        if isinstance(item, str) or item.kind == "chain" or following.startswith("-"):
            continue
        before = word_at(said, place - 1)
        if before == "call":  # "we call $H$ the horizon" gives a name to what is known
            continue
        counts = following.endswith("s") and before in ("with", "over", "in")
        is_named = before == "by" and word_at(said, place - 2) == "denoted"
        if before not in _PREPOSITIONS - {"and"} or counts or is_named:
            beside = {word_at(said, place + n) for n in range(-_NOUN_PHRASE, _PHRASE)}
            for stem in stems_about(item):
                found.setdefault(stem, set()).update(filter(_is_telling, beside))
    return found


def _is_telling(word: str) -> bool:
    """Whether it may tell one thing from another."""
    return word[:1].isalpha() and word not in _COLOURLESS | _PREPOSITIONS | _VERBS | _INDEFINITE


def _stems_in(said: Sequence[Item], span: str) -> set[str]:
    """Those of the letters that the formulas in a part of the text are about."""
    formulas = (formula_at(said, int(place)) for place in re.findall(r"\$(\d+)", span))
    return set().union(*map(stems_about, formulas))


def stems_about(formula: Expr) -> set[str]:
    """Those of the letters that it only names, or gives a range or a value."""
    return set(filter(None, (heads.stem(function_of(each)) for each in items(_named(formula)))))


def _named(formula: Expr) -> Expr:
    """Its subject, or the a_n of a sequence (a_n)."""
    family = scripts(formula)[0]
    if family.kind == "bracket":
        return subject_of(unbracketed(family)) if unbracketed(family) is not family else EMPTY
    return subject_of(formula)


def _indefinite(said: Sequence[Item]) -> set[str]:
    """The m of "a particle of mass $m$" and "there are $m$ machines", not of "a bound on $m$"."""
    found: set[str] = set()
    for place, item in enumerate(said):
        if isinstance(item, str) or item.kind == "chain":
            continue
        ahead = [word_at(said, place - n) for n in range(1, _PHRASE + 1)]
        before = [*takewhile(lambda word: word[:1].isalpha() and word not in _VERBS, ahead)]
        is_named = bool(before) and before[0] not in _PREPOSITIONS | _INDEFINITE
        is_counted = ahead[:2] == ["are", "there"]
        if is_counted or (is_named and not _INDEFINITE.isdisjoint(before) and "the" not in before):
            found.update(filter(None, map(heads.stem, items(unbracketed(item)))))
    return found
