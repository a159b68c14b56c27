"""The reader of LaTeX sources: each link of each display becomes a step."""

from boundkit.ledger.tex.paper import read
from boundkit.ledger.tex.suggestions import suggest

__all__ = ["read", "suggest"]
