"""Sentences: which formulas are supposed, defined or claimed, and what the words add to them."""
