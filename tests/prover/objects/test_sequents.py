"""Each method of the search on a claim that needs it, beside a false neighbour."""

import math

import pytest

from boundkit.kernel.work import MS, SECOND, work_done, work_limit
from boundkit.notation import parse_sequent
from boundkit.objects.lemmas import Lemma
from boundkit.prover.objects import holds_if, prove_sequent
from boundkit.prover.objects.sequents import search

V, N = "x, y, z: vector(d)", "n integer, n >= 1"
R, F = "X, Y: random real", "f: vector(d) -> real, x, y: vector(d)"
A = "A, B: matrix(d, d), x, y: vector(d)"
C = "C: set(vector(d)), C convex_set"
W = f"W: random sequence, {N}, independent(W(k) for k in 1..n)"
S = f"a, b: sequence, {N}"
# The law that the proof must use, the claim, and an edit that makes it false.
CLAIMS = [
    ("square", f"inner(x, y) <= c*norm(x)^2/2 + norm(y)^2/(2*c) for {V}, c > 0", "(2*c)", "(4*c)"),
    ("square", f"norm(x + y)^2 <= norm(x)^2/t + norm(y)^2/(1 - t) for {V}, 0 < t < 1", "/t", ""),
    (
        "chord",
        f"f((x + y + z)/3) <= (f(x) + f(y) + f(z))/3 for {F}, z: vector(d), f convex",
        "<=",
        ">=",
    ),
    ("squares", f"norm(x - y)^2 <= 4*r^2 for {V}, norm(x) <= r, norm(y) <= r", "4*", "3*"),
    (
        "roots",
        f"norm(projection(x, C) - y) <= norm(x - y) for {V}, {C}, y in C",
        ", y in C",
        "",
    ),
    ("cauchy_schwarz", f"inner(x, y) <= a*b for {V}, norm(x) <= a, norm(y) <= b", "a*b", "a*b/2"),
    ("triangle", f"norm(x - z, 1) <= norm(x - y, 1) + norm(y - z, 1) for {V}", "y - z, 1", "y - z"),
    ("holder_at_one", f"inner(x, y) <= norm(x, 1)*norm(y, oo) for {V}", "x, 1", "x"),
    (
        "homogeneity",
        f"norm(x - t*x - y + t*y) = (1 - t)*norm(x - y) for {V}, t <= 1",
        "t <= 1",
        "t <= 2",
    ),
    ("definiteness", f"x = y for {V}, norm(x - y) <= 0", "<= 0", "<= 1"),
    (
        "reindex",
        f"sum(a(t) - a(t + 1), t, 1, n) <= a(1) for {S}, a(n + 1) >= 0",
        "a(n + 1) >=",
        "a(n) >=",
    ),
    (
        "comparison",
        f"sum(a(t), t, 1, n) <= c*n for {S}, all(a(t) <= c for t in 1..n)",
        "in 1..n",
        "in 2..n",
    ),
    (
        "term_below_sum",
        f"a(n) <= sum(a(t), t, 1, n) for {S}, all(a(t) >= 0 for t in 1..n)",
        ">= 0",
        ">= -1",
    ),
    (
        "extreme_is_tightest",
        f"max(a(t) + b(t) for t in 1..n) <= max(a(t) for t in 1..n)"
        f" + max(b(t) for t in 1..n) for {S}",
        "+ max",
        "+ min",
    ),
    ("mean_square", f"sum(a(t), t, 1, n)^2 <= n*sum(a(t)^2, t, 1, n) for {S}", "n*sum", "sum"),
    (
        "exchange_in_triangle",
        f"sum(sum(a(s), s, 1, t), t, 1, n) = sum(sum(a(s), t, s, n), s, 1, n) for {S}",
        "t, s, n",
        "t, s + 1, n",
    ),
    (
        "induction",
        f"a(n) <= r^n*a(0) for {S}, r > 0, all(a(t + 1) <= r*a(t) for t in 0..n - 1)",
        "r^n",
        "r^(n + 1)",
    ),
    (
        "monotone_sequence",
        f"a(n) <= a(1) for {S}, all(a(t + 1) <= a(t) for t in 1..n - 1)",
        "n - 1",
        "n - 2",
    ),
    (
        "geometric",
        f"sum(r^t*a(t), t, 0, n) <= 1/(1 - r) for {S}, 0 < r < 1, all(a(t) <= 1 for t)",
        "1/(1 - r)",
        "r/(1 - r)",
    ),
    ("holder_for_totals", f"E(X^2) <= E(abs(X))^(2/3)*E(X^4)^(1/3) for {R}", "(2/3)", "(1/3)"),
    ("mean_square", f"E(abs(X)) <= sqrt(E(X^2)) for {R}", "E(X^2)", "E(X)^2"),
    ("same_terms", f"Var(X) = p*(1 - p) for {R}, X in {{0, 1}}, E(X) = p", "{0, 1}", "{0, 2}"),
    ("indicator", "P(U) <= P(Q) for U, Q: event, U => Q", "U => Q", "Q => U"),
    ("definiteness", f"inner(x, x/norm(x)) = norm(x) for {V}, x != 0", "x != 0", "y != 0"),
    ("by_entries", f"inner(x, y) >= 0 for {V}, all(x[i]*y[i] >= 0 for i in 1..d)", "1..d", "2..d"),
    (
        "log_increasing",
        "g(1)*log(2) <= log(t) for g: real -> real, 2^g(1) <= t",
        "log(2)",
        "log(3)",
    ),
    ("indicator", f"P(X > t) <= P(Y > s) for {R}, X <= Y, s <= t", "s <= t", "t <= s"),
    ("exp_increasing", f"P(X >= t) <= exp(-c*t)*E(exp(c*X)) for {R}, c > 0", "c > 0", "c > -1"),
    (
        "union_bound",
        f"P(any(U(k) for k in 1..n)) <= c for U: real -> event, {N}, "
        "all(P(U(k)) <= c/n for k in 1..n)",
        "c/n",
        "c",
    ),
    (
        "independent_product",
        f"Var(X - Y) = Var(X) + Var(Y) for {R}, independent(X, Y)",
        ", independent(X, Y)",
        "",
    ),
    (
        "independent_terms",
        f"Var(sum(W(k), k, 1, n)) = sum(Var(W(k)), k, 1, n) for {W}",
        "in 1..n",
        "in 2..n",
    ),
    ("jensen", f"E(log(X)) <= log(E(X)) for {R}, X > 0", "<= log", ">= log"),
    (
        "rayleigh",
        f"lambda_max(A + B) <= lambda_max(A) + lambda_max(B) for {A}, A symmetric, B symmetric",
        "+ lambda_max",
        "+ lambda_min",
    ),
    (
        "becomes_definite",
        f"inverse(transpose(A)*A + c*identity(d))*(transpose(A)*A*x + c*x) = x for {A}, c > 0",
        "c > 0",
        "c >= 0",
    ),
    ("submultiplicative", f"norm(B*x) <= norm(A*x) + norm(B - A)*norm(x) for {A}", "*norm(x)", ""),
    (
        "cramer",
        "det(inverse(rows(column(p, q), column(r, 1)))) = 1/(p - q*r) for p != q*r",
        "1/(",
        "(",
    ),
    (
        "equal_entries",
        "rows(column(p, q), column(0, 1))*column(1, r) = column(p + q*r, r)",
        "q*r",
        "q",
    ),
    ("chord", f"f((x + y)/2) <= (f(x) + f(y))/2 for {F}, f convex", "f convex", "f concave"),
    (
        "descent",
        f"f(x - grad(f, x)/L) <= f(x) - norm(grad(f, x))^2/(2*L) for {F}, smooth(f, L), L > 0",
        "(2*L)",
        "L",
    ),
    (
        "stationary",
        f"grad(f, x) = 0 for {F}, f differentiable, all(f(x) <= f(w) for w: vector(d))",
        "f(w) for",
        "f(w) + 1 for",
    ),
    (
        "stationary",
        f"f(y) - f(x) >= m/2*norm(y - x)^2 for {F}, strongly_convex(f, m), f differentiable, "
        "all(f(x) <= f(w) for w: vector(d))",
        "m/2*",
        "m*",
    ),
    ("bounded_slope", f"norm(grad(f, x))^2 <= L^2 for {F}, lipschitz(f, L)", "<= L^2", "<= L"),
    (
        "condition_number",
        f"m/L <= 1 for {F}, strongly_convex(f, m), smooth(f, L), m > 0",
        "m/L",
        "L/m",
    ),
    (
        "positive_mean",
        f"W > 0 for {S}, all(a(k) > 0 for k in 1..n), W = sum(a(k), k, 1, n)",
        "a(k) > 0",
        "a(k) >= 0",
    ),
    (
        "independent_terms",
        "Var(Y) = sum(Var(X(k)), k, 1, n) for X: random sequence, Y: random real, n integer, "
        "Y = sum(X(k), k, 1, n), independent(X(k) for k in 1..n)",
        "Y = sum",
        "Y = 2*sum",
    ),
    (
        "reversed_limits",
        "integral(g(s), s, a, b) = -integral(g(s), s, b, a) for g: real -> real",
        "= -",
        "= ",
    ),
]


