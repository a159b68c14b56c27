"""Terms and claims as MathML."""
