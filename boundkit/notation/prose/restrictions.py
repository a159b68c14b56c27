"""Words after a description that narrow it: "convex on $[0, 1]$", "independent given $Z$"."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.expr import Expr, scripts, spanning
from boundkit.notation.prose import cues, phrases
from boundkit.notation.prose.adjectives import NOUN_PHRASE
from boundkit.notation.prose.cues import formula_at, word_at
from boundkit.notation.prose.phrases import phrase_at
from boundkit.notation.prose.qualities import OF_FUNCTIONS, OF_SEVERAL, SORTS
from boundkit.notation.tree.rows import Item

_RESTRICTING = phrases.words(
    "near at around outside except along given conditionally conditional conditioned when "
    "eventually locally"
)
_RELATIVE = phrases.table(
    {"respect": "with respect to, w.r.t., wrt", "other": "relative to, under, at most, at least"}
)
_UP_TO = phrases.table({"end": "up to, until, and then, beyond"})
_NOT_ALWAYS = phrases.table(
    {"some": "with probability, on average, in expectation", "": "with probability one"}
)
_OF_A_METRIC_OR_LAW = ("smooth", "lipschitz", "strongly_convex", "mean", "variance")


def restricted(
    facts: list[Expr], said: Sequence[Item], end: int, *, respectively: bool
) -> list[Expr]:
    """What is left of the facts of a description that ends here.

    With `respectively`, each letter of a group has only one of the qualities.
    """
    if word_at(said, end - 1) == "given":  # it was taken for the adjective of "a given vector"
        end -= 1
    word, interval = word_at(said, end), cues.interval_after(said, end)
    if interval:
        facts = [_on(fact, interval) for fact in facts]
    elif word == "or" or respectively:
        facts = [fact for fact in facts if fact.text in SORTS]
    elif (
        word in _RESTRICTING
        or (word in ("on", "in") and _is_a_region_in_words(said, end + 1))
        or _ends_somewhere(facts, said, end)
    ):
        facts = [fact for fact in facts if not _may_be_restricted(fact, word)]
    if phrase_at(said, end, _NOT_ALWAYS)[0]:
        facts = [fact for fact in facts if fact.kind != "chain"]
    if _is_in_another_sense(said, end):
        facts = [fact for fact in facts if fact.text not in _OF_A_METRIC_OR_LAW]
    return facts


def _ends_somewhere(facts: Sequence[Expr], said: Sequence[Item], end: int) -> bool:
    """Whether the words go on as in "increasing up to its mode" or "increasing for $x < 0$"."""
    bound = formula_at(said, end + 1)
    is_bounded = word_at(said, end) == "for" and bound.kind == "chain"
    is_bounded &= all(bound.letters.isdisjoint(fact.letters) for fact in facts)  # or it is an index
    return (is_bounded and bound.args[1].text[0] in "<>") or bool(phrase_at(said, end, _UP_TO)[0])


def _is_in_another_sense(said: Sequence[Item], end: int) -> bool:
    """Whether the words name another metric or law: "smooth relative to $h$", "under $Q$"."""
    phrase, beyond = phrase_at(said, end, _RELATIVE)
    if phrase != "respect":
        return phrase is not None
    norm, below, _ = scripts(formula_at(said, beyond))
    is_point = norm.kind == "letter" and norm.text not in ("h", "phi", "psi", "d")
    usual = (norm.text == "‖ ‖" and below.text in ("", "2") and not below.args) or is_point
    return not usual and "euclidean" not in said[beyond : beyond + NOUN_PHRASE]


def _is_a_region_in_words(said: Sequence[Item], place: int) -> bool:
    """Whether words such as "a neighbourhood of 0" start here, and are not the whole domain."""
    ahead = said[place : place + NOUN_PHRASE]
    return not formula_at(said, place) and "domain" not in ahead and "set" not in ahead


def _on(fact: Expr, interval: Expr) -> Expr:
    """A function's property, on a part of its domain."""
    if fact.text not in OF_FUNCTIONS or fact.text == "function":
        return fact
    return fact.with_args(*fact.args, spanning("within", "", [interval]))


def _may_be_restricted(fact: Expr, word: str) -> bool:
    """A condition restricts a random quantity's law, and a place a function's property."""
    if word in ("given", "conditionally", "conditional", "conditioned"):
        return fact.text in (*OF_SEVERAL, "mean", "variance")
    return fact.text in OF_FUNCTIONS and fact.text != "function"
