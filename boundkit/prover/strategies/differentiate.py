"""Proving a tight claim by its derivative: from an end, from a turning point, or as an arch."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice, product

from boundkit.kernel.calculus import derivative
from boundkit.kernel.goals import Goal, Prop, negation, ordered, relate
from boundkit.kernel.terms import ONE, ZERO, Term, fresh, num, substitute, var
from boundkit.prover.classify import is_algebraic
from boundkit.prover.engine import Attempt, Options, Prover
from boundkit.prover.forms import Form, form_of
from boundkit.prover.samples import plausible, sample
from boundkit.prover.slopes import Slope, along, difficulty, grows, slopes, stationary
from boundkit.prover.solve import Endpoint, plain_bound, roots, segment, span
from boundkit.prover.strategies.smt import signed
from boundkit.prover.strategies.tidy import projected

Ranked = Iterator[tuple[float, Attempt]]  # attempts, each with a guess at its cost

# What each way on adds to the `difficulty` of a derivative. The cheapest is tried first.
FROM_VALUE, FROM_LIMIT = 3, 4  # starting from an end where the term is not 0, or from infinity
SOLVED_END, UNSOLVED_CONDITION = 3, 3  # a long end that no condition states; one that is no bound
AT_STATIONARY_POINT, AT_ZERO, AT_EQUALITY, BY_PARAMETER = -1, 1, 1.5, 2  # cases
AT_TURNING_POINT, AT_POLE, AS_ARCH, BY_BINDING_END = 4, 4, 5, 6
SHORT = 5  # nodes of an end, or of a condition
# In the first round, and more in each later one:
HARDER, MORE_HARDER = 2, 3  # by how much a derivative may be harder than the goal
ATTEMPTS, MORE_ATTEMPTS = 5, 3


def equality_points(prover: Prover, goal: Goal, form: Form, x: Term) -> list[Term]:
    """Values of x strictly inside its range, at least at some samples, where the term is 0."""
    points, algebra = sample(goal), form.algebra
    guesses = [ZERO, ONE, ONE / 2, *(var(name) for name in sorted(form.free - x.free))]
    for atom in form.atoms:
        if x.name in atom.free and atom.op in ("log", "exp", "sin", "atan", "erfc"):
            inner = atom.args[0] - 1 if atom.op == "log" else atom.args[0]
            if is_algebraic(inner):
                guesses += roots(algebra, points, algebra.normal(inner).n, x)
    return [
        guess
        for guess in dict.fromkeys(guesses)
        if points.sign(x - guess) is None
        and points.vanishes(substitute(form.term, {x.name: guess}))
    ]


def _from_ends(prover: Prover, goal: Goal, slope: Slope, rising: bool) -> Ranked:
    """The quotient is monotone at all the samples, so start from the end where it is least."""
    x = slope.x
    lows, highs, others = span(prover, goal, x)
    kept = projected(prover, goal, x) if len(lows) + len(highs) > 2 else []
    here, starts = goal.given(*kept), lows if rising else highs
    for low, high in product(lows, highs):
        start = low if rising else high
        value = substitute(slope.quotient, {x.name: start.term})
        settled = start.finite and sample(goal).vanishes(value)
        price = FROM_VALUE if start.finite else FROM_LIMIT
        if settled:
            price = 0
        route = partial(along, prover, here, slope, low, high, from_low=rising)
        if start.term.size > SHORT and all(start.term not in p.term.args for p in goal.conditions):
            price += SOLVED_END
        price += UNSOLVED_CONDITION * len(others)
        yield price, partial(prover.under, goal, here.conditions, route)
    for ends in (starts, highs if rising else lows):
        if len(ends) > 1:  # which of them binds depends on the other variables
            yield (
                BY_BINDING_END,
                partial(prover.split, goal, relate(ends[0].term, ">=", ends[1].term)),
            )


def _turning(prover: Prover, goal: Goal, form: Form, slope: Slope) -> Ranked:
    """The derivative changes sign: split where it does, or show that it only goes from + to -."""
    points, x, algebra = sample(goal), slope.x, form.algebra
    changing = [p for p in slope.factors if points.sign(algebra.polynomial_term(p)) is None]
    for p in changing:
        term = algebra.polynomial_term(p)
        if x.name not in term.free:
            yield BY_PARAMETER, partial(prover.split, goal, Prop(">", term))
            continue
        for root in roots(algebra, points, p, x):
            if points.sign(x - root) is None:
                settled = points.vanishes(substitute(form.term, {x.name: root}))
                price = AT_ZERO if settled else AT_TURNING_POINT + root.size / 8
                yield price, partial(prover.split, goal, relate(x, ">=", root))
    lows, highs, others = span(prover, goal, x)
    if len(changing) == 1 and len(lows) == len(highs) == 1 and not others:
        sign = slope.divisor_sign(points)
        rate = algebra.polynomial_term(changing[0])
        agreement = set(points.signs(rate) * points.signs(slope.derivative)) - {0}
        if sign and len(agreement) == 1:
            quotient = slope.quotient if sign > 0 else -slope.quotient
            shapes = [derivative(quotient, x), rate if agreement.pop() * sign > 0 else -rate]

            def as_arch() -> bool:
                shape = next(_falling(prover, goal, shapes, x), None)
                return bool(shape and _arch(prover, goal, slope, sign, shape, lows[0], highs[0]))

            yield AS_ARCH, as_arch


def _falling(prover: Prover, goal: Goal, shapes: list[Term], x: Term) -> Iterator[Term]:
    """Terms with the sign of the derivative that seem to fall as x grows."""
    points = sample(goal)
    form = form_of(prover, goal.to(Prop(">=", shapes[1])))
    if x.name in form.free and form.ratio.d.is_one():
        for slope in slopes(prover, form, x):
            sign = slope.divisor_sign(points)
            if sign and points.sign(slope.derivative) == -sign:
                yield slope.quotient if sign > 0 else -slope.quotient
    if points.sign(derivative(shapes[0], x)) == -1:
        yield shapes[0]


def _arch(
    prover: Prover, goal: Goal, slope: Slope, sign: int, rate: Term, low: Endpoint, high: Endpoint
) -> bool:
    """`rate` falls and has the sign of the derivative. Where it is >= 0 at x it was so all the way
    from the low end, and elsewhere it stays negative up to the high end."""
    x, kind = slope.x, goal.prop.kind
    for end, relation in ((low, ">"), (high, "<")):
        if end.closed:
            inner, opened = relate(x, relation, end.term), Endpoint(end.term, False)
            ends = (opened, high) if end is low else (low, opened)
            rest = _arch(prover, goal.given(inner), slope, sign, rate, *ends)
            return rest and prover.split(goal, inner)
    y, quotient = fresh(x.name, goal.free), slope.quotient if sign > 0 else -slope.quotient
    target = goal.to(Prop(kind, quotient))
    for rising in (True, False):
        case = Prop(">=", rate) if rising else negation(Prop(">=", rate))
        frame = target.without(x).given(*segment(y, low, high), case.substitute({x.name: y}))
        ends = (low, Endpoint(y, True)) if rising else (Endpoint(y, True), high)
        inside = frame.given(*segment(x, *(Endpoint(end.term, False) for end in ends)))
        gap = Prop(kind, case.term - substitute(case.term, {x.name: y}))
        if not grows(
            prover, inside.to(gap), x, *(Endpoint(e.term, False) for e in ends), from_low=not rising
        ):
            return False
        steep = Prop(kind, derivative(quotient, x) if rising else -derivative(quotient, x))
        whole = goal.without(x).given(*segment(x, low, high), Prop(kind, case.term))
        if not (
            signed(prover, inside.to(Prop(kind, case.term)), [gap])
            and prover.under(inside.to(steep), whole.conditions)
            and grows(prover, frame.given(*segment(x, *ends)), x, *ends, from_low=rising)
            and prover.instance(target.given(case), frame.given(*segment(x, *ends)), {y.name: x})
        ):
            return False
    if not prover.split(target, Prop(">=", rate)):
        return False
    divisor = (slope.divided_by or ONE) * num(sign)
    return prover.evident(goal, quotient * divisor, [Prop(">", divisor), target.prop])


def _options(prover: Prover, goal: Goal, form: Form, slope: Slope) -> Ranked:
    """What can be done with one derivative, each way with what it adds to the cost."""
    points, x = sample(goal), slope.x
    sign = slope.divisor_sign(points)
    if sign is None:
        for part in slope.divisor:
            for root in roots(form.algebra, points, form.algebra.normal(part).n, x):
                if points.sign(x - root) is None:
                    yield AT_POLE, partial(prover.split, goal, relate(x, ">=", root))
    elif (trend := points.sign(slope.derivative)) is None:
        yield from _turning(prover, goal, form, slope)
    else:
        if goal.prop.kind == ">":
            for root in stationary(goal, form, slope):
                yield AT_STATIONARY_POINT, partial(prover.split, goal, relate(x, ">=", root))
        yield from _from_ends(prover, goal, slope, (trend or 1) * (sign or 1) > 0)


def _cheapest_first(prover: Prover, goal: Goal, form: Form) -> Iterator[Attempt]:
    """The attempts by cost. A derivative is looked into only once nothing cheaper is left."""
    own, waiting, ready = difficulty(form.algebra, form.top), [], []
    hardest = own + HARDER + MORE_HARDER * prover.effort
    for x in map(var, sorted(form.free)):
        ways = slopes(prover, form, x)
        waiting += [slope for slope in ways if slope.cost <= hardest]
        for point in equality_points(prover, goal, form, x):
            split: Attempt = partial(prover.split, goal, relate(x, ">=", point))
            ready.append(((ways[0].cost if ways else own) + AT_EQUALITY, split))
    waiting.sort(key=lambda slope: -slope.cost)
    while waiting or ready:
        ready.sort(key=lambda item: item[0])
        if ready and not (waiting and waiting[-1].cost + 1 < ready[0][0]):
            yield ready.pop(0)[1]
        else:
            slope = waiting.pop()
            ready += [(slope.cost + price, a) for price, a in _options(prover, goal, form, slope)]


def differentiate(prover: Prover, goal: Goal) -> Options:
    """A polynomial in its atoms, which is monotone in some variable once it is divided by a part.

    It leaves the sign of that derivative and the value at an end, or else cases at a turning point.
    It wins `log(r) < r for r >= 0, T <= 1/r`.
    """
    form = form_of(prover, goal)
    if form.ratio.d.is_one() and not sample(goal).empty:
        most = ATTEMPTS + MORE_ATTEMPTS * prover.effort
        yield from islice(_cheapest_first(prover, goal, form), most)


def monotone_to_bound(prover: Prover, goal: Goal) -> Options:
    """A goal that is plainly monotone in a variable which a long condition bounds.

    It leaves the derivative's sign, and the goal at that bound. It wins
    `H*(1 - c)^m <= d for H >= 1, 0 < c < 1, 0 < d < 1, m >= log(H/d)/c`.
    """
    form, points = form_of(prover, goal), sample(goal)
    if not form.ratio.d.is_one():
        return
    for prop in reversed(ordered(goal.conditions)):
        if prop.kind not in (">", ">=") or prop.term.size <= SHORT:
            continue
        for x in map(var, sorted(prop.term.free & form.free)):
            if not (bound := plain_bound(prop.term, x)) or not bound[1].free:
                continue
            side, own = bound[0], difficulty(form.algebra, form.top)
            for slope in slopes(prover, form, x)[:2]:
                sign = slope.divisor_sign(points)
                if slope.cost <= own / 2 and sign and points.sign(slope.derivative) == sign * side:
                    options = _from_ends(prover, goal, slope, side > 0)
                    yield min(options, key=lambda item: item[0])[1]
                    return


def zero_derivative(prover: Prover, goal: Goal) -> Options:
    """An identity that the laws miss. It leaves that its derivative is 0, and one value.

    It wins `atan(x) + atan(1/x) = pi/2 for x > 0`.
    """
    term = goal.prop.term
    for x in map(var, sorted(term.free)):
        lows, highs, _ = span(prover, goal, x)
        if plausible(goal.to(Prop("=", derivative(term, x)))):
            for from_low in (True, False):
                if (lows if from_low else highs)[0].finite:
                    yield partial(grows, prover, goal, x, lows[0], highs[0], from_low=from_low)
            if not (lows[0].finite or highs[0].finite):
                yield partial(prover.split, goal, Prop(">=", x))
