"""When a link that does not follow looks like a slip, and not like a premise that was not read.

It must fail at a point that meets the premises, by the kernel. And either one small edit makes it
proved with no room to spare, or its own sentence or theorem says all there is to know of it.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice

from boundkit.notation.meaning.measures import is_weight
from boundkit.notation.meaning.reading import is_atom
from boundkit.notation.meaning.vocabulary import ORDER
from boundkit.notation.open_sums import MAX_READINGS
from boundkit.objects.binding import bind, is_random
from boundkit.objects.nodes import (
    OO,
    RELATIONS,
    Node,
    Symbol,
    everything,
    node,
    rebuilt,
    subterms,
)
from boundkit.objects.sorts import BINDER_RULES, REAL
from boundkit.paper.entries import untied
from boundkit.paper.inquiry import (
    Inquiry,
    Judgement,
    fails,
    has_values,
    seems_true,
)
from boundkit.paper.mending import Mended, mend
from boundkit.paper.premises import quantities
from boundkit.paper.questions import Question
from boundkit.paper.relevance import alike, close, parts, unguarded
from boundkit.prover import calculus

_NORMS = ("norm", "p_norm", "some_norm")


def suspect(inquiry: Inquiry, premises: Sequence[Node]) -> Judgement | None:
    """`premises` are some that have models."""
    question, link = inquiry.question, inquiry.link
    if _is_a_value(question, link):
        return None
    if link.op == "!=":
        return None  # it mostly says that the two need not be equal
    mended = _mended(inquiry, premises)
    if mended and _is_another_case(question, mended):
        return None
    if not (mended or question.self_contained):
        return None
    if any(untied(link)) and not (mended and link.op == "="):
        return None  # its models would give a vector and its entries values that have no tie
    known = _as_they_may_hold(question, question.premises)
    if not has_values(inquiry.models(known), link):
        # Doubles give no value to a limit or an order of growth, which the kernel can still refute.
        if not mended and len(inquiry.models(known)) and not calculus.applies(question.sequent):
            return None
        known = _as_they_may_hold(question, premises)
    if len(inquiry.met(known)) < len(known):
        if not mended:
            return None
        known = inquiry.met(known)
    if any(bound not in known for bound in _bounds_on_its_letters(question)):
        return None  # two cases were read as one, and the point may lie in the other
    signs = _signs_of_unknowns(inquiry, known)
    if (signs is None and not question.self_contained) or excuse(inquiry, known):
        return None
    failure = inquiry.failure([*known, *(signs or ())])
    if failure is None and mended and fails(inquiry.models(known), link):
        # Doubles meet every premise; the kernel confirms a point for those that the edit needs.
        few = close(link, known, question.with_role("definition", "let"))
        failure = inquiry.failure(
            [p for p in known if p in mended.proved.used or (p in few and p.op != "forall")]
        )
    if failure is None:
        return None
    if mended is None:
        return Judgement("suspect", [failure], inquiry.places(premises))
    place, _, proved = mended
    return Judgement("suspect", [failure, proved.result], inquiry.places(proved.used), edit=place)


def _bounds_on_its_letters(question: Question) -> list[Node]:
    """The hypotheses that compare the link's plain letters, and speak of nothing else."""
    return [
        premise
        for premise in question.with_role("hypothesis")
        if premise.op in ORDER and premise.free <= question.link.free
        if all(term.is_variable for term in quantities(premise))
    ]


def _as_they_may_hold(question: Question, premises: Sequence[Node]) -> list[Node]:
    """The premises without their "if", which the text may meet in a way that was not read."""
    whole = question.premises if question.self_contained else question.with_role("definition")
    return [premise if premise in whole else unguarded(premise) for premise in premises]


def _mended(inquiry: Inquiry, premises: Sequence[Node]) -> Mended | None:
    """Seek an edit under few premises first, since more models then tell the edits apart."""
    question, link = inquiry.question, inquiry.link
    if not fails(inquiry.models(premises), link):
        return None
    few = close(link, premises, question.with_role("definition", "let"))
    choices = [*islice(parts(question, few), 1), premises]
    if len(inquiry.met(premises)) < len(stated := [*question.premises, *inquiry.signs]):
        choices.append(alike(link, stated))
    for some in dict.fromkeys(map(tuple, choices)):
        if _could_be_mended(link, some) and fails(inquiry.models(some), link):
            if mended := mend(inquiry, some):
                return mended
    return None


