"""What each command means at one point of a paper, through groups and undecided conditionals."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

from boundkit.paper.tex.macros import Macro
from boundkit.paper.tex.tokens import TexToken, tokens_of

MAX_GROUPS = 255  # open at once, as in TeX
UNDECIDED = r"\if@undecided"

_Values: TypeAlias = dict[str, Macro | None]


def alias(token: TexToken) -> Macro:
    return Macro([token.respelled(token.text, final=True)])


@dataclass
class _Fork:
    """A conditional of which every branch is read."""

    before: _Values = field(default_factory=dict)  # of the names that any branch has changed
    branches: list[_Values] = field(default_factory=list)  # at the end of each finished branch


class Meanings:
    def __init__(self, table: dict[str, Macro]) -> None:
        self.table = table
        self._groups: list[tuple[str, _Values]] = []  # each one's name, and what to restore
        self._forks: list[_Fork] = []

    def of(self, token: TexToken) -> Macro | None:
        return None if token.final else self.table.get(token.text)

    def define(self, name: str, macro: Macro | None, *, globally: bool = False) -> None:
        if globally:
            for _, saved in self._groups:
                saved.pop(name, None)
        elif self._groups:
            self._groups[-1][1].setdefault(name, self.table.get(name))
        self._write(name, macro)

    def _write(self, name: str, macro: Macro | None) -> None:
        if self._forks:
            self._forks[-1].before.setdefault(name, self.table.get(name))
        if macro is None:
            self.table.pop(name, None)
        else:
            self.table[name] = macro

    @property
    def depth(self) -> int:
        return len(self._groups)

    def open(self, group: str) -> None:
        if len(self._groups) < MAX_GROUPS:
            self._groups.append((group, {}))

    def close(self, group: str) -> None:
        """End the innermost group of this name, if there is one, and any left open inside it."""
        for position in reversed(range(len(self._groups))):
            if self._groups[position][0] == group:
                while len(self._groups) > position:
                    for name, macro in self._groups.pop()[1].items():
                        self._write(name, macro)
                return

    def dissolve(self, depth: int) -> None:
        """Forget groups that were never closed, and keep what was defined in them."""
        del self._groups[depth:]

    def fork(self) -> None:
        self._forks.append(_Fork())

    def next_branch(self) -> None:
        fork = self._forks[-1]
        fork.branches.append({name: self.table.get(name) for name in fork.before})
        for name, macro in fork.before.items():
            self._write(name, macro)

    def join(self, *, exhaustive: bool) -> None:
        r"""After \fi, a name that the branches define differently has no known meaning.

        Unless they are `exhaustive`, it may be that none of them is taken.
        """
        self.next_branch()
        fork = self._forks.pop()
        for name, before in fork.before.items():
            outcomes = [branch.get(name, before) for branch in fork.branches]
            if not exhaustive:
                outcomes.append(before)
            macros = [macro for macro in outcomes if macro]
            macros = [macro for macro in macros if not macro.supplied] or macros
            if all(macro.key == macros[0].key for macro in macros):
                self._write(name, macros[0] if macros else None)
            else:
                is_switch = macros[0].alias.startswith(r"\if")
                self._write(name, alias(*tokens_of(UNDECIDED)) if is_switch else None)
