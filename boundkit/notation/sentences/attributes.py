"""The terms that a noun phrase stands for: "its trace", "their sum", the values of a function."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import reduce

from boundkit.notation.expr import (
    EMPTY,
    Expr,
    items,
    listed,
    name_of,
    relation,
    rewritten,
    scripts,
    spanning,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.prose.qualities import quality
from boundkit.notation.sentences import dictionary
from boundkit.notation.sentences.logic import (
    NOTHING,
    condition,
    count_of,
    filled,
    ranging,
    subject,
    under,
)
from boundkit.notation.sentences.things import Things, stems, without_region
from boundkit.notation.tree import heads

Members = list[tuple[Expr, list[Expr]]]  # terms, each with the ranges of its own letters

_ONE, _INFINITY = Expr("number", "1"), Expr("sign", "∞")
_DERIVATIVES = {"gradient": r"\nabla S(A)", "derivative": "S'(A)", "second derivative": "S''(A)"}
_ASSOCIATIVE = ("S + T", "(S) (T)", r"S \cup T", r"S \cap T")  # they extend to three things or more


def for_all(ranges: Sequence[Expr], statement: Expr) -> Expr:
    """The statement under ranges, each of which is a letter or says where one lies."""
    for within in reversed(ranges):
        letter, facts = (ranging(within), within) if within.kind == "chain" else (within, NOTHING)
        statement = under([condition("for", letter, facts, text="made")], statement)
    return statement


def ranging_letter(domain: Expr) -> str:
    """The x of a domain that is given as a relation, such as x > 0; or ""."""
    return name_of(ranging(domain) if domain.kind == "chain" else EMPTY) or ""


def lying_in(x: Expr, domain: Expr) -> Expr:
    """The range of x over a domain, which is a set, a relation, or `EMPTY` for no limit."""
    if domain.kind != "chain":
        return relation(x, "∈", domain) if domain else x
    if not (letter := ranging_letter(domain)):
        raise Unreadable("it is not clear over what this is taken", domain)
    return rewritten(domain, lambda e: x if name_of(e) == letter else None)


def value_at(function: Expr, point: Expr) -> Expr:
    if function.kind == "mapping":
        bracketed = point if name_of(point) else spanning("bracket", "( )", [point])
        return rewritten(
            function.args[0], lambda e: bracketed if name_of(e) == function.text else None
        )
    return filled("S(A)", S=function, A=point)


def instance(template: str, side: Expr, values: Sequence[Expr], **more: Expr) -> Expr:
    """A template of the dictionary, filled in.

    Its brackets round a lone letter are dropped, since in A(x) they would make A a function.
    """
    letters = {"S": side, **dict(zip("AB", values, strict=False)), **more}
    for letter, value in letters.items():
        if heads.stem(value) and not scripts(value)[2]:
            template = re.sub(rf"(?<![\w}}])\({letter}\)", f" {letter}", template)
    return rewritten(filled(template, **letters), _substituted)


def _substituted(call: Expr) -> Expr | None:
    """A formula's value, where a template applies it."""
    is_call = call.kind == "factors" and len(call.args) == 2 and call.args[0].kind == "mapping"
    if not is_call:
        return None
    function, bracket = call.args
    return spanning("bracket", "( )", [value_at(function, bracket.args[0])])


def _count(within: Expr) -> Expr:
    """The n of a range that runs from 1 to n; or `EMPTY`."""
    ends = within.args[2] if within.kind == "chain" else EMPTY
    if ends.kind == "range":
        low, high = ends.args
        return high if low == _ONE and high != _INFINITY else EMPTY
    return count_of(ends) if ends.text == "[ ]" else EMPTY


