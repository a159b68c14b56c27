import hashlib
import json
from pathlib import Path
from typing import get_type_hints

import pytest
import z3

from boundkit.kernel import certificate as module
from boundkit.kernel import encoding
from boundkit.kernel.certificate import Statement, obligations, read, replay, write
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.errors import Rejected
from boundkit.kernel.facts import FACTS
from boundkit.kernel.goals import FALSE, Goal, Prop
from boundkit.kernel.rules import RULES, Step
from boundkit.kernel.terms import ONE, OO, ZERO, num, var
from boundkit.kernel.work import OutOfWork, work_limit
from boundkit.notation import parse

FOLDER = Path(__file__).parent / "certificates"
# These files are of released formats. Never write them anew: every later version must accept them.
FIXTURES = {
    "bernstein": ("proved", "a^3 + b^3 + 1 >= 3*a*b for a >= 0, b >= 0"),
    "bisection": ("proved", "sin(x) + x*exp(-x) > 0.08 for 0.1 <= x <= 3.1"),
    "compound": ("proved", "(1 + 1/x)^x < e for x > 0"),
    "compute": ("proved", "sum(1/k, k, 1, 30) = 9304682830147/2329089562800"),
    "strictly": ("proved", "integral(sin(t)^n, t, 0, pi) > 0 for n >= 0"),
    "substitution": ("proved", "integral(1/sqrt(1 - t^3), t, 0, 1) < 1.41"),
    "piecewise": ("proved", "integral(floor(t), t, 0, 3) < 3.1"),
    "divergent": ("undefined", "sum(1/k, k, 1, oo) > 0"),
    "induction": ("proved", "product(1 + 1/k^2, k, 1, n) >= 1 for n >= 1, n integer"),
    "inside": ("proved", "x > 0 for sum(log(x), k, 1, n) >= 0, n >= 1"),
    "lhopital": ("proved", "(exp(x) - 1)/x > 0.5 for 0 < x < 1"),
    "logarithm": ("proved", "product(i, i, 1, n) = exp(sum(log(i), i, 1, n)) for n integer"),
    "products": ("proved", "x + 1/x >= 2*sqrt(y) for x > 0, 0 <= y <= 1"),
    "refuted": ("refuted", "log(1 + x) >= x - x^2 for x >= -0.9"),
    "reindex": ("proved", "sum(1/i, i, 1, n) = sum(1/(i + 1), i, 1 - 1, n - 1) for n integer"),
    "reversed": ("proved", "integral(exp(-t^2), t, 0, x) <= 0 for x <= 0"),
    "roots": ("proved", "x^6 - 3*x^2 + x + 3.1 > 0"),
    "rounding": ("proved", "m*(m - 3) >= -2 for m integer"),
    "series": ("proved", "sum(1/k^2, k, 1, oo) < 1.65"),
    "squeeze": ("proved", "sqrt(x)*log(x) < 1 for 0 < x < 0.1"),
    "stirling": ("proved", "factorial(n) >= (n/e)^n for n >= 1, n integer"),
    "taylor": ("proved", "sin(x + y) > x*z for 0.5 <= x <= 1, 0 <= y <= 1, 0 <= z <= 0.8"),
    "termwise": ("proved", "integral(exp(t) - 1 - t, t, 0, x) >= 0 for x >= 0"),
    "triangle": ("proved", "abs(x) + abs(y) >= abs(x + y)"),
    "undefined": ("undefined", "sqrt(x - 1e-30) >= 0 for x >= 0"),
    "vacuous": ("vacuous", "x > 5 for exp(x) < x"),
}
x = var("x")


