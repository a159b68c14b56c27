"""Typed text as a list of words and formulas."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from boundkit.errors import InputError
from boundkit.notation.expr import Expr
from boundkit.notation.sentences import abbreviations
from boundkit.notation.sentences.dictionary import LOGICAL
from boundkit.notation.tokens import Source
from boundkit.notation.tree.lists import Item
from boundkit.notation.tree.rows import read_formula, variant_letters, words

_MATHEMATICS = re.compile(
    r"\$\$(.+?)\$\$|\$(.+?)\$|\\\[(.+?)\\\]|\\\((.+?)\\\)|(\\begin\{(\w+\*?)\}.*?\\end\{\6\})",
    re.DOTALL,
)
_MARKUP = re.compile(
    r"\\begin\{(?:lemma|theorem|proposition|corollary|claim|fact)\*?\}(?:\[[^]$]*\])?"
    r"|\\end\{(?:lemma|theorem|proposition|corollary|claim|fact)\*?\}"
    r"|\\label\{[^{}]*\}|\\emph\{(?P<words>[A-Za-z -]+)\}"
)
# What shows that mathematics stands outside the dollar signs.
_NO_PROSE = re.compile(r"[^\w\s,.;:?()'’~–-]|[-–]\s*\d|(?<=\d),\d|(?<!\d)\.\d")
_SPELLINGS = {
    r"^(non|sub)-(?=\w)": r"\1",
    r"iz(?=e|ing|ation)(?<!siz)": "is",
    r"^centered$": "centred",
    r"^h(o|oe)lder": "hölder",
    r"['’]s$": "",
}
# It follows an abbreviation such as "i.i.d.", whose last stop may end the sentence too.
POSSIBLE_STOP = ""


def split(source: Source, start: int, end: int) -> list[Item]:
    """The words, as the dictionary spells them, and the formulas of a part of the text."""
    return list(_spelled(_items(source, start, end)))


def _has_only_words(text: str) -> bool:
    """Whether it is a claim with no formula, such as "every positive definite matrix is
    invertible"."""
    return " is " in text and not re.search(r"[^A-Za-z ,.-]|\b[b-zB-Z]\b", text)


def _items(source: Source, position: int, end: int) -> Iterator[Item]:
    text = _MARKUP.sub(_blanked, source.text)
    formulas = [found[0] for found in _MATHEMATICS.finditer(text)]
    variants = variant_letters([" ".join(formulas) or text])
    if not _MATHEMATICS.search(text, position, end) and not _has_only_words(text[position:end]):
        said = read_formula(text[position:end], position, variants, loose_words=True, typed=source)
        for before, item, after in zip(["", *said], said, [*said[1:], ""], strict=False):
            is_article = before in ("be", "is") and isinstance(after, str) and after.isalpha()
            if is_article and item == Expr("letter", "a") and after not in LOGICAL:
                yield "a"
            else:
                yield item
        return
    for found in _MATHEMATICS.finditer(text, position, end):
        yield from _prose(text, position, found.start())
        group = next(n for n, part in enumerate(found.groups(), 1) if part is not None)
        yield from read_formula(found[group], found.start(group), variants, typed=source)
        position = found.end()
    yield from _prose(text, position, end)


def _blanked(found: re.Match[str]) -> str:
    """Spaces in the place of markup, but for any words in it, so that no formula moves."""
    return (found["words"] or "").center(len(found[0]))


def _prose(text: str, start: int, end: int) -> list[str]:
    if stray := _NO_PROSE.search(text, start, end):
        cause = "put all of the mathematics between dollar signs, or none of it"
        raise InputError(cause, text=text, start=stray.start())
    return words(text[start:end])


def _spelled(said: Iterable[Item]) -> Iterator[Item]:
    """Each word as the dictionary spells it. Only the hyphen after a formula is kept."""
    for item in said:
        if isinstance(item, Expr):
            yield abbreviations.tidied(item)
            continue
        if item.startswith("-"):
            yield "-"
        item = item.lstrip("-")
        for pattern, spelling in _SPELLINGS.items():
            item = re.sub(pattern, spelling, item)
        yield from item.split("-")
        if item.count(".") > 1:
            yield POSSIBLE_STOP
