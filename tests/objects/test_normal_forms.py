"""Which terms have one normal form, which must not, and what a normal form rests on."""

import pytest

from boundkit.kernel.errors import Rejected
from boundkit.notation import parse_sequent
from boundkit.objects.binding import renamed
from boundkit.objects.domains import conditions
from boundkit.objects.nodes import TRUE
from boundkit.objects.normal import ObjectAlgebra

LETTERS = (
    "u, v, w: vector(d), A, B, D: matrix(d, d), M, N: matrix, X, Y, Z: random real, "
    "W: random sequence, G: random vector(d), f, g: real -> real, V: real -> vector(d), "
    "U, Q: event, S: set(real), C: set(vector(d))"
)


def statement(text):
    return parse_sequent(f"not({text}) for {LETTERS}").conclusions[0].args[0]


def normal(text, *given):
    """Whether the statement's normal form is "true", and what that rests on."""
    algebra = ObjectAlgebra(tuple(map(statement, given)))
    with algebra.noting() as needs:
        holds = algebra.normal(statement(text)) is TRUE
    return holds, {renamed(need) for need in needs}


# Each identity stands beside a neighbour that is false.
@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("1/n - 1/(n + 1) = 1/(n*(n + 1))", "1/n - 1/(n + 1) = 1/n^2"),
        ("sqrt(a)^2 = a", "sqrt(a^2) = a"),
        ("sqrt(4*a) = 2*sqrt(a)", "sqrt(a*b) = sqrt(a)*sqrt(b)"),
        ("sqrt(a^3) = a*sqrt(a)", "sqrt(abs(a)*b)*sqrt(abs(a)) = abs(a)*sqrt(b)"),
        ("sqrt(b/exp(2*a)) = sqrt(b)/exp(a)", "sqrt(b/a^2) = sqrt(b)/a"),
        (
            "E(X*max(f(k) for k in 1..n)) = E(X)*max(f(k) for k in 1..n)",
            "E(size({k for k in 1..X if k > 1})) = size({k for k in 1..X if k > 1})",
        ),
        ("sqrt(-4*a) = 2*sqrt(-a)", "sqrt(-a) = sqrt(a)"),
        ("log(2*a*exp(b)) = log(2) + log(a) + b", "log(a*b) = log(a) + log(b)"),
        ("log(a^3) = 3*log(a)", "log(a^2) = 2*log(a)"),
        ("log(-2*a) = log(2) + log(-a)", "log(-a) = log(a)"),
        ("2^(a + 1) = 2*exp(a*log(2))", "b^a = exp(a*log(b))"),
        ("abs(-2*a*b^2) = 2*b^2*abs(a)", "abs(a^3) = a^3"),
        ("max(a, b) + min(a, b) = a + b", "max(a, b) = min(a, b)"),
        ("a^2 + exp(b) > 0", "a^2 + abs(b) > 0"),
        ("1/a^2 > 0", "1/a >= 0"),
        ("log(6) > 0", "log(2/3) > 0"),
        ("E(X^2) + P(U) >= 0", "E(X^3) >= 0"),
        ("sum(f(k)^2, k, 1, n) >= 0", "integral(f(s)^2, s, a, b) >= 0"),
        (
            "norm(u - v)^2 = norm(u)^2 - 2*inner(v, u) + norm(v)^2",
            "norm(u + v, 1)^2 = inner(u + v, u + v)",
        ),
        ("norm(-a*u, oo) = abs(a)*norm(u, oo)", "norm(a*u) = a*norm(u)"),
        ("norm(u, 2) = norm(u)", "norm(u, 3) = norm(u)"),
        ("inner(u, A*v) = inner(transpose(A)*u, v)", "inner(u, A*v) = inner(A*u, v)"),
        ("transpose(A*B) = transpose(B)*transpose(A)", "A*B = B*A"),
        ("inverse(2*A)*A*B = B/2", "inverse(A)*B*A = B"),
        ("inverse(A*B)*A*B = identity(d)", "inverse(A*B)*B*A = identity(d)"),
        ("trace(A*B*D) = trace(D*A*B)", "trace(A*B*D) = trace(B*A*D)"),
        (
            "frobenius(A + B)^2 = trace(transpose(A + B)*(A + B))",
            "norm(A + B)^2 = frobenius(A + B)^2",
        ),
        ("norm(identity(d)) = 1", "frobenius(identity(d)) = 1"),
        ("outer(u, v)*w = inner(v, w)*u", "outer(u, v)*w = inner(u, w)*v"),
        ("(rows(column(a, b), column(c, 1))*column(1, 2))[2] = c + 2", "column(a, b)[3] = b"),
        ("(identity(2) + outer(column(a, b), column(1, c)))[1, 2] = a*c", "identity(2)[3, 3] = 1"),
        ("transpose(A)[1, 2] = A[2, 1]", "transpose(A)[1, 2] = A[1, 2]"),
        (
            "sum(a*f(k) + g(k), k, 1, n) = a*sum(f(j), j, 1, n) + sum(g(j), j, 1, n)",
            "sum(k*f(k), k, 1, n) = k*sum(f(j), j, 1, n)",
        ),
        ("sum(a, k, 1, n) = a*size(1..n)", "sum(a, k, 1, n) = a*n"),
        ("sum(f(k), k, 2, 3) = f(2) + f(3)", "sum(f(k), k, 3/2, 3) = f(1) + f(2) + f(3)"),
        (
            "sum(inner(V(k), A*u), k, 1, n) = inner(sum(V(k), k, 1, n), A*u)",
            "sum(norm(V(k))^2, k, 1, n) = norm(sum(V(k), k, 1, n))^2",
        ),
        ("sum(V(k)[1], k, 1, n) = sum(V(k), k, 1, n)[1]", "sum(u[k], k, 1, n) = size(1..n)*u[k]"),
        (
            "sum(f(k) - g(k), k, 1, oo) = sum(f(k), k, 1, oo) - sum(g(k), k, 1, oo)",
            "sum(1 - f(k), k, 1, oo) = sum(1, k, 1, oo) - sum(f(k), k, 1, oo)",
        ),
        (
            "integral(f(s) + 3*s^2, s, 0, a) = integral(f(s), s, 0, a) + a^3",
            "integral(f(s) + 1/s, s, 0, a) = integral(f(s), s, 0, a) + integral(1/s, s, 0, a)",
        ),
        (
            "integral(f(s) + 1, s, a, b) = integral(f(s), s, a, b) + b - a",
            "integral(f(s) + 1, s, a, oo) = integral(f(s), s, a, oo) + integral(1, s, a, oo)",
        ),
        (
            "max(f(k) + 0 for k in S) = max(f(j) for j in S)",
            "max(f(k) + g(k) for k in S) = max(f(k) for k in S) + max(g(k) for k in S)",
        ),
        ("Var(a*X + b) = a^2*Var(X)", "E(X*Y) = E(X)*E(Y)"),
        ("E(inner(G, u)) = inner(E(G), u)", "E(norm(G)^2) = norm(E(G))^2"),
        (
            "E(sum(W(k), k, 1, n)) = sum(E(W(k)), k, 1, n)",
            "E(sum(W(k), k, 1, X)) = sum(E(W(k)), k, 1, X)",
        ),
        (
            "E(X*sum(W(k), k, 1, n)) = sum(E(X*W(k)), k, 1, n)",
            "E(sum(W(k), k, 1, oo)) = sum(E(W(k)), k, 1, oo)",
        ),
        ("E(f(Y)*E(X | Y)) = E(f(Y)*X)", "E(Z*E(X | Y)) = E(Z*X)"),
        ("E(f(Y)*X | Y) = f(Y)*E(X | Y)", "E(Z*X | Y) = Z*E(X | Y)"),
        ("E(E(X | Y) | Y) = E(X | Y)", "E(E(X | Y) | Z) = E(X | Z)"),
        (
            "E(sum(W(k), k, 1, 9) | W(k)) = sum(E(W(j) | W(k)), j, 1, 9)",
            "E(max(W(k) for k in S) | W(k)) = max(W(k) for k in S)",
        ),
        ("P(U | Q)*P(Q) = P(U and Q)", "P(U | Q) = P(U)"),
        ("P(U or Q) = P(U) + P(Q) - P(Q and U)", "P(U or Q) = P(U) + P(Q)"),
        ("P(X > a) = 1 - P(2*X <= 2*a)", "P(X >= a) = 1 - P(X <= a)"),
        ("P(exp(a)*X >= 0) = P(X >= 0)", "P(a^2*X >= 0) = P(X >= 0)"),
        ("integer(2*floor(a)^2 - 1)", "integer(floor(a)/2)"),
        ("integer(size(1..n))", "integer(1/floor(a))"),
        ("integer(ceil(a))", "integer(sqrt(floor(a)))"),
    ],
)
def test_identities(true, false):
    assert normal(true)[0]
    assert not normal(false)[0]


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("log(a*b) = log(a) + log(b)", "a > 0"),
        ("sqrt((1 - a)^2*b^2)*abs(1 - a) = sqrt((1 - a)^2*b^2)*(1 - a)", "a <= 1"),
        ("inner(u, A*v) = inner(A*u, v)", "transpose(A) = A"),
        ("inner(u, A*u) = 0", "transpose(A) = -A"),
        ("A*A*A*u = A*u", "A*A = A"),
        ("sum(f(a)*g(k), k, 1, n) = sum(f(2)*g(k), k, 1, n)", "a = 2"),
        ("E(X) = E(Y + 1)", "surely(X = Y + 1)"),
        ("E(X*Z | Y) = X*E(Z | Y)", "measurable(X, Y)"),
        ("abs(2*a) = -2*a", "a < 0"),
        ("integer(n^2 + n)", "n integer"),
    ],
)
def test_what_is_given_is_needed(text, given):
    assert not normal(text)[0]
    holds, needs = normal(text, given, "c > 0")
    assert holds
    assert renamed(statement(given)) in needs
    assert statement("c > 0") not in needs


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("E(X) = E(Y)", "X = Y"),  # at this outcome only
        ("E(abs(X)) = E(X)", "X > 0"),
        ("P(X > 0) = 1", "X > 0"),
        ("sum(f(k), k, 1, n) = size(1..n)", "f(k) = 1"),  # another k
        ("abs(a) = a", "a^2 > 0"),
        ("abs(a) = a", "-a > 0"),
        ("abs(a) = a", "a*b > 0"),
        ("a > 0", "a >= 0"),
        ("abs(b)*(1 - a) > 0", "a < 1"),
        ("a = 1", "2*a = 1"),
        ("u = v", "2*u = v"),
        ("inner(u, A*v) = 0", "transpose(A) = -A"),
        ("E(X*Z | Y) = X*E(Z | Y)", "measurable(X, Z)"),
    ],
)
def test_what_is_given_goes_no_further(text, given):
    assert not normal(text, given)[0]


