"""What a whole claim says of each letter: enough to choose a word's sense, or find who "it" is."""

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
from boundkit.notation.sentences.dictionary import Meaning
from boundkit.notation.sentences.logic import (
    COUNTED,
    COUNTERS,
    EXISTENTIAL,
    NOTHING,
    POINTS,
    are_akin,
    conjuncts_of,
    filled,
    head,
    ranging,
    subject,
)
from boundkit.notation.tree import heads

MEANINGS: dict[str, Meaning] = {
    **dictionary.NOUNS,
    **dictionary.ADJECTIVES,
    **dictionary.PHRASES,
    **dictionary.FEATURES,
    **{f"{verb} {rest}": meaning for (verb, _, rest), meaning in dictionary.VERBS.items()},
    **{role: meaning for (role, _), meaning in dictionary.ROLES.items()},
}
_IMPLIED = {
    **dict.fromkeys(("semidefinite", "definite"), ("matrix", "symmetric")),
    **dict.fromkeys(("shape", "invertible", "skew", "idempotent"), ("matrix",)),
    **dict.fromkeys(("smooth", "lipschitz", "strongly_convex", "differentiable"), ("function",)),
    **dict.fromkeys(("independent", "iid", "independent_of"), ("random",)),
}
_CONDITIONS = ("for", "if", "given")
_OF_FUNCTIONS = frozenset(["convex", "concave", "increasing", "decreasing", "continuous"])
_SELF_MAPS = ("contraction", "nonexpansive", "monotone")
_NAMING = frozenset(["function", "real", "loss", "arbitrary"])
_BOUNDS = ("limited", "floored", "capped", "positive")
_VARIABLES = POINTS | {"s"}


def _is_a_power(expr: Expr) -> bool:
    above = scripts(expr)[2]
    return bool(above) and above.kind != "bracket" and heads.label(above) is None


def stems(side: Expr) -> list[str]:
    """Of the things that a side names; f for f(x)."""
    side = side.args[0] if side.kind == "on" else side
    found = (head(e) for e, _ in subjects(side) or ())
    return [stem for e in found if not _is_a_power(e) and (stem := heads.stem(e))]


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
    elif defines(statement) and statement.args[0].kind == "factors" and len(statement.args) == 3:
        if not within or within.kind == "chain":
            yield statement, within


def _pronouns(expr: Expr) -> set[str]:
    return {e.text for e in walk(expr) if e.kind == "pronoun"}


def _bounds(side: Expr, chain: Expr) -> list[str]:
    """The tags of a letter that the chain bounds: from below, from above, or both."""
    sign, target = chain.args[1].text, chain.args[2]
    if heads.spelled(target) == "R_bb" and target.kind != "script":
        return ["real"]
    if sign[0] not in "<>" or len(chain.args) > 3:
        return ["limited", *["floored", "capped"] * (sign != "!=")]
    is_floored = (side == chain.args[0]) == (sign[0] == ">")
    is_positive = is_floored and sign in "<>" and Expr("number", "0") in chain.args
    return ["limited", "floored" if is_floored else "capped", *["positive"] * is_positive]


def tags_of(description: Expr) -> set[str]:
    if description.kind != "described" or description.text not in MEANINGS:
        return set()
    meaning = MEANINGS[description.text]
    tags = set(re.findall(r"(?<![<\w])[a-z]+", re.sub(r"\[.*?\]", "", description.text))[:1])
    if not isinstance(meaning, str):
        return tags
    tags |= {part for part in meaning.split("; ") if part.isidentifier()}
    return tags.union(*(_IMPLIED.get(tag, ()) for tag in tags))


