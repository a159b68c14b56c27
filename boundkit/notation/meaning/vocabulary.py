"""What the letters of a stretch of text are: their sorts, and which of them are random.

A letter is a real number only if nothing says otherwise. Declarations speak first, then the
places that a letter takes: inside a norm, before a transpose's mark, beside a known vector.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from boundkit.notation.expr import EMPTY, Expr, items, name_of, scripts, unraised
from boundkit.notation.meaning.scripted_letters import (
    Letter,
    is_bold,
    is_capital,
    letter,
    relatives,
)
from boundkit.notation.tree import heads
from boundkit.objects.sorts import Kind

Evidence = Literal["certain", "likely", "signed", "against"]
Topic = Literal["sizes", "words", "determinants", "wedges", "dot products"]
ARRAYS = ("vector", "matrix")
GROUPS = ("( )", "[ ]", "\\{ \\}", "{ }", "reach")  # brackets that only group
ORDER = ("<", "<=", ">", ">=")
SEMIDEFINITE_ORDER = ("⪯", "⪰", "≺", "≻")
EQUALITIES = ("=", ":=", "=:", "!=", "≡")
RANDOM_QUALITIES = (
    *("random", "event", "independent", "independent_entries", "iid", "pairwise"),
    *("independent_of", "uncorrelated", "mean", "variance", "rademacher", "information"),
)
_NUMBER_SETS = ("R_bb", "N_bb", "Z_bb", "Q_bb")


@dataclass
class Vocabulary:
    """Letters are filed by `key`. "f()#0" is f's first argument, and "A#0" a member of A."""

    earlier: Vocabulary | None = None  # of the text before, which decides where this is silent
    kinds: dict[str, Kind] = field(default_factory=dict)  # by `Letter.key`; "f()" is f's value
    sizes: dict[str, tuple[Expr, ...]] = field(default_factory=dict)
    domains: dict[str, Expr] = field(default_factory=dict)  # of declared functions
    declared: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    fixed: set[str] = field(default_factory=set)  # said not to be random
    indexed_above: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)  # e, pi and I, where they are no constants
    functions: set[str] = field(default_factory=set)
    # The letters on which a defined one depends, though it is printed without them.
    depends: dict[str, frozenset[str]] = field(default_factory=dict)
    differentiable: set[str] = field(default_factory=set)  # so that a prime is a derivative
    projections: dict[str, Expr] = field(default_factory=dict)  # each with its set
    entries: set[str] = field(default_factory=set)  # "x_", if x_i is an entry of the vector x
    integers: set[str] = field(default_factory=set)
    indices: set[str] = field(default_factory=set)  # summed over, or shifted in a subscript
    limits: dict[str, Expr] = field(default_factory=dict)  # the one end to which an index runs
    integrated: set[str] = field(default_factory=set)  # the variables of integrals
    ranges: dict[str, Expr] = field(default_factory=dict)  # that a sum over i alone leaves unsaid
    counted: dict[Expr, str] = field(default_factory=dict)  # sets that sums run over, by what
    measures: set[str] = field(default_factory=set)  # the μ of dμ
    probabilities: set[str] = field(default_factory=set)  # the measures of mass 1
    constants: set[str] = field(default_factory=set)  # in an integral that shows no variable
    signed_measures: bool = False
    moving: set[str] = field(default_factory=set)  # the x of ∇f(x)
    sole_measure: set[Expr] = field(default_factory=set)  # a subscript that every E and P has
    sole_dimension: tuple[Expr, ...] = ()  # that of every vector, if a claim names just one
    numbers: dict[str, Evidence] = field(default_factory=dict)  # see `meaning.numbers`
    named_in_words: set[str] = field(default_factory=set)  # the N of "the number $N$ of claims"
    seen_as_constants: set[str] = field(default_factory=set)  # see `meaning.randomness`
    topics: frozenset[Topic] = frozenset()  # what the words speak of
    below_one: set[str] = field(default_factory=set)  # the p of p < 1, for which L^p has no norm
    integer_parts: bool = False  # the text writes [x], and so square brackets may be no groups
    round_averages: bool = False  # the text writes E(X), and so round brackets end an average
    complex: bool = False
    log_base: int | None = None
    euclidean: bool = True  # a norm with no subscript is

    def letter(self, expr: Expr) -> Letter | None:
        return letter(expr, self.indexed_above)

    def key(self, expr: Expr) -> str | None:
        """What a letter's sort is filed under: "x", "x_" for x_t, and "f()" for f(x); or None."""
        if expr.kind == "call":
            found = None if _is_built_in(expr) else self.letter(expr.args[0])
            return f"{found.key}()" if found else None
        found = self.letter(expr)
        return found.key if found and not found.power else None

    def known(self, key: str) -> Kind | None:
        """The sort that this text, or the last one to use the letter, gives it."""
        if key in self.kinds:
            return self.kinds[key]
        if is_bold(key.removesuffix("()")) and "#" not in key:
            return self._inherited(key) if self._inherited(key) in ARRAYS else array_kind(key)
        for relative in relatives(key):
            kind = self.kinds.get(relative)
            component = key.endswith("__" if relative.endswith("_") else "_")
            if kind in ARRAYS and (not component or kind == "matrix"):
                return kind
        return self._inherited(key)

    def evidence(self, key: str) -> Evidence | None:
        """What this text, or else the last one to show it, says for the letter's being a number."""
        if key in self.numbers or self.earlier is None:
            return self.numbers.get(key)
        return self.earlier.evidence(key)

    def _inherited(self, key: str) -> Kind | None:
        text = self.earlier
        while text is not None and key not in text.kinds:
            text = text.earlier
        return None if text is None else text.kinds[key]

    def dimensions(self, key: str) -> tuple[Expr, ...]:
        found = next((self.sizes[k] for k in (key, *relatives(key)) if k in self.sizes), ())
        if found:
            return found
        is_matrix = self.known(key) == "matrix"
        return (*self.sole_dimension, *self.sole_dimension) if is_matrix else self.sole_dimension


