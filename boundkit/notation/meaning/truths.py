"""Relations, events, quantified statements, and the properties that prose states."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    items,
    name_of,
    operation,
    relation,
    spanning,
    unbracketed,
    walk,
)
from boundkit.notation.meaning import binders, calculus, limits, products
from boundkit.notation.meaning.collections import conjunction, member, optimisers
from boundkit.notation.meaning.faults import Meaningless, Unreadable
from boundkit.notation.meaning.patterns import integers, progression, successor
from boundkit.notation.meaning.properties import each, perpendicular, quality
from boundkit.notation.meaning.statements import CONNECTIVES
from boundkit.notation.meaning.vocabulary import ORDER, complemented
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import statements
from boundkit.objects.binding import at, is_random
from boundkit.objects.nodes import RELATIONS, TRUE, ZERO, Node, everything, node, zero
from boundkit.objects.sorts import REAL, TRUTH

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

DEFINING = (":=", "=:")
_IF = frozenset(["if", "for", "when", "and"])
_DENIALS = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_OTHERWISE = frozenset(["otherwise", "else"])
_SEMIDEFINITE = {"⪯": "semidefinite", "⪰": "semidefinite", "≺": "definite", "≻": "definite"}


def truth(reading: Reading, expr: Expr) -> Node:
    expr = unbracketed(expr)
    if expr.kind == "chain":
        return _chain(reading, expr)
    if expr.kind == "quality":
        return quality(reading, expr)
    if expr.kind == "all of":
        return conjunction(*map(reading.truth, expr.args))
    if expr.kind in CONNECTIVES:
        return _connected(reading, expr)
    if expr.kind == "tending":
        return _asymptotic(reading, expr)
    if expr.kind in binders.QUANTIFIERS:
        body, *conditions = expr.args
        if expr.text:
            return binders.bound(
                reading, expr.kind, expr.text.split(), conditions, body, reading.truth
            )
        guard = conjunction(*map(reading.truth, conditions))
        return reading.truth(body) if guard is TRUE else node("implies", guard, reading.truth(body))
    if expr.kind == "listing":
        return _listed_events(reading, expr)
    if expr.kind == "loose":
        return _combined_events(reading, expr)
    if inner := complemented(expr):
        return node("not", reading.event(inner))
    if expr.kind == "big" or reading.vocabulary.key(expr):
        if (event := reading.term(expr)).sort == TRUTH:
            return event
    raise Unreadable("this is not a statement", expr)


def _connected(reading: Reading, expr: Expr) -> Node:
    """A statement with "not", "or" or "if".

    Of random things it is refused, since it may be meant of each outcome or of what holds surely.
    """
    parts = [reading.truth(part) for part in expr.args]
    if expr.kind == "if":
        parts.reverse()
    if any(map(is_random, parts[:1] if expr.kind == "if" else parts)):
        raise Unreadable("this may be meant of each outcome or of all; write it with P(...)", expr)
    if TRUE in parts and expr.kind != "if":
        raise Unreadable("what sort of thing this is cannot be denied", expr)
    if expr.kind == "not" and parts[0].op in _DENIALS:
        return node(_DENIALS[parts[0].op], *parts[0].args)
    return node(CONNECTIVES[expr.kind], *parts)


def _combined_events(reading: Reading, loose: Expr) -> Node:
    signs = {sign.text for sign in loose.args[1::2]}
    parts = [reading.event(part) for part in loose.args[::2]]
    if signs == {"∖"} and len(parts) == 2:
        return node("and", parts[0], node("not", parts[1]))
    if signs in ({"∩"}, {"∧"}, {"∪"}, {"∨"}):
        return node("and" if signs <= {"∩", "∧"} else "or", *parts)
    raise Unreadable("add brackets, to show what each sign applies to", loose)


def _listed_events(reading: Reading, listing: Expr) -> Node:
    """`A, B`, `A or B`, and `∃ i ∈ S : A`."""
    said = [part.strip().lower() if isinstance(part, str) else part for part in statements(listing)]
    parts = [part for part in said if isinstance(part, Expr)]
    words = [part for part in said if isinstance(part, str)]
    if said[0] in ("all", "exists") and len(parts) == 2 and words[1:] in ([":"], [","]):
        names = sorted(heads.bound_letters(parts[0]))
        conditions = parts[:1] if parts[0].kind == "chain" else []
        op = "forall" if said[0] == "all" else "exists"
        if names:
            return binders.bound(
                reading, op, names, conditions, parts[1], reading.event, stated=False
            )
    if len(words) == len(parts) - 1 and (set(words) <= {",", "and"} or set(words) == {"or"}):
        return node("or" if "or" in words else "and", *map(reading.event, parts))
    raise Unreadable("this event is not in the notation", listing)


def _chain(reading: Reading, chain: Expr) -> Node:
    sides, signs = list(chain.args[::2]), [sign.text for sign in chain.args[1::2]]
    if signs == [":", "→"]:
        return _values_of_function(reading, sides[0], sides[2])
    if signs == ["="] and (run := progression(items(sides[1]))) and run.member == run.index:
        sides, signs = [sides[0], integers(run.low, run.high)], ["∈"]
    elif signs == ["="] and len(items(sides[0])) == 1 < len(items(sides[1])):  # either value
        sides, signs = [sides[0], spanning("bracket", "\\{ \\}", [sides[1]])], ["∈"]
    if DOTS in sides:
        return _chain_with_dots(reading, sides, signs)
    return conjunction(*map(lambda *link: _link(reading, *link), sides, signs, sides[1:]))


def _values_of_function(reading: Reading, functions: Expr, values: Expr) -> Node:
    """What f : A → B says of f's values."""

    def takes_them(head: Expr) -> Node:
        value, x, domain = calculus.mapping(reading, head).args
        if domain.op == "symbol" and not reading.strict:  # a paper takes it nowhere else
            domain = everything(x.sort)
        target = reading.collection(values, value.sort)
        if member(value, target) is TRUE or target.op == "symbol":
            return TRUE
        return node("forall", member(value, target), x, domain)

    return each(reading, functions, takes_them)


