"""Norms, expectations and other opaque terms, as named quantities with their evident signs.

A link that holds for every value of such a quantity holds for its true value. Where it is not
clear how far an operator reaches, the quantity takes in more rather than less.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from boundkit.errors import InputError
from boundkit.kernel.claims import Chain
from boundkit.kernel.terms import ONE, ZERO, E, Term, var
from boundkit.notation.definitions import Definitions
from boundkit.notation.grammar.calls import ASYMPTOTIC, NAMED_FUNCTIONS
from boundkit.notation.grammar.terms import TermReader
from boundkit.notation.tokens import BIG_OPERATORS, CLOSERS, OPERAND_ENDS, Source, Token

_PROBABILITY = re.compile(r"Pr|Prob|\\mathbb\{P\}|\\Pr|\\Prob")
_EXPECTATION = re.compile(r"\\mathbb\{E\}|Ex|Exp")
_NONNEGATIVE = re.compile(r"(?i:var|kl|tv|dist|diam|vol|rank)|\\mathbb\{V\}|\\dim|\\deg|\\#")
# These reach to the right as a sum does; the others take one argument.
_EXTREMES = re.compile(r"\\?(?:max|min|sup|inf)")
_REACHING = re.compile(r"\\?(?:(?:arg)?(?:max|min)|(?:lim)?(?:sup|inf)|lim|arg|i+nt|oint)")
_PREFIXES = re.compile(r"\\(?:nabla|partial|det|dim|deg|gcd|Re|Im|tr|Tr|#|mathbb\{\w+\})")
_TRANSPOSES = (r"\top", r"\intercal", r"\dagger", r"\T", "⊤")
_STOPS = CLOSERS | {"+", "-", ",", ";", "end", "relation", "in", "and", "gap", "over", "choose"}
_APPLIED = ("(", "[", "\\{")
_SAME = {"[": "(", "\\{": "(", "]": ")", "\\}": ")"}
_WORDS = {
    "‖(": "norm",
    "⟨": "inner",
    "|(": "abs",
    "∑": "sum",
    "∏": "prod",
    "∫": "int",
    "accent": "",
}
_SIZES = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)(?![A-Za-z])")
_LONGEST_NAME = 28


def names_a_quantity(name: str) -> bool:
    return "_of_" in name


def _balanced(spelling: str) -> str:
    """Without the braces that close a wrapper, such as \\operatorname{, which began before it."""
    depth, kept = 0, []
    for piece in re.findall(r"\\.|.", spelling):
        if piece != "}" or depth:
            depth += (piece == "{") - (piece == "}")
            kept.append(piece)
    return "".join(kept)


@dataclass(frozen=True)
class Quantity:
    name: str
    spelling: str
    sign: str  # "probability", "nonnegative" or ""

    @property
    def conditions(self) -> tuple[Chain, ...]:
        if self.sign == "probability":
            return (Chain((ZERO, var(self.name), ONE), ("<=", "<=")),)
        return (Chain((var(self.name), ZERO), (">=",)),) if self.sign else ()


class Quantities:
    """A paper's quantities, named by their content so that edits elsewhere change no name."""

    def __init__(self) -> None:
        self.by_name: dict[str, Quantity] = {}
        self._by_content: dict[str, Quantity] = {}

    def named(self, tokens: Sequence[Token], spelling: str, sign: str) -> Quantity:
        content = re.sub(r"\{ (\S+) \}", r"\1", " ".join(_SAME.get(t.kind, t.text) for t in tokens))
        if content not in self._by_content:
            spelled = " ".join(_WORDS.get(t.kind, t.text) for t in tokens if t.kind != "unrelated")
            head, *words = re.findall(r"[A-Za-z0-9]+", spelled.replace("mathbb", "")) or ["term"]
            head = "indicator" if head[0].isdigit() else head
            name = "_".join([head, "of", *words])
            if len(name) > _LONGEST_NAME or name in self.by_name or not words:
                digest = zlib.crc32(content.encode()) % 16**3
                name = f"{name[: max(_LONGEST_NAME - 8, len(head) + 3)].rstrip('_')}_{digest:03x}"
            while name in self.by_name:
                name += "0"
            self.by_name[name] = self._by_content[content] = Quantity(name, spelling, sign)
        return self._by_content[content]

    def nonnegative(self, term: Term) -> bool:
        """Whether the term is evidently >= 0 wherever it is defined."""
        if term.op == "var":
            return term.name in self.by_name and bool(self.by_name[term.name].sign)
        if term.op == "pow":
            base, exponent = term.args
            return (exponent.op == "num" and exponent.value % 2 == 0) or self.nonnegative(base)
        if term.op in ("add", "mul", "div", "min"):
            return all(map(self.nonnegative, term.args))
        if term.op == "max":
            return any(map(self.nonnegative, term.args))
        return term is E or term.op in ("num", "pi", "abs", "exp", "sqrt")


class QuantityReader(TermReader):
    """The grammar of terms, with a name for each part that has no meaning in it."""

    def __init__(
        self,
        source: Source,
        tokens: Sequence[Token],
        definitions: Definitions,
        variables: Collection[str],
        quantities: Quantities,
    ) -> None:
        super().__init__(source, tokens, definitions, variables)
        self.quantities = quantities
        self._read: dict[int, tuple[Term, int]] = {}  # so that nested failures cost no more

    def starts_operand(self) -> bool:
        return self.kind == "block" or super().starts_operand()

    def primary(self) -> Term:
        start = self.position
        if start in self._read:
            term, self.position = self._read[start]
            return term
        self.refuse_unreadable()
        term = self.evidently_opaque(start) or self.read_or_name(start)
        if not term.free.isdisjoint(self.quantities.by_name) and not self.integrals:
            self._read[start] = term, self.position
        return term

    def stem(self, position: int) -> str:
        token = self.tokens[position]
        return token.text.partition("_")[0] if token.kind in ("name", "other", "function") else ""

    def refuse_unreadable(self) -> None:
        token, stem = self.peek(), self.stem(self.position)
        if token.kind == "block":
            raise self.error("matrices and lists of cases are not in the notation", token)
        if stem in ASYMPTOTIC and self.peek(1).kind == "(" and token.text not in self.variables:
            raise self.error("asymptotic notation hides a constant", token)
        if token.kind == "frac" and self.peek(1).kind == "{":
            below = self.closing[self.position + 1] + 2
            heads = {
                self.tokens[p].text for p in (self.position + 2, min(below, len(self.tokens) - 1))
            }
            if heads in ({"d"}, {r"\partial"}) and self.tokens[below + 1].kind in ("name", "^"):
                raise self.error("derivatives are not in the notation", token)

    def evidently_opaque(self, start: int) -> Term | None:
        token, stem = self.tokens[start], self.stem(start)
        if token.text in self.definitions and self.definitions[token.text].parameters:
            return None
        if self.transposed(start):
            return self.quantity(start, self.product_end(start, juxtaposed=True))
        if token.kind == "‖(":
            return self.norm(start)
        if token.kind == "⟨":
            return self.quantity(start, self.scripts_end(self.closing[start] + 1, "_"))
        if token.kind == "accent" or (token.text == "1" and self.peek(1).kind == "\\{"):
            return self.accented(start)
        if token.kind not in ("name", "other", "function"):
            return None
        after = self.scripts_end(start + 1)
        bracket = self.tokens[after].kind in _APPLIED
        event = bracket and not self.inside[after].isdisjoint(("relation", "in"))
        if _PROBABILITY.fullmatch(stem) or (stem in ("P", "I", r"\mathbb{I}") and event):
            if token.kind == "other" or bracket:
                return self.quantity(
                    start,
                    self.applied_end(start),
                    "probability" * (bracket and self.raised(start) is None),
                )
        elif _EXPECTATION.fullmatch(stem) or (
            stem == "E" and (token.prose or self.tokens[after].kind == "[")
        ):
            return self.expectation(start, after)
        elif _REACHING.fullmatch(stem) and (token.kind != "function" or self.peek(1).kind == "_"):
            return self.reaching(start, signed=bool(_EXTREMES.fullmatch(stem)))
        return None if token.kind == "function" else self.application_of(start, after, event)

    def application_of(self, start: int, after: int, event: bool) -> Term | None:
        r"""f(x), \nabla f(x), x^{(t)}, or a command that the paper does not define."""
        token, stem = self.tokens[start], self.stem(start)
        sign = "nonnegative" * bool(_NONNEGATIVE.fullmatch(stem) or re.match(r"D_KL", token.text))
        if token.kind == "other":
            # After an operand, an unknown command is more likely an operator, such as \otimes.
            known = _PREFIXES.fullmatch(token.text) or not token.text.startswith("\\")
            if not token.text[:2].strip("\\").isalpha() or (
                not known and self.peek(-1).kind in OPERAND_ENDS
            ):
                return None
            return self.quantity(start, self.applied_end(start), sign)
        self.position += 1
        opening = self.application(token)
        self.position = start
        iterate = self.peek(1).kind == "^" and (self.peek(2).kind, self.peek(3).kind) == ("{", "(")
        iterate = iterate and self.closing[start + 3] + 1 == self.closing[start + 2] and stem != "e"
        operator = (
            token.prose and len(stem) > 1 and self.tokens[after].kind in ("name", "\\{", "|(")
        )
        if stem in NAMED_FUNCTIONS and opening is not None and token.text == stem:
            return None
        if opening is not None or iterate or operator or (event and not self.peek(1).spaced):
            return self.quantity(start, self.applied_end(start), sign)
        return None

    def read_or_name(self, start: int) -> Term:
        state = self.nesting, self.in_bars, list(self.integrals), list(self.indices)
        token = self.tokens[start]
        try:
            return super().primary()
        except InputError:
            if token.kind not in (*BIG_OPERATORS, "|(") and token.text not in ("min", "max"):
                raise
        self.nesting, self.in_bars, self.integrals, self.indices = state
        if token.kind == "|(":
            return self.quantity(start, self.closing[start] + 1, "nonnegative")
        if token.kind == "function":
            return self.quantity(start, self.applied_end(start))
        return self.reaching(start, signed=token.kind != "∫")

    def quantity(self, start: int, end: int, sign: str = "", without: range = range(0)) -> Term:
        tokens = [self.tokens[p] for p in range(start, end) if p not in without]
        last = without.start - 1 if without else end - 1
        spelling = self.source.text[tokens[0].start : self.tokens[last].end]
        if without:
            spelling += self.source.text[self.tokens[without.stop].start : tokens[-1].end]
        spelling = _balanced(_SIZES.sub("", " ".join(spelling.split())))
        quantity = self.quantities.named(tokens, spelling, sign)
        self.mentions[quantity.name] = frozenset(_names(tokens))
        self.position = end
        return var(quantity.name)

    def norm(self, start: int) -> Term:
        end = self.closing[start] + 1
        raised = self.scripts_end(end, "^")
        if raised == end or self.tokens[raised].kind != "_":
            return self.quantity(start, self.scripts_end(end, "_"), "nonnegative")
        self.position = end + 1  # \|x\|^2_1 is the square of \|x\|_1
        exponent = self.argument()
        last = self.scripts_end(raised, "_")
        return self.quantity(start, last, "nonnegative", range(end, raised)) ** exponent

    def accented(self, start: int) -> Term:
        r"""An indicator, or an accent on something that is not a letter, as in \overline{x+y}."""
        end = start + 1 if self.kind == "number" else self.atom_end(start + 1)
        one = [t.text for t in self.tokens[start:end] if t.kind not in ("accent", "{", "}")] == [
            "1"
        ]
        last = self.applied_end(end - 1) if one else end
        return self.quantity(start, last, "probability" * (one and last > end))

    def expectation(self, start: int, body: int) -> Term:
        kind = self.tokens[body].kind
        if kind in _APPLIED and not (
            kind == "(" and self.tokens[self.closing[body] + 1].kind == "^"
        ):
            end = self.closing[body] + 1
        else:
            end = self.product_end(body)
        return self.quantity(start, end, self.sign_of(body, end))

    def reaching(self, start: int, *, signed: bool) -> Term:
        """A sum or supremum, with every later summand that mentions its index."""
        body = self.scripts_end(start + 1)
        bound = _names(self.tokens[start : self.scripts_end(start + 1, "_")]) or _names(
            self.tokens[start:body]
        )
        if self.tokens[start].kind == "∫":
            bound = {"d"}
        end = position = self.product_end(body)
        while self.tokens[position].kind in ("+", "-"):
            summand, position = position, self.product_end(position + 1)
            following = self.tokens[summand + 1 : position]
            rebinds = any(token.kind in BIG_OPERATORS for token in following) or any(
                _REACHING.fullmatch(t.text) for t in following
            )
            if rebinds:
                break
            if not bound or not bound.isdisjoint(_names(following)):
                end = position
        return self.quantity(start, end, self.sign_of(body, end) if signed else "")

    def sign_of(self, start: int, end: int) -> str:
        state = self.nesting, self.in_bars, list(self.integrals), list(self.indices)
        self.position = start
        try:
            term = self.primary() if self.closing.get(start) == end - 1 else self.product()
            evident = self.position == end and self.quantities.nonnegative(term)
        except InputError:
            evident = False
        self.nesting, self.in_bars, self.integrals, self.indices = state
        return "nonnegative" * evident

    def raised(self, start: int) -> Token | None:
        scripts = self.tokens[start + 1 : self.scripts_end(start + 1)]
        return next((token for token in scripts[:1] if token.kind == "^"), None)

    def transposed(self, start: int) -> bool:
        """Whether the factor that starts here is a transpose, as in x^T y or (x - y)^T A."""
        if self.kind not in ("name", "other", "(") or self.peek().text == "e":
            return False
        caret = (
            self.applied_end(start, scripts="_") if self.kind != "(" else self.closing[start] + 1
        )
        if self.tokens[caret].kind != "^":
            return False
        end = self.atom_end(caret + 1)
        script = [token for token in self.tokens[caret + 1 : end] if token.kind not in "{}"]
        if len(script) != 1:
            return False
        plain = (
            script[0].text == "T"
            and len(self.stem(start)) == 1
            and self.tokens[end].kind in ("name", "(", "other")
        )
        return plain or script[0].text in _TRANSPOSES or (script[0].text == "T" and script[0].prose)

    def atom_end(self, position: int) -> int:
        return min(self.closing.get(position, position) + 1, len(self.tokens) - 1)

    def scripts_end(self, position: int, signs: str = "_^'") -> int:
        while self.tokens[position].kind in tuple(signs):
            primed = self.tokens[position].kind == "'"
            position = position + 1 if primed else self.atom_end(position + 1)
        return position

    def applied_end(self, start: int, scripts: str = "_^'") -> int:
        r"""The end of an operator with its argument: f_t(x), \nabla f(x), \det A or \foo{a}{b}."""
        position = start
        while True:
            token, after = self.tokens[position], self.scripts_end(position + 1)
            kind = self.tokens[after].kind
            if kind in (*_APPLIED, "{"):
                end = self.closing[after] + 1
                while kind == "{" and self.tokens[end].kind == "{":
                    end = self.closing[end] + 1
                return end
            prefix = _PREFIXES.fullmatch(token.text) or (token.prose and len(token.text) > 1)
            if not prefix or kind not in ("name", "other", "|(", "‖("):
                return self.scripts_end(position + 1, scripts)
            if kind in ("|(", "‖("):
                return self.scripts_end(self.closing[after] + 1)
            position = after

    def product_end(self, position: int, *, juxtaposed: bool = False) -> int:
        stops = _STOPS | {"*", "/"} if juxtaposed else _STOPS
        position += self.tokens[position].kind in ("+", "-")
        while (kind := self.tokens[position].kind) not in stops:
            operator = kind in ("*", "/", "^", "_") and self.tokens[position + 1].kind in (
                "+",
                "-",
                "*",
            )
            position = position + 2 if operator else self.atom_end(position)
        return position


def _names(tokens: Sequence[Token]) -> set[str]:
    names = {token.text for token in tokens if token.kind == "name"}
    return names.union(*(token.mentions for token in tokens))
