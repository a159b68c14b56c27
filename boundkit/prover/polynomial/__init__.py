"""The search for certificates of polynomial goals, which the kernel checks by exact arithmetic.

`system` turns a goal into rows, `refuter` looks for a contradiction among them, and `proofs` hands
what it found to the kernel.
"""
