"""What a run of letters is: a word of the sentence, a function, a name, or a product."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from boundkit.notation.functions import BARE, NAMES
from boundkit.notation.greek import GREEK_NAMES
from boundkit.notation.lexer.spellings import INFINITY, INFIX, PHRASES
from boundkit.notation.tokens import OPERAND_ENDS, OPERAND_STARTS, Source, Token

_WHOLE_NAMES = GREEK_NAMES | {"eps", "ell"}
_LONGEST_PHRASE = max(map(len, PHRASES))
_PIECE = re.compile(
    "|".join(sorted({*BARE, *_WHOLE_NAMES} - {"log2", "log10"}, key=len, reverse=True)) + r"|\d+|."
)
_SETS = {"Reals": "R", "Integers": "Z", "PositiveReals": "R>", "PositiveIntegers": "Z>"}
_SETS |= {"NonNegativeReals": "R>=", "NonNegativeIntegers": "Z>="}
_FUNCTION_LENGTHS = (4, 3, 2)  # of sinh, sin and ln
_SHORT_RUN = 3  # letters; a longer run is more likely a word than a product
_NOTHING = Token("end", "", 0, 0)


def read_letters(source: Source, tokens: Sequence[Token], known: Collection[str]) -> list[Token]:
    tokens = _phrases(source, italic_functions(tokens), known)
    reader = _Letters(source, tokens, known)
    return [piece for position in range(len(tokens)) for piece in reader.read(position)]


def refuse_hidden_products(source: Source, tokens: Sequence[Token], known: Collection[str]) -> None:
    """`nx` is one variable in the plain notation. Beside `n` and `x` that is more likely a slip."""
    reader = _Letters(source, tokens, known)
    for position, token in enumerate(tokens):
        if token.kind == "name" and (pieces := reader.factors(position)):
            raise reader.product_or_name(token, pieces)


def italic_functions(tokens: Sequence[Token]) -> list[Token]:
    """Letters from Unicode's mathematical alphabets are variables, unless they spell a function."""
    result: list[Token] = []
    for token in tokens:
        result.append(token)
        if token.kind != "letter":
            continue
        for length in _FUNCTION_LENGTHS:
            run = result[-length:]
            word = "".join(t.text for t in run)
            if word in BARE and all(t.kind in ("letter", "function") for t in run):
                result[-length:] = [replace(run[0], kind="function", text=word, end=token.end)]
                break
    return result


def _phrases(source: Source, tokens: Sequence[Token], known: Collection[str]) -> list[Token]:
    """The tokens with each known phrase, such as "for all", made one token or dropped."""

    def word(token: Token) -> str:
        if token.kind != "letters" or token.text in known:
            return ""
        if token.tex:  # only LaTeX with no dollar signs has words among its mathematics
            around = source.text[token.start - 1 : token.start] + source.text[token.end :][:1]
            if re.search(r"[^\s,.:;()\\]", around):
                return ""
        return token.text.lower() if token.text[1:].islower() else token.text

    result: list[Token] = []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        ahead = tokens[position : position + _LONGEST_PHRASE] if word(token) else ()
        words = tuple(map(word, ahead))
        while words and words not in PHRASES:
            words = words[:-1]
        start, position = position, position + (len(words) or 1)
        if not words or token.text in _SETS or (result and result[-1].kind == "_"):
            result += tokens[start:position]
        elif token.text in INFIX and position < len(tokens) and tokens[position].kind in "([":
            result.append(token)
        elif (meaning := PHRASES[words])[0]:
            result.append(replace(token.becomes(*meaning), end=tokens[position - 1].end))
    return [token for position, token in enumerate(result) if not _is_article(result, position)]


def _is_article(tokens: Sequence[Token], position: int) -> bool:
    """The `a` of "n is a positive integer" and "for a real x", but not of "for a positive"."""
    if tokens[position].text not in ("a", "an") or tokens[position].kind != "letters":
        return False
    after = position + 1
    while after < len(tokens) and tokens[after].kind == "quality":
        after += 1
    if after == position + 1 or (tokens[position].tex and tokens[position].text == "a"):
        return False
    following = next((t.kind for t in tokens[after : after + 2] if t.kind != "gap"), "end")
    before = tokens[position - 1].kind if position else ""
    return before in ("is", "letters", "name", "number", "gap") or following in ("letters", "name")


