"""From a claim to a replayed proof."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from boundkit.kernel.work import MS, OutOfWork, work_left, work_limit
from boundkit.objects import certificate
from boundkit.objects.binding import is_explicit, is_reserved
from boundkit.objects.calculus.setting import SLOPES
from boundkit.objects.certificate import Proof
from boundkit.objects.domains import EXTREMES, conditions
from boundkit.objects.laws import LAWS
from boundkit.objects.lemmas import Lemma
from boundkit.objects.nodes import FALSE, Node, Sequent, node, subterms
from boundkit.objects.premises import (
    always,
    core,
    dimensions,
    existence,
    sizes_in,
    states_every_size,
)
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import BINDER_RULES
from boundkit.prover.objects import cases, logic, scalars
from boundkit.prover.objects.context import (
    DIRECTED,
    FULL,
    GROUND,
    INSTANCES,
    LAWFUL,
    UNUSABLE,
    Established,
    ProofContext,
    Setting,
    assumption,
    within,
)
from boundkit.prover.objects.matching import replaced
from boundkit.prover.objects.space import Space
from boundkit.prover.search import RECURSION_LIMIT

# Each turn's share of the work that is left.
FIRST_SHARE, DIRECTED_SHARE, INDUCTION_SHARE, DIRECT_SHARE = 0.08, 0.6, 0.6, 0.8
FIRST_WORK = 120 * MS  # which most proofs need no more than
DIRECTED_WORK = 2400 * MS  # a directed search that needs more hardly ever succeeds
DEFINING_SHARE, DENOMINATOR_WORK = 0.7, 300 * MS  # for what could be assumed instead


Owed = dict[Inference, ProofContext]  # with what is known before each


def _context(sequent: Sequent, whole: Sequent) -> ProofContext:
    """The hypotheses, and all else that a proof of the `whole` claim may assume."""
    statements = (*whole.conclusions, *whole.hypotheses)
    terms = list(subterms(*statements))
    names = frozenset().union(*(t.free for t in (*terms, *sizes_in(terms))))
    context = ProofContext(Setting(logic.prove, sequent, frozenset(t.op for t in terms)), names)
    for hypothesis in sequent.hypotheses:
        context.add(assumption(always(hypothesis)))
    if not states_every_size(terms):
        return context
    for size in dimensions(sequent):
        context.add(fact := assumption(size))
        if not size.free:
            continue
        for shown in LAWS["dimension"].statement(*size.args)[1]:
            justify = partial(context.by_law, shown, "dimension", size.args, GROUND, [fact])
            context.add(Established(shown, justify))
    return context


def _with_existence(context: ProofContext, sequent: Sequent) -> ProofContext:
    """Add what is taken to exist. Each is assumed only if it cannot be proved."""
    inner = context.copy()

    def justify(condition: Node, taken: Node) -> Inference | None:
        op = core(condition).args[0].op
        if op in EXTREMES or (
            op in SLOPES and (context.mentions("differentiable") or context.mentions("smooth"))
        ):
            if step := context.narrowed(condition).prove(condition, INSTANCES):
                return step
        fact = assumption(taken)
        if taken is not (event := taken.args[0] if taken.op == "surely" else taken):
            fact = Established(
                event, partial(context.by_law, event, "at_this_outcome", (event,), GROUND, [fact])
            )
        if event is condition:
            return fact.step()
        return inner.follows(condition, [fact, inner.guess(event.args[0], LAWFUL)])

    for _, condition, taken in existence(sequent):
        fact = Established(condition, partial(justify, condition, taken))
        fact.minor = True
        for part in inner.parts(fact, with_conditions=False):
            inner.keep(part)
    return inner


def _as_denominator(condition: Node) -> Node:
    """That an inverse exists, as that a determinant is not 0."""
    if (inner := core(condition)).op != "invertible":
        return condition
    return replaced(condition, inner, node("!=", node("det", *inner.args), 0))


def _given_its_sign(context: ProofContext, condition: Node) -> Node | None:
    """For x > 0, only x != 0, where x >= 0 is proved, as of a norm. That proof joins the facts."""
    if condition.op != ">":
        return None
    weak, nonzero = (node(op, *condition.args) for op in (">=", "!="))
    with suppress(OutOfWork), work_limit(min(DEFINING_SHARE * work_left(), DENOMINATOR_WORK)):
        if step := context.exactly(weak, GROUND) or context.exactly(weak, DIRECTED):
            context.add(context.proved(step))
            return nonzero
    return None


def _with_definedness(context: ProofContext, conclusion: Node, owed: Owed) -> ProofContext:
    """Add that the conclusion is defined. The proofs of that are `owed`, until they are needed."""
    for condition in conditions(conclusion):
        if not context.known(condition):
            owed[promise := Inference(condition, "assume")] = context
            fact, context = context.proved(promise), context.copy()
            fact.minor = True
            context.add(fact)
    return context


def _shown_defined(
    context: ProofContext, condition: Node, missing: list[Node] | None
) -> Inference | None:
    """A condition that cannot be proved is assumed, if `missing` is there to note it."""
    optional = missing is not None and core(condition).op != "has_value"
    most = DENOMINATOR_WORK if core(condition).op == "!=" else math.inf
    with (
        suppress(OutOfWork),
        work_limit(min(DEFINING_SHARE * work_left(), most) if optional else math.inf),
    ):
        if step := context.exactly(condition, GROUND) or context.exactly(condition, DIRECTED):
            return step
    if missing is None or not optional:
        return None
    granted = context.copy()
    wanted = _given_its_sign(granted, condition) or _as_denominator(condition)
    missing.append(wanted)
    granted.add(assumption(always(wanted)))
    return granted.exactly(condition, INSTANCES)


def _paid(end: Inference, owed: Owed, missing: list[Node] | None) -> Inference | None:
    """The proof, with a proof in place of each step that was owed and is used."""
    proofs: dict[Inference, Inference] = {}
    used = set(_in_order([end]))
    for promise, context in reversed(owed.items()):  # each rests only on earlier ones
        if promise in used:
            if (step := _shown_defined(context, promise.conclusion, missing)) is None:
                return None
            proofs[promise] = step
            used.update(_in_order([step]))
    made: dict[Inference, Inference] = {}
    for root in (*reversed(proofs.values()), end):
        for step in _in_order([root]):
            if step in proofs:
                made[step] = made[proofs[step]]
            elif step not in made:
                made[step] = replace(step, premises=tuple(made[p] for p in step.premises))
    return made[end]


def _prove(context: ProofContext, goal: Node) -> Inference | None:
    near = context.narrowed(goal)
    first = min(max(FIRST_SHARE, FIRST_WORK / work_left()), DIRECTED_SHARE / 2)
    directed = min(DIRECTED_SHARE, DIRECTED_WORK / work_left())
    # What fails for want of work in a short turn is not to be remembered, and so it has a copy.
    turns = [
        (partial(context.exactly, goal, GROUND), first),
        (partial(near.copy().exactly, goal, FULL - 1), first),
        (partial(context.copy().exactly, goal, DIRECTED), directed),
    ]
    if cases.is_inductive(near, goal):
        unknown = any(t.op in BINDER_RULES and not is_explicit(t) for t in subterms(goal))
        unrolls = not unknown or any(side.op == "symbol" and side.args for side in goal.args)
        turns.insert(3 - unrolls, (partial(_by_induction, near.copy(), goal), INDUCTION_SHARE))
    turns += [
        (partial(context.exactly, goal, FULL), DIRECT_SHARE),
        (partial(_by_induction, context, goal), INDUCTION_SHARE),
        (partial(context.exactly, goal, FULL), 1),
    ]
    for turn, share in turns:
        if step := within(share, turn):
            return step
    return None


def _by_induction(context: ProofContext, goal: Node) -> Inference | None:
    return cases.by_induction(context, goal, DIRECTED) if context.seems_true(goal) else None


def _in_order(ends: Iterable[Inference]) -> list[Inference]:
    """Each step that these rest on, after its premises."""
    found: dict[Inference, None] = {}
    stack = [(step, False) for step in reversed(list(ends))]
    while stack:
        step, finished = stack.pop()
        if finished:
            found[step] = None
        elif step not in found:
            stack += [(step, True), *((premise, False) for premise in reversed(step.premises))]
    return list(found)


def _replayed(sequent: Sequent, verdict: str, ends: list[Inference]) -> Proof:
    # The last step with a conclusion is the one that counts, so the ends are put last.
    steps = [*_in_order(p for end in ends for p in end.premises), *map(replace, ends)]
    return certificate.replay(certificate.write(sequent, verdict, steps))


def _shown(
    sequent: Sequent, missing: list[Node] | None, lemmas: Sequence[Lemma]
) -> list[Inference] | None:
    base, ends = _with_existence(_context(sequent, sequent), sequent), []
    base.setting.lemmas = lemmas
    for conclusion in sequent.conclusions:
        owed: Owed = {}
        step = _prove(_with_definedness(base, conclusion, owed).copy(), conclusion)
        if (step := step and _paid(step, owed, missing)) is None:
            return None
        ends.append(step)
    return ends


def _search(
    sequent: Sequent, missing: list[Node] | None, lemmas: Sequence[Lemma] = ()
) -> Proof | None:
    if any(map(is_reserved, sequent.free)):
        return None
    if (ends := _shown(sequent, missing, lemmas)) is None:
        return None
    whole = Sequent(
        sequent.conclusions, (*sequent.hypotheses, *dict.fromkeys(reversed(missing or ())))
    )
    proof = _replayed(whole, "proved", ends)
    if not proof.used:
        return proof
    used = _context(
        Sequent(sequent.conclusions, tuple(whole.hypotheses[i] for i in proof.used)), whole
    )
    if absurd := used.exactly(FALSE, INSTANCES):
        return _replayed(whole, "vacuous", [absurd])
    return proof if scalars.has_admissible_point(Space(used, FALSE, GROUND)) else None


def search(
    sequent: Sequent, work: float, *, assume_defined: bool = False, lemmas: Sequence[Lemma] = ()
) -> Proof | None:
    """A replayed proof that the claim holds, or that its hypotheses contradict each other."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    with suppress(OutOfWork, *UNUSABLE), work_limit(math.inf), work_limit(work):
        return _search(sequent, [] if assume_defined else None, lemmas)
    return None


