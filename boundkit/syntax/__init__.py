"""Text to terms and back. `boundkit.syntax.bridge` does the same for SymPy."""

from boundkit.syntax.definitions import Definition, Definitions
from boundkit.syntax.grammar.sentences import Conditions
from boundkit.syntax.latex import latex
from boundkit.syntax.reader import parse, parse_conditions, parse_definition, parse_term

__all__ = [
    "Conditions",
    "Definition",
    "Definitions",
    "latex",
    "parse",
    "parse_conditions",
    "parse_definition",
    "parse_term",
]
