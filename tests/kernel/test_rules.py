import math

import pytest

from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Goal, Tends
from boundkit.kernel.rules import RULES, Step, apply
from boundkit.kernel.work import work_limit

AT_0, AT_OO = " as x tends to 0 for 0 < x < 1", " as x tends to oo for x > 1"
SUM, AREA, SERIES = "sum(1/i, i, 1, 90)", "integral(exp(t), t, 0, 1)", "sum(1/i^2, i, 1, oo)"
ANY = "y > 0"

# A goal that is true with the first text in its braces and false with the second, and its step.
# fmt: off
PROOFS = [
    ("x*y > 0 for x > 0, y {} x", ">", "<", "have", {"props": ["y > 0"]}),
    ("x*x {} 0", ">=", ">", "split", {"prop": "x > 0"}),
    ("x {} 0 for sqrt(x) is defined", ">=", ">", "cases", {"term": "sqrt(x)"}),
    ("(2*y)^2 >= 2*y for {}", "y integer", "y > 0", "use",
     {"lemma": "n^2 >= n for n integer", "values": {"n": "2*y"}}),
    ("lambertw(x)*exp(lambertw(x)) = x for {} is defined", "lambertw(x)", "x", "fact",
     {"name": "Lambert's equation"}),
    ("log(x*y) = log(x) + log(y) for x > 0, y {} 0", ">", ">=", "rewrite", {"term": "0"}),
    ("exp(x) > 2 for x {} 1", "=", "<=", "replace", {"old": "x", "new": "1"}),
    ("y > 1 for y > x^2, x {} 1", "=", "<=", "eliminate", {"value": "1"}),
    ("2^n >= n + 1 for n >= 0, n {}", "integer", "is defined", "induct", {"n": "n", "base": "0"}),
    ("exp(x) > x + {} for 0 <= x <= 1", "0.3", "1", "enclose",
     {"moves": ["cut x 1 -1", "range", "range"]}),
    ("x^2 + y^2 {} 2*x*y", ">=", ">", "arithmetic", {}),
    ("x^2 + y^2 {} 2*x*y", ">=", ">", "products",
     {"variables": ["x", "y"], "facts": ["2*x*y > x^2 + y^2"],
      "lines": [[[[0], "1", "1"], [[], "1", "v0 - v1"]]]}),
    ("integral(1/floor(t), t, x, 5) is defined for {} <= x <= 5", "1.5", "0.5", "piecewise",
     {"binder": "integral(1/floor(t), t, x, 5)", "k": "u", "stair": "floor(u)", "j": "j"}),
    ("sum(1/i, i, 1, 4) {} 25/12", "=", ">", "compute", {}),
    ("integral(exp(t^2), t, 0, x) > 0 for x {} 0", ">", ">=", "strictly",
     {"parts": [["1", "integral(exp(t^2), t, 0, x)"]]}),
    ("integral(exp(t), t, 0, x^2) = integral(exp(j^2)*(2*j), j, 0, x) for x {} 0", ">", "!=",
     "substitution",
     {"binder": "integral(exp(t), t, 0, x^2)", "change": "j^2", "low": "0", "high": "x"}),
    ("n >= 1 for n > 0, n {}", "integer", "is defined", "rounding", {}),
    ("x^4 + 3 {} 4*x", ">=", ">", "roots",
     {"variables": ["x"], "facts": ["4*x > x^4 + 3"], "coordinate": "v0",
      "constraints": [[0, "4*v0 - v0^4 - 3"]]}),
    ("x^3 + y^3 >= x*y*(x + y) for x >= 0, y {} 0", ">=", "<=", "bernstein",
     {"facts": ["x*y*(x + y) > x^3 + y^3", "x >= 0", "y >= 0"], "coordinates": [1, 2],
      "constraints": [[0, "v0^2*v1 + v0*v1^2 - v0^3 - v1^3"]],
      "moves": ["cut 0 1 1 1", "close", "close"]}),
    ("exp(x*y) - x*y > {} for -1 <= x <= 1, 0 <= y <= 1", "0.9", "1", "taylor_models",
     {"moves": ["halve x", "holds 6 28", "holds 6 28"]}),
    ("exp(x) {} 1 + x for x >= 0", ">=", ">", "monotone", {"low": "0", "high": "oo"}),
    ("cos(x) tends to {}" + AT_0, "1", "0", "continuous", {}),
    ("1/x tends to {}" + AT_OO, "0", "oo", "combine", {"limits": ["1", "oo"]}),
    ("x*sin({}) tends to 0" + AT_0, "1/x", "1/x)/x^2*(1", "squeeze", {"lower": "-x", "upper": "x"}),
    ("log(x) tends to 0 as x tends to {}", "1", "2", "near", {"low": "0", "high": "oo"}),
    ("sin(x)/x tends to {}" + AT_0, "1", "0", "lhopital", {"low": "0", "high": "1", "size": "0"}),
    ("sum(1/i, i, {}, 90) is defined", "1", "0", "proper", {"binder": SUM}),
    ("{} is an integer for sum(i, i, 1, n) > 0", "n", "n/2", "inside",
     {"binder": "sum(i, i, 1, n)", "point": None}),
    (AREA + " = integral(exp(t), t, 0, 1/2) {} integral(exp(t), t, 1/2, 1)", "+", "-", "cut",
     {"binder": AREA, "point": "1/2"}),
    (SUM + " = sum(1/(i + 1), i, 1 - 1, {} - 1)", "90", "91", "reindex",
     {"binder": SUM, "shift": "1"}),
    ("integral(exp(t), t, 1, 0) = {}" + AREA, "-", "", "reverse",
     {"binder": "integral(exp(t), t, 1, 0)"}),
    ("product(i, i, 1, 90) = exp(sum(log(i), i, {}, 90))", "1", "3", "logarithm",
     {"binder": "product(i, i, 1, 90)"}),
    ("0 + 1*integral(exp(t) - 1 - t, t, 0, 1) >= {}", "0", "1", "termwise",
     {"kind": ">=", "parts": [["1", "integral(exp(t) - 1 - t, t, 0, 1)"]]}),
    ("sum(1/i^2, i, 1, 90) <= {}", "2", "1.6", "telescope",
     {"binder": "sum(1/i^2, i, 1, 90)", "upper": ["-1/(j - 1/2)", "-2", "-2/181"]}),
    ("0 > 0 for sum({}, i, 1, oo) is defined", "1", "0", "diverge",
     {"binder": "sum(1, i, 1, oo)", "point": "1", "end": "oo", "primitive": "j"}),
]

