"""The pool of worker processes, and the calls that borrow from it."""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import threading
from collections.abc import Callable, Collection
from typing import TypeVar, cast

from boundkit.worker.process import Process, Stopped, TimedOut

T = TypeVar("T")
MAX_IDLE = max(os.cpu_count() or 1, 4)

_lock = threading.RLock()
_idle: list[Process] = []
_running: dict[Process, threading.Thread | None] = {}  # each with the thread that has borrowed it


def run(function: Callable[..., T], *args: object, timeout: float) -> T:
    """`function(*args)` in a worker. The function must be one that the worker can import.

    Its exceptions are raised here. `Stopped` is raised if it runs out of time or memory, or dies.
    """
    call = pickle.dumps((function, args), pickle.HIGHEST_PROTOCOL)
    process = _borrow()
    try:
        try:
            return cast(T, process.call(call, timeout))
        finally:
            _give_back(process)
    except TimedOut:
        warm_up()
        raise


def warm_up() -> None:
    """Have a worker get ready in the background, if none is waiting."""
    if not _idle:
        with contextlib.suppress(Stopped):  # the next call will report it
            _give_back(_start())


def interrupt(threads: Collection[threading.Thread]) -> None:
    """Kill the workers that these threads are waiting on. Their calls raise `Stopped`."""
    with _lock:
        for process, borrower in list(_running.items()):
            if borrower in threads:
                process.kill()


@atexit.register
def _stop_all() -> None:
    with _lock:
        running, idle = list(_running), _idle[:]
        _idle.clear()
    for process in running:
        process.kill()
    for process in idle:
        _discard(process)


def _start() -> Process:
    with _lock:  # so that no fork sees its pipes before it is listed
        process = Process()
        _running[process] = None
    return process


def _borrow() -> Process:
    with _lock:
        while _idle and not _idle[-1].alive:
            _discard(_idle.pop())
        process = _idle.pop() if _idle else _start()
        _running[process] = threading.current_thread()
    return process


def _give_back(process: Process) -> None:
    with _lock:
        if process.reusable and len(_idle) < MAX_IDLE:
            _running[process] = None
            _idle.append(process)
            return
    _discard(process)


def _discard(process: Process) -> None:
    process.kill()
    with _lock:
        _running.pop(process, None)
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
