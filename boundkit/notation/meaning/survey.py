"""One look over a stretch of text, which settles what its letters are."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from boundkit.notation.expr import (
    Expr,
    bounded_side,
    is_two_sided,
    items,
    name_of,
    scripts,
    walk,
)
from boundkit.notation.meaning import measures
from boundkit.notation.meaning.dependence import note_dependence, note_unknown_functions
from boundkit.notation.meaning.index_ranges import sole_ranges, upper_end
from boundkit.notation.meaning.inference import learn
from boundkit.notation.meaning.number_evidence import note_numbers
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.meaning.randomness import is_average, settle_randomness
from boundkit.notation.meaning.statements import bound_letters
from boundkit.notation.meaning.vocabulary import Vocabulary, arguments
from boundkit.notation.tree import heads

SMOOTH_QUALITIES = ("differentiable", "smooth", "convex", "concave", "strongly_convex")
FUNCTION_QUALITIES = (*SMOOTH_QUALITIES, "function", "lipschitz", "increasing", "decreasing")
_REALS = ("x", "y", "alpha")
_SUMS = ("add", "sub")
_BROWNIAN = ("W", "B")
_INTEGRATORS = (*measures.CUSTOMARY, "F", *_BROWNIAN)
_CONSTANTS = ("e", "pi", "I", "I_bold", "I_", "Gamma")


def declared_functions(declarations: Iterable[Expr]) -> set[str]:
    """The stems that words declare to be functions."""
    return {
        stem
        for declaration in declarations
        if declaration.kind == "quality" and declaration.text in FUNCTION_QUALITIES
        for subject, _ in subjects(declaration.args[0]) or ()
        if (stem := heads.stem(subject))
    }


def survey(
    vocabulary: Vocabulary,
    statements: Sequence[Expr],
    declarations: Sequence[Expr],
    *,
    all_declared: bool = False,
) -> None:
    """Fill in the vocabulary of a stretch of text.

    `statements` has every formula of the stretch, and `declarations` those that bring letters in.
    With `all_declared`, the text is one claim: if it says what is random, nothing else is.
    """
    for declaration in declarations:
        _note_declaration(vocabulary, declaration)
    nodes = [inner for statement in statements for inner in walk(statement)]
    note_dependence(vocabulary, nodes, () if all_declared else declarations)
    note_unknown_functions(vocabulary, () if all_declared else nodes)
    ends: dict[str, set[Expr]] = {}
    for expr in nodes:
        if expr.kind == "big":
            _note_operator(vocabulary, expr, ends)
        elif expr.kind == "call":
            _note_call(vocabulary, expr)
        elif expr.kind == "chain" and expr.args[-1].text == "1" and expr.args[-2].text == "<":
            vocabulary.below_one.add(name_of(expr.args[-3]) or "")
        elif expr.kind == "derivative" and (name := name_of(expr.args[0])):
            vocabulary.functions.add(name)
        elif expr.kind == "script" and expr.args[1] and name_of(expr.args[0]) == "pi":
            vocabulary.variables.add("pi")
    for declaration in declarations:
        if declaration.kind == "chain" and (end := upper_end(declaration)):
            for name in heads.bound_letters(declaration):
                ends.setdefault(name, set()).add(end)
    vocabulary.limits = {name: next(iter(found)) for name, found in ends.items() if len(found) == 1}
    # The indices are those with an end, and those of subscripts such as t + 1.
    shifted = (e.args[1] for e in nodes if e.kind == "script" and e.args[1].text in ("add", "sub"))
    vocabulary.indices = set(ends).union(*(index.letters for index in shifted))
    vocabulary.ranges = sole_ranges(nodes)
    laws = {scripts(expr.args[0])[1] for expr in nodes if is_average(expr)}
    if len(laws) == 1 and not any(m.letters & ends.keys() or m.kind == "chain" for m in laws):
        vocabulary.sole_measure = laws
    vocabulary.round_averages = _has_round_averages(nodes)
    vocabulary.integer_parts = _has_integer_parts(nodes)
    note_numbers(vocabulary, nodes)
    learn(vocabulary, statements, declarations)
    if vocabulary.measures:
        vocabulary.constants = measures.constants(vocabulary, statements)
    dimensions = {size for sizes in vocabulary.sizes.values() for size in sizes}
    if all_declared and len(dimensions) == 1:
        vocabulary.sole_dimension = tuple(dimensions)
    settle_randomness(vocabulary, statements, typed=all_declared)


def _has_round_averages(nodes: Sequence[Expr]) -> bool:
    """Whether some expectation has round brackets that could not be a group's, as E(X) has."""
    raised = {id(expr.args[0]) for expr in nodes if expr.kind == "script"}
    means = (e for e in nodes if e.kind == "call" and heads.operator(*e.args) == "expectation")
    given = (expr.args[1] for expr in means if id(expr) not in raised)
    return any(each.text == "( )" and each.args[0].text not in _SUMS for each in given)


