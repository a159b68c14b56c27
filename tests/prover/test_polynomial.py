"""The search for polynomial certificates: each method on a goal, and on a false neighbour of it."""

import json
import math
import random

import pytest
from flint import fmpq

from boundkit.explain.proof import proof
from boundkit.kernel.certificate import conditions_of, replay
from boundkit.kernel.goals import Goal, links
from boundkit.kernel.work import MS, SECOND, OutOfWork, work_done, work_left, work_limit
from boundkit.notation import parse
from boundkit.prover.engine import Prover
from boundkit.prover.polynomial.linear_programs import Column, cancelling, cancelling_or_values
from boundkit.prover.polynomial.signed_rows import holds
from boundkit.prover.schedule import strategies
from boundkit.prover.search import settle
from boundkit.prover.strategies import smt

POSITIVE = " for a > 0, b > 0, c > 0"
NATURAL = " for a >= 0, b >= 0, c >= 0"

# A rule that must be used, and a claim that is true with the first text and false with the second.
# fmt: off
CLAIMS = {
    "linear": ("products", "x + z {} 3*y for x >= y + w, z >= 2*y - w", ">=", ">"),
    "absolute values": ("products", "abs(x - z) <= abs(x - y) + {}abs(y - z)", "", "0.9*"),
    "integers": ("rounding", "3*m + 3*n != {} for m integer, n integer", "1", "3"),
    "products of conditions": ("products", "x*y + {} >= x + y for x >= 1, y >= 1", "1", "0.99"),
    "a completed square": ("products", "x^2 + 5*y^2 + z^2 >= 4*x*y + {}*y*z", "2", "2.01"),
    "an irrational double root": ("roots", "(x^2 - 2)^2*(x^6 - x + 1) + x^2*(x^2 - 2)^4 {} x - x"
                                  " + x^4 - 4*x^2 + 4 - (x^4 - 4*x^2 + 4)*(1 + x^2)", ">=", ">"),
    "a box": ("bernstein", "x^3*y - x*y*z + z^4 > {} for 0 <= x <= 1, 0 <= y <= 2, 0 <= z <= 1",
              "-0.3", "-0.2"),
    "orderings": ("bernstein", "(a*b + b*c + c*a)*(1/(a + b)^2 + 1/(b + c)^2 + 1/(c + a)^2) {} 9/4"
                  + POSITIVE, ">=", ">"),
    "equality at an uneven point": (
        "bernstein", "a*b^2 + b*c^2 + c*a^2 + a*b*c {} 4" + NATURAL + ", a + b + c = 3", "<=", "<"),
    "variables of any sign": ("bernstein", "x^4*y^2 + x^2*y^4 + 1 {} 3*x^2*y^2", ">=", ">"),
    "a fixed product": ("bernstein", "1/(a^5*(b + 2*c)^2) + 1/(b^5*(c + 2*a)^2)"
                        " + 1/(c^5*(a + 2*b)^2) {} 1/3" + POSITIVE + ", a*b*c = 1", ">=", ">"),
    "a sphere": ("bernstein", "2*(a + b + c) - a*b*c {} 10 for a^2 + b^2 + c^2 = 9", "<=", "<"),
    "fixed cubes": ("bernstein", "(a*b)^4 + (b*c)^4 + (c*a)^4 {} 3" + NATURAL
                    + ", a^3 + b^3 + c^3 = 3", "<=", "<"),
    "a circle": ("bernstein", "(3*x + 4*y)^3*t <= 125*t^2 + {} for x^2 + y^2 = 1, t >= 0",
                 "31.25", "31.2"),
    "a square root": ("bernstein", "x^4 + 10*x^2 + 16 {} (x^3 + 6*x)*sqrt(x^2 + 8) for x >= -1",
                      ">", "<="),
    "a curved condition": ("bernstein", "u^3 > v^21 + {} for u > v^7, v > 1", "u - v^7", "1"),
    "a condition that factors": ("split", "b*c*sqrt(2)*(sqrt(log(200)) + 4)/sqrt(s) <= t for b > 0,"
                                 " c > 0, t > 0, s >= ({}*c*b/t)^2", "9", "8.9"),
    "irrational equality": ("products", "(a^2 + b^2 + c^2)^2 >= {}*(a^3*b + b^3*c + c^3*a)",
                            "3", "3.001"),
    "squares modulo an equation": ("products", "a^2/(a - 1)^2 + b^2/(b - 1)^2 + c^2/(c - 1)^2 >= {}"
                                   " for a*b*c = 1, a != 1, b != 1, c != 1", "1", "1.001"),
    "Hölder": ("use", "a/sqrt(a^2 + 8*b*c) + b/sqrt(b^2 + 8*c*a) + c/sqrt(c^2 + 8*a*b) {} 1"
               + POSITIVE, ">=", ">"),
    "Cauchy and Schwarz": ("use", "sqrt(2*a/(a + b)) + sqrt(2*b/(b + c)) + sqrt(2*c/(c + a)) {} 3"
                           + POSITIVE, "<=", "<"),
    "radicals that may be 0": ("split", "sqrt(a^2 + b*c) + sqrt(b^2 + c*a) + sqrt(c^2 + a*b)"
                               " <= {}*(a + b + c)" + NATURAL, "1.5", "1.49"),
    "tangent lines": ("use", "a*log(a) + b*log(b) + c*log(c) + d*log(d) {} 0" + POSITIVE
                      + ", d > 0, a + b + c + d = 4", ">=", ">"),
    "Taylor models": ("taylor_models", "sin(x + y + z + w) < sin(x + y) + sin(z + w) + {} for"
                      " 0 < x < 1, 0 < y < 1, 0 < z < 1, 0 < w < 1", "0.01", "-0.01"),
}
# fmt: on


