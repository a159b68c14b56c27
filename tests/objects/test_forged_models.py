"""Each side condition of a finite model, by a model that breaks only that one."""

import copy
from fractions import Fraction

import pytest

from boundkit.kernel.errors import Rejected
from boundkit.kernel.work import MS
from boundkit.objects.finite import certificate
from boundkit.objects.finite.model import POINT_NUMBERED, Entry, Model, Recurrence, cube
from boundkit.objects.nodes import (
    OO,
    TRUE,
    Node,
    Sequent,
    Symbol,
    everything,
    identity,
    node,
    number,
    variable,
)
from boundkit.objects.sorts import POINT, REAL, matrix, set_of, vector
from boundkit.prover.counter_models import steps_for

a, b, d, k, t, u = map(variable, "abdktu")
X, Y = variable("X", random=True), variable("Y", random=True)
x, y = variable("x", vector(d)), variable("y", vector(d))
A, C = variable("A", matrix()), variable("C", set_of(vector()))
p = variable("p", POINT)
f, g = Symbol("f", REAL, (REAL,)), Symbol("g", REAL, (REAL,))
W = Symbol("W", REAL, (REAL,), random=True)
REALS, COUNTING = everything(REAL), node("range", 0, OO)
F = node("mapping", f(t), t, REALS)
HALVES = (Fraction(1, 2),) * 2
FALSE = node("<", 1, 0)


def given(symbol, *values, where=TRUE):
    """An entry for a variable, or for a function of u."""
    nodes = tuple(value if isinstance(value, Node) else number(value) for value in values)
    if isinstance(symbol, Node):
        return Entry(symbol.symbol, (), where, nodes)
    return Entry(symbol, (u,), where, nodes)


def model(*entries, **more):
    return Model(entries, **more)


def column(*entries):
    return node("column", *entries)


def rows(*each):
    return node("rows", *(column(*row) for row in each))


def written(claim, candidate):
    """A certificate with every step that the kernel's search can supply."""
    try:
        goals = certificate.failure(claim, 0, candidate)[0].goals
    except Rejected:
        goals = []
    steps = [step for goal in goals for step in steps_for([goal], 60 * MS) or ()]
    return certificate.write(claim, 0, candidate, steps)


def meeting(hypothesis):
    """A claim that any model of the hypothesis refutes."""
    return Sequent((FALSE,), (hypothesis,))


def mean(term):
    return node("expectation", term)


def for_all(body, domain=REALS):
    return node("forall", body, t, domain)


def bounded_set(radius):
    z = variable("z", vector())
    return given(C, node("such_that", cube(z, column(0), number(radius)), z, everything(z.sort)))


def doubling(value, lead=1, start=0):
    return model(given(f, 1), recurrences=(Recurrence(f, t, start, lead, value),))


