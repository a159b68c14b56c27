"""Goals that follow a term's structure: definedness, equations, factors, and cases at kinks."""

from __future__ import annotations

import math
import operator
from fractions import Fraction
from functools import partial, reduce

from boundkit.kernel.context import context
from boundkit.kernel.field import Polynomial
from boundkit.kernel.functions import domain
from boundkit.kernel.goals import FALSE, SIGNS, Goal, Prop, defined, negation, ordered
from boundkit.kernel.linear import rational
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import BINDERS, INFINITIES, ZERO, Term, num, subterms
from boundkit.kernel.work import MS
from boundkit.prover.classify import has_binder, is_algebraic
from boundkit.prover.engine import ASIDE_GROWTH, Commit, Options, Prover
from boundkit.prover.forms import form_of
from boundkit.prover.memo import Memo
from boundkit.prover.samples import plausible, sample
from boundkit.prover.strategies.smt import arithmetic, signed
from boundkit.prover.strategies.tidy import branches, is_bound

MOST_FACTORED = 150  # nodes of a term that is factored before anything else is tried
MOST_CONTRAPOSED = 4  # conditions, the longest first
EMPTY_CASE_SHARE, EVERYWHERE_SHARE = 0.5, 0.7  # of the work, for a shortcut at a kink
EMPTY_WORK = 150 * MS  # in the first round, to show that conditions contradict each other
_DENIED = Memo[Goal, bool]()  # whether `contrapose` has assumed the negation of its conclusion


def definedness(prover: Prover, goal: Goal) -> Options:
    """That a term is defined.

    It leaves the same of its parts, and one of the ways to be in its domain. It wins
    `sqrt(exp(x) - 1 - x) >= 0`.
    """
    term = goal.prop.term
    if term.op in BINDERS:
        return
    partial_parts = [t for t in subterms(*term.args) if t.op in BINDERS or domain(t) != [[]]]
    if not prover.all(goal.to(defined(t)) for t in partial_parts if t not in INFINITIES):
        yield Commit(lambda: False)
    ways = domain(term)
    for way in ways:
        if all(plausible(goal.to(prop)) for prop in way):
            yield partial(_in_this_way, prover, goal, way)
    for prop in (p for way in ways[1:] for p in way if p.kind in SIGNS):
        if not (prover.knows(goal.to(prop)) or prover.knows(goal.to(negation(prop)))):
            yield Commit(partial(prover.split, goal, prop))


def _in_this_way(prover: Prover, goal: Goal, way: list[Prop]) -> bool:
    return prover.all(map(goal.to, way)) and prover.knows(goal)


def defined_first(prover: Prover, goal: Goal) -> Options:
    """Any sign. It first proves that the term is defined, which the laws presume.

    If that fails, so does the goal: every proof would need it. It wins
    `sum(x^k, k, 0, 19) <= 20 for 0 <= x <= 1`.
    """
    if not prover.prove(goal.to(defined(goal.prop.term))):
        yield Commit(lambda: False)
    if prover.knows(goal):
        yield Commit(lambda: True)


def normalise(prover: Prover, goal: Goal) -> Options:
    """A goal whose normal form is evident, or is that of a condition. It leaves nothing.

    It wins `sin(2*x) = 2*sin(x)*cos(x)`.
    """
    form = form_of(prover, goal)
    known = context(goal.conditions)
    if known.suggests(Prop(goal.prop.kind, form.term)):
        yield partial(prover.via, goal, form.term)
    elif form.ratio.constant is not None and plausible(goal.to(FALSE)):
        yield Commit(partial(prover.by, goal, "have", props=(FALSE,)))
    for prop in known.signs:
        same = prop.term.free >= form.free and not is_bound(prop) and not has_binder(prop.term)
        if same and prover.knows(goal.to(Prop(goal.prop.kind, prop.term))):
            if sample(goal).sign(prop.term - form.term) == 0:
                yield partial(prover.via, goal, prop.term)


def fewer_variables(prover: Prover, goal: Goal) -> Options:
    """A goal in whose normal form a variable or a binder cancels. It leaves that form.

    It wins `exp(x + y)*exp(-y)*cos(x) <= 1.551 for 0 <= x <= 1.5`.
    """
    form = form_of(prover, goal)
    term = goal.prop.term
    if form.free < term.free or (has_binder(term) and not has_binder(form.term)):
        yield Commit(partial(prover.via, goal, form.term))


def _product(scale: Fraction, factors: list[tuple[Term, Fraction]]) -> Term:
    powers = (term if k == 1 else term ** num(k) for term, k in factors)
    return reduce(operator.mul, powers, num(scale))


