"""Subdividing a box until enclosures show the sign on each part."""

from __future__ import annotations

import math
from functools import partial

from flint import arb, ctx

from boundkit.kernel.goals import SIGNS, Goal, defined
from boundkit.kernel.intervals import NIL, Interval
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules import Step
from boundkit.kernel.rules.enclose import Box, Cell
from boundkit.kernel.work import MS, spend
from boundkit.numeric.zeros import approximate, exact_zero
from boundkit.prover.classify import has_binder, is_algebraic
from boundkit.prover.engine import Options, Prover
from boundkit.prover.forms import form_of
from boundkit.prover.memo import Memo
from boundkit.prover.samples import sample

PRECISIONS = (64, 160, 512, 2048, 8192)
FIRST_WORK, GROWTH = 70 * MS, 6
LOW_ORDER, HIGH_ORDER = 6, 10  # of Taylor's formula: at the first precision, and at the others
LOPSIDED = 8  # a side round 0 is cut there, unless one part is so many times the other
MANY_SCALES = 64  # the ratio of a side's ends, above which it is cut at their geometric mean
ROUGH_BITS, GUARD_BITS = 4, 6  # of a cut: between scales; and beyond those that the ends share
SLOPES_EVERY, PROBE_EVERY = 3, 4  # cuts
# Cuts in a row: for each bit of precision, and for each variable. With more, the search is stuck.
DEPTH_PER_BIT, DEPTH_PER_VARIABLE = 0.7, 12
DEEP = 9  # cuts in a row, in one variable, which a term with room to spare seldom needs
LARGEST_CUT = 2**4000
ENDLESS_WEIGHT = 1e6  # stands for the width of an unbounded side that starts at 0
MANY_SIDES = 4  # a box with so many gets three times the work


class Stuck(Exception):
    """No enclosure will do near this point: the term is 0 there, or worse, or bits are lacking."""

    def __init__(self, point: dict[str, arb], *, blurred: bool = False) -> None:
        self.point, self.blurred = point, blurred


def _middle(side: Interval) -> arb:
    """A short number inside; on a side of many magnitudes, in the middle of their scale."""
    lo, hi = side.lo, side.hi
    if lo < NIL < hi and (not side.bounded or (LOPSIDED * hi > -lo and -LOPSIDED * lo > hi)):
        return NIL
    if hi <= NIL and lo < NIL:
        return -_middle(-side)
    if not side.bounded:
        return arb(1) if lo < 0.5 else _rounded(max(2 * lo, (lo * lo.sqrt()).mid()), ROUGH_BITS)
    if lo > NIL and hi > MANY_SCALES * lo:
        return _rounded((lo * hi).sqrt(), ROUGH_BITS)
    shared_bits = int(float((max(abs(lo), abs(hi)) / (hi - lo)).log()) / math.log(2))
    short = _rounded((lo + hi) / 2, shared_bits + GUARD_BITS)
    return short if lo < short < hi else ((lo + hi) / 2).mid()


def _rounded(x: arb, bits: int) -> arb:
    with ctx.workprec(max(bits, 2)):
        return (+x.mid()).mid()


def _widest(cell: Cell, slopes: Box | None, whole: Box) -> str | None:
    """The variable that contributes most to the width of the enclosure."""

    def weight(name: str) -> float:
        side = cell.box[name]
        if not side.bounded:
            return ENDLESS_WEIGHT / (1 + float(abs(side).lo))
        width = side.hi - side.lo
        if slopes and name in slopes and slopes[name].bounded:
            return float(width * abs(slopes[name]).hi)
        return float(
            width / (whole[name].hi - whole[name].lo if whole[name].bounded else 1 + abs(side).lo)
        )

    names = cell.box if slopes is None or _straddles(cell) else slopes
    if names is cell.box:
        slopes = None
    return max((n for n in names if cell.box[n].lo < cell.box[n].hi), key=weight, default=None)


def _straddles(cell: Cell) -> bool:
    """Whether a condition that couples variables is still undecided on the box."""
    coupled = (p for p in cell.goal.conditions if len(p.term.free) > 1 and p.kind in SIGNS)
    return not cell.face and any(not cell.ranges(p.term).has(p.kind) for p in coupled)


def _probe(cell: Cell) -> None:
    """Give up early if the centre of the box is admissible and lacks the sign."""
    point = {n: s.lo if s.lo == s.hi else _middle(s) for n, s in cell.box.items()}
    at = Ranges({name: Interval(value, value) for name, value in point.items()}, thorough=True)
    value, kind = at(cell.term), cell.goal.prop.kind
    conditions = () if cell.face else cell.goal.conditions
    if not value.has(kind) and all(p.kind in SIGNS and at(p.term).has(p.kind) for p in conditions):
        raise Stuck(point, blurred=not value.excludes(kind))


def _look_for_zero(cell: Cell) -> None:
    """Give up if the cuts close in on a zero of the term, at or beside admissible points."""
    ((name, side),) = cell.box.items()
    if not all(p.kind in SIGNS and cell.ranges(p.term).has(">=") for p in cell.goal.conditions):
        return
    for end in (side.lo, side.hi):
        value = Ranges({name: Interval(end, end)})(cell.term)
        if value.bounded and not value.avoids_zero:
            raise Stuck({name: end}, blurred=not value.has("="))
    zero = exact_zero(cell.term, name, float(side.ball()))
    if zero is not None and side.lo <= approximate(zero) <= side.hi:
        raise Stuck({name: arb(approximate(zero))})


