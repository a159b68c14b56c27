"""Characters to tokens. Runs of letters are left whole, since their reading depends on the rest."""

from __future__ import annotations

import re
import unicodedata

from boundkit.errors import InputError
from boundkit.notation.functions import NAMES
from boundkit.notation.lexer import labels
from boundkit.notation.lexer.spellings import (
    COMBINING_ACCENTS,
    DISPLAYS,
    INNER_DISPLAYS,
    SIGNS,
    THIN_SPACES,
    UNSEEN,
    UPRIGHT,
    WRAPPERS,
)
from boundkit.notation.sizes import MAX_NAME, MAX_NESTING
from boundkit.notation.tokens import Source, Token

_SIGN = re.compile(
    "|".join(re.escape(s) for s in sorted(SIGNS, key=len, reverse=True) if s[1:] and s[0] != "\\")
)
_COMMAND = re.compile(r"\\([A-Za-z]+|.?)", re.DOTALL)
_THOUSANDS = r"(?:\\[,; ]|\{,\}|,\\!|[~_ \xa0\u2009\u202f])"
_FRACTION = r"(?:\.[0-9]+|\.(?=[eE][-+]?[0-9]|[-+*/)]))?(?P<exponent>(?:[eE]|\*\^)[-+−]?[0-9]+)?"
_UNGROUPED = re.compile(rf"(?:[0-9]+|(?=\.[0-9])){_FRACTION}")
_NUMBER = re.compile(
    rf"(?:[1-9][0-9]{{0,2}}(?:{_THOUSANDS}[0-9]{{3}})+(?![0-9])|[0-9]+|(?=\.[0-9])){_FRACTION}"
)
_WORD = r"[Nn]on-(?:negative|positive|zero)|s\.t\."
_TEX_LETTERS = re.compile(rf"{_WORD}|[A-Za-z]+")
_MODULES = "np|numpy|math|mp|mpmath|sp|sym|sympy|scipy|special|sc|torch|jnp"
_LETTERS = re.compile(rf"{_WORD}|(?:(?:{_MODULES})\.(?=[A-Za-z]))*[A-Za-z][A-Za-z0-9]*")
_SIZE = re.compile(r"(?:m?(left|right)|[bB]igg?([lrm]?))")
_DELIMITER = re.compile(r"\s*(\.|<|>|\||\\\||\\[vV]ert(?![A-Za-z]))")
_OLD_FONT = re.compile(r"\{\s*\\(?:rm|it|sf|tt)(?![A-Za-z])")
_OPTION = re.compile(r"\*?(?:\[\s*[-+]?[0-9.]+\s*(?:[a-z]{2}|\\[a-z]+)?\s*\])?")
_OPTIONAL = re.compile(r"\*?\s*(?:\[[^][]*\])?")
_OVERLAY = re.compile(r"\s*<[-+.,0-9]*>")
_COMMENT = re.compile(r"\s*[A-Za-z]{2}")
_BRACED = re.compile(r"\{\s*(\\[A-Za-z]+|\\?[^\s{}])\s*\}")
_TAKING_A_GROUP = ("^", "_", "frac", "binom", "sqrt", "accent", "underset", "overset")
_SPACED_SIGNS = frozenset(
    ["relation", "unrelated", "in", "|", "‖", *"+-*/()[]⟨⟩", "|(", ")|", "‖(", ")‖"]
)
_REASON = re.compile(r"(?<![\\\w])[A-Za-z]{2,}\s+\S|[<>=]|\\(?:[lg]eq?|in)\b")
_OPENING = re.compile(r"\*?\s*\{")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_LENGTH = re.compile(r"\s*[-+]?\s*[0-9.]*\s*(?:[a-z]{2}|\\[a-z]+)")
_STACKING = ("overset", "underset", "stackrel")
_BRACING = ("underbrace", "overbrace")
_LABELLED_KINDS = ("relation", "unrelated", "then", "word")
_STRUCK_INTEGRAL = re.compile(r"-(?:\s*\\!){3,}\s*\\int(?![A-Za-z])")  # the sign of a mean value
_BRACKETED = re.compile(r"\s*\([^()]*\)")
_CONDITION = re.compile(r"[<>]|\\(?:[lg]eq?|neq?|in|to|gg|ll)\b|\b(?:for|if|even|odd)\b")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ESCAPE = re.compile(r"\\\[(Capital|Curly)?([A-Z][A-Za-z]+)\]")
_ESCAPED = {"element": "in", "lessequal": "le", "greaterequal": "ge", "infinity": "infty"}


def scan(source: Source) -> list[Token]:
    return _Scanner(source).run()