@pytest.mark.parametrize(("law", "claim", "old", "new"), CLAIMS, ids=[row[0] for row in CLAIMS])
def test_a_claim_is_proved_by_its_law_and_its_neighbour_is_not(law, claim, old, new):
    assert f"law: {law}" in prove_sequent(parse_sequent(claim), 2 * SECOND).trusted
    assert old in claim
    assert prove_sequent(parse_sequent(claim.replace(old, new, 1)), 100 * MS) is None


def test_what_is_explicit_goes_to_the_kernel():
    claim = f"sum(a(t)/sqrt(t), t, 1, n) <= 2*sqrt(n) for {S}, all(a(t) <= 1 for t in 1..n)"
    assert "Arb" in prove_sequent(parse_sequent(claim), 2 * SECOND).trusted


NOISE = f"norm(z) <= 1, E(X) >= c, all(b(t) >= t for t), g(0) > 2, {V}, {R}, {S}, g: real -> real"


def cost(claim):
    with work_limit(math.inf):
        return prove_sequent(parse_sequent(claim), SECOND), work_done()


def test_only_the_hypotheses_that_matter_are_used():
    proof, work = cost(f"a(1) + c <= a(3) + c for a(1) <= a(2), c = g(1), a(2) <= a(3), {NOISE}")
    assert [str(proof.sequent.hypotheses[i]) for i in proof.used] == [
        "a(1) <= a(2)",
        "a(2) <= a(3)",
    ]
    assert work < 20 * MS


