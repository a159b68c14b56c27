"""What each description says of its subject, by the dictionary and by what else is said of it."""

from __future__ import annotations

import itertools
import re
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
    walk,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.prose.qualities import quality
from boundkit.notation.sentences import dictionary
from boundkit.notation.sentences.attributes import (
    Attributes,
    for_all,
    instance,
    lying_in,
    ranging_letter,
)
from boundkit.notation.sentences.dictionary import MEANINGS
from boundkit.notation.sentences.logic import (
    COUNTED,
    COUNTERS,
    EXISTENTIAL,
    INDICES,
    NOTHING,
    POINTS,
    all_of,
    are_akin,
    attribute,
    both,
    condition,
    conjuncts_of,
    count_of,
    filled,
    free_letters,
    head,
    names,
    negated,
    subject,
    under,
)
from boundkit.notation.sentences.pointwise import at_each_point, in_each_entry, throughout
from boundkit.notation.sentences.special_words import SpecialWords
from boundkit.notation.sentences.things import Things, stems, tags_of, without_region
from boundkit.notation.tree import heads

_ZERO, _ONE = Expr("number", "0"), Expr("number", "1")
_NABLA = Expr("word", r"\nabla")
OF_FUNCTIONS = frozenset(
    [
        "convex",
        "concave",
        "increasing",
        "decreasing",
        "differentiable",
        "smooth",
        "lipschitz",
        "strongly_convex",
        "strictly_convex",
        "strictly_concave",
        "strictly_increasing",
        "strictly_decreasing",
    ]
)
_SHAPES = {*OF_FUNCTIONS, "function"}
_OF_SEVERAL = frozenset(
    ["independent", "iid", "identical", "pairwise", "uncorrelated", "disjoint", "perpendicular"]
)
# The tags of words that are denied of several things together. "Of" and "the" start "the same ...".
_JOINT = _OF_SEVERAL | {
    "equal",
    "distinct",
    "orthogonal",
    "mutually",
    "of",
    "opposite",
    "the",
    "commuting",
}
_OF_A_POINT = {role for role, _ in dictionary.ROLES} | {
    dictionary.UPPER_BOUND,
    dictionary.LOWER_BOUND,
}
_CONSTANT_OF = {"lipschitz_constant": "lipschitz", "smoothness_constant": "smooth"}
_SIZES = frozenset("dkmnpN")  # the usual letters for a dimension
_SIGNED = frozenset("xyzh")  # and for a number that may have either sign
_BOUNDED_IN_SIZE = ("entries", "values", "derivative", "second derivative")
_SORTS = frozenset(["real", "vector", "matrix", "function", "set", "event", "random", "constant"])
_DEFINING = (*dictionary.COLLECTIVES, "inverse")  # in "with sum $S$", the letter is defined
# These parts of a meaning state nothing, and only choose the sense of other words.
_ONLY_TAGS = ("sequence", "centred", "space", "estimates", "some_lipschitz", "some_strongly_convex")
_SIGNS = {"S > 0": ">", r"S \ge 0": ">=", "S < 0": "<", r"S \le 0": "<="}
_INTERVALS = {
    ">": r"(A, \infty)",
    ">=": r"[A, \infty)",
    "<": r"(-\infty, A)",
    "<=": r"(-\infty, A]",
}
_SEMIDEFINITE = {">": "≻", ">=": "⪰", "<": "≺", "<=": "⪯"}


