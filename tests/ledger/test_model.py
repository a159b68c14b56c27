import inspect

import pytest
import sympy

from boundkit import Ledger


def last_claim(ledger, claim, *conditions, **options):
    ledger.claim("step", claim, *conditions, **options)
    return str(ledger.steps[-1].claim)


def test_a_step_is_placed_at_the_line_that_wrote_it():
    ledger, line = Ledger(), inspect.currentframe().f_lineno
    ledger.claim("good", "1 < 2")
    ledger.claim("bad", "1 <")
    assert [(s.kind, s.file, s.line - line) for s in ledger.steps] == [
        ("claim", __file__, 1),
        ("error", __file__, 2),
    ]


def test_an_assumption_joins_through_shared_variables_only():
    ledger = Ledger()
    ledger.assume("c > 0, z > 0", "b > c", "a > b", "c integer, k integer")
    assert last_claim(ledger, "a > 1") == "a > 1 for c > 0, b > c, a > b, c integer"
    assert last_claim(ledger, "w > 0", "w > z") == "w > 0 for w > z, z > 0"
    assert last_claim(ledger, "sum(z, z, 1, 3) > 0") == "sum(z, z, 1, 3) > 0"


def test_an_assumption_ends_with_its_section_unless_it_came_before_any():
    ledger = Ledger()
    assert last_claim(ledger, "x > y") == "x > y"
    ledger.assume("x > 0")
    ledger.section("One")
    ledger.assume("y < 0, y integer")
    assert last_claim(ledger, "x > y") == "x > y for x > 0, y < 0, y integer"
    ledger.section("Two")
    assert last_claim(ledger, "x > y") == "x > y for x > 0"


def test_sympy_and_text_share_their_variables():
    x, ledger = sympy.Symbol("x", positive=True), Ledger()
    ledger.let("top = 3")
    ledger.assume(x < 5)
    assert last_claim(ledger, x**2 < 25, "x < top") == "x^2 < 25 for x > 0, x < 3, x < 5"


def test_the_implied_constant_takes_a_free_name_and_no_assumption():
    ledger = Ledger()
    ledger.assume("C > 5")
    assert last_claim(ledger, "x <~ x^2 + 1") == "x <= C*(x^2 + 1) for C > 0"
    assert last_claim(ledger, "C <~ C^2") == "C <= C_1*C^2 for C_1 > 0, C > 5"
    assert ledger.steps[-1].constant == "C_1"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda ledger: ledger.claim("", "1 < 2"), "a step's name"),
        (lambda ledger: ledger.claim("a", 1 < 2), "evaluated to True"),
        (lambda ledger: ledger.claim("a", "x > 0", find="C"), "C does not occur"),
        (lambda ledger: ledger.argue("a", "words", uses=[3]), "expected text"),
        (lambda ledger: ledger.test("a", 0.5), "a function"),
        (lambda ledger: ledger.let(None), "expected text"),
    ],
)
def test_bad_input_becomes_one_error_step(call, cause):
    ledger = Ledger()
    call(ledger)
    (step,) = ledger.steps
    assert step.kind == "error"
    assert cause in step.text
