"""Messages between a worker and its parent: pickles, each with its length in front."""

from __future__ import annotations

import os
import pickle
import struct
from collections.abc import Callable

_LENGTH = struct.Struct("!Q")
_CHUNK_BYTES = 2**16


def pack(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(body)) + body


def _blocks() -> None:
    """A blocking pipe does its own waiting."""


def send(pipe: int, packed: bytes, wait: Callable[[], None] = _blocks) -> None:
    """`wait` returns once the pipe has room."""
    rest = memoryview(packed)
    while rest:
        wait()
        rest = rest[os.write(pipe, rest) :]


def receive(pipe: int, wait: Callable[[], None] = _blocks) -> bytearray:
    """The next message, still pickled; EOFError once the other end has gone.

    The two sides take turns, so nothing follows it in the pipe.
    """
    data, start = bytearray(), _LENGTH.size
    while len(data) < start or len(data) < start + _LENGTH.unpack_from(data)[0]:
        wait()
        if not (chunk := os.read(pipe, _CHUNK_BYTES)):
            raise EOFError
        data += chunk
    return data[start:]
