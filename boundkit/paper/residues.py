"""Equations that the text may mean modulo a number, or in another arithmetic than that of reals."""

from __future__ import annotations

import re
from collections.abc import Sequence

from boundkit.notation.expr import Expr, indefinite, scripts
from boundkit.notation.tree import heads
from boundkit.paper.atlas import Atlas
from boundkit.paper.blocks import Heading
from boundkit.paper.passages import Event, Said

_MODULUS = re.compile(r"\\p?mod(?![a-z])")
_TWO_ELEMENTS = re.compile(
    r"(?:\\mathbb|\\mathbf|\\Bbb)\s*\{?\s*[FZ][\s}]*_\s*\{?\s*2(?!\d)|GF\W*2\W"
)
_OF_ALL_THAT_FOLLOWS = frozenset(["arithmetic", "computations", "calculations", "working", "work"])
_OTHER_ARITHMETIC = re.compile(
    r"\b(?:semiring|(?:max|min)-plus|tropical (?:sum|product|arithmetic)|bitwise"
    r"|(?:ordinal|cardinal) (?:sum|addition|product|arithmetic)"
    r"|in (?:binary|octal|hexadecimal)(?= ,| notation| arithmetic|$))"
)
_EQUATING = ("=", "!=", "≡")


def mark_congruences(stream: Sequence[Event], atlas: Atlas) -> None:
    """Those in a sentence or a section that says so; once 1 + 1 may be 0, sums of letters too."""
    binary = standing = False
    for said in stream:
        standing &= not (isinstance(said, Heading) and said.level <= 1)
        if not isinstance(said, Said):
            continue
        latex = " ".join(atlas.formulas[number].text for number in said.formulas)
        binary |= bool(_TWO_ELEMENTS.search(latex)) or _says_characteristic_two(said, latex)
        modular = bool(_MODULUS.search(latex)) or not {"mod", "modulo"}.isdisjoint(said.words)
        modular |= bool(_OTHER_ARITHMETIC.search(" ".join(said.words)))
        standing |= modular and not _OF_ALL_THAT_FOLLOWS.isdisjoint(said.words)
        modular |= standing
        if binary or modular:
            for clause in said.sentence.clauses:
                chain = clause.expr
                if chain.kind != "chain" or any(s.text not in _EQUATING for s in chain.args[1::2]):
                    continue
                sides = chain.args[::2]
                if modular or (
                    any(s.kind == "terms" for s in sides) and all(map(_is_additive, sides))
                ):
                    parts = list(chain.args)
                    cause = "it may be meant modulo a number, or in another arithmetic"
                    parts[2::2] = [indefinite(cause, side) for side in sides[1:]]
                    clause.expr = chain.with_args(*parts)


def _says_characteristic_two(said: Said, latex: str) -> bool:
    return "characteristic" in said.words and not {"2", "two"}.isdisjoint(
        [*said.words, *latex.split()]
    )


def _is_additive(side: Expr) -> bool:
    terms = filter(None, side.args[::2]) if side.kind == "terms" else [side]
    return all(t.text == "0" or (heads.stem(t) and not scripts(t)[2]) for t in terms)
