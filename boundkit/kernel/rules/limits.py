"""Limits, one small step at a time. They are taken along the goal's conditions: see `Tends`."""

from __future__ import annotations

from boundkit.kernel.calculus import continuity, derivative, smoothness
from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.functions import FUNCTIONS
from boundkit.kernel.goals import Goal, Prop, Tends, above, below, defined, in_order, relate
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import BINDERS, INFINITIES, MINUS_OO, OO, ZERO, Term, app, substitute


def _arrives(goal: Goal, value: Term) -> list[Goal]:
    """The premises for the goal's limit to be this value."""
    limit = goal.tends.limit
    if limit in INFINITIES or value in INFINITIES:
        require(limit is value, "the limit is another")
        return []
    return [goal.to(defined(value) if value is limit else relate(value, "=", limit))]


def continuous(goal: Goal) -> list[Goal]:
    """Conclude that a term tends to its value at the point.

    Premises: it is defined on the way and at the point, and continuous there within its domain.
    A composition of functions that are continuous within their domains is so too.
    """
    term, x, point, _ = goal.tends
    if term is x:
        return _arrives(goal, point)
    require(x.name not in term.free or point not in INFINITIES, "there is no value at infinity")
    at = {x.name: point}
    needs = [defined(term), *(p.substitute(at) for p in continuity(term, x))]
    return [*map(goal.to, needs), *_arrives(goal, substitute(term, at))]


def _opposite(limit: Term) -> Term:
    return {OO: MINUS_OO, MINUS_OO: OO}.get(limit, -limit)


def combination(term: Term, x: Term, limits: tuple[Term, ...], up: bool) -> tuple[Term, list[Prop]]:
    """The limit of a term from those of its arguments, and what must hold for that.

    `up` says whether an infinite limit is oo or -oo, where that depends on a sign.
    """
    op, a, b = term.op, limits[0], limits[-1]
    infinity = OO if up else MINUS_OO
    f = FUNCTIONS.get(op)
    if op == "neg":
        return _opposite(a), []
    if op == "sub":
        op, b = "add", _opposite(b)
    if op == "div" and b is ZERO and a is not ZERO:
        # The sign of the quotient is asked for outright, and its size grows.
        return infinity, [Prop(">", term if up else -term), *_nonzero(a)]
    if op == "pow" and x.name in term.args[1].free:
        require(a not in INFINITIES and b not in INFINITIES, "write the power with exp and log")
        return a**b, [Prop(">", a)]  # 0^0 is defined, but no limit
    if f and f.ends and f.ends[0] in INFINITIES and a is f.start and a not in INFINITIES:
        return f.ends[0], [relate(term.args[0], ">", a)]
    if a not in INFINITIES and b not in INFINITIES:
        require(not (f and f.jumps), f"{op} may jump")
        return (a + b if op == "add" else app(op, *limits)), []
    if op == "add":
        require({a, b} != set(INFINITIES), "oo - oo has no value")
        return a if a in INFINITIES else b, []
    if op == "div" and a not in INFINITIES:
        return ZERO, []
    if op == "mul" or (op == "div" and b not in INFINITIES):
        finite = [t for t in (a, b) if t not in INFINITIES]
        positive = [a, b].count(MINUS_OO) % 2 == 0
        if not finite:
            return OO if positive else MINUS_OO, []
        return infinity, [Prop(">", finite[0] if positive == up else -finite[0])]
    if op == "pow" and b not in INFINITIES:
        power = rational(b)
        require(a is OO or (power is not None and power.denominator == 1), "the sign is unknown")
        odd = a is MINUS_OO and power is not None and power % 2 == 1
        if not up:
            return ZERO, [Prop(">", -b)]
        return MINUS_OO if odd else OO, [Prop(">", b)]
    if f and f.fades and a not in INFINITIES and b is OO:
        return ZERO, []
    if f and f.ends and (a is OO or a is f.start):
        at_start, at_infinity = f.ends
        return at_infinity if a is OO else at_start, []
    raise Rejected(f"the limit of this {op} does not follow from those of its parts")


def _nonzero(limit: Term) -> list[Prop]:
    return [] if limit in INFINITIES else [Prop("!=", limit)]


def combine(goal: Goal, *, limits: tuple[Term, ...], up: bool) -> list[Goal]:
    """From the limits of a term's arguments, conclude its own.

    Premises: the term and a finite result are defined, and the signs that `combination` asks for.
    Finite limits pass through an operation that is continuous within its domain. Infinite ones
    follow extended arithmetic and the table's `ends` and `fades`.
    """
    term, x, point, _ = goal.tends
    require(
        term.op not in BINDERS and len(limits) == len(term.args) > 0, "give a limit for each part"
    )
    require(not any(x.name in limit.free for limit in limits), "a limit must not depend on x")
    value, needs = combination(term, x, limits, up)
    parts = [goal.to(Tends(arg, x, point, to)) for arg, to in zip(term.args, limits, strict=True)]
    return [*parts, *map(goal.to, [defined(term), *needs]), *_arrives(goal, value)]


def squeeze(goal: Goal, *, lower: Term | None, upper: Term | None) -> list[Goal]:
    """From bounds with the same limit, conclude that limit. One bound is enough at infinity.

    Premises: the term lies between the bounds at every admissible point, so along every sequence.
    """
    tends = goal.tends
    require(lower or tends.limit is MINUS_OO, "a lower bound is needed")
    require(upper or tends.limit is OO, "an upper bound is needed")
    premises: list[Prop | Tends] = []
    for bound, relation in ((lower, ">="), (upper, "<=")):
        if bound:
            premises += [relate(tends.term, relation, bound), tends._replace(term=bound)]
    return [*map(goal.to, premises)]


def near(goal: Goal, *, low: Term, high: Term) -> list[Goal]:
    """From the limit along low < x < high, conclude the limit.

    Premises: the point lies strictly between the two, so a sequence ends up between them too.
    """
    _, x, point, _ = goal.tends
    require(x.name not in low.free | high.free, "the ends must not move with x")
    order = [] if low is MINUS_OO else in_order(low, point)
    order += [] if high is OO else in_order(point, high)
    return [*map(goal.to, order), goal.given(*above(x, low), *below(x, high))]


def lhopital(goal: Goal, *, low: Term, high: Term, size: Term) -> list[Goal]:
    """From the limit of n'/d' along a segment that ends at the point, conclude that of n/d.

    Premises: x lies in the open segment; on all of it n/d is defined, n and d are smooth and d' is
    not 0; and d tends to `size`, which is infinite, or is exactly 0, as the limit of n then is.
    These are the hypotheses of l'Hôpital's theorem, which like `monotone` needs a whole segment.
    """
    term, x, point, limit = goal.tends
    require(term.op == "div" and (size is ZERO or size in INFINITIES), "this is no 0/0 or */oo")
    require(point in (low, high) and x.name not in low.free | high.free, "the segment is misplaced")
    n, d = term.args
    ends = [*above(x, low), *below(x, high)]
    premises: list[Prop | Tends] = [defined(term), *smoothness(term, x), Tends(d, x, point, size)]
    if size is ZERO:
        premises.append(Tends(n, x, point, ZERO))
    quotient = derivative(n, x) / derivative(d, x)
    premises += [defined(quotient), Tends(quotient, x, point, limit)]
    return [*map(goal.to, ends), *map(goal.without(x).given(*ends).to, premises)]
