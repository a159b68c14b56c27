"""Losses, each with the Lipschitz constant that Theorem 1 asks for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array
from boundkit.errors import InputError


@dataclass(frozen=True)
class Loss:
    """A loss `function(predictions, targets)`, applied entry by entry with broadcasting.

    `lipschitz` bounds its slope in the prediction, and is taken on trust; None says that there
    is no such bound. "absolute", "hinge", "logistic", "huber" and "squared" name ready ones.

    >>> pinball = Loss(lambda a, y: np.maximum(0.9 * (y - a), 0.1 * (a - y)), 0.9, "pinball")
    >>> pinball([0, 2], [1, 1])
    array([0.9, 0.1])
    """

    function: Callable[[Array, Array], Array]
    lipschitz: float | None
    name: str = "given"

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise InputError(f"a loss needs a function, not {self.function!r}")
        if self.lipschitz is not None:
            object.__setattr__(self, "lipschitz", inputs.positive("lipschitz", self.lipschitz))

    def __call__(self, predictions: ArrayLike, targets: ArrayLike) -> Array:
        a, y = np.asarray(predictions, dtype=float), np.asarray(targets, dtype=float)
        values = np.asarray(self.function(a, y), dtype=float)
        if values.shape != np.broadcast_shapes(a.shape, y.shape):
            raise InputError(
                f"the {self.name} loss must give one value for each prediction, "
                f"but gave shape {values.shape} for {a.shape}"
            )
        return values

    @classmethod
    def huber(cls, threshold: float = 1.0) -> Loss:
        """Half the squared error up to `threshold`, and linear beyond it.

        >>> Loss.huber(2)([1, 5], 0), Loss.huber(2).lipschitz
        (array([0.5, 8. ]), 2.0)
        """
        threshold = inputs.positive("threshold", threshold)
        return cls(partial(_huber, threshold), threshold, "Huber")


def pinball(under: float, over: float) -> Loss:
    """The loss of quantile regression, with one slope for each side of the target."""
    return Loss(partial(_pinball, under, over), max(under, over), "pinball")


def _pinball(under: float, over: float, a: Array, y: Array) -> Array:
    return np.maximum(under * (y - a), over * (a - y))


def _absolute(a: Array, y: Array) -> Array:
    return np.abs(a - y)


def _hinge(a: Array, y: Array) -> Array:
    return np.maximum(0, 1 - y * a)


def _logistic(a: Array, y: Array) -> Array:
    return np.logaddexp(0, -y * a)


def _huber(threshold: float, a: Array, y: Array) -> Array:
    error = np.abs(a - y)
    slope = np.minimum(error, threshold)
    return slope * (error - slope / 2)


def _squared(a: Array, y: Array) -> Array:
    return np.square(a - y)


LOSSES = {
    "absolute": Loss(_absolute, 1, "absolute"),
    "hinge": Loss(_hinge, 1, "hinge"),
    "logistic": Loss(_logistic, 1, "logistic"),
    "huber": Loss.huber(),
    "squared": Loss(_squared, None, "squared"),
}


def as_loss(loss: str | Loss) -> Loss:
    if isinstance(loss, Loss):
        return loss
    if callable(loss):
        raise InputError("give your loss with its Lipschitz constant: Loss(function, lipschitz)")
    return LOSSES[inputs.choice("loss", loss, LOSSES)]


def is_ready_made(loss: Loss) -> bool:
    """Whether its function is one of this module's, which know of no model's link."""
    function = loss.function.func if isinstance(loss.function, partial) else loss.function
    return getattr(function, "__module__", None) == __name__


def check_targets(loss: Loss, y: Array) -> None:
    """Labels of 0 and 1 would silently give a margin loss the wrong values."""
    if loss.function in (_hinge, _logistic) and (wrong := np.flatnonzero(np.abs(y) != 1)).size:
        raise InputError(
            f"the {loss.name} loss needs labels -1 and 1, but y[{wrong[0]}] is {y[wrong[0]]:g}"
        )
