"""What a finite model must not give a value, each by the reason that it gives."""

import copy
import functools
import operator
from fractions import Fraction

import pytest

from boundkit.kernel import terms
from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Prop
from boundkit.kernel.work import MS
from boundkit.notation import parse_sequent
from boundkit.objects.finite import certificate
from boundkit.objects.finite.arrays import Arrays, Grid
from boundkit.objects.finite.evaluation import meeting
from boundkit.objects.finite.model import Entry, Model, Recurrence
from boundkit.objects.nodes import (
    MINUS_OO,
    OO,
    TRUE,
    Sequent,
    Symbol,
    drawn_from,
    everything,
    node,
    number,
    variable,
)
from boundkit.objects.sorts import POINT, REAL, function, vector
from boundkit.prover.counter_models import steps_for

LETTERS = (
    "x: vector(1), y: vector(2), z: vector, X: random real, f, g: real -> real, S: set(real), "
    "C: set(vector), D: set(vector(1)), h: vector -> real, A: matrix"
)
a, t, u, w = *map(variable, "atu"), variable("w", vector())
F, f = variable("F", function(REAL, REAL)), Symbol("f", REAL, (REAL,))
REALS, HALVES = everything(REAL), (Fraction(1, 2),) * 2


@functools.cache
def says(text):
    return parse_sequent(f"not({text}) for {LETTERS}").conclusions[0].args[0]


def term(text):
    return says(f"{text} = {text}").args[0]


def model(*equations, **more):
    """Each equation gives an entry. A function's argument is u."""
    pairs = (says(e).args if isinstance(e, str) else e for e in equations)
    return Model(tuple(Entry(s.symbol, s.args, TRUE, tuple(v)) for s, *v in pairs), **more)


def recurring(*values, symbol=f):
    return model(
        "f(u) = 1", recurrences=tuple(Recurrence(symbol, t, 0, 1, term(v)) for v in values)
    )


def column(*entries):
    return node("column", *entries)


def meets(statement, candidate):
    """Whether the kernel confirms that the model meets it."""
    statement = says(statement) if isinstance(statement, str) else statement
    try:
        return steps_for(meeting(candidate, [statement]).goals, 40 * MS) is not None
    except Rejected:
        return False


def cube(condition, within=None):
    return model((term("C"), node("such_that", condition, w, within or everything(w.sort))))


def near(centre):
    return node("<=", node("p_norm", w - centre, OO), 1)


def exists(value):
    return node("has_value", value)


NOTHING, PAIR = model(), model((term("y"), column(1, 2)))
REFUSED = [
    ("y in C", model((term("y"), column(1, 2)), (term("C"), everything(vector()))), "sizes differ"),
    (
        "h(y) = 0",
        Model((*PAIR.entries, Entry(term("h(z)").symbol, (w,), TRUE, (number(0),)))),
        "sizes differ",
    ),
    (
        node("=", term("D"), term("D")),
        model((term("D"), everything(term("y").sort))),
        "sizes differ",
    ),
    (
        exists(
            node(
                "gradient", node("mapping", number(0), w, node("finite_set", term("y"))), term("y")
            )
        ),
        PAIR,
        "sizes differ",
    ),
    (exists(node("rows", term("z"), column(1, 2))), model((term("z"), column(1))), "sizes differ"),
    (node("in", 1, node("range", OO, 1)), NOTHING, "misplaced"),
    (node("in", 1, node("range", 1, MINUS_OO)), NOTHING, "misplaced"),
    ("size(1..1000*pi) > 0", NOTHING, "too long"),
    (node("in", 1, drawn_from(variable("p", POINT), REAL)), NOTHING, "no plain members"),
    (node("=", OO, a), model("a = 1"), "not a number"),
    ("size(1..5000) > 0", NOTHING, "too long"),
    ("all(p = p for p: point)", model(points=5000), "too many points"),
    ("all(T = T for T: set(real))", NOTHING, "cannot range"),
    ("sup(-s^2 for s) = 0", NOTHING, "where an extremum"),
    ("sum(0 for s in [0, oo]) = 0", NOTHING, "finite set or a range"),
    ("sum(0, k, -oo, 0) = 0", NOTHING, "no fixed range"),
    ("sum(0, k, pi, oo) = 0", NOTHING, "no fixed range"),
    ("all(sum(0, k, 1, n) = 0 for n in 1..oo)", NOTHING, "no fixed range"),
    ("product(1, k, 1, oo) = 1", NOTHING, "a product is over"),
    (exists(node("integral", 0, w, everything(w.sort))), NOTHING, "over an interval"),
    ("integral(1 for s in 0..1) = 1", NOTHING, "over an interval"),
    ("integral(1 for s in [1, 0]) = -1", NOTHING, "is empty"),
    (node("convex_set", node("closed_interval", 1, 0)), NOTHING, "is empty"),
    ("C convex_set", cube(node(">=", *near(column(0)).args)), "not a cube"),
    ("C convex_set", cube(near(column(0)), node("finite_set", column(0))), "not a cube"),
    ("C convex_set", cube(near(2 * w)), "not a cube"),
    *((exists(node(op, F, 0)), NOTHING, "no formula") for op in ("limit", "derivative")),
    *((node(op, F), NOTHING, "no formula") for op in ("convex", "independent_family")),
    ("diff(s for s in [0, 1], 2) = 1", NOTHING, "outside the domain"),
    ("diff(integral(1/(r - s), r, 2, 3) for s, 0) = 0", NOTHING, "neighbourhood"),
    ("diff(floor(s) for s, 1/2) = 0", NOTHING, "not smooth"),
    (node("=", a, OO), model("a = 1"), "not a number"),
    (node("<", MINUS_OO, OO), NOTHING, "not a number"),
    (node("<", OO, a), model("a = 1"), "not a number"),
    (node("<", a, OO), NOTHING, "no value"),
    (node("<", OO + 1, 1), NOTHING, "not a number"),
    (node("big_o", *[node("mapping", t, t, REALS)] * 2, OO), NOTHING, "no value"),
    (TRUE, model(weights=()), "outcomes"),
    (TRUE, model(points=0), "out of range"),
    (TRUE, model(dimension=0), "out of range"),
    (
        node("forall", exists(variable("v", vector(t))), t, node("range", 1, 2)),
        model("t = 1", (variable("v", vector(t)), column(1))),
        "bound variable",
    ),
    ("a = 0", model("a = X", "X = 0"), "depends on chance"),
    ("a = 0", model((a, number(0), number(1)), weights=HALVES), "depends on chance"),
    ("X = 0", model((term("X"), *[number(0)] * 3), weights=HALVES), "one value an outcome"),
    (TRUE, recurring("f(t)", "2*f(t)"), "defined twice"),
    (TRUE, recurring("1", symbol=term("h(z)").symbol), "no sequence"),
    (TRUE, recurring("1", symbol=Symbol("B", TRUE.sort, (REAL,))), "no sequence"),
    (
        TRUE,
        model("f(u) = 1", "g(u) = 1", recurrences=(Recurrence(f, t, 0, 1, term("f(1)")),)),
        "fixed later term",
    ),
    ("diff(f, 1/2) = 0", recurring("f(t)"), "under a sum or a derivative"),
]


