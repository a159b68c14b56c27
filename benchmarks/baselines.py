"""What Z3 alone and SymPy alone make of a claim, for benchmarks/score.py.

Both get the claim already parsed, and answer "proved", "refuted", "vacuous" or "unknown".
"""

import functools
import operator

from boundkit.kernel.certificate import conditions_of
from boundkit.kernel.functions import domain
from boundkit.kernel.goals import links, ordered
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import BINDERS, INFINITIES, num, substitute

COMPARE = {">": operator.gt, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}
ARITHMETIC = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
}
CONSTANTS = {
    "pi": ("3.14159265358979323846", "3.14159265358979323847"),
    "e": ("2.71828182845904523536", "2.71828182845904523537"),
}
MOST_UNROLLED = 200


class Encoding:
    """Terms for Z3: exact if algebraic, and otherwise a new variable with at most a crude range.

    Z3's own division and powers are total, so each operation's domain is stated beside it.
    """

    def __init__(self, z3, integers):
        self.z3, self.integers = z3, integers
        self.axioms, self.exact = [], True
        self.value = functools.cache(self._value)
        self.defined = functools.cache(self._defined)

    def holds(self, prop):
        kind, term = prop
        if kind == "defined":
            return self.defined(term)
        value = self.value(term)
        if kind == "integer":
            return term.name in self.integers or self.z3.simplify(self.z3.IsInt(value))
        return self.z3.And(self.defined(term), COMPARE[kind](value, 0))

    def _unrolled(self, binder):
        body, index, *limits = binder.args
        low, high = (None if end in INFINITIES else rational(end) for end in limits)
        if binder.op == "integral" or None in (low, high) or high - low > MOST_UNROLLED:
            return None
        if low.denominator > 1 or high.denominator > 1:
            return None
        parts = [substitute(body, {index.name: num(k)}) for k in range(int(low), int(high) + 1)]
        join = operator.add if binder.op == "sum" else operator.mul
        return functools.reduce(join, parts, num(int(binder.op == "product")))

    def _defined(self, term):
        z3 = self.z3
        if term.op in BINDERS:
            unrolled = self._unrolled(term)
            self.exact &= unrolled is not None
            return self.defined(unrolled) if unrolled else z3.FreshBool()
        ways = [z3.And([self.holds(prop) for prop in way]) for way in domain(term)]
        return z3.simplify(z3.And(*map(self.defined, term.args), z3.Or(ways)))

    def _value(self, term):
        z3, op = self.z3, term.op
        if (value := rational(term)) is not None:
            return z3.Q(value.numerator, value.denominator)
        if op == "var":
            return (
                z3.ToReal(z3.Int(term.name)) if term.name in self.integers else z3.Real(term.name)
            )
        if op in BINDERS:
            unrolled = self._unrolled(term)
            return self.value(unrolled) if unrolled else self._opaque(op, ())
        args = [self.value(arg) for arg in term.args]
        if op in ARITHMETIC:
            return ARITHMETIC[op](*args)
        if op in ("abs", "min", "max"):
            a, b = (args[0], -args[0]) if op == "abs" else args
            return z3.If(a <= b if op == "min" else a >= b, a, b)
        if op in ("floor", "ceil"):
            sign = 1 if op == "floor" else -1
            return sign * z3.ToReal(z3.ToInt(sign * args[0]))
        if op == "sqrt":
            return self._power(args[0], 1, 2)
        power = rational(term.args[1]) if op == "pow" else None
        if power is not None and max(abs(power.numerator), power.denominator) <= MOST_UNROLLED:
            return self._power(args[0], power.numerator, power.denominator)
        return self._opaque(op, args)

    def _power(self, base, top, bottom):
        z3 = self.z3
        if bottom > 1:
            root = z3.FreshReal()
            equation = z3.And(root >= 0, z3.Product([root] * bottom) == base)
            self.axioms.append(z3.Implies(base >= 0, equation))
            base = root
        product = z3.Product([z3.RealVal(1), *[base] * abs(top)])
        return product if top >= 0 else 1 / product

    def _opaque(self, op, args):
        z3, value = self.z3, self.z3.FreshReal()
        self.exact = False
        if op in CONSTANTS:
            low, high = map(z3.RealVal, CONSTANTS[op])
            self.axioms += [low < value, value < high]
        elif op in ("sin", "cos", "tanh", "erf"):
            self.axioms += [value >= -1, value <= 1]
        elif op in ("exp", "cosh", "erfc"):
            self.axioms.append(value > 0)
        elif op == "pow":
            self.axioms.append(z3.Implies(args[0] > 0, value > 0))
        elif op in ("log", "log2", "log10"):
            self.axioms += [(value > 0) == (args[0] > 1), (value == 0) == (args[0] == 1)]
        return value