def load(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def rejected(certificate, why):
    with pytest.raises(Rejected, match=why):
        replay(certificate)


@pytest.mark.parametrize("name", FIXTURES)
def test_a_stored_certificate_is_still_read(name):
    theorem = replay(load(name))
    assert (theorem.verdict, str(theorem.claim)) == FIXTURES[name]
    again = json.loads(json.dumps(write(*read(load(name)))))
    assert (again["format"], read(again)[0]) == (load(name)["format"], theorem.statement)


def test_the_fixtures_use_every_rule():
    assert {step["rule"] for name in FIXTURES for step in load(name)["steps"]} == set(RULES)


def test_the_manual_lists_every_rule_with_its_arguments():
    manual = (Path(__file__).parents[2] / "docs" / "soundness.md").read_text(encoding="utf-8")
    for name, rule in RULES.items():
        arguments = [k for k in get_type_hints(rule) if k not in ("goal", "return")]
        assert f"`{name}({', '.join(arguments)})`" in manual
    assert all(fact.source in manual for fact in FACTS.values())


def test_the_facts_of_format_1_are_unchanged():
    """A certificate must state a fact exactly, under its name."""
    names = (Path(__file__).parent / "certificates" / "facts.txt").read_text("utf-8").splitlines()
    text = "\n".join(f"{name}: {FACTS[name].goal}" for name in names)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "3bfbc53d67616e1b"


@pytest.mark.parametrize("version", [(4, 13, 0, 0), (4, 15, 3, 0), (3, 99, 9, 0)])
def test_an_old_z3_is_not_believed(monkeypatch, version):
    monkeypatch.setattr(z3, "get_version", lambda: version)
    rejected(load("triangle"), "is not trusted; install z3-solver 4.15.4 or later")


def test_a_theorem_names_what_it_trusts():
    assert replay(load("bisection")).trusted == ("Arb",)
    assert {"Z3", f"Z3 version: {z3.get_version_string()}"} < set(replay(load("triangle")).trusted)
    assert replay(load("bernstein")).trusted == ("Arb",)
    assert replay(load("products")).trusted == ("Arb", "the laws of the functions")
    assert any("Stirling" in name for name in replay(load("stirling")).trusted)


@pytest.mark.parametrize(
    ("name", "neighbour"),
    [
        ("bisection", "sin(x) + x*exp(-x) > 0.08 for 0 <= x <= 3.1"),
        ("compound", "(1 + 1/x)^x < e for x != 0"),
        ("compound", "(1 + 1/x)^x < e < 2.7 for x > 0"),
        ("series", "sum(1/k^2, k, 1, oo) < 1.64"),
        ("stirling", "factorial(n) >= (n/e)^n for n integer"),
        ("triangle", "abs(x) + abs(y) > abs(x + y)"),
        ("refuted", "log(1 + x) >= x - x^2 for x >= -0.5"),
        ("refuted", "log(1 + x) <= x - x^2 for x >= -0.9"),
        ("refuted", "log(1 + x) >= x - x^2 >= log(x) for x >= -0.9"),
        ("undefined", "sqrt(x - 1e-30) >= 0 for x >= 1"),
        ("undefined", "x >= 0 for x >= 0"),
        ("vacuous", "x > 5 for exp(x) < x + 2"),
    ],
)
def test_a_proof_does_not_serve_a_claim_with_another_verdict(name, neighbour):
    statement, steps = read(load(name))
    rejected(write(statement._replace(claim=parse(neighbour)), steps), "^the claim")


def test_steps_cannot_be_dropped_or_reordered():
    statement, steps = read(load("vacuous"))
    rejected(write(statement, steps[::-1]), "nothing shows")
    rejected(write(statement, steps[1:]), "nothing shows")
    rejected(write(statement, steps[:-1]), "nothing shows")


def test_steps_cannot_rest_on_each_other():
    first, second = (Goal(frozenset(), Prop(">", t)) for t in (x, x + 0))
    circle = [
        (a, Step("have", {"props": (b.prop,)})) for a, b in ((first, second), (second, first))
    ]
    rejected(write(Statement(parse("x > 0"), "proved", {"x": ONE}), circle * 2), "^step 1")


@pytest.mark.parametrize(
    ("claim", "verdict", "witness", "link", "subterm", "why"),
    [
        ("1 > 0 for x^2 < 0", "proved", {"x": ONE}, None, None, "nothing shows"),
        ("1 > 0 for n integer", "proved", {"n": ONE / 2}, None, None, "nothing shows"),
        ("sum(x, k, 1, 0) >= 0", "proved", {"x": ONE / 0}, None, None, "nothing shows that 1/0"),
        ("x^2 >= 0", "proved", {}, None, None, "exactly the variables"),
        ("x^2 >= 0", "proved", {"x": x}, None, None, "constant"),
        ("1 > 0", "proved", {}, 0, None, "only a refutation"),
        ("1 > 0", "proved", {}, None, ONE, "no subterm"),
        ("1 > 0", "true", {}, None, None, "not one that"),
        ("1 > 0", "vacuous", {}, None, None, "nothing shows"),
        ("1 > 0 for 0 > 1", "vacuous", {"x": ONE}, None, None, "no admissible point"),
        ("1 > 0 > 1", "refuted", {}, 0, None, "nothing shows"),
        ("1 > 0 > 1", "refuted", {}, -1, None, "not one that"),
        ("1 > 0", "undefined", {}, None, ONE, "nothing shows"),
        ("1 > 0", "undefined", {}, None, None, "not one that"),
        ("1 > 0", "undefined", {}, None, ONE / 0, "not in the claim"),
        ("sum(1/0, k, 1, 0) = 0", "undefined", {}, None, ONE / 0, "not in the claim"),
        ("sum(2^-k, k, 0, oo) = 2", "undefined", {}, None, OO, "not one that"),
    ],
)
def test_a_verdict_needs_its_evidence(claim, verdict, witness, link, subterm, why):
    rejected(write(Statement(parse(claim), verdict, witness, link, subterm), []), why)


def test_infinity_in_a_condition_does_not_make_a_claim_vacuous():
    claim = Claim(Chain((x, ZERO), (">",)), (Chain((x, OO), ("<",)),))
    statement = Statement(claim, "vacuous", {})
    [goal] = obligations(statement)
    given = Goal(frozenset([Prop("defined", OO)]), FALSE)
    steps = [(given, Step("cases", {"term": OO})), (goal, Step("cases", {"term": OO - x}))]
    rejected(write(statement, steps), "oo can only be")


@pytest.mark.parametrize("term", [var("π"), var("\N{CYRILLIC SMALL LETTER IE}"), var("inf")])
def test_a_claim_must_read_as_what_it_means(term):
    """With a variable that looks like pi, `pi > 3` would be refuted at pi = 0."""
    claim = Claim(Chain((term, num(3)), (">",)))
    witness = dict.fromkeys(term.free, num(2))
    rejected(write(Statement(claim, "refuted", witness, 0), []), "not in the notation")


def _doubling(count):
    return [["var", "x"], *(["add", row, row] for row in range(count))]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"format": 3}, "only formats 1 and 2"),
        ({"format": True}, "only formats 1 and 2"),
        ({"steps": [{"rule": "rounding", "with": {}}]}, "format 1 has no rule"),
        ({"terms": {}}, "unusable"),
        ({"terms": [["neg", 0]]}, "not in the table"),
        ({"terms": [["var", "x"], ["neg", -1]]}, "not in the table"),
        ({"terms": [["num", "1e999999999"]]}, "malformed or too long"),
        ({"terms": [["num", "9" * 100_001]]}, "malformed or too long"),
        ({"terms": [["num", 0.5]]}, "str was expected"),
        ({"terms": _doubling(40)}, "too large"),
        ({"terms": [["var", "x"], *(["neg", row] for row in range(700))]}, "too large"),
        ({"witness": []}, "in `witness`: a table of names"),
        ({"claim": [[[3, 4], ">"], [], []]}, "list was expected"),
        ({"claim": [[[3, 4], [">"]], [], ["x > 0, y"]]}, "cannot name"),
        ({"steps": {}}, "list was expected"),
        ({"steps": [{"rule": "sorry", "with": {}}]}, "in step 1: there is no rule"),
        ({"steps": [{"rule": "continuous", "with": {"really": True}}]}, "other arguments"),
        ({"steps": [{"rule": "continuous", "with": {}, "goal": [[], ["<", 0]]}]}, "no such kind"),
    ],
    ids=lambda v: str(v)[:30],
)
def test_malformed_data_is_rejected(change, why):
    rejected(load("undefined") | change, why)


@pytest.mark.parametrize("data", [None, [], "format", {}, ["format"]])
def test_what_is_no_certificate_is_rejected(data):
    rejected(data, "no certificate")


def test_the_numbers_of_steps_and_terms_are_limited(monkeypatch):
    monkeypatch.setattr(module, "MAX_STEPS", 3)
    rejected(load("vacuous"), "too many steps")
    monkeypatch.setattr(encoding, "MAX_ROWS", 3)
    rejected(load("vacuous"), "unusable")


def test_a_subgoal_too_long_to_print_is_not_printed():
    huge = x
    for _ in range(20):
        huge += huge
    step = Step("use", {"lemma": Goal(frozenset(), Prop("defined", huge)), "values": {"x": huge}})
    steps = [(Goal(frozenset(), FALSE), step)]
    rejected(write(Statement(parse("1 > 0"), "proved", {}), steps), "very long subgoal")


def test_running_out_of_time_is_not_a_rejection():
    with pytest.raises(OutOfWork), work_limit(0):
        replay(load("series"))
