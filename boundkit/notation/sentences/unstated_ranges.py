"""The range of a sum or of a letter, where a typed claim leaves it to be understood."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from boundkit.notation.expr import (
    EMPTY,
    Expr,
    items,
    listed,
    name_of,
    operation,
    relation,
    scripts,
    spanning,
    unbracketed,
    walk,
)
from boundkit.notation.meaning.binders import QUANTIFIERS
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.patterns import INFINITY, integers, subjects
from boundkit.notation.meaning.statements import bound_letters, free_indices
from boundkit.notation.meaning.vocabulary import arguments, space
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.sentences.indices import has_a_range, shown_freely
from boundkit.notation.sentences.logic import bottom_up
from boundkit.notation.tree import heads

_ZERO, _ONE = Expr("number", "0"), Expr("number", "1")
_COUNTERS = frozenset("ijkst")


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
        # The letters that count something, and those that have a value apart from any sum.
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
        return bottom_up(self.over_pairs(expr, self.ranged), self.node)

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
        """What takes the place of the subscript of a sum with no upper limit; or `EMPTY`."""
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
        """n ∈ ℕ as a range. A count is at least 1; any other letter needs a stated lower bound."""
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
    """Whether it shows an index that is 0, as a_0, k = 0 and 0 <= k <= n do."""
    if expr.kind == "script":
        return expr.args[1] == _ZERO and heads.stem(expr) is not None
    counter = any(side.text in _COUNTERS and side.kind == "letter" for side in expr.args[::2])
    return counter and any(items(unbracketed(side))[:1] == (_ZERO,) for side in expr.args[::2])


def _bounded_below(chain: Expr) -> set[str]:
    """The letters that are on the larger side of a link."""
    links = zip(chain.args[::2], chain.args[1::2], chain.args[2::2], strict=False)
    larger = []
    for left, sign, right in links:
        if sign.text in (">", ">="):
            larger.append(left)
        elif sign.text in ("<", "<="):
            larger.append(right)
    return {name for side in larger for member in items(side) if (name := name_of(member))}


def _members(body: Expr, index: Expr) -> set[str]:
    """The stems of the sequences that have just this letter for their index."""
    return {heads.stem(e) or "" for e in walk(body) if e.kind == "script" and e.args[1] == index}


def implied_ranges(
    claim: Expr,
    others: Sequence[Clause],
    domains: Mapping[str, Expr],
    of_stem: Mapping[str, set[Expr]],
) -> Iterator[Expr]:
    """A letter with no range lies where the function or the sequence that takes it is defined."""
    bound, indices = bound_letters(claim), free_indices(claim)
    bound |= claim.letters - shown_freely(claim)
    ends = {scripts(e.args[0])[2] for e in walk(claim) if e.kind == "big"}
    for expr in walk(claim):
        if expr.kind == "call" and (domain := domains.get(name_of(expr.args[0]) or "")):
            letters, sets = arguments(expr), [domain]
        elif expr.kind == "script" and expr.args[1].text in indices:
            letters, sets = expr.args[1:2], list(of_stem.get(heads.stem(expr) or "", ()))
            sets = [s for s in sets if s.letters or letters[0] not in ends]  # no sum is empty
        else:
            continue
        if len(letters) == len(sets) == 1 and (name := name_of(letters[0])):
            if name not in bound | sets[0].letters and not has_a_range(name, others):
                yield relation(letters[0], "∈", sets[0])


def declared_indices(hypothesis: Clause, of_stem: Mapping[str, set[Expr]]) -> None:
    """In "a_i > 0 for all i", i runs over the indices for which the sequence was declared."""
    for condition in hypothesis.conditions:
        if condition.opener == "for" and (index := condition.expr).kind == "letter":
            members = [e for e in walk(hypothesis.expr) if e.kind == "script"]
            members = [e for e in members if index.text in e.args[1].letters and heads.stem(e)]
            found = {r for e in members for r in of_stem.get(heads.stem(e) or "", ())}
            if len(found) == 1 and all(e.args[1] == index for e in members):
                condition.expr = relation(index, "∈", found.pop())


def quantified_ranges(
    statement: Expr, domains: Mapping[str, Expr], of_stem: Mapping[str, set[Expr]]
) -> Expr:
    """The statement with `implied_ranges` for the letters that its own quantifiers bind."""
    if not any(e.kind in QUANTIFIERS for e in walk(statement)):
        return statement
    parts = [quantified_ranges(part, domains, of_stem) for part in statement.args]
    if statement.kind in QUANTIFIERS:
        stated = [Clause(fact, "hypothesis", "for") for fact in parts[1:]]
        found = dict.fromkeys(implied_ranges(parts[0], stated, domains, of_stem))
        parts += [within for within in found if within.args[0].text in statement.text.split()]
        ranged = frozenset().union(*(fact.letters for fact in parts[1:]))
        for name in (x for x in statement.text.split() if x not in ranged):
            if statement.kind == "exists" and name in free_indices(parts[0]):
                raise Unreadable(f"say over what {name} runs", statement)
    return statement.with_args(*parts)
