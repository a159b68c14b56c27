"""`Expr` to sorted terms: what each letter is, and what each construction means."""
