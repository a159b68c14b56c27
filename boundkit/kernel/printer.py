"""Terms as text in the plain notation, which reads back with the same meaning."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from boundkit.kernel.terms import Term

SUM, SIGNED, PRODUCT, POWER, ATOM = range(5)
LEADING_ZEROS, TRAILING_ZEROS = 4, 8  # a decimal with more is written with an exponent


def show(term: Term) -> str:
    return _show(term)[0]


def digits_of(n: int) -> str:
    return f"{Decimal(n):f}"  # str(n) refuses long numbers


def _number(value: Fraction) -> tuple[str, int]:
    if value.denominator == 1 and 0 <= value.numerator <= 10**TRAILING_ZEROS:
        return str(value.numerator), ATOM
    if value < 0:
        return f"-{_number(-value)[0]}", SIGNED
    places = value.denominator.bit_length()
    scaled = value * 10**places
    if scaled.denominator == 1 and value:
        whole = digits_of(scaled.numerator)
        digits = whole.rstrip("0")
        point = len(whole) - places  # the value is 0.digits * 10^point
        if point < -LEADING_ZEROS or point > len(digits) + TRAILING_ZEROS:
            return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{point - 1}", ATOM
        if point < len(digits):
            padded = "0" * (1 - point) + digits
            return f"{padded[: max(point, 1)]}.{padded[max(point, 1) :]}", ATOM
    if value.denominator == 1:
        return digits_of(value.numerator), ATOM
    return f"{digits_of(value.numerator)}/{digits_of(value.denominator)}", PRODUCT


def _within(term: Term, least: int, *, signed: bool = False) -> str:
    text, level = _show(term)
    return text if level >= least and (signed or level != SIGNED) else f"({text})"


def _show(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if op == "num":
        return _number(term.value)
    if not args:
        return term.name or op, ATOM
    if op == "neg":
        return f"-{_within(args[0], PRODUCT)}", SIGNED
    if op in ("add", "sub"):
        sign = "+" if op == "add" else "-"
        return f"{_within(args[0], SUM, signed=True)} {sign} {_within(args[1], SIGNED)}", SUM
    if op in ("mul", "div"):
        left = _within(args[0], SIGNED, signed=True)
        text = f"{left}{'*' if op == 'mul' else '/'}{_within(args[1], POWER)}"
        return text, SIGNED if left.startswith("-") else PRODUCT
    if op == "pow":
        return f"{_within(args[0], ATOM)}^{_within(args[1], ATOM)}", POWER
    return f"{op}({', '.join(map(show, args))})", ATOM