class Things:
    def __init__(self, supposed: Sequence[Expr], claimed: Sequence[Expr]) -> None:
        self.tags: defaultdict[str, set[str]] = defaultdict(set)
        self.sides: list[Expr] = []  # each thing or list of things, in the order brought in
        self.domains: dict[str, Expr] = {}
        self.lengths: dict[str, Expr] = {}
        self.formulas: dict[str, Expr] = {}  # the functions that are defined, as mappings
        self.declarations: list[Expr] = []  # that "on S" and f' imply of a function
        nodes = [e for statement in (*supposed, *claimed) for e in walk(statement)]
        self.letters = frozenset().union(*(e.letters for e in (*supposed, *claimed)))
        self.regions = list(dict.fromkeys(e.args[1] for e in nodes if e.kind == "on"))
        for expr in nodes:
            self.note(expr)
        for expr in nodes:
            self.note_a_function(expr)
        self.has_a_limit = any(e.kind in ("as", "for") and has_arrow(e.args[-1]) for e in nodes)
        granted = [*supposed, *(facts for claim in claimed for facts in _conditions(claim))]
        said = [e for statement in granted for e in walk(statement) if e.kind == "described"]
        self.note_formulas(granted, said)
        chosen = (e.args[0] for s in supposed for e in conjuncts_of(s) if e.text == "shown")
        self.declarations += filter(name_of, chosen)  # the k of "let k be such that a_k > 0"
        primed = {heads.spelled(e).partition("_prime")[0] for e in nodes if self.is_derivative(e)}
        for f in sorted(primed - self.formulas.keys()):
            self.declarations.append(quality("differentiable", Expr("letter", f)))
        on = [
            e.args[0] for e in said if e.args[0].kind == "on" and "distribution" not in tags_of(e)
        ]
        # "A function that is positive on S" may have values elsewhere.
        wider = {e.args[0] for e in said if e.text == dictionary.FUNCTION}
        for each in (e for e in on if e.args[0] not in wider):
            self.declare(each, {e.args[1] for e in on if e.args[0].letters & each.args[0].letters})

    def note_formulas(self, granted: Sequence[Expr], said: Sequence[Expr]) -> None:
        """An equation f(x) = ... defines f, if it is the only one and f has no property besides."""
        found = [pair for statement in granted for pair in _equations(statement, EMPTY)]
        shaped = {f for e in said if tags_of(e) - _NAMING for f in stems(e.args[0])}
        for equation, within in found:
            (function, bracket), formula = equation.args[0].args, equation.args[2]
            f, x = name_of(function) or "", name_of(bracket.args[0]) or ""
            is_sole = sum(e.args[0].args[0] == function for e, _ in found) == 1
            if not (f and is_sole) or f in shaped | formula.letters or x not in formula.letters:
                continue
            if within and f not in self.domains and ranging(within) == bracket.args[0]:
                self.domains[f] = within
            elif within:
                continue
            self.formulas[f] = spanning("mapping", x, [formula])

    def tag(self, side: Expr, *tags: str) -> None:
        for stem in stems(side):
            self.tags[stem].update(tags)
        if stems(side) and side not in self.sides and side.kind != "on":
            self.sides.append(side)

    def note(self, expr: Expr) -> None:
        if expr.kind == "described":
            self.tag(expr.args[0], *tags_of(expr))
            if expr.text == dictionary.ONE_LAW:
                self.tag(expr.args[0], "random")
            if expr.text == "=" and expr.args[0].text == "mean":
                self.tag(expr.args[0].args[0], *(["centred"] if expr.args[1].text == "0" else []))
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
        elif sign in ("⊆", "⪰", "≻", "∼"):
            self.tag(side, *{"⊆": ["set"], "∼": ["random"]}.get(sign, ["matrix", "symmetric"]))
        elif defines(chain) and side.kind == "factors":
            self.tag(side.args[0], "function")
        elif side.kind != "factors":
            self.tag(side, *_bounds(side, chain))

    def note_a_function(self, expr: Expr) -> None:
        """A letter that is convex or increasing is a function, unless it is a set or a sequence."""
        tags, side = tags_of(expr), expr.args[0] if expr.args else EMPTY
        if tags & _OF_FUNCTIONS and "distribution" not in tags:
            if not any(
                self.has(side, tag) for tag in ("set", "closed", "sequence", "listed", "random")
            ):
                self.tag(head(side), "function")

    def declare(self, on: Expr, regions: set[Expr]) -> None:
        """A function that has no domain, and is spoken of on just one set, has that one."""
        f, region = on.args
        is_new = stems(f) and all(
            s not in self.domains and s not in self.formulas for s in stems(f)
        )
        regions = {r for r in regions if r.kind != "pronoun"}
        if (
            is_new
            and not self.is_no_function(f)
            and len(regions) == 1
            and region.kind not in ("chain", "pronoun")
        ):
            if all(heads.stem(e) or e == DOTS for e in items(f)):
                into_itself = any(self.has(f, tag) for tag in _SELF_MAPS)
                values = region if into_itself else filled(r"\mathbb{R}")
                self.declarations.append(filled(r"S : A \to B", S=f, A=region, B=values))
                self.note(self.declarations[-1])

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
            return side.letters <= COUNTERS | set("stT")
        if tag == "listed":
            return DOTS in items(side)
        if tag == "sequence" and any(within for _, within in named) and DOTS not in items(side):
            return True
        if tag == "function" and (side.kind == "mapping" or side.kind == "on"):
            return True
        if side.kind == "factors":  # f(x) is a value, whatever f is
            return tag != "function" and any(tag in self.tags[stem] for stem in stems(side))
        return any(tag in self.tags[stem] for stem in stems(side))

    def sense(self, meaning: Meaning, side: Expr) -> str:
        if isinstance(meaning, str):
            return meaning
        return next(
            m for tags, m in meaning.items() if all(self.has(side, t) for t in tags.split())
        )

    def fresh(self, letters: str) -> Iterator[Expr]:
        """Letters that the claim does not use."""
        unused = (
            x for x in (*letters, *(f"{letters[0]}{n}" for n in range(3))) if x not in self.letters
        )
        return (Expr("letter", x) for x in unused)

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
        sorts = ("random", "vector", "matrix", "point")
        return any(self.has(side, sort) for sort in sorts) and not self.has(side, "function")

    def is_derivative(self, expr: Expr) -> bool:
        """As f' is, unless it was brought in as another function."""
        name = name_of(expr) or ""
        is_primed = name.endswith("_prime") and "function" in self.tags[name.partition("_prime")[0]]
        return is_primed and name not in self.domains and self.tags[name] <= {"function", *_BOUNDS}

    def bare(self, side: Expr) -> Expr:
        return side.args[0] if side.kind == "on" else side

    def whole(self, on: Expr) -> Expr:
        """The function alone, if the set is all of its domain."""
        domains = {self.domains.get(stem) for stem in stems(on)}
        return on.args[0] if domains == {on.args[1]} else on

    def domain(self, side: Expr) -> Expr:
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
        if len(variables := variables if len(variables) == 1 else variables & _VARIABLES) != 1:
            raise Unreadable(r"say of which letter this is a function, as in x \mapsto ...", f)
        return spanning("mapping", min(variables), [f])

    def refuse_unless_symmetric(self, side: Expr) -> None:
        """What is said of eigenvalues is read as a bound on the quadratic form."""
        if stems(side) and not self.has(side, "symmetric"):
            raise Unreadable("eigenvalues are read only of a matrix that is said to be symmetric")

    def resolved(self, statement: Expr) -> Expr:
        """With each pronoun replaced by the one thing that it can stand for."""
        if not (pronouns := _pronouns(statement)):
            return statement
        for expr in walk(statement):
            if expr.kind == "if" and "it" in pronouns:
                expr = expr.args[1]
            elif expr.kind != "described":
                continue
            if expr.kind in ("chain", "described") and not _pronouns(expr):
                if (term := expr.args[0]).letters and not stems(term) and term.kind != "of":
                    raise Unreadable(f"the word {min(pronouns)!r} may stand for this, or not", term)
        return self._resolved(statement, set())

    def _resolved(self, expr: Expr, wanted: set[str], described: Expr = EMPTY) -> Expr:
        if expr.kind == "pronoun":
            return self.antecedent(expr.text, wanted, [s for s in self.sides if s != described])
        if expr.kind == "of":
            wanted = {dictionary.ATTRIBUTES.get(expr.text, ("", ""))[1]} - {""}
            wanted |= (
                {"function"} if "derivative" in expr.text or expr.text == "gradient" else set()
            )
            wanted |= {"random"} if expr.text == "mean" else set()
        elif expr.kind == "described":
            # In "let m be its minimum", m is no candidate; in "X exceeds its mean", X is.
            is_new = self.tags[name_of(expr.args[0]) or ""] <= set(_BOUNDS)
            if (
                name_of(expr.args[0])
                and is_new
                and (expr.text == "=" or "their" in _pronouns(expr))
            ):
                described = expr.args[0]
            wanted = tags_of(expr) & {"function", "matrix", "random"}
            wanted |= {"function"} if tags_of(expr) & _OF_FUNCTIONS else set()
            wanted |= (
                {"function"}
                if re.search("minimi|maximi|point|constant|stationary", expr.text)
                else set()
            )
        return expr.with_args(*(self._resolved(arg, wanted, described) for arg in expr.args))

    def antecedent(self, pronoun: str, wanted: set[str], sides: Sequence[Expr]) -> Expr:
        if pronoun == "interval":
            found = [r for r in self.regions if r.kind != "pronoun"]
        else:
            found = [s for s in sides if self.has(s, "several") == (pronoun == "their")]
            if pronoun != "their":
                found += [s for s in sides if self.has(s, "sequence") and s not in found]
            wanted = {"function" if tag == "differentiable" else tag for tag in wanted}
            found = [s for s in found if all(self.has(s, tag) for tag in wanted)] or found
            found = list({tuple(stems(s)): s for s in reversed(found)}.values())
            if len(found) > 1:  # a letter that is only mentioned is no topic
                found = [s for s in found if any(self.tags[x] for x in stems(s))]
            if pronoun == "their" and len(found) == 1:  # "x, y > 0 and z > 0" may be three
                others = (s for s in sides if s not in items(found[0]) and name_of(s))
                others = (s for s in others if self.has(s, "limited"))
                found += [s for s in others if are_akin(items(found[0])[-1], s)]
        if len(found) != 1:
            raise Unreadable(f"it is not clear what the word {pronoun!r} stands for")
        return found[0]
