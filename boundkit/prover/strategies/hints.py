"""The user's lemmas, applied at the terms of a goal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, zip_longest

from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import FALSE, SIGNS, Goal, Prop, defined, ordered
from boundkit.kernel.terms import BINDERS, Term, subterms, var
from boundkit.kernel.work import work_done, work_left
from boundkit.prover import matching
from boundkit.prover.bounds.replacing import Replacement, by_replacing
from boundkit.prover.bounds.table import KnownBound
from boundkit.prover.classify import has_binder, is_algebraic
from boundkit.prover.engine import Attempt, Commit, Options, Prover, Strategy
from boundkit.prover.forms import atoms_of, collect, form_of
from boundkit.prover.matching import Instance
from boundkit.prover.samples import plausible, sample
from boundkit.prover.strategies.smt import arithmetic
from boundkit.prover.tactics import ABOVE, BELOW, coefficient, side_wanted

MOST_TRIED, MOST_INSTANCES = 30, 8  # that are rated for each lemma, and that are used in all
MOST_MONOMIALS = 8  # of an instance, that are tried as the one to cancel
MOST_SPLITS = 2  # on a lemma's condition
ATTEMPT_SHARE = 0.6  # of the work that is left for lemmas


def _namesakes(lemmas: Sequence[Goal], goal: Goal) -> list[Instance]:
    fitting = [lemma for lemma in lemmas if lemma.free <= goal.free]
    return [Instance(lemma, {name: var(name) for name in sorted(lemma.free)}) for lemma in fitting]


def _matches(prover: Prover, goal: Goal, lemma: Goal) -> Iterator[Instance]:
    terms = [goal.prop.term, *(p.term for p in ordered(goal.conditions))]
    if matching.atoms(lemma.prop.term):
        normal = [form_of(prover, goal).term] if goal.prop.kind in SIGNS else []
        targets = matching.targets(*terms, *normal) if matching.atoms(*terms) else []
    else:  # it would match everywhere, and the goals below are mostly the search's own
        targets = [*subterms(goal.prop.term)] if len(prover.stack) == 1 else []
    if targets:
        for values in matching.instances(lemma.prop.term, lemma.free, targets, goal.free):
            yield Instance(lemma, values)


def _candidates(prover: Prover, goal: Goal) -> list[Instance]:
    """Each lemma's best matches before any lemma's worse ones."""
    ranks = zip_longest(*(_matches(prover, goal, lemma) for lemma in prover.lemmas))
    found = [*_namesakes(prover.lemmas, goal), *filter(None, chain.from_iterable(ranks))]
    return list({instance.prop: instance for instance in reversed(found)}.values())[::-1]


def _relevant(
    prover: Prover, goal: Goal, candidates: list[Instance]
) -> list[tuple[Instance, list[Prop]]]:
    """Instances that share atoms with the goal and add few, each with its guards that fail."""
    algebra, points = form_of(prover, goal).algebra, sample(goal)
    rated: dict[Prop, tuple[tuple[int, ...], Instance, list[Prop]]] = {}

    def atoms(term: Term) -> set[Term]:
        ratio = algebra.normal(term)
        return {a for a in atoms_of(algebra, ratio.n, ratio.d) if a.args and a.op != "num"}

    ours = atoms(goal.prop.term).union(*(atoms(p.term) for p in goal.conditions))
    for instance in candidates:
        failing = [p for p in instance.guards if not plausible(goal.to(p))]
        if len(failing) > 1 or points.undefined(instance.prop.term):
            continue
        with suppress(Rejected):
            form = form_of(prover, goal.to(instance.prop))
            theirs = {atom for atom in form.atoms if atom.args}
            shared, new = len(theirs & ours), len({a for a in theirs - ours if a.free})
            if form.atoms and (shared or not matching.atoms(instance.lemma.prop.term)):
                rank = len(failing), new, -shared, instance.prop.term.size
                rated.setdefault(Prop(instance.prop.kind, form.term), (rank, instance, failing))
    return [entry[1:] for entry in sorted(rated.values(), key=lambda entry: entry[0])]


def _restates(prover: Prover, goal: Goal, instance: Instance) -> bool:
    same = sample(goal).sign(goal.prop.term - instance.prop.term) == 0
    return same and prover.instance(goal, instance.lemma, instance.values)


def _multiples(prover: Prover, goal: Goal, instance: Instance) -> Iterator[tuple[Term, Term]]:
    """(m, rest): the goal's term less m times the instance's has lost one of its summands."""
    form = form_of(prover, goal)
    algebra, theirs = form.algebra, form.algebra.normal(instance.prop.term)
    seen = set()
    for chosen in (lambda a: not is_algebraic(a) and bool(a.free or has_binder(a)), lambda a: True):
        ours = collect(algebra, form.top, chosen)
        for powers, factor in collect(algebra, theirs.n, chosen)[:MOST_MONOMIALS]:
            for mine in (c for monomial, c in ours if powers and monomial == powers):
                weight = algebra.ratio(mine, form.ratio.d) / algebra.ratio(factor, theirs.d)
                if (m := algebra.term(weight)) not in seen:
                    seen.add(m)
                    yield m, algebra.term(form.ratio - weight * theirs)
        if seen:
            return


def _by_subtraction(prover: Prover, goal: Goal, instance: Instance) -> Iterator[Attempt]:
    kind, (given, term) = goal.prop.kind, instance.prop
    for m, rest in _multiples(prover, goal, instance):
        if given == "=":
            ways = [[Prop(kind, rest)]]
        elif "!=" in (kind, given) or kind == "=":
            ways = []
        else:
            ways = [[Prop(">", m), Prop(">=", rest)]] if kind == given == ">" else []
            ways.append([Prop(">=", m), Prop(kind, rest)])
        if props := next((way for way in ways if all(plausible(goal.to(p)) for p in way)), None):
            yield partial(_with_multiple, prover, goal, instance, rest + m * term, props)


def _with_multiple(
    prover: Prover, goal: Goal, instance: Instance, term: Term, props: list[Prop]
) -> bool:
    shown = prover.instance(goal.to(instance.prop), *instance)
    return shown and prover.evident(goal, term, [instance.prop, *props])


def _as_bound(prover: Prover, goal: Goal, instance: Instance) -> Iterator[Attempt]:
    """Use the lemma as a row of the known bounds, on an atom inside a monotone function."""
    kind, term = instance.prop
    if kind not in (">", ">=") or term.op != "sub":
        return
    larger, smaller = term.args
    for part, side, value in ((larger, BELOW, smaller), (smaller, ABOVE, larger)):
        inside = part in matching.atoms(goal.prop.term) and not coefficient(goal.prop.term, part)
        if inside and side_wanted(goal, part) == side:
            step = Replacement(part, value, KnownBound(part, side, value, instance.lemma), instance)
            if all(map(plausible, [*map(goal.to, instance.guards), step.leaves(goal)])):
                yield partial(by_replacing, prover, goal, [step])


def _attempts(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    kind, term = goal.prop
    if kind == "defined":  # a lemma about a series shows that it converges
        for instance in _candidates(prover, goal):
            if term in subterms(instance.prop.term):
                yield partial(prover.by, goal, "use", lemma=instance.lemma, values=instance.values)
        return
    candidates = _candidates(prover, goal)[: MOST_TRIED * len(prover.lemmas)]
    found = _relevant(prover, goal, candidates)[:MOST_INSTANCES]
    usable = [instance for instance, failing in found if not failing]
    yield from (partial(_restates, prover, goal, instance) for instance in usable)
    if usable:
        yield partial(arithmetic, prover, goal, tuple(usable))
    for instance in usable:
        yield from _by_subtraction(prover, goal, instance)
    for instance in candidates:
        yield from _as_bound(prover, goal, instance)
    # A lemma may hold on only a part of the region.
    for guard in [failing[0] for _, failing in found if failing][:MOST_SPLITS]:
        if guard.kind in (">", ">=") and sample(goal).sign(guard.term) is None:
            yield partial(prover.split, goal, guard)


class Hints:
    """A schedule that tries the lemmas before the `others`, with `work` in all and no detour."""

    def __init__(self, others: Callable[[Goal], Sequence[Strategy]], work: float) -> None:
        self.others, self.work = others, work

    def strategies(self, goal: Goal) -> Sequence[Strategy]:
        claim = goal.conclusion
        wanted = isinstance(claim, Prop) and claim != FALSE and claim.kind != "integer"
        if wanted and (goal.prop.kind in SIGNS or claim.term.op in BINDERS):
            return (self.apply, *self.others(goal))
        return self.others(goal)

    def apply(self, prover: Prover, goal: Goal) -> Options:
        if goal.prop.kind in SIGNS and not prover.prove(goal.to(defined(goal.prop.term))):
            return
        start, work = work_done(), self.work
        try:
            if work > 0:
                done = prover.attempt(partial(_any, prover, _attempts(prover, goal)), 1, work)
            else:  # a lemma that is this very goal costs next to nothing to find
                namesakes = _namesakes(prover.lemmas, goal) if goal.prop.kind in SIGNS else []
                done = any(_restates(prover, goal, instance) for instance in namesakes)
        finally:
            self.work = work - (work_done() - start)
        if done:
            yield Commit(lambda: True)


def _any(prover: Prover, attempts: Iterator[Attempt]) -> bool:
    return any(prover.attempt(attempt, 1, ATTEMPT_SHARE * work_left()) for attempt in attempts)
