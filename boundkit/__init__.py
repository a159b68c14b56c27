"""Check the inequalities and constants of a mathematical paper."""
