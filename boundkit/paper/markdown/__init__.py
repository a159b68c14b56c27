"""Markdown, Quarto and Jupyter files, read as the LaTeX that they stand for."""

from boundkit.paper.markdown.pages import PAGE_SUFFIXES, read_page

__all__ = ["PAGE_SUFFIXES", "read_page"]
