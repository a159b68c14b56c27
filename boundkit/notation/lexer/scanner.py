"""Characters to tokens. Runs of letters are left whole, since their reading depends on the rest."""

from __future__ import annotations

import re
import unicodedata

from boundkit.notation.lexer.commands import BRACED_SIGN, CommandScanner
from boundkit.notation.lexer.spellings import (
    COMBINING_ACCENTS,
    SIGNS,
)
from boundkit.notation.sizes import MAX_NAME, MAX_NESTING
from boundkit.notation.tokens import Source, Token

_SIGN = re.compile(
    "|".join(re.escape(s) for s in sorted(SIGNS, key=len, reverse=True) if s[1:] and s[0] != "\\")
)
_THOUSANDS = r"(?:\\[,; ]|\{,\}|,\\!|[~_ \xa0\u2009\u202f])"
_FRACTION = r"(?:\.[0-9]+|\.(?=[eE][-+]?[0-9]|[-+*/)]))?(?P<exponent>(?:[eE]|\*\^)[-+−]?[0-9]+)?"
_UNGROUPED = re.compile(rf"(?:[0-9]+|(?=\.[0-9])){_FRACTION}")
_NUMBER = re.compile(
    rf"(?:[1-9][0-9]{{0,2}}(?:{_THOUSANDS}[0-9]{{3}})+(?![0-9])|[0-9]+|(?=\.[0-9])){_FRACTION}"
)
# The e3 of 1.5e3 with a font or braces: \mathrm{e}3, \text{e-3}, \text{e-}3, e{-3} and e{-}3.
_FONT = r"(?:\\(?:math|text)(?:rm|tt|sf)?\s*\{|\{\\(?:rm|tt)\s+)"
_SIGNED = r"(?:[-+]?[0-9]+|\{[-+]?[0-9]+\}|\{[-+]\}[0-9]+)"
_SET_EXPONENT = re.compile(
    rf"(?:{_FONT}[eE](?:{_SIGNED}\}}|\}}{_SIGNED}|[-+]\}}[0-9]+)|e(?=\{{[-+]){_SIGNED})"
    r"(?![0-9]|\.[0-9])"
)
# 3{\cdot}14 may have a raised decimal point; 2{\cdot}10^3 and 2{\cdot}3{\cdot}5 have none.
_RAISED_POINT = re.compile(r"\{\\cdot\}(?=[0-9]+(?![0-9.]*\s*(?:[!^]|\{?\\cdot))(?!\.?[0-9]))")
_AFTER_A_ZERO = re.compile(r"(?:\\cdot|·)(?=[0-9])")
_BEFORE_A_ZERO = re.compile(r"(?:\\cdot|·)(?=0[0-9])")
_WORD = r"[Nn]on-(?:negative|positive|zero)|s\.t\."
_TEX_LETTERS = re.compile(rf"{_WORD}|[A-Za-z]+")
_MODULES = "np|numpy|math|mp|mpmath|sp|sym|sympy|scipy|special|sc|torch|jnp"
_LETTERS = re.compile(rf"{_WORD}|(?:(?:{_MODULES})\.(?=[A-Za-z]))*[A-Za-z][A-Za-z0-9]*")
_OLD_FONT = re.compile(r"\{\s*\\(?:rm|it|sf|tt)(?![A-Za-z])")
_COMMENT = re.compile(r"\s*[A-Za-z]{2}")
_TAKING_A_GROUP = ("^", "_", "frac", "binom", "sqrt", "accent", "underset", "overset")
_SPACED_SIGNS = frozenset(
    ["relation", "unrelated", "in", "|", "‖", *"+-*/()[]⟨⟩", "|(", ")|", "‖(", ")‖"]
)
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_STRUCK_INTEGRAL = re.compile(r"-(?:\s*\\!){3,}\s*\\int(?![A-Za-z])")  # the sign of a mean value


def scan(source: Source) -> list[Token]:
    return _Scanner(source).run()


class _Scanner(CommandScanner):
    def run(self) -> list[Token]:
        while self.position < len(self.text):
            self.start = self.position
            self.step(self.text[self.position])
            if len(self.braces) > 2 * MAX_NESTING:
                raise self.error(f"the formula is nested more than {MAX_NESTING} deep")
        if any(role != "group" for role, _ in self.braces):
            raise self.error("a { is never closed")
        return self.tokens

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
        if not in_script and not found["exponent"]:
            digits += self.set_exponent(digits)
            if digits.isdigit() and not (previous and previous.kind == "*"):
                self.pass_raised_point(digits)
        if found["exponent"] and self.math and re.fullmatch(r"(?!1e)[0-9]+e[-+][0-9]+", digits):
            mantissa, exponent = digits.split("e")
            readings = f"{mantissa}*10^({exponent}) or {mantissa}*e {exponent[0]} {exponent[1:]}"
            if not self.source.typeset:
                raise self.error(f"{digits} can be {readings}; write the one that you mean")
            self.position, digits = found.start("exponent"), mantissa
        self.emit("number", digits)
        return True

    def set_exponent(self, mantissa: str) -> str:
        r"""Read the rest of a number such as 1.5\mathrm{e}3, and return it as "e3"; or ""."""
        found = _SET_EXPONENT.match(self.text, self.position) if self.source.tex else None
        if not found:
            return ""
        exponent = re.sub(r"[^-+0-9]", "", found[0])
        may_be_a_term = found[0].endswith(f"e}}{exponent}") and not exponent.isdigit()
        if may_be_a_term and mantissa.isdigit() and mantissa != "1":  # 2e - 3
            return ""
        self.position = found.end()
        return f"e{exponent}"

    def pass_raised_point(self, digits: str) -> None:
        """A dot that may be a decimal point is no product sign.

        In a paper, the numbers are left side by side, which the parser takes for an unknown.
        """
        tight = _AFTER_A_ZERO if digits == "0" else _BEFORE_A_ZERO
        is_raised = self.match(_RAISED_POINT) or (self.source.typeset and self.match(tight))
        if is_raised and not self.source.typeset:
            raise self.error(r"this dot can be a decimal point or a product; write . or \times")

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
        found = BRACED_SIGN.match(self.text, self.position) if self.source.tex else None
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
        """Read a %, an & or a dollar sign of LaTeX."""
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
            if self.text.startswith("$", self.position) and not self.braces:
                self.position += 1
            self.switch(not self.math)

    def character(self, character: str) -> None:
        """Read one character, which may be a Unicode script, fraction, accent or styled letter."""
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
