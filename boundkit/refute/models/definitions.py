"""Equations among the hypotheses, solved for one unknown each, so that models meet them exactly."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from boundkit.objects.binding import INFINITIES, is_random
from boundkit.objects.nodes import TRUE, Node, Symbol, everything, node, substitute, subterms
from boundkit.objects.sorts import REAL


class GuardedAtom(NamedTuple):
    """`atom` holds for all values of the bound variables, in their sets, that meet the guards."""

    bound: tuple[tuple[Node, Node], ...]
    guards: tuple[Node, ...]
    atom: Node

    @property
    def variables(self) -> frozenset[Symbol]:
        return frozenset(variable.symbol for variable, _ in self.bound)

    def statement(self, atom: Node | None = None) -> Node:
        """The clause as one truth, or the same about another atom."""
        made = self.atom if atom is None else atom
        for guard in reversed(self.guards):
            made = node("implies", guard, made)
        for variable, domain in reversed(self.bound):
            made = node("forall", made, variable, domain)
        return made


def clauses(statement: Node, within: GuardedAtom | None = None) -> Iterator[GuardedAtom]:
    """The parts of a hypothesis, which together say what it does."""
    bound, guards, _ = within or GuardedAtom((), (), statement)
    here, args = GuardedAtom(bound, guards, statement), statement.args
    if statement.op == "and" or (statement.op == "surely" and not guards):
        for part in args:
            yield from clauses(part, here)
    elif statement.op == "implies":
        yield from clauses(args[1], here._replace(guards=(*guards, args[0])))
    elif (
        statement.op == "forall"
        and args[2].op == "everything"
        and args[1].symbol not in args[0].free
    ):
        yield from clauses(args[0], here)
    elif statement.op == "forall" and not any(args[1].symbol in g.free for g in guards):
        yield from clauses(args[0], here._replace(bound=(*bound, (args[1], args[2]))))
    else:
        yield here


@dataclass(frozen=True)
class SolvedSymbol:
    """The symbol of `target`, at `parameters` that meet `guard`, is `value`."""

    target: Node
    parameters: tuple[Node, ...]
    guard: Node
    value: Node
    clause: GuardedAtom
    needs: tuple[Node, ...]  # the unknowns in the value, but for earlier terms of a recurrence


def parameters_of(symbol: Symbol) -> tuple[Node, ...]:
    return tuple(Symbol(f"_u{k}", sort)() for k, sort in enumerate(symbol.arguments))


def shift(term: Node) -> tuple[Node, Fraction]:
    """(v, c) such that the term is v + c."""
    if term.op in ("add", "sub") and term.args[1].op == "number":
        inner, offset = shift(term.args[0])
        return inner, offset + (term.args[1].value if term.op == "add" else -term.args[1].value)
    return term, Fraction(0)


def _isolated(side: Node, other: Node, depth: int = 0) -> Iterator[tuple[int, Node, Node]]:
    """The ways to solve `side = other` for an unknown: how deep it lies, it, and its value."""
    op, args = side.op, side.args
    steps: list[tuple[Node, Node]] = []
    if op == "symbol":
        yield depth, side, other
    elif op == "neg":
        steps = [(args[0], -other)]
    elif op == "add":
        steps = [(args[0], other - args[1]), (args[1], other - args[0])]
    elif op == "sub":
        steps = [(args[0], other + args[1]), (args[1], args[0] - other)]
    elif op in ("mul", "div") and other.op == "number" and not other.value:
        steps = []  # either factor may be the one that vanishes
    elif op == "mul":
        steps = [(a, other / b) for a, b in (args, args[::-1]) if b.sort == REAL]
    elif op == "div":
        steps = [(args[0], args[1] * other)]
        if side.sort == REAL:
            steps.append((args[1], args[0] / other))
    elif op in ("log", "exp"):
        steps = [(args[0], node("exp" if op == "log" else "log", other))]
    for inner, value in steps:
        yield from _isolated(inner, value, depth + 1)


def _lead(unknown: Node, clause: GuardedAtom) -> Fraction | None:
    """c, if the unknown is at t + c, and t counts up from a first value."""
    counters = [v for v, s in clause.bound if s.op == "range" and s.args[0] not in INFINITIES]
    leads = [c for v, c in map(shift, unknown.args) if v in counters]
    return sum(leads, Fraction(0)) if leads else None


def _is_set(term: Node) -> bool:
    """A set's definition is put in at any arguments, so none may speak of the same family."""
    return term.sort.kind == "set"


