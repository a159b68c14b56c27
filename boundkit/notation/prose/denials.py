"""The formulas that a sentence speaks of without standing by them.

In "we do not assume that A", "it may happen that A" and "or else we have A", the word next to A
would suppose or assert it, were it not for the words before that.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from boundkit.notation.expr import EMPTY, Expr, items, name_of, walk
from boundkit.notation.prose import phrases
from boundkit.notation.prose.cues import formula_at, word_at
from boundkit.notation.prose.phrases import phrase_at, words
from boundkit.notation.tree import heads
from boundkit.notation.tree.factors import factors_of
from boundkit.notation.tree.rows import Item

_DOUBTS = phrases.table(
    {
        "negation": "not, cannot, never, don't, doesn't, can't, isn't, no longer, no, without, "
        "instead of, rather than, unnecessary, impossible",
        "clause": "may happen, can happen, may occur, may be that, may well, may have, "
        "possible that, possibility that, we hope, hope that, hopes that, hope for, we expect, "
        "expect that, expects that, we believe, believed that, conjectured, tempting, seems that, "
        "suggests, suggest that, suggesting, likely that, unlikely that, plausible that, "
        "assumes, they assume, they require, who assume, who require, authors assume, "
        "authors require, there is no, there are no, there exists no, there exist no, "
        "there does not exist, for no, resp, except, perhaps, maybe, ( e.g., ( for example, "
        "( for instance, probability that, chance that, was claimed, indicate that, "
        "indicates that, imagine, pretend, work assumed, works assume, works assumed, "
        "papers assume, papers assumed, work required, works require, papers require, "
        "authors take, authors set, authors choose, authors consider, customary to assume, "
        "could assume, might assume, had assumed, nothing guarantees, wrong to conclude, tempted, "
        "naive argument, cited-work assume, cited-work consider, cited-work considers, "
        "cited-work require, cited-work requires, cited-work take, cited-work takes, "
        "cited-work it is assumed, cited-work , it is assumed",
        "contrast": "unlike, in contrast to, in contrast with, compare, as opposed to",
        "one": "one of",
        "collection": "the set of, the number of, the class of, the family of, the collection of, "
        "the space of, the fraction of, the first time, the last time",
        "release": "drop, drops, dropping, remove, removes, removing, relax, relaxes, relaxing, "
        "lift, lifting, weaken, weakening, avoid, avoids, avoiding, dispense with",
        "habit": "typically, usually, sometimes, often, in practice, heuristically, naively, "
        "roughly speaking, morally, presumably, hopefully",
        "sentence": "unless, or else, or we have, or we get, or we obtain, or we must have, "
        "or it holds, or one has",
        "": "without loss of generality, not hard, not difficult, not too hard, not only, "
        "not surprising, unless otherwise, unless stated, unless specified, unless noted, "
        "no loss of generality, no loss in generality, no harm, no restriction, there is no loss, "
        "there is no harm, infinitely often",
    }
)
_FAILING = phrases.table(
    {
        "fails": "fails, does not hold, doesn't hold, is violated, is false, is not true, "
        "is not satisfied, is not met"
    }
)
_ROUGHLY = phrases.table(
    {
        "roughly": "up to a constant, up to constants, up to constant, up to a multiplicative, "
        "up to an additive, up to log, up to logarithmic, up to lower-order, up to lower order, "
        "up to higher-order, up to a factor, up to sign, ignoring constants, ignoring log, "
        "ignoring logarithmic, ignoring lower-order, neglecting, to first order, "
        "to leading order, in distribution, in law, except when, except for, except if, except at"
    }
)
_AFTERTHOUGHTS = phrases.table(
    {
        "other": "approximately, up to, in absolute value, in modulus, times a, times the, plus, "
        "otherwise, ( case, stochastically, asymptotically, to within, in distribution, in law, "
        "to first order, to leading order",
        "mean": "on average, in expectation",
        "part": "outside, off, initially, on the boundary, at the boundary, at infinity, "
        "at the origin, on the support",
        "place": "on, in, at, inside",
        "range": "for, for all",
    }
)
_OTHER_ORDER = re.compile(r"in the (?:convex|stochastic|lexicographic|dominance) order")
_SUBJECT_TO = phrases.table({"constraints": "s.t., subject to"})
_OBJECTIVE = re.compile(r"(?:arg)?(?:min|max)(?:imi[sz]e)?|inf|sup")
_IN_CONSTRAINTS = frozenset(["", ",", ";", "and", "for", "all", "since"])  # "" is a formula
_SOMEWHERE = phrases.table(
    {
        "somewhere": "eventually, asymptotically, but finitely many, in the limit, near the, "
        "in a neighborhood, in a neighbourhood, on the unit interval, except, derivative to zero, "
        "gradient to zero, equal to zero, at the optimum, at optimality, at equilibrium, "
        "balancing, equating, equality means, equality requires"
    }
)
# A kind of thing, a dimension or a conjecture, in a sentence with $ for each formula.
_KIND = r"(?!all |any |the |these |those |both |its |their |our )(?:[-a-z]+ )?[a-z]+[^su ]s"
_SETTING = re.compile(
    rf"^for {_KIND} (?:,|we\b)|\$ for {_KIND}$|^in (?:dimension|\w+ dimensions)\b"
    r"|^in the (?!general )(?:[-\w]+ ){1,2}(?:setting|regime|phase)\b"
    r"|^under (?:g?rh|the (?:[-\w]+ ){1,2}(?:hypothesis|conjecture))\b"
)
_PREMISES = words(
    "assumption assumptions condition conditions hypothesis requirement restriction constraint"
)
# A negation reaches over these to the formula. In "if it does not stop then A" it does not.
_DENIED = _PREMISES | words(
    "assume assuming assumed suppose supposing require requiring required take taking choose "
    "choosing set setting let imply implies conclude deduce follow get obtain give yield guarantee "
    "ensure show prove know mean claim that"
)
_DENIED_WITHIN = 3  # words
_SELECTING = words("that which with satisfying where whose when")
_MEMBERS_WITHIN = 6  # words
_NAMING = words("write written denote denoted call called use abbreviate refer referred omit")
_RESUMING = words("but since because hence thus therefore so however")


def denied(said: Sequence[Item]) -> set[int]:
    """The places that such words reach."""
    places: set[int] = set()
    place = 0
    while place < len(said):
        doubt, end = phrase_at(said, place, _DOUBTS)
        if doubt == "contrast":
            start = _start_of_aside(said, end)
            places.update(range(start, _end_of_clause(said, start)))
        elif doubt == "collection":
            start = _start_of_condition(said, end)
            places.update(range(start, _end_of_clause(said, start)))
        elif doubt and _takes_hold(said, doubt, end):
            start, end = end, len(said) if doubt == "sentence" else _end_of_clause(said, end)
            places.update(range(start, end))
        if is_said_to_fail(said, place) or _is_taken_back(said, place):
            places.add(place)
        if _starts_constraints(said, place):
            places.update(range(place, _end_of_constraints(said, place)))
        place = max(end, place + 1)
    return places


def is_said_to_fail(said: Sequence[Item], place: int) -> bool:
    """As the formula is in "$a < b$ does not hold"."""
    relative = word_at(said, place + 1) == "," and word_at(said, place + 2) == "which"
    fails = phrase_at(said, place + (3 if relative else 1), _FAILING)[0] is not None
    return fails and isinstance(said[place], Expr)


def _is_taken_back(said: Sequence[Item], place: int) -> bool:
    """Whether words beside a formula weaken it: "$a = b$ up to rounding", "$H_0$: $m = 0$"."""
    formula = said[place]
    if isinstance(formula, str) or formula.kind != "chain":
        return False
    label = said[place - 2] if place > 1 and said[place - 1] == ":" else ""
    if isinstance(label, Expr) and heads.stem(label) == "H_":
        return True
    if _OTHER_ORDER.match(" ".join(word_at(said, place + n) for n in range(1, _MEMBERS_WITHIN))):
        return True
    sense, end = phrase_at(said, place + 1, _AFTERTHOUGHTS)
    if sense is None and phrase_at(said, 0, _AFTERTHOUGHTS)[0] == "mean":
        sense = "mean"
    if word_at(said, place + 1) == ",":
        sense, end = "range", place + 2
        if word_at(said, end) in ("for", "since"):
            end += 1
    if sense == "mean":
        return not any(heads.operator(part, EMPTY) == "expectation" for part in walk(formula))
    if sense in (None, "other") or not all(map(name_of, items(formula.args[0]))):
        return sense == "other"
    region = said[end] if end < len(said) else ""
    if sense == "part" or isinstance(region, str):
        return sense == "part"
    is_a_value = formula.args[1].text in ("=", "≡") and not formula.args[2].letters
    is_named = heads.spelled(region)[:1].isupper() and not heads.spelled(region).endswith("_bb")
    is_a_place = sense == "place" and (is_named or region.kind in ("chain", "loose"))
    return (is_a_value and is_a_place) or any(map(_is_a_boundary, walk(region)))


def _is_a_boundary(term: Expr) -> bool:
    """As ∂Ω is, and ∂f(x) is not."""
    first, *rest = map(heads.spelled, factors_of(term))
    return first == "partial" and bool(rest) and rest[0][:1].isupper()


def _starts_constraints(said: Sequence[Item], place: int) -> bool:
    """Whether the constraints of an optimisation problem start here. They assert nothing."""
    if not phrase_at(said, place, _SUBJECT_TO)[0]:
        return False
    firsts = (factors_of(e.args[0] if e.kind == "terms" else e)[0] for e in _formulas(said[:place]))
    names = [*map(heads.spelled, firsts), *(word for word in said[:place] if isinstance(word, str))]
    return any(map(_OBJECTIVE.fullmatch, names))


def _formulas(said: Sequence[Item]) -> list[Expr]:
    """Of a relation, its last side."""
    return [e.args[-1] if e.kind == "chain" else e for e in said if isinstance(e, Expr)]


def _end_of_constraints(said: Sequence[Item], start: int) -> int:
    others = (n for n in range(start + 2, len(said)) if word_at(said, n) not in _IN_CONSTRAINTS)
    return next(others, len(said))


def is_hedged(said: Sequence[Item]) -> bool:
    """Whether the words put the sentence at one point, or in a region that they do not give."""
    return any(phrase_at(said, place, _SOMEWHERE)[0] for place in range(len(said)))


def has_a_setting(said: Sequence[Item]) -> bool:
    """Whether it speaks of one setting among others: "for trees", "in dimension two", "on $A$"."""
    spoken = " ".join(item if isinstance(item, str) else "$" for item in said)
    is_a_set = heads.spelled(formula_at(said, 1))[:1].isupper()
    return bool(_SETTING.search(spoken)) or (word_at(said, 0) in ("on", "outside") and is_a_set)


def is_approximate(said: Sequence[Item]) -> bool:
    """Whether the words take back some of what the sentence's signs say."""
    return any(phrase_at(said, place, _ROUGHLY)[0] for place in range(len(said)))


