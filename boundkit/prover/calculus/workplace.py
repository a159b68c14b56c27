"""The kernel's view of one place in a claim, for the searches that look for a rewrite there."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction

from boundkit.kernel.goals import Goal, Prop, defined
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import BINDERS, ZERO, Term, num, var
from boundkit.numeric.probe import value_at
from boundkit.objects.calculus.setting import RewriteSite
from boundkit.objects.naming import Scope
from boundkit.objects.nodes import Node, Symbol, node, number
from boundkit.prover.engine import Prover
from boundkit.prover.forms import simplified
from boundkit.prover.samples import sample

Terms = dict[str, Node]
Proposal = tuple[str, Terms]  # a rule, and the terms that it is given
DOMAINS = {"sum": "range", "product": "range", "integral": "between"}
SIMPLE = (1, 2, 5, 10)


class Workplace:
    def __init__(self, prover: Prover, setting: RewriteSite) -> None:
        self.prover, self.setting = prover, setting

    def goal(self, term: Term = ZERO, given: Iterable[Prop] = ()) -> Goal:
        return Goal(self.setting.conditions.union(given), defined(term))

    def node(self, term: Term, scope: Scope | None = None) -> Node:
        """A kernel's term in the claim's own letters."""
        names = {name.name: atom for atom, name in self.setting.naming.names.items()}
        names |= {name.name: symbol() for symbol, (name, _) in (scope or {}).items()}
        return _as_node(term, names)

    def simplified(self, term: Term, given: Iterable[Prop] = ()) -> Term:
        if (value := rational(term)) is not None:
            return num(value)
        shorter = simplified(self.prover, self.goal(term, given), term)
        return shorter if shorter.size <= term.size else term

    def parameters(self, *terms: Term, without: Term) -> list[dict[str, Term]]:
        """A few points that meet the facts, with moderate values for the terms' parameters."""
        names = frozenset().union(*(term.free for term in terms)) - {without.name}
        if not names:
            return [{}]
        total = sum(map(var, sorted(names)), ZERO)
        columns = sample(self.goal(total)).point
        rows = list(zip(*(columns[name].tolist() for name in sorted(names)), strict=True))
        rows.sort(key=lambda row: max(abs(math.log(abs(x) or 1e-9)) for x in row))
        chosen = list(dict.fromkeys(rows))[:12:3]
        return [
            dict(zip(sorted(names), (num(Fraction(x)) for x in row), strict=True)) for row in chosen
        ]


def _as_node(term: Term, names: Mapping[str, Node]) -> Node:
    if term.op == "num":
        return number(term.value)
    if term.op == "var":
        return names[term.name]
    if term.op not in BINDERS:
        return node(term.op, *(_as_node(arg, names) for arg in term.args))
    body, index, low, high = term.args
    k = Symbol(f"_{index.name}")()
    limits = node(DOMAINS[term.op], _as_node(low, names), _as_node(high, names))
    return node(term.op, _as_node(body, {**names, index.name: k}), k, limits)


def estimate(term: Term, point: Mapping[str, Term]) -> float:
    """The term's value in doubles, or NaN."""
    value = value_at(term, {name: point[name] for name in term.free}, 12)
    return math.nan if value is None else float(value)
