"""The two sides of a link at a point, with digits enough to tell them apart.

Every digit comes from a rigorous enclosure. A side that has none is shown as a term.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress

from flint import arb, ctx, fmpq

from boundkit.kernel.claims import Chain
from boundkit.kernel.context import context
from boundkit.kernel.errors import Rejected
from boundkit.kernel.intervals import ball
from boundkit.kernel.laws import Algebra
from boundkit.kernel.terms import Term, num, substitute
from boundkit.kernel.work import MS, OutOfWork, work_left, work_limit
from boundkit.numeric.numbers import to_fraction
from boundkit.numeric.precise import Undefined
from boundkit.numeric.probe import Probe, first_bits, value_at
from boundkit.prover.classify import has_binder
from boundkit.prover.digits import enclosure

FEWEST_DIGITS, MOST_DIGITS = 6, 120
GAP_DIGITS = 3  # of the difference
SHORT = 16  # characters of an exact value
MOST_WORK = 700 * MS
# The digits that are sought in turn. Sides that may be equal are not pursued as far.
BINDER_DIGITS, TIE_DIGITS, DIGITS = (8, 20, 50, 130), (20, 50, 130), (20, 50, 130, 500, 1900)
# What the failure of `left relation right` says of a right side that agrees to many digits.
APART = {"<=": "slightly less", ">=": "slightly greater", "=": "slightly different"}


def sides(link: Chain, point: Mapping[str, Term]) -> tuple[str, str]:
    """The sides of a link that fails at the point: exact if short, and otherwise rounded."""
    left, right = (substitute(term, point) for term in link.terms)
    relation = link.relations[0]
    a = b = arb.nan()
    with suppress(OutOfWork, Rejected), work_limit(MOST_WORK):
        for a, b in _ever_closer(left, right, may_tie=relation not in APART):
            if texts := _apart(left, a, right, b):
                return texts
    first, second = _text(left, a, FEWEST_DIGITS), _text(right, b, FEWEST_DIGITS)
    if min(_accuracy(a), _accuracy(b)) < FEWEST_DIGITS:
        return first, second
    if (known := min(_accuracy(gap := b - a), GAP_DIGITS)) and not gap.contains(0):
        return first, f"{'greater' if gap > 0 else 'less'} by {_decimal(abs(gap), known)}"
    return first, APART.get(relation, second)


def _ever_closer(left: Term, right: Term, *, may_tie: bool) -> Iterator[tuple[arb, arb]]:
    """Balls around both values."""
    counts = TIE_DIGITS if may_tie else DIGITS
    a = b = arb.nan()
    for digits in BINDER_DIGITS if has_binder(left) or has_binder(right) else counts:
        a, b = _enclosed(left, a, digits), _enclosed(right, b, digits)
        yield a, b


def _enclosed(term: Term, known: arb, digits: int) -> arb:
    if _accuracy(known) >= digits:
        return known
    if not has_binder(term):
        found = value_at(term, {}, digits)
        if found is not None and found.contains(0) and _is_zero(term):
            return arb(0)
    elif ends := enclosure(term, digits, work_left() / 2, replayed=True):
        with ctx.workprec(4 * digits + 30):
            found = ball(ends[0]).union(ball(ends[1]))
    else:
        found = None
    return known if found is None or (known.is_finite() and found.rad() >= known.rad()) else found


def _is_zero(term: Term) -> bool:
    """By the kernel's laws, since no enclosure shows that a rounded value is 0."""
    with suppress(Rejected):
        return Algebra(context(frozenset()).suggests).is_zero(term)
    return False


def _accuracy(value: arb) -> int:
    """The significant digits that the ball fixes, to within a unit in the last."""
    if not value.is_finite():
        return 0
    if value.is_exact():
        return DIGITS[-1]
    return max(3 * value.rel_accuracy_bits() // 10 - 1, 0)


def _apart(left: Term, a: arb, right: Term, b: arb) -> tuple[str, str] | None:
    """Texts that show two digits of the difference."""
    if not (a.is_finite() and b.is_finite()) or a.overlaps(b):
        return None
    with ctx.workprec(64):
        ratio = max(a.abs_upper(), b.abs_upper()) / (b - a).abs_lower()
        if not ratio < arb(10) ** MOST_DIGITS:
            return None
        shared = max(int(float(ratio.log()) / math.log(10)), 0)
    if min(_accuracy(a), _accuracy(b)) < (shared + 2 if shared else 1):
        return None
    digits = max(shared + 3, FEWEST_DIGITS)
    return _text(left, a, digits), _text(right, b, digits)


def _exact(term: Term, digits: int) -> str | None:
    """A rational value, if it is short."""
    with suppress(Undefined, OutOfWork), work_limit(MOST_WORK / 10):
        if isinstance(value := Probe({}).value(term, first_bits(DIGITS[0])), fmpq):
            text = str(num(to_fraction(value)))
            if "/" not in text:
                return text if len(text) <= max(SHORT, digits + 2) else None
            return text if len(text) <= SHORT // 2 and digits == FEWEST_DIGITS else None
    return None


def _text(term: Term, value: arb, digits: int) -> str:
    if exact := _exact(term, digits):
        return exact
    if value.is_zero():
        return "0"
    if not _accuracy(value):
        return str(term)
    text = _decimal(value, min(digits, _accuracy(value)))
    # An exponent of many digits says less than the term itself.
    return str(term) if len(text.partition("e")[2]) > SHORT else text


def _decimal(value: arb, digits: int) -> str:
    return value.mid().str(digits, radius=False).replace("e+", "e")
