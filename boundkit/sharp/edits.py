"""Small changes to a failing claim. Whether any of them mends it is for the kernel to say."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import ZERO, Term, subterms, var
from boundkit.numeric.floats import written_value
from boundkit.numeric.points.region import domain
from boundkit.numeric.short import decimal, significant
from boundkit.sharp.family import Family
from boundkit.sharp.literals import Literal, literals, new_constant

WEAKER = {"<": ["<="], ">": [">="], "=": ["<=", ">="]}
REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


@dataclass(frozen=True)
class ClaimEdit:
    kind: str
    change: str
    claim: Claim


@dataclass(frozen=True)
class Tunable:
    """A number to be tuned: it is `start` now, and `edit` makes the change for another value."""

    family: Family
    start: Fraction
    edit: Callable[[Fraction], ClaimEdit | None]
    rank: int  # 0 for the numbers that an author is likeliest to have got wrong
    digits: int = 0  # as many as the author wrote


def weak_signs(claim: Claim, link: int) -> Iterator[ClaimEdit]:
    signs = claim.relation.relations
    for weak in WEAKER.get(signs[link], ()):
        yield _with_sign(claim, link, weak, "weak sign")
    if sum(sign in "<>" for sign in signs) > 1:
        chain = Chain(claim.relation.terms, tuple({"<": "<=", ">": ">="}.get(s, s) for s in signs))
        yield ClaimEdit(
            "weak sign", "every strict sign becomes weak", replace(claim, relation=chain)
        )


def reversed_sign(claim: Claim, link: int) -> Iterator[ClaimEdit]:
    if claim.variables and (sign := REVERSED.get(claim.relation.relations[link])):
        yield _with_sign(claim, link, sign, "reversed sign")


def _with_sign(claim: Claim, link: int, sign: str, kind: str) -> ClaimEdit:
    signs = claim.relation.relations
    chain = Chain(claim.relation.terms, (*signs[:link], sign, *signs[link + 1 :]))
    where = f" in link {link + 1}" if len(signs) > 1 else ""
    return ClaimEdit(kind, f"{signs[link]} becomes {sign}{where}", replace(claim, relation=chain))


def open_ends(claim: Claim) -> Iterator[ClaimEdit]:
    """Each closed end opened, and then all of them."""
    closed = [
        (number, link)
        for number, chain in enumerate(claim.conditions)
        for link, sign in enumerate(chain.relations)
        if sign in ("<=", ">=")
    ]
    choices = [[end] for end in closed]
    if len(closed) > 1:
        choices.append(closed)
    for ends in choices:
        chains = [
            Chain(c.terms, tuple(s[0] if (n, k) in ends else s for k, s in enumerate(c.relations)))
            for n, c in enumerate(claim.conditions)
        ]
        change = " and ".join(str(chains[n].links[k]) for n, k in ends)
        yield ClaimEdit("open end", f"require {change}", replace(claim, conditions=tuple(chains)))


def excluded_points(claim: Claim, witness: Mapping[str, Term]) -> Iterator[ClaimEdit]:
    """The counterexample ruled out, in case it is the only one."""
    pairs = [(var(name), value) for name, value in witness.items() if name not in claim.integers]
    pairs += [(var(a), var(b)) for a, b in combinations(witness, 2) if witness[a] is witness[b]]
    for chain in (Chain(pair, ("!=",)) for pair in pairs):
        yield ClaimEdit("excluded point", f"require {chain}", _narrowed(claim, chain))


def missing_conditions(claim: Claim) -> Iterator[ClaimEdit]:
    """Conditions that authors leave unsaid: a sign, a function's domain, an order."""
    names = [var(name) for name in claim.variables]
    needed = [
        Chain((sign.term, ZERO), (sign.kind,))
        for term in subterms(*claim.relation.terms)
        for sign in domain(term)
        if sign.term.free
    ]
    options = [[Chain((x, ZERO), (sign,))] for sign in (">=", ">", "<=", "<") for x in names]
    options += [[chain] for chain in needed] + [list(dict.fromkeys(needed))]
    options += [[Chain((x, ZERO), (sign,)) for x in names] for sign in (">=", ">")]
    options += [[Chain(pair, ("<=",))] for pair in permutations(names[:4], 2)]
    for chains in filter(None, options):
        narrower = claim
        for chain in chains:
            narrower = _narrowed(narrower, chain)
        yield ClaimEdit("condition", f"require {' and '.join(map(str, chains))}", narrower)


def _narrowed(claim: Claim, bound: Chain) -> Claim:
    """The claim under one more condition, which takes the place of a like bound on its variable."""
    (x, end), (sign,) = bound.terms, bound.relations
    chains = list(claim.conditions)
    for number, chain in enumerate(chains):
        for k, link in enumerate(chain.links):
            flipped = link.terms[1] is x
            place = k if flipped else k + 1  # of the old bound, in the chain
            old_end, old_sign = chain.terms[place], link.relations[0]
            new_sign = REVERSED.get(sign) if flipped else sign
            alike = x.op == "var" and x in link.terms and sign in REVERSED and not end.free
            outermost = place in (0, len(chain.relations))
            if (
                alike
                and outermost
                and new_sign
                and new_sign[0] == old_sign[0]
                and _within(end, old_end, sign)
            ):
                terms, signs = list(chain.terms), list(chain.relations)
                terms[place], signs[k] = end, new_sign
                chains[number] = Chain(tuple(terms), tuple(signs))
                return replace(claim, conditions=tuple(chains))
    return replace(claim, conditions=tuple(dict.fromkeys([*chains, bound])))