ENDS = {"low": "0", "high": "1"}
TAIL = {"binder": "sum(i, i, 1, oo)", "point": "1", "end": "oo", "primitive": "j"}
REFUSALS = [
    (ANY, "split", {"prop": "y is an integer"}, "only a sign"),
    (ANY, "cases", {"term": SUM}, "no cases"),
    (ANY, "fact", {"name": "Lambert's equation"}, "not the fact"),
    (ANY, "fact", {"name": "wishful thinking"}, "not the fact"),
    (ANY, "use", {"lemma": "x tends to 0" + AT_0, "values": {}}, "not apply to a limit"),
    ("sqrt(x^2) = x", "rewrite", {"term": "0"}, "not seen to be equal"),
    (ANY, "eliminate", {"x": "y^2", "value": "1"}, "only a variable"),
    ("x tends to 1" + AT_0, "eliminate", {"value": "1"}, "not apply to a limit"),
    (ANY, "induct", {"n": "y", "base": "y"}, "must not depend"),
    (ANY, "induct", {"n": "y + 1", "base": "0"}, "must not depend"),
    ("x^2 > 0", "arithmetic", {}, "Z3 finds"),
    ("2*n != 1", "arithmetic", {"integers": True}, "Z3 finds"),
    ("abs(x) <= 5 for x <= 1", "arithmetic", {}, "Z3 finds"),
    ("floor(x) < x", "arithmetic", {}, "Z3 finds"),
    ("exp(x) > 1e-200", "arithmetic", {}, "Z3 finds"),
    ("sin(x) != 0", "arithmetic", {}, "Z3 finds"),
    ("x > 0 for 1/x > -1", "arithmetic", {}, "Z3 finds"),
    ("x >= 1", "arithmetic", {"instances": [["y >= 1 for y >= 2", {"y": "x"}]]}, "Z3 finds"),
    ("x < 2", "arithmetic", {"instances": [["y >= 1 for y >= 2", {"y": "x"}]]}, "Z3 finds"),
    ("x <= 0 for abs(x) > 1", "arithmetic", {}, "Z3 finds"),
    ("x >= 0 for abs(x) > 1", "arithmetic", {}, "Z3 finds"),
    ("x^250 + x^249 > -1", "arithmetic", {}, "too high"),
    (ANY, "arithmetic", {"instances": [["y is defined", {}]]}, "must give a sign"),
    (ANY, "enclose", {"moves": []}, "left open"),
    (ANY, "enclose", {"moves": ["range"]}, "does not close"),
    (ANY + " for y < 1", "enclose", {"moves": ["outside"]}, "does not close"),
    ("1 > 0", "enclose", {"moves": ["range", "range"]}, "more moves"),
    ("1 is an integer", "enclose", {"moves": ["range"]}, "needs a sign"),
    ("1 > 0", "enclose", {"bits": 1, "moves": ["range"]}, "precision"),
    ("1 > 0", "enclose", {"bits": 10**5, "moves": ["range"]}, "precision"),
    (ANY, "enclose", {"moves": ["cut z 0 0"]}, "does not close"),
    (ANY, "enclose", {"moves": ["taylor z 2"]}, "does not close"),
    (ANY + " for 1 <= y <= 2", "enclose", {"moves": ["cut y 5 0", "range"]}, "inside its box"),
    ("y^2 > 0 for -1 <= y <= 1", "enclose", {"moves": ["taylor y 4"]}, "too wide"),
    ("y^2 > 0 for -1 <= y <= 1", "enclose", {"moves": ["slope"]}, "does not close"),
    ("y != 0 for -1 <= y <= 1", "enclose", {"moves": ["face", "range"]}, "'face'"),
    ("y = 0 for 0 <= y <= 1", "enclose", {"moves": ["face", "range"]}, "'face'"),
    ("1/y > 0 for -1 <= y <= 1, y != 0", "enclose", {"moves": ["face", "range"]}, "'face'"),
    ("y > 1 for 0 <= y <= 2, y^2 > 1/4", "enclose", {"moves": ["face", "outside"]}, "'outside'"),
    ("y^2 >= y for 0 <= y <= 1", "enclose", {"moves": ["cut y 1 -1", "range", "range"]}, "'range'"),
    ("x != 0", "monotone", ENDS, "no ordering"),
    ("x = 0", "monotone", ENDS | {"strict": True}, "no ordering"),
    ("x > 0", "monotone", {"low": "x - 1", "high": "1"}, "must not move"),
    ("x > 0", "monotone", {"low": "0", "high": "x"}, "must not move"),
    ("x > 0", "monotone", ENDS | {"x": "2*x"}, "must not move"),
    ("x > 0", "monotone", {"low": "-oo", "high": "1"}, "no value at infinity"),
    ("x > 0", "monotone", {"low": "oo", "high": "oo"}, "wrong order"),
    ("x > 0", "monotone", {"low": "-oo", "high": "-oo", "limit": "1"}, "wrong order"),
    ("x > 0", "monotone", ENDS | {"limit": "x"}, "must not depend"),
    ("floor(x) > 0", "monotone", ENDS, "no derivative"),
    ("sum(1, i, 1, x) > 0", "monotone", ENDS, "may make it jump"),
    ("integral(x, t, 0, 1) > 0", "monotone", ENDS, "may make it jump"),
    *((ANY, "piecewise", {"binder": f"integral({stair.replace('u', 't')}, t, 0, {high})", "k": "u",
                          "stair": stair, "j": j}, cause)
      for stair, high, j, cause in [("floor(1/u)", "1", "j", "not linear"),
                                    ("floor(u*u)", "1", "j", "not linear"),
                                    ("floor(u)", "oo", "j", "infinite"),
                                    ("floor(u + floor(u))", "1", "j", "not smooth|no derivative"),
                                    ("abs(u)", "1", "j", "no floor"),
                                    ("floor(u)", "1", "u", "must be new"),
                                    ("floor(u)", "j", "j", "must be new")]),
    (ANY, "strictly", {"parts": [["1", "product(i, i, 1, 2)"]]}, "does not apply"),
    (ANY, "strictly", {"parts": [["1", "sum(i, i, 1, 2)"], ["1", "sum(i, i, 1, 3)"]]}, "differ"),
    (ANY, "substitution", {"binder": "sum(i, i, 0, 2)", "change": "2*j", "low": "0", "high": "1"},
     "does not apply"),
    (ANY, "substitution", {"binder": "integral(t, t, 0, 2)", "change": "2*j", "low": "0",
                           "high": "j"}, "must be new"),
    *((f"{text} is defined", "compute", {}, cause)
      for text, cause in [("sum(1/(i - 2), i, 1, 3)", "is 0"), ("0^(-1)", "no negative"),
                          ("sum(i, i, 1, 1/2)", "integer"), ("x", "not constant"),
                          ("factorial(-1)", "out of range"), ("2^(10^9)", "too large")]),
    ("ceil(x)/x tends to 1" + AT_0, "lhopital", ENDS | {"size": "0"}, "not smooth"),
    ("polygamma(x, 2)/x tends to 1" + AT_0, "lhopital", ENDS | {"size": "0"}, "must be fixed"),
    (ANY, "continuous", {}, "only to a limit"),
    ("x tends to x" + AT_0, "continuous", {}, "must not depend"),
    ("x tends to 0 as x tends to x", "continuous", {}, "must not depend"),
    ("x tends to 0 as 2*x tends to 0", "continuous", {}, "in a variable"),
    ("x tends to -oo" + AT_OO, "continuous", {}, "another"),
    ("1/x tends to 0" + AT_OO, "continuous", {}, "no value at infinity"),
    ("ceil(x) tends to 0" + AT_0, "continuous", {}, "may jump"),
    ("ceil(x) tends to 0" + AT_0, "combine", {"limits": ["0"]}, "may jump"),
    ("x - 2*x tends to oo" + AT_OO, "combine", {"limits": ["oo", "oo"]}, "no value"),
    ("x/x tends to oo" + AT_OO, "combine", {"limits": ["oo", "oo"]}, "does not follow"),
    ("sin(x) tends to 0" + AT_OO, "combine", {"limits": ["oo"]}, "does not follow"),
    ("(1 + 1/x)^x tends to 1" + AT_OO, "combine", {"limits": ["1", "oo"]}, "exp and log"),
    ("x^(1/x) tends to 1" + AT_OO, "combine", {"limits": ["oo", "0"]}, "exp and log"),
    ("(-x)^n tends to oo" + AT_OO, "combine", {"limits": ["-oo", "n"]}, "sign is unknown"),
    ("x + 1 tends to 0" + AT_0, "combine", {"limits": ["0"]}, "each part"),
    ("sum(x, i, 1, 2) tends to 0" + AT_0, "combine", {"limits": ["0", "i", "1", "2"]}, "each part"),
    ("x - x tends to 0" + AT_0, "combine", {"limits": ["x", "x"]}, "must not depend"),
    ("x tends to 1" + AT_0, "squeeze", {"upper": "1"}, "lower bound"),
    ("x tends to -1" + AT_0, "squeeze", {"lower": "-1"}, "upper bound"),
    ("x tends to 1" + AT_0, "near", {"low": "-x", "high": "1"}, "must not move"),
    ("x tends to 1" + AT_0, "lhopital", ENDS | {"size": "0"}, "no 0/0"),
    ("x/(1 + x) tends to 1" + AT_0, "lhopital", ENDS | {"size": "1"}, "no 0/0"),
    ("x/x tends to 1" + AT_0, "lhopital", {"low": "-1", "high": "1", "size": "0"}, "misplaced"),
    ("x/x tends to 1" + AT_0, "lhopital", {"low": "0", "high": "2*x", "size": "0"}, "misplaced"),
    (ANY, "proper", {"binder": "y + 1"}, "does not apply"),
    (ANY, "proper", {"binder": SERIES}, "infinite"),
    (ANY, "proper", {"binder": "sum(i, i, -oo, 0)"}, "infinite"),
    (ANY, "proper", {"binder": SUM, "k": "y"}, "must be new"),
    (ANY, "proper", {"binder": "sum(1/(i - j + 1), i, 1, 5)"}, "must be new"),
    (ANY, "proper", {"binder": SUM, "k": "1"}, "must be new"),
    (ANY, "proper", {"binder": "integral(floor(t), t, 0, 1)"}, "may jump"),
    (ANY, "reverse", {"binder": SUM}, "does not apply"),
    (ANY, "logarithm", {"binder": SUM}, "does not apply"),
    (ANY, "logarithm", {"binder": "y"}, "does not apply"),
    (ANY, "termwise", {"kind": "=", "parts": [["1", "y"]]}, "does not apply"),
    (ANY, "termwise", {"kind": ">", "parts": [["1", "sum(1, i, 1, 0)"]]}, "weak sign"),
    (ANY, "termwise", {"kind": "=", "parts": []}, "needs parts"),
    (ANY, "termwise", {"kind": "=", "parts": [["1", SUM], ["1", SERIES]]}, "ranges differ"),
    (ANY, "termwise", {"kind": "=", "parts": [["1", AREA], ["1", "sum(1, i, 0, 1)"]]}, "not apply"),
    (ANY, "termwise", {"kind": "=", "parts": [["1", "product(0, i, 1, 0)"]]}, "not apply"),
    (ANY, "termwise", {"kind": ">=", "parts": [["j", SUM]]}, "must be new"),
    (ANY, "telescope", {"binder": SUM, "lower": ["j", "j", "0"]}, "must not depend"),
    (ANY, "telescope", {"binder": "product(2, i, 1, 2)"}, "does not apply"),
    (ANY, "diverge", TAIL | {"binder": SUM, "end": "90"}, "only at infinity"),
    (ANY, "diverge", TAIL | {"binder": SUM}, "does not go so far"),
    (ANY, "diverge", TAIL | {"binder": "sum(i, i, j, oo)"}, "must be new"),
    (ANY, "diverge", TAIL | {"sign": 0, "primitive": "1/j"}, "must vanish"),
    (ANY, "diverge", TAIL | {"binder": AREA, "end": "1", "sign": 0, "primitive": "1"}, "vanish"),
]
# fmt: on


