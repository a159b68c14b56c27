"""Strategies: each takes a goal of some shape, and proposes steps for it."""