def test_a_link_that_does_not_follow_takes_little_work():
    proof, work = cost(f"g(1) <= g(2) + a(1) for g(1) <= g(3), {NOISE}")
    assert proof is None
    assert work < 100 * MS


@pytest.mark.parametrize(
    "hypotheses", ["g(1) <= c, c < g(1)", "g(1) <= -1, all(g(t) >= 0 for t)", "g(1)^2 + g(1) <= -1"]
)
def test_no_proof_rests_on_a_contradiction(hypotheses):
    claim = parse_sequent(f"g(1) <= g(1)^2 - 5 for g: real -> real, {hypotheses}")
    assert prove_sequent(claim, 300 * MS) is None


def test_a_contradiction_that_is_used_is_the_verdict():
    claim = parse_sequent("g(1) <= -5 for g: real -> real, g(1) <= 0, 1 <= g(1)")
    assert search(claim, SECOND).verdict == "vacuous"


def test_conditions_of_definedness_that_are_missing():
    claim = parse_sequent(
        "g(1)/c + log(g(2)*k) = (g(1) + c*log(k*g(2)))/c for g: real -> real, c > 1"
    )
    assert prove_sequent(claim, SECOND) is None
    proof, missing = holds_if(claim, SECOND)
    assert [*map(str, missing)] == ["g(2)*k > 0"]
    assert proof.sequent.hypotheses[1:] == missing


def test_what_is_never_negative_has_a_logarithm_unless_it_is_0():
    claim = parse_sequent("log(2*norm(x)) = log(2) + log(norm(x)) for x: vector")
    assert {condition.op for condition in holds_if(claim, SECOND)[1]} == {"!="}


def test_a_series_of_explicit_terms_is_not_taken_to_exist():
    text = "sum(2*a(k), k, 1, oo) = 2*sum(a(k), k, 1, oo) for a: sequence"
    assert "exists" in prove_sequent(parse_sequent(text), SECOND).taken[0]
    assert holds_if(parse_sequent(f"{text}, all(a(k) = 1 for k in 1..oo)"), 300 * MS) is None


def test_a_cited_statement_about_a_function_of_vectors_has_instances():
    text = (
        "P({0}(Z) - E({0}(Z)) >= {1}) <= Var({0}(Z))/(Var({0}(Z)) + {1}^2) "
        "for {0}: vector(d) -> real, Z: random vector(d), {1} > 0"
    )
    cited = Lemma(parse_sequent(text.format("g", "t")), name="tail")
    proof = search(parse_sequent(text.format("h", "s")), SECOND, lemmas=[cited])
    assert [lemma.name for lemma in proof.cited] == ["tail"]


def test_one_claim_has_one_certificate():
    claim = parse_sequent(CLAIMS[8][1])
    assert prove_sequent(claim, SECOND).certificate == prove_sequent(claim, 2 * SECOND).certificate
