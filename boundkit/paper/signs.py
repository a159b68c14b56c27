"""The unknown quantities whose signs a paper may leave unsaid: parameters, step sizes, and what
a link divides by or takes a logarithm of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from boundkit.kernel.errors import Rejected
from boundkit.notation.meaning.reading import is_atom
from boundkit.objects.binding import is_random
from boundkit.objects.domains import conditions
from boundkit.objects.nodes import RELATIONS, ZERO, Node, Sequent, Symbol, node, subterms
from boundkit.objects.premises import core
from boundkit.objects.sorts import BINDER_RULES, REAL

# By custom, the members of these sequences are positive.
_STEP_SIZES = frozenset(["eta", "alpha", "gamma", "epsilon", "varepsilon", "sigma", "tau", "rho"])
_DEFINING = ("definition", "let")
MAX_QUANTITIES = 6


def is_plain(term: Node) -> bool:
    return (
        term.is_variable
        and term.sort == REAL
        and not term.symbol.random
        and not is_atom(term.symbol)
    )


def parameters(sequent: Sequent, roles: Sequence[str]) -> tuple[Node, ...]:
    """The plain letters of a link and its premises that no hypothesis bounds or defines."""
    bounded, free = _bounded(sequent.hypotheses, roles), sequent.free
    terms = subterms(*sequent.conclusions, *sequent.hypotheses)
    return tuple(t for t in terms if is_plain(t) and t.symbol in free and t not in bounded)


def customary_signs(sequent: Sequent, roles: Sequence[str]) -> tuple[Node, ...]:
    """That each such quantity of the link, other than a parameter, is positive.

    One that is defined or random counts only where the link needs its sign to have a value.
    """
    (link,) = sequent.conclusions
    restrictions = list(_restrictions(link))
    symbols = {factor.symbol for r in restrictions for factor in _factors(r.args[0])}
    symbols |= {s for s in link.free if s.name in _STEP_SIZES and s.arguments == (REAL,)}
    needed = {f.symbol for r in restrictions if r.op != "!=" for f in _factors(r.args[0])}
    cores = [core(premise) for premise in sequent.hypotheses]
    given = ["hypothesis" if role == "understood" else role for role in roles]
    supposed = ["claim" if role in _DEFINING else role for role in given]
    stated, ranged = (_symbols(_bounded(cores, each)) for each in (given, supposed))
    needed -= ranged

    def is_unsaid(term: Node) -> bool:
        if term.symbol in stated or is_random(term):
            return term.symbol in needed
        return term.symbol in symbols and bool(term.args)

    found = dict.fromkeys(
        sign for term, sign in _signs(link) if is_unsaid(term) and not is_atom(term.symbol)
    )
    return tuple(found) if len(found) <= MAX_QUANTITIES else ()


def _symbols(terms: Iterable[Node]) -> set[Symbol]:
    return {term.symbol for term in terms if term.op == "symbol"}


def _restrictions(link: Node) -> Iterator[Node]:
    """That a term has a sign, or is not 0, where the link is otherwise undefined."""
    with suppress(Rejected):
        for condition in map(core, conditions(link)):
            if condition.op == "or":  # a power has a value if its base is positive
                yield from (c for c in condition.args if c.op == ">" and c.args[0].is_variable)
            if condition.op in RELATIONS and condition.args[1] is ZERO:
                yield condition


def _factors(term: Node) -> Iterator[Node]:
    """The unknowns that make the term positive if they all are, but for those that are added."""
    if term.op == "symbol" and term.sort == REAL:
        yield term
    elif term.op in ("mul", "div", "sqrt", "min", "max"):
        for part in term.args:
            yield from _factors(part)
    elif term.op in ("pow", "product"):
        yield from _factors(term.args[0])


def _signs(term: Node) -> Iterator[tuple[Node, Node]]:
    """Each real unknown, with the statement that it is positive wherever the term takes it."""
    if term.op == "symbol":
        if term.sort == REAL:
            yield term, node(">", term, 0)
    elif term.op in BINDER_RULES:
        body, bound, domain = term.args
        for unknown, sign in _signs(body):
            if bound.symbol not in sign.free:
                yield unknown, sign
            elif unknown is not bound:
                yield unknown, node("forall", sign, bound, _closed(domain))
    else:
        for part in term.args:
            yield from _signs(part)


def _closed(domain: Node) -> Node:
    if domain.op != "between":
        return domain
    return node("closed_interval", node("min", *domain.args), node("max", *domain.args))


def _bounded(premises: Sequence[Node], roles: Sequence[str]) -> set[Node]:
    bounded: set[Node] = set()
    for premise, role in zip(premises, roles, strict=True):
        if role in ("claim", "understood") or premise.op not in RELATIONS:
            continue
        left, right = premise.args
        if role in _DEFINING:
            bounded.add(left)
        elif premise.op == "!=":
            continue
        elif not right.free or not left.free:
            lone, limit = (left, right) if left.free else (right, left)
            from_below = (premise.op[0] == ">") == (lone is left) or premise.op == "="
            if lone.op == "abs":
                bounded.update(lone.args)
            elif from_below or limit.op == "neg" or limit is ZERO:
                bounded.add(lone)
        elif premise.op != "=" and any(side.op == "neg" for side in premise.args):
            bounded.update(premise.args)
    return bounded
