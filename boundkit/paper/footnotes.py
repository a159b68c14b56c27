r"""Footnotes that are not yet blocks of their own: one inside a formula, and Markdown's `[^1]`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from boundkit.paper.blocks import Begin, Block, Break, End, Formula, Place, Words, end_of_group

_IN_A_FORMULA = re.compile(r"\\footnote\s*\{")
_MARK = re.compile(r"(\[\^[^\]\s]+\])")
_TEXT = re.compile(rf"\s*{_MARK.pattern}:")


def with_footnotes_placed(document: Sequence[Block]) -> Iterator[Block]:
    """Each follows the formula or the words that carry its mark."""
    body, notes = _without_notes(document)
    for block in body:
        if isinstance(block, Formula):
            yield from _out_of_formula(block)
        elif isinstance(block, Words) and notes:
            for part in filter(None, _MARK.split(block.text)):
                if part in notes:
                    yield from _footnote(block.place, notes.pop(part))
                else:
                    yield replace(block, text=part)
        else:
            yield block
    for unmarked in notes.values():
        yield from _footnote(unmarked[0].place, unmarked)


def _without_notes(document: Sequence[Block]) -> tuple[list[Block], dict[str, list[Block]]]:
    """The text of a Markdown footnote starts with its mark and a colon."""
    body: list[Block] = []
    notes: dict[str, list[Block]] = {}
    current = body
    for block in document:
        if isinstance(block, Break | Begin | End):
            current = body
        if not isinstance(block, Words) or "[^" not in block.text:
            current.append(block)
            continue
        is_in_a_note = current is not body or not body or isinstance(body[-1], Break)
        first, *rest = _TEXT.split(block.text) if is_in_a_note else [block.text]
        current.append(replace(block, text=first))
        for mark, text in zip(rest[::2], rest[1::2], strict=True):
            current = notes.setdefault(mark, [])
            current.append(replace(block, text=text))
    return body, notes


def _out_of_formula(formula: Formula) -> Iterator[Block]:
    notes: list[Block] = []
    while found := _IN_A_FORMULA.search(formula.text):
        end = end_of_group(formula.text, found.end())
        inside = _text_and_formulas(formula.spliced((found.end(), end - 1)))
        notes += _footnote(formula.places[found.start()], [*inside])
        formula = formula.spliced((0, found.start()), (end, len(formula.text)))
    yield from [formula, *notes] if formula.text else notes


def _text_and_formulas(note: Formula) -> Iterator[Block]:
    for part in re.finditer(r"\$([^$]+)\$|[^$]+", note.text):
        place = note.places[part.start()]
        if part[1]:
            yield replace(note.spliced(part.span(1)), place=place, display=False, environment="")
        else:
            yield Words(place, part[0])


def _footnote(place: Place, inside: Sequence[Block]) -> list[Block]:
    return [Begin(place, "footnote", "footnote"), *inside, End(place, "footnote", "footnote")]
