"""Whether the kernel will close each box of a batch, and what cutting it would leave."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from boundkit.kernel.context import context
from boundkit.kernel.functions import domain
from boundkit.kernel.goals import Prop
from boundkit.kernel.rules.taylor_models import alternatives, branches
from boundkit.kernel.terms import Term, subterms
from boundkit.kernel.work import spend
from boundkit.numeric.floats import Array
from boundkit.prover.boxes.forecasts import AS_IT_IS, HALVED, WITH_MORE_BITS, Forecast, Forecasts
from boundkit.prover.boxes.polynomials import CubePolynomials

SAFETY = 1.05  # on an error, for a box to be closed without asking the kernel
BENDING = 0.02  # how much of a polynomial's curvature counts as error, as halvings remove the rest
DOUBT = 0.1  # how much of the way down to the plain lower bound the kernel's halvings may leave
LEAST_ROOM = 0.2  # of a box's error: what is taken for its least value, if that seems smaller
FAR = 1e6  # the excess of a box on which a claim seems false, or has no model


class Outlook(NamedTuple):
    """Each field has an entry for each box."""

    sure: Array  # that the kernel closes it
    likely: Array  # enough to ask
    false: Array  # at the centre
    coarse: Array  # much of the error is rounding
    excess: Array  # for each side, the sum over its halves of the error by the least value


def _plain(models: Forecasts, *, holds: bool) -> Outlook:
    yes, no = np.full(models.count, holds), np.zeros(models.count, bool)
    excess = np.full((models.size, models.count), 0 if holds else np.inf)
    return Outlook(yes, yes, ~yes, no, excess)


def every(models: Forecasts, outlooks: Iterable[Outlook]) -> Outlook:
    result = _plain(models, holds=True)
    for other in outlooks:
        spend(10)
        result = Outlook(
            result.sure & other.sure,
            result.likely & other.likely,
            result.false | other.false,
            result.coarse | other.coarse,
            result.excess + np.where(other.sure, 0, other.excess),
        )
    return result


def some(models: Forecasts, outlooks: Iterable[Outlook]) -> Outlook:
    result = _plain(models, holds=False)
    for other in outlooks:
        spend(10)
        result = Outlook(
            result.sure | other.sure,
            result.likely | other.likely,
            result.false & other.false,
            result.coarse | other.coarse,
            np.minimum(result.excess, other.excess),
        )
        if result.sure.all():
            break
    return result


def _of_model(models: Forecasts, model: Forecast) -> Outlook:
    spend(150)
    p, error = model.polynomial, model.error[AS_IT_IS]
    face = p.on_least_face()
    least = np.min([face.constant, *map(face.at, face.low_points())], 0)
    errors = (model.error + BENDING * model.norms[2:].sum(0))[HALVED]
    halves = least, least + abs(p.slopes).T
    excess = sum(errors / np.maximum(half, LEAST_ROOM * error) for half in halves)
    excess = np.where(p.constant > 0, excess, FAR * errors / errors.max(0))
    obstacle = models.obstacle[HALVED]
    blocked = FAR * (1 + np.nan_to_num(obstacle / obstacle.max(0)))
    floor = face.floor()
    return Outlook(
        (floor > SAFETY * error) & ~models.erratic,
        least - DOUBT * (least - floor) > error,
        p.constant + error < 0,
        (error > 2 * model.error[WITH_MORE_BITS]) & (error > LEAST_ROOM * least),
        np.where(np.isfinite(excess), excess, blocked),
    )


def _of_mixture(models: Forecasts, a: Forecast, b: Forecast) -> Outlook:
    """Of a mean of two models in which a slope cancels. The kernel may choose other weights."""
    spend(60)
    s, t = a.polynomial.slopes, b.polynomial.slopes
    shares = np.where(s * t < 0, abs(t) / (abs(s) + abs(t)), np.nan)
    lows = [(m.constant - m.error[AS_IT_IS])[:, None] for m in (a, b)]
    slopes = shares[:, :, None] * s[:, None] + (1 - shares[:, :, None]) * t[:, None]
    least = shares * lows[0] + (1 - shares) * lows[1] - abs(slopes).sum(2)
    share = shares[np.arange(models.count), np.nan_to_num(least, nan=-np.inf).argmax(1)]
    mean = CubePolynomials.sum([(share, a.polynomial), (1 - share, b.polynomial)])
    found = _of_model(models, Forecast(mean, share * a.error + (1 - share) * b.error, a.degree))
    return found._replace(sure=np.zeros_like(found.sure), false=np.ones_like(found.sure))


def _positive(models: Forecasts, term: Term) -> Outlook:
    if term.op == "sqrt":
        return _positive(models, term.args[0])
    ways, values = [], []
    if term.op in ("mul", "div"):
        ways.append(every(models, (_positive(models, factor) for factor in term.args)))
    for value in alternatives(term):
        if ways and some(models, ways).sure.all():
            return some(models, ways)
        if both := branches(value)[1]:
            ways.append(every(models, (_positive(models, branch) for branch in both)))
        else:
            values.append(models(value))
            ways.append(_of_model(models, values[-1]))
    return some(models, [*ways, *(_of_mixture(models, *pair) for pair in combinations(values, 2))])


def outlook(models: Forecasts, prop: Prop) -> Outlook:
    """For a sign wherever its term is defined, or that a term is defined."""
    kind, term = prop
    if kind == "defined":
        domains = (cases for cases in map(domain, subterms(term)) if all(cases))
        return every(models, (_in_domain(models, cases) for cases in domains))
    if not term.free:
        return _plain(models, holds=context(frozenset()).suggests(prop))
    if kind == "!=":
        return some(models, (_positive(models, signed) for signed in (term, -term)))
    return _positive(models, term) if kind in (">", ">=") else _plain(models, holds=False)


def _in_domain(models: Forecasts, cases: list[list[Prop]]) -> Outlook:
    return some(models, (every(models, (outlook(models, p) for p in case)) for case in cases))