class Descriptions:
    def __init__(self, things: Things) -> None:
        self.things = things
        self.terms = Attributes(things, self.spelled_out)
        self.special = SpecialWords(things, self.terms).table

    def spelled_out(self, statement: Expr) -> Expr:
        """The statement with a formula or a quality in the place of each description."""
        return rewritten(statement, self.change)

    def change(self, expr: Expr) -> Expr | None:
        """What takes the place of one node; None to keep it, and look inside."""
        if expr.kind == "described":
            side, *values = expr.args
            return self.said(expr.text, side, [self.spelled_out(value) for value in values])
        if expr.kind in COUNTED:
            return self.counted(expr)
        if expr.kind == "entrywise":
            if expr.args[0].kind != "chain" or not (said := in_each_entry(self.things, *expr.args)):
                raise Unreadable("write this of an entry, as in `x_i` for all `i`", expr.args[0])
            return said
        if expr.kind == "throughout":
            return self.spelled_out(throughout(self.things, *expr.args))
        if expr.kind == "chain" and expr.args[1].text in ("<", "<=", ">", ">=", "="):
            return at_each_point(self.things, expr) or in_each_entry(self.things, expr)
        if expr.kind == "of":
            return self.terms.one(expr)
        if expr.kind == "on" and self.things.whole(expr) is not expr:
            return NOTHING
        if expr.kind == "on":
            raise Unreadable("it is not clear what is said to hold on this set", expr.args[1])
        if expr.kind == "all of":
            return all_of(map(self.spelled_out, expr.args))
        if expr.kind in ("for", "if") and expr.text != "made":
            is_a_range = expr.args[-1].kind == "chain" and expr.text not in EXISTENTIAL
            if is_a_range and (said := self.on_a_range(expr.args[0], expr.args[-1])):
                return said
            self.refuse_a_stray_range(expr)
        return None

    def refuse_a_stray_range(self, limited: Expr) -> None:
        """In "f is positive for x > 0", the range would be lost, since nothing shows its letter."""
        statement, within = limited.args[:2]
        if limited.text in ("comma", "and"):  # it may well be one more hypothesis
            return
        within = within.args[0] if within.kind == "not" else within
        letters = set(names(within)) if limited.kind == "for" else {ranging_letter(within)}
        if not letters & (POINTS | COUNTERS) or letters & free_letters(statement):
            return
        for part in conjuncts_of(_core(statement)):
            sides = part.args[:1] if part.kind in ("described", *COUNTED) else part.args[::2]
            for side in (e.args[0] if e.kind == "of" else e for e in sides):
                is_varying = self.things.has_any(side, "function", "sequence", "listed")
                if is_varying or self.things.is_derivative(side):
                    raise Unreadable("show this letter in the statement, as in f(x) or a_n", within)

    def on_a_range(self, statement: Expr, within: Expr) -> Expr | None:
        """In "f is convex for x > 0", the range is a part of the domain."""
        parts = conjuncts_of(_core(statement))
        if not all(e.kind == "described" and tags_of(e) & _SHAPES for e in parts) or not parts:
            return None
        if any(not self.things.is_variable(ranging_letter(within), e.args[0]) for e in parts):
            return None

        def limited(e: Expr) -> Expr | None:
            if e not in parts:
                return None
            return e.with_args(spanning("on", "", [e.args[0], within]), *e.args[1:])

        return self.spelled_out(rewritten(statement, limited))

    def counted(self, expr: Expr) -> Expr:
        """What "not", "or", "one of" or "not all" says of the members of a side."""
        side, description = expr.args
        if expr.kind in ("of some", "not all"):
            side = self.things.family(side)
            if stems(side) and not self.things.has(side, "several"):
                raise Unreadable("list these as x_1, ..., x_n", side)

        def about(member: Expr) -> Expr:
            return self.spelled_out(
                rewritten(description, lambda e: member if e.kind == "member" else None)
            )

        tags = {tag for e in walk(description) for tag in tags_of(e)}
        if expr.kind == "of each" and self.things.has(side, "function") and not tags & _SHAPES:
            raise Unreadable("this may be meant of each value or of all", side)
        is_joint = tags & _JOINT or (self.things.has(side, "sequence") and expr.text != "never")
        denial = negated if expr.kind != "of each" else lambda statement: statement
        if expr.kind == "not all" or (is_joint and expr.kind != "of some"):
            return denial(about(side))
        found = self.terms.values(side) if expr.text == "never" else self.terms.members(side)
        if expr.kind != "of some":
            return all_of(for_all(ranges, denial(about(term))) for term, ranges in found)
        cases = [
            under([condition("for", subject(r), r, text="exists") for r in ranges], about(term))
            for term, ranges in found
        ]
        return cases[0] if len(cases) == 1 else spanning("any of", "", cases)

    def said(self, key: str, side: Expr, values: Sequence[Expr]) -> Expr:
        """What the words under a key of the dictionary say of a side."""
        if key == "shown":
            return _shown(side, *values)
        if key.startswith("usual "):
            return _usual(key.removeprefix("usual "), side)
        if side.kind == "of" and side.text in ("entries", "eigenvalues", "gradient"):
            if found := self.of_all_parts(key, side, values):
                return found
        if values and (in_turn := self.one_for_each(key, side, values)):
            return in_turn
        if side.kind == "on" and (key in _OF_A_POINT or self.things.has(side.args[1], "event")):
            raise Unreadable("it is not clear what is said to hold on this set", side.args[1])
        if side.kind == "on" and self.things.is_no_function(side.args[0]):
            point, region = side.args  # as in "a random variable on [0, 1]"
            return both(self.said(key, point, values), relation(point, "∈", region))
        if key == dictionary.IN_REGION and self.things.has(side, "function"):
            raise Unreadable(
                "say `on` of a function's domain, and `with values in` of its range", side
            )
        if key in dictionary.COMPARISONS:
            return self.compared(side, key, values[0])
        meaning = self.things.sense(MEANINGS.get(key, key), side)
        if meaning.startswith("!"):
            raise Unreadable(meaning[1:], side)
        if key in (dictionary.BETWEEN, dictionary.STRICTLY_BETWEEN) and not self.are_in_order(
            *values
        ):
            values = [filled(rf"\{end}(A, B)", A=values[0], B=values[1]) for end in ("min", "max")]
        if key == dictionary.BOUNDED_BY and meaning == r"S \le A":
            meaning = self.sense_of_a_bound(side)
        if key == dictionary.IN_THE_DOMAIN and (self.things.domains or self.things.formulas):
            raise Unreadable("write out in which set this lies", side)
        if key == dictionary.SUBGAUSSIAN and scripts(values[0])[2]:
            raise Unreadable("authors differ on this constant; give the variance proxy", values[0])
        if "A(S)" in meaning and not stems(values[0]):
            values = [self.things.formula_of(values[0])]
        if not _OF_SEVERAL.isdisjoint(meaning.split("; ")):
            side = self.things.family(side)
        if side.kind == "of" and key == dictionary.UNIT:
            return self.compared(side, "=", _ONE)
        return all_of(self.part(part, side, values) for part in meaning.split("; ") if part)

    def are_in_order(self, first: Expr, second: Expr) -> bool:
        """Whether the ends of "between" are meant with the smaller first.

        A hypothesis says so by custom, as of a and b. No custom orders 1 and x, or a claim's ends.
        """
        if first.kind == second.kind == "number":
            return float(first.text) <= float(second.text)
        if second == _ZERO or first in second.args or {first.text, second.text} & _SIGNED:
            return False
        if are_akin(first, second) and first.text != "a":
            return False
        is_supposed = any(e.args[1:] == (first, second) for e in self.things.said)
        return is_supposed or (first.letters | second.letters) <= {"e", "pi"}

    def sense_of_a_bound(self, side: Expr) -> str:
        """Whether a term that is "bounded by" A is so in size, or only from above."""
        if side.kind == "of" and side.text in _BOUNDED_IN_SIZE:
            return r"|S| \le A"
        supposed = (e.args[0] for e in self.things.said if e.text == dictionary.BOUNDED_BY)
        if side in supposed and not all(_is_a_size(term) for term, _ in self.terms.members(side)):
            raise Unreadable("say whether this is from above, or in absolute value", side)
        return r"S \le A"

    def one_for_each(self, key: str, side: Expr, values: Sequence[Expr]) -> Expr | None:
        """X_1, ..., X_n may have means m_1, ..., m_n, or mean m_i; and X, Y means a, b."""
        owner, value = side.args[0] if side.kind == "of" else side, values[0]
        if side.text in dictionary.COLLECTIVES or side.text in ("max", "min"):
            return None

        def of(member: Expr, own: Expr) -> Expr:
            return self.said(key, rewritten(side, {owner: member}.get), [own, *values[1:]])

        if DOTS not in items(owner):
            if not 1 < len(items(owner)) == len(items(value)) or DOTS in items(value):
                return None
            return all_of(map(of, items(owner), items(value)))
        owners, their_values = subjects(owner) or [], subjects(value) or []
        if len(owners) != 1:
            return None
        ((member, within),) = owners
        if DOTS in items(value) and [r for _, r in their_values] == [within]:
            return for_all([within], of(member, their_values[0][0]))
        indices = {scripts(e)[1].text for e in walk(value) if heads.stem(e)} & INDICES
        indices = (indices & free_letters(value)) - within.letters
        if len(indices) != 1:
            return None
        renamed = {within.args[0]: Expr("letter", min(indices))}.get
        return for_all([rewritten(within, renamed)], of(rewritten(member, renamed), value))

    def part(self, part: str, side: Expr, values: Sequence[Expr]) -> Expr:
        """What one part of a meaning says of a side."""
        if part in _ONLY_TAGS:
            return NOTHING
        if not part.isidentifier():
            return self.each(side, part, values)
        if part == "lipschitz" and side.kind == "factors" and side.args[:-1] == (_NABLA,):
            return self.part("smooth", side.args[-1], values)
        if part in _CONSTANT_OF and side.kind not in ("on", "of"):
            return self.part(_CONSTANT_OF[part], values[0], [side])
        if part in OF_FUNCTIONS and side.kind != "of":
            return quality(part, self.terms.function(side), *filter(None, values))
        if side.kind == "on" and part == "distribution" and count_of(side.args[1]):
            space = filled(r"S \in \mathbb{R}^{A}", S=side.args[0], A=count_of(side.args[1]))
            return all_of([space, quality(part, side.args[0])])
        if side.kind == "on":
            side = self.things.whole(side)
        if side.kind == "on" and part != "in":
            if part not in ("function", "real", "tacit"):
                raise Unreadable("this is not read of a function on a part of its domain", side)
            return quality(part, side.args[0])
        if side.kind == "of" and part == "normalised":
            return self.compared(attribute(dictionary.SUM, of=side), "=", _ONE)
        if side.kind == "of" and part not in ("in", "tends"):
            return all_of(
                for_all(r, self.part(part, e, values)) for e, r in self.terms.members(side)
            )
        if part in self.special:
            return self.special[part](side, *values)
        if part == "function" and not stems(side):
            return NOTHING
        if part in ("real", "tacit", "constant") and not stems(side):
            may_be_undefined = any(e.kind == "root" or heads.elementary(e) for e in walk(side))
            may_be_infinite = any(map(heads.big_operator, (side, *side.args)))
            if part == "constant" or may_be_undefined or may_be_infinite:
                raise Unreadable("write out what this says of the letters", side)
        if part in _SORTS and side.kind == "factors":  # that f(X) is random says nothing of f
            return quality(part, head(side)) if part == "function" else NOTHING
        if part in _SORTS or part == "tacit":
            return quality(part, side)
        return quality(part, side, *filter(None, values))

    def each(self, side: Expr, template: str, values: Sequence[Expr]) -> Expr:
        """A formula about each member, or each pair; of a function, about each value."""
        if re.search(r"\bT\b", template):
            return self.in_pairs(side, template, values)
        if not re.search(r"\bS\b", template):
            return instance(template, EMPTY, values)
        letters = [x for x in "zw" if re.search(rf"\b{x}\b", template)]
        points = dict(zip(letters, self.things.fresh("zwuvr"), strict=False))
        is_applied = any(sign in template for sign in ("S(", r"\subseteq", "S :"))
        if is_applied and side.kind == "of":
            raise Unreadable("write this as a formula", side.args[0])
        domain = self.things.domain(side) if is_applied else EMPTY
        ranges = [lying_in(x, domain) for x in points.values()]
        found = self.terms.members(without_region(side)) if is_applied else self.terms.values(side)
        if "S(" in template and points:
            found = [(self.things.formula_of(f), own) for f, own in found]
        return all_of(
            for_all([*own, *ranges], instance(template, term, values, **points))
            for term, own in found
        )

    def in_pairs(self, side: Expr, template: str, values: Sequence[Expr]) -> Expr:
        """A formula about S and T, for each two of several things."""
        found = self.terms.members(side)
        if len(found) == 1 and len(found[0][1]) == 1 and found[0][1][0].kind == "chain":
            term, (within,) = found[0]
            index, other = subject(within), next(self.things.fresh("jkl"))

            def renamed(expr: Expr) -> Expr:
                return rewritten(expr, lambda e: other if e == index else None)

            facts = all_of([renamed(within), relation(other, "!=", index)])
            pair = instance(template, term, values, T=renamed(term))
            return for_all([within], under([condition("for", other, facts, text="made")], pair))
        if len(found) < 2 or any(ranges for _, ranges in found):
            raise Unreadable("it is not clear of which things this is said", side)
        pairs = itertools.combinations((term for term, _ in found), 2)
        return all_of(instance(template, a, values, T=b) for a, b in pairs)

    def compared(self, side: Expr, sign: str, value: Expr) -> Expr:
        if sign == "=" and self.things.has(value, "function") and self.things.has(side, "function"):
            raise Unreadable("say at which points these functions are equal", side)
        if sign == "!=" and self.things.has(side, "function"):
            raise Unreadable("this may mean somewhere or everywhere", side)
        if sign == "=" and side.text == dictionary.LENGTH and value.text in _SIZES:
            raise Unreadable("this may be a norm or a number of entries", value)
        if len(items(value)) > 1:
            raise Unreadable("it is not clear which of these goes with which", value)
        if self.things.has(value, "function") and name_of(side):
            return relation(side, sign, value)
        if side.text == dictionary.DEVIATION and sign in ("=", "<=", "<"):
            variance = attribute(dictionary.VARIANCE, of=side.args[0])
            square = self.compared(variance, sign, instance("(S)^2", value, []))
            return all_of([square, relation(value, ">=", _ZERO)])
        if sign == "=" and side.kind == "of" and subject(value) and side.text in _DEFINING:
            return relation(value, sign, self.terms.one(side))
        said = []
        for term, ranges in self.terms.values(side):
            is_trivial = term == value and sign == "="
            said.append(for_all(ranges, NOTHING if is_trivial else relation(term, sign, value)))
        return all_of(said)

    def of_all_parts(self, key: str, side: Expr, values: Sequence[Expr]) -> Expr:
        """A bound on all entries or all eigenvalues, or what is said of a gradient; or `EMPTY`."""
        meaning = key if key in dictionary.COMPARISONS else self.things.sense(MEANINGS[key], EMPTY)
        owner = side.args[0]
        if side.text == "gradient":
            if meaning == "lipschitz":
                return self.part("smooth", owner, values)
            if key == dictionary.BOUNDED_BY:
                return self.each(side, r"\|S\| \le A", values)
            return EMPTY
        if meaning in _SIGNS:
            sign, value = _SIGNS[meaning], _ZERO
        elif meaning.startswith(r"S \in "):
            sign, value = "in", instance(meaning.removeprefix(r"S \in "), EMPTY, values)
        else:
            sign, value = meaning, values[0] if values else EMPTY
        if side.text == "eigenvalues":
            self.things.refuse_unless_symmetric(owner)
            if sign == "in":
                return quality("spectrum", owner, value)
            if sign in _SEMIDEFINITE:
                scaled = value if value == _ZERO else instance("(A) I", EMPTY, [value])
                return relation(owner, _SEMIDEFINITE[sign], scaled)
        elif sign == "in":
            return quality("entries", owner, value)
        elif sign in _INTERVALS:
            return quality("entries", owner, filled(_INTERVALS[sign], A=value))
        return EMPTY