def _is_another_case(question: Question, mended: Mended) -> bool:
    """A statement that is one edit from an earlier one may be its parallel, and no slip.

    So may "x = b" after "x = a", and the bound on one tail after that on the other, unless it is a
    step in a calculation.
    """
    _, edit, proved = mended
    if any(
        _is_a_value(question, claim)
        for claim in question.with_role("claim")
        if claim in proved.used
    ):
        return True
    if edit.link in map(unguarded, question.premises) and edit.link.op == "=":
        return True
    used = [unguarded(p, quantifiers=True) for p in question.premises if p in proved.used]
    if edit.link.op == "=":
        earlier = [premise for premise in used if premise.op == "="]
    else:
        earlier = [unguarded(p) for p in question.with_role("claim") if p in proved.used]
    if edit.link.op != "=" and edit.kind not in ("index", "sign"):
        return False
    shares_a_side = len(earlier) == 1 and any(
        s.free and s in earlier[0].args for s in edit.link.args
    )
    return edit.link in earlier or (shares_a_side and not question.in_chain)


def _is_a_value(question: Question, truth: Node) -> bool:
    """Whether it only gives an unknown a value, which mostly names a case: "so p = 0"."""
    if truth.op != "=" or truth.args[1].free:
        return False
    unknown = truth.args[0].args[0] if truth.args[0].op == "limit" else truth.args[0]
    if unknown.op != "symbol":
        return False
    definitions = question.with_role("definition", "let")
    return unknown.is_variable or all(unknown.symbol not in d.free for d in definitions)


def excuse(inquiry: Inquiry, premises: Sequence[Node]) -> str:
    """Why a link that fails as it was read may still be what its author meant."""
    question, link = inquiry.question, inquiry.link
    if not question.asserted:
        return "it fails as written, but the text does not assert it"
    if link.op in ("<", ">", "!=") and link.args[0] is link.args[1]:
        return "it is absurd on its face, as the end of an argument by contradiction is"
    if _is_an_assignment(link) and not question.in_chain:
        return "it may be an assignment"
    if question.decimals is not None and link.op == "=":
        gap = node("abs", link.args[0] - link.args[1])
        rounded = node("<", gap, Fraction(1, 10**question.decimals))
        if seems_true(inquiry.models(premises, rounded), rounded):
            return "it is right to its last digit"
    if link.op == "=":
        for other in _with_longer_sums(link):
            if seems_true(inquiry.models(premises, other), other):
                return "it holds if the sum or product takes in the term after it"
    if not question.natural_logarithms:
        return ""
    # Base 10 is that of tables and calculators, and so only of logarithms of numbers.
    for base in (2,) if link.free else (2, 10):
        other, *given = _to_base(base, [link, *premises], question.natural_logarithms)
        if seems_true(inquiry.models(given, other), other):
            return f"it holds with logarithms to base {base}, and the paper states no base"
    return ""


def _with_longer_sums(term: Node) -> list[Node]:
    """The term with later summands put under a sum before them, as 2k - 1 may be meant."""
    if term.op in BINDER_RULES:
        return []
    found = [
        rebuilt(term, (*term.args[:place], other, *term.args[place + 1 :]))
        for place, part in enumerate(term.args)
        for other in _with_longer_sums(part)
    ]
    if term.op in ("add", "sub"):
        for before, last in [each.args for each in (term, *found)]:
            if (longer := _taking_in(before, term.op, last)) is not None:
                found.append(longer)
    return found[:MAX_READINGS]


def _taking_in(term: Node, op: str, summand: Node) -> Node | None:
    """If the term ends with a sum or a product, the term with the summand put under that."""
    if term.op in ("sum", "product"):
        body, index, *limits = term.args
        is_plain = summand.sort == body.sort and index.symbol not in summand.free
        if is_plain and not any(t.op == term.op for t in subterms(summand)):
            return node(term.op, node(op, body, summand), index, *limits)
    elif term.op in ("add", "sub", "mul", "neg"):
        if (last := _taking_in(term.args[-1], op, summand)) is not None:
            return rebuilt(term, (*term.args[:-1], last))
    return None


def _is_an_assignment(link: Node) -> bool:
    """As i = i + 1 is."""
    if link.op != "=" or not link.args[0].is_variable:
        return False
    letter, value = link.args
    return value.op in ("add", "sub") and value.args[0] is letter and value.args[1].op == "number"


def _to_base(base: int, truths: Sequence[Node], logarithms: Sequence[Node]) -> list[Node]:
    done: dict[Node, Node] = {}
    for term in subterms(*truths):
        args = tuple(done[arg] for arg in term.args)
        done[term] = node(f"log{base}", *args) if term in logarithms else rebuilt(term, args)
    return [done[truth] for truth in truths]