@pytest.mark.parametrize(("goal", "rule", "arguments", "why"), REFUSALS, ids=lambda v: str(v)[:30])
def test_a_misapplied_rule_is_refused(kit, goal, rule, arguments, why):
    with pytest.raises(Rejected, match=why):
        kit.subgoals(goal, rule, arguments)


def test_arithmetic_uses_a_lemma_where_its_conditions_hold(kit):
    lemma = "exp(y) >= y^2 for y >= 0"
    left = kit.subgoals(
        "exp(x) >= x^2 for x > 3", "arithmetic", {"instances": [[lemma, {"y": "x"}]]}
    )
    assert kit.goal(lemma) in left


def test_there_are_no_other_rules(kit):
    with pytest.raises(Rejected, match="no rule"):
        apply(kit.goal(ANY), Step("trust me", {}))


def test_a_certificate_cannot_state_a_limit_that_moves(kit):
    x = kit.term("x")
    absurd = Goal(kit.goal("1 > 0 for 0 > 1").conditions, Tends(x, x, x, x))
    with pytest.raises(Rejected, match="must not depend"):
        kit.check([(absurd, Step("have", {"props": ()}))])


@pytest.mark.parametrize("row", PROOFS, ids=lambda row: row[3])
def test_a_rule_proves_a_goal_but_not_its_false_neighbour(kit, row):
    pattern, true, false, rule, arguments = row
    last = kit.goal(pattern.format(true)), kit.step(rule, arguments)
    steps = [*kit.complete([(pattern.format(true), rule, arguments)]), last]
    assert kit.check(steps).steps[-1][1].rule == rule
    with pytest.raises(Rejected, match=rf"step {len(steps) + 1} \({rule}\)"):
        kit.check([*steps, (kit.goal(pattern.format(false)), last[1])])


def test_every_rule_proves_something():
    assert {row[3] for row in PROOFS} == set(RULES)


def test_an_identity_that_passed_with_a_sign_needs_that_sign_again(kit):
    text, sign = "abs(x^3 - x + 1) = x^3 - x + 1 for x > 0", "x^3 - x + 1 >= 0"
    given = {"term": "0", "signs": [sign]}
    with work_limit(math.inf):
        for _ in range(2):
            assert kit.goal(f"{sign} for x > 0") in kit.subgoals(text, "rewrite", given)
        with pytest.raises(Rejected, match="not seen to be equal"):
            kit.subgoals(text, "rewrite", {"term": "0"})
        with pytest.raises(Rejected, match="not seen to be equal"):
            kit.subgoals(text.replace("abs", "-abs"), "rewrite", given)
