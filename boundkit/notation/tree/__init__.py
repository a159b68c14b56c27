"""Tokens to `Expr`: terms, the rows of a display, and how far each operator reaches."""
