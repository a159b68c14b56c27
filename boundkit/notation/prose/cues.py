"""What the words round a phrase show of its sense: a noun or a verb, an aim or a result."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from boundkit.notation.expr import EMPTY, Expr, items
from boundkit.notation.prose import phrases
from boundkit.notation.prose.phrases import phrase_at, words
from boundkit.notation.tree.rows import Item

_BEFORE_A_VERB = words(
    "we i and then now to also can may us let's have so first next finally simply just will thus "
    "hence therefore instead further always else otherwise by after upon from again shall must"
)
_FEASIBLE = words("can may easy hard difficult straightforward routine simple used possible they")
_SHOWING = words("show prove check verify establish")
_STEPS = words(
    "inequality inequalities equality equalities step steps line lines identity equation estimate "
    "bound transition"
)
_WHICH = words(
    "first second third fourth fifth last final penultimate second-to-last above previous "
    "preceding latter former next remaining this both"
)
_OPENING_AN_EXPLANATION = words("the in for here where note notice that ( this both step above")
_EXPLAINING = phrases.table(
    {
        "why": "follows from, follows by, follows since, follows because, follows as, follow from, "
        "follow by, follows directly, follows using, holds, hold, uses, use, used, is due, "
        "are due, is because, is since, is by, is from, is true, is valid, comes from, come from, "
        "relies on, is obtained, is justified, results from, is a consequence, applied, applies, "
        "we set, we chose, we took, we substituted, we plugged, plugs in, substitutes"
    }
)
_STEP_REACH = 8  # words from the start of an explanation to the step that it names
_CITING = words("by from using under on via")
_CITATION_REACH = 6  # words from one of those to the formula
_BEFORE_A_MENTION = words(
    "to at on in into with between than from case cases time form point value values event level "
    "index round iteration step say like or be all any each every some"
)
_SETTING_WORDS = 8  # from "under" to the verb

_TAG_REACH = 4  # words from a tag such as (a) to its verb

_STAGES = words("phase stage epoch half")


def word_at(said: Sequence[Item], place: int) -> str:
    item = said[place] if 0 <= place < len(said) else ""
    return item if isinstance(item, str) else ""


def formula_at(said: Sequence[Item], place: int) -> Expr:
    item = said[place] if 0 <= place < len(said) else ""
    return item if isinstance(item, Expr) else EMPTY


def is_noun(said: Sequence[Item], place: int) -> bool:
    """Whether "set" is a noun here, as in "a finite set" and not in "we set"."""
    before = word_at(said, place - 1)
    spelled_alike = word_at(said, place) in ("set", "setting")
    return spelled_alike and before[:1].isalpha() and before not in _BEFORE_A_VERB


def reports_a_result(said: Sequence[Item], place: int, end: int) -> bool:
    """Whether "show" reports a result ("one can show that") and announces none."""
    showing = any(word_at(said, n) in _SHOWING for n in range(place, end))
    return showing and any(word_at(said, n) in _FEASIBLE for n in range(place - 2, place))


def only_mentions(said: Sequence[Item], place: int) -> bool:
    """Whether the word before a formula makes it a case or an object, as in "at $t = 0$"."""
    before = word_at(said, place - 1)
    if before == "of":
        return word_at(said, place - 2) not in ("definition", "choice")
    return before in _BEFORE_A_MENTION or (before in phrases.POSING and not is_cited(said, place))


def is_setting(said: Sequence[Item], place: int) -> bool:
    """Whether the noun before "is" only says where, as in "the mean under this hypothesis is"."""
    phrase = [word_at(said, n) for n in range(max(place - _SETTING_WORDS, 0), place)]
    if phrase[-1:] != ["is"] or "under" not in phrase:
        return False
    return all(word.isalpha() for word in phrase[phrase.index("under") :])


def is_cited(said: Sequence[Item], place: int) -> bool:
    """Whether the noun before a formula is a reason for it: "by the optimality condition, ..."."""
    starts = (n for n in range(place - _CITATION_REACH, place) if word_at(said, n) in _CITING)
    return any(_starts_clause(said, start) for start in starts)


def _starts_clause(said: Sequence[Item], place: int) -> bool:
    before = word_at(said, place - 1)
    return not before.isalpha() or before in _BEFORE_A_VERB or before in ("that", "but")


def gives_a_reason(said: Sequence[Item], place: int) -> bool:
    """Whether a reason follows, as in "and by convexity" and not in "divisible by"."""
    word = word_at(said, place)
    return word != "from" and (word != "by" or _starts_clause(said, place))


def opens_a_case(said: Sequence[Item]) -> bool:
    """Whether the sentence starts with a case: "At $x = 0$, ...", "Under $h < 1$, ..."."""
    formulas = [(place, item) for place, item in enumerate(said) if isinstance(item, Expr)]
    if len(formulas) < 2 or formulas[0][1].kind != "chain":
        return False
    first = formulas[0][0]
    if said[0] == "at":
        return first == 1
    in_phrase = first <= _CITATION_REACH and "," not in said[:first] and "we" not in said[:first]
    return said[0] == "under" and in_phrase and word_at(said, first + 1) == ","


def comes_before_that(said: Sequence[Item], place: int) -> bool:
    """Whether only words stand between here and a "that"."""
    ahead = takewhile(lambda item: isinstance(item, str) and item != ",", said[place:])
    return "that" in ahead


def starts_a_run(said: Sequence[Item], place: int) -> bool:
    """Whether the formula is the start of a range, as in "from $s = 1$ to $T$"."""
    return word_at(said, place - 1) == "from" and word_at(said, place + 1) in ("to", "up", "until")


def is_on_a_named_event(said: Sequence[Item]) -> bool:
    """As in "on the good event $E$, ..."."""
    for place, item in enumerate(said):
        if isinstance(item, Expr) and item.kind != "chain" and word_at(said, place - 1) == "event":
            if any(word_at(said, place - n) in ("on", "under") for n in (2, 3, 4)):
                return True
    return False


def limits_in_words(said: Sequence[Item], place: int) -> bool:
    """Whether words such as "for the leaves" or "until it stops" pick out some indices."""
    phrase = [word_at(said, n) for n in range(place, place + 4)]
    if phrase[:2] == ["for", "the"]:
        return len(said) - place <= len(phrase) and all(isinstance(w, str) for w in said[place:])
    return phrase[0] in ("until", "during") or (
        phrase[:2] == ["in", "the"] and phrase[-1] in _STAGES
    )


def interval_after(said: Sequence[Item], place: int) -> Expr:
    """That of "on $[0, 1]$" or "on the interval $(a, b)$", if those words start here."""
    end = place + (3 if word_at(said, place + 2) == "interval" else 1)
    item = said[end] if word_at(said, place) in ("on", "in", "over") and end < len(said) else ""
    if isinstance(item, str) or item.kind != "bracket" or item.text[0] not in "([":
        return EMPTY
    return item if len(items(item.args[0])) == 2 else EMPTY


def explains(said: Sequence[Item], start: int = 0) -> bool:
    """Whether the words from here give the reason for a step: "the last inequality uses ..."."""
    verb = next((n for n in range(start, len(said)) if phrase_at(said, n, _EXPLAINING)[0]), None)
    if word_at(said, start) == "where" and "is" in said[start : verb or len(said)]:
        verb = said.index("is", start)  # "where the first inequality is Jensen's"
    if verb is None:
        return False
    if verb == start + 1 and (said[start] in ("this", "which") or _is_tag(said[start])):
        return True
    if word_at(said, start) not in _OPENING_AN_EXPLANATION:
        return False
    if word_at(said, start) in ("here", "where") and word_at(said, start + 1) == "we":
        return verb <= start + 3
    for place in range(start, min(start + _STEP_REACH, verb)):
        word = word_at(said, place)
        if word in _STEPS and word_at(said, place + 1) not in ("size", "sizes", "length"):
            named = any(word_at(said, n) in _WHICH for n in range(max(place - 3, start), place))
            if named or word_at(said, place - 1) == "the" or word_at(said, place + 1) == "(":
                return True
        if (word, word_at(said, place + 2)) == ("(", ")") or _is_tag(said[place]):
            if verb - place <= _TAG_REACH:
                return True
    return False


def _is_tag(item: Item) -> bool:
    """Such as $(a)$, which stands above a sign of the display."""
    return isinstance(item, Expr) and item.text == "( )" and item.end - item.start <= len("(iii)")
