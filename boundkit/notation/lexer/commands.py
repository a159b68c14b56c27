"""The tokens of what starts with a backslash: TeX's commands, and Mathematica's escapes."""

from __future__ import annotations

import re

from boundkit.notation.functions import NAMES
from boundkit.notation.lexer import labels
from boundkit.notation.lexer.spellings import (
    DISPLAYS,
    INNER_DISPLAYS,
    SIGNS,
    THIN_SPACES,
    UNSEEN,
    UPRIGHT,
    WRAPPERS,
)
from boundkit.notation.lexer.tape import Tape

_COMMAND = re.compile(r"\\([A-Za-z]+|.?)", re.DOTALL)
_SIZE = re.compile(r"(?:m?(left|right)|[bB]igg?([lrm]?))")
_DELIMITER = re.compile(r"\s*(\.|<|>|\||\\\||\\[vV]ert(?![A-Za-z]))")
_OPTION = re.compile(r"\*?(?:\[\s*[-+]?[0-9.]+\s*(?:[a-z]{2}|\\[a-z]+)?\s*\])?")
_OPTIONAL = re.compile(r"\*?\s*(?:\[[^][]*\])?")
_OVERLAY = re.compile(r"\s*<[-+.,0-9]*>")
BRACED_SIGN = re.compile(r"\{\s*(\\[A-Za-z]+|\\?[^\s{}])\s*\}")
_REASON = re.compile(r"(?<![\\\w])[A-Za-z]{2,}\s+\S|[<>=]|\\(?:[lg]eq?|in)\b")
_LENGTH = re.compile(r"\s*[-+]?\s*[0-9.]*\s*(?:[a-z]{2}|\\[a-z]+)")
# Before e^{nR}, \doteq is equality to first order in the exponent; before a decimal, it rounds.
_APPROXIMATION = re.compile(r"[\s&]*(?:(?:\\exp|[e2]\s*\^)\s*(?:\\left)?[{(\\][^})]*n|-?\d*\.\d)")
_STACKING = ("overset", "underset", "stackrel")
_BRACING = ("underbrace", "overbrace")
_LABELLED_KINDS = ("relation", "unrelated", "then", "word")
_BOUND = re.compile(r"[<>]|\\[lg]eq?\b")
_BRACKETED = re.compile(r"\s*\([^()]*\)")
_BESIDE_D = re.compile(r"\([ce]\)")  # the tags before and after a (d)
_RANDOM_LETTER = re.compile(r"(?<![\\A-Za-z])[A-Z](?![a-z])|\\xi")
_ESCAPE = re.compile(r"\\\[(Capital|Curly)?([A-Z][A-Za-z]+)\]")
_ESCAPED = {"element": "in", "lessequal": "le", "greaterequal": "ge", "infinity": "infty"}


