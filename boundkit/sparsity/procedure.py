"""`sparsify`: choose the size, run a method, and say what is guaranteed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array, Seed
from boundkit.arrays.losses import Loss, as_loss, lipschitz_constant
from boundkit.errors import InputError
from boundkit.sparsity import methods, models
from boundkit.sparsity.guarantees import FORMS, Guarantee, greedy_bound, least_size, sampling_bound
from boundkit.sparsity.problem import Problem

MOST_DRAWS = 2**53
RETRY_DELTA = 0.5  # as in the paper: two attempts are then enough on average


@dataclass(frozen=True, eq=False, repr=False)
class Sparsified:
    """What `sparsify` returns.

    `weights` has the shape of w, or of the model's `coef_`, with at most `size` non-zeros in a row.
    `norm` is w's l1 norm, weighted by the features' bounds. `excess` is the loss added on X, or
    None without X; without y it is the most that any targets could give. `model` is a copy of the
    model with the new weights, or None. For several outputs, each number is the largest of theirs.

    >>> result = sparsify([0.5, -0.3, 0.1, 0.1], 2, method="largest")
    >>> result.weights, result.support, result.predict([[1, 1, 1, 1]])
    (array([ 0.5, -0.3,  0. ,  0. ]), array([0, 1]), array([0.2]))
    """

    weights: Array
    method: str
    size: int
    norm: float
    guarantee: Guarantee
    excess: float | None
    attempts: int
    model: Any

    @property
    def support(self) -> Any:
        """The indices of the features in use."""
        return np.flatnonzero(np.atleast_2d(self.weights).any(axis=0))

    def predict(self, X: Any) -> Any:
        """The sparse model's predictions, or X times the weights."""
        if self.model is not None:
            return self.model.predict(X)
        return inputs.matrix(X, self.weights.size) @ self.weights

    def __repr__(self) -> str:
        used = f"{self.support.size} of {self.weights.shape[-1]} features"
        measured = "" if self.excess is None else f", excess loss {self.excess:.4g} on X"
        return f"{self.method}, size {self.size}: {used}{measured}\n{self.guarantee}"


class _Request(NamedTuple):
    size: int | None
    epsilon: float | None
    delta: float
    guarantee: str
    reweight: bool
    rng: np.random.Generator


class _Row(NamedTuple):
    """One output's sparse weights, and the kind and value of their guarantee."""

    weights: Array
    size: int
    kind: str
    epsilon: float
    attempts: int = 1


def sparsify(
    w: Any,
    size: int | None = None,
    *,
    epsilon: float | None = None,
    method: str = "sample",
    X: Any = None,
    y: Any = None,
    loss: str | Loss | None = None,
    bounds: Any = None,
    delta: float = 0.05,
    guarantee: str = "sharp",
    reweight: bool = False,
    rng: Seed = None,
) -> Sparsified:
    """Replace a linear predictor by one with at most `size` features, or within `epsilon` of it.

    `w` is a vector of weights or a fitted scikit-learn linear model. `method` is

    - "sample": the paper's Eq. 1, which needs no data. Its `guarantee` is "paper", "sharp" or
      "variance" (which needs X), and fails with probability at most `delta`.
    - "retry": redraw until the excess loss on X is within `epsilon`; `size` may be given too.
    - "greedy": the derandomised rule with a least-squares refit on X.
    - "largest": keep the heaviest weights, and with `reweight` refit them on X.

    `bounds` limits |x_j|, for each feature or for all. It defaults to 1, or to the column maxima
    of an X that leaves [-1, 1]. `loss` defaults to "logistic" for a classifier, else "absolute".

    >>> X = np.random.default_rng(0).uniform(-1, 1, (200, 50))
    >>> sparsify(0.7 ** np.arange(50), 10, method="greedy", X=X)
    greedy, size 10: 10 of 50 features, excess loss 0.0... on X
    excess loss <= 0.5... (the derandomised bound), assuming that
      the loss is 1-Lipschitz in the prediction
      the loss is averaged over the rows of X
    """
    method = inputs.choice("method", method, _METHODS)
    request = _Request(
        None if size is None else inputs.whole("size", size),
        None if epsilon is None else inputs.positive("epsilon", epsilon),
        inputs.chance("delta", delta),
        inputs.choice("guarantee", guarantee, (*FORMS, "variance")),
        reweight,
        inputs.generator(rng),
    )
    _check(method, request, has_data=X is not None)

    model = w if models.is_model(w) else None
    if model is None:
        original, intercepts, targets = inputs.vector("w", w), np.zeros(1), [y]
    else:
        original, intercepts = models.coefficients(model)
        targets = models.targets(model, y, intercepts.size)
        models.check_columns(model, X)
    if loss is None:
        loss = "logistic" if models.is_classifier(model) else "absolute"
    loss = as_loss(loss)
    if _needs_lipschitz(method, request, has_targets=y is not None):
        lipschitz_constant(loss)
    X = None if X is None else inputs.matrix(X, original.shape[-1])
    limits = inputs.feature_bounds(bounds, X, original.shape[-1])

    each = request._replace(delta=request.delta / intercepts.size)  # a union bound over outputs
    rows, norms, excesses = [], [], []
    for weights, target, intercept in zip(
        np.atleast_2d(original), targets, intercepts, strict=True
    ):
        problem = Problem.of(weights, limits, X, target, loss, intercept)
        row = _sparsify_row(problem, weights, method, each)
        rows.append(row)
        norms.append(problem.norm)
        if X is not None:
            excesses.append(problem.excess_of(row.weights[problem.support]))

    sparse = np.reshape([row.weights for row in rows], original.shape)
    return Sparsified(
        weights=sparse,
        method=method,
        size=max(row.size for row in rows),
        norm=max(norms),
        guarantee=_guarantee(rows, request, loss, _range_of(bounds, limits)),
        excess=max(excesses, default=None),
        attempts=max(row.attempts for row in rows),
        model=None if model is None else models.with_weights(model, sparse),
    )


