"""The one grammar: tokens to terms, statements and claims."""
