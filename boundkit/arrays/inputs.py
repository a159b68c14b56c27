"""Check what callers pass, and give dense and sparse data one small interface."""

from __future__ import annotations

import math
import numbers
import sys
from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from boundkit.errors import InputError

Array: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = Any  # an Array, or a SciPy CSC array
Seed: TypeAlias = int | np.random.Generator | None


def real(name: str, value: object) -> float:
    try:
        number = math.nan if isinstance(value, bool | str | bytes) else float(value)  # type: ignore[arg-type]
    except (TypeError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{name} must be a finite number, not {value!r}")
    return number


def positive(name: str, value: object, *, or_zero: bool = False) -> float:
    number = real(name, value)
    if number < 0 or (number == 0 and not or_zero):
        raise InputError(f"{name} must be {'at least 0' if or_zero else 'positive'}, not {value}")
    return number


def chance(name: str, value: object, *, below: float = 1) -> float:
    number = real(name, value)
    if not 0 < number < below:
        raise InputError(f"{name} must lie strictly between 0 and {below:g}, not {value}")
    return number


def whole(name: str, value: object, *, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise InputError(f"{name} must be an integer of at least {least}, not {value!r}")
    return int(value)


def choice(name: str, value: object, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")
    return value


def generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        message = f"rng must be a non-negative integer, a NumPy Generator or None, not {rng!r}"
        raise InputError(message) from None


def is_sparse(data: object) -> bool:
    # Whoever holds a sparse matrix has imported SciPy already.
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(data))


def array(name: str, values: Any) -> Array:
    """`values` as finite doubles, of any shape. An array of doubles is not copied."""
    try:
        raw = np.asarray(values.toarray() if is_sparse(values) else values)
        if raw.dtype.kind not in "biufO" or values is None:
            raise TypeError
        result = raw.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be a rectangular array of real numbers") from None
    if not np.isfinite(result).all():
        place = tuple(np.argwhere(~np.isfinite(np.atleast_1d(result)))[0])
        raise _not_finite(name, place, np.atleast_1d(result)[place])
    return result


def _not_finite(name: str, place: tuple[int, ...], value: float) -> InputError:
    shown = "NaN" if math.isnan(value) else value
    return InputError(f"{name}[{', '.join(map(str, place))}] is {shown}; it must be finite")


def vector(name: str, values: Any, length: int | None = None) -> Array:
    result = array(name, values)
    if result.ndim != 1 or not result.size or length not in (None, result.size):
        wanted = "one entry or more" if length is None else f"{length} entries"
        raise InputError(f"{name} must be a vector of {wanted}, but its shape is {result.shape}")
    return result


def matrix(X: Any, features: int) -> Matrix:
    """`X` checked as rows of `features` numbers. Sparse data stays sparse."""
    data = X if is_sparse(X) else array("X", X)
    if data.ndim != 2 or not data.shape[0] or data.shape[1] != features:
        raise InputError(
            f"X must have one row or more, and a column for each of the {features} weights, "
            f"but its shape is {data.shape}"
        )
    if not is_sparse(data):
        return data
    from scipy.sparse import csc_array

    if data.dtype.kind == "c":
        raise InputError("X must be a rectangular array of real numbers")
    data = csc_array(data, dtype=np.float64, copy=True)
    data.sum_duplicates()
    if (bad := np.flatnonzero(~np.isfinite(data.data))).size:
        column = int(np.searchsorted(data.indptr, bad[0], side="right")) - 1
        raise _not_finite("X", (data.indices[bad[0]], column), data.data[bad[0]])
    return data


def dense(data: Matrix) -> Array:
    return np.asarray(data.toarray() if is_sparse(data) else data)
