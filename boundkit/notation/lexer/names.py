r"""A letter with its accents, subscripts and primes is one name: \hat{x}_1' is x_hat_1_prime."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from boundkit.notation.sizes import MAX_NAME
from boundkit.notation.tokens import Source, Token, partners

_SPELLED = {"+": "_plus_", "-": "_minus_", ",": "_", "*": "star", "⋆": "star", "_": "_sub_"}
_MARKS = {"'": "prime", "*": "star", "⋆": "star"}
_TAKES_ARGUMENT = ("frac", "binom", "sqrt", "function", "^", "_", "}", "]", "other")
_LONGEST_SCRIPT = 40  # tokens
_MOST_ACCENTS = 6  # on one letter, counting the braces between them


def join_names(source: Source, tokens: Sequence[Token]) -> list[Token]:
    _refuse_twin_letters(source, tokens)
    return _Names(source, tokens).run()


def _refuse_twin_letters(source: Source, tokens: Sequence[Token]) -> None:
    r"""\phi and \varphi get the same name, so a claim cannot use both."""
    first: dict[str, Token] = {}
    for token in tokens:
        if token.kind == "name" and token.text in ("epsilon", "theta", "phi", "rho", "kappa"):
            twin = first.setdefault(token.text, token)
            if _is_variant(source.spelling(twin)) != _is_variant(source.spelling(token)):
                both = f"{source.spelling(twin)} and {source.spelling(token)}"
                raise source.error(f"{both} would be one variable; use one, or rename one", token)


def _is_variant(spelling: str) -> bool:
    return spelling.startswith("\\var") or "SYMBOL" in unicodedata.name(spelling[0], "")


class _Names:
    def __init__(self, source: Source, tokens: Sequence[Token]) -> None:
        self.source, self.tokens = source, tokens
        self.closing = partners(tokens)

    def kind(self, position: int) -> str:
        return self.tokens[position].kind if 0 <= position < len(self.tokens) else "end"

    def run(self) -> list[Token]:
        result: list[Token] = []
        position = 0
        while position < len(self.tokens):
            token, before = self.tokens[position], self.kind(position - 1)
            # In \sum^n_{i=1} the subscript is the sum's.
            script = before == "_" or (before == "^" and token.tex)
            name, end = self.stem(position, grouped=before not in _TAKES_ARGUMENT)
            if name is None:
                result.append(token)
                position += 1
            elif name.kind == "name" and not script:
                joined, position = self.decorate(name, end)
                result += joined
            else:
                result.append(name)
                position = end
        return result

    def stem(self, position: int, *, grouped: bool, depth: int = 0) -> tuple[Token | None, int]:
        """The letter that starts here, with its accents, and where it ends."""
        kind = self.kind(position)
        if kind == "name":
            return self.tokens[position], position + 1
        wraps = kind == "accent" or (kind == "{" and grouped and self.source.tex)
        if depth > _MOST_ACCENTS or not wraps:
            return None, position
        first = self.tokens[position]
        inner, end = self.stem(position + 1, grouped=True, depth=depth + 1)
        if inner is None or inner.kind != "name":
            return None, position
        if kind == "{":
            (inner, *rest), end = self.decorate(inner, end)
            if rest or self.kind(end) != "}" or inner.kind != "name":
                return None, position
            end += 1
        elif first.text == "bb":
            kind = "set" if inner.text in ("R", "Z", "N") else "other"
            text = inner.text if kind == "set" else f"\\mathbb{{{inner.text}}}"
            inner = inner.becomes(kind, text)
        else:
            letter, _, rest_of_name = inner.text.partition("_")
            inner = replace(inner, text=f"{letter}_{first.text}_{rest_of_name}".rstrip("_"))
        whole = replace(inner, start=first.start, end=self.tokens[end - 1].end, spaced=first.spaced)
        return whole, end

    def script(self, position: int) -> tuple[Sequence[Token], int]:
        """The tokens of the script whose sign is at `position`, and where it ends."""
        if self.kind(position + 1) == "{" and position + 1 in self.closing:
            end = self.closing[position + 1]
            start = position + 2
            # One token more than the limit is enough to show that the script is too long.
            return self.tokens[start : min(end, start + _LONGEST_SCRIPT + 1)], end + 1
        return self.tokens[position + 1 : position + 2], position + 2

    def decorate(self, name: Token, position: int) -> tuple[list[Token], int]:
        """The name with the subscripts and marks after it, and where these end.

        In x^2_t the exponent comes before the subscript. Its tokens then follow the name.
        """
        name, marks, subscripted = replace(name), "", False
        exponent: Sequence[Token] = ()
        while True:
            kind = self.kind(position)
            script, end = self.script(position) if kind in ("^", "_") else ((), position + 1)
            signs = [token.kind for token in script]
            if kind == "accent after":
                name.text += f"_{self.tokens[position].text}"
            elif kind == "'":
                marks += "_prime"
            elif kind == "^" and signs and all(sign in _MARKS for sign in signs):
                marks += "".join(f"_{_MARKS[sign]}" for sign in signs)
            elif (
                kind == "^"
                and name.tex
                and name.text != "e"
                and self.kind(end) == "_"
                and not exponent
                and len(script) <= _LONGEST_SCRIPT
            ):
                exponent = self.tokens[position:end]
            elif kind == "_" and signs and signs != ["+"] and not (subscripted and name.tex):
                self.subscript(name, script, braced=end > position + 2)
                subscripted = True
            else:
                name.text += marks
                return [name, *join_names(self.source, exponent)] if exponent else [name], position
            position = end
            name.end = self.tokens[end - 1].end
            if len(name.text) + len(marks) > MAX_NAME:
                raise self.source.error(f"this name has more than {MAX_NAME} characters", name)

    def subscript(self, name: Token, script: Sequence[Token], *, braced: bool) -> None:
        first = script[0]
        if first.kind == "number" and first.tex and not braced and len(first.text) > 1:
            stem, digits = self.source.spelling(name), first.text
            raise self.source.ambiguity(
                name, first, f"{stem}_{{{digits}}}", f"{stem}_{digits[0]}*{digits[1:]}"
            )
        words = ("name", "number", "function")
        parts = [t.text if t.kind in words else _SPELLED.get(t.kind, "?") for t in script]
        text = re.sub("_+", "_", f"{name.text}_{''.join(parts)}").rstrip("_")
        # Anything more elaborate is not a name, though a paper may use it as a quantity.
        if not text.isidentifier() or len(script) > _LONGEST_SCRIPT:
            name.kind = "other"
        name.text = text
        for token in (token for token in script if token.kind == "name"):
            name.mentions |= {token.text}
            if len(token.text) == 2:  # the i and the j of a_ij
                name.mentions |= set(token.text)
