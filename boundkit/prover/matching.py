"""The values at which a lemma speaks of the terms of a goal."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, product
from typing import NamedTuple

from boundkit.kernel.calculus import body_at
from boundkit.kernel.functions import exp, log
from boundkit.kernel.goals import Goal, Prop, ordered
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import BINDERS, INFINITIES, Term, app, fresh, substitute, subterms, var
from boundkit.kernel.work import spend
from boundkit.numeric.points.isolate import isolate

Values = dict[str, Term]
PLAIN = ("var", "num", "neg", "add", "sub", "mul", "div")
MOST_ANCHORS, MOST_TARGETS, MOST_PARTIAL = 6, 40, 60
MOST_READINGS = 4  # of one operation, that are followed further


class Instance(NamedTuple):
    """A lemma, with a term for each of its variables."""

    lemma: Goal
    values: Values

    @property
    def prop(self) -> Prop:
        return self.lemma.prop.substitute(self.values)

    @property
    def guards(self) -> list[Prop]:
        return [prop.substitute(self.values) for prop in ordered(self.lemma.conditions)]


def _is_atom(term: Term) -> bool:
    power = rational(term.args[1]) if term.op == "pow" else None
    return bool(term.args) and term.op not in PLAIN and (power is None or power.denominator > 1)


def atoms(*terms: Term) -> list[Term]:
    """The subterms that are no rational functions of their arguments, large ones first."""
    return sorted(filter(_is_atom, subterms(*terms)), key=lambda t: (-t.size, t.key))


def _disguises(atom: Term) -> Iterator[Term]:
    """Terms that the normal form writes with the same atoms."""
    op, u = atom.op, atom.args[0]
    if op == "pow":
        yield from (log(u), exp(atom.args[1] * log(u)), exp(-atom.args[1] * log(u)))
        yield u ** -atom.args[1]
    elif op in ("log", "log2", "log10"):
        yield from (app(name, v) for name in ("log", "log2", "log10") for v in (u, 1 / u))
    elif op in ("erf", "erfc"):
        yield from (app(name, v) for name in ("erf", "erfc") for v in (u, -u))
    elif op in ("gamma", "loggamma", "factorial"):
        u = u + 1 if op == "factorial" else u
        yield from (app("gamma", u), app("loggamma", u), app("factorial", u - 1))
    elif op in ("exp", "sin", "cos", "tan", "atan", "asin", "sinh", "cosh", "tanh", "abs"):
        yield app(op, -u)


def targets(*terms: Term) -> list[Term]:
    """The atoms of these terms, and then others that are made of them."""
    found = atoms(*terms)[:MOST_TARGETS]
    logs = [atom.args[0] for atom in found if atom.op == "log" and atom.free][-4:]
    joined = [log(u) for a, b in combinations(logs, 2) for u in (a / b, b / a, a * b)]
    return list(dict.fromkeys([*found, *(t for atom in found for t in _disguises(atom)), *joined]))


def _match(
    pattern: Term, target: Term, unknown: frozenset[str], values: Values
) -> Iterator[Values]:
    """More values, by following the two terms or by solving. A part that is settled is not
    compared: whether an instance is of use is judged afterwards."""
    left = pattern.free & unknown - values.keys()
    if not left:
        yield values
        return
    if pattern.op == "var" and target not in INFINITIES:
        yield values | {pattern.name: target}
        return
    if pattern.op == target.op and pattern.args:
        parts, theirs = pattern.args, target.args
        if pattern.op in BINDERS:
            parts = (*parts[2:], body_at(pattern, theirs[1]))
            theirs = (*theirs[2:], theirs[0])
        for order in (theirs, theirs[::-1]) if pattern.op in ("add", "mul") else (theirs,):
            found = [values]
            for part, other in zip(parts, order, strict=True):
                found = [more for some in found for more in _match(part, other, unknown, some)]
                found = found[:MOST_READINGS]
            yield from found
    if len(left) == 1 and target not in INFINITIES:
        (name,) = left
        cases = isolate(substitute(pattern, values) - target, "=", name) or ()
        yield from (values | {name: bound.root} for case in cases[:2] for bound in case)


def match(pattern: Term, target: Term) -> Values | None:
    """The values of its variables at which the pattern is this very term, if there are any."""
    if pattern.op != target.op:
        return None
    found = _match(pattern, target, pattern.free, {})
    return next((values for values in found if substitute(pattern, values) is target), None)


def instances(
    pattern: Term, names: frozenset[str], terms: list[Term], free: frozenset[str]
) -> Iterator[Values]:
    """Values for `names`, in the variables `free`, that may turn atoms of the pattern into some of
    `terms`. A pattern with no atom offers all its parts. Other variables keep their names."""
    own, taken = {}, set(names | free).union(*(t.free for t in subterms(*terms, bodies=True)))
    for name in sorted(names):
        own[name] = fresh(name, taken)
        taken.add(own[name].name)
    pattern, unknown = substitute(pattern, own), frozenset(v.name for v in own.values())
    parts = atoms(pattern) or sorted(subterms(pattern), key=lambda t: (-t.size, t.key))
    partial: list[Values] = [{}]
    for anchor in [part for part in parts if part.free and part.args][:MOST_ANCHORS]:
        spend(30)
        pairs = product(partial, [term for term in terms if term.op == anchor.op])
        more = (new for old, term in pairs for new in _match(anchor, term, unknown, old))
        kept = (v for v in more if all(value.free <= free for value in v.values()))
        partial = [*map(dict, dict.fromkeys(tuple(sorted(v.items())) for v in [*kept, *partial]))]
        partial = sorted(partial, key=len, reverse=True)[:MOST_PARTIAL]
    for values in filter(None, partial):
        choices = [
            [values[v.name]]
            if v.name in values
            else [*map(var, [n] if n in free else sorted(free))]
            for n, v in own.items()
        ]
        yield from (dict(zip(own, chosen, strict=True)) for chosen in islice(product(*choices), 6))
