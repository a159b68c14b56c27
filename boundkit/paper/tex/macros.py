"""A macro: its parameters, how its arguments are read, and what replaces it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

from boundkit.errors import InputError
from boundkit.paper.blocks import BRACES
from boundkit.paper.tex.stream import Stream
from boundkit.paper.tex.tokens import TexToken, tokens_of

NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
_ABSENT, _YES, _NO = (tuple(tokens_of(name)) for name in (NO_VALUE, TRUE, FALSE))

# A macro that uses these draws a symbol. Its name says more than its body does.
_DRAWING = re.compile(
    r"\\(?:(?:set|s|save|use)box|mathpalette|(?:oo|i|h)align|tikz|vcenter|futurelet|ifdim"
    r"|setto(?:width|height)|[vh]rule|mathaccent|mathchar)"
)


@dataclass(frozen=True)
class Parameter:
    """
    plain: a group or one token. until: all before `marks`. optional: all between the two `marks`,
    or else `default`; nested is the same, but counts inner pairs. flag: whether the mark comes
    next. script: the argument after the mark. literal: the marks must come next, and give nothing.
    """

    kind: Literal["plain", "until", "optional", "nested", "flag", "script", "literal"] = "plain"
    marks: tuple[str, ...] = ()
    default: Sequence[TexToken] = _ABSENT


@dataclass(frozen=True)
class Macro:
    body: Sequence[TexToken]
    parameters: tuple[Parameter, ...] = ()
    supplied: bool = False  # by boundkit, for LaTeX or for a package that is not beside the source

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for macros of the same meaning."""
        pattern = [
            (parameter.kind, parameter.marks, [token.text for token in parameter.default])
            for parameter in self.parameters
        ]
        return pattern, [token.text for token in self.body]

    @cached_property
    def draws(self) -> bool:
        return any(_DRAWING.fullmatch(token.text) for token in self.body)

    @property
    def alias(self) -> str:
        r"""The built-in command or the character that \let made this a name for, if any."""
        return self.body[0].text if len(self.body) == 1 and self.body[0].final else ""

    def replacement(self, use: TexToken, arguments: list[Sequence[TexToken]]) -> Iterator[TexToken]:
        for token in self.body:
            text = token.text
            if text.startswith("##"):
                text = text[1:]
            elif text[0] == "#" and text[1:] and int(text[1]) <= len(arguments):
                yield from arguments[int(text[1]) - 1]
                continue
            yield TexToken(text, use.source, use.start, use.end, token.final)


def read_arguments(parameters: Sequence[Parameter], stream: Stream) -> list[Sequence[TexToken]]:
    arguments: list[Sequence[TexToken]] = []
    for parameter in parameters:
        kind, marks = parameter.kind, parameter.marks
        if kind == "plain":
            arguments.append(stream.argument())
        elif kind == "until":
            arguments.append(_unbraced(stream.until(*marks)))
        elif kind == "flag":
            arguments.append(_YES if stream.take(marks[0]) else _NO)
        elif kind == "literal":
            if not all(stream.take(mark) for mark in marks):
                raise InputError(f"a {''.join(marks)} is missing")
        elif not stream.take(marks[0]):
            arguments.append(parameter.default)
        elif kind == "script":
            arguments.append(stream.argument())
        else:
            arguments.append(stream.until(marks[1], nests=marks[0] if kind == "nested" else ""))
    return arguments


def _unbraced(run: list[TexToken]) -> list[TexToken]:
    """TeX removes the braces from a delimited argument that is one group."""
    depth = 0
    for token in run[:-1]:
        depth += BRACES.get(token.text, 0)
        if not depth:
            return run
    return run[1:-1] if depth else run


def read_signature(run: Sequence[TexToken]) -> tuple[Parameter, ...] | None:
    r"""The parameters of \NewDocumentCommand, or None if one is of a kind that is not followed."""
    stream = Stream()
    stream.enter(run)
    parameters: list[Parameter] = []
    while token := stream.visible():
        letter = token.text
        if letter == "m":
            parameters.append(Parameter())
        elif letter in ("s", "t"):
            parameters.append(Parameter("flag", ("*",) if letter == "s" else _marks(stream)))
        elif letter == "u":
            parameters.append(Parameter("until", _marks(stream)))
        elif letter == "e":
            parameters += [Parameter("script", (mark,)) for mark in _marks(stream)]
        elif letter.lower() in ("o", "g", "d", "r"):
            pair = {"o": ("[", "]"), "g": ("{", "}")}.get(letter.lower())
            marks = pair or (*_marks(stream), *_marks(stream))
            default = stream.argument() if letter.isupper() else _ABSENT
            if len(marks) != 2:
                return None
            nests = marks[0] not in ("{", marks[1])
            parameters.append(Parameter("nested" if nests else "optional", marks, default))
        elif letter not in ("+", "!"):
            return None
    complete = all(parameter.marks or parameter.kind == "plain" for parameter in parameters)
    return tuple(parameters) if complete else None


def _marks(stream: Stream) -> tuple[str, ...]:
    return tuple(token.text for token in stream.argument())


@cache
def signature(letters: str) -> tuple[Parameter, ...]:
    """The parameters of a built-in command, such as "som" for a star, an option and a group."""
    return read_signature(tokens_of(letters)) or ()


def given(argument: Sequence[TexToken]) -> Sequence[TexToken]:
    """An optional argument, or nothing if it was left out."""
    return () if argument is _ABSENT else argument
