import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

from boundkit.errors import InputError, NeedsConstant
from boundkit.kernel.terms import MINUS_OO, OO, E, app, num, var
from boundkit.notation import parse, parse_conditions, parse_definition, parse_term

a, b, c, k, x = map(var, "abckx")


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("-x^2", -(x**2)),
        ("2^-x", num(2) ** -x),
        ("2^-x*a", num(2) ** -x * a),
        ("a^b^c", a ** (b**c)),
        ("a*(b+c)", a * (b + c)),
        ("a/b/c", a / b / c),
        ("a/b*c", a / b * c),
        ("a - b - c", a - b - c),
        ("-a*b", (-a) * b),
        ("x/x", x / x),
        ("-2", -num(2)),
        ("0.1", num(Fraction(1, 10))),
        ("2e-1", num(Fraction(1, 5))),
        ("e^x", E**x),
        ("log(x)^2", app("log", x) ** 2),
        ("gamma(gamma)", app("gamma", var("gamma"))),
        ("min(a, b, c)", app("min", app("min", a, b), c)),
        ("integral(x, x, -oo, oo)", app("integral", x, x, MINUS_OO, OO)),
        ("sum(x_k, k, 1, a)", app("sum", var("x_k"), k, 1, a)),
    ],
)
def test_plain_notation(text, term):
    assert parse_term(text) is term


@pytest.mark.parametrize(
    "name", ["E", "I", "Pi", "S", "lambda", "x1", "eps", "ab", "in", "real", "ln", "_t"]
)
def test_any_plain_name_is_a_variable(name):
    assert parse(f"{name}^x>0 for {name}>1").variables == tuple(sorted([name, "x"]))


def test_printed_claim_reads_back_although_a_name_looks_like_a_product():
    assert parse("a + b < ab").variables == ("a", "ab", "b")


def test_infinite_ends_are_no_conditions():
    assert str(parse("x > 0 for -oo < x < oo, 0 < a < oo")) == "x > 0 for 0 < a"
    assert str(parse("x > 0 for log(x) < oo")) == "x > 0 for log(x) = log(x)"


def test_conditions_alone():
    chains, integers = parse_conditions(r"$0 < \delta < 1$, $n \in \mathbb{Z}$")
    assert ([str(chain) for chain in chains], integers) == (["0 < delta < 1"], ("n",))
    with pytest.raises(InputError, match="implication"):
        parse_conditions("x > 0 => y > 0")


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("log(x) <~ sqrt(x) for x > 1", "log(x) <= C*sqrt(x) for x > 1, C > 0"),
        ("x² ≳ x + 1", "x^2 >= C*(x + 1) for C > 0"),
        (r"n \lesssim 2^n", "n <= C*2^n for C > 0"),
        ("x <= C", "x <= C"),
    ],
)
def test_up_to_a_constant(text, means):
    assert parse(text, constant="C") == parse(means)


@pytest.mark.parametrize(
    ("text", "words"),
    [("C <~ x", "rename"), ("a <~ b <~ c", "each link"), ("a < b for a <~ b", "cannot hide")],
)
def test_misused_constant(text, words):
    with pytest.raises(InputError, match=words):
        parse(text, constant="C")


def test_error_survives_pickling():
    with pytest.raises(NeedsConstant) as caught:
        parse("x <~ y")
    error = pickle.loads(pickle.dumps(caught.value.at("notes.bounds", 3)))
    assert type(error) is NeedsConstant
    assert str(error) == f"notes.bounds:3: {error.cause}\n  x <~ y\n    ^^"


def test_caret_is_under_the_fault_in_a_long_line_of_several():
    with pytest.raises(InputError) as caught:
        parse("1 +\n" + "x + " * 200 + "? + " + "x + " * 200 + "\x1b 1 > 0")
    line, carets = caught.value.excerpt.split("\n")
    assert line[carets.index("^")] == "?"
    assert len(line) < 110
    assert "\x1b" not in str(InputError("bad", text="x \x1b[2J"))


@pytest.mark.parametrize("text", ["", "  ", "$$", None, b"x > 0"])
def test_nothing_to_read(text):
    with pytest.raises(InputError, match=r"empty|expected text"):
        parse(text)


def let(*texts):
    definitions = {}
    for text in texts:
        definition = parse_definition(text, definitions=definitions)
        definitions[definition.name] = definition
    return definitions


