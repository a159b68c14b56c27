"""How the kernel says no, and how it is told to stop."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Rejected(Exception):
    """A step or a certificate is not valid. This says nothing about the claim."""


class OutOfTime(Exception):
    """The deadline passed before the answer was known."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)


_DEADLINE: ContextVar[float] = ContextVar("deadline", default=math.inf)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Stop after `seconds`, or sooner if an enclosing limit says so."""
    token = _DEADLINE.set(min(_DEADLINE.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def time_left() -> float:
    """The seconds that remain; raises OutOfTime if none do."""
    if (left := _DEADLINE.get() - time.monotonic()) <= 0:
        raise OutOfTime("the time ran out")
    return left
