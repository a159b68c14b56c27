"""The paper's own macros: reading their definitions, and expanding them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from boundkit.errors import InputError
from boundkit.ledger.tex.stream import Piece, Stream, pieces, spelled

MAX_EXPANSION = 200_000  # pieces that one use of a macro may lead to
MAX_TOTAL_EXPANSION = 5_000_000  # in a whole paper

_COMMANDS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
_DOCUMENT_COMMANDS = ("NewDocumentCommand", "RenewDocumentCommand", "DeclareDocumentCommand")
# Styles redefine these for their looks. Their meaning stays.
_FIXED = re.compile(
    r"\\(?:begin|end|input|include|(?:sub)*section|chapter|part|label|tag|eqref|ref|item|par|left"
    r"|right|[dt]?frac|sqrt|sum|prod|int|text|quad|qquad|nonumber|notag|intertext|qedhere|\\)"
)
# From packages that are not beside the source. The paper's own definitions replace these.
_USUAL = r"""
\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiter\abs\lvert\rvert
\DeclarePairedDelimiter\floor\lfloor\rfloor \DeclarePairedDelimiter\ceil\lceil\rceil
\def\E{\mathbb{E}} \def\P{\mathbb{P}} \def\Var{\mathrm{Var}} \def\mathchoice#1#2#3#4{#1}
"""


@dataclass(frozen=True)
class Macro:
    body: Sequence[Piece]
    # For each parameter: "" if it is a plain argument, and otherwise the piece that ends it.
    parameters: tuple[str, ...] = ()
    default: Sequence[Piece] | None = None  # of the first parameter, which is then optional
    sized: bool = False  # it may be followed by * or [\big], which change only its size
    opening: str = ""  # a piece that must follow its name, as in \def\p(#1){...}


class Macros:
    def __init__(self) -> None:
        self.table: dict[str, Macro] = {}
        self._runaways: set[str] = set()
        self._outermost = ""  # the macro in the source whose expansion is being read
        self._spent = self._total = 0
        usual = Stream(pieces(_USUAL, ""))
        while piece := usual.next():
            self.define(piece, usual)
        self._replaceable = set(self.table)

    def define(self, command: Piece, stream: Stream) -> bool:
        """If `command` starts a definition, read it."""
        kind = command.text[1:]
        macro: Macro | None
        if kind in _COMMANDS:
            stream.take("*")
            name, macro = spelled(stream.argument()), _latex_macro(stream)
            if kind == "providecommand" and name in self.table.keys() - self._replaceable:
                return True
        elif kind in ("def", "gdef", "edef", "xdef"):
            name, macro = spelled(stream.argument()), _tex_macro(stream)
        elif kind in _DOCUMENT_COMMANDS:
            name, macro = spelled(stream.argument()), _document_macro(stream)
        elif kind == "let":
            name = spelled(stream.argument())
            stream.take("=")
            meaning = [piece._replace(final=True) for piece in [stream.visible()] if piece]
            macro = self.table.get(spelled(meaning), Macro(meaning))
        elif kind == "DeclareMathOperator":
            stream.take("*")
            name = spelled(stream.argument())
            macro = Macro([*pieces(r"\operatorname{", ""), *stream.argument(), Piece("}", "", 0)])
        elif kind in ("DeclarePairedDelimiter", "DeclarePairedDelimiterX"):
            name, macro = spelled(stream.argument()), _delimiters(stream, kind.endswith("X"))
        elif kind in ("newenvironment", "renewenvironment"):
            stream.take("*")
            environment = spelled(stream.argument())
            name, macro = f"\\begin{{{environment}}}", _latex_macro(stream)
            self.table[f"\\end{{{environment}}}"] = Macro(stream.argument())
        else:
            return False
        if macro and name.startswith("\\") and not _FIXED.fullmatch(name):
            self.table[name] = macro
        return True

    def expand(self, call: Piece, stream: Stream, *, nested: bool) -> bool:
        """If `call` is a macro, put its expansion on the stream.

        `nested` says that the call itself came from an expansion, whose budget it then shares.
        """
        macro = None if call.final else self.table.get(call.text)
        if macro is None:
            return False
        if not nested:
            self._outermost, self._spent = call.text, 0
        if call.text in self._runaways or self._total > MAX_TOTAL_EXPANSION:
            raise _runaway(call.text, stream, nested=nested)
        arguments = _arguments(macro, stream)
        expansion: list[Piece] = []
        for piece in macro.body:
            if piece.text[:2] == "##":
                expansion.append(Piece(piece.text[1:], call.file, call.line))
            elif piece.text[0] == "#" and piece.text[1:] and int(piece.text[1]) <= len(arguments):
                expansion += arguments[int(piece.text[1]) - 1]
            else:
                expansion.append(Piece(piece.text, call.file, call.line, piece.final))
            if self._spent + len(expansion) >= MAX_EXPANSION:
                self._runaways.add(self._outermost)
                raise _runaway(self._outermost, stream, nested=nested)
        cost = len(expansion) + sum(map(len, arguments)) + 1
        self._spent += cost
        self._total += cost
        stream.push_expansion(expansion, nested=nested)
        return True

    def expanded(self, text: str) -> str:
        """A line of text, with the macros in it expanded."""
        stream = Stream(pieces(text, ""))
        result: list[Piece] = []
        while True:
            nested, piece = stream.expanding, stream.next()
            if piece is None:
                return spelled(result)
            if not self.expand(piece, stream, nested=nested):
                result.append(piece)


def _runaway(name: str, stream: Stream, *, nested: bool) -> InputError:
    if nested:
        stream.drop_expansion()
    return InputError(f"the macro {name} does not stop expanding within the limit")


def _count(option: Sequence[Piece] | None) -> int:
    text = spelled(option or [])
    return int(text) if re.fullmatch("[0-9]", text) else 0


def _latex_macro(stream: Stream) -> Macro:
    count, default = _count(stream.option()), stream.option()
    return Macro(stream.argument(), ("",) * count, default)


def _tex_macro(stream: Stream) -> Macro | None:
    pattern = [piece.text for piece in stream.until("{") if not piece.text.isspace()]
    body = stream.until("}")
    opening = pattern.pop(0) if pattern and pattern[0][0] != "#" else ""
    parameters: list[str] = []
    for text in pattern:
        if text[0] == "#":
            parameters.append("")
        elif parameters and not parameters[-1]:
            parameters[-1] = text
        else:
            return None
    return Macro(body, tuple(parameters), opening=opening)


def _document_macro(stream: Stream) -> Macro | None:
    signature, body = spelled(stream.argument()), stream.argument()
    found = re.fullmatch(r"(?:O\{([^{}]*)\})?(m*)", signature.replace(" ", ""))
    if not found:
        return None
    default = None if found[1] is None else list(pieces(found[1], ""))
    return Macro(body, ("",) * (len(found[2]) + (default is not None)), default)


def _delimiters(stream: Stream, with_body: bool) -> Macro:
    count = _count(stream.option()) if with_body else 1
    left, right = stream.argument(), stream.argument()
    body = stream.argument() if with_body else [Piece("#1", "", 0)]
    body = [piece for piece in body if piece.text != r"\delimsize"]
    fenced = [Piece(r"\left", "", 0), *left, *body, Piece(r"\right", "", 0), *right]
    return Macro(fenced, ("",) * count, sized=True)


def _arguments(macro: Macro, stream: Stream) -> list[Sequence[Piece]]:
    arguments: list[Sequence[Piece]] = []
    if macro.sized and not stream.take("*"):
        stream.option()
    if macro.opening:
        stream.take(macro.opening)
    if macro.default is not None:
        given = stream.option()
        arguments.append(macro.default if given is None else given)
    for end in macro.parameters[len(arguments) :]:
        arguments.append(stream.until(end) if end else stream.argument())
    return arguments
