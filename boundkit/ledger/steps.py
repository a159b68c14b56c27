"""The entries of a ledger, as every reader builds them: plain data, with nothing checked yet."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

from boundkit.api.misreading import OtherReading
from boundkit.kernel.claims import Claim
from boundkit.objects.nodes import Sequent

if TYPE_CHECKING:
    from boundkit.paper.questions import Link, Question

Kind: TypeAlias = Literal[
    "claim",  # for the kernel
    "citation",  # a theorem from the literature, taken on trust
    "argument",  # in words, taken on trust
    "theorem",  # a statement in words, as certain as the steps that it uses
    "test",  # Monte Carlo
    "unchecked",  # a link or a file that could not be read; `text` says why
    "error",  # bad input; `text` says why
]
Rows: TypeAlias = Iterable[Sequence[object]]


class Trial(Protocol):
    """The outcome of a Monte Carlo test. `str()` of it describes the evidence."""

    @property
    def outcome(self) -> str:
        """One of "supported", "violated" and "inconclusive"."""


@dataclass(frozen=True, kw_only=True)
class LedgerStep:
    name: str
    kind: Kind
    file: str
    line: int
    column: int | None = None  # of a source's link: where its relation sign starts, from 1
    section: str = ""
    text: str = ""  # the statement in words; for a claim or a test, a note
    uses: tuple[str, ...] = ()
    claim: Claim | Sequent | None = None  # with the assumptions that joined it; or what is cited
    constant: str | None = None  # the variable of `claim` for which a value must be found
    other_readings: tuple[OtherReading, ...] = ()  # tried before `claim` is called refuted
    erratum: bool = False  # the claim is recorded as false, and `text` gives the consequences
    repairs: tuple[str, ...] = ()  # the steps that take an erratum's place
    trial: Callable[[], Trial] | None = None
    display: int | None = None  # steps from one display of a .tex source share this number
    link: Link | None = None  # of a paper: the relation as it is printed, and its premises' places
    question: Question | None = None  # what is asked of that link, in the place of a `claim`
    waived: bool = False  # unchecked, as the user asks
    withheld: bool = False  # unchecked: a file or a part of one that was not read

    @property
    def place(self) -> str:
        if self.link is not None:
            return str(self.link.place)
        return f"{self.file}:{self.line}" if self.line else self.file

    def placeless(self) -> LedgerStep:
        """The step without its name, place and words: all that deciding it can depend on."""
        unplaced = replace(self, file="", line=0, column=None, section="", display=None, link=None)
        return replace(unplaced, name="", text="", uses=())


@dataclass(frozen=True, kw_only=True)
class Table:
    """Printed after the steps. Rows given as a function are computed during the check."""

    title: str
    header: tuple[str, ...]
    rows: Rows | Callable[[], Rows]
    note: str
    file: str
    line: int
