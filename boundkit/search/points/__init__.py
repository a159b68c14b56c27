"""Admissible points in double precision, for pruning subgoals and seeking counterexamples."""

from boundkit.search.points.sampling import admissible

__all__ = ["admissible"]
