"""How the kernel says no."""

from __future__ import annotations


class Rejected(Exception):
    """A step or a certificate is not valid. This says nothing about the claim."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)
