"""Z3's models of polynomial conditions, as points."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from boundkit.kernel.goals import Prop
from boundkit.kernel.rules.arithmetic import Z3_START, Z3_STEP, z3_steps
from boundkit.kernel.terms import Term, subterms
from boundkit.kernel.work import spend, work_left
from boundkit.numeric.floats import written_value
from boundkit.numeric.numbers import Point, from_fraction
from boundkit.numeric.placing import rational_near, settle
from boundkit.numeric.polish import named_points
from boundkit.numeric.zeros import simplified
from boundkit.refute.problem import Problem

MOST_DEGREE, HIGHEST_ROOT = 12, 4  # Z3 overruns its limit on higher ones
DIGITS = 60  # of an irrational coordinate
FIELD = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}
RELATIONS = {">": operator.gt, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}


def models(problem: Problem, broken: Sequence[Prop], work: float) -> Iterator[Point | None]:
    """Points that meet the polynomial conditions and break one of `broken`, if any is given."""
    usable = [sign for sign in broken if _degree(sign.term) <= MOST_DEGREE]
    if broken and not usable:
        return
    import z3

    own = z3.Context()  # what a shared one answers depends on what it was asked before
    translate = _Translation(z3, own, problem.claim.integers)
    conditions = [s for s in problem.region.conditions if _degree(s.term) <= MOST_DEGREE]
    # Z3's default portfolio divides its effort by the clock.
    terms = subterms(*(sign.term for sign in (*usable, *conditions)))
    discrete = problem.claim.integers or any(term.op in ("floor", "ceil") for term in terms)
    solver = z3.SimpleSolver(own) if discrete else z3.Tactic("qfnra-nlsat", own).solver()
    spend(2 * Z3_START)
    solver.set(rlimit=z3_steps(min(work, work_left())))
    solver.add([translate.sign(sign) for sign in conditions])
    if usable:
        solver.add(z3.Or([z3.Not(translate.sign(sign)) for sign in usable]))
    solver.add(translate.definitions)
    answer = solver.check()
    spend(Z3_STEP * solver.statistics().get_key_value("rlimit count"))
    if answer != z3.sat:
        return
    model, point = solver.model(), {}
    for name in problem.claim.variables:
        value = model.eval(translate.variable(name), model_completion=True)
        value = value.approx(DIGITS) if z3.is_algebraic_value(value) else value
        point[name] = from_fraction(value.as_fraction())
    yield point
    yield settle(problem.region, point)
    yield from named_points(problem.region, point)


def _degree(term: Term) -> float:
    """A bound on the degree, which is infinite if Z3 cannot express the term."""
    if not term.free:
        return 0 if simplified(term) is not None else float("inf")
    if term.op == "var":
        return 1
    exponent = written_value(term.args[1]) if term.op == "pow" else None
    if exponent and exponent.denominator <= HIGHEST_ROOT:
        return max(abs(exponent.numerator), exponent.denominator) * _degree(term.args[0])
    if term.op in ("mul", "div"):
        return sum(map(_degree, term.args))
    if term.op in ("add", "sub", "neg", "abs", "min", "max", "floor", "ceil", "sqrt"):
        return max(map(_degree, term.args))
    return float("inf")


class _Translation:
    """Terms for Z3. An irrational constant is rounded, as every model is checked afterwards."""

    def __init__(self, z3: Any, context: Any, integers: Iterable[str]) -> None:
        self.z3, self.context, self.integers = z3, context, set(integers)
        self.definitions: list[Any] = []
        self.known: dict[Term, Any] = {}

    def variable(self, name: str) -> Any:
        if name in self.integers:
            return self.z3.ToReal(self.z3.Int(name, self.context))
        return self.z3.Real(name, self.context)

    def sign(self, sign: Prop) -> Any:
        return RELATIONS[sign.kind](self.term(sign.term), 0)

    def term(self, term: Term) -> Any:
        if term not in self.known:
            spend(100)
            self.known[term] = self._translate(term)
        return self.known[term]

    def _translate(self, term: Term) -> Any:
        z3, op = self.z3, term.op
        if not term.free:
            return z3.RealVal(str(rational_near(simplified(term), 128)), self.context)
        if op == "var":
            return self.variable(term.name)
        a, b = self.term(term.args[0]), self.term(term.args[-1])
        if op in FIELD:
            return FIELD[op](a, b)
        if op in ("min", "max"):
            return z3.If(a <= b, a, b) if op == "min" else z3.If(a <= b, b, a)
        if op in ("floor", "ceil"):
            return z3.ToReal(z3.ToInt(a) if op == "floor" else -z3.ToInt(-a))
        if op == "sqrt":
            return self._root(a, 2)
        if op == "pow" and (exponent := written_value(term.args[1])):
            power = z3.Product([self._root(a, exponent.denominator)] * abs(exponent.numerator))
            return power if exponent > 0 else 1 / power
        return -a if op == "neg" else z3.If(a >= 0, a, -a)

    def _root(self, radicand: Any, degree: int) -> Any:
        if degree == 1:
            return radicand
        z3 = self.z3
        root = z3.FreshReal(ctx=self.context)
        meaning = z3.And(root >= 0, z3.Product([root] * degree) == radicand)
        self.definitions.append(z3.Implies(radicand >= 0, meaning))
        return root
