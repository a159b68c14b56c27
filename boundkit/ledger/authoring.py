"""The ledger, and the calls that write one."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from boundkit import notation
from boundkit.api.misreading import other_readings
from boundkit.api.proving import as_any_claim, as_conditions, flat
from boundkit.api.reading import is_scalar, require_constant, with_values
from boundkit.errors import InputError
from boundkit.kernel.claims import Claim
from boundkit.kernel.terms import fresh
from boundkit.ledger.assumptions import Assumptions
from boundkit.ledger.steps import Kind, LedgerStep, Rows, Table, Trial
from boundkit.objects.lemmas import as_sequent
from boundkit.objects.nodes import Sequent, Symbol, variable

if TYPE_CHECKING:
    from boundkit.paper.blocks import Document

Names: TypeAlias = str | Iterable[str]
_UP_TO_A_CONSTANT = re.compile(r"[<>]~|[≲≳]|\\lesssim|\\gtrsim")
_UNNAMED = "C_implied"  # the constant of `<~`, until the variables around it are known


class Ledger:
    """A paper's argument: named steps, and the steps that each one uses.

    Writing a ledger checks nothing; `boundkit.check` does. Bad input becomes an error at its own
    line, so that it hides no other step. Each call that adds a step returns the step's name.

    >>> import boundkit
    >>> paper = boundkit.Ledger("A tail bound")
    >>> paper.assume("x > 0")
    >>> square = paper.claim("square", "x + 1/x >= 2")
    >>> markov = paper.cite("markov", "Markov's inequality")
    >>> theorem = paper.theorem("main", "The tail is small.", uses=[square, markov])
    >>> boundkit.check(paper)[theorem].basis
    'its 1 algebraic step is proved; it cites markov'
    """

    def __init__(self, title: str = "") -> None:
        self.title = title
        self.steps: list[LedgerStep] = []
        self.tables: list[Table] = []
        self.document: Document | None = None  # the paper that it was read from
        self.sources: list[Path] = []  # the files that it was read from
        self._section = ""
        self._definitions: dict[str, notation.Definition] = {}
        self._assumptions = Assumptions()

    def section(self, title: str) -> None:
        """Start a section, which ends the assumptions of the section before it."""
        self._section = str(title)
        self._assumptions.start_section()

    def let(self, definition: str) -> None:
        """Define a constant or a function for the text that follows: "h(p) = -p*log(p)"."""
        with self._recording_errors(None):
            read = notation.parse_definition(_words(definition), definitions=self._definitions)
            self._definitions[read.name] = read

    def assume(self, *conditions: object) -> None:
        """Assume conditions to the end of the section or, before any section, of the ledger."""
        with self._recording_errors(None):
            for condition in flat(conditions):
                if isinstance(condition, str) and not is_scalar(condition, self._definitions):
                    self._assumptions.add_text(condition, self._definitions)
            texts = self._assumptions.texts
            scalar = [c for c in flat(conditions) if not (isinstance(c, str) and c in texts)]
            self._assumptions.add(*as_conditions(*scalar, definitions=self._definitions))

    def claim(
        self,
        name: str,
        claim: object,
        *conditions: object,
        uses: Names = (),
        note: str = "",
        find: str | None = None,
    ) -> str:
        """A claim for the kernel. Proved claims among `uses` serve as lemmas.

        With `find="C"`, or for `A <~ B`, the step is to find a constant for which it is proved.
        """
        with self._recording_errors(name):
            read, constant = self._read(claim, conditions, find)
            others = other_readings(claim, lambda text: self._read(text, conditions, find)[0])
            details = {"claim": read, "constant": constant, "other_readings": tuple(others)}
            self._add(name, "claim", note, uses, **details)
        return name

    def erratum(
        self,
        name: str,
        claim: object,
        *conditions: object,
        repairs: Names = (),
        uses: Names = (),
        note: str = "",
    ) -> str:
        """A claim known to fail. The check fails if it stops being refuted or undefined.

        `repairs` names the steps that take its place, and `note` gives the consequences.
        """
        with self._recording_errors(name):
            read, find = self._read(claim, conditions, None)
            if find:
                raise InputError("an erratum needs an explicit constant: write <= for <~")
            self._add(name, "claim", note, uses, claim=read, erratum=True, repairs=_names(repairs))
        return name

    def cite(self, name: str, source: str, *, statement: object = None) -> str:
        """A theorem from the literature. It is taken on trust, and reported as cited.

        With a formal `statement`, a claim that `uses` it may take it at any values of its letters.
        No `assume` line joins the statement.
        """
        with self._recording_errors(name):
            read = None
            if statement is not None:
                read = as_any_claim(statement, definitions=self._definitions)
            stated = as_sequent(read) if isinstance(read, Claim) else read
            self._add(name, "citation", source, (), claim=stated)
        return name

    def argue(self, name: str, argument: str, *, uses: Names = ()) -> str:
        """An argument in words. It is taken on trust, and reported as argued."""
        with self._recording_errors(name):
            self._add(name, "argument", argument, uses)
        return name

    def theorem(self, name: str, statement: str, *, uses: Names) -> str:
        """A statement in words. It is reported with all that it rests on, and never as proved."""
        with self._recording_errors(name):
            if not (names := _names(uses)):
                raise InputError("a theorem rests on steps: name them with `uses`")
            self._add(name, "theorem", statement, names)
        return name

    def test(
        self, name: str, trial: Callable[[], Trial], *, uses: Names = (), note: str = ""
    ) -> str:
        """A Monte Carlo test: a function that returns evidence from `boundkit.testing`.

        It is called during the check, and reported as tested, never as proved.
        """
        with self._recording_errors(name):
            if not callable(trial):
                raise InputError(f"a test is a function of no arguments, not {trial!r:.80}")
            self._add(name, "test", note, uses, trial=trial)
        return name

    def table(
        self, title: str, header: Sequence[str], rows: Rows | Callable[[], Rows], *, note: str = ""
    ) -> None:
        """A table to print after the steps. A function that gives the rows is called then."""
        file, line = self._place()
        rows = rows if callable(rows) else list(rows)
        table = Table(title=title, header=tuple(header), rows=rows, note=note, file=file, line=line)
        self.tables.append(table)

    def __repr__(self) -> str:
        return f"<Ledger {self.title!r} of {len(self.steps)} steps>"

    def _place(self) -> tuple[str, int]:
        """The line that called into this class."""
        frame = sys._getframe()
        while frame.f_back and frame.f_globals.get("__name__") in (__name__, "contextlib"):
            frame = frame.f_back
        return frame.f_code.co_filename, frame.f_lineno

    def _add(self, name: str, kind: Kind, text: str, uses: Names, **details: Any) -> None:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"a step's name is text, not {name!r:.80}")
        file, line = self._place()
        details |= {"section": self._section, "text": _words(text), "uses": _names(uses)}
        self.steps.append(LedgerStep(name=name, kind=kind, file=file, line=line, **details))

    @contextlib.contextmanager
    def _recording_errors(self, name: object) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            named = isinstance(name, str) and name.strip()
            self._add(str(name) if named else f"line {self._place()[1]}", "error", str(error), ())

    def _read(
        self, claim: object, conditions: Sequence[object], find: str | None
    ) -> tuple[Claim | Sequent, str | None]:
        implied = isinstance(claim, str) and _UP_TO_A_CONSTANT.search(claim)
        constant = (find or _UNNAMED) if implied else None
        about_objects = self._assumptions.texts_for(claim, self._definitions)
        read = as_any_claim(
            claim,
            *conditions,
            *about_objects,
            definitions=self._definitions,
            constant=constant or find,
        )
        if isinstance(read, Sequent):
            if constant == _UNNAMED:
                find = fresh("C", {symbol.name for symbol in read.free}).name
                read = with_values(read, {Symbol(_UNNAMED): variable(find)})
            if find is not None:
                require_constant(read, find)
            return self._assumptions.join_objects(read), find
        read = self._assumptions.join(read)
        if constant == _UNNAMED:
            renamed = {_UNNAMED: fresh("C", set(read.variables))}
            chains = tuple(chain.substitute(renamed) for chain in read.conditions)
            read = Claim(read.relation.substitute(renamed), chains, read.integers)
            find = renamed[_UNNAMED].name
        if find is not None and find not in read.variables:
            raise InputError(f"the constant {find} does not occur in the claim")
        return read, find


def _words(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"expected text, not {text!r:.80}")
    return text


def _names(names: Names) -> tuple[str, ...]:
    several = isinstance(names, Iterable) and not isinstance(names, str)
    return tuple(dict.fromkeys(map(_words, names if several else [names])))
