"""A link with its premises, as data that a worker can decide and a cache can be keyed by."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from boundkit.objects.nodes import Node, Sequent
from boundkit.paper.blocks import Place


@dataclass(frozen=True)
class Question:
    """It holds no place and no name, so that an edit elsewhere in the paper leaves it as it is."""

    link: Node
    premises: tuple[Node, ...]
    # Of each premise: "definition", "hypothesis", "claim", "understood"; or the user's
    # "assume" or "let".
    roles: tuple[str, ...]
    distant: frozenset[int] = frozenset()  # premises too far off to show that the link is a slip
    unchecked: frozenset[int] = frozenset()  # cited premises, some of whose conditions are words
    parameters: tuple[Node, ...] = ()  # plain letters whose range the paper does not state
    signs: tuple[Node, ...] = ()  # of other quantities, which it may leave unsaid too
    asserted: bool = True  # the text claims it, outside any argument by contradiction
    in_chain: bool = False  # it is one step of several
    self_contained: bool = False  # its sentence or theorem gives every letter a range
    stated_by_user: bool = False  # `assume` lines do
    natural_logarithms: tuple[Node, ...] = ()  # those that the paper may mean to base 2
    up_to_constant: bool = False  # its sign is ≲ or ≳
    decimals: int | None = None  # the digits after the point, if one side is a decimal
    # The quantities that the paper allows to be infinite, each with whether it may be -∞.
    infinite: tuple[tuple[Node, bool], ...] = ()
    with_doubted: Question | None = None  # the same, with premises that the text may have ended

    @property
    def sequent(self) -> Sequent:
        return Sequent((self.link,), self.premises)

    def with_role(self, *roles: str) -> list[Node]:
        return [p for p, role in zip(self.premises, self.roles, strict=True) if role in roles]

    def idle_names(self, shown: Iterable[int]) -> set[str]:
        """The letters that neither the link, its definitions nor the premises at `shown` have."""
        symbols = set(self.link.free).union(*(self.premises[place].free for place in shown))
        definitions = [p for p in self.with_role("definition", "let") if p.op == "="]
        for _ in definitions:
            symbols.update(*(p.free for p in definitions if p.args[0].free & symbols))
        return {symbol.name for symbol in self.sequent.free} - {s.name for s in symbols}

    @cached_property
    def text(self) -> str:
        """All that the answer depends on."""
        weak = sorted(self.distant), sorted(self.unchecked)
        details = (self.roles, weak, self.parameters, self.signs, self.natural_logarithms)
        flags = (
            self.asserted,
            self.in_chain,
            self.self_contained,
            self.stated_by_user,
            self.decimals,
        )
        doubted = self.with_doubted.text if self.with_doubted else ""
        return f"{self.sequent}\n{details}\n{flags}{self.infinite or ''}{doubted}"


@dataclass(frozen=True)
class Origin:
    """Where a premise stands, and how it reads."""

    place: Place
    quote: str
    role: str
    step: str | None = None
    caveat: str = ""


@dataclass(frozen=True, eq=False)
class Link:
    """One relation sign that the paper asserts or poses."""

    place: Place
    quote: str
    question: Question | None = None
    cause: str = ""  # why there is none
    sources: Sequence[Sequence[Origin]] = ()  # of each premise; what is understood has none
    spellings: Mapping[Node, str] = field(default_factory=dict)  # the author's LaTeX for terms
    notes: Sequence[str] = ()  # how its letters were taken
    caveat: str = ""
    follows: str | None = None  # the step before it in its chain
    formula: int = 0  # the number of its formula among those of the paper

    def spelled(self, term: Node) -> str:
        return self.spellings.get(term) or self.named(str(term))

    def named(self, plain: str) -> str:
        """A term of the plain notation, with the author's LaTeX for each name that has some."""
        latex = self._by_plain_name
        return latex.get(plain) or re.sub(
            r"[A-Za-z]\w*", lambda name: latex.get(name[0], name[0]), plain
        )

    def with_atoms_spelled(self, words: str) -> str:
        """A sentence, with the author's LaTeX for the names that were made up for atoms."""
        return re.sub(r"\batom_\w+", lambda name: self.named(name[0]), words)

    @cached_property
    def _by_plain_name(self) -> dict[str, str]:
        """Of variables, and of functions and sequences by the start of what is printed."""
        applied = {t: text for t, text in self.spellings.items() if t.op == "symbol" and t.args}
        heads = {
            t.symbol.name: f"[{text}]"
            for t, text in applied.items()
            if t.symbol.name.startswith("atom_")
        }
        return heads | {
            str(term): text for term, text in self.spellings.items() if term.op == "symbol"
        }
