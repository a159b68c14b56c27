"""Which of the statements near a link can bear on it. Each needless one slows every search."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from boundkit.kernel.claims import COMPARISONS
from boundkit.kernel.errors import Rejected
from boundkit.notation.meaning.collections import conjunction, member
from boundkit.notation.meaning.statements import conjuncts
from boundkit.objects.binding import at
from boundkit.objects.nodes import (
    RELATIONS,
    TRUE,
    Node,
    Symbol,
    node,
    number,
    rebuilt,
    subterms,
    zero,
)
from boundkit.objects.sorts import BINDER_RULES, IllSorted
from boundkit.paper.premises import Premise, quantities
from boundkit.paper.questions import Question

MAX_CLAIMS = 10
MAX_WIDE = 11  # premises that bring in symbols which the link does not have
CROWD = 3  # so many equations and claims that it pays to try without some
MAX_INSTANCES = 4  # of one premise


def relevant(link: Node, premises: Sequence[Premise], understood: Sequence[Node]) -> list[Premise]:
    """The premises that share symbols with the link, directly or through other premises."""
    kept = _without_loose_ends(link, _instantiated(link, premises, understood))
    own = {term for term in quantities(link) if not term.is_variable}
    ranked = sorted(kept, key=lambda premise: own.isdisjoint(quantities(premise.truth)))
    wide = [p for p in ranked if not _is_range(p.truth) and not p.truth.free <= link.free]
    claims = [premise for premise in ranked if premise.fact.role == "claim"]
    surplus = {*wide[MAX_WIDE:], *claims[MAX_CLAIMS:]}
    kept = _without_loose_ends(link, [premise for premise in kept if premise not in surplus])
    symbols, tied = set(link.free), set[Premise]()
    while more := [p for p in kept if p not in tied and not symbols.isdisjoint(p.truth.free)]:
        tied.update(more)
        symbols.update(*(premise.truth.free for premise in more))
    return [premise for premise in kept if premise in tied]


def close(link: Node, premises: Sequence[Node], definitions: Sequence[Node]) -> list[Node]:
    """The premises that speak of nothing but the link's symbols, and of what defines those."""
    symbols = set(link.free)
    for _ in definitions:
        for definition in definitions:
            head = unguarded(definition, quantifiers=True).args[:1]
            if head and head[0].op == "symbol" and head[0].symbol in symbols:
                symbols |= definition.free
    return [premise for premise in premises if premise.free <= symbols]


def parts(question: Question, premises: Sequence[Node]) -> Iterator[list[Node]]:
    """Smaller sets of premises to try first: the bounds, and then those with the claims."""
    claims = [premise for premise in premises if premise in question.with_role("claim")]
    given = [premise for premise in premises if premise not in claims]
    bounds = [p for p in given if unguarded(p, quantifiers=True).op != "="]
    if len(premises) - len(bounds) >= CROWD:
        yield bounds
        yield [premise for premise in premises if premise in bounds or premise in claims]


def alike(link: Node, premises: Sequence[Node]) -> list[Node]:
    """The premises that bring in no quantity but plain letters, as a Lipschitz bound brings L."""
    own = quantities(link)
    plain = [p for p in premises if all(term.is_variable for term in quantities(p) - own)]
    sharing = (p for p in plain if any(not term.is_variable for term in quantities(p)))
    symbols = link.free.union(*(premise.free for premise in sharing))
    return [premise for premise in plain if premise.free <= symbols]


def without_instances(premises: Sequence[Node]) -> list[Node]:
    """The premises without instances of a recurrence, which would mislead the sampler."""
    cores = [unguarded(premise, quantifiers=True) for premise in premises]
    rules = {_shape(c) for c, p in zip(cores, premises, strict=True) if p.op == "forall"}
    return [
        premise
        for core, premise in zip(cores, premises, strict=True)
        if premise.op == "forall" or core.op != "=" or _shape(core) not in rules
    ]


def _shape(term: Node) -> Hashable:
    """All of it but the arguments of its unknowns."""
    return term.leaf if term.op in ("symbol", "number") else (term.op, *map(_shape, term.args))


def unguarded(truth: Node, *, quantifiers: bool = False) -> Node:
    """What a statement concludes, without its "if"."""
    while truth.op == "implies" or (quantifiers and truth.op == "forall"):
        truth = truth.args[1] if truth.op == "implies" else truth.args[0]
    return truth


