"""Working back from a goal as it is written, in the way that a chain of estimates is made.

The rest of the search gathers all that is known and asks for a combination of it, which is dear
among many premises. This half replaces one part of a side at a time by a bound, or goes inside
what the two sides share, and leaves to the other half only the small goals at which it ends.
"""

from boundkit.prover.objects.directed.moves import prove_relation

__all__ = ["prove_relation"]
