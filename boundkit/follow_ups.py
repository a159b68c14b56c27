"""The further questions that a `Result` can be asked: repairs, slack and a plot.

Answering them takes more proofs, so it is the work of a layer above `Result`'s own. The package's
front module, which knows every layer, says here who answers each.
"""

from __future__ import annotations

import importlib
from typing import Any

_HOMES: dict[str, str] = {}


def register(**homes: str) -> None:
    """For each question, the module with a function of that name. It is imported on first use."""
    _HOMES.update(homes)


def ask(question: str, *args: object, **options: object) -> Any:
    return getattr(importlib.import_module(_HOMES[question]), question)(*args, **options)
