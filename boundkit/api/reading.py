"""Reading text as a claim about objects, once the reader of real numbers has refused it."""

from __future__ import annotations

from boundkit import notation
from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import ZERO
from boundkit.objects.binding import bind
from boundkit.objects.lemmas import as_sequent, from_kernel, instantiated
from boundkit.objects.nodes import Node, Sequent, Symbol, everything, subterms
from boundkit.objects.sorts import REAL


def is_scalar(condition: str, definitions: notation.Definitions | None) -> bool:
    """Whether the text is a condition on real numbers alone."""
    try:
        notation.parse_conditions(condition, definitions=definitions)
    except InputError:
        return False
    return True


def real_letters(sequent: Sequent) -> dict[str, Node]:
    """By name, the real variables and dimensions that a condition on real numbers can speak of."""
    terms = list(subterms(*sequent.conclusions, *sequent.hypotheses))
    sizes = [size for t in terms for size in t.sort.sizes if size is not None]
    free = [t for t in terms if t.is_variable and t.symbol in sequent.free]
    return {
        t.symbol.name: t for t in (*subterms(*sizes), *free) if t.is_variable and t.sort == REAL
    }


def _value_of(definition: notation.Definition, letters: dict[str, Node], done: int = 0) -> Node:
    if done == len(definition.parameters):
        return from_kernel(definition.body, letters)
    name = definition.parameters[done]
    return bind(
        "mapping", everything(REAL), lambda x: _value_of(definition, letters | {name: x}, done + 1)
    )


def with_values(sequent: Sequent, values: dict[Symbol, Node]) -> Sequent:
    parts = (sequent.conclusions, sequent.hypotheses)
    return Sequent(*(tuple(instantiated(t, values) for t in part) for part in parts))


def require_constant(sequent: Sequent, name: str) -> None:
    if Symbol(name) not in sequent.free:
        raise InputError(f"the constant {name} does not occur in the claim as a real number")


def with_scalars(
    sequent: Sequent, conditions: notation.Conditions, definitions: notation.Definitions
) -> Sequent:
    """The claim with the `let` definitions of real numbers put in, and with more conditions."""
    letters = real_letters(sequent)
    values = {
        symbol: _value_of(definition, letters)
        for symbol in sequent.free
        if (definition := definitions.get(symbol.name))
        and symbol == Symbol(symbol.name, REAL, (REAL,) * len(definition.parameters))
    }
    if values:
        sequent = with_values(sequent, values)
    others = {symbol.name for symbol in sequent.free} - letters.keys() - {s.name for s in values}
    stated = Claim(Chain((ZERO, ZERO), ("=",)), *conditions)
    if clash := sorted(others.intersection(stated.variables) - real_letters(sequent).keys()):
        raise InputError(f"a condition takes {clash[0]} for a real number, and the claim does not")
    more = as_sequent(stated, letters).hypotheses
    return Sequent(sequent.conclusions, tuple(dict.fromkeys([*sequent.hypotheses, *more])))
