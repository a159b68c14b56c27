"""Putting statements together into a claim, and what is understood without being said."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from boundkit.notation.expr import DOTS, EMPTY, Expr, name_of, scripts, spanning, walk
from boundkit.notation.meaning.vocabulary import arguments
from boundkit.notation.tree import heads
from boundkit.objects.binding import INFINITIES
from boundkit.objects.nodes import Node, Sequent, Symbol, node, rebuilt, subterms
from boundkit.objects.premises import core
from boundkit.objects.sorts import BINDER_RULES

INDEX_LETTERS = frozenset("ijklmnst")
CONNECTIVES = {"not": "not", "any of": "or", "if": "implies"}  # the operation of each kind
STATEMENTS = ("chain", "quality", "forall", "exists", "all of", *CONNECTIVES)


def links(chain: Expr) -> list[Expr]:
    """Each relation with its two sides; but a chain with dots, or `f : A -> B`, whole."""
    if DOTS in chain.args[::2] or chain.args[1].text == ":":
        return [chain]
    return [spanning("chain", "", chain.args[n : n + 3]) for n in range(0, len(chain.args) - 1, 2)]


def conjuncts(truth: Node) -> tuple[Node, ...]:
    return tuple(p for a in truth.args for p in conjuncts(a)) if truth.op == "and" else (truth,)


def defined_side(expr: Expr) -> Expr:
    """The letter, or the function at its parameters, to which an equation may give a meaning."""
    if expr.kind != "chain" or expr.args[1].text not in ("=", ":=", "=:", "≡"):
        return EMPTY
    side, value = (expr.args[2], expr.args[0]) if expr.args[1].text == "=:" else expr.args[:3:2]
    if not value or value.kind == "listing":
        return EMPTY
    if side.kind == "call":
        plain = all(heads.stem(each) and not scripts(each)[2] for each in arguments(side))
        built_in = heads.elementary(side.args[0]) or heads.operator(*side.args)
        return side if plain and heads.stem(side.args[0]) and not built_in else EMPTY
    above = scripts(side)[2]
    is_power = above and above.kind != "bracket" and heads.label(above) is None
    return side if heads.stem(side) and not is_power else EMPTY


def bound_letters(expr: Expr) -> frozenset[str]:
    """The letters that sums, integrals and the like bind somewhere in it."""
    bound: set[str] = set()
    for inner in walk(expr):
        if inner.kind == "big" and heads.big_operator(inner.args[0]) == "integral":
            bound |= inner.args[2].letters
        elif inner.kind == "big":
            bound |= heads.bound_letters(scripts(inner.args[0])[1])
    return frozenset(bound)


def free_indices(expr: Expr) -> frozenset[str]:
    """The i of a_i and the t of x_{t+1}; not the n of a_1, ..., a_n."""
    found: set[str] = set()
    pending = [expr]
    while pending:
        inner = pending.pop()
        base, below, above = scripts(inner)
        is_family = base.kind == "bracket" and below.kind == "chain"  # as (a_i)_{i=1}^n is
        if DOTS in inner.args or is_family:
            continue
        is_indexed = inner.kind == "script" and name_of(base) and not heads.big_operator(inner)
        if is_indexed and heads.spelled(inner) not in ("I", "I_bold"):
            found |= below.letters
            if above.kind == "bracket":
                found |= above.letters
        pending += inner.args
    return frozenset(found & INDEX_LETTERS) - bound_letters(expr)


def closed(expr: Expr, bound: Collection[str], conditions: Iterable[Expr]) -> Expr:
    """That the statement holds at all values of some letters that meet the conditions."""
    stated = [c for c in conditions if c.kind in STATEMENTS]
    printed = (name_of(inner) or "" for part in (*stated, expr) for inner in walk(part))
    names = [name for name in dict.fromkeys(printed) if name in bound]
    if not names and not stated:
        return expr
    return Expr("forall", " ".join(names), (expr, *stated), expr.start, expr.end)


def understood(sequent: Sequent) -> Sequent:
    """With what goes without saying: the end of a range is an integer, and a list is not empty."""
    implied = [
        fact
        for truth in (*sequent.conclusions, *sequent.hypotheses)
        for fact in _of_ends(truth)
        if fact.free and fact.free <= sequent.free
    ]
    known = set(sequent.hypotheses)
    ranged = {h.args[0] for h in known if h.op in (">", ">=") and h.args[1].op == "number"}
    more = [h for h in implied if h not in known and not (h.op == ">=" and h.args[0] in ranged)]
    return Sequent(sequent.conclusions, (*sequent.hypotheses, *dict.fromkeys(more)))


def _of_ends(term: Node) -> Iterator[Node]:
    """What is understood of the ends of the term's ranges.

    Of an end such as n_j, it is understood at each j over which an outer sum runs.
    """
    if term.op in BINDER_RULES:
        body, bound, domain = term.args
        yield from _of_ends(domain)
        for fact in _of_ends(body):
            if bound.symbol not in fact.free:
                yield fact
            elif term.op == "sum" and core(fact).args[0].op == "symbol" and core(fact).args[0].args:
                yield node("forall", fact, bound, domain)
        return
    if term.op == "range":
        for end in term.args:
            yield from _of_one_end(end, term.args[0])
    for part in term.args:
        yield from _of_ends(part)


def _of_one_end(end: Node, low: Node) -> Iterator[Node]:
    """That the n of an end such as n - 1 is an integer, and not too small for the range."""
    is_shifted = end.op in ("add", "sub") and end.args[1].op == "number"
    counter = end.args[0] if is_shifted and end.args[1].value.denominator == 1 else end
    if not counter.free or counter in INFINITIES:
        return
    yield node("integer", counter)
    if low.op == "number" and counter.op == "symbol":
        shift = 0 if counter is end else end.args[1].value
        least = low.value + (shift if end.op == "sub" else -shift)
        yield node(">=", counter, min(least, Fraction(1)))


def flattened(sequent: Sequent, sequences: Collection[Symbol]) -> Sequent:
    """With x_0 and x_1 as plain variables, where no other member of their sequence is used."""
    names = plain_members(sequent, sequences, letters=False)
    return replaced(sequent, names)


def plain_members(
    sequent: Sequent, sequences: Collection[Symbol], *, letters: bool
) -> dict[Node, Node]:
    """A variable for each member of the sequences that have only fixed numbers as indices.

    With `letters`, a free letter counts as fixed too, and so C_n and C_m are unrelated.
    """
    parts = list(subterms(*sequent.conclusions, *sequent.hypotheses))
    bound = {part.args[1] for part in parts if part.op in BINDER_RULES}
    members = [part for part in parts if part.op == "symbol" and part.symbol in sequences]

    def fixed(index: Node) -> bool:
        return index.op == "number" or (letters and index.is_variable and index not in bound)

    general = {member.symbol for member in members if not all(map(fixed, member.args))}
    taken = {part.symbol.name for part in parts if part.op == "symbol"}
    names = {}
    for member in (member for member in members if member.symbol not in general):
        name = member_name(member)
        while name in taken:
            name += "_"
        taken.add(name)
        names[member] = Symbol(name, member.sort, random=member.symbol.random)()
    return names


def member_name(member: Node) -> str:
    """x_hat_t_plus_1 and x_t_prime: the accents, then the indices, then the primes and stars."""
    found = re.fullmatch(r"(.*?)((?:_prime|_star)*)", member.symbol.name)
    assert found
    spoken = (str(index).replace("+", "plus").replace("-", "minus") for index in member.args)
    indices = [re.sub(r"\W+", "_", index) for index in spoken]
    joined = "".join(indices) if all(len(index) == 1 for index in indices) else "_".join(indices)
    return f"{found[1]}_{joined}{found[2]}"


def replacement(sequent: Sequent, values: Mapping[Node, Node]) -> dict[Node, Node]:
    """What each term of the claim becomes."""
    done = dict(values)
    for part in subterms(*sequent.conclusions, *sequent.hypotheses):
        if part not in done:
            done[part] = rebuilt(part, tuple(done[arg] for arg in part.args))
    return done


def replaced(sequent: Sequent, values: Mapping[Node, Node]) -> Sequent:
    """Put terms in the place of others, none of which has a bound variable."""
    done = replacement(sequent, values)

    def all_of(truths: Sequence[Node]) -> tuple[Node, ...]:
        return tuple(done[truth] for truth in truths)

    return Sequent(all_of(sequent.conclusions), all_of(sequent.hypotheses))
