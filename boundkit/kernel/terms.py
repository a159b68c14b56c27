"""Terms: immutable trees over exact rationals, never simplified behind the user's back.

Equal trees are the same object, so `is`, `==` and hashing cost nothing. A binder has the
arguments (body, index, low, high), and only its limits may be `oo` or `-oo`.
"""

from __future__ import annotations

import threading
import weakref
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from typing import Any, TypeAlias

BINDERS = ("sum", "product", "integral")
# The names of the functions, so that text can be read without Arb. `functions.py` has their rows.
UNARY = (  # noqa: SIM905
    "exp log log2 log10 sqrt abs sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh "
    "erf erfc gamma loggamma digamma factorial floor ceil lambertw zeta sign normcdf harmonic E1 Ei"
).split()
BINARY = ["binomial", "beta", "uppergamma", "lowergamma", "expint", "polygamma"]
# The first derivatives of digamma, right of 0: the normal forms of polygamma(1, x) and so on.
POLYGAMMAS = [f"polygamma{order}" for order in range(1, 7)]
ARITY = {
    **dict.fromkeys(("pi", "e", "oo"), 0),
    **dict.fromkeys(("neg", *UNARY, *POLYGAMMAS), 1),
    **dict.fromkeys(("add", "sub", "mul", "div", "pow", "min", "max", *BINARY), 2),
    **dict.fromkeys(BINDERS, 4),
}

Operand: TypeAlias = "Term | int | Fraction"


class Term:
    """A node. Build one with `num`, `var`, `app` or Python's operators."""

    __slots__ = ("__weakref__", "args", "depth", "free", "key", "name", "op", "size", "value")
    op: str  # "num", "var", or a key of ARITY
    args: tuple[Term, ...]
    value: Fraction  # of a "num"
    name: str  # of a "var"
    free: frozenset[str]  # the free variables
    depth: int
    size: int  # nodes of the tree, repeats counted
    key: int  # a digest that orders normal forms, and so is part of the certificate format

    def __add__(self, other: Operand) -> Term:
        return _node("add", (self, _term(other)))

    def __radd__(self, other: Operand) -> Term:
        return _node("add", (_term(other), self))

    def __sub__(self, other: Operand) -> Term:
        return _node("sub", (self, _term(other)))

    def __rsub__(self, other: Operand) -> Term:
        return _node("sub", (_term(other), self))

    def __mul__(self, other: Operand) -> Term:
        return _node("mul", (self, _term(other)))

    def __rmul__(self, other: Operand) -> Term:
        return _node("mul", (_term(other), self))

    def __truediv__(self, other: Operand) -> Term:
        return _node("div", (self, _term(other)))

    def __rtruediv__(self, other: Operand) -> Term:
        return _node("div", (_term(other), self))

    def __pow__(self, other: Operand) -> Term:
        return _node("pow", (self, _term(other)))

    def __neg__(self) -> Term:
        return _node("neg", (self,))

    def __reduce__(self) -> tuple[Any, ...]:
        if self.op == "num":
            return _number, self.value.as_integer_ratio()
        return (var, (self.name,)) if self.op == "var" else (_node, (self.op, self.args))

    def __repr__(self) -> str:
        from boundkit.kernel.printer import show

        return show(self)


_TERMS: weakref.WeakValueDictionary[tuple[Any, ...], Term] = weakref.WeakValueDictionary()
_LOCK = threading.RLock()
_NO_VALUE = Fraction(0)


def _intern(op: str, args: tuple[Term, ...], value: Fraction = _NO_VALUE, name: str = "") -> Term:
    identity = (op, args or name or value.as_integer_ratio())
    with _LOCK:
        if (term := _TERMS.get(identity)) is None:
            term = _TERMS[identity] = _new(op, args, value, name)
        return term


