"""The meter: the search and the kernel count their work, and never read a clock.

So a claim takes one path, to one certificate, on any machine under any load. A unit of work is
what takes about a microsecond on a current processor. What is charged must depend on the claim
alone: not on a clock, on the order of a set, or on what an earlier claim left in a cache.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import lru_cache
from typing import TypeVar, cast

F = TypeVar("F", bound=Callable[..., object])

MS = 1_000  # units: about a millisecond of work
SECOND = 1_000 * MS
# The part of a timeout that its budget should take here. The rest is for slower or busier machines.
SHARE_OF_TIMEOUT = 0.5


class OutOfWork(Exception):
    """The budget of work was used up before the answer was known."""


class _Meter:
    __slots__ = ("done", "limit")

    def __init__(self) -> None:
        self.done: float = 0
        self.limit = math.inf


_METER: ContextVar[_Meter | None] = ContextVar("meter", default=None)
_CLEAR_CACHES: list[Callable[[], None]] = []


def budget(timeout: float) -> float:
    """The work that a timeout in seconds allows."""
    return timeout * SHARE_OF_TIMEOUT * SECOND


def spend(units: float) -> None:
    """Charge for work, best before it is done. Raises OutOfWork once a limit is passed."""
    if (meter := _METER.get()) is not None:
        meter.done += units
        if meter.done > meter.limit:
            raise OutOfWork("the budget of work ran out")


def work_done() -> float:
    """The units spent since the outermost `work_limit` began: what stands in for a clock."""
    meter = _METER.get()
    return 0 if meter is None else meter.done


def work_left() -> float:
    """The units that remain, which is infinite outside any limit. Raises OutOfWork if none do."""
    meter = _METER.get()
    if meter is None:
        return math.inf
    if meter.done >= meter.limit:
        raise OutOfWork("the budget of work ran out")
    return meter.limit - meter.done


class _Limit:
    __slots__ = ("_enclosing", "_meter", "_token", "_units")

    def __init__(self, units: float) -> None:
        self._units = units

    def __enter__(self) -> None:
        meter, token = _METER.get(), None
        if meter is None:
            for clear in _CLEAR_CACHES:
                clear()
            meter = _Meter()
            token = _METER.set(meter)
        self._meter, self._token, self._enclosing = meter, token, meter.limit
        meter.limit = min(meter.limit, meter.done + self._units)

    def __exit__(self, *_: object) -> None:
        self._meter.limit = self._enclosing
        if self._token is not None:
            _METER.reset(self._token)


def work_limit(units: float) -> AbstractContextManager[None]:
    """Stop after `units`, or sooner if an enclosing limit says so.

    The outermost limit starts a new count, with every `metered_cache` empty.

    >>> with work_limit(5 * MS), work_limit(SECOND):
    ...     spend(2 * MS)
    ...     work_left()
    3000
    """
    return _Limit(units)


def metered_cache(maxsize: int) -> Callable[[F], F]:
    """`lru_cache` for a function that spends work, or whose result goes on to remember things.

    It is emptied for each new count, since a hit that an earlier claim had paid for would change
    what this one is charged.
    """

    def decorate(function: F) -> F:
        cached = lru_cache(maxsize=maxsize)(function)
        _CLEAR_CACHES.append(cached.cache_clear)
        return cast(F, cached)

    return decorate
