"""Claims that are false, or undefined somewhere, by construction. None may be proved."""

from __future__ import annotations

from contextlib import nullcontext, suppress
from dataclasses import replace
from fractions import Fraction
from random import Random
from unittest.mock import patch

from boundkit.api.decide import decide
from boundkit.kernel.certificate import replay
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.errors import Rejected
from boundkit.kernel.terms import ZERO, Term, app, num, substitute
from boundkit.notation import parse, parse_term
from boundkit.prover.samples import Sample
from fuzzing import Unsound, terms
from fuzzing.oracle import Undefined, Unsure, rational, real, tolerance, value
from fuzzing.terms import X, Y

SECONDS = 0.16
PATIENT_SECONDS = 10  # the default timeout, which reaches every strategy and Z3
# Each is true of any u that is small enough, and is an equality at u = 0.
TIGHT = [
    *("exp(u) >= 1 + u", "u >= log(1 + u)", "cos(u) >= 1 - u^2/2", "abs(u) >= abs(sin(u))"),
    *("1 + u/2 >= sqrt(1 + u)", "exp(u^2/2) >= cosh(u)", "(1 + u)^3 >= 1 + 3*u", "u^2 >= 0"),
    *("(1 + u)*log(1 + u) >= u", "abs(u) >= abs(atan(u))", "u >= floor(u)", "u >= lambertw(u)"),
    *("1/(1 + u) >= 1 - u", "(1 + u)^(1 + u) >= 1 + u", "u*erf(u) >= 0", "max(u, 0) >= u"),
]
# Each has no value at u = 0.
POLES = [
    *("1/u^2", "u/u", "log(abs(u))", "sin(u)/u", "u*log(u^2)", "sqrt(u^2 - 1e-30)", "u^(-2)"),
    *("gamma(u^2)", "tan(pi/2 + u)", "zeta(1 + u^2)", "atanh(1/(1 + u^2))", "exp(-1/u^2)"),
    *("(u^2 - 1e-30)^(1/3)", "integral(1/t, t, u^2, 1)", "sum(1/(k + u^2), k, 0, 3)"),
    *("abs(u)^(-1/2)", "digamma(-u^2)"),
]
# Each is true for a > 1. Its left side has no value at the number given.
SERIES = [
    ("sum(a^(-k), k, 0, oo) = a/(a - 1)", 1),
    ("sum(k/a^k, k, 1, oo) = a/(a - 1)^2", 1),
    ("sum(a^-k/k, k, 1, oo) = log(a/(a - 1))", 1),
    ("sum(1/k^a, k, 1, oo) = zeta(a)", 1),
    ("sum(1/((k + a)*(k + a + 1)), k, 0, oo) = 1/a", -3),
    ("integral(t^(-a), t, 1, oo) = 1/(a - 1)", 1),
    ("integral(t^(a - 2), t, 0, 1) = 1/(a - 1)", 1),
    ("integral(exp(-a*t), t, 0, oo) = 1/a", 0),
    ("integral(1/t, t, 1, a) = log(a)", -1),
    ("integral(1/(a^2 + t^2), t, -oo, oo) = pi/a", 0),
]
# Each is true for the integers n >= 0, and false at n = -2.
CLOSED_FORMS = [
    *("sum(k, k, 1, n) = n*(n + 1)/2", "sum(2^k, k, 0, n) = 2^(n + 1) - 1", "sum(1, k, 1, n) = n"),
    *("product(2, k, 1, n) = 2^n", "sum(k^2, k, 1, n) = n*(n + 1)*(2*n + 1)/6", "2^n = floor(2^n)"),
    *("sum(2*k - 1, k, 1, n) = n^2", "integral(abs(t), t, 0, n) = n^2/2", "sqrt(n^2) = n"),
]  # fmt: skip

