"""Each side condition of a rewrite, by a certificate that breaks only that one."""

from dataclasses import replace

import pytest

from boundkit.kernel.errors import Rejected
from boundkit.kernel.work import MS
from boundkit.objects.calculus import certificate
from boundkit.objects.calculus.setting import Rewrite, RewriteSite
from boundkit.objects.finite import certificate as models
from boundkit.objects.finite.model import Entry, Model
from boundkit.objects.nodes import (
    FALSE,
    ONE,
    OO,
    TRUE,
    ZERO,
    Node,
    Sequent,
    Symbol,
    everything,
    node,
    number,
    variable,
)
from boundkit.objects.sorts import REAL, matrix, vector
from boundkit.prover.counter_models import steps_for

a, d, t, x = map(variable, "adtx")
f = Symbol("f", REAL, (REAL,))
X = variable("X", random=True)
REALS, UNIT = everything(REAL), node("closed_interval", 0, 1)
POSITIVE = node("such_that", node(">", x, 0), x, REALS)
LEFT = (0, 0)  # the left side of the first conclusion


def on(body, domain=REALS):
    return node("mapping", body, x, domain)


def slope(body, point, domain=REALS):
    return node("derivative", on(body, domain), point)


def about(term, *hypotheses):
    return Sequent((node("=", term, term) if term.sort == REAL else term,), hypotheses)


def rewrite(rule, path=LEFT, given=(), **terms):
    named = {k.replace("_", " "): v if isinstance(v, Node) else number(v) for k, v in terms.items()}
    return Rewrite(rule, path, given, named)


def accepted(claim, step):
    """Whether the rule applies, and the kernel's search settles all that it leaves."""
    try:
        goals = certificate.rewritten(claim, step).goals
    except Rejected:
        return False
    return steps_for(goals, 150 * MS) is not None


def order(op, top, bottom, *uniform):
    return node(op, on(top), on(bottom), OO, *uniform)


def upper(h, limit, top, bottom, rule="order_holds", given=(), **more):
    bound = {"below_upper": h, "below_upper_limit": limit, "below_f": top, "below_g": bottom}
    return rewrite(rule, (0,), given, **{"radius": 1, "below": TRUE, **bound, **more})


def ratio(rule, value, given=(), **more):
    return rewrite(rule, (0,), given, radius=1, below=TRUE, below_ratio=value, **more)


def limit(value, **sides):
    return rewrite("limit", **{"radius": 1, "value": value, **dict.fromkeys(sides, TRUE)})


def positive(term):
    return node(">", term, 0)


