"""Reading and writing users' files: the one place where bytes become text, and back."""

from __future__ import annotations

import errno
import math
import os
import re
import secrets
import stat
from pathlib import Path

from boundkit.errors import InputError

MAX_FILE_BYTES = 64 * 2**20
ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252")
# What Windows-1252 makes of UTF-8's mathematical signs, Greek letters and byte-order mark.
_GARBLED = re.compile("â[ˆ‰Š‹]|Î[±-¿]|Ï[€‚ƒ„…†‡ˆ‰]|ï»¿")


def read_text(path: Path) -> str:
    """The text of a file, with lines that end in "\\n" and no-break spaces made plain."""
    return decode(read_bytes(path), str(path))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(_cause(error), file=str(path)) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"a file may have {MAX_FILE_BYTES // 2**20} MB at most", file=str(path))
    return data


def decode(data: bytes, file: str) -> str:
    """As `read_text`, for bytes at hand. `file` names them in an error."""
    from charset_normalizer import from_bytes

    # Formulas score as noise, and the library would then prefer Windows-1252 to valid UTF-8. With
    # one character to score and no threshold, it takes the first encoding that fits every byte.
    match = from_bytes(
        data,
        cp_isolation=list(ENCODINGS),
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        cause = "this is not text in UTF-8, Windows-1252, or UTF-16 or -32 with a byte-order mark"
        raise InputError(cause, file=file)
    text = str(match).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    if match.encoding == "cp1252" and (sign := _GARBLED.search(text)):
        cause = "this line is in UTF-8, but some bytes of the file are not: save it all as UTF-8"
        raise InputError(cause, file=file, line=text.count("\n", 0, sign.start()) + 1)
    return text


def within(path: Path, root: Path) -> bool:
    """Whether `path` is in the folder `root`, once every symbolic link is followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root))


def write_text(path: Path, text: str) -> None:
    """Write all of `text`, or leave `path` as it was. A file that is replaced keeps its mode."""
    data = text.encode("utf-8", errors="replace")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(data)
            return
        target, mode = Path(os.path.realpath(path)), None
        if target.exists():
            if not os.access(target, os.W_OK):  # renaming over it would succeed all the same
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            mode = stat.S_IMODE(target.stat().st_mode)
        target.parent.mkdir(parents=True, exist_ok=True)
        replace(target, data, mode)
    except OSError as error:
        raise InputError(f"not written: {_cause(error)}", file=str(path)) from None


def replace(path: Path, data: bytes, mode: int | None = None) -> None:
    """Put a whole new file at `path` in one step. A symbolic link there is not followed."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if mode is not None:
                draft.chmod(mode)
            file.write(data)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
