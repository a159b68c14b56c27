"""What the letters of a stretch of text are: their sorts, and which of them are random.

A letter is a real number only if nothing says otherwise. Declarations speak first, then the
places that a letter takes: inside a norm, before a transpose's mark, beside a known vector.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from boundkit.notation.expr import EMPTY, Expr, items, name_of, scripts, unbracketed, walk
from boundkit.notation.meaning.letters import Letter, is_bold, is_capital, letter, relatives
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.tree import heads
from boundkit.objects.sorts import Kind

ARRAYS = ("vector", "matrix")
ORDER = ("<", "<=", ">", ">=")
SEMIDEFINITE_ORDER = ("⪯", "⪰", "≺", "≻")
EQUALITIES = ("=", ":=", "=:", "!=", "≡")
RANDOM_QUALITIES = (
    *("random", "event", "independent", "independent_entries", "iid", "pairwise"),
    *("independent_of", "uncorrelated", "mean", "variance", "rademacher", "information"),
)
_MATRIX_QUALITIES = (
    *("symmetric", "semidefinite", "definite", "invertible", "orthogonal", "skew", "idempotent"),
)
_DECLARED_KINDS: dict[str, Kind] = {"event": "truth", "vector": "vector", "matrix": "matrix"}
_DECLARED_KINDS |= {"set": "set", "complex": "point", "information": "point"}
_NUMBER_SETS = ("R_bb", "N_bb", "Z_bb", "Q_bb")
_PASSES = 3  # a sort passes from letter to letter through this many equations


@dataclass
class Vocabulary:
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
    limits: dict[str, Expr] = field(default_factory=dict)  # the one end to which an index runs
    integrated: set[str] = field(default_factory=set)  # the variables of integrals
    measures: set[str] = field(default_factory=set)  # the μ of dμ
    moving: set[str] = field(default_factory=set)  # the x of ∇f(x)
    sole_measure: set[Expr] = field(default_factory=set)  # a subscript that every E and P has
    sole_dimension: tuple[Expr, ...] = ()  # that of every vector, if a claim names just one
    complex: bool = False
    log_base: int | None = None
    euclidean: bool = True  # a norm with no subscript is

    def letter(self, expr: Expr) -> Letter | None:
        return letter(expr, self.indexed_above)

    def key(self, expr: Expr) -> str | None:
        """Of a letter with its indices, or of a letter applied to arguments."""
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
            return self._inherited(key) if self._inherited(key) in ARRAYS else _array(key)
        for relative in relatives(key):
            kind = self.kinds.get(relative)
            component = key.endswith("_") and not relative.endswith("_")
            if kind in ARRAYS and (not component or kind == "matrix"):
                return kind
        return self._inherited(key)

    def _inherited(self, key: str) -> Kind | None:
        text = self.earlier
        while text is not None and key not in text.kinds:
            text = text.earlier
        return None if text is None else text.kinds[key]

    def dimensions(self, key: str) -> tuple[Expr, ...]:
        found = next((self.sizes[k] for k in (key, *relatives(key)) if k in self.sizes), ())
        return found or self.sole_dimension * (1 + (self.known(key) == "matrix"))

    def learn(self, statements: Sequence[Expr], declarations: Iterable[Expr]) -> None:
        """Settle the sorts, from what is declared and then from all that is written."""
        inference = Inference(self)
        for declaration in declarations:
            inference.declare(declaration)
        for statement in statements:
            inference.share_sizes(statement)
        for statement in statements:
            inference.mark_entries(statement)
        for statement in statements:
            inference.mark_reals(statement)
        for _ in range(_PASSES):
            before = dict(self.kinds)
            for statement in statements:
                inference.statement(statement)
            if self.kinds == before:
                break


def _array(key: str) -> Kind:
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


def _summands(expr: Expr) -> list[Expr]:
    if expr.kind == "operation" and expr.text in ("add", "sub", "neg"):
        return [term for operand in expr.args for term in _summands(operand)]
    return [expr]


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


class Inference:
    """Reads sorts off formulas, into a vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.numbers: set[str] = set()  # the keys that stand beside what is evidently a number

    def settle(self, key: str, kind: Kind, *, guess: bool = False) -> None:
        """That a letter is no real number outweighs a sign that it is one, but no declaration."""
        kinds = self.vocabulary.kinds
        if key in self.vocabulary.declared or key in self.numbers:
            return
        if key not in kinds or (kinds[key] == "real" and not guess):
            kinds[key] = kind

    def declare(self, declaration: Expr) -> None:
        vocabulary = self.vocabulary
        if declaration.kind == "quality":
            for subject, _ in subjects(declaration.args[0]) or ():
                self._declare_quality(declaration.text, subject)
            if declaration.text == "independent_of":
                self._declare_quality("random", declaration.args[1])
        elif declaration.kind == "chain" and declaration.args[1].text == "∈":
            if found := space(declaration.args[2]):
                for subject, _ in subjects(declaration.args[0]) or ():
                    self._declare(vocabulary.key(subject), *found)
        elif declaration.kind == "chain" and declaration.args[1].text == "⊆":
            if (key := vocabulary.key(declaration.args[0])) and (
                found := space(declaration.args[2])
            ):
                self._declare(key, "set", ())
                self._declare(f"{key}#0", *found)
        elif declaration.kind == "chain" and [s.text for s in declaration.args[1::2]] == [":", "→"]:
            for subject, _ in subjects(declaration.args[0]) or ():
                self._declare_function(subject, declaration.args[2], declaration.args[4])

    def _declare(self, key: str | None, kind: Kind, sizes: tuple[Expr, ...]) -> None:
        if key is not None and (key not in self.vocabulary.declared or sizes):
            self.vocabulary.kinds[key] = kind
            self.vocabulary.declared.add(key)
            if sizes:
                self.vocabulary.sizes[key] = sizes

    def _declare_function(self, subject: Expr, domain: Expr, values: Expr) -> None:
        if (key := self.vocabulary.key(subject)) is None:
            return
        self.vocabulary.functions.add(key)
        self.vocabulary.domains[key] = domain
        if found := space(domain):
            self._declare(f"{key}()#0", *found)
        if found := space(values):
            self._declare(f"{key}()", *found)

    def _declare_quality(self, quality: str, subject: Expr) -> None:
        vocabulary = self.vocabulary
        if (key := vocabulary.key(subject)) is None:
            return
        if quality in RANDOM_QUALITIES:
            vocabulary.random.add(key)
        if quality == "constant":
            vocabulary.fixed.add(key)
        if quality in ("minimiser", "maximiser"):
            return
        if quality in ("function", "convex", "concave", "differentiable", "smooth", "lipschitz"):
            vocabulary.functions.add(key)
        if quality in _MATRIX_QUALITIES:
            self.settle(key, "matrix")
        if quality == "perpendicular":
            self.settle(key, "vector")
        if quality in _DECLARED_KINDS:
            self._declare(key, _DECLARED_KINDS[quality], ())
        elif quality in ("real", "integer") and key not in vocabulary.kinds:
            vocabulary.kinds[key] = "real"

    def share_sizes(self, statement: Expr) -> None:
        """In `r = w - Z g`, r has the sort and the size of w."""
        vocabulary = self.vocabulary
        if statement.kind != "chain" or statement.args[1].text not in EQUALITIES:
            return
        keys = [
            key
            for side in statement.args[::2]
            for term in _summands(side)
            if (key := vocabulary.key(term))
        ]
        sized = next((key for key in keys if key in vocabulary.sizes), None)
        for key in keys if sized and vocabulary.kinds.get(sized) in ARRAYS else ():
            if sized and key not in vocabulary.declared:
                self._declare(key, vocabulary.kinds[sized], vocabulary.sizes[sized])

    def mark_entries(self, statement: Expr) -> None:
        """x_i is an entry of the vector x if i runs up to x's dimension, and else unknown."""
        vocabulary = self.vocabulary
        for expr in walk(statement):
            found = vocabulary.letter(expr) if expr.kind == "script" else None
            if found is None or not found.below or found.above or found.key in vocabulary.declared:
                continue
            ends = tuple(vocabulary.limits.get(name_of(index) or "") for index in found.below)
            if (
                ends == vocabulary.sizes.get(found.name)
                and vocabulary.kinds.get(found.name) in ARRAYS
            ):
                vocabulary.entries.add(found.key)
                self._declare(found.key, "real", ())

    def mark_reals(self, statement: Expr) -> None:
        """Letters that stand where only a number can: in a denominator, an exponent or an order."""
        for expr in walk(statement):
            places: Sequence[Expr] = ()
            if expr.kind == "frac" or (expr.kind == "operation" and expr.text == "div"):
                places = expr.args[1:]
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

    def _beside_a_number(self, expr: Expr) -> None:
        """What is added to a norm, or compared with one, is real whatever else may suggest."""
        if expr.kind == "chain" and all(s.text in (*ORDER, "=") for s in expr.args[1::2]):
            terms = [term for side in expr.args[::2] for term in _summands(side)]
        elif expr.kind == "bracket":
            terms = _summands(expr.args[0])
        else:
            return
        if not any(map(_is_evidently_real, terms)):
            return
        for key in filter(None, map(self.vocabulary.key, terms)):
            if key not in self.vocabulary.declared and not is_bold(key.removesuffix("()")):
                self.vocabulary.kinds[key] = "real"
                self.numbers.add(key)

    def _real(self, expr: Expr) -> None:
        expr = unbracketed(expr)
        if key := self.vocabulary.key(expr):
            if not is_bold(key):
                self.vocabulary.kinds.setdefault(key, "real")
        elif expr.kind == "script" and expr.args[2].kind == "number":
            self._real(expr.with_args(*expr.args[:2], EMPTY) if expr.args[1] else expr.args[0])
        elif expr.kind == "operation" and expr.text in ("add", "sub", "neg", "div"):
            for operand in expr.args:
                self._real(operand)
        elif expr.kind == "big" and heads.big_operator(expr.args[0]) in ("sum", "integral"):
            self._real(expr.args[1])
        elif expr.kind == "operation" and expr.text == "mul":
            factors = factors_of(expr)
            if not any(
                self.transposed(factor) or self.kind(factor) in ARRAYS for factor in factors
            ):
                for factor in factors:
                    self._real(factor)

    def transposed(self, expr: Expr, *, before_factor: bool = False) -> Expr:
        """What is transposed, if the tree is a transpose; otherwise `EMPTY`."""
        base, below, above = scripts(expr)
        inner = expr.with_args(base, below, EMPTY) if below else base
        if heads.is_transpose_mark(above):
            return inner
        if above.kind == "letter" and above.text == "T":
            horizon = self.vocabulary.known("T") == "real"
            kind = self.kind(inner)
            if kind in ARRAYS or (before_factor and not horizon and kind != "real"):
                return inner
        return EMPTY

    def kind(self, expr: Expr) -> Kind | None:
        """The sort of a term, as far as it is known."""
        expr = unbracketed(expr)
        if key := self.vocabulary.key(expr):
            return self.vocabulary.known(key)
        if expr.kind == "bracket":
            return self.kind(expr.args[0]) if expr.text == "reach" else "real"
        if expr.kind == "environment" and expr.text in ("pmatrix", "bmatrix"):
            return "vector" if all(len(row.args) == 1 for row in expr.args) else "matrix"
        if expr.kind == "script":
            inner = expr.with_args(*expr.args[:2], EMPTY) if expr.args[2] else expr.args[0]
            return self.kind(inner if inner.kind != "script" or inner.args[1] else inner.args[0])
        if expr.kind == "big":
            linear = heads.big_operator(expr.args[0]) in ("sum", "integral", "product", "lim")
            return self.kind(expr.args[1]) if linear else None
        if expr.kind == "call":
            return self._kind_of_call(expr)
        if expr.kind in ("frac", "derivative") or expr.text in ("div", "neg"):
            return self.kind(expr.args[0])
        if expr.kind == "operation" and expr.text == "mul":
            return self._kind_of_product(factors_of(expr))
        if expr.kind in ("operation", "ambiguous", "unread", "loose"):
            kinds = [self.kind(operand) for operand in expr.args if operand.kind != "sign"]
            if expr.text == "dot" and kinds == ["vector", "vector"]:
                return "real"
            if expr.text == "dot" and "vector" in kinds:
                return "vector"
            return next(
                (kind for kind in ("matrix", "vector", "truth", "set") if kind in kinds),
                "real" if "real" in kinds and expr.text in ("add", "sub") else None,
            )
        return "real" if expr.kind in ("number", "root", "binom") and expr.text != "0" else None

    def _kind_of_call(self, call: Expr) -> Kind | None:
        head, argument = call.args
        operator = heads.operator(head, argument)
        if operator == "gradient":
            return "matrix" if scripts(head)[2] else "vector"
        if operator == "expectation":
            return self.kind(arguments(call)[0])
        if heads.elementary(head) in ("exp", "log", "sqrt") and self.kind(argument) == "matrix":
            return "matrix"
        return "real"

    def _kind_of_product(self, factors: Sequence[Expr]) -> Kind | None:
        shape, unknown = "", False  # of the product so far: "", "vector", "row" or "matrix"
        for factor in factors:
            kind = self.kind(factor)
            unknown |= kind is None
            if kind == "vector" and self.transposed(factor):
                shape = "matrix" if shape == "vector" else "row"
            elif kind == "vector":
                shape = "" if shape == "row" else "vector"
            elif kind == "matrix" and shape != "row":
                shape = "matrix"
        if shape:
            return "matrix" if shape == "matrix" else "vector"
        return None if unknown else "real"

    def demand(self, expr: Expr, kind: Kind | None) -> None:
        """Record what follows if the term has that sort. `None` is a vector or a matrix."""
        expr = unbracketed(expr)
        if key := self.vocabulary.key(expr):
            known = self.vocabulary.known(key)
            if kind is not None or known not in ARRAYS:
                self.settle(key, kind or _array(key))
            elif known is not None:
                self.settle(key, known)
        elif inner := self.transposed(expr, before_factor=True):
            self.demand(inner, kind)
        elif expr.kind == "script" and expr.args[2]:
            base = expr.with_args(*expr.args[:2], EMPTY) if expr.args[1] else expr.args[0]
            if kind != "vector":
                self.demand(base, "matrix")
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
        if self._kind_of_product(factors) not in ARRAYS or (
            kind == "vector" and "vector" not in kinds
        ):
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
        if (kind := self.vocabulary.known(domain)) in ARRAYS and (
            key := self.vocabulary.key(point)
        ):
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
        if operator in ("trace", "det") or heads.stem(head) in (
            "lambda_max",
            "lambda_min",
            "sigma_max",
        ):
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


def complemented(expr: Expr) -> Expr:
    """A, if the tree is A^c; otherwise `EMPTY`."""
    base, below, above = scripts(expr)
    if heads.spelled(above) in ("c", "C", "complement") and above.kind != "script":
        return expr.with_args(base, below, EMPTY) if below else base
    return EMPTY
