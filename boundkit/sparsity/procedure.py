"""`sparsify`: read the predictor and its data, run a method, and say what is guaranteed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array, Seed
from boundkit.arrays.losses import Loss
from boundkit.errors import InputError
from boundkit.sparsity import fitted
from boundkit.sparsity.excess import OutputGroup
from boundkit.sparsity.features import Names, check_columns
from boundkit.sparsity.guarantees import FORMS, Guarantee
from boundkit.sparsity.predictor import Predictor
from boundkit.sparsity.solutions import PLANS, Request, Solution


@dataclass(frozen=True, eq=False, repr=False)
class Sparsified:
    """What `sparsify` returns.

    `weights` has the shape and the precision of w, or of the model's `coef_`, with at most `size`
    non-zeros in a row. `norm` is w's l1 norm, weighted by the features' bounds. `excess` is the
    loss added on X, or None without X; without y it is a bound for any targets. `model` is a copy
    of the model with the new weights, or None. If each of several outputs has a loss of its own,
    each number is the largest of theirs.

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
    feature_names: Names = None

    @property
    def support(self) -> Any:
        """The indices of the features in use."""
        return np.flatnonzero(np.atleast_2d(self.weights).any(axis=0))

    def predict(self, X: Any) -> Any:
        """The sparse model's predictions, or X times the weights."""
        if self.model is not None:
            return self.model.predict(X)
        check_columns(self.feature_names, X)
        return inputs.matrix(X, self.weights.size) @ self.weights

    def __repr__(self) -> str:
        used = f"{self.support.size} of {self.weights.shape[-1]} features"
        measured = "" if self.excess is None else f", excess loss {self.excess:.4g} on X"
        return f"{self.method}, size {self.size}: {used}{measured}\n{self.guarantee}"


