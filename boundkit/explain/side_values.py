"""The two sides of a link at a point, with digits enough to tell them apart."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from flint import arb, ctx, fmpq

from boundkit.kernel.claims import Chain
from boundkit.kernel.errors import Rejected
from boundkit.kernel.intervals import ball
from boundkit.kernel.terms import Term, num, substitute
from boundkit.kernel.work import MS, OutOfWork, work_left, work_limit
from boundkit.numeric.numbers import to_fraction
from boundkit.numeric.precise import Scope, Undefined
from boundkit.prover.digits import enclosure
from boundkit.prover.kinds import has_binder
from boundkit.refute import value_at

FEWEST_DIGITS, MOST_DIGITS = 6, 120
SHORT = 16  # characters of an exact value
MOST_WORK = 500 * MS
# What the failure of `left relation right` says of the right side.
FAILING = {
    "<=": "slightly less",
    ">=": "slightly greater",
    "<": "no greater",
    ">": "no less",
    "=": "slightly different",
    "!=": "the same",
}


def sides(link: Chain, point: Mapping[str, Term]) -> tuple[str, str]:
    """The sides of a link that fails at the point: exact if short, and otherwise rounded."""
    left, right = (substitute(term, point) for term in link.terms)
    relation, gap = link.relations[0], None
    a = b = arb.nan()
    with suppress(OutOfWork, Rejected), work_limit(MOST_WORK):
        for a, b in _ever_closer(left, right, may_tie=relation in ("<", ">", "!=")):
            if a.is_finite() and b.is_finite() and not a.overlaps(b):
                gap = b - a
                if texts := _apart(left, a, right, b):
                    return texts
    first, second = _text(left, a, FEWEST_DIGITS), _text(right, b, FEWEST_DIGITS)
    if gap is not None:
        return first, f"{'greater' if gap > 0 else 'less'} by {_decimal(abs(gap), 3)}"
    if not (a.is_finite() and b.is_finite()):
        return first, second
    if relation in ("<", ">", "!=") and min(_accuracy(a), _accuracy(b)) >= FEWEST_DIGITS:
        return first, second
    return first, FAILING[relation]


def _ever_closer(left: Term, right: Term, *, may_tie: bool) -> Iterator[tuple[arb, arb]]:
    """Balls around both values. Sides that may be equal are not pursued as far."""
    binders = has_binder(left) or has_binder(right)
    for digits in (20, 50, 130) if may_tie or binders else (20, 50, 130, 500, 1900):
        a, b = (_value(term, digits) for term in (left, right))
        yield a, b
        if binders:  # doubles were not enough
            yield _enclosed(left, a, digits), _enclosed(right, b, digits)


def _value(term: Term, digits: int) -> arb:
    value = value_at(term, {}, digits)
    return arb.nan() if value is None else value


def _enclosed(term: Term, known: arb, digits: int) -> arb:
    if _accuracy(known) >= digits - 2 or not (ends := enclosure(term, digits, work_left() / 2)):
        return known
    with ctx.workprec(4 * digits + 30):
        found = ball(ends[0]).union(ball(ends[1]))
    return known if found.rad() >= known.rad() else found


def _accuracy(value: arb) -> int:
    """The significant digits that the ball fixes; a narrow one around 0 passes for 0."""
    if value.is_exact() or (value.contains(0) and value.rad() < 1e-100):
        return MOST_DIGITS
    return max(min(3 * value.rel_accuracy_bits() // 10 - 1, MOST_DIGITS), 0)


def _apart(left: Term, a: arb, right: Term, b: arb) -> tuple[str, str] | None:
    """Texts that show two digits of the difference, or one if the balls hold no more."""
    with ctx.workprec(64):
        ratio = max(a.abs_upper(), b.abs_upper()) / (b - a).abs_lower()
        if not ratio < arb(10) ** MOST_DIGITS:
            return None
        shared = int(float(ratio.log()) / 2.302585)
    if min(_accuracy(a), _accuracy(b)) < (shared + 2 if shared else 1):
        return None
    digits = max(shared + 3, FEWEST_DIGITS)
    return _text(left, a, digits), _text(right, b, digits)


def _text(term: Term, value: arb, digits: int) -> str:
    exact = None
    with suppress(Undefined):
        exact = Scope({})(term)
    if isinstance(exact, fmpq):
        text = str(num(to_fraction(exact)))
        if len(text) <= max(SHORT, digits + 2) and "/" not in text:
            return text
        if len(text) <= SHORT // 2 and digits == FEWEST_DIGITS:
            return text
    if not value.is_finite() or not _accuracy(value):
        return str(term)
    text = _decimal(value, min(digits, _accuracy(value)))
    # An exponent of many digits says less than the term itself.
    return str(term) if len(text.partition("e")[2]) > SHORT else text


def _decimal(value: arb, digits: int) -> str:
    if value.contains(0):
        return "0"
    return value.mid().str(digits, radius=False).replace("e+", "e")
