"""Instances of the user's lemmas and citations, at the terms and facts at hand."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import partial

from boundkit.objects.binding import at, bind
from boundkit.objects.lemmas import Lemma, generic, instantiated
from boundkit.objects.nodes import Node, Symbol, everything
from boundkit.objects.premises import letters_of, sizes_of
from boundkit.objects.rules import Inference, lemma_instance
from boundkit.objects.sorts import REAL, vector
from boundkit.prover.objects.context import UNUSABLE, Established
from boundkit.prover.objects.matching import Values, assignments, triggers
from boundkit.prover.objects.space import Space

MAX_INSTANCES = 6


def _namesakes(space: Space, symbol: Symbol) -> list[Node]:
    """The claim's letter of the same name, which is the likeliest value."""
    alike = [
        s
        for s in space.context.names
        if (s.name, s.sort.kind, len(s.arguments))
        == (symbol.name, symbol.sort.kind, len(symbol.arguments))
    ]
    return [generic(s, s.name) for s in sorted(alike, key=lambda s: s.random)[:1]]


def _candidates(space: Space, lemma: Lemma) -> list[Values]:
    letters = letters_of(lemma.sequent)
    dimensions = [s for s in letters if s not in lemma.sequent.free]
    # The unknowns have no sizes, and names that the claim's letters cannot have.
    unknown = {
        s: Symbol(
            f"#{s.name}",
            s.sort.without_sizes(),
            tuple(a.without_sizes() for a in s.arguments),
            s.random,
        )
        for s in letters
    }
    renaming = {s: generic(u, u.name) for s, u in unknown.items()}
    sizeless = partial(instantiated, values=renaming, sizes=False)
    all_unknown = frozenset(unknown.values())
    patterns = [t for c in lemma.sequent.conclusions for t in triggers(sizeless(c), all_unknown)]
    patterns += [side for c in lemma.sequent.conclusions for side in sizeless(c).args if side.args]
    patterns += [sizeless(h) for h in lemma.sequent.hypotheses if h.size > 3]
    heads = defaultdict(list, {head: list(terms) for head, terms in space.heads.items()})
    for fact in space.stated("forall", "surely"):
        heads[fact.statement.op, None].append(fact.statement)
    defaults = {unknown[s]: _namesakes(space, s) for s in letters}
    objects = {
        unknown[s]: defaults[unknown[s]][0]
        for s in letters
        if defaults[unknown[s]] and (s.arguments or s.random or s.sort != REAL)
    }
    namesakes = {x: found[0] for x, found in defaults.items() if found}
    wanted = [unknown[s] for s in letters if s not in dimensions]
    found = assignments(
        list(dict.fromkeys(patterns)), wanted, heads, defaults, starts=[namesakes, objects, {}]
    )
    return [
        _with_dimensions({s: values[u] for s, u in unknown.items() if u in values})
        for values in found[:MAX_INSTANCES]
    ]


def _with_dimensions(values: Values) -> Values:
    sizes = {}
    for symbol, value in values.items():
        stated = [size for sort in (*symbol.arguments, symbol.sort) for size in sizes_of(sort)]
        for size, actual in zip(stated, sizes_of(value.sort), strict=False):
            if size is not None and actual is not None and size.is_variable:
                sizes[size.symbol] = actual
    if len(set(sizes.values())) == 1:  # a function's argument has that size too
        (size,) = set(sizes.values())
        values = {s: _sized(value, size) if s.arguments else value for s, value in values.items()}
    return values | sizes


def _sized(value: Node, size: Node) -> Node:
    if value.op != "mapping":
        return value
    sort = value.args[2].sort.parts[0]
    domain = everything(vector(size) if sort == vector() else sort)
    return bind("mapping", domain, lambda x: _sized(at(value, x), size))


def instances(space: Space) -> None:
    for lemma in space.context.setting.lemmas:
        with suppress(*UNUSABLE):
            for values in _candidates(space, lemma):
                terms = tuple(values.get(s) for s in letters_of(lemma.sequent))
                if None not in terms and space.is_new("lemma", lemma, terms):
                    with suppress(*UNUSABLE):
                        _offer(space, lemma, tuple(filter(None, terms)))


def _offer(space: Space, lemma: Lemma, terms: tuple[Node, ...]) -> None:
    guards, shown = lemma_instance(lemma, terms)
    step = Inference(shown[0], "lemma", terms, lemma=lemma)
    for statement in shown:
        made = replace(step, conclusion=statement)
        justify = partial(space.context.supported, made, guards, space.depth - 1)
        space.add(Established(statement, justify, sure=False))
