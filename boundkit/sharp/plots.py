"""Pictures of a claim in one or two variables. They are drawn in doubles, and prove nothing."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from boundkit import notation, worker
from boundkit.errors import InputError
from boundkit.kernel.claims import Claim
from boundkit.sharp.windows import PlotData, survey

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

TIMEOUT = 20.0
FAILS, HOLDS = "#c0392b", "#2471a3"
SIDE_COLOURS = ("#2471a3", "#d68910", "#1e8449", "#7d3c98", "#566573")
MOST_MARKERS = 100  # integer points that are drawn one by one
SHALLOW_FAILURE, WIDE_SPREAD = 50, 1_000  # ratios of slacks at which the axis turns logarithmic


def plottable(claim: Claim) -> bool:
    return len(claim.variables) in (1, 2)


def plot(
    claim: Claim, witness: Mapping[str, str] | None = None, *, link: int | None = None
) -> Figure:
    """The sides and the slack for one variable, or a map of the slack for two.

    The witness is marked or, without one, the point of least slack.
    """
    if not plottable(claim):
        raise InputError(
            f"a plot needs one or two variables, and this claim has {len(claim.variables)}"
        )
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise ImportError('plots need matplotlib: pip install ".[plot]"') from error
    point = {name: notation.parse_term(value) for name, value in (witness or {}).items()}
    try:
        view = worker.run(survey, claim, point, link, timeout=TIMEOUT)
    except worker.Stopped as stop:
        raise InputError(f"the claim could not be plotted: {stop}") from None
    flat = len(view.axes) == 1
    figure = Figure(figsize=(6.4, 5.0), layout="constrained")
    figure.suptitle(textwrap.fill(_brief(claim, 220), 84), fontsize=9)
    (_curves if flat else _map)(figure, claim, view, "witness" if witness else "least slack")
    return figure


def _brief(formula: object, width: int) -> str:
    text = str(formula)
    return text if len(text) <= width else text[: width - 1] + "…"


def _curves(figure: Figure, claim: Claim, view: PlotData, marked: str) -> None:
    top, bottom = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    (axis,) = view.axes
    style = (
        {"marker": ".", "linewidth": 0.6}
        if axis.integer and len(axis.values) < MOST_MARKERS
        else {}
    )
    for k, (term, values) in enumerate(zip(claim.relation.terms, view.sides, strict=True)):
        colour, dashes = SIDE_COLOURS[k % len(SIDE_COLOURS)], "--" if k % 2 else "-"
        top.plot(axis.values, values, dashes, color=colour, label=_brief(term, 60), **style)
    bottom.axhline(0, color="grey", linewidth=0.8)
    bottom.plot(axis.values, view.slack, color="black", **style)
    for where, colour in ((view.slack >= 0, HOLDS), (view.slack < 0, FAILS)):
        bottom.fill_between(axis.values, view.slack, 0, where=where, color=colour, alpha=0.25, lw=0)
    if view.mark:
        (place,), colour = view.mark.values(), FAILS if marked == "witness" else HOLDS
        top.axvline(place, color=colour, linewidth=0.8, linestyle=":")
        bottom.axvline(place, color=colour, linewidth=0.8, linestyle=":")
        height = view.marked_slack if np.isfinite(view.marked_slack) else 0
        bottom.plot(place, height, "o", color=colour, label=f"{marked}: {view.label}")
        bottom.legend(fontsize=8)
    _tame(top, np.array(view.sides))
    _tame(bottom, view.slack, float(np.nan_to_num(view.marked_slack)))
    top.legend(fontsize=8)
    bottom.set(xlabel=axis.name, ylabel="slack", xscale="log" if axis.logarithmic else "linear")


def _tame(axes: Axes, values: np.ndarray, depth: float | None = None) -> None:
    """Keep a spike, or fast growth, from flattening the rest. `depth` is a dip that must show."""
    values = values[np.isfinite(values)]
    if not values.size:
        return
    low, high = np.quantile(values, [0.03, 0.97])
    if depth is not None and 0 < -SHALLOW_FAILURE * depth < max(high, -low):
        axes.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(-depth)))
        axes.locator_params("y", numticks=8)
    elif depth is None and values.min() > 0 and high > WIDE_SPREAD * np.quantile(values, 0.25):
        axes.set_yscale("log")
    elif 0 < 3 * (high - low) < np.ptp(values):
        low, high = min(low, low if depth is None else min(depth, 0)), max(high, depth or high)
        margin = (high - low) / 10
        axes.set_ylim(low - margin, high + margin)


def _map(figure: Figure, claim: Claim, view: PlotData, marked: str) -> None:
    from matplotlib.colors import SymLogNorm

    axes, (across, up) = figure.subplots(), view.axes
    slack = view.curve[2] if view.curve else view.slack
    sizes = np.abs(slack[np.isfinite(slack)])
    largest = float(np.quantile(sizes, 0.85)) if sizes.size else 0.0
    largest = 10 ** np.ceil(np.log10(largest or 1))
    small = -view.marked_slack if view.marked_slack < 0 else largest
    linear = 10 ** np.floor(np.log10(max(min(small / 10, largest / 1000), largest / 1e8)))
    norm = SymLogNorm(linear, vmin=-largest, vmax=largest)
    mesh = axes.pcolormesh(
        across.values, up.values, view.slack, cmap="RdBu", norm=norm, rasterized=True
    )
    if view.curve:
        axes.scatter(view.curve[0], view.curve[1], c=slack, s=12, cmap="RdBu", norm=norm)
    powers = np.geomspace(largest, linear, 4).tolist()
    ticks = sorted({0.0, *(sign * 10.0 ** round(np.log10(p)) for p in powers for sign in (1, -1))})
    figure.colorbar(mesh, ticks=ticks, label="slack (red fails; grey is excluded or has no value)")
    if (view.slack < 0).any() and (view.slack > 0).any() and min(view.slack.shape) > 1:
        axes.contour(across.values, up.values, view.slack, [0], colors="black", linewidths=0.6)
    if view.mark:
        place, label = (view.mark[across.name], view.mark[up.name]), f"{marked}: {view.label}"
        axes.plot(*place, "o", color="gold", markeredgecolor="black", clip_on=False, label=label)
        figure.legend(fontsize=8, loc="outside lower center")
    scales = {"xscale": across.logarithmic, "yscale": up.logarithmic}
    axes.set(**{key: "log" if value else "linear" for key, value in scales.items()})
    axes.set(xlabel=across.name, ylabel=up.name, facecolor="lightgrey")
