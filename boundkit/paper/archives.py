"""An arXiv or Overleaf archive as a tree of files. It is read in memory, and never unpacked."""

from __future__ import annotations

import gzip
import io
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeAlias

from boundkit.errors import InputError
from boundkit.files import MAX_FILE_BYTES, decode

ARCHIVE_SUFFIXES = (".zip", ".tar", ".gz", ".tgz")
MAX_ARCHIVE_BYTES = 256 * 2**20  # packed, and also unpacked
MAX_MEMBERS = 10_000
_TAR_HEADER = 512  # bytes; it has a NUL, which text has only in UTF-16

_DAMAGED = (OSError, EOFError, ValueError, RuntimeError, zlib.error)
_UNREADABLE = (*_DAMAGED, tarfile.TarError, zipfile.BadZipFile)

# A name, a size, and a way to get the bytes. A link has none.
_Member: TypeAlias = tuple[str, int, Callable[[], bytes] | None]


class Archive:
    """A member's path is the archive's own, followed by its name: `paper.zip/main.tex`."""

    def __init__(self, path: Path) -> None:
        self.root = Path(os.path.normpath(path))
        self._members: dict[Path, _Member] = {}
        self._links: set[Path] = set()
        try:
            with path.open("rb") as file:
                self._list(self._bounded(file))
        except InputError:
            raise
        except _UNREADABLE as error:
            cause = getattr(error, "strerror", None) or "this archive is damaged or cut short"
            raise InputError(cause.lower(), file=str(path)) from None

    @property
    def paths(self) -> list[Path]:
        return sorted(self._members)

    def _too_large(self) -> InputError:
        cause = f"an archive may hold {MAX_ARCHIVE_BYTES // 2**20} MB at most"
        return InputError(cause, file=str(self.root))

    def _bounded(self, file: io.BufferedIOBase) -> bytes:
        data = file.read(MAX_ARCHIVE_BYTES + 1)
        if len(data) > MAX_ARCHIVE_BYTES:
            raise self._too_large()
        return data

    def _list(self, data: bytes) -> None:
        total = 0
        for count, member in enumerate(self._contents(data), 1):
            name, size, load = member
            total += size
            if total > MAX_ARCHIVE_BYTES:
                raise self._too_large()
            if count > MAX_MEMBERS:
                cause = f"an archive may hold {MAX_MEMBERS:,} files at most"
                raise InputError(cause, file=str(self.root))
            path = self.identity(self.root / name.replace("\\", "/"))
            # macOS adds a file `._name` beside each real one.
            if self.allows(path) and not name.endswith("/") and not path.name.startswith("._"):
                if load:
                    self._members[path] = member
                else:
                    self._links.add(path)

    def _contents(self, data: bytes) -> Iterator[_Member]:
        """Browsers rename and unpack what they download, so the bytes say what kind it is."""
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            for info in archive.infolist():
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                yield (
                    info.filename,
                    info.file_size,
                    None if is_link else partial(_unzip, archive, info),
                )
            return
        is_packed = data.startswith(b"\x1f\x8b")
        if is_packed:
            data = self._bounded(gzip.GzipFile(fileobj=io.BytesIO(data)))
        if data.startswith(b"%PDF"):
            raise InputError("this holds a PDF, and no LaTeX source", file=str(self.root))
        if b"\0" in data[:_TAR_HEADER] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
            tar = tarfile.TarFile(fileobj=io.BytesIO(data))
            for entry in tar:
                name = f"{entry.name}/" if entry.isdir() else entry.name
                yield name, entry.size, partial(_untar, tar, entry) if entry.isfile() else None
        elif is_packed:  # arXiv gives a paper of one file so
            yield f"{self.root.stem.removesuffix('.tex')}.tex", len(data), lambda: data
        else:
            raise InputError("this is not a zip, tar or gzip archive", file=str(self.root))

    def identity(self, path: Path) -> Path:
        return Path(os.path.normpath(path))

    def allows(self, path: Path) -> bool:
        path = self.identity(path)
        return path.is_relative_to(self.root) and self._links.isdisjoint((path, *path.parents))

    def has(self, path: Path) -> bool:
        return self.identity(path) in self._members

    def read(self, path: Path) -> str:
        _, size, load = self._members[self.identity(path)]
        if size > MAX_FILE_BYTES:
            cause = f"a file may have {MAX_FILE_BYTES // 2**20} MB at most"
            raise InputError(cause, file=str(path))
        try:
            data = load() if load else b""
        except _UNREADABLE:
            cause = "this file is damaged, encrypted, or packed by a method other than deflate"
            raise InputError(cause, file=str(path)) from None
        return decode(data, str(path))


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    # Only for these methods does a read stop at the size that is asked for.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(info.compress_type)
    with archive.open(info) as file:
        return file.read(info.file_size + 1)


def _untar(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> bytes:
    file = archive.extractfile(entry)
    return file.read() if file else b""