@pytest.mark.parametrize(("statement", "candidate", "why"), REFUSED, ids=range(len(REFUSED)))
def test_what_has_no_value_in_a_model_is_refused(statement, candidate, why):
    with pytest.raises(Rejected, match=why):
        meeting(candidate, [says(statement) if isinstance(statement, str) else statement])


# Each statement is met by the first model, and not by the second.
MET = [
    ("subset([0, 1], [0, a])", "a = 1", "a = 1/2"),
    ("all(a > 0 for s)", "a = 1", "a = 0"),
    ("all(1/(s^2 + a) != 0 for s)", "a = 1", "a = 0"),
    ("a in 0..3", "a = 1", "a = 1/2"),
    ("a integer", "a = sqrt(4)", "a = sqrt(2)"),
    ("dimension(a)", "a = 1", "a = 0"),
    ("size({k for k in 1..3 if k > a}) = 3", "a = 0", "a = 1"),
    ("not(a > 0)", "a = 0", "a = 1"),
    ("a > 0 or a < 0", "a = 1", "a = 0"),
    ("a > 0 => a > 1", "a = 0", "a = 1"),
    ("(a > 0) = (a > 1)", "a = 0", "a = 1"),
    ("definite(a*identity(1))", "a = 1", "a = 0"),
    ("pi > a", "a = 3", "a = 4"),
]


@pytest.mark.parametrize(("statement", "honest", "forged"), MET)
def test_a_statement_has_its_meaning_in_a_model(statement, honest, forged):
    assert meets(statement, model(honest)) and not meets(statement, model(forged))


def test_a_recurrence_says_nothing_between_the_integers():
    assert meets("f(3/2) = 1 and f(2) = 4", recurring("2*f(t)"))
    assert not meets("all(f(s + 1) = 2*f(s) for s >= 0)", recurring("2*f(t)"))


def test_arrays_of_other_shapes_do_not_combine():
    arrays, one = Arrays(), terms.ONE
    short, long, wide = Grid((1,), (one,)), Grid((2,), (one, one)), Grid((1, 2), (one, one))
    for misfit in (
        lambda: short.number,
        lambda: short.side,
        lambda: wide.side,
        lambda: arrays.entrywise("add", long, wide),
        lambda: arrays.equal(long, wide),
        lambda: arrays.product(wide, short),
    ):
        with pytest.raises(Rejected):
            misfit()


def test_only_an_open_condition_is_checked_at_the_point_alone():
    arrays = Arrays()

    def body(point):
        arrays.need(Prop(">=", point[0]))
        return point[0]

    with pytest.raises(Rejected, match="next to the point"):
        arrays.partials([terms.ZERO], body)


def test_a_certificate_is_well_formed():
    claim = Sequent((says("f(a) < a"), says("a = a")))
    whole = certificate.write(claim, 0, model("a = 1", "f(u) = u", "X = 0", "z = z"), [])
    assert certificate.replay(whole).link == 0
    rows = whole["nodes"]
    (row_a, truth, _), (row_f, _, (row_u,)), (row_x, _, _), _ = whole["model"]["entries"]
    rows += [
        [*rows[row_f][:-1], row_x],
        ["symbol", "c", rows[row_a][2], [rows[row_a][2]] * 2, False, row_u, row_u],
    ]
    for path, value, why in (
        (["link"], -2, "no such conclusion"),
        (["link"], 0.0, "small integer"),
        (["model", "points"], 10**7, "small integer"),
        (["model", "weights"], [row_a], "is a fraction"),
        (["model", "answers"], [1], "yes or no"),
        (["model", "entries", 2, 0], truth, "malformed$"),
        (["model", "entries", 2, 0], len(rows) - 2, "malformed$"),
        (["model", "entries", 2, 0], len(rows) - 1, "malformed$"),
        (["model", "entries", 2, 1], row_a, "is a statement"),
        (["model", "entries", 2, 2], [truth], "wrong sort"),
        (["verdict"], "proved", "no certificate"),
    ):
        damaged = copy.deepcopy(whole)
        functools.reduce(operator.getitem, path[:-1], damaged)[path[-1]] = value
        with pytest.raises(Rejected, match=why):
            certificate.replay(damaged)