def _is_a_size(term: Expr) -> bool:
    """Whether it is made from a norm, a square or the like, and so hardly meant to be negative."""
    return any(
        e.text in ("| |", "‖ ‖")
        or scripts(e)[2].text == "2"
        or heads.spelled(e) in ("Var", "P_bb", "Pr")
        for e in walk(term)
    )


def _shown(side: Expr, letters: Expr) -> Expr:
    """Conditions on a thing must have one of its letters: see `phrase_actions.met`."""
    if side.kind != "of" and side.letters.isdisjoint(letters.text.split()):
        raise Unreadable("the formula after this does not show it; use one letter in both", side)
    return NOTHING


def _core(statement: Expr) -> Expr:
    """The statement without the conditions that it stands under."""
    return _core(statement.args[0]) if statement.kind in ("for", "given", "if") else statement


def _usual(key: str, sign: Expr) -> Expr:
    """Words such as "the identity" say nothing of their usual sign, and are refused of another."""
    base = sign.args[0] if sign.kind == "factors" and sign.args[-1].text == "( )" else sign
    if heads.spelled(base) == "I":
        base = scripts(base)[0]
    if not any(base == filled(spelling) for spelling in dictionary.USUAL[key]):
        word = re.findall(r"\w+", key)[0]
        raise Unreadable(
            f"the word {word!r} is read only of the sign that usually has this meaning", sign
        )
    return NOTHING
