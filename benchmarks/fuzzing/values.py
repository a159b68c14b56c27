"""Trials that compare enclosures, derivatives, normal forms and facts with mpmath."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from flint import arb, ctx

from boundkit.kernel.calculus import derivative, smoothness
from boundkit.kernel.context import Context
from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import FALSE, KINDS, Goal, Prop, defined
from boundkit.kernel.intervals import INF, MINUS_INF, Interval, ball
from boundkit.kernel.laws import Algebra
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules.enclose import Box, Cell
from boundkit.kernel.terms import PI, Term, num, subterms, var
from fuzzing import Unsound, terms
from fuzzing.oracle import Point, Undefined, Unsure, holds, mp, real, tolerance, value

WIDTHS = [*map(Fraction, ["0", "0", "1/1000", "1/8", "1/2", "1", "2", "7"])]


def _real(end: arb) -> object:
    if not end.is_finite():
        return mp.inf if end > 0 else -mp.inf
    return mp.mpf(tuple(map(int, end.man_exp())))


def require_within(span: Interval, term: Term, at: Point, how: str) -> None:
    x = value(term, at)
    margin = tolerance(term) * (1 + abs(real(x)))
    exact = span.lo.is_exact() and span.hi.is_exact() and span.lo < INF and span.hi > MINUS_INF
    inside = exact and _real(span.lo) <= real(x) + margin and real(x) - margin <= _real(span.hi)
    if not inside or (span.nonzero and isinstance(x, Fraction) and x == 0):
        raise Unsound(f"{how} {span} misses {term} = {float(x)} at {at}")


def box_around(rng: Random, at: Point, unbounded: float) -> Box:
    def side(x: Fraction) -> Interval:
        lo = MINUS_INF if rng.random() < unbounded else ball(x - rng.choice(WIDTHS)).lower()
        hi = INF if rng.random() < unbounded else ball(x + rng.choice(WIDTHS)).upper()
        return Interval(lo, hi, x != 0 and rng.random() < 0.4)

    return {name: side(x) for name, x in at.items()}


def _precision(rng: Random) -> int:
    return rng.choice([2, 5, 12, 30, 53, 64, 64, 100])


def ranges(rng: Random) -> int:
    """Interval enclosures of a term and its parts, over a box."""
    at = terms.point(rng)
    term = terms.defined_term(rng, rng.randint(1, 4), at)
    with ctx.workprec(_precision(rng)):
        spans = Ranges(box := box_around(rng, at, 0.15))
        parts = [part for part in subterms(term) if part.args]
        for part in parts:
            require_within(spans(part), part, at, f"on {box} the range")
    return len(parts)


def quadratures(rng: Random) -> int:
    """Sums, products and integrals that are worked out in full."""
    at = terms.point(rng)
    term = terms.binder(rng, 3, (terms.X, terms.Y), rng.choice(["integral", "integral", "sum"]))
    if not holds(defined(term), at):
        return 0
    with ctx.workprec(rng.choice([4, 8, 12])):
        box = box_around(rng, at, 0)
    with ctx.workprec(rng.choice([6, 12])):
        require_within(Ranges(box, thorough=True)(term), term, at, f"on {box} the range")
    return 1


def contexts(rng: Random) -> int:
    """What is evident from conditions is true at a point that meets them."""
    at = terms.point(rng)
    conditions = terms.conditions(rng, at)
    known = Context(conditions, _precision(rng))
    parts = [*subterms(terms.term(rng, 3), *(p.term for p in known.signs))]
    where = f"given {Goal(conditions, FALSE)},"
    for part in parts:
        if holds(defined(part), at):
            require_within(known.range(part), part, at, f"{where} the range")
        for prop in (Prop(kind, part) for kind in KINDS):
            if known.shows(prop) and not holds(prop, at):
                raise Unsound(f"{where} {prop} is not evident: see {at}")
    return sum(bool(part.args) for part in parts)


def taylor_forms(rng: Random) -> int:
    """Taylor and mean-value forms enclose, and a term is no greater on its least face."""
    at = terms.point(rng)
    term = terms.defined_term(rng, rng.randint(1, 3), at, binders=0)
    with ctx.workprec(_precision(rng)):
        cell = Cell(Goal(frozenset(), Prop(">", term)), box_around(rng, at, 0.03))
        forms = [cell.taylor(name, rng.choice([1, 2, 3, 6, 11])) for name in sorted(term.free)]
        if slopes := cell.slopes():
            forms.append(cell.mean_value(slopes))
            least = cell.least_face(slopes).ranges(term).lo
            forms.append(Interval(least, INF))
    for form in forms:
        require_within(form, term, at, f"on {cell.box} the form")
    return sum(form.lo.is_finite() for form in forms)


def polynomials(rng: Random) -> int:
    """A long polynomial in three variables, which a cell encloses in its own way."""
    at = terms.point(rng, "xyz")
    parts = [*map(var, "xyzxyz"), PI, num(terms.number(rng))]
    while len(parts) > 1:
        a, b = (parts.pop(rng.randrange(len(parts))) for _ in range(2))
        parts.append(rng.choice([a + b, a - b, a * b, a**2 - b]))
    with ctx.workprec(_precision(rng)):
        cell = Cell(Goal(frozenset(), FALSE), box_around(rng, at, 0.03))
        require_within(cell.ranges(parts[0]), parts[0], at, f"on {cell.box} the range")
    return 1


def derivatives(rng: Random) -> int:
    """Where a term is defined and smooth, its derivative is its difference quotient."""
    at = terms.point(rng)
    term, x = terms.defined_term(rng, rng.randint(1, 4), at, binders=0.06), var("x")
    if "x" not in term.free or not all(holds(need, at) for need in smoothness(term, x)):
        return 0
    step = Fraction(1, 10 ** (5 if tolerance(term) > 1e-20 else 25))
    try:
        slope = real(value(derivative(term, x), at))
        left, middle, right = (
            real(value(term, at | {"x": at["x"] + k * step})) for k in (-1, 0, 1)
        )
    except Undefined as error:
        raise Unsound(f"{term} is not smooth at {at}") from error
    if abs(slope) > 1e6:
        raise Unsure
    for quotient in ((right - middle) / real(step), (middle - left) / real(step)):
        if abs(quotient - slope) > real(step) ** 0.4 * (1 + abs(slope) + abs(middle)):
            raise Unsound(f"the slope of {term} at {at} is {float(quotient)}, not {float(slope)}")
    return 1


def normal_forms(rng: Random) -> int:
    """A normal form has its term's value, whichever true signs the laws are told of."""
    at, told = terms.point(rng), rng.choice([0, 0.5, 1])
    term = terms.defined_term(rng, rng.randint(2, 4), at, binders=0.05)

    def is_true(prop: Prop) -> bool:
        if not holds(defined(prop.term), at):
            raise Unsound(f"in {term} the laws ask about {prop.term}, undefined at {at}")
        return (prop.term.op == "num" or rng.random() < told) and holds(prop, at)

    algebra = Algebra(is_true)
    try:
        form = algebra.term(algebra.on_circle(algebra.normal(term)))
    except Rejected as error:
        if " 0" in f" {error}":  # what is defined has no division by 0, nor its logarithm
            raise Unsound(f"{term} at {at}: {error}") from error
        raise
    for zero in (term - form, *map(algebra.polynomial_term, algebra.relations)):
        if not all(holds(defined(t), at) for t in (zero, *algebra.atoms)):
            raise Unsound(f"the normal form {form} of {term} is undefined at {at}")
        size = max(abs(real(value(part, at))) for part in subterms(zero))
        if abs(real(value(zero, at))) > tolerance(term) * (1 + size):
            if size > 1e12:
                raise Unsure
            raise Unsound(f"in the normal form of {term}, {zero} is not 0 at {at}")
    return 1
