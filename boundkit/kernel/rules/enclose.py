"""The sign of a term, by enclosures over a subdivided box."""

from __future__ import annotations

from functools import lru_cache

from flint import arb, ctx

from boundkit.kernel.calculus import derivative, smoothness
from boundkit.kernel.context import context
from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.goals import SIGNS, Goal, defined, ordered
from boundkit.kernel.intervals import NIL, WHOLE, Interval
from boundkit.kernel.linear import rational
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.taylor import expansion
from boundkit.kernel.terms import Term, subterms, var
from boundkit.kernel.work import spend

MAX_BITS = 20_000
# What counts as a long polynomial. Stored certificates rely on these.
FEW_VARIABLES, SHORT, SMALL_POWERS = 2, 12, range(1, 100)
Box = dict[str, Interval]


@lru_cache(maxsize=20_000)
def _is_long_polynomial(term: Term) -> bool:
    def is_polynomial(t: Term) -> bool:
        if t.free and t.op == "pow":
            return not t.args[1].free and rational(t.args[1]) in SMALL_POWERS
        return not t.free or t.op in ("var", "neg", "add", "sub", "mul")

    is_long = len(term.free) > FEW_VARIABLES and term.size > SHORT
    return is_long and all(map(is_polynomial, subterms(term)))


class Centred(Ranges):
    """Ranges in which a long polynomial is also enclosed by its mean-value form.

    If it is defined anywhere it is smooth everywhere, so this needs no premise.
    """

    def __init__(self, box: Box) -> None:
        super().__init__(box, thorough=True)
        middles = {n: min(max(s.ball().mid(), s.lo), s.hi) for n, s in box.items() if s.bounded}
        self.centre = Ranges({name: Interval(m, m) for name, m in middles.items()})
        self.plain = Ranges(box)

    def compute(self, term: Term) -> Interval:
        if not (_is_long_polynomial(term) and term.free <= self.centre.box.keys()):
            return super().compute(term)
        total = self.centre(term)
        for name in sorted(term.free):
            if (side := self.box[name]).lo < side.hi:
                total += self.plain(derivative(term, var(name))) * (side - self.centre.box[name])
        both = total.meet(self.plain(term))
        return total if both.empty else both


class Cell:
    """A box on which the sign is still to be shown.

    On a `face`, the points stand for others, so the goal's conditions no longer excuse any.
    """

    def __init__(self, goal: Goal, box: Box, *, face: bool = False) -> None:
        self.goal, self.box, self.face = goal, box, face
        self.term = goal.prop.term
        self.ranges = Centred(box) if len(box) > FEW_VARIABLES else Ranges(box, thorough=True)

    @staticmethod
    def whole(goal: Goal) -> Cell:
        return Cell(goal, context(goal.conditions, max(ctx.prec, 64)).variables(goal.free))

    def outside(self) -> bool:
        """Whether some condition fails throughout."""
        if self.face:
            return False
        signs = (p for p in ordered(self.goal.conditions) if p.kind in SIGNS)
        return any(self.ranges(p.term).excludes(p.kind) for p in signs)

    def halves(self, name: str, point: arb) -> list[Cell]:
        side = self.box[name]
        require(side.lo < point < side.hi, "a cut must be inside its box")
        parts = [Interval(side.lo, point, side.nonzero), Interval(point, side.hi, side.nonzero)]
        if context(self.goal.conditions).is_integer(var(name)):
            parts = [part.integers() for part in parts]
        boxes = [self.box | {name: part} for part in parts if not part.empty]
        return [Cell(self.goal, box, face=self.face) for box in boxes]

    def slopes(self) -> Box | None:
        """The partial derivatives, if the term is smooth on the closed box."""
        closed = self.ranges
        if any(side.nonzero for side in self.box.values()):
            closed = Ranges({name: Interval(side.lo, side.hi) for name, side in self.box.items()})
        variables = [var(name) for name in sorted(self.term.free)]
        try:
            needs = {need: None for x in variables for need in smoothness(self.term, x)}
            if all(need.kind in SIGNS and closed(need.term).has(need.kind) for need in needs):
                return {x.name: closed(derivative(self.term, x)) for x in variables}
        except Rejected:
            pass
        return None

    def least_face(self, slopes: Box) -> Cell:
        """Each variable in which the term is monotone, moved to the end where it is least."""
        box = dict(self.box)
        for name, slope in slopes.items():
            if slope.lo >= NIL:
                end = box[name].lo
            elif slope.hi <= NIL:
                end = box[name].hi
            else:
                continue
            if end.is_finite():
                box[name] = Interval(end, end)
        return Cell(self.goal, box, face=True)

    def mean_value(self, slopes: Box) -> Interval:
        """The value at a point of the box, plus the slopes times the distances from it."""
        centre = {}
        for name, slope in slopes.items():
            side = self.box[name]
            if not (side.bounded and slope.bounded):
                return WHOLE
            # This point makes the lower bound greatest.
            point = ((slope.hi * side.lo - slope.lo * side.hi) / (slope.hi - slope.lo)).mid()
            point = min(max(point, side.lo), side.hi) if point.is_finite() else side.lo
            centre[name] = Interval(point, point)
        changes = (slopes[name] * (self.box[name] - centre[name]) for name in slopes)
        return sum(changes, Ranges(centre)(self.term))

    def taylor(self, name: str, order: int) -> Interval:
        """The Taylor form in one variable, with the others as intervals."""
        side = self.box[name]
        if not (model := expansion(self.term, var(name), side, order, self.ranges)):
            return WHOLE
        middle, coefficients = model
        offset = side - Interval(middle, middle)
        parts = [Interval.around(c) * offset**k for k, c in enumerate(coefficients)]
        return sum(parts[1:], parts[0])


def _advance(cell: Cell, move: list[str]) -> list[Cell]:
    kind = cell.goal.prop.kind
    match move:
        case ["cut", name, mantissa, exponent] if name in cell.box:
            point = arb((int(mantissa), int(exponent)))
            require(point.is_exact(), "a cut must be exact")
            return cell.halves(name, point)
        case ["outside"] if cell.outside():
            return []
        case ["range"] if cell.ranges(cell.term).has(kind):
            return []
        case ["taylor", name, order] if name in cell.box:
            require(cell.taylor(name, int(order)).has(kind), "the Taylor form is too wide")
            return []
        case ["slope"] if (slopes := cell.slopes()) and cell.mean_value(slopes).has(kind):
            return []
        case ["face"] if kind in (">", ">=") and (slopes := cell.slopes()):
            return [cell.least_face(slopes)]
    raise Rejected(f"the move {' '.join(move)!r} does not close its box")


def enclose(goal: Goal, *, bits: int, moves: tuple[str, ...]) -> list[Goal]:
    """Conclude a sign, from enclosures over boxes that cover the admissible points.

    Premise: the term is defined. The moves, in prefix order, cut a box, or close it because a
    condition fails on it or because an interval, mean-value or Taylor form has the sign. The last
    two, and the move to a face, need the term to be smooth on the closed box.
    """
    require(goal.prop.kind in SIGNS and 2 <= bits <= MAX_BITS, "enclose needs a sign and precision")
    with ctx.workprec(bits):
        cells = [Cell.whole(goal)]
        for move in moves:
            spend(20)
            require(cells, "there are more moves than boxes")
            cells += reversed(_advance(cells.pop(), move.split()))
    require(not cells, "a box is left open")
    return [goal.to(defined(goal.prop.term))]
