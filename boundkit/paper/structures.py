"""The letters of a passage that are no real numbers, though nothing in their formulas shows it:
the members of a group, a ring or a space of matrices, and whatever is computed from those."""

from __future__ import annotations

import re
from collections.abc import Sequence

from boundkit.notation.expr import EMPTY, Expr, items, name_of, scripts, walk
from boundkit.notation.meaning.binders import bare_letters
from boundkit.notation.meaning.kinds import Kinds
from boundkit.notation.meaning.number_evidence import operands
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.meaning.scripted_letters import is_capital
from boundkit.notation.meaning.vocabulary import (
    ORDER,
    Vocabulary,
    arguments,
    array_kind,
    factors_of,
)
from boundkit.notation.prose.phrases import NOUNS, phrase_at
from boundkit.notation.prose.qualities import quality
from boundkit.notation.tree import heads
from boundkit.notation.tree.functions_in_use import is_in_a_function_space
from boundkit.objects.sorts import Kind
from boundkit.paper.passages import Said

_IMAGINARY_UNITS = ("i", "j")
_FREQUENCIES = ("xi", "omega")
_ANGLES = frozenset(["omega", "Omega", "theta", "phi", "pi"])
_OF_MATRICES = re.compile(r"GL|SL|SO|Sp|Mat|Sym|End|Hom")
_OF_OPERATORS = re.compile(r"[BLM](?:_cal|_bb)?")  # as in B(H), L(V, W) and M_n(R)
_OF_OTHERS = re.compile(r"H_bb|GF|SU|Aut|S_frak")
_PERMUTATIONS = ("sigma", "tau", "pi")
_OF_AN_OPERATOR = frozenset(["rank", "ker", "Ker", "Ran", "spec", "Spec"])
_SPACES = frozenset("UVWXYHE")
_INTEGRATED = frozenset([*"fghuv", "phi", "psi"])
_OBEYING = ("satisfy", "obey", "fulfil", "fulfill")
_PASSES = 2  # through equations


class Structures:
    def __init__(self) -> None:
        self.named: dict[str, str] = {}  # the sets that words call a group or a space, by name

    def declarations(self, statements: Sequence[Expr]) -> list[Expr]:
        """What the memberships among the statements say of their letters' sorts."""
        for statement in statements:
            if statement.kind == "quality":
                names = filter(None, map(name_of, items(statement.args[0])))
                if statement.text in ("structure", "vector_space"):
                    self.named.update(dict.fromkeys(names, statement.text))
        memberships = [s for s in statements if s.kind == "chain" and s.args[1].text == "∈"]
        functions = [
            quality("function", s.args[0]) for s in memberships if is_in_a_function_space(s)
        ]
        return functions + [
            quality("complex" if kind == "point" else kind, member)
            for statement in memberships
            for member, _ in subjects(statement.args[0]) or ()
            if (kind := self.kind_of_member(heads.spelled(member), statement.args[2]))
        ]

    def kind_of_member(self, name: str, target: Expr) -> Kind | None:
        head = target.args[0] if target.kind == "call" else target
        _, below, above = scripts(head)
        spelled, capital = _letters_of(head), array_kind(name) == "matrix"
        if self.named.get(spelled) == "vector_space" or (spelled == "S_bb" and above):
            return array_kind(name)
        operators = _OF_OPERATORS.fullmatch(spelled) and (target.kind == "call" or below)
        if capital and (operators or _OF_MATRICES.match(spelled)):
            return "matrix"
        residues = (
            spelled in ("Z_bb", "F_bb") and below.kind in ("letter", "number") and below.text != "0"
        )
        quotient = target.text == "div" and _is_integers(target.args[0])
        permutes = spelled == "S" and below and name in _PERMUTATIONS
        known = (
            spelled in self.named or _OF_OTHERS.fullmatch(spelled) or _OF_MATRICES.match(spelled)
        )
        return "point" if known or residues or quotient or permutes else None


def _letters_of(head: Expr) -> str:
    """The GL of GL_n, which is two letters unless it was typed as a word."""
    factors = (f.args[0] if f.kind == "call" else f for f in factors_of(head))
    return "".join(map(heads.spelled, factors))


def _is_integers(expr: Expr) -> bool:
    return heads.spelled(expr) == "Z_bb"


