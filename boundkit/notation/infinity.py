"""Where `oo` may stand: as a limit of a binder, and as the open end of a range, as in `x < oo`."""

from __future__ import annotations

from boundkit.errors import InputError
from boundkit.kernel.claims import Chain
from boundkit.kernel.terms import BINDERS, INFINITIES, MINUS_OO, OO, Term, subterms

_MISPLACED = (
    "infinity is not a number; it can only be a limit of a sum, product or integral, "
    "or the open end of a range"
)


def finite(term: Term) -> Term:
    """`term`, if infinity occurs in it only as a binder's limit."""
    if term in INFINITIES:
        raise InputError(_MISPLACED)
    if not term.args:
        return term
    parts = list(subterms(term, bodies=True))
    if OO not in parts:
        return term
    for part in parts:
        operands = part.args[:2] if part.op in BINDERS else part.args
        if part is not MINUS_OO and any(operand in INFINITIES for operand in operands):
            raise InputError(_MISPLACED)
    return term


def bounded(condition: Chain) -> tuple[Chain, ...]:
    """A condition without its ends such as `x < oo`, which every real number meets."""
    terms, relations = list(condition.terms), list(condition.relations)
    if relations and terms[0] is {"<": MINUS_OO, ">": OO}.get(relations[0][0]):
        del terms[0], relations[0]
    if relations and terms[-1] is {"<": OO, ">": MINUS_OO}.get(relations[-1][0]):
        del terms[-1], relations[-1]
    for term in terms:
        finite(term)
    if relations:
        return (Chain(tuple(terms), tuple(relations)),)
    # `log(x) < oo` still says that log(x) is defined.
    return () if terms[0].op == "var" else (Chain((terms[0], terms[0]), ("=",)),)