def _instantiated(
    link: Node, premises: Sequence[Premise], understood: Sequence[Node]
) -> list[Premise]:
    """A statement for all values, at those that the link and its plain premises have.

    It also stays as it is where the link sums or integrates what it speaks of.
    """
    plain = [premise.truth for premise in premises if premise.truth.op != "forall"]
    own, nearby = _applications(link), _applications(link, *plain)
    varying, known = _varying(link), [*plain, *understood]
    found: dict[Node, Premise] = {}
    for premise in premises:
        truths = [premise.truth]
        if premise.truth.op == "forall":
            is_claim = premise.fact.role == "claim"
            instances = _instances(premise.truth, own if is_claim else nearby, numbers=not is_claim)
            truths = list(itertools.islice(instances, MAX_INSTANCES))
            if not truths or not varying.isdisjoint(premise.truth.free):
                truths.append(premise.truth)
        for truth in (part for whole in truths for part in conjuncts(_unless_met(whole, known))):
            if _decided(unguarded(truth)) is not True and (premise.near or _may_apply(truth)):
                found.setdefault(truth, replace(premise, truth=truth))
    return list(found.values())


def _may_apply(truth: Node) -> bool:
    """Whether its "if" could be shown to hold. Membership of a named set could not."""
    guards = (t.args[0] for t in subterms(truth) if t.op in ("implies", "such_that"))
    return not any(part.op == "in" for guard in guards for part in conjuncts(guard))


def _unless_met(truth: Node, known: Sequence[Node]) -> Node:
    """Without those parts of its "if" that are premises themselves, or that plainly hold."""
    if truth.op != "implies":
        return truth
    guard, rest = truth.args[0], _unless_met(truth.args[1], known)
    unmet = [part for part in conjuncts(guard) if part not in known and not _decided(part)]
    if any(_decided(part) is False for part in unmet):
        return TRUE
    return node("implies", conjunction(*unmet), rest) if unmet else rest


def _decided(truth: Node) -> bool | None:
    """Whether it holds, if it compares only numbers, or a term with the same term plus a number."""
    if truth is TRUE:
        return True
    if truth.op == "integer" and truth.args[0].op == "number":
        return truth.args[0].value.denominator == 1
    if truth.op not in RELATIONS:
        return None
    (left, a), (right, b) = map(_shifted, truth.args)
    if left.op == right.op == "number":
        return COMPARISONS[truth.op](left.value + a, right.value + b)
    return COMPARISONS[truth.op](a, b) if left is right else None


def _applications(*truths: Node) -> list[Node]:
    """The members of sequences and the values of functions that have no bound variable."""
    found: dict[Node, None] = {}
    for truth in truths:
        applied = (term for term in subterms(truth) if term.op == "symbol" and term.args)
        found.update(dict.fromkeys(term for term in applied if term.free <= truth.free))
    return list(found)


def _varying(link: Node) -> set[Symbol]:
    """The sequences and functions whose argument a sum, an integral or a derivative varies."""
    binders = [term for term in subterms(link) if term.op in BINDER_RULES]
    return {
        term.symbol
        for binder in binders
        for term in subterms(binder.args[0])
        if term.op == "symbol" and term.args and binder.args[1].symbol in term.free
    }


def _instances(
    statement: Node, pool: Sequence[Node], used: tuple[Node, ...] = (), *, numbers: bool
) -> Iterator[Node]:
    """At distinct values. A step of a calculation is seldom meant at a number, such as k = 0."""
    if statement.op != "forall":
        yield statement
        return
    for value in _matches(statement, pool):
        if value in used or (value.op == "number" and not numbers):
            continue
        try:
            guard, body = member(value, statement.args[2]), _folded(at(statement, value))
        except (Rejected, IllSorted):
            continue
        for instance in _instances(body, pool, (*used, value), numbers=numbers):
            yield instance if guard is TRUE else node("implies", guard, instance)


