r"""The letters that a sentence allows to be infinite: `p \in [1, \infty]`, "possibly infinite"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from boundkit.notation.expr import EMPTY, Expr, items, scripts, walk
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.meaning.statements import links
from boundkit.notation.prose import phrases
from boundkit.notation.prose.cues import formula_at, word_at
from boundkit.notation.prose.phrases import phrase_at
from boundkit.notation.prose.qualities import function_of, subject_of
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import Item

_PHRASES = phrases.table(
    {
        "infinite": "possibly infinite, perhaps infinite, maybe infinite, may be infinite, "
        "can be infinite, could be infinite, might be infinite, may well be infinite, "
        "allowed to be infinite, finite or infinite, finite or not, not necessarily finite, "
        "need not be finite, may not be finite",
        "value": "possibly, possibly equal to, may be, can be, may equal, the value, "
        "allowed to be, or",
        "extended": "extended real, extended reals, extended-real, extended real-valued, "
        "extended-real-valued, extended-valued, extended valued",
    }
)
# These are infinite by having many members, and have no infinite value.
_COLLECTIONS = phrases.words(
    "set sets subset family families collection sequence sequences graph group alphabet "
    "dimensional -dimensional union intersection list"
)
_NAMED_WITHIN = 3  # words from "extended real" to the letter that it describes


def infinite_letters(said: Sequence[Item]) -> dict[str, bool]:
    """The stem of each such letter, with whether it may also be minus infinity."""
    found: dict[str, bool] = {}
    for place, item in enumerate(said):
        allowed = _in_formula(item) if isinstance(item, Expr) else _in_words(said, place)
        for side, is_signed in allowed:
            for stem in stems_named(side):
                found[stem] = found.get(stem, False) or is_signed
    return found


def stems_named(side: Expr) -> list[str]:
    """The stems of the letters and functions that a side lists."""
    members = (function_of(member) for member, _ in subjects(side) or ())
    applied = (m.args[0] if m.kind in ("factors", "call") else m for m in members)
    return [stem for member in applied if (stem := heads.stem(member))]


def is_infinity(expr: Expr) -> bool:
    """With or without a sign."""
    leaves = [part for part in walk(expr) if part and not part.args]
    return any(e.is_sign("∞") for e in leaves) and all(e.kind == "sign" for e in leaves)


def _in_formula(chain: Expr) -> Iterator[tuple[Expr, bool]]:
    if chain.kind != "chain":
        return
    for link in links(chain):
        left, sign, right = link.args[0], link.args[1].text, link.args[-1]
        if sign in ("∈", ":"):
            yield from ((left, _is_negative(end)) for end in _infinite_members(right))
        elif sign in ("<=", ">=", "=", ":="):
            for side, bound in ((left, right), (right, left)):
                if is_infinity(bound):
                    yield subject_of(side), _is_negative(bound)


def _infinite_members(target: Expr) -> Iterator[Expr]:
    """The infinities that a set takes in, as a closed end or as a listed member."""
    base = scripts(target)[0]
    if base.kind == "bracket" and (members := items(base.args[0])):
        if base.text == "\\{ \\}":
            yield from filter(is_infinity, members)
        closed = [members[0]] if base.text.startswith("[") else []
        closed += [members[-1]] if base.text.endswith("]") else []
        yield from filter(is_infinity, closed)
        if len(members) == 1:
            yield from _infinite_members(members[0])
    elif base.kind == "loose" and base.args[1].text == "∪":
        for part in base.args[::2]:
            yield from _infinite_members(part)
    elif {"bb", "bar"} <= set(heads.spelled(base).split("_")) and heads.spelled(base)[0] in "RNZ":
        is_signed = heads.spelled(base)[0] != "N" and not scripts(target)[1]
        yield Expr("sign", "-" if is_signed else "∞")


def _is_negative(infinity: Expr) -> bool:
    return any(part.is_sign("-", "±") or part.text == "neg" for part in walk(infinity))


def _in_words(said: Sequence[Item], place: int) -> Iterator[tuple[Expr, bool]]:
    phrase, end = phrase_at(said, place, _PHRASES)
    if phrase is None or word_at(said, end) in _COLLECTIONS:
        return
    is_signed = phrase == "extended"
    if phrase == "value":
        if not is_infinity(value := formula_at(said, end)):
            return
        is_signed = _is_negative(value)
    following = [n for n in range(end, end + _NAMED_WITHIN) if subject_of(formula_at(said, n))]
    preceding = [n for n in reversed(range(place)) if subject_of(formula_at(said, n))]
    for start, step in ((following[:1], 1), (preceding[:1], -1)):
        for side in _group(said, start[0], step) if start else [EMPTY]:
            yield side, is_signed


def _group(said: Sequence[Item], place: int, step: int) -> Iterator[Expr]:
    """The subjects of the formulas that commas and "and" join, from this one on."""
    while formula_at(said, place) or word_at(said, place) in (",", "and"):
        yield subject_of(formula_at(said, place))
        place += step
