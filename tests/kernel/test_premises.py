"""Exactly what each rule demands. Certificates of format 1 rely on there being nothing more, and
soundness on there being nothing less."""

import pytest

from boundkit.kernel.rules import RULES

# A subgoal is a line.
# ruff: noqa: E501
# fmt: off
DEMANDS = [
    ("x > 0", "have", {"props": ["y > 0", "z > 0"]}, """
        x > 0 for y > 0, z > 0
        y > 0
        z > 0"""),
    ("x > 0", "split", {"prop": "log(y) >= 1"}, """
        log(y) - 1 is defined
        x > 0 for 1 > log(y)
        x > 0 for log(y) >= 1"""),
    ("x > 0", "cases", {"term": "x^y"}, """
        x > 0 for x != 0, x is defined, y is an integer, y is defined
        x > 0 for x > 0, x is defined, y is defined
        x > 0 for x >= 0, x is defined, y >= 0, y is defined
        x > 0 for x is defined, y >= 0, y is an integer, y is defined
        x^y is defined"""),
    ("y > 0", "use", {"lemma": "2^n >= 1 for n integer, n >= 0", "values": {"n": "1/y"}}, """
        1/y >= 0
        1/y is an integer
        1/y is defined
        2^n >= 1 for n >= 0, n is an integer
        y > 0 for 2^(1/y) >= 1"""),
    ("sqrt(x^2) > 1", "rewrite", {"term": "x*y/y - 1", "signs": ["x >= 0"]}, """
        sqrt(x^2) - 1 is defined
        x >= 0
        x*y/y - 1 is defined
        x*y/y > 1"""),
    ("sqrt(x^2) > 1/y for x > 1/y", "products",
     {"variables": ["log(z)"], "facts": ["1/y >= sqrt(x^2)", "x > 1/y", "y^2 > 0", "abs(z) >= z"],
      "lines": [[[[0, 2], "1", "1"], [[1, 2], "1", "1"]]], "laws": True, "signs": ["x >= 0"]}, """
        abs(z) - z is defined for x > 1/y
        log(z) is defined for x > 1/y
        sqrt(x^2) - 1/y is defined for x > 1/y
        x >= 0 for x > 1/y
        y^2 > 0 for x > 1/y"""),
    ("x > 0", "strictly", {"parts": [["c", "sum(1/i, i, m, n)"], ["2", "sum(i, i, m, n)"]]}, """
        0 + c*(1/j) + 2*j > 0 for j >= m, j is an integer, n >= j
        2 is defined
        c is defined
        m is an integer
        n >= m
        n is an integer
        sum(1/i, i, m, n) is defined
        sum(i, i, m, n) is defined
        x > 0 for 0 + c*sum(1/i, i, m, n) + 2*sum(i, i, m, n) > 0"""),
    ("x > 0", "strictly", {"parts": [["1", "integral(t, t, a, b)"]]}, """
        0 + 1*j > 0 for b > j, j > a
        1 is defined
        b > a
        integral(t, t, a, b) is defined
        x > 0 for 0 + 1*integral(t, t, a, b) > 0"""),
    ("x > 0", "substitution", {"binder": "integral(t, t, a, oo)", "change": "log(j)", "low": "c", "high": "oo"}, """
        1/j > 0 for j > c
        a is defined
        c is defined
        integral(log(j)*(1/j), j, c, oo) is defined
        j > 0 for j > c
        log(j) is defined for j > c
        log(j) tends to a as j tends to c for j > c
        log(j) tends to oo as j tends to oo for j > c
        x > 0 for integral(t, t, a, oo) = integral(log(j)*(1/j), j, c, oo)"""),
    ("x > 0", "piecewise", {"binder": "integral(t^ceil(2*t)*t^t, t, a, b)", "k": "u", "stair": "ceil(2*u)", "j": "j"}, """
        2*u is defined for b >= u, u >= a
        b >= a
        u > 0 for 2*u >= j - 1, b >= u, j - 1 + 1 >= 2*u, j is an integer, u >= a
        u^j*u^u is defined for 2*u >= j - 1, b >= u, j - 1 + 1 >= 2*u, j is an integer, u >= a
        x > 0 for integral(t^ceil(2*t)*t^t, t, a, b) is defined"""),
    ("sqrt(x) > -1 for x >= -1, 1 >= x", "taylor_models", {"moves": ["holds 2 28"]}, """
        sqrt(x) - (-1) is defined for 1 >= x, x >= -1"""),
    ("x >= y", "rounding", {}, """
        x - y + 1 > 0
        x - y is an integer"""),
    ("x^2 > 1", "roots",
     {"variables": ["x"], "facts": ["1 >= x^2", "x > 1"], "coordinate": "v0",
      "constraints": [[0, "1 - v0^2"], [1, "v0 - 1"]]}, """
        x > 1
        x is defined
        x^2 - 1 is defined"""),
    ("x^3 > 0", "bernstein",
     {"facts": ["0 >= x^3", "x > 0"], "coordinates": [1], "constraints": [[0, "-v0^3"]],
      "moves": ["close"]}, """
        x > 0
        x^3 is defined"""),
    ("x + sum(x, i, 1, x) > 0", "replace", {"old": "x", "new": "y"}, """
        x = y
        y + sum(x, i, 1, y) > 0"""),
    ("x > 0 for x > z", "eliminate", {"value": "y"}, """
        x = y for x > z
        y > 0 for y > z"""),
    ("n > y for n != z", "induct", {"n": "n", "base": "b"}, """
        b > y for b != z
        b is an integer for n != z
        n != z for b is an integer, n + 1 != z, n >= b, n is an integer
        n + 1 > y for b is an integer, n != z, n + 1 != z, n > y, n >= b, n is an integer
        n >= b for n != z
        n is an integer for n != z"""),
    ("exp(1/x) > 0", "enclose", {"moves": ["range"]}, """
        exp(1/x) is defined"""),
    ("sqrt(x^2) >= x", "arithmetic",
     {"signs": ["x >= 0"], "instances": [["log(n) >= 0 for n integer, sqrt(n) >= 1", {"n": "1/y"}]]}, """
        1/y is an integer
        1/y is defined
        log(1/y) is defined
        log(n) >= 0 for n is an integer, sqrt(n) >= 1
        sqrt(1/y) - 1 is defined
        sqrt(x^2) - x is defined
        x >= 0"""),
    ("x^x > 0 for x != 5, y > 0", "monotone", {"low": "a", "high": "b"}, """
        a^a > 0 for b >= a, y > 0
        b >= x for x != 5, y > 0
        x > 0 for b > x, x > a, y > 0
        x > 0 for b >= x, x >= a, y > 0
        x >= a for x != 5, y > 0
        x^x is defined for b >= x, x >= a, y > 0
        x^x*(log(x) + x/x) >= 0 for b > x, x > a, y > 0"""),
    ("sqrt(x) > 0", "monotone",
     {"low": "a", "high": "b", "from_low": False, "reach": False, "strict": True}, """
        -1/(2*sqrt(x)) > 0 for b > x, x > a
        b > x
        sqrt(b) >= 0 for b > a
        sqrt(x) is defined for b >= x, x > a
        x > 0 for b > x, x > a
        x > a"""),
    ("log(x) = 0", "monotone", {"low": "a", "high": "oo", "limit": "c"}, """
        1/x = 0 for x > a
        c = 0 for a is defined
        log(x) is defined for x > a
        log(x) tends to c as x tends to a for x > a
        x > 0 for x > a
        x > a"""),
    ("x^x tends to c as x tends to a", "continuous", {}, """
        a > 0
        a^a = c
        x^x is defined"""),
    ("x tends to a as x tends to a", "continuous", {}, """
        a is defined"""),
    ("x^x tends to c as x tends to a", "combine", {"limits": ["p", "q"]}, """
        p > 0
        p^q = c
        x tends to p as x tends to a
        x tends to q as x tends to a
        x^x is defined"""),
    ("y/x tends to -oo as x tends to a", "combine", {"limits": ["p", "0"], "up": False}, """
        -y/x > 0
        p != 0
        x tends to 0 as x tends to a
        y tends to p as x tends to a
        y/x is defined"""),
    ("log(x) tends to -oo as x tends to a", "combine", {"limits": ["0"]}, """
        log(x) is defined
        x > 0
        x tends to 0 as x tends to a"""),
    ("x*y tends to oo as x tends to a", "combine", {"limits": ["-oo", "q"]}, """
        -q > 0
        x tends to -oo as x tends to a
        x*y is defined
        y tends to q as x tends to a"""),
    ("x^y tends to oo as x tends to a", "combine", {"limits": ["oo", "q"]}, """
        q > 0
        x tends to oo as x tends to a
        x^y is defined
        y tends to q as x tends to a"""),
    ("x^y tends to 0 as x tends to a", "combine", {"limits": ["oo", "q"], "up": False}, """
        -q > 0
        0 is defined
        x tends to oo as x tends to a
        x^y is defined
        y tends to q as x tends to a"""),
    ("x tends to c as x tends to a", "squeeze", {"lower": "x - y", "upper": "x + z"}, """
        x + z >= x
        x + z tends to c as x tends to a
        x - y tends to c as x tends to a
        x >= x - y"""),
    ("x tends to c as x tends to p", "near", {"low": "a", "high": "b"}, """
        b > p
        p > a
        x tends to c as x tends to p for b > x, x > a"""),
    ("sqrt(x)/x tends to c as x tends to a for x != 5", "lhopital",
     {"low": "a", "high": "b", "size": "0"}, """
        1/(2*sqrt(x))/1 is defined for b > x, x > a
        1/(2*sqrt(x))/1 tends to c as x tends to a for b > x, x > a
        b > x for x != 5
        sqrt(x) tends to 0 as x tends to a for b > x, x > a
        sqrt(x)/x is defined for b > x, x > a
        x != 0 for b > x, x > a
        x > 0 for b > x, x > a
        x > a for x != 5
        x tends to 0 as x tends to a for b > x, x > a"""),
    ("y > 0", "proper", {"binder": "sum(1/i, i, a, b)"}, """
        1/j is defined for b >= j, j >= a, j is an integer
        a is an integer
        b is an integer
        y > 0 for sum(1/i, i, a, b) is defined"""),
    ("y > 0", "proper", {"binder": "integral(t^t, t, a, b)"}, """
        b >= a
        j > 0 for b >= j, j >= a
        j^j is defined for b >= j, j >= a
        y > 0 for integral(t^t, t, a, b) is defined"""),
    ("y > 0", "inside", {"binder": "sum(1/i, i, a, b)", "point": "p"}, """
        b >= p
        p >= a
        p is an integer
        sum(1/i, i, a, b) is defined
        y > 0 for 1/p is defined, a is an integer, b is an integer, sum(1/i, i, a, p) is defined, sum(1/i, i, p + 1, b) is defined"""),
    ("y > 0", "inside", {"binder": "integral(sqrt(t), t, a, b)", "point": "p"}, """
        b > p
        integral(sqrt(t), t, a, b) is defined
        p > a
        p is defined
        y > 0 for integral(sqrt(t), t, a, p) is defined, integral(sqrt(t), t, p, b) is defined, sqrt(p) is defined"""),
    ("y > 0", "cut", {"binder": "product(i, i, a, b)", "point": "p"}, """
        a is an integer
        b + 1 >= p + 1
        b is an integer
        p + 1 >= a
        p + 1 is an integer
        p is an integer
        p is defined
        product(i, i, a, p) is defined
        product(i, i, p + 1, b) is defined
        y > 0 for product(i, i, a, b) = product(i, i, a, p)*product(i, i, p + 1, b)"""),
    ("y > 0", "cut", {"binder": "integral(1/t, t, a, oo)", "point": "p"}, """
        1/p is defined
        integral(1/t, t, a, p) is defined
        integral(1/t, t, p, oo) is defined
        p >= a
        p is defined
        y > 0 for integral(1/t, t, a, oo) = integral(1/t, t, a, p) + integral(1/t, t, p, oo)"""),
    ("y > 0", "reindex", {"binder": "sum(1/i, i, a, b)", "shift": "p"}, """
        p is an integer
        sum(1/(i + p), i, a - p, b - p) is defined
        y > 0 for sum(1/i, i, a, b) = sum(1/(i + p), i, a - p, b - p)"""),
    ("y > 0", "reindex", {"binder": "integral(1/t, t, a, oo)", "shift": "t", "mirror": True}, """
        integral(1/(t - t_1), t_1, -oo, t - a) is defined
        t is defined
        y > 0 for integral(1/t, t, a, oo) = integral(1/(t - t_1), t_1, -oo, t - a)"""),
    ("y > 0", "reverse", {"binder": "integral(sqrt(t), t, a, b)"}, """
        integral(sqrt(t), t, b, a) is defined
        y > 0 for integral(sqrt(t), t, a, b) = -integral(sqrt(t), t, b, a)"""),
    ("y > 0", "logarithm", {"binder": "product(i, i, a, b)"}, """
        exp(sum(log(i), i, a, b)) is defined
        y > 0 for product(i, i, a, b) = exp(sum(log(i), i, a, b))"""),
    ("y > 0", "termwise",
     {"kind": ">=", "parts": [["c", "integral(sqrt(t), t, a, b)"], ["d", "integral(t, t, a, b)"]]}, """
        0 + c*sqrt(j) + d*j >= 0 for b > j, j > a
        b >= a
        c is defined
        d is defined
        integral(sqrt(t), t, a, b) is defined
        integral(t, t, a, b) is defined
        y > 0 for 0 + c*integral(sqrt(t), t, a, b) + d*integral(t, t, a, b) >= 0"""),
    ("y > 0", "telescope", {"binder": "sum(1/i, i, a, b)", "lower": ["log(j)", "p", "q"]}, """
        1/j >= log(j + 1) - log(j) for b >= j, j >= a, j is an integer
        a is an integer
        b + 1 >= a
        b is an integer
        log(a) = p
        log(b + 1) = q
        sum(1/i, i, a, b) is defined
        y > 0 for sum(1/i, i, a, b) >= q - p"""),
    ("y > 0", "telescope",
     {"binder": "integral(t, t, a, oo)", "lower": ["log(j)", "p", "q"], "upper": ["j", "r", "s"]}, """
        1 >= j for j > a
        a is defined
        j > 0 for j > a
        j >= 1/j for j > a
        j is defined for j > a
        j tends to r as j tends to a for j > a
        j tends to s as j tends to oo for j > a
        log(j) is defined for j > a
        log(j) tends to p as j tends to a for j > a
        log(j) tends to q as j tends to oo for j > a
        p is defined
        q is defined
        r is defined
        s is defined
        y > 0 for integral(t, t, a, oo) >= q - p, s - r >= integral(t, t, a, oo)"""),
    ("0 > 0", "diverge",
     {"binder": "integral(sqrt(t), t, a, b)", "point": "p", "end": "q", "primitive": "log(j)", "sign": -1}, """
        -1*sqrt(j) >= 1/j for j > p, q > j
        b > p
        b > q
        integral(sqrt(t), t, a, b) is defined
        j > 0 for j > p, q > j
        log(j) is defined for j > p, q > j
        log(j) tends to oo as j tends to q for j > p, q > j
        p > a
        p is defined
        q > a
        q > p
        q is defined"""),
    ("0 > 0", "diverge",
     {"binder": "sum(i, i, -oo, b)", "point": "p", "end": "-oo", "primitive": "j"}, """
        1*j >= j + 1 - j for j is an integer, p >= j
        b >= p
        j tends to -oo as j tends to -oo for j is an integer, p >= j
        p + 1 is defined
        p is an integer
        sum(i, i, -oo, b) is defined"""),
    ("0 > 0", "diverge",
     {"binder": "sum(i, i, a, oo)", "point": "p", "end": "oo", "primitive": "1/2", "sign": 0}, """
        1/2 > 0
        abs(j) >= 1/2 for j >= p, j is an integer
        p >= a
        p is an integer
        p is defined
        sum(i, i, a, oo) is defined"""),
    ("y > 0", "termwise",
     {"kind": "=", "parts": [["1", "sum(i, i, a, oo)"], ["d", "sum(1, i, a, oo)"]]}, """
        0 + 1*j + d*1 = 0 for j >= a, j is an integer
        d is defined
        sum(1, i, a, oo) is defined
        y > 0 for 0 + 1*sum(i, i, a, oo) + d*sum(1, i, a, oo) = 0"""),
    ("y > 0", "inside", {"binder": "product(i, i, 0, oo)", "point": "p"}, """
        p >= 0
        p is an integer
        product(i, i, 0, oo) is defined
        y > 0 for 0 is an integer, p is defined"""),
    ("integral(t^(-2), t, a, max(x, b)) tends to c as x tends to p", "continuous", {}, """
        integral(t^(-2), t, a, max(p, b)) = c
        integral(t^(-2), t, a, max(x, b)) is defined
        max(p, b) != 0
        max(p, b)^(-2) is defined
        p != b"""),
    ("integral(log(t), t, x, 1) tends to c as x tends to p", "continuous", {}, """
        integral(log(t), t, p, 1) = c
        integral(log(t), t, x, 1) is defined
        log(p) is defined
        p > 0"""),
    ("y*x tends to -oo as x tends to a", "combine", {"limits": ["q", "-oo"], "up": False}, """
        q > 0
        x tends to -oo as x tends to a
        y tends to q as x tends to a
        y*x is defined"""),
    ("x tends to c as x tends to oo", "near", {"low": "a", "high": "oo"}, """
        a is defined
        x tends to c as x tends to oo for x > a"""),
    ("y/x tends to oo as x tends to a", "combine", {"limits": ["oo", "q"]}, """
        q > 0
        x tends to q as x tends to a
        y tends to oo as x tends to a
        y/x is defined"""),
]
# fmt: on


def _text(goal):
    conditions = ", ".join(sorted(map(str, goal.conditions)))
    return f"{goal.conclusion} for {conditions}" if conditions else str(goal.conclusion)


@pytest.mark.parametrize(("goal", "rule", "arguments", "lines"), DEMANDS, ids=lambda v: str(v)[:20])
def test_a_rule_leaves_exactly_these_subgoals(kit, goal, rule, arguments, lines):
    left = set(map(_text, kit.subgoals(goal, rule, arguments)))
    assert left == {line.strip() for line in lines.strip().splitlines()}


def test_every_rule_with_premises_is_listed():
    assert {rule for _, rule, _, _ in DEMANDS} == set(RULES) - {"fact", "compute"}
