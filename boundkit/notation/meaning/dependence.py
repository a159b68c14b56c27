"""The letters on which a letter depends, though it is printed without them."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.expr import (
    Expr,
    bounded_side,
    is_link,
    name_of,
    scripts,
)
from boundkit.notation.meaning.vocabulary import Vocabulary

_RATES = ("prime", "dot", "ddot")
_SOLUTIONS = frozenset("u")


def note_dependence(
    vocabulary: Vocabulary, nodes: Sequence[Expr], conditions: Sequence[Expr]
) -> None:
    """Note the letters on which each depends unseen.

    Given k >= n/2, k depends on n if n tends somewhere. And v = u + 1 depends on all that u does.
    """
    depends = vocabulary.depends
    arrows = (e for e in nodes if is_link(e) and e.args[1].text == "→")
    tending = {name for arrow in arrows if (name := name_of(arrow.args[0]))}
    for condition in (c for c in conditions if c.kind == "chain" and c.args[1].text != "→"):
        subject = bounded_side(condition)
        name = name_of(scripts(subject)[0]) if not scripts(subject)[1] else None
        if name and name not in tending and (moving := condition.letters & tending):
            depends[name] = depends.get(name, frozenset()) | moving
    for key, letters in depends.items():
        depends[key] = letters.union(*(depends.get(name, ()) for name in letters)) - {key}


def note_unknown_functions(vocabulary: Vocabulary, nodes: Sequence[Expr]) -> None:
    """Note the letters that are functions of a derivative's or an integral's variable.

    Under d/dt, y is one if the text has y' or a dot on y. By custom u is one, under dx too.
    """
    marked = {name_of(e.args[0]) for e in nodes if e.kind == "accent" and e.text in _RATES}
    for expr in nodes:
        if expr.kind == "derivative":
            (body, variable, _), varying = expr.args, marked | _SOLUTIONS
        elif expr.kind == "big" and len(expr.args) == 3 and expr.args[2].text == "x":
            (_, body, variable), varying = expr.args, set(_SOLUTIONS)
        else:
            continue
        for name in (body.letters & varying) - variable.letters:
            vocabulary.depends[name] = vocabulary.depends.get(name, frozenset()) | variable.letters
