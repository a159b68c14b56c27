"""The ledger of a paper: its links, under the `let` and `assume` lines in force at each."""

from __future__ import annotations

import bisect
import contextlib
import itertools
from collections import Counter
from pathlib import Path
from typing import Any

from boundkit.errors import InputError
from boundkit.ledger.model import Ledger
from boundkit.ledger.steps import Kind, Step
from boundkit.ledger.tex.chains import directed_bars, display_tokens
from boundkit.ledger.tex.document import Directive, Display, Document, Fault, Section
from boundkit.ledger.tex.links import Context, DisplayReader, Link
from boundkit.ledger.tex.sidecar import Beside
from boundkit.ledger.tex.stream import spelled, spellings
from boundkit.notation import parse_definition
from boundkit.notation.grammar.calls import FUNCTION_LETTERS
from boundkit.notation.grammar.sentences import read_conditions
from boundkit.notation.grammar.terms import variables_of
from boundkit.notation.lexer import tokenize
from boundkit.notation.tokens import Source, Token

MAX_DISPLAY = 20_000  # characters, with its macros expanded


def read(path: Path) -> Ledger:
    """A step for each link of each display in a LaTeX source and the files that it takes in."""
    document = Document(path)
    return _Paper(document, Beside(path, document)).ledger


def _variables(displays: list[Display]) -> set[str]:
    """The letters that stand alone somewhere and nowhere as in f(x): before a bracket, factors."""
    tokens: list[Token] = []
    for display in displays:
        with contextlib.suppress(InputError):
            text = spelled(display.body[:MAX_DISPLAY])
            tokens += [
                *display_tokens(Source(text, tex=True, typeset=True), ()),
                Token(",", ",", 0, 0),
            ]
    return {name for name in variables_of(tokens) if name.partition("_")[0] not in FUNCTION_LETTERS}


class _Paper:
    def __init__(self, document: Document, beside: Beside) -> None:
        self.ledger = Ledger(document.title)
        self.ledger.sources += [*document.files, *beside.files]
        self.context = Context(_variables([e for e in document.events if isinstance(e, Display)]))
        self.section = ""
        self.throughout: set[str] | None = None  # the variables stated before any section
        self.skip: str | None = None  # why the next display is to be skipped
        self.names = Counter(step.name for step in beside.steps)
        self.displays = 0
        for event in beside.merged():
            if isinstance(event, Section):
                self.start_section(event.title)
            elif isinstance(event, Directive):
                self.obey(event)
            elif isinstance(event, Fault):
                kind: Kind = "unchecked" if event.harmless else "error"
                self.add(f"line {event.line}", kind, event.file, event.line, text=event.cause)
            else:
                self.display(event)
        self.ledger.steps += beside.steps

    def add(self, name: str, kind: Kind, file: str, line: int, **details: Any) -> None:
        self.names[name] += 1
        name += f" ({self.names[name]})" if self.names[name] > 1 else ""
        self.ledger.steps.append(
            Step(name=name, kind=kind, file=file, line=line, section=self.section, **details)
        )

    def start_section(self, title: str) -> None:
        if self.throughout is None:
            self.throughout = self.context.stated
        self.section, self.context.stated = title, set(self.throughout)
        self.context.assumptions.start_section()

    def obey(self, directive: Directive) -> None:
        try:
            if directive.keyword == "let":
                definition = parse_definition(directive.text, definitions=self.context.definitions)
                self.context.definitions[definition.name] = definition
            elif directive.keyword == "assume":
                self.assume(directive.text)
            elif directive.keyword == "section":
                self.start_section(directive.text)
            elif directive.keyword == "skip":
                self.skip = directive.text.strip("():,- ")
            else:
                raise InputError(
                    f"expected let, assume, section or skip, not {directive.keyword!r:.40}"
                )
        except InputError as error:
            self.add(
                f"line {directive.line}", "error", directive.file, directive.line, text=str(error)
            )

    def assume(self, text: str) -> None:
        source, tokens = tokenize(text, self.context.definitions)
        reader = self.context.reader(source, directed_bars(tokens))
        with reader.placing_errors():
            conditions = read_conditions(reader)
        self.context.assumptions.add(*conditions)
        # "x is real" makes no condition, but it does state all that is supposed of x.
        unrestricted = any(
            token.kind in ("set", "quality", "all") or token.text in ("oo", "R") for token in tokens
        )
        named = {token.text for token in tokens if token.kind == "name" and unrestricted}
        self.context.stated |= named.union(
            conditions.integers, *(c.free for c in conditions.chains)
        )

    def display(self, display: Display) -> None:
        self.displays += 1
        texts = spellings(display.body)
        ends = list(itertools.accumulate(map(len, texts)))
        links = self.links(display, "".join(texts))
        signs = [
            display.body[bisect.bisect(ends, link.offset)] if link.offset >= 0 else display.start
            for link in links
        ]
        names = [display.label_at(sign.line) or f"display {self.displays}" for sign in signs]
        counts, seen = Counter(names), Counter[str]()
        for link, sign, name in zip(links, signs, names, strict=True):
            seen[name] += 1
            self.add(
                f"{name}.{seen[name]}" if counts[name] > 1 else name,
                "claim" if link.claim else "unchecked",
                sign.file,
                sign.line,
                text=link.text,
                claim=link.claim,
                constant=link.constant,
                doubt=link.doubt,
                display=self.displays,
            )

    def links(self, display: Display, text: str) -> list[Link]:
        skip, self.skip = self.skip, None
        try:
            if skip is not None:
                raise InputError(f"skipped: {skip}" if skip else "skipped, as a comment asks")
            if display.fault:
                raise InputError(display.fault)
            if len(text) > MAX_DISPLAY:
                raise InputError(f"it has more than {MAX_DISPLAY:,} characters")
            reader = DisplayReader(text, self.context)
            links = list(reader.links(multline=display.environment == "multline"))
        except InputError as error:
            return [Link(-1, text=error.cause)]
        return links or [Link(-1, text="it has no relation")]
