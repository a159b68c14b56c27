"""The pool of worker processes, and the calls that borrow from it."""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import threading
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar, cast

from boundkit.worker.process import Process, Stopped, TimedOut

T = TypeVar("T")
MAX_IDLE = max(os.cpu_count() or 1, 4)

_lock = threading.RLock()  # an abandoned stream may be collected while its thread holds this
_idle: list[Process] = []
_running: set[Process] = set()  # idle or borrowed


def run(function: Callable[..., T], *args: object, timeout: float) -> T:
    """`function(*args)` in a worker. The function must be one that the worker can import.

    Its exceptions are raised here. `Stopped` is raised if it runs out of time or memory, or dies.
    """
    try:
        next(_call(function, args, timeout))
    except StopIteration as finished:
        return cast(T, finished.value)
    raise TypeError(f"{function.__name__} is a generator: use stream")


def stream(function: Callable[..., Iterator[T]], *args: object, timeout: float) -> Iterator[T]:
    """As `run`, for a generator function: what it yielded before being stopped is not lost."""
    return _call(function, args, timeout)


def soft(timeout: float) -> float:
    """The deadline to give a function, so that it can say how far it got before it is killed."""
    return timeout - min(0.15 * timeout, 0.5)


def warm_up() -> None:
    """Have a worker get ready in the background, if none is waiting."""
    if not _idle:
        with contextlib.suppress(Stopped):  # the next call will report it
            _give_back(_start())


@atexit.register
def stop_all() -> None:
    """Kill every worker. Calls under way in other threads raise `Stopped`."""
    with _lock:
        running, idle = list(_running), _idle[:]
        _idle.clear()
    for process in running:
        process.kill()
    for process in idle:
        _discard(process)


def _call(
    function: Callable[..., object], args: tuple[object, ...], timeout: float
) -> Generator[Any, None, Any]:
    call = pickle.dumps((function, args), pickle.HIGHEST_PROTOCOL)
    process = _borrow()
    try:
        try:
            return (yield from process.call(call, timeout))
        finally:
            _give_back(process)
    except TimedOut:
        warm_up()
        raise


def _start() -> Process:
    with _lock:  # so that no fork sees its pipes before it is listed
        process = Process()
        _running.add(process)
    return process


def _borrow() -> Process:
    while True:
        with _lock:
            process = _idle.pop() if _idle else None
        if process is None:
            return _start()
        if process.alive:
            return process
        _discard(process)


def _give_back(process: Process) -> None:
    with _lock:
        if process.reusable and len(_idle) < MAX_IDLE:
            _idle.append(process)
            return
    _discard(process)


def _discard(process: Process) -> None:
    process.kill()
    with _lock:
        _running.discard(process)
        process.close()


def _start_afresh() -> None:
    for process in _running:
        process.disown()
    _running.clear()
    _idle.clear()
    _lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_start_afresh
    )
