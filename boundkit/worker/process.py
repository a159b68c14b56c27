"""One worker process, as its parent sees it."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Generator, Iterator
from typing import Any

from boundkit.worker import wire

MEMORY_BYTES = 1900 * 10**6
START_SECONDS = 60.0
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # the same claim gets the same search
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",  # each arena reserves address space, which the cap counts
}
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from boundkit.worker.child import serve; serve(int(sys.argv[1]))"
)


class Stopped(Exception):
    """The call did not finish. The message says why."""

    def __init__(self, reason: str, seconds: float = 0.0) -> None:
        super().__init__(reason)
        self.seconds = seconds  # for which it had run


class TimedOut(Stopped):
    """The call was killed at its timeout."""


def _pipe() -> tuple[int, int]:
    """A pipe that is clear of descriptors 0 to 2, which are free if a standard stream is closed."""
    taken: list[int] = []
    while min(ends := os.pipe()) <= 2:
        taken += ends
    for descriptor in taken:
        os.close(descriptor)
    return ends


class Process:
    """Starts in the background; the wait for that is not charged to a call's timeout."""

    def __init__(self) -> None:
        theirs, ours = _pipe()
        self._lifeline = os.fdopen(ours, "wb", buffering=0)
        # A group of its own keeps Ctrl-C from the worker; the parent stops it instead.
        options: dict[str, Any] = {"pass_fds": [theirs], "process_group": 0}
        if sys.platform == "win32":
            options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        try:
            self._child = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(theirs), *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                env={**os.environ, **_ENVIRONMENT},
                **options,
            )
        except OSError as error:
            self._lifeline.close()
            raise Stopped(f"the worker process could not start: {error}") from None
        finally:
            os.close(theirs)
        assert self._child.stdin and self._child.stdout
        self._calls, self._answers = self._child.stdin, self._child.stdout
        self._started = False
        self._expired = False
        self.reusable = True  # no call is under way, and none has left it in a bad state

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def call(self, call: bytes, seconds: float) -> Generator[Any, None, Any]:
        """Run a pickled call: yield what it yields, and return what it returns."""
        self.reusable = False
        if not self._started:
            with self._killed_after(START_SECONDS, "the worker process did not start"):
                wire.receive(self._answers.fileno())
            self._started = True
        start = time.perf_counter()
        with self._killed_after(seconds, f"stopped at the time limit of {seconds:.3g} s"):
            wire.send(self._calls.fileno(), wire.pack((seconds, call)))
            kind, value, spent = wire.receive(self._answers.fileno())
            while kind == "item":
                yield value
                kind, value, spent = wire.receive(self._answers.fileno())
        self.reusable = not (spent or self._expired)
        if kind == "memory":
            reason = f"stopped at the memory limit of {MEMORY_BYTES / 1e9:g} GB"
            raise Stopped(reason, time.perf_counter() - start)
        if kind == "error":
            raise value
        return value

    @contextlib.contextmanager
    def _killed_after(self, seconds: float, reason: str) -> Iterator[None]:
        def expire() -> None:
            self._expired = True
            self.kill()

        timer = threading.Timer(seconds, expire)
        timer.daemon = True
        timer.start()
        start = time.perf_counter()
        try:
            yield
        except (EOFError, OSError):
            if self._expired:
                raise TimedOut(reason, seconds) from None
            raise Stopped(self._cause(), time.perf_counter() - start) from None
        finally:
            timer.cancel()
            timer.join()

    def _cause(self) -> str:
        status = self._child.wait()
        if status >= 0:
            return f"the worker process ended with status {status}"
        # GMP and FLINT abort when an allocation fails.
        hint = ", probably at its memory limit" if -status == signal.SIGABRT else ""
        return f"the worker process died ({signal.strsignal(-status)}){hint}"

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()

    def close(self) -> None:
        for pipe in (self._calls, self._answers, self._lifeline):
            pipe.close()

    def disown(self) -> None:
        """In a forked copy of the parent: let go of a process that is the original's."""
        self.close()
        self._child.returncode = 0