def noncommuting(vocabulary: Vocabulary, statements: Sequence[Expr]) -> dict[str, Kind]:
    """The letters of formulas that nobody would write of numbers, such as [A, B] and ghg^{-1}."""
    kinds: dict[str, Kind] = {}
    for expr in (inner for statement in statements for inner in walk(statement)):
        for key in filter(None, map(vocabulary.key, _operators_in(expr))):
            if vocabulary.known(key) in (None, "real"):
                kinds[key] = "matrix" if is_capital(key) else "point"
        if expr.kind == "chain" and _maps_into_a_space(expr):
            keys = filter(None, map(vocabulary.key, items(expr.args[0])))
            kinds |= {key: "point" for key in keys if is_capital(key)}
    return kinds


def unknown_things(
    vocabulary: Vocabulary, said: Said, statements: Sequence[Expr]
) -> dict[str, Kind]:
    """After "let $a$ be a braid", a is a number only if some formula shows that it is.

    Its sort matters only if it is computed with.
    """
    others = vocabulary.random | vocabulary.functions | vocabulary.indices
    things = said.sentence.mentions.things - others
    unknown = {key for key in things if not (vocabulary.known(key) or vocabulary.evidence(key))}
    if not unknown:
        return {}
    terms = (e for statement in statements for e in walk(statement) if e.kind == "operation")
    computed_with = {vocabulary.key(e) for term in terms for e in operands(vocabulary, term)}
    return {key: "point" for key in sorted(unknown) if key in computed_with}


def unnamed_subjects(vocabulary: Vocabulary, said: Said) -> dict[str, Kind]:
    """The letters that are multiplied in "the Pauli matrices satisfy ...", which names none."""
    verb = next((place for place, word in enumerate(said.words) if word in _OBEYING), 0)
    noun, _ = phrase_at(said.words, verb - 1, NOUNS)
    if noun not in ("matrix", "complex") or "of" in said.words[:verb]:
        return {}
    nodes = (inner for clause in said.sentence.clauses for inner in walk(clause.expr))
    factors = (factor for expr in nodes if expr.text == "mul" for factor in factors_of(expr))
    keys = {letter.key for factor in factors if (letter := vocabulary.letter(factor))}
    return {key: "point" for key in sorted(keys) if vocabulary.known(key) is None}


def _operators_in(expr: Expr) -> Sequence[Expr]:
    if expr.kind == "call" and heads.spelled(expr.args[0]) in _OF_AN_OPERATOR:
        return [each for each in arguments(expr) if is_capital(heads.spelled(each))]
    if expr.kind == "chain" and expr.args[1].text in ("=", "!="):
        left, right = expr.args[:3:2]
        members = items(left.args[0]) if left.kind == "bracket" and left.text == "[ ]" else ()
        if len(members) == 2 and all(is_capital(heads.spelled(member)) for member in members):
            return members
        differences = (side.args for side in expr.args[::2] if side.text == "sub")
        swapped = (a for a, b in [(left, right), *differences] if _is_swap(a, b))
        return [letter for product in swapped for letter in product.args]
    factors = factors_of(expr)
    if len(factors) > 1 and _is_adjoint(*factors[-2:]):
        return factors[-2:]
    for place, factor in enumerate(factors[:-2]):
        if base := _inverted(factor, factors[-1]) or _inverted(factors[-1], factor):
            return [base, *factors[place + 1 : -1]]
    return ()


def _is_swap(this: Expr, that: Expr) -> bool:
    if this.text not in ("mul", "cross") or that.text != this.text:
        return False
    return this.args == that.args[::-1] != that.args and all(map(name_of, this.args))


def _is_adjoint(this: Expr, that: Expr) -> bool:
    """As the two factors of A^*A are. In lower case, the star rather marks an optimum."""
    marks = ("dagger", "star") if is_capital(heads.spelled(this)) else ("dagger",)
    pairs = (this, that), (that, this)
    return any(a.kind == "accent" and a.text in marks and a.args[0] == b for a, b in pairs)


def _inverted(inverse: Expr, letter: Expr) -> Expr:
    base, below, above = scripts(inverse)
    is_inverse = above.text == "neg" and above.args[0].text == "1" and not below
    return base if is_inverse and base == letter and name_of(base) else EMPTY


