"""Sums, products and integrals: called by name, or written with their signs."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from boundkit.kernel.terms import BINDERS, MINUS_OO, ONE, OO, ZERO, Term, app, num, var
from boundkit.notation.tokens import BRACKETS, Token

if TYPE_CHECKING:
    from boundkit.notation.grammar.terms import TermReader

# The `dx` of an integral is read as a factor, since it may stand anywhere that a factor may.
DIFFERENTIAL = var("ⅆ")
_OPS = {"∑": "sum", "∏": "product", "∫": "integral"}


def called(reader: TermReader, token: Token, op: str) -> Term:
    """sum(f, k, 1, n), Sum(f, (k, 1, n)), Sum[f, {k, 1, n}] or sum(f for k in range(1, n))."""
    if reader.kind not in ("(", "["):
        raise reader.unexpected(f"the arguments of {op} in brackets")
    closer, outside = BRACKETS[reader.advance().kind], reader.in_bars
    reader.in_bars = False
    listed = reader.kind == "[" and "for" in reader.inside[reader.position] and reader.advance()
    body = reader.term()
    if op != "integral" and reader.take("for"):
        index, low, high = _python_range(reader)
        if listed:
            reader.expect("]")
    else:
        reader.expect(",", f"the rest of {op}(term, index, low, high)")
        bracket = reader.take("(", "{")
        index = _index(reader)
        reader.expect(",", "the limits")
        low, high = ONE, reader.term()
        if not (bracket and bracket.kind == "{" and reader.kind == "}" and op != "integral"):
            reader.expect(",", "the upper limit")
            low, high = high, reader.term()
        if bracket:
            reader.expect(BRACKETS[bracket.kind], "the end of the limits")
    reader.expect(closer, f"the end of {op}(term, index, low, high)")
    reader.in_bars = outside
    return _bind(reader, token, op, body, (index, low, high))


def _python_range(reader: TermReader) -> tuple[Term, Term, Term]:
    index = _index(reader)
    reader.expect("in")
    if reader.peek().text != "range":
        raise reader.unexpected("range(...)")
    reader.advance()
    reader.expect("(")
    low, stop = ZERO, reader.term()
    if reader.take(","):
        low, stop = stop, reader.term()
    reader.expect(")", "the end of the range, which takes no step")
    return index, low, shifted(stop, -1)


def shifted(term: Term, step: int) -> Term:
    """term + step, for a step of 1 or -1, without writing n + 1 - 1."""
    if term.op == "num" and term.value + step >= 0:
        return num(term.value + step)
    if term.op == ("sub" if step > 0 else "add") and term.args[1] is ONE:
        return term.args[0]
    return term if term in (OO, MINUS_OO) else app("add" if step > 0 else "sub", term, ONE)


def _index(reader: TermReader) -> Term:
    token = reader.expect("name", "the name of the index")
    if token.text in ("e", "pi", "oo"):
        raise reader.error(f"{token.text} is a constant, and cannot be an index", token)
    return var(token.text)


def _bind(reader: TermReader, token: Token, op: str, body: Term, limits: Sequence[Term]) -> Term:
    index = limits[0].name
    for name in sorted(body.free):
        if index in reader.mentions.get(name, ()):
            cause = f"{name} depends on the index {index}, and sequences are not in the notation"
            raise reader.error(cause, token, reader.peek(-1))
    return app(op, body, *limits)


def with_sign(reader: TermReader) -> Term:
    """A sum or product reaches to the next + or -, and an integral to its differential."""
    token = reader.advance()
    if token.kind == "∫":
        return _integral(reader, token)
    high = _script(reader) if reader.take("^") else None
    reader.expect("_", f"the range of the {_OPS[token.kind]}, such as _{{k=1}}^n")
    index, low, stated = _range(reader)
    if high is None and stated is None and reader.take("^"):
        high = _script(reader)
    if (high is None) == (stated is None):
        raise reader.error(f"this {_OPS[token.kind]} needs one upper limit", token, reader.peek(-1))
    body = reader.product()
    last = body.args[1] if body.op in ("mul", "div") else body
    if token.kind == "∏" and last.op in BINDERS and index.name not in last.free:
        raise reader.error("add brackets, to show where this product ends", token, reader.peek(-1))
    reader.indices.append(index.name)
    return _bind(reader, token, _OPS[token.kind], body, (index, low, high or stated or OO))


def _script(reader: TermReader) -> Term:
    if reader.kind in ("-", "+") and not reader.peek().tex:
        return -reader.argument() if reader.advance().kind == "-" else reader.argument()
    return reader.argument()


def _range(reader: TermReader) -> tuple[Term, Term, Term | None]:
    """k = 1, k >= 1, 1 <= k <= n, or k in [n]: the index, and the limits that this gives."""
    start = reader.peek()
    if not reader.take("{", "("):
        raise reader.error("the range must give the index and its limits, as in _{k=1}^n", start)
    if reader.peek(1).kind == "in" and reader.peek(2).kind == "[":
        index = _index(reader)
        reader.advance()
        terms, signs = [ONE, index, reader.group()], ["<=", "<="]
    else:
        terms, signs = [reader.term()], []
        while relation := reader.take("relation"):
            signs.append(relation.text)
            terms.append(reader.term())
    reader.expect(BRACKETS[start.kind], "the end of the range")
    if signs in (["="], [">="], [">"]) and terms[0].op == "var":
        low = shifted(terms[1], 1) if signs == [">"] else terms[1]
        return terms[0], low, None if signs == ["="] else OO
    if len(signs) == 2 and set(signs) <= {"<", "<="} and terms[1].op == "var":
        low = shifted(terms[0], 1) if signs[0] == "<" else terms[0]
        return terms[1], low, shifted(terms[2], -1) if signs[1] == "<" else terms[2]
    cause = "the range must give the index and its limits, as in _{k=1}^n"
    raise reader.error(cause, start, reader.peek(-1))


def _integral(reader: TermReader, token: Token) -> Term:
    limits: dict[str, Term] = {}
    while reader.kind in ("_", "^") and reader.kind not in limits:
        sign = reader.advance().kind
        script = reader.tokens[
            reader.position : reader.closing.get(reader.position, reader.position) + 1
        ]
        if sign == "_" and [(t.kind, t.text) for t in script if t.kind not in "{}"] == [
            ("set", "R")
        ]:
            reader.position += len(script)
            limits |= {"_": MINUS_OO, "^": OO}
        else:
            limits[sign] = _script(reader)
    if len(limits) < 2:
        raise reader.error("an integral needs both of its limits", token, reader.peek(-1))
    reader.integrals.append(None)
    body = _without_differential(reader.term())
    index = reader.integrals.pop()
    if body is None or index is None or DIFFERENTIAL.name in body.free:
        raise reader.error(
            "this integral needs one differential, such as dx", token, reader.peek(-1)
        )
    return _bind(reader, token, "integral", body, (index, limits["_"], limits["^"]))


def differentials(tokens: Sequence[Token]) -> set[int]:
    """Where the `d` of each `dx` stands. If there are too many, some `d` is a variable."""
    integrals = sum(token.kind == "∫" for token in tokens)
    places = {
        place
        for place, (d, x) in enumerate(itertools.pairwise(tokens) if integrals else ())
        if (d.kind, d.text, x.kind) == ("name", "d", "name") and x.text != "d"
    }
    upright = {p for p in places if tokens[p].prose or tokens[p].end - tokens[p].start > 1}
    glued = {p for p in places if tokens[p].end == tokens[p + 1].start}
    return next((found for found in (places, upright, glued) if 0 < len(found) <= integrals), set())


def at_differential(reader: TermReader) -> bool:
    """Whether `dx` comes next, in an integral that has none yet."""
    return reader.position in reader.differentials and reader.integrals[-1:] == [None]


def differential(reader: TermReader) -> Term:
    reader.advance()
    reader.integrals[-1] = _index(reader)
    return DIFFERENTIAL


def ends_integrand(factors: Sequence[tuple[str, Term]]) -> bool:
    """Whether the last of a product's later factors is a differential."""
    return bool(factors) and factors[-1][1] is DIFFERENTIAL


def is_complete(summand: Term) -> bool:
    return DIFFERENTIAL.name in summand.free


def _without_differential(term: Term) -> Term | None:
    """The integrand, if the differential is a factor of its last summand."""
    if term is DIFFERENTIAL:
        return ONE
    places = {"add": (1,), "sub": (1,), "mul": (0, 1), "div": (0,), "neg": (0,)}.get(term.op, ())
    for place in places:
        if is_complete(term.args[place]):
            if term.op == "mul" and term.args[place] is DIFFERENTIAL:
                return term.args[1 - place]
            inner = _without_differential(term.args[place])
            return inner and app(term.op, *term.args[:place], inner, *term.args[place + 1 :])
    return None
