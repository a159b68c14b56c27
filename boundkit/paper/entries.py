"""A vector and its entries in one link, as in ‖z‖² = Σ_j z_j², where no dimension is declared.

If a link has the vector z and the number z_j, and j runs over a range that is not stated, then z_j
is the j-th entry of z, and j runs over all the entries. A stated end may fall short of the
dimension, as that of a partial sum does, and so it ties nothing.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from boundkit.notation.meaning.members import replacement
from boundkit.objects import sorts
from boundkit.objects.nodes import Node, Sequent, Symbol, fresh, node, rebuilt, subterms, variable
from boundkit.objects.sorts import BINDER_RULES, REAL, IllSorted

_DIMENSION = Symbol("dim", REAL)


def untied(link: Node) -> Iterator[tuple[Symbol, Symbol]]:
    """Each array, with the numbers that are written as its entries, but were not read as such."""
    symbols = dict.fromkeys(term.symbol for term in subterms(link) if term.op == "symbol")
    for whole in (symbol for symbol in symbols if symbol.sort.sizes):
        indices = (*whole.arguments, *(REAL for _ in whole.sort.sizes))
        for part in symbols:
            if (part.name, part.sort, part.arguments) == (whole.name, REAL, indices):
                yield whole, part


def with_entries(sequent: Sequent) -> dict[Node, Node]:
    """What each term of the claim becomes."""
    (link,) = sequent.conclusions
    ranges = {
        (whole, part): unstated
        for whole, part in untied(link)
        if whole.sort.kind == "vector" and whole.random >= part.random
        if (unstated := _unstated_range(link, part)) is not None
    }
    sizes = {whole.sort.sizes[0] for whole, _ in ranges} - {None}
    if len(set(ranges.values())) != 1 or len(sizes) > 1:
        return replacement(sequent, {})
    size = next(iter(sizes), None) or fresh(_DIMENSION, sequent.free)()
    vectors = {
        symbol: replace(pair[0], sort=sorts.vector(size)) for pair in ranges for symbol in pair
    }
    done = dict.fromkeys(ranges.values(), node("range", 1, size))
    try:
        for term in subterms(link, *sequent.hypotheses):
            args = tuple(done[arg] for arg in term.args)
            if term.op != "symbol" or (vector := vectors.get(term.symbol)) is None:
                done.setdefault(term, rebuilt(term, args))
            elif term.sort == REAL:
                done[term] = node("entry", vector(*args[:-1]), args[-1])
            else:
                done[term] = vector(*args)
    except IllSorted:  # it stands beside a vector of another size
        return replacement(sequent, {})
    return done


def _unstated_range(link: Node, part: Symbol) -> Node | None:
    """The range of the last index, if that is one bound letter, and its range is not stated."""
    terms = list(subterms(link))
    indices = {term.args[-1] for term in terms if term.op == "symbol" and term.symbol == part}
    if len(indices) != 1 or not (index := indices.pop()).is_variable or index.symbol in link.free:
        return None
    unstated = variable(f"range_of_{index.symbol.name}", sorts.set_of(REAL))
    binders = (term for term in terms if term.op in BINDER_RULES and term.args[1] is index)
    return unstated if all(binder.args[2] is unstated for binder in binders) else None
