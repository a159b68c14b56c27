"""Exact points found by numerical search. Nothing here is trusted: the kernel confirms them."""

from boundkit.search.witness.forms import closed_forms
from boundkit.search.witness.inside import admissible_points
from boundkit.search.witness.probe import value_at
from boundkit.search.witness.problem import Candidate
from boundkit.search.witness.slack import Minimum, Slack, least_slack, minimise
from boundkit.search.witness.stages import counterexamples

__all__ = [
    "Candidate",
    "Minimum",
    "Slack",
    "admissible_points",
    "closed_forms",
    "counterexamples",
    "least_slack",
    "minimise",
    "value_at",
]
