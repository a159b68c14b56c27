"""Handing a goal to the kernel, with its quantities named and only the facts that it needs.

It wins `sqrt(f(x)) <= (1 + f(x))/2`, and whatever else is a hard fact about real numbers.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from boundkit.kernel.certificate import conditions_of
from boundkit.kernel.claims import Claim
from boundkit.kernel.goals import Goal, links
from boundkit.kernel.linear import linear
from boundkit.kernel.terms import ARITY, BINDERS
from boundkit.kernel.work import MS, work_left
from boundkit.objects.binding import at_most, equal, is_explicit
from boundkit.objects.naming import Naming, is_scalar
from boundkit.objects.nodes import FALSE, Node, node, rebuilt, subterms
from boundkit.objects.normal import ObjectAlgebra
from boundkit.objects.normal.polynomials import as_node, is_compound
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import BINDER_RULES, REAL
from boundkit.prover.classify import has_binder
from boundkit.prover.objects.context import FULL, LAWFUL, UNUSABLE, Established
from boundkit.prover.objects.matching import ground_terms
from boundkit.prover.objects.space import Space, atoms_of, is_explicit_real
from boundkit.prover.samples import plausible, sample
from boundkit.prover.search import settle
from boundkit.refute import admissible_points

MAX_CONDITIONS, MAX_NAMES, MAX_SIZE = 18, 12, 400
EXPLICIT_SHARE = 0.8  # no law is of much use for a goal with nothing unknown in it
SIGN_SIZE = 3  # a fact so short costs the kernel nothing, and may spare it cases
SIDE_WORK, MAIN_SHARE, SIDE_SHARE = 150 * MS, 0.5, 0.2


def exposed(algebra: ObjectAlgebra, term: Node) -> Node:
    """The term as it is written, down to the parts that the kernel cannot read; those are in
    normal form, so that it sees what they share."""
    if term.op in BINDERS and term.sort == REAL and is_explicit(term):
        return term
    squared_norm = term.op == "pow" and term.args[0].op in ("norm", "frobenius")
    readable = term.op in ARITY and term.op not in BINDERS and not squared_norm
    if readable or is_scalar(term) or term.op == "integer":
        return rebuilt(term, tuple(exposed(algebra, a) for a in term.args))
    return algebra.normal(term) if term.sort == REAL else term


def _restated(space: Space, fact: Established) -> Established:
    statement = exposed(space.algebra, fact.statement)
    if statement is fact.statement:
        return fact
    return Established(statement, partial(space.context.follows, statement, [fact], space.given))


def _about_names(space: Space, names: Sequence[Node], *, expanded: bool) -> list[Established]:
    """What naming would forget: signs, the squares of norms, and Cauchy–Schwarz."""
    found = []
    for atom in names:
        if not atom.is_variable and space.algebra.atom_sign(atom):
            found.append(at_most(0, atom))
        if atom.op == "inner":
            x, y = (node("norm", side) for side in atom.args)
            if x in names and y in names:
                found.append(at_most(atom**2, x**2 * y**2))
        elif atom.op == "indicator":
            found.append(at_most(atom, 1))
        elif (
            rule := expanded and atom.op in ("norm", "frobenius") and space.algebra.expansion(atom)
        ):
            found.append(equal(atom**2, as_node(rule[1])))
    return [space.context.guess(statement, LAWFUL) for statement in found]


def _names(statement: Node) -> dict[Node, None]:
    naming = Naming()
    naming.chain(statement)
    return dict.fromkeys(naming.names)


def candidates(space: Space, goal: Node, *, as_written: bool) -> list[Established]:
    """The sure facts about reals that are linked to the goal by shared names, the nearest first."""
    pool: dict[Node, tuple[Established, dict[Node, None]]] = {}
    for fact in space.facts.values():
        statement = fact.statement
        lifted = fact.by_law and any(t.op in BINDER_RULES for t in subterms(statement))
        if fact.sure and not lifted and (is_scalar(statement) or statement.op == "integer"):
            with suppress(*UNUSABLE):
                made = fact if as_written else _restated(space, fact)
                trivial = is_scalar(statement) and not space.form(
                    statement.args[0] - statement.args[1]
                )
                if made.statement.size <= MAX_SIZE and not trivial:
                    pool.setdefault(made.statement, (made, _names(made.statement)))
    names = _names(goal)
    chosen: list[Established] = []
    while pool and len(chosen) < MAX_CONDITIONS:
        near = [s for s, (_, own) in pool.items() if not names or not names.keys().isdisjoint(own)]
        best = min(near, key=lambda s: len(pool[s][1].keys() - names.keys()), default=None)
        if best is None or len(names | pool[best][1]) > max(MAX_NAMES, len(names)):
            break
        fact, own = pool.pop(best)
        chosen.append(fact)
        names |= own
    return [*chosen, *_about_names(space, list(names), expanded=not as_written)]


def _claim(goal: Node, facts: Sequence[Established]) -> tuple[Claim, list[Node]]:
    naming = Naming()
    return naming.claim(goal, [fact.statement for fact in facts]), list(naming.needs)


def _kernel_goal(claim: Claim) -> Goal:
    return Goal(conditions_of(claim), links(claim.relation)[0])


def _seems_to_follow(goal: Node, facts: Sequence[Established]) -> bool:
    return plausible(_kernel_goal(_claim(goal, facts)[0]))


def _is_linear(claim: Claim) -> bool:
    props = [*links(claim.relation), *conditions_of(claim)]
    return all(part.op == "var" for prop in props for part, _ in linear(prop.term)[0])


def _has_binder(claim: Claim) -> bool:
    return any(map(has_binder, claim.relation.terms))


def is_for_the_kernel(space: Space) -> bool:
    """Whether the goal has functions, roots or sums that the kernel knows, and few laws do."""
    if any(atom.op == "size" for atom in atoms_of(space.target)):
        return False
    return any(
        atom.op in ARITY or k.denominator != 1
        for powers, _ in space.target
        for atom, k in powers
        if atom.op not in ("abs", *BINDERS) or (atom.op in BINDERS and is_explicit(atom))
    )


def by_kernel(space: Space, goal: Node) -> Inference | None:
    if not space.is_new("kernel", goal, len(space.facts)):
        return None
    return _settled(space, goal, as_written=False)


def has_long_norm(space: Space) -> bool:
    return any(t.op == "norm" and is_compound(t.args[0]) for t in ground_terms(*space.seeds))


def with_whole_norms(space: Space, goal: Node) -> Inference | None:
    """With each norm named as written. It wins `|x - y| <= c` from `|x - y|^2 <= c|x - y|`."""
    return _settled(space, goal, as_written=True)


def _settled(space: Space, goal: Node, *, as_written: bool) -> Inference | None:
    context = space.context
    shown = goal if as_written or goal is FALSE else exposed(space.algebra, goal)
    facts = candidates(space, shown, as_written=as_written)
    whole, _ = _claim(shown, facts)
    if shown.size > MAX_SIZE:
        return None
    if goal.op != "has_value" and (_is_linear(whole) or not _seems_to_follow(shown, facts)):
        return None
    if goal is not FALSE and not context.assumed and sample(_kernel_goal(whole)).empty:
        facts = [fact for fact in facts if _names(fact.statement).keys() <= _names(shown).keys()]
    # Samples say little of a sum or an integral, so the facts about its letters are kept.
    few, own = list(facts), _names(shown).keys() if _has_binder(whole) else set()
    for fact in reversed(facts):
        fewer = [other for other in few if other is not fact]
        if (
            fact.statement.op != "integer"
            and (
                fact.statement.size > SIGN_SIZE
                or not _names(fact.statement).keys() <= _names(shown).keys()
            )
            and _names(fact.statement).keys() - own
            and _seems_to_follow(shown, fewer)
        ):
            few = fewer
    present = {
        name
        for s in (shown, *(f.statement for f in few if f.statement.op != "integer"))
        for name in _names(s)
    }
    few = [fact for fact in few if present >= _names(fact.statement).keys()]
    for chosen in [few] if len(few) == len(facts) else [few, facts]:
        claim, needs = _claim(shown, chosen)
        work = min(work_left() * SIDE_SHARE, SIDE_WORK)
        if space.depth == FULL:
            explicit = all(map(is_explicit_real, shown.args)) and goal is not FALSE
            work = work_left() * (EXPLICIT_SHARE if explicit else MAIN_SHARE)
        answer = settle(claim, work, refute=False)
        if answer.verdict in ("proved", "vacuous"):
            terms = tuple(fact.statement for fact in chosen)
            step = Inference(shown, "scalar", terms, scalar=answer.certificate)
            made = context.supported(step, [*terms, *needs], LAWFUL, chosen)
            if made is None or shown is goal:
                return made
            return context.follows(goal, [context.proved(made)], space.given)
    return None


def has_admissible_point(space: Space) -> bool:
    """Whether the facts about reals, with their quantities named, hold together somewhere."""
    pool = [
        f for f in space.facts.values() if is_scalar(f.statement) or f.statement.op == "integer"
    ]
    facts = []
    for fact in pool:
        with suppress(*UNUSABLE):
            _names(made := _restated(space, fact).statement)
            facts.append(Established(made, fact.step))
    claim, _ = _claim(FALSE, facts)
    if not claim.conditions or (_is_linear(claim) and not claim.integers):
        return True  # a linear contradiction would have been found
    if claim.variables and not sample(_kernel_goal(claim)).empty:
        return True
    return next(iter(admissible_points(claim)), None) is not None
