"""Admissible points in double precision, for pruning subgoals and seeking counterexamples."""

from boundkit.numeric.points.sampling import admissible

__all__ = ["admissible"]
