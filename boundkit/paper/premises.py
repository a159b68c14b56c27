"""The few statements from which a link may follow, each in the form in which it now holds."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from boundkit.kernel.terms import ARITY
from boundkit.notation.expr import DOTS, Expr, name_of, scripts, walk
from boundkit.notation.meaning.reading import Reading
from boundkit.notation.meaning.statements import (
    bound_letters,
    closed,
    conjuncts,
    defined_side,
    free_indices,
)
from boundkit.notation.prose.clauses import index_letters
from boundkit.notation.prose.qualities import quality
from boundkit.notation.tree import heads
from boundkit.objects.binding import BINDS_OUTCOME, is_random, renamed
from boundkit.objects.nodes import RELATIONS, Node, subterms
from boundkit.objects.sorts import Kind
from boundkit.paper.blocks import Place
from boundkit.paper.definitions import written_out
from boundkit.paper.scope import Assertion, Scope, argument_letters

MAX_CLAIMS = 6  # chains that are taken for being near; cited ones come on top
MAX_CITED = 16  # links
MAX_HYPOTHESES = 24
MAX_SIZE = 600  # of one premise, in parts
ROUNDS = 3  # a definition may bring in letters with definitions of their own
_LABELS = frozenset("lms")  # as subscripts, these are as often names as indices
_SINGLING_OUT = ("some", "choose", "suppose", "if", "pinned")
_TRANSPARENT = frozenset([*ARITY, *RELATIONS, "number", "and", "implies"]) - {
    "sum",
    "product",
    "integral",
}


@dataclass(frozen=True, eq=False)
class Premise:
    truth: Node
    fact: Assertion
    near: bool  # it is cited, or stands in the same proof or passage
    unchecked: bool = False  # some of its conditions could not be read, and were taken to hold
    through: tuple[Assertion, ...] = ()  # the later links of its chain that it is joined with


@dataclass
class PremisePool:
    """What a link's premises are chosen from."""

    scope: Scope
    reading: Reading
    assumed: Sequence[Assertion]
    first_near: int = 0  # the order of the first fact of this passage
    barred: Collection[Expr] = ()  # the conclusions of the theorem that is being proved
    given: Collection[Assertion] = ()  # and its hypotheses
    proof_start: int = 0  # the order of the last fact before that proof
    _truths: dict[Expr, Node | None] = field(default_factory=dict)
    _narrowed: dict[frozenset[tuple[str, Kind]], tuple[Reading, dict[Expr, Node | None]]] = field(
        default_factory=dict
    )

    def with_kinds(self, kinds: Mapping[str, Kind]) -> PremisePool:
        """For a link whose letters are not what the rest of the passage makes them."""
        if (key := frozenset(kinds.items())) not in self._narrowed:
            vocabulary = self.reading.vocabulary
            self._narrowed[key] = (
                Reading(replace(vocabulary, kinds={**vocabulary.kinds, **kinds})),
                {},
            )
        reading, truths = self._narrowed[key]
        return replace(self, reading=reading, _truths=truths)

    def truth(self, expr: Expr) -> Node | None:
        if expr not in self._truths:
            try:
                self._truths[expr] = written_out(self.reading.truth(expr))
            except Exception:  # whatever the cause, a premise that is not read is only left out
                self._truths[expr] = None
        return self._truths[expr]


def quantities(truth: Node) -> frozenset[Node]:
    """The terms that its arithmetic treats as unknowns: letters, f(x), norms, sums."""
    found, pending = set(), [truth]
    while pending:
        term = pending.pop()
        if term.op in _TRANSPARENT:
            pending += term.args
        else:
            found.add(renamed(term))
            if term.op in ("forall", "expectation", "norm", "sum", "inner"):
                pending.append(term.args[0])
    return frozenset(found)


def choose(
    setting: PremisePool,
    link: Assertion,
    truth: Node,
    cited: Sequence[Assertion],
    reasons: Sequence[Assertion],
) -> list[Premise]:
    return _Choice(setting, link, truth).make(cited, reasons)


def is_other_case(setting: PremisePool, fact: Assertion, link: Assertion) -> bool:
    """Who sets a letter to 0 or 1 stops writing it. Where it comes back, that case is over."""
    if fact.role == "claim" or fact.paragraph == link.paragraph or fact in setting.given:
        return False
    side = defined_side(fact.expr)
    is_value = name_of(side) is not None and fact.expr.args[2].text in ("0", "1")
    return is_value and fact.role != "assumed" and side.letters <= link.expr.letters


