"""Polynomial arithmetic by Z3, in which each atom has become a variable.

Z3's answer is not checked, so the search turns to this rule last.
"""

from __future__ import annotations

import math
from collections.abc import Container, Iterator
from fractions import Fraction

from flint import arb

from boundkit.kernel.context import Context, context
from boundkit.kernel.errors import require
from boundkit.kernel.field import ROOT, Polynomial, fraction
from boundkit.kernel.goals import SIGNS, Goal, Prop, defined, negation, ordered
from boundkit.kernel.intervals import dyadic
from boundkit.kernel.laws import Algebra
from boundkit.kernel.printer import digits_of
from boundkit.kernel.rules.consequences import axioms
from boundkit.kernel.rules.logic import algebra_for, instantiate
from boundkit.kernel.terms import Term, num
from boundkit.kernel.work import MS, OutOfWork, spend, work_left

Instance = tuple[Goal, dict[str, Term]]
MAX_DEGREE = 200
LARGEST_END = 2**300  # of a range, and the inverse of the smallest, that is written as a fraction
Z3_START, Z3_CHARACTER, Z3_STEP = 3 * MS, 0.5, 0.6  # units of work
# Releases before this one call some satisfiable polynomial systems unsatisfiable.
OLDEST_Z3 = (4, 15, 4)
Z3_MOST_STEPS = 2**31  # that its `rlimit` can hold


def z3_version() -> tuple[int, ...]:
    """That of the library that is loaded, which need not be that of the installed package."""
    import z3

    return tuple(z3.get_version()[:3])


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def z3_steps(work: float) -> int:
    """Z3's `rlimit` for so much work. It takes 0 for no limit."""
    steps = work / Z3_STEP
    return max(math.ceil(steps), 1) if steps < Z3_MOST_STEPS else 0


def outward(end: arb, sign: int, bits: int) -> Fraction | None:
    """A short rational at or beyond the end of a range: below it for sign -1, above for +1."""
    if not abs(end) < LARGEST_END or (not end.is_zero() and abs(end) * LARGEST_END < 1):
        return Fraction(0) if end * sign < 0 else None
    return dyadic(end, sign, bits)


def _clauses(atom: Term, known: Context, bits: int) -> Iterator[list[Prop]]:
    """Clauses that are true of an atom wherever it is defined."""
    if atom.op != "var":
        span = known.range(atom)
        if (low := outward(span.lo, -1, bits)) is not None:
            yield [Prop(">=", atom - num(low))]
        if (high := outward(span.hi, 1, bits)) is not None:
            yield [Prop(">=", num(high) - atom)]
        if span.avoids_zero:
            yield [Prop("!=", atom)]
    if atom.op == "abs":
        yield [Prop("=", atom - atom.args[0]), Prop("=", atom + atom.args[0])]
    else:
        yield from ([fact] for fact in axioms(atom))


