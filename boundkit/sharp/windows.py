"""The numbers behind a plot: a window on each variable, and the claim's values over it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from flint import arb

from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import BINDERS, INFINITIES, Term, app, subterms
from boundkit.kernel.work import (
    MS,
    work_limit,
)
from boundkit.numeric.floats import Array, evaluate
from boundkit.numeric.points import admissible
from boundkit.numeric.points.region import sign_of
from boundkit.refute import least_slack, value_at

# Points along an axis, by the number of axes. A sum or an integral is slow.
POINTS, SLOW_POINTS = {0: 1, 1: 800, 2: 241}, {0: 1, 1: 200, 2: 30}
REMOTE = 1e4  # a range that reaches further is cut short, and a tight point further off is a limit
LARGEST_WITNESS = 1e300  # that doubles can draw
OFF_SCALE = 300  # the ratio of a witness to its window at which the axis turns logarithmic


@dataclass(frozen=True)
class Window:
    name: str
    values: Array
    integer: bool
    logarithmic: bool


@dataclass(frozen=True)
class PlotData:
    axes: tuple[Window, ...]
    sides: tuple[Array, ...]  # nan where a point is not admissible or a value is not known
    slack: Array
    mark: dict[str, float]
    marked_slack: float
    label: str
    curve: tuple[Array, ...]  # under an equation, which a grid misses: points, and the slack there


def survey(claim: Claim, witness: Mapping[str, Term], link: int | None) -> PlotData:
    sample = admissible(claim.conditions, claim.integers, claim.variables, 600)
    if not all(len(column) for column in sample.values()):
        raise InputError("no admissible point was found to plot")
    links = claim.relation.links if link is None else claim.relation.links[link : link + 1]
    slack = _slack(links)
    with work_limit(math.inf):
        tight = None if witness else least_slack(claim, 1_000 * MS)
    point = tight.point if tight else witness
    mark = {name: float(value_at(value, {}) or 0) for name, value in point.items()}
    if not all(abs(x) < (LARGEST_WITNESS if witness else REMOTE) for x in mark.values()):
        mark = {}
    slow = any(t.op in BINDERS and t.free for t in subterms(*claim.relation.terms))
    count = (SLOW_POINTS if slow else POINTS)[min(len(sample), 2)]
    axes = tuple(
        _window(name, sample[name], mark.get(name), bool(witness), name in claim.integers, count)
        for name in claim.variables
    )
    grids = np.meshgrid(*(axis.values for axis in axes))
    points = {axis.name: grid.ravel() for axis, grid in zip(axes, grids, strict=True)}
    inside = np.ones(grids[0].size, bool)
    for relation, term in (sign_of(part) for chain in claim.conditions for part in chain.links):
        value, error = evaluate(term, points)
        inside &= abs(value) <= 4 * error if relation == "=" else ~np.isnan(value)
        inside &= value >= -4 * error if relation in (">", ">=") else True

    def over_grid(term: Term) -> Array:
        value, error = evaluate(term, points)
        value = np.where(abs(value) > 4 * error, value, 0)  # rounding must not look like failure
        return np.where(inside & (error < np.inf), value, np.nan).reshape(grids[0].shape)

    tied = len(axes) == 2 and any("=" in chain.relations for chain in claim.conditions)
    shown = np.all(
        [(a.values[0] <= sample[a.name]) & (sample[a.name] <= a.values[-1]) for a in axes], 0
    )
    sample = {name: column[shown] for name, column in sample.items()}
    at_mark = value_at(slack, point, 8) if mark else None
    return PlotData(
        axes,
        tuple(map(over_grid, claim.relation.terms)) if len(axes) == 1 else (),
        over_grid(slack),
        mark,
        np.nan if at_mark is None else _rounded(at_mark),
        ", ".join(f"{name} = {x:.6g}" for name, x in mark.items()),
        (*(sample[axis.name] for axis in axes), evaluate(slack, sample)[0]) if tied else (),
    )


def _rounded(value: arb) -> float:
    return 0.0 if value.contains(0) else float(value)


def _slack(links: tuple[Chain, ...]) -> Term:
    """Negative where a link fails: the least of the links' differences."""
    signs = [sign_of(link) for link in links if not set(link.terms) & set(INFINITIES)]
    if not signs:
        raise InputError("a comparison with infinity has no slack to plot")
    first, *others = ({"=": -app("abs", t), "!=": app("abs", t)}.get(r, t) for r, t in signs)
    for other in others:
        first = app("min", first, other)
    return first


def _window(
    name: str, sample: Array, mark: float | None, fails: bool, integer: bool, count: int
) -> Window:
    """The variable's range if it is modest, and otherwise a stretch around what is marked."""
    low, high = float(sample.min()), float(sample.max())
    centre = min(max(0.0, low), high) if mark is None else mark
    reach = max(abs(centre), 20 if integer else 3)
    if low < -REMOTE:
        low = max(low, min(centre, high) - (reach if high > REMOTE else 1.5 * reach))
    if high > REMOTE:
        high = min(high, max(centre, low) + reach)
    low, high = min(low, centre), max(high, centre)
    # A witness very near 0, or very far from it, needs a logarithmic axis.
    logarithmic = (
        fails and low >= 0 and (0 < centre < high / OFF_SCALE or centre > OFF_SCALE * max(low, 1))
    )
    if logarithmic:
        values = np.geomspace(max(low, min(centre / 100, 1)), high, count)
    else:
        values = np.linspace(low, high, count)
    values = np.unique(np.rint(values) if integer else np.append(values, centre))
    return Window(name, values, integer, logarithmic)
