"""A walk through the expanded text of a paper, which turns it into blocks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from boundkit.errors import InputError
from boundkit.paper.blocks import (
    Begin,
    Block,
    Branch,
    Citation,
    Directive,
    Document,
    Formula,
    Heading,
    Item,
    Label,
    Reference,
    Unread,
    Words,
)
from boundkit.paper.tex import environments, openers, text_commands
from boundkit.paper.tex.conditionals import ELSE, FI, MARKS
from boundkit.paper.tex.expansion import Expander
from boundkit.paper.tex.formulas import environment_of, opens_formula, read_formula
from boundkit.paper.tex.macros import given, read_arguments, signature
from boundkit.paper.tex.meanings import MAX_GROUPS
from boundkit.paper.tex.nesting import BlockList, plain_text
from boundkit.paper.tex.tokens import (
    DIRECTIVE,
    PARAGRAPH,
    TexSource,
    TexToken,
    is_control_word,
    spelled,
    tokenize,
)
from boundkit.paper.trees import Tree

_SPECIAL = frozenset("\\%{}$~&\n")
_LENGTH = re.compile(r" ?=? ?-?[\d.]+ ?(?:pt|em|ex|cm|mm|in|bp|mu)?")
_BRANCHES: dict[str, Literal["else", "fi"]] = {ELSE: "else", FI: "fi"}
_DEEPEST_NUMBERED = 3  # a \subsubsection

_LONGEST_LENGTH = 20  # tokens


class Walk:
    def __init__(self, tree: Tree) -> None:
        self.outline = BlockList()
        self.tex = Expander(tree, lambda fault: self.outline.add(fault))
        self.title = ""
        self.body_start: int | None = None  # how many blocks came before \begin{document}
        self._stream = self.tex.stream
        self._last: TexToken | None = None
        # For each open brace, what its closing brace does.
        self._braces: list[Callable[[TexToken], None] | None] = []
        self._last_display: tuple[str, int, int] | None = None  # file, last line, place in blocks
        self._restatable: dict[str, tuple[Begin, list[str]]] = {}  # with their labels, by command
        self._labels: list[str] = []  # of the restatable theorem that is open
        self._readers: dict[str, Callable[[TexToken], None]] = {
            **dict.fromkeys(text_commands.HEADINGS, self._heading),
            **dict.fromkeys(text_commands.REFERENCES, self._reference),
            **dict.fromkeys(text_commands.CITATIONS, self._citation),
            **dict.fromkeys(text_commands.ACCENTS, self._accent),
            **dict.fromkeys(text_commands.LENGTHS, self._length),
            **dict.fromkeys(
                text_commands.EMPHASES | text_commands.EMPHASIS_SWITCHES, self._emphasis
            ),
            **dict.fromkeys(text_commands.QED, lambda token: self.outline.end_proof(token.place)),
            **dict.fromkeys(text_commands.BREAKS, lambda token: self.outline.paragraph(token)),
            **dict.fromkeys((*text_commands.NOTES, r"\caption"), self._aside),
            **dict.fromkeys((r"\setcounter", r"\numberwithin", r"\counterwithin"), self._counter),
            **dict.fromkeys(MARKS, self._branch),
            r"\label": self._label,
            r"\item": self._item,
            r"\title": self._title,
            r"\appendix": lambda token: self.tex.counters.begin_appendix(),
        }

    def read(self, path: Path, tokens: Iterable[TexToken]) -> Document:
        self.tex.inputs.enter(path, tokens)
        self.run()
        files = tuple(self.tex.inputs.files.values())
        return Document(tuple(self.outline.blocks), files, self.title, self.expand)

    def run(self) -> None:
        """Read until the text runs out, and end whatever is still open."""
        while token := self.tex.next():
            self._last = token
            if token.text[0] not in _SPECIAL:
                self.outline.write(token, token.text)
                continue
            try:
                self._special(token)
            except InputError as error:
                self.outline.add(
                    Unread(token.place, f"{error.cause} after {token.text}", "unclosed")
                )
        if self._last:
            self.outline.end_all(self._last.source.place(self._last.end))

    def expand(self, latex: str) -> str:
        """A line of mathematics, with the macros in it expanded."""
        if "\\" not in latex:
            return latex.strip()
        tex, faults = self.tex, list[Unread]()
        before = tex.report, tex.stopped, tex.inputs.in_style
        tex.report, tex.stopped, tex.inputs.in_style = faults.append, False, False
        tex.in_math = tex.in_formula = True
        tex.meanings.open("line")
        try:
            with tex.apart(tokenize(TexSource("", latex))):
                run = list(iter(tex.next, None))
        finally:
            tex.meanings.close("line")
            tex.in_math = tex.in_formula = False
            tex.report, tex.stopped, tex.inputs.in_style = before
        if faults:
            raise InputError(faults[0].cause)
        return spelled(run)

    def _special(self, token: TexToken) -> None:
        text, outline = token.text, self.outline
        if text == "{":
            self._braces.append(None)
        elif text == "}":
            if self._braces and (closing := self._braces.pop()):
                closing(token)
        elif text == PARAGRAPH:
            outline.paragraph(token)
        elif text in ("~", "&"):
            outline.write(token, " ")
        elif text[0] == "%":
            self._directive(token)
        elif opens_formula(token):
            self._formula(token)
        elif text.startswith(r"\begin{"):
            self._begin(token, environment_of(token))
        elif text.startswith(r"\end{"):
            self._end(token, environment_of(token))
        elif text in self._readers:
            self._readers[text](token)
        elif text in self._restatable:
            self._restate(token)
        else:
            self._command(token)

    def _command(self, token: TexToken) -> None:
        text, outline = token.text, self.outline
        if text in text_commands.LAYOUT:
            self._arguments(text_commands.LAYOUT[text])
        elif text in text_commands.SPACES:
            self._arguments(text_commands.SPACES[text])
            outline.write(token, " ")
        elif text in text_commands.SYMBOLS:
            outline.write(token, symbol := text_commands.SYMBOLS[text])
            if len(symbol) == 1 and symbol.isalpha():  # a letter within a word: \L ojasiewicz
                self._stream.skip_spaces()
        elif self._stream.take("{"):
            outline.write(token, text + "{")
            self._open_brace(lambda closing: outline.write(closing, "}"))
        else:
            outline.write(token, f"{text} " if is_control_word(text) else text)

    def _open_brace(self, closing: Callable[[TexToken], None]) -> None:
        self.tex.meanings.open("}")
        self._braces.append(closing)

    def _arguments(self, letters: str) -> list[Sequence[TexToken]]:
        return read_arguments(signature(letters), self._stream)

    def _name(self, run: Sequence[TexToken]) -> str:
        return spelled(self.tex.fully_expanded(run))

    def _names(self, run: Sequence[TexToken]) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self._name(run).split(","))))

    def _apart(self, run: Sequence[TexToken]) -> list[Block]:
        """The blocks of a title or a note."""
        outer = self.outline, self._braces, self._last, self._last_display
        self.outline, self._braces = BlockList(), []
        self.outline.at_paragraph_start = False
        try:
            with self.tex.apart(run):
                self.run()
            return self.outline.blocks
        finally:
            self.outline, self._braces, self._last, self._last_display = outer

    def _keep(self, title: list[Block]) -> None:
        for block in title:
            is_display = isinstance(block, Formula) and block.display
            if is_display or isinstance(block, Label | Citation | Directive | Unread):
                self.outline.add(block)
        self.outline.at_paragraph_start = True

    def _formula(self, opening: TexToken) -> None:
        found, outline = read_formula(self.tex, opening), self.outline
        for token in found.directives:
            self._directive(token, inside=True)
        outline.flush()
        position = len(outline.blocks)
        for block in _as_branches(found.readings):
            outline.add(block)
            if isinstance(block, Formula) and block.display:
                self._last_display = block.end.file, block.end.line, position
        # Drawings use dollars for their own ends.
        in_figure = any(entry.begin.kind == "figure" for entry in outline.open)
        if found.fault and not (in_figure and opening.text == "$"):
            outline.add(found.fault)

    def _directive(self, token: TexToken, *, inside: bool = False) -> None:
        keyword, *rest = DIRECTIVE.sub("", token.text, count=1).split(maxsplit=1) or [""]
        place, source = token.place, "".join(rest).strip()
        try:
            text = self.expand(source)
        except InputError as error:
            self.outline.add(Unread(place, error.cause, "macro"))
            return
        last = self._last_display
        before = last[2] if last and not inside and last[:2] == (place.file, place.line) else None
        attached = inside or before is not None
        directive = Directive(place, keyword.rstrip(":").lower(), text, attached, source)
        self.outline.add_directive(directive, before)

    def _begin(self, token: TexToken, name: str) -> None:
        if name == "document":
            self._begin_document()
            return
        if len(self.outline.open) >= MAX_GROUPS:
            self.tex.stop(token, f"environments are nested more than {MAX_GROUPS} deep")
            return
        if name in ("appendices", "appendix"):
            self.tex.counters.begin_appendix()
        environment, command = self.tex.environment(name), ""
        if name.rstrip("*") == "restatable":
            title, inner, command_name = self._arguments("omm")
            environment, command = self.tex.environment(spelled(inner)), spelled(command_name)
            arguments = [title]
            environment = replace(environment, title=0, label=None)
        else:
            arguments = read_arguments(environment.parameters, self._stream)
        blocks = self._apart(_title_among(arguments, environment))
        label = "" if environment.label is None else self._name(arguments[environment.label])
        kind, caption, text = environment.kind, environment.caption, plain_text(blocks)
        if kind == "other" and not caption:  # a box, whose title may say what it holds
            kind, caption = environments.captioned(text.partition(" ")[0]) or (kind, caption)
        number = self.tex.counters.step(environment.counter) if environment.counter else ""
        refers = (label,) if environment.restates else _referred(blocks)
        begin = Begin(
            token.place,
            name,
            kind,
            caption,
            number,
            text,
            refers,
            environment.restates,
            _inline(blocks),
        )
        # \proof ... \qed has no \end.
        self.outline.begin(begin, implicit=token.source.text.startswith(r"\proof", token.start))
        if command:
            self._labels = []
            self._restatable["\\" + command.lstrip("\\")] = begin, self._labels
        if label and not environment.restates:
            self.outline.add(Label(token.place, environment.prefix + label))
        self._keep(blocks)

    def _begin_document(self) -> None:
        self._braces.clear()
        if self.tex.inputs.begin_document():
            self.outline.discard_preamble()
            self.body_start = len(self.outline.blocks)
        self._last_display = None

    def _end(self, token: TexToken, name: str) -> None:
        if name == "document":
            self.tex.stopped = self.tex.inputs.end_document()
            return
        if name.rstrip("*") == "restatable":
            self._labels = []
        self.outline.end(name, token.place)

    def _restate(self, token: TexToken) -> None:
        self._stream.take("*")
        begin, labels = self._restatable[token.text]
        self.outline.begin(replace(begin, place=token.place, refers=tuple(labels), restated=True))
        self.outline.end(begin.name, token.place)

    def _heading(self, token: TexToken) -> None:
        if self._stream.peek() not in ("{", "[", "*"):  # named, as in \titleformat{\section}
            return
        starred, level = self._stream.take("*"), text_commands.HEADINGS[token.text]
        blocks = self._apart(self._arguments("om")[1])
        title = plain_text(blocks)
        opener = openers.read(title)
        if opener and (level > _DEEPEST_NUMBERED or opener.is_alone):
            self._open_implicit(token, opener, blocks)
            return
        numbered = not starred and 0 <= level <= _DEEPEST_NUMBERED
        number = self.tex.counters.step(token.text[1:]) if numbered else ""
        self.outline.add(
            Heading(token.place, level, title, number, _referred(blocks), _inline(blocks))
        )
        self._keep(blocks)

    def _emphasis(self, token: TexToken) -> None:
        """Words in bold or italics at the start of a paragraph may open a theorem or a proof."""
        stream, is_switch = self._stream, token.text in text_commands.EMPHASIS_SWITCHES
        in_braces = bool(self._braces) if is_switch else stream.peek() == "{"
        if not (self.outline.at_paragraph_start and in_braces and openers.may_start(stream)):
            return
        if not openers.closes_soon(stream, depth=int(is_switch)):
            return
        opening = [] if is_switch else [stream.visible() or token]
        run = stream.until("}")
        closing = stream.last or token
        blocks = self._apart(run)
        opener = openers.read(plain_text(blocks))
        if is_switch and opener:
            self.tex.meanings.close("}")
            self._braces.pop()
        if opener and (opener.is_closed or not openers.sentence_goes_on(stream)):
            if not opener.is_closed:
                note = self._apart(openers.take_note(stream))
                opener = replace(opener, title=opener.title or plain_text(note))
                blocks += note
            self._open_implicit(token, opener, blocks)
        elif is_switch and opener:
            stream.push(run)
        else:
            stream.push([*opening, *run, closing])

    def _open_implicit(self, token: TexToken, opener: openers.Opener, title: list[Block]) -> None:
        innermost = self.outline.open[-1] if self.outline.open else None
        if innermost and innermost.begin.kind == opener.kind and not innermost.has_content:
            return  # the environment that is open prints these words
        name = opener.caption.lower()
        begin = Begin(token.place, name, opener.kind, opener.caption, opener.number, opener.title)
        self.outline.begin(replace(begin, refers=_referred(title)), implicit=True)
        self._keep(title)

    def _title(self, token: TexToken) -> None:
        self.title = self.title or plain_text(self._apart(self._arguments("om")[1]))

    def _label(self, token: TexToken) -> None:
        name = self._name(self._arguments("om")[1])
        self._labels.append(name)
        self.outline.add(Label(token.place, name))

    def _reference(self, token: TexToken) -> None:
        self._stream.take("*")
        if token.text == r"\hyperref":
            labels = self._names(self._stream.option() or [])
        else:
            runs = self._arguments("mm" if token.text.endswith("range") else "m")
            labels = tuple(name for run in runs for name in self._names(run))
        self.outline.add(Reference(token.place, labels, token.text[1:].lower()))

    def _citation(self, token: TexToken) -> None:
        _, first, second, keys = self._arguments("soom")
        note = plain_text(self._apart(given(second) or given(first)))
        self.outline.add(Citation(token.place, self._names(keys), note))

    def _item(self, token: TexToken) -> None:
        mark = given(self._arguments("d<>o")[1])
        blocks = self._apart(mark)
        self.outline.add(Item(token.place, plain_text(blocks), len(blocks)))
        for block in blocks:
            self.outline.add(block)

    def _aside(self, token: TexToken) -> None:
        self._arguments("soo")
        if self._stream.take("{") and len(self.outline.open) < MAX_GROUPS:
            name, outline = token.text[1:], self.outline
            outline.begin(Begin(token.place, name, "figure" if name == "caption" else "footnote"))
            self._open_brace(lambda closing: outline.end(name, closing.place))

    def _accent(self, token: TexToken) -> None:
        letter = spelled(self._stream.argument())
        letter = text_commands.SYMBOLS.get(letter, letter)
        accented = unicodedata.normalize("NFC", letter + text_commands.ACCENTS[token.text])
        self.outline.write(token, accented if letter else token.text[1])

    def _length(self, token: TexToken) -> None:
        ahead = "".join(
            t.text if len(t.text) == 1 else "?" for t in self._stream.ahead(_LONGEST_LENGTH)
        )
        length = _LENGTH.match(ahead)
        for _ in length[0] if length else "":
            self._stream.next()

    def _counter(self, token: TexToken) -> None:
        counters = self.tex.counters
        counter, value = map(self._name, self._arguments("smm")[1:])
        if token.text != r"\setcounter":
            counters.within[counter] = value
        elif re.fullmatch("-?[0-9]{1,9}", value):
            counters.values[counter] = int(value)

    def _branch(self, token: TexToken) -> None:
        self.outline.add(Branch(token.place, _BRANCHES.get(token.text, "if")))


def _as_branches(readings: Sequence[Formula]) -> Sequence[Block]:
    """A formula with an undecided conditional in it has two readings."""
    if len(readings) < 2:
        return readings
    (first, second), place = readings, readings[0].place
    return Branch(place, "if"), first, Branch(place, "else"), second, Branch(place, "fi")


def _title_among(
    arguments: Sequence[Sequence[TexToken]], environment: environments.Environment
) -> Sequence[TexToken]:
    if environment.title is None:
        return ()
    title = given(arguments[environment.title])
    if not title and environment.parameters == signature("og"):  # in either kind of bracket
        return given(arguments[0])
    return title


def _inline(title: list[Block]) -> tuple[Words | Formula, ...]:
    return tuple(
        b for b in title if isinstance(b, Words) or (isinstance(b, Formula) and not b.display)
    )


def _referred(title: list[Block]) -> tuple[str, ...]:
    references = (block for block in title if isinstance(block, Reference))
    return tuple(label for reference in references for label in reference.labels)
