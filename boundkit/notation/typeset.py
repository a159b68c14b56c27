"""Pieces of HTML for notebooks and reports. Formulas are MathML, which needs no script."""

from __future__ import annotations

from html import escape

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import BINDERS, Term
from boundkit.notation.greek import GREEK
from boundkit.notation.latex import ATOM, BINDER, POWER, PRODUCT, SIGNED, SUM
from boundkit.objects.nodes import Sequent

MAX_PARTS = 2000  # a larger term is shown as text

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
_THIN = '<mspace width="0.17em"></mspace>'
_COLOURS = {"good": "#1a7f37", "bad": "#cf222e", "open": "#9a6700", "plain": "#59636e"}
_TONES = {
    **dict.fromkeys(("proved", "valid"), "good"),
    **dict.fromkeys(("refuted", "undefined", "vacuous", "test failed", "error", "invalid"), "bad"),
    **dict.fromkeys(("unknown", "unproved", "erratum", "needs assumptions", "out of time"), "open"),
}


def tone(verdict: str) -> str:
    """Whether a verdict is "good", "bad", "open" or "plain", which decides its colour."""
    return _TONES.get(verdict, "plain")


def badge(verdict: str) -> str:
    style = (
        f"background:{_COLOURS[tone(verdict)]};color:#fff;border-radius:.3em;"
        "padding:.1em .5em;font-size:.85em;font-weight:600;white-space:nowrap"
    )
    return f'<span style="{style}">{escape(verdict)}</span>'


def unfolding(title: str, text: str) -> str:
    """Preformatted text behind a title, or nothing if there is no text."""
    body = f'<pre style="white-space:pre-wrap">{escape(text)}</pre>'
    return f"<details><summary>{escape(title)}</summary>{body}</details>" if text else ""


def mathml(formula: Term | Chain | Claim | Sequent) -> str:
    """The formula as HTML. A line can break before each relation and each condition.

    >>> from boundkit.notation import parse_term
    >>> mathml(parse_term("alpha^2"))
    '<math displaystyle="true"><msup><mi>α</mi><mn>2</mn></msup></math>'
    """
    if isinstance(formula, Sequent):
        return f"<code>{escape(str(formula))}</code>"
    if isinstance(formula, Term):
        return _math(_side(formula))
    if isinstance(formula, Chain):
        first, *links = _chain(formula)
        return "<wbr>".join([_math(first), *(_math(f"<mrow></mrow>{link}") for link in links)])
    conditions = ["".join(_chain(chain)) for chain in formula.conditions]
    conditions += [f"{_name(name)}<mo>∈</mo><mi>ℤ</mi>" for name in formula.integers]
    listed = " ".join(_math(c + "<mo>,</mo>" * (c is not conditions[-1])) for c in conditions)
    return mathml(formula.relation) + (f" &ensp;for&nbsp; {listed}" if conditions else "")


def _math(body: str) -> str:
    return f'<math displaystyle="true">{body}</math>'


def _chain(chain: Chain) -> list[str]:
    links = zip(chain.relations, chain.terms[1:], strict=True)
    return [_side(chain.terms[0]), *(_operator(sign) + _side(term) for sign, term in links)]


def _side(term: Term) -> str:
    return _show(term)[0] if term.size <= MAX_PARTS else f"<mtext>{escape(str(term))}</mtext>"


def _operator(sign: str) -> str:
    return f"<mo>{escape(_SIGNS.get(sign, sign))}</mo>"


def _row(*parts: str) -> str:
    return f"<mrow>{''.join(parts)}</mrow>"


def _fenced(body: str, fences: str = "()") -> str:
    tall = any(tag in body for tag in ("<mfrac", "<munderover", "<msubsup"))
    left, right = (
        f'<mo stretchy="{str(tall).lower()}" lspace="0" rspace="0">{fence}</mo>' for fence in fences
    )
    return _row(left, body, right)


