r"""Cases that a title or an item's mark states: `\paragraph{Case $x > 1$}`, `\item[$x > 1$]`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from boundkit.errors import InputError
from boundkit.notation.expr import EMPTY, Expr
from boundkit.notation.tree.rows import read_formula, words
from boundkit.paper.blocks import Begin, Block, Formula, Heading, Item, Words

_CASE = re.compile(r"(?i)\b(?:sub-?)?case\b")
_OPENING = frozenset(["if", "when", "for", "suppose", "assume", "proof", "(", ")", ":", "."])


def stated_case(label: Sequence[Block]) -> list[Block]:
    """The label as a sentence that starts with "case", if it is a condition; otherwise nothing."""
    first = next((n for n, block in enumerate(label) if isinstance(block, Formula)), None)
    if first is None or not _is_condition(label[first]):
        return []
    before = " ".join(block.text for block in label[:first] if isinstance(block, Words))
    if not (_CASE.search(before) or all(w in _OPENING or w.isdigit() for w in words(before))):
        return []
    doubts = [
        word for word in words(before) if word in ("not", "except", "unless", "beyond", "removing")
    ]
    rest = (
        replace(block, text=re.sub(r"[().:]", " ", block.text))
        if isinstance(block, Words)
        else block
        for block in label[first:]
    )
    place = label[0].place
    return [Words(place, "Case not " if doubts else "Case "), *rest, Words(place, ". ")]


def with_cases_spoken(document: Sequence[Block]) -> list[Block]:
    return list(_spoken(document))


def _spoken(document: Sequence[Block]) -> Iterator[Block]:
    position = 0
    while position < len(document):
        yield (block := document[position])
        position += 1
        if isinstance(block, Heading) or (isinstance(block, Begin) and _may_name_a_case(block)):
            yield from stated_case(block.content)
        elif isinstance(block, Item):
            mark = document[position : position + block.length]
            position += block.length
            yield from stated_case(mark) or mark


def letters_in(label: Sequence[Block]) -> frozenset[str]:
    """The x of "Case 1: small $x$"."""
    return frozenset().union(*(_first_formula(block).letters for block in label))


def _may_name_a_case(begin: Begin) -> bool:
    """Whether its title may be a condition. A bare relation there is rather the claim."""
    has_words = bool(_CASE.search(begin.title) or re.search(r"\b(?:for|when) \$", begin.title))
    return begin.caption == "Case" or (has_words and begin.kind in ("theorem", "proof"))


def _is_condition(formula: Block) -> bool:
    r"""Whether it is a whole relation, unlike the `\le` that names a part of a proof."""
    first = _first_formula(formula)
    return first.kind == "chain" and all(first.args)


def _first_formula(block: Block) -> Expr:
    try:
        spoken = read_formula(block.text) if isinstance(block, Formula) else []
    except (InputError, RecursionError):
        return EMPTY
    return spoken[0] if spoken and isinstance(spoken[0], Expr) else EMPTY
