"""The search for proofs about vectors, matrices, sequences, probability and functions."""

from boundkit.prover.objects.sequents import holds_if, prove_sequent

__all__ = ["holds_if", "prove_sequent"]