class _Letters:
    def __init__(self, source: Source, tokens: Sequence[Token], known: Collection[str]) -> None:
        self.source, self.tokens, self.known = source, tokens, known
        self.counts = Counter(t.text for t in tokens if t.kind in ("letters", "letter", "name"))
        self.alone = {name for name in (*self.counts, *known, "e") if len(name) == 1}
        self.integral = any(t.kind == "∫" or t.text == "int" for t in tokens)
        self.starred = "*" in source.text
        self.capitals = any(t.text in ("Sum", "Integral", "Abs", "Rational") for t in tokens)

    def at(self, position: int) -> Token:
        return self.tokens[position] if 0 <= position < len(self.tokens) else _NOTHING

    def read(self, position: int) -> Iterator[Token]:
        token = self.tokens[position]
        if token.kind == "other" and token.text[1:] in self.known:
            yield token.becomes("name", token.text[1:])
        elif token.text in ("Sigma", "Pi") and self.has_range(position):
            yield token.becomes("∑" if token.text == "Sigma" else "∏")
        elif token.kind not in ("letters", "letter"):
            yield token
        elif "-" in token.text:  # "non-negative", out of place
            yield token.becomes("word", "")
        elif whole := self.whole(position):
            yield token.becomes(*whole)
        else:
            start = token.start
            for piece in self.pieces(position):
                kind = _kind_of_piece(piece)
                spaced = token.spaced and start == token.start
                yield Token(kind, piece, start, start + len(piece), spaced, token.tex, token.prose)
                start += len(piece)

    def has_range(self, position: int) -> bool:
        """Whether a script such as _{k=1} follows."""
        opens = self.at(position + 1).kind == "_" and self.at(position + 2).kind in ("{", "(")
        return opens and self.at(position + 4).text == "="

    def whole(self, position: int) -> tuple[str, str] | None:
        """The kind and text of a run that cannot be a product."""
        token, after = self.tokens[position], self.at(position + 1)
        module, _, text = token.text.rpartition(".")
        called = after.kind in ("(", "[", "\\{", "{")
        subscript = self.at(position - 1).kind == "_"
        if text in self.known and not module:
            return "name", text
        if subscript and (not token.tex or text in ("min", "max")):
            return "name", text
        if text in INFIX and called:
            return "infix", text
        if text in ("sum", "prod", "int") and after.kind == "_":
            return {"sum": "∑", "prod": "∏", "int": "∫"}[text], text
        if text.lower() in NAMES and (text.islower() or text[1:] != text[1:].upper()):
            bare = text in BARE and after.kind != "relation" and not (token.tex and text == "lg")
            if called or bare or (text in ("min", "max") and after.kind == "_" and token.tex):
                if self.source.flattened and text == "log2" and not called:
                    raise self.source.ambiguity(token, token, "log2(...)", "log(...)^2", "log(2)")
                return "function", "integral" if text == "int" else text.lower()
        if text in INFINITY:
            return "name", "oo"
        if text in _SETS:
            return "set", _SETS[text]
        if constant := self.constant(position, module, text):
            return "name", constant
        return ("name", text) if len(text) == 1 and not module else None

    def constant(self, position: int, module: str, text: str) -> str | None:
        """The constant that a name such as np.pi, Pi or Mathematica's E stands for."""
        token = self.tokens[position]
        if module and text not in ("pi", "e", "E"):
            raise self.source.error(f"unknown function or constant {token.text}", token)
        if module or (self.source.mathematica and text == "E") or (text == "Pi" and not token.tex):
            return text.lower()
        if text == "I" and self.source.mathematica:
            raise self.source.error("I is imaginary in Mathematica, and values are real", token)
        exponent = self.at(position + 2).kind if self.at(position + 1).kind == "^" else ""
        euler = self.capitals or exponent in ("letters", "(", "-")
        if text == "E" and euler and not self.source.tex:
            cause = "E can be the number e or a variable; write e, or rename it"
            raise self.source.error(cause, token)
        return None

    def pieces(self, position: int) -> list[str]:
        """The factors that a run of letters stands for, or the run alone if it is one name."""
        token = self.tokens[position]
        text = token.text
        if self.integral and (found := re.fullmatch(r"(.*)d([A-Za-z])", text)):
            self.alone |= {"d", found[2]}
            if not found[1]:
                return ["d", found[2]]
        if token.tex:
            return self.tex_pieces(position)
        if pieces := None if token.prose else self.factors(position):
            if self.starred and not self.integral:
                raise self.product_or_name(token, pieces)
            return pieces
        if text not in _WHOLE_NAMES:
            self.refuse_doubtful_name(position)
        return [text]

    def tex_pieces(self, position: int) -> list[str]:
        """TeX sets letters side by side as a product, though authors also spell names that way."""
        token = self.tokens[position]
        text = token.text
        seen = [letter in self.alone for letter in text]
        mostly_new = seen.count(False) >= seen.count(True)
        if text in _WHOLE_NAMES and not all(seen):
            return [text]
        if self.at(position - 1).kind in ("_", "^"):
            script = self.at(position - 1).kind
            if not all(seen[1:]) or (script == "^" and self.at(position - 2).text == "e"):
                readings = f"{script}{{{text}}}", f"{script}{text[0]} {text[1:]}"
                raise self.source.ambiguity(self.at(position - 1), token, *readings)
        elif pieces := self.factors(position):
            return pieces
        elif self.at(position - 1).kind in ("_", "^", "frac"):
            pass
        elif self.at(position + 1).kind in ("(", "[") and not (seen[-1] and len(text) == 2):
            return [text]
        elif len(text) > _SHORT_RUN and mostly_new and re.search("[aeiou]", text[1:]):
            self.refuse_doubtful_name(position)
            return [text]
        return list(text)

    def factors(self, position: int) -> list[str] | None:
        """The run as a product of functions and of letters that also occur alone."""
        text = self.tokens[position].text
        if text in self.known or text in _WHOLE_NAMES or len(set(text)) == 1:
            return None
        pieces: list[str] = _PIECE.findall(text)
        for before, piece in zip(["", *pieces], pieces, strict=False):
            if piece.isdigit():
                if before not in BARE:  # as in sin2x, but not in x2
                    return None
            elif len(piece) == 1 and piece not in self.alone:
                return None
            if piece in _WHOLE_NAMES and piece != "pi" and piece not in self.counts:
                return None
        argument = self.at(position + 1).kind in OPERAND_STARTS | {"letters", "letter", "^", "_"}
        return pieces if len(pieces) > 1 and (argument or pieces[-1] not in BARE) else None

    def product_or_name(self, token: Token, pieces: Sequence[str]) -> Exception:
        product = re.sub(r"([a-z]{2,})\*(\w+)", _as_call, "*".join(pieces))
        cause = f"{token.text} can be {product} or one variable; write {product}, or rename it"
        return self.source.error(cause, token)

    def is_between_formulas(self, token: Token) -> bool:
        dollars = re.findall(r"\$\$?", self.source.text[: token.start])
        return "$" in self.source.text and len(dollars) % 2 == 0

    def refuse_doubtful_name(self, position: int) -> None:
        """Refuse a new name that is more likely an English word, or a product with no sign."""
        before, token, after = (self.at(position + step) for step in (-1, 0, 1))
        text = token.text
        if after.kind in ("(", "[", "_"):
            return
        beside = before.kind in OPERAND_ENDS | {"letters", "gap"} and (token.spaced or token.tex)
        beside |= after.kind in ("letters", "name", "number") and after.spaced
        # Otherwise "x > 0 roughly" would be a product with a new variable.
        wordlike = text.isalpha() and text[1:].islower() and self.counts[text] == 1
        beside |= after.kind == "is" or self.is_between_formulas(token)
        if beside and wordlike and (len(text) > 2 or token.prose or self.alone.isdisjoint(text)):
            cause = f"the word {text!r} is not understood; if it is a variable, put * beside it"
            raise self.source.not_scalar(cause, token)
        # Where products go without a sign, 2xy beside x, or 2sinx, may be one.
        terse = beside or before.kind == "number" or not self.source.text.isascii()
        pieces = _PIECE.findall(text)
        is_short = text.isalpha() and len(text) <= _SHORT_RUN
        familiar = is_short and not self.alone.isdisjoint(set(text) - {"e"})
        if terse and not (self.starred or token.prose) and (familiar or BARE & set(pieces[:-1])):
            raise self.product_or_name(token, pieces)


def _kind_of_piece(piece: str) -> str:
    if piece.isdigit():
        return "number"
    return "function" if piece in BARE else "name"


def _as_call(found: re.Match[str]) -> str:
    return f"{found[1]}({found[2]})" if found[1] in BARE else found[0]
