"""`check --watch`: a run at every save, which searches only the claims that have changed."""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

from boundkit import files, worker
from boundkit.cli.session import Session
from boundkit.errors import InputError
from boundkit.ledger import folders

# Editors' problem matchers look for these two lines.
STARTED, FINISHED = "checking...", "watching for changes; Ctrl-C stops"
POLL_SECONDS = 0.1
POLL_SHARE = 0.1  # of the time, at most, is spent looking at a large folder
_NEIGHBOURS = (*folders.TEXT_SUFFIXES, ".py", ".sty")  # a source may take these in, once they exist


class Changed(Exception):
    """A file was saved, so the run under way is about a text that has gone."""


def watch(session: Session) -> NoReturn:
    watcher = Watcher(session.paths, session.root)
    first = True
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
            except InputError as error:
                if first:  # it is about the options, which no save will mend
                    raise
                print(f"error: {error}", file=sys.stderr)
            first = False
            print(FINISHED, file=sys.stderr, flush=True)
            worker.warm_up()
            while True:
                time.sleep(POLL_SECONDS)
                watcher.look()


class Version(NamedTuple):
    modified: int  # in nanoseconds
    size: int
    inode: int
    digest: bytes


class Watcher:
    """Polls the files, which works on every system and on network drives.

    Only a change of content counts, or a Python ledger that writes a table would never finish.
    """

    def __init__(self, named: Callable[[], Iterable[str]], root: Path | None) -> None:
        self.named, self.root = named, root
        self.sources: set[Path] = set()  # all that the last run read
        self._read: dict[Path, bytes] = {}  # the digests of the files as that run found them
        self._seen: dict[Path, Version] = {}
        self._next_look = 0.0

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """Take note of the files, such that a save while they are being read is not missed."""
        started = time.time_ns()
        self._read = before = self._digests()
        yield
        # A file that is first met here, and is newer than that, is left out: it counts as changed.
        self._read = {
            path: before.get(path, digest)
            for path, digest in self._digests().items()
            if path in before or self._seen[path].modified < started
        }

    def look(self) -> None:
        """Raise Changed if a file is new, gone or altered."""
        if (start := time.monotonic()) < self._next_look:
            return
        digests = self._digests()
        self._next_look = start + (time.monotonic() - start) / POLL_SHARE
        if digests != self._read:
            raise Changed

    def _digests(self) -> dict[Path, bytes]:
        seen = {}
        for path in filter(os.path.isfile, self._paths()):
            with contextlib.suppress(OSError, InputError):
                seen[path] = self._version(path)
        self._seen = seen
        return {path: version.digest for path, version in seen.items()}

    def _version(self, path: Path) -> Version:
        status, old = path.stat(), self._seen.get(path)
        stamp = status.st_mtime_ns, status.st_size, status.st_ino
        if old and (old.modified, old.size, old.inode) == stamp:
            return old
        return Version(*stamp, hashlib.sha256(files.read_bytes(path)).digest())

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
