"""The facts, terms and normal forms with which one goal is attempted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from flint import fmpq

from boundkit.kernel.terms import ARITY
from boundkit.kernel.work import spend
from boundkit.objects.binding import renamed
from boundkit.objects.domains import INTERVALS
from boundkit.objects.laws import LAWS
from boundkit.objects.nodes import FALSE, RELATIONS, TRUE, Node, node, subterms
from boundkit.objects.normal import Form, algebra_for
from boundkit.objects.normal.algebra import gap
from boundkit.objects.normal.polynomials import (
    as_node,
    constant,
    letter,
    minus,
    scaled,
    value_of,
)
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import GROUND, INSTANCES, UNUSABLE, Established, ProofContext
from boundkit.prover.objects.equations import left_side, opens_laws, oriented
from boundkit.prover.objects.matching import ground_terms
from boundkit.prover.objects.products import GapProduct, Products, weights

MAX_TERMS, MAX_FACTS, MAX_HOPS = 600, 400, 3
SMALL = 25  # the size of a fact that may bear on a goal about plain variables
FACT_WORK = 80
# What these laws bring in is no reason to try further laws.
FINAL_LAWS = frozenset(
    (
        *("square", "squares", "roots", "absolute_value", "triangle", "cauchy_schwarz"),
        *("exp_increasing", "log_increasing", "exp_tangent", "log_tangent", "term_below_sum"),
        *("semidefinite", "semidefinite_cauchy_schwarz", "indicator_sign", "one_term"),
    )
)
Combination = list[tuple[GapProduct, fmpq]]


def atoms_of(form: Form) -> list[Node]:
    return list(dict.fromkeys(a for powers, word in form for a in (*(p for p, _ in powers), *word)))


def is_explicit_real(term: Node) -> bool:
    """Whether the kernel can read all of a term, with no name for any part."""
    plain = (
        t.op in ARITY or t.op in ("number", *INTERVALS) or t.is_variable for t in subterms(term)
    )
    return all(plain) and all(s.sort == REAL and not s.random for s in term.free)


def is_relation(statement: Node) -> bool:
    return statement.op in RELATIONS and statement.op != "!=" and statement.args[0].sort.linear


class Space:
    """Without a `goal`, it gathers what is known of the `seeds`: the terms of some totals."""

    def __init__(
        self, context: ProofContext, goal: Node | None, depth: int, seeds: Sequence[Node] = ()
    ):
        self.context, self.goal, self.depth = context, goal, depth
        self.facts: dict[Node, Established] = {}
        self.terms: dict[Node, None] = {}  # outside binders; the goal's first
        self.heads: dict[object, list[Node]] = defaultdict(list)
        self.done: set[object] = set()  # what has been offered or instantiated
        self.equations: list[Established] = []  # those that normal forms apply
        self.given: list[Established] = []
        self.algebra = algebra_for(())
        self._pending: list[Established] = []  # equations that may yet be applied
        self._rows: dict[Established, GapProduct | None] = {}
        self._noted: set[Node] = set()
        self.lawful = False  # laws have been offered
        self.nesting = 0  # the totals within which it is
        self.equations_only = goal is not None and goal.op == "="
        self.seeds = [*([goal] if goal else []), *seeds]
        self.note(*self.seeds)
        for fact in self._relevant():
            self._store(fact, rewrite=True)
        self.refresh()

    def _relevant(self) -> list[Established]:
        """The facts that are linked to the goal by shared symbols, the nearest first."""
        facts = [fact for fact in reversed(self.context.facts.values()) if not fact.failed]
        symbols = frozenset().union(*(seed.free for seed in self.seeds))
        if self.depth == GROUND and all(not s.arguments and s.sort == REAL for s in symbols):
            if not any(t.op == "probability" or t.op == "expectation" for t in self.terms):
                facts = [fact for fact in facts if fact.statement.size <= SMALL]
        symbols = symbols.union(*(statement.free for statement in self.context.assumed))
        spend(FACT_WORK + len(facts))
        found: dict[Established, None] = {}
        for _ in range(MAX_HOPS):
            near = [f for f in facts if f not in found and not f.statement.free.isdisjoint(symbols)]
            near.sort(key=lambda fact: len(fact.statement.free - symbols))
            found |= dict.fromkeys(near)
            symbols = symbols.union(*(fact.statement.free for fact in near))
        return facts if self.goal is FALSE and not self.context.assumed else list(found)

    def note(self, *terms: Node) -> None:
        for term in ground_terms(*terms):
            if term not in self.terms and len(self.terms) < MAX_TERMS:
                self.terms[term] = None
                self.heads[term.op, term.leaf].append(term)

    def having(self, *ops: str) -> list[Node]:
        return [term for op in ops for term in self.heads.get((op, None), ())]

    def stated(self, *ops: str) -> list[Established]:
        return [f for f in self.facts.values() if f.statement.op in ops and not f.failed]

    def _store(self, fact: Established, *, rewrite: bool) -> None:
        statement = fact.statement
        if (key := renamed(statement)) not in self.facts and len(self.facts) < MAX_FACTS:
            self.facts[key] = fact
            if _suggests_laws(fact) and statement.op not in ("forall", "exists", "surely"):
                self.note(statement)
            if rewrite and fact.sure and statement.op == "=":
                self._pending.append(fact)

    def add(self, fact: Established, *, rewrite: bool = False) -> None:
        """With `rewrite`, an equation is applied in normal forms from the next `refresh`."""
        spend(FACT_WORK)
        for part in self.context.parts(fact, with_conditions=rewrite):
            self._store(part, rewrite=rewrite)

    def is_new(self, *key: object) -> bool:
        new = key not in self.done
        self.done.add(key)
        return new

    def offer(
        self,
        law: str,
        *terms: Node,
        depth: int | None = None,
        only: int | None = None,
        sure: bool = False,
    ) -> None:
        """Add a law's conclusions, or `only` one. Its guards are proved if it turns out useful."""
        if self.is_new(law, terms, only):
            with suppress(*UNUSABLE):
                guards, shown = LAWS[law].statement(*terms)
                using = [fact for g in guards if (fact := self.facts.get(renamed(g)))]
                sure = sure or (len(using) == len(guards) and all(fact.sure for fact in using))
                effort = max(self.depth - 1 if depth is None else depth, GROUND)
                for statement in shown if only is None else [shown[only]]:
                    justify = partial(self.context.by_law, statement, law, terms, effort, using)
                    fact = Established(statement, justify, sure=sure)
                    fact.by_law = law
                    self.add(fact)

    def establish(
        self, law: str, *terms: Node, only: int | None = None, rewrite: bool = True
    ) -> bool:
        """Add a law's conclusions if its guards are easily proved. Equations are then applied."""
        if not self.is_new("established", law, terms, only):
            return False
        try:
            guards, shown = LAWS[law].statement(*terms)
        except UNUSABLE:
            return False
        using = [fact for g in guards if (fact := self.facts.get(renamed(g))) and fact.sure]
        at_hand = {renamed(fact.statement) for fact in using}
        effort = min(self.depth - 1, INSTANCES)
        easy = (
            self.context.prove(g, GROUND if _is_about_indices(g) else effort)
            for g in guards
            if renamed(g) not in at_hand
        )
        if not all(easy):
            return False
        for statement in shown if only is None else [shown[only]]:
            justify = partial(self.context.by_law, statement, law, terms, effort, using)
            self.add(Established(statement, justify), rewrite=rewrite)
        return True

    def form(self, term: Node) -> Form:
        return self.algebra.form(term)

    @property
    def target(self) -> Form:
        """The form that the goal says is > 0, >= 0 or 0."""
        goal = self.goal
        return self.form(gap(goal)[1]) if goal and goal.op in RELATIONS else {}

    def refresh(self) -> None:
        """Let normal forms use the equations and signs that are known by now."""
        pending, self._pending = sorted(self._pending, key=lambda f: f.statement.args[0].size), []
        for fact in pending:
            with suppress(*UNUSABLE):
                if equation := oriented(self.context, fact, self.equations):
                    self.equations.append(self.context.always(equation))
                    self.equations.sort(key=lambda f: left_side(f.statement).size)
        others = [fact for fact in self.facts.values() if fact.sure and opens_laws(fact.statement)]
        given = [*self.equations, *map(self.context.always, others)]
        if given != self.given:
            with suppress(*UNUSABLE):
                self.algebra = algebra_for(tuple(fact.statement for fact in given))
                self.given, self._rows = given, {}
        for seed in self.seeds:
            with suppress(*UNUSABLE):
                self._note_atoms(self.form(gap(seed)[1] if seed.op in RELATIONS else seed))

    def _note_atoms(self, form: Form) -> None:
        fresh = [atom for atom in atoms_of(form) if atom not in self._noted]
        self._noted.update(fresh)
        self.note(*fresh)

    def restated(self, statement: Node, fact: Established) -> Established:
        """The fact in another spelling."""
        justify = partial(self.context.follows, statement, [fact], self.given)
        made = Established(statement, justify, sure=fact.sure)
        made.by_law = "squares"  # so that it suggests nothing further
        return made

    def row(self, fact: Established) -> GapProduct | None:
        if fact not in self._rows:
            self._rows[fact] = None
            if is_relation(fact.statement):
                kind, difference = gap(fact.statement)
                with suppress(*UNUSABLE):
                    if form := self.form(difference):
                        self._rows[fact] = GapProduct(form, kind, (fact,))
                        if _suggests_laws(fact):
                            self._note_atoms(form)
        return self._rows[fact]

    def rows(self, *, sure: bool = False) -> list[GapProduct]:
        facts = [f for f in self.facts.values() if not f.failed and (f.sure or not sure)]
        distinct: dict[object, GapProduct] = {}
        for row in filter(None, map(self.row, facts)):
            if row.key not in distinct or (row.sure and not distinct[row.key].sure):
                distinct[row.key] = row
        return list(distinct.values())

    def forms(self) -> list[Form]:
        """Those that laws should look at: the goal's first, then those of the facts."""
        own = [self.target, *(self.form(seed) for seed in self.seeds if seed.sort.linear)]
        stated = [row.form for row in self.rows() if _suggests_laws(row.facts[0])]
        return [form for form in (*own, *stated) if form]

    def identities(self, forms: Iterable[Form]) -> Iterator[GapProduct]:
        """That each denominator, multiplied out and divided by itself, is 1."""
        under = dict.fromkeys(a for form in forms for powers, _ in form for a, k in powers if k < 0)
        for atom in under:
            if rule := self.algebra.expansion(atom):
                whole = self.algebra.times(rule[1], {(((atom, -rule[0]),), ()): fmpq(1)})
                yield GapProduct(minus(whole, constant(1)), "=", weight={})

    def linear(
        self, goal: Node, combination: Combination, given: Sequence[Established]
    ) -> Inference | None:
        """The step by which the goal is this combination of rows."""
        merged: dict[tuple[Established, ...], list[Form]] = defaultdict(list)
        for row, weight in combination:
            if row.weight:
                merged[row.facts].append(scaled(row.weight, weight))
        sort = REAL if goal is FALSE else gap(goal)[1].sort
        terms = []
        for facts, forms in merged.items():
            real = all(fact.statement.args[0].sort == REAL for fact in facts)
            for form in forms:
                terms += [
                    as_node(form, sort if real else REAL),
                    node("and", *(f.statement for f in facts)),
                ]
        using = [fact for facts in merged for fact in facts]
        return self.context.by_algebra(Inference(goal, "linear", tuple(terms)), using, given)

    def _signs_to_find(self, rows: list[GapProduct]) -> list[Form]:
        """Each atom that a fact bounds from below, and each argument whose sign opens a law."""
        bounded = dict.fromkeys(
            m for r in rows for m, c in r.form.items() if c > 0 or r.kind == "="
        )
        forms = [letter(p[0][0]) for p, _ in bounded if len(p) == 1 and p[0][1] == 1]
        arguments = [t.args[0] for t in self.having("abs", "log", "sqrt")]
        arguments += [t.args[1] for t in self.having("div")]
        arguments += [t.args[0] for t in self.having("pow") if not _is_whole(t)]
        for argument in arguments:
            with suppress(*UNUSABLE):
                if form := self.form(argument):
                    rest = self.algebra.content(form)[1]
                    forms += [form] if len(rest) == 1 else [rest, scaled(rest, -1)]
        return forms

    def find_signs(self) -> None:
        """Add the signs that follow from the facts by linear arithmetic."""
        rows = [row for row in self.rows(sure=True) if not any(word for _, word in row.form)]
        mentioned = {m for row in rows for m in row.form}
        for form in self._signs_to_find(rows):
            known = self.algebra.sign(form)
            if known == ">" or value_of(form) is not None or not any(m in mentioned for m in form):
                continue
            if self.is_new("sign", term := as_node(form), len(rows)):
                products = Products(self.algebra, rows)
                products.want(form)
                products.close(multiples=False)
                for kind in (">",) if known else (">", ">="):
                    if found := weights(products.rows(), form, kind):
                        statement = node(kind, term, 0)
                        fact = Established(
                            statement, partial(self.linear, statement, found, self.given)
                        )
                        self.add(fact)
                        break
        self.refresh()

    def by_logic(self, goal: Node) -> Inference | None:
        """The goal, if it is true by its normal form or has that of a fact."""
        wanted = self.algebra.normal(goal)
        if wanted is TRUE and (step := self.context.follows(goal, [], self.given)):
            return step
        for fact in self.stated(goal.op):
            with suppress(*UNUSABLE):
                if self.algebra.normal(fact.statement) is wanted:
                    if step := self.context.follows(goal, [fact], self.given):
                        return step
        return None


def _suggests_laws(fact: Established) -> bool:
    return fact.by_law not in FINAL_LAWS and not fact.minor


def _is_about_indices(guard: Node) -> bool:
    return guard.op == "integer" or (guard.op == "in" and guard.args[1].op == "range")


def _is_whole(power: Node) -> bool:
    exponent = power.args[1]
    return exponent.op == "number" and exponent.value.denominator == 1 and exponent.value >= 0
