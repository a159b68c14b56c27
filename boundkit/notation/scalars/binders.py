"""Sums, products and integrals: called by name, or written with their signs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from boundkit.kernel.terms import BINDERS, MINUS_OO, ONE, OO, ZERO, Term, app, num, var
from boundkit.notation.expr import Expr, items, name_of, scripts
from boundkit.notation.tree import heads

if TYPE_CHECKING:
    from boundkit.notation.scalars.terms import Meaning

Limits = tuple[Term, Term, Term]  # the index, and its first and last values
_NO_RANGE = "the range must give the index and its limits, as in _{k=1}^n"


def called(meaning: Meaning, op: str, expr: Expr) -> Term:
    """sum(f, k, 1, n), Sum(f, (k, 1, n)), Sum[f, {k, 1, n}] or sum(f for k in range(1, n))."""
    inner = expr.args[1].args[0]
    if inner.kind == "bracket" and inner.text == "[ ]":
        inner = inner.args[0]
    generated = inner.kind == "listing" and len(inner.args) == 3 and inner.args[1].is_sign("for")
    if generated and op != "integral":
        return _bind(meaning, op, expr, inner.args[0], _python_range(meaning, inner.args[2]))
    body, *rest = items(inner) or [inner]
    if len(rest) == 1 and rest[0].kind == "bracket" and rest[0].text in ("( )", "{ }"):
        from_one = rest[0].text == "{ }" and op != "integral"
        rest = list(items(rest[0].args[0]))
        if from_one and len(rest) == 2:
            rest.insert(1, Expr("number", "1"))
    if len(rest) != 3:
        raise meaning.source.not_scalar(f"expected {op}(term, index, low, high)", expr)
    limits = _index(meaning, rest[0]), meaning.term(rest[1]), meaning.term(rest[2])
    return _bind(meaning, op, expr, body, limits)


def _python_range(meaning: Meaning, loop: Expr) -> Limits:
    values = loop.args[2] if loop.kind == "chain" and len(loop.args) == 3 else loop
    is_range = values.kind == "call" and values.args[0].text == "range"
    if not is_range or values is loop or loop.args[1].text != "in":
        raise meaning.source.not_scalar("expected `index in range(...)`", loop)
    ends = [meaning.term(end) for end in items(values.args[1].args[0])]
    if len(ends) not in (1, 2):
        raise meaning.source.error("the range takes an end, or two, and no step", loop)
    return _index(meaning, loop.args[0]), ends[0] if ends[1:] else ZERO, shifted(ends[-1], -1)


def shifted(term: Term, step: int) -> Term:
    """term + step, for a step of 1 or -1, without writing n + 1 - 1."""
    if term.op == "num" and term.value + step >= 0:
        return num(term.value + step)
    if term.op == ("sub" if step > 0 else "add") and term.args[1] is ONE:
        return term.args[0]
    return term if term in (OO, MINUS_OO) else app("add" if step > 0 else "sub", term, ONE)


def _index(meaning: Meaning, expr: Expr) -> Term:
    if expr.kind != "letter":
        raise meaning.source.error("expected the name of the index", expr)
    if expr.text in ("e", "pi"):
        raise meaning.source.error(f"{expr.text} is a constant, and cannot be an index", expr)
    return var(expr.text)


def _bind(meaning: Meaning, op: str, whole: Expr, body: Expr, limits: Limits) -> Term:
    term, index = meaning.term(body), limits[0].name
    for name in sorted(term.free):
        if index in meaning.reader.mentions.get(name, ()):
            cause = f"{name} depends on the index {index}, and so it is a sequence"
            raise meaning.source.not_scalar(cause, whole)
    return app(op, term, *limits)


def with_sign(meaning: Meaning, expr: Expr) -> Term:
    head, body = expr.args[:2]
    op, (base, below, above) = heads.big_operator(head), scripts(head)
    if op in ("min", "max"):
        cause = f"{op} over a set is not in the notation; list its arguments, or give it a name"
        raise meaning.source.not_scalar(cause, head)
    if op not in BINDERS or base.kind != "sign":
        raise meaning.refusal(base)
    if op == "integral":
        index = _index(meaning, expr.args[2])
        return _bind(meaning, op, expr, body, (index, *_ends_of_integral(meaning, head)))
    if below.kind != "chain":
        raise meaning.source.not_scalar(_NO_RANGE, head)
    index, low, high = _range(meaning, below)
    if (high is None) != bool(above):
        raise meaning.source.error(f"this {op} needs one upper limit", head)
    return _bind(meaning, op, expr, body, (index, low, high or meaning.term(above)))


def _ends_of_integral(meaning: Meaning, head: Expr) -> tuple[Term, Term]:
    _, below, above = scripts(head)
    if name_of(below) == "R_bb" and not above:
        return MINUS_OO, OO
    if not below or not above:
        raise meaning.source.not_scalar("an integral needs both of its limits", head)
    return meaning.term(below), meaning.term(above)


def _range(meaning: Meaning, chain: Expr) -> tuple[Term, Term, Term | None]:
    """k = 1, k >= 1, 1 <= k <= n, or k in [n]: the index, and the limits that this gives."""
    sides: Sequence[Expr] = chain.args[::2]
    signs = [sign.text for sign in chain.args[1::2]]
    if signs == ["in"] and sides[1].text == "[ ]" and sides[1].args[0].kind != "listing":
        return _index(meaning, sides[0]), ONE, meaning.term(sides[1].args[0] or sides[1])
    if signs in (["="], [">="], [">"]) and sides[0].kind == "letter":
        low = meaning.term(sides[1])
        first = shifted(low, 1) if signs == [">"] else low
        return _index(meaning, sides[0]), first, None if signs == ["="] else OO
    if len(signs) == 2 and set(signs) <= {"<", "<="} and sides[1].kind == "letter":
        low, high = meaning.term(sides[0]), meaning.term(sides[2])
        first = shifted(low, 1) if signs[0] == "<" else low
        return _index(meaning, sides[1]), first, shifted(high, -1) if signs[1] == "<" else high
    raise meaning.source.not_scalar(_NO_RANGE, chain)
