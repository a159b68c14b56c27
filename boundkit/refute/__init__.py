"""Exact points found by numerical search. Nothing here is trusted: the kernel confirms them."""

from boundkit.numeric.probe import value_at
from boundkit.numeric.recognise import closed_forms
from boundkit.refute.admissible import admissible_points
from boundkit.refute.focus import Focus
from boundkit.refute.problem import Candidate
from boundkit.refute.slack import Slack, least_slack
from boundkit.refute.stages import counterexamples

__all__ = [
    "Candidate",
    "Focus",
    "Slack",
    "admissible_points",
    "closed_forms",
    "counterexamples",
    "least_slack",
    "value_at",
]