def z3_alone(claim):
    """A model refutes the claim if the encoding is exact, or if the relation holds nowhere."""
    import z3

    encoding = Encoding(z3, claim.integers)
    given = [encoding.holds(prop) for prop in ordered(conditions_of(claim))]
    exactly_given = encoding.exact
    wanted = z3.And([encoding.holds(prop) for prop in links(claim.relation)])

    def check(*formulas):
        solver = z3.Solver()
        solver.add(*encoding.axioms, *given, *formulas)
        return solver.check()

    answer = check(z3.Not(wanted))
    if answer == z3.unsat:
        return "vacuous" if check() == z3.unsat else "proved"
    if answer == z3.sat and (encoding.exact or (exactly_given and check(wanted) == z3.unsat)):
        return "refuted"
    return "unknown"


def _parametrised(sympy, conditions, symbols):
    """Each bounded variable through one that is only positive, which SymPy's assumptions know."""
    values = {}
    for x in symbols:
        ends = {}
        for condition in conditions:
            if isinstance(condition, sympy.Eq | sympy.Ne) or not condition.is_Relational:
                continue
            large, small = (side.subs(values) for side in (condition.gts, condition.lts))
            strict = condition.rel_op in ("<", ">")
            if large == x and not small.has(*symbols):
                ends.setdefault(1, (small, strict))
            elif small == x and not large.has(*symbols):
                ends.setdefault(-1, (large, strict))
        if ends:
            side = max(ends)
            end, strict = ends[side]
            kind = {"positive" if strict else "nonnegative": True}
            kind |= {"integer": True} if x.is_integer and end.is_integer else {}
            t = sympy.Dummy(**kind)
            if len(ends) == 2 and ends[-1][1] and not x.is_integer:
                values[x] = end + (ends[-1][0] - end) * t / (1 + t)
            else:
                values[x] = end + side * t
    return values


def _has_point(sympy, conditions, symbols):
    """Whether one simple point meets the conditions. A refutation needs that some point does."""
    values = _parametrised(sympy, conditions, symbols)
    there = sympy.And(*conditions).subs(values)
    return there.subs(dict.fromkeys(there.free_symbols, 1)).doit() == sympy.true


def _sign(expression, kind):
    """True, False, or None if SymPy's assumptions do not say."""
    names = {">": "is_positive", ">=": "is_nonnegative", "=": "is_zero", "!=": "is_nonzero"}
    return getattr(expression, names[kind])


def _opinions(sympy, slack, kind, conditions, symbols):
    """What each of SymPy's methods says, the cheap ones first."""
    values = _parametrised(sympy, conditions, symbols)
    shifted = slack.subs(values)
    yield lambda: _sign(shifted, kind)
    if not symbols:
        yield lambda: _sign(slack.doit(), kind)
        yield lambda: _sign(slack.evalf(50, maxn=1000, strict=True), kind)
    yield lambda: _sign(sympy.factor(shifted.doit()), kind)
    yield lambda: _sign(sympy.simplify(shifted), kind)
    if len(symbols) != 1:
        return
    (x,) = symbols
    real = sympy.Dummy(real=True)

    @functools.cache
    def region():
        return sympy.And(*conditions).subs(x, real).as_set() if conditions else sympy.Reals

    def by_minimum():
        least = sympy.minimum(slack.doit().subs(x, real), real, region())
        if kind in (">", ">=") and _sign(least, kind):
            return True
        return False if least.is_extended_negative and not x.is_integer else None

    def by_solving():
        opposite = {">": "<=", ">=": "<", "=": "!=", "!=": "=="}[kind]
        failing = sympy.solveset(sympy.Rel(slack.doit().subs(x, real), 0, opposite), real, region())
        return (failing & sympy.Integers if x.is_integer else failing).is_empty

    yield by_minimum
    yield by_solving


def sympy_alone(claim):
    """Assumptions, evaluation, `factor`, `simplify`, and in one variable `minimum`, `solveset`."""
    import sympy

    from boundkit.notation.bridge import to_sympy

    kinds = {name: "integer" if name in claim.integers else "real" for name in claim.variables}
    symbols = {name: sympy.Symbol(name, **{kind: True}) for name, kind in kinds.items()}
    conditions = [to_sympy(link, symbols) for chain in claim.conditions for link in chain.links]
    if sympy.And(*conditions).doit() == sympy.false or (
        len(symbols) == 1
        and conditions
        and _quietly(lambda: sympy.And(*conditions).as_set().is_empty)
    ):
        return "vacuous"
    verdict = "proved"
    for kind, term in links(claim.relation):
        methods = _opinions(sympy, to_sympy(term, symbols), kind, conditions, [*symbols.values()])
        answer = next((said for said in map(_quietly, methods) if said is not None), None)
        if answer is False:
            inhabited = len(symbols) < 2 or _has_point(sympy, conditions, [*symbols.values()])
            return "refuted" if inhabited else "unknown"
        verdict = verdict if answer else "unknown"
    return verdict


def _quietly(method):
    """SymPy says that it cannot do something with exceptions of many kinds."""
    try:
        return method()
    except Exception:
        return None
