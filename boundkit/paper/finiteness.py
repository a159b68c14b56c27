"""The quantities of a link that the paper allows to be infinite.

Proofs are about real numbers. So one that speaks of such a quantity shows the link only where the
quantity is finite, unless the link passes to the limit.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from boundkit.notation.expr import Expr, items, walk
from boundkit.notation.meaning.statements import links
from boundkit.notation.prose.infinities import is_infinity, stems_named
from boundkit.notation.tree import heads
from boundkit.objects.nodes import Node, subterms
from boundkit.objects.sorts import REAL
from boundkit.paper.assertions import Assertion
from boundkit.paper.premises import PremisePool, quantities
from boundkit.paper.questions import Question

# At an infinite argument these have a limit, whatever finite values the other arguments have.
_WITH_LIMITS = ("add", "sub", "neg", "abs", "min", "max", "sqrt", "exp", "log")


def possibly_infinite(
    setting: PremisePool, link: Assertion, terms: Iterable[Node]
) -> dict[Node, bool]:
    """Those of the terms that may be infinite at the link, each with whether it may be -∞."""
    allowed = setting.scope.infinite_letters() | dict(link.infinite)
    if not allowed:
        return {}
    finite = {stem for fact in setting.assumed for stem in fact.stems}
    finite.update(*(_with_a_gradient(fact.expr) for fact in (link, *setting.scope.recent())))
    given = (*link.conditions, *setting.scope.hypotheses())
    bounded = {side for fact in given for side in _bounded_sides(fact.expr)}
    found = {}
    for term in terms:
        printed = setting.reading.printed.get(term)
        if printed and term.op == "symbol" and term.sort == REAL:
            stem = heads.stem(printed.args[0] if printed.kind == "call" else printed)
            if stem in allowed and stem not in finite:
                if not _is_finite(printed, bounded, is_signed=allowed[stem]):
                    found[term] = allowed[stem]
    return found


def _with_a_gradient(statement: Expr) -> set[str]:
    """The functions that it shows to have a derivative, and so finite values."""
    if statement.kind == "quality" and statement.text in ("differentiable", "smooth", "lipschitz"):
        return set(stems_named(statement.args[0]))
    calls = (part for part in walk(statement) if part.kind == "call")
    gradients = (call for call in calls if heads.operator(*call.args) == "gradient")
    return {stem for call in gradients for stem in stems_named(call.args[1])}


def _bounded_sides(statement: Expr) -> Iterator[tuple[Expr, str]]:
    """Each side that it keeps from an infinity, with "above", "below" or "domain"."""
    if statement.kind != "chain":
        return
    for link in links(statement):
        left, sign, right = link.args[0], link.args[1].text, link.args[-1]
        is_number = {side: not side.letters and not is_infinity(side) for side in (left, right)}
        if sign[0] in "<>":
            low, high = (left, right) if sign[0] == "<" else (right, left)
            is_strict = "=" not in sign
            yield from ((side, "above") for side in items(low) if is_strict or is_number[high])
            yield from ((side, "below") for side in items(high) if is_strict or is_number[low])
        elif sign == "∈" and any(heads.spelled(part) == "dom" for part in walk(right)):
            yield from ((side, "domain") for side in items(left))
        elif (sign == "=" and is_number[right]) or (sign == "∈" and _is_finite_interval(right)):
            yield from ((side, end) for side in items(left) for end in ("above", "below"))


def _is_finite_interval(target: Expr) -> bool:
    ends = items(target.args[0]) if target.kind == "bracket" else ()
    if len(ends) != 2:
        return False
    from_below = target.text.startswith("(") or not is_infinity(ends[0])
    return from_below and (target.text.endswith(")") or not is_infinity(ends[1]))


def _is_finite(quantity: Expr, bounded: set[tuple[Expr, str]], *, is_signed: bool) -> bool:
    in_domain = quantity.kind == "call" and (quantity.args[1].args[0], "domain") in bounded
    above = in_domain or (quantity, "above") in bounded
    return above and (not is_signed or (quantity, "below") in bounded)


def conditions(question: Question, used: Iterable[Node]) -> list[str]:
    """In the plain notation: what must be finite for a proof from those premises to stand."""
    if not question.infinite:
        return []
    premises = [premise for premise in used if premise in question.premises]
    truths = question.link, *premises
    computed_with = frozenset().union(*map(quantities, truths))
    free = frozenset().union(*(truth.free for truth in truths))
    symbols = free.intersection(term.symbol for term in computed_with if term.op == "symbol")
    terms = set(subterms(*truths))
    infinite = {t: signed for t, signed in question.infinite if t in terms and t.symbol in symbols}
    if _passes_to_the_limit(question.link, premises, infinite):
        return []
    return [f"-oo < {term} < oo" if signed else f"{term} < oo" for term, signed in infinite.items()]


def _passes_to_the_limit(
    link: Node, premises: Sequence[Node], infinite: Mapping[Node, bool]
) -> bool:
    """Whether the link holds where its one such quantity is infinite, given that it is proved.

    A lower bound for the quantity does. So does a link that is not strict, if each side has a limit
    and the premises only bound the quantity from below.
    """
    if len(infinite) != 1:
        return False
    ((quantity, is_signed),) = infinite.items()
    bounds = [premise for premise in premises if quantity in subterms(premise)]
    if is_signed and bounds:
        return False
    if not all(_is_a_lower_bound(premise, quantity) for premise in bounds):
        return False
    if _is_a_lower_bound(link, quantity) and not is_signed:
        return True
    return link.op in ("<=", ">=", "=") and all(_has_a_limit(side, quantity) for side in link.args)


def _is_a_lower_bound(truth: Node, quantity: Node) -> bool:
    if truth.op not in ("<", "<=", ">", ">="):
        return False
    low, high = truth.args if truth.op[0] == "<" else truth.args[::-1]
    return high is quantity and quantity not in subterms(low)


def _has_a_limit(term: Node, quantity: Node) -> bool:
    """As the quantity grows, with no ∞ - ∞, ∞/∞ or 0·∞ on the way."""
    holders = [arg for arg in term.args if quantity in subterms(arg)]
    if term is quantity or not holders or term.op in ("symbol", "p_norm"):
        return True
    if len(holders) > 1:
        return False
    others = [arg for arg in term.args if arg is not holders[0]]
    is_scaled = term.op in ("mul", "div") and others[0].op == "number" and others[0].value != 0
    is_denominator = term.op == "div" and term.args[1] is quantity
    is_power = term.op == "pow" and term.args[1].op == "number"
    is_known = term.op in _WITH_LIMITS or is_scaled or is_denominator or is_power
    return is_known and _has_a_limit(holders[0], quantity)
