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
    filled,
    ranging,
    subject,
    under,
)
from boundkit.notation.sentences.things import Things, stems
from boundkit.notation.tree import heads

Members = list[tuple[Expr, list[Expr]]]  # terms, each with the ranges of its own letters

_ONE, _INFINITY = Expr("number", "1"), Expr("sign", "∞")
_AVERAGE = next(key for key in dictionary.COLLECTIVES if key.startswith("average"))


def for_all(ranges: Sequence[Expr], statement: Expr) -> Expr:
    """Each range is a letter, or says where one lies."""
    for within in reversed(ranges):
        letter, facts = (ranging(within), within) if within.kind == "chain" else (within, NOTHING)
        statement = under([condition("for", letter, facts, text="made")], statement)
    return statement


def ranging_letter(domain: Expr) -> str:
    """The x of a domain that is given as x > 0, or as x alone."""
    return name_of(ranging(domain) if domain.kind == "chain" else EMPTY) or ""


def lying_in(x: Expr, domain: Expr) -> Expr:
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
    """Brackets that a template puts round a letter would make the one before it a function."""
    letters = {"S": side, **dict(zip("AB", values, strict=False)), **more}
    for letter, value in letters.items():
        if heads.stem(value) and not scripts(value)[2]:
            template = re.sub(rf"(?<![\w}}])\({letter}\)", f" {letter}", template)
    return rewritten(filled(template, **letters), _substituted)


def _substituted(call: Expr) -> Expr | None:
    """A formula's value, where a template applies it."""
    is_call = call.kind == "factors" and len(call.args) == 2 and call.args[0].kind == "mapping"
    return (
        spanning("bracket", "( )", [value_at(call.args[0], call.args[1].args[0])])
        if is_call
        else None
    )


class Attributes:
    """`presupposed` gathers what a word shows of its subject: a thing with a trace is a matrix."""

    def __init__(self, things: Things, spelled_out: Callable[[Expr], Expr]) -> None:
        self.things, self.spelled_out = things, spelled_out
        self.presupposed: list[Expr] = []

    def members(self, side: Expr) -> Members:
        if side.kind != "of":
            if (named := subjects(self.spelled_out(side))) is None:
                raise Unreadable("it is not clear what the dots stand for", side)
            return [(term, [within] if within else []) for term, within in named]
        key, (owner, *values) = side.text, side.args
        if key == "mean":
            is_list = self.things.has(owner, "several") and not "".join(stems(owner))[:1].isupper()
            is_random = self.things.has(owner, "random") or not is_list
            key = "expectation/s | expected value/s" if is_random else _AVERAGE
        if key in dictionary.COLLECTIVES:
            return [(self.collected(owner, *dictionary.COLLECTIVES[key]), [])]
        if key in ("max", "min", "sup", "inf"):
            return [(self.extreme(key, owner), [])]
        if key in dictionary.ATTRIBUTES:
            template, sort = dictionary.ATTRIBUTES[key]
            if "lambda" in template:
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
        if key == "distance":
            is_vector = self.things.has(owner, "vector")
            template = r"\|S - (A)\|" if is_vector else "|S - (A)|"
            return [(instance(template, self.one(owner), [self.spelled_out(values[0])]), [])]
        return self.parts(key, owner)

    def values(self, side: Expr) -> Members:
        """As `members`; but a function stands for its values."""
        if side.kind not in ("on", "mapping") and not self.things.has(side, "function"):
            return self.members(side)
        x, domain = next(self.things.fresh("xzwu")), self.things.domain(side)
        within, f = lying_in(x, domain), self.things.bare(side)
        if ranging_letter(domain) in f.letters and f.kind != "mapping":
            return [(f, [domain])]
        functions = self.members(self.things.bare(side))
        return [
            (value_at(self.things.formula_of(f), x), [*ranges, within]) for f, ranges in functions
        ]

    def function(self, side: Expr) -> Expr:
        """Its name; or a `mapping`, if it has a formula or is meant on a part of its domain."""
        side = self.things.whole(side) if side.kind == "on" else side
        f = self.things.bare(side)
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
        template = {
            "gradient": r"\nabla S(A)",
            "derivative": "S'(A)",
            "second derivative": "S''(A)",
        }
        f = self.things.bare(owner)
        if key not in template or not all(map(name_of, items(f))):
            raise Unreadable(f"this is not read of the {key}", owner)
        self.presupposed.append(quality("differentiable", f))
        x, domain = next(self.things.fresh("xzwu")), self.things.domain(owner)
        within = lying_in(x, domain)
        return [(filled(template[key], S=each, A=x), [within]) for each in items(f)]

    def one(self, term: Expr) -> Expr:
        found = self.members(term)
        if len(found) != 1 or found[0][1]:
            raise Unreadable("it is not clear which one of these is meant", term)
        return found[0][0]

    def collected(self, owner: Expr, of_list: str, of_two: str) -> Expr:
        found = self.members(owner)
        if len(found) == 1 and len(found[0][1]) == 1 and of_list:
            term, (within,) = found[0]
            ends = within.args[2] if within.kind == "chain" else EMPTY
            low, high = ends.args if ends.kind == "range" else (_ONE, *ends.args[:1])
            if (
                low == _ONE
                and high != _INFINITY
                and ends.text in ("", "[ ]")
                and len(items(high)) == 1
            ):
                i = (
                    Expr("letter", "i")
                    if "i" not in term.letters
                    else next(self.things.fresh("jkl"))
                )
                term = rewritten(term, lambda e: i if e == subject(within) else None)
                return instance(of_list, term, [], N=high, i=i)
        terms = [term for term, ranges in found if not ranges]
        if of_two == "S + T" and any(heads.big_operator(e) == "sum" for e in owner.args[:1]):
            return owner  # a series
        is_associative = of_two in ("S + T", "(S) (T)", r"S \cup T", r"S \cap T")
        if len(terms) != len(found) or not (len(terms) == 2 or (is_associative and terms[1:])):
            raise Unreadable("list these as x_1, ..., x_n", owner)
        return reduce(lambda a, b: instance(of_two, a, [], T=b), terms)

    def extreme(self, key: str, owner: Expr) -> Expr:
        found = self.values(owner)
        if len(found) == 1 and len(found[0][1]) == 1:
            term, (within,) = found[0]
            return filled(rf"\{key}_{{C}} (S)", C=within, S=term)
        if key not in ("max", "min") or len(found) < 2 or any(ranges for _, ranges in found):
            raise Unreadable("it is not clear over what this is taken", owner)
        return filled(rf"\{key}(S)", S=listed([term for term, _ in found]))
