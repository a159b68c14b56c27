"""One worker process, as its parent sees it."""

from __future__ import annotations

import contextlib
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from boundkit.worker import wire

MEMORY_BYTES = 1900 * 10**6
RETIRE_BYTES = 500 * 2**20  # a process that has grown by this much is replaced
START_SECONDS = 60.0
POLL_SECONDS = 0.1
WEIGHING_SECONDS = 0.01  # of calls, after which the memory in use is looked at again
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

# It returns once its argument, a test that may block for so many seconds, is true.
Wait = Callable[[Callable[[float], object]], None]


class Stopped(Exception):
    """The call did not finish. The message says why."""

    def __init__(self, reason: str, seconds: float = 0.0) -> None:
        super().__init__(reason)
        self.seconds = seconds  # for which it had run


class TimedOut(Stopped):
    """The call was killed at its timeout."""


def _out_of_memory(start: float) -> Stopped:
    reason = f"stopped at the memory limit of {MEMORY_BYTES / 1e9:g} GB"
    return Stopped(reason, time.perf_counter() - start)


def _pipe() -> tuple[int, int]:
    """A pipe that is clear of descriptors 0 to 2, which are free if a standard stream is closed."""
    taken: list[int] = []
    while min(ends := os.pipe()) <= 2:
        taken += ends
    for descriptor in taken:
        os.close(descriptor)
    return ends


if sys.platform != "win32":

    def _is_ready(pipe: int, event: int, seconds: float) -> bool:
        poll = select.poll()  # `select.select` refuses a descriptor above 1023
        poll.register(pipe, event)
        return bool(poll.poll(1000 * seconds))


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
        if sys.platform != "win32":
            os.set_blocking(self._calls.fileno(), False)
        self._started = False
        self._watched: Any = None  # its psutil.Process
        self._first_bytes = 0
        self._unweighed_seconds = 0.0
        self.reusable = True  # no call is under way, and none has left it in a bad state

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def call(self, call: bytes, seconds: float) -> Any:
        """Run a pickled call, and return what it returns."""
        self.reusable = False
        if not self._started:
            self._await_start()
        start = time.perf_counter()
        late = f"stopped at the time limit of {seconds:.3g} s"
        kind, value = self._exchange(wire.pack((seconds, call)), seconds, late)
        if kind == "memory":
            raise _out_of_memory(start)
        self.reusable = not self._has_grown(time.perf_counter() - start)
        if kind == "error":
            raise value
        return value

    def _await_start(self) -> None:
        import psutil

        # On Windows our child may be a virtual environment's launcher, so the worker names itself.
        _, pid = self._exchange(b"", START_SECONDS, "the worker process did not start")
        with contextlib.suppress(psutil.Error):  # a sandbox may hide it
            self._watched = psutil.Process(pid)
        self._started, self._first_bytes = True, self._bytes()

    def _exchange(self, message: bytes, seconds: float, late: str) -> tuple[str, Any]:
        """Send a message and wait for the answer, with an eye on the clock and on the memory."""
        start = time.perf_counter()

        def wait(is_ready: Callable[[float], object]) -> None:
            while not is_ready(max(min(POLL_SECONDS, start + seconds - time.perf_counter()), 0)):
                if time.perf_counter() >= start + seconds:
                    raise TimedOut(late, seconds)
                if self._bytes() > MEMORY_BYTES:
                    raise _out_of_memory(start)

        try:
            answer = self._converse(message, wait)
        except (EOFError, BrokenPipeError):
            raise Stopped(self._cause(), time.perf_counter() - start) from None
        except BaseException:
            self.kill()
            raise
        kind, value = pickle.loads(answer)
        return kind, value

    if sys.platform == "win32":

        def _converse(self, message: bytes, wait: Wait) -> bytearray:
            """Another thread waits on the pipes, since that cannot be timed or interrupted."""
            answers: list[bytearray] = []
            done = threading.Event()

            def converse() -> None:
                with contextlib.suppress(EOFError, OSError):
                    wire.send(self._calls.fileno(), message)
                    answers.append(wire.receive(self._answers.fileno()))
                done.set()

            thread = threading.Thread(target=converse, daemon=True)
            thread.start()
            try:
                wait(done.wait)
            except BaseException:
                self.kill()
                raise
            finally:
                thread.join()
            if not answers:
                raise EOFError
            return answers[0]

    else:

        def _converse(self, message: bytes, wait: Wait) -> bytearray:
            calls, answers = self._calls.fileno(), self._answers.fileno()
            wire.send(calls, message, partial(wait, partial(_is_ready, calls, select.POLLOUT)))
            return wire.receive(answers, partial(wait, partial(_is_ready, answers, select.POLLIN)))

    def _has_grown(self, seconds: float) -> bool:
        """After a call of so many seconds. Asking the system would slow a short one."""
        self._unweighed_seconds += seconds
        if self._unweighed_seconds < WEIGHING_SECONDS:
            return False
        self._unweighed_seconds = 0.0
        return self._bytes() >= self._first_bytes + RETIRE_BYTES

    def _bytes(self) -> int:
        """The memory in use. Only Linux can be asked to hold a process to a limit."""
        import psutil

        try:
            return 0 if self._watched is None else int(self._watched.memory_info().rss)
        except psutil.Error:  # it has died, and its pipe will say so
            return 0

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
