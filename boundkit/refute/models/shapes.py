"""The sizes that a model may have, smallest first."""

from __future__ import annotations

import itertools

from boundkit.objects.nodes import everything
from boundkit.objects.sorts import POINT
from boundkit.refute.models.batch import MAX_SIZE
from boundkit.refute.models.columns import ModelShape, first_index
from boundkit.refute.models.reach import CONTINUUM, SMOOTH
from boundkit.refute.models.symbol_kinds import Roles

LARGEST = 5  # of a dimension, of a length, and of a coin, counted from its least value
STYLE_COSTS = {
    "table": 0.0,
    "quadratic": 0.4,
    "affine": 0.6,
    "kinked": 1.3,
    "quartic": 1.2,
    "wavy": 1.5,
}
# Some bounds hold until a dimension or a length is large. Each is tried while the other is least.
LONG = (7, 10, 14, 24)


def has_lengths(roles: Roles) -> bool:
    discrete = (t.sort == POINT or (t.op == "symbol" and t.sort.kind == "set") for t in roles.nodes)
    return bool(roles.indices - set(roles.sizes)) or bool(roles.families) or any(discrete)


def styles(roles: Roles) -> list[str]:
    """The styles that differ. In the first, smooth functions are quadratic and others tables."""
    free = [s for s, _ in roles.reach.level if s not in roles.definitions.of]
    smooth = any(roles.smooth_positions(s, SMOOTH) for s in free)
    loose = any(
        roles.smooth_positions(s, CONTINUUM) != roles.smooth_positions(s, SMOOTH) for s in free
    )
    if not (smooth or loose):
        return ["table"]
    useless = set() if loose else {"quadratic"}
    if any(
        t.op == "smooth" and everything(t.args[0].sort.parts[0]) in t.args[0].args
        for t in roles.nodes
    ):
        useless |= {"quartic", "kinked"}  # their curvature has no bound
    return [style for style in STYLE_COSTS if style not in useless]


def frame(roles: Roles, steps: tuple[int, ...], length: int, sides: int, style: str) -> ModelShape:
    """The frame whose sizes are so many steps above their least; the last is for unstated ones."""
    sizes = [
        int(min(max(first_index(roles.bounds[symbol]), 1) + step, MAX_SIZE))
        for symbol, step in zip(roles.sizes, steps, strict=False)
    ]
    dimension = 1 + steps[-1]
    if roles.literal_sizes and not sizes:
        dimension = min(roles.literal_sizes[0], MAX_SIZE)
    length = length if has_lengths(roles) else 1
    return ModelShape(tuple(sizes), dimension, length, sides if roles.is_random else 1, style)


def frames(roles: Roles) -> list[ModelShape]:
    count = len(roles.sizes) + roles.has_unstated_size
    steps = [(step,) * max(count, 1) for step in range(LARGEST if count else 1)]
    if count > 1:
        steps += itertools.islice(itertools.product(range(3), repeat=count), 81)
    choices = itertools.product(
        steps,
        range(1, LARGEST + 1 if has_lengths(roles) else 2),
        range(1, LARGEST if roles.is_random else 2),
        styles(roles),
    )

    def cost(choice: tuple[tuple[int, ...], int, int, str]) -> float:
        step, length, sides, style = choice
        uneven = 0.5 if len(set(step)) > 1 else 0
        size, span = (min(n, LARGEST + n / LONG[-1]) for n in (max(step), length))
        return size + uneven + 0.9 * span + 0.8 * sides + STYLE_COSTS[style]

    long = []
    if count and not any(t.sort.kind == "matrix" or t.op == "mapping" for t in roles.nodes):
        long += [((size - 1,) * count, 1, 2, "table") for size in LONG]
    if has_lengths(roles) and not roles.families:
        long += [((0,) * max(count, 1), size, 2, "table") for size in LONG]
    ordered = sorted([*choices, *long], key=cost)
    return list(dict.fromkeys(frame(roles, *choice) for choice in ordered))


def typical_frames(roles: Roles, *, crowded: bool = False) -> list[ModelShape]:
    """Frames in which few coincidences hide a difference, and then ones that are easier to fill.

    Tables come first, since test points check them fully, and a formula only roughly. Many
    hypotheses make a model `crowded`, and only small ones are then likely to be found.
    """
    count = max(len(roles.sizes), 1)
    has_sizes = bool(roles.sizes) or roles.has_unstated_size
    sides = 2 if roles.factor or roles.families else 3
    shapes = [(1, 3, sides), (0, 2, 2), (2, 4, sides), (0, 1, 2)]
    if crowded:
        shapes = [(0, 2, 2), (0, 1, 1), (1, 3, sides)]
    found = [
        frame(roles, (step * has_sizes,) * count, length, coin, "table")
        for step, length, coin in shapes
    ]
    found += [frame(roles, (0,) * count, 2, 2, style) for style in styles(roles) if style != "wavy"]
    return list(dict.fromkeys(found))
