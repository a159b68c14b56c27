"""The words of the plain notation for objects, which its printer and its reader share."""

from __future__ import annotations

# Any other operation is called by its own name. Two that share a name differ in their arguments.
SHORT_NAMES = {
    "expectation": "E",
    "expectation_given": "E",
    "probability": "P",
    "probability_given": "P",
    "variance": "Var",
    "covariance": "Cov",
    "gradient": "grad",
    "derivative": "diff",
    "p_norm": "norm",
    "maximum": "max",
    "minimum": "min",
    "forall": "all",
    "exists": "any",
    "and": "all",
    "or": "any",
    "independent_family": "independent",
    "everything": "every",
}
ORDERS = {"big_o": "O", "little_o": "o", "big_omega": "Omega", "big_theta": "Theta"}
# These may follow the name of what has them, as in `f convex`.
PROPERTIES = frozenset(
    (
        *("integer", "convex", "concave", "differentiable", "increasing", "decreasing"),
        *("semidefinite", "definite", "invertible", "convex_set"),
    )
)
KEYWORDS = frozenset(["for", "if", "as", "in", "and", "or", "uniformly"])
# A claim may declare one of these as a variable, if it has no use for the constant.
CONSTANTS = ("e", "pi", "oo", "inf", "true", "false", "identity")


def spelling(op: str) -> str:
    return SHORT_NAMES.get(op) or ORDERS.get(op) or op
