"""A Markdown file, or the Markdown cells of a notebook, as a document."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from boundkit.errors import InputError
from boundkit.paper.blocks import Document, Heading, Place
from boundkit.paper.tex.tokens import TexSource
from boundkit.paper.tex.walk import Walk
from boundkit.paper.trees import Tree

_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
PAGE_SUFFIXES = (*_MARKDOWN, ".ipynb")

_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*:)?')
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")
_UNPRINTABLE = re.compile("[\0\r\xa0\ud800-\udfff]")


class _Cell(TexSource):
    """The text of a cell, whose places are those in the notebook's JSON."""

    def __init__(self, notebook: TexSource, literals: list[int]) -> None:
        self._notebook = notebook
        self._offsets: list[int] = []
        parts = []
        for start in literals:
            if literal := _STRING.match(notebook.text, start):
                parts.append(json.loads(f'"{literal[1]}"'))
                characters = _CHARACTER.finditer(notebook.text, *literal.span(1))
                self._offsets += [character.start() for character in characters]
        super().__init__(notebook.name, _UNPRINTABLE.sub(" ", "".join(parts)))

    def place(self, offset: int) -> Place:
        return self._notebook.place(self._offsets[min(offset, len(self._offsets) - 1)])


def read_page(tree: Tree, path: Path) -> Document:
    from boundkit.paper.markdown.translation import translate

    source = TexSource(str(path), tree.read(path))
    parts = list(_cells(source)) if path.suffix.lower() == ".ipynb" else [source]
    walk = Walk(tree)
    tokens_of_part = partial(translate, report=walk.tex.report)
    walk.tex.formulas_are_groups = False  # in MathJax, a definition holds for the rest of the page
    walk.tex.inputs.tokenizers = dict.fromkeys(_MARKDOWN, tokens_of_part)
    document = walk.read(path, chain.from_iterable(map(tokens_of_part, parts)))
    headings = (block.title for block in document.blocks if isinstance(block, Heading))
    return replace(document, title=document.title or next(headings, ""))


def _cells(notebook: TexSource) -> Iterator[TexSource]:
    def with_offsets(literal: re.Match[str]) -> str:
        return literal[0] if literal[2] else str(literal.start())

    try:
        cells = json.loads(notebook.text)["cells"]
        # The same JSON, with each string that is a value replaced by where it stands.
        located = json.loads(_STRING.sub(with_offsets, notebook.text))["cells"]
        for cell, places in zip(cells, located, strict=True):
            if cell["cell_type"] == "markdown" and "".join(cell["source"]):
                is_one_string = isinstance(cell["source"], str)
                yield _Cell(notebook, [places["source"]] if is_one_string else places["source"])
    except json.JSONDecodeError as error:
        cause = f"this notebook is not valid JSON: {error.msg.lower()}"
        raise InputError(cause, file=notebook.name, line=error.lineno) from None
    except (KeyError, TypeError, ValueError, RecursionError):
        cause = "this is not a Jupyter notebook of format 4, with a list of cells"
        raise InputError(cause, file=notebook.name) from None
