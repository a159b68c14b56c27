"""Estimates among needless premises, within a link's budget, each beside a false neighbour."""

import pytest

from boundkit.kernel.work import MS
from boundkit.notation import parse_sequent
from boundkit.prover.objects import holds_if, prove_sequent

GIVEN = (
    "a, b, w: sequence, g: sequence(vector(d)), x, y: vector(d), f: real -> real, "
    "h: vector(d) -> real, X, Y: random real, W: random sequence, n integer, n >= 1, c > 0, "
    "all(w(i) >= 0 for i in 1..n), all(norm(g(i)) <= G for i in 1..n), norm(x - g(1)) <= 1, "
    "E(Y) = 0, b(n) <= a(0) + G"
)
# The law that the proof must use, the claim, its own premises, and an edit that makes it false.
CLAIMS = [
    ("power_increasing", "sqrt(sum(norm(g(i))^2, i, 1, n)) <= G*sqrt(n)", "", "sqrt(n)", "1"),
    ("growth", "E((1 + c)^X) <= (1 + c)^2", "X <= Y, Y <= 2", "Y <= 2", "Y <= 3"),
    ("decay", "E((1 - c)^X) <= (1 - c)^t", "t <= Y, Y <= X, c < 1", "Y <= X", "X <= Y"),
    (
        "telescope",
        "sum(a(i), i, 1, n) <= norm(g(1))^2/c + n",
        "all(a(i) <= (norm(g(i))^2 - norm(g(i + 1))^2)/c + 1 for i in 1..n)",
        "+ n",
        "+ 1",
    ),
    (
        "part_below_sum",
        "abs(1/n*sum(a(i), i, 1, k)) <= 1/n*sum(abs(a(i)), i, 1, n)",
        "k integer, k <= n",
        "k <= n",
        "k <= n + 1",
    ),
    (
        "cauchy_schwarz_by_terms",
        "sum(w(i)*a(i)*b(i), i, 1, n) <= sqrt(sum(w(i)*a(i)^2, i, 1, n)*sum(w(i)*b(i)^2, i, 1, n))",
        "",
        "w(i)*b(i)^2",
        "b(i)^2",
    ),
    (
        "domination",
        "abs(integral(f(s), s, 0, t)) <= c*abs(t)",
        "all(abs(f(s)) <= c for s)",
        "abs(t)",
        "t",
    ),
    (
        "mean_value",
        "f(c) - f(0) <= G*c",
        "all(diff(f, s) <= G for s in [0, c])",
        "[0, c]",
        "[1, c]",
    ),
    (
        "along_segment",
        "h(y) - h(x) = integral(inner(grad(h, x + s*(y - x)), y - x), s, 0, 1)",
        "h differentiable",
        "s, 0, 1",
        "s, 0, 2",
    ),
    (
        "same_limit",
        "limit(abs(a(k) - b(k)) as k -> oo) = limit(abs(w(k)) as k -> oo)",
        "all(a(k) = b(k) + w(k) for k)",
        "+ w(k)",
        "+ 2*w(k)",
    ),
    (
        "limit_comparison",
        "limit(a(k) as k -> oo) <= limit(b(k) as k -> oo)",
        "all(a(k) <= b(k) for k)",
        "for k)",
        "for k in 1..n)",
    ),
    (
        "log_increasing",
        "P(X - 1 >= t) = P(exp(c*(X - 1)) >= exp(c*t))",
        "",
        "X - 1 >= t",
        "X - 1 > t",
    ),
    ("exp_increasing", "P(X >= t) <= exp(v - c*t)", "E(exp(c*X)) <= exp(v)", "- c*t", "- 2*c*t"),
    ("cancelling", "E(X) <= 2/c", "c*X^2 <= 2*X", "2/c", "1/c"),
    (
        "symmetric_norm",
        "norm(identity(d) - c*A) <= 1",
        "A: matrix(d, d), A semidefinite, semidefinite(2*identity(d) - c*A)",
        "2*identity",
        "3*identity",
    ),
    (
        "extreme_is_reached",
        "P(max(W(i) for i in 1..n) > t) <= n*c",
        "all(P(W(i) > t) <= c for i in 1..n)",
        "n*c",
        "c",
    ),
    (
        "same_terms",
        "E(exp(c*X)) = (exp(c) + exp(-c))/2",
        "X^2 = 1, E(X) = 0",
        "X^2 = 1",
        "X^2 <= 1",
    ),
    (
        "exchange_in_triangle",
        "2*sum(sum(a(i)*a(j), j, i + 1, n), i, 1, n) = sum(a(i), i, 1, n)^2 - sum(a(i)^2, i, 1, n)",
        "",
        "i + 1",
        "i",
    ),
]


@pytest.mark.parametrize(("law", "goal", "own", "old", "new"), CLAIMS, ids=[c[0] for c in CLAIMS])
def test_a_step_is_proved_and_its_neighbour_is_not(law, goal, own, old, new):
    claim = f"{goal} for {', '.join(filter(None, (GIVEN, own)))}"
    assert f"law: {law}" in prove_sequent(parse_sequent(claim), 750 * MS).trusted
    assert old in claim
    assert prove_sequent(parse_sequent(claim.replace(old, new, 1)), 100 * MS) is None


def test_an_inverse_that_is_written_needs_only_a_determinant_other_than_0():
    text = "inverse(A) - inverse(B) = inverse(A)*(B - A)*inverse(B) for A, B: matrix(d, d)"
    assert prove_sequent(parse_sequent(text), 100 * MS) is None
    proof, missing = holds_if(parse_sequent(f"{text}, A definite"), 250 * MS)
    assert [*map(str, missing)] == ["det(B) != 0"]
    assert "law: nonsingular" in proof.trusted
    text = "inverse(A + B)*(A + B) = identity(d) for A, B: matrix(d, d), A definite, B definite"
    assert holds_if(parse_sequent(text), 750 * MS)[1] == ()


def test_what_can_be_shown_to_be_defined_is_not_assumed():
    text = "log(E(exp(X))) <= log(E(exp(Y))) for X, Y: random real, X <= Y"
    assert holds_if(parse_sequent(text), 250 * MS)[1] == ()