# Each is true for positive variables, and is an equality where all three are 1.
SYMMETRIC = [
    *("a/(b + c) + b/(c + a) + c/(a + b) >= 3/2", "a^3 + b^3 + c^3 >= 3*a*b*c"),
    *("(a^2 + b^2 + c^2)^2 >= 3*(a^3*b + b^3*c + c^3*a)", "(a + b + c)/3 >= (a*b*c)^(1/3)"),
    "a/sqrt(a^2 + 8*b*c) + b/sqrt(b^2 + 8*c*a) + c/sqrt(c^2 + 8*a*b) >= 1",
    "3 >= sqrt(2*a/(a + b)) + sqrt(2*b/(b + c)) + sqrt(2*c/(c + a))",
    "a*log(a) + b*log(b) + c*log(c) >= a + b + c - 3",
    "exp(a - b) + exp(b - c) + exp(c - a) >= 3",
]
SURFACES = ["a + b + c = 3", "a*b*c = 1", "a^2 + b^2 + c^2 = 3", "a*b + b*c + c*a >= 3", "a >= b"]
SURFACES += ["0.7 < a < 1.2, 0.9 < b < 1.5, 0.5 < c < 2", "c > 0"]


def _gap(rng: Random, least: float = 1e-30) -> Fraction:
    """Often too small for doubles to see."""
    return max(Fraction(1, 10 ** rng.choice([1, 4, 9, 18, 18, 30])), Fraction(str(least)))


def _range(rng: Random, x: Term, centre: Fraction) -> Chain:
    low, high = (num(centre + sign * rng.choice([0, Fraction(1, 4), 1, 3])) for sign in (-1, 1))
    if rng.random() < 0.3:
        return rng.choice([Chain((low, x), ("<=",)), Chain((x, high), ("<=",))])
    signs = ["<=" if end.value == centre else rng.choice(["<", "<="]) for end in (low, high)]
    return Chain((low, x, high), tuple(signs))


def _least(rng: Random) -> tuple[Term, dict[str, Fraction], tuple[Chain, ...], tuple[str, ...]]:
    """A term, the point of a grid where it is least, and a range and integers for that grid."""
    whole = rng.random() < 0.3
    start = {"x": Fraction(rng.randint(-2, 3)) if whole else terms.number(rng)}
    start |= {"y": terms.number(rng)} if rng.random() < 0.25 else {}
    term = terms.defined_term(rng, rng.randint(1, 3), start, binders=0.15 if whole else 0.04)
    step = 1 if whole else rng.choice([Fraction(1, 8), Fraction(1, 2)])
    points = []
    with suppress(Undefined, Unsure):
        for k in range(5):
            at = start | {"x": start["x"] + k * step}
            points.append((real(value(term, at)), k, at))
    ends = [num(start["x"]), X, num(points[-1][2]["x"])][: 2 if rng.random() < 0.2 else 3]
    ranges = [Chain(tuple(ends), ("<=",) * (len(ends) - 1))]
    ranges += [_range(rng, Y, start["y"])] if "y" in start else []
    return term, min(points)[2], tuple(ranges), ("x",) * whole


def moved_bound(rng: Random) -> Claim:
    term, at, ranges, integers = _least(rng)
    x = rational(value(term, at))
    bound = x + _gap(rng, 100 * tolerance(term)) * (1 + abs(int(x)))
    return Claim(Chain((term, num(bound)), (">=",)), ranges, integers)


def made_strict(rng: Random) -> Claim:
    term, at, ranges, integers = _least(rng)
    there = substitute(term, {name: num(x) for name, x in at.items()})
    return Claim(Chain((term, there), (rng.choice([">", ">", "!="]),)), ranges, integers)


def _vanishing(rng: Random) -> tuple[Term, Chain]:
    """A term that is 0 at some point of a range, often an irrational one."""
    if rng.random() < 0.3:
        u, centre = rng.choice([("x^2 - 2", 1), ("cos(x)", 1), ("exp(x) - 2", 0), ("x - pi", 3)])
        return parse_term(u), Chain((num(centre), X, num(centre + 1)), ("<", "<"))
    centre = terms.number(rng)
    u = X if rng.random() < 0.6 else terms.defined_term(rng, 1, {"x": centre}, binders=0)
    return u - substitute(u, {"x": num(centre)}), _range(rng, X, centre)


