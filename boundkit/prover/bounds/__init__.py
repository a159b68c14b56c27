"""Known bounds on functions: the table, the one way to apply a row, and who chooses the rows."""
