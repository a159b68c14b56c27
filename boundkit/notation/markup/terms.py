"""The MathML of arithmetic and of the kernel's functions."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import Generic, Protocol, Self, TypeVar

from boundkit.kernel.terms import BINDERS, Term
from boundkit.notation.greek import GREEK

# How tightly a formula holds together. A binder's body runs on to the right, so a BINDER may
# end a product but not start one.
STATEMENT, SUM, SIGNED, BINDER, PRODUCT, POWER, ATOM = range(7)
Shown = tuple[str, int]  # one MathML element, and how tightly it holds together

_LETTERS = {name: letter for letter, name in GREEK.items()} | {"eps": "ϵ"}
_CONSTANTS = {"pi": "π", "e": "e", "oo": "∞"}
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "add": "+", "sub": "−"}
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
_FUNCTIONS = {
    "log2": "<msub><mi>log</mi><mn>2</mn></msub>",
    "log10": "<msub><mi>log</mi><mn>10</mn></msub>",
    "gamma": '<mi mathvariant="normal">Γ</mi>',
    "zeta": "<mi>ζ</mi>",
}
THIN = '<mspace width="0.17em"></mspace>'


class _Tree(Protocol):
    op: str

    @property
    def args(self) -> Sequence[Self]: ...


T = TypeVar("T", bound=_Tree)


def operator(sign: str) -> str:
    return f"<mo>{escape(_SIGNS.get(sign, sign))}</mo>"


def row(*parts: str) -> str:
    return f"<mrow>{''.join(parts)}</mrow>"


def fenced(body: str, fences: str = "()") -> str:
    tall = any(tag in body for tag in ("<mfrac", "<munderover", "<msubsup"))
    left, right = (
        f'<mo stretchy="{str(tall).lower()}" lspace="0" rspace="0">{fence}</mo>' for fence in fences
    )
    return row(left, body, right)


def letter(name: str) -> str:
    stem, _, subscript = name.partition("_")
    if stem and subscript.isalnum():
        return f"<msub>{letter(stem)}{letter(subscript)}</msub>"
    if name.isdigit():
        return f"<mn>{escape(name)}</mn>"
    return f"<mi>{escape(_LETTERS.get(name, name))}</mi>"


def number(text: str) -> Shown:
    if text.startswith("-"):
        return row("<mo>−</mo>", number(text[1:])[0]), SIGNED
    if "/" in text:
        return "<mfrac><mn>{}</mn><mn>{}</mn></mfrac>".format(*text.split("/")), POWER
    if "e" in text:
        digits, exponent = text.split("e")
        power = f"<msup><mn>10</mn>{number(exponent)[0]}</msup>"
        if digits == "1":
            return power, POWER
        return row(f"<mn>{digits}</mn><mo>·</mo>", power), PRODUCT
    return f"<mn>{text}</mn>", ATOM


class Typesetter(Generic[T]):
    """What kernel terms and sorted terms have in common."""

    def show(self, term: T) -> Shown:
        op, args = term.op, term.args
        if op in _CONSTANTS:
            return letter(_CONSTANTS[op]), ATOM
        if op == "neg":
            return row("<mo>−</mo>", self.within(args[0], BINDER)), SIGNED
        if op in ("add", "sub"):
            return row(self.within(args[0], SUM), operator(op), self.within(args[1], BINDER)), SUM
        if op == "mul":
            return self.product(*args)
        if op == "pow":
            return f"<msup>{self.within(args[0], ATOM)}{self.show(args[1])[0]}</msup>", POWER
        if op == "factorial":
            return row(self.within(args[0], ATOM), '<mo lspace="0">!</mo>'), POWER
        parts = [self.show(arg)[0] for arg in args]
        if op == "div":
            return f"<mfrac>{''.join(parts)}</mfrac>", POWER
        if op == "binomial":
            return fenced(f'<mfrac linethickness="0">{"".join(parts)}</mfrac>'), ATOM
        if op == "sqrt":
            return f"<msqrt>{parts[0]}</msqrt>", POWER
        if op in _FENCES:
            return fenced(parts[0], _FENCES[op]), ATOM
        return applied(_FUNCTIONS.get(op, f"<mi>{op}</mi>"), parts)

    def within(self, term: T, least: int) -> str:
        """The term, in brackets if it holds together less tightly than `least`."""
        body, level = self.show(term)
        return body if level >= least else fenced(body)

    def product(self, first: T, second: T) -> Shown:
        (left, left_level), (right, right_level) = self.show(first), self.show(second)
        if left_level in (SUM, BINDER) or (left_level == SIGNED and "<munder" in left):
            left, left_level = fenced(left), ATOM
        # Side by side, these would look like one number, a mixed fraction or a function's argument.
        text, bracketed = str(second), right_level < BINDER
        opens_a_bracket = bracketed or text[0] == "("
        needs_dot = str(first)[-1].isalpha() if opens_a_bracket else text[0].isdigit()
        if bracketed:
            right, right_level = fenced(right), ATOM
        level = min(left_level, right_level, PRODUCT)
        return row(left, "<mo>·</mo>" if needs_dot else THIN, right), level

    def between_limits(self, op: str, body: T, *limits: T) -> Shown:
        """A sum, a product or an integral, from its index and the two ends."""
        inside = self.within(body, BINDER)
        index, low, high = (self.show(limit)[0] for limit in limits)
        if op == "integral":
            sign = f"<msubsup><mo>∫</mo>{low}{high}</msubsup>"
            return row(sign, inside, THIN, '<mi mathvariant="normal">d</mi>', index), PRODUCT
        sign, start = "∑" if op == "sum" else "∏", row(index, "<mo>=</mo>", low)
        return row(f"<munderover><mo>{sign}</mo>{start}{high}</munderover>", inside), BINDER


def applied(head: str, arguments: Sequence[str], fences: str = "()") -> Shown:
    """A function at its arguments. A power of it gets brackets, since log(x)² has two readings."""
    return row(head, fenced("<mo>,</mo>".join(arguments), fences)), POWER


class ScalarTypesetter(Typesetter[Term]):
    def show(self, term: Term) -> Shown:
        if term.op == "num":
            return number(str(term))
        if term.op == "var":
            return letter(term.name), ATOM
        if term.op in BINDERS:
            return self.between_limits(term.op, *term.args)
        return super().show(term)