def rules_of(answer):
    return {step.rule for _, step in answer.theorem.steps}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_method_proves_its_claim_without_z3(name):
    rule, pattern, true, false = CLAIMS[name]
    with work_limit(math.inf):
        answer = settle(parse(pattern.format(true)), 2 * SECOND, refute=False)
        work = work_done()
    assert answer.verdict == "proved"
    assert rule in rules_of(answer)
    assert "Z3" not in replay(json.loads(json.dumps(answer.certificate))).trusted
    assert answer.certificate["format"] == 2
    assert settle(parse(pattern.format(false)), work, refute=False).verdict == "unknown"


def test_z3_gets_no_more_steps_on_a_cubic_in_three_variables(monkeypatch):
    """With three times as many, it takes minutes over this goal."""
    claim = parse("a*b^2 + b*c^2 + c*a^2 <= 2 + a*b*c for a >= 0, b >= 0, c >= 0, a^2+b^2+c^2 = 3")
    goal, allowances = Goal(conditions_of(claim), *links(claim.relation)), []

    def undecided(*_):
        allowances.append(work_left())
        raise OutOfWork

    monkeypatch.setattr(smt, "apply", undecided)
    monkeypatch.setattr(smt.Refuter, "prove", lambda refuter: setattr(refuter, "decided", False))
    prover = Prover(lambda _: ())
    with work_limit(10 * SECOND):
        for effort in range(5):
            prover.effort = effort
            assert not smt.arithmetic(prover, goal)
    assert allowances == [pytest.approx(smt.Z3_WORK)]


def test_z3_is_the_last_resort(monkeypatch):
    claim = parse("x^2 + y^2 >= 2*x*y")
    assert "arithmetic" not in rules_of(settle(claim, SECOND))
    monkeypatch.setattr(smt.Refuter, "refute", lambda self, *_: setattr(self, "decided", False))
    answer = settle(claim, SECOND, refute=False, schedule=lambda _: [smt.polynomial])
    assert "arithmetic" in rules_of(answer)
    assert answer.certificate["format"] == 1


def test_a_false_linear_goal_ends_the_search():
    chain = ", ".join(f"x_{i} + x_{i + 2} <= 2*x_{i + 1}" for i in range(40))
    claim = parse(f"x_0 + x_41 <= x_1 + x_40 for {chain}")
    assert settle(claim, SECOND, refute=False).verdict == "proved"
    false = parse(f"x_0 + x_41 < x_1 + x_40 for {chain}")
    goal, prover = Goal(conditions_of(false), *links(false.relation)), Prover(strategies)
    with work_limit(30 * MS):
        assert not smt.certified(prover, goal, 0)
    assert not prover.cut_short


@pytest.mark.parametrize("seed", range(30))
def test_a_linear_program_gives_weights_or_a_solution(seed):
    rng = random.Random(seed)
    size = rng.choice([3, 6, 30])
    columns = [Column({0: fmpq(1)}, ">")]
    for _ in range(rng.randint(size, 3 * size)):
        vector = {m: fmpq(rng.choice([-3, -1, 1, 2])) for m in rng.sample(range(size), 3)}
        columns.append(Column(vector, rng.choice([">", ">=", ">=", ">=", "="])))
    weights, values = cancelling_or_values(columns)
    assert (cancelling(columns) is None) == (weights is None)
    if weights is None:
        for vector, kind in columns:
            assert holds(kind, sum(c * values.get(m, 0) for m, c in vector.items()))
    else:
        assert all(w > 0 or columns[j].kind == "=" for j, w in weights.items())
        assert any(columns[j].kind == ">" for j in weights)
        for m in range(size):
            assert sum(w * columns[j].vector.get(m, 0) for j, w in weights.items()) == 0


@pytest.mark.parametrize(
    ("claim", "line"),
    [
        ("x^2 + y^2 >= 2*x*y", "by algebra: the slack is (x - y)^2"),
        ("x + 1/x >= 2 for x > 0", "by algebra: the slack times x is (1 - x)^2"),
        ("x*y + 1 >= x + y for x >= 1, y >= 1", "by algebra: the slack is (x - 1)*(y - 1)"),
        ("x + z >= 3*y for x >= y + w, z >= 2*y - w", "by linear arithmetic"),
        ("x^6 - 3*x^2 + x + 3.1 > 0", "by isolating the roots of polynomials in x"),
        (
            "a^3 + b^3 + 1 >= 3*a*b for a, b >= 0",
            "by the signs of Bernstein coefficients on 6 cells",
        ),
    ],
)
def test_the_proof_is_put_in_words(claim, line):
    assert proof(settle(parse(claim), SECOND).theorem) == (line,)