def _as_definition(clause: GuardedAtom, target: Node, value: Node) -> SolvedSymbol | None:
    if is_random(value) and not target.symbol.random:
        return None
    parameters, solved, guards = parameters_of(target.symbol), dict[Symbol, Node](), []
    for parameter, arg in zip(parameters, target.args, strict=True):
        variable, offset = shift(arg)
        if is_random(arg) or target.symbol in arg.free:
            return None
        if arg.free.isdisjoint(clause.variables):
            guards.append(node("=", parameter, arg))
        elif variable.is_variable and variable.symbol not in solved:
            solved[variable.symbol] = parameter - offset if offset else parameter
        elif arg.free & clause.variables <= set(solved):
            guards.append(node("=", parameter, arg))
        else:
            return None
    if set(solved) != clause.variables or any(map(is_random, clause.guards)):
        return None
    guards += [node("in", v, s) for v, s in clause.bound if s is not everything(v.sort)]
    guard = node("and", *guards, *clause.guards)
    lead, needs = None if _is_set(target) else _lead(target, clause), []
    for unknown in subterms(value, guard):
        if unknown.op == "symbol" and unknown.symbol not in clause.variables:
            other = _lead(unknown, clause)
            if lead is None or other is None or other >= lead:
                needs.append(substitute(unknown, solved))
    guard, value = substitute(guard, solved), substitute(value, solved)
    return SolvedSymbol(target, parameters, guard, value, clause, tuple(needs))


def _may_define(definition: SolvedSymbol, unknown: Node, free: frozenset[Symbol]) -> bool:
    if unknown.symbol != definition.target.symbol:
        return False
    if _is_set(unknown):
        return True
    return bool(definition.clause.bound) or unknown is definition.target or not unknown.free <= free


class SolvedSymbols:
    """Definitions of symbols, none of which leads back to itself."""

    def __init__(self, free: frozenset[Symbol]) -> None:
        self._free = free
        self.of: dict[Symbol, list[SolvedSymbol]] = {}

    def _needed(self, definition: SolvedSymbol) -> Iterator[Node]:
        """The unknowns on which a definition rests, directly or through others."""
        todo, seen = list(definition.needs), set(definition.needs)
        while todo:
            yield (unknown := todo.pop())
            for old in self.of.get(unknown.symbol, ()):
                if _may_define(old, unknown, self._free):
                    todo += [need for need in old.needs if need not in seen]
                    seen.update(old.needs)

    def _is_circular(self, new: SolvedSymbol) -> bool:
        return any(_may_define(new, unknown, self._free) for unknown in self._needed(new))

    def leads_to(self, definition: SolvedSymbol, targets: set[Node]) -> bool:
        return definition.target in targets or not targets.isdisjoint(self._needed(definition))

    def _is_taken(self, new: SolvedSymbol) -> bool:
        olds = self.of.get(new.target.symbol, ())
        return any(old.target is new.target or old.guard is TRUE for old in olds)

    def solve(
        self, equation: GuardedAtom, source: GuardedAtom, allowed: Callable[[Node, Node], bool]
    ) -> bool:
        """Add what the equation defines, if anything, of a target that may take that value."""
        left, right = equation.atom.args

        def rank(way: tuple[int, Node, Node]) -> tuple[Fraction, bool, int]:
            depth, target, _ = way
            overridden = any(old.clause.bound for old in self.of.get(target.symbol, ()))
            return -(_lead(target, equation) or Fraction(0)), overridden, depth

        for _, target, value in sorted(
            [*_isolated(left, right), *_isolated(right, left)], key=rank
        ):
            if target.symbol in equation.variables or not allowed(target, value):
                continue
            new = _as_definition(source, target, value)
            if new and not self._is_taken(new) and not self._is_circular(new):
                self.of.setdefault(target.symbol, []).append(new)
                return True
        return False

    def settled(self) -> set[GuardedAtom]:
        """The quantified clauses that hold by construction, since no other one overrides them."""
        firsts = (definitions[0] for definitions in self.of.values())
        return {d.clause for d in firsts if d.clause.bound or _is_set(d.target)}
