"""Pieces of HTML for notebooks and reports. Formulas are MathML, which needs no script."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import Term
from boundkit.notation.markup.objects import sequent_parts
from boundkit.notation.markup.terms import ScalarTypesetter, letter, operator
from boundkit.objects.nodes import Sequent

MAX_PARTS = 2000  # a larger term is shown as text

_COLOURS = {"good": "#1a7f37", "bad": "#cf222e", "open": "#9a6700", "plain": "#59636e"}
_TONES = {
    **dict.fromkeys(("proved", "valid"), "good"),
    **dict.fromkeys(("refuted", "undefined", "vacuous", "test failed", "error", "invalid"), "bad"),
    **dict.fromkeys(("unknown", "unproved", "erratum", "needs assumptions", "out of time"), "open"),
    "suspect": "bad",
    "holds if": "open",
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
    if isinstance(formula, Term):
        return _math(_side(formula))
    if isinstance(formula, Sequent):
        if sum(term.size for term in (*formula.conclusions, *formula.hypotheses)) > MAX_PARTS:
            return f"<code>{escape(str(formula))}</code>"
        return _claim(*sequent_parts(formula))
    if isinstance(formula, Chain):
        return _claim(_chain(formula), [])
    conditions = ["".join(_chain(chain)) for chain in formula.conditions]
    conditions += [f"{letter(name)}<mo>∈</mo><mi>ℤ</mi>" for name in formula.integers]
    return _claim(_chain(formula.relation), conditions)


def _claim(links: Sequence[str], conditions: Sequence[str]) -> str:
    first, *later = links
    relation = "<wbr>".join([_math(first), *(_math(f"<mrow></mrow>{link}") for link in later)])
    if not conditions:
        return relation
    listed = [*(f"{condition}<mo>,</mo>" for condition in conditions[:-1]), conditions[-1]]
    return f"{relation} &ensp;for&nbsp; {' '.join(map(_math, listed))}"


def _math(body: str) -> str:
    return f'<math displaystyle="true">{body}</math>'


def _chain(chain: Chain) -> list[str]:
    links = zip(chain.relations, chain.terms[1:], strict=True)
    return [_side(chain.terms[0]), *(operator(sign) + _side(term) for sign, term in links)]


def _side(term: Term) -> str:
    if term.size > MAX_PARTS:
        return f"<mtext>{escape(str(term))}</mtext>"
    return ScalarTypesetter().show(term)[0]
