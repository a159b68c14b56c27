"""Typed claims about real numbers: their statements, and their trees as kernel terms."""