def contradiction(sequent: Sequent, work: float) -> Proof | None:
    """A replayed proof that the hypotheses plainly contradict each other."""
    with suppress(OutOfWork, *UNUSABLE), work_limit(math.inf), work_limit(work):
        if absurd := _context(sequent, sequent).exactly(FALSE, INSTANCES):
            return _replayed(sequent, "vacuous", [absurd])
    return None


def prove_sequent(sequent: Sequent, work: float) -> Proof | None:
    """A replayed proof, found in this process with so many units of work.

    `used` has the places of the hypotheses that it rests on. As far as their named quantities
    show, those do not contradict each other.

    >>> from boundkit.objects.nodes import node, variable
    >>> from boundkit.objects.sorts import vector
    >>> x, y = (node("norm", variable(name, vector())) for name in "xy")
    >>> claim = Sequent((node("<=", x**2, 4),), (node("<=", y, 1), node("<=", x, 2)))
    >>> prove_sequent(claim, 1e6).used
    (1,)
    """
    proof = search(sequent, work)
    return proof if proof and proof.verdict == "proved" else None


def holds_if(sequent: Sequent, work: float) -> tuple[Proof, tuple[Node, ...]] | None:
    """As `prove_sequent`, with the conditions for the conclusions to be defined that had to be
    assumed. They follow the claim's own hypotheses in the proof's sequent."""
    proof = search(sequent, work, assume_defined=True)
    if proof is None or proof.verdict != "proved":
        return None
    return proof, proof.sequent.hypotheses[len(sequent.hypotheses) :]
