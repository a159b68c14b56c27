"""Trusted: claims about vectors, matrices, sequences, expectations and unknown functions."""
