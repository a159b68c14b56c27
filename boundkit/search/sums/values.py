"""Closed forms: by a primitive, or by one of the kernel's facts and a primitive of the rest."""

from __future__ import annotations

from collections.abc import Iterator

from boundkit.search.sums.frames import Frame
from boundkit.search.sums.primitives import primitive
from boundkit.search.sums.steps import Estimate


def closed_values(frame: Frame) -> Iterator[Estimate]:
    if frame.binder.op != "product" and (found := primitive(frame)) is not None:
        if estimate := frame.exact(found):
            yield estimate
