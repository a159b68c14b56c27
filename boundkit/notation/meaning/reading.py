"""The meaning of a tree, as a sorted term.

In a paper, a term that has no meaning here becomes an atom: an unknown function of the letters in
it, named after all the rest of its structure. It equals only the same structure at equal letters.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from hashlib import blake2b

from boundkit.notation.expr import Expr, name_of, scripts, unbracketed, walk
from boundkit.notation.meaning import collections, measures, terms, truths
from boundkit.notation.meaning.faults import Meaningless, Unreadable
from boundkit.notation.meaning.kinds import Kinds
from boundkit.notation.meaning.vocabulary import Vocabulary
from boundkit.notation.tree import heads
from boundkit.objects import sorts
from boundkit.objects.nodes import Node, Symbol, variable
from boundkit.objects.sorts import REAL, TRUTH, IllSorted, Kind, Sort

ATOM = "atom_"
_FUNCTION_OF_NOTHING = ("…", "±", "∞")


def is_atom(symbol: Symbol) -> bool:
    return symbol.name.startswith(ATOM)


class Reading:
    """Reads trees as terms. With `strict`, what would be an atom is refused."""

    def __init__(self, vocabulary: Vocabulary, *, strict: bool = False) -> None:
        self.vocabulary, self.strict = vocabulary, strict
        self.inference = Kinds(vocabulary)
        self.bound: dict[str, Node] = {}
        self.hidden: tuple[Node, ...] = ()  # bound variables on which any letter may depend
        self.seen_in_parts: frozenset[str] = frozenset()  # bound letters that only have indices
        self.outcome: Node | None = None  # under another measure, what random letters depend on
        self.measure = ""  # of an integral that shows no variable
        self.point: Node | None = None  # and that variable
        self.as_laws = False  # a random letter stands for the variable, and not for its value
        self.printed: dict[Node, Expr] = {}  # where each term first stood
        self.sequences: set[Symbol] = set()  # the symbols whose arguments are all indices
        self.implied: dict[Expr, Expr] = {}  # the range given to each sum that states none
        self.causes: dict[Symbol, str] = {}  # why each atom is one

    def term(self, expr: Expr) -> Node:
        value, is_row = self.array(expr)
        if is_row:
            raise Unreadable("a row vector stands where a column is expected", expr)
        return value

    def array(self, expr: Expr) -> tuple[Node, bool]:
        """The term, and whether it is the transpose of that vector."""
        try:
            value, is_row = terms.array(self, expr)
        except (Unreadable, IllSorted) as fault:
            foreign = self.inference.is_foreign(expr)
            kind = "point" if foreign else self.inference.kind(expr) or "real"
            return self.atom(expr, self.sort(kind), fault), False
        if not is_row and expr.end:
            self.printed.setdefault(value, expr)
        return value, is_row

    def real(self, expr: Expr) -> Node:
        if (value := self.term(expr)).sort != REAL:
            raise Unreadable(f"a {value.sort.kind} stands where a number is expected", expr)
        return value

    def truth(self, expr: Expr) -> Node:
        """A statement. Unlike a term or an event, it is never an atom."""
        try:
            return truths.truth(self, expr)
        except IllSorted as fault:
            raise Unreadable(str(fault), expr) from None

    def event(self, expr: Expr) -> Node:
        try:
            if self.point is not None and self.vocabulary.key(unbracketed(expr)):
                return measures.has_point(self, unbracketed(expr), self.point)
            return self.truth(expr)
        except Unreadable as fault:
            return self.atom(expr, TRUTH, fault, random=True)

    def collection(self, expr: Expr, member: Sort) -> Node:
        try:
            return collections.collection(self, expr, member)
        except (Unreadable, IllSorted) as fault:
            return self.atom(expr, sorts.set_of(self.unsized(member)), fault)

    def sort(self, kind: Kind, key: str = "") -> Sort:
        sizes = [self._size(size) for size in self.vocabulary.dimensions(key)] if key else []
        if kind == "vector":
            return sorts.vector(sizes[0] if len(sizes) == 1 else None)
        if kind == "matrix":
            return sorts.matrix(*sizes) if len(sizes) == 2 else sorts.matrix()
        if kind == "set":
            member = self.vocabulary.known(f"{key}#0") or "real"
            return sorts.set_of(self.sort(member, f"{key}#0" if key else ""))
        return Sort(kind)

    def _size(self, size: Expr) -> Node | None:
        if size.kind == "letter":
            return variable(size.text)
        return terms.number_of(size) if size.kind == "number" else None

    def unsized(self, sort: Sort) -> Sort:
        parts = tuple(map(self.unsized, sort.parts))
        return replace(sort, sizes=tuple(None for _ in sort.sizes), parts=parts)

    def sort_of(self, key: str) -> Sort:
        return self.sort(self.vocabulary.known(key) or "real", key)

    def applied(
        self, name: str, sort: Sort, args: Sequence[Node], key: str, *, random: bool = False
    ) -> Node:
        """A symbol at its arguments, and at the bound variables that it depends on unseen."""
        depends = sorted(self.vocabulary.depends.get(key, ()))
        unseen = [self.bound[letter] for letter in depends if letter in self.bound]
        random |= key in self.vocabulary.random
        random &= not self.as_laws
        if random and self.outcome is not None:
            unseen, random = [*unseen, self.outcome], False
        if self.point is not None and key not in self.vocabulary.constants:
            args = [*args, self.point]
        shown = frozenset().union(*(arg.free for arg in args))
        unseen = [v for v in dict.fromkeys([*unseen, *self.hidden]) if v.symbol not in shown]
        if unseen and self.strict:
            raise Meaningless(f"it is not clear whether {name} depends on {unseen[0]}")
        args = [*args, *unseen]
        if unseen:
            name += "_at"
        return Symbol(name, sort, tuple(self.unsized(arg.sort) for arg in args), random)(*args)

    def atom(self, expr: Expr, sort: Sort, fault: Exception, *, random: bool = False) -> Node:
        """The tree as an unknown function of its letters. `fault` says why it was not read."""
        if self.strict:
            raise fault if isinstance(fault, Unreadable) else Unreadable(str(fault), expr)
        _refuse_what_has_no_one_value(expr)
        holes: list[Node] = []
        skeleton = self._skeleton(expr, holes)
        name = ATOM + blake2b(skeleton.encode(), digest_size=8).hexdigest()
        keys = (self.vocabulary.key(inner) for inner in walk(expr))
        random |= not self.vocabulary.random.isdisjoint(keys)
        needed = frozenset().union(*(self.vocabulary.depends.get(n, ()) for n in expr.letters))
        holes += [self.bound[n] for n in sorted(needed) if n in self.bound]
        made = self.applied(name, sort, holes, name, random=random)
        self.causes.setdefault(made.symbol, str(fault))
        self.printed.setdefault(made, expr)
        return made

    def _skeleton(self, expr: Expr, holes: list[Node], *, head: bool = False) -> str:
        """The tree as text, with a number for each letter. The letters are added to `holes`.

        A `head`, such as the f of f(x) or the a of a_i, keeps its name.
        """
        if (name := name_of(expr)) is not None:
            if heads.is_word(expr) or (head and name not in self.bound):
                return name
            if (value := terms.lone_letter(self, expr)) not in holes:
                holes.append(value)
            return f"#{holes.index(value)}"
        is_power = expr.kind == "script" and not expr.args[1] and not head
        has_head = expr.kind in ("script", "call") and not is_power
        inner = (
            self._skeleton(part, holes, head=has_head and place == 0)
            for place, part in enumerate(expr.args)
        )
        return f"{expr.kind}<{expr.text}>({','.join(inner)})"

    @contextmanager
    def binding(
        self, name: str, value: Node, body: Expr, *, hidden: bool = False
    ) -> Iterator[None]:
        """Bind the letter while `body` is read. With `hidden`, every letter may depend on it.

        If the body has it only with indices, as a maximum over w of w_1 + w_2 does, those are
        parts of it.
        """
        outer = self.bound, self.hidden, self.seen_in_parts
        self.bound = {**self.bound, name: value}
        if hidden:
            self.hidden += (value,)
        bases = {id(e.args[0]) for e in walk(body) if e.kind == "script" and e.args[1]}
        is_seen = any(name_of(e) == name and id(e) not in bases for e in walk(body))
        self.seen_in_parts = self.seen_in_parts - {name} | (set() if is_seen else {name})
        try:
            yield
        finally:
            self.bound, self.hidden, self.seen_in_parts = outer

    @contextmanager
    def by_their_laws(self, functional: bool) -> Iterator[None]:
        """Within a `functional` such as the entropy H[X], nothing depends on the outcome."""
        outer, self.as_laws = self.as_laws, self.as_laws or functional
        try:
            yield
        finally:
            self.as_laws = outer

    @contextmanager
    def sampling(self, outcome: Node) -> Iterator[None]:
        """Read random letters as functions of this outcome, for an average such as E_θ."""
        if self.outcome is not None:
            raise Unreadable("expectations under several measures are nested")
        self.outcome = outcome
        try:
            yield
        finally:
            self.outcome = None

    @contextmanager
    def measuring(self, against: tuple[str, Node] | None) -> Iterator[None]:
        """Read letters as functions of a point, in an integral such as ∫ f dμ."""
        outer = self.measure, self.point
        self.measure, self.point = against or ("", None)
        try:
            yield
        finally:
            self.measure, self.point = outer

    def new_variable(self, name: str) -> Node:
        return variable(name, self.sort_of(name))

    def under(self, name: str, body: Expr, read: Callable[[Expr], Node]) -> tuple[Node, Node]:
        """The body and its bound variable. A body without that letter may still depend on it."""
        bound = self.new_variable(name)
        hidden = name not in body.letters and bool(body.letters)
        with self.binding(name, bound, body, hidden=hidden):
            return read(body), bound


def _refuse_what_has_no_one_value(expr: Expr) -> None:
    """O(1) need not equal O(1), nor `a ± b` itself, so neither can be an atom."""
    if not expr or (expr.kind == "sign" and expr.text in _FUNCTION_OF_NOTHING):
        raise Meaningless("a side is missing, or is not a number", expr)
    for inner in walk(expr):
        if inner.kind == "indefinite":
            raise Meaningless(inner.text, inner)
        if heads.is_order_term(inner):
            raise Meaningless("asymptotic notation hides a constant", inner)
        if inner.is_sign("±") or (inner.kind == "unread" and "±" in inner.text):
            raise Meaningless("± stands for two terms", inner)
        if inner.kind == "word" and inner.text in (r"\pmod", r"\mod"):
            raise Meaningless("modular arithmetic is not in the notation", inner)
        if inner.kind == "ambiguous" and inner.text == "dots" and inner.args[-1].is_sign("…"):
            if len(inner.args) <= 3 or any(scripts(t)[0].kind == "call" for t in inner.args[:1]):
                raise Meaningless("the dots hide the rest of the side", inner)
