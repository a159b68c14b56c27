"""One look over a stretch of text, which settles what its letters are."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from boundkit.notation.expr import DOTS, EMPTY, Expr, items, name_of, scripts, unbracketed, walk
from boundkit.notation.meaning.inference import learn
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.meaning.randomness import is_average, settle_randomness
from boundkit.notation.meaning.statements import bound_letters
from boundkit.notation.meaning.vocabulary import Vocabulary, arguments
from boundkit.notation.tree import heads

SMOOTH_QUALITIES = ("differentiable", "smooth", "convex", "concave", "strongly_convex")
FUNCTION_QUALITIES = (*SMOOTH_QUALITIES, "function", "lipschitz", "increasing", "decreasing")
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


def indexed_above(formulas: Iterable[Expr]) -> set[str]:
    """The stems whose superscripts are no exponents: nobody raises a letter to the power 1 or 0."""
    found, plain, lettered = set[str](), set[str](), set[str]()
    for formula in formulas:
        bases = {id(e.args[0]) for e in walk(formula) if e.kind == "script"}
        signs = (e for e in walk(formula) if heads.big_operator(e) == "sum")
        summed = {name for sign in signs for name in heads.bound_letters(scripts(sign)[1])}
        for expr in walk(formula):
            stem = heads.stem(expr) if id(expr) not in bases else None
            if stem is None or heads.is_word(expr) or stem.rstrip("_") in ("e", "R_bb"):
                continue
            above = scripts(expr)[2]
            latin = len(stem.split("_")[0]) == 1
            if not above or heads.label(above) is not None:
                plain.add(stem)
            elif above.kind == "number" and above.text in ("0", "1"):
                (found if above.text == "0" else lettered).add(stem)
            elif stem[0].isupper() and stem.endswith("_") and name_of(above) in summed:
                found.add(stem)  # R_j^k under a sum over k
            elif latin and name_of(above) not in (None, "T", "c") and stem[0].isupper():
                lettered.add(stem)
    return found | (lettered - plain)


def survey(
    vocabulary: Vocabulary,
    statements: Sequence[Expr],
    declarations: Sequence[Expr],
    *,
    all_declared: bool = False,
) -> None:
    """`statements` has every formula of the stretch; `declarations` those that bring letters in.

    With `all_declared`, the text is one claim: if it says what is random, nothing else is.
    """
    for declaration in declarations:
        _note_declaration(vocabulary, declaration)
    nodes = [inner for statement in statements for inner in walk(statement)]
    ends: dict[str, set[Expr]] = {}
    for expr in nodes:
        if expr.kind == "big":
            _note_operator(vocabulary, expr, ends)
        elif expr.kind == "call":
            _note_call(vocabulary, expr)
        elif expr.kind == "derivative" and (name := name_of(expr.args[0])):
            vocabulary.functions.add(name)
        elif expr.kind == "script" and expr.args[1] and name_of(expr.args[0]) == "pi":
            vocabulary.variables.add("pi")
    for declaration in declarations:
        if declaration.kind == "chain" and (end := _upper_end(declaration)):
            for name in heads.bound_letters(declaration):
                ends.setdefault(name, set()).add(end)
    vocabulary.limits = {name: next(iter(found)) for name, found in ends.items() if len(found) == 1}
    measures = {scripts(expr.args[0])[1] for expr in nodes if is_average(expr)}
    if len(measures) == 1 and not any(
        m.letters & ends.keys() or m.kind == "chain" for m in measures
    ):
        vocabulary.sole_measure = measures
    learn(vocabulary, statements, declarations)
    dimensions = {size for sizes in vocabulary.sizes.values() for size in sizes}
    if all_declared and len(dimensions) == 1:
        vocabulary.sole_dimension = tuple(dimensions)
    settle_randomness(vocabulary, statements, all_declared=all_declared and bool(vocabulary.random))


def _note_declaration(vocabulary: Vocabulary, declaration: Expr) -> None:
    if declaration.kind == "quality" and declaration.text == "norm":
        vocabulary.euclidean = False
    side = declaration.args[0] if declaration.kind in ("chain", "quality") else declaration
    if declaration.kind == "chain" and len(declaration.args) == 5 and not side.letters - {"pi"}:
        side = declaration.args[2]
    for subject, _ in subjects(side) or ():
        head = subject.args[0] if subject.kind == "call" else subject
        key = vocabulary.key(head) or ""
        identity = (
            key[:1] == "I" and declaration.text in ("matrix", "") and declaration.kind != "chain"
        )
        if key in _CONSTANTS and not identity:
            vocabulary.variables.add(key)
        if declaration.text == "integer" or _among_integers(declaration):
            vocabulary.integers.add(key)
        if declaration.text in SMOOTH_QUALITIES or _defines_function(declaration):
            vocabulary.differentiable.add(key)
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
    return (
        side.kind == "call"
        and len(arguments(side)) == 1
        and name_of(arguments(side)[0]) is not None
    )


def _upper_end(condition: Expr) -> Expr:
    """The n of `i in [n]`, `i = 1, ..., n` and `1 <= i <= n`; or `EMPTY`."""
    if condition.args[-1].kind == "range":
        return condition.args[-1].args[1]
    last = items(unbracketed(condition.args[-1]))
    by_bounds = len(condition.args) == 5 and condition.args[0].kind == "number"
    counted = by_bounds or DOTS in last or (condition.args[-1].text == "[ ]" and len(last) == 1)
    return last[-1] if counted and last else EMPTY


def _note_operator(vocabulary: Vocabulary, expr: Expr, ends: dict[str, set[Expr]]) -> None:
    _, below, above = scripts(expr.args[0])
    if heads.big_operator(expr.args[0]) == "integral":
        if name := name_of(expr.args[2]):
            measure = name.split("_")[0] in ("mu", "nu", "P", "Q", "F", "W", "B", "pi", "lambda")
            if measure and name not in expr.args[1].letters:
                vocabulary.measures.add(name)
            else:
                vocabulary.integrated.add(name)
        return
    if below.kind == "chain" and not above:
        above = _upper_end(below)
    for name in heads.bound_letters(below):
        ends.setdefault(name, set()).add(above)


def _note_call(vocabulary: Vocabulary, call: Expr) -> None:
    head, argument = call.args
    if heads.operator(head, argument) == "gradient" and argument.kind == "call":
        vocabulary.moving |= {name for each in arguments(argument) if (name := name_of(each))}
    elif vocabulary.key(call) and heads.asymptotic(head) is None:
        vocabulary.functions |= {key for member in items(head) if (key := vocabulary.key(member))}
        if heads.spelled(head) == "pi":
            vocabulary.variables.add("pi")
