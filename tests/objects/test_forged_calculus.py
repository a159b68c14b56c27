"""Each side condition of a rewrite, by a certificate that breaks only that one."""

import pytest

from boundkit.kernel.errors import Rejected
from boundkit.kernel.work import MS
from boundkit.objects.calculus import certificate
from boundkit.objects.calculus.setting import Rewrite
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
from boundkit.objects.sorts import REAL, matrix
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
