"""Hypothesis strategies for predictors, distributions, losses and a claim's admissible points."""

from __future__ import annotations

import numpy as np

from boundkit.api.proving import as_claim
from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array
from boundkit.arrays.losses import LOSSES, Loss, pinball
from boundkit.errors import InputError
from boundkit.numeric.points import admissible

try:
    from hypothesis import strategies as st
    from hypothesis.extra.numpy import arrays
except ImportError as missing:
    raise ImportError('the strategies need Hypothesis: pip install ".[test]"') from missing

__all__ = ["admissible_points", "distributions", "losses", "predictors"]

MOST_POINTS = 12
POOL = 4096  # the admissible points that are drawn, for Hypothesis to choose from
SIZE_RATIO = 1e6  # of the largest number that is drawn to the smallest
SIGNS = st.sampled_from([1.0, -1.0])


def _numbers(largest: float) -> st.SearchStrategy[float]:
    """Signed, and kept clear of the sizes at which a square underflows."""
    return st.builds(
        lambda sign, size: sign * size, SIGNS, st.floats(largest / SIZE_RATIO, largest)
    )


def predictors(features: int) -> st.SearchStrategy[Array]:
    """Signed weight vectors, each weight at most 10 in size. Some weights are 0, but never all.

    >>> from hypothesis import find
    >>> int(np.count_nonzero(find(predictors(3), lambda w: w.min() < 0)))
    1
    """
    weights = st.just(0.0) | st.sampled_from([1.0, -1.0, 0.5, -2.0]) | _numbers(10)
    shape = inputs.whole("features", features)
    return arrays(float, shape, elements=weights, fill=st.nothing()).filter(np.any)


def distributions(features: int) -> st.SearchStrategy[tuple[Array, Array]]:
    """Pairs (X, y): up to 12 equally likely points of [-1, 1]^features, with labels -1 and 1.

    Corners of the cube are frequent, since they are where bounds are tight.

    >>> from hypothesis import find
    >>> find(distributions(2), lambda data: True)
    (array([[1., 1.]]), array([1.]))
    """
    features = inputs.whole("features", features)
    entries = SIGNS | st.just(0.0) | _numbers(1)

    def sample_of(points: int) -> st.SearchStrategy[tuple[Array, Array]]:
        shape = points, features
        corners = arrays(float, shape, elements=SIGNS, fill=st.nothing())
        X = corners | arrays(float, shape, elements=entries, fill=st.nothing())
        return st.tuples(X, arrays(float, points, elements=SIGNS, fill=st.nothing()))

    return st.integers(1, MOST_POINTS).flatmap(sample_of)


def _ramp(a: Array, y: Array) -> Array:
    return np.clip(1 - y * a, 0, 1)


def losses() -> st.SearchStrategy[Loss]:
    """Lipschitz losses for labels -1 and 1, among them lopsided and non-convex ones.

    >>> from hypothesis import find
    >>> find(losses(), lambda loss: True).name
    'absolute'
    """
    slopes = st.floats(0.01, 100)
    ready = [loss for loss in LOSSES.values() if loss.lipschitz is not None]
    return st.one_of(
        st.sampled_from([*ready, Loss(_ramp, 1, "ramp")]),
        slopes.map(Loss.huber),
        st.builds(pinball, slopes, slopes),
    )


def admissible_points(claim: object, *conditions: object) -> st.SearchStrategy[dict[str, float]]:
    """Points at which a claim's conditions hold, as floats, and ints for its integer variables.

    The claim is anything that `boundkit.prove` takes. Points come from many scales and from near
    the boundary, and shrink towards short numbers. An equation holds only up to rounding.

    >>> from hypothesis import find
    >>> point = find(admissible_points("x^n >= 1 for x > 1, n >= 3, n integer"), lambda p: True)
    >>> point["x"] > 1, type(point["n"])
    (True, <class 'int'>)
    """
    read = as_claim(claim, *conditions)
    names = read.variables
    if not names:
        return st.builds(dict)
    columns = admissible(read.conditions, read.integers, names, POOL)
    rows = set(zip(*(columns[name].tolist() for name in names), strict=True))
    if not rows:
        raise InputError(
            f"no admissible point was found in double precision for: {read}; "
            "boundkit.prove can tell whether the conditions contradict each other"
        )
    kinds = [int if name in read.integers else float for name in names]
    ordered = sorted(rows, key=lambda row: (sum(len(repr(x)) for x in row), *map(abs, row), row))
    return st.sampled_from(ordered).map(
        lambda row: {name: kind(x) for name, kind, x in zip(names, kinds, row, strict=True)}
    )