def _could_be_mended(link: Node, premises: Sequence[Node]) -> bool:
    """Whether an edit could be evidence: each letter stands twice, or a premise ties it."""
    if link.op not in RELATIONS:
        return True
    if _differ_in_arguments(*link.args) and not any(_speaks_of_values(p, link) for p in premises):
        return False  # such as f(-x) = f(x) or a(n) <= a(n + 1), which the paper may well know
    if link.op != "=" and any(map(_is_unread_array, _operands(link))):
        return False  # an unread vector or matrix may have any property, such as a positive trace
    left, right = (side.free for side in link.args)
    tied = frozenset().union(*(p.free for p in premises if len(p.free) > 1 or p.op == "="))
    loose = {symbol for symbol in (left ^ right) - tied if _count(link, symbol) == 1}
    # In an equation, letters may cancel.
    return not left or not right or not loose or (link.op == "=" and not left.isdisjoint(right))


def _operands(link: Node) -> list[Node]:
    """The terms that are computed with, and do not merely stand as the argument of an unknown."""
    return [arg for term in subterms(link) if term.op != "symbol" for arg in term.args]


def _is_unread_array(term: Node) -> bool:
    return term.op == "symbol" and is_atom(term.symbol) and term.sort.kind in ("vector", "matrix")


def _count(term: Node, symbol: Symbol) -> int:
    if symbol not in term.free:
        return 0
    own = 1 if term.leaf == symbol else 0
    return own + sum(_count(arg, symbol) for arg in term.args)


def _differ_in_arguments(left: Node, right: Node) -> bool:
    """Whether the terms are alike, but for where they take an unknown function."""
    if left is right or (left.op == right.op == "symbol" and left.symbol == right.symbol):
        return True
    alike = left.op == right.op != "symbol" and len(left.args) == len(right.args) > 0
    return alike and all(map(_differ_in_arguments, left.args, right.args))


def _speaks_of_values(premise: Node, link: Node) -> bool:
    return any(symbol.arguments for symbol in premise.free & link.free)


def _signs_of_unknowns(inquiry: Inquiry, premises: Sequence[Node]) -> list[Node] | None:
    """That each unknown quantity is positive, as the paper may well know it to be.

    `None` if the link then holds, or does once those are at least 1, or at most 1, or once each
    measure has mass 1.
    """
    link = inquiry.link

    def rescues(conditions: Sequence[Node]) -> bool:
        return bool(conditions) and seems_true(inquiry.models([*premises, *conditions]), link)

    signs = _positive_quantities(link, inquiry.question.parameters)
    large = [node(">=", sign.args[0], 1) for sign in signs if sign.op == ">"]
    counts = {premise.args[0] for premise in premises if premise.op == "integer"}
    small = [node("<=", term, 1) for term in _on_both_sides(link) if term not in counts]
    weights = {term.symbol for term in subterms(link) if term.op == "symbol" and is_weight(term)}
    of_mass_one = [_is_one(weight) for weight in sorted(weights, key=lambda s: s.name)]
    if any(map(rescues, (signs, large, of_mass_one))) or (small and rescues([*signs, *small])):
        return None
    return signs if fails(inquiry.models([*premises, *signs]), link) else []


def _positive_quantities(link: Node, parameters: Sequence[Node]) -> list[Node]:
    signs: dict[Node, None] = {}
    bound = {term.args[1].symbol for term in subterms(link) if term.op in BINDER_RULES}
    for term in subterms(link):
        if term.op != "symbol" or term.sort != REAL or term in parameters or term.symbol in bound:
            continue
        if is_weight(term):
            continue
        if not bound.isdisjoint(term.free):
            if term.symbol.arguments == (REAL,):
                signs[_all_positive(term.symbol)] = None
        elif term.args or is_random(term) or is_atom(term.symbol):
            signs[node(">", term, 0)] = None
    return list(signs)


def _all_positive(sequence: Symbol) -> Node:
    return bind("forall", node("range", 0, OO), lambda index: node(">", sequence(index), 0))


def _is_one(weight: Symbol) -> Node:
    return bind("forall", everything(weight.arguments[0]), lambda x: node("=", weight(x), 1))


def _on_both_sides(link: Node) -> list[Node]:
    """The unknown quantities that both sides of an inequality have."""
    if link.op not in ("<", "<=", ">", ">="):
        return []
    left, right = (list(subterms(side)) for side in link.args)
    unknown = (t for t in left if t.op in _NORMS or (t.op == "symbol" and t.args))
    shared = (t for t in unknown if t in right and t.sort == REAL and t.free <= link.free)
    return [term for term in shared if not is_random(term)]
