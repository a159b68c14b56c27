from xml.etree import ElementTree

import pytest

from boundkit.kernel.terms import ARITY, BINDERS, app, var
from boundkit.notation import parse, parse_term
from boundkit.notation.typeset import mathml


def shape(element):
    """MathML in a line: rows are flattened, and other layouts written as calls."""
    parts = [shape(child) for child in element]
    if element.tag in ("math", "mrow") or not parts:
        return (element.text or "") + "".join(parts)
    assert len(parts) == {"msqrt": 1, "msubsup": 3, "munderover": 3}.get(element.tag, 2)
    return f"{element.tag[1:]}[{';'.join(parts)}]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a - (b - c)", "a−(b−c)"),
        ("(-x)^2", "sup[(−x);2]"),
        ("-x^2", "−sup[x;2]"),
        ("(x^2)^3", "sup[(sup[x;2]);3]"),
        ("2*3", "2·3"),
        ("2*(1/3)", "2·frac[1;3]"),
        ("f*(x + 1)", "f·(x+1)"),
        ("2*(x + 1)*y", "2(x+1)y"),
        ("x*(-y)", "x·(−y)"),
        ("log(x)^2", "sup[(log(x));2]"),
        ("factorial(n + 1)", "(n+1)!"),
        ("2.5e-9*delta_1", "2.5·sup[10;−9]sub[δ;1]"),
        ("sum(k + 1, k, 1, n)*2", "(underover[∑;k=1;n](k+1))·2"),
        ("integral(abs(t), t, 0, oo)", "subsup[∫;0;∞]|t|dt"),
    ],
)
def test_brackets_and_dots_keep_the_meaning(text, expected):
    assert shape(ElementTree.fromstring(mathml(parse_term(text)))) == expected


@pytest.mark.parametrize("op", ARITY)
def test_every_operation_is_well_formed(op):
    x, k = var("x") + 1, var("k")
    term = app(op, *([x, k, x, x] if op in BINDERS else [x] * ARITY[op]))
    assert shape(ElementTree.fromstring(mathml(term)))


def test_a_claim_shows_its_relations_and_all_its_conditions():
    page = mathml(parse("x < 1 <= n for x < 0, n > 0, n integer"))
    assert (page.count("&lt;"), page.count("≤"), page.count("<mo>,</mo>")) == (2, 1, 2)
    assert "ℤ" in page
