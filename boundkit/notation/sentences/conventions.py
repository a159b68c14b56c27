"""Notation whose meaning in a typed claim is settled by what its hypotheses declare."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    items,
    listed,
    name_of,
    operation,
    relation,
    rewritten,
    scripts,
    spanning,
    walk,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.patterns import integers, progression, subjects
from boundkit.notation.meaning.statements import defined_side
from boundkit.notation.meaning.vocabulary import RANDOM_QUALITIES
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.prose.qualities import quality, subject_of
from boundkit.notation.sentences.logic import bottom_up, filled, limit
from boundkit.notation.tree import heads
from boundkit.notation.tree.factors import bracket_of

_ZERO, _ONE = Expr("number", "0"), Expr("number", "1")
_PLUS = Expr("sign", "+")
_OF_MANY = {"∪": "bigcup", "∩": "bigcap"}
_STEPS = {
    "increasing": "<=",
    "decreasing": ">=",
    "strictly_increasing": "<",
    "strictly_decreasing": ">",
}


def _blackboard(letter: Expr) -> Expr:
    return replace(letter, kind="accent", text="bb", args=(letter,))


class Conventions:
    """Rewrites P(A), E(X), 1_A, the complement of an event, X^+ and (...)' as `meaning/` has them.

    It works on the tree before functions are applied, and leaves alone a letter that is defined.
    """

    def __init__(self, clauses: Sequence[Clause]) -> None:
        qualities = [clause.expr for clause in clauses if clause.expr.kind == "quality"]
        self.by_chance = any(quality.text in RANDOM_QUALITIES for quality in qualities)
        self.events = {
            heads.stem(subject)
            for quality in qualities
            if quality.text == "event"
            for subject, _ in subjects(quality.args[0]) or ()
        }
        nodes = [inner for clause in clauses for inner in walk(clause.expr)]
        pairs = (pair for e in nodes if e.kind == "factors" for pair in itertools.pairwise(e.args))
        applied = {id(head) for head, following in pairs if bracket_of(following)}
        applied |= {id(e.args[0]) for e in nodes if e.kind in ("script", "accent")}
        self.alone = {e.text for e in nodes if e.kind == "letter" and id(e) not in applied}
        hypotheses = [clause for clause in clauses if clause.role == "hypothesis"]
        self.named = {name for clause in hypotheses for name in clause.subjects}
        self.named |= {heads.stem(defined_side(clause.expr)) or "" for clause in hypotheses}

    def applied_to(self, expr: Expr) -> Expr:
        return bottom_up(expr, self.node)

    def node(self, expr: Expr) -> Expr:
        if expr.kind == "factors" and self.by_chance:
            return expr.with_args(*map(self.operator, expr.args, (*expr.args[1:], EMPTY)))
        if expr.kind == "loose" and (run := progression(expr.args[::2])):  # A_1 ∪ ... ∪ A_n
            if operator := _OF_MANY.get("".join({sign.text for sign in expr.args[1::2]})):
                return filled(rf"\{operator}_{{C}} S", C=run.condition, S=run.member)
        if expr.kind == "accent" and expr.text == "prime" and expr.args[0].text in ("( )", "[ ]"):
            return self.derivative(expr)
        if heads.stem(expr) in self.named:
            return expr
        base, below, above = scripts(expr)
        if base.kind == "accent" and base.text == "bar" and not above:
            event = expr.with_args(base.args[0], below, EMPTY) if below else base.args[0]
            if heads.stem(event) in self.events:
                return spanning("script", "", [base.args[0], below, Expr("letter", "c")])
        one = base.args[0] if (base.kind, base.text) == ("accent", "bold") else base
        if one.text in ("1", "I", "chi") and below and self.is_event(below):
            return expr.with_args(_blackboard(replace(one, kind="number", text="1")), below, above)
        if above.is_sign("+", "-") and name_of(base) and not heads.spelled(base).endswith("_bb"):
            letter = expr.with_args(base, below, EMPTY) if below else base
            signed = letter if above == _PLUS else spanning("terms", "", [EMPTY, above, letter])
            return expr.with_args(spanning("bracket", "( )", [signed]), EMPTY, _PLUS)
        return expr

    def is_event(self, expr: Expr) -> bool:
        parts = expr.args[::2] if expr.kind == "loose" else [expr]
        return all(heads.stem(part) in self.events for part in parts)

    def operator(self, factor: Expr, following: Expr) -> Expr:
        is_operator = factor.text in ("E", "P") and factor.kind == "letter"
        if is_operator and factor.text not in self.alone and bracket_of(following):
            return _blackboard(factor)
        return factor

    def derivative(self, primed: Expr) -> Expr:
        """(x^2)' is taken in its only letter."""
        letters = primed.letters - {"e", "pi"}
        if len(letters) != 1:
            return primed
        d = Expr("letter", "d")
        parts = [d, primed.args[0]], [d, Expr("letter", min(letters))]
        return replace(
            primed, kind="frac", text="", args=tuple(spanning("factors", "", p) for p in parts)
        )


