from xml.etree import ElementTree

import pytest

from boundkit.kernel.terms import ARITY, BINDERS, app, var
from boundkit.notation import parse, parse_sequent, parse_term
from boundkit.notation.fragments import mathml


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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "inner(x, A*y) <= norm(x, 1)*frobenius(transpose(A)) "
            "for x, y: vector(d), A: matrix(d, d)",
            "⟨x,Ay⟩ ≤sub[‖x‖;1]sub[‖sup[A;⊤]‖;F] x,y∈sup[ℝ;d], A∈sup[ℝ;d×d]",
        ),
        (
            "max(a(i) for i in 1..n) >= 0 for a: sequence, all(0 <= a(i) <= 1 for i in 1..n)",
            "under[max;i∈{1,…,n}]sub[a;i] ≥0 a: sequence in ℝ, ∀i∈{1,…,n}:0≤sub[a;i]≤1",
        ),
        ("E(X | Y) <= P(X > 0) for X, Y: random real", "𝔼[X∣Y] ≤ℙ(X>0) X,Y∈ℝ random "),
        (
            "diff(f, x) >= 0 for f: real -> real, f increasing",
            "sup[f;′](x) ≥0 f:ℝ→ℝ, f increasing ",
        ),
        ("limit(t as t -> 0 if t > 0) = 0", "under[lim;t→0,t>0]t =0"),
        ("n = O(n^2) as n -> oo", "n=O(sup[n;2]) as n→∞"),
    ],
)
def test_claims_about_objects(text, expected):
    page = mathml(parse_sequent(text)).replace("<wbr>", "").replace("&ensp;for&nbsp;", "")
    pieces = ElementTree.fromstring(f"<p>{page}</p>")
    assert " ".join(map(shape, pieces)).replace("\u00a0", " ") == expected
