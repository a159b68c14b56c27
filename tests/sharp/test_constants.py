import json
from fractions import Fraction

import pytest
import sympy as sp

import boundkit
from boundkit import InputError
from boundkit.notation import parse, parse_term
from boundkit.notation.bridge import to_sympy
from boundkit.sharp import best, slack
from boundkit.sharp.bracket import Bracket
from boundkit.sharp.budget import Budget
from boundkit.sharp.family import Family

SIGMA = "sqrt(alpha*(1-alpha))/(1+sqrt(alpha*(1-alpha)))"


def value(text):
    return to_sympy(parse_term(text))


@pytest.mark.parametrize(
    ("claim", "side", "exact"),
    [
        ("log(x) <= C*sqrt(x) for x > 0", "least", "2/e"),
        ("x + 1/x >= C for x > 0", "greatest", "2"),
        ("x*(x - 1) >= C", "greatest", "-1/4"),
        ("cosh(a) <= exp(C*a^2)", "least", "1/2"),
        (f"{SIGMA} >= 0.2 for C <= alpha <= 0.5", "least", "(2 - sqrt(3))/4"),
        ("(B^2-1)*(0.04-u^2) >= B^2/C for B > 2, 0 < u <= 0.1, C > 0", "least", "400/9"),
        ("(a + b)^2 <~ a^2 + b^2", "least", "2"),
    ],
)
def test_each_kind_of_constant_is_bracketed_and_named(claim, side, exact):
    found = best(claim, "C")
    assert (found.status, found.side, found.exact, found.sharp) == ("found", side, exact, True)
    gap = (value(found.holds_at) - value(found.fails_at)) * (1 if side == "least" else -1)
    assert 0 < gap <= 1e-6 * abs(value(exact))


def test_every_statement_has_a_certificate_about_the_claim_at_that_value():
    found = best("x^3 <= C*x for 0 <= x <= 3", "C")
    data = json.loads(json.dumps(found.to_dict()))
    proof, refutation = (
        boundkit.recheck(data[key]["certificate"]) for key in ("proof", "refutation")
    )
    assert (proof.verdict, str(proof.claim)) == ("proved", "x^3 <= 9*x for 0 <= x <= 3")
    assert (refutation.verdict, f"{found.fails_at}*x" in str(refutation.claim)) == ("refuted", True)
    lemmas = [boundkit.recheck(lemma["certificate"]) for lemma in data["lemmas"]]
    assert {lemma.verdict for lemma in lemmas} == {"proved"}
    assert "C >= 9 for 3^3 <= C*3" in [str(lemma.claim) for lemma in lemmas]


@pytest.mark.parametrize(
    ("claim", "exact"),
    [
        ("exp(-x) >= C for 0 <= x <= 1000", "exp(-1000)"),
        ("tanh(x) <= C for 0 <= x <= 50", "tanh(50)"),
        ("1 - 2^(-n) <= C for 1 <= n <= 128, n integer", "1 - 2^(-128)"),
    ],
)
def test_a_value_very_near_a_simple_one_is_not_taken_for_it(claim, exact):
    found = best(claim, "C")
    assert value(found.exact) == value(exact)


def test_a_closed_form_that_is_only_close_is_not_called_exact():
    found = best("exp(-x) >= C for 0 <= x < 1000", "C")
    assert (found.status, found.holds_at, found.exact) == ("found", "0", None)
    assert "the best C is between 0 and " in str(found)
    assert found.extreme.startswith("apparently ")


def test_a_constant_with_no_closed_form_is_not_called_exact():
    found = best("x^5 <= x + 1 for 0 <= x <= C", "C", tolerance=1e-10)
    assert (found.status, found.exact) == ("found", None)
    assert value(found.holds_at) < 1.1673039782614187 < value(found.fails_at)
    assert value(found.fails_at) - value(found.holds_at) < 1.2e-10


def test_a_closed_form_at_which_the_claim_fails_is_not_called_exact():
    found = best("x*(1 - x) < C", "C")
    assert (found.status, found.exact, found.fails_at) == ("found", None, "1/4")


def test_an_integer_threshold_lies_between_neighbours():
    found = best("n^2 >= 50*n + 7 for n >= N, n integer, N integer", "N")
    assert (found.holds_at, found.fails_at, found.sharp) == ("51", "50", True)


def test_a_best_constant_of_zero_is_bracketed_absolutely():
    found = best("x^2 >= C", "C")
    assert (found.status, found.holds_at) == ("found", "0")
    assert 0 < value(found.fails_at) <= 1e-6


