"""A size that is not stated is whatever makes the claim's terms fit, and a proof may take no more.

Sorts alone let such a size be d in one place and m in the next. So sizes are inferred by
unification, first in the claim and then in its proof, which must tie no two that the claim leaves
apart. A zero, an I and a bound variable take their sizes anew wherever they stand.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence

from boundkit.kernel.errors import require
from boundkit.kernel.work import spend
from boundkit.objects.nodes import Node, Sequent, Symbol
from boundkit.objects.premises import sizes_of
from boundkit.objects.sorts import BINDER_RULES, Sort

Sizes = Sequence[Hashable]  # in the order of `sizes_of`: each a stated size, or an unknown
TERM_WORK = 3
_SQUARE = (
    *("identity", "inverse", "trace", "det", "lambda_max", "lambda_min"),
    *("semidefinite", "definite", "invertible"),
)
# All the arguments of these that have sizes have the same ones.
_ALIKE = frozenset(
    (
        *("add", "sub", "inner", "=", "!=", "in", "subset", "finite_set", "rows", "projection"),
        *("gradient", "big_o", "little_o", "big_omega", "big_theta"),
    )
)


def _named(sort: Sort, name: Hashable) -> Sizes:
    return [size or (name, place) for place, size in enumerate(sizes_of(sort))]


class _Unifier:
    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}
        self._done: set[Node] = set()
        self.met: set[Hashable] = set()  # the sizes of free symbols
        self.fixed: frozenset[Symbol] = frozenset()  # these, and then all bound ones, share a size

    def root(self, size: Hashable) -> Hashable:
        """A stated size, if it is tied to one."""
        while size in self._parents:
            size = self._parents[size]
        return size

    def _tie(self, first: Sizes, second: Sizes, *, if_open: bool = False) -> None:
        for pair in zip(first, second, strict=True):
            a, b = sorted(map(self.root, pair), key=lambda size: isinstance(size, Node))
            if a != b and not (if_open and isinstance(a, Node)):
                require(not isinstance(a, Node), "two different sizes are taken to agree")
                self._parents[a] = b

    def _of_variable(self, sort: Sort) -> Sizes:
        shared = [size or "bound" for size in sizes_of(sort)]
        return shared if self.fixed else _named(sort, object())

    def _of_symbol(self, symbol: Symbol, args: Sequence[Sizes]) -> Sizes:
        if symbol in self.fixed:
            return self._of_variable(symbol.sort)
        for place, (sort, given) in enumerate(zip(symbol.arguments, args, strict=True)):
            # A function whose argument has no stated size may be taken at two that have.
            self._tie(_named(sort, (symbol, place)), given, if_open=None in sizes_of(sort))
        own = _named(symbol.sort, symbol)
        self.met.update(own)
        return own

    def sizes(self, term: Node, scope: Mapping[Symbol, Sizes]) -> Sizes:
        """Those of the term, once all that makes it well formed has been tied."""
        spend(TERM_WORK)
        if term.is_variable and term.symbol in scope:
            return scope[term.symbol]
        result = _named(term.sort, object())
        if not result and not any(scope.get(symbol) for symbol in term.free):
            if term in self._done:
                return result
            self._done.add(term)
        self._tie(result, self._inferred(term, scope, result))
        return result

    def _inferred(self, term: Node, scope: Mapping[Symbol, Sizes], result: Sizes) -> Sizes:
        op = term.op
        if op in BINDER_RULES:
            body, bound, domain = term.args
            own = self._of_variable(bound.sort)
            self._tie(own, self.sizes(domain, scope))
            inside = self.sizes(body, {**scope, bound.symbol: own})
            return [*own, *inside] if op in ("mapping", "such_that") else inside
        args = [self.sizes(arg, scope) for arg in term.args]
        if op == "symbol":
            return self._of_symbol(term.symbol, args)
        first, *others = [sizes for sizes in args if sizes] or [result]
        if op in _ALIKE:
            for other in others:
                self._tie(first, other)
        if op in _SQUARE:
            self._tie(first[:1], first[1:])
        if op == "mul" and others:
            self._tie(first[1:], others[0][:1])
            return [first[0], *others[0][1:]]
        if op in ("outer", "rows"):
            return [*first, *others[0]] if op == "outer" else [result[0], *first]
        if op == "transpose":
            return first[::-1]
        return first if result else result

    def fit(self, terms: Iterable[Node]) -> None:
        self._done.clear()
        for term in terms:
            self.sizes(term, {})


def require_fitting_sizes(
    sequent: Sequent, proof: Sequence[Node], generalised: Iterable[Node]
) -> None:
    """That the terms of a proof fit wherever those of the claim do.

    What is shown of a `generalised` variable may rest on its size. So if that is not stated, it is
    the size of every bound variable of the proof that states none.
    """
    unifier = _Unifier()
    unifier.fit((*sequent.conclusions, *sequent.hypotheses))
    apart = {unifier.root(size) for size in unifier.met}
    unifier.fixed = frozenset(x.symbol for x in generalised if None in sizes_of(x.sort))
    unifier.fixed -= sequent.free
    unifier.fit(proof)
    roots = {unifier.root(size) for size in apart}
    stated = [{size for size in sizes if isinstance(size, Node)} for sizes in (apart, roots)]
    unchanged = len(roots) == len(apart) and stated[0] == stated[1]
    require(unchanged, "the proof takes sizes to agree that the claim leaves apart")