def _new(op: str, args: tuple[Term, ...], value: Fraction, name: str) -> Term:
    free, depth, size = frozenset([name] if name else []), 0, 0
    label = f"{op} {name}"
    for arg in args:
        free = free | arg.free if free else arg.free
        depth, size = max(depth, arg.depth), size + arg.size
        label = f"{label} {arg.key:#x}"
    if not args:
        label = f"{label} {value.numerator:#x} {value.denominator:#x}"
    elif op in BINDERS:
        free = (args[0].free - args[1].free) | args[2].free | args[3].free
    term = Term()
    term.op, term.args, term.value, term.name = op, args, value, name
    term.free, term.depth, term.size = free, depth + 1, size + 1
    term.key = int.from_bytes(blake2b(label.encode(), digest_size=7).digest())
    return term


# A search builds the same terms again and again. These caches keep the recent ones alive.
@lru_cache(maxsize=50_000)
def _node(op: str, args: tuple[Term, ...]) -> Term:
    return _intern(op, args)


@lru_cache(maxsize=2_000)
def _number(numerator: int, denominator: int) -> Term:
    return _intern("num", (), Fraction(numerator, denominator))


def _term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else num(operand)


def num(value: int | Fraction) -> Term:
    if not isinstance(value, (int, Fraction)):
        raise TypeError(f"a number must be exact, not {value!r}")
    return _number(*value.as_integer_ratio())


@lru_cache(maxsize=2_000)
def var(name: str) -> Term:
    if not name.isidentifier() or name in ("pi", "e", "oo"):
        raise ValueError(f"{name!r} cannot name a variable")
    return _intern("var", (), name=name)


def app(op: str, *operands: Operand) -> Term:
    """`op` applied to operands: `app("log", x)`, `app("sum", body, k, 1, n)`."""
    args = tuple(map(_term, operands))
    if ARITY.get(op) != len(args) or (op in BINDERS and args[1].op != "var"):
        raise ValueError(f"{op!r} cannot take these {len(args)} arguments")
    return _node(op, args)


ZERO, ONE = num(0), num(1)
PI, E, OO = app("pi"), app("e"), app("oo")
MINUS_OO = -OO
INFINITIES = (OO, MINUS_OO)


def subterms(*terms: Term, bodies: bool = False) -> Iterator[Term]:
    """Each distinct subterm, innermost first; those under a binder only with `bodies`."""
    return iter(_subterms(terms, bodies))


@lru_cache(maxsize=2_000)
def _subterms(terms: tuple[Term, ...], bodies: bool) -> tuple[Term, ...]:
    done: dict[Term, None] = {}
    stack: list[tuple[Term, Iterator[Term]]] = [(ZERO, iter(terms))]  # the first only holds them
    while stack:
        for term in stack[-1][1]:
            if not term.args:
                done[term] = None
            elif term not in done:
                inner = term.args[2:] if term.op in BINDERS and not bodies else term.args
                stack.append((term, iter(inner)))
                break
        else:
            finished, _ = stack.pop()
            if stack:
                done[finished] = None
    return tuple(done)


def fresh(stem: str, taken: frozenset[str] | set[str]) -> Term:
    """A variable named after `stem` that is not among `taken`."""
    name, count = stem, 0
    while name in taken:
        count += 1
        name = f"{stem}_{count}"
    return var(name)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free variables, all at once, renaming an index that would capture one."""
    return _substituted(term, values, {})


def _substituted(term: Term, values: Mapping[str, Term], done: dict[Term, Term]) -> Term:
    if term.free.isdisjoint(values):
        return term
    if term.op == "var":
        return values[term.name]
    if term in done:
        return done[term]
    if term.op in BINDERS:
        body, index, *limits = term.args
        inner = {n: v for n, v in values.items() if n in body.free and n != index.name}
        incoming = frozenset().union(*(v.free for v in inner.values()))
        if index.name in incoming:
            renamed = fresh(index.name, incoming | body.free)
            inner[index.name], index = renamed, renamed
        args = [substitute(body, inner), index, *(_substituted(t, values, done) for t in limits)]
    else:
        args = [_substituted(arg, values, done) for arg in term.args]
    done[term] = result = _node(term.op, tuple(args))
    return result