def test_a_claim_that_is_not_monotone_in_the_constant_is_not_called_sharp():
    found = best("(C - 2)*(C - 3) >= -x^2", "C")  # values up to 2 work too
    assert (found.status, found.holds_at, found.sharp) == ("found", "3", False)
    assert "not shown to be monotone" in str(found)


@pytest.mark.parametrize(
    "claim", ["x^2 <= C*x for x >= 0", "x^2 >~ x for 0 < x < 1", "1 <~ x for x >= 0"]
)
def test_it_is_proved_that_no_constant_works(claim):
    found = best(claim, "C")
    assert (found.status, found.holds_at, bool(found)) == ("none", None, False)
    assert found.refutation.verdict == "refuted"
    assert all(boundkit.recheck(lemma.certificate) for lemma in found.lemmas)


@pytest.mark.parametrize(
    ("claim", "verdict", "fails_at"),
    [
        ("x <= C for 0 <= x <= 1, C <= 1/2", "refuted", "0.5"),
        ("x <= C for x < 0, x > 1", "vacuous", None),
        ("log(x) <= C*x", "undefined", "1e12"),
    ],
)
def test_other_causes_for_which_no_constant_works(claim, verdict, fails_at):
    found = best(claim, "C")
    assert (found.status, found.refutation.verdict, found.fails_at) == ("none", verdict, fails_at)


def test_a_constant_that_can_mend_an_undefined_claim_is_found():
    assert best("sqrt(x + C) >= 0 for x >= -3", "C").exact == "3"


def test_a_constant_beyond_the_search_is_not_said_not_to_exist():
    found = best("min(x, 10^200) <= C", "C", timeout=10)
    assert found.status != "none"
    assert found.holds_at is None or value(found.holds_at) >= 10**200


def test_when_every_value_works_that_is_proved():
    found = best("-x^2 <~ x^2")
    assert (found.status, found.fails_at, found.sharp) == ("found", None, False)
    assert "every C allowed is proved to work" in str(found)


def test_it_takes_a_few_verdicts_not_a_bisection():
    bracket = Bracket(Family(parse("x^5 - x >= C for x >= 0"), "C"), Budget(30), Fraction(1, 10**6))
    bracket.close(None)
    assert bracket.tight
    assert len(bracket.trials) <= 4


def test_running_out_of_time_gives_unknown_which_is_no_boolean():
    found = best("log(x) <= C*sqrt(x) for x > 0", "C", timeout=0.001)
    assert (found.status, found.holds_at, found.fails_at) == ("unknown", None, None)
    with pytest.raises(TypeError, match="unknown"):
        bool(found)


def test_sympy_relations_and_symbols_are_taken():
    x, k = sp.Symbol("x", positive=True), sp.Symbol("k")
    assert best(x + 4 / x >= k, k).exact == "4"


def test_it_prints_as_text_and_as_a_page():
    found = best("x*(1 - x) <= C", "C")
    assert str(found).splitlines()[:2] == [
        "found: x*(1 - x) <= C",
        "  the least C is 1/4, and is sharp",
    ]
    assert "reached at x = 1/2" in found._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("x <= C", "K"), {}, "K does not occur in the claim: its names are C, x"),
        (("x <= 1 for C > 0", "C"), {}, "does not depend on C"),
        (("x <= e", "e"), {}, "must be a variable's name"),
        (("x <= C", 3), {}, "must be a variable's name"),
        (("x <= C", "C"), {"tolerance": 0}, "tolerance"),
        (("x <= C", "C"), {"tolerance": float("nan")}, "tolerance"),
        (("x <= C", "C"), {"timeout": -1}, "timeout"),
    ],
)
def test_bad_input_is_explained(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        best(*arguments, **options)


@pytest.mark.parametrize(
    ("literal", "side", "exact"),
    [("3#1", "greatest", "9"), ("3#2", "least", "1"), ("1/3", "greatest", "1")],
)
def test_slack_moves_the_number_chosen(literal, side, exact):
    found = slack("3*x <= 3 for 0 <= x <= 1/3", literal)
    assert (found.side, found.exact) == (side, exact)


@pytest.mark.parametrize(
    ("literal", "cause"),
    [
        ("7", "7 does not occur in the claim: its numbers are 3, 0, 1"),
        ("3", r"3 occurs 2 times, so say which: 3#1 is in 3\*x"),
        ("1#2", "1 occurs once"),
        ("x", "expected a number"),
        ("3#x", "expected a number"),
    ],
)
def test_slack_explains_a_bad_choice(literal, cause):
    with pytest.raises(InputError, match=cause):
        slack("3*x <= 3 for 0 <= x <= 1", literal)
