"""Claims, terms, conditions and definitions from text in any usual spelling."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from typing import TypeVar

from boundkit.errors import InputError
from boundkit.kernel.claims import Claim
from boundkit.kernel.terms import Term
from boundkit.notation.definitions import Definition, Definitions, define
from boundkit.notation.functions import PLAIN_FUNCTIONS
from boundkit.notation.infinity import finite
from boundkit.notation.lexer import tokenize
from boundkit.notation.lexer.letters import refuse_hidden_products
from boundkit.notation.scalars.conditions import Conditions
from boundkit.notation.scalars.reader import TermReader
from boundkit.notation.scalars.sentences import read_claim, read_conditions

T = TypeVar("T")


def parse(
    text: str, *, definitions: Definitions | None = None, constant: str | None = None
) -> Claim:
    r"""Read a claim. With a `constant` such as "C", `A <~ B` is read as `A <= C*B for C > 0`.

    >>> print(parse(r"\ln(1+x) \geq \tfrac{3x}{4} \quad \forall x \in (0,1]"))
    log(1 + x) >= 3*x/4 for 0 < x <= 1
    >>> parse("1/2x <= 1")
    Traceback (most recent call last):
    boundkit.errors.InputError: 1/2x can be 1/2*x or 1/(2*x); write the one that you mean
      1/2x <= 1
      ^^^^
    """
    if constant is not None and parse_term(constant).name != constant:
        raise InputError(f"{constant!r} cannot name a constant")
    return _read(text, definitions, lambda reader: read_claim(reader, constant))


def parse_term(text: str, *, definitions: Definitions | None = None) -> Term:
    """Read an expression.

    >>> parse_term("2√(x² + 1)")
    2*sqrt(x^2 + 1)
    """
    return _read(text, definitions, lambda reader: finite(reader.finished(_last_term(reader))))


def parse_conditions(text: str, *, definitions: Definitions | None = None) -> Conditions:
    """Read what may follow `for` in a claim.

    >>> chains, integers = parse_conditions("p in (0, 1) and n is a positive integer")
    >>> [str(chain) for chain in chains], integers
    (['0 < p < 1', 'n > 0'], ('n',))
    """
    return _read(text, definitions, read_conditions)


def parse_definition(text: str, *, definitions: Definitions | None = None) -> Definition:
    """Read what follows `let`: a constant, or a function with its parameters.

    >>> h = parse_definition("h(u) = (1+u) log(1+u) - u")
    >>> parse_term("h(2t)", definitions={"h": h})
    (1 + 2*t)*log(1 + 2*t) - 2*t
    """
    head = (
        re.split(r"=|\\coloneq|\\triangleq|≔|≜", text, maxsplit=1)[0]
        if isinstance(text, str)
        else ""
    )
    return _read(text, definitions, _definition, re.findall(r"(?<![\\\w])[A-Za-z]\w*", head))


def _read(
    text: str,
    definitions: Definitions | None,
    rule: Callable[[TermReader], T],
    names: Collection[str] = (),
) -> T:
    if not isinstance(text, str):
        raise InputError(f"expected text, not {type(text).__name__}")
    definitions = definitions or {}
    known = {*definitions, *names}
    source, tokens = tokenize(text, known)
    reader = TermReader(source, tokens, definitions)
    with reader.placing_errors():
        result = rule(reader)
    if source.plain and any(len(t.text) > 1 for t in tokens if t.kind == "name"):
        try:
            refuse_hidden_products(source, tokens, known)
        except InputError:
            # What boundkit itself prints always reads back, whatever its variables are called.
            if str(result) != text:
                raise
    return result


def _last_term(reader: TermReader) -> Term:
    term = reader.term()
    reader.take(".")
    reader.expect("end", "an operator")
    return term


def _definition(reader: TermReader) -> Definition:
    names = [reader.take("function") or reader.expect("name", "the name to define")]
    if reader.take("("):
        names.append(reader.expect("name", "a parameter"))
        while reader.take(",", ";", "‖"):
            names.append(reader.expect("name", "a parameter"))
        reader.expect(")", "a comma or a closing bracket")
    name, *parameters = (token.text for token in names)
    for position, token in enumerate(names):
        if token.text in ("e", "pi", "oo") or (
            parameters and not position and name in PLAIN_FUNCTIONS
        ):
            raise reader.error(f"{token.text} already has a meaning; choose another name", token)
        if token.text in parameters[: max(position - 1, 0)]:
            raise reader.error(f"the parameter {token.text} is listed twice", token)
    if reader.peek().text not in ("=", ":="):
        raise reader.unexpected("= and the definition")
    reader.advance()
    definition = define(name, parameters, finite(_last_term(reader)), reader.definitions)
    if name in definition.body.free and name not in parameters:
        raise reader.error(f"{name} is defined by itself", names[0])
    return definition