def _move(cell: Cell, depth: int, whole: Box) -> tuple[str, list[Cell]]:
    """What to do with one box, and the boxes that this leaves."""
    kind, order = cell.goal.prop.kind, LOW_ORDER if ctx.prec <= PRECISIONS[0] else HIGH_ORDER
    if cell.ranges(cell.term).has(kind):
        return "range", []
    if cell.outside():
        return "outside", []
    moving = [n for n in sorted(cell.term.free) if cell.box[n].lo < cell.box[n].hi]
    if len(moving) == 1 and cell.taylor(moving[0], order).has(kind):
        return f"taylor {moving[0]} {order}", []
    slopes = (
        cell.slopes() if moving and (len(moving) > 1 or (depth + 1) % SLOPES_EVERY == 0) else None
    )
    if slopes and kind in (">", ">=") and not _straddles(cell):
        face = cell.least_face(slopes)
        if any(face.box[n].lo == face.box[n].hi for n in moving):
            return "face", [face]
    if slopes and cell.mean_value(slopes).has(kind):
        return "slope", []
    if depth % PROBE_EVERY == 0 or not moving:
        _probe(cell)
    if depth == DEEP and len(whole) == len(moving) == 1 and cell.box[moving[0]].bounded:
        _look_for_zero(cell)
    name = _widest(cell, slopes, whole)
    point = _middle(cell.box[name]) if name else NIL
    if name is None or not cell.box[name].lo < point < cell.box[name].hi:
        raise Stuck({n: side.lo for n, side in cell.box.items()}, blurred=name is None)
    deepest = DEPTH_PER_BIT * ctx.prec + DEPTH_PER_VARIABLE * len(whole)
    if depth > deepest or abs(point) > LARGEST_CUT:
        raise Stuck({n: point if n == name else side.lo for n, side in cell.box.items()})
    return "cut {} {} {}".format(name, *point.man_exp()), cell.halves(name, point)


class Subdivision:
    """The search at one precision. If its work runs out, it can go on later from where it was."""

    def __init__(self, goal: Goal) -> None:
        self.cells = [(Cell.whole(goal), 0)]
        self.whole = self.cells[0][0].box
        self.moves: list[str] = []

    def finish(self) -> tuple[str, ...]:
        while self.cells:
            spend(30)
            cell, depth = self.cells[-1]
            move, parts = _move(cell, depth, self.whole)
            self.moves.append(move)
            self.cells[-1:] = [(part, depth + 1) for part in reversed(parts)]
        return tuple(self.moves)


STUCK = Memo[Goal, dict[str, arb]]()  # the point near which no enclosure showed the sign
_SUBDIVISIONS = Memo[tuple[Goal, int], Subdivision]()  # by goal and precision


def enclose(prover: Prover, goal: Goal) -> bool:
    """Search for the boxes, at rising precision. Where it sticks is remembered for others."""
    if goal in STUCK.of(prover) or not prover.prove(goal.to(defined(goal.prop.term))):
        return False
    for bits in PRECISIONS[: 2 if goal.free or has_binder(goal.prop.term) else None]:
        try:
            with ctx.workprec(bits):
                search = _SUBDIVISIONS.of(prover).setdefault((goal, bits), Subdivision(goal))
                step = Step("enclose", {"bits": bits, "moves": search.finish()})
            return prover.record(goal, step, [goal.to(defined(goal.prop.term))])
        except Stuck as stuck:
            point = stuck.point
            if not stuck.blurred:
                break
    STUCK.of(prover)[goal] = point
    return False


def enclose_briefly(prover: Prover, goal: Goal, patience: float = 1) -> bool:
    """`enclose`, with work that grows from round to round. A constant may take all there is."""
    most = patience * FIRST_WORK * GROWTH**prover.effort if goal.free else math.inf
    return prover.attempt(partial(enclose, prover, goal), 1, most)


def bounded(prover: Prover, goal: Goal) -> Options:
    """A sign on a bounded box, if no sample is near equality. It leaves nothing but definedness.

    The term is taken as written, which usually encloses best. It wins
    `exp(1e-40) > 1 + 1e-40`.
    """
    box, points, term = Cell.whole(goal).box, sample(goal), goal.prop.term
    if all(side.bounded for side in box.values()):
        sharp = points.touches(term) and points.sign(term) != 0
        if not goal.free or (not sharp and (Ranges(box)(term).bounded or len(box) > 1)):
            if len(box) > 1 and not is_algebraic(term):
                # Boxes multiply fast, so see whether the laws cancel what makes them overlap.
                yield partial(enclose_briefly, prover, goal, 0.1)
                if (plain := form_of(prover, goal).term).size < term.size / 2:
                    yield partial(prover.via, goal, plain)
            yield partial(enclose_briefly, prover, goal, 1 if len(box) < MANY_SIDES else 3)


def unbounded(prover: Prover, goal: Goal) -> Options:
    """The same on any box, with the term as written and in normal form. It is a last resort.

    It wins `x^2 + y^2 + sin(x + y) + sin(x*y) >= -1.3 for x > -5, y > -5`.
    """
    if goal.free:
        yield partial(enclose_briefly, prover, goal, 0.5)
        if (term := form_of(prover, goal).term) is not goal.prop.term:
            other = goal.to(goal.prop._replace(term=term))
            yield lambda: enclose_briefly(prover, other, 0.5) and prover.via(goal, term)
