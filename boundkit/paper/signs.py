"""The unknown quantities whose signs a paper may leave unsaid: parameters, step sizes, and what
a link divides by or takes a logarithm of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from boundkit.kernel.errors import Rejected
from boundkit.notation.meaning.reading import is_atom
from boundkit.objects.binding import is_random
from boundkit.objects.domains import conditions
from boundkit.objects.nodes import RELATIONS, ZERO, Node, Sequent, node, subterms
from boundkit.objects.premises import core
from boundkit.objects.sorts import BINDER_RULES, REAL

# By custom, the members of these sequences are positive.
_STEP_SIZES = frozenset(["eta", "alpha", "gamma", "epsilon", "varepsilon", "sigma", "tau", "rho"])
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
    """That each such quantity of the link, other than a plain letter, is positive."""
    (link,) = sequent.conclusions
    symbols = {factor.symbol for term in _restricted(link) for factor in _factors(term)}
    symbols |= {s for s in link.free if s.name in _STEP_SIZES and s.arguments == (REAL,)}
    given = ["hypothesis" if role == "understood" else role for role in roles]
    stated = _bounded([core(premise) for premise in sequent.hypotheses], given)
    symbols -= {term.symbol for term in stated if term.op == "symbol"}
    found = dict.fromkeys(
        sign
        for term, sign in _signs(link)
        if term.symbol in symbols and term.args and not (is_atom(term.symbol) or is_random(term))
    )
    return tuple(found) if len(found) <= MAX_QUANTITIES else ()


def _restricted(link: Node) -> list[Node]:
    """The terms that must have a sign, or not be 0, for the link to be defined."""
    with suppress(Rejected):
        cores = (core(condition) for condition in conditions(link))
        return [c.args[0] for c in cores if c.op in RELATIONS and c.args[1] is ZERO]
    return []


def _factors(term: Node) -> Iterator[Node]:
    if term.op == "symbol" and term.sort == REAL:
        yield term
    elif term.op in ("mul", "div", "sqrt", "pow"):
        for part in term.args[:1] if term.op == "pow" else term.args:
            yield from _factors(part)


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
        if role in ("definition", "let"):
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
