"""What the hypotheses say each symbol is: an index, a bounded number, a smooth function, ...

Models are drawn to fit these roles. Every hypothesis is checked all the same.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from boundkit.objects.binding import INFINITIES, at, is_random
from boundkit.objects.finite.model import all_sizes
from boundkit.objects.nodes import Node, Symbol, everything, node, subterms
from boundkit.objects.sorts import BINDER_RULES, POINT, REAL
from boundkit.refute.models.definitions import GuardedAtom, SolvedSymbols, clauses, shift
from boundkit.refute.models.reach import COUNTABLE, FINITE, SMOOTH, IndexReach

LARGEST_BOUND = 10**100  # a larger number gives no range in doubles
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
POLYNOMIAL = ("add", "sub", "mul", "neg", "number", "symbol")
OF_A_FAMILY = ("independent_family", "identically_distributed")


class ValueRange(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    open_low: bool = False
    open_high: bool = False

    def meet(self, relation: str, end: float) -> ValueRange:
        if relation in (">", ">=") and (end, relation == ">") > (self.low, self.open_low):
            return self._replace(low=end, open_low=relation == ">")
        if relation in ("<", "<=") and (-end, relation == "<") > (-self.high, self.open_high):
            return self._replace(high=end, open_high=relation == "<")
        return self


def _constant(term: Node) -> float | None:
    if term.op == "number":
        return float(term.value) if abs(term.value) < LARGEST_BOUND else None
    values = [_constant(a) for a in term.args] if term.op in ("neg", "div") else [None]
    first, last = values[0], values[-1]
    if first is None or not last:
        return None
    return -first if term.op == "neg" else first / last


def _comparisons(atom: Node) -> list[tuple[Node, str, float]]:
    """The atom as comparisons of unknowns with numbers, or nothing if it is not just that."""
    if atom.op == "in" and atom.args[1].op == "closed_interval":
        low, high = atom.args[1].args
        sides = [(atom.args[0], ">=", low), (atom.args[0], "<=", high)]
    elif atom.op in MIRRORED and atom.args[0].op == "symbol":
        sides = [(atom.args[0], atom.op, atom.args[1])]
    elif atom.op in MIRRORED:
        sides = [(atom.args[1], MIRRORED[atom.op], atom.args[0])]
    else:
        return []
    found = [(x, r, c) for x, r, end in sides if (c := _constant(end)) is not None]
    return found if len(found) == len(sides) and found[0][0].op == "symbol" else []


def _polynomial_unknowns(term: Node) -> Iterator[Symbol]:
    if term.op == "symbol":
        yield term.symbol
    elif term.op in POLYNOMIAL:
        for arg in term.args:
            yield from _polynomial_unknowns(arg)


class Roles:
    """The analysis of some hypotheses, and of the terms that will be evaluated under them."""

    def __init__(
        self, hypotheses: Sequence[Node], terms: Sequence[Node], *, eager: bool = False
    ) -> None:
        """`eager` meets inequalities by definitions too. It is quicker, and the numbers longer."""
        self.terms = tuple(terms)
        self.sources = {clause: h for h in hypotheses for clause in clauses(h)}
        parts = [c for c in self.sources if not any(a in INFINITIES for a in c.atom.args)]
        written = [*(c.statement() for c in parts), *terms]
        self.nodes = list(subterms(*written))
        stated = all_sizes(*written)
        self.has_unstated_size = None in stated
        in_sizes = subterms(*(size for size in stated if size is not None))
        self.sizes = [t.symbol for t in in_sizes if t.is_variable]
        self.literal_sizes = [int(s.value) for s in stated if s is not None and s.op == "number"]
        self.is_random = any(
            t.op == "average" or (t.op == "symbol" and t.symbol.random) for t in self.nodes
        )
        self.bounds: dict[Symbol, ValueRange] = defaultdict(ValueRange)
        self.integers: set[Symbol] = set()
        self.indices: set[Symbol] = set()  # small integers, since sums and tables grow with them
        self.symmetric: set[Symbol] = set()
        self.semidefinite: set[Symbol] = set()
        self.lipschitz: set[Symbol] = set()  # of polynomials, only the affine ones are
        self.convex_sets: set[Symbol] = set()
        self.slacks: set[Symbol] = set()
        self.factor: dict[Symbol, int] = {}  # independent symbols read different coins
        self.families: set[Symbol] = set()  # and so do the terms of these
        self.identical: set[Symbol] = set()
        self._find_sets()
        self._read(parts)
        self.free = frozenset[Symbol]().union(*(t.free for t in written))
        free = (t for t in self.nodes if t.is_variable and t.symbol in self.free)
        self.variables = [t for t in free if t.sort.linear and not t.symbol.random]
        self.definitions = SolvedSymbols(self.free)
        self.reach = IndexReach(self.definitions, self.is_finite)
        self._define([*parts, *self._whole_spaces(parts)])
        self._find_indices()
        self._find_factors(parts)
        if eager:
            self._construct(parts)
        settled = self.definitions.settled()
        self.clauses = [c for c in parts if c not in settled and not self._is_drawn(c)]
        # These hold wherever their terms are defined.
        self.settled = [c for c in parts if c in settled and c.atom.args[0].sort.linear]
        self._follow(parts)
        self.quantified = {symbol for (symbol, _), how in self.reach.level.items() if how > FINITE}

    def is_finite(self, domain: Node) -> bool:
        if domain.op == "such_that":
            return self.is_finite(domain.args[2])
        if domain.op == "range":
            return not any(end in INFINITIES for end in domain.args)
        if domain.op == "symbol":
            if defined := self.definitions.of.get(domain.symbol):
                return self.is_finite(defined[0].value)
            return domain.symbol not in self.convex_sets
        return domain.op in ("finite_set", "drawn_from") or domain.sort.parts[0] == POINT

    def is_bound(self, clause: GuardedAtom) -> bool:
        return bool(_comparisons(clause.atom))

    def smooth_positions(self, symbol: Symbol, level: int) -> list[int]:
        """The arguments of the symbol that range at least so far."""
        linear = symbol.sort.linear and symbol not in self.slacks
        positions = (k for k, s in enumerate(symbol.arguments) if linear and s.linear)
        return [k for k in positions if self.reach.level.get((symbol, k), FINITE) >= level]

    def _is_drawn(self, clause: GuardedAtom) -> bool:
        """Whether every draw meets the clause, so that it need not be evaluated."""
        found = _comparisons(clause.atom)
        if not found or clause.guards or not found[0][0].is_variable or clause.bound:
            return False
        symbol = found[0][0].symbol
        bounds = self.bounds[symbol]
        exact = symbol in self.integers or symbol in self.indices or symbol in self.sizes
        return bounds.low < bounds.high and not exact and symbol not in self.definitions.of

    def _find_sets(self) -> None:
        counted, continuous, tested = set[Symbol](), set[Symbol](), set[Symbol]()
        for term in self.nodes:
            if term.op in ("sum", "product", "size"):
                counted |= term.args[-1].free
            elif term.op == "in" and term.args[0].free and term.args[1].op == "symbol":
                tested.add(term.args[1].symbol)
            elif term.op in ("convex_set", "projection", "integral"):
                continuous |= term.args[-1].free
            elif term.op in ("convex", "concave", "strongly_convex", "gradient", "derivative"):
                continuous |= term.args[0].args[2].free if term.args[0].args[2:] else set()
        for term in self.nodes:
            if term.op == "symbol" and term.sort.kind == "set":
                kind = term.sort.parts[0].kind
                roomy = kind == "vector" or (kind == "real" and term.symbol in tested)
                uncounted = roomy and term.symbol not in counted
                if uncounted or (term.symbol in continuous and kind in ("real", "vector")):
                    self.convex_sets.add(term.symbol)

    def _whole_spaces(self, parts: Sequence[GuardedAtom]) -> Iterator[GuardedAtom]:
        """A set that need only hold some points, or be a function's domain, may hold them all."""
        stated = {clause.atom for clause in parts}
        for region in (t for t in self.nodes if t.is_variable and t.symbol in self.convex_sets):
            uses = (t for t in self.nodes if region in t.args)
            if all(
                t.op == "mapping" or (t.op in ("in", "convex_set") and t in stated) for t in uses
            ):
                yield GuardedAtom((), (), node("=", region, everything(region.sort.parts[0])))

    def _read(self, parts: Sequence[GuardedAtom]) -> None:
        for clause in parts:
            atom, args = clause.atom, clause.atom.args
            if clause.guards or not args:
                continue
            for unknown, relation, end in _comparisons(atom):
                if all(shift(a)[0].free & clause.variables for a in unknown.args):
                    self.bounds[unknown.symbol] = self.bounds[unknown.symbol].meet(relation, end)
            if args[0].op == "symbol" and atom.op in ("semidefinite", "definite"):
                self.symmetric.add(args[0].symbol)
                self.semidefinite.add(args[0].symbol)
            elif atom.op in ("semidefinite", "definite") and args[0].op == "sub":
                sides = [a for a in args[0].args if a.op == "symbol"]
                self.symmetric.update(side.symbol for side in sides)
            elif args[0].op == "symbol" and (
                atom.op == "integer" or (atom.op == "in" and args[1].op == "range")
            ):
                self.integers.add(args[0].symbol)
            elif atom.op == "lipschitz" and args[0].op == "mapping":
                body, _, domain = args[0].args
                if body.op == "symbol" and domain.op == "everything":
                    self.lipschitz.add(body.symbol)
            elif atom.op == "=":
                for a, b in (args, args[::-1]):
                    if a.op == "transpose" and a.args[0] is b and b.op == "symbol":
                        self.symmetric.add(b.symbol)

    def _follow(self, parts: Sequence[GuardedAtom]) -> None:
        self.reach = IndexReach(self.definitions, self.is_finite)
        for term in (*(clause.statement() for clause in parts), *self.terms):
            self.reach.follow(term, {})

    def _define(self, parts: Sequence[GuardedAtom]) -> None:
        """Functions first: only then is it known which must be smooth, and have no exceptions."""

        def allowed(target: Node, value: Node) -> bool:
            symbol = target.symbol
            if symbol in self.sizes or self.smooth_positions(symbol, SMOOTH):
                return False
            if symbol not in self.integers or value.op in ("floor", "ceil", "size"):
                return True
            return value.free <= self.integers and all(t.op != "div" for t in subterms(value))

        equations = [c for c in parts if c.atom.op == "="]
        for clause in (c for c in equations if c.bound):
            self.definitions.solve(clause, clause, allowed)
        settled = self.definitions.settled()
        self._follow([c for c in parts if c not in settled])
        for clause in (c for c in equations if not c.bound):
            self.definitions.solve(clause, clause, allowed)

    def _take_up_slack(self, clause: GuardedAtom) -> None:
        """Meet a <= b by solving a + slack = b, for an unknown that nothing else holds in place."""
        atom, used = clause.atom, clause.atom.free
        small, large = atom.args if atom.op[0] == "<" else atom.args[::-1]
        variables = [variable for variable, _ in clause.bound if variable.symbol in used]
        sorts = tuple(variable.sort for variable in variables)
        slack = Symbol(f"_slack{len(self.slacks)}", REAL, sorts, is_random(atom))
        fixed = (
            self.sizes,
            self.integers,
            self.indices,
            self.factor,
            self.families,
            self.identical,
        )

        def allowed(target: Node, _value: Node) -> bool:
            symbol, bounds = target.symbol, self.bounds[target.symbol]
            if symbol == slack or any(symbol in each for each in fixed):
                return False
            if self.smooth_positions(symbol, SMOOTH) or target.sort != REAL:
                return False
            rises = bounds.high == math.inf and (target is large or bounds.low == -math.inf)
            return rises or (bounds.low == -math.inf and target is small)

        equation = clause._replace(atom=node("=", small + slack(*variables), large))
        if self.definitions.solve(equation, clause, allowed):
            self.slacks.add(slack)
            self.bounds[slack] = ValueRange(0, open_low="=" not in atom.op)

    def _construct(self, parts: Sequence[GuardedAtom]) -> None:
        inequalities = [c for c in parts if c.atom.op in MIRRORED and not self.is_bound(c)]
        for clause in sorted(inequalities, key=lambda c: not c.bound):
            self._take_up_slack(clause)

    def _find_indices(self) -> None:
        counters = {
            t.args[1].symbol
            for t in self.nodes
            if t.op in BINDER_RULES
            and t.args[1].sort == REAL
            and self.reach.range_of(t) <= COUNTABLE
        }
        applied = [t for t in self.nodes if t.op == "symbol" and t.args]
        counted = {
            (t.symbol, k)
            for t in applied
            for k, arg in enumerate(t.args)
            if (v := shift(arg)[0]).is_variable and v.symbol in counters
        }
        places = [a for t in applied for k, a in enumerate(t.args) if (t.symbol, k) in counted]
        for term in self.nodes:
            if term.op == "range":
                places += term.args
            elif term.op == "entry":
                places += term.args[1:]
            elif term.op == "in" and term.args[1].op == "symbol" and self.is_finite(term.args[1]):
                places.append(term.args[0])
        for place in places:
            self.indices.update(s for s in _polynomial_unknowns(place) if s.sort == REAL)

    def _coins(self, term: Node) -> list[Symbol]:
        """The random symbols with no definition on which a term rests."""
        todo, seen = [term], dict[Symbol, None]()
        while todo:
            for t in subterms(todo.pop()):
                if t.op == "symbol" and t.symbol.random and t.symbol not in seen:
                    seen[t.symbol] = None
                    todo += [d.value for d in self.definitions.of.get(t.symbol, ())]
        return [s for s in seen if s.arguments or s not in self.definitions.of]

    def _find_factors(self, parts: Sequence[GuardedAtom]) -> None:
        for atom in (clause.atom for clause in parts):
            if atom.op in OF_A_FAMILY:
                wanted = self.families if atom.op == "independent_family" else self.identical
                wanted.update(s for s in self._coins(atom) if s.arguments)
            elif atom.op == "independent":
                groups = [self._coins(arg) for arg in atom.args]
                for group in groups:
                    shared = {s for s in group if sum(s in other for other in groups) > 1}
                    self.families.update(s for s in shared if s.arguments)
                    known = [self.factor[s] for s in group if s in self.factor]
                    number = known[0] if known else len(set(self.factor.values()))
                    self.factor.update((s, number) for s in group if s not in shared)


