"""The .bounds format, version 1: a statement a line, and never any code."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from boundkit.errors import InputError
from boundkit.files import read_text
from boundkit.ledger.authoring import Ledger

_SETTINGS = ("format", "title", "section", "let", "assume")
# Each kind of step, and the lines that may follow it. A claim has no keyword.
_DETAILS = {
    "": ("uses", "note", "find"),
    "erratum": ("uses", "note", "repair"),
    "cite": (">",),  # the lines of its formal statement
    "argue": ("uses",),
    "theorem": ("uses",),
}
_KEYWORDS = {*_SETTINGS, *_DETAILS, *(word for words in _DETAILS.values() for word in words)}
_MISSPELT = 0.8  # a word is taken for a keyword if difflib finds it this similar
_COMMENT = re.compile(r"(?:^|\s)#.*")
# In "for all integers n: ...", the words before the colon are conditions, and not a name.
_NAME = re.compile(r"(?!(?i:for|forall|if)\s|(?i:let|assume)$)[\w§(][\w§ .'’()/+-]*")


def statements(text: str) -> Iterator[tuple[int, str, str]]:
    """Each statement's line, its keyword ("" for a claim) and the rest of it."""
    parts: list[str] = []
    for number, raw in enumerate([*text.split("\n"), ""], 1):
        line = _COMMENT.sub("", raw).strip()
        continued = line.endswith("\\") and not line[-2:-1].strip()
        parts.append(line[:-1].rstrip() if continued else line)
        if continued:
            continue
        statement, first = " ".join(parts).strip(), number + 1 - len(parts)
        parts = []
        if statement:
            word, *more = statement.split(maxsplit=1)
            rest = "".join(more)
            keyed = word in _KEYWORDS and not rest.startswith(":")
            yield (first, word, rest) if keyed else (first, "", statement)


@dataclass
class _Entry:
    """A step's statement, with the lines of detail that follow it."""

    line: int
    keyword: str
    rest: str
    details: dict[str, list[str]] = field(default_factory=dict)

    def names(self, keyword: str) -> list[str]:
        lines = self.details.get(keyword, [])
        return [" ".join(n.split()) for line in lines for n in line.split(",") if n.strip()]


class _Reader(Ledger):
    """A ledger whose entries are placed at the statement being read."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.sources.append(path)
        self._line = 0

    def _place(self) -> tuple[str, int]:
        return str(self.sources[0]), self._line

    def enter(self, entry: _Entry) -> None:
        self._line = entry.line
        with self._recording_errors(None):
            if not entry.rest:
                raise InputError(f"nothing follows `{entry.keyword}`")
            if entry.keyword in _DETAILS:
                self._enter_step(entry)
            elif entry.keyword in _SETTINGS:
                self._enter_setting(entry.keyword, entry.rest)
            else:
                kinds = [k or "claim" for k, words in _DETAILS.items() if entry.keyword in words]
                raise InputError(
                    f"`{entry.keyword}` must come right after its step ({', '.join(kinds)})"
                )

    def _enter_setting(self, keyword: str, rest: str) -> None:
        if keyword == "title":
            self.title = rest
        elif keyword == "section":
            self.section(rest)
        elif keyword == "let":
            self.let(rest)
        elif keyword == "assume":
            self.assume(rest)

    def _enter_step(self, entry: _Entry) -> None:
        name, colon, text = entry.rest.partition(":")
        name, text = " ".join(name.split()), text.strip()
        if not colon and not entry.keyword:
            name, text = f"line {entry.line}", entry.rest
        elif not (_NAME.fullmatch(name) and text):
            content = "CLAIM" if entry.keyword in ("", "erratum") else "TEXT"
            form = f"{entry.keyword} NAME: {content}".strip()
            raise InputError(f"expected `{form}`", text=entry.rest, end=len(name))
        uses, note = entry.names("uses"), " ".join(entry.details.get("note", []))
        if entry.keyword == "":
            self.claim(
                name, text, uses=uses, note=note, find=", ".join(entry.names("find")) or None
            )
        elif entry.keyword == "erratum":
            self.erratum(name, text, repairs=entry.names("repair"), uses=uses, note=note)
        elif entry.keyword == "cite":
            self.cite(name, text, statement=" ".join(entry.details.get(">", [])) or None)
        elif entry.keyword == "argue":
            self.argue(name, text, uses=uses)
        else:
            self.theorem(name, text, uses=uses)
        if not colon and self.steps[-1].kind == "error":
            self._suspect_keyword(text.split()[0])

    def _suspect_keyword(self, word: str) -> None:
        """A bare claim that cannot be read may be a statement with its keyword misspelt."""
        for keyword in difflib.get_close_matches(word.lower(), _KEYWORDS, 1, _MISSPELT):
            cause = f"no statement starts with `{word}`; did you mean `{keyword}`?"
            self.steps[-1] = replace(self.steps[-1], text=cause)


def read(path: Path, text: str | None = None) -> Ledger:
    """The ledger in a file. `text`, if given, is its content, as for a member of an archive."""
    entries: list[_Entry] = []
    last = _Entry(0, "title", "")  # the latest statement that is not a detail
    for line, keyword, rest in statements(read_text(path) if text is None else text):
        if keyword == "format" and rest != "1":
            cause = f"this boundkit reads format 1, not format {rest!r:.20}"
            raise InputError(cause, file=str(path), line=line)
        if rest and keyword in _DETAILS.get(last.keyword, ()):
            last.details.setdefault(keyword, []).append(rest)
        else:
            entries.append(_Entry(line, keyword, rest))
            if keyword in _DETAILS or keyword in _SETTINGS:
                last = entries[-1]
    ledger = _Reader(path)
    for entry in entries:
        ledger.enter(entry)
    return ledger
