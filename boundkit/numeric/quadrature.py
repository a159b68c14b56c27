"""A closed sum or integral in doubles; a rough integrand is split at its kinks and peaks."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from boundkit.kernel.terms import MINUS_OO, OO, Term, app, num, subterms
from boundkit.kernel.work import metered_cache
from boundkit.numeric.floats import evaluate
from boundkit.numeric.grid import approximate_zeros

MOST_CUTS = 16
EVEN_PIECES = 16
MOST_TURNS = 4  # terms whose zeros are sought
ACCURATE, NEAR_END = 1e-10, 1e-9  # relative: an error that needs no cut, and a cut that is none


def turning_terms(*terms: Term) -> Iterator[Term]:
    """Terms at whose zeros one of `terms` may have a kink, a peak or a zero of its own."""
    for term in subterms(*terms):
        if term.op in ("abs", "pow"):
            yield term.args[0]
        elif term.op in ("min", "max"):
            yield term.args[0] - term.args[1]
        elif term.op in ("mul", "div"):
            yield from (factor for factor in term.args if factor.op in ("add", "sub"))


def limits(binder: Term) -> tuple[float, float]:
    """The limits of a closed binder, as doubles."""
    infinite = {OO: math.inf, MINUS_OO: -math.inf}
    low, high = (infinite.get(t) or float(evaluate(t, {})[0][0]) for t in binder.args[2:])
    return low, high


@metered_cache(maxsize=256)
def estimate(binder: Term) -> tuple[float, float]:
    """Value and error, as `evaluate` gives them."""
    (value,), (error,) = evaluate(binder, {})
    if binder.op != "integral" or math.isnan(value) or error < ACCURATE * abs(value):
        return float(value), float(error)
    body, index, first, last = binder.args
    low, high = limits(binder)
    turns = [t for t in dict.fromkeys(turning_terms(body)) if t.free and t is not index]
    ends = min(low, high), max(low, high)
    cuts = {
        x for t in turns[:MOST_TURNS] for x in approximate_zeros(t, index.name, *ends, MOST_CUTS)
    }
    cuts = {x for x in cuts | {0.0} if min(x - ends[0], ends[1] - x) > NEAR_END * abs(x)}
    if not cuts and math.isfinite(high - low):
        cuts = {low + (high - low) * k / EVEN_PIECES for k in range(1, EVEN_PIECES)}
    stops = [first, *(num(Fraction(x)) for x in sorted(cuts, reverse=low > high)), last]
    parts = [evaluate(app("integral", body, index, a, b), {}) for a, b in pairwise(stops)]
    total, spread = (sum(float(part[k][0]) for part in parts) for k in (0, 1))
    return (total, spread) if spread < error else (float(value), float(error))
