"""Roots of odd degree in a claim about objects; `notation.odd_roots` has those of scalars."""

from __future__ import annotations

from collections.abc import Collection

from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.members import replaced
from boundkit.notation.odd_roots import MAX_ROOTS
from boundkit.objects.nodes import Node, Sequent, Symbol, node, rebuilt, subterms
from boundkit.objects.sorts import BINDER_RULES

_POSITIVE = ("e", "pi", "oo", "exp")
_NEVER_NEGATIVE = (*_POSITIVE, "abs", "sqrt", "norm", "frobenius", "probability", "variance")
_KEEPING_THE_SIGN = ("add", "mul", "div", "max", "min")
_OF_THE_FIRST = ("pow", "sum", "product", "expectation", "factorial")


def root(radicand: Node, degree: Node) -> Node:
    if _is_odd(degree) and not _looks_nonnegative(radicand, ()):
        if sum(term.op == "sign" for term in subterms(radicand)) > MAX_ROOTS:
            raise Unreadable(f"an odd root has more than {MAX_ROOTS} others within it")
        return node("sign", radicand) * node("abs", radicand) ** (1 / degree)
    return radicand ** (1 / degree)


def _is_odd(degree: Node) -> bool:
    return degree.op == "number" and degree.value % 2 == 1 and degree.value > 1


def with_plain_roots(sequent: Sequent) -> Sequent:
    """The claim with each odd root as a power, where its radicand is surely not negative.

    Only bounds on plain variables count. One on a value of a function, or under a quantifier or a
    condition, does not hold everywhere.
    """
    orders = (h for h in sequent.hypotheses if h.op in ("<", "<=", ">", ">="))
    bounds = [h.args if h.op[0] == ">" else h.args[::-1] for h in orders]
    parts = list(subterms(*sequent.conclusions, *sequent.hypotheses))
    signed = {
        x.symbol
        for x, low in bounds
        if x.op == "symbol" and not x.args and _looks_nonnegative(low, ())
    }
    indices = [(t.args[1].symbol, t.args[2]) for t in parts if t.op in BINDER_RULES]
    loose = {index for index, within in indices if not _is_a_nonnegative_range(within, signed)}
    signed = signed.union(index for index, _ in indices if index not in sequent.free) - loose
    done: dict[Node, Node] = {}
    for part in parts:
        done[part] = term = rebuilt(part, tuple(done[arg] for arg in part.args))
        if term.op == "mul" and [factor.op for factor in term.args] == ["sign", "pow"]:
            (radicand,), (size, power) = (factor.args for factor in term.args)
            if size == node("abs", radicand) and _looks_nonnegative(radicand, signed):
                done[part] = radicand**power
    return replaced(sequent, done)


def _is_a_nonnegative_range(within: Node, signed: Collection[Symbol]) -> bool:
    """Whether no member is negative. An integral's ends may be in either order, so both count."""
    ends = {"range": within.args[:1], "between": within.args}.get(within.op, ())
    return bool(ends) and all(_looks_nonnegative(end, signed) for end in ends)


def _looks_nonnegative(term: Node, signed: Collection[Symbol]) -> bool:
    if term.op == "number":
        return term.value >= 0
    if term.op == "symbol":
        return term.symbol in signed
    if term.op == "pow" and term.args[1].op == "number" and term.args[1].value % 2 == 0:
        return True
    if term.op in _KEEPING_THE_SIGN + _OF_THE_FIRST:
        parts = term.args[:1] if term.op in _OF_THE_FIRST else term.args
        return all(_looks_nonnegative(part, signed) for part in parts)
    return term.op in _NEVER_NEGATIVE
