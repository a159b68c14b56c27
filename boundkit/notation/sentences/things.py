"""What a whole claim says of each letter, as tags. They choose among the senses of a word.

| tag | the thing |
| --- | --- |
| function, vector, matrix, random, set, ... | is of that sort |
| a name in the meaning of a description, or its first word | is so described |
| floored, capped, positive, limited | has a lower bound; an upper one; the bound > 0; any range |
| centred | has mean 0 |
| letter, formula | is one letter; is a term in a real variable, such as x^3 |
| several, pair, listed | is more than one; is two; is a list with dots |
| counter | has only letters that usually count something |
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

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
    walk,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.prose.clauses import defines, has_arrow
from boundkit.notation.prose.qualities import quality
from boundkit.notation.sentences import dictionary
from boundkit.notation.sentences.dictionary import MEANINGS, Meaning
from boundkit.notation.sentences.logic import (
    COUNTED,
    COUNTERS,
    EXISTENTIAL,
    FIXED_POINTS,
    NOTHING,
    POINTS,
    conjuncts_of,
    filled,
    head,
    ranging,
    subject,
)
from boundkit.notation.tree import heads

_IMPLIED = {  # the tags that follow from each
    **dict.fromkeys(("semidefinite", "definite"), ("matrix", "symmetric")),
    **dict.fromkeys(("shape", "invertible", "skew", "idempotent"), ("matrix",)),
    **dict.fromkeys(("smooth", "lipschitz", "strongly_convex", "differentiable"), ("function",)),
    **dict.fromkeys(("independent", "iid", "independent_of"), ("random",)),
}
_SHOWN_BY_SIGN = {
    "⊆": ("set",),
    "∼": ("random",),
    **dict.fromkeys(("⪰", "≻"), ("matrix", "symmetric")),
}
_CONDITIONS = ("for", "if", "given")
SHAPES = frozenset(["convex", "concave", "increasing", "decreasing", "continuous"])
_SELF_MAPS = ("contraction", "nonexpansive", "monotone")
_NAMING = frozenset(["function", "real", "loss", "arbitrary"])  # they give a function no property
BOUNDS = frozenset(["limited", "floored", "capped", "positive"])
_COUNTS = COUNTERS | {"s", "t", "T"}
_SPARE_NAMES = 3  # z0, z1 and z2, for a claim that uses all of the letters offered
# A word's sense may rest on these as on a hypothesis, so only a hypothesis gives them.
_PREMISES = frozenset(
    [
        "floored",
        "capped",
        "positive",
        "symmetric",
        "centred",
        "normalised",
        "convex",
        "strictly_convex",
        "strongly_convex",
    ]
)
_VARIABLES = POINTS | {"s"}


def _is_a_power(expr: Expr) -> bool:
    above = scripts(expr)[2]
    return bool(above) and above.kind != "bracket" and heads.label(above) is None


def _is_transpose(first: Expr, second: Expr) -> bool:
    return first in (filled(r"S^\top", S=second), filled("S^T", S=second))


def stems(side: Expr) -> list[str]:
    """The stems of the things that a side names; f for f(x). A power such as x^2 names none."""
    found = (head(e) for e, _ in subjects(without_region(side)) or ())
    return [stem for e in found if not _is_a_power(e) and (stem := heads.stem(e))]


def without_region(side: Expr) -> Expr:
    """The f of "f on S"."""
    return side.args[0] if side.kind == "on" else side


def _conditions(claim: Expr) -> Iterator[Expr]:
    return (e.args[-1] for e in walk(claim) if e.kind in _CONDITIONS)


def _equations(statement: Expr, within: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each f(x) = ... that is stated outright, with the range that it is stated for."""
    if statement.kind in ("all of", "given"):
        for part in statement.args:
            yield from _equations(part, within)
    elif statement.kind == "for" and statement.text not in EXISTENTIAL and not within:
        facts = statement.args[2]
        yield from _equations(statement.args[0], EMPTY if facts == NOTHING else facts)
    elif statement.kind == "if" and not within:
        yield from _equations(*statement.args)
    elif statement.kind == "throughout" and not within and defines(statement.args[0]):
        equation, region = statement.args
        for point in sorted(equation.args[0].letters & POINTS):
            yield from _equations(equation, relation(Expr("letter", point), "∈", region))
    elif defines(statement) and statement.args[0].kind == "factors" and len(statement.args) == 3:
        if not within or within.kind == "chain":
            yield statement, within