SIGN = x / node("abs", x)
DIFFERENTIATE, WITH_FACT = rewrite("differentiate"), rewrite("differentiate", given=(0,))
DEFINITION = node("forall", node("=", f(x), x), x, POSITIVE)
WAVE = node("sup", node("sin", x), x, REALS)
BRACKET = {"path": (0,), "point": 0, "bound": 1, "verdict": TRUE}
# An honest claim and rewrite, and a pair that differs from them in one condition.
CASES = {
    "smooth at the point": [(about(slope(node("abs", x), p)), DIFFERENTIATE) for p in (1, 0)],
    "defined at the point": [(about(slope(x + node("log", p), 0)), DIFFERENTIATE) for p in (1, 0)],
    "inside the domain": [(about(slope(x, p, UNIT)), DIFFERENTIATE) for p in (ONE / 2, 2)],
    "an inner derivative exists nearby": [
        (
            about(node("derivative", node("mapping", slope(x + node("sqrt", t), t), t, REALS), p)),
            DIFFERENTIATE,
        )
        for p in (1, 0)
    ],
    "an unknown function is differentiable": [
        (about(slope(2 * f(x), 0), fact), WITH_FACT)
        for fact in (node("differentiable", on(f(x))), node("convex", on(f(x))))
    ],
    "an integrand is fixed": [
        (about(slope(node("integral", body, t, node("between", 0, x)), 1)), DIFFERENTIATE)
        for body in (t, t * x)
    ],
    "an integrand is continuous at the end": [
        (
            about(
                slope(
                    node("integral", node("floor", t) if jumps else t, t, node("between", 0, x)), 1
                )
            ),
            DIFFERENTIATE,
        )
        for jumps in (False, True)
    ],
    "a power's exponent is a positive integer": [
        (about(slope(x**a, 0), node("and", node("integer", a), node(">=", a, least))), WITH_FACT)
        for least in (1, -1)
    ],
    "a definition holds at the argument": [
        (about(f(p), DEFINITION), rewrite("unfold", given=(0,))) for p in (1, 0)
    ],
    "a named quantity is defined": [
        (about(node("trace", m)), rewrite("by_kernel", (0,)))
        for m in (variable("A", matrix(d, d)), node("inverse", variable("A", matrix(d, d))))
    ],
    "a hypothesis does not rewrite itself": [
        (Sequent((FALSE,), (positive(a), positive(a))), rewrite("by_kernel", (1,), given=(k,)))
        for k in (1, 0)
    ],
    "a fact is not about a bound variable": [
        (
            about(node("forall", positive(t), bound, REALS), positive(t)),
            rewrite("by_kernel", LEFT, (0,)),
        )
        for bound in (x, t)
    ],
    "a fact about this outcome stays outside an expectation": [
        (about(node("implies", positive(X), wrap(positive(X)))), rewrite("by_kernel", (0, 1, 0)))
        for wrap in (lambda event: node("and", event), lambda event: node("surely", event))
    ],
    "the limit is right": [
        (about(node("limit", on(1 / x), OO)), limit(v, below=1)) for v in (0, 1)
    ],
    "every side of the domain counts": [
        (about(node("limit", on(SIGN, domain), 0)), limit(1, above=1))
        for domain in (POSITIVE, REALS)
    ],
    "the domain comes to the point": [
        (about(node("limit", on(x, UNIT), p)), limit(p, below=1)) for p in (1, 3)
    ],
    "some side is named": [
        (about(node("limit", on(x, node("closed_interval", low, 3)), 0)), limit(0, **sides))
        for low, sides in ((0, {"above": 1}), (2, {}))
    ],
    "the radius is positive": [
        (
            about(node("limit", on(x), 0)),
            rewrite("limit", radius=r, value=0, above=TRUE, below=TRUE),
        )
        for r in (1, 0)
    ],
    "a limit that is a term is finite": [
        (about(node("limit", on(body), OO)), limit(v, below=1)) for body, v in ((1 / x, 0), (x, OO))
    ],
    "no parameter depends on the variable": [
        (about(order("big_o", a, ONE), node("=", a, other)), ratio("order_holds", a))
        for other in (t, x)
    ],
    "O needs a bound on both signs": [
        (about(order("big_o", top, x)), upper(2, 2, top, x)) for top in (-x, -(x**2))
    ],
    "O needs a finite limit": [
        (about(order("big_o", top, x)), ratio("order_holds", v)) for top, v in ((x, 1), (x**2, OO))
    ],
    "o needs the limit 0": [
        (about(order("little_o", top, x)), ratio("order_holds", v)) for top, v in ((ONE, 0), (x, 1))
    ],
    "Ω needs a positive limit": [
        (about(order("big_omega", top, x)), ratio("order_holds", v))
        for top, v in ((x, 1), (ONE, 0))
    ],
    "a size is the function's": [
        (about(order("big_o", x, bottom)), upper(1, 1, x, x)) for bottom in (x, ONE)
    ],
    "a uniform bound is free of the parameter": [
        (about(order("big_o", d, ONE, *uniform), positive(d)), upper(d, d, d, ONE, given=(0,)))
        for uniform in ((), (d,))
    ],
    "O fails only by an infinite limit": [
        (about(order("big_o", top, x)), ratio("order_fails", v)) for top, v in ((x**2, OO), (x, 1))
    ],
    "a moving parameter meets the hypotheses": [
        (about(order("big_o", d, ONE, d), fact), ratio("order_fails", OO, at_d=x))
        for fact in (positive(d), node("<", d, 5))
    ],
    "an extremum is a bound": [
        (about(node("maximum", x, x, UNIT)), rewrite("extremum", value=v, point=v)) for v in (1, 0)
    ],
    "an extremum is reached": [
        (about(node("maximum", x, x, UNIT)), rewrite("extremum", value=v, point=1)) for v in (1, 2)
    ],
    "it is reached in the set": [
        (about(node("maximum", x, x, UNIT)), rewrite("extremum", value=v, point=v)) for v in (1, 2)
    ],
    "only an infimum may be approached": [
        (
            about(node(op, x, x, POSITIVE)),
            rewrite("extremum", value=0, point=0, radius=1, above=TRUE),
        )
        for op in ("inf", "minimum")
    ],
    "a bracket decides the relation": [
        (about(node(op, WAVE, 1)), rewrite("bracket", extremum=WAVE, **BRACKET))
        for op in ("<=", "<")
    ],
    "a bracketed maximum is over a closed interval": [
        (about(node("<=", peak, 1)), rewrite("bracket", extremum=peak, **BRACKET))
        for peak in (
            node("maximum", x, x, node(op, -1, 1)) for op in ("closed_interval", "between")
        )
    ],
    "a bracketed maximum is of a continuous function": [
        (about(node("<=", peak, 1)), rewrite("bracket", extremum=peak, **BRACKET))
        for peak in (node("maximum", body, x, UNIT) for body in (x, x - node("floor", x)))
    ],
}


