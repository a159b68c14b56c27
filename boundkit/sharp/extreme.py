"""Naming what an ascent found: the place of the extreme, and closed forms for its value."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from flint import arb, ctx, fmpq

from boundkit import notation
from boundkit.kernel.terms import BINDERS, MINUS_OO, ONE, OO, E, Term, app, substitute, subterms
from boundkit.numeric.floats import written_value
from boundkit.numeric.numbers import Point, middle, to_fraction
from boundkit.numeric.placing import rational_near
from boundkit.numeric.points.isolate import fold, solutions
from boundkit.numeric.precise import Undefined
from boundkit.numeric.probe import Probe
from boundkit.numeric.short import decimal, rounded
from boundkit.refute import closed_forms, value_at
from boundkit.sharp.ascent import FAR, Ascent
from boundkit.sharp.family import Family, number, slacks

SURELY_FAR = 25.0
FINE_BITS = 2048
LONGEST_FORM = 60  # characters
SHORT_FORM = 9  # only a form this short is believed on the strength of a dozen digits
LONGEST_NAME = SHORT_FORM + 6  # characters of a closed form for a coordinate


@dataclass(frozen=True)
class Extreme:
    """`point` is rounded. The variables in `limits` tend to them; those in `exact` equal them."""

    point: dict[str, Term]
    limits: dict[str, Term]
    exact: dict[str, Term]
    from_below: frozenset[str]  # the variables that tend to the upper end of their range

    def __str__(self) -> str:
        limits = ", ".join(f"{name} → {limit}" for name, limit in sorted(self.limits.items()))
        others = ", ".join(
            f"{name} = {self.exact[name]}" if name in self.exact else f"{name} ≈ {value}"
            for name, value in sorted(self.point.items())
            if name not in self.limits
        )
        if limits:
            return f"approached as {limits}" + (f", with {others}" if others else "")
        return f"reached at {others}"


def locate(ascent: Ascent) -> Extreme | None:
    chart, family = ascent.chart, ascent.family
    level = ascent.value if ascent.value.is_finite() else ascent.critical.guess
    constant = middle(level * ascent.critical.direction)
    place, receding = list(ascent.place), []
    for axis, name in enumerate(chart.spans):
        z, bounded = place[axis], ascent.value.is_finite()
        out = math.copysign(math.inf, z)
        ends = ([*place[:axis], to, *place[axis + 1 :]] for to in (out, -out))
        if bounded and (at_end := next(filter(ascent.keeps, ends), None)):
            place = at_end
        elif not bounded:
            if 2 * abs(z) >= max(map(abs, place)):
                receding.append((name, z))
        elif _recedes(ascent, place, axis, constant):
            receding.append((name, z))
    if (
        constant is None
        or not family.variables
        or not (found := chart.point(place, {family.constant: constant}))
    ):
        return None
    point = {name: rational_near(found[name]) for name in family.variables}
    exact = {name: form for name, x in point.items() if (form := _named(x)) is not None}
    limits = {}
    for name, z in receding:
        if (z > 0 and not all(chart.spans[name])) or not any(chart.spans[name]):
            limits[name] = OO if point[name] > 0 else MINUS_OO
        else:
            low, high = chart.spans[name]
            end = high if z > 0 or not low else low
            x = point[name] if end is None or end.moves else end.near
            limits[name] = _named(x) or _short(x)
    if not limits and exact and not constant_matters(family, point | exact):
        limits = exact  # the claim is an equality there for every constant, as x^2 <= C*x^2 is at 0
    from_below = frozenset(name for name, z in receding if z > 0 or not chart.spans[name].low)
    return Extreme({name: _short(x) for name, x in point.items()}, limits, exact, from_below)


def _recedes(ascent: Ascent, place: list[float], axis: int, constant: fmpq | None) -> bool:
    """Whether a coordinate is on its way to an open end or to infinity.

    The ascent may stop early: tanh(x) is 1 to thirty digits from x = 40 on. But then the slack, in
    high precision, still falls further out.
    """
    z = place[axis]
    beyond, further, far = (
        [*place[:axis], z + math.copysign(step, z), *place[axis + 1 :]]
        for step in (z / 10, 1, SURELY_FAR)
    )
    if abs(z) > SURELY_FAR or (abs(z) > FAR and ascent.keeps(beyond)):
        return True
    if constant is None:
        return False
    points = [
        ascent.chart.point(where, {ascent.family.constant: constant}) for where in (place, further)
    ]
    if not (points[0] and points[1] and ascent.keeps(further) and ascent.keeps(far)):
        return False
    with suppress(Undefined):
        return any(
            Probe(points[1]).value(term, FINE_BITS) < Probe(points[0]).value(term, FINE_BITS)
            for term, _ in slacks(ascent.family.claim.relation)
        )
    return False


def _short(x: fmpq) -> Term:
    return decimal(rounded(to_fraction(x), 6))


def _named(x: fmpq) -> Term | None:
    with ctx.workprec(128):
        ball = arb(x) + arb(0, 1e-10) * (abs(arb(x)) + 1)
    forms = (_as_read(form) for form in closed_forms(ball))
    return next((form for form in forms if len(str(form)) <= LONGEST_NAME), None)


def constant_matters(family: Family, point: Point) -> bool:
    """Whether the claim seems to depend on the constant at the point."""
    if family.moves_conditions:
        return True
    probes = [Probe({**point, family.constant: fmpq(k, 7)}) for k in (3, 11)]
    try:
        return any(
            probe.sign(term) != 0 for probe in probes for term, _ in slacks(family.claim.relation)
        )
    except Undefined:
        return True


def forms(family: Family, value: arb, accuracy: arb, extreme: Extreme | None) -> Iterator[Term]:
    """Closed forms that agree with `value`, by several routes."""
    with ctx.workprec(256):
        fine, coarse = (
            value + value * arb(0, r) for r in (1000 * accuracy, max(100 * accuracy, arb(1e-13)))
        )
        inverse, square = 1 / fine, fine * fine
    yield from map(_as_read, islice(closed_forms(fine), 1))
    for form in islice(closed_forms(inverse), 1):
        yield _as_read(form.args[1] / form.args[0] if form.op == "div" else 1 / form)
    for form in islice(closed_forms(square), 1):
        yield _as_read(app("sqrt", form) if value > 0 else -app("sqrt", form))
    solved = _at_extreme(family, extreme) if extreme else ()
    for form in solved:
        found = value_at(form, {})
        if found is not None and found.overlaps(coarse) and len(str(form)) <= LONGEST_FORM:
            yield _as_read(form)
    yield from (
        form
        for form in map(_as_read, islice(closed_forms(coarse), 1))
        if len(str(form)) <= SHORT_FORM
    )


def attained(family: Family, extreme: Extreme, guess: Term, size: arb) -> Term:
    """The guess at the best value; or else, if the extreme is reached and solving there gives a
    number that is only within `size` of the guess, that one. exp(-1000) is not 0."""
    if extreme.limits or extreme.exact.keys() != extreme.point.keys():
        return guess
    for form in _at_extreme(family, extreme):
        gap = value_at(form - guess, {}, 3)
        if gap is not None and 0 < abs(gap) < size and len(str(form)) <= LONGEST_FORM:
            return _as_read(form)
    return guess


def _at_extreme(family: Family, extreme: Extreme) -> Iterator[Term]:
    """The constant solved for, at the extreme point."""
    point = extreme.exact | extreme.limits
    for term, _ in slacks(family.claim.relation):
        roots = solutions(term, family.constant) if family.constant in term.free else None
        for root in (substitute(general, point) for general in roots or ()):
            if not root.free and not any(t.op in (*BINDERS, "oo") for t in subterms(root)):
                yield min(_folded(root), root, key=lambda form: len(str(form)))


def _folded(term: Term) -> Term:
    """A closed term with its rational parts worked out."""
    try:
        value = Probe({}).value(term, 512, snap=True)
    except Undefined:
        return term
    if isinstance(value, fmpq):
        return number(to_fraction(value))
    args = [_folded(arg) for arg in term.args]
    if term.op == "exp" and args[0] is ONE:
        return E
    return (
        fold(term.op, *args)
        if term.op in ("add", "sub", "mul", "div", "pow")
        else app(term.op, *args)
    )


def _as_read(form: Term) -> Term:
    """The tree that the parser makes of the form's text, so that the text stands for it exactly."""
    value = written_value(form)
    return number(value) if value is not None else notation.parse_term(str(form))
