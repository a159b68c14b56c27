"""Which letters are random, where the text does not say.

To take a random letter for a constant would prove E[X^2] = E[X]^2, so a letter under an
expectation is random unless the text shows it to be fixed.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from boundkit.notation.expr import EMPTY, Expr, bounded_side, name_of, scripts, unbracketed, walk
from boundkit.notation.meaning.scripted_letters import is_capital
from boundkit.notation.meaning.statements import bound_letters
from boundkit.notation.meaning.vocabulary import Vocabulary, arguments
from boundkit.notation.tree import heads

AVERAGES = ("expectation", "probability", "variance", "covariance")
RANDOM_BY_CUSTOM = ("X", "Y", "Z", "xi")
_CONSTANTS_BY_CUSTOM = frozenset("abc")
_STOPPING_TIME = "tau"
_FIXED_LIMITS = frozenset("nmdkNMKT")  # of a sum, by custom


def is_average(expr: Expr) -> bool:
    return expr.kind == "call" and heads.operator(*expr.args) in AVERAGES


def settle_randomness(vocabulary: Vocabulary, statements: Sequence[Expr], *, typed: bool) -> None:
    """Mark the letters under averages as random, but for those that the text shows to be fixed.

    A letter is shown fixed if a statement with averages has it outside all of them.
    A `typed` claim that says what is random has declared all that is.
    """
    all_declared = typed and bool(vocabulary.random)
    _note_constants(vocabulary, statements)
    averages = [e for statement in statements for e in walk(statement) if is_average(e)]
    outside: set[str] = set()
    for statement in statements:
        own = [e for e in walk(statement) if is_average(e)]
        if own and not any(is_conditional(average) for average in own):
            outside.update(value_keys(vocabulary, statement, skipping_averages=True))
    outside = {key for key in outside if key.split("_")[0] not in RANDOM_BY_CUSTOM}
    counted = {
        key
        for statement in statements
        for expr in walk(statement)
        for key in _counting_keys(vocabulary, expr)
    }
    times = {key for average in averages for key in _random_times(vocabulary, average)}
    if averages and not typed:
        times |= _counts_left_open(vocabulary, statements)
    numbers = _plain_numbers(vocabulary, all_declared=all_declared) if typed else set()
    times -= vocabulary.fixed | numbers | {name for s in statements for name in bound_letters(s)}
    if not all_declared:
        vocabulary.random |= times
    fixed = vocabulary.fixed | numbers | (counted - times) | {"e", "pi"} - vocabulary.variables
    for average in averages:
        if _binds_its_variable(average):
            continue
        keys = set(value_keys(vocabulary, average.args[1])) - fixed
        letters = {key for key in keys if not key.endswith("()") or _may_be_a_process(key)}
        if all_declared:
            letters = {key for key in letters if key.split("_")[0] in RANDOM_BY_CUSTOM}
        vocabulary.random |= letters - outside
    for average in averages:
        keys = set(value_keys(vocabulary, arguments(average)[0])) - fixed
        if keys.isdisjoint(vocabulary.random) and not _binds_its_variable(average):
            vocabulary.random |= keys
    vocabulary.random |= {f"{key}_" for key in vocabulary.random if key.endswith("_")} - fixed


def _note_constants(vocabulary: Vocabulary, statements: Sequence[Expr]) -> None:
    for statement in statements:
        if statement.kind == "quality" and statement.text == "integer":
            vocabulary.seen_as_constants |= statement.args[0].letters
        else:
            vocabulary.seen_as_constants.update(_constants(statement))


def _constants(expr: Expr, *, averaged: bool = False) -> Iterator[str]:
    """The letters that are divided by, or are computed with outside every average."""
    if expr.kind == "frac" or expr.text == "div":
        yield from expr.args[-1].letters
    if expr.kind in ("operation", "root") and not averaged:
        yield from (operand.text for operand in expr.args if operand.kind == "letter")
    parts = expr.args[1:] if expr.kind == "big" else expr.args  # without its limits
    for part in parts:
        yield from _constants(part, averaged=averaged or is_average(expr))


def _counts_left_open(vocabulary: Vocabulary, statements: Sequence[Expr]) -> set[str]:
    """The capitals that end a sum, and that words describe, as "the number of claims" does.

    Such words may make them random, and so they are constants only if a formula shows it.
    """
    sums = (e for statement in statements for e in walk(statement) if e.kind == "big")
    ends = (name_of(scripts(e.args[0])[2]) or "" for e in sums)
    described = vocabulary.named_in_words - vocabulary.seen_as_constants
    return {name for name in ends if is_capital(name) and name in described}


def _plain_numbers(vocabulary: Vocabulary, *, all_declared: bool) -> set[str]:
    """The letters that a typed claim calls numbers, and that are so even in E[c]."""
    stated = {key for key, evidence in vocabulary.numbers.items() if evidence == "certain"}
    if not all_declared:
        return stated & _CONSTANTS_BY_CUSTOM
    plain = {key for key in stated if key.split("_")[0] not in RANDOM_BY_CUSTOM}
    return (plain | _CONSTANTS_BY_CUSTOM) - vocabulary.random


def follow_definitions(vocabulary: Vocabulary, values: Mapping[str, Expr]) -> None:
    """What is computed from something random is random, as S is in S = X + Y."""
    if not vocabulary.random:
        return
    for key, value in values.items():
        used = value_keys(vocabulary, value, skipping_averages=True)
        if key not in vocabulary.fixed and not vocabulary.random.isdisjoint(used):
            vocabulary.random.add(key)


def _random_times(vocabulary: Vocabulary, average: Expr) -> Iterator[str]:
    """A letter that may count or index, and yet is random, as N is in E N and E[S | N]."""
    if _binds_its_variable(average):
        return
    if any(sign.is_sign("|") for sign in unbracketed(average.args[1]).args):
        given = arguments(average)[-1]
        if is_capital(name := name_of(given.args[0] if given.kind == "chain" else given) or ""):
            yield name
    subject = unbracketed(arguments(average)[0])
    if subject.kind == "chain":
        subject = bounded_side(subject)
        if not is_capital(vocabulary.key(subject) or ""):
            subject = EMPTY
    keys = set(value_keys(vocabulary, subject))
    if len(keys) == 1 and not any(e.kind == "big" or is_average(e) for e in walk(subject)):
        yield from keys - {"e", "pi"}
    elif (letter := vocabulary.letter(subject)) and is_capital(name_of(letter.power) or ""):
        if letter.power.text != "T":  # which is rather a transpose's mark
            yield letter.power.text
    for inner in walk(average.args[1]):
        letter = vocabulary.letter(inner) if inner.kind == "script" else None
        if letter and is_capital(letter.name):
            for index in letter.below:
                yield from _random_by_look(vocabulary, index)


def _random_by_look(vocabulary: Vocabulary, index: Expr) -> Iterator[str]:
    """The τ of M_τ, the I_t of X_{I_t} and the T of M_{t ∧ T}."""
    for key in value_keys(vocabulary, index):
        is_compound = key.endswith(("_", "()")) or index.kind == "loose"
        if key.split("_")[0] == _STOPPING_TIME or (is_capital(key) and is_compound):
            yield key


def _may_be_a_process(key: str) -> bool:
    """f(X) is random through X; M(s) and f_t(x) may be so of themselves."""
    return key.removesuffix("()") not in ("f", "g", "h", "phi", "psi", "ell")


def is_conditional(average: Expr) -> bool:
    return bool(scripts(average.args[0])[1]) or any(e.is_sign("|") for e in walk(average.args[1]))


def _binds_its_variable(average: Expr) -> bool:
    below = scripts(average.args[0])[1]
    return below.kind == "chain" and below.args[1].text == "∼"


def _counting_keys(vocabulary: Vocabulary, expr: Expr) -> Iterator[str]:
    """An index, and the limits of a sum."""
    if expr.kind == "big" and heads.big_operator(expr.args[0]):
        _, below, above = scripts(expr.args[0])
        yield from heads.bound_letters(below)
        if above.kind == "letter" and above.text in _FIXED_LIMITS:
            yield above.text


def value_keys(
    vocabulary: Vocabulary, expr: Expr, *, skipping_averages: bool = False
) -> Iterator[str]:
    """The letters that a term is computed from; their indices are not among them."""
    if skipping_averages and is_average(expr):
        return
    parts = expr.args
    if expr.kind == "call":
        if key := vocabulary.key(expr):
            yield key
        parts = expr.args[1:]
    elif found := vocabulary.letter(expr):
        yield found.key
        parts = (found.power,)
    for part in parts:
        yield from value_keys(vocabulary, part, skipping_averages=skipping_averages)