class _Scanner:
    def __init__(self, source: Source) -> None:
        self.source, self.text = source, source.text.translate(_FULL_WIDTH)
        self.tokens: list[Token] = []
        self.start = self.position = 0
        self.spaced = False
        # Text with dollar signs starts as prose; LaTeX without any is all mathematics.
        delimited = re.search(
            r"\$|\\[(\[]|\\begin", re.sub(r"\\text\w*\s*\{[^{}]*\}", "", self.text)
        )
        self.math = source.typeset or (source.tex and not delimited)
        self.braces: list[tuple[str, bool]] = []  # what opened each, and `math` outside it

    def run(self) -> list[Token]:
        while self.position < len(self.text):
            self.start = self.position
            self.step(self.text[self.position])
            if len(self.braces) > 2 * MAX_NESTING:
                raise self.error(f"the formula is nested more than {MAX_NESTING} deep")
        if any(role != "group" for role, _ in self.braces):
            raise self.error("a { is never closed")
        return self.tokens

    def error(self, cause: str) -> InputError:
        return InputError(cause, text=self.text, start=self.start, end=self.position)

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def emit(self, kind: str, text: str | None = None) -> None:
        prose = self.source.tex and not self.math
        text = kind if text is None else text
        self.tokens.append(
            Token(kind, text, self.start, self.position, self.spaced, self.math, prose)
        )
        self.spaced = False

    def space(self) -> None:
        """Two spaces in a row are as good as a \\quad."""
        if self.spaced:
            self.emit("gap")
        self.spaced = True

    def step(self, character: str) -> None:
        if character == "\\":
            self.command()
        elif character.isspace() or (character == "~" and self.source.tex):
            self.position += 1
            if character in "\n\t" and not self.source.tex:
                self.emit("row" if character == "\n" else "gap")
            elif character == "~" or not self.source.tex:
                self.space()
            self.spaced |= not self.math
        elif character in "0123456789." and self.number():
            pass
        elif found := self.match(_TEX_LETTERS if self.math else _LETTERS):
            if len(found[0]) > MAX_NAME:
                raise self.error(f"this name has more than {MAX_NAME} characters")
            self.emit("letters", found[0])
        elif character == "-" and self.match(_STRUCK_INTEGRAL):
            self.emit("other", "\\fint")
        elif character in "{}":
            self.brace()
        elif self.source.tex and character in "$%&":
            self.markup(character)
        elif found := self.match(_SIGN):
            self.sign(found[0])
        else:
            self.position += 1
            self.character(character)

    def number(self) -> bool:
        previous = self.tokens[-1] if self.tokens else None
        if self.text[self.position] != "." and previous and previous.kind in ("frac", "binom"):
            self.position += 1  # \frac12 is a half
            self.emit("number", self.text[self.start])
            return True
        in_script = previous and previous.kind in ("^", "_")  # log_2 100 is not log_2100
        if not (found := self.match(_UNGROUPED if in_script else _NUMBER)):
            return False
        digits = re.sub(_THOUSANDS, "", found[0]).replace("−", "-").replace("*^", "e")
        if self.math and re.fullmatch(r"(?!1e)[0-9]+e[-+][0-9]+", digits):
            mantissa, exponent = digits.split("e")
            readings = f"{mantissa}*10^({exponent}) or {mantissa}*e {exponent[0]} {exponent[1:]}"
            if not self.source.typeset:
                raise self.error(f"{digits} can be {readings}; write the one that you mean")
            self.position, digits = found.start("exponent"), mantissa
        self.emit("number", digits)
        return True

    def sign(self, spelling: str) -> None:
        if spelling == "!=" and self.math and not self.text[self.start - 1].isspace():
            if not self.source.typeset:
                raise self.error(r"!= can be \ne, or a factorial and =; write \ne or ! =")
            self.position -= 1
            self.emit("!")
        else:
            self.emit(*SIGNS[spelling])
            self.tokens[-1].tex &= spelling != "**"

    def braced_sign(self) -> bool:
        """Braces round one sign, as in n{-}1, only take away its spacing."""
        found = _BRACED.match(self.text, self.position) if self.source.tex else None
        if not found or SIGNS.get(found[1], ("",))[0] not in _SPACED_SIGNS:
            return False
        self.start, self.position = found.span(1)
        self.emit(*SIGNS[found[1]])
        self.position = found.end()
        return True

    def brace(self) -> None:
        previous = self.tokens[-1].kind if self.tokens else ""
        if self.source.tex and self.match(_OLD_FONT):
            self.braces.append(("upright", self.math))
            self.math = False
        elif self.text.startswith("{}", self.position) and self.source.tex:
            self.position += 2
            if previous in ("^", "_"):  # the script is empty
                self.tokens.pop()
            elif previous in _TAKING_A_GROUP:
                self.emit("{")
                self.emit("}")
            elif self.spaced and self.text.startswith(("^", "_"), self.position):
                self.emit("other", "\\prescript")  # the script is the next letter's
        elif previous not in _TAKING_A_GROUP and self.braced_sign():
            pass
        elif self.text.startswith("{,}", self.position):
            self.position += 3
            self.emit(",")
        elif self.text[self.position] == "{":
            self.position += 1
            self.braces.append(("group", self.math))
            self.emit("{")
        else:
            self.position += 1
            role, self.math = self.braces.pop() if self.braces else ("group", self.math)
            if role in ("group", "labelled"):
                self.emit("}")
            if role == "intertext":
                self.emit("row")
            if role == "labelled" and self.match(re.compile(r"\s*[_^]")):
                self.argument()

    def markup(self, character: str) -> None:
        self.position += 1
        if character == "%":
            end = self.text.find("\n", self.position)
            after_digit = self.text[self.start - 1 : self.start].isdigit()
            if end < 0 and (after_digit or not _COMMENT.match(self.text, self.position)):
                raise self.error(r"% starts a comment in LaTeX; for a percentage write \%")
            self.position = len(self.text) if end < 0 else end
        elif character == "&":
            self.emit("&")
        else:
            self.position += self.text.startswith("$", self.position) and not self.braces
            self.switch(not self.math)

    def switch(self, math: bool) -> None:
        self.emit("gap", "$")
        self.math = math

    def argument(self) -> str:
        """Pass over a command's argument, and return its text."""
        if not self.match(_OPENING):
            found = self.match(re.compile(r"\s*(\\[A-Za-z]+|\S)"))
            return found[1] if found else ""
        depth, start = 1, self.position
        for brace in _BRACE.finditer(self.text, start):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                self.position = brace.end()
                return self.text[start : brace.start()]
        raise self.error("this command's { is never closed")

    def enter(self, role: str) -> bool:
        """Open a command's braces, which do not group."""
        if found := self.match(_OPENING):
            self.braces.append((role, self.math))
        return bool(found)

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
            if _CONDITION.search(tag := self.argument()) and not labels.gives_a_reason(tag):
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
        """Keep what the command adds to a formula, if it is one of those that may."""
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
            struck = _BRACED.match(self.text, self.position) if name.endswith("cancel") else None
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
        elif kind != "relation" or is_asked or labels.keeps_the_relation(label, self.text):
            self.emit(kind, sign)
        elif self.source.typeset:
            self.emit("relation", f"labelled {sign}")
        else:
            raise self.error(
                "this label may be a condition, or may make the sign another relation; "
                "omit it, or move it into the claim's conditions"
            )
        return True

    def equation_number(self) -> None:
        r"""After \eqno: pass over a number, but leave a condition to be read."""
        start = self.position
        bracketed = self.match(_BRACKETED)
        if _CONDITION.search(bracketed[0] if bracketed else self.argument()):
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
                if _CONDITION.search(self.argument()):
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

    def character(self, character: str) -> None:
        form = unicodedata.decomposition(character).partition(" ")[0]
        usual = unicodedata.normalize("NFKD", character)
        if character in SIGNS:
            self.emit(*SIGNS[character])
        elif unicodedata.category(character) == "Cf":
            pass  # zero-width spaces, and the invisible signs that web pages put in formulas
        elif character in COMBINING_ACCENTS:
            self.emit("accent after", COMBINING_ACCENTS[character])
        elif character == "\u0338" and self.tokens and self.tokens[-1].text == "=":
            self.tokens[-1].text = "!="
        elif form in _SCRIPTS:
            self.script(form)
        elif form == "<fraction>" and usual[-1].isdigit():
            above, below = usual.split("⁄")
            self.emit("frac")
            self.emit("number", above)
            self.emit("number", below)
        elif "DOUBLE-STRUCK" in unicodedata.name(character, "") and character not in "ⅇⅆ":
            self.emit("accent", "bb")
            self.emit("letter", usual)
        elif usual != character and all(
            c in SIGNS or c in COMBINING_ACCENTS or c.isalpha() for c in usual
        ):
            for part in usual:
                self.character(part)
        elif character.isascii() and character.isalpha():
            self.emit("letter", character)
        else:
            self.emit("other", character)

    def script(self, form: str) -> None:
        """A run of raised or lowered characters, as in x⁻¹ or a₁₂."""
        while self.position < len(self.text):
            if not unicodedata.decomposition(self.text[self.position]).startswith(form):
                break
            self.position += 1
        self.emit(_SCRIPTS[form])
        self.emit("{")
        lowered = unicodedata.normalize("NFKC", self.text[self.start : self.position])
        for part in re.findall(r"[0-9]+|.", lowered):
            self.emit("number", part) if part.isdigit() else self.character(part)
        self.emit("}")