def _bounds(side: Expr, chain: Expr) -> list[str]:
    """The tags of a letter that the chain bounds: from below, from above, or both."""
    sign, target = chain.args[1].text, chain.args[2]
    if heads.spelled(target) == "R_bb" and target.kind != "script":
        return ["real"]
    if sign == "!=":
        return ["limited"]
    if sign[0] not in "<>" or len(chain.args) > 3:
        return ["limited", "floored", "capped"]
    larger = chain.args[0] if sign[0] == ">" else chain.args[2]
    if side != larger:
        return ["limited", "capped"]
    if sign in ("<", ">") and Expr("number", "0") in chain.args:
        return ["limited", "floored", "positive"]
    return ["limited", "floored"]


def tags_of(description: Expr) -> set[str]:
    """The tags that a description gives to its subject."""
    if description.kind != "described" or description.text not in MEANINGS:
        return set()
    meaning = MEANINGS[description.text]
    required = re.sub(r"\[.*?\]|<\w+>", "", description.text)  # without options and values
    tags = set(re.findall(r"(?<!\w)[a-z]+", required)[:1])
    if not isinstance(meaning, str):
        return tags
    tags |= {part for part in meaning.split("; ") if part.isidentifier()}
    return tags.union(*(_IMPLIED.get(tag, ()) for tag in tags))