@pytest.mark.parametrize("name", CASES)
def test_a_rewrite_that_breaks_one_condition_is_not_accepted(name):
    honest, forged = CASES[name]
    assert accepted(*honest) and not accepted(*forged)


def test_a_proof_leaves_no_conclusion_open_and_fixes_no_value():
    claim, step = Sequent((positive(a * a + 1),)), rewrite("by_kernel", (0,))
    steps = steps_for(certificate.rewritten(claim, step).goals, 150 * MS)
    assert certificate.replay(certificate.write(claim, [step], steps, None)).verdict == "proved"
    with pytest.raises(Rejected, match="left open"):
        certificate.replay(certificate.write(claim, [], [], None))
    with pytest.raises(Rejected, match="no step shows"):
        certificate.replay(certificate.write(Sequent((positive(a),)), [step], [], None))
    with pytest.raises(Rejected, match="for all values"):
        certificate.replay(certificate.write(Sequent((positive(a),)), [step], [], None, [(a, ONE)]))


def test_a_refutation_defers_nothing_and_is_of_the_rewritten_claim():
    claim = Sequent((node(">=", slope(node("abs", x), a), -1),))
    step, at_zero = (
        Rewrite("differentiate", LEFT, defers=True),
        Model((Entry(a.symbol, (), TRUE, (ZERO,)),)),
    )
    rest = models.write(certificate.rewritten(claim, step).sequent, 1, at_zero, [])
    assert models.replay(rest).link == 1
    with pytest.raises(Rejected, match="cannot defer"):
        certificate.replay(certificate.write(claim, [step], [], rest))
    with pytest.raises(Rejected, match="another claim"):
        certificate.replay(certificate.write(claim, [], [], rest))


def test_a_hypothesis_cannot_defer_its_conditions():
    claim = Sequent((node("!=", a, 0),), (node(">=", slope(node("abs", x) ** 2, a), 0),))
    with pytest.raises(Rejected, match="only a conclusion"):
        certificate.rewritten(claim, Rewrite("differentiate", (1, 0), defers=True))


def test_a_disjunction_is_defined_up_to_the_case_that_holds():
    def either(first):
        return about(node("or", node("<", first, 0), node(">=", a**2, 0)))

    assert accepted(either(a), rewrite("by_kernel", (0,)))
    assert not accepted(either(1 / a), rewrite("by_kernel", (0,)))


def total(op, body, domain):
    return node(op, body, t, domain)


def defined_by(body, domain):
    return node("forall", node("=", f(t), body), t, domain)