@pytest.mark.parametrize(
    ("text", "need"),
    [
        ("sum(1/n, k, 1, n) = size(1..n)/n", "n != 0"),  # the sum is defined at n = 0
        ("sum(inverse(A)*V(k), k, 1, n) = inverse(A)*sum(V(k), k, 1, n)", "invertible(A)"),
        ("sum(inner(V(k), u/a), k, 1, n) = inner(sum(V(k), k, 1, n), u)/a", "a != 0"),
        ("sum(inner(V(k), V(1/a)), k, 1, n) = inner(sum(V(k), k, 1, n), V(1/a))", "a != 0"),
        ("sum(sum(1/f(j), k, 1, n), j, 1, n) >= 0", "all(f(j) != 0 for j in 1..n)"),
        ("E(exp(sum(1/X, k, 1, n))) >= 0", "surely(X != 0)"),
        ("sum(1/(a*k^2), k, 1, oo) = sum(1/k^2, k, 1, oo)/a", "a != 0"),
        ("trace(identity(d)) = d", "dimension(d)"),
    ],
)
def test_what_a_normal_form_needs(text, need):
    assert renamed(statement(need)) in normal(text)[1]


@pytest.mark.parametrize(
    ("text", "given", "why"),
    [
        ("trace(inverse(M)*M) = trace(inverse(N)*N)", (), "stated dimension"),
        ("det(2*inverse(M)*M) = det(2*inverse(N)*N)", (), "size of I"),
        ("a = 0", ("a = b + 1", "b = a"), "circle"),
        ("1/(a - a) = 0", (), "no negative power"),
        ("log(a - a) = 0", (), "is 0"),
        ("(a + b + c + 1)^30 = 0", (), "expansion is too large"),
        ("(a + b + 1)^20*(k + m + 1)^20 = 0", (), "product is too large"),
        ("(a + 1)^100 = 0", (), "too high"),
        ("2^(10^6) = 0", (), "too large"),
        ("(2^1000*a)^60 = 0", (), "too large"),
    ],
)
def test_refusals(text, given, why):
    with pytest.raises(Rejected, match=why):
        normal(text, *given)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("frobenius(identity) >= 0", "size of I"),
        ("(n*a = O(n) as n -> oo uniformly in a) or 0 = 0", "binds it"),
    ],
)
def test_what_has_no_conditions(text, why):
    with pytest.raises(Rejected, match=why):
        conditions(statement(text))