def _matches(statement: Node, pool: Sequence[Node]) -> list[Node]:
    """The values of the bound variable at which the statement speaks of a term of the pool."""
    body, bound, _ = statement.args
    values: Counter[Node] = Counter()
    for pattern in subterms(body):
        if pattern.op == "symbol" and bound.symbol in pattern.free:
            for term in pool:
                if pattern.args and term.symbol == pattern.symbol:
                    solved = (
                        _solved(p, given, bound)
                        for p, given in zip(pattern.args, term.args, strict=True)
                    )
                    values.update(value for value in solved if value is not None)
    best = max(values.values(), default=0)
    matched = [
        value
        for value, count in values.most_common()
        if 2 * count > best or bound.sort.kind != "real"
    ]
    return sorted(matched, key=lambda value: value is not bound)


def _solved(pattern: Node, given: Node, unknown: Node) -> Node | None:
    """The k at which `k`, `k + 1` or `k - 1` is the given index."""
    if pattern is unknown:
        return given
    (base, shift), (start, offset) = _shifted(pattern), _shifted(given)
    if base is not unknown:
        return None
    return _moved(start, offset - shift)


def _moved(start: Node, gap: int) -> Node:
    if start.op == "number":
        return number(start.value + gap)
    if not gap:
        return start
    return start + gap if gap > 0 else start - abs(gap)


def _folded(truth: Node) -> Node:
    """With k for each k - 1 + 1, and 0 for an integral from c to c."""
    done: dict[Node, Node] = {}
    for part in subterms(truth):
        done[part] = rebuilt(part, tuple(done[arg] for arg in part.args))
        ends = done[part].args[2] if part.op == "integral" else None
        if ends and ends.op == "between" and ends.args[0] is ends.args[1]:
            done[part] = zero(part.sort)
        inner, shift = _shifted(done[part])
        start, offset = _shifted(inner)
        if shift and (offset or start.op == "number"):
            done[part] = _moved(start, offset + shift)
    return done[truth]


def _shifted(index: Node) -> tuple[Node, int]:
    if index.op in ("add", "sub") and index.args[1].op == "number":
        if (step := index.args[1].value).denominator == 1:
            return index.args[0], int(step if index.op == "add" else -step)
    return index, 0


def _without_loose_ends(link: Node, premises: Sequence[Premise]) -> list[Premise]:
    """Drop each premise with an unknown that no other has, since a choice of that meets it."""
    kept = list(premises)
    while True:
        ranges = [premise for premise in kept if _is_range(premise.truth)]
        seen = Counter(s for premise in kept if premise not in ranges for s in premise.truth.free)
        ranged = {symbol for premise in ranges for symbol in premise.truth.free}
        loose = {symbol for symbol, count in seen.items() if count == 1} - link.free
        useful = [
            premise
            for premise in kept
            if premise in ranges
            or loose.isdisjoint(_unknowns(premise.truth, ranged) & premise.truth.free)
            or _defines_a_letter(premise, link)
        ]
        if len(useful) == len(kept):
            return kept
        kept = useful


def _defines_a_letter(premise: Premise, link: Node) -> bool:
    """Whether it defines a letter of the link, and so may limit it, as u = w - 1 does."""
    if premise.fact.role != "definition" or premise.truth.op != "=":
        return False
    letter = premise.truth.args[0]
    return letter.op == "symbol" and letter in subterms(link)


def _is_range(truth: Node) -> bool:
    """Whether it speaks of one symbol alone, but for its arguments and their ranges."""
    core = unguarded(truth, quantifiers=True)
    return core.op in ("integer", "convex", "concave", "differentiable") or (
        len(core.free) == 1
        or (core.op in RELATIONS and not core.args[1].free and core.args[0].op == "symbol")
    )


def _unknowns(truth: Node, ranged: set[Symbol]) -> set[Symbol]:
    """The symbols that it leaves free to be chosen.

    Not among them are a function's arguments, and a symbol of whose sign something is known, as
    it is inside a norm or a square: such a term may be there to be dropped.
    """
    truth = unguarded(truth, quantifiers=True)
    found: set[Symbol] = set()
    pending = [truth]
    while pending:
        term = pending.pop()
        if term.op == "symbol":
            if term.symbol not in ranged or truth.op == "=":
                found.add(term.symbol)
        elif term.op not in ("norm", "abs", "pow") or truth.op == "=" or term in truth.args:
            pending += term.args[:1] if term.op in BINDER_RULES else term.args
    return found