def with_slope(body, point, *hypotheses, domain=REALS):
    given = tuple(range(len(hypotheses)))
    return about(slope(body, point, domain), *hypotheses), rewrite("differentiate", given=given)


def growth(rule, claim, value, **more):
    return about(claim), ratio(rule, value, **more)


def infinite(value, other, body=x):
    claim = about(node("=", node("limit", on(body), OO), other))
    return claim, rewrite("infinite_limit", (0,), value=value, radius=1, below=TRUE)


def peak(op, body, domain, **terms):
    return about(node(op, body, x, domain)), rewrite("extremum", **terms)


def bracketed(body):
    highest = node("maximum", body, x, UNIT)
    return about(node("<=", highest, 1)), rewrite("bracket", extremum=highest, **BRACKET)


def shown(statement):
    return about(statement), rewrite("by_kernel", (0,))


def such_that(condition):
    return node("such_that", condition, t, REALS)


F, g = variable("F", on(x).sort), Symbol("g", REAL, (REAL, REAL))
v, STEPS = Symbol("v", vector(), (REAL,)), node("range", 1, 3)
SMOOTH = node("differentiable", on(f(x)))
# Each pair is as in CASES: the first is accepted, and the second leaves a goal that is false.
GOALS = {
    "each term of a sum is smooth": [
        with_slope(total("sum", node("abs", x - t), STEPS), p) for p in (0, 2)
    ],
    "an inner derivative is valid nearby": [
        with_slope(node("derivative", node("mapping", t, t, such_that(positive(t))), x), p)
        for p in (1, 0)
    ],
    "the point is defined": [with_slope(ONE, node("log", p)) for p in (1, 0)],
    "the case that is taken holds": [
        shown(node("or", positive(a * a + p), positive(a * a + p - 1))) for p in (1, 0)
    ],
    "the set of a quantifier is defined": [
        shown(total("forall", TRUE, node("range", 1, 1 / end))) for end in (ONE, a)
    ],
    "the set of an extremum is defined": [
        peak("sup", ZERO, node("closed_interval", 0, 1 + 0 / end), value=0, point=0)
        for end in (ONE, a)
    ],
    "both ends of an open interval count": [
        peak("sup", x, node("between", 0, 1), value=1, point=1, **more)
        for more in ({"radius": ONE / 2, "below": TRUE}, {})
    ],
    "an integer limit is along the integers": [
        (about(node("limit", on(1 / x, node("range", 1, OO)), OO)), limit(value, below=1))
        for value in (0, ZERO / 0)
    ],
    "a constant limit is defined": [
        (about(node("limit", on(value), OO)), limit(value, below=1)) for value in (ONE, 1 / a)
    ],
    "the point of a limit is defined": [
        (about(node("limit", on(ONE), point)), limit(1, above=1, below=1)) for point in (a, 1 / a)
    ],
    "a norm is not 0": [with_slope(body, 0) for body in (x, node("norm", x * v(0)))],
    "a definition holds near the argument": [
        with_slope(f(x), p, defined_by(t, node("closed_interval", 0, 2))) for p in (1, 0)
    ],
    "a definition's argument is smooth": [
        with_slope(f(node("abs", x)), p, defined_by(ONE, REALS)) for p in (1, 0)
    ],
    "a fixed argument is where the definition holds": [
        with_slope(
            g(p, x), 1, node("forall", node("forall", node("=", g(a, t), t), t, REALS), a, UNIT)
        )
        for p in (1, 2)
    ],
    "the edge of the domain is smooth": [
        with_slope(x, p, domain=node("such_that", node("<", node("abs", x), 2), x, REALS))
        for p in (1, 0)
    ],
    "an unknown derivative exists": [
        (
            about(node("=", slope(2 * f(x), 0), slope(f(x), 0)), *facts),
            rewrite("differentiate", given=(0,)),
        )
        for facts in ([SMOOTH], [TRUE])
    ],
    "the value of an extremum is defined": [
        peak("sup", ZERO, UNIT, value=value, point=0) for value in (ZERO, ZERO / 0)
    ],
    "an infimum is approached": [
        peak("inf", x, POSITIVE, value=low, point=0, radius=1, above=TRUE) for low in (0, -1)
    ],
    "a bracketed maximum has no jump at 0^0": [bracketed(body) for body in (x, ZERO**x)],
    "a radius is positive": [
        (about(node("limit", on(x), 0)), rewrite("localise", radius=r)) for r in (1, 0)
    ],
    "an infinite limit is right": [infinite(OO, OO, body) for body in (x, -x)],
    "what it is compared with is defined": [infinite(OO, node("log", p)) for p in (1, 0)],
    "a bound has its limit": [
        (about(order("little_o", ONE, x)), upper(h, 0, ONE, x)) for h in (1 / x, ONE)
    ],
    "a ratio has its limit": [
        growth("order_holds", order("little_o", top, x), 0) for top in (ONE, x)
    ],
    "the domain of a limit runs forward": [
        (about(node("limit", on(ONE, node("between", 0, end)), 0)), limit(1, above=1))
        for end in (2, node("log", -1))
    ],
}