@pytest.mark.parametrize(
    ("lets", "text", "means"),
    [
        (["f(a, b) = a - b"], "f(b, a)", "b - a"),
        (["c = 2*x", "f(t) = c + t"], "f(f(1))", "2*x + (2*x + 1)"),
        (["c = 2*x", "f(x) = c + x"], "f(1)", "2*x + 1"),
        (["f(t) = t + a", "g(a) = f(a)"], "g(1)", "1 + a"),
        (["f(n) = sum(k*n, k, 1, n)"], "f(k)", "sum(k_1*k, k_1, 1, k)"),
        (["f(t) = t + k"], "sum(f(k), k, 1, 3)", "sum(k_1 + k, k_1, 1, 3)"),
        (["c = k"], "sum(c*k, k, 1, 3)", "sum(k*k_1, k_1, 1, 3)"),
        (["k = 3"], "sum(k, k, 1, k)", "sum(k, k, 1, 3)"),
        (["f(t) = t + a", "a = 3"], "f(a)", "3 + a"),
        (
            [r"$\mathrm{kl}(p \| q) := p/q$"],
            r"\operatorname{kl}(a \,\|\, b) + kl(1, 2)",
            "a/b + 1/2",
        ),
        ([r"\psi_1(x) = 2x", "lg(x) = log2(x)"], r"\psi_1^2(y) \lg(y)", "(2*y)^2*log2(y)"),
    ],
)
def test_definitions_capture_nothing(lets, text, means):
    assert parse_term(text, definitions=let(*lets)) is parse_term(means)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("f(x) = f(x - 1)", "unknown function f"),
        ("c = c + 1", "by itself"),
        ("f(x, x) = x", "twice"),
        ("log(x) = x", "already has a meaning"),
        ("e = 3", "already has a meaning"),
        ("f(x) < x", "expected ="),
        ("c = oo", "infinity"),
    ],
)
def test_bad_definition(text, words):
    with pytest.raises(InputError, match=words):
        parse_definition(text)


@pytest.mark.parametrize(
    ("text", "words"), [("f(1) > 0", "2 arguments"), ("f > 0", "arguments of f")]
)
def test_bad_use_of_a_definition(text, words):
    with pytest.raises(InputError, match=words):
        parse(text, definitions=let("f(a, b) = a"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(" * 20_000 + "x" + ")" * 20_000 + " > 0", "nested more than 80"),
        ("-" * 20_000 + "x > 0", "nested more than 80"),
        ("x^" * 20_000 + "x > 0", "nested more than 80"),
        (r"\log" * 20_000 + " x > 0", "nested more than 80"),
        (r"\sqrt" * 20_000 + " x > 0", "nested more than 80"),
        ("√" * 20_000 + "x > 0", "nested more than 80"),
        ("|" * 20_000 + "x > 0", "nested more than 80"),
        ("x" + "^{x" * 2_000 + "}_1" * 2_000 + r"\ge 0", "nested more than 80"),
        ("(" * 9 + "x" + ("+x" * 30 + ")") * 9 + " > 0", "200 operations deep"),
        ("x" + " // 2" * 5_000 + " > 0", "200 operations deep"),
        ("x + " * 60_000 + "x > 0", "limit is 200,000"),
        ("x" + "_a" * 9_000 + " ≥ 0", "500 characters"),
        ("x > 0 for " + "x > 1, " * 2_000 + "x > 2", "1,000 conditions"),
        ("1e999999999 > 0", "10,000 digits"),
        ("9" * 20_000 + " > 0", "10,000 digits"),
    ],
    ids=lambda text: text[:20],
)
def test_limits(text, words):
    with pytest.raises(InputError, match=words):
        parse(text)


def test_definitions_cannot_explode():
    with pytest.raises(InputError, match="100,000 parts"):
        let("f0(x) = x*x", *(f"f{n + 1}(x) = f{n}(f{n}(x))" for n in range(8)))


def test_large_input_within_the_limits():
    assert parse_term("(" * 80 + "x" + ")" * 80) is x
    assert parse_term("exp(" * 80 + "x" + ")" * 80).depth == 81
    assert parse_term("1" + "0" * 9_000).value == 10**9_000
    assert parse_term("9^9^9^9").size == 7


def test_long_runs_keep_their_value():
    def value(term):
        if term.op == "num":
            return term.value
        left, right = map(value, term.args)
        return {"add": left + right, "sub": left - right, "mul": left * right}.get(
            term.op, left / (right or 1)
        )

    alternating = parse_term("0" + "".join(f"{'-+'[n % 2]}{n}" for n in range(1, 5_000)))
    assert (alternating.depth < 20, value(alternating)) == (True, 2_500)
    assert value(parse_term("1" + "".join(f"*{n + 1}/{n}" for n in range(1, 300)))) == 300


def test_parsing_does_not_import_sympy():
    code = "import sys, boundkit.notation as s; s.parse('x > 0'); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
