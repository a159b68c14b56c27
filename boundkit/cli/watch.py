"""`check --watch`: a run at every save, which searches only the claims that have changed."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NoReturn

from boundkit import worker
from boundkit.cli.session import Session
from boundkit.errors import InputError
from boundkit.ledger import folders

# Editors' problem matchers look for these two lines.
STARTED, FINISHED = "checking...", "watching for changes; Ctrl-C stops"
POLL_SECONDS = 0.1
POLL_SHARE = 0.1  # of the time, at most, is spent looking at a large folder
_NEIGHBOURS = (*folders.SUFFIXES, ".sty")  # a source may take these in, once they exist


class Changed(Exception):
    """A file was saved, so the run under way is about a text that has gone."""


def watch(session: Session) -> NoReturn:
    watcher = Watcher(session.paths, session.root)
    while True:
        if session.out.is_terminal and not session.options.json:
            session.out.clear()
        print(STARTED, file=sys.stderr, flush=True)
        with contextlib.suppress(Changed):
            try:
                with watcher.reading():
                    ledgers = session.load()
                    watcher.sources = {path for ledger in ledgers for path in ledger.sources}
                session.run(ledgers, watcher.look)
            except InputError as error:  # the next save may mend it
                print(f"error: {error}", file=sys.stderr)
            print(FINISHED, file=sys.stderr, flush=True)
            worker.warm_up()
            while True:
                time.sleep(POLL_SECONDS)
                watcher.look()


class Watcher:
    """Looks at the times and sizes of files, which works on every system and on network drives."""

    def __init__(self, named: Callable[[], Iterable[str]], root: Path | None) -> None:
        self.named, self.root = named, root
        self.sources: set[Path] = set()  # all that the last run read
        self._stamps: dict[Path, tuple[int, int, int]] = {}
        self._next_look = 0.0

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """Take note of the files, such that a save while they are being read is not missed."""
        started = time.time_ns()
        self._stamps = before = self._look()
        yield
        self._stamps = {}
        for path, stamp in self._look().items():
            if path in before:
                self._stamps[path] = before[path]
            elif stamp[0] < started:  # one that is left out counts as changed
                self._stamps[path] = stamp

    def look(self) -> None:
        """Raise Changed if a file is new, gone or altered."""
        if (start := time.monotonic()) < self._next_look:
            return
        stamps = self._look()
        self._next_look = start + (time.monotonic() - start) / POLL_SHARE
        if stamps != self._stamps:
            raise Changed

    def _look(self) -> dict[Path, tuple[int, int, int]]:
        stamps = {}
        for path in self._paths():
            with contextlib.suppress(OSError):
                if path.is_file():
                    status = path.stat()
                    stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
        return stamps

    def _paths(self) -> set[Path]:
        paths = set(self.sources)
        for path in map(Path, self.named()):
            if os.path.isdir(path):
                paths.update(folders.walk(path, self.root or path))
            else:
                paths.add(path)
        for folder in {path.parent for path in paths}:
            with contextlib.suppress(OSError):
                beside = (path for path in folder.iterdir() if not path.name.startswith("."))
                paths.update(path for path in beside if path.suffix.lower() in _NEIGHBOURS)
        return paths