def releases(said: Sequence[Item]) -> bool:
    """As "we now drop this assumption" does."""
    found = (phrase_at(said, place, _DOUBTS) for place in range(len(said)))
    return any(doubt == "release" and _takes_hold(said, doubt, end) for doubt, end in found)


def _takes_hold(said: Sequence[Item], doubt: str, end: int) -> bool:
    if doubt == "one":
        return end < len(said) and isinstance(said[end], Expr)
    if doubt == "habit":
        return _NAMING.isdisjoint(_next_words(said, end))
    wanted = {"negation": _DENIED, "release": _PREMISES}.get(doubt)
    return wanted is None or not wanted.isdisjoint(_next_words(said, end))


def _next_words(said: Sequence[Item], start: int) -> list[str]:
    found = []
    for place in range(start, start + _DENIED_WITHIN):
        if not (word := word_at(said, place))[:1].isalpha() or word in ("then", "we", *_RESUMING):
            break
        found.append(word)
    return found


def _start_of_condition(said: Sequence[Item], start: int) -> int:
    """In "the set of all x such that A", what holds of its members alone."""
    for place in range(start, min(start + _MEMBERS_WITHIN, len(said))):
        if (word := word_at(said, place)) in _SELECTING:
            return place
        if word in (",", ";", "(", "and", "is", "satisfies"):
            break
    return len(said)


def _start_of_aside(said: Sequence[Item], start: int) -> int:
    """In "unlike [3], where A", what holds of the other work."""
    for place in range(start, min(start + _MEMBERS_WITHIN, len(said))):
        if word_at(said, place) in ("where", "which", "who"):
            return place
        if word_at(said, place) in ("we", "our", "here"):
            break
    return len(said)


def _end_of_clause(said: Sequence[Item], start: int) -> int:
    """Where a clause ends: mostly at a comma, but not at one between two formulas."""
    for place in range(start, len(said)):
        word = word_at(said, place)
        listing = word == "," and all(isinstance(e, Expr) for e in said[place - 1 : place + 2 : 2])
        if word in (";", ")", *_RESUMING) or (word == "," and place > start and not listing):
            return place
    return len(said)
