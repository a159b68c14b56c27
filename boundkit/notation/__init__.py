"""Text to terms and back. `boundkit.notation.bridge` does the same for SymPy."""

from boundkit.notation.definitions import Definition, Definitions
from boundkit.notation.open_sums import longer_sums
from boundkit.notation.reader import parse, parse_conditions, parse_definition, parse_term
from boundkit.notation.scalars.conditions import Conditions
from boundkit.notation.sequents import parse_sequent, sequent_instead

__all__ = [
    "Conditions",
    "Definition",
    "Definitions",
    "longer_sums",
    "parse",
    "parse_conditions",
    "parse_definition",
    "parse_sequent",
    "parse_term",
    "sequent_instead",
]
