"""A link's premises, and the pool of statements from which they are chosen."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from boundkit.kernel.terms import ARITY
from boundkit.notation.expr import Expr
from boundkit.notation.meaning.reading import Reading
from boundkit.objects.binding import renamed
from boundkit.objects.nodes import RELATIONS, Node
from boundkit.objects.sorts import Kind
from boundkit.paper.assertions import Assertion
from boundkit.paper.definitions import written_out
from boundkit.paper.scope import Scope

_TOTALS = frozenset(["sum", "product", "integral"])
_TRANSPARENT = frozenset([*ARITY, *RELATIONS, "number", "and", "implies"]) - _TOTALS


@dataclass(frozen=True, eq=False)
class Premise:
    truth: Node
    fact: Assertion
    near: bool  # it is cited, or stands in the same proof or passage
    unchecked: bool = False  # some of its conditions could not be read, and were taken to hold
    through: tuple[Assertion, ...] = ()  # the later links of its chain that it is joined with


@dataclass
class PremisePool:
    """What a link's premises are chosen from."""

    scope: Scope
    reading: Reading
    assumed: Sequence[Assertion]
    first_near: int = 0  # the order of the first fact of this passage
    barred: Collection[Expr] = ()  # the conclusions of the theorem that is being proved
    given: Collection[Assertion] = ()  # and its hypotheses
    proof_start: int = 0  # the order of the last fact before that proof
    _truths: dict[Expr, Node | None] = field(default_factory=dict)
    _narrowed: dict[frozenset[tuple[str, Kind]], tuple[Reading, dict[Expr, Node | None]]] = field(
        default_factory=dict
    )

    def with_kinds(self, kinds: Mapping[str, Kind]) -> PremisePool:
        """For a link whose letters are not what the rest of the passage makes them."""
        if (key := frozenset(kinds.items())) not in self._narrowed:
            vocabulary = self.reading.vocabulary
            self._narrowed[key] = (
                Reading(replace(vocabulary, kinds={**vocabulary.kinds, **kinds})),
                {},
            )
        reading, truths = self._narrowed[key]
        return replace(self, reading=reading, _truths=truths)

    def truth(self, expr: Expr) -> Node | None:
        if expr not in self._truths:
            try:
                self._truths[expr] = written_out(self.reading.truth(expr))
            except Exception:  # whatever the cause, a premise that is not read is only left out
                self._truths[expr] = None
        return self._truths[expr]


def quantities(truth: Node) -> frozenset[Node]:
    """The terms that its arithmetic treats as unknowns: letters, f(x), norms, sums."""
    found, pending = set(), [truth]
    while pending:
        term = pending.pop()
        if term.op in _TRANSPARENT:
            pending += term.args
        else:
            found.add(renamed(term))
            if term.op in ("forall", "expectation", "norm", "sum", "inner"):
                pending.append(term.args[0])
    return frozenset(found)
