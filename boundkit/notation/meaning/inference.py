"""The sorts that letters must have, to stand where they do: in a norm, or beside a vector."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from boundkit.notation.expr import Expr, items, scripts, unbracketed, unraised, walk
from boundkit.notation.meaning.declarations import Declarations
from boundkit.notation.meaning.kinds import Kinds
from boundkit.notation.meaning.scripted_letters import is_bold, is_capital
from boundkit.notation.meaning.vocabulary import (
    ARRAYS,
    EQUALITIES,
    ORDER,
    SEMIDEFINITE_ORDER,
    Vocabulary,
    arguments,
    array_kind,
    complemented,
    factors_of,
    space,
    summands,
)
from boundkit.notation.tree import heads
from boundkit.objects.sorts import Kind

_OF_A_MATRIX = ("lambda_max", "lambda_min", "sigma_max")
_PASSES = 3  # a sort passes from letter to letter through this many equations


def learn(vocabulary: Vocabulary, statements: Sequence[Expr], declarations: Iterable[Expr]) -> None:
    """Settle the sorts, from what is declared and then from all that is written."""
    declared, inference = Declarations(vocabulary), _Inference(vocabulary)
    for declaration in declarations:
        declared.declare(declaration)
    stages = declared.share_sizes, declared.mark_entries, inference.mark_reals, inference.mark_forms
    for stage in stages:
        for statement in statements:
            stage(statement)
    for _ in range(_PASSES):
        before = dict(vocabulary.kinds)
        for statement in statements:
            inference.statement(statement)
        if vocabulary.kinds == before:
            break


class _Inference(Kinds):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self.numbers: set[str] = set()  # the keys that stand beside what is evidently a number

    def settle(self, key: str, kind: Kind) -> None:
        """Give a letter this sort, unless it is declared, or is already known to be no real."""
        kinds = self.vocabulary.kinds
        if key in self.vocabulary.declared or key in self.numbers:
            return
        if kinds.get(key, "real") == "real":
            kinds[key] = kind

    def mark_reals(self, statement: Expr) -> None:
        """Mark the letters that stand where only a number can, as in a denominator or an order."""
        for expr in walk(statement):
            places: Sequence[Expr] = ()
            if expr.kind == "frac" or (expr.kind == "operation" and expr.text == "div"):
                places = expr.args[1:]
            elif expr.kind == "operation" and expr.text in ("add", "sub"):
                if any(term.kind == "number" and term.text != "0" for term in expr.args):
                    places = [t for t in expr.args if _may_be_an_entry(self.vocabulary.key(t))]
            elif expr.kind in ("root", "binom"):
                places = expr.args
            elif expr.kind == "chain" and expr.args[1].text in ORDER:
                places = [member for side in expr.args[::2] for member in items(side)]
            elif expr.kind == "script" and heads.big_operator(expr) in ("sum", "product"):
                _, below, above = expr.args
                starts = below.kind == "chain" and below.args[1].text == "="
                places = [above, *(below.args[:3:2] if starts else ())]
            elif expr.kind == "big" and len(expr.args) == 3 and scripts(expr.args[0])[2]:
                places = [*expr.args[0].args[1:], expr.args[2]]  # an integral between two limits
            elif expr.kind == "call" and heads.elementary(expr.args[0]):
                places = [e for e in arguments(expr) if not any(map(is_capital, e.letters))]
            for place in places:
                self._real(place)
            self._beside_a_number(expr)

    def mark_forms(self, statement: Expr) -> None:
        """The A of x^T A y is a matrix, though x^T A alone might be an inner product."""
        for expr in walk(statement):
            factors = factors_of(expr) if expr.kind == "operation" and expr.text == "mul" else ()
            for row, middle, column in zip(factors, factors[1:], factors[2:], strict=False):
                if self.transposed(row) and self.kind(column) != "real":
                    if (key := self.vocabulary.key(column)) and not is_capital(key):
                        self._capital_is_matrix(middle)

    def _beside_a_number(self, expr: Expr) -> None:
        """What is added to a norm, or compared with one, is real whatever else may suggest."""
        if expr.kind == "chain" and all(s.text in (*ORDER, "=") for s in expr.args[1::2]):
            terms = [term for side in expr.args[::2] for term in summands(side)]
        elif expr.kind == "bracket":
            terms = summands(expr.args[0])
        else:
            return
        if not any(map(_is_evidently_real, terms)):
            return
        for key in filter(None, map(self.vocabulary.key, terms)):
            if key not in self.vocabulary.declared and not is_bold(key.removesuffix("()")):
                self.vocabulary.kinds[key] = "real"
                self.numbers.add(key)

    def _real(self, expr: Expr) -> None:
        """Record what follows if the term is a number."""
        expr = unbracketed(expr)
        if key := self.vocabulary.key(expr):
            if not is_bold(key) or _may_be_an_entry(key):
                self.vocabulary.kinds.setdefault(key, "real")
        elif expr.kind == "script" and expr.args[2].kind == "number":
            self._real(unraised(expr))
        elif expr.kind == "operation" and expr.text in ("add", "sub", "neg", "div"):
            for operand in expr.args:
                self._real(operand)
        elif expr.kind == "big" and heads.big_operator(expr.args[0]) in ("sum", "integral"):
            self._real(expr.args[1])
        elif expr.kind == "operation" and expr.text == "mul":
            factors = factors_of(expr)
            if not any(self.transposed(f) or self.kind(f) in ARRAYS for f in factors):
                for factor in factors:
                    self._real(factor)

    def demand(self, expr: Expr, kind: Kind | None) -> None:
        """Record what follows if the term has that sort. `None` is a vector or a matrix."""
        expr = unbracketed(expr)
        if key := self.vocabulary.key(expr):
            known = self.vocabulary.known(key)
            if kind is not None or known not in ARRAYS:
                self.settle(key, kind or array_kind(key))
            elif known is not None:
                self.settle(key, known)
        elif inner := self.transposed(expr, before_factor=True):
            self.demand(inner, kind)
        elif expr.kind == "script" and expr.args[2]:
            if kind != "vector":
                self.demand(unraised(expr), "matrix")
        elif expr.kind == "frac" or expr.text in ("div", "neg", "reach"):
            self.demand(expr.args[0], kind)
        elif expr.kind == "operation" and expr.text in ("add", "sub"):
            known = self.kind(expr)
            for operand in expr.args:
                self.demand(operand, kind or (known if known in ARRAYS else None))
        elif expr.kind == "operation" and expr.text in ("mul", "dot"):
            self._demand_of_product(factors_of(expr) if expr.text == "mul" else expr.args, kind)
        elif expr.kind == "big" and heads.big_operator(expr.args[0]) in ("sum", "integral"):
            self.demand(expr.args[1], kind)
        elif expr.kind == "call" and heads.operator(*expr.args) == "expectation":
            self.demand(arguments(expr)[0], kind)

    def _demand_of_product(self, factors: Sequence[Expr], kind: Kind | None) -> None:
        """Numbers are written first, so the last factor has the sort; capitals may be matrices."""
        kinds = [self.kind(factor) for factor in factors]
        open_ = [f for f, known in zip(factors, kinds, strict=True) if known != "real"]
        lacks_a_vector = kind == "vector" and "vector" not in kinds
        if self._kind_of_product(factors) not in ARRAYS or lacks_a_vector:
            candidates = open_ or [f for f in factors if f.letters]
            if candidates:
                self.demand(candidates[-1], kind)
        for factor in open_[:-1]:
            self._capital_is_matrix(factor)
        for factor in open_:
            if self.kind(factor) in ARRAYS:
                self.demand(factor, self.kind(factor))

    def _capital_is_matrix(self, factor: Expr) -> None:
        base = scripts(factor)[0]
        head = base.args[0] if base.kind == "call" else factor
        if self.kind(factor) is None and is_capital(heads.spelled(head)):
            self.demand(factor, "matrix")

    def statement(self, statement: Expr) -> None:
        """Record what each part of the statement demands of its letters, innermost first."""
        nodes = list(walk(statement))
        products = (e for e in nodes if e.kind == "operation" and e.text == "mul")
        partial = {id(e.args[0]) for e in products if e.args[0].text == "mul"}  # x^T A in x^T A y
        for expr in (e for e in reversed(nodes) if id(e) not in partial):
            if expr.kind == "chain":
                self._chain(expr)
            elif expr.kind == "bracket" and expr.text == "‖ ‖":
                self.demand(expr.args[0], None)
            elif expr.kind == "bracket" and expr.text == "⟨ ⟩" and len(items(expr.args[0])) == 2:
                matrices = "matrix" in map(self.kind, items(expr.args[0]))
                for member in items(expr.args[0]):
                    self.demand(member, "matrix" if matrices else "vector")
            elif expr.kind == "script" and heads.is_transpose_mark(expr.args[2]):
                self.demand(self.transposed(expr), None)
            elif expr.kind == "call":
                self._call(expr)
            elif expr.kind == "operation":
                self._operation(expr)
            elif expr.kind == "loose" and expr.args[1].text in "∪∩∖":
                self._sets(expr.args[::2])
            elif expr.kind == "quality" and expr.text in ("minimiser", "maximiser"):
                self._optimiser(*expr.args[:2])

    def _sets(self, exprs: Iterable[Expr]) -> None:
        for key in filter(None, (self.vocabulary.key(e) for e in exprs if e.kind != "call")):
            self.vocabulary.kinds.setdefault(key, "set")

    def _optimiser(self, point: Expr, function: Expr) -> None:
        domain = f"{self.vocabulary.key(function)}()#0"
        kind, key = self.vocabulary.known(domain), self.vocabulary.key(point)
        if kind in ARRAYS and key:
            self.demand(point, kind)
            self.vocabulary.sizes.setdefault(key, self.vocabulary.dimensions(domain))

    def _chain(self, chain: Expr) -> None:
        for left, sign, right in zip(
            chain.args[::2], chain.args[1::2], chain.args[2::2], strict=False
        ):
            sides = [*items(left), *items(right)]
            if sign.text in SEMIDEFINITE_ORDER:
                for side in sides:
                    self.demand(side, "matrix")
            elif sign.text in EQUALITIES:
                self._alike(sides)
            elif sign.text == "∈":
                self._membership(left, right)
                self._sets([right] if space(right) is None else [])
            elif sign.text == "⊆":
                self._sets(side for side in sides if space(side) is None)

    def _membership(self, members: Expr, target: Expr) -> None:
        found = space(target)
        key = self.vocabulary.key(target)
        kind = found[0] if found else self.vocabulary.known(f"{key}#0")
        for member in items(members):
            if kind in ARRAYS and member.kind != "bracket":
                self.demand(member, kind)
                if found and (own := self.vocabulary.key(member)):
                    self.vocabulary.sizes.setdefault(own, found[1])
            elif kind == "real":
                self._real(member)

    def _alike(self, terms: Sequence[Expr]) -> None:
        """Terms that are added or equated have one sort."""
        kinds = [self.kind(term) for term in terms]
        if "set" in kinds and "real" in kinds:  # only an earlier text had it for a set
            for term in terms:
                self._real(term)
        if kind := next((kind for kind in kinds if kind in ARRAYS), None):
            for term in terms:
                self.demand(term, kind)

    def _operation(self, expr: Expr) -> None:
        if expr.text in ("add", "sub"):
            self._alike(expr.args)
        elif expr.text == "mul":
            self._product(factors_of(expr))

    def _product(self, factors: Sequence[Expr]) -> None:
        """After a transposed vector come matrices, and then a vector."""
        for place, factor in enumerate(factors):
            later = [f for f in factors[place + 1 :] if f.letters]
            inner = self.transposed(factor, before_factor=bool(later))
            if inner:
                self.demand(inner, None)
            if later and (inner or self.kind(factor) == "matrix"):
                open_ = [f for f in later if self.kind(f) != "real"]
                row = inner and self.kind(inner) == "vector"
                if row and not any(self.kind(f) == "vector" for f in later):
                    self._demand_of_product(open_ or later[:1], "vector")
                elif open_:
                    self._capital_is_matrix(open_[0])
                    if not row and self.kind(open_[0]) is None:
                        self.demand(open_[0], None)

    def _call(self, call: Expr) -> None:
        head, argument = call.args
        operator = heads.operator(head, argument)
        if operator in ("trace", "det") or heads.stem(head) in _OF_A_MATRIX:
            self.demand(arguments(call)[0], "matrix")
        elif operator == "gradient" and argument.kind == "call" and len(arguments(argument)) == 1:
            self.demand(arguments(argument)[0], "vector")
        elif operator == "probability":
            for event in arguments(call):
                self._event(event)
        elif key := self.vocabulary.key(call):
            for place, given in enumerate(arguments(call)):
                expected = self.vocabulary.known(f"{key}#{place}")
                if (kind := self.kind(given)) in ARRAYS and kind is not None:
                    self.settle(f"{key}#{place}", kind)
                elif expected in ARRAYS and kind is None:
                    self.demand(given, expected)

    def _event(self, event: Expr) -> None:
        event = unbracketed(event)
        if event.kind == "loose":
            for part in event.args[::2]:
                self._event(part)
        elif event.kind == "big":
            self._event(event.args[1])
        elif complement := complemented(event):
            self._event(complement)
        elif key := self.vocabulary.key(event):
            self.vocabulary.kinds[key] = "truth"
            self.vocabulary.random.add(key)


def _may_be_an_entry(key: str | None) -> bool:
    """Some authors keep a vector's bold face or arrow for its entries."""
    if key is None or not key.endswith(("_", "()")):
        return False
    return is_bold(key.removesuffix("()")) and not is_capital(key)


def _is_evidently_real(term: Expr) -> bool:
    """A norm, an inner product, an absolute value, or one of these scaled by plain numbers.

    A numeral is not: x >= 0 and x <= 1 are also said of vectors, and A + 1 of matrices.
    """
    factors = [scripts(factor)[0] for factor in factors_of(term)]
    last = factors[-1]
    if last.kind == "frac":
        return len(factors) == 1 and _is_evidently_real(last.args[0])
    is_size = last.kind == "bracket" and last.text in ("‖ ‖", "⟨ ⟩", "| |")
    return is_size and all(_is_evidently_real(f) or _is_numeral(f) for f in factors[:-1])


def _is_numeral(factor: Expr) -> bool:
    return factor.kind == "number" or (factor.kind == "frac" and len(factor.args[0].letters) <= 1)
