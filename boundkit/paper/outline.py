"""What reading a paper gives: its links under their names, and its theorems."""

from __future__ import annotations

from dataclasses import dataclass, field

from boundkit.paper.assertions import Assertion
from boundkit.paper.blocks import Place, Unread
from boundkit.paper.questions import Link


@dataclass(eq=False)
class NamedLink:
    name: str
    section: str
    link: Link
    display: bool = True
    waived: str | None = None  # "skipped" or "accepted", by the user
    reason: str = ""


@dataclass(eq=False)
class Conclusion:
    """A link of a theorem's statement, which is posed again once the proof has been read."""

    fact: Assertion
    entry: NamedLink
    cited: list[Assertion]
    asserted: bool


@dataclass(eq=False)
class StatedTheorem:
    name: str
    place: Place
    section: str
    title: str = ""
    labels: list[str] = field(default_factory=list)
    hypotheses: list[Assertion] = field(default_factory=list)
    conclusions: list[Conclusion] = field(default_factory=list)
    entries: list[NamedLink] = field(default_factory=list)  # of its statement and its proof
    assumed: list[Assertion] = field(default_factory=list)  # by comments inside either
    set_aside: set[Assertion] = field(default_factory=set)  # assumptions that it does not cite
    doubted: set[Assertion] = field(default_factory=set)  # earlier facts, by its statement
    algorithm: str = ""  # the number or label of the one that it is about
    published: list[Assertion] = field(default_factory=list)  # its claims, as later links use them
    complete: bool = True  # every formula of its statement was given a role


@dataclass
class Outline:
    entries: list[NamedLink] = field(default_factory=list)
    theorems: list[StatedTheorem] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    errors: list[tuple[Place, str]] = field(default_factory=list)  # in the user's own lines