def _within(end: Term, old: Term, sign: str) -> bool:
    """Whether the new bound cuts more off than the old. A bound that is yet to be tuned does."""
    new_value, old_value = written_value(end), written_value(old)
    if new_value is None or old_value is None:
        return False
    if new_value == old_value:
        return sign in "<>"
    return (new_value > old_value) == (sign[0] == ">")


def ranges(claim: Claim, witness: Mapping[str, Term]) -> Iterator[Tunable]:
    """A lower and an upper bound on each variable, to be moved in from the counterexample."""
    constant = new_constant(claim)
    for name, value in witness.items():
        if (start := written_value(value)) is None:
            continue
        integers = (*claim.integers, constant.name) if name in claim.integers else claim.integers
        for sign in (">=", "<="):
            bounds = Chain((var(name), constant), (sign,)), Chain((constant, value), (sign,))
            family = Family(
                Claim(claim.relation, claim.conditions + bounds, integers), constant.name
            )
            edit = partial(_bounded, claim, name, sign)
            yield Tunable(family, start, edit, 0, _digits_of_bounds(claim, name))


def _digits_of_bounds(claim: Claim, name: str) -> int:
    ends = (
        written_value(t) for chain in claim.conditions if name in chain.free for t in chain.terms
    )
    return max((significant(end) for end in ends if end), default=0)


def _bounded(claim: Claim, name: str, sign: str, value: Fraction) -> ClaimEdit:
    bound = Chain((var(name), decimal(value)), (sign,))
    return ClaimEdit("range", f"require {bound}", _narrowed(claim, bound))


def shifted_limits(claim: Claim) -> Iterator[ClaimEdit]:
    """A sum that starts or stops one term too early or too late."""
    for literal in (literal for literal in literals(claim) if literal.counts):
        for step in (1, -1):
            if edit := _changed(claim, literal, literal.value + step):
                yield edit


def numbers(claim: Claim) -> Iterator[Tunable]:
    """Each number that could be a slip: not a whole exponent, nor the end of a variable's range."""
    for literal in literals(claim):
        parent, way = literal.path[-1] if literal.path else (literal.term, 0)
        chain = (claim.relation, *claim.conditions)[literal.chain]
        whole = literal.value.denominator == 1
        if literal.chain and not literal.path and any(t.op == "var" for t in chain.terms):
            continue
        if literal.path and (written_value(parent) is not None and parent.op in ("neg", "div")):
            continue  # part of a longer number
        if not (parent.op == "pow" and way == 1 and whole):
            plain = whole and abs(literal.value) <= 2
            likely = literal.counts or not literal.path or (not whole and literal.term.op != "div")
            rank = 2 if plain else 1
            if likely and not (plain and literal.path):
                rank = 0
            edit = partial(_changed, claim, literal)
            yield Tunable(
                literal.freed(claim), literal.value, edit, rank, significant(literal.value)
            )


def _changed(claim: Claim, literal: Literal, value: Fraction) -> ClaimEdit | None:
    scales = literal.path and literal.context.op in ("mul", "div", "pow")
    if scales and value * literal.value <= 0:
        return None  # that would not correct the term, but remove it
    repeated = sum(other.term is literal.term for other in literals(claim)) > 1
    chain = (claim.relation, *claim.conditions)[literal.chain]
    place = f"in {literal.context}" if literal.path else f"as side {literal.side + 1} of {chain}"
    if not literal.path and not literal.chain and len(chain.terms) == 2:
        place = "on the right" if literal.side else "on the left"
    where = f" {place}" if repeated else ""
    change = f"{literal.term} becomes {decimal(value)}{where}"
    return ClaimEdit("number", change, literal.freed(claim).at(decimal(value)))


def allowances(claim: Claim, link: int) -> Iterator[Tunable]:
    """A new factor or offset on the right of the failing link."""
    constant, terms = new_constant(claim), claim.relation.terms
    side = terms[link + 1]

    def with_side(new: Term) -> Claim:
        chain = Chain((*terms[: link + 1], new, *terms[link + 2 :]), claim.relation.relations)
        return replace(claim, relation=chain)

    def scaled(value: Fraction) -> ClaimEdit | None:
        change = f"multiply {side} by {decimal(value)}"
        return ClaimEdit("factor", change, with_side(decimal(value) * side)) if value > 0 else None

    def shifted(value: Fraction) -> ClaimEdit:
        size = decimal(abs(value))
        change = f"add {size} to {side}" if value > 0 else f"subtract {size} from {side}"
        return ClaimEdit("offset", change, with_side(side + size if value > 0 else side - size))

    yield Tunable(Family(with_side(constant * side), constant.name), Fraction(1), scaled, 3)
    yield Tunable(Family(with_side(side + constant), constant.name), Fraction(0), shifted, 3)
