r"""The syntax tree: what is printed, with no meaning given to it yet.

| kind | text | args |
| --- | --- | --- |
| number, letter, word, sign | its spelling | |
| accent | hat, bold, cal, prime, ... | what it marks |
| script | | base, subscript, superscript; `EMPTY` where there is none |
| bracket | its two ends, as "( ]" | what it holds |
| frac, binom, root | | the two parts; a root's degree may be `EMPTY` |
| postfix | !, %, or "at" for an evaluation bar | the operand |
| environment | its name | a `cells` for each row |
| factors, terms, loose, chain, listing | | operands and `sign`s, in the order printed |
| unread | its tokens, with # for each letter | those letters |

`tree.operators` then replaces `factors` and `terms` by these, once it is known which letters
are functions:

| kind | text | args |
| --- | --- | --- |
| operation | add, sub, neg, mul, div, dot | the operands |
| call | | the function or operator, and its argument |
| big | | an operator such as \sum with its scripts, its body, and an integral's variable |
| derivative | | the body, the variable and the order |
| ambiguous | the cause | the factors |

Prose adds `quality`, whose text is a property such as "convex" and whose args are what has it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property


@dataclass(frozen=True)
class Expr:
    """Two trees are equal if they have the same structure, wherever they were printed."""

    kind: str
    text: str = ""
    args: tuple[Expr, ...] = ()
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)
    spaced: bool = field(default=False, compare=False)  # a visible space comes before it

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind, self.text, self.args))

    def __bool__(self) -> bool:
        return self.kind != "empty"

    @cached_property
    def letters(self) -> frozenset[str]:
        """Every letter in it, with its accents: x_hat and t for \\hat x_t."""
        if (name := name_of(self)) is not None and self.kind != "word":
            return frozenset([name])
        return frozenset().union(*(arg.letters for arg in self.args))

    def is_sign(self, *texts: str) -> bool:
        return self.kind == "sign" and self.text in texts

    def with_args(self, *args: Expr) -> Expr:
        return replace(self, args=args)


EMPTY = Expr("empty")
DOTS = Expr("sign", "…")


def spanning(kind: str, text: str, args: Sequence[Expr]) -> Expr:
    """A node that covers just what its arguments do."""
    placed = [arg for arg in args if arg.end > arg.start] or [EMPTY]
    start, end = min(arg.start for arg in placed), max(arg.end for arg in placed)
    return Expr(kind, text, tuple(args), start, end, placed[0].spaced)


def relation(left: Expr, sign: str, right: Expr) -> Expr:
    return spanning("chain", "", [left, Expr("sign", sign), right])


def name_of(expr: Expr) -> str | None:
    r"""The name of a letter or word with its accents, as in x_hat_prime; None for anything else."""
    if expr.kind in ("letter", "word"):
        return expr.text
    if expr.kind == "accent" and (inner := name_of(expr.args[0])) is not None:
        return f"{inner}_{expr.text}"
    return None


def walk(expr: Expr) -> Iterator[Expr]:
    """The tree's nodes, outermost first."""
    stack = [expr]
    while stack:
        yield (current := stack.pop())
        stack += reversed(current.args)


def rewritten(expr: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """The tree with each outermost node for which `change` gives another replaced by that."""
    if (changed := change(expr)) is not None:
        return changed
    return expr.with_args(*(rewritten(arg, change) for arg in expr.args)) if expr.args else expr


def scripts(expr: Expr) -> tuple[Expr, Expr, Expr]:
    """The base, the subscript and the superscript."""
    if expr.kind == "script":
        base, below, above = expr.args
        return base, below, above
    return expr, EMPTY, EMPTY


def items(expr: Expr) -> tuple[Expr, ...]:
    """The members of a list with commas, or else the tree alone."""
    if expr.kind == "listing" and all(arg.text == "," for arg in expr.args[1::2]):
        return expr.args[::2]
    return (expr,) if expr else ()


def listed(members: Sequence[Expr]) -> Expr:
    """The inverse of `items`."""
    if len(members) == 1:
        return members[0]
    parts = [part for member in members for part in (Expr("sign", ","), member)]
    return spanning("listing", "", parts[1:])


def unbracketed(expr: Expr) -> Expr:
    while expr.kind == "bracket" and expr.text in ("( )", "[ ]", "{ }", "\\{ \\}"):
        expr = expr.args[0]
    return expr
