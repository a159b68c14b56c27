"""Sorted terms, and the claims made of them. Equal trees are the same object.

`sorts.RULES` lists the operations. Nothing is simplified on the way in.
"""

from __future__ import annotations

import threading
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from hashlib import blake2b
from typing import Any, TypeAlias

from boundkit.objects import sorts
from boundkit.objects.sorts import BINDER_RULES, REAL, RULES, IllSorted, Sort

Operand: TypeAlias = "Node | int | Fraction"
STATE_THEIR_SORT = ("zero", "identity", "everything", "drawn_from")
RELATIONS = ("<", "<=", ">", ">=", "=", "!=")


@dataclass(frozen=True)
class Symbol:
    """A variable or, with arguments, an unknown sequence or function, defined everywhere.

    `x`, `x_t` and `x(s, t)` are three symbols, with nothing known of one from another.
    """

    name: str
    sort: Sort = REAL  # of its value
    arguments: tuple[Sort, ...] = ()
    random: bool = False

    def __call__(self, *operands: Operand) -> Node:
        args = tuple(map(_node, operands))
        if len(args) != len(self.arguments):
            raise IllSorted(f"{self.name} takes {len(self.arguments)} arguments")
        for arg, expected in zip(args, self.arguments, strict=True):
            sorts.common(arg.sort, expected)
        return _intern("symbol", args, self.sort, self)


