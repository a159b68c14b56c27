"""Collecting a formula, from its opening delimiter to its closing one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from boundkit.errors import InputError
from boundkit.paper.blocks import BRACES, Formula, Place, Unread
from boundkit.paper.tex import text_commands
from boundkit.paper.tex.conditionals import ELSE, FI, IF, MARKS, OPAQUE_IF
from boundkit.paper.tex.environments import DISPLAYS, is_display
from boundkit.paper.tex.expansion import Expander
from boundkit.paper.tex.macros import read_arguments, signature
from boundkit.paper.tex.tokens import (
    PARAGRAPH,
    TexToken,
    is_directive,
    spelled,
    spellings,
    tokens_at,
)

MAX_FORMULA = 20_000  # characters, once expanded
_MAX_INNER = 200  # the innermost environments, among which an \end seeks its \begin

_CLOSINGS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
# How many arguments these take. TeX takes them before it expands them.
_ARITY = {
    rf"\{name}": count
    for count, names in {
        2: "frac dfrac tfrac cfrac binom dbinom tbinom overset underset stackrel",
        1: "sqrt hat widehat tilde widetilde bar overline underline vec dot ddot check mathbf "
        "mathrm mathcal mathbb mathsf mathit mathfrak mathscr boldsymbol operatorname",
    }.items()
    for name in names.split()
}
_SENTENCE = re.compile(r"(?<![\\\w])[A-Za-z]{2,} [a-z]{2,} [a-z]{2,} [a-z]{3,}")


def environment_of(token: TexToken) -> str:
    return token.text.partition("{")[2][:-1]


def opens_formula(token: TexToken) -> bool:
    text = token.text
    return text in _CLOSINGS or (text.startswith(r"\begin{") and is_display(environment_of(token)))


@dataclass
class Collected:
    """A formula has two readings if it holds a conditional that cannot be decided."""

    readings: list[Formula] = field(default_factory=list)
    directives: list[TexToken] = field(default_factory=list)
    fault: Unread | None = None


@dataclass
class _Group:
    """A level of braces."""

    is_text: bool = False  # as in \text{...}
    in_dollars: bool = False  # of mathematics within that text
    wanted: int = 0  # arguments that a command such as \frac still lacks


class _Collector:
    def __init__(self, tex: Expander, opening: TexToken) -> None:
        self.tex = tex
        self.opening = opening
        self.environment = environment_of(opening)
        self.closing = _CLOSINGS.get(opening.text) or rf"\end{{{self.environment}}}"
        self.display = opening.text not in ("$", r"\(") and self.environment != "math"
        self.body: list[TexToken] = []
        self.directives: list[TexToken] = []
        self._groups = [_Group()]
        self._environments: list[str] = []
        self._unwrapped = ""  # the end of a display that stands within $$ or \[
        self._previous = ""  # the latest token that is not a space

    def read_options(self, opening: TexToken) -> None:
        name = self.environment.rstrip("*")
        if name.endswith("numcases"):
            self.body += [*self.tex.fully_expanded(self.tex.stream.argument())]
            self.body += tokens_at(opening, r"\begin{cases}")
            return
        arguments = read_arguments(signature(DISPLAYS.get(name, "")), self.tex.stream)
        if name == "empheq":
            self.environment = spelled(arguments[1]).partition("=")[0]

    def collect(self) -> TexToken | None:
        """Read up to the closing delimiter and give it, or None if there is none."""
        tex = self.tex
        while token := self._next():
            text, group = token.text, self._groups[-1]
            if is_directive(token):
                self.directives.append(token)
                continue
            if text == "$" and group.is_text and not self._closes_despite_braces(group):
                group.in_dollars = not group.in_dollars
            elif text == "$":
                doubled = self.display and tex.stream.peek() == "$" and tex.stream.visible()
                if doubled:
                    token = TexToken("$$", token.source, token.start, max(token.end, doubled.end))
                if token.text == self.closing and not (doubled and holds_prose(self.body)):
                    return token
                if doubled:
                    tex.hold(token)
                    return None
            elif text == self.closing and not (group.is_text and group.in_dollars):
                if self.environment.endswith("numcases"):
                    self.body += tokens_at(token, r"\end{cases}")
                return token
            elif text in (r"\(", r"\)") and group.is_text:
                group.in_dollars, token = text == r"\(", token.respelled("$")
            elif self._unwraps(token):
                continue
            elif self._interrupts(token):
                tex.hold(token)
                return None
            self._add(token)
        return None

    def _closes_despite_braces(self, group: _Group) -> bool:
        r"""A `\text{` that lost its brace must not hide the `$$` that ends the display."""
        return self.closing == "$$" and not group.in_dollars and self.tex.stream.peek() == "$"

    def _next(self) -> TexToken | None:
        group = self._groups[-1]
        self.tex.in_math = not group.is_text or group.in_dollars
        role: Literal["", "script", "argument"] = ""
        if group.wanted:
            role = "argument"
        elif self._previous in ("^", "_"):
            role = "script"
        return self.tex.next(role)

    def _unwraps(self, token: TexToken) -> bool:
        r"""Markdown has `$$\begin{align} ... \end{align}$$`, which is one display."""
        if token.text == self._unwrapped:
            return True
        if self._previous or self.environment or not self.display:
            return False
        if not token.text.startswith(r"\begin{") or not opens_formula(token):
            return False
        self.environment = environment_of(token)
        self._unwrapped = rf"\end{{{self.environment}}}"
        self.read_options(token)
        return True

    def _interrupts(self, token: TexToken) -> bool:
        """Whether this cannot be part of the formula, whose closing must then be missing."""
        text = token.text
        if text.startswith(r"\end{"):
            return environment_of(token) not in self._environments[-_MAX_INNER:]
        if text.startswith(r"\begin{"):
            name = environment_of(token)
            is_text = name == "document" or bool(self.tex.environment(name).caption)
            return is_text or (is_display(name) and not self._groups[-1].is_text)
        if text == PARAGRAPH or (text == "}" and len(self._groups) == 1):
            return not self.display
        if text == r"\item":
            return not self._environments
        return text == r"\[" or text_commands.HEADINGS.get(text, -1) >= 0

    def _add(self, token: TexToken) -> None:
        text, group = token.text, self._groups[-1]
        if text == r"\relax" or (text.isspace() and self.body and self.body[-1].text.isspace()):
            return
        self.body.append(token)
        if text.isspace() or text in MARKS:
            return
        group.wanted = _ARITY.get(text) or (0 if text == "[" else max(group.wanted - 1, 0))
        if text == "{":
            is_text = self._previous in text_commands.TEXT_IN_MATH
            self._groups.append(_Group(is_text or (group.is_text and not group.in_dollars)))
        elif text == "}" and len(self._groups) > 1:
            self._groups.pop()
        elif text.startswith(r"\begin{"):
            self._environments.append(environment_of(token))
        elif text.startswith(r"\end{"):
            self._environments.pop()
        if text != "*" or self._previous != r"\tag":
            self._previous = text


def holds_prose(body: Sequence[TexToken]) -> bool:
    """Whether sentences stand between two `$$`, as when an earlier one lost its partner."""
    depth, outer = 0, []
    for token in body:
        depth += BRACES.get(token.text, 0)
        if depth <= 0:
            outer.append(token)
    return any(token.text == "$" for token in outer) or bool(_SENTENCE.search(spelled(outer)))


def read_formula(tex: Expander, opening: TexToken) -> Collected:
    following = tex.stream.ahead(1)
    if opening.text == "$" and following and following[0].text == "$":
        tex.stream.next()
        opening = TexToken("$$", opening.source, opening.start, max(opening.end, following[0].end))
    collector = _Collector(tex, opening)
    depth, faults = tex.meanings.depth, tex.faults
    tex.meanings.open("$")
    tex.in_formula = True
    try:
        collector.read_options(opening)
        closing = collector.collect()
    except InputError:
        closing = None
    finally:
        tex.in_formula = tex.in_math = False
    result = Collected(directives=collector.directives)
    what = "display" if collector.display else "formula"
    if closing is None:
        tex.meanings.dissolve(depth)
        cause = f"this {what} has no closing {collector.closing}"
        result.fault = Unread(opening.place, cause, "unclosed")
        return result
    if tex.formulas_are_groups:
        tex.meanings.close("$")
    else:
        tex.meanings.dissolve(depth)
    if tex.faults > faults:  # the macro at fault has been reported
        return result
    if sum(len(token.text) for token in collector.body) > MAX_FORMULA:
        cause = f"this {what} has more than {MAX_FORMULA:,} characters"
        result.fault = Unread(opening.place, cause, "limit")
    elif (readings := _readings(collector.body)) is None:
        cause = f"this {what} depends on a conditional that cannot be decided"
        result.fault = Unread(opening.place, cause, "macro")
    else:
        formulas = (_formula(collector, run, closing) for run in readings)
        result.readings = [formula for formula in formulas if formula.text]
    return result


def _readings(body: list[TexToken]) -> list[list[TexToken]] | None:
    """The formula with the first branch of each undecided conditional, and with the second."""
    first: list[TexToken] = []
    second: list[TexToken] = []
    in_else: list[bool] = []
    for token in body:
        if token.text == OPAQUE_IF or (token.text == IF and in_else):
            return None
        if token.text == IF:
            in_else.append(False)
        elif token.text == ELSE:
            if not in_else:
                return None
            in_else[-1] = True
        elif token.text == FI:
            del in_else[-1:]
        else:
            if not any(in_else):
                first.append(token)
            if all(in_else):
                second.append(token)
    return [first] if first == second else [first, second]


def _formula(collector: _Collector, run: Sequence[TexToken], closing: TexToken) -> Formula:
    visible = [position for position, token in enumerate(run) if not token.text.isspace()]
    run = run[visible[0] : visible[-1] + 1] if visible else []
    source = run[0].source if run else closing.source
    here = [token for token in run if token.source is source]
    first = min((token.start for token in here), default=0)
    last = max((token.end for token in here), default=0)
    texts = spellings(run)
    places: list[Place] = []
    spans: list[tuple[int, int]] = []
    for token, text in zip(run, texts, strict=True):
        is_here = token.source is source
        spans += [(token.start - first, token.end - first) if is_here else (0, 0)] * len(text)
        if len(text) > 1 and token.written:
            offsets = (min(token.start + n, token.end - 1) for n in range(len(text)))
            places += map(token.source.place, offsets)
        else:
            places += [token.place] * len(text)
    end = closing.place if closing.written else closing.source.place(closing.end - 1)
    return Formula(
        collector.opening.place,
        collector.display,
        collector.environment,
        "".join(texts),
        tuple(places),
        source.text[first:last],
        tuple(spans),
        end,
    )
