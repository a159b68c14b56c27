"""Whether `a(b + c)` is a product or a function's value, by how the text uses `a` elsewhere."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from boundkit.notation.expr import Expr, items, name_of, rewritten, scripts, walk
from boundkit.notation.tree import heads
from boundkit.notation.tree.factors import bracket_of

_ORDER = ("<", "<=", ">", ">=")
_COUNTS = frozenset("kmnKNT")  # as a subscript, one of these is a number
_WITH_A_NUMBER = ("smooth", "lipschitz", "strongly_convex", "mean", "variance")
_FUNCTIONS_BY_CUSTOM = ("f", "g")  # f >= 0 does not make f(x + h) a product
_ALSO_FUNCTIONS = ("omega", "Omega", "Theta")
_OF_A_FUNCTION = ("function", "convex", "concave", "strongly_convex", "increasing", "decreasing")
_POINTS = frozenset(["w", "u", "v", "f", "theta"])
_SIZES = _COUNTS | {"d", "t", "epsilon", "varepsilon"}
_ORDERS_OF_SPACES = ("number", "listing")
_NUMBER_SETS = ("R_bb", "N_bb", "Z_bb")


@dataclass
class Uses:
    """The stems that a stretch of text applies as in f(x), and those that it computes with."""

    wider: Uses | None = None  # of the text round it, which decides where this is silent
    applied: set[str] = field(default_factory=set)
    alone: set[str] = field(default_factory=set)
    # Those of ω, Ω and Θ that are functions, each with the letters that it was seen to take.
    named: dict[str, set[str]] = field(default_factory=dict)

    def note(self, formulas: Iterable[Expr]) -> None:
        formulas = list(formulas)
        for formula in formulas:
            self._note_named(formula)
        for expr in (inner for formula in formulas for inner in walk(formula)):
            if expr.kind == "factors":
                self._note_factors(expr.args)
            elif expr.kind in ("terms", "frac", "root"):
                self._add(self.alone, expr.args)
            elif expr.kind == "script" and heads.label(expr.args[2]) is None:
                self._add(self.alone, expr.args[1:] if heads.big_operator(expr) else ())
                self.alone |= expr.args[1].letters & _COUNTS
            elif expr.kind == "quality" and expr.text in _WITH_A_NUMBER:
                self._add(self.alone, expr.args[1:])
            elif expr.kind == "chain":
                self._note_chain(expr)

    def _note_named(self, formula: Expr) -> None:
        """Note each ω, Ω or Θ that is a function of the paper's own, and not asymptotic notation.

        It is one if the text declares or defines it, or applies it to a point such as w.
        """
        is_subject = formula.kind == "quality" or (
            formula.kind == "chain" and formula.args[1].text in ("=", ":=", ":")
        )
        subject = formula.args[0] if is_subject else formula
        declared = formula.text in _OF_A_FUNCTION or (
            formula.kind == "chain" and formula.args[1].text == ":"
        )
        if declared and heads.stem(subject) in _ALSO_FUNCTIONS:
            self.named.setdefault(subject.text, set()).update(_POINTS)
        for run in (expr for expr in walk(formula) if expr.kind == "factors"):
            for head, following in itertools.pairwise(run.args):
                inside = bracket_of(following).args[:1]
                if heads.stem(head) in _ALSO_FUNCTIONS and (name := inside and name_of(inside[0])):
                    if (run is subject and len(run.args) == 2) or name.split("_")[0] in _POINTS:
                        self.named.setdefault(head.text, set()).add(name)

    def with_named_functions(self, expr: Expr) -> Expr:
        """The tree with the calls of the paper's own ω, Ω and Θ marked "named".

        This goes by the argument, since a paper may have both a function Ω(w) and a bound Ω(T).
        """
        named = self.wider.named if self.wider else self.named

        def marked(call: Expr) -> Expr | None:
            taken = named.get(heads.stem(call.args[0]) or "") if call.kind == "call" else None
            if taken is None or not (taken & call.args[1].letters or _is_one_point(call.args[1])):
                return None
            return replace(call, text="named", args=(call.args[0], rewritten(call.args[1], marked)))

        return rewritten(expr, marked) if named else expr

    def _note_factors(self, factors: tuple[Expr, ...]) -> None:
        for factor, following in zip(factors, (*factors[1:], None), strict=True):
            bracket = bracket_of(following) if following else None
            if following and heads.is_increment(factor, following):
                continue
            if not bracket:
                self._add(self.alone, [factor])
            elif _holds_arguments(bracket):
                self._add(self.applied, [factor])

    def _note_chain(self, chain: Expr) -> None:
        sign, members = chain.args[1].text, items(chain.args[0])
        target = scripts(chain.args[2])[0]
        if sign == ":" or (sign == "∈" and is_in_a_function_space(chain)):
            self._add(self.applied, members)
        elif sign == "∈" and (name_of(target) in _NUMBER_SETS or target.kind == "bracket"):
            self._add(self.alone, members)
            if scripts(chain.args[2])[2]:  # the entries of a vector
                self.alone.update(f"{name}_" for member in members if (name := name_of(member)))
        elif sign in ("=", ":=") and _is_arithmetic(chain.args[2]):
            self._add(self.alone, members)
        elif sign in _ORDER:
            compared = (member for side in chain.args[::2] for member in items(side))
            self._add(self.alone, [e for e in compared if e.text not in _FUNCTIONS_BY_CUSTOM])

    @staticmethod
    def _add(stems: set[str], exprs: Iterable[Expr]) -> None:
        stems.update(stem for expr in exprs if (stem := heads.stem(expr)))

    def is_applied(self, stem: str) -> bool:
        if stem in self.applied or stem in self.alone:
            return stem in self.applied
        return self.wider is not None and self.wider.is_applied(stem)

    def is_factor(self, stem: str) -> bool:
        if stem in self.applied or stem in self.alone:
            return stem not in self.applied
        return self.wider.is_factor(stem) if self.wider else stem in ("e", "pi")

    def is_function(self, head: Expr, bracket: Expr) -> bool:
        """Whether the head is applied to the bracket after it.

        With no evidence it is, since an unknown function assumes less than a product.
        """
        if (stem := heads.stem(head)) is None:
            return bool(bracket_of(head)) and self._is_composite(head, bracket)
        if heads.spelled(head) == "e" and scripts(head)[2]:
            return False
        if heads.is_increment(head, bracket):
            return not self.is_factor(stem)
        if heads.is_word(head) or heads.asymptotic(head) == "big_o":
            return True
        if heads.asymptotic(head) is not None and not self.is_factor(stem):
            return True
        if _holds_arguments(bracket):
            return True
        family = stem.rstrip("_")
        if stem not in self.applied and stem not in self.alone and family in self.applied:
            return True
        above = scripts(head)[2]  # as in κ^2 (s - z), and g^T (y - x)
        raised = above.kind == "number" or above.text == "T" or heads.is_transpose_mark(above)
        return self.is_applied(stem) if raised else not self.is_factor(stem)

    def _is_composite(self, head: Expr, bracket: Expr) -> bool:
        """Whether a bracket is itself a function, as in (f + g)(x) and (f ∘ g)(x + y)."""
        inner = bracket_of(head).args[0]
        if _holds_arguments(bracket) and bracket.args[0].kind != "factors":
            return True
        for expr in walk(inner):
            if expr.is_sign("∘", "⊗", "∗"):
                return True
        parts = inner.args if inner.kind in ("terms", "factors") else (inner,)
        return any(heads.stem(part) in self.applied for part in parts[-1:])


def is_in_a_function_space(membership: Expr) -> bool:
    """Whether it is such as f ∈ L_2 or u ∈ H^1(Ω). In X ∈ L_2, X is rather a random variable."""
    spaces = (e for e in walk(membership.args[2]) if e.kind == "script")
    return min(membership.args[0].letters, default="").islower() and any(
        heads.spelled(space) == "L"
        or (heads.spelled(space) in ("C", "H", "W") and space.args[2].kind in _ORDERS_OF_SPACES)
        or (heads.spelled(space) == "C" and space.args[2].is_sign("∞"))
        for space in spaces
    )


def _is_one_point(bracket: Expr) -> bool:
    stem = heads.stem(bracket.args[0]) if bracket.kind == "bracket" else None
    return stem is not None and stem not in _SIZES


def _is_arithmetic(value: Expr) -> bool:
    """Whether what a letter is said to equal looks like a number, and like no function."""
    parts = value.args if value.kind in ("terms", "factors") else (value,)
    return any(part.kind in ("number", "frac", "root") for part in parts)


def _holds_arguments(bracket: Expr) -> bool:
    """Whether the brackets would be pointless, or meaningless, round a factor."""
    inner = bracket.args[0]
    if inner.kind == "factors":  # f(g(x)), but not a(b(c + d))
        pair = len(inner.args) == 2 and heads.stem(inner.args[0]) and bracket_of(inner.args[1])
        return bool(pair) and inner.args[1].kind == "bracket" and _holds_arguments(inner.args[1])
    if inner.kind == "script" and scripts(inner)[2].kind == "number":
        return False
    return inner.kind in ("listing", "chain", "number", "empty") or heads.stem(inner) is not None