def sparsify(
    w: Any,
    size: int | None = None,
    *,
    epsilon: float | None = None,
    method: str = "sample",
    X: Any = None,
    y: Any = None,
    sample_weight: Any = None,
    loss: str | Loss | None = None,
    bounds: Any = None,
    delta: float = 0.05,
    guarantee: str = "sharp",
    reweight: bool = False,
    shared: bool = False,
    refit_intercept: bool = False,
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
    of an X that leaves [-1, 1]; a model needs one of the two. `loss` defaults to the model's own,
    and for weights to "absolute". Each class or target gets `size` features of its own, unless
    they are `shared`. With `refit_intercept`, a refit moves a model's intercept too.

    >>> X = np.random.default_rng(0).uniform(-1, 1, (200, 50))
    >>> sparsify(0.7 ** np.arange(50), 10, method="greedy", X=X)
    greedy, size 10: 10 of 50 features, excess loss 0.0... on X
    excess loss <= 0.5... (the derandomised bound), assuming that
      the loss is 1-Lipschitz in the prediction
      the loss is averaged over the rows of X
    """
    method = inputs.choice("method", method, PLANS)
    request = Request(
        None if size is None else inputs.whole("size", size),
        None if epsilon is None else inputs.positive("epsilon", epsilon),
        inputs.chance("delta", delta),
        inputs.choice("guarantee", guarantee, (*FORMS, "variance")),
        reweight,
        inputs.generator(rng),
    )
    _check(method, request, has_data=X is not None)
    if refit_intercept and not (hasattr(w, "intercept_") and (method == "greedy" or reweight)):
        raise InputError("refit_intercept needs a model, and method='greedy' or reweight=True")
    predictor = Predictor.of(w, X, y, sample_weight, loss, bounds)
    if _needs_lipschitz(method, request, has_targets=y is not None):
        _ = predictor.risk.slope  # raises now, before any work, if the loss has none
    if _holds_off_the_data(method, request) and predictor.risk.lipschitz is not None:
        too_many = predictor.too_many(request.size or 0, shared=shared)
        predictor.bounds.require_for(predictor.weights[too_many])

    mixtures = predictor.mixtures(shared=shared, refit_intercept=refit_intercept)
    each = request._replace(delta=request.delta / len(mixtures))  # a union bound
    weights, intercepts = predictor.weights.copy(), predictor.intercepts.copy()
    solutions, excesses = [], []
    for group in predictor.output_groups(mixtures, request.size or 0):
        solution = _solve(group, method, each)
        solutions.append(solution)
        for mixture, new in zip(group.mixtures, solution.weights, strict=True):
            if solution.kind != "exact":
                weights[mixture.outputs] = 0
                weights[mixture.outputs, mixture.support] = new
                intercepts[mixture.outputs] = mixture.intercepts_for(new)
        if X is not None:
            excesses.append(group.excess(solution.weights))

    sparse: Array = weights.astype(predictor.dtype, copy=False).reshape(predictor.shape)
    model = None
    if predictor.model is not None:
        model = fitted.with_weights(w, sparse, intercepts if refit_intercept else None)
    return Sparsified(
        weights=sparse,
        method=method,
        size=max(solution.size for solution in solutions),
        norm=max(mixture.norm for mixture in mixtures),
        guarantee=_guarantee(predictor, solutions, method, request),
        excess=max(excesses, default=None),
        attempts=max(solution.attempts for solution in solutions),
        model=model,
        feature_names=predictor.names,
    )


def _check(method: str, request: Request, *, has_data: bool) -> None:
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


def _needs_lipschitz(method: str, request: Request, *, has_targets: bool) -> bool:
    """Whether a theorem is called on, or the loss is only measured."""
    measured = {
        "sample": False,
        "retry": request.size is not None and request.epsilon is not None,
        "greedy": True,
        "largest": request.size is not None,
    }
    return not (has_targets and measured[method])


def _holds_off_the_data(method: str, request: Request) -> bool:
    """Whether the method's bound is for any points within the bounds, and not only for X."""
    if method == "sample":
        return request.guarantee in FORMS
    return method == "largest" and not request.reweight


def _solve(group: OutputGroup, method: str, request: Request) -> Solution:
    size, whole = request.size or 0, [mixture.weights for mixture in group.mixtures]
    if not group.mixtures:
        return Solution([], size, "exact", 0.0)
    if all(mixture.support.size <= size for mixture in group.mixtures):
        # Only features that are bounded by 0 have to go.
        return Solution(whole, size, "dropped", 0.0)
    solution = PLANS[method](group, request)
    before = [group.weights[mixture.outputs] for mixture in group.mixtures]
    if _features_used(solution.weights) == _features_used(before):
        return Solution(whole, solution.size, "exact", 0.0)
    return solution


def _features_used(weights: list[Array]) -> list[int]:
    return [int(np.count_nonzero(w.any(axis=0))) for w in weights]


def _guarantee(
    predictor: Predictor, solutions: list[Solution], method: str, request: Request
) -> Guarantee:
    # The outputs that lost something are the ones whose hypotheses matter.
    changed = [solution.kind for solution in solutions if solution.kind != "exact"]
    solved = [kind for kind in changed if kind != "dropped"]
    kind = (solved or changed or ["exact"])[0]
    risk, assumes = predictor.risk, []
    if kind != "exact":
        assumes.append(predictor.about_the_loss)
        if _holds_off_the_data(method, request) and risk.lipschitz is not None:
            assumes.append(predictor.bounds.assumption(predictor.weights))
        else:
            assumes.append("the loss is averaged over the rows of X")
        outputs = len(predictor.weights)
        if outputs > 1 and not risk.joint:
            each = "classes, against the rest," if predictor.is_classifier else "outputs"
            assumes.append(f"each of the {outputs} {each} has a loss of its own")
    delta = request.delta if kind in (*FORMS, "variance") else 0.0
    epsilon = max(solution.epsilon for solution in solutions)
    return Guarantee(kind, epsilon, delta, tuple(assumes), risk.name)