def _name(name: str) -> str:
    stem, _, subscript = name.partition("_")
    if stem and subscript.isalnum():
        return f"<msub>{_name(stem)}{_name(subscript)}</msub>"
    if name.isdigit():
        return f"<mn>{escape(name)}</mn>"
    return f"<mi>{escape(_LETTERS.get(name, name))}</mi>"


def _number(text: str) -> tuple[str, int]:
    if text.startswith("-"):
        return _row("<mo>−</mo>", _number(text[1:])[0]), SIGNED
    if "/" in text:
        return "<mfrac><mn>{}</mn><mn>{}</mn></mfrac>".format(*text.split("/")), POWER
    if "e" in text:
        digits, exponent = text.split("e")
        power = f"<msup><mn>10</mn>{_number(exponent)[0]}</msup>"
        return (
            (power, POWER)
            if digits == "1"
            else (_row(f"<mn>{digits}</mn><mo>·</mo>", power), PRODUCT)
        )
    return f"<mn>{text}</mn>", ATOM


def _within(term: Term, least: int) -> str:
    body, level = _show(term)
    return body if level >= least else _fenced(body)


def _product(first: Term, second: Term) -> tuple[str, int]:
    (left, left_level), (right, right_level) = _show(first), _show(second)
    if left_level in (SUM, BINDER) or (left_level == SIGNED and "<munderover" in left):
        left, left_level = _fenced(left), ATOM
    # Side by side, these would look like one number, a mixed fraction or a function's argument.
    text, bracketed = str(second), right_level < BINDER
    dot = str(first)[-1].isalpha() if bracketed or text[0] == "(" else text[0].isdigit()
    if bracketed:
        right, right_level = _fenced(right), ATOM
    return _row(left, "<mo>·</mo>" if dot else _THIN, right), min(left_level, right_level, PRODUCT)


def _binder(term: Term) -> tuple[str, int]:
    body = _within(term.args[0], BINDER)
    index, low, high = (_show(arg)[0] for arg in term.args[1:])
    if term.op == "integral":
        sign = f"<msubsup><mo>∫</mo>{low}{high}</msubsup>"
        return _row(sign, body, _THIN, '<mi mathvariant="normal">d</mi>', index), PRODUCT
    sign, start = "∑" if term.op == "sum" else "∏", _row(index, "<mo>=</mo>", low)
    return _row(f"<munderover><mo>{sign}</mo>{start}{high}</munderover>", body), BINDER


def _show(term: Term) -> tuple[str, int]:
    """One MathML element, and how tightly it holds together."""
    op, args = term.op, term.args
    if op == "num":
        return _number(str(term))
    if not args:
        return _name(_CONSTANTS.get(op, term.name)), ATOM
    if op == "neg":
        return _row("<mo>−</mo>", _within(args[0], BINDER)), SIGNED
    if op in ("add", "sub"):
        return _row(_show(args[0])[0], _operator(op), _within(args[1], BINDER)), SUM
    if op == "mul":
        return _product(*args)
    if op == "pow":
        return f"<msup>{_within(args[0], ATOM)}{_show(args[1])[0]}</msup>", POWER
    if op == "factorial":
        return _row(_within(args[0], ATOM), '<mo lspace="0">!</mo>'), POWER
    if op in BINDERS:
        return _binder(term)
    parts = [_show(arg)[0] for arg in args]
    if op == "div":
        return f"<mfrac>{''.join(parts)}</mfrac>", POWER
    if op == "binomial":
        return _fenced(f'<mfrac linethickness="0">{"".join(parts)}</mfrac>'), ATOM
    if op == "sqrt":
        return f"<msqrt>{parts[0]}</msqrt>", POWER
    if op in _FENCES:
        return _fenced(parts[0], _FENCES[op]), ATOM
    # Not an ATOM: log(x)² could be the logarithm of a square.
    return _row(_FUNCTIONS.get(op, f"<mi>{op}</mi>"), _fenced("<mo>,</mo>".join(parts))), POWER
