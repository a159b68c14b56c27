"""When a term is defined, and what membership of a set means.

A statement is true only where it is defined. "And", "or" and "implies" are read from the left, so
that `x != 0 and 1/x > 1` is false at 0, and not undefined.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from boundkit.kernel.errors import require
from boundkit.kernel.functions import domain
from boundkit.kernel.terms import ARITY, app, var
from boundkit.objects.binding import (
    BINDS_OUTCOME,
    CACHED,
    CONDITIONAL,
    INFINITIES,
    at,
    at_most,
    below,
    bind,
    equal,
    finiteness,
    is_random,
)
from boundkit.objects.lemmas import from_kernel
from boundkit.objects.nodes import FALSE, MINUS_OO, OO, TRUE, Node, node
from boundkit.objects.sorts import BINDER_RULES, REAL, TRUTH

INTERVALS = ("range", "closed_interval", "between")
EXTREMES = ("maximum", "minimum", "sup", "inf")
# These look at a function only near a point, so it need not be defined on all its domain.
LOCAL = ("derivative", "gradient", "limit", "big_o", "little_o", "big_omega", "big_theta")
_TOTAL = ("add", "sub", "mul", "neg")


def rational(term: Node) -> Fraction | None:
    """The value of a number such as 2, -1 or 1/2."""
    if term.op == "number":
        return term.value
    if term.op == "neg" and (value := rational(term.args[0])) is not None:
        return -value
    if term.op == "div" and (top := rational(term.args[0])) and (bottom := rational(term.args[1])):
        return top / bottom
    return None


def _scalar_conditions(term: Node) -> list[Node]:
    """By the kernel's table of domains."""
    if term.op == "div":
        return [] if rational(term.args[1]) else [node("!=", term.args[1], 0)]
    if term.op == "pow":
        base, power = term.args[0], rational(term.args[1])
        if base.op == "e" or (rational(base) or 0) > 0:
            return []
        if power is not None and power.denominator == 1:
            return [] if power >= 0 else [node("!=", base, 0)]
        if power is not None:
            return [node(">=" if power > 0 else ">", base, 0)]
    values = {f"x{place}": arg for place, arg in enumerate(term.args)}
    cases = []
    for case in domain(app(term.op, *map(var, values))):
        sides = [(kind, from_kernel(side, values)) for kind, side in case]
        cases.append([node(k, s) if k == "integer" else node(k, s, 0) for k, s in sides])
    if len(cases) == 1:
        return cases[0]
    return [node("or", *(node("and", *case) if len(case) > 1 else case[0] for case in cases))]


def _leaves(array: Node) -> set[str]:
    """The kinds of vector and matrix from which this one is made."""
    parts = [a for a in array.args if a.sort.kind in ("vector", "matrix") and array.op != "symbol"]
    return set().union(*map(_leaves, parts)) if parts else {array.op}


def require_sizes(term: Node) -> None:
    """A number made of an I of unstated size could be one thing here, and another there."""
    if term.sort == REAL and term.op not in ("symbol", "entry"):
        unsized = [a for a in term.args if a.sort.kind == "matrix" and None in a.sort.sizes]
        made_of_i = any(_leaves(a) - {"zero"} == {"identity"} for a in unsized)
        require(not made_of_i, "this depends on the size of I, which is not stated")


def _own_conditions(term: Node) -> list[Node]:
    """What the operation needs, once its arguments are defined."""
    op, args = term.op, term.args
    require(op != "oo", "oo can only be the end of a range")
    require(op not in LOCAL or len(args) <= 3, "a bound that is uniform in a variable binds it")
    require_sizes(term)
    if op in ARITY and op not in (*BINDER_RULES, *_TOTAL):
        return _scalar_conditions(term)
    if op in ("sum", "product", "size"):
        finite = finiteness(args[-1])
        return [node("has_value", term)] if finite is None else finite
    if op in ("integral", *EXTREMES, *LOCAL):
        return [node("has_value", term)]
    if op == "inverse":
        return [node("invertible", args[0])]
    if op in ("lambda_max", "lambda_min"):
        return [equal(node("transpose", args[0]), args[0])]
    if op == "p_norm" and args[1] is not OO and not (rational(args[1]) or 0) >= 1:
        return [node(">=", args[1], 1)]
    if op == "projection":
        return [node("convex_set", args[1])]
    if op in CONDITIONAL and args[1].sort == TRUTH:
        return [node("!=", node("probability", args[1]), 0)]
    return []