class Things:
    """The tables are by stem, so that what is said of a_1 is known of a_i too."""

    def __init__(self, supposed: Sequence[Expr], claimed: Sequence[Expr]) -> None:
        self.tags: defaultdict[str, set[str]] = defaultdict(set)
        self.sides: list[Expr] = []  # each thing or list of things, in the order brought in
        self.domains: dict[str, Expr] = {}
        self.lengths: dict[str, Expr] = {}  # the d of x ∈ R^d
        self.formulas: dict[str, Expr] = {}  # the functions that are defined, as mappings
        self.declarations: list[Expr] = []  # the hypotheses that "on S" and f' imply
        self.withheld = frozenset[str]()  # the tags that the statement being noted cannot give
        nodes = [e for statement in (*supposed, *claimed) for e in walk(statement)]
        self.letters = frozenset().union(*(e.letters for e in (*supposed, *claimed)))
        self.regions = list(dict.fromkeys(e.args[1] for e in nodes if e.kind == "on"))
        granted = [*supposed, *(facts for claim in claimed for facts in _conditions(claim))]
        premises = {id(e) for statement in granted for e in walk(statement)}
        for expr in nodes:
            self.withheld = frozenset() if id(expr) in premises else _PREMISES
            self.note(expr)
        self.withheld = frozenset()
        for expr in nodes:
            self.note_a_function(expr)
        self.has_a_limit = any(e.kind in ("as", "for") and has_arrow(e.args[-1]) for e in nodes)
        # The descriptions that are supposed, as opposed to claimed.
        self.said = [e for statement in granted for e in walk(statement) if e.kind == "described"]
        self.note_formulas(granted)
        chosen = (e.args[0] for s in supposed for e in conjuncts_of(s) if e.text == "shown")
        self.declarations += filter(name_of, chosen)  # the k of "let k be such that a_k > 0"
        primed = {heads.spelled(e).partition("_prime")[0] for e in nodes if self.is_derivative(e)}
        for f in sorted(primed - self.formulas.keys()):
            self.declarations.append(quality("differentiable", Expr("letter", f)))
        self.note_domains()

    def note_formulas(self, granted: Sequence[Expr]) -> None:
        """An equation f(x) = ... defines f, if it is the only one and f has no property besides."""
        found = [pair for statement in granted for pair in _equations(statement, EMPTY)]
        shaped = {f for e in self.said if tags_of(e) - _NAMING for f in stems(e.args[0])}
        for equation, within in found:
            (function, bracket), formula = equation.args[0].args, equation.args[2]
            f, x = name_of(function) or "", name_of(bracket.args[0]) or ""
            is_sole = sum(e.args[0].args[0] == function for e, _ in found) == 1
            if not (f and is_sole) or f in shaped | formula.letters or x not in formula.letters:
                continue
            if not within and x in FIXED_POINTS:  # f(a) = 2a may give one value
                continue
            if within and f not in self.domains and ranging(within) == bracket.args[0]:
                self.domains[f] = within
            elif within:
                continue
            self.formulas[f] = spanning("mapping", x, [formula])

    def tag(self, side: Expr, *tags: str) -> None:
        for stem in stems(side):
            self.tags[stem] |= set(tags) - self.withheld
        if stems(side) and side not in self.sides and side.kind != "on":
            self.sides.append(side)

    def note(self, expr: Expr) -> None:
        if expr.kind == "described":
            self.tag(expr.args[0], *tags_of(expr))
            if expr.text == dictionary.ONE_LAW:
                self.tag(expr.args[0], "random")
            if expr.text == "=" and expr.args[0].text == "mean":
                tags = ["centred"] if expr.args[1].text == "0" else []
                self.tag(expr.args[0].args[0], *tags)
            if expr.text in ("projection", "projected"):  # it is defined only if the set is closed
                self.tag(expr.args[-1], "closed", "set")
            if "S : A" in str(MEANINGS.get(expr.text)):
                self.domains |= dict.fromkeys(stems(expr.args[0]), expr.args[1])
            if MEANINGS.get(expr.text) == "in":
                self.note(relation(expr.args[0], "∈", expr.args[1]))
        elif expr.kind in ("of", *COUNTED):
            self.tag(expr.args[0])
        elif expr.kind == "chain" and (side := subject(expr)):
            self.note_a_relation(side, expr)
        elif expr.kind == "chain" and expr.args[1].text == "=" and expr.args[2].text == "0":
            for x in self.sides:
                if expr.args[0] in (filled(r"\mathbb{E}[S]", S=x), filled(r"\mathbb{E} S", S=x)):
                    self.tag(x, "centred")

    def note_a_relation(self, side: Expr, chain: Expr) -> None:
        sign, target = chain.args[1].text, chain.args[2]
        above = scripts(target)[2]
        if sign == ":":
            self.tag(side, "function")
            self.domains |= dict.fromkeys(stems(side), target)
        elif sign == "∈" and above and above.kind != "sign":
            self.tag(side, "matrix" if any(e.is_sign("×") for e in above.args) else "vector")
            self.lengths |= dict.fromkeys(stems(side), above)
        elif sign in _SHOWN_BY_SIGN:
            self.tag(side, *_SHOWN_BY_SIGN[sign])
        elif defines(chain) and side.kind == "factors":
            self.tag(side.args[0], "function")
        elif side.kind != "factors":
            self.tag(side, *_bounds(side, chain))

    def note_a_function(self, expr: Expr) -> None:
        """A letter that is convex or increasing is a function, unless it is a set or a sequence."""
        tags, side = tags_of(expr), expr.args[0] if expr.args else EMPTY
        if tags & SHAPES and "distribution" not in tags:
            if not self.has_any(side, "set", "closed", "sequence", "listed", "random"):
                self.tag(head(side), "function")

    def note_domains(self) -> None:
        """A function that has no domain, and is spoken of on just one set, has that one."""
        limited = [
            e for e in self.said if e.args[0].kind == "on" and "distribution" not in tags_of(e)
        ]
        pairs = [e.args[0].args for e in limited]
        # "A function that is positive on S" may have values elsewhere.
        wider = {e.args[0] for e in self.said if e.text == dictionary.FUNCTION}
        for f, region in pairs:
            regions = {r for g, r in pairs if g.letters & f.letters and r.kind != "pronoun"}
            is_a_set = region.kind not in ("chain", "pronoun")
            if len(regions) == 1 and is_a_set and f not in wider and self.lacks_a_domain(f):
                into_itself = self.has_any(f, *_SELF_MAPS)
                values = region if into_itself else filled(r"\mathbb{R}")
                self.declarations.append(filled(r"S : A \to B", S=f, A=region, B=values))
                self.note(self.declarations[-1])

    def lacks_a_domain(self, f: Expr) -> bool:
        are_names = stems(f) and all(heads.stem(e) or e == DOTS for e in items(f))
        if not are_names or self.is_no_function(f):
            return False
        return all(stem not in self.domains and stem not in self.formulas for stem in stems(f))

    def has(self, side: Expr, tag: str) -> bool:
        named = subjects(side) or ()
        if tag == "several":
            return len(named) > 1 or any(within for _, within in named)
        if tag == "pair":
            return len(items(side)) == 2
        if tag == "formula":
            points = side.letters & _VARIABLES if not stems(side) else ()
            return any("integer" not in self.tags[x] for x in points)
        if tag == "letter":
            return name_of(side) is not None
        if tag == "counter":
            return side.letters <= _COUNTS
        if tag == "listed":
            return DOTS in items(side)
        if tag == "sequence" and any(within for _, within in named) and DOTS not in items(side):
            return True
        if tag == "function" and (side.kind == "mapping" or side.kind == "on"):
            return True
        if side.kind == "factors":  # f(x) is a value, whatever f is
            return tag != "function" and any(tag in self.tags[stem] for stem in stems(side))
        return any(tag in self.tags[stem] for stem in stems(side))

    def has_any(self, side: Expr, *tags: str) -> bool:
        return any(self.has(side, tag) for tag in tags)

    def sense(self, meaning: Meaning, side: Expr) -> str:
        """The sense that a word has, when it is said of this thing."""
        if isinstance(meaning, str):
            return meaning
        rows = meaning.items()
        return next(row for tags, row in rows if all(self.has(side, t) for t in tags.split()))

    def fresh(self, letters: str) -> Iterator[Expr]:
        """Letters that the claim does not use."""
        spare = [f"{letters[0]}{n}" for n in range(_SPARE_NAMES)]
        return (Expr("letter", x) for x in (*letters, *spare) if x not in self.letters)

    def family(self, side: Expr) -> Expr:
        """In "the X_i are independent", X_i stands for the list that was brought in."""
        lists = [s for s in self.sides if stems(s) == stems(side) and self.has(s, "several")]
        return lists[0] if scripts(side)[1].kind == "letter" and lists else side

    def is_variable(self, letter: str, f: Expr) -> bool:
        """Whether the letter is the argument of the function, and no parameter."""
        if f.kind in ("on", "of") or (stems(f) and not self.has(head(f), "function")):
            return False
        formula = self.formula_of(f)
        if formula.kind == "mapping":
            return letter == formula.text
        return letter in _VARIABLES and letter not in formula.letters

    def is_no_function(self, side: Expr) -> bool:
        has_a_sort = self.has_any(side, "random", "vector", "matrix", "point")
        return has_a_sort and not self.has(side, "function")

    def is_derivative(self, expr: Expr) -> bool:
        """Whether it is a derivative. f' is one, unless it was brought in as another function."""
        name = name_of(expr) or ""
        is_primed = name.endswith("_prime") and "function" in self.tags[name.partition("_prime")[0]]
        return is_primed and name not in self.domains and self.tags[name] <= BOUNDS | {"function"}

    def whole(self, on: Expr) -> Expr:
        """The function alone, if the set is all of its domain."""
        domains = {self.domains.get(stem) for stem in stems(on)}
        return on.args[0] if domains == {on.args[1]} else on

    def domain(self, side: Expr) -> Expr:
        """The set on which a function is meant, or `EMPTY` if none is stated."""
        if side.kind == "on":
            return side.args[1]
        used = stems(side) or sorted(side.letters & self.domains.keys())
        domains = {self.domains.get(stem, EMPTY) for stem in used} or {EMPTY}
        if len(domains) > 1:
            raise Unreadable("these functions have different domains", side)
        return domains.pop()

    def length(self, side: Expr) -> Expr:
        lengths = {self.lengths.get(stem, EMPTY) for stem in stems(side)}
        return lengths.pop() if len(lengths) == 1 and self.has(side, "vector") else EMPTY

    def formula_of(self, f: Expr) -> Expr:
        """A function as a `mapping`, if it is given by a formula; and else its name."""
        if f.kind == "mapping" or f == DOTS or (stems(f) and stems(f)[0] not in self.formulas):
            return f.args[0] if f.kind == "factors" else f
        if stems(f):
            return self.formulas[stems(f)[0]]
        functions = {x for x in f.letters if "function" in self.tags[x]}
        if functions and not any(e.kind == "factors" and subject(e) for e in walk(f)):  # f + g
            x = next(self.fresh("zwu"))
            body = rewritten(
                f, lambda e: filled("S(A)", S=e, A=x) if name_of(e) in functions else None
            )
            return spanning("mapping", x.text, [body])
        variables = f.letters - functions - {"e", "pi"}
        if len(variables) != 1:
            variables &= _VARIABLES
        if len(variables) != 1:
            raise Unreadable(r"say of which letter this is a function, as in x \mapsto ...", f)
        return spanning("mapping", min(variables), [f])

    def refuse_unless_symmetric(self, side: Expr) -> None:
        """What is said of eigenvalues is read as a bound on the quadratic form."""
        if not self.is_symmetric(side):
            raise Unreadable("eigenvalues are read only of a matrix that is said to be symmetric")

    def is_symmetric(self, term: Expr) -> bool:
        """Whether it is said to be, or is a power or a sum of such matrices, or AᵀA or AAᵀ."""
        if term.kind == "terms":
            return all(self.is_symmetric(e) for e in term.args[::2] if e)
        if term.kind == "factors" and len(term.args) == 2 and not stems(term):
            first, second = term.args
            return _is_transpose(first, second) or _is_transpose(second, first)
        if _is_a_power(term) and heads.stem(term):
            return "symmetric" in self.tags[heads.stem(term) or ""]
        return term == Expr("letter", "I") or self.has(term, "symmetric")
