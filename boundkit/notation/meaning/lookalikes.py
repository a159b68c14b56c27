"""Terms that look like arithmetic and may be something else. Each is left unread.

An unknown quantity assumes nothing, so what is proved of it holds under either reading.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from boundkit.notation.expr import Expr, scripts, spanning, unbracketed, walk
from boundkit.notation.meaning.number_evidence import may_apply, operands
from boundkit.notation.meaning.randomness import (
    RANDOM_BY_CUSTOM,
    is_average,
    is_conditional,
    value_keys,
)
from boundkit.notation.meaning.scripted_letters import Letter, is_capital
from boundkit.notation.meaning.vocabulary import Vocabulary, factors_of, summands
from boundkit.notation.tree import heads

_MAY_BE_APPLIED = "nothing shows whether the first of these factors is a number or is applied"
_FUNCTIONS_BY_CUSTOM = frozenset([*"fguvFU", "phi", "varphi", "psi", "chi", "Phi", "Psi"])
_NUMBERS_BY_CUSTOM = frozenset([*"Cnk", "epsilon", "varepsilon"])
_LIKELY_BY_CUSTOM = ("m", "lambda")
_COEFFICIENTS_BY_CUSTOM = frozenset(
    [*"abcstxyzLM", "alpha", "beta", "gamma", "delta", "eta", "kappa", "lambda", "mu"]
)
_ARGUMENTS_BY_CUSTOM = frozenset([*"xyztsrnk", "xi", "theta"])
_CONSTANTS_BY_CUSTOM = frozenset("CDGKLMNRT")
_FORMS_BY_CUSTOM = frozenset(["alpha", "beta", "omega", "eta"])
_SPACES = ("L", "ell")


def with_applications(vocabulary: Vocabulary, factors: Sequence[Expr]) -> list[Expr]:
    """The factors, with each pair such as `u(x + h)` or `Tf` made one that is not read."""
    done: list[Expr] = []
    for factor in factors:
        if done and _is_doubtful_pair(vocabulary, done[-1], factor):
            factor = spanning("ambiguous", _MAY_BE_APPLIED, [done.pop(), factor])
            while done and _is_doubtful_operator(vocabulary, done[-1], factor):  # the S of STf
                factor = spanning("ambiguous", _MAY_BE_APPLIED, [done.pop(), factor])
        done.append(factor)
    return done


def _is_doubtful_pair(vocabulary: Vocabulary, head: Expr, following: Expr) -> bool:
    """Whether the head may be applied to what follows, for all the evidence that it is a number."""
    letter = vocabulary.letter(head)
    if letter is None or not may_apply(vocabulary, head, following):
        return False
    if vocabulary.known(letter.key) not in (None, "real"):
        return False
    evidence, name = vocabulary.evidence(letter.key), letter.name.split("_")[0]
    if letter.key in ("e", "pi") and letter.key not in vocabulary.variables:
        return _may_be_a_counting_function(letter, following)
    if evidence == "certain" or (name in _NUMBERS_BY_CUSTOM and evidence != "against"):
        return False
    if evidence is None and name in _LIKELY_BY_CUSTOM:
        evidence = "likely"
    base = scripts(following)[0]
    if base.kind != "bracket":
        return evidence not in ("likely", "signed")
    if evidence == "against" or name in _FUNCTIONS_BY_CUSTOM:
        return True
    if letter.power or base is not following:  # as in κ^2 (s - z) and c_n (x - a)^n
        return False
    is_recurrence = letter.key == "T" and base.letters == {"n"}
    if is_recurrence or _is_pointless_as_a_group(base):
        return True
    if evidence == "signed":  # w ≥ 0 leaves w(x + h) open
        return name not in _COEFFICIENTS_BY_CUSTOM and _is_a_moved_point(base.args[0])
    return evidence != "likely" and _could_be_a_point(base.args[0])


def _is_doubtful_operator(vocabulary: Vocabulary, head: Expr, pair: Expr) -> bool:
    key = vocabulary.key(head) or ""
    is_unknown = vocabulary.evidence(key) is None and key not in _NUMBERS_BY_CUSTOM
    return is_capital(key) and is_unknown and is_capital(heads.spelled(pair.args[0]))


def _may_be_a_counting_function(constant: Letter, following: Expr) -> bool:
    """Whether π or e may be a function: in π(2x) and e(G - v), but not in π(x + y) or e(n + 1)."""
    if constant.power or following.kind != "bracket":
        return False
    only_letters = not any(term.kind == "number" for term in summands(following.args[0]))
    return _is_pointless_as_a_group(following) or (constant.name == "e" and only_letters)


def _is_pointless_as_a_group(bracket: Expr) -> bool:
    """A product would need no brackets in u(2x), and would have round ones in x[n + 1]."""
    inner = bracket.args[0]
    terms = summands(inner)
    if bracket.text == "[ ]" and terms[0].kind == "letter" and not any(t.args for t in terms):
        return True
    return len(terms) == 1 and _could_be_a_point(inner)


def _is_a_moved_point(term: Expr) -> bool:
    """As x + h and t - s are."""
    first = heads.stem(summands(term)[0]) or ""
    return first.split("_")[0] in _ARGUMENTS_BY_CUSTOM and _could_be_a_point(term)


def _could_be_a_point(term: Expr) -> bool:
    """Arguments are mostly plain: they have no function, sum or norm in them."""
    return not any(e.kind in ("call", "big") or e.text in ("| |", "‖ ‖") for e in walk(term))


def may_be_a_scaled_power(vocabulary: Vocabulary, base: Expr) -> bool:
    """Whether `c(x + 1)^2`, read as a call for want of evidence, may be c times a square."""
    if base.kind != "call" or not vocabulary.key(base) or heads.is_word(base.args[0]):
        return False
    key = vocabulary.key(base.args[0]) or ""
    is_function = key.split("_")[0] in _FUNCTIONS_BY_CUSTOM or key == "Gamma"
    return not is_function and vocabulary.evidence(key) != "against"


def may_be_a_size(vocabulary: Vocabulary, inner: Expr) -> bool:
    """Whether bars round this may be the size of a set, group, graph or word, or a determinant."""
    if vocabulary.key(inner):  # nothing is made of a lone letter's bars, but for their sign
        return False
    terms = [list(operands(vocabulary, term)) for term in summands(unbracketed(inner))]
    keys = [key for term in terms for key in _open_keys(vocabulary, term)]
    if "sizes" in vocabulary.topics and any(map(is_capital, keys)):
        return True
    if "words" in vocabulary.topics and inner.text == "mul" and len(keys) == len(terms[0]):
        return True
    # With no such words, each term must end in a capital with no index, as in |A + 2B|.
    lasts = list(_open_keys(vocabulary, [term[-1] for term in terms]))
    return len(lasts) == len(terms) and all(is_capital(k) and not k.endswith("_") for k in lasts)


def may_be_a_determinant(vocabulary: Vocabulary, inner: Expr) -> bool:
    if "determinants" not in vocabulary.topics:
        return False
    return any(map(is_capital, _open_keys(vocabulary, list(operands(vocabulary, inner)))))


def may_be_an_integer_part(vocabulary: Vocabulary, inner: Expr) -> bool:
    """Whether square brackets round this may be no group, as in [√n], [x + 1/2] and [x^2] f(x)."""
    terms = summands(inner)
    rounds = len(terms) > 1 and terms[-1].text == "div" and not terms[-1].letters
    is_one_factor = inner.kind == "root" or vocabulary.letter(inner) is not None
    return vocabulary.integer_parts or is_one_factor or rounds


def may_be_another_wedge(vocabulary: Vocabulary, parts: Sequence[Expr]) -> bool:
    """Whether a ∧ b may be a product of forms or a meet, and no minimum."""
    keys = list(_open_keys(vocabulary, parts))
    is_suggested = "wedges" in vocabulary.topics or _FORMS_BY_CUSTOM.issuperset(keys)
    return is_suggested and len(keys) == len(parts)


def may_be_a_dot_product(vocabulary: Vocabulary, parts: Sequence[Expr]) -> bool:
    is_suggested = "dot products" in vocabulary.topics
    return is_suggested and len(list(_open_keys(vocabulary, parts))) == len(parts)


def may_be_a_quasi_norm(vocabulary: Vocabulary, subscript: Expr) -> bool:
    """The triangle inequality fails in L^p for p < 1, and in the weak space L^{p,∞}."""
    _, below, above = scripts(subscript)
    exponent = (above or below or subscript) if heads.spelled(subscript) in _SPACES else subscript
    if exponent.kind == "listing":
        return exponent is not subscript and exponent.args[-1].is_sign("∞")
    if exponent.kind == "frac" or exponent.text == "div":
        return exponent.args[0].text == "1"
    return exponent.text in vocabulary.below_one - {""} or exponent.text.startswith("0.")


def _open_keys(vocabulary: Vocabulary, exprs: Sequence[Expr]) -> Iterator[str]:
    """The letters among them that nothing in the passage shows to be numbers."""
    for expr in exprs:
        key = vocabulary.key(expr) if expr.kind != "call" else None
        if key and key not in vocabulary.numbers and key not in vocabulary.random:
            yield key


def may_reach_further(vocabulary: Vocabulary, left: Expr, right: Expr) -> bool:
    """Whether an average among the factors of `left` may take in `right`, as in `E X · X`.

    If that factor is not random, the two readings agree.
    """
    while not is_open_average(vocabulary, left):
        if left.kind != "operation" or left.text not in ("mul", "dot", "cross"):
            return False
        left = left.args[0]
    conditional = any(is_average(e) and is_conditional(e) for e in walk(right))
    return conditional or any(
        key in vocabulary.random
        or key.split("_")[0] in RANDOM_BY_CUSTOM
        or (is_capital(key) and _is_unknown(vocabulary, key))
        for key in value_keys(vocabulary, right, skipping_averages=True)
    )


def is_open_average(vocabulary: Vocabulary, term: Expr) -> bool:
    """Whether the term ends with an average whose end no bracket shows."""
    while term.kind == "operation":
        term = term.args[-1]
    if not is_average(term):
        return False
    argument = term.args[1]
    if argument.text == "( )":  # the brackets of E (X + 1) Y may only group
        return len(summands(argument.args[0])) > 1 and not vocabulary.round_averages
    return argument.text not in ("[ ]", "\\{ \\}")


def is_open_trace(term: Expr) -> bool:
    """Whether the term ends with a trace or a determinant that has no brackets."""
    last = factors_of(term)[-1]
    is_trace = last.kind == "call" and heads.operator(*last.args) in ("trace", "det")
    return is_trace and last.args[1].kind != "bracket"


def may_raise_inside(vocabulary: Vocabulary, base: Expr) -> bool:
    """Whether the power of `E(XY)^2` may be inside, as the text has no E(...) elsewhere."""
    if base.kind != "call" or heads.operator(*base.args) != "expectation":
        return False
    brackets = base.args[1]
    if brackets.text != "( )" or vocabulary.round_averages:
        return False
    return brackets.args[0].kind in ("operation", "call")


def _is_unknown(vocabulary: Vocabulary, key: str) -> bool:
    is_number = vocabulary.evidence(key) == "certain" or key in vocabulary.fixed
    return not (is_number or key[0] in _CONSTANTS_BY_CUSTOM or key.endswith("()"))
