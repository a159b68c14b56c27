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
| indefinite | why it has no one value | what was printed |

`tree.operators` then replaces `factors` and `terms` by these, once it is known which letters
are functions:

| kind | text | args |
| --- | --- | --- |
| operation | add, sub, neg, div; mul side by side; dot, cross, star with a sign | the operands |
| call | "named", if it only looks like an O(...) | the function or operator, and its argument |
| big | | an operator such as \sum with its scripts, its body, and an integral's variable |
| derivative | | the body, the variable and the order |
| ambiguous | the cause | the factors |

Prose adds `quality`, whose text is a property such as "convex" and whose args are what has it.
The last of those may be a `within`, which holds the interval on which it has it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field


@dataclass(slots=True)
class Expr:
    """Two trees are equal if they have the same structure, wherever they were printed.

    A tree is never changed once it is made. It is not frozen only because that triples the cost
    of making one.
    """

    kind: str
    text: str = ""
    args: tuple[Expr, ...] = ()
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)
    spaced: bool = field(default=False, compare=False)  # a visible space comes before it
    _hash: int | None = field(default=None, init=False, compare=False, repr=False)
    _letters: frozenset[str] | None = field(default=None, init=False, compare=False, repr=False)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self.kind, self.text, self.args))
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        """Without the hash, which differs from one process to the next."""
        return Expr, (self.kind, self.text, self.args, self.start, self.end, self.spaced)

    def __bool__(self) -> bool:
        return self.kind != "empty"

    @property
    def letters(self) -> frozenset[str]:
        """Every letter in it, with its accents: x_hat and t for \\hat x_t."""
        if self._letters is None:
            name = name_of(self) if self.kind != "word" else None
            inner = [arg.letters for arg in self.args] if name is None else [{name}]
            self._letters = frozenset().union(*inner)
        return self._letters

    def is_sign(self, *texts: str) -> bool:
        return self.kind == "sign" and self.text in texts

    def with_args(self, *args: Expr) -> Expr:
        return Expr(self.kind, self.text, args, self.start, self.end, self.spaced)


EMPTY = Expr("empty")
DOTS = Expr("sign", "…")


def spanning(kind: str, text: str, args: Sequence[Expr]) -> Expr:
    """A node that covers just what its arguments do."""
    first, end = EMPTY, 0
    for arg in args:
        if arg.end > arg.start:
            first = arg if not end or arg.start < first.start else first
            end = max(end, arg.end)
    return Expr(kind, text, tuple(args), first.start, end, first.spaced)


def operation(op: str, *operands: Expr) -> Expr:
    return spanning("operation", op, operands)


def relation(left: Expr, sign: str, right: Expr) -> Expr:
    return spanning("chain", "", [left, Expr("sign", sign), right])


def indefinite(cause: str, printed: Expr) -> Expr:
    """A side that leaves its link unchecked, and unfit to be a premise."""
    return spanning("indefinite", cause, [printed])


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


def unraised(expr: Expr) -> Expr:
    """The tree without its superscript: x_t for x_t^2."""
    base, below, _ = scripts(expr)
    return expr.with_args(base, below, EMPTY) if below else base


def sides_of(chain: Expr) -> tuple[Expr, ...]:
    return chain.args[::2]


def is_link(expr: Expr) -> bool:
    """Whether it is one relation between two sides."""
    return expr.kind == "chain" and len(expr.args) == 3


def is_two_sided(expr: Expr) -> bool:
    """Whether it is a chain of two relations, as 0 < x < 1 is."""
    return expr.kind == "chain" and len(sides_of(expr)) == 3


def bounded_side(chain: Expr) -> Expr:
    """What a condition is about: the x of 0 < x < 1, and otherwise its first side."""
    return sides_of(chain)[1] if is_two_sided(chain) else chain.args[0]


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
