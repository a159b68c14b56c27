"""Conditions so mild that a paper may leave them unsaid, such as that a step is positive."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from boundkit.objects.nodes import RELATIONS, Node, node, subterms
from boundkit.objects.premises import core
from boundkit.paper.signs import is_plain
from boundkit.refute.models import ModelSample

# By custom these letters count something, and those are small. No paper has n <= 1 or ε >= 2,
# and hardly one has L <= 1.
COUNTS = frozenset(["n", "m", "k", "N", "M", "K", "T", "d", "t", "i", "j"])
_NEVER_REAL = frozenset(["n", "m", "k", "N", "i", "j"])
SMALL = frozenset(
    ["delta", "epsilon", "varepsilon", "alpha", "beta", "gamma", "eta", "theta", "rho", "p", "q"]
)
LEAST_WITNESSES = 4  # samples that must meet a condition before it seems to rescue anything
MAX_RESCUES = 2


def _root(parameter: Node) -> str:
    return parameter.symbol.name.split("_")[0]


def positive(parameters: Sequence[Node]) -> list[Node]:
    return [node(">", parameter, 0) for parameter in parameters]


def is_implied(sign: Node, premises: Sequence[Node]) -> bool:
    """As n > 0 is, where n ends a sum from 1."""
    return sign.op == ">" and node(">=", sign.args[0], 1) in premises


def customary(parameters: Sequence[Node]) -> Iterator[list[Node]]:
    """The ranges that the letters have by custom, on top of being positive."""
    counts = [p for p in parameters if _root(p) in COUNTS]
    small = [p for p in parameters if _root(p) in SMALL]
    whole = [node("integer", p) for p in counts]
    if counts or small:
        for least, sign in ((1, "<="), (2, "<")):
            yield [
                *(node(">=", p, least) for p in counts),
                *whole,
                *(node(sign, p, 1) for p in small),
            ]


def integers(link: Node, premises: Sequence[Node]) -> list[Node]:
    """That each n or k is an integer, which a paper may leave unsaid even beside a range."""
    letters = (term for term in subterms(link) if is_plain(term) and term.symbol in link.free)
    whole = (node("integer", letter) for letter in letters if _root(letter) in _NEVER_REAL)
    return [condition for condition in whole if condition not in premises]


def rescues(models: ModelSample, link: Node, parameters: Sequence[Node]) -> Iterator[list[Node]]:
    """One or two conditions, at odds with no custom, under which no model fails the link."""
    holds = models.values(link) == 1
    options = []
    for parameter in parameters:
        values = models.values(parameter)
        root = _root(parameter) if parameter.is_variable else ""
        if root not in COUNTS and not root[:1].isupper():
            options.append((node("<=", parameter, 1), values <= 1))
        if root not in SMALL:
            options += [(node(">=", parameter, least), values >= least) for least in (1, 2)]
    for count in range(1, MAX_RESCUES + 1):
        for chosen in itertools.combinations(options, count):
            conditions, masks = zip(*chosen, strict=True)
            met = np.logical_and.reduce(masks)
            distinct = len({condition.args[0] for condition in conditions}) == count
            if distinct and met.sum() >= LEAST_WITNESSES and holds[met].all():
                yield list(conditions)


def may_be_offered(conditions: Sequence[Node], link: Node) -> bool:
    """Whether the conditions could not hide a slip, or stand for a premise that was not read.

    To bound a constant such as L by 1 would excuse a lost factor. Bounds in opposite
    directions only put two letters in order.
    """
    roots = {_root(condition.args[0]) for condition in conditions}
    if any(root not in COUNTS and root[:1].isupper() for root in roots) or roots & {"e", "pi"}:
        return False
    alike = Counter(_root(t) for t in subterms(link) if t.is_variable)
    bounds = [condition for condition in conditions if condition.op != "integer"]
    unusual = [bound for bound in bounds if not _is_customary(bound)]
    is_apart = link.op in RELATIONS and link.args[0].free.isdisjoint(link.args[1].free)
    signs = {bound.op[0] for bound in (bounds if unusual and is_apart else unusual)}
    return len(signs) < 2 and not any(alike[root] > 1 for root in roots - COUNTS - SMALL)


def _is_customary(condition: Node) -> bool:
    return _root(condition.args[0]) in COUNTS | SMALL


def is_denominator(condition: Node) -> bool:
    """Whether a condition for a link to be defined says only that something is not 0."""
    return core(condition).op == "!="


def is_alone(term: Node, link: Node) -> bool:
    """Whether it is a whole side and no more, so that to bound it is to restate the link."""
    return term in link.args and sum(term in subterms(side) for side in link.args) == 1


def restates(conditions: Sequence[Node], link: Node) -> bool:
    """Whether the link is itself only the range of a letter that the conditions bound."""
    return len(link.free) == 1 and any(is_alone(core(c).args[0], link) for c in conditions)


def needs_integers(link: Node) -> bool:
    """Whether it may hold at the integers and fail between them."""
    return any(t.op in ("floor", "ceil", "pow", "factorial", "binomial") for t in subterms(link))


def worded(conditions: Sequence[Node]) -> str:
    """In the plain notation, without those that others imply."""
    bounded = {c.args[0] for c in conditions if c.op == ">=" and c.args[1].op == "number"}
    needed = [c for c in conditions if not (c.op == ">" and c.args[0] in bounded)]
    return ", ".join(f"{c.args[0]} integer" if c.op == "integer" else str(core(c)) for c in needed)