NONZERO = node("such_that", node("!=", t, 0), t, REALS)
SUP = node("=", node("sup", -((t - 1) ** 2), t, REALS), a)
# A claim, a model that refutes it, and a forgery that differs from it in one condition.
CASES = {
    "a hypothesis holds": (meeting(node("<", a, 1)), model(given(a, 0)), model(given(a, 1))),
    "the conclusion fails": (Sequent((node("<", a, 1),)), model(given(a, 1)), model(given(a, 0))),
    "the conclusion is defined": (
        Sequent((node(">", 0 * node("log", a), 0),)),
        model(given(a, 1)),
        model(given(a, -1)),
    ),
    "an irrational equation is exact": (
        meeting(node("=", a * a, 2)),
        model(given(a, node("sqrt", 2))),
        model(given(a, node("sqrt", 2) + node("exp", -500))),
    ),
    "every symbol has a value": (
        meeting(node("<=", a, b)),
        model(given(a, 0), given(b, 0)),
        model(given(a, 0)),
    ),
    "values do not go in a circle": (
        meeting(node("=", a, b + 1)),
        model(given(a, b + 1), given(b, 0)),
        model(given(a, b + 1), given(b, a + 1)),
    ),
    "probabilities sum to 1": (
        meeting(node("=", mean(X), 1)),
        model(given(X, 1), weights=HALVES),
        model(given(X, 1), weights=(Fraction(1), Fraction(1))),
    ),
    "probabilities are positive": (
        meeting(node("!=", node("variance", X), 0)),
        model(given(X, 0, 1), weights=HALVES),
        model(given(X, 0, 1), weights=(Fraction(2), Fraction(-1))),
    ),
    "a constant has one value": (
        meeting(node("!=", node("variance", a * X), 0)),
        model(given(a, 1), given(X, 0, 1), weights=HALVES),
        model(given(a, 0, 1), given(X, 1), weights=HALVES),
    ),
    "a constant does not mention chance": (
        meeting(node("!=", node("variance", a * X), 0)),
        model(given(a, mean(X)), given(X, 0, 1), weights=HALVES),
        model(given(a, X), given(X, 0, 1), weights=HALVES),
    ),
    "a random hypothesis holds at every outcome": (
        meeting(node(">", X, 0)),
        model(given(X, 1, 2), weights=HALVES),
        model(given(X, 1, 0), weights=HALVES),
    ),
    "independence": (
        meeting(node("independent", X, Y)),
        model(given(X, 0, 1), given(Y, 1), weights=HALVES),
        model(given(X, 0, 1), given(Y, 1, 0), weights=HALVES),
    ),
    "one distribution": (
        meeting(node("identically_distributed", node("mapping", W(k), k, node("range", 1, 2)))),
        model(given(W, u, 3 - u), weights=HALVES),
        model(given(W, u, 3 - u), weights=(Fraction(1, 3), Fraction(2, 3))),
    ),
    "measurability": (
        meeting(node("measurable", X, Y)),
        model(given(X, 1), given(Y, 0, 1), weights=HALVES),
        model(given(X, 0, 1), given(Y, 1), weights=HALVES),
    ),
    "a condition has positive probability": (
        meeting(node("=", node("expectation_given", 0 * X, node(">", X, 0)), 0)),
        model(given(X, 1)),
        model(given(X, 0)),
    ),
    "a vector has its stated size": (
        Sequent((node("<", node("p_norm", x, 1), d),)),
        model(given(d, 2), given(x, column(1, 1))),
        model(given(d, 1), given(x, column(1, 1))),
    ),
    "a size is a positive integer": (
        Sequent((FALSE, node("=", x, y))),
        model(given(d, 1)),
        model(given(d, Fraction(1, 2))),
    ),
    "unstated sizes are one size": (
        meeting(node("=", node("trace", A), node("trace", identity()))),
        model(given(A, rows([1, 0], [0, 1])), dimension=2),
        model(given(A, rows([1, 0], [0, 0])), dimension=1),
    ),
    "every principal minor counts": (
        meeting(node("semidefinite", A)),
        model(given(A, rows([0, 0], [0, 1])), dimension=2),
        model(given(A, rows([0, 0], [0, -1])), dimension=2),
    ),
    "a semidefinite matrix is symmetric": (
        meeting(node("semidefinite", A)),
        model(given(A, rows([1, 1], [1, 1])), dimension=2),
        model(given(A, rows([1, 1], [0, 1])), dimension=2),
    ),
    "eigenvalues are of a symmetric matrix": (
        meeting(node(">", node("lambda_max", A), 0)),
        model(given(A, rows([2, 1, 1], [1, 0, 1], [1, 1, 1])), dimension=3),
        model(given(A, rows([2, 1, 1], [0, 0, 1], [1, 1, 1])), dimension=3),
    ),
    "p is at least 1": (
        meeting(node(">", node("p_norm", column(1, 1), a), 0)),
        model(given(a, 3)),
        model(given(a, Fraction(1, 2))),
    ),
    "a point is one of the model's": (
        meeting(node("=", p, p)),
        model(given(p, POINT_NUMBERED(1)), points=2),
        model(given(p, POINT_NUMBERED(1))),
    ),
    "a convex set is not empty": (
        meeting(node("convex_set", C)),
        model(bounded_set(0)),
        model(bounded_set(-1)),
    ),
    "a formula meets a hypothesis for all values": (
        meeting(for_all(node(">=", f(t), 0))),
        model(given(f, u**2)),
        model(given(f, u**2 - u / 1000)),
    ),
    "so does each entry of a table": (
        meeting(for_all(node(">=", f(t), 0), COUNTING)),
        model(given(f, -1, where=node("=", u, -1)), given(f, 0)),
        model(given(f, -1, where=node("=", u, 1000)), given(f, 0)),
    ),
    "a body is defined for all values": (
        meeting(for_all(node("=", 0 * f(t), 0))),
        model(given(f, 1 / (1 + u**2))),
        model(given(f, 1 / u)),
    ),
    "a witness is in its set": (
        Sequent((for_all(node("<", t, 1), node("closed_interval", 0, 1)),)),
        model(witnesses=((t, number(1)),)),
        model(witnesses=((t, number(2)),)),
    ),
    "an extremum bounds every value": (
        meeting(SUP),
        model(given(a, 0), witnesses=((t, number(1)),)),
        model(given(a, -1), witnesses=((t, number(0)),)),
    ),
    "convexity": (meeting(node("convex", F)), model(given(f, u**4)), model(given(f, u**4 - u**2))),
    "convexity with a kink": (
        meeting(node("convex", F)),
        model(given(f, node("abs", u))),
        model(given(f, -node("abs", u))),
    ),
    "a convex function's domain is convex": (
        meeting(node("convex", node("mapping", t, t, variable("S", set_of(REAL))))),
        model(given(variable("S", set_of(REAL)), node("closed_interval", 0, 1))),
        model(given(variable("S", set_of(REAL)), NONZERO)),
    ),
    "smoothness": (
        meeting(node("smooth", F, 2)),
        model(given(f, -(u**2))),
        model(given(f, -2 * u**2)),
    ),
    "a Lipschitz constant is not negative": (
        meeting(node("lipschitz", F, a)),
        model(given(f, u), given(a, 1)),
        model(given(f, u), given(a, -1)),
    ),
    "a derivative needs smoothness at the point": (
        meeting(node("has_value", node("derivative", F, a))),
        model(given(f, 0 * node("sqrt", u)), given(a, 1)),
        model(given(f, 0 * node("sqrt", u)), given(a, 0)),
    ),
    "a derivative needs one formula near the point": (
        meeting(node("has_value", node("derivative", F, a))),
        model(given(f, 1, where=node("=", u, 0)), given(f, 0), given(a, 1)),
        model(given(f, 1, where=node("=", u, 0)), given(f, 0), given(a, 0)),
    ),
    "a limit is the same from both sides": (
        meeting(node("=", node("limit", F, 0), 1)),
        model(given(f, 0, where=node("=", u, 0)), given(f, 1)),
        model(given(f, 0, where=node("<", u, 0)), given(f, 1)),
    ),
    "the domain comes to a limit's point": (
        meeting(
            node(
                "has_value",
                node("limit", node("mapping", f(t), t, node("closed_interval", 0, 1)), a),
            )
        ),
        model(given(f, 1), given(a, 1)),
        model(given(f, 1), given(a, 2)),
    ),
    "a limit is of a function that is constant nearby": (
        meeting(node("has_value", node("limit", F, OO))),
        model(given(f, 1)),
        model(given(f, u)),
    ),
    "the integral of a polynomial": (
        meeting(node("=", node("integral", f(t), t, node("between", 3, 1)), a)),
        model(given(f, u**3 - u / 2), given(a, -18)),
        model(given(f, u**3 - u / 2), given(a, 18)),
    ),
    "an answer is only a guess": (
        meeting(node("<", node("integral", node("exp", t), t, node("between", 0, 1)), a)),
        model(given(a, Fraction(172, 100)), answers=(True,)),
        model(given(a, Fraction(171, 100)), answers=(True,)),
    ),
    "a series converges": (
        meeting(node("has_value", node("sum", f(k), k, COUNTING))),
        model(given(f, 1, where=node("=", u, 1)), given(f, 0)),
        model(given(f, 1)),
    ),
    "a recurrence rests on earlier terms": (
        meeting(node("=", f(0), 1)),
        doubling(2 * f(t)),
        doubling(f(t + 1) + 1),
    ),
    "a recurrence is defined for ever": (
        meeting(node("=", f(0), 1)),
        doubling(f(t) / (t + 5)),
        doubling(f(t) / (t - 5)),
    ),
    "a recurrence does not rest on a fixed later term": (
        meeting(node("=", f(0), 1)),
        doubling(f(0) + 1),
        doubling(f(3) + 1),
    ),
    "a recurrence meets its hypothesis from the start": (
        meeting(for_all(node("=", f(t + 1), 2 * f(t)), COUNTING)),
        doubling(2 * f(t)),
        doubling(2 * f(t), start=1),
    ),
    "two recurrences do not rest on each other": (
        meeting(TRUE),
        model(recurrences=(Recurrence(f, t, 0, 0, g(t - 1)), Recurrence(g, t, 0, 0, f(t) + 1))),
        model(recurrences=(Recurrence(f, t, 0, 0, g(t)), Recurrence(g, t, 0, 0, f(t) + 1))),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_model_that_breaks_one_condition_is_rejected(name):
    claim, honest, forged = CASES[name]
    assert certificate.replay(written(claim, honest)).sequent == claim
    with pytest.raises(Rejected):
        certificate.replay(written(claim, forged))


def test_a_goal_with_no_steps_is_rejected():
    claim, honest, _ = CASES["convexity with a kink"]
    with pytest.raises(Rejected, match="no step shows"):
        certificate.replay(certificate.write(claim, 0, honest, []))


def paths(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from paths(data[key], (*path, key))


@pytest.mark.parametrize("junk", [None, -1, "x", [], 10**9, True])
def test_damage_anywhere_is_rejected_or_harmless(junk):
    claim, honest, _ = CASES["a recurrence rests on earlier terms"]
    whole, rejected = written(claim, honest), 0
    for *path, last in (path for path in paths(whole) if path and path[0] != "kernel"):
        damaged = place = copy.deepcopy(whole)
        for key in path:
            place = place[key]
        place[last] = junk
        try:
            certificate.replay(damaged)
        except Rejected:
            rejected += 1
    assert rejected > 50