def factors(prover: Prover, goal: Goal) -> Options:
    """A goal whose normal form is a product or a quotient.

    It leaves the sign of each factor, which the samples choose. It wins
    `exp(-a) <= 1 - a + a^2/2 for 0 < a < 1`.
    """
    form, points, kind = form_of(prover, goal), sample(goal), goal.prop.kind
    scale, parts = form.factors
    if not parts or (len(parts) == 1 and parts[0][1] == 1):
        return
    text = form.algebra.polynomial_term
    if kind in ("=", "!="):
        shape = _product(scale, [(text(p), k) for p, k in parts])
        if kind == "!=":
            yield Commit(
                partial(prover.evident, goal, shape, [Prop(kind, text(p)) for p, _ in parts])
            )
        for p, k in parts:
            if k > 0 and points.sign(text(p)) == 0:
                yield partial(prover.evident, goal, shape, [Prop("=", text(p))])
        return
    known = context(goal.conditions)

    def guess(p: Polynomial) -> int | None:
        values = known.range(text(p))
        if values.has(">="):
            return 1
        return -1 if values.excludes(">") else points.sign(text(p))

    signs = [1 if k % 2 == 0 else guess(p) for p, k in parts]
    if mixed := [text(p) for (p, _), sign in zip(parts, signs, strict=True) if sign is None]:
        if len(mixed) > 1:
            yield partial(prover.split, goal, Prop(">", min(mixed, key=lambda t: t.size)))
        return
    if signs.count(0) == 1:  # the other factors say what this one must be
        signs[signs.index(0)] = reduce(operator.mul, filter(None, signs), 1 if scale > 0 else -1)
    props, powers = [], []
    for (p, k), sign in sorted(zip(parts, signs, strict=True), key=lambda item: len(item[0][0])):
        term = text(p * (sign or 1))
        scale *= sign or 1
        powers.append((term, k))
        if k % 2:
            props.append(Prop(">" if k < 0 else kind, term))
        elif k < 0 or kind == ">":
            props.append(Prop("!=", term))
    if scale > 0:
        attempt = partial(prover.evident, goal, _product(scale, powers), props)
        hard = [p for p in props if not is_algebraic(p.term) and not prover.knows(goal.to(p))]
        yield Commit(attempt) if len(hard) <= 1 and not points.empty else attempt


def evident_factors(prover: Prover, goal: Goal) -> Options:
    """An algebraic goal whose factors all have evident signs. It leaves nothing.

    It wins `(a*b + c*d + f*g + 1)^6*(1/(a + c) - 1/(a + c + 1)) > 0 for a > 0, b > 0, c > 0, d > 0,
    f > 0, g > 0`.
    """
    if goal.prop.term.size <= MOST_FACTORED:
        form, known = form_of(prover, goal), context(goal.conditions)
        parts = [form.algebra.polynomial_term(p) for p, k in form.factors[1] if k % 2]
        if all(known.range(t).has(">=") or (-known.range(t)).has(">=") for t in parts):
            yield from normalise(prover, goal)
            yield from (o.attempt if isinstance(o, Commit) else o for o in factors(prover, goal))


def two_sides(prover: Prover, goal: Goal) -> Options:
    """An equation, which leaves two inequalities; or a term that is not 0, which leaves a sign.

    It wins `x = 1 for log(x) >= x - 1`.
    """
    kind, term = goal.prop
    up, down = Prop(">=", term), negation(Prop(">", term))
    if kind == "=":
        yield partial(prover.evident, goal, term, [up, down])
    elif (sign := sample(goal).sign(term)) is not None:
        yield partial(prover.evident, goal, term, [negation(down if sign >= 0 else up)])
    else:
        for prop in ordered(goal.conditions):
            if prop.kind == "!=" and not prover.knows(goal.to(Prop(">", prop.term))):
                yield partial(prover.split, goal, Prop(">", prop.term))


