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
    unbracketed,
    walk,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.patterns import INFINITY, integers, progression, subjects
from boundkit.notation.meaning.statements import defined_side
from boundkit.notation.meaning.vocabulary import RANDOM_QUALITIES, space
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.prose.qualities import quality, subject_of
from boundkit.notation.sentences.joining import limit
from boundkit.notation.sentences.logic import filled
from boundkit.notation.tree import heads
from boundkit.notation.tree.factors import bracket_of

_ZERO, _ONE = Expr("number", "0"), Expr("number", "1")
_PLUS = Expr("sign", "+")
_OF_MANY = {"∪": "bigcup", "∩": "bigcap"}
_STEPS = {"increasing": "<=", "decreasing": ">="}
_STEPS |= {"strictly_increasing": "<", "strictly_decreasing": ">"}


def _bottom_up(expr: Expr, change: Conventions | UnderstoodRanges) -> Expr:
    inner = expr.with_args(*(_bottom_up(arg, change) for arg in expr.args)) if expr.args else expr
    return change.node(inner)


def _blackboard(letter: Expr) -> Expr:
    return replace(letter, kind="accent", text="bb", args=(letter,))


class Conventions:
    """P(A), E(X), 1_A, the complement of an event, X^+ and (...)', before functions are applied."""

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
        return _bottom_up(expr, self)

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


