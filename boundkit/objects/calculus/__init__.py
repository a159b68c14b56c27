"""Trusted: derivatives, limits, extrema and orders of growth, each replaced by what it equals."""
