"""Numbers in doubles and in high precision: values, samples, optima, roots. It knows no proofs."""
