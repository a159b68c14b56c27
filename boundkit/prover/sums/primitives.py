"""Antiderivatives and antidifferences, as a linear combination of guessed terms.

This is the method of Risch and Norman, with the kernel's normal form for a differential field.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from boundkit.kernel.calculus import derivative
from boundkit.kernel.errors import Rejected
from boundkit.kernel.field import UNITY, Monomial, Polynomial, Ratio
from boundkit.kernel.functions import cos, log, sin, sqrt
from boundkit.kernel.goals import Goal
from boundkit.kernel.laws import Algebra
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import ONE, ZERO, Term, app, num, subterms
from boundkit.kernel.work import spend
from boundkit.prover.classify import has_binder, is_algebraic, operations
from boundkit.prover.forms import algebra_under, atoms_of, collect, monomial_term
from boundkit.prover.memo import Memo
from boundkit.prover.samples import sample
from boundkit.prover.sums.frames import Frame

MAX_GUESSES, MAX_OFFERS, MAX_SHIFT = 70, 600, 6
# Each is an antiderivative itself, of something simpler.
_INTEGRALS = ("log", "atan", "asin", "erfc", "digamma", "E1", "Ei", "uppergamma")
Vector = dict[object, Ratio]


def has_factorials(term: Term) -> bool:
    return not operations(term).isdisjoint(("factorial", "gamma", "binomial", "loggamma"))


class Ansatz:
    """The terms from which a primitive of one body may be made."""

    def __init__(self, frame: Frame, term: Term) -> None:
        self.frame, self.k = frame, frame.k
        self.algebra = algebra = algebra_under(frame.prover, frame.over)
        body = algebra.normal(term)
        self.poles: dict[Term, int] = {}  # the denominator's factors that are no atoms
        under: Monomial = {}
        for p, count in algebra.factors(body.d)[1]:
            if frame.moves(term := algebra.polynomial_term(p)):
                if len(p) == 1:
                    under[term] = count
                else:
                    self.poles[term] = int(count)
        self.monomials = [
            {a: Fraction(m.get(a, 0) - under.get(a, 0)) for a in [*m, *under]}
            for m, _ in collect(algebra, body.n, frame.moves)
        ]
        self.atoms = [a for a in atoms_of(algebra, body.n, body.d) if frame.moves(a)]

    def coefficients(self, term: Term) -> list[Term] | None:
        """Those of a polynomial in the index, from the constant one up."""
        r = self.algebra.normal(term)
        groups = collect(self.algebra, r.n, self.frame.moves)
        powers = [m.get(self.k, Fraction(0)) for m, _ in groups]
        if any(set(m) - {self.k} for m, _ in groups) or any(j.denominator > 1 for j in powers):
            return None
        if not groups or any(map(self.frame.moves, atoms_of(self.algebra, r.d))):
            return None
        found = [ZERO] * (int(max(powers)) + 1)
        for j, (_, c) in zip(powers, groups, strict=True):
            found[int(j)] = self.algebra.term(self.algebra.ratio(c, r.d))
        return found

    def _relatives(self, powers: Monomial) -> Iterator[Monomial]:
        """The monomials, the index aside, whose increments may contain this one."""
        choices: list[list[Monomial]] = []
        for atom in dict.fromkeys(sin(a.args[0]) if a.op == "cos" else a for a in powers):
            j = powers.get(atom, Fraction(0))
            if atom.op == "sin":
                other = cos(atom.args[0])
                i = powers.get(other, Fraction(0))
                pairs = [(j + a, i + b) for a in (-1, 0, 1) for b in (-1, 0, 1)]
                if min(i, j) >= 0:
                    pairs = list(
                        product(map(Fraction, range(int(i + j) + 2)), map(Fraction, (0, 1)))
                    )
                choices.append([{atom: a, other: b} for a, b in pairs])
            elif atom.op in _INTEGRALS:
                lower = [j - i for i in range(int(j) + 1)] if j > 0 else [j]
                choices.append([{atom: i} for i in [*lower, j + 1]])
            elif atom is not self.k:
                raised = [j + 1] if j < 0 and j.denominator > 1 and is_algebraic(atom) else []
                choices.append([{atom: i} for i in [*raised, j]])
        for chosen in product(*choices):
            spend(40 + 15 * len(chosen))
            yield {a: j for part in chosen for a, j in part.items() if j}

    def _fractions(self) -> list[Term]:
        """The partial fractions that the denominator allows."""
        poles = dict(self.poles)
        shiftable = self.poles if self.frame.discrete else {}
        for pole, count in shiftable.items():
            shifts = [self.frame.at(pole, self.k - j) for j in range(1, MAX_SHIFT + 1)]
            others = [self.algebra.normal(other) for other in (*self.poles, self.k)]
            meets = [any((self.algebra.normal(s) / o).constant for o in others) for s in shifts]
            for shifted in shifts[: max((j for j, met in enumerate(meets) if met), default=0)]:
                poles[self.frame.simplified(shifted)] = count
        return [
            self.k**i / pole**j if i else 1 / pole**j
            for pole, count in poles.items()
            for j in range(1, count + 1)
            for i in range(max(len(self.coefficients(pole) or ()) - 1, 1))
        ]

    def _square(self, term: Term) -> tuple[Term, Term, Term] | None:
        """(a, u, c) such that a quadratic in the index is a*u^2 + c."""
        found = self.coefficients(term)
        if found is None or len(found) != 3:
            return None
        c, b, a = found
        shift, rest = (self.frame.simplified(t) for t in (b / (2 * a), c - b**2 / (4 * a)))
        return a, self.k if shift is ZERO else self.k + shift, rest

    def _root_pair(self, atom: Term) -> tuple[Term, Term, Term] | None:
        """The same for its product with another root: the laws split sqrt(1 - t^2) in two."""
        others = (other for other in self.atoms if other is not atom and is_algebraic(other))
        squares = (self._square(atom * other) for other in others if is_algebraic(atom))
        falling = (s for s in squares if s and sample(self.frame.over).sign(s[0]) == -1)
        return next(falling, None)

    def _new_functions(self) -> Iterator[Term]:
        """What integration brings in: logarithms, arctangents, arcsines and error functions."""
        frame, algebra, points = self.frame, self.algebra, sample(self.frame.over)
        if frame.discrete:
            for atom in self.atoms:
                if atom.op == "log" and len(line := self.coefficients(atom.args[0]) or []) == 2:
                    yield app("loggamma", frame.simplified(atom.args[0] / line[1]))
            return
        poles = dict.fromkeys([self.k, *self.poles, *(a for a in self.atoms if a.op == "log")])
        poles |= dict.fromkeys(a for a in self.atoms if a.op in ("sin", "cos"))
        for atom in self.atoms:
            if atom.op == "atan":
                poles[frame.simplified(1 + atom.args[0] ** 2)] = None
            elif atom.op == "asin":
                yield sqrt(1 - atom.args[0] ** 2)
            elif atom.op == "erfc":
                yield from (self.k**j * app("exp", -(atom.args[0] ** 2)) for j in range(3))
            elif atom.op == "exp" and self.poles:
                yield app("atan", atom)
            elif atom.op == "log":
                poles[atom.args[0]] = None
            elif square := self._square(atom) or self._root_pair(atom):  # under a root
                a, u, c = square
                if points.sign(a) == -1 and points.sign(c) == 1:
                    yield app("asin", u * frame.simplified(sqrt(-a / c)))
                elif points.sign(a) == 1:
                    poles[u * sqrt(a) + sqrt(atom)] = None
        for pole in poles:
            if sign := points.sign(pole):
                yield log(pole if sign > 0 else -pole)
            if (square := self._square(pole)) and points.sign(square[0] * square[2]) == 1:
                yield app("atan", square[1] * frame.simplified(sqrt(square[0] / square[2])))
        for powers in self.monomials:
            exponent = sum((num(j) * a.args[0] for a, j in powers.items() if a.op == "exp"), ZERO)
            if (square := self._square(exponent)) and points.sign(square[0]) == -1:
                yield app("erfc", square[1] * algebra.term(algebra.normal(sqrt(-square[0]))))

    def special_functions(self) -> Iterator[Term]:
        """What else summation and integration bring in: polygamma functions from poles, and
        exponential integrals or incomplete gamma functions from powers times exponentials."""
        frame, k, points = self.frame, self.k, sample(self.frame.over)
        lowest = min((powers.get(k, Fraction(0)) for powers in self.monomials), default=0)
        orders = {k: -math.floor(lowest), **self.poles}
        roots = {}
        for pole, order in orders.items():
            if order > 0 and len(line := self.coefficients(pole) or []) == 2:
                roots[frame.simplified(pole / line[1])] = order
        if frame.discrete:
            for root, order in roots.items():
                yield from (app("polygamma", j, root) for j in range(order))
            return
        for powers in self.monomials:
            if powers.get(log(k), 0) < 0:
                yield app("Ei", num(powers.get(k, Fraction(0)) + 1) * log(k))
            term = monomial_term(powers)
            rate = self.coefficients(k * derivative(term, k) / term) or []
            if len(rate) == 2:
                yield from (app("Ei", rate[1] * root) for root in roots)
                power = rational(rate[0])
                is_pole = power is not None and power < 0 and power.denominator == 1
                if points.sign(rate[1] * k) == -1 and not is_pole:
                    yield app("uppergamma", frame.simplified(rate[0] + 1), -rate[1] * k)

    def guesses(self) -> Iterator[Term]:
        fractions = self._fractions()
        logs = [a for a in self.algebra.atoms if a.op == "log" and self.frame.moves(a)]
        for powers in self.monomials:
            whole, own = divmod(powers.get(self.k, Fraction(0)), 1)
            # The derivative of a function of sqrt(k) brings half powers.
            roots = [own]
            if any(sqrt(self.k) in subterms(*atom.args) for atom in powers):
                roots.append((own + Fraction(1, 2)) % 1)
            for relative, root in product(self._relatives(powers), roots):
                for j in range(min(whole, 0), max(whole + 2, 1)):
                    yield monomial_term(relative | ({self.k: root + j} if root + j else {}))
                base = monomial_term(relative | ({self.k: root} if root else {}))
                yield from (base * fraction for fraction in fractions)
                # A symbolic power of a logarithm is an exponential of its logarithm.
                yield from (base * a.args[0] for a in logs if a.args[0].op == "log")
        yield from (ONE, self.k, *fractions, *self._new_functions())


def _vectors(algebra: Algebra, frame: Frame, forms: Sequence[Ratio]) -> list[Vector]:
    """The coefficients of each monomial in the index, over a common denominator."""
    common: Polynomial = UNITY
    for r in forms:
        common *= r.d / common.gcd(r.d)
    tops = (algebra.on_circle(algebra.ratio(r.n * (common / r.d))).n for r in forms)
    return [
        {frozenset(m.items()): algebra.ratio(c) for m, c in collect(algebra, top, frame.moves)}
        for top in tops
    ]


def _combination(algebra: Algebra, vectors: list[Vector]) -> dict[int, Ratio] | None:
    """The last vector in terms of the others, the earliest preferred, by Gaussian elimination."""
    basis: list[tuple[object, Vector]] = []
    zero = algebra.number(0)
    for i, given in enumerate(vectors):
        vector = given | {i: algebra.number(1)}  # integer keys record how it was combined
        for pivot, row in basis:
            if pivot in vector:
                scale = vector[pivot] / row[pivot]
                changed = {key: vector.get(key, zero) - scale * c for key, c in row.items()}
                vector = {key: c for key, c in (vector | changed).items() if c.n}
        if pivots := [key for key in vector if not isinstance(key, int)]:
            basis.append((min(pivots, key=lambda key: len(vector[key].n)), vector))
        elif i == len(vectors) - 1:
            return {j: -c for j, c in vector.items() if isinstance(j, int) and j < i}
    return None


_REDUCTIONS = Memo[tuple[Goal, Term, bool], tuple[Term, Term] | None]()


def reduction(
    frame: Frame, reference: Term = ZERO, *, special: bool = False
) -> tuple[Term, Term] | None:
    """(F, c) such that the body is the increment of F, plus c times the reference."""
    reductions, key = _REDUCTIONS.of(frame.prover), (frame.over, reference, special)
    if key not in reductions:
        try:
            reductions[key] = _reduce(frame, reference, special=special)
        except Rejected:
            reductions[key] = None
    return reductions[key]


def _reduce(frame: Frame, reference: Term, *, special: bool) -> tuple[Term, Term] | None:
    ansatz = Ansatz(frame, frame.body if reference is ZERO else frame.body / reference)
    algebra, offered = ansatz.algebra, [*islice(ansatz.guesses(), MAX_OFFERS)]
    guesses = sorted(dict.fromkeys(offered), key=lambda term: term.size)
    if reference is ZERO and not frame.discrete:  # the plainest form, for the sake of its limits
        powers = (t for t in subterms(frame.body) if t.op == "pow" and not frame.moves(t.args[1]))
        raised = (t.args[0] ** (t.args[1] + 1) for t in powers if frame.moves(t))
        guesses = [*islice(raised, 1), *guesses]
    if special:
        if not (extra := [*dict.fromkeys(ansatz.special_functions())]):
            return None
        guesses = [*extra, *guesses]
    if reference is not ZERO:
        guesses = [reference * guess for guess in guesses]
    elif frame.discrete and has_factorials(frame.body):
        guesses = [*(frame.body * frame.k**j for j in range(3)), *guesses]
    if len(guesses) > MAX_GUESSES or any(map(has_binder, ansatz.atoms)):
        return None
    columns = [reference, *map(frame.increment, guesses), frame.body]
    for column in columns:  # settles the angles in which sines are written
        algebra.normal(column)
    weights = _combination(algebra, _vectors(algebra, frame, [*map(algebra.normal, columns)]))
    if weights is None:
        return None
    share = algebra.term(weights.pop(0)) if 0 in weights else ZERO
    parts = [algebra.term(c) * guesses[j - 1] for j, c in sorted(weights.items())]
    return sum(parts[1:], parts[0]) if parts else ZERO, share


def primitive(frame: Frame, *, special: bool = False) -> Term | None:
    """With `special`, one that needs a special function beyond those that are always tried."""
    found = reduction(frame, special=special)
    return found and found[0]


def derivatives(frame: Frame, term: Term, count: int) -> list[Term]:
    """The term and its first derivatives in the index, each in factors."""
    found = [term]
    for _ in range(count):
        found.append(frame.factored(derivative(found[-1], frame.k)))
    return found
