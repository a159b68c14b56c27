"""Conditionals. One that the source decides is followed; of any other, every branch is read."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from boundkit.paper.tex.macros import NO_VALUE, TRUE
from boundkit.paper.tex.meanings import MAX_GROUPS, UNDECIDED
from boundkit.paper.tex.tokens import TexToken, spelled, tokens_at

if TYPE_CHECKING:
    from boundkit.paper.tex.expansion import Expander

# What an undecided conditional leaves among the tokens. No source can spell these.
IF, ELSE, FI = r"\if?", r"\else?", r"\fi?"
OPAQUE_IF = r"\if??"  # its test was not read, and stands before its first branch
MARKS = (IF, OPAQUE_IF, ELSE, FI)

_WITH_OPERANDS = re.compile(r"\\if(?:num|dim|odd|case|cat|void|[hv]box|eof|fontchar)")
# Commands of packages that take their branches as arguments, and have no \fi.
_WITHOUT_FI = re.compile(
    r"\\if(?:f|thenelse|bool\w*|toggle|blank|(?:un)?def(?!ined$)\w*|cs(?!name$)\w+|str\w+|num\w+"
    r"|dim\w+|inlist\w*|language)"
)
# Beamer's overlays: those that put one of so many texts in a place, and those that keep its room.
_REPLACING = {r"\only": 1, r"\alt": 2, r"\temporal": 3}
_UNCOVERING = (r"\uncover", r"\visible", r"\onslide")
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_MAX_UNCLOSED = 3  # after so many scans in vain for a \fi, no branch is skipped


@dataclass
class _Open:
    decided: bool
    has_else: bool = False


class Conditionals:
    def __init__(self, tex: Expander) -> None:
        self._tex = tex
        self._stream = tex.stream
        self._open: list[_Open] = []
        self._unclosed = 0
        self._tests: dict[str, Callable[[], bool | None]] = {
            r"\iftrue": lambda: True,
            r"\iffalse": lambda: False,
            r"\ifmmode": lambda: tex.in_math,
            r"\ifx": self._same_meaning,
            r"\if": self._same_character,
            r"\ifnum": self._compare,
            r"\ifdefined": lambda: self._defined(self._word()),
            r"\ifcsname": lambda: self._defined(tex.control_name()),
            UNDECIDED: lambda: None,
        }
        # Tests that are followed by two branches in braces.
        choices: dict[str, Callable[[], bool | None]] = {
            "IfBooleanTF IfBooleanT IfBooleanF": lambda: self._word() == TRUE,
            "IfNoValueTF IfNoValueT IfNoValueF": lambda: self._word() == NO_VALUE,
            "IfValueTF IfValueT IfValueF": lambda: self._word() != NO_VALUE,
            "ifblank ifstrempty @ifmtarg IfBlankTF IfBlankT IfBlankF": lambda: not self._word(),
            "notblank": lambda: bool(self._word()),
            "ifstrequal": lambda: self._word() == self._word(),
            "IfStrEq": lambda: self._expanded() == self._expanded(),
            "ifdefempty": self._is_empty,
            "ifdef": lambda: self._defined(self._word()),
            "ifundef": lambda: _negated(self._defined(self._word())),
            "ifcsdef": lambda: self._defined("\\" + self._expanded()),
            "ifcsundef @ifundefined": lambda: _negated(self._defined("\\" + self._expanded())),
            "ifbool": lambda: self._switch(self._word()),
            "iftoggle": lambda: self._switch(f"@toggle@{self._word()}"),
            "nottoggle": lambda: _negated(self._switch(f"@toggle@{self._word()}")),
            "ifthenelse": lambda: self._ifthen(self._word()),
            "@ifpackageloaded @ifclassloaded": lambda: self._word() in tex.inputs.loaded or None,
            "IfFileExists": lambda: tex.inputs.exists(self._expanded()) or None,
            "iflanguage": lambda: self._word() == "english" or None,
        }
        self._choices = {
            rf"\{name}": test for names, test in choices.items() for name in names.split()
        }

    @property
    def depth(self) -> int:
        return len(self._open)

    def in_doubt(self, depth: int) -> bool:
        """Whether any conditional opened since there were `depth` is undecided."""
        return not all(conditional.decided for conditional in self._open[depth:])

    def close_to(self, depth: int) -> None:
        while len(self._open) > depth:
            self._close()

    def act(self, token: TexToken) -> bool:
        """If `token` is part of a conditional, carry it out."""
        text = token.text
        if text in self._choices:
            self._choose(token, self._choices[text]())
        elif text in _REPLACING or (text in _UNCOVERING and not self._tex.in_formula):
            self._overlay(token)
        elif text in (r"\else", r"\or") and self._open:
            self._else(token)
        elif text == r"\fi":
            if self._open and not self._close():
                self._stream.push([token.respelled(FI)])
        elif text == r"\unless" and (following := self._stream.visible()):
            self._begin(following, _negated(self._test(self._primitive(following))))
        elif self._is_conditional(text):
            self._begin(token, self._test(text))
        else:
            return False
        return True

    def _primitive(self, token: TexToken) -> str:
        macro = self._tex.meanings.of(token)
        return macro.alias if macro else token.text

    def _is_conditional(self, text: str) -> bool:
        if text in self._tests:
            return True
        if not text.startswith(r"\if") or text in MARKS or _WITHOUT_FI.fullmatch(text):
            return False
        return self._stream.peek() not in ("{", "[", "*")

    def _test(self, text: str) -> bool | None:
        return self._tests[text]() if text in self._tests else None

    def _begin(self, token: TexToken, holds: bool | None) -> None:
        if len(self._open) >= MAX_GROUPS:
            self.close_to(0)
        if holds is False:
            ending = self._skip((r"\else", r"\fi"))
            if ending == r"\fi":
                return
            holds = True if ending else None
        self._open.append(_Open(decided=holds is not None))
        if holds is None:
            self._tex.meanings.fork()
            mark = OPAQUE_IF if _WITH_OPERANDS.fullmatch(token.text) else IF
            self._stream.push([token.respelled(mark)])

    def _else(self, token: TexToken) -> None:
        if self._open[-1].decided:
            self._skip((r"\fi",))
            self._open.pop()
        else:
            self._open[-1].has_else = token.text == r"\else"
            self._tex.meanings.next_branch()
            self._stream.push([token.respelled(ELSE)])

    def _close(self) -> bool:
        conditional = self._open.pop()
        if not conditional.decided:
            self._tex.meanings.join(exhaustive=conditional.has_else)
        return conditional.decided

    def _skip(self, endings: tuple[str, ...]) -> str:
        """Pass over a branch, and say what ended it. If nothing does, nothing is passed over."""
        if self._unclosed >= _MAX_UNCLOSED:
            return ""
        passed: list[TexToken] = []
        depth = operands = 0
        while token := self._stream.next():
            passed.append(token)
            if token.text in (" ", "="):
                continue
            text = self._primitive(token)
            if operands and text not in (r"\else", r"\fi"):
                operands -= 1
            elif not depth and text in endings:
                return text
            else:
                operands = {r"\newif": 1, r"\let": 2}.get(text, 0)
                if text == r"\fi":
                    depth -= 1
                elif self._is_conditional(text):
                    depth += 1
        self._stream.push(passed)
        self._unclosed += 1
        return ""

    def _choose(self, command: TexToken, holds: bool | None) -> None:
        ending = re.search("(?<=[a-z])[TF]$", command.text)
        yes = [] if ending and ending[0] == "F" else self._stream.argument()
        no = [] if ending and ending[0] == "T" else self._stream.argument()
        chosen: Sequence[TexToken] = yes if holds else no
        if holds is None:
            start, middle, end = tokens_at(command, rf"{UNDECIDED}\else\fi")
            chosen = [start, *yes, middle, *no, end]
        self._tex.insert(command, chosen, cost=len(yes) + len(no))

    def _overlay(self, command: TexToken) -> None:
        r"""Beamer's `\only<2>{...}` is a branch, unless it stays to the end as `<2->` does."""
        slides = self._slides()
        is_a_switch = command.text == r"\onslide" and self._stream.peek() != "{"
        count = 0 if is_a_switch else _REPLACING.get(command.text, 1)
        versions = [self._stream.argument() for _ in range(count)]
        slides = slides or self._slides()
        if count <= 1 and (not slides or slides.endswith("-")):
            run = [token for version in versions for token in version]
        else:
            # A formula may have several overlays, which do not all turn on the same slide.
            opening = OPAQUE_IF if self._tex.in_formula else IF
            run = []
            for place, version in enumerate(versions):
                run += [command.respelled(ELSE if place else opening), *version]
            run += [command.respelled(FI)] if versions else []
        self._tex.insert(command, run)

    def _slides(self) -> str:
        """Those on which an overlay is shown, as the 2-4 of `<2-4>`."""
        if not self._stream.take("<"):
            return ""
        return spelled(self._stream.until(">")).partition("|")[0].strip()

    def _word(self) -> str:
        return spelled(self._stream.argument())

    def _expanded(self) -> str:
        return spelled(self._tex.fully_expanded(self._stream.argument()))

    def _defined(self, name: str) -> bool | None:
        """A name that is not defined here may be defined by a package, or on the command line."""
        return name in self._tex.meanings.table or None

    def _is_empty(self) -> bool | None:
        macro = self._tex.meanings.table.get(self._word())
        return None if macro is None else not macro.body

    def _switch(self, name: str) -> bool | None:
        macro = self._tex.meanings.table.get(rf"\if{name}")
        return {r"\iftrue": True, r"\iffalse": False}.get(macro.alias) if macro else None

    def _ifthen(self, test: str) -> bool | None:
        negation = re.match(r"(?:\\(?:NOT|not)\b ?)*", test)
        if negation and negation[0]:
            holds = self._ifthen(test[negation.end() :])
            return _negated(holds) if negation[0].count("\\") % 2 else holds
        if re.search(r"\\(?:AND|OR|and|or)\b", test):
            return None
        if found := re.fullmatch(r"\\boolean ?\{(\w+)\}", test):
            return self._switch(found[1])
        if found := re.fullmatch(r"\\isundefined ?\{(\\\w+)\}", test):
            return _negated(self._defined(found[1]))
        if found := re.fullmatch(r"\\isempty ?\{(.*)\}", test):
            return not found[1]
        test = self._tex.expanded_text(test)
        if found := re.fullmatch(r"\\equal ?\{(.*?)\} ?\{(.*)\}", test):
            unknown = "\\" in found[1] + found[2] and not self._tex.in_math
            return found[1] == found[2] or (None if unknown else False)
        return _compared(test)

    def _same_meaning(self) -> bool | None:
        first, second = self._stream.visible(), self._stream.visible()
        if first is None or second is None:
            return None
        one, other = self._tex.meanings.of(first), self._tex.meanings.of(second)
        names = self._primitive(first), self._primitive(second)
        if one and other:
            return one.key == other.key
        if names[0] == names[1]:
            return True
        unknown = not (one or other) and first.text[0] == second.text[0] == "\\"
        return None if unknown and not self._tex.in_math else False

    def _same_character(self) -> bool | None:
        first = self._tex.unexpandable(skip_spaces=True)
        second = self._tex.unexpandable(skip_spaces=bool(first and first.text[0] == "\\"))
        if first is None or second is None:
            return None
        texts = {first.text, second.text}
        unknown = any(text[0] == "\\" and text != r"\relax" for text in texts)
        if unknown and len(texts) > 1 and not self._tex.in_math:
            return None
        return len(texts) == 1

    def _compare(self) -> bool | None:
        test = ""
        while token := self._tex.unexpandable(skip_spaces=False):
            if not re.fullmatch(r"-?\d{0,10}(?:[<=>]-?\d{0,10})?", test + token.text.strip(" ")):
                self._stream.push([token])
                break
            if token.text == " " and _compared(test) is not None:
                break
            test += token.text.strip(" ")
        return _compared(test)


def _compared(test: str) -> bool | None:
    found = re.fullmatch(r"(-?[0-9]{1,10}) ?([<=>]) ?(-?[0-9]{1,10})", test)
    return bool(_COMPARISONS[found[2]](int(found[1]), int(found[3]))) if found else None


def _negated(holds: bool | None) -> bool | None:
    return None if holds is None else not holds
