"""Convex penalties with a kink at 0, and tests of which weights they set to 0.

w minimises f + strength * penalty exactly when -grad f(w) / strength is a subgradient of the
penalty at w. At a kink there is a whole set of those, which is why l1 gives zeros.

That equivalence needs f convex and differentiable, and a convex penalty. Without convexity the
tests here are necessary for a minimum, but not sufficient.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array
from boundkit.errors import InputError

Block = NDArray[np.intp]

MEMBER_DISTANCE = 1e-9  # a vector this near to a subdifferential counts as in it
TIED = 1e-9  # entries this close to the largest, in proportion, count as largest


@dataclass(frozen=True, eq=False, repr=False)
class Subdifferential:
    """The set of a penalty's subgradients at a point. `v in set` allows a distance of 1e-9.

    >>> at_kink = Penalty.l1().subdifferential([2, 0])
    >>> [1, -0.3] in at_kink, at_kink.nearest([0, 4]), at_kink.distance([1, 4])
    (True, array([1., 1.]), 3.0)
    """

    _penalty: Penalty
    _point: Array

    def nearest(self, v: Any) -> Array:
        """The subgradient nearest to `v`."""
        return self._penalty._project(self._point, inputs.vector("v", v, self._point.size))

    def distance(self, v: Any) -> float:
        """The Euclidean distance from `v` to the set."""
        return float(np.linalg.norm(self.nearest(v) - inputs.vector("v", v)))

    def __contains__(self, v: Any) -> bool:
        return self.distance(v) <= MEMBER_DISTANCE

    def __repr__(self) -> str:
        return f"<subdifferential of {self._penalty} at {self._point}>"


class Penalty(ABC):
    """A convex penalty with a kink at 0. Make one with `l1`, `l2`, `linf`, `group` or `kink`.

    For f(w) = |w - c|^2 / 2, the l1 optimum shrinks each coordinate of c by the strength:

    >>> c = np.array([3, -0.5])
    >>> Penalty.l1().zeroing_strength(-c)
    3.0
    >>> Penalty.l1().margins(lambda w: w - c, [2, 0], strength=1)
    array([-2. ,  0.5])
    """

    _name: str

    @staticmethod
    def l1() -> Penalty:
        """The sum of |w_j|."""
        return _Kink("l1", -1, 1, None)

    @staticmethod
    def l2() -> Penalty:
        """The Euclidean norm, not its square: it zeroes all of w or none of it."""
        return _Groups("l2", None)

    @staticmethod
    def linf() -> Penalty:
        """The largest |w_j|."""
        return _Maximum()

    @staticmethod
    def group(labels: Iterable[Hashable]) -> Penalty:
        """The sum of the groups' Euclidean norms; `labels` names each coordinate's group.

        >>> Penalty.group(["a", "a", "b"]).dual_norm([3, 4, 2])
        5.0
        """
        members: dict[Hashable, list[int]] = {}
        try:
            for j, label in enumerate(labels):
                members.setdefault(label, []).append(j)
        except TypeError:
            raise InputError("labels must name each coordinate's group, as in [0, 0, 1]") from None
        return _Groups("group", [np.array(block) for block in members.values()])

    @staticmethod
    def kink(
        left: Any, right: Any, *, derivative: Callable[[Array], Array] | None = None
    ) -> Penalty:
        """Any sum of convex functions of one coordinate, with slopes `left` and `right` at 0.

        A slope is a number, or one for each coordinate. `derivative(w)` gives the slopes away
        from 0, if they are not constant. This is the elastic net |w| + w^2/2:

        >>> net = Penalty.kink(-1, 1, derivative=lambda w: np.sign(w) + w)
        >>> net.subdifferential([2, 0]).nearest([0, 0])
        array([3., 0.])
        """
        return _Kink("kink", left, right, derivative)

    def subdifferential(self, w: Any) -> Subdifferential:
        """All the subgradients at `w`."""
        return Subdifferential(self, self._checked("w", w).copy())

    def dual_norm(self, v: Any) -> float:
        """The least t such that `v` lies in t times the subdifferential at 0."""
        return float(self._gauges(self._checked("v", v)).max())

    def zeroing_strength(self, gradient: Any) -> float:
        """The least strength at which w = 0 is optimal, given the gradient of f at 0."""
        return self.dual_norm(-self._checked("gradient", gradient))

    def margins(self, gradient: Callable[[Array], Any], w: Any, *, strength: float) -> Array:
        """The per-coordinate test at an optimum `w`: the strength less the pull away from 0.

        The pull on a coordinate (or its group) is the dual norm of `gradient`, the gradient of f,
        with that coordinate set to 0. A positive margin means that it is 0 in every optimum, and
        a negative one that it is not 0 in this one. At a margin of 0, optima may differ.
        """
        w, strength = self._checked("w", w), inputs.positive("strength", strength)
        if not callable(gradient):
            raise InputError("gradient must be a function of w: it is needed at several points")

        def pulls(point: Array) -> Array:
            return self._gauges(-inputs.vector("gradient(w)", gradient(point), w.size))

        margins = strength - pulls(w.copy())
        for block in self._blocks(w.size):
            if w[block].any():
                zeroed = w.copy()
                zeroed[block] = 0
                margins[block] = strength - pulls(zeroed)[block]
        return margins

    def __repr__(self) -> str:
        return f"the {self._name} penalty"

    def _checked(self, name: str, values: Any) -> Array:
        return inputs.vector(name, values, self._length())

    def _length(self) -> int | None:
        """The number of coordinates, if the penalty fixes it."""
        return None

    def _blocks(self, length: int) -> Iterable[Block]:
        """The sets of coordinates over which the penalty is a sum."""
        return [np.arange(length)]

    @abstractmethod
    def _gauges(self, v: Array) -> Array:
        """For each coordinate, the dual norm of its block of `v`."""

    @abstractmethod
    def _project(self, w: Array, v: Array) -> Array:
        """The subgradient at `w` that is nearest to `v`."""


class _Kink(Penalty):
    def __init__(
        self, name: str, left: Any, right: Any, derivative: Callable[[Array], Array] | None
    ) -> None:
        self._name, self._derivative = name, derivative
        slopes = inputs.array("left", left), inputs.array("right", right)
        shapes = {slope.shape for slope in slopes if slope.ndim}
        if len(shapes) > 1 or any(len(shape) > 1 for shape in shapes):
            raise InputError("left and right must be numbers, or vectors of one length")
        self._left, self._right = np.broadcast_arrays(*slopes)
        if np.any(self._left > 0) or np.any(self._right < 0) or np.all(self._left == self._right):
            raise InputError(
                "only an upward kink gives zeros: the slopes at 0 must differ, with "
                f"left <= 0 <= right, not left = {left} and right = {right}"
            )

    def _length(self) -> int | None:
        return self._left.size if self._left.ndim else None

    def _blocks(self, length: int) -> Iterable[Block]:
        return np.arange(length)[:, None]

    def _gauges(self, v: Array) -> Array:
        slopes = np.abs(np.where(v > 0, self._right, self._left))
        with np.errstate(divide="ignore"):
            return np.asarray(np.divide(np.abs(v), slopes, out=np.zeros_like(v), where=v != 0))

    def _project(self, w: Array, v: Array) -> Array:
        nearest = np.where(w > 0, self._right, self._left)
        if self._derivative is not None:
            with np.errstate(divide="ignore", invalid="ignore"):  # it need not exist at 0
                slopes = np.where(w == 0, 0, self._derivative(w))
            nearest = inputs.vector("derivative(w)", slopes, w.size)
        return np.where(w == 0, np.clip(v, self._left, self._right), nearest)


class _Groups(Penalty):
    def __init__(self, name: str, groups: list[Block] | None) -> None:
        self._name, self._groups = name, groups

    def _length(self) -> int | None:
        return None if self._groups is None else sum(block.size for block in self._groups)

    def _blocks(self, length: int) -> Iterable[Block]:
        return super()._blocks(length) if self._groups is None else self._groups

    def _gauges(self, v: Array) -> Array:
        lengths = np.empty_like(v)
        for block in self._blocks(v.size):
            lengths[block] = np.hypot.reduce(v[block], initial=0)
        return lengths

    def _project(self, w: Array, v: Array) -> Array:
        lengths = self._gauges(w)
        in_ball = v / np.maximum(1, self._gauges(v))
        return np.asarray(np.divide(w, lengths, out=in_ball, where=lengths > 0))


class _Maximum(Penalty):
    _name = "linf"

    def _gauges(self, v: Array) -> Array:
        return np.full_like(v, np.abs(v).sum())

    def _project(self, w: Array, v: Array) -> Array:
        if not w.any():
            return v.copy() if np.abs(v).sum() <= 1 else np.sign(v) * _onto_simplex(np.abs(v))
        # Ties for the largest are the rule at an optimum, and a solver leaves them inexact.
        top = np.abs(w) >= (1 - TIED) * np.abs(w).max()
        nearest = np.zeros_like(v)
        nearest[top] = np.sign(w[top]) * _onto_simplex(np.sign(w[top]) * v[top])
        return nearest


def _onto_simplex(v: Array) -> Array:
    shifts = (np.cumsum(np.sort(v)[::-1]) - 1) / np.arange(1, v.size + 1)
    return np.asarray(np.maximum(v - shifts.max(), 0))