class CommandScanner(Tape):
    def command(self) -> None:
        if not self.source.tex:
            self.escape()
            return
        found = self.match(_COMMAND)
        assert found
        name = found[1]
        if self.source.typeset and self.structure(name):
            return
        if found[0] in SIGNS:
            self.emit(*SIGNS[found[0]])
        elif name == "tag":
            if labels.is_a_condition(self.argument()):
                raise self.error("move the condition in this tag into the claim's conditions")
        elif name in THIN_SPACES or not name.strip():
            self.space()
        elif name in UNSEEN:
            for _ in range(UNSEEN[name]):
                self.argument()
            if name in WRAPPERS:
                self.enter("unseen")
        elif name in UPRIGHT:
            if self.enter("upright"):
                self.math = False
        elif size := _SIZE.fullmatch(name):
            self.sized((size[1] or size[2] or "m")[0])
        elif name in ("(", "[", ")", "]"):
            self.switch(name in "([")
        elif name in ("begin", "end"):
            self.environment(name)
        else:
            self.layout(name)

    def structure(self, name: str) -> bool:
        r"""Read a command that matters only in a paper, such as \tag. False if it is none."""
        if name == "tag":
            start = self.position
            if _REASON.search(self.argument()):  # otherwise it only numbers the row
                self.position = start
                self.emit("gap")
                self.words("upright")
        elif name in ("intertext", "shortintertext"):
            self.emit("row")
            self.emit("intertext")
            self.words("intertext")
        elif name == "doteq" and _APPROXIMATION.match(self.text, self.position):
            self.emit("relation", "labelled =")
        elif name in ("kern", "mkern", "hskip", "mskip"):
            self.match(_LENGTH)
        elif name in _STACKING:
            if not self.labelled_sign(name):
                self.emit("underset" if name == "underset" else "overset")
        elif name in ("left", "right") and self.match(re.compile(r"\s*\.")):
            self.emit(".(" if name == "left" else ").")
        elif name == "label" or name.endswith("ref"):
            self.match(_OPTIONAL)
            label = self.argument() if name != "hyperref" else ""
            if name != "label" and label and self.math:  # it stands for that formula
                self.emit("operator", f"\\ref{{{label}}}")
        elif name in ("xrightarrow", "xleftarrow"):
            self.match(_OPTIONAL)
            self.argument()
            self.emit("relation", f"\\{name}")
        elif name in ("cancel", "bcancel", "xcancel", "uncover", "visible", "alert"):
            self.match(_OVERLAY)
            struck = (
                BRACED_SIGN.match(self.text, self.position) if name.endswith("cancel") else None
            )
            if struck and SIGNS.get(struck[1], ("",))[0] in ("relation", "unrelated", "in"):
                self.position = struck.end()
                self.emit("relation", f"not {struck[1]}")
            else:
                self.enter("unseen")
        else:
            return False
        return True

    def labelled_sign(self, command: str) -> bool:
        """Read a relation sign with a label over or under it, if the command has one."""
        start = self.position
        label, spelling = self.argument(), self.argument()
        if command in _BRACING:
            label, spelling = self.argument() if spelling in ("_", "^") else "", label
        kind, sign = SIGNS.get(spelling.strip(" {}"), ("", ""))
        if kind not in _LABELLED_KINDS or (command in _BRACING and not label):
            self.position = start
            return False
        # In a paper, an equation that is only asked must not be taken for a definition.
        is_asked = labels.only_asks(label) and (sign != "=" or not self.source.typeset)
        if sign == "=" and labels.defines(label):
            self.emit("relation", ":=")
        elif kind != "relation" or is_asked or self.keeps(label, sign):
            self.emit(kind, sign)
        elif self.source.typeset:
            self.emit("relation", f"labelled {sign}")
        else:
            raise self.error(
                "this label may be a condition, or may make the sign another relation; "
                "omit it, or move it into the claim's conditions"
            )
        return True

    def keeps(self, label: str, sign: str) -> bool:
        """Whether the label leaves the relation as it is."""
        may_be_random = self.source.typeset or _RANDOM_LETTER.search(self.text)
        in_law = bool(may_be_random) and not _BESIDE_D.search(self.text)
        return labels.keeps_the_relation(label, sign, may_be_in_law=in_law)

    def equation_number(self) -> None:
        r"""After \eqno: pass over a number, but leave a condition to be read."""
        start = self.position
        bracketed = self.match(_BRACKETED)
        if labels.is_a_condition(bracketed[0] if bracketed else self.argument()):
            self.position = start
            self.emit("gap")
            self.enter("unseen")

    def words(self, role: str) -> None:
        """Open a command's argument, which is text."""
        if self.enter(role):
            self.math = False
        else:
            self.argument()

    def layout(self, name: str) -> None:
        """Read a row's end, a space or a label; or else a function or an unknown command."""
        if name in ("\\", "intertext", "shortintertext"):
            words = self.argument() if name != "\\" else ""
            self.match(_OPTION)
            if re.search(r"\$|\\\(", words):
                raise self.error("move the mathematics in this text into the claim's conditions")
            self.emit("row")
        elif name in ("eqno", "leqno"):
            self.equation_number()
        elif name in ("hspace", "hskip"):
            self.argument()
            self.emit("gap")
        elif name in _STACKING:
            if not self.labelled_sign(name):
                if _BOUND.search(self.argument()):
                    raise self.error("move the condition in this label into the claim's conditions")
                self.enter("unseen")
        elif name in _BRACING:
            if not self.labelled_sign(name) and self.enter("labelled"):
                self.emit("{")
        elif name == "not" and self.match(re.compile(r"\s*=")):
            self.emit("relation", "!=")
        elif name.lower() in NAMES:
            self.emit("function", name.lower())
        else:
            self.emit("other", f"\\{name}")

    def sized(self, side: str) -> None:
        r"""After \left or \bigr: a bar now faces one way, and a full stop is no bracket at all."""
        if not (found := self.match(_DELIMITER)) or found[1] == ".":
            return
        if found[1] in "<>":
            self.emit("⟨" if found[1] == "<" else "⟩")
        else:
            bar = SIGNS[found[1]][0]
            self.emit({"l": f"{bar}(", "r": f"){bar}", "m": bar}[side])

    def environment(self, command: str) -> None:
        name = self.argument().rstrip("*")
        if command == "begin" and name in ("alignat", "alignedat", "IEEEeqnarray"):
            self.argument()
        elif command == "begin" and name == "array":  # how its columns are aligned
            self.match(_OPTIONAL)
            self.argument()
        if name in DISPLAYS:
            self.switch(command == "begin")
        elif name in INNER_DISPLAYS:
            self.match(re.compile(r"\[[tbc]\]"))
            self.math = True
        else:
            self.emit("other", f"\\{command}{{{name}}}")

    def escape(self) -> None:
        r"""Mathematica's \[Alpha], or the backslash of `R \ {0}`."""
        if found := self.match(_ESCAPE):
            name = found[2] if found[1] == "Capital" else found[2].lower()
            self.emit(*SIGNS.get(f"\\{_ESCAPED.get(name, name)}", ("other", found[0])))
        else:
            self.position += 1
            self.emit("∖")