def _has_integer_parts(nodes: Sequence[Expr]) -> bool:
    """Whether [x] is computed with or compared. As an argument or under a script it is not."""
    operands = (part for expr in nodes if expr.kind in ("operation", "chain") for part in expr.args)
    return any(part.text == "[ ]" and part.args[0].text in _REALS for part in operands)


def _note_declaration(vocabulary: Vocabulary, declaration: Expr) -> None:
    if declaration.kind == "quality" and declaration.text == "norm":
        vocabulary.euclidean = False
    side = declaration.args[0] if declaration.kind in ("chain", "quality") else declaration
    if is_two_sided(declaration) and not side.letters - {"pi"}:
        side = bounded_side(declaration)
    for subject, _ in subjects(side) or ():
        head = subject.args[0] if subject.kind == "call" else subject
        key = vocabulary.key(head) or ""
        only_names = declaration.text in ("matrix", "") and declaration.kind != "chain"
        identity = key.startswith("I") and only_names
        if key in _CONSTANTS and not identity and (key != "e" or head is subject):
            vocabulary.variables.add(key)
        if declaration.text == "integer" or _among_integers(declaration):
            vocabulary.integers.add(key)
        if declaration.text in SMOOTH_QUALITIES or _defines_function(declaration):
            vocabulary.differentiable.add(key)
        may_measure = key.split("_")[0] in measures.DECLARABLE and not vocabulary.signed_measures
        if declaration.text in ("measure", "mass_one") and may_measure:
            vocabulary.measures.add(key)
            if declaration.text == "mass_one":
                vocabulary.probabilities.add(key)
        if declaration.text == "projection":
            vocabulary.projections[key] = declaration.args[1]
        defines = declaration.kind == "chain" and declaration.args[1].text in ("=", ":=")
        if defines and not key.endswith("_"):
            shown = subject.letters
            vocabulary.depends[vocabulary.key(subject) or ""] = (
                declaration.args[2].letters - shown - bound_letters(declaration.args[2])
            )


def _among_integers(declaration: Expr) -> bool:
    member = declaration.kind == "chain" and declaration.args[1].text == "∈"
    return member and heads.spelled(declaration.args[2]).startswith(("N_bb", "Z_bb"))


def _defines_function(declaration: Expr) -> bool:
    if declaration.kind != "chain" or declaration.args[1].text not in ("=", ":="):
        return False
    side = declaration.args[0]
    given = arguments(side) if side.kind == "call" else ()
    return len(given) == 1 and name_of(given[0]) is not None


def _note_operator(vocabulary: Vocabulary, expr: Expr, ends: dict[str, set[Expr]]) -> None:
    """Note an integral's variable or measure, or add the upper end of an index to `ends`."""
    _, below, above = scripts(expr.args[0])
    if heads.big_operator(expr.args[0]) == "integral":
        if name := name_of(measures.measure_of(expr)):
            is_variable = name in expr.args[1].letters or name.split("_")[0] not in _INTEGRATORS
            is_variable &= name not in _BROWNIAN
            if is_variable and name not in vocabulary.measures and expr.args[2].kind != "call":
                vocabulary.integrated.add(name)
            elif name.split("_")[0] in measures.CUSTOMARY and not vocabulary.signed_measures:
                vocabulary.measures.add(name)
        return
    if heads.big_operator(expr.args[0]) == "sum" and below.kind == "chain":
        if below.args[1].text == "∈" and (name := name_of(below.args[0])):
            vocabulary.counted.setdefault(below.args[2], name)
    if below.kind == "chain" and not above:
        above = upper_end(below)
    for name in heads.bound_letters(below):
        ends.setdefault(name, set()).add(above)


def _note_call(vocabulary: Vocabulary, call: Expr) -> None:
    head, argument = call.args
    if heads.operator(head, argument) == "gradient" and argument.kind == "call":
        vocabulary.moving |= {name for each in arguments(argument) if (name := name_of(each))}
    elif vocabulary.key(call) and not heads.is_order_term(call):
        vocabulary.functions |= {key for member in items(head) if (key := vocabulary.key(member))}
        if heads.spelled(head) == "pi":
            vocabulary.variables.add("pi")
