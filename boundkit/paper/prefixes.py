r"""Letters that act on the next one and are no factors, as in `dx`, `\delta u` and `Tf`.

A number is sooner or later compared, raised to a power or written last. A letter of the right
look that only ever stands before another is an operator. The pair is then an unknown quantity, or
if it is such as EX, an expectation.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from boundkit.notation.expr import Expr, rewritten, scripts, spanning, walk
from boundkit.notation.tree import heads
from boundkit.notation.tree.factors import bracket_of, is_derivative, product_of

_CAUSE = "the first of these letters may be an operator"
_DIFFERENTIATED = frozenset([*"fgrstuvwxyzABFSVWXY", "theta", "phi", "omega", "mu", "tau", "xi"])
_FUNCTIONS = frozenset(["f", "g", "phi", "psi"])
_OF_TERMS = ("d", "E")  # these also take f(x)
_RANDOM = frozenset("XYZ")
_SOLUTIONS = frozenset("uv")
_OF_SOLUTIONS = frozenset(["L", "D", "L_cal", "A_cal", "D_cal"])


class Prefixes:
    def __init__(self, paper: Sequence[Expr], functions: Collection[str]) -> None:
        self.functions = _FUNCTIONS.union(stem for stem in functions if stem.islower())
        # A paper may well have both a dimension d and differentials.
        self.factors = self.standing_alone(paper) - {"d"}
        runs = (expr.args for formula in paper for expr in walk(formula) if expr.kind == "factors")
        acting = (run[place] for run in runs for place in self.pairs(run))
        self.heads = {heads.spelled(e) for e in acting if heads.stem(e) not in self.factors}

    def looks_applied(self, head: Expr, following: Expr) -> bool:
        if _may_average(head, following):
            return True
        name, operand = heads.spelled(head), heads.spelled(following)
        if not operand or scripts(head)[2] or heads.is_word(head) or heads.is_word(following):
            return False
        if name in ("d", "delta"):
            return not scripts(head)[1] and operand.split("_")[0] in _DIFFERENTIATED
        if not name[:1].isupper() or name.split("_")[0][1:] or heads.operator(head, following):
            return False
        return operand in self.functions or (name in _OF_SOLUTIONS and operand in _SOLUTIONS)

    def pairs(self, run: Sequence[Expr]) -> Iterator[int]:
        """Where such a head stands. Before f(x) it is rather a constant, and after u^T a matrix."""
        for place, (head, following) in enumerate(itertools.pairwise(run)):
            called = _is_a_bracket(run, place + 2) and head.text not in _OF_TERMS
            in_a_form = place and _is_transposed(run[place - 1])
            if self.looks_applied(head, following) and not (called or in_a_form):
                yield place

    def standing_alone(self, formulas: Iterable[Expr]) -> set[str]:
        found: set[str] = set()
        pending = [formula for formula in formulas if heads.stem(formula) is None]
        while pending:
            expr = pending.pop()
            if stem := heads.stem(expr):
                found.add(stem)
                pending += scripts(expr)[1:]
            elif expr.kind == "factors":
                acting = set(self.pairs(expr.args))
                acting.update(
                    n for n, e in enumerate(expr.args[1:]) if _may_be_called(expr.args[n], e)
                )
                pending += (e for n, e in enumerate(expr.args) if n not in acting)
            elif not is_derivative(expr) and expr.text != _CAUSE:
                pending += expr.args
        return found

    def marked(self, passage: Sequence[Expr], declared: Sequence[Expr]) -> list[Expr]:
        """Its formulas, with each such pair made one factor. `declared` is from elsewhere."""
        if not any(map(self.has_a_head, passage)):
            return list(passage)
        factors = self.factors | self.standing_alone([*passage, *declared])
        if any(map(self.has_differentials_throughout, passage)):
            factors -= {"d"}
        return [self.with_pairs(e, factors) if self.has_a_head(e) else e for e in passage]

    def has_a_head(self, formula: Expr) -> bool:
        return not formula.letters.isdisjoint(self.heads)

    def has_differentials_throughout(self, formula: Expr) -> bool:
        """As dX = b dt + dW has."""
        if formula.kind != "chain" or formula.args[1].text != "=":
            return False
        sides = (side.args[::2] if side.kind == "terms" else [side] for side in formula.args[::2])
        return all(
            term.kind == "factors" and any(term.args[n].text == "d" for n in self.pairs(term.args))
            for term in itertools.chain(*sides)
            if term and term.text != "0"
        )

    def with_pairs(self, formula: Expr, factors: Collection[str]) -> Expr:
        has_integral = any(expr.is_sign("∫") for expr in walk(formula))

        def joined(expr: Expr) -> Expr | None:
            if is_derivative(expr):
                return expr
            if expr.kind == "loose" and expr.args[1].text == "∧":  # of forms, and no minimum
                parts = [rewritten(part, joined) for part in expr.args]
                is_form = any(e.text == _CAUSE for part in parts for e in walk(part))
                return spanning("ambiguous", _CAUSE, parts) if is_form else expr.with_args(*parts)
            if expr.kind != "factors":
                return None
            run, free = [rewritten(part, joined) for part in expr.args], len(expr.args)
            for place in reversed([*self.pairs(expr.args)]):
                head = expr.args[place]
                end = place + 3 if _is_a_bracket(run, place + 2) else place + 2
                if heads.stem(head) in factors or (head.text == "d" and has_integral):
                    continue
                if _may_average(head, expr.args[place + 1]):
                    run[place] = replace(head, kind="word")
                elif end <= free:
                    run[place:end] = [spanning("ambiguous", _CAUSE, run[place:end])]
                    free = place
            return product_of(run)

        return rewritten(formula, joined)


def _is_a_bracket(run: Sequence[Expr], place: int) -> bool:
    return place < len(run) and bool(bracket_of(run[place]))


def _may_average(head: Expr, following: Expr) -> bool:
    """As a plain E does in EX^2 and E|X - Y|."""
    base = scripts(following)[0]
    is_simple = base.kind == "letter" or base.text in ("| |", "‖ ‖")
    is_e = head.kind == "letter" and head.text == "E"
    return is_e and is_simple and not _RANDOM.isdisjoint(base.letters)


def _may_be_called(head: Expr, following: Expr) -> bool:
    return head.kind == "letter" and bool(bracket_of(following))


def _is_transposed(factor: Expr) -> bool:
    above = scripts(factor)[2]
    return heads.is_transpose_mark(above) or above.text == "T"