def kinks(prover: Prover, goal: Goal) -> Options:
    """A goal with an abs, min or max. It leaves the goal with each branch, in that branch's case.

    A branch that holds everywhere is proved without its case. It wins
    `abs(atan(x) - x/(1 + 0.28*x^2)) < 0.005 for 0 <= x <= 1`.
    """
    kind, term = goal.prop
    found = [t for t in subterms(term) if t.op in ("abs", "min", "max")]
    if not found:
        return
    points = sample(goal)
    # One that keeps to a branch goes first; then the outermost.
    kink = min(reversed(found), key=lambda t: points.sign(branches(t)[0][0].term) is None)

    def by_cases() -> bool:
        for case, value in branches(kink):
            smooth = replaced(term, kink, value)
            here, everywhere = goal.given(case), goal.to(Prop(kind, smooth))
            if sample(here).empty and not points.empty:
                shown = partial(prover.prove, goal.to(negation(case)))
                # That the case is empty may be harder to show than a branch that holds anyway.
                attempt = prover.attempt_aside if plausible(everywhere) else prover.attempt
                empty = attempt(shown, EMPTY_CASE_SHARE)
                if empty and prover.by(here, "have", props=(negation(case),)):
                    continue
            if plausible(everywhere):
                prover.attempt(partial(prover.prove, everywhere), EVERYWHERE_SHARE)
            if not prover.prove(everywhere.given(case)):
                return False
            same = here.to(Prop("=", kink - value))
            if not (prover.via(same, ZERO) and prover.by(here, "replace", old=kink, new=value)):
                return False
        return prover.split(goal, branches(kink)[0][0])

    def either_branch(first: Prop, second: Prop) -> bool:
        """The kink takes the better branch, so one of them must do."""
        otherwise = goal.given(negation(first))
        shown = signed(prover, otherwise, [second]) and arithmetic(prover, goal.given(first))
        return shown and prover.split(goal, first)

    options = sorted((replaced(term, kink, v) for _, v in branches(kink)), key=lambda t: t.size)
    if all(points.sign(term - t) == 1 and not points.allows(Prop(kind, t)) for t in options):
        if kink.op != "abs" and is_algebraic(options[0]) and not is_algebraic(kink):
            yield partial(either_branch, *(Prop(kind, t) for t in options))
    yield Commit(by_cases)


def zero_bases(prover: Prover, goal: Goal) -> Options:
    """A power with a variable exponent, whose base may be 0 or negative.

    It leaves the case of a positive base, where the power is an exponential, and the other case. It
    wins `exp(-d)/(1 - d)^(1 - d) <= exp(-d^2/2) for 0 <= d <= 1`.
    """
    form = form_of(prover, goal)
    for power in subterms(*form.atoms):
        if power.op == "pow" and power.free and rational(power.args[1]) is None:
            base, exponent = power.args
            case = Prop(">", exponent if base is ZERO else base)
            if not any(prover.knows(goal.to(p)) for p in (case, negation(case))):
                if base is ZERO or sample(goal).sign(base) != -1:
                    yield Commit(partial(prover.split, goal, case))


def contradictory_conditions(prover: Prover, goal: Goal) -> Options:
    """A goal whose conditions no sample meets. It leaves that they contradict each other.

    It wins `floor(x/exp(x)) = 0 for x > 0`.
    """
    if goal.conclusion != FALSE and goal.conditions and (not goal.free or sample(goal).empty):
        absurd = partial(prover.by, goal, "have", props=(FALSE,))
        # Samples also miss a thin region, and one that doubles cannot see.
        most = EMPTY_WORK * ASIDE_GROWTH**prover.effort if goal.free else math.inf
        yield partial(prover.attempt, absurd, 1, most)


def outside_domain(prover: Prover, goal: Goal) -> Options:
    """A contradiction, where a subterm of a condition seems never to be in its domain.

    It leaves the contradiction, given each way to be in that domain. It wins
    `x > 1 for sqrt(x - 2) >= 0, log(1 - x) < 5`.
    """
    signs = Goal(frozenset(p for p in goal.conditions if p.kind != "defined"), FALSE)

    def possible(way: list[Prop]) -> bool:
        if goal.free:
            return not sample(signs.given(*way)).empty
        return all(plausible(Goal(frozenset(), prop)) for prop in way)

    for term in subterms(*(p.term for p in ordered(goal.conditions))):
        if term.op in BINDERS or term in INFINITIES:
            continue
        ways = domain(term)
        if any(all(prover.knows(goal.to(p)) for p in way) for way in ways):
            continue
        if not (any(map(possible, ways)) and sample(signs.to(defined(term))).clear(term)):
            yield partial(prover.by, goal, "cases", term=term)


def contrapose(prover: Prover, goal: Goal) -> Options:
    """A goal whose difficulty lies in a condition.

    It leaves the negation of that condition, given the others and the conclusion's negation. It
    wins `x = 1 for log(x) >= x - 1`.
    """
    denial = [] if goal.prop == FALSE else [negation(goal.prop)]
    if denial and any(_DENIED.of(prover).get(g) for g in prover.stack):
        return
    _DENIED.of(prover)[goal] = bool(denial)
    for prop in ordered(goal.conditions)[::-1][:MOST_CONTRAPOSED]:
        if prop.kind not in SIGNS or (denial and is_algebraic(prop.term) and is_bound(prop)):
            continue
        kept = frozenset(p for p in goal.conditions if p != prop and p.kind != "defined")
        opposite = Goal(kept, negation(prop)).given(*denial)

        def refute(opposite: Goal = opposite) -> bool:
            absurd = goal.given(*denial)
            if not (prover.prove(opposite) and prover.by(absurd, "have", props=(opposite.prop,))):
                return False
            return not denial or prover.split(goal, goal.prop)

        if plausible(opposite):
            yield refute
