"""Reading a LaTeX source, with its files and macros, into blocks."""

from boundkit.paper.tex.main_file import read_document, read_text

__all__ = ["read_document", "read_text"]
