"""The part of TeX that acts before anything is typeset: macros, conditionals, groups and files."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Literal

from boundkit.errors import InputError
from boundkit.paper.blocks import Unread
from boundkit.paper.tex import environments
from boundkit.paper.tex.conditionals import MARKS, Conditionals
from boundkit.paper.tex.environments import Counters, Environment
from boundkit.paper.tex.includes import Inputs
from boundkit.paper.tex.macro_definitions import MacroDefiner
from boundkit.paper.tex.macros import Macro, read_arguments
from boundkit.paper.tex.meanings import Meanings
from boundkit.paper.tex.packages import LATEX
from boundkit.paper.tex.stream import Stream
from boundkit.paper.tex.tokens import (
    TexToken,
    is_control_word,
    spelled,
    tokenize,
    tokens_at,
    tokens_of,
)
from boundkit.paper.trees import Tree

MAX_EXPANSION = 200_000  # tokens that one use of a macro may lead to
MAX_TOTAL_EXPANSION = 5_000_000  # in a whole paper
MAX_NESTING = 40  # of expansions that wait for another, as \expandafter does
_MAX_NAME = 100  # tokens in the name of an environment

_GROUPS = {r"\begingroup": r"\endgroup", r"\bgroup": r"\egroup"}


class Runaway(InputError):
    """A macro that does not stop expanding."""


class Expander:
    r"""Gives the tokens that are left to typeset. `\begin{name}` and `\end{name}` are one each."""

    def __init__(self, tree: Tree, report: Callable[[Unread], None]) -> None:
        self.stream = Stream()
        self.meanings = Meanings({})
        self.environments: dict[str, Environment] = {}  # those that the paper declares
        self.hidden = {"comment"}  # environments whose text is not printed
        self.counters = Counters()
        self.report = report
        self.on_file: Callable[[], None] = lambda: None  # called when a file is entered or left
        self.in_math = False
        self.in_formula = False  # also in a \text inside one
        self.formulas_are_groups = True
        self.stopped = False
        self.faults = 0  # how many uses of macros could not be expanded
        self.inputs = Inputs(self, tree)
        self.conditionals = Conditionals(self)
        self._definitions = MacroDefiner(self)
        self._commands = self._definitions.readers | self.inputs.readers
        self._primitives: dict[str, Callable[[TexToken], None]] = {
            r"\expandafter": self._expand_after,
            r"\csname": lambda token: self.insert(token, [token.respelled(self.control_name())]),
            r"\@ifstar": self._look_ahead,
            r"\@ifnextchar": self._look_ahead,
            r"\kernel@ifnextchar": self._look_ahead,
        }
        self._held: TexToken | None = None
        self._nesting = 0
        self._runaways: set[str] = set()
        self._outermost: TexToken | None = None  # the use in the source that is being expanded
        self._furthest: dict[object, int] = {}  # in each source, the start of the latest such use
        self._beneath = 0  # how many waiting tokens are not from its expansion
        self._spent = self._total = 0
        self.supply(tokens_of(LATEX))

    def supply(self, definitions: Iterable[TexToken]) -> None:
        self._definitions.supplying = True
        with self.apart(definitions):
            while token := self.stream.visible():
                if token.text in self._commands:
                    self._commands[token.text](token)
        self._definitions.supplying = False

    @contextmanager
    def apart(self, tokens: Iterable[TexToken]) -> Iterator[None]:
        """Read some tokens as if they were all that there is."""
        depth, waiting = self.stream.depth, (self._held, self.stream.passed)
        with self._nested():
            self.stream.enter(tokens)
            self._held, self.stream.passed = None, []
            try:
                yield
            finally:
                while self.stream.depth > depth:
                    if not self.inputs.leave():
                        self.stream.leave()
                self._held, self.stream.passed = waiting

    @contextmanager
    def _nested(self) -> Iterator[None]:
        if self._nesting >= MAX_NESTING:
            raise Runaway(f"commands are nested more than {MAX_NESTING} deep")
        self._nesting += 1
        try:
            yield
        finally:
            self._nesting -= 1

    def stop(self, token: TexToken, cause: str) -> None:
        if not self.stopped:
            self.report(Unread(token.place, f"{cause}, so the rest was not read", "limit"))
        self.stopped = True

    def hold(self, token: TexToken) -> None:
        """Give this token again, without acting on it a second time."""
        self._held = token

    def environment(self, name: str) -> Environment:
        return self.environments.get(name) or environments.usual(name)

    def opens_environment(self, name: str) -> bool:
        r"""Whether `\name` stands for `\begin{name}`, as it does in definitions."""
        return name in self.environments or name == "proof" or environments.is_display(name)

    def next(self, role: Literal["", "script", "argument"] = "") -> TexToken | None:
        r"""The next token to typeset.

        A macro that is an `argument` of a command such as \frac stays one, whatever it expands to.
        """
        if self._held:
            held, self._held = self._held, None
            return held
        stream = self.stream
        while not self.stopped:
            if stream.passed:
                return stream.passed.pop(0)
            token = stream.next()
            if token is None:
                if self.inputs.leave():
                    continue
                return None
            text = token.text
            if text == "{":
                self.meanings.open("}")
            elif text == "}":
                self.meanings.close("}")
            elif text[0] == "\\":
                try:
                    macro = self.meanings.of(token) if role else None
                    braced = bool(macro and (role == "argument" or macro.supplied))
                    if self._expand(token, braced=braced) or self._execute(token):
                        continue
                except InputError as error:
                    self._fail(token, error)
                    continue
            if not self.inputs.in_style:
                return token
        return None

    def _fail(self, token: TexToken, error: InputError) -> None:
        self.faults += 1
        if isinstance(error, Runaway):
            self.stream.keep_only(self._beneath)
            fault = Unread(token.place, error.cause, "macro")
        else:
            fault = Unread(token.place, f"{error.cause} after {token.text}", "unclosed")
        # Style files and internal commands hold much that only TeX can follow, and no text.
        is_internal = fault.kind == "unclosed" and "@" in token.text and not self.in_formula
        if not (self.inputs.in_style or is_internal or self.stopped):
            self.report(fault)

    def _expand(self, token: TexToken, *, braced: bool = False) -> bool:
        """If `token` is a macro or a conditional, replace it by one step of its expansion."""
        if macro := self.meanings.of(token):
            if macro.draws and self.in_formula:
                return False
            self._call(token, macro, braced=braced and not macro.alias and bool(macro.body))
        elif token.text in self._primitives:
            self._primitives[token.text](token)
        else:
            return self.conditionals.act(token)
        return True

    def _call(self, call: TexToken, macro: Macro, *, braced: bool = False) -> None:
        if call.text in self._runaways:
            self._beneath = self.stream.waiting if call.written else self._beneath
            raise Runaway(f"the macro {call.text} does not stop expanding within the limit")
        self.stream.last = call
        arguments = read_arguments(macro.parameters, self.stream)
        use = self._through_arguments(call)
        run = list(islice(macro.replacement(use, arguments), MAX_EXPANSION))
        if braced:
            run = [use.respelled("{"), *run, use.respelled("}")]
        self.insert(call, run, cost=max(len(run), sum(map(len, arguments))))

    def _through_arguments(self, call: TexToken) -> TexToken:
        last = self.stream.last
        end = max(call.end, last.end) if last and last.source is call.source else call.end
        return TexToken(call.text, call.source, call.start, end)

    def insert(self, call: TexToken, run: Sequence[TexToken], *, cost: int | None = None) -> None:
        """Put the expansion of `call` on the stream, and charge it to the use that led to it."""
        waiting = self.stream.waiting
        if call.start > self._furthest.get(call.source, -1):
            self._furthest[call.source] = call.start
            self._outermost, self._spent, self._beneath = call, 0, waiting
        self._beneath = min(self._beneath, waiting)
        cost = 1 + (len(run) if cost is None else cost)
        self._spent += cost
        self._total += cost
        name = (self._outermost or call).text
        if self._total > MAX_TOTAL_EXPANSION:
            self.stop(call, f"the macros expand to more than {MAX_TOTAL_EXPANSION:,} characters")
        if self._spent > MAX_EXPANSION or self._total > MAX_TOTAL_EXPANSION:
            if self._spent > 2 * cost:  # and so it is the macro that is at fault, not its argument
                self._runaways.add(name)
            self._spent = 0
            raise Runaway(f"the macro {name} does not stop expanding within the limit")
        self.stream.push(run)

    def _execute(self, token: TexToken) -> bool:
        """If `token` defines something, opens a group or takes in a file, do that."""
        text = token.text
        if text in self._commands:
            self._commands[text](token)
        elif text in (r"\begin", r"\end"):
            self._delimit(token, text, self._environment_name(token))
        elif text in _GROUPS:
            self.meanings.open(_GROUPS[text])
        elif text in _GROUPS.values():
            self.meanings.close(text)
        elif text == r"\ensuremath":
            self.stream.last = token
            run = self.stream.argument()
            if not self.in_math:
                signs = "$$" if self.in_formula else r"\(\)"
                opening, closing = tokens_at(self._through_arguments(token), signs)
                run = [opening, *run, closing]
            self.insert(token, run)
        elif text[-1] == "}":
            return False
        elif self.in_formula and "@" in text[2:] and token.written:  # no letter here: \pi@\sigma
            middle = token.start + text.index("@", 2)
            head = tokenize(token.source, token.start, middle)
            self.stream.push([*head, *tokenize(token.source, middle, token.end)])
        elif self.opens_environment(text[1:]) and self._may_delimit(text[1:]):
            self._delimit(token, r"\begin", text[1:], bare=True)
        elif text.startswith(r"\end") and self.opens_environment(text[4:]):
            self._delimit(token, r"\end", text[4:], bare=True)
        else:
            return text == r"\noexpand"
        return True

    def _may_delimit(self, name: str) -> bool:
        return not self.in_formula and name != "math"

    def _environment_name(self, command: TexToken) -> str:
        ahead = [token.text for token in self.stream.ahead(_MAX_NAME)]
        name = ahead[: ahead.index("}")] if "}" in ahead else ["$"]
        # With its } missing, the name must not swallow a display.
        if self.stream.peek() != "{" or {"$", r"\end", r"\begin", r"\["} & set(name):
            raise InputError("a name in braces is missing")
        return spelled(self.fully_expanded(self.stream.argument()))

    def _delimit(self, token: TexToken, side: str, name: str, *, bare: bool = False) -> None:
        r"""Act on \begin{name} or \end{name}. A `bare` one, such as \proof, makes no group."""
        use = token if bare else self._through_arguments(token)
        whole = use.respelled(f"{side}{{{name}}}", final=True)
        expands = name not in self.environments and not environments.is_display(name)
        macro = self.meanings.table.get(whole.text) if expands else None
        if side == r"\end":
            if macro:  # its closing code comes first, and then the end of its group
                self.insert(token, [use.respelled(r"\endgroup", final=True)])
                self._call(whole, macro)
                return
            self.meanings.close(name)
        elif name in self.hidden:
            self._skip_environment(name)
            return
        elif macro:
            self.meanings.open(r"\endgroup")
            self._call(whole, macro)
            return
        elif name != "document" and not bare:
            self.meanings.open(name)
        self.stream.push([whole])

    def _skip_environment(self, name: str) -> None:
        end = [token.text for token in tokens_of(f"{{{name}}}")]
        while token := self.stream.next():
            if token.text == r"\end" and [t.text for t in self.stream.ahead(len(end))] == end:
                self.stream.argument()
                return
        raise InputError(rf"\end{{{name}}} is missing")

    def _expand_after(self, command: TexToken) -> None:
        first, second = self.stream.visible(), self.stream.visible()
        with self._nested():
            if second and not (second.text[0] == "\\" and self._expand(second)):
                self.stream.push([second])
        marks = self.stream.ahead(1) if self.stream.peek() in MARKS else []
        if marks:
            self.stream.next()
        self.stream.push([*marks, first] if first else marks)

    def _look_ahead(self, command: TexToken) -> None:
        stream = self.stream
        sign = "*" if command.text == r"\@ifstar" else spelled(stream.argument())
        yes, no = stream.argument(), stream.argument()
        stream.last = command
        if command.text == r"\@ifstar":
            found = stream.take(sign)
        else:
            found = stream.peek() == {r"\bgroup": "{"}.get(sign, sign)
        self.insert(command, yes if found else no)

    def unexpandable(self, *, skip_spaces: bool) -> TexToken | None:
        with self._nested():
            while token := self.stream.visible() if skip_spaces else self.stream.next():
                if token.text[0] != "\\" or not self._expand(token):
                    break
        return token

    def control_name(self) -> str:
        r"""The command that is spelt out before the next \endcsname."""
        run = self.fully_expanded(self.stream.until(r"\endcsname", nests=r"\csname"))
        return "\\" + (spelled(run) or "relax")

    def fully_expanded(self, run: Sequence[TexToken]) -> list[TexToken]:
        r"""What \edef makes of some tokens."""
        if all(token.text[0] != "\\" for token in run):
            return list(run)
        result: list[TexToken] = []
        with self.apart(run):
            while token := self.stream.next():
                if token.written and is_control_word(token.text):
                    self.stream.skip_spaces()
                if token.text in (r"\noexpand", r"\unexpanded"):
                    result += self.stream.argument()
                elif token.text[0] != "\\" or not self._expand(token):
                    result.append(token)
        return result

    def expanded_text(self, latex: str) -> str:
        return spelled(self.fully_expanded(tokens_of(latex)))
