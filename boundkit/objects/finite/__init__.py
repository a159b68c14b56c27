"""Trusted: finite models, at which a claim about objects becomes goals for the scalar kernel."""