class UnderstoodRanges:
    r"""The range that \sum_i or \max_{i \le n} leaves to be understood, and whether ℕ has 0."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.of_stem: dict[str, set[Expr]] = {}  # the indices for which a sequence was declared
        self.of_letter: dict[str, set[Expr]] = {}  # the conditions on a letter
        exprs = [clause.expr for clause in clauses]
        for clause in (clause for clause in clauses if clause.role == "hypothesis" and clause.expr):
            self.note(clause)
        nodes = [inner for expr in exprs for inner in walk(expr)]
        counts = (e.args[2] for e in nodes if e.kind == "script" and _counts_up_to_its_script(e))
        ends = (e.args[1] for ranges in self.of_stem.values() for e in ranges)
        self.counts = frozenset().union(*(count.letters for count in (*counts, *ends)))
        self.ranged = self.counts.union(*(c.subjects for c in clauses if c.role == "hypothesis"))
        self.ranged |= frozenset().union(*map(_outside_sums, exprs))
        self.from_zero = any(e.kind in ("script", "chain") and _starts_at_zero(e) for e in nodes)
        chains = (c.expr for c in clauses if c.role == "hypothesis" and c.expr.kind == "chain")
        self.bounded = {name for chain in chains for name in _bounded_below(chain)}

    def note(self, clause: Clause) -> None:
        expr = clause.expr
        side = expr.args[0] if expr.kind in ("chain", "quality") else expr
        sized = space(expr.args[2]) if expr.kind == "chain" and expr.args[1].text == "∈" else None
        for subject, within in subjects(side) or ():
            stem = heads.stem(subject) or ""
            if within and within.args[1].text == ">=" and within.args[2].kind == "number":
                within = relation(within.args[0], "∈", integers(within.args[2], INFINITY))
            if within and within.args[2].kind == "range":
                self.of_stem.setdefault(stem, set()).add(within.args[2])
            elif sized and sized[0] == "vector" and name_of(subject):
                self.of_stem.setdefault(f"{stem}_", set()).add(integers(_ONE, sized[1][0]))
        if clause.governs and len(clause.subjects) == 1 and expr.kind == "chain":
            self.of_letter.setdefault(min(clause.subjects), set()).add(expr)

    def applied_to(self, expr: Expr) -> Expr:
        return _bottom_up(self.over_pairs(expr, self.ranged), self)

    def over_pairs(self, expr: Expr, known: frozenset[str]) -> Expr:
        r"""\sum_{i < j} and \sum_{i \ne j} run over both letters, unless j is `known` here."""
        if expr.kind != "big":
            return expr.with_args(*(self.over_pairs(arg, known) for arg in expr.args))
        head, body, *rest = expr.args
        sign, below, above = scripts(head)
        letters = below.args[::2] if below.kind == "chain" and len(below.args) == 3 else ()
        indices = all(e.kind == "letter" and _members(body, e) for e in letters)
        if letters and indices and not above and known.isdisjoint(below.letters):
            stems = _members(body, letters[0]) | _members(body, letters[1])
            declared = {r for stem in stems for r in self.of_stem.get(stem, ())}
            if len(declared) != 1 or heads.big_operator(head) != "sum":
                raise Unreadable("say over what both letters run", below)
            low, high = declared.pop().args
            outer = spanning("script", "", [sign, relation(letters[1], "=", low), high])
            if below.args[1].text == "<":
                inner = relation(letters[0], "=", low), operation("sub", letters[1], _ONE)
            else:
                inner = listed([relation(letters[0], "∈", integers(low, high)), below]), EMPTY
            return expr.with_args(outer, expr.with_args(head.with_args(sign, *inner), body))
        inside = known | heads.bound_letters(below)
        return expr.with_args(head, self.over_pairs(body, inside), *rest)

    def node(self, expr: Expr) -> Expr:
        if expr.kind == "chain" and expr.args[1].text == "∈" and name_of(expr.args[2]) == "N_bb":
            return self.natural(expr)
        if expr.kind != "big" or heads.big_operator(expr.args[0]) in ("integral", "lim"):
            return expr
        head, body = expr.args
        sign, below, above = scripts(head)
        if above or not (condition := self.range_of(below, body)):
            return expr
        return expr.with_args(head.with_args(sign, condition, EMPTY), body)

    def range_of(self, below: Expr, body: Expr) -> Expr:
        if below.kind == "chain":
            up_to = len(below.args) == 3 and below.args[1].text in ("<", "<=")
            counted = up_to and name_of(below.args[0]) and _members(body, below.args[0])
            if counted and not self.from_zero:
                return below.with_args(_ONE, Expr("sign", "<="), *below.args)
            return EMPTY
        if below.kind != "letter":
            return EMPTY
        declared = {r for stem in _members(body, below) for r in self.of_stem.get(stem, ())}
        found = {relation(below, "∈", r) for r in declared} or self.of_letter.get(below.text, set())
        return next(iter(found)) if len(found) == 1 else EMPTY

    def natural(self, member: Expr) -> Expr:
        """A count is at least 1 in any case, and a stated bound decides for any other letter."""
        names = {name_of(subject) or "" for subject in items(member.args[0])}
        if not names <= self.counts | self.bounded:
            raise Unreadable("authors differ on whether this includes 0; add a lower bound", member)
        least = _ZERO if names <= self.bounded else _ONE
        return member.with_args(*member.args[:2], integers(least, Expr("sign", "∞")))


def _outside_sums(expr: Expr) -> frozenset[str]:
    if expr.kind == "big" or not expr.args:
        return expr.letters if expr.kind == "letter" else frozenset()
    return frozenset().union(*map(_outside_sums, expr.args))


def _counts_up_to_its_script(script: Expr) -> bool:
    return heads.big_operator(script) in ("sum", "product") or heads.spelled(script) == "R_bb"


def _starts_at_zero(expr: Expr) -> bool:
    """As a_0, k = 0 and 0 <= k <= n do."""
    if expr.kind == "script":
        return expr.args[1] == _ZERO and heads.stem(expr) is not None
    counter = any(side.text in "ijkst" and side.kind == "letter" for side in expr.args[::2])
    return counter and any(items(unbracketed(side))[:1] == (_ZERO,) for side in expr.args[::2])


def _bounded_below(chain: Expr) -> set[str]:
    links = zip(chain.args[::2], chain.args[1::2], chain.args[2::2], strict=False)
    larger = (a if s.text[0] == ">" else b for a, s, b in links if s.text in ("<", "<=", ">", ">="))
    return {name for side in larger for member in items(side) if (name := name_of(member))}


def _members(body: Expr, index: Expr) -> set[str]:
    """The stems of the sequences that have just this letter for their index."""
    return {heads.stem(e) or "" for e in walk(body) if e.kind == "script" and e.args[1] == index}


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
    """Beside it, a norm with no subscript is the one to which it is dual."""
    base, below, _ = scripts(expr)
    return base.text == "‖ ‖" and heads.label(below) == "star"


def as_limit(link: Expr, tends: Expr) -> Expr:
    """The other ways to state a limit or an order of growth, as `=`."""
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
    """As L > 0 and 0 < μ <= L do, and η <= 1/L does not."""
    sides = hypothesis.args[::2] if hypothesis.kind == "chain" else [hypothesis]
    return all(not member.letters or name_of(member) for side in sides for member in items(side))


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