def test_a_power_is_defined_in_one_of_several_ways():
    assert [condition.op for condition in conditions(statement("a^b > 0"))] == ["or"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("log(a)/b > a^(-1) + a^(1/2)", ["a > 0", "b != 0", "a != 0", "a >= 0"]),
        ("a^(-1/2) > 2^b", ["a > 0"]),
        ("a != 0 and 1/a > 0", ["a != 0 => a != 0"]),
        ("a = 0 or 1/a > 0", ["not(a = 0) => a != 0"]),
        ("E(1/X) > E(X/a)", ["surely(X != 0)", "a != 0"]),
        ("norm(projection(u/a, C), oo) > 0", ["a != 0", "C convex_set"]),
        ("P(U | Q) > 0", ["P(Q) != 0"]),
        ("sum(1/f(k), k, 1, 1/a) > 0", ["a != 0", "all(f(k) != 0 for k in 1..1/a)"]),
        ("sum(f(s) for s in S) > 0", ["has_value(size(S))"]),
        ("sum(f(k), k, 1, oo) > 0", ["has_value(sum(f(k), k, 1, oo))"]),
        ("max(f(k) for k in 1..n) > 0", ["has_value(max(f(k) for k in 1..n))"]),
        ("integral(f(s), s, 0, 1) > 0", ["has_value(integral(f(s), s, 0, 1))"]),
        ("lambda_max(inverse(A)) > 0", ["invertible(A)", "transpose(inverse(A)) = inverse(A)"]),
        ("norm(u, p) > norm(u, oo) + norm(u, 1/2)", ["p >= 1", "1/2 >= 1"]),
    ],
)
def test_conditions_for_being_defined(text, expected):
    assert [*map(renamed, conditions(statement(text)))] == [renamed(statement(e)) for e in expected]