class _Choice:
    def __init__(self, setting: PremisePool, link: Assertion, truth: Node) -> None:
        self.setting, self.scope, self.link = setting, setting.scope, link
        self.chosen: dict[Assertion, list[Premise]] = {}
        self.in_force = {*self.scope.hypotheses(), *link.conditions}
        self.stems = set(link.stems)
        self.witnesses: dict[str, Place] = {}
        self.quantities = set(quantities(truth))
        self.averages = any(term.op in BINDS_OUTCOME for term in subterms(truth))
        self.instances = _instances(link.expr)

    def make(self, cited: Sequence[Assertion], reasons: Sequence[Assertion]) -> list[Premise]:
        for condition in self.link.conditions:
            self.take(condition)
        for fact in [*cited[:MAX_CITED], *reasons]:
            self.take(fact, cited=True)
        self.take_hypotheses(rounds=1, only_definitions=True)
        self.take_claims()
        self.take_hypotheses(rounds=ROUNDS)
        return [premise for parts in self.chosen.values() for premise in parts]

    def take_claims(self) -> None:
        chains: dict[int, list[Assertion]] = {}
        for fact in self.scope.recent():
            at_hand = fact.order > self.scope.last_heading or fact.is_conclusion
            if fact.role == "claim" and fact.chain != self.link.chain and at_hand:
                chains.setdefault(fact.chain, []).append(fact)
        taken = 0
        for _ in range(2):  # what the first pass takes may call for more
            for links in chains.values():
                if (
                    taken < MAX_CLAIMS
                    and links[0] not in self.chosen
                    and any(map(self.bears, links))
                ):
                    taken += sum(map(self.take, links[:MAX_CITED])) > 0

    def bears(self, fact: Assertion) -> bool:
        """Whether a claim shares a quantity with the link, or speaks of nothing but its letters."""
        if self.stems.isdisjoint(fact.stems) or (truth := self.setting.truth(fact.expr)) is None:
            return False
        own = quantities(truth)
        shared = own & self.quantities
        sides = truth.args if truth.op in RELATIONS else ()
        if any(not term.is_variable or term in sides for term in shared):
            return True
        letters = (
            fact.stems - free_indices(fact.expr) - {s for c in fact.conditions for s in c.subjects}
        )
        return letters <= self.stems

    def take_hypotheses(self, *, rounds: int, only_definitions: bool = False) -> None:
        candidates = [*reversed(self.setting.assumed), *self.scope.hypotheses()]
        for _ in range(rounds):
            stems = frozenset(self.stems)
            distant = [fact for stem in sorted(stems) for fact in self.scope.distant(stem)]
            for fact in (*candidates, *distant):
                if len(self.chosen) >= MAX_HYPOTHESES + MAX_CLAIMS + MAX_CITED:
                    return
                if fact not in self.chosen and (fact.role == "definition" or not only_definitions):
                    if self.concerns(fact, stems):
                        self.take(fact)

    def concerns(self, fact: Assertion, stems: frozenset[str]) -> bool:
        if fact.role == "definition":
            if fact.subjects & stems:
                return True
            # Or it names a quantity that the link has in full.
            return len(fact.stems) > 2 and fact.stems - fact.subjects <= stems
        named = fact.subjects or fact.stems
        return not named.isdisjoint(stems) or (
            len(fact.stems) > 1
            and fact.stems - fact.subjects <= stems
            and bool(fact.stems - fact.subjects)
        )

    def take(self, fact: Assertion, *, cited: bool = False) -> bool:
        if fact in self.chosen or fact is self.link or not fact.says_something:
            return False
        if is_other_case(self.setting, fact, self.link):
            return False
        if (
            fact.role == "claim"
            and fact.order <= self.setting.proof_start
            and fact.expr in self.setting.barred
        ):
            return False
        # To say a thing twice is no proof of it, unless the text cites it or it is a theorem.
        repeats = fact.expr == self.link.expr and fact.role == "claim" and not cited
        if repeats and self.link.expr not in self.setting.barred and not fact.is_conclusion:
            return False
        self.chosen[fact] = []
        # Two statements that each have "some C" need not have the same.
        witnesses = {s: place for s, place in fact.witnesses.items() if s in fact.stems}
        if any(self.witnesses.get(s, place) != place for s, place in witnesses.items()):
            return False
        if (form := self.present_form(fact, cited)) is None:
            return False
        statement, unchecked = form
        truth = self.setting.truth(statement)
        if truth is None or truth.size > MAX_SIZE:
            return False
        # What holds on an event does not hold almost surely, and so says nothing of an average.
        if self.averages and is_random(truth) and self.is_on_an_event(fact):
            return False
        near = (
            cited
            or fact.order >= self.setting.first_near
            or fact in self.in_force
            or fact.role == "assumed"
        )
        self.chosen[fact] = [Premise(part, fact, near, unchecked) for part in conjuncts(truth)]
        self.witnesses |= witnesses
        self.stems |= fact.stems - (
            frozenset(statement.text.split()) if statement.kind == "forall" else set()
        )
        if fact.role in ("claim", "definition"):
            self.quantities |= quantities(truth)
        return True

    def is_on_an_event(self, fact: Assertion) -> bool:
        events = (h for h in fact.context if h.opener == "if" or h.caveat)
        truths = (self.setting.truth(h.expr) for h in events if fact.role == "claim")
        if any(truth is not None and is_random(truth) for truth in truths):
            return True
        return fact.opener == "if" or bool(fact.caveat) or (fact.hedged and fact.role == "claim")

    def present_form(self, fact: Assertion, cited: bool) -> tuple[Expr, bool] | None:
        """The fact under those of its hypotheses that have lapsed, and as general as it may be.

        With it goes whether some of those were in words.
        """
        own = fact in self.link.conditions
        if own:
            conditions = (condition.expr for condition in fact.conditions)
            return closed(fact.expr, self.parameters(fact), conditions), False
        if fact.role == "assumed":  # under a sum over i, a condition on a_i can only be on each
            summed = bound_letters(self.link.expr) & argument_letters(fact.expr)
            return closed(fact.expr, self.parameters(fact) | summed, ()), False
        if fact.hedged and fact.opener == "said":  # "f is convex if ..." says what the word means
            return None
        if fact.hedged and not cited and fact.paragraph != self.scope.paragraph:
            return None
        lapsed = [
            h
            for h in (*fact.conditions, *fact.context)
            if h not in self.in_force and not self.still_holds(h)
        ]
        lapsed = [h for h in lapsed if not (cited and self.is_notation(h))]
        if fact.role != "claim":  # it was not derived from them, but its letters may be theirs
            lapsed = [
                h
                for h in lapsed
                if h in fact.conditions
                or h.role == "definition"
                or (fact.is_derived and h.is_supposition)
            ]
        unread = [
            h
            for h in lapsed
            if (h.vague and h.is_supposition)
            or (cited and h.expr.kind == "quality" and h.expr.text != "integer")
            or (h.says_something and self.setting.truth(h.expr) is None)
        ]
        described = {stem for h in lapsed if h.vague for stem in h.subjects}
        if (unread or described & self.scope.stale_letters(fact)) and not cited:
            return None
        free = self.general_letters(fact, lapsed)
        guarded = {stem for h in lapsed for stem in h.subjects}
        if self.scope.stale_letters(fact) - free - guarded and not cited:
            return None
        ranges = [
            h
            for h in (*fact.context, *fact.conditions)
            if h in self.in_force
            and ((h.subjects and h.subjects <= free) or h.limits(free & free_indices(fact.expr)))
        ]
        guards = [
            closed(h.expr, self.parameters(h), [c.expr for c in h.conditions])
            for h in (*lapsed, *ranges)
            if h not in unread and h.says_something
        ]
        guards += [quality("integer", Expr("letter", k)) for k in sorted(free & _scaled(fact.expr))]
        return closed(fact.expr, free, dict.fromkeys(guards)), bool(
            unread or (fact.hedged and cited)
        )

    def is_notation(self, fact: Assertion) -> bool:
        """A function that was defined by := means the same until it is defined again."""
        if fact.role != "definition" or fact.expr.args[1].text != ":=":
            return False
        later = (h for h in self.scope.about(fact.subjects) if h.order > fact.order)
        return defined_side(fact.expr).kind == "call" and not any(later)

    def still_holds(self, hypothesis: Assertion) -> bool:
        """As a definition from an earlier section does, or a hypothesis that was stated again."""
        if any(hypothesis.expr == other.expr and not other.conditions for other in self.in_force):
            return not hypothesis.conditions and hypothesis.opener != "for"
        return any(hypothesis in self.scope.distant(stem) for stem in hypothesis.subjects)

    def parameters(self, fact: Assertion) -> frozenset[str]:
        """The letters that a hypothesis is stated for all values of."""
        quantified = {s for c in fact.conditions if c.opener == "for" for s in c.subjects}
        side = defined_side(fact.expr) if fact.role in ("definition", "assumed") else None
        in_words = (
            fact.expr.kind == "chain" and not fact.expr.args[1].end and fact.role == "hypothesis"
        )
        if in_words and fact.expr.args[0].kind == "call":  # "b(t) is positive"
            quantified |= fact.expr.args[0].args[1].letters
        if side and side.kind == "call":
            value = fact.expr.args[0 if fact.expr.args[1].text == "=:" else 2]
            fixed = {s for h in fact.context if h.role == "definition" for s in h.subjects}
            quantified |= (side.args[1].letters & value.letters) - fixed
        return frozenset(name for name in quantified - fact.particular if not name.endswith("_"))

    def general_letters(self, fact: Assertion, lapsed: Iterable[Assertion]) -> frozenset[str]:
        """Those that it holds for all values of, and that an instance can be matched on.

        A letter outside every function's argument stays as it is: in "for all T, R <= sqrt(T)",
        R may depend on T.
        """
        arbitrary = {
            s
            for h in lapsed
            if h.opener in ("for", "let") and not h.vague and h.role == "hypothesis"
            for s in h.subjects
        }
        if fact.role == "claim":  # it was shown for an arbitrary t, which is still in force
            arbitrary |= {s for h in fact.context if _is_arbitrary(h, fact) for s in h.subjects}
        special = {
            s
            for h in (*fact.context, *fact.conditions)
            if h.vague or h.role == "definition" or h.opener in _SINGLING_OUT
            for s in h.subjects
        }
        special.update(fact.particular, *(h.particular for h in fact.context if h.is_supposition))
        listed = (h.expr for h in fact.context if DOTS in walk(h.expr))  # the k of x_1, ..., x_k
        special.update(*(index_letters(e) - free_indices(e) for e in listed))
        indices = free_indices(fact.expr) - _limits(fact.expr)
        indices -= _LABELS - self.setting.reading.vocabulary.indices - arbitrary
        if fact.role == "claim" and defined_side(fact.expr) and not fact.expr.args[2].letters:
            indices = frozenset()  # "so x_j = 0" speaks of one j
        if fact.role == "definition":
            indices &= fact.expr.args[2].letters
        letters = (arbitrary | indices) - special - self.setting.reading.vocabulary.random
        if fact.hedged or not self.wants_other_instances(fact):
            letters = set()
        own = self.parameters(fact) if fact.role != "claim" else frozenset()
        return frozenset(letters) & argument_letters(fact.expr) | own

    def wants_other_instances(self, fact: Assertion) -> bool:
        """Whether the link has one of the fact's sequences or functions at other arguments."""
        theirs = _instances(fact.expr)
        shared = theirs.keys() & self.instances.keys()
        summed = bound_letters(self.link.expr) & fact.expr.letters
        return bool(shared and summed) or any(
            self.instances[name] - theirs[name] for name in shared
        )