def _chain_with_dots(reading: Reading, sides: Sequence[Expr], signs: Sequence[str]) -> Node:
    """a_1 >= a_2 >= ... >= a_n, perhaps with other terms at its ends."""
    place = sides.index(DOTS)
    for start in range(place):
        run = progression(sides[start : place + 2])
        if run and len(set(signs[start : place + 1])) == 1 and DOTS not in sides[place + 1 :]:
            last = run.high
            if not last.is_sign("∞"):
                last = operation("sub", last, Expr("number", "1"))
            left, right = run.member, run.at(successor(run.index))
            if run.descends:
                left, right = right, left
            step = relation(left, signs[start], right)
            within = relation(run.index, "∈", integers(run.low, last))
            ends = [n for n in range(len(signs)) if not start <= n <= place]
            return conjunction(
                reading.truth(Expr("forall", run.index.text, (step, within))),
                *(_link(reading, sides[n], signs[n], sides[n + 1]) for n in ends),
            )
    raise Unreadable("it is not clear what the dots stand for", sides[place])


def _link(reading: Reading, left: Expr, sign: str, right: Expr) -> Node:
    if sign in ("∈", "∉"):

        def placed(subject: Expr) -> Node:
            inside = _membership(reading, subject, right)
            return inside if sign == "∈" else node("not", inside)

        return each(reading, left, placed)
    if sign.startswith("labelled"):
        raise Meaningless("the label on this sign may be a condition, or make it another relation")
    if sign not in (*RELATIONS, *DEFINING, *_SEMIDEFINITE, "⊆", r"\perp"):
        raise Meaningless(f"{sign} is not a relation that can be checked")
    return each(
        reading, left, lambda a: each(reading, right, lambda b: _related(reading, a, sign, b))
    )


def _membership(reading: Reading, subject: Expr, target: Expr) -> Node:
    x = reading.term(subject)
    if target.kind == "call" and heads.spelled(target.args[0]) in ("partial", "∂"):
        return calculus.is_subgradient(reading, x, target)
    if x is ZERO and (sort := reading.sort_of(f"{reading.vocabulary.key(target)}#0")).linear:
        x = zero(sort)
    return member(x, reading.collection(target, x.sort))


def _pointwise(reading: Reading, left: Expr, sign: str, right: Expr) -> Node:
    """f >= 0 and f <= g hold at each point of f's domain."""
    value, x, domain = calculus.mapping(reading, left).args
    both = reading.vocabulary.key(right) in reading.vocabulary.functions
    other = at(calculus.mapping(reading, right), x) if both else reading.term(right)
    return node("forall", node(sign, value, other), x, domain)


