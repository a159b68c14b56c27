"""Which letters are random, where the text does not say.

To take a random letter for a constant would prove E[X^2] = E[X]^2, so a letter under an
expectation is random unless the text shows it to be fixed.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from boundkit.notation.expr import Expr, scripts, walk
from boundkit.notation.meaning.vocabulary import Vocabulary, arguments
from boundkit.notation.tree import heads

AVERAGES = ("expectation", "probability", "variance", "covariance")
_RANDOM_BY_CUSTOM = ("X", "Y", "Z", "xi")


def is_average(expr: Expr) -> bool:
    return expr.kind == "call" and heads.operator(*expr.args) in AVERAGES


def settle_randomness(
    vocabulary: Vocabulary, statements: Sequence[Expr], *, all_declared: bool
) -> None:
    """A letter is shown fixed if a statement about expectations has it outside all of them."""
    averages = [e for statement in statements for e in walk(statement) if is_average(e)]
    outside: set[str] = set()
    for statement in statements:
        own = [e for e in walk(statement) if is_average(e)]
        if own and not any(_is_conditional(average) for average in own):
            outside.update(_keys(vocabulary, statement, skipping_averages=True))
    outside = {key for key in outside if key.split("_")[0] not in _RANDOM_BY_CUSTOM}
    counted = {
        key
        for statement in statements
        for expr in walk(statement)
        for key in _counting_keys(vocabulary, expr)
    }
    fixed = vocabulary.fixed | counted | {"e", "pi"} - vocabulary.variables
    for average in averages:
        if _binds_its_variable(average):
            continue
        keys = set(_keys(vocabulary, average.args[1])) - fixed
        letters = {key for key in keys if not key.endswith("()") or _may_be_a_process(key)}
        if all_declared:
            letters = {key for key in letters if key.split("_")[0] in _RANDOM_BY_CUSTOM}
        vocabulary.random |= letters - outside
    for average in averages:
        keys = set(_keys(vocabulary, arguments(average)[0])) - fixed
        if keys.isdisjoint(vocabulary.random) and not _binds_its_variable(average):
            vocabulary.random |= keys
    vocabulary.random |= {f"{key}_" for key in vocabulary.random if key.endswith("_")} - fixed


def follow_definitions(vocabulary: Vocabulary, values: Mapping[str, Expr]) -> None:
    """What is computed from something random is random, as S is in S = X + Y."""
    for key, value in values.items() if vocabulary.random else ():
        used = _keys(vocabulary, value, skipping_averages=True)
        if key not in vocabulary.fixed and not vocabulary.random.isdisjoint(used):
            vocabulary.random.add(key)


def _may_be_a_process(key: str) -> bool:
    """f(X) is random through X; M(s) and f_t(x) may be so of themselves."""
    return key.removesuffix("()") not in ("f", "g", "h", "phi", "psi", "ell")


def _is_conditional(average: Expr) -> bool:
    return bool(scripts(average.args[0])[1]) or any(e.is_sign("|") for e in walk(average.args[1]))


def _binds_its_variable(average: Expr) -> bool:
    below = scripts(average.args[0])[1]
    return below.kind == "chain" and below.args[1].text == "∼"


def _counting_keys(vocabulary: Vocabulary, expr: Expr) -> Iterator[str]:
    """An index, and the limits of a sum."""
    if expr.kind == "big" and heads.big_operator(expr.args[0]):
        _, below, above = scripts(expr.args[0])
        yield from heads.bound_letters(below)
        if above.kind == "letter" and above.text in "nmdkNMKT":
            yield above.text


def _keys(vocabulary: Vocabulary, expr: Expr, *, skipping_averages: bool = False) -> Iterator[str]:
    """The letters that a term is computed from; their indices are not among them."""
    if skipping_averages and is_average(expr):
        return
    parts = expr.args
    if expr.kind == "call":
        key = vocabulary.key(expr)
        yield from [key] if key else []
        parts = expr.args[1:]
    elif found := vocabulary.letter(expr):
        yield found.key
        parts = (found.power,)
    for part in parts:
        yield from _keys(vocabulary, part, skipping_averages=skipping_averages)
