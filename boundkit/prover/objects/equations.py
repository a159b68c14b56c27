"""Which equations and signs normal forms are given, and which way round an equation is applied."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from boundkit.objects.binding import equal
from boundkit.objects.nodes import Node, subterms
from boundkit.objects.normal import ObjectAlgebra, algebra_for
from boundkit.objects.normal.algebra import gap
from boundkit.objects.normal.polynomials import as_node, is_compound, rank, scaled, word_node
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import UNUSABLE, Established, ProofContext
from boundkit.prover.objects.matching import ground_terms

MAX_SIGNED = 4  # the monomials of an inequality that is kept as the sign of a polynomial


def opens_laws(statement: Node) -> bool:
    """Whether it is the kind of guard that a normal form asks about."""
    if statement.op not in ("<", "<=", ">", ">="):
        return statement.op in ("integer", "measurable")
    try:
        return len(algebra_for(()).form(gap(statement)[1])) <= MAX_SIGNED
    except UNUSABLE:
        return False


def left_side(statement: Node) -> Node:
    return left_side(statement.args[0]) if statement.op == "surely" else statement.args[0]


def _can_replace(algebra: ObjectAlgebra, old: Node, new: Node) -> bool:
    key = algebra.replaceable(old) if old.op != "number" else None
    if key is None:
        return False
    parts = set(subterms(algebra.normal(new)))
    if not isinstance(key, Node):
        return word_node(key) not in parts and new.size < old.size
    # Replacing such an atom would cut it off from the square that it stands for.
    expands = key.op in ("abs", "frobenius") or (key.op == "norm" and is_compound(key.args[0]))
    return key not in parts and not expands


def _solved(algebra: ObjectAlgebra, difference: Node) -> Node | None:
    """An equation between vectors or matrices, solved for its longest word."""
    form = algebra.form(difference)
    for monomial in sorted((m for m in form if not m[0] and m[1]), key=rank, reverse=True):
        rest = scaled({m: c for m, c in form.items() if m != monomial}, -1 / form[monomial])
        old, new = word_node(monomial[1]), as_node(rest, difference.sort)
        longest = all(len(word) <= len(monomial[1]) for _, word in rest)
        if old not in set(subterms(new)) and (longest or len(monomial[1]) == 1):
            return equal(old, new)
    return None


def oriented(
    context: ProofContext, fact: Established, earlier: Sequence[Established]
) -> Established | None:
    """An equation as one that replaces an atom or a word by something without it."""
    algebra = algebra_for(tuple(equation.statement for equation in earlier))
    left, right = fact.statement.args
    if left.sort.linear and not algebra.form(left - right):
        return None
    if any(t.op in ("min", "max") for t in ground_terms(right)):
        return None  # its bounds are of more use than its cases
    if _can_replace(algebra, left, right):
        return fact
    names_a_value = right.sort == REAL and right.is_variable
    if not names_a_value and _can_replace(algebra, right, left):
        statement, given = equal(right, left), []
    elif left.sort.kind in ("vector", "matrix") and (solved := _solved(algebra, left - right)):
        statement, given = solved, list(earlier)
    else:
        return None
    made = Established(statement, partial(context.follows, statement, [fact], given))
    made.local = fact.local or any(equation.local for equation in given)
    return made
