"""Messages between a worker and its parent: pickles, each with its length in front."""

from __future__ import annotations

import os
import pickle
import struct

_LENGTH = struct.Struct("!Q")


def pack(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(body)) + body


def send(pipe: int, packed: bytes) -> None:
    rest = memoryview(packed)
    while rest:
        rest = rest[os.write(pipe, rest) :]


def receive(pipe: int) -> bytearray:
    """The next message, still pickled; EOFError once the other end has gone."""
    (length,) = _LENGTH.unpack(_read(pipe, _LENGTH.size))
    return _read(pipe, length)


def _read(pipe: int, length: int) -> bytearray:
    data = bytearray()
    while len(data) < length:
        chunk = os.read(pipe, min(length - len(data), 2**16))
        if not chunk:
            raise EOFError
        data += chunk
    return data