@pytest.mark.parametrize("name", GOALS)
def test_a_rewrite_leaves_each_of_its_conditions_as_a_goal(name):
    honest, forged = GOALS[name]
    assert accepted(*honest) and not accepted(*forged)


UNIFORM, MOVING = order("big_o", d, ONE, d), node("closed_interval", x, 1)
REFUSED = [
    (about(a), rewrite("obvious"), "no rule"),
    (about(a), rewrite("by_kernel", (-1,)), "negative"),
    (about(total("sum", t, STEPS)), rewrite("by_kernel", (0, 0, 1)), "no term"),
    (about(node("forall", TRUE, x, MOVING)), rewrite("by_kernel", (0, 0)), "hides one"),
    (about(a), rewrite("limit"), "needs a term"),
    (about(node("=", v(0), v(0))), rewrite("by_kernel", (0,)), "real numbers"),
    (about(FALSE), rewrite("by_kernel", (0,)), "is false"),
    (about(node("forall", TRUE, x, MOVING)), rewrite("by_kernel", (0,)), "not plain"),
    (about(total("forall", TRUE, node("between", 0, 1))), rewrite("by_kernel", (0,)), "not plain"),
    (about(a + 1), rewrite("unfold"), "only a function"),
    (about(a + 1), DIFFERENTIATE, "no derivative"),
    (*with_slope(f(x), 0), "as plain as"),
    (*with_slope(node("derivative", F, 2 * x), 0), "not differentiable"),
    (*with_slope(node("norm", x * variable("A", matrix())), 1), "a matrix varies"),
    (*with_slope(node("expectation", x * X), 1), "differentiates expectation"),
    (*with_slope(total("sum", x / t**2, node("range", 1, OO)), 1), "fixed finite set"),
    (*with_slope(total("sum", t, node("range", 1, x)), 1), "fixed finite set"),
    (*with_slope(total("integral", t, node("closed_interval", 0, x)), 1), "between limits"),
    (
        *with_slope(
            node("derivative", node("mapping", t * t, t, such_that(node("<", t, x))), 0), 1
        ),
        "domain moves",
    ),
    (*with_slope(2 * g(x, x), 0), "this function"),
    (*with_slope(node("norm", v(x)), 0), "this function"),
    (*with_slope(2 * Symbol("h", REAL, (TRUE.sort,))(positive(x)), 0), "this function"),
    (*with_slope(x, 1, domain=STEPS), "plainly open"),
    (*with_slope(2 * f(x), 0), "not differentiable"),
    (
        about(node("=", slope(total("integral", f(t), node("between", 0, x)), 1), slope(f(x), 1))),
        DIFFERENTIATE,
        "not differentiable",
    ),
    (*peak("sum", x, STEPS, value=1, point=1), "no extremum"),
    (*peak("sup", x, MOVING, value=1, point=1), "moves with"),
    (
        about(node("<=", WAVE, 1)),
        rewrite("bracket", extremum=WAVE, **BRACKET | {"verdict": positive(a)}),
        "true or false",
    ),
    (about(slope(x, 0)), limit(0, above=1, below=1), "no limit"),
    (about(node("limit", F, 0)), limit(0, above=1), "no formula"),
    (about(node("limit", on(x, MOVING), 0)), limit(0, above=1), "domain moves"),
    (about(node("limit", on(1 / x), OO)), limit(0, above=1), "one side"),
    (about(slope(x, 0)), rewrite("localise", radius=1), "no limit"),
    (about(node("limit", on(x), 0)), rewrite("localise", radius=a), "is a number"),
    (about(node("limit", F, 0)), rewrite("localise", radius=1), "no formula"),
    (about(node("!=", node("limit", on(x), OO), OO)), infinite(OO, OO)[1], "no equation"),
    (*infinite(0, ZERO + 0, 1 / x), "both sides are finite"),
    (*growth("order_holds", positive(a), 0), "no order"),
    (*growth("order_holds", node("big_o", on(x), F, OO), 1), "different domains"),
    (*growth("order_holds", node("big_o", on(x), on(x, POSITIVE), OO), 1), "different domains"),
    (*growth("order_holds", node("big_o", on(x), node("mapping", x, t, REALS), OO), 1), "captured"),
    (*growth("order_holds", order("big_o", x, x, 2 * d), 1), "no parameter"),
    (about(order("big_o", x, x)), upper(1, -OO, x, x), "tend to -oo"),
    (
        Sequent((FALSE,), (UNIFORM,)),
        replace(ratio("order_fails", OO, at_d=x), path=(1,)),
        "not a conclusion",
    ),
    (
        Sequent((node("not", UNIFORM), UNIFORM)),
        replace(ratio("order_fails", OO, at_d=x), path=(0, 0)),
        "not a conclusion",
    ),
]