def _is_arbitrary(hypothesis: Assertion, claim: Assertion) -> bool:
    """Whether it says "for all t", and nothing that the claim speaks of was chosen for that t."""
    if hypothesis.opener != "for" or hypothesis.vague or hypothesis.role != "hypothesis":
        return False
    later = (h for h in claim.context if h.order > hypothesis.order)
    return not any(h.opener in ("some", "suppose", "if") or h.vague for h in later)


def _instances(expr: Expr) -> dict[str, set[Expr]]:
    """The indices of each sequence, and the arguments of each function."""
    found: dict[str, set[Expr]] = {}
    for inner in walk(expr):
        if inner.kind == "script" and inner.args[1] and (stem := heads.stem(inner)):
            found.setdefault(stem, set()).add(inner.args[1])
        elif inner.kind == "call" and (stem := heads.stem(inner.args[0])):
            if not heads.elementary(inner.args[0]) and not heads.operator(*inner.args):
                found.setdefault(f"{stem}()", set()).add(inner.args[1])
    return found


def _scaled(expr: Expr) -> frozenset[str]:
    """The k of x_{2k}, which is not to be taken at 1/2."""
    subscripts = (e.args[1] for e in walk(expr) if e.kind == "script" and heads.stem(e))
    products = (e for subscript in subscripts for e in walk(subscript) if e.text == "mul")
    return frozenset().union(*(e.letters for e in products if e.args[0].kind == "number"))


def _limits(expr: Expr) -> frozenset[str]:
    """The n of a sum up to n, which is seldom meant to vary."""
    ends = (scripts(e.args[0])[2] for e in walk(expr) if e.kind == "big")
    return frozenset().union(*(end.letters for end in ends)) & {"n", "m"}
