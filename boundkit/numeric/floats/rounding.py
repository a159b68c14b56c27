"""What is known of a term at some points."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any  # an array, or a NumPy scalar that stands for a constant one

# (value, absolute error, where it is surely undefined or None). A value or error that is not
# finite means only that doubles cannot tell; the mask alone says "undefined".
Rounded: TypeAlias = tuple[Array, Array, "Array | None"]

EPS = 2.0**-52
TINY = 2.0**-1000  # more than is lost to underflow
EXACT = np.float64(0)  # recognised by identity, to skip the work of propagating no error
MARGIN = 4  # a value is trusted to have its sign beyond this many errors
WHOLE_ERROR = 0.1  # with a larger error, doubles cannot tell which integer a value is


def either(a: Array | None, b: Array | None) -> Array | None:
    """The union of two masks."""
    if a is None:
        return b
    return a if b is None else a | b
