"""What a strategy remembers from one goal to the next, for the length of one search."""

from __future__ import annotations

from typing import Generic, TypeVar

from boundkit.prover.engine import Prover

K = TypeVar("K")
V = TypeVar("V")


class Memo(Generic[K, V]):
    """A table for each prover. Declare one beside the strategy that fills it.

    >>> TRIES = Memo[str, int]()
    >>> first, second = Prover(lambda goal: ()), Prover(lambda goal: ())
    >>> TRIES.of(first)["x"] = 1
    >>> TRIES.of(first), TRIES.of(second)
    ({'x': 1}, {})
    """

    def of(self, prover: Prover) -> dict[K, V]:
        return prover.memos.setdefault(self, {})
