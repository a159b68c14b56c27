"""Which multiples and products of known relations could add up to a goal, and their weights.

Each monomial of the goal must come from some relation, whose other monomials must then be
cancelled in turn. So `x <= y` is multiplied by `w` only if `w*x` or `w*y` is wanted.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce

from flint import fmpq

from boundkit.kernel.work import spend
from boundkit.objects.nodes import Node, variable
from boundkit.objects.normal import Form, Monomial, ObjectAlgebra
from boundkit.objects.normal.polynomials import (
    UNIT,
    Exponent,
    Powers,
    Word,
    constant,
    leading,
    scaled,
)
from boundkit.prover.objects import simplex
from boundkit.prover.objects.context import Established

MAX_ROWS, MAX_LEVEL, MAX_SHORT, MAX_PAIRED = 160, 2, 4, 60
TRIAL_WORK = 12
_STRICT: Monomial = (((variable("#strict"), 1),), ())  # counts the strict rows that are used


@dataclass(eq=False)
class GapProduct:
    """`form`, the weight times the gaps of the facts, is > 0, >= 0 or = 0."""

    form: Form
    kind: str
    facts: tuple[Established, ...] = ()
    weight: Form = field(default_factory=lambda: constant(1))

    @property
    def sure(self) -> bool:
        return all(fact.sure for fact in self.facts)

    @cached_property
    def key(self) -> object:
        """The same for rows that are positive multiples of each other."""
        scale = abs(leading(self.form))
        return self.kind, frozenset((m, str(c / scale)) for m, c in self.form.items())

    @property
    def size(self) -> int:
        return sum(fact.statement.size for fact in self.facts)

    @property
    def failed(self) -> bool:
        return any(fact.failed for fact in self.facts)


def _kind_of_product(*kinds: str) -> str:
    if "=" in kinds:
        return "="
    return ">=" if ">=" in kinds else ">"


class Products:
    def __init__(self, algebra: ObjectAlgebra, rows: Sequence[GapProduct]) -> None:
        self.algebra, self.base = algebra, rows
        self.found: dict[object, GapProduct] = {}
        self.levels: dict[tuple[Monomial, bool], int] = {}  # each wanted monomial, with its sign
        self.seen: dict[Monomial, int] = {UNIT: 0}  # the least level of each, with either sign
        self._queue: deque[tuple[Monomial, bool]] = deque()
        self._exact: dict[Monomial, list[GapProduct]] = defaultdict(list)
        self._by_atom: dict[Node, list[Monomial]] = defaultdict(list)
        self._divided: dict[Monomial, list[tuple[GapProduct, Monomial, Monomial]]] = {}
        self._made: dict[object, GapProduct] = {}
        self.room = MAX_ROWS + len(rows)
        self._refused: set[object] = set()
        for row in rows:
            for monomial in row.form:
                self._exact[monomial].append(row)
        for monomial in self._exact:
            for atom in (*(a for a, _ in monomial[0]), *monomial[1][-1:]):
                self._by_atom[atom].append(monomial)
        spend(TRIAL_WORK * len(self._exact))

    def want(self, form: Form, level: int = 0) -> None:
        for monomial, c in form.items():
            self.seen[monomial] = min(level, self.seen.get(monomial, level))
            if self.levels.get((monomial, c > 0), MAX_LEVEL + 1) > level:
                self.levels[monomial, c > 0] = level
                self._queue.append((monomial, c > 0))

    def restart(self) -> None:
        """Look again at every wanted monomial."""
        self._queue.extend(self.levels)

    def take(self, key: object, row: GapProduct, level: int) -> None:
        if key not in self.found and row.form and len(self.found) < self.room:
            self.found[key] = row
            self.want(scaled(row.form, -1), level)
            if row.kind == "=":
                self.want(row.form, level)

    def _quotient(self, whole: Monomial, part: Monomial) -> tuple[Powers, Word] | None:
        """whole/part, if all that it divides by is positive."""
        if part[1] and part[1] != whole[1]:
            return None
        powers: dict[Node, Exponent] = dict(whole[0])
        for atom, k in part[0]:
            have = powers.get(atom, 0)
            covered = have >= k > 0 or have <= k < 0
            if not covered and self.algebra.power_sign(atom, k) != ">":
                return None
            powers[atom] = have - k
        kept = sorted(((a, k) for a, k in powers.items() if k), key=lambda item: item[0].key)
        return tuple(kept), () if part[1] else whole[1]

    def _multiple(self, factor: Monomial, *rows: GapProduct) -> GapProduct | None:
        kind = _kind_of_product(*(row.kind for row in rows))
        if kind != "=":
            sign = "" if factor[1] else self.algebra.powers_sign(factor[0])
            if not sign:
                return None
            kind = _kind_of_product(kind, sign)
        if (key := (factor, *rows)) not in self._made:
            self._made[key] = self._product(factor, rows, kind)
        return self._made[key]

    def _product(self, factor: Monomial, rows: tuple[GapProduct, ...], kind: str) -> GapProduct:
        weight = {(p, factor[1]): c for (p, _), c in self.algebra.monomial(dict(factor[0])).items()}
        form = reduce(self.algebra.times, (row.form for row in rows), weight)
        weight = weight if all(row.facts for row in rows) else {}  # an identity needs no reason
        return GapProduct(form, kind, tuple(fact for row in rows for fact in row.facts), weight)

    def _divisors(self, monomial: Monomial) -> list[tuple[GapProduct, Monomial, Monomial]]:
        """(row, its monomial, the quotient), for those that share an atom with this one."""
        if monomial not in self._divided:
            atoms = (*(a for a, _ in monomial[0]), *monomial[1][-1:])
            parts = dict.fromkeys(part for atom in atoms for part in self._by_atom.get(atom, ()))
            spend(TRIAL_WORK * len(parts))
            quotients = ((part, self._quotient(monomial, part)) for part in parts)
            self._divided[monomial] = [
                (row, part, q) for part, q in quotients if q for row in self._exact[part]
            ]
        return self._divided[monomial]

    def _novelty(self, row: GapProduct) -> int:
        return sum(monomial not in self.seen for monomial in row.form)

    def _is_about_parameters(self, monomial: Monomial) -> bool:
        return not monomial[1] and all(
            self.algebra.power_sign(a, k) == ">" and (a.is_variable or k < 0)
            for a, k in monomial[0]
        )

    def close(self, *, multiples: bool) -> None:
        while self._queue:
            monomial, positive = self._queue.popleft()
            level = self.levels[monomial, positive]
            for row in self._exact.get(monomial, ()):
                if row.kind == "=" or (row.form[monomial] > 0) == positive:
                    self.take((UNIT, row), row, level)
            if not multiples or len(self.found) >= self.room:
                continue
            for row, part, factor in self._divisors(monomial):
                helps = row.kind == "=" or (len(row.form) > 1 and (row.form[part] > 0) == positive)
                if helps and factor != UNIT and (factor, row) not in self.found:
                    if made := self._multiple(factor, row):
                        further = level + self._cost(made, part, monomial)
                        reach = max((self.seen.get(m, further) for m in made.form), default=0)
                        if reach <= MAX_LEVEL:
                            self.take((factor, row), made, max(level, min(reach, further)))

    def _cost(self, row: GapProduct, part: Monomial, monomial: Monomial) -> int:
        """How many levels further out are the new monomials of a multiple."""
        have = dict(monomial[0])
        covered = [have.get(a, 0) >= k > 0 or have.get(a, 0) <= k < 0 for a, k in part[0]]
        if row.kind == "=" and not row.facts:
            return 1
        if self._is_about_parameters(part):
            return MAX_LEVEL if all(covered) else MAX_LEVEL + 1
        return 1 if part[1] or any(covered) else MAX_LEVEL + 1

    def widen(self) -> None:
        """Add multiples of short rows, and products of two rows, that bring in little."""
        self.room += MAX_ROWS
        short = {
            row: None for row in self.base if 1 < len(row.form) <= MAX_SHORT and row.kind != "="
        }
        by_constant = [row for row in short if UNIT in row.form]
        wanted = sorted(self.levels.items(), key=lambda item: item[1])[:MAX_PAIRED]
        for (monomial, positive), level in wanted:
            allowed = int(level == 0)
            for row in by_constant:
                if (row.form[UNIT] > 0) == positive and monomial != UNIT:
                    self._take_if_near(monomial, (row,), allowed)
            for row, part, factor in self._divisors(monomial):
                if len(row.form) == 1 or row.kind == "=" or factor == UNIT:
                    continue
                agrees = (row.form[part] > 0) == positive
                spend(len(second := self._divisors(factor)))
                for other, piece, rest in second:
                    if other in short and (other.form[piece] > 0) == agrees:
                        if (rest, other, row) not in self.found:
                            stated = not any(f.by_law for f in (*row.facts, *other.facts))
                            free = stated and rest == UNIT and level == 0 and row in short
                            self._take_if_near(rest, (row, other), MAX_SHORT if free else allowed)
        self.close(multiples=False)

    def _take_if_near(self, factor: Monomial, rows: tuple[GapProduct, ...], allowed: int) -> None:
        key = (factor, *rows)
        if key not in self.found and key not in self._refused and len(self.found) < self.room:
            self._refused.add(key)
            if (made := self._multiple(factor, *rows)) and self._novelty(made) <= allowed:
                self.take(key, made, 1)

    def with_multiplier(self, multiplier: GapProduct, main: Monomial) -> None:
        """The goal has `main` times a polynomial: multiply by that the rows that have `main`."""
        self.room += len(self._divisors(main))
        for row, part, factor in self._divisors(main):
            if len(row.form) > 1 and not self._is_about_parameters(part) and row.kind != "=":
                if made := self._multiple(factor, row, multiplier):
                    self.take((factor, row, multiplier), made, 1)
        if made := self._multiple(main, multiplier):
            self.take((main, multiplier), made, 1)

    def rank(self, row: GapProduct) -> tuple[bool, int]:
        """Less for a row that is nearer to what was first wanted, or that is stated."""
        levels = [self.seen[monomial] for monomial in row.form]
        return any(fact.by_law for fact in row.facts), sum(levels) + len(row.facts)

    def rows(self) -> list[GapProduct]:
        """Those that were found, and each monomial that is evidently >= 0."""
        signs = {m: self.algebra.powers_sign(m[0]) for m, _ in self.levels if not m[1]} | {
            UNIT: ">"
        }
        alone = [GapProduct({m: fmpq(1)}, s, weight={m: fmpq(1)}) for m, s in signs.items() if s]
        return [*alone, *self.found.values()]


def weights(
    rows: Iterable[GapProduct], goal: Form, kind: str
) -> list[tuple[GapProduct, fmpq]] | None:
    """A combination of the rows that is the goal, and has the sign that `kind` asks for."""
    usable = [row for row in rows if not row.failed and (kind != "=" or row.kind == "=")]
    usable.sort(key=lambda row: (not row.sure, len(row.facts)))
    signed = [(row, s) for row in usable for s in ((1, -1) if row.kind == "=" else (1,))]
    columns = [scaled(row.form, sign) for row, sign in signed]
    target = goal
    if kind == ">":  # the strict rows weigh at least 1, in some multiple >= 1 of the goal
        for column, (row, _) in zip(columns, signed, strict=True):
            if row.kind == ">":
                column[_STRICT] = fmpq(1)
        columns += [{_STRICT: fmpq(-1)}, scaled(goal, -1)]
        target = goal | {_STRICT: fmpq(1)}
    if (found := simplex.solve(columns, target)) is None:
        return None
    multiple = 1 + found.get(len(signed) + 1, fmpq(0))
    return [
        (signed[j][0], signed[j][1] * w / multiple) for j, w in found.items() if j < len(signed)
    ]
