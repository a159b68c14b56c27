"""The numbers written in a claim, and the claim with one of them set free."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from boundkit import notation
from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import Term, app, fresh, subterms
from boundkit.numeric.floats import written_value
from boundkit.sharp.family import Family

Path = tuple[tuple[Term, int], ...]  # each enclosing term from the outside in, and the way on


@dataclass(frozen=True)
class Literal:
    """One occurrence of a number such as 45, -0.9 or 1/3."""

    term: Term
    value: Fraction
    chain: int  # 0 for the relation, and then the conditions
    side: int
    path: Path

    @property
    def counts(self) -> bool:
        """Whether it is part of a limit of a sum or a product, and so must stay whole."""
        return any(term.op in ("sum", "product") and way > 1 for term, way in self.path)

    @property
    def context(self) -> Term:
        return self.path[-1][0] if self.path else self.term

    @property
    def divides(self) -> bool:
        """Whether it is a factor of a denominator, so that its sign cannot change but by a pole."""
        for term, way in reversed(self.path):
            if term.op == "div" and way == 1:
                return True
            if term.op not in ("mul", "div", "neg"):
                break
        return False

    def freed(self, claim: Claim) -> Family:
        """The claim with a new constant in this number's place."""
        constant = new_constant(claim)
        side = constant
        for term, way in reversed(self.path):
            side = app(term.op, *term.args[:way], side, *term.args[way + 1 :])
        chains = [claim.relation, *claim.conditions]
        old = chains[self.chain]
        terms = (*old.terms[: self.side], side, *old.terms[self.side + 1 :])
        chains[self.chain] = Chain(terms, old.relations)
        integers = (*claim.integers, constant.name) if self.counts else claim.integers
        return Family(Claim(chains[0], tuple(chains[1:]), integers), constant.name)


def new_constant(claim: Claim) -> Term:
    """A name that the claim does not use, even as an index."""
    terms = (term for chain in (claim.relation, *claim.conditions) for term in chain.terms)
    return fresh("C", {t.name for t in subterms(*terms, bodies=True)} | set(claim.integers))


def literals(claim: Claim) -> Iterator[Literal]:
    """In the order in which they are printed. Both 1/3 and its 1 and 3 are among them."""

    def visit(term: Term, chain: int, side: int, path: Path) -> Iterator[Literal]:
        if _is_number(term) and (value := written_value(term)) is not None:
            yield Literal(term, value, chain, side, path)
        for way, part in enumerate(term.args):
            yield from visit(part, chain, side, (*path, (term, way)))

    for number, chain in enumerate((claim.relation, *claim.conditions)):
        for side, whole in enumerate(chain.terms):
            yield from visit(whole, number, side, ())


def _is_number(term: Term) -> bool:
    if term.op == "div":
        return term.args[1].op == "num" and term.args[0].op != "div" and _is_number(term.args[0])
    return term.op == "num" or (term.op == "neg" and _is_number(term.args[0]))


def chosen(claim: Claim, text: str) -> Literal:
    """The occurrence that "45", "45#2" or "45#last" names."""
    written, _, count = (part.strip() for part in text.partition("#"))
    value = written_value(notation.parse_term(written))
    if value is None or (count and not re.fullmatch("[0-9]{1,6}|last", count)):
        raise InputError(f"expected a number, such as 45, or 45#2 for the second 45, not {text!r}")
    found: list[Literal] = []
    for literal in literals(claim):
        if literal.value == value and not (found and _is_part(literal, found[-1])):
            found.append(literal)
    if not found:
        numbers = ", ".join(dict.fromkeys(str(literal.term) for literal in literals(claim)))
        known = f"its numbers are {numbers}" if numbers else "it has no numbers"
        raise InputError(f"the number {written} does not occur in the claim: {known}")
    if count == "last":
        return found[-1]
    if (not count and len(found) > 1) or not 1 <= int(count or 1) <= len(found):
        places = "; ".join(f"{written}#{k} is in {f.context}" for k, f in enumerate(found[:8], 1))
        times = "once" if len(found) == 1 else f"{len(found)} times"
        raise InputError(f"{written} occurs {times}, so say which: {places}")
    return found[int(count or 1) - 1]


def _is_part(inner: Literal, outer: Literal) -> bool:
    same_side = (inner.chain, inner.side) == (outer.chain, outer.side)
    return same_side and inner.path[: len(outer.path)] == outer.path