def first_order_conditions(clause: GuardedAtom, roles: Roles, *, convex: bool) -> list[Node] | None:
    """For "s minimises F on C" and smooth F: that F does not fall from s, and is convex
    or else passes the test points. Those alone show only that s is nearly a minimiser.
    """
    atom = clause.atom
    if atom.op not in ("<=", ">=") or not clause.bound or clause.guards or is_random(atom):
        return None
    (x, domain), outer = clause.bound[-1], clause._replace(bound=clause.bound[:-1])
    for least, body, shape in ((0, 1, "convex"), (1, 0, "concave")):
        if atom.op == ">=":
            least, body = body, least
        function = node("mapping", atom.args[body], x, domain)
        smooth = any(roles.smooth_positions(s, SMOOTH) for s in function.free)
        if not smooth or roles.is_finite(domain) or x.sort.kind not in ("real", "vector"):
            continue
        points = [t for t in subterms(atom.args[least]) if t.sort == x.sort and t is not x]
        for s in (s for s in points if not is_random(s) and at(function, s) is atom.args[least]):
            slope = node("derivative" if x.sort == REAL else "gradient", function, s)
            change = slope * (x - s) if x.sort == REAL else node("inner", slope, x - s)
            rises = node("forall", node(">=" if shape == "convex" else "<=", change, 0), x, domain)
            level = node("=", slope, 0 * slope) if domain.op == "everything" else rises
            everywhere = outer.statement(node(shape, function)) if convex else clause.statement()
            return [everywhere, outer.statement(level)]
    return None