def array_kind(key: str) -> Kind:
    return "matrix" if is_capital(key) else "vector"


def _is_built_in(call: Expr) -> bool:
    head, argument = call.args
    return bool(heads.elementary(head) or heads.operator(head, argument))


def arguments(call: Expr) -> tuple[Expr, ...]:
    argument = call.args[1]
    inner = argument.args[0] if argument.kind == "bracket" and argument.text != "‖ ‖" else argument
    if argument.kind == "bracket" and argument.text not in ("( )", "[ ]", "\\{ \\}"):
        inner = argument
    return inner.args[::2] if inner.kind == "listing" else (inner,)


def factors_of(expr: Expr) -> list[Expr]:
    if expr.kind == "operation" and expr.text == "mul":
        return [*factors_of(expr.args[0]), *factors_of(expr.args[1])]
    return [expr]


def summands(expr: Expr) -> list[Expr]:
    if expr.kind == "operation" and expr.text in ("add", "sub", "neg"):
        return [term for operand in expr.args for term in summands(operand)]
    return [expr]


def space(target: Expr) -> tuple[Kind, tuple[Expr, ...]] | None:
    r"""The sort and the sizes of the members of \R, \R^d, \R^{m \times n}, [0, 1] or [0, 1]^d."""
    if target.kind == "loose" and target.args[1].text == "∖":
        return space(target.args[0])
    base, _, above = scripts(target)
    interval = base.kind == "bracket" and base.text not in ("| |", "‖ ‖")
    if name_of(base) in ("C_bb", "C_bb_star"):
        return "point", ()
    if interval and base.text == "\\{ \\}":
        interval = not base.args[0].letters or any(e.is_sign("…") for e in items(base.args[0]))
    if (name_of(base) or "").removesuffix("_star") not in _NUMBER_SETS and not interval:
        return None
    if not above or above.kind == "sign" or above.kind == "chain":
        return "real", ()
    if above.kind == "operation" and above.text == "cross":
        return "matrix", above.args
    return "vector", (above,)


def complemented(expr: Expr) -> Expr:
    """A, if the tree is A^c; otherwise `EMPTY`."""
    above = scripts(expr)[2]
    if heads.spelled(above) in ("c", "C", "complement") and above.kind != "script":
        return unraised(expr)
    return EMPTY
