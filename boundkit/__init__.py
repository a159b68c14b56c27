"""Check the inequalities and constants of a mathematical paper.

>>> import boundkit
>>> boundkit.prove("log(1+x) <= x for x > -1").verdict
'proved'
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from boundkit import follow_ups

if TYPE_CHECKING:
    from boundkit import sparsity, testing
    from boundkit.api.proving import parse, prove
    from boundkit.api.rechecking import Recheck, recheck
    from boundkit.api.result import Result
    from boundkit.errors import InputError
    from boundkit.ledger.authoring import Ledger
    from boundkit.ledger.checking import check
    from boundkit.ledger.findings import Finding
    from boundkit.ledger.latex import Paper
    from boundkit.ledger.report import Report
    from boundkit.sharp import Best, Enclosure, Repair, best, enclose

__version__ = "0.1.0"
__all__ = [
    "Best",
    "Enclosure",
    "Finding",
    "InputError",
    "Ledger",
    "Paper",
    "Recheck",
    "Repair",
    "Report",
    "Result",
    "best",
    "check",
    "enclose",
    "parse",
    "prove",
    "recheck",
    "sparsity",
    "testing",
]

# Each name is imported on first use, so that the command line and the worker start quickly.
_HOMES = {
    "errors": ("InputError",),
    "ledger.checking": ("check",),
    "ledger.findings": ("Finding",),
    "ledger.latex": ("Paper",),
    "ledger.authoring": ("Ledger",),
    "ledger.report": ("Report",),
    "api.proving": ("parse", "prove"),
    "api.rechecking": ("Recheck", "recheck"),
    "api.result": ("Result",),
    "sharp": ("Best", "Enclosure", "Repair", "best", "enclose"),
}
follow_ups.register(repairs="boundkit.sharp", slack="boundkit.sharp", plot="boundkit.sharp.plots")

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> Any:
        if name in ("sparsity", "testing"):
            return importlib.import_module(f"boundkit.{name}")
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"boundkit.{module}"), name)
        raise AttributeError(f"module 'boundkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
