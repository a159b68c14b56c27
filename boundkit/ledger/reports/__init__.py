"""A checked ledger for its readers: in a terminal, as a page, and for CI."""
