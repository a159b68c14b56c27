r"""The update rules that a paper states only in its pseudocode, such as x_{t+1} \gets x_t - g_t.

One counts only if nothing could compete with it: no other line of any algorithm assigns to the
sequence or to a plain letter in its value, and it stands under no condition.
"""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from boundkit.errors import InputError
from boundkit.notation.expr import Expr, name_of, scripts, walk
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import Item, read_formula
from boundkit.paper.blocks import Begin, Block, End, Formula, Words
from boundkit.paper.stems import stems_of

_ASSIGNING = ("←", "=", ":=")
_ALTERS = re.compile(r"(?i)\b(?:project|clip|normali[sz]e|truncate|rescale|perturb) $")
_BRANCH = re.compile(
    r"(?i)(?P<end>\\end\s*if\b)|\\[eul]?if\b|\b(?:if|otherwise|probability|option)\b"
)


def update_rules(document: Sequence[Block]) -> set[int]:
    """The identities of the formulas that are such rules."""
    lines = [(formula, plain, _assignments(formula)) for formula, plain in _lines(document)]
    targets = [chain.args[0] for _, _, chains in lines for chain in chains]
    targets += _altered_in_words(document)
    counts = Counter(heads.stem(target) for target in targets if _index(target))
    changing = {name for target in targets if (name := name_of(target))}

    def is_rule(chain: Expr) -> bool:
        member, _, value = chain.args
        once = counts[heads.stem(member)] == 1 and _index(member) and not scripts(member)[2]
        steady = changing.isdisjoint(stems_of(value) - _index(member))
        return bool(once and steady and value.letters) and member not in walk(value)

    return {
        id(formula)
        for formula, plain, chains in lines
        if plain and len(chains) == 1 and _is_alone(formula, chains[0]) and is_rule(chains[0])
    }


def _lines(document: Sequence[Block]) -> Iterator[tuple[Formula, bool]]:
    """Each formula of an algorithm, with whether no branch may be open there."""
    depth = branches = 0
    for block in document:
        if isinstance(block, Begin | End) and "algorithm" in block.name.lower():
            depth += 1 if isinstance(block, Begin) else -1
            branches = branches if depth else 0
        elif depth and isinstance(block, Words):
            branches += sum(-1 if mark["end"] else 1 for mark in _BRANCH.finditer(block.text))
        elif depth and isinstance(block, Formula):
            yield block, not branches


def _altered_in_words(document: Sequence[Block]) -> Iterator[Expr]:
    """The y_t of "project $y_t$ onto the ball"."""
    for words, formula in itertools.pairwise(document):
        if isinstance(words, Words) and isinstance(formula, Formula) and _ALTERS.search(words.text):
            yield from (item for item in _spoken(formula)[:1] if isinstance(item, Expr))


def _spoken(formula: Formula) -> list[Item]:
    try:
        return read_formula(formula.text)
    except (InputError, RecursionError):
        return []


def _assignments(formula: Formula) -> list[Expr]:
    chains = (item for item in _spoken(formula) if isinstance(item, Expr) and item.kind == "chain")
    return [c for c in chains if c.args[1].text in _ASSIGNING and heads.stem(c.args[0])]


def _is_alone(formula: Formula, chain: Expr) -> bool:
    rest = formula.text[: chain.start] + formula.text[chain.end :]
    return len(chain.args) == 3 and not re.search(r"[^\W_]", rest)


def _index(member: Expr) -> frozenset[str]:
    return scripts(member)[1].letters
