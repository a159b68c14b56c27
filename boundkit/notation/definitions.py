"""`let` definitions, which are expanded as a claim is read and never capture a variable."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from boundkit.kernel.terms import Term, substitute, var
from boundkit.notation.sizes import checked

# A letter that no name read from text can contain.
_HIDDEN = "ʘ"


@dataclass(frozen=True)
class Definition:
    """`name(parameters) = body`, or a constant. Earlier definitions are expanded in the body."""

    name: str
    parameters: tuple[str, ...]
    body: Term

    def __str__(self) -> str:
        head = f"{self.name}({', '.join(self.parameters)})" if self.parameters else self.name
        return f"{head} = {self.body}"

    def call(self, arguments: Sequence[Term]) -> Term:
        """The body at `arguments`. Its other variables are hidden from binders until `expand`."""
        values = {name: var(_HIDDEN + name) for name in self.body.free}
        values.update(zip(self.parameters, arguments, strict=True))
        return checked(substitute(self.body, values))


Definitions: TypeAlias = Mapping[str, Definition]


def expand(term: Term, definitions: Definitions) -> Term:
    """Put in the constants that no binder shadows, and reveal the variables hidden by `call`."""
    return checked(substitute(checked(term), _meanings(term.free, definitions)))


def revealed(term: Term) -> Term:
    """A term in the middle of being read, fit for a message."""
    return expand(term, {})


def define(name: str, parameters: Sequence[str], body: Term, earlier: Definitions) -> Definition:
    """A definition from a body as it was parsed. A parameter that would capture is renamed."""
    values = _meanings(body.free.difference(parameters), earlier)
    incoming = set().union(*(value.free for value in values.values()))
    taken = incoming | body.free | set(parameters)
    for parameter in incoming.intersection(parameters):
        renamed = parameter
        while renamed in taken:
            renamed += "_"
        taken.add(renamed)
        values[parameter] = var(renamed)
    names = tuple(values[p].name if p in values else p for p in parameters)
    return Definition(name, names, checked(substitute(checked(body), values)))


def _meanings(names: frozenset[str], definitions: Definitions) -> dict[str, Term]:
    values = {}
    for name in names:
        if name.startswith(_HIDDEN):
            values[name] = var(name.removeprefix(_HIDDEN))
        elif name in definitions and not definitions[name].parameters:
            values[name] = definitions[name].body
    return values
