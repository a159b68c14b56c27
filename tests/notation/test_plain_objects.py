"""The plain notation for objects: what is printed reads back as the same claim."""

import contextlib
import random
from fractions import Fraction

import pytest

from boundkit.errors import InputError
from boundkit.notation import parse_sequent
from boundkit.notation.fragments import mathml
from boundkit.objects import sorts
from boundkit.objects.binding import renamed
from boundkit.objects.nodes import (
    FALSE,
    OO,
    PI,
    TRUE,
    E,
    Sequent,
    Symbol,
    drawn_from,
    everything,
    identity,
    node,
    number,
    subterms,
    variable,
    zero,
)
from boundkit.objects.sorts import BINDER_RULES, POINT, REAL, RULES, TRUTH, IllSorted
from boundkit.objects.tidying import tidied

PRINTED = [
    "norm(x + y)^2 <= 2*norm(x)^2 + 2*norm(y)^2 for x, y: vector(d)",
    "norm(x, oo) <= norm(x) <= norm(x, 1) for x: vector(d)",
    "sum(D(t) - D(t + 1), t, 1, T) <= D(1) for D: sequence, all(D(t) >= 0 for t in 1..T + 1)",
    "f(E(X)) <= E(f(X)) for X: random real, f: real -> real, f convex",
    "inner(grad(f, x), y - x) <= f(y) - f(x) for f: vector(d) -> real, x, y: vector(d), f convex",
    "P(A or B) <= P(A) + P(B | not(A)) for A, B: event",
    "E(E(X | Y)) = E(X) for X, Y: random real",
    "Var(sum(X(i), i, 1, n)) >= 0 for X: random sequence, independent(X(i) for i in 1..n)",
    "trace(A*A) >= 0 for A: matrix(n, n), A symmetric",
    "x[1]^2 <= norm(x)^2 for x: vector(d), x != 0",
    "sup(x*exp(-a*x) for x >= 0) = 1/(e*a) for a > 0",
    "max(inner(u, x) for u in C) >= 0 for x: vector(d), C: set(vector(d)), x in C",
    "limit(t*log(t) as t -> 0 if t > 0) = 0",
    "sqrt(d/n) = O(1/sqrt(n)) as n -> oo in 1..oo uniformly in d for 0 < d <= 1",
    "diff(x^2, x) = 2*x",
    "psi(a + b) <= psi(a) + psi(b) for psi: real -> real, concave(psi(x) for x >= 0)",
]