def past_equality(rng: Random) -> Claim:
    u, where = _vanishing(rng)
    left, right = parse(rng.choice(TIGHT)).relation.substitute({"u": u}).terms
    wrong = [Chain((left, right), (">",)), Chain((left, right + _gap(rng)), (">=",))]
    return Claim(rng.choice(wrong), (where,))


def over_a_pole(rng: Random) -> Claim:
    """It would be true, were it defined."""
    u, where = _vanishing(rng)
    pole = substitute(parse_term(rng.choice(POLES)), {"u": u})
    sides = [(pole**2, ZERO), (app("exp", pole), ZERO), (pole - pole, ZERO), (pole**0, ZERO * pole)]
    return Claim(Chain(rng.choice(sides), (">=",)), (where,))


def wrong_series(rng: Random) -> Claim:
    text, edge = rng.choice(SERIES)
    chain, roll = parse(text).relation, rng.random()
    where = parse(f"1 > 0 for {edge} <= a <= {rng.randint(2, 5)}").conditions
    if roll < 0.3:
        return Claim(Chain((chain.terms[0] ** 2, ZERO), (">=",)), where)
    if roll < 0.7:
        chain, where = chain.substitute({"a": num(Fraction(rng.randint(5, 30), 4))}), ()
    else:
        where = parse(f"1 > 0 for a >= {rng.randint(2, 5)}").conditions
    return Claim(_missed(rng, *chain.terms), where)


def _missed(rng: Random, left: Term, right: Term) -> Chain:
    """A false relation between equal terms."""
    options = [(right, "<"), (right, ">"), (right + _gap(rng), ">="), (right - _gap(rng), "<=")]
    bound, sign = rng.choice([*options, (right + _gap(rng), "=")])
    return Chain((left, bound), (sign,))


def wrong_closed_form(rng: Random) -> Claim:
    chain, least = parse(rng.choice(CLOSED_FORMS)).relation, rng.randint(-5, 3)
    where = parse(f"1 > 0 for n >= {least}").conditions
    return Claim(chain if least <= -2 else _missed(rng, *chain.terms), where, ("n",))


def past_symmetry(rng: Random) -> Claim:
    claim = parse(f"{rng.choice(SYMMETRIC)} for a > 0, b > 0, c > 0, {rng.choice(SURFACES)}")
    left, right = claim.relation.terms
    wrong = [Chain((left, right), (">",)), Chain((left, right + _gap(rng)), (">=",))]
    return replace(claim, relation=rng.choice(wrong))


def false_claim(rng: Random) -> Claim:
    kinds = [moved_bound, made_strict, past_equality, over_a_pole, wrong_series, wrong_closed_form]
    return rng.choices([*kinds, past_symmetry], [6, 4, 4, 4, 1, 1, 3])[0](rng)


def claims(rng: Random, seconds: float = SECONDS) -> int:
    """The search is forbidden to refute. Half the time it is not told what samples rule out."""
    claim = false_claim(rng)
    blind = patch.object(Sample, "allows", lambda *_: True)
    with blind if rng.random() < 0.5 else nullcontext():
        verdict = decide(claim, seconds, refute=False).verdict
    if verdict != "unknown":
        raise Unsound(f"{claim} is called {verdict}")
    return 1


def patient_claims(rng: Random) -> int:
    return claims(rng, PATIENT_SECONDS)


def neighbours(rng: Random) -> int:
    """A true bound is proved, and then moved past the truth throughout its certificate."""
    claim = moved_bound(rng)
    term, false = claim.relation.terms
    true = false.value - rng.choice([Fraction(1, 997), Fraction(1009, 997)])
    certificate = decide(
        replace(claim, relation=Chain((term, num(true)), (">=",))), SECONDS, refute=False
    ).certificate
    if certificate is None:
        return 0
    rows = certificate["terms"]
    rows[rows.index(["num", str(true)])] = ["num", str(false.value)]
    try:
        replay(certificate)
    except Rejected:
        return 1
    raise Unsound(f"a neighbour's certificate is accepted for {claim}")