def _argument_conditions(term: Node) -> Iterator[Node]:
    op, args = term.op, term.args
    if op == "has_value":
        yield from _argument_conditions(args[0])
    elif op in BINDER_RULES:
        yield from conditions(args[2])
        yield from (node("forall", c, *args[1:]) for c in conditions(args[0]))
    elif op in ("and", "or", "implies"):
        for place, part in enumerate(args):
            earlier = [node("not", a) if op == "or" else a for a in args[:place]]
            guard = earlier[0] if len(earlier) == 1 else node("and", *earlier)
            yield from (node("implies", guard, c) if earlier else c for c in conditions(part))
    else:
        for arg in _ordinary_arguments(term):
            for c in conditions(arg):
                yield node("surely", c) if op in BINDS_OUTCOME and is_random(c) else c


def _ordinary_arguments(term: Node) -> list[Node]:
    """All but the infinities and the partial functions that this operation takes."""
    op, args = term.op, term.args
    if op in INTERVALS:
        return [end for end, far in zip(args, (MINUS_OO, OO), strict=True) if end is not far]
    if op == "p_norm" and args[1] is OO:
        return [args[0]]
    if op in LOCAL:
        allowed = () if op in ("derivative", "gradient") else INFINITIES
        return [a for a in args if a.op != "mapping" and a not in allowed]
    return list(args)


@lru_cache(maxsize=CACHED)
def conditions(term: Node) -> tuple[Node, ...]:
    """Statements that all hold exactly where the term is defined. Each is defined if the
    earlier ones hold. Raises Rejected for a misplaced infinity."""
    if not term.args and term.op in ARITY and term is not OO:
        return ()
    return tuple(dict.fromkeys([*_argument_conditions(term), *_own_conditions(term)]))


def meaning(statement: Node) -> Node:
    """`x in S` or `subset(A, B)` in plainer terms, as far as the shape of the set allows."""
    if statement.op == "subset":
        small, large = statement.args
        return bind("forall", small, lambda x: node("in", x, large))
    if statement.op != "in":
        return statement
    x, collection = statement.args
    op, parts = collection.op, collection.args
    if op in ("everything", "drawn_from"):
        return TRUE
    if op == "such_that":
        return node("and", node("in", x, parts[2]), at(collection, x))
    if op == "finite_set":
        return node("or", *(equal(x, member) for member in parts))
    if op not in INTERVALS:
        return statement
    order = below if op == "between" else at_most
    low, high = parts
    ends = [order(a, b) for a, b in ((low, x), (x, high)) if a is not MINUS_OO and b is not OO]
    if op == "between" and len(ends) == 2:
        return node("or", node("and", *ends), node("and", below(high, x), below(x, low)))
    return node("and", *([node("integer", x)] if op == "range" else []), *ends)


def conjunction(parts: list[Node]) -> Node:
    kept = list(dict.fromkeys(q for p in parts for q in (p.args if p.op == "and" else [p])))
    if FALSE in kept:
        return FALSE
    return kept[0] if len(kept) == 1 else node("and", *kept)


def disjunction(parts: list[Node]) -> Node:
    kept = list(dict.fromkeys(q for p in parts for q in (p.args if p.op == "or" else [p])))
    if TRUE in kept:
        return TRUE
    return kept[0] if len(kept) == 1 else node("or", *kept)
