"""Reading and writing users' files: the one place where bytes become text, and back."""

from __future__ import annotations

import codecs
import os
import secrets
from pathlib import Path

from boundkit.errors import InputError

MAX_FILE_BYTES = 64 * 2**20
# UTF-32 first, since its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def read_text(path: Path) -> str:
    """The text of a file, with lines that end in "\\n" and no-break spaces made plain."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(_cause(error), file=str(path)) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"a file may have {MAX_FILE_BYTES // 2**20} MB at most", file=str(path))
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    try:
        text = data.decode(marked or "utf-8")
    except UnicodeDecodeError as error:
        if marked:
            cause = f"the file is marked as Unicode, but byte {error.start} is damaged"
            raise InputError(cause, file=str(path)) from None
        # Latin-1 as Windows extends it. The five unassigned bytes become U+FFFD.
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        cause = "this is not text, or is UTF-16 with no byte-order mark: save it as UTF-8"
        raise InputError(cause, file=str(path))
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def write_text(path: Path, text: str) -> None:
    """Write all of `text`, or leave `path` as it was."""
    data = text.encode("utf-8", errors="replace")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{secrets.token_hex(8)}.part")
        try:
            draft.write_bytes(data)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"not written: {_cause(error)}", file=str(path)) from None


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
