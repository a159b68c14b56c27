"""Sets, and what it means to lie in one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boundkit.notation.expr import DOTS, EMPTY, Expr, items, name_of, scripts, unbracketed
from boundkit.notation.meaning import binders, terms
from boundkit.notation.meaning.faults import Meaningless, Unreadable
from boundkit.notation.meaning.patterns import progression
from boundkit.notation.meaning.vocabulary import ARRAYS, space
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import statements
from boundkit.objects import sorts
from boundkit.objects.binding import INFINITIES, at, bind
from boundkit.objects.nodes import MINUS_OO, OO, TRUE, ZERO, Node, everything, node, zero
from boundkit.objects.sorts import REAL, Sort

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

_INTERVALS = ("( )", "[ ]", "( ]", "[ )")


def conjunction(*truths: Node) -> Node:
    parts = [p for truth in truths for p in (truth.args if truth.op == "and" else (truth,))]
    return parts[0] if len(parts) == 1 else node("and", *parts)


def member(x: Node, domain: Node) -> Node:
    """That x lies in the set, as inequalities where the set is given by them."""
    if domain.op == "everything":
        sorts.common(x.sort, domain.sort.parts[0])
        return TRUE
    if domain.op == "such_that":
        return conjunction(member(x, domain.args[2]), at(domain, x))
    if domain.op not in ("range", "closed_interval"):
        return node("in", x, domain)
    low, high = domain.args
    parts = [node("integer", x)] if domain.op == "range" else []
    if low is not MINUS_OO:
        parts.append(node(">=", x, low))
    if high is not OO:
        parts.append(node("<=", x, high))
    return conjunction(*parts)


def collection(reading: Reading, expr: Expr, of: Sort) -> Node:
    if expr.kind == "range":
        return node("range", *(binders.end_point(reading, end) for end in expr.args))
    base, below, above = scripts(expr)
    if space(expr) is not None and of.kind in ARRAYS and above:
        return _arrays(reading, expr, of)
    if (name_of(base) or "").removesuffix("_star") in ("R_bb", "N_bb", "Z_bb"):
        return _numbers(reading, name_of(base) or "", below or above)
    if expr.kind == "bracket":
        return _bracketed(reading, expr, of)
    if expr.kind == "loose" and len(expr.args) == 3 and expr.args[1].text in "∖∩":
        whole, part = (reading.collection(side, of) for side in expr.args[::2])
        negate = expr.args[1].text == "∖"
        return bind("such_that", whole, lambda x: _outside(x, part) if negate else member(x, part))
    if expr.kind == "big" and heads.big_operator(expr.args[0]) in ("argmin", "argmax"):
        return optimisers(reading, expr)
    letter = reading.vocabulary.letter(expr)
    if letter is None or letter.power:
        raise Unreadable("this set is not in the notation", expr)
    indices = [terms.index(reading, each) for each in letter.indices]
    declared = reading.vocabulary.known(f"{letter.key}#0") == of.kind
    sort = reading.sort("set", letter.key) if declared else sorts.set_of(reading.unsized(of))
    return reading.applied(letter.name, sort, indices, letter.key)


def _outside(x: Node, part: Node) -> Node:
    if part.op == "finite_set":
        return conjunction(*(node("!=", x, each) for each in part.args))
    return node("not", member(x, part))


def optimisers(reading: Reading, expr: Expr) -> Node:
    """An argmin or argmax: the set of the points that are at least as good as every other."""
    head, body = expr.args
    names, conditions = binders.subscript(head, body)
    if len(names) != 1:
        raise Unreadable("this set is not in the notation", expr)
    sign = "<=" if heads.big_operator(head) == "argmin" else ">="
    function = binders.bound(
        reading, "mapping", names, conditions, body, reading.real, stated=reading.strict
    )
    domain = function.args[2]

    def best(x: Node) -> Node:
        return bind("forall", domain, lambda y: node(sign, at(function, x), at(function, y)))

    return bind("such_that", domain, best)


def _arrays(reading: Reading, expr: Expr, of: Sort) -> Node:
    """A set of vectors or matrices that is written as a power, such as [0, 1]^d."""
    base, below, _ = scripts(expr)
    if name_of(base) == "R_bb" and not below:
        return everything(of)
    if of.kind != "vector" or of.sizes[0] is None:
        raise Unreadable("this set is not in the notation", expr)
    if name_of(base) == "R_bb" and below.is_sign("+"):  # this orthant is always closed
        below = Expr("chain", "", (EMPTY, Expr("sign", ">="), Expr("number", "0")))
    entries = collection(reading, expr.with_args(base, below, EMPTY) if below else base, REAL)
    places = node("range", 1, of.sizes[0])

    def all_entries(x: Node) -> Node:
        return bind("forall", places, lambda i: member(node("entry", x, i), entries))

    return bind("such_that", everything(of), all_entries)


def _numbers(reading: Reading, name: str, script: Expr) -> Node:
    """ℝ, ℤ or ℕ with its script. In a paper, ℕ starts at 1, and ℝ₊ has 0."""
    mark = heads.label(script) or script.text
    if script.kind == "chain" and len(script.args) == 3 and not script.args[0]:
        mark = f"{script.args[1].text}{script.args[2].text}"
    elif script.kind in ("terms", "unread") or (script and not mark):
        mark = ">0" if script.text.replace(" ", "") == "++" else "?"
    if name == "R_bb" and not mark:
        return everything(REAL)
    if name == "Z_bb" and not mark:
        return node("range", MINUS_OO, OO)
    if reading.strict and mark in ("", "plus") and not name.endswith("star"):
        raise Meaningless("say whether 0 is in this set, as by a lower bound", script)
    if name == "R_bb" and mark in ("plus", ">=0", ">0"):
        sign = ">" if mark == ">0" else ">="
        return bind("such_that", everything(REAL), lambda x: node(sign, x, 0))
    if name != "R_bb" and mark in ("0", ">=0"):
        return node("range", 0, OO)
    if name[0] != "R" and mark in ("", "plus", ">0", ">=1") and name != "Z_bb_star":
        return node("range", 0 if (name, mark) == ("Z_bb", "plus") else 1, OO)
    raise Unreadable("this set is not in the notation", script)


def _bracketed(reading: Reading, expr: Expr, of: Sort) -> Node:
    inner, members = expr.args[0], items(expr.args[0])
    if expr.text == "[ ]" and len(members) == 1 and inner.kind != "listing":
        return node("range", 1, reading.real(inner))
    if DOTS in members and expr.text in ("\\{ \\}", "[ ]"):
        if (run := progression(members)) is None or run.member != run.index:
            raise Unreadable("it is not clear what the dots stand for", expr)
        return node("range", reading.real(run.low), binders.end_point(reading, run.high))
    if expr.text in _INTERVALS and len(members) == 2:
        low, high = (binders.end_point(reading, end) for end in members)
        if expr.text == "[ ]" and low not in INFINITIES and high not in INFINITIES:
            return node("closed_interval", low, high)

        def inside(x: Node) -> Node:
            above = [] if low is MINUS_OO else [node(">=" if expr.text[0] == "[" else ">", x, low)]
            under = [] if high is OO else [node("<=" if expr.text[2] == "]" else "<", x, high)]
            return conjunction(*above, *under)

        return bind("such_that", everything(REAL), inside)
    if expr.text == "\\{ \\}" and inner.kind == "listing" and inner.args[1].text in (":", "|"):
        return _by_property(reading, inner)
    are_terms = all(each.kind not in ("chain", "listing") for each in members)
    if expr.text == "\\{ \\}" and members and are_terms:
        values = [reading.term(each) for each in members]
        return node("finite_set", *(zero(of) if v is ZERO and of.linear else v for v in values))
    if expr.text in ("( )", "{ }"):
        return collection(reading, unbracketed(inner), of)
    raise Unreadable("this set is not in the notation", expr)


def _by_property(reading: Reading, listing: Expr) -> Node:
    """{x in A : P}. With no A, the set from which x is taken is left to be understood."""
    head, rest = listing.args[0], listing.args[2:]
    name = name_of(head.args[0] if head.kind == "chain" else head)
    said = statements(rest[0] if len(rest) == 1 else listing.with_args(*rest))
    if name is None or any(isinstance(part, str) and part not in (",", "and") for part in said):
        raise Unreadable("this set is not in the notation", listing)
    body = Expr("all of", "", tuple(part for part in said if isinstance(part, Expr)))
    conditions = [head] if head.kind == "chain" else []
    stated = reading.sort_of(name).kind in ARRAYS
    return binders.bound(
        reading, "such_that", [name], conditions, body, reading.truth, stated=stated
    )
