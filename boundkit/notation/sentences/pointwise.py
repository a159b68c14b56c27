"""Relations that are meant at each point of a function's domain, or in each entry of a vector."""

from __future__ import annotations

import itertools

from boundkit.notation.expr import EMPTY, Expr, items, name_of, rewritten, walk
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.sentences.attributes import for_all, lying_in, value_at
from boundkit.notation.sentences.logic import POINTS, condition, filled, free_letters, under
from boundkit.notation.sentences.things import Things


def _sides(chain: Expr) -> list[Expr]:
    return [member for side in chain.args[::2] for member in items(side)]


def at_each_point(things: Things, chain: Expr, region: Expr = EMPTY) -> Expr | None:
    """A relation between functions, as one between their values; None if it has no function.

    Examples are f' >= 0, 0 <= f <= 1, and f <= g "on" a set.
    """
    pairs = (p for e in walk(chain) if e.kind == "factors" for p in itertools.pairwise(e.args))
    applied = {id(e) for head, bracket in pairs if bracket.text == "( )" for e in walk(head)}
    functions = [e for e in walk(chain) if id(e) not in applied and things.is_derivative(e)]
    is_ordered = chain.args[1].text != "=" and not things.has(chain.args[0], "function")
    if functions or region or is_ordered:
        functions += [e for e in _sides(chain) if name_of(e) and things.has(e, "function")]
    if not functions:
        return None
    x, f = next(things.fresh("xzwu")), (name_of(functions[0]) or "").partition("_prime")[0]
    values = rewritten(chain, lambda e: value_at(e, x) if e in functions else None)
    return for_all([lying_in(x, region or things.domain(Expr("letter", f)))], values)


def in_each_entry(things: Things, chain: Expr) -> Expr | None:
    """A relation such as 0 <= x <= y between vectors, as one between their entries; or None.

    A strict one is not read so, since authors differ on what x < y says.
    """
    vectors = [side for side in _sides(chain) if side.letters]
    lengths = {things.length(side) if name_of(side) else EMPTY for side in vectors}
    is_weak = all(sign.text in ("<=", ">=") for sign in chain.args[1::2])
    if len(lengths) != 1 or not all(lengths) or not is_weak:
        return None
    i = next(things.fresh("ijk"))
    entries = rewritten(chain, lambda e: filled("S_{A}", S=e, A=i) if name_of(e) else None)
    return for_all([filled(r"S \in [A]", S=i, A=lengths.pop())], entries)


def throughout(things: Things, statement: Expr, region: Expr) -> Expr:
    """A statement "on" a set is for all values of its one letter that can lie there."""
    if statement.kind == "given":
        return statement.with_args(throughout(things, statement.args[0], region), statement.args[1])
    points = (free_letters(statement) & POINTS) - region.letters
    if not points and statement.kind == "chain":
        if found := at_each_point(things, statement, region):
            return found
    if len(points) != 1:
        raise Unreadable("say which letter lies in this set", region)
    x = Expr("letter", min(points))
    return under([condition("for", x, lying_in(x, region), text="all")], statement)
