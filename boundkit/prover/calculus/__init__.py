"""Derivatives, limits, extrema and orders of growth: the search for what each one is."""

from boundkit.prover.calculus.rewriting import applies, prove

__all__ = ["applies", "prove"]