@pytest.mark.parametrize("text", PRINTED)
def test_is_printed_as_it_was_typed(text):
    assert str(parse_sequent(text)) == text


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        ("||x|| >= 0 for x in R^d", "norm(x) >= 0 for x: vector(d)"),
        ("tr(A) <= 1 for A in R^(n*n)", "trace(A) <= 1 for A: matrix(n, n)"),
        ("E[X]**2 <= 2 E[X^2] for X: random", "E(X)^2 <= 2*E(X^2) for X: random real"),
        ("|ln(X)| >= 0 for X: random real", "abs(log(X)) >= 0 for X: random real"),
        ("exp(x) = 1 + O(x) as x -> 0", "exp(x) - 1 = O(x) as x -> 0"),
        ("inf(x for 0 < x < 1) = 0", "inf(x for x if 0 < x < 1) = 0"),
    ],
)
def test_other_spellings(typed, means):
    assert str(parse_sequent(typed)) == means


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("norm(x) >= 0", "unless it is declared"),
        ("g(x) >= 0 for x: vector(d)", "unknown function g"),
        ("x >= 0 for x: vectr(d)", "expected a sort"),
        ("x = x for x: vector(d), x: real", "declared twice"),
        ("norm(x + y) > 0 for x: vector(d), y: vector(n)", "dimensions differ"),
        ("norm(x)/2n > 0 for x: vector(d)", "can be"),
        ("norm(x) for x: vector(d)", "not a relation"),
        ("norm(x) >= 0 for x: vector(d),", "missing"),
        ("E(X*Y) = E(X)*E(Y) for X: random real", "nothing here is random"),
        ("#x > 0 for x: real", "no meaning"),
        ("max(i for 2) > 0", "a variable and its range"),
        ("norm(x) >= 0 ? for x: vector(d)", "no meaning"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(InputError, match=words) as caught:
        parse_sequent(text)
    assert caught.value.excerpt


def test_a_name_cannot_pass_for_a_formula_or_for_another_symbol():
    forged = variable("x + 1")
    twin = variable("y", random=True)
    claim = Sequent((node(">", forged, variable("x")), node("=", variable("y"), twin)))
    assert str(claim) == "x_1 > x and y = y_ for y_: random real"


def test_a_reserved_index_gets_a_letter_that_is_not_in_use():
    k, a = variable("_0"), Symbol("a", REAL, (REAL,))
    assert str(node("sum", a(k) * variable("i"), k, node("range", 1, 3))) == "sum(a(j)*i, j, 1, 3)"


VECTOR, MATRIX = sorts.vector(variable("d")), sorts.matrix(variable("d"), variable("d"))
NAMES = ["x", "y", "f", "i", "d", "e", "E", "P", "in", "norm", "gamma", "O", "_0", "a b"]
SORTS = [REAL, REAL, REAL, VECTOR, MATRIX, sorts.vector(), TRUTH, POINT, sorts.set_of(VECTOR)]
CONSTANTS = [number(n) for n in (0, 1, -2, Fraction(1, 3), Fraction(1, 4))]
CONSTANTS += [E, PI, OO, TRUE, FALSE, identity(), identity(variable("d")), zero(VECTOR)]


def random_terms(rng):
    """A pool of terms, grown by trying every operation on members that fit it."""
    pool = [
        *CONSTANTS,
        everything(REAL),
        everything(VECTOR),
        drawn_from(variable("Q", POINT), REAL),
    ]
    pool += [variable(rng.choice(NAMES), s, random=rng.random() < 0.2) for s in SORTS * 2]
    for _ in range(1200):
        args = rng.choices(rng.choice([pool, pool[-12:]]), k=rng.choice([1, 1, 2, 2, 2, 3]))
        op = rng.choice([*RULES, "column", "rows", *["symbol", "binder", "named"] * 15])
        with contextlib.suppress(IllSorted):
            if op in ("symbol", "named"):
                takes = tuple(arg.sort.without_sizes() for arg in args)
                made = Symbol(rng.choice(NAMES), rng.choice(SORTS), takes)(*args)
                if op == "named":
                    made = node("mapping", made, args[0], everything(args[0].sort))
            elif op == "binder":
                bound = rng.choice([t for t in subterms(args[0], *pool[16:19]) if t.is_variable])
                domain = rng.choice([t for t in pool if t.sort.kind == "set"])
                made = node(rng.choice([*BINDER_RULES, "mapping"]), args[0], bound, domain)
            else:
                made = node(op, *args)
            pool += [made] if made.size < 30 else []
    return pool


@pytest.mark.parametrize("seed", range(8))
def test_generated_claims_read_back(seed):
    rng = random.Random(seed)
    truths = [t if t.sort == TRUTH else node("has_value", t) for t in random_terms(rng)]
    for truth in rng.sample(truths, 60):
        claim = Sequent((truth,), tuple(rng.sample(truths, rng.randrange(3))))
        assert parse_sequent(str(claim)) == tidied(claim), claim
        assert mathml(claim).startswith("<math")


def test_tidying_renames_bound_variables_without_capture():
    i, k = variable("i"), variable("_0")
    inner = node("sum", i * k, k, node("range", 1, i))
    claim = Sequent((node("has_value", node("sum", inner, i, node("range", 1, i))),))
    assert renamed(tidied(claim).conclusions[0]) is renamed(claim.conclusions[0])
