"""The files that a paper may take in: those within a root folder, or the members of an archive.

A paper may be a stranger's, and its report may be sent on, so nothing else is ever opened.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Protocol

from boundkit.errors import InputError
from boundkit.files import read_text


class Tree(Protocol):
    root: Path

    def identity(self, path: Path) -> Path:
        """One path for all the names of a file."""

    def allows(self, path: Path) -> bool: ...

    def has(self, path: Path) -> bool: ...

    def read(self, path: Path) -> str: ...


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._real = self.identity(root)

    def identity(self, path: Path) -> Path:
        return Path(os.path.realpath(path))

    def allows(self, path: Path) -> bool:
        real = self.identity(path)
        # Git's own files are no part of the work tree, and may hold a password.
        return real.is_relative_to(self._real) and ".git" not in real.relative_to(self._real).parts

    def has(self, path: Path) -> bool:
        return self.allows(path) and os.path.isfile(path)

    def read(self, path: Path) -> str:
        if not self.allows(path):
            raise InputError(f"this file lies outside the root, {self.root}", file=str(path))
        return read_text(path)


class NoFiles:
    """The surroundings of a text that is in no file."""

    root = Path()

    def identity(self, path: Path) -> Path:
        return path

    def allows(self, path: Path) -> bool:
        return True

    def has(self, path: Path) -> bool:
        return False

    def read(self, path: Path) -> str:
        raise InputError("no such file", file=str(path))


def default_root(source: Path) -> Path:
    """The git work tree that holds a source, or else its folder."""
    folder = Path(os.path.realpath(source.parent))
    trees = (place for place in (folder, *folder.parents) if os.path.exists(place / ".git"))
    return next(trees, folder)
