"""Finding a limit, and proving it on the way: by continuity, by dominant terms, by l'Hôpital."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from flint import arb, ctx

from boundkit.kernel.calculus import derivative
from boundkit.kernel.context import context
from boundkit.kernel.errors import Rejected
from boundkit.kernel.field import Monomial, Polynomial
from boundkit.kernel.functions import log, sqrt
from boundkit.kernel.goals import Goal, Prop, Tends, above, below, defined
from boundkit.kernel.intervals import Interval
from boundkit.kernel.laws import Algebra
from boundkit.kernel.linear import rational
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules.limits import combination
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import (
    BINDERS,
    INFINITIES,
    ONE,
    OO,
    POLYGAMMAS,
    ZERO,
    Term,
    app,
    num,
    substitute,
    var,
)
from boundkit.kernel.work import spend
from boundkit.numeric.functions import NUMERICS
from boundkit.prover.engine import Prover
from boundkit.prover.forms import (
    algebra_under,
    atoms_of,
    collect,
    factor,
    monomial_term,
    simplified,
    smaller,
)
from boundkit.prover.memo import Memo
from boundkit.prover.samples import sample

GAMMAS = ("loggamma", "digamma", *POLYGAMMAS)
DECAYING = tuple(name for name, row in NUMERICS.items() if row.decays)
TAILS = tuple(name for name in DECAYING if NUMERICS[name].primitive)
ARITHMETIC = ("add", "sub", "neg", "mul", "div")
MAX_RULES = 9  # nested uses of l'Hôpital's rule
MAX_NESTING = 120  # limits that wait on one another
# A term is measured at 2^-scale from a finite end, or at 2^scale on the way to an infinite one.
MILD, MODERATE, CLOSE, CLOSEST = 6, 24, 30, 60
BITS = 400
HIGHEST_ORDER, ORDER_ERROR = 50, 1e-3  # of a zero, as it is measured
LARGEST_WAVE = 1e9  # a factor within this is squeezed away


# The limit of each term, by conditions, variable, point and round.
_LIMITS = Memo[tuple[frozenset[Prop], Term, Term, int], dict[Term, Term | None]]()


class Approach:
    """x tending to one end of an open segment, under conditions that lack x."""

    def __init__(self, prover: Prover, rest: Goal, x: Term, low: Term, high: Term, point: Term):
        self.prover, self.x, self.low, self.high, self.point = prover, x, low, high, point
        self.goal = Goal(rest.conditions, defined(x + rest.conclusion.term)).given(
            *above(x, low), *below(x, high)
        )
        self.found = _LIMITS.of(prover).setdefault(
            (self.goal.conditions, x, point, prover.effort), {}
        )
        self.mixed: set[Term] = set()  # their limits do not follow from those of their parts
        self.rules = self.nesting = 0

    def tends(self, term: Term, limit: Term) -> Goal:
        return self.goal.to(Tends(term, self.x, self.point, limit))

    def limit(self, term: Term) -> Term | None:
        """The limit, now proved, or None."""
        if term not in self.found and self.nesting < MAX_NESTING:
            spend(50)
            self.found[term] = None  # in case it comes up again on the way
            self.nesting += 1
            try:
                self.found[term] = self._direct(term) or self._indeterminate(term)
            except Rejected:
                pass
            except BaseException:
                del self.found[term]
                raise
            finally:
                self.nesting -= 1
        return self.found.get(term)

    def _value(self, raw: Term) -> Term:
        if raw in INFINITIES:
            return raw
        value = rational(raw)
        return simplified(self.prover, self.goal, raw) if value is None else num(value)

    def _direct(self, term: Term) -> Term | None:
        x, prover = self.x, self.prover
        value = self.point if term is x else substitute(term, {x.name: self.point})
        if term is x or x.name not in term.free or self._has_value(value):
            limit = self._value(value)
            if prover.by(self.tends(term, limit), "continuous"):
                return limit
        if term.op in BINDERS or not term.args:
            return None
        # An indeterminate part of a sum or product is best left to the whole.
        inner = self._plain if term.op in ARITHMETIC else self.limit
        limits = tuple(inner(arg) for arg in term.args)
        if len(parts := tuple(filter(None, limits))) < len(limits):
            return None
        for up in (True, False):
            try:
                raw, needs = combination(term, x, parts, up)
            except Rejected:
                return None
            if raw not in INFINITIES and sample(self.goal).undefined(raw):
                return None
            if all(map(self._seems, needs)):
                limit = self._value(raw)
                proved = prover.by(self.tends(term, limit), "combine", limits=parts, up=up)
                return limit if proved else None
        return None

    def _plain(self, term: Term) -> Term | None:
        if term in self.found or term.op not in ARITHMETIC:
            return self.limit(term)
        if term not in self.mixed and (limit := self._direct(term)):
            return self.found.setdefault(term, limit)
        self.mixed.add(term)
        return None

    def _seems(self, prop: Prop) -> bool:
        if not sample(self.goal).allows(prop):
            return False
        if sample(self.goal).empty:
            return True
        with ctx.workprec(BITS):
            near = self._near(MILD if self.point in INFINITIES else CLOSE)
            return not near(prop.term).excludes(prop.kind)

    def _has_value(self, value: Term) -> bool:
        return self.point not in INFINITIES and sample(self.goal).clear(value)

    def _as(self, term: Term, other: Term) -> Term | None:
        """The limit of a term, from that of one with the same normal form."""
        limit = self.limit(other)
        if limit is None or other is term:
            return limit
        return limit if self.prover.via(self.tends(term, limit), other) else None

    def _indeterminate(self, term: Term) -> Term | None:
        if term.op not in (*ARITHMETIC, "pow", "tan", "atanh", "abs", "min", "max"):
            return None
        for route in self._routes(term):
            if (limit := route()) is not None:
                return limit
        return None

    def _near(self, scale: int = CLOSEST) -> Ranges:
        """Ranges at one point very close to the end."""
        point = {name: column[len(column) // 2] for name, column in sample(self.goal).point.items()}
        box = {name: Interval(arb(float(v)), arb(float(v))) for name, v in point.items()}
        inward = 1 if self.point is self.low else -1
        far = self.point in INFINITIES
        at = (
            arb(-inward * 2**scale)
            if far
            else Ranges(box)(self.point).ball() + inward / arb(2**scale)
        )
        return Ranges(box | {self.x.name: Interval.around(at)})

    def _size(self, term: Term, scale: int = CLOSEST) -> float:
        """The logarithm of the term's size close to the end."""
        if sample(self.goal).empty:
            raise Rejected("there is no point to look at")
        with ctx.workprec(BITS):
            return float(abs(self._near(scale)(term)).hi.log())

    def _leading(self, algebra: Algebra, inner: Term) -> Term | None:
        """A simple term that is within a constant factor of one that blows up or vanishes."""
        if self.limit(inner) is OO:
            monomials = collect(algebra, algebra.normal(inner).n, lambda a: self.x.name in a.free)
            found = max(
                (monomial_term(m) for m, _ in monomials), key=lambda t: self._size(t, MODERATE)
            )
            return found if sample(self.goal).sign(found) != -1 else -found
        if self.limit(inner) is not ZERO or self.point in INFINITIES:
            return None
        order = (self._size(inner, CLOSE) - self._size(inner)) / ((CLOSEST - CLOSE) * math.log(2))
        if not (abs(order) < HIGHEST_ORDER and abs(2 * order - round(2 * order)) < ORDER_ERROR):
            return None
        distance = self.x - self.point if self.point is self.low else self.point - self.x
        return distance ** Fraction(round(2 * order), 2)

    def _frozen(self, algebra: Algebra, term: Term) -> tuple[Term, dict[str, Term]]:
        """The normal form, with the leading term taken out of each log or root that blows up.

        At infinity, log(x^2 + 1) becomes log(x^2) + t. The variable t stands for log(1 + 1/x^2),
        which has a limit and which the laws would put back together. The second result gives the
        term for each such variable.
        """
        r = smaller(algebra, algebra.normal(term))
        shape, names = algebra.term(r), dict[str, Term]()
        for atom in atoms_of(algebra, r.n, r.d):
            if atom.op in GAMMAS and self.limit(atom.args[0]) is ZERO:  # one step from its pole
                shifted, tame = app(atom.op, atom.args[0] + 1), var(f"tame_{len(names)}_")
                names[tame.name] = shifted
                shape = replaced(shape, atom, tame + algebra.term(algebra.normal(atom - shifted)))
            inner = atom.args[0] if atom.op == "log" else atom
            if atom.op not in ("log", "add", "sub") or self.x.name not in atom.free:
                continue
            if atom.op != "log" and self.limit(inner) is not OO:
                continue
            leading, tame = self._leading(algebra, inner), var(f"tame_{len(names)}_")
            if leading is None or algebra.normal(inner / leading).constant is not None:
                continue
            if atom.op == "log":
                names[tame.name] = log(inner / leading)
                shape = replaced(shape, atom, log(leading) + tame)
            else:
                names[tame.name] = sqrt(inner / leading)
                shape = replaced(shape, sqrt(atom), sqrt(leading) * tame)
        frozen = algebra.normal(shape)
        if any(a.args and a.free & names.keys() for a in atoms_of(algebra, frozen.n, frozen.d)):
            return algebra.term(r), {}  # inside an atom, the variable would have no value
        return shape, names

    def _routes(self, term: Term) -> Iterator[partial[Term | None]]:
        algebra = algebra_under(self.prover, self.goal)
        shape, names = self._frozen(algebra, term)
        algebra = algebra_under(self.prover, self.goal, search=not names)
        r = smaller(algebra, algebra.normal(shape))
        roots = {a for p in (r.n, r.d) for _, m in algebra.monomials(p) for a in m if m[a] % 1}

        def is_scale(atom: Term) -> bool:
            """Whether it blows up, oscillates, or vanishes in a way that derivatives keep."""
            if self.x.name not in atom.free:
                return False
            if (limit := self.limit(atom)) is ZERO:
                return atom.op in DECAYING or atom in roots
            return limit is None or limit in INFINITIES

        def groups(p: Polynomial, chosen: Callable[[Term], bool]) -> list[tuple[Monomial, Term]]:
            found = collect(algebra, p, chosen)
            return [(m, substitute(algebra.polynomial_term(c), names)) for m, c in found]

        def whole(group: tuple[Monomial, Term], by: Monomial | None = None) -> Term:
            return group[1] * substitute(monomial_term(_over(group[0], by or {})), names)

        tops, bottoms = groups(r.n, is_scale), groups(r.d, is_scale)
        if not tops:
            yield partial(self._as, term, ZERO)
            return
        largest = max(bottoms, key=lambda group: self._size(whole(group), MODERATE))
        if len(bottoms) > 1:
            rest = self._added([whole(b) / whole(largest) for b in bottoms])
            top = _total([*map(whole, tops)]) / whole(largest)
            if rest and self.limit(top):
                yield partial(self._quotient, term, top, rest)
            return
        bottom, under = largest
        finer = groups(r.n, lambda a: is_scale(a) or a.name in names)
        if len(finer) > 1 and (total := self._added([whole(g, bottom) / under for g in finer])):
            yield partial(self._as, term, total)
        if len(tops) == 1:
            if powers := _over(tops[0][0], bottom):
                yield partial(self._product, term, powers, tops[0][1] / under)
            else:
                yield partial(self._quotient, term, tops[0][1], under)
            return
        steady = [{a: k for a, k in m.items() if self.limit(a)} for m, _ in tops]
        peak = max(steady, key=lambda m: self._size(monomial_term(m), MODERATE))
        growth = monomial_term(_over(peak, bottom))
        if over := self._added([whole(group, peak) for group in tops]):
            if self.limit(over) is not ZERO and self.limit(growth / under):
                yield partial(self._as, term, over * (growth / under))
            else:
                yield partial(self._quotient, term, over, under / growth)

    def _added(self, parts: list[Term]) -> Term | None:
        """The sum, if the limit of each part is found and they are not opposite infinities."""
        limits = set()
        for part in parts:
            limits.add(self.limit(part))
            if None in limits or limits >= set(INFINITIES):
                return None
        return _total(parts)

    def _product(self, term: Term, powers: Monomial, tame: Term) -> Term | None:
        """The limit of a tame factor times powers of atoms that blow up, vanish or oscillate."""

        def split(chosen: Monomial) -> tuple[Term, Term]:
            rest = {a: k for a, k in powers.items() if a not in chosen}
            return monomial_term(chosen), tame * monomial_term(rest)

        if waves := {a: k for a, k in powers.items() if self.limit(a) is None}:
            wave, rest = split(waves)
            return self._squeezed(term, wave, rest)
        fast, slow = split({a: k for a, k in powers.items() if a.op == "exp"})
        whole = fast * slow
        parts_known = self.limit(tame) and (fast is ONE or self.limit(slow))
        if limit := parts_known and self._direct(whole):
            return (
                limit if self.prover.via(self.tends(term, limit), whole) or term is whole else None
            )
        for op in (*TAILS, "Ei", "log", "loggamma", "digamma"):
            if chosen := {a: k for a, k in powers.items() if a.op == op}:
                if fast is ONE or op in (*TAILS, "Ei") or self.limit(fast) not in (ZERO, OO):
                    rising = {a: k for a, k in chosen.items() if k > 0}
                    special, rest = split(chosen := rising or chosen)
                    if min(chosen.values()) < 0:
                        return self._quotient(term, rest, 1 / special)
                    return self._quotient(term, special, 1 / rest)
        if fast is not ONE:
            return self._quotient(term, slow, 1 / fast)
        return self._quotient(term, tame, 1 / monomial_term(powers))

    def _squeezed(self, term: Term, wave: Term, rest: Term) -> Term | None:
        size = abs(context(self.goal.conditions).range(wave)).hi
        if not size < LARGEST_WAVE or self.limit(rest) is not ZERO:
            return None
        upper = math.ceil(float(size)) * app("abs", rest)
        if self.limit(upper) is not ZERO or self.limit(-upper) is not ZERO:
            return None
        squeezed = self.prover.by(self.tends(term, ZERO), "squeeze", lower=-upper, upper=upper)
        return ZERO if squeezed else None

    def _quotient(self, term: Term, top: Term, bottom: Term) -> Term | None:
        """The limit of a term that equals top/bottom."""
        quotient, size = top / bottom, self.limit(bottom)
        self.mixed.discard(quotient)
        limit = self._direct(quotient)
        if limit is None and size in (ZERO, *INFINITIES) and self.rules < MAX_RULES:
            if size is ZERO and self.limit(top) is not ZERO:
                return None
            self.rules += 1
            try:
                limit = self._after_lhopital(derivative(top, self.x) / derivative(bottom, self.x))
            finally:
                self.rules -= 1
            ends = {"low": self.low, "high": self.high, "size": size}
            if limit and not self.prover.by(self.tends(quotient, limit), "lhopital", **ends):
                return None
        if limit and (term is quotient or self.prover.via(self.tends(term, limit), quotient)):
            return limit
        return None

    def _after_lhopital(self, quotient: Term) -> Term | None:
        algebra = algebra_under(self.prover, self.goal)
        scale, parts = factor(algebra, smaller(algebra, algebra.normal(quotient)))
        shape = num(scale)
        for p, k in parts:
            part = algebra.polynomial_term(p)
            shape = shape * part ** num(k) if k > 0 else shape / part ** num(-k)
        return self._as(quotient, shape)


def _over(powers: Monomial, by: Monomial) -> Monomial:
    quotient = {a: Fraction(powers.get(a, 0) - by.get(a, 0)) for a in [*powers, *by]}
    return {a: k for a, k in quotient.items() if k}


def _total(parts: list[Term]) -> Term:
    return sum(parts[1:], parts[0])