class Node:
    """Build one with `number`, a `Symbol`, `node`, a named constant or Python's operators."""

    __slots__ = ("__weakref__", "args", "free", "key", "leaf", "op", "size", "sort")
    op: str
    args: tuple[Node, ...]
    sort: Sort
    leaf: Symbol | Fraction | None
    free: frozenset[Symbol]  # with the heads of sequences and functions, but not dimensions
    size: int
    key: int  # a digest, which orders normal forms in the same way in every process

    @property
    def symbol(self) -> Symbol:
        assert isinstance(self.leaf, Symbol)
        return self.leaf

    @property
    def value(self) -> Fraction:
        assert isinstance(self.leaf, Fraction)
        return self.leaf

    @property
    def is_variable(self) -> bool:
        return self.op == "symbol" and not self.args

    def __add__(self, other: Operand) -> Node:
        return node("add", self, other)

    def __radd__(self, other: Operand) -> Node:
        return node("add", other, self)

    def __sub__(self, other: Operand) -> Node:
        return node("sub", self, other)

    def __rsub__(self, other: Operand) -> Node:
        return node("sub", other, self)

    def __mul__(self, other: Operand) -> Node:
        return node("mul", self, other)

    def __rmul__(self, other: Operand) -> Node:
        return node("mul", other, self)

    def __truediv__(self, other: Operand) -> Node:
        return node("div", self, other)

    def __rtruediv__(self, other: Operand) -> Node:
        return node("div", other, self)

    def __pow__(self, other: Operand) -> Node:
        return node("pow", self, other)

    def __neg__(self) -> Node:
        return node("neg", self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _intern, (self.op, self.args, self.sort, self.leaf)

    def __repr__(self) -> str:
        from boundkit.objects.printer import show

        return show(self)


_NODES: weakref.WeakValueDictionary[tuple[Any, ...], Node] = weakref.WeakValueDictionary()
_LOCK = threading.RLock()


def _intern(
    op: str, args: tuple[Node, ...], sort: Sort, leaf: Symbol | Fraction | None = None
) -> Node:
    # The arguments, or the leaf, settle the sort of all but the operations that state theirs.
    detail = leaf.as_integer_ratio() if isinstance(leaf, Fraction) else leaf
    identity = (op, args, sort if op in STATE_THEIR_SORT else detail)
    with _LOCK:
        if (made := _NODES.get(identity)) is not None:
            return made
        made = _NODES[identity] = Node()
        made.op, made.args, made.sort, made.leaf = op, args, sort, leaf
        if op in BINDER_RULES:
            made.free = args[0].free - args[1].free | args[2].free
        else:
            head = [leaf] if isinstance(leaf, Symbol) else []
            made.free = frozenset(head).union(*(a.free for a in args))
        made.size = 1 + sum(a.size for a in args)
        label = f"{op} {sort.kind} {_leaf_label(leaf)} {[a.key for a in args]}"
        made.key = int.from_bytes(blake2b(label.encode(), digest_size=7).digest())
        return made


def _leaf_label(leaf: Symbol | Fraction | None) -> str:
    if isinstance(leaf, Fraction):
        return f"{leaf.numerator:x}/{leaf.denominator:x}"
    return leaf.name if leaf else ""


def _node(operand: Operand) -> Node:
    return operand if isinstance(operand, Node) else number(operand)


def number(value: int | Fraction) -> Node:
    if not isinstance(value, int | Fraction):
        raise TypeError(f"a number must be exact, not {value!r}")
    return _intern("number", (), REAL, Fraction(value))


def variable(name: str, sort: Sort = REAL, *, random: bool = False) -> Node:
    return Symbol(name, sort, random=random)()


def zero(sort: Sort) -> Node:
    """The zero of the reals, or of a space of vectors or matrices."""
    if not sort.linear:
        raise IllSorted(f"a {sort.kind} has no zero")
    return number(0) if sort == REAL else _intern("zero", (), sort)


def identity(size: Node | None = None) -> Node:
    return _intern("identity", (), sorts.matrix(size, size))


def everything(sort: Sort) -> Node:
    """The set of all things of a sort."""
    return _intern("everything", (), sorts.set_of(sort))


def drawn_from(distribution: Node, sort: Sort) -> Node:
    """The domain of an `average`: things of a sort, under the distribution that a point names."""
    sorts.common(distribution.sort, sorts.POINT)
    return _intern("drawn_from", (distribution,), sorts.set_of(sort))


def node(op: str, *operands: Operand) -> Node:
    """`op` applied to operands. Raises `IllSorted` if it does not take them."""
    args = tuple(map(_node, operands))
    with _LOCK:
        if (made := _NODES.get((op, args, None))) is not None:
            return made
    if op == "column":  # a vector, by its entries
        RULES["finite_set"](REAL, *(a.sort for a in args))
        return _intern(op, args, sorts.vector(number(len(args))))
    if op == "rows":  # a matrix, by its rows, each a vector
        row = RULES["finite_set"](sorts.vector(), *(a.sort for a in args)).parts[0]
        return _intern(op, args, sorts.matrix(number(len(args)), *row.sizes))
    if op in BINDER_RULES:
        if len(args) != 3 or not args[1].is_variable or args[1].symbol.random:
            raise IllSorted(f"{op} takes a body, a variable and a set")
        if op == "average" and args[2].op != "drawn_from":  # any other set might be empty
            raise IllSorted("an average is taken over a distribution")
        RULES["in"](args[1].sort, args[2].sort)
        return _intern(op, args, BINDER_RULES[op](args[0].sort, args[1].sort))
    try:
        return _intern(op, args, RULES[op](*(a.sort for a in args)))
    except (KeyError, TypeError):
        raise IllSorted(f"{op} cannot take these {len(args)} arguments") from None


def rebuilt(term: Node, args: tuple[Node, ...]) -> Node:
    """`term` with other arguments."""
    if args == term.args:
        return term
    if term.op == "drawn_from":
        return drawn_from(args[0], term.sort.parts[0])
    return term.symbol(*args) if term.op == "symbol" else node(term.op, *args)


def resorted(term: Node, args: tuple[Node, ...], sort: Sort) -> Node:
    """A term that states its sort, such as a zero or an identity, with other sizes."""
    return _intern(term.op, args, sort)


ZERO, ONE = number(0), number(1)
PI, E, OO = node("pi"), node("e"), node("oo")
MINUS_OO = -OO
TRUE, FALSE = node("and"), node("or")


def subterms(*terms: Node) -> Iterator[Node]:
    """Each distinct subterm, innermost first, those under a binder included."""
    seen: set[Node] = set()
    stack = [(term, False) for term in reversed(terms)]
    while stack:
        term, finished = stack.pop()
        if finished:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            stack.extend((a, False) for a in reversed(term.args))


def fresh(like: Symbol, taken: frozenset[Symbol] | set[Symbol]) -> Symbol:
    """A symbol of the same sort whose name is that of none of `taken`."""
    names, name, count = {symbol.name for symbol in taken}, like.name, 0
    while name in names:
        count += 1
        name = f"{like.name}_{count}"
    return replace(like, name=name)


def substitute(term: Node, values: Mapping[Symbol, Node]) -> Node:
    """Replace free variables, all at once, renaming a bound one that would capture."""
    if term.free.isdisjoint(values):
        return term
    if term.is_variable:
        sorts.common(term.sort, values[term.symbol].sort)
        return values[term.symbol]
    if term.op not in BINDER_RULES:
        return rebuilt(term, tuple(substitute(a, values) for a in term.args))
    body, bound, domain = term.args
    inner = {s: v for s, v in values.items() if s in body.free and s != bound.symbol}
    incoming = frozenset().union(*(v.free for v in inner.values()))
    if any(symbol.name == bound.symbol.name for symbol in incoming):
        renamed = fresh(bound.symbol, incoming | body.free)()
        inner[bound.symbol], bound = renamed, renamed
    return node(term.op, substitute(body, inner), bound, substitute(domain, values))


@dataclass(frozen=True)
class Sequent:
    """Each conclusion is defined and holds wherever the hypotheses are defined and hold.

    A random hypothesis or conclusion holds almost surely. A dimension is a positive integer, and
    every expectation that is written exists.
    """

    conclusions: tuple[Node, ...]  # the links of a chain
    hypotheses: tuple[Node, ...] = ()

    @property
    def free(self) -> frozenset[Symbol]:
        return frozenset().union(*(t.free for t in (*self.conclusions, *self.hypotheses)))

    def __str__(self) -> str:
        from boundkit.objects.printer import show_sequent

        return show_sequent(self)