def _maps_into_a_space(declaration: Expr) -> bool:
    """As T : V -> W does, and no function with numbers for values."""
    signs, target = [sign.text for sign in declaration.args[1::2]], declaration.args[-1]
    return signs == [":", "→"] and (name_of(target) or "").removesuffix("_cal") in _SPACES


def functions_in_norms(statements: Sequence[Expr]) -> set[str]:
    """An f or an integrand in a p-norm is a function, whose norms compare otherwise."""
    nodes = [inner for statement in statements for inner in walk(statement)]
    norms = (e for e in nodes if e.kind == "script" and e.args[0].text == "‖ ‖" and e.args[1])
    measured = {name for e in norms if e.args[1].text != "2" for name in e.args[0].letters}
    integrals = (e for e in nodes if e.kind == "big" and len(e.args) == 3) if measured else ()
    integrands = (bare_letters(e.args[1]) - e.args[2].letters for e in integrals)
    return measured & (_INTEGRATED & set().union(*integrands) | {"f"})


def spread(vocabulary: Vocabulary, statements: Sequence[Expr]) -> None:
    """After a survey: what equals a complex term is complex, and so may f(z) be."""
    nodes = [inner for statement in statements for inner in walk(statement)]
    for unit in _IMAGINARY_UNITS:
        if _is_imaginary_unit(vocabulary, nodes, unit):
            vocabulary.kinds[unit] = "point"
    customary = {key for expr in nodes for key in _complex_by_custom(vocabulary, expr)}
    vocabulary.kinds |= dict.fromkeys(sorted(customary - vocabulary.declared), "point")
    for statement in statements:
        if statement.text == "complex_valued":
            for member in items(statement.args[0]):
                name = vocabulary.key(member) or ""
                vocabulary.kinds |= dict.fromkeys([name, f"{name.removesuffix('()')}()"], "point")
    kinds = Kinds(vocabulary)
    for expr in nodes * _PASSES:
        if expr.kind == "chain" and expr.args[1].text in ("=", ":="):
            key = vocabulary.key(expr.args[0])
            is_open = (
                key and key not in vocabulary.declared and vocabulary.known(key) in (None, "real")
            )
            if key and is_open and kinds.is_foreign(expr.args[2]):
                vocabulary.kinds[key] = "point"
        elif expr.kind == "call" and heads.spelled(expr.args[0]) in ("Re", "Im"):
            if (key := vocabulary.key(arguments(expr)[0])) and key not in vocabulary.declared:
                vocabulary.kinds[key] = "point"
        elif expr.kind in ("call", "accent") and (key := vocabulary.key(expr)):
            parts = arguments(expr) if expr.kind == "call" else expr.args
            if not vocabulary.known(key) and any(map(kinds.is_foreign, parts)):
                vocabulary.kinds[key] = "point"


def _complex_by_custom(vocabulary: Vocabulary, expr: Expr) -> list[str]:
    """A z that is multiplied by its conjugate, and a Fourier transform at a frequency."""
    if expr.kind == "call" and heads.spelled(expr.args[0]).endswith("_hat"):
        is_transform = name_of(arguments(expr)[0]) in _FREQUENCIES
        return [key] if is_transform and (key := vocabulary.key(expr)) else []
    return ["z", "z_bar"] if {"z", "z_bar"} <= set(map(name_of, factors_of(expr))) else []


def _is_imaginary_unit(vocabulary: Vocabulary, nodes: Sequence[Expr], name: str) -> bool:
    """Whether i is computed with, in a passage where it is no index and has no range.

    The engineers' j must also stand in a power of e, beside a frequency or an angle.
    """
    unit = Expr("letter", name)
    counts = name in vocabulary.indices | vocabulary.integers | vocabulary.declared
    for expr in nodes:
        if expr.kind == "script":
            counts |= name in expr.args[1].letters
        elif expr.kind == "chain" and expr.args[1].text in (*ORDER, "∈", "="):
            counts |= any(unit in items(side) for side in expr.args[::2])
    if name == "j":
        powers = (e.args[2].letters for e in nodes if e.kind == "script" and e.args[0].text == "e")
        counts |= not any(name in power and power & _ANGLES for power in powers)
    products = (expr for expr in nodes if expr.kind == "operation" and expr.text == "mul")
    return not counts and any(unit in product.args for product in products)
