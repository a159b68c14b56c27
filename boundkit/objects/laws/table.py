"""A row of the table, and the letters in which rows are shown and tested."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from boundkit.kernel.errors import require
from boundkit.objects.binding import is_random
from boundkit.objects.nodes import Node, Sequent, Symbol, everything, node, variable
from boundkit.objects.sorts import REAL, matrix, set_of, vector

Instance: TypeAlias = tuple[list[Node], list[Node]]  # the guards, and the conclusions
Statement: TypeAlias = Callable[..., Instance]


@dataclass(frozen=True)
class Law:
    name: str
    words: str  # what follows "by" in a proof
    source: str
    statement: Statement
    arguments: tuple[tuple[Node, ...], ...]  # typical ones

    def examples(self) -> list[Sequent]:
        """The law at its typical arguments, with the guards as hypotheses."""
        instances = (self.statement(*arguments) for arguments in self.arguments)
        return [Sequent(tuple(shown), tuple(guards)) for guards, shown in instances]


LAWS: dict[str, Law] = {}


def law(words: str, source: str, *arguments: tuple[Node, ...]) -> Callable[[Statement], Statement]:
    def register(statement: Statement) -> Statement:
        LAWS[statement.__name__] = Law(statement.__name__, words, source, statement, arguments)
        return statement

    return register


def shaped(term: Node, *ops: str) -> tuple[Node, ...]:
    """The arguments of a term that must have one of these operations."""
    require(term.op in ops, f"this law is about {' or '.join(ops)}, not {term.op}")
    return term.args


def of_kind(term: Node, *kinds: str) -> None:
    require(term.sort.kind in kinds, f"this law is about a {' or a '.join(kinds)}")


def not_random(*terms: Node) -> None:
    require(not any(map(is_random, terms)), "this law needs a term that is not random")


def dot(u: Node, v: Node) -> Node:
    """The product of two reals, or the inner product of two vectors."""
    return u * v if u.sort == REAL == v.sort else node("inner", u, v)


def length(u: Node) -> Node:
    of_kind(u, "real", "vector")
    return node("abs" if u.sort == REAL else "norm", u)


DEFINITION = "the definition"
KERNEL = "proved by the kernel, in the tests"
HLP = "Hardy, Littlewood and Pólya, Inequalities"
HORN = "Horn and Johnson, Matrix Analysis"
DURRETT = "Durrett, Probability: Theory and Examples"
NESTEROV = "Nesterov, Lectures on Convex Optimization"
CONCRETE = "Graham, Knuth and Patashnik, Concrete Mathematics"
RUDIN = "Rudin, Real and Complex Analysis"

a, b, c, d, k, j, m, n, p, q = map(variable, "abcdkjmnpq")
u, v, w = (variable(name, vector(d)) for name in "uvw")
A, B = (variable(name, matrix(d, d)) for name in "AB")
C = variable("C", set_of(vector(d)))
X, Y = (variable(name, random=True) for name in "XY")
Z = variable("Z", vector(d), random=True)
f, g = (Symbol(name, REAL, (REAL,)) for name in "fg")
h = Symbol("h", REAL, (vector(d),))
INDICES = node("range", m, n)
SPACE = everything(vector(d))


def over_indices(op: str, body: Node) -> Node:
    return node(op, body, k, INDICES)
