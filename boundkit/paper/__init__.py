"""Reading a paper: its source, its structure, and what its prose says of its formulas."""
