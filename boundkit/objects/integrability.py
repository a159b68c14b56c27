"""The expectations that a proof takes to exist, in words: the claim's, and any of its own."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from boundkit.kernel.errors import Rejected
from boundkit.objects.binding import is_random
from boundkit.objects.nodes import Node, Sequent, subterms
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.polynomials import as_node
from boundkit.objects.tidying import with_readable_indices

OF_THE_CLAIM = "each expectation in the claim exists, term by term"
_EXPECTATIONS = ("expectation", "expectation_given", "variance", "covariance")


def _is_bounded(term: Node) -> bool:
    simple = term.op in ("add", "sub", "mul", "neg") and all(map(_is_bounded, term.args))
    return simple or term.op == "indicator" or not is_random(term)


def _may_diverge(term: Node) -> bool:
    averaged = term.args if term.op == "covariance" else term.args[:1]
    return term.op == "average" or (
        term.op in _EXPECTATIONS and not all(map(_is_bounded, averaged))
    )


def _terms(statements: Iterable[Node]) -> Iterator[Node]:
    """The expectations that may diverge, and those of which each is a linear combination."""
    for whole in filter(_may_diverge, subterms(*statements)):
        try:
            algebra = algebra_for(())
            with algebra.noting():
                expanded = as_node(algebra.form(whole), whole.sort)
        except Rejected:
            expanded = whole
        yield from filter(_may_diverge, subterms(expanded))


def _kind(term: Node) -> Hashable:
    """The same for terms that differ only in their indices, and so for E(X_i) and E(X_1)."""
    if term.op == "symbol":
        if term.is_variable and not term.symbol.random:
            return term.sort.kind
        return term.symbol, *(_kind(arg) for arg in term.args if is_random(arg))
    return term.op, term.leaf, *map(_kind, term.args)


def taken_to_exist(sequent: Sequent, shown: Iterable[Node]) -> list[str]:
    """`shown` has the conclusions of the steps."""
    used = {_kind(term.args[0]): term for term in _terms(shown)}
    if not used:
        return []
    written = {_kind(term.args[0]) for term in _terms((*sequent.conclusions, *sequent.hypotheses))}
    own = [
        f"{with_readable_indices(term)} exists"
        for kind, term in used.items()
        if kind not in written
    ]
    return [OF_THE_CLAIM, *own] if written else own
