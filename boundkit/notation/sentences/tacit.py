"""What a typed claim leaves unsaid, and would be false or empty without."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from boundkit.notation.expr import Expr, scripts, walk
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.randomness import is_average
from boundkit.notation.meaning.statements import defined_side
from boundkit.notation.meaning.vocabulary import ARRAYS, Vocabulary
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.sentences.logic import count_of
from boundkit.objects.binding import at, bind, is_random
from boundkit.objects.nodes import Node, Sequent, Symbol, node, rebuilt, subterms
from boundkit.objects.premises import core
from boundkit.objects.sorts import BINDER_RULES, REAL

_PROJECTIONS = ("pi", "proj", "p", "p_cal")
_COUNTS = frozenset("kmnKMNT")
_CONTINUOUS = ("differentiable", "smooth", "lipschitz")
_OF_A_FORMULA = ("convex", "concave", "strongly_convex", "increasing", "decreasing")


def _varying_keys(vocabulary: Vocabulary, expr: Expr) -> Iterator[str]:
    """The letters of a term, but for those that an expectation averages away."""
    if is_average(expr) and not any(e.is_sign("|") for e in walk(expr)):
        return
    yield from filter(None, [vocabulary.key(expr), getattr(vocabulary.letter(expr), "key", "")])
    for arg in expr.args:
        yield from _varying_keys(vocabulary, arg)


def spread_randomness(vocabulary: Vocabulary, hypotheses: Sequence[Expr]) -> None:
    """A letter that is defined by a random term is random: a constant would make that term one."""
    definitions = [(side, e.args[2]) for e in hypotheses if (side := defined_side(e))]
    for _ in definitions:
        for side, value in definitions:
            varying = vocabulary.random.intersection(_varying_keys(vocabulary, value))
            varying -= {vocabulary.key(e) or "" for e in walk(side)}
            if varying and (key := vocabulary.key(side)) and key not in vocabulary.fixed:
                vocabulary.random.add(key)


def projections(vocabulary: Vocabulary, statements: Sequence[Expr]) -> None:
    """Π_C and proj_C project onto C, if that is a closed convex set."""
    convex = {e.args[0] for e in statements if e.text == "closed_convex"}
    for head in (e.args[0] for s in statements for e in walk(s) if e.kind == "call"):
        letter = vocabulary.letter(head)
        if letter and letter.name.lower() in _PROJECTIONS and convex == {scripts(head)[1]}:
            vocabulary.projections.setdefault(letter.key, scripts(head)[1])


def variables_of_bars(vocabulary: Vocabulary, claim: Expr, others: Sequence[Clause]) -> None:
    """[F(x)]_a^b is evaluated in the one letter of F that is met nowhere else."""
    met = frozenset().union(*(clause.expr.letters for clause in others)) | {"e", "pi"}
    for bar in (e for e in walk(claim) if e.kind == "script" and all(e.args)):
        if bar.args[0].text in ("at", "[ ]") and not bar.letters & vocabulary.integrated:
            inside = set(map(id, walk(bar.args[0])))
            outside = {e.text for e in walk(claim) if id(e) not in inside}
            if len(own := bar.args[0].letters - met - outside) == 1:
                vocabulary.integrated |= own


def whole_indices(sequent: Sequent, sequences: Collection[Symbol]) -> Sequent:
    """The t of "for all t >= 1" is an integer, if it indexes a sequence known only there."""
    counted = [h for h in sequent.hypotheses if h.op == "forall" and h.args[2].op == "range"]
    known = frozenset().union(*(h.free for h in counted))
    members = (t for t in subterms(*sequent.conclusions) if t.leaf in known and t.leaf in sequences)
    indices = (x for t in members for x in subterms(*t.args) if x.is_variable and x.sort == REAL)
    whole = [node("integer", x) for x in indices if x.symbol in sequent.free]
    return Sequent(sequent.conclusions, tuple(dict.fromkeys([*sequent.hypotheses, *whole])))


def without_unused_definitions(sequent: Sequent) -> Sequent:
    """A function's formula may have been put in its place, and have no value at some points."""

    def is_unused(hypothesis: Node) -> bool:
        if hypothesis.op != "forall" or (equation := hypothesis.args[0]).op != "=":
            return False
        value, formula = equation.args
        others = (s for s in (*sequent.conclusions, *sequent.hypotheses) if s is not hypothesis)
        is_call = value.op == "symbol" and value.args == hypothesis.args[1:2]
        return is_call and not any(value.symbol in s.free for s in (formula, *others))

    return Sequent(sequent.conclusions, tuple(h for h in sequent.hypotheses if not is_unused(h)))


