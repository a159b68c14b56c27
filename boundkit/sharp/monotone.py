"""What holds for all values of the constant at once: monotonicity, and that no value works."""

from __future__ import annotations

from collections.abc import Iterator

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import INFINITIES, OO, Term, app, fresh, num, var
from boundkit.result import Result
from boundkit.sharp.budget import Budget
from boundkit.sharp.extreme import Extreme
from boundkit.sharp.family import Family, negated

FAR = 100  # the path of counterexamples starts where the constant is this large


def monotonicity(family: Family, direction: int, limit: Term | None = None) -> list[Claim]:
    """Claims which together say: if a value works, so does each further on in `direction`.

    It may be said only of values up to `limit`: a failure there is then one at all before it.

    A point admitted for the further value is admitted for the first, where the relation holds;
    and if a link holds there for the first value, it does for the further one.
    """
    name = family.constant
    first, further = var(name), fresh(name, set(family.claim.variables))
    moved = {name: further}
    sign = "<" if direction > 0 else ">"
    order = (
        Chain((first, further, limit), (sign, f"{sign}="))
        if limit
        else Chain((first, further), (sign,))
    )
    given = (order, *family.domain, *(c.substitute(moved) for c in family.claim.conditions))
    integers = family.claim.integers + (further.name,) * family.integer
    conditions = [link for chain in family.conditions for link in chain.links]
    return [
        *(Claim(link, given, integers) for link in conditions if name in link.free),
        *(
            Claim(link.substitute(moved), (*given, link), integers)
            for link in family.claim.relation.links
            if name in link.free
        ),
    ]


def escapes(family: Family, direction: int, extreme: Extreme) -> Iterator[list[Claim]]:
    """Sets of claims, each of which says that a path of counterexamples outruns the constant."""
    constant = var(family.constant)
    size = constant if direction > 0 else -constant
    far = Chain((size, num(FAR)), (">=",))
    if family.domain and not family.allows(direction * num(FAR).value):
        size = 1 / constant  # as in A >= C*B with C > 0
        far = Chain((num(0), constant, 1 / num(FAR)), ("<", "<="))
    integers = (family.constant,) * family.integer
    for rate in (size, size**4, app("exp", size**2)):
        path = dict(extreme.point)
        for name, limit in extreme.limits.items():
            speed = app("ceil", rate) if name in family.integers and not family.integer else rate
            if limit in INFINITIES:
                path[name] = speed if limit is OO else -speed
            else:
                path[name] = limit - 1 / speed if name in extreme.from_below else limit + 1 / speed
        conditions = [chain.substitute(path) for chain in family.conditions]
        for link in family.claim.relation.links:
            chains = [negated(link).substitute(path), *conditions]
            yield [Claim(chain, (far, *family.domain), integers) for chain in chains]


def all_proved(claims: list[Claim], budget: Budget, seconds: float) -> tuple[Result, ...]:
    """A proof of every claim, or nothing."""
    proofs = []
    for claim in claims:
        proofs.append(budget.decide(claim, seconds))
        if proofs[-1].verdict != "proved":
            return ()
    return tuple(proofs)