def _by_cases(reading: Reading, left: Expr, sign: str, cases: Expr) -> Node:
    """Each row under its condition; "otherwise" is that of no row before it."""
    conditions: list[Node] = []
    rows = []
    for row in cases.args:
        said = statements(row.args[-1]) if len(row.args) == 2 else []
        words = {part.strip(" .,;").lower() for part in said if isinstance(part, str)} - {""}
        stated = [part for part in said if isinstance(part, Expr)]
        if stated and words <= _IF and all(part.kind == "chain" for part in stated):
            conditions.append(conjunction(*map(reading.truth, stated)))
        elif conditions and not stated and words and words <= _OTHERWISE:
            conditions.append(conjunction(*(node("not", earlier) for earlier in conditions)))
        else:
            raise Unreadable("it is not clear when this case holds", row)
        rows.append(node("implies", conditions[-1], _related(reading, left, sign, row.args[0])))
    return conjunction(*rows)


def _related(reading: Reading, left: Expr, sign: str, right: Expr) -> Node:
    if right.kind == "environment" and right.text == "cases" and right.args and not reading.strict:
        with suppress(Unreadable):  # or else the whole is an unknown quantity
            return _by_cases(reading, left, sign, right)
    if right.kind == "big" and heads.big_operator(right.args[0]) in ("argmin", "argmax"):
        if sign in ("=", ":=") and reading.vocabulary.key(left):
            return member(reading.term(left), optimisers(reading, right))
    if sign == r"\perp":
        return perpendicular(reading.term(left), reading.term(right))
    is_function = reading.strict or (left.text in reading.vocabulary.domains and not reading.point)
    if is_function and sign in ORDER and left.kind == "letter":
        if left.text in reading.vocabulary.functions and left.text not in reading.bound:
            return _pointwise(reading, left, sign, right)
    if sign == "⊆":
        if reading.vocabulary.known(f"{reading.vocabulary.key(left)}#0") in ("vector", "matrix"):
            return TRUE
        if reading.strict and reading.inference.kind(left) == "set":
            return node("subset", *(reading.collection(side, REAL) for side in (left, right)))
        return node("implies", reading.truth(left), reading.truth(right))
    if sign == "=" and left.kind == "big" and heads.big_operator(left.args[0]) == "lim":
        return node("=", reading.real(left), binders.end_point(reading, right))
    if _is_infinite(left) or _is_infinite(right):
        raise Meaningless("it says only that something is finite, or is not")
    (a, a_is_row), (b, b_is_row) = reading.array(left), reading.array(right)
    a, b = products.alike(a, b)
    if a_is_row != b_is_row and "zero" not in (a.op, b.op):
        raise Unreadable("a row and a column cannot be compared")
    if sign in _SEMIDEFINITE:
        small, large = (a, b) if sign in "⪯≺" else (b, a)
        return node(_SEMIDEFINITE[sign], large if small.op == "zero" else large - small)
    return node("=" if sign in DEFINING else sign, a, b)


def _is_infinite(side: Expr) -> bool:
    return (side.args[0] if side.text == "neg" and side.args else side).is_sign("∞")


def order_term(side: Expr) -> tuple[Expr, Expr]:
    """The g and the call of `g + O(h)`; the call is `EMPTY` if the side does not end so."""
    if heads.is_order_term(side) and heads.asymptotic(side.args[0]):
        return EMPTY, side
    if side.kind == "operation" and side.text == "add":
        rest, order = order_term(side.args[1])
        if not rest:
            return side.args[0], order
    return side, EMPTY


def has_order_term(expr: Expr) -> bool:
    return any(map(heads.is_order_term, walk(expr)))


def _asymptotic(reading: Reading, expr: Expr) -> Node:
    """`f = g + O(h)` as a letter tends to a point, uniformly in the letters that follow."""
    link, tends, *uniform = expr.args
    left, sign, right = link.args
    main, order = order_term(right)
    if sign.text != "=" or not order or has_order_term(left):
        raise Meaningless("asymptotic notation hides a constant", link)
    counts = limits.takes_integers(reading, name_of(tends.args[0]) or "", link)
    x, domain, point = limits.approach(reading, tends, counts=counts)
    with reading.binding(x.symbol.name, x, link):
        rest = reading.real(left) - reading.real(main) if main else reading.real(left)
        size = reading.real(order.args[1])
    if x.symbol not in rest.free:
        raise Meaningless(f"it is not clear what depends on {x}", link)
    functions = (node("mapping", body, x, domain) for body in (rest, size))
    op = heads.asymptotic(order.args[0]) or ""
    return node(op, *functions, point, *map(reading.real, uniform))
