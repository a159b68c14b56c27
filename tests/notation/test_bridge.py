from decimal import Decimal
from fractions import Fraction

import pytest
import sympy as sp

from boundkit.errors import InputError
from boundkit.kernel.terms import UNARY
from boundkit.notation import parse, parse_term
from boundkit.notation.bridge import to_claim, to_conditions, to_sympy, to_term

x, y, k, n = sp.symbols("x y k n")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (x - 2 * y / 3, "x - 2*y/3"),
        (-x / y**2, "-x/y^2"),
        (x ** sp.Rational(-3, 2), "1/x^(3/2)"),
        (x**-y, "x^(-y)"),
        (sp.exp(x) * sp.pi + sp.E, "pi*exp(x) + e"),
        (sp.Min(x, y, 1), "min(min(1, x), y)"),
        (sp.Abs(x) + sp.ceiling(y), "abs(x) + ceil(y)"),
        (sp.Sum(1 / k**2, (k, 1, sp.oo)), "sum(1/k^2, k, 1, oo)"),
        (sp.Product(k, (k, 1, n)), "product(k, k, 1, n)"),
        (
            sp.Integral(x * y, (x, 0, y), (y, -sp.oo, 1)),
            "integral(integral(x*y, x, 0, y), y, -oo, 1)",
        ),
        (sp.digamma(x), "digamma(x)"),
        (sp.log(x, 2, evaluate=False), "log(x)/log(2)"),
        (sp.Mul(x, sp.Pow(x, -1), evaluate=False), "x/x"),
        (sp.Add(x, -x, evaluate=False), "-x + x"),
        (sp.Symbol(r"\delta") + sp.Symbol("x_{1}"), "delta + x_1"),
        (0.1 * x, "0.1*x"),
        (-2.5e-30, "-2.5e-30"),
        (sp.Float("0.12345678901234567890", 40), "0.1234567890123456789"),
        (sp.Float("1e-400"), "1e-400"),
        (Fraction(-1, 3), "-(1/3)"),
        (Decimal("0.25"), "0.25"),
    ],
)
def test_terms(expression, text):
    assert to_term(expression) is parse_term(text)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        (x * (1 / 3), "Rational"),
        (0.1 + 0.2, "looks rounded"),
        (float("nan"), "no meaning"),
        (sp.I * x, "no meaning"),
        (sp.Function("f")(x), "no meaning"),
        (sp.Piecewise((x, x > 0), (0, True)), "no meaning"),
        (sp.LambertW(x, -1), "no meaning"),
        (sp.zeta(x, 2, evaluate=False), "no meaning"),
        (sp.Integral(x, x), "both of its limits"),
        (x + sp.oo, "infinity"),
        (sp.Symbol("e"), "cannot be named"),
        (sp.Symbol("inf"), "cannot be named"),
        (sp.Symbol("a b"), "cannot be named"),
        (x + sp.Symbol("x", positive=True), "two different symbols"),
        ("x", "expected a SymPy expression"),
        (True, "expected a SymPy expression"),
    ],
)
def test_refused_terms(expression, words):
    with pytest.raises(InputError, match=words):
        to_term(expression)


@pytest.mark.parametrize(
    ("assumptions", "conditions"),
    [
        ({"real": True}, ""),
        ({"complex": True}, ""),
        ({"positive": True}, " for t > 0"),
        ({"nonpositive": True}, " for t <= 0"),
        ({"nonzero": True}, " for t != 0"),
        ({"positive": False}, " for t <= 0"),
        ({"integer": True, "nonnegative": True}, " for t >= 0, t integer"),
        ({"odd": True}, " for t != 0, t != 2*floor(t/2), t integer"),
    ],
)
def test_assumptions_become_conditions(assumptions, conditions):
    assert str(to_claim(sp.Symbol("t", **assumptions) < x)) == f"t < x{conditions}"


@pytest.mark.parametrize("assumption", ["prime", "rational", "irrational", "imaginary"])
def test_assumption_with_no_condition_is_refused(assumption):
    with pytest.raises(InputError, match="cannot be made a condition"):
        to_claim(sp.Eq(sp.Symbol("t", **{assumption: True}), x))


def test_an_index_gives_no_condition():
    i = sp.Symbol("i", positive=True, integer=True)
    assert to_claim(sp.Sum(i, (i, 1, 3)) < x).conditions == ()


@pytest.mark.parametrize(
    ("relation", "conditions", "text"),
    [
        (sp.Ne(x, 0), x > 1, "x != 0 for x > 1"),
        (sp.And(x < y, y <= 2, x > 0), (), "0 < x < y <= 2"),
        (sp.Implies(sp.And(x > 1, x < 2), x**2 > x), (), "x^2 > x for x > 1, x < 2"),
        (x > 0, sp.Contains(x, sp.Interval.open(0, sp.oo)), "x > 0 for 0 < x"),
        (
            n > 0,
            [sp.Contains(n, sp.Naturals), "n <= 5", n < sp.oo],
            "n > 0 for n >= 1, n <= 5, n integer",
        ),
    ],
)
def test_claims(relation, conditions, text):
    claim = to_claim(relation, conditions)
    assert (claim.relation, set(claim.conditions)) == (
        parse(text).relation,
        set(parse(text).conditions),
    )
    assert claim.integers == parse(text).integers


@pytest.mark.parametrize(
    ("relation", "conditions", "words"),
    [
        (sp.pi > 3, (), "evaluated to True"),
        (x == y, (), "evaluated to False"),
        (x > 0, x == 1, "evaluated to False"),
        (x > 0, x != 1, "evaluated to True"),
        (x > 0, sp.Or(x > 1, x < -1), "expected a relation"),
        (sp.And(x > 0, y > 1), (), "not one chain"),
        (x + 1, (), "expected a relation"),
    ],
)
def test_refused_claims(relation, conditions, words):
    with pytest.raises(InputError, match=words):
        to_claim(relation, conditions)


def test_conditions_alone_keep_assumptions():
    m = sp.Symbol("m", integer=True)
    assert to_conditions(m > x).integers == ("m",)


@pytest.mark.parametrize("function", UNARY)
def test_functions_go_there_and_back(function):
    others = {"log2": "log(x)/log(2)", "log10": "log(x)/log(10)", "E1": "expint(1, x)"}
    others["normcdf"] = "1 - erfc(x*sqrt(2)/2)/2"
    text = others.get(function, f"{function}(x)")
    assert to_term(to_sympy(parse_term(f"{function}(x)"))) is parse_term(text)


def test_to_sympy():
    p = sp.Symbol("p", positive=True)
    assert to_sympy(parse_term("sqrt(p^2) + 0.1"), {"p": p}) == p + sp.Rational(1, 10)
    assert to_sympy(parse_term("sum(abs(p), p, -1, 1)"), {"p": p}).doit() == 2
    assert to_sympy(parse("0 < p <= 1").relation, {"p": x}).subs(x, 2) is sp.false