def _script(algebra: Algebra, clauses: list[list[Prop]], whole: list[Term]) -> str:
    """SMT-LIB text that every point satisfying the clauses gives a model of."""
    forms = [[(p.kind, algebra.normal(p.term)) for p in clause] for clause in clauses]
    polynomials = [q for clause in forms for _, r in clause for q in (r.n, r.d)]
    integers = [algebra.atom(atom).n for atom in whole]
    # abs(u)^2 = u^2 follows from its axiom, which keeps a linear problem linear.
    kinks = [i for atom, i in algebra.atoms.items() if atom.op == "abs"]
    relations = [q for q in algebra.relations if not any(q.monomial(0)[i] for i in kinks)]
    # A variable stands for the largest power of a generator in which everything can be written.
    strides = dict.fromkeys(algebra.atoms.values(), ROOT)
    for q in [*polynomials, *relations, *integers]:
        if q:
            found = q.deflation()[1]
            strides = {i: math.gcd(stride, int(found[i])) for i, stride in strides.items()}

    def text(q: Polynomial) -> str:
        parts = []
        for powers, c in q.terms():
            counts = {i: int(powers[i]) // stride for i, stride in strides.items() if powers[i]}
            require(sum(counts.values()) <= MAX_DEGREE, "the degree is too high for Z3")
            value = fraction(c)
            size = f"(/ {digits_of(abs(value.numerator))}.0 {digits_of(value.denominator)}.0)"
            coefficient = size if value > 0 else f"(- {size})"
            factors = "".join(f" v{i}" for i, count in counts.items() for _ in range(count))
            parts.append(f"(* {coefficient} 1.0{factors})")
        return f"(+ 0.0 0.0 {' '.join(parts)})"

    def sign(kind: str, q: Polynomial) -> str:
        relation = "distinct" if kind == "!=" else kind
        return f"({relation} {text(q)} 0.0)"

    def literal(kind: str, n: Polynomial, d: Polynomial) -> str:
        if d.is_one():
            return sign(kind, n)
        sides = (f"(and {sign('>', d * s)} {sign(kind, n * s)})" for s in (1, -1))
        return f"(or {' '.join(sides)})"

    lines = [f"(declare-const v{i} Real)" for i in strides]
    lines += [f"(assert (>= v{i} 0.0))" for i, stride in strides.items() if stride < ROOT]
    for i, q in enumerate(integers):
        lines.append(f"(declare-const n{i} Int) (assert (= (to_real n{i}) {text(q)}))")
    lines += [f"(assert {sign('=', q)})" for q in relations]
    for clause in forms:
        lines.append(f"(assert (or false {' '.join(literal(k, r.n, r.d) for k, r in clause)}))")
    return "\n".join(lines)


def _contradictory(script: str, *, integers: bool) -> bool:
    import z3

    require(
        z3_version() >= OLDEST_Z3,
        f"Z3 {dotted(z3_version())} is not trusted; install z3-solver {dotted(OLDEST_Z3)} or later",
    )
    spend(Z3_START + Z3_CHARACTER * len(script))
    tactic = "(then simplify solve-eqs smt)" if integers else "qfnra-nlsat"
    own = z3.Context()  # a fresh one answers the same in search and in replay
    script = f"(set-option :rlimit {z3_steps(work_left())}) {script} (check-sat-using {tactic})"
    try:
        answer = z3.Z3_eval_smtlib2_string(own.ref(), script).strip()
    except z3.Z3Exception:
        answer = "unknown"
    spend(Z3_STEP * z3.SimpleSolver(own).statistics().get_key_value("rlimit count"))
    if answer not in ("sat", "unsat"):
        raise OutOfWork("Z3 gave no answer within its budget")
    return bool(answer == "unsat")


def arithmetic(
    goal: Goal,
    *,
    instances: tuple[Instance, ...],
    signs: Container[Prop],
    integers: bool,
    bits: int,
) -> list[Goal]:
    """Conclude a sign, if Z3 finds its negation inconsistent with what is known of the atoms.

    Premises: every term handed over is defined, so every atom is, and an atom's axioms (s >= 0
    and s^2 = u for a root) are then simply true. An instance of a lemma is the clause "one of its
    conditions fails, or its conclusion holds". Z3 sees no division and no power.
    """
    known = context(goal.conditions)
    premises = [goal.to(defined(goal.prop.term))]
    clauses = [[negation(goal.prop)], *([p] for p in known.signs)]
    for lemma, values in instances:
        conditions, conclusion = instantiate(lemma, values)
        guards = [p for p in ordered(conditions) if p.kind in SIGNS]
        require(conclusion.kind in SIGNS, "a lemma for arithmetic must give a sign")
        clauses.append([*map(negation, guards), conclusion])
        terms = [*values.values(), *(p.term for p in (*guards, conclusion))]
        others = [p for p in conditions if p.kind not in SIGNS]
        premises += [lemma, *map(goal.to, [*others, *map(defined, terms)])]
    algebra = algebra_for(goal, signs, premises)
    for clause in clauses:
        for prop in clause:
            algebra.normal(prop.term)
    atoms = list(algebra.atoms)
    clauses += [clause for atom in atoms for clause in _clauses(atom, known, max(bits, 1))]
    whole = [atom for atom in atoms if integers and atom.op != "num" and known.is_integer(atom)]
    script = _script(algebra, clauses, whole)
    require(_contradictory(script, integers=integers), "Z3 finds that this does not follow")
    return premises
