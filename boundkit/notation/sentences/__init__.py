"""Typed sentences about vectors, sums, expectations and functions, as one claim."""
