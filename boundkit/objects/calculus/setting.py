"""One place in a claim: what may be assumed there, and the kernel's goals under that."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from boundkit.kernel import terms
from boundkit.kernel.calculus import body_at
from boundkit.kernel.context import context
from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.goals import Goal, Prop, Tends, defined, relate
from boundkit.kernel.terms import Term
from boundkit.objects.binding import BINDS_OUTCOME, INFINITIES, is_random, renamed
from boundkit.objects.domains import conditions, meaning
from boundkit.objects.naming import Naming, Scope, is_scalar
from boundkit.objects.nodes import Node, Sequent, Symbol, node, rebuilt, subterms
from boundkit.objects.sorts import BINDER_RULES, REAL, IllSorted, common

SLOPES = ("derivative", "gradient")


@dataclass(frozen=True)
class Rewrite:
    """A rule, applied to one subterm of a claim."""

    rule: str
    path: tuple[int, ...]  # a conclusion or, counting on, a hypothesis; then argument by argument
    given: tuple[int, ...] = ()  # the hypotheses that it uses
    terms: Mapping[str, Node] = field(default_factory=dict)
    defers: bool = False  # its side conditions become conclusions, and are not left to the kernel


def conjuncts(statement: Node) -> Iterator[Node]:
    """The parts of a conjunction, with membership of a set spelt out."""
    plainer = meaning(statement) if statement.op == "in" else statement
    if plainer.op == "and":
        for part in plainer.args:
            yield from conjuncts(part)
    else:
        yield plainer


def membership(x: Node, domain: Node) -> tuple[list[Node], list[Node]]:
    """Statements that say that x is in the set, and what it takes for them to say just that."""
    if domain.op == "between" and not any(end in INFINITIES for end in domain.args):
        low, high = domain.args
        return [node("<", low, x), node("<", x, high)], [node("<=", low, high)]
    return list(conjuncts(node("in", x, domain))), []


def _guard(parent: Node, place: int) -> Node | None:
    """What holds wherever this argument is looked at."""
    if parent.op in BINDER_RULES and place == 0:
        return node("in", *parent.args[1:])
    if parent.op in ("and", "implies") and place:
        return node("and", *parent.args[:place])
    return None


def _with_plain_indices(term: Term, depth: int = 0) -> Term:
    """The same term with each index named by its depth, so that one sum is always one term.

    `Naming` gives no name that starts with an underscore, so nothing is captured.
    """
    if term.op not in terms.BINDERS:
        args = [_with_plain_indices(arg, depth) for arg in term.args]
        return terms.app(term.op, *args) if args else term
    index, ends = (
        terms.var(f"_k{depth}"),
        (_with_plain_indices(end, depth) for end in term.args[2:]),
    )
    return terms.app(term.op, _with_plain_indices(body_at(term, index), depth + 1), index, *ends)


class RewriteSite:
    """The target of a rewrite, the facts in force there, and what the rewrite leaves to prove."""

    def __init__(self, sequent: Sequent, rewrite: Rewrite) -> None:
        parts, (self._part, *self._path) = (*sequent.conclusions, *sequent.hypotheses), rewrite.path
        require(min([*rewrite.path, *rewrite.given]) >= 0, "a place is negative")
        # A hypothesis must not be what shows that it may be rewritten.
        own = self._part - len(sequent.conclusions)
        require(own not in rewrite.given, "a hypothesis is rewritten by itself")
        require(own < 0 or not rewrite.defers, "only a conclusion can defer its conditions")
        self.sequent, self.rewrite = sequent, rewrite
        self.facts = [fact for k in rewrite.given for fact in conjuncts(sequent.hypotheses[k])]
        self.target, self._around, local = parts[self._part], [], list[Node]()
        for place in self._path:
            parent, self.target = self.target, self.target.args[place]
            self._around.append((parent, place))
            require(parent.op not in BINDER_RULES or place != 1, "a bound variable is no term")
            guard = _guard(parent, place)
            if parent.op in BINDER_RULES and place == 0:  # the name now means something else
                hidden = parent.args[1].symbol
                require(hidden not in parent.args[2].free, "a variable hides one in its own set")
                self.facts = [fact for fact in self.facts if hidden not in fact.free]
                local = [fact for fact in local if hidden not in fact.free]
            if parent.op in BINDS_OUTCOME:
                local = [fact for fact in local if not is_random(fact)]
            local += conjuncts(guard) if guard else ()
        self.facts += local
        self.naming = Naming()
        self.goals: list[Goal] = []
        self.deferred: list[Node] = []
        self.notes: list[str] = []
        self.conditions = frozenset(self._scalar_facts())

    def _scalar_facts(self) -> Iterator[Prop]:
        for fact in self.facts:
            if fact.op != "integer" and not is_scalar(fact):
                continue
            # The kernel's sums mean the same only between integers, which no fact may presume.
            if not any(t in INFINITIES or t.op in ("sum", "product") for t in subterms(fact)):
                sides = [*map(self.naming.term, fact.args)]
                yield relate(sides[0], fact.op, sides[1]) if sides[1:] else Prop(fact.op, sides[0])

    def __getitem__(self, name: str) -> Node:
        require(name in self.rewrite.terms, f"the rule needs a term for {name}")
        return self.rewrite.terms[name]

    def is_differentiable(self, function: Node) -> bool:
        stated = (fact.args[0] for fact in self.facts if fact.op in ("differentiable", "smooth"))
        return renamed(function) in map(renamed, stated)

    def _is_evident(self, condition: Node) -> bool:
        if condition.op == "has_value" and (slope := condition.args[0]).op in SLOPES:
            whole = slope.args[0].op == "mapping" and slope.args[0].args[2].op == "everything"
            return whole and self.is_differentiable(slope.args[0])
        return False

    def variable(self, like: Node, *, integer: bool) -> tuple[Term, Scope]:
        """A new variable of the kernel's for a bound one, and the scope that gives it."""
        made = self.naming.term(Symbol(f"#{len(self.naming.names)}")())  # no claim has this name
        return made, {like.symbol: (made, integer)}

    def term(self, term: Node, scope: Scope | None = None, exists: Node | None = None) -> Term:
        """A kernel's term that is defined just where this one is, and equal to it there.

        So each quantity that is merely named must be defined everywhere, but for one that the
        rule shows to exist.
        """
        if term in INFINITIES:
            return terms.INFINITIES[INFINITIES.index(term)]
        made = _with_plain_indices(self.naming.term(term, scope))
        for atom, name in self.naming.names.items():
            if name.name in made.free and not (exists and atom is renamed(exists)):
                plain = all(map(self._is_evident, conditions(atom)))
                require(plain, "the kernel cannot tell whether a part of this is defined")
        return made

    def prop(self, statement: Node, scope: Scope | None = None, exists: Node | None = None) -> Prop:
        if statement.op == "integer":
            return Prop("integer", self.term(statement.args[0], scope))
        if statement.op == "has_value" and statement.args[0].sort == REAL:
            return defined(self.term(statement.args[0], scope))
        require(is_scalar(statement), "the kernel decides only relations between real numbers")
        left, right = (self.term(side, scope, exists) for side in statement.args)
        return relate(left, statement.op, right)

    def show(self, claim: Prop | Tends, given: Iterable[Prop] = ()) -> None:
        self.goals.append(Goal(self.conditions.union(given), claim))

    def need(self, statement: Node, scope: Scope | None = None, given: Iterable[Prop] = ()) -> None:
        """Leave a statement to the kernel."""
        for part in conjuncts(statement):
            if part.op == "forall":
                body, x, domain = part.args
                facts, exact = membership(x, domain)
                require(not exact and x.symbol not in domain.free, "the set is not plain")
                _, inner = self.variable(x, integer=node("integer", x) in facts)
                inner = {**(scope or {}), **inner}
                for condition in conditions(domain):
                    self.need(condition, scope, given)
                self.need(body, inner, [*given, *(self.prop(fact, inner) for fact in facts)])
            elif part.op == "or":
                case = self._likeliest(part.args, scope, given)
                for earlier in part.args[: part.args.index(case)]:  # "or" is read from the left
                    for relation in conjuncts(earlier):
                        self.show(defined(self.prop(relation, scope).term), given)
                self.need(case, scope, given)
            elif not self._is_evident(part) or scope:
                self.show(self.prop(part, scope), given)

    def _likeliest(self, cases: Sequence[Node], scope: Scope | None, given: Iterable[Prop]) -> Node:
        """One case is enough. This picks an evident one, or else the first that is one relation."""
        require(cases, "this is false")
        known = context(self.conditions.union(given))
        for case in cases:
            if all(known.suggests(self.prop(part, scope)) for part in conjuncts(case)):
                return case
        return next((case for case in cases if is_scalar(case)), cases[0])

    def need_or_defer(self, statement: Node) -> None:
        if not self.rewrite.defers:
            return self.need(statement)
        for parent, place in reversed(self._around):
            if parent.op in BINDER_RULES and place == 0:
                statement = node("forall", statement, *parent.args[1:])
            elif guard := _guard(parent, place):
                statement = node("implies", guard, statement)
            elif parent.op in BINDS_OUTCOME and is_random(statement):
                statement = node("surely", statement)
        return self.deferred.append(statement)

    def finish(self, new: Node) -> Sequent:
        """The claim with `new` for the target. The goals are then complete."""
        for need in list(self.naming.needs):  # naming an end added the needs of the sums in it
            self.show(Prop("integer", self.naming.term(need.args[0])))
        try:
            # It may state a size that the target leaves open, as it is made of the claim's terms.
            common(new.sort, self.target.sort)
            for parent, place in reversed(self._around):
                new = rebuilt(parent, (*parent.args[:place], new, *parent.args[place + 1 :]))
        except IllSorted:
            raise Rejected("a rewrite must keep the sort") from None
        parts, count = (
            [*self.sequent.conclusions, *self.sequent.hypotheses],
            len(self.sequent.conclusions),
        )
        parts[self._part] = new
        return Sequent((*parts[:count], *dict.fromkeys(self.deferred)), tuple(parts[count:]))