class Attributes:
    """`presupposed` gathers what a word shows of its subject: a thing with a trace is a matrix."""

    def __init__(self, things: Things, spelled_out: Callable[[Expr], Expr]) -> None:
        self.things, self.spelled_out = things, spelled_out
        self.presupposed: list[Expr] = []

    def members(self, side: Expr) -> Members:
        """The terms that a side stands for: x and y for "x, y", a_i with its range for a list."""
        if side.kind != "of":
            if (named := subjects(self.spelled_out(side))) is None:
                raise Unreadable("it is not clear what the dots stand for", side)
            return [(term, [within] if within else []) for term, within in named]
        key, (owner, *values) = side.text, side.args
        if key == "mean":
            key = dictionary.AVERAGE if self.is_a_plain_list(owner) else dictionary.EXPECTATION
        if key in dictionary.COLLECTIVES:
            return [(self.collected(owner, *dictionary.COLLECTIVES[key]), [])]
        if key in ("max", "min", "sup", "inf"):
            return [(self.extreme(key, owner), [])]
        if key in dictionary.ATTRIBUTES:
            return self.of_each(owner, *dictionary.ATTRIBUTES[key], values)
        if key == "distance":
            is_vector = self.things.has(owner, "vector")
            template = r"\|S - (A)\|" if is_vector else "|S - (A)|"
            return [(instance(template, self.one(owner), [self.spelled_out(values[0])]), [])]
        return self.parts(key, owner)

    def is_a_plain_list(self, side: Expr) -> bool:
        """Whether it is several things, with no sign that they are random. A capital is one."""
        is_capital = "".join(stems(side))[:1].isupper()
        is_random = is_capital or self.things.has(side, "random")
        return self.things.has(side, "several") and not is_random

    def of_each(self, owner: Expr, template: str, sort: str, values: Sequence[Expr]) -> Members:
        """The terms that a row of `dictionary.ATTRIBUTES` gives."""
        if "lambda" in template and stems(owner):  # of a term, the prover must show it
            self.things.refuse_unless_symmetric(owner)
        is_of_all_values = sort in ("matrix", "random") or template.startswith(r"\|")
        if is_of_all_values and stems(owner) and self.things.has(owner, "function"):
            raise Unreadable("this is not read of a function; say it of its values", owner)
        if template == "|S|" and self.things.has(owner, "vector"):
            raise Unreadable("say this of its norm, or of its entries", owner)
        if sort and subject(owner) and owner.kind != "factors":
            self.presupposed.append(quality(sort, owner))
        found = self.members(owner) if "S(" in template else self.values(owner)
        values = [self.spelled_out(value) for value in values]
        return [(instance(template, term, values), ranges) for term, ranges in found]

    def values(self, side: Expr) -> Members:
        """As `members`; but a function stands for its values."""
        if side.kind not in ("on", "mapping") and not self.things.has(side, "function"):
            return self.members(side)
        x, domain = next(self.things.fresh("xzwu")), self.things.domain(side)
        within, f = lying_in(x, domain), without_region(side)
        if ranging_letter(domain) in f.letters and f.kind != "mapping":
            return [(f, [domain])]
        functions = self.members(without_region(side))
        return [
            (value_at(self.things.formula_of(f), x), [*ranges, within]) for f, ranges in functions
        ]

    def function(self, side: Expr) -> Expr:
        """Its name; or a `mapping`, if it has a formula or is meant on a part of its domain."""
        side = self.things.whole(side) if side.kind == "on" else side
        f = without_region(side)
        if side.kind != "on" and all(self.things.formula_of(e) == e != EMPTY for e in items(f)):
            if f.kind != "mapping":
                return f
        found = []
        for each in items(f):
            x, domain = next(self.things.fresh("xzwu")), self.things.domain(side)
            if not domain and "limited" in self.things.tags[self.things.formula_of(each).text]:
                raise Unreadable("say on which set this holds, as in `on $[0, 1]$`", each)
            within = [lying_in(x, domain)] if domain else []
            found.append(
                spanning("mapping", x.text, [value_at(self.things.formula_of(each), x), *within])
            )
        return listed(found)

    def parts(self, key: str, owner: Expr) -> Members:
        """All entries of a vector, or all values of a function or of a derivative."""
        if key == "values":
            return self.values(owner)
        if key == "entries" and (size := self.things.length(owner)):
            i = next(self.things.fresh("ijk"))
            within = filled(r"S \in [A]", S=i, A=size)
            return [(filled("S_{A}", S=x, A=i), [*r, within]) for x, r in self.members(owner)]
        f = without_region(owner)
        if key not in _DERIVATIVES or not all(map(name_of, items(f))):
            raise Unreadable(f"this is not read of the {key}", owner)
        self.presupposed.append(quality("differentiable", f))
        x, domain = next(self.things.fresh("xzwu")), self.things.domain(owner)
        within = lying_in(x, domain)
        return [(filled(_DERIVATIVES[key], S=each, A=x), [within]) for each in items(f)]

    def one(self, term: Expr) -> Expr:
        """The term that an attribute stands for, where just one is needed."""
        found = self.members(term)
        if len(found) != 1 or found[0][1]:
            raise Unreadable("it is not clear which one of these is meant", term)
        return found[0][0]

    def collected(self, owner: Expr, of_list: str, of_two: str) -> Expr:
        """The term that a row of `dictionary.COLLECTIVES` gives."""
        found = self.members(owner)
        if len(found) == 1 and len(found[0][1]) == 1 and of_list:
            term, (within,) = found[0]
            if count := _count(within):
                i = next(self.things.fresh("jkl")) if "i" in term.letters else Expr("letter", "i")
                term = rewritten(term, {subject(within): i}.get)
                return instance(of_list, term, [], N=count, i=i)
        terms = [term for term, ranges in found if not ranges]
        if of_two == "S + T" and any(heads.big_operator(e) == "sum" for e in owner.args[:1]):
            return owner  # a series
        can_be_joined = len(terms) == 2 or (len(terms) > 2 and of_two in _ASSOCIATIVE)
        if len(terms) != len(found) or not can_be_joined:
            raise Unreadable("list these as x_1, ..., x_n", owner)
        return reduce(lambda a, b: instance(of_two, a, [], T=b), terms)

    def extreme(self, key: str, owner: Expr) -> Expr:
        """The maximum, or the like, of a list or of the values of a function."""
        found = self.values(owner)
        if len(found) == 1 and len(found[0][1]) == 1:
            term, (within,) = found[0]
            return filled(rf"\{key}_{{C}} (S)", C=within, S=term)
        if key not in ("max", "min") or len(found) < 2 or any(ranges for _, ranges in found):
            raise Unreadable("it is not clear over what this is taken", owner)
        return filled(rf"\{key}(S)", S=listed([term for term, _ in found]))
