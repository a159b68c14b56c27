"""What is known at one place in a proof, and how a step is put together from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial

from boundkit.kernel.errors import Rejected
from boundkit.kernel.work import OutOfWork, spend, work_left, work_limit
from boundkit.objects.binding import is_random, renamed
from boundkit.objects.domains import conditions, meaning
from boundkit.objects.laws import LAWS
from boundkit.objects.lemmas import Lemma
from boundkit.objects.nodes import TRUE, Node, Sequent, Symbol, fresh, node, subterms
from boundkit.objects.normal import algebra_for
from boundkit.objects.premises import sizes_in
from boundkit.objects.rules import DIRECT, Inference, shown_by
from boundkit.objects.sorts import IllSorted
from boundkit.prover.objects.screen import Screen

# How hard a goal is tried: from the facts at hand, with instances of the quantified ones too, or
# with laws too. Each level above that lets the guard of a law be proved by a further law.
GROUND, INSTANCES, LAWFUL, FULL = 0, 1, 2, 4
DIRECTED = 5  # by working back from the goal, and at the levels below only where that ends
UNUSABLE = (Rejected, IllSorted, RecursionError)
GOAL_WORK, MAX_DEFINING = 200, 1
_INDEX_NAMES = {"real": "k", "vector": "x", "matrix": "M"}
Justification = Callable[[], "Inference | None"]
Prover = Callable[["ProofContext", Node, int], "Inference | None"]


class Established:
    """A statement whose proof is made only if it is used. One that is not `sure` is a guess."""

    def __init__(self, statement: Node, justify: Justification, *, sure: bool = True) -> None:
        self.statement, self.sure = statement, sure
        self.local = False  # it rests on an assumption about the outcome
        self.minor = False  # it only says that something is defined
        self.failed = False
        self.by_law = ""  # the law, if it was offered and not stated
        self._justify: Justification | None = justify
        self._step: Inference | None = None

    def step(self) -> Inference | None:
        """A step that shows the statement, or that it is a condition of its conclusion."""
        if (justify := self._justify) is not None:
            self._justify = None  # so that it cannot rest on itself
            try:
                self._step = justify()
            except UNUSABLE:
                self._step = None
            except BaseException:  # out of work: it may be tried again
                self._justify = justify
                raise
            self.failed = self._step is None
            self.sure = not self.failed
        return self._step

    def giving(self, statement: Node, justify: Justification) -> Established:
        """A consequence, of the same standing."""
        made = Established(statement, justify, sure=self.sure)
        made.minor = self.minor
        return made

    def within(self, share: float) -> Inference | None:
        """As `step`, but a guess that takes more than this share of the work left has failed."""
        if not self.sure:
            with suppress(OutOfWork), work_limit(share * work_left()):
                return self.step()
            work_left()
            self._justify, self.failed = None, True
        return self.step()


def within(share: float, attempt: Justification) -> Inference | None:
    """An attempt that has failed if it takes more than this share of the work that is left."""
    with suppress(OutOfWork, *UNUSABLE), work_limit(share * work_left()):
        return attempt()
    return None


def assumption(statement: Node) -> Established:
    return Established(statement, partial(Inference, statement, "assume"))


@dataclass
class Setting:
    """What all the contexts of one search share."""

    prover: Prover
    sequent: Sequent
    operations: frozenset[str]  # those in the claim
    lemmas: Sequence[Lemma] = ()
    defining: int = 0  # the proofs that something is defined that are under way
    _screens: dict[tuple[Node, ...], Screen] = field(default_factory=dict)

    def screen(self, letters: frozenset[Symbol] | None) -> Screen:
        """Of the hypotheses that have no other letters, or of all."""
        kept = tuple(h for h in self.sequent.hypotheses if letters is None or h.free <= letters)
        if kept not in self._screens:
            self._screens[kept] = Screen(replace(self.sequent, hypotheses=kept))
        return self._screens[kept]

    @contextmanager
    def defining_effort(self) -> Iterator[int]:
        """Laws may show a term to be defined, but their own terms must be so more plainly."""
        self.defining += 1
        try:
            yield LAWFUL if self.defining <= MAX_DEFINING else INSTANCES
        finally:
            self.defining -= 1


class ProofContext:
    def __init__(self, setting: Setting, names: frozenset[Symbol]) -> None:
        self.setting, self.names = setting, names
        self.parent: ProofContext | None = None
        self.assumed: tuple[Node, ...] = ()  # within the proof, and not the claim's hypotheses
        self.facts: dict[Node, Established] = {}
        self.shown: dict[Node, Established] = {}  # all the facts, and what has been proved here
        self.opened: frozenset[Node] = frozenset()  # the cases that have been taken
        self._guesses: dict[tuple[Node, int], Established] = {}
        self._always: dict[Established, Established] = {}
        self.fixed: frozenset[Node] = frozenset()  # the assumptions that brought in a variable
        self.screen = setting.screen(None)
        self._failed: dict[tuple[Node, bool], int] = {}
        self._narrowed: dict[tuple[Node, ...], ProofContext] = {}
        self._children: dict[Node, ProofContext] = {}

    @property
    def local(self) -> bool:
        return any(map(is_random, self.assumed))

    def copy(self) -> ProofContext:
        other = ProofContext(self.setting, self.names)
        other.fixed, other.screen = self.fixed, self.screen
        other.parent, other.assumed, other.opened = self, self.assumed, self.opened
        other.facts = dict(self.facts)
        return other

    def narrowed(self, goal: Node) -> ProofContext:
        """With only the facts that have no letters but those of the goal and the assumptions."""
        terms = list(subterms(goal, *self.assumed))
        letters = goal.free.union(*(t.free for t in (*self.assumed, *sizes_in(terms))))
        kept = tuple(key for key in self.facts if key.free <= letters)
        if all(fact.minor for key, fact in self.facts.items() if not key.free <= letters):
            return self
        if kept not in self._narrowed:
            other = self._narrowed[kept] = self.copy()
            other.facts = {key: self.facts[key] for key in kept}
            other.screen = self.setting.screen(letters)
        return self._narrowed[kept]

    def assuming(self, statement: Node) -> ProofContext:
        if statement not in self._children:
            child = self._children[statement] = self.copy()
            child.assumed += (statement,)
            if statement.op == "in" and not statement.args[0].free <= self.names:
                child.fixed |= {statement}
            child.names |= statement.free
            child.add(assumption(statement))
        return self._children[statement]

    def member(self, domain: Node) -> tuple[Node, ProofContext]:
        """A new variable, and the context in which it is in the domain."""
        sort = domain.sort.parts[0]
        x = fresh(Symbol(_INDEX_NAMES.get(sort.kind, "z"), sort), self.names)()
        return x, self.assuming(node("in", x, domain))

    def at_any_outcome(self) -> ProofContext:
        """The context without its assumptions about the outcome."""
        if not self.local or self.parent is None:
            return self
        outer, own = self.parent.at_any_outcome(), self.assumed[len(self.parent.assumed) :]
        for statement in own:
            outer = outer if is_random(statement) else outer.assuming(statement)
        if not self.names <= outer.names:  # a variable that was fixed in a random set
            outer = outer.copy()
            outer.names = self.names
        return outer

    def add(self, fact: Established) -> None:
        for part in self.parts(fact):
            self.keep(part)

    def keep(self, fact: Established) -> None:
        if (key := renamed(fact.statement)) not in self.facts:
            self.facts[key] = self.shown[key] = fact

    def parts(self, fact: Established, *, with_conditions: bool = True) -> Iterator[Established]:
        """The fact, and the simpler ones that it gives at once, its being defined among them."""
        statement, op = fact.statement, fact.statement.op
        try:
            needed = conditions(statement)
            plainer = [] if op in ("or", "forall") else _plainer(statement)
        except UNUSABLE:
            return
        fact.local = self.local
        yield fact
        for part in plainer:
            if op == "surely":
                justify = partial(self.by_law, part, "at_this_outcome", (part,), GROUND, [fact])
            else:
                justify = partial(self.follows, part, [fact])
            yield from self.parts(fact.giving(part, justify), with_conditions=False)
        if with_conditions:
            for condition in needed:
                minor = fact.giving(condition, fact.step)
                minor.minor = True
                yield from self.parts(minor, with_conditions=False)

    def seems_true(self, goal: Node) -> bool:
        return self.screen.passes(goal, tuple((p, p in self.fixed) for p in self.assumed))

    def known(self, statement: Node) -> Established | None:
        key, context = renamed(statement), self
        while key not in context.shown and context.parent is not None:
            context = context.parent
        return context.shown.get(key)

    def prove(self, goal: Node, depth: int) -> Inference | None:
        """A step that shows the goal, perhaps only as a condition of its conclusion."""
        if (fact := self.known(goal)) and (step := fact.step()):
            return step
        key = renamed(goal), depth == DIRECTED
        if self._failed.get(key, -1) >= (depth := max(depth, GROUND)):
            return None
        spend(GOAL_WORK)
        before, self._failed[key] = self._failed.get(key, -1), depth
        try:
            found = self.setting.prover(self, goal, depth)
        except UNUSABLE:
            return None
        except BaseException:
            self._failed[key] = before
            raise
        if found:
            self.shown[renamed(goal)] = Established(goal, lambda: found)
        return found

    def exactly(self, goal: Node, depth: int) -> Inference | None:
        """A step whose conclusion is the goal."""
        step = self.prove(goal, depth)
        return step and self.restated(goal, step)

    def restated(self, goal: Node, step: Inference) -> Inference | None:
        if renamed(step.conclusion) is renamed(goal):
            return step
        return self.follows(goal, [Established(goal, lambda: step)])

    def stated(self, op: str) -> list[Established]:
        return [fact for fact in self.facts.values() if fact.statement.op == op]

    def mentions(self, op: str) -> bool:
        return op in self.setting.operations

    @staticmethod
    def proved(step: Inference) -> Established:
        return Established(step.conclusion, lambda: step)

    def guess(self, statement: Node, depth: int) -> Established:
        made = Established(statement, partial(self.prove, statement, depth), sure=False)
        return self._guesses.setdefault((statement, depth), made)

    def supported(
        self,
        step: Inference,
        required: Iterable[Node],
        depth: int,
        using: Sequence[Established] = (),
    ) -> Inference | None:
        """The step, with further premises that show what it requires and that it is defined."""
        at_hand = {renamed(fact.statement): fact for fact in using}
        defined = _to_be_defined(step)
        premises: list[Inference] = []
        shown: set[Node] = set()
        for statement, defining in [*((r, False) for r in required), *((c, True) for c in defined)]:
            if (key := renamed(statement)) not in shown:
                with self.setting.defining_effort() if defining else nullcontext(depth) as effort:
                    premise = (
                        at_hand[key].step() if key in at_hand else self.prove(statement, effort)
                    )
                if premise is None:
                    return None
                premises.append(premise)
                shown |= shown_by([premise])
        return replace(step, premises=(*step.premises, *premises))

    def by_law(
        self,
        goal: Node,
        name: str,
        terms: tuple[Node, ...],
        depth: int,
        using: Sequence[Established] = (),
    ) -> Inference | None:
        guards, _ = LAWS[name].statement(*terms)
        return self.supported(Inference(goal, "law", terms, law=name), guards, depth, using)

    def by_algebra(
        self, step: Inference, using: Sequence[Established], given: Sequence[Established]
    ) -> Inference | None:
        """A step by a rule that uses normal forms, with as few of the given facts as will do."""

        def attempt(statements: Sequence[Node]) -> list[Node] | None:
            try:
                return DIRECT[step.rule](replace(step, given=tuple(statements)))
            except UNUSABLE:
                return None

        kept: list[Node] = []
        if (required := attempt(kept)) is None:
            offered = [fact.statement for fact in given]
            if not offered or (required := attempt(offered)) is None:
                return None
            kept = [statement for statement in offered if statement in required]
            if (required := attempt(kept)) is None:
                return None
            if len(kept) > 1:
                for statement in kept[::-1]:
                    fewer = [other for other in kept if other is not statement]
                    if (found := attempt(fewer)) is not None:
                        kept, required = fewer, found
        return self.supported(replace(step, given=tuple(kept)), required, LAWFUL, [*using, *given])

    def follows(
        self, goal: Node, facts: Sequence[Established], given: Sequence[Established] = ()
    ) -> Inference | None:
        terms = tuple(fact.statement for fact in facts)
        return self.by_algebra(Inference(goal, "follows", terms), facts, given)

    def discharged(self, p: Node, inner: Inference | None) -> Inference | None:
        """That p implies what this step shows under it."""
        step = inner and Inference(
            node("implies", p, inner.conclusion), "suppose", premises=(inner,)
        )
        return step and self.supported(step, [], LAWFUL)

    def always(self, fact: Established) -> Established:
        """The fact as one that holds at every outcome, if it does."""
        if fact.local or not is_random(fact.statement):
            return fact
        statement = node("surely", fact.statement)

        def justify() -> Inference | None:
            inner = (step := fact.step()) and self.at_any_outcome().restated(fact.statement, step)
            return inner and Inference(statement, "surely", premises=(inner,))

        return self._always.setdefault(
            fact, self.known(statement) or Established(statement, justify)
        )


def _plainer(statement: Node) -> list[Node]:
    op = statement.op
    if op in ("and", "surely"):
        return list(statement.args)
    other = meaning(statement)
    if op == "not":
        other = algebra_for(()).normal(statement)
    return [] if other in (statement, TRUE) or other.op == "not" else [other]


def _to_be_defined(step: Inference) -> tuple[Node, ...]:
    if step.rule == "suppose":
        return conditions(step.conclusion.args[0])
    if step.rule == "generalise":
        return conditions(step.conclusion.args[2])
    return conditions(step.conclusion)
