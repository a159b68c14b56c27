"""The normal form of any term or statement, under given equations and signs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce

from boundkit.kernel.claims import OPPOSITE
from boundkit.kernel.errors import require
from boundkit.kernel.terms import ARITY
from boundkit.kernel.work import metered_cache, spend
from boundkit.objects.binding import (
    BINDS_OUTCOME,
    INFINITIES,
    at,
    index_for,
    is_random,
    is_reserved,
    renamed,
)
from boundkit.objects.domains import (
    conditions,
    conjunction,
    disjunction,
    meaning,
    rational,
    require_sizes,
)
from boundkit.objects.nodes import FALSE, RELATIONS, TRUE, Node, node, rebuilt
from boundkit.objects.normal.matrices import plain_word
from boundkit.objects.normal.polynomials import (
    Form,
    Word,
    as_node,
    constant,
    exact,
    leading,
    letter,
    minus,
    scaled,
    total,
    value_of,
)
from boundkit.objects.normal.reals import NORMS
from boundkit.objects.normal.totals import Hole, Totals
from boundkit.objects.sorts import BINDER_RULES, REAL, TRUTH

NODE_WORK = 40
_WHOLE_NUMBERS = ("floor", "ceil", "size", "indicator")
Needs = dict[Node, None]  # a set, in a fixed order


def gap(relation: Node) -> tuple[str, Node]:
    """(kind, g): the relation says that g is > 0, >= 0, = 0 or != 0."""
    left, right = relation.args
    if relation.op in ("<", "<="):
        return relation.op.replace("<", ">"), right - left
    return relation.op, left - right


class ObjectAlgebra(Totals):
    """Each given statement is applied wherever it fits, and is then among the `needs`.

    An equation replaces its left side, if that is one atom or one word. A sign, `integer` and
    `measurable` open laws that have them as guards. Anything else is ignored.
    """

    def __init__(self, given: tuple[Node, ...] = ()) -> None:
        self.needs: Needs = {}
        self._forms: dict[Node, tuple[Form, Needs]] = {}
        self._normals: dict[Node, tuple[Node, Needs]] = {}
        self._equations: dict[Node | Word, tuple[Node, Needs]] = {}
        self._signs: dict[Node, tuple[str, Needs]] = {}
        self._integers: dict[Node, Needs] = {}
        self._measurable: list[tuple[Node, Node, Needs]] = []
        self._replacing: set[Node | Word] = set()
        # Under an expectation, what holds only at this outcome is of no use.
        sure = tuple(statement for statement in given if not is_random(statement))
        self._everywhere = self if sure == given else algebra_for(sure)
        for statement in given:
            require(not any(map(is_reserved, statement.free)), "a bound variable's name is used")
            with self.noting() as needs:
                self.need(statement)
                self._learn(statement.args[0] if statement.op == "surely" else statement, needs)

    def _learn(self, statement: Node, needs: Needs) -> None:
        op, args = statement.op, statement.args
        if op == "=" and args[0].sort != TRUTH and (key := self.replaceable(args[0])):
            self._equations[key] = args[1], needs
        elif op in ("<", "<=", ">", ">="):
            kind, term = gap(statement)
            if (form := self.form(term)) and value_of(form) is None:
                if (key := self._signed(form)) not in self._signs or kind == ">":
                    self._signs[key] = kind, needs
        elif op == "integer":
            self._integers[self.normal(args[0])] = needs
        elif op == "measurable":
            sure = self._everywhere
            self._measurable.append(
                (self._borrowed(sure, args[0]), self._borrowed(sure, args[1]), needs)
            )
        self._forms.clear()
        self._normals.clear()

    def _signed(self, form: Form) -> Node:
        """An atom or a polynomial that has the form's sign."""
        if len(form) == 1 and leading(form) > 0:
            ((powers, _),) = form
            if len(powers) == 1 and powers[0][1] % 2 == 1:
                return powers[0][0]
        return as_node(self.without_positive_factors(form))

    def replaceable(self, term: Node) -> Node | Word | None:
        """The atom or the word that the term is, if it is one."""
        if not term.sort.linear:
            return self.normal(term)
        form = self.form(term)
        if word := plain_word(form):
            return word[0] if len(word) == 1 else word
        atoms = [atom for powers, _ in form for atom, _ in powers]
        return atoms[0] if len(atoms) == 1 and form == letter(atoms[0]) else None

    @contextmanager
    def noting(self) -> Iterator[Needs]:
        """Collect what the forms that are made within it rest on."""
        outer, self.needs = self.needs, {}
        try:
            yield self.needs
        finally:
            self.needs = outer

    @contextmanager
    def quantified(self, wrap: Hole) -> Iterator[None]:
        with self.noting() as needs:
            yield
        self.needs.update(dict.fromkeys(map(wrap, needs)))

    def need(self, statement: Node) -> None:
        self.needs[statement] = None

    def given_sign(self, term: Node) -> str:
        kind, needs = self._signs.get(term, ("", {}))
        self.needs.update(needs)
        return kind

    def given_measurable(self, given: Node) -> list[Node]:
        found = [(x, needs) for x, condition, needs in self._measurable if condition is given]
        for _, needs in found:
            self.needs.update(needs)
        return [x for x, _ in found]

    @contextmanager
    def _replaced(self, key: Node | Word) -> Iterator[Node]:
        require(key not in self._replacing, "the equations go round in a circle")
        value, needs = self._equations[key]
        self.needs.update(needs)
        self._replacing.add(key)
        try:
            yield value
        finally:
            self._replacing.discard(key)

    def given_product(self, word: Word) -> Form | None:
        if word not in self._equations:
            return None
        with self._replaced(word) as value:
            return self.form(value)

    def atom(self, term: Node) -> Form:
        require_sizes(term)
        if term not in self._equations:
            return letter(term)
        with self._replaced(term) as value:
            return self.form(value)

    def _borrowed(self, other: ObjectAlgebra, term: Node) -> Node:
        with other.noting() as needs:
            result = other.normal(term)
        self.needs.update(needs)
        return result

    def form(self, term: Node) -> Form:
        """Of a real, a vector or a matrix."""
        if term not in self._forms:
            spend(NODE_WORK)
            outer = term.op in BINDS_OUTCOME and self._everywhere is not self
            owner = self._everywhere if outer else self
            with owner.noting() as needs:
                self._forms[term] = (owner.form(term) if outer else self._form(term)), needs
        form, needs = self._forms[term]
        self.needs.update(needs)
        return form

    def _form(self, term: Node) -> Form:
        op, args = term.op, term.args
        if op in ("number", "zero", "identity"):
            return constant(exact(term.value) if op == "number" else int(op == "identity"))
        if op in ("sum", "integral", "average"):
            return self.total_over(term)
        if op in BINDS_OUTCOME:
            return self._expected(term)
        if op == "indicator":
            return self.indicator(args[0])
        if op in NORMS and args[0].sort != REAL:
            rest = [*map(self.normal, args[1:])]
            if op == "p_norm" and rational(rest[0]) == 2:
                op, rest = "norm", []
            return self.norm(op, self.form(args[0]), args[0].sort, rest)
        if op == "entry":
            return self.entry(self.form(args[0]), args[0].sort, [*map(self.normal, args[1:])])
        if op in ("trace", "inverse"):
            apply = self.trace if op == "trace" else self.inverse
            return apply(self.form(args[0]), args[0].sort)
        if op in ("inner", "outer", "transpose") or (op in ARITY and op not in BINDER_RULES):
            if (result := self._arithmetic(op, [*map(self.form, args)])) is not None:
                return result
        return self.atom(self.with_normal_parts(term))

    def _arithmetic(self, op: str, args: list[Form]) -> Form | None:
        match op:
            case "add":
                return total(args)
            case "sub":
                return minus(*args)
            case "neg":
                return scaled(args[0], -1)
            case "mul":
                return self.times(*args)
            case "div":
                return self.times(self.power(args[1], -1), args[0])
            case "inner":
                return self.inner(*args)
            case "outer":
                return self.outer(*args)
            case "transpose":
                return self.transpose(*args)
        return self.real_function(op, args)

    def _expected(self, term: Node) -> Form:
        op, (value, *rest) = term.op, term.args
        if op in ("variance", "covariance"):
            return self.covariance(value, term.args[-1])
        if op.startswith("probability"):
            value = node("indicator", value)
        if not rest:
            return self.expectation(value)
        if rest[0].sort == TRUTH:
            part = node("expectation", node("indicator", rest[0]) * value)
            return self.form(part / node("probability", rest[0]))
        return self.expectation(value, self._sure_normal(rest[0]))

    def _sure_normal(self, term: Node) -> Node:
        with self.quantified(lambda need: node("surely", need) if is_random(need) else need):
            return self._borrowed(self._everywhere, term)

    def with_normal_parts(self, term: Node) -> Node:
        """The same operation, of normal arguments."""
        if term.op in BINDS_OUTCOME:
            return rebuilt(term, tuple(map(self._sure_normal, term.args)))
        if term.op == "has_value":
            return node("has_value", self.with_normal_parts(term.args[0]))
        if term.op not in BINDER_RULES:
            return rebuilt(term, tuple(map(self.normal, term.args)))
        if term.op == "mapping" and conditions(term):  # it need not be defined throughout
            return renamed(term)
        domain = self.normal(term.args[2])
        index = index_for(term.free, domain.sort.parts[0])
        with self.over(index, term.args[2]):
            made = node(term.op, self.normal(at(term, index)), index, domain)
        return made if index_for(made.free, index.sort) is index else self.with_normal_parts(made)

    def normal(self, term: Node) -> Node:
        """A term of any sort with the same value: for a statement, an equivalent one."""
        if term not in self._normals:
            spend(NODE_WORK)
            with self.noting() as needs:
                self._normals[term] = self._normal(term), needs
        result, needs = self._normals[term]
        self.needs.update(needs)
        return result

    def _normal(self, term: Node) -> Node:
        if term in INFINITIES:
            return term
        if term.sort.linear:
            return as_node(self.form(term), term.sort)
        if term.sort == TRUTH:
            return self._statement(term)
        if (made := self.with_normal_parts(term)) not in self._equations:
            return made
        with self._replaced(made) as value:
            return self.normal(value)

    def _statement(self, term: Node) -> Node:
        """With each "not" taken inwards, and each relation between a form and 0."""
        op, args = term.op, term.args
        if op in ("and", "or"):
            return (conjunction if op == "and" else disjunction)([*map(self.normal, args)])
        if op == "implies":
            return self.normal(node("or", node("not", args[0]), args[1]))
        if op == "not":
            return self._denied(self.normal(args[0]))
        if op in RELATIONS:
            return self._relation(term)
        if op == "integer" and self._is_integer(self.form(args[0])):
            return TRUE
        made = self.with_normal_parts(term)
        if (op, made.args[:1]) in (("forall", (TRUE,)), ("exists", (FALSE,))):
            return made.args[0]
        if op == "surely" and not is_random(made.args[0]):
            return made.args[0]
        return made if (plainer := meaning(made)) is made else self.normal(plainer)

    def _denied(self, term: Node) -> Node:
        """The negation of a normal statement."""
        op, args = term.op, term.args
        if op in ("and", "or"):
            return (disjunction if op == "and" else conjunction)([*map(self._denied, args)])
        if op in ("forall", "exists"):
            other = "exists" if op == "forall" else "forall"
            return self.normal(node(other, node("not", args[0]), *args[1:]))
        if op in RELATIONS:
            return self.normal(node(OPPOSITE[op], *args))
        return args[0] if op == "not" else node("not", term)

    def _relation(self, term: Node) -> Node:
        sort = term.args[0].sort
        if sort == TRUTH:
            p, q = term.args if term.op == "=" else (term.args[0], node("not", term.args[1]))
            return self.normal(node("and", node("implies", p, q), node("implies", q, p)))
        if not sort.linear:
            sides = sorted(map(self.normal, term.args), key=lambda side: side.key)
            if sides[0] is sides[1]:
                return TRUE if term.op == "=" else FALSE
            return node(term.op, *sides)
        kind, difference = gap(term)
        if self.is_zero(form := self.form(difference)):
            return TRUE if kind in ("=", ">=") else FALSE
        if sort == REAL:
            above, below = self.sign(form), self.sign(scaled(form, -1))
            if above == ">" or below == ">":
                return TRUE if kind == "!=" or (above == ">" and kind != "=") else FALSE
            if (above and kind == ">=") or (below and kind == ">"):
                return TRUE if kind == ">=" else FALSE
        form = self.without_positive_factors(form)
        if kind in ("=", "!=") and form:
            form = scaled(form, leading(form))
        return node(kind, as_node(form, difference.sort), as_node({}, difference.sort))

    def _is_integer(self, form: Form) -> bool:
        factors = [item for powers, _ in form for item in powers]
        unknown = [atom for atom, _ in factors if atom.op not in _WHOLE_NUMBERS]
        if any(c.q != 1 for c in form.values()) or any(k < 0 or k % 1 for _, k in factors):
            return False
        if any(atom not in self._integers for atom in unknown):
            return False
        for atom in unknown:
            self.needs.update(self._integers[atom])
        return True

    def indicator(self, statement: Node) -> Form:
        """1 where the statement holds and 0 elsewhere, as a polynomial in simpler indicators."""
        return self._indicator(self.normal(statement))

    def _indicator(self, term: Node) -> Form:
        op, args = term.op, term.args
        if op == "and":
            return reduce(self.times, map(self._indicator, args), constant(1))
        if op in ("or", "not", "exists", ">", "!="):
            return minus(constant(1), self._indicator(self._denied(term)))
        if op == "=" and args[0].sort == REAL:
            both = node("and", node(">=", *args), node("<=", *args))
            return self._indicator(self.normal(both))
        return self.atom(node("indicator", term))


@metered_cache(maxsize=500)
def algebra_for(given: tuple[Node, ...]) -> ObjectAlgebra:
    return ObjectAlgebra(given)
