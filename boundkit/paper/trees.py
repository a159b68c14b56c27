"""The files that a paper may take in: those within a root folder, or the members of an archive.

A paper may be a stranger's, and its report may be sent on, so nothing else is ever opened.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Protocol

from boundkit.errors import InputError
from boundkit.files import read_text, within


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
        # Git's own files are no part of the work tree, and may hold a password.
        inner = self.identity(path).parts[len(self._real.parts) :]
        return within(path, self.root) and ".git" not in inner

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


def root_of(source: Path, given: Path | None = None) -> Path:
    """The root given, or else the folder named, or else the file's git work tree or its folder."""
    folder = Path(os.path.realpath(source if os.path.isdir(source) else source.parent))
    if given is not None:
        if not within(folder, given):
            raise InputError(f"the root must hold every source, and {source} is not in {given}")
        return Path(os.path.realpath(given))
    if os.path.isdir(source):
        return folder
    home = Path(os.path.expanduser("~"))
    for tree in (folder, *folder.parents):
        # Some people keep their whole home in git. That makes no download a part of it.
        if within(home, tree):
            break
        if os.path.exists(tree / ".git"):
            return tree
    return folder