@pytest.mark.parametrize(("claim", "step", "why"), REFUSED, ids=range(len(REFUSED)))
def test_a_rewrite_of_the_wrong_shape_is_refused(claim, step, why):
    with pytest.raises(Rejected, match=why):
        certificate.rewritten(claim, step)


def test_the_ends_of_a_sum_are_shown_to_be_integers():
    goals = certificate.rewritten(*shown(positive(total("sum", t, node("range", 1, a))))).goals
    assert "integer" in {goal.prop.kind for goal in goals}


def test_only_a_plain_parameter_is_given_a_number():
    sized, tied = node("norm", variable("w", vector(d))), node("=", a, x)
    for claim, values, why in (
        (about(a), [(a, ONE), (a, ZERO)], "two values"),
        (about(a), [(a, t)], "takes a number"),
        (about(sized), [(d, ONE)], "takes a number"),
        (about(order("big_o", a, ONE), tied), [(x, ONE)], "depends on the variable"),
    ):
        with pytest.raises(Rejected, match=why):
            certificate.specialised(claim, values)


def test_a_certificate_is_well_formed():
    whole = certificate.write(about(TRUE), [rewrite("by_kernel", (0,))], [], None)
    (step,) = whole["rewrites"]
    assert certificate.replay(whole).verdict == "proved"
    for change, why in (
        ({"format": 1}, "no calculation"),
        ({"verdict": "vacuous"}, "verdict"),
        ({"rewrites": [step] * (certificate.MAX_REWRITES + 1)}, "too many"),
        ({"rewrites": [step | {"defers": 0}]}, "rewrite is malformed"),
        ({"rewrites": [step | {"terms": {1: 0}}]}, "rewrite is malformed"),
    ):
        with pytest.raises(Rejected, match=why):
            certificate.replay(whole | change)


def test_a_rewrite_may_state_a_size_but_keeps_the_sort():
    w, b = variable("w", vector()), variable("b", vector(d))
    gradient = node("gradient", node("mapping", node("inner", b, w), w, everything(w.sort)), w)
    assert accepted(Sequent((node("=", gradient, b),)), DIFFERENTIATE)
    constant = about(node("limit", on(ONE), OO))
    with pytest.raises(Rejected, match="keep the sort"):
        RewriteSite(constant, rewrite("limit")).finish(b)