def monotone_sequence(quality: Expr) -> Expr:
    """That (a_k) increases is a_k <= a_{k+1}. Any other quality is left as it is."""
    named = subjects(quality.args[0]) if quality.text in _STEPS else None
    if not named or len(named) > 1 or not named[0][1] or quality.kind != "quality":
        return quality
    member, within = named[0]
    index, target = within.args[0], within.args[2]
    if target.kind == "range" and not target.args[1].is_sign("∞"):
        within = relation(
            index, "∈", integers(target.args[0], operation("sub", target.args[1], _ONE))
        )
    base, below, above = scripts(member)
    following = member.with_args(base, operation("add", below, _ONE), above)
    step = relation(member, _STEPS[quality.text], following)
    return Expr("forall", index.text, (step, within), quality.start, quality.end)


def is_dual_norm(expr: Expr) -> bool:
    """Whether it is ‖·‖_*. Beside that, a norm with no subscript is any norm."""
    base, below, _ = scripts(expr)
    return base.text == "‖ ‖" and heads.label(below) == "star"


def as_limit(link: Expr, tends: Expr) -> Expr:
    """A link with →, ∼, ω(...) or ∈ O(...), as the equation that `meaning/` reads."""
    left, sign, right = link.args
    is_order = right.kind == "call" and heads.asymptotic(right.args[0]) is not None
    if sign.text in ("→", "∼"):
        body, value = (left, right) if sign.text == "→" else (operation("div", left, right), _ONE)
        return relation(limit(body, tends), "=", value)
    if is_order and heads.spelled(right.args[0]) == "omega" and sign.text in ("=", "∈"):
        smaller = spanning("call", "", [Expr("letter", "o"), spanning("bracket", "( )", [left])])
        return relation(right.args[1], "=", smaller)
    if right.text == "sub" and right.args[1].kind == "call":  # the sign of O(g) says nothing
        if heads.asymptotic(right.args[1].args[0]) in ("big_o", "little_o"):
            return link.with_args(left, sign, replace(right, text="add"))
    return relation(left, "=", right) if is_order and sign.text == "∈" else link


def positive_constants(hypotheses: Sequence[Expr]) -> list[Expr]:
    """The L of "L-smooth" and the μ of "μ-strongly convex" are positive, if no more is said."""
    constrained = frozenset().union(*(e.letters for e in hypotheses if _bounds_a_letter(e)))
    constants = (e.args[1] for e in hypotheses if e.text in ("smooth", "strongly_convex"))
    free = (c for c in constants if name_of(c) and c.letters.isdisjoint(constrained))
    return [relation(constant, ">", _ZERO) for constant in free]


def _bounds_a_letter(hypothesis: Expr) -> bool:
    """Whether it settles the sign of its letters, as 0 < μ <= L does and μ <= L does not."""
    sides = hypothesis.args[::2] if hypothesis.kind == "chain" else [hypothesis]
    if not all(not member.letters or name_of(member) for side in sides for member in items(side)):
        return False
    if hypothesis.kind != "chain" or hypothesis.args[1].text[0] not in "<>":
        return True
    least, largest = sides[0], sides[-1]
    if hypothesis.args[1].text[0] == ">":
        least, largest = largest, least
    return not least.letters or _ZERO in sides or largest.text == "neg"


def as_a_family(clauses: Sequence[Clause]) -> None:
    """Identically distributed X and Y become X_1 and X_2, since only a family can be so."""
    for clause in [c for c in clauses if c.expr.text in ("iid", "identical")]:
        members = items(subject_of(clause.expr.args[0]))
        numbers = [str(n) for n in range(1, len(members) + 1)]
        if len({scripts(m)[0] for m in members}) == 1 < len(members):  # X_1, X_2
            if [scripts(m)[1].text for m in members] == numbers:
                clause.expr = quality(clause.expr.text, listed([members[0], DOTS, members[-1]]))
        if len(members) < 2 or not all(map(name_of, members)):
            continue
        for expr in (e for other in clauses for e in walk(other.expr) if e.kind == "script"):
            if expr.args[0] in members and expr.args[1]:
                raise Unreadable("write identically distributed variables as X_1, ..., X_n", expr)

        def member(index: Expr, first: Expr = members[0]) -> Expr:
            return spanning("script", "", [first, index, EMPTY])

        numbered = {old: member(Expr("number", str(n))) for n, old in enumerate(members, 1)}
        count = Expr("number", str(len(members)))
        family = listed([numbered[members[0]], DOTS, member(count)])
        for other in clauses:
            other.expr = rewritten(other.expr, partial(_renamed, numbered))
        clause.expr = quality(clause.expr.text, family)


def _renamed(numbered: dict[Expr, Expr], expr: Expr) -> Expr | None:
    """X^2 becomes X_1^2. A letter with an accent is another letter."""
    if expr.kind == "script" and expr.args[0] in numbered:
        return expr.with_args(*numbered[expr.args[0]].args[:2], expr.args[2])
    return numbered.get(expr, expr) if name_of(expr) else None
