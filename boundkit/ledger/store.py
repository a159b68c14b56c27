"""A folder of JSON entries, one file a key, and the user's own folder of that kind.

Anyone may have written in a folder. So an entry carries a seal, which only this user's copy of this
version of boundkit can make, and what the kernel cannot replay is believed only under that seal.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import hmac
import json
import os
import re
import secrets
import threading
from importlib import metadata
from pathlib import Path
from typing import Any

import platformdirs

from boundkit import files

VARIABLE = "BOUNDKIT_CACHE_DIR"
MAX_BYTES = 100 * 2**20  # of the user's own folder
BLOCK_BYTES = 4096  # the least room that a file takes
SECRET_BYTES = 32
NAME_DIGITS = 32  # of the digest that names an entry
_ENTRY_NAME = re.compile(rf"[0-9a-f]{{{NAME_DIGITS}}}\.json")
_lock = threading.Lock()


def user_folder() -> Path:
    named = os.environ.get(VARIABLE)
    return Path(named or platformdirs.user_cache_path("boundkit", appauthor=False)).absolute()


def read(folder: Path, key: str) -> dict[str, Any]:
    """The entry for `key`, whoever wrote it, or an empty one."""
    path = folder / _file_name(key)
    try:
        if not path.is_file() or path.stat().st_size > files.MAX_FILE_BYTES:
            return {}
        entry = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    if not isinstance(entry, dict) or entry.get("key") != key:
        return {}
    if not path.is_symlink():
        with contextlib.suppress(OSError):
            os.utime(path)  # `trim` deletes the entries that have gone unused the longest
    return entry


def read_sealed(folder: Path, key: str) -> dict[str, Any]:
    """The entry for `key` if this user wrote it with this version, or an empty one."""
    entry = read(folder, key)
    seal = entry.pop("seal", None)
    with contextlib.suppress(RecursionError):
        if seal is not None and seal == _seal(entry):
            return entry
    return {}


def write(folder: Path, key: str, **data: object) -> None:
    """Raises OSError if the entry cannot be written."""
    entry = {"key": key, **data}
    if folder == user_folder():
        _make_private(folder)
    else:
        folder.mkdir(parents=True, exist_ok=True)
    files.replace(folder / _file_name(key), json.dumps({**entry, "seal": _seal(entry)}).encode())


def trim(folder: Path) -> None:
    """Delete the entries that were used least recently, until the rest fit in `MAX_BYTES`."""
    entries = []
    with contextlib.suppress(OSError), os.scandir(folder) as listing:
        for file in listing:
            with contextlib.suppress(OSError):  # another run may be trimming too
                if _ENTRY_NAME.fullmatch(file.name):
                    status = file.stat()
                    entries.append((status.st_mtime, max(status.st_size, BLOCK_BYTES), file.path))
    room = MAX_BYTES
    for _, size, path in sorted(entries, reverse=True):
        room -= size
        if room < 0:
            with contextlib.suppress(OSError):
                os.unlink(path)


def _make_private(folder: Path) -> None:
    """Only its owner may read it, since it may hold the claims of a paper under review."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def _file_name(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:NAME_DIGITS] + ".json"


def _seal(entry: dict[str, Any]) -> str:
    with _lock:  # two threads must not each make a secret
        secret, version = _secret(user_folder()), _version()
    return hmac.new(secret, version + json.dumps(entry).encode(), "sha256").hexdigest()


@functools.cache
def _secret(folder: Path) -> bytes:
    """Made at first use. Where it cannot be kept, seals are good for this process alone."""
    path, secret = folder / "secret", secrets.token_bytes(SECRET_BYTES)
    with contextlib.suppress(OSError):
        _make_private(folder)
        if not path.exists() or path.stat().st_size != SECRET_BYTES:
            files.replace(path, secret, 0o600)
        return path.read_bytes()
    return secret


@functools.cache
def _version() -> bytes:
    """A digest of the code that searches: two installs from git may share a version number."""
    digest = hashlib.sha256()
    for path in sorted(Path(files.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    for library in ("python-flint", "z3-solver"):
        with contextlib.suppress(metadata.PackageNotFoundError):
            digest.update(metadata.version(library).encode())
    return digest.digest()
