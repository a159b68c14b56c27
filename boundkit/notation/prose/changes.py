"""The words by which a text changes what it has set up: "swap $x$ and $y$", "for any sign of $y$".

They are not understood, and only show which earlier statements may have ended. The patterns match a
sentence's words, with `$` for each formula.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from boundkit.notation.prose.cues import formula_at, word_at
from boundkit.notation.prose.mentions import stems_about
from boundkit.notation.prose.phrases import words
from boundkit.notation.tree.rows import Item

_SWAPPING = re.compile(
    r"\b(?:swap|interchang|exchang|switch|renam|relabel|reorder|permut(?:e|ing))\w*|\broles of"
)
_CHANGING = re.compile(
    r"\b(?:(?:in|de)creas|doubl|halv|enlarg)(?:e|ing)(?= \$(?: (?:by|if|to|until|,)|$))"
    r"|\b(?<!the )(?:updat|tun|rescal|redefin|(?:re)?normali[sz]|convert|shift|negat|modify)"
    r"(?:e|ing)?(?= \$)|\bmeasuring\b|\breus(?:e|ing)\b|\b(?:now|may|can) replace\b"
    r"|\breplac(?:e|ing)(?=.* (?:if necessary|if needed|throughout|from now))"
    r"|\b(?:now|again|still|henceforth|from now on(?: \$| ,)*)(?: will)? "
    r"(?:denote[sd]?|stands? for|call(?:ed)?|writ(?:e|ten)|measured|expressed)\b"
    r"|\b(?:abuse of|abusing) notation|\b(?:same|keep the) (?:letter|symbol|name)\b"
)
_WIDENING = re.compile(
    r"\b(?:extend(?:s|ed)?|generali[sz]e[sd]?|carr(?:y|ies) over) to\b"
    r"|\b(?:also|still|even|remains?) (?:holds?|true|valid|works?)\b|\bholds? (?:also|even)\b"
    r"|\b(?:no|any|without|drop(?:ping)?|remov(?:e|ing)|relax(?:ing)?|lift(?:ing)?)"
    r"(?: the| any)?(?: [a-z]+)? (?:assumption|condition|requirement|restriction|constraint)s?\b"
    r"|\bassume nothing\b|\bnothing is assumed\b|\bno longer\b|\bneed not\b|\bnot necessarily\b"
    r"|(?<!was )(?<!were )\barbitrary\b(?! ,)|\b(?:freely|unrestricted|unconstrained)\b"
    r"|\b(?:either|any|both) signs?\b|\b(?:may|can) (?:now |also )?be (?:negative|zero|any)\b"
    r"|\b(?:now|also) allow\b|\b(?:regardless|irrespective) of\b"
    r"|\b(?:another|other|different|better|later|larger|smaller) (?:choices?|values?|times?)\b"
)
_UNDOING = re.compile(
    r"\b(?:undo(?:ing)?|restor(?:e|ing)|reinstat(?:e|ing)|revert(?:ing)?|scaling back)\b"
    r"|\b(?:return(?:ing)?|back) to (?:the )?(?:general|arbitrary|original)\b"
)
_THIS_ASSUMPTION = r"(?:this|that) (?:assumption|condition|hypothesis|restriction|requirement)"
_GIVING_UP = re.compile(
    rf"\b{_THIS_ASSUMPTION} (?:is (?:violated|dropped|removed|relaxed)|fails|does not hold)"
    rf"|\b(?:without|drop(?:ping)?|remov(?:e|ing)|relax(?:ing)?) {_THIS_ASSUMPTION}"
)
_CONDITIONING = re.compile(
    r"\bcondition(?:ing|ed|al|ally)? (?:up)?on\b|^given (?:that|the event)\b"
)
_SETTINGS = words("model setting regime case scheme method variant version")
_NOT_NAMING = words("the a an this that same in any either each our which special general worst")
_REACH = 4  # words between a phrase and the letter that it speaks of
_JOINING = ("and", ",", "with", "by")


@dataclass(frozen=True)
class Changes:
    """The first three have the stems of letters."""

    swapped: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()  # given another value: "increase $x$ by one"
    widened: frozenset[str] = frozenset()  # freed of a condition: "this extends to $x > 0$"
    undoes: bool = False  # "undoing the normalisation"
    gives_up: bool = False  # "if this condition fails"
    conditions: bool = False  # "conditioning on the sum"


def changes_in(said: Sequence[Item]) -> Changes:
    text = " ".join(item if isinstance(item, str) else "$" for item in said)

    def spoken_of(pattern: re.Pattern[str]) -> frozenset[str]:
        places: set[int] = set()
        for found in pattern.finditer(text):
            first, last = text.count(" ", 0, found.start()), text.count(" ", 0, found.end())
            places.update(range(first, last), _nearest(said, first, -1), _nearest(said, last, 1))
        return frozenset().union(*(stems_about(formula_at(said, place)) for place in places))

    return Changes(
        spoken_of(_SWAPPING),
        spoken_of(_CHANGING),
        spoken_of(_WIDENING),
        undoes=bool(_UNDOING.search(text)),
        gives_up=bool(_GIVING_UP.search(text)),
        conditions=bool(_CONDITIONING.search(text)),
    )


def _nearest(said: Sequence[Item], start: int, step: int) -> Iterator[int]:
    """The places of the next formula in that direction, and of the letters that are listed with it.

    A relation counts only as an object, as in "extends to $x > 0$". Any other is a claim.
    """
    for place in range(start + step, start + step * (_REACH + 2), step):
        if word_at(said, place) in (",", ";", ":", "then"):
            return
        if formula := formula_at(said, place):
            is_object = step > 0 and word_at(said, place - 1) not in ("have", "get", "gives")
            if formula.kind != "chain" or is_object:
                yield place
            while word_at(said, place + step) in _JOINING:
                place += 2 * step
                if not (listed := formula_at(said, place)) or listed.kind != formula.kind:
                    break
                yield place
            return


def settings_named(spoken: Sequence[str]) -> dict[str, str]:
    """For "in the noiseless model", {"model": "noiseless"}."""
    return {
        noun: name
        for article, name, noun in zip(spoken, spoken[1:], spoken[2:], strict=False)
        if article in ("the", "a", "an") and noun in _SETTINGS and name not in _NOT_NAMING
    }
