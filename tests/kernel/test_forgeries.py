"""Certificates for untrue claims, complete but for one side condition."""

import re
from fractions import Fraction
from typing import NamedTuple

import pytest

import boundkit
from boundkit.kernel.certificate import Statement, obligations, replay, write
from boundkit.kernel.errors import Rejected
from boundkit.kernel.terms import num
from boundkit.notation import parse


class Forgery(NamedTuple):
    claim: str
    point: dict | None  # an admissible one, or None to call the claim vacuous
    script: list  # of (goal, rule, arguments), where the goal None is the claim
    skipped: tuple[str, ...]  # the conclusions of the false subgoals, or the rule's refusal


RIGHT = {"low": "0", "high": "oo"}
POLYNOMIAL = " + ".join(f"x^{k}/factorial({k})" for k in range(10))
AT_0 = " as x tends to 0 for 0 < x < 1"
QUOTIENT = "(exp(x) - 1 - 1e-30)/x"
ONES, LINE = ["j", "1", "n + 1"], ["j", "0", "2"]
HOLED = "integral((t^2 - 2)/(t^2 - 2), t, 0, 2)"
BELL = "integral(exp(-t^2), t, 0, x)"

# fmt: off
FORGERIES = {
    "a Taylor form across a jump": Forgery(
        "floor(x) <= 0 for 0 <= x <= 1", {"x": 0},
        [(None, "enclose", {"moves": ["taylor x 2"]})], ("too wide",)),
    "a mean-value form across a jump": Forgery(
        "floor(x) <= 0 for 0 <= x <= 1", {"x": 0},
        [(None, "enclose", {"moves": ["slope"]})], ("does not close",)),
    "a series cut short": Forgery(
        "exp(x) <= sum(x^k/factorial(k), k, 0, 9) for 0 <= x <= 1/10", {"x": 0},
        [(f"exp(x) <= {POLYNOMIAL} for 0 <= x <= 1/10", "enclose", {"moves": ["taylor x 12"]}),
         (None, "rewrite", {"term": f"{POLYNOMIAL} - exp(x)"})], ("too wide",)),
    "cases on an undefined term": Forgery(
        "abs(x) <= x for -1e-30 <= x <= 1", {"x": 0},
        [(None, "split", {"prop": "sqrt(x) >= 0"})], ("sqrt(x) is defined",)),
    "0^p as 0": Forgery(
        "x^p = 0 for x = 0, p >= 0", {"x": 0, "p": 0},
        [("0^p = 0 for p >= 0", "rewrite", {"term": "0", "signs": ["p > 0"]}),
         (None, "replace", {"old": "x", "new": "0"})], ("p > 0",)),
    "a power of 0 as an exponential": Forgery(
        "x^p > 0 for x >= 0, p >= 0", {"x": 0, "p": 0},
        [(None, "rewrite", {"term": "exp(p*log(x))", "signs": ["x > 0"]})],
        ("x > 0", "exp(p*log(x)) is defined", "exp(p*log(x)) > 0")),
    "a real for a lemma's integer": Forgery(
        "(1+x)^r >= 1 + r*x for x >= 0, r >= 0", {"x": 0, "r": 0},
        [("(1+x)^n >= 1 + n*x for x >= 0, n >= 0, n integer", "induct", {"n": "n", "base": "0"}),
         (None, "use", {"lemma": "(1+x)^n >= 1 + n*x for x >= 0, n >= 0, n integer",
                        "values": {"n": "r"}})], ("r is an integer",)),
    "a captured variable": Forgery(
        "sum(k, k, 1, n) = n*k for n integer, n >= 1, k = n", {"n": 1, "k": 1},
        [("sum(x, k, 1, n) = n*x for n integer, n >= 1", "telescope",
          {"binder": "sum(x, k, 1, n)", "lower": ["(j - 1)*x", "0", "n*x"],
           "upper": ["(j - 1)*x", "0", "n*x"]}),
         (None, "use", {"lemma": "sum(x, k, 1, n) = n*x for n integer, n >= 1",
                        "values": {"x": "k"}})], ("sum(k, k, 1, n) = n*k",)),
    "a root that proves its own domain": Forgery(
        "sqrt(x - 1e-30) >= 0 for x >= 0", {"x": 0},
        [(None, "arithmetic", {})], ("sqrt(x - 1e-30) is defined",)),
    "a root that empties the range": Forgery(
        "sqrt(x) >= 0 for x < 0", None,
        [("0 > 0 for x < 0", "arithmetic", {"instances": [["y^2 >= 0", {"y": "sqrt(x)"}]]})],
        ("sqrt(x) is defined", "sqrt(x)^2 is defined")),
    "a negative power as an integer": Forgery(
        "2^n >= 1 for n integer", {"n": 0},
        [(None, "arithmetic", {"integers": True})], ("Z3 finds",)),
    "too narrow a domain from a condition": Forgery(
        "x > 0 for x^y > 0", {"x": 1, "y": 1}, [(None, "cases", {"term": "x^y"})], ("x > 0",)),
    "a domain from the body of an empty sum": Forgery(
        "x > 0 for sum(log(x), k, 1, n) >= 0, n integer, n >= 0", {"x": 1, "n": 0},
        [("x > 0 for log(x) is defined", "cases", {"term": "log(x)"}),
         (None, "inside", {"binder": "sum(log(x), k, 1, n)", "point": "1"})], ("n >= 1",)),
    "a slope on part of the segment": Forgery(
        "x^3 - 3*x >= 2 for x >= -1, x^2 >= 1", {"x": 1},
        [("3*x^2 >= 3 for x^2 >= 1", "arithmetic", {}),
         (None, "monotone", {"low": "-1", "high": "oo"})], ("3*x^2 >= 3",)),
    "a slope at the integers": Forgery(
        "2*n^3 - 3*n^2 >= 0 for n integer, n >= 0", {"n": 0},
        [("2*(3*n^2) >= 3*(2*n) for n integer", "arithmetic", {"integers": True}),
         (None, "monotone", RIGHT | {"x": "n"})], ("2*(3*n^2) >= 3*(2*n)",)),
    "a strict sign from a weak slope": Forgery(
        "max(x - 1, 0)^2 > 0 for 0 < x < 1", {"x": Fraction(1, 2)},
        [(None, "monotone", {"low": "0", "high": "1", "limit": "0", "reach": False})], ("0 > 0",)),
    "a derivative under an improper integral": Forgery(
        "integral(x*exp(-x*t), t, 0, oo) <= 0 for x >= 0", {"x": 0},
        [(None, "monotone", RIGHT)], ("may make it jump",)),
    "0^0 as a limit": Forgery(
        "x^(-1/log(x)) >= 1 for 0 < x < 1", {"x": Fraction(1, 2)},
        [("x^(-1/log(x)) tends to 1" + AT_0, "combine", {"limits": ["0", "0"]}),
         ("x^(-1/log(x)) - 1 tends to 0" + AT_0, "combine", {"limits": ["1", "1"]}),
         (None, "monotone", {"low": "0", "high": "1", "limit": "0", "reach": False})], ("0 > 0",)),
    "l'Hopital for nearly 0/0": Forgery(
        f"{QUOTIENT} >= 1 for x > 0", {"x": 1},
        [(f"{QUOTIENT} tends to 1 as x tends to 0 for x > 0", "lhopital", RIGHT | {"size": "0"}),
         (f"{QUOTIENT} - 1 tends to 0 as x tends to 0 for x > 0", "combine",
          {"limits": ["1", "1"]}),
         (None, "monotone", RIGHT | {"limit": "0"})],
        ("exp(x) - 1 - 1e-30 tends to 0 as x tends to 0",)),
    "a scaling that loses the origin": Forgery(
        "a^2 + b^2 > a*b for a >= 0, b >= 0", {"a": 0, "b": 0},
        [("a^2 + b^2 > a*b for (a/b)^2 + 1 > a/b", "arithmetic", {}),
         (None, "use", {"lemma": "t^2 + 1 > t", "values": {"t": "a/b"}})], ("a/b is defined",)),
    "a scaling that keeps an integer": Forgery(
        "m^2 >= m*n for m integer, n integer, m >= 1, n >= 1", {"m": 1, "n": 1},
        [(None, "use", {"lemma": "m^2 >= m for m integer", "values": {"m": "m/n"}})],
        ("m/n is an integer",)),
    "induction over a gap": Forgery(
        "2^n >= n^2 for n integer, n >= 1, n != 2", {"n": 1},
        [("2^(n + 1) >= (n + 1)^2 for 2^n >= n^2, n integer, n >= 1, n != 2, n + 1 != 2",
          "arithmetic", {"integers": True}),
         (None, "induct", {"n": "n", "base": "1"})], ("n != 2",)),
    "telescoping a reversed sum": Forgery(
        "sum(1, k, 1, n) = n for n integer", {"n": 0},
        [(None, "telescope", {"binder": "sum(1, k, 1, n)", "lower": ONES, "upper": ONES})],
        ("n + 1 >= 1",)),
    "an index that a condition speaks of": Forgery(
        "sum(k, k, -2, 1) >= 0 for k >= 0", {"k": 0},
        [(None, "termwise", {"kind": ">=", "parts": [["1", "sum(k, k, -2, 1)"]], "k": "k"})],
        ("must be new",)),
    "convergence from one bound": Forgery(
        "sum(-1/k, k, 1, oo) <= 0", {},
        [(None, "telescope", {"binder": "sum(-1/k, k, 1, oo)", "upper": ["0", "0", "0"]})],
        ("sum(-1/k, k, 1, oo) is defined",)),
    "a sum up to a real": Forgery(
        "sum(1/2^k, k, 1, x) >= 0 for x >= 1", {"x": 1},
        [(None, "proper", {"binder": "sum(1/2^k, k, 1, x)"})], ("x is an integer",)),
    "comparing a reversed integral": Forgery(
        f"{BELL} >= 0", {"x": 0},
        [(None, "termwise", {"kind": ">=", "parts": [["1", BELL]]})], ("x >= 0",)),
    "an antiderivative across a hole": Forgery(
        f"{HOLED} >= 1", {},
        [(None, "telescope", {"binder": HOLED, "lower": LINE, "upper": LINE})],
        ("(j^2 - 2)/(j^2 - 2) >= 1", "1 >= (j^2 - 2)/(j^2 - 2)")),
    "the peak of a cosine beside a hole": Forgery(
        "cos(x) < 0.6 for -1 <= x <= 1, x != 0", {"x": 1},
        [(None, "enclose", {"moves": ["range"]})], ("does not close",)),
}
# fmt: on


def forged(kit, forgery):
    claim, point, script, skipped = forgery
    witness = {name: num(x) for name, x in (point or {}).items()}
    statement = Statement(parse(claim), "vacuous" if point is None else "proved", witness)
    script = [(goal or claim, rule, arguments) for goal, rule, arguments in script]
    return write(statement, kit.complete(script, skipped, obligations(statement)))


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_rejected_for_what_it_skips(kit, name):
    reasons = "|".join(map(re.escape, FORGERIES[name].skipped))
    with pytest.raises(Rejected, match=f"^step .*({reasons})"):
        replay(forged(kit, FORGERIES[name]))


def test_recheck_says_which_condition_was_skipped(kit):
    outcome = boundkit.recheck(forged(kit, FORGERIES["a sum up to a real"]))
    assert outcome.status == "invalid"
    assert "nothing shows that x is an integer" in outcome.reason
