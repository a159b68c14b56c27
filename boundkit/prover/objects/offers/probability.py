"""Indicators, the union bound, tails and independence."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import islice

from flint import fmpq

from boundkit.objects.binding import INFINITIES, at, bind, equal, is_determined, is_random
from boundkit.objects.nodes import OO, ZERO, Node, everything, node, subterms
from boundkit.objects.normal.polynomials import as_node, word_of
from boundkit.objects.normal.totals import linear_places
from boundkit.objects.sorts import REAL, TRUTH
from boundkit.prover.objects.context import UNUSABLE, Established
from boundkit.prover.objects.matching import ground_terms, replaced
from boundkit.prover.objects.offers.lifting import as_one_total
from boundkit.prover.objects.offers.sums_over_ranges import as_products
from boundkit.prover.objects.space import Space, atoms_of

MAX_MEANS = 12


def events(space: Space) -> None:
    for term in space.having("indicator"):
        space.offer("square", 1 - term)
        if (event := term.args[0]).op == ">=":
            space.offer("indicator_sign", event.args[0] - event.args[1])
    for term in space.having("probability"):
        (event,) = term.args
        if event.op in ("forall", "not"):
            event = space.algebra.normal(node("not", event) if event.op == "forall" else event)
        if event.op == "exists":
            space.offer("union_bound", event)
    for total in space.having("sum"):
        for chance, _ in islice(linear_places(total.args[0], ("probability",)), 1):
            _offer_union(space, node("exists", chance.args[0], *total.args[1:]))
    means = [t.args[0] for t in space.having("expectation") if t.sort == REAL][:2]
    sides = [side for side in space.goal.args if side.op == "mul"] if space.goal and means else []
    for bound in (
        *space.having("integral", "sum"),
        *(t for s in sides for t in as_one_total(space, s)),
    ):
        if bound.op in ("integral", "sum") and bound.args[2].args[-1:] == (OO,):
            for y in means:
                _offer_tails(space, y, bound)


def _offer_union(space: Space, union: Node) -> None:
    """A sum of chances bounds that of any event which implies one of theirs."""
    others = [t.args[0] for t in ground_terms(*space.seeds) if t.op == "probability"]
    for event in others[:2]:
        space.offer("union_bound", union)
        sides = (node("expectation", node("indicator", e)) for e in (event, union))
        space.offer("comparison", *sides, depth=space.depth)


def towers(space: Space) -> None:
    """E[X] is E[E[X | G]], for each G of which a fact speaks."""
    given = [t.args[1] for t in space.having("expectation_given") if t.args[1].sort != TRUTH]
    atoms = (atom for form in space.forms() for atom in atoms_of(form)) if given else ()
    means = [t for t in dict.fromkeys(atoms) if t.op == "expectation"]
    for condition in list(dict.fromkeys(given))[:2]:
        for mean in means[:MAX_MEANS]:
            if space.is_new("tower", mean, condition):
                twice = node("expectation", node("expectation_given", mean.args[0], condition))
                space.add(
                    Established(same := equal(mean, twice), partial(space.linear, same, [], []))
                )


def conditional_squares(space: Space) -> None:
    """The tower rule leaves no square in the normal form of E[E[X | G]^2], which is >= 0."""
    for term in subterms(*space.seeds):
        if term.op == "expectation_given" and term.free <= space.context.names:
            if term.sort.kind != "matrix" and term.args[1].sort != TRUTH:
                square = (term if term.sort == REAL else node("norm", term)) ** 2
                space.offer("comparison", node("expectation", ZERO), node("expectation", square))


def markov(space: Space) -> None:
    """P(a >= b) is at most E[a]/b, and E[a^2]/b^2."""
    for term in space.having("probability"):
        event = term.args[0]
        if event.op in ("<", "<=", ">", ">=") and space.having("expectation", "variance"):
            large, small = event.args[:: 1 if event.op[0] == ">" else -1]
            if is_random(large) and not is_random(small):
                chance = node("expectation", node("indicator", event))
                for bound in (large / small, large**2 / small**2):
                    space.offer("comparison", chance, node("expectation", bound), depth=space.depth)


def _offer_tails(space: Space, y: Node, bound: Node) -> None:
    if bound.op == "integral":
        space.offer("tail_integral", y, bound)
        space.offer("layer_cake", y)
        return
    for width in [t for t in subterms(bound.args[0]) if t.is_variable and t.symbol in bound.free]:
        space.offer("tail_slices", y, width, bound)


def _factors(space: Space, body: Node, source: Node) -> tuple[Node, Node] | None:
    """The body as a product of what the source determines and of the rest."""
    ((powers, word), _), *others = space.algebra.form(body).items()
    if others or word:
        return None
    if len(powers) == 1 and powers[0][0].op == "inner" and powers[0][1] == 1:
        x, y = powers[0][0].args
        return (x, y) if is_random(x) and is_random(word_of(y)[-1]) else None
    mine = tuple(item for item in powers if is_determined(item[0], [source]))
    theirs = tuple(item for item in powers if item not in mine)
    return (
        (as_node({(mine, ()): fmpq(1)}), as_node({(theirs, ()): fmpq(1)}))
        if mine and theirs
        else None
    )


def independence(space: Space) -> None:
    means = [t.args[0] for t in space.having("expectation") if t.sort == REAL][:MAX_MEANS]
    for fact in space.stated("independent_family"):
        with suppress(*UNUSABLE):
            _offer_family(space, fact.statement, means)
    for fact in space.stated("independent"):
        for body in means:
            for source in fact.statement.args:
                with suppress(*UNUSABLE, ValueError):
                    if pair := _factors(space, body, source):
                        space.offer("independent_product", fact.statement, *pair)
    for fact in space.stated("identically_distributed"):
        with suppress(*UNUSABLE):
            _offer_same(space, fact.statement)


def _indices(family: Node, term: Node) -> list[Node]:
    """The indices of the family's members that a term mentions, outside its own binders."""
    head = family.args[0]
    members = [t for t in subterms(term) if t.leaf == head.leaf and t.op == "symbol" and t.args]
    return list(dict.fromkeys(t.args[-1] for t in members if t.free <= term.free))


