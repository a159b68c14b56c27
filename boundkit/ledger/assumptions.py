"""The assumptions in force at a line of a ledger, and the claims that they join."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from boundkit.api.reading import real_letters, with_scalars
from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim
from boundkit.notation import Conditions, Definitions, parse, parse_conditions, parse_sequent
from boundkit.notation.greek import GREEK
from boundkit.objects.nodes import Sequent, Symbol

_FORMULA = re.compile(r"\$[^$]*\$")
_NAME = re.compile(r"[^\W\d_]+")
# Words that two texts may share without being about the same thing.
_COMMON = frozenset(
    ("R", "in", "for", "all", "and", "le", "ge", "mathbb", "real", "vector", "random")
)


def _letters(text: str) -> set[str]:
    """The names in a text that may be letters, erring on the side of more."""
    names = _NAME.findall(" ".join(_FORMULA.findall(text)) or text)
    spelt = {GREEK.get(name, name) for name in names}
    products = [name for name in spelt if name.isascii() and len(name) == 2 and name != "in"]
    return spelt.union(*products) - _COMMON  # "xy" may be x times y


class Assumptions:
    """An assumption holds to the end of its section; one made before any section, throughout."""

    def __init__(self) -> None:
        self._conditions: list[Chain] = []
        self._integers: list[str] = []
        self.texts: list[str] = []  # about objects; each is read again with a claim that it joins
        self._preamble: tuple[int, int, int] | None = None  # how many of each precede any section

    def start_section(self) -> None:
        if self._preamble is None:
            self._preamble = len(self._conditions), len(self._integers), len(self.texts)
        conditions, integers, texts = self._preamble
        del self._conditions[conditions:]
        del self._integers[integers:]
        del self.texts[texts:]

    def add_text(self, text: str, definitions: Definitions) -> None:
        """An assumption that is not about real numbers alone, such as "x, y in R^d"."""
        try:
            parse_conditions(text, definitions=definitions)
        except InputError as refusal:
            trivial_claim = "$0 \\le 0$" if "$" in text else "0 <= 0"
            earlier = self._texts_about(text)
            try:
                parse_sequent(trivial_claim, *earlier, text, definitions=definitions)
            except InputError:
                raise refusal from None
        self.texts.append(text)

    def texts_for(self, claim: object, definitions: Definitions) -> list[str]:
        """The assumptions about objects that join a claim. None does if it stays about real
        numbers."""
        if not isinstance(claim, str) or not (texts := self._texts_about(claim)):
            return []
        with suppress(InputError):
            together = parse_sequent(claim, *texts, definitions=definitions)
            variables = parse(claim, definitions=definitions).variables
            statements = (*together.conclusions, *together.hypotheses)
            linked = [t for t in statements if any(s.name in variables for s in t.free)]
            if all(s == Symbol(s.name) for t in linked for s in t.free):
                return []
        return texts

    def _texts_about(self, claim: str) -> list[str]:
        """The assumptions about objects that share a letter with a text, or with one that does."""
        letters, known = _letters(claim), -1
        while known < len(letters):
            known = len(letters)
            for text in self.texts:
                if not letters.isdisjoint(_letters(text)):
                    letters |= _letters(text)
        return [text for text in self.texts if _letters(text) <= letters]

    def add(self, conditions: tuple[Chain, ...], integers: tuple[str, ...] = ()) -> None:
        for condition in conditions:
            if not condition.free:
                raise InputError(f"the assumption {condition} has no variable, so it joins no step")
        self._conditions += [c for c in dict.fromkeys(conditions) if c not in self._conditions]
        self._integers += [name for name in integers if name not in self._integers]

    def _linked(self, names: Iterable[str]) -> Conditions:
        """Each assumption that shares a variable with these, or with one that was added."""
        variables, known = set(names), -1
        while known < len(variables):
            known = len(variables)
            for condition in self._conditions:
                if not variables.isdisjoint(condition.free):
                    variables |= condition.free
        conditions = tuple(c for c in self._conditions if c.free <= variables)
        return Conditions(conditions, tuple(name for name in self._integers if name in variables))

    def join(self, claim: Claim) -> Claim:
        conditions, integers = self._linked(claim.variables)
        return replace(
            claim,
            conditions=tuple(dict.fromkeys([*claim.conditions, *conditions])),
            integers=tuple(dict.fromkeys([*claim.integers, *integers])),
        )

    def join_objects(self, claim: Sequent) -> Sequent:
        """Assumptions are about real numbers, so a vector of the same name is another letter."""
        letters = real_letters(claim)
        others = {symbol.name for symbol in claim.free} - letters.keys()
        conditions, integers = self._linked(letters)
        kept = tuple(c for c in conditions if others.isdisjoint(c.free))
        whole = tuple(name for name in integers if name not in others)
        return with_scalars(claim, Conditions(kept, whole), {})
