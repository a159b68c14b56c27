"""What holds for all values of the constant at once: monotonicity, and that no value works."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import takewhile

from boundkit.api.result import Result
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import INFINITIES, OO, Term, app, fresh, substitute, var
from boundkit.numeric.points.region import sign_of
from boundkit.sharp.budget import Budget
from boundkit.sharp.extreme import Extreme
from boundkit.sharp.family import Family, negated, number

SHARE = 1.5  # seconds for each claim
FAR = 100  # the path of counterexamples starts where the constant is this large


def monotonicity(family: Family, direction: int) -> Iterator[list[Claim]]:
    """Sets of claims, each of which says: if a value works, so does any further in `direction`.

    A point admitted for the further value is admitted for the first, where the relation holds. In
    the first set, the further value can only increase each link's slack; in the second, a link
    that holds for the first value holds for it too.
    """
    name = family.constant
    further = fresh(name, set(family.claim.variables))
    moved = {name: further}
    order = Chain((var(name), further), ("<" if direction > 0 else ">",))
    given = (order, *family.domain, *(c.substitute(moved) for c in family.claim.conditions))
    integers = family.claim.integers + family.if_integer(further.name)
    conditions = (link for chain in family.conditions for link in chain.links)
    admitted = [Claim(link, given, integers) for link in conditions if name in link.free]
    links = [link for link in family.claim.relation.links if name in link.free]
    if links and not any(link.relations[0] in ("=", "!=") for link in links):
        slacks = [_dependent(sign_of(link).term, name) for link in links]
        rises = [Chain((slack, substitute(slack, moved)), ("<=",)) for slack in slacks]
        yield admitted + [Claim(rise, given, integers) for rise in rises]
    yield admitted + [Claim(link.substitute(moved), (*given, link), integers) for link in links]


def _dependent(term: Term, name: str) -> Term:
    """A sum without its summands that are free of `name`."""
    if term.op in ("add", "sub"):
        left, right = term.args
        if name not in right.free:
            return _dependent(left, name)
        if name not in left.free:
            return _dependent(right, name) if term.op == "add" else -_dependent(right, name)
    return term


def one_counterexample(
    family: Family, direction: int, value: Term, point: Mapping[str, Term]
) -> list[Claim]:
    """Claims which say that the point, a counterexample for `value`, is one for all before it."""
    constant, integers = var(family.constant), family.if_integer(family.constant)
    before = Chain((constant, value), ("<=" if direction > 0 else ">=",))
    conditions = (link.substitute(point) for chain in family.conditions for link in chain.links)
    claims = [Claim(link, (before, *family.domain), integers) for link in conditions if link.free]
    if family.constant in family.claim.relation.free:
        holds = family.claim.relation.substitute(point)
        claims.append(Claim(negated(before), (holds, *family.domain), integers))
    return claims


def escapes(family: Family, direction: int, value: Term, extreme: Extreme) -> Iterator[list[Claim]]:
    """Sets of claims, each of which says that a path of counterexamples outruns the constant.

    Each covers all values from some one on, so with monotonicity it leaves no value that works.
    """
    constant, sign = var(family.constant), ">=" if direction > 0 else "<="
    size, start = constant if direction > 0 else -constant, number(direction * FAR)
    if not family.allows(Fraction(direction * FAR)):  # as in A >= C*B with C > 0
        size, start = 1 / constant, value
    given = (Chain((constant, start), (sign,)), *family.domain)
    integers = family.if_integer(family.constant)
    for rate in (size, size**4, app("exp", size**2), None):
        path = dict(extreme.point)
        if rate:
            for name, limit in extreme.limits.items():
                whole, below = name in family.integers, name in extreme.from_below
                path[name] = on_the_way(limit, rate, whole, below)
        conditions = [chain.substitute(path) for chain in family.conditions]
        for link in family.claim.relation.links:
            chains = [negated(link).substitute(path), *conditions]
            yield [Claim(chain, given, integers) for chain in chains]


def on_the_way(limit: Term, rate: Term, integer: bool, from_below: bool) -> Term:
    """A term that tends to the limit as the rate grows."""
    if limit in INFINITIES:
        place = rate if limit is OO else -rate
    else:
        place = limit - 1 / rate if from_below else limit + 1 / rate
    return app("ceil", place) if integer else place


def first_proved(sets: Iterable[list[Claim]], budget: Budget) -> tuple[Result, ...]:
    """The proofs of the first set whose claims are all proved, or nothing."""
    for claims in sets:
        results = (budget.decide(claim, SHARE) for claim in claims)
        proofs = tuple(takewhile(lambda result: result.verdict == "proved", results))
        if len(proofs) == len(claims):
            return proofs
    return ()
