"""Formulas that stand for words, or for other formulas."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    items,
    name_of,
    relation,
    rewritten,
    scripts,
    spanning,
    unbracketed,
    walk,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.randomness import AVERAGES
from boundkit.notation.prose.clauses import enumerates
from boundkit.notation.sentences import dictionary
from boundkit.notation.sentences.dictionary import MEANINGS
from boundkit.notation.sentences.logic import (
    all_of,
    condition,
    described,
    filled,
    said_of,
    subject,
    under,
)
from boundkit.notation.sentences.recurrences import is_computed_with
from boundkit.notation.sentences.things import tags_of
from boundkit.notation.tree import heads

REALS, INTEGERS = filled(r"\mathbb{R}"), filled(r"\mathbb{Z}")
_LETTERS = {"function": "fgh", "matrix": "ABM", "random": "XYZ", "event": "ABC", "": "abuv"}
# After one of these, it is not clear how much "so" repeats.
_QUALIFIERS = ("on", "of each", "of none", "not all", "any of", "not")
_CONES = {"": "symmetric", "+": "positive semidefinite", "+ +": "positive definite"}


def tidied(formula: Expr) -> Expr:
    """(a_k) gets its range; f(·) is f, x = 0, 1 is x ∈ {0, 1}, and (x_1, ..., x_n) is x."""
    if _is_unranged_family(formula):
        index = scripts(formula.args[0])[1]
        return spanning("script", "", [formula, relation(index, "∈", INTEGERS), EMPTY])
    if formula.kind == "factors" and formula.args[1:] == (filled(r"(\cdot)"),):
        return formula.args[0]
    signs = [sign.text for sign in formula.args[1::2]] if formula.kind == "chain" else []
    if signs == ["=", "∈"] and _lists_entries(formula.args[0], formula.args[2]):
        return relation(formula.args[0], "∈", formula.args[4])
    if signs == ["="] and _lists_entries(formula.args[0], formula.args[2]):
        ends = [scripts(items(formula.args[2].args[0])[n])[1] for n in (0, -1)]
        if ends[0].text == "1" and ends[1]:
            return filled(r"S \in \mathbb{R}^{A}", S=formula.args[0], A=ends[1])
    if enumerates(formula) and DOTS not in items(formula.args[2]):
        return relation(formula.args[0], "∈", spanning("bracket", "\\{ \\}", formula.args[2:]))
    if signs == ["⊆"] and scripts(tidied(formula.args[0]))[0].text == "( )":
        return relation(tidied(formula.args[0]), "∈", formula.args[2])
    return formula


def _is_unranged_family(formula: Expr) -> bool:
    if formula.kind != "bracket" or formula.text not in ("( )", "\\{ \\}"):
        return False
    base, below, above = scripts(formula.args[0])
    return name_of(base) is not None and below.kind == "letter" and not above


def _lists_entries(vector: Expr, entries: Expr) -> bool:
    members = items(entries.args[0]) if entries.text == "( )" else ()
    return DOTS in members and all(m == DOTS or scripts(m)[0] == vector for m in members)


def _word(first: str, *values: Expr, of: Expr) -> Expr:
    """The description whose key in the dictionary starts with these words."""
    key = next(key for key in MEANINGS if key.replace("( ", "").startswith(first))
    return described(key, *values, of=of)


def in_words(statement: Expr) -> Expr:
    """Formulas such as A ∈ S^n_+ and X ∼ Bernoulli(p), as the descriptions that they stand for."""
    return rewritten(statement, _in_words)


def _in_words(chain: Expr) -> Expr | None:
    if chain.kind == "described" and MEANINGS.get(chain.text) == "in":
        return _member(chain.args[0], chain.args[1])
    if chain.kind != "chain":
        return None
    signs = [sign.text for sign in chain.args[1::2]]
    side, _, target = chain.args[:3]
    if signs == [":", "→"] and chain.args[4] == REALS and any(e.is_sign("×") for e in target.args):
        return described(dictionary.FUNCTION, of=side)
    if {"⪯", "⪰", "≺", "≻"}.issuperset(signs):  # what multiplies the identity is a number
        multiples = (e.args[0] for e in chain.args if e.args[1:] == (Expr("letter", "I"),))
        numbers = [relation(e, "∈", REALS) for e in multiples if (name_of(e) or "").isupper()]
        return under([condition("given", all_of(numbers))], chain) if numbers else chain
    if signs == ["→"] and not name_of(side):
        return _word("tend/s", target, of=side)
    if signs == ["∈"]:
        return _member(side, target) or chain
    if signs == ["∼"] and subject(side):
        name, *parameters = target.args if target.kind == "factors" else (target,)
        if heads.spelled(name).lower() in ("bernoulli", "bern", "ber") and len(parameters) == 1:
            return _word("bernoulli '('", unbracketed(parameters[0]), of=side)
    if signs == ["<"] and target.is_sign("∞") and side.kind == "factors":
        if heads.operator(*side.args[:2]) in AVERAGES:  # each is taken to exist
            return _word("measurable", of=side)
    return chain


def _member(side: Expr, target: Expr) -> Expr | None:
    """What membership of S^n, of one of its cones or of the simplex says; None for another set."""
    name, (_, below, above) = heads.spelled(target), scripts(target)
    capital = heads.spelled(items(side or DOTS)[0])[:1].isupper()
    if name in ("S_bb", "S_cal", "S_bold") and above.kind in ("letter", "number") and capital:
        if (cone := _CONES.get(below.text)) and (below.text or not below):
            space = filled(r"S \in \mathbb{R}^{A \times A}", S=side, A=above)
            return all_of([space, _word("symmetric", of=side), _word(cone, of=side)])
    if name == "Delta" and not above and below.kind in ("letter", "number"):
        space = filled(r"S \in \mathbb{R}^{A}", S=side, A=below)
        return all_of([space, _word("probability vector", of=side)])
    return None


def in_coordinates(statements: Sequence[Expr]) -> list[Expr]:
    """An inner product space is R^d, with a d of its own: finitely many vectors span no more."""
    nodes = [e for statement in statements for e in walk(statement)]
    spaces = {e.args[0] for e in nodes if "space" in tags_of(e)}
    if not spaces:
        return list(statements)
    used = frozenset().union(*(statement.letters for statement in statements))
    size = Expr("letter", next(x for x in ("d", "n", "m", "dimension") if x not in used))
    if len(spaces) > 1 or not name_of(*spaces):
        raise Unreadable("only one space can be named")
    space = filled(r"\mathbb{R}^{A}", A=size)
    return [rewritten(s, lambda e: space if e in spaces else None) for s in statements]


def as_families(statements: Sequence[Expr]) -> list[Expr]:
    """In "let a_n be a sequence", a_n stands for (a_n); and that may get a start."""
    said = (e for statement in statements for e in walk(statement) if "sequence" in tags_of(e))
    members = {e.args[0] for e in said if e.args[0].kind == "script" and name_of(e.args[0].args[0])}

    def change(expr: Expr) -> Expr | None:
        if expr.kind != "described" or expr.args[0] not in members:
            return None
        return expr.with_args(tidied(spanning("bracket", "( )", expr.args[:1])), *expr.args[1:])

    statements = [rewritten(statement, change) for statement in statements]
    first = _first_index([e for statement in statements for e in walk(statement)])

    def started(expr: Expr) -> Expr | None:
        base, below, _ = scripts(expr)
        # The range that `tidied` supplies has no place in the text.
        is_supplied = below.args[2:] == (INTEGERS,) and not below.args[1].end
        if first and base.kind == "bracket" and is_supplied:
            return expr.with_args(base, relation(below.args[0], ">=", first), EMPTY)
        return None

    return [rewritten(statement, started) for statement in statements]


def _first_index(nodes: Sequence[Expr]) -> Expr:
    """Where a sequence with no range starts, if the claim shows that."""
    subscripts = [e.args[1] for e in nodes if e.kind == "script"]
    starts = {e.args[2].text if e.kind == "chain" else e.text for e in subscripts}
    indices = frozenset().union(*(e.letters for e in subscripts))
    for chain in (e for e in nodes if e.kind == "chain" and len(e.args) == 3):
        left, sign, right = chain.args
        if sign.text == ">=" and left.text in indices:  # "for n >= 0"
            starts.add(right.text)
        elif sign.text == "=" and is_computed_with(scripts(left)[1].text, right):  # a_n = 1/n
            starts.add("1")
    looks_back = any(part.is_sign("-") for e in subscripts for part in e.args)  # as a_{k-1} does
    if "0" in starts or ("1" in starts and looks_back):
        return Expr("number", "0")
    return Expr("number", "1") if "1" in starts else EMPTY


def lettered(statements: Sequence[Expr]) -> list[Expr]:
    """A thing with no name gets a letter that is usual for its sort."""
    used = set().union(*(statement.letters for statement in statements))
    letters: dict[Expr, Expr] = {}
    said = [e for statement in statements for e in walk(statement) if e.kind == "described"]
    for thing in (e for each in said for e in items(each.args[0]) if e.kind == "unnamed"):
        tags = {tag for e in said if thing in items(e.args[0]) for tag in tags_of(e)}
        usual = next(row for sort, row in _LETTERS.items() if sort in tags or not sort)
        if thing not in letters:
            name = next((x for x in usual if x not in used), f"{usual[0]}{len(used)}")
            letters[thing] = Expr("letter", name)
            used.add(name)
    return [rewritten(statement, letters.get) for statement in statements]


def likewise(statement: Expr) -> Expr:
    """ "If A and B are symmetric, then so is A + B" says of it all that was said of them."""

    def change(expr: Expr) -> Expr | None:
        if expr.kind != "if" or expr.args[0].kind != "likewise":
            return None
        said = [e for e in walk(expr.args[1]) if e.kind == "described" and "real" not in tags_of(e)]
        is_qualified = any(e.kind in _QUALIFIERS for e in walk(expr.args[1]))
        if not said or is_qualified or len({e.args[0] for e in said}) > 1:
            return None
        kept = (e for e in said if MEANINGS.get(e.text) != "tacit")
        thing = expr.args[0].args[0]
        claim = said_of(thing, all_of(described(e.text, *e.args[1:]) for e in kept))
        return expr.with_args(claim, expr.args[1])

    statement = rewritten(statement, change)
    if found := next((e for e in walk(statement) if e.kind == "likewise"), None):
        raise Unreadable("it is not clear what the word 'so' stands for", found)
    return statement