def _check(method: str, request: _Request, *, has_data: bool) -> None:
    if request.size is None and request.epsilon is None:
        raise InputError("give a size, or a target epsilon")
    if request.size is not None and request.epsilon is not None and method != "retry":
        raise InputError("give a size or an epsilon; only method='retry' takes both")
    if request.reweight and method != "largest":
        raise InputError(f"reweight belongs to method='largest', not {method!r}")
    needs = {
        f"method={method!r}": method in ("retry", "greedy"),
        "reweight=True": request.reweight,
        "guarantee='variance'": request.guarantee == "variance",
    }
    for option, needs_data in needs.items():
        if needs_data and not has_data:
            raise InputError(f"{option} works on data: give X")


def _needs_lipschitz(method: str, request: _Request, *, has_targets: bool) -> bool:
    """Whether a theorem is called on, or the loss is only measured."""
    measured = {
        "sample": False,
        "retry": request.size is not None and request.epsilon is not None,
        "greedy": True,
        "largest": request.size is not None,
    }
    return not (has_targets and measured[method])


def _sparsify_row(problem: Problem, w: Array, method: str, request: _Request) -> _Row:
    nonzeros = int(np.count_nonzero(w))
    if nonzeros <= (request.size or 0):
        return _Row(w, request.size or 0, "exact", 0.0)
    if problem.support.size <= (request.size or 0):  # only features bounded by 0 have to go
        return _Row(problem.expand(problem.weights), request.size or 0, "dropped", 0.0)
    row = _METHODS[method](problem, request)
    if np.count_nonzero(row.weights) == nonzeros:
        return _Row(w, row.size, "exact", 0.0)
    return row._replace(weights=problem.expand(row.weights))


def _draws(bound: Callable[[int], float], request: _Request) -> int:
    if request.epsilon is None or request.size is not None:
        return request.size or 0
    if bound(MOST_DRAWS) > request.epsilon:
        raise InputError(f"epsilon = {request.epsilon:g} would take more than 2^53 draws")
    return least_size(bound, request.epsilon)


def _sample(problem: Problem, request: _Request) -> _Row:
    bound = sampling_bound(problem, request.guarantee, request.delta)
    size = _draws(bound, request)
    return _Row(methods.sample(problem, size, request.rng), size, request.guarantee, bound(size))


def _retry(problem: Problem, request: _Request) -> _Row:
    size, epsilon = request.size, request.epsilon
    if size is None or epsilon is None:
        bound = sampling_bound(problem, request.guarantee, RETRY_DELTA)
        size = _draws(bound, request)
        # The variance-aware bound can be 0, which a draw meets only up to rounding.
        epsilon = epsilon or max(
            bound(size), 1e-12 * lipschitz_constant(problem.loss) * problem.norm
        )
    weights, attempts = methods.retry(problem, size, epsilon, request.rng)
    return _Row(weights, size, "measured", epsilon, attempts)


def _greedy(problem: Problem, request: _Request) -> _Row:
    if request.epsilon is not None:
        weights = methods.greedy(problem, problem.support.size, request.epsilon)
        if problem.excess_of(weights) > request.epsilon:  # epsilon is below the rounding error
            weights = problem.weights
        return _Row(weights, int(np.count_nonzero(weights)), "measured", request.epsilon)
    assert request.size is not None
    weights = methods.greedy(problem, request.size)
    if problem.loss.lipschitz is None:
        return _Row(weights, request.size, "measured", problem.excess_of(weights))
    return _Row(weights, request.size, "greedy", greedy_bound(problem, request.size))


def _largest(problem: Problem, request: _Request) -> _Row:
    size = request.size
    if size is None:
        assert request.epsilon is not None
        costs = lipschitz_constant(problem.loss) * np.cumsum(np.sort(problem.masses))
        size = max(1, int(np.count_nonzero(costs > request.epsilon)))
    chosen = methods.heaviest(problem, size)
    weights = (methods.refit if request.reweight else methods.keep)(problem, chosen)
    if problem.loss.lipschitz is None:
        return _Row(weights, size, "measured", problem.excess_of(weights))
    dropped = float(np.delete(problem.masses, chosen).sum())
    return _Row(weights, size, "dropped", problem.loss.lipschitz * dropped)


_METHODS = {"sample": _sample, "retry": _retry, "greedy": _greedy, "largest": _largest}


def _range_of(bounds: Any, limits: Array) -> str:
    if limits.min() == limits.max():
        return f"every feature lies in [-{limits[0]:g}, {limits[0]:g}]"
    source = "its largest size in X" if bounds is None else "its given bound"
    return f"every feature stays within {source}"


def _guarantee(rows: list[_Row], request: _Request, loss: Loss, bounded: str) -> Guarantee:
    # The outputs that lost something are the ones whose hypotheses matter.
    kind = max(
        rows, key=lambda row: (row.kind not in ("exact", "dropped"), row.kind != "exact")
    ).kind
    assumes = []
    if kind != "exact":
        if loss.lipschitz is not None:
            assumes.append(f"the loss is {loss.lipschitz:g}-Lipschitz in the prediction")
        anywhere = kind in (*FORMS, "dropped") and not request.reweight
        assumes.append(bounded if anywhere else "the loss is averaged over the rows of X")
        if len(rows) > 1:
            assumes.append(f"each of the {len(rows)} outputs has a loss of its own")
    delta = request.delta if kind in (*FORMS, "variance") else 0.0
    return Guarantee(kind, max(row.epsilon for row in rows), delta, tuple(assumes))
