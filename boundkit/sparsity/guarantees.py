"""What sparsifying costs, and how many features are needed: the derived bounds as numbers.

No constant of the paper is written here. Each function evaluates an expression from
`derivations`, the ones that the audit in proofs/ checks.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from boundkit.arrays import inputs
from boundkit.errors import InputError
from boundkit.sparsity.mixture import Mixture

FORMS = ("paper", "sharp")


@dataclass(frozen=True)
class Guarantee:
    """With probability 1 - `delta` or more, the mean loss exceeds that of w by at most `epsilon`.

    `kind` names the argument, `assumes` lists its hypotheses, and `loss` names the loss.

    >>> import numpy as np
    >>> from boundkit.sparsity import sparsify
    >>> print(sparsify(np.full(1000, 0.001), 100, rng=0).guarantee)
    excess loss <= 0.3448 with probability >= 0.95 (Theorem 1, sharpened), assuming that
      the loss is 1-Lipschitz in the prediction
      every feature lies in [-1, 1]
    """

    kind: str
    epsilon: float
    delta: float
    assumes: tuple[str, ...]
    loss: str = "absolute loss"

    def __str__(self) -> str:
        odds = f" with probability >= {1 - self.delta:.12g}" if self.delta else ""
        head = f"excess loss <= {self.epsilon:.4g}{odds} ({_ARGUMENTS[self.kind]})"
        return "\n  ".join([f"{head}, assuming that", *self.assumes]) if self.assumes else head


_ARGUMENTS = {
    "paper": "Theorem 1",
    "sharp": "Theorem 1, sharpened",
    "variance": "Theorem 1, variance-aware",
    "greedy": "the derandomised bound",
    "dropped": "the weight that was dropped",
    "measured": "measured",
    "exact": "nothing was dropped",
}


def _derivations() -> Any:
    # SymPy takes half a second to import, so it waits until a bound is asked for.
    from boundkit.sparsity import derivations

    return derivations


@cache
def _compiled(expression: Any, names: tuple[str, ...]) -> Callable[..., float]:
    from sympy import lambdify

    symbols = [getattr(_derivations(), name) for name in names]
    function: Callable[..., float] = lambdify(symbols, expression, "math")
    return function


def _value(expression: Any, **values: float) -> float:
    try:
        return float(_compiled(expression, tuple(values))(*values.values()))
    except (OverflowError, ZeroDivisionError):
        raise InputError("the numbers are too extreme for the bound to be evaluated") from None


def excess_bound(
    size: int, *, norm: float, delta: float = 0.05, lipschitz: float = 1, guarantee: str = "sharp"
) -> float:
    """Theorem 1: the excess loss that `size` draws stay under, with probability 1 - `delta`.

    `norm` is the l1 norm of w, for features in [-1, 1]. `guarantee` is "paper" or "sharp".

    >>> round(excess_bound(100, norm=1, delta=0.01, guarantee="paper"), 4)
    1.0106
    >>> round(excess_bound(100, norm=1, delta=0.01), 4)
    0.4035
    """
    return _value(
        getattr(_derivations().theorem1(), inputs.choice("guarantee", guarantee, FORMS)),
        S=inputs.whole("size", size),
        B=inputs.positive("norm", norm, or_zero=True),
        delta=inputs.chance("delta", delta),
        lam=inputs.positive("lipschitz", lipschitz),
    )


def size_needed(
    epsilon: float,
    *,
    norm: float,
    delta: float = 0.05,
    lipschitz: float = 1,
    guarantee: str = "sharp",
) -> int:
    """The least size whose `excess_bound` is at most `epsilon`.

    >>> [size_needed(0.1, norm=1, delta=0.01, guarantee=form) for form in ("paper", "sharp")]
    [10213, 1629]
    """
    return least_size(
        lambda size: excess_bound(
            size, norm=norm, delta=delta, lipschitz=lipschitz, guarantee=guarantee
        ),
        inputs.positive("epsilon", epsilon),
    )


def least_size(bound: Callable[[int], float], epsilon: float) -> int:
    """Invert a decreasing bound by bisection, so that the two directions agree to the last bit."""
    low, high = 0, 1
    while bound(high) > epsilon:
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if bound(middle) > epsilon else (low, middle)
    return high


def error_floor(size: int, *, norm: float, guarantee: str = "sharp") -> float:
    """Theorem 2: on `SpreadInstance`, no predictor with `size` features has a smaller mean error.

    >>> round(error_floor(100, norm=3, guarantee="paper"), 4), round(error_floor(100, norm=3), 4)
    (0.0544, 0.1297)
    """
    floor = _theorem2(guarantee, paper="floor", sharp="floor_sharp")
    return _value(floor, S=inputs.whole("size", size), B=_hard_norm(norm))


def size_floor(epsilon: float, *, norm: float, guarantee: str = "sharp") -> int:
    """Theorem 2: on `SpreadInstance`, a mean error of `epsilon` takes this many features or more.

    >>> size_floor(0.1, norm=3, guarantee="paper"), size_floor(0.1, norm=3)
    (20, 147)
    >>> size_floor(0.5, norm=3)
    Traceback (most recent call last):
    boundkit.errors.InputError: Theorem 2 needs epsilon <= 0.1, not 0.5
    """
    d = _derivations()
    largest = float(d.Premises().largest_error)
    if inputs.positive("epsilon", epsilon) > largest:
        raise InputError(f"Theorem 2 needs epsilon <= {largest:g}, not {epsilon}")
    # Exact arithmetic on the decimals as typed: rounding error must not raise a lower bound by one.
    values = {d.eps: Fraction(str(float(epsilon))), d.B: Fraction(str(_hard_norm(norm)))}
    size = _theorem2(guarantee, paper="size", sharp="size_sharp").subs(values)
    return math.ceil(Fraction(size.p, size.q))


def _theorem2(guarantee: str, **forms: str) -> Any:
    return getattr(_derivations().theorem2(), forms[inputs.choice("guarantee", guarantee, forms)])


def _hard_norm(norm: float) -> float:
    least = float(_derivations().Premises().least_norm)
    if inputs.real("norm", norm) <= least:
        raise InputError(f"Theorem 2 needs norm > {least:g}, not {norm}")
    return float(norm)


def sampling_distance(
    mixture: Mixture, kind: str, delta: float, *, in_mean_square: bool
) -> Callable[[int], float]:
    """How far Eq. 1 moves the scores, as a function of the size, in the form that `kind` names.

    This is Theorem 1 with λ = 1. The forms that need no data bound the root mean square of the
    distance too, and the variance-aware one does so if it is asked to.
    """
    rounding = mixture.rounding_unit * mixture.norm  # a draw keeps the norm
    if kind in FORMS:
        return lambda size: (
            excess_bound(size, norm=mixture.norm, delta=delta, guarantee=kind) + rounding
        )
    theorem = _derivations().theorem1()
    values = {
        "lam": 1,
        "B": 1,  # the atoms are in units of the norm, and the bounds scale with it
        "delta": delta,
        "V": mixture.variance,
        "deviation": mixture.deviation(in_mean_square=in_mean_square),
        "spread": mixture.spread(in_mean_square=in_mean_square),
    }
    # Neither bound depends on the draw, so taking the smaller one spends no more of delta.
    forms = (theorem.variance_aware, theorem.markov)
    return lambda size: (
        mixture.norm * min(_value(form, S=size, **values) for form in forms) + rounding
    )


def greedy_distance(mixture: Mixture, size: int) -> float:
    """The root mean square by which `size` greedy steps can miss the scores."""
    return mixture.norm * _value(_derivations().theorem1().greedy, V=mixture.variance, S=size)