def _offer_family(space: Space, fact: Node, means: list[Node]) -> None:
    (family,) = fact.args
    for body in means:
        if len(indices := _indices(family, body)) == 2:
            space.establish("independent_pair", fact, *indices)
        if body.op == "product":
            space.offer("independent_factors", fact, body)
        if body.op == "exp":
            for factors in as_products(space, body):
                space.offer("independent_factors", fact, factors)
                space.offer("same_terms", node("expectation", body), node("expectation", factors))
    squared = [t.args[0] for t in space.having("variance")]
    for part in subterms(*(t.args[0] for t in space.having("expectation"))):
        if part.op == "pow":
            squared.append(
                part.args[0].args[0] if part.args[0].op in ("norm", "abs") else part.args[0]
            )
    for term in dict.fromkeys(squared):
        if term.free <= space.context.names:
            written = space.algebra.normal(term) if term.op == "symbol" else term
            for whole in subterms(written):
                if whole.op == "sum" and is_random(whole) and whole.free <= written.free:
                    space.offer("independent_terms", fact, whole)


def _offer_same(space: Space, fact: Node) -> None:
    """Each mean of one member is that of the first."""
    (family,) = fact.args
    domain = family.args[2]
    first = domain.args[0] if domain.op == "range" and domain.args[0] not in INFINITIES else None
    for mean in space.having("expectation")[:MAX_MEANS]:
        indices = _indices(family, mean.args[0])
        if first is not None and len(indices) == 1 and indices[0] is not first:
            member = at(family, indices[0])
            function = bind(
                "mapping", everything(member.sort), partial(replaced, mean.args[0], member)
            )
            space.offer("same_distribution", fact, function, indices[0], first)