def whole_counts(sequent: Sequent) -> Sequent:
    """The n of a_1, ..., a_{2n} is an integer, and is at least 1 if it is given no bound."""
    parts = subterms(*sequent.conclusions, *sequent.hypotheses)
    ends = [t.args[1] for t in parts if t.op == "range"]
    products = (t.args for t in subterms(*ends) if t.op == "mul" and t.args[0].op == "number")
    multiples = (n for k, n in products if k.value.denominator == 1 and n.is_variable)
    counts = [n for n in multiples if n.symbol in sequent.free and n.symbol.name in _COUNTS]
    bounded = {h.args[0] for h in sequent.hypotheses if h.op in (">", ">=")}
    more = [node("integer", n) for n in counts]
    more += [node(">=", n, 1) for n in counts if n not in bounded]
    return Sequent(sequent.conclusions, tuple(dict.fromkeys([*sequent.hypotheses, *more])))


def off_a_null_set_each(hypothesis: Node) -> Node:
    """In "for every t, X != t almost surely" the null set depends on t, and they cover all.

    An inequality that is not strict passes to limits, so that one null set serves for it.
    """
    uncountable = hypothesis.op == "forall" and hypothesis.args[2].op != "range"
    if not uncountable or not is_random(hypothesis) or core(hypothesis).op not in ("!=", "<", ">"):
        return hypothesis
    body, *binding = hypothesis.args
    if (sure := off_a_null_set_each(body)) is body:
        sure = node("=", node("probability", body), 1)
    return rebuilt(hypothesis, (sure, *binding))


def continuity(function: Node, sequent: Sequent) -> list[Node]:
    """That a function is continuous, if the claim could tell: if it has a limit of the function,
    or its value at one point beside a statement about many."""
    head, statements = function.args[0].leaf, (*sequent.conclusions, *sequent.hypotheses)
    if any(s.op in _CONTINUOUS and s.args[0].args[0].leaf == head for s in statements):
        return []
    parts = list(subterms(*(s for s in statements if s.op not in _OF_A_FORMULA)))
    moving = {t.args[1].symbol for t in parts if t.op in BINDER_RULES and t.args[2].op != "range"}
    kinds = {moving.isdisjoint(t.free) for t in parts if t.leaf == head}
    if len(kinds) < 2 and not any(t.op == "limit" and head in t.free for t in parts):
        return []
    if function.args[0].sort != REAL or function.args[1].sort != REAL:
        raise Unreadable("continuity is in the notation only for a function of one real number")

    def at_a_point(x: Node) -> Node:
        return node("=", node("limit", function, x), at(function, x))

    return [bind("forall", function.args[2], at_a_point)]


def settle_entries(vocabulary: Vocabulary, statements: Sequence[Expr]) -> None:
    """Beside a vector x, a number x_1 is its entry; x_i may not be, if i has no range."""
    chains = [e.args for statement in statements for e in walk(statement) if e.kind == "chain"]
    subsets = {part for part, sign, whole, *_ in chains if sign.text == "⊆" and count_of(whole)}
    chosen = {i.text for i, sign, part, *_ in chains if sign.text == "∈" and part in subsets}
    for expr in (inner for statement in statements for inner in walk(statement)):
        found = vocabulary.letter(expr) if expr.kind == "script" else None
        if not found or not found.below or vocabulary.known(found.name) not in ARRAYS:
            continue
        if found.key in vocabulary.declared or vocabulary.known(found.key) in ARRAYS:
            continue
        if any(index.kind != "number" and index.text not in chosen for index in found.below):
            raise Unreadable(f"if this is an entry of {found.name}, give its index a range", expr)
        vocabulary.entries.add(found.key)
