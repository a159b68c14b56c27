"""What "it", "its", "their" and "this interval" stand for. Only one thing may fit."""

from __future__ import annotations

import re
from collections.abc import Sequence

from boundkit.notation.expr import EMPTY, Expr, items, name_of, walk
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.sentences import dictionary
from boundkit.notation.sentences.logic import are_akin
from boundkit.notation.sentences.things import BOUNDS, SHAPES, Things, stems, tags_of

_OF_A_FUNCTION = re.compile("minimi|maximi|point|constant|stationary")  # in a description's key


def resolved(things: Things, statement: Expr) -> Expr:
    """The statement with each pronoun replaced by the one thing that it can stand for."""
    if not _pronouns(statement):
        return statement
    _refuse_a_rival_term(statement)
    return _replaced(things, statement, set(), EMPTY)


def _pronouns(expr: Expr) -> set[str]:
    return {e.text for e in walk(expr) if e.kind == "pronoun"}


def _refuse_a_rival_term(statement: Expr) -> None:
    """In "if log x < 1 then it is positive", "it" may be x or log x."""
    pronouns = _pronouns(statement)
    for expr in walk(statement):
        if expr.kind == "if" and "it" in pronouns:
            said = expr.args[1]
        elif expr.kind == "described":
            said = expr
        else:
            continue
        if said.kind in ("chain", "described") and not _pronouns(said):
            term = said.args[0]
            if term.letters and not stems(term) and term.kind != "of":
                raise Unreadable(f"the word {min(pronouns)!r} may stand for this, or not", term)


def _replaced(things: Things, expr: Expr, wanted: set[str], defined: Expr) -> Expr:
    """`wanted` has the tags that the words round a pronoun call for. It is never `defined`."""
    if expr.kind == "pronoun":
        sides = [side for side in things.sides if side != defined]
        found = _candidates(things, expr.text, wanted, sides)
        if len(found) != 1:
            raise Unreadable(f"it is not clear what the word {expr.text!r} stands for")
        return found[0]
    if expr.kind == "of":
        wanted = _sorts_with(expr.text)
    elif expr.kind == "described":
        wanted = _sorts_described(expr)
        if _defines_its_subject(things, expr):
            defined = expr.args[0]
    return expr.with_args(*(_replaced(things, arg, wanted, defined) for arg in expr.args))


def _sorts_with(key: str) -> set[str]:
    """The sort of a thing that has this attribute, if the attribute shows it."""
    if key in ("derivative", "second derivative", "gradient", dictionary.GRADIENT_AT):
        return {"function"}
    if key == "mean":
        return {"random"}
    _, sort = dictionary.ATTRIBUTES.get(key, ("", ""))
    return {sort} if sort else set()


def _sorts_described(description: Expr) -> set[str]:
    tags = tags_of(description)
    sorts = tags & {"function", "matrix", "random"}
    if tags & SHAPES or _OF_A_FUNCTION.search(description.text):
        sorts.add("function")
    return sorts


def _defines_its_subject(things: Things, description: Expr) -> bool:
    """In "let m be its minimum", m is no candidate; in "X exceeds its mean", X is."""
    name = name_of(description.args[0])
    if not name or not things.tags[name] <= BOUNDS:
        return False
    return description.text == "=" or "their" in _pronouns(description)


def _candidates(
    things: Things, pronoun: str, wanted: set[str], sides: Sequence[Expr]
) -> list[Expr]:
    if pronoun == "interval":
        return [region for region in things.regions if region.kind != "pronoun"]
    is_plural = pronoun == "their"
    found = [side for side in sides if things.has(side, "several") == is_plural]
    if not is_plural:
        found += [side for side in sides if things.has(side, "sequence") and side not in found]
    fitting = [side for side in found if all(things.has(side, tag) for tag in wanted)]
    first_mentions = {tuple(stems(side)): side for side in reversed(fitting or found)}
    found = list(first_mentions.values())
    if len(found) > 1:  # a letter that is only mentioned is no topic
        found = [side for side in found if any(things.tags[stem] for stem in stems(side))]
    if is_plural and len(found) == 1:  # after "x, y > 0 and z > 0", "they" may be all three
        members = items(found[0])
        others = [side for side in sides if name_of(side) and side not in members]
        found += [s for s in others if things.has(s, "limited") and are_akin(members[-1], s)]
    return found
