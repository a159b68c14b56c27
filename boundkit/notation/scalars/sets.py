"""Membership of an interval, a number system or a list, as conditions."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field

from boundkit.kernel.claims import Chain
from boundkit.kernel.terms import MINUS_OO, ONE, OO, ZERO, Term, app
from boundkit.notation.scalars.reader import TermReader
from boundkit.notation.scalars.terms import number_of
from boundkit.notation.sizes import fold
from boundkit.notation.tokens import BRACKETS, Token


@dataclass
class Members:
    """A set of reals, described by what it says of a member."""

    low: tuple[Term, str] | None = None  # an end, and "<" or "<="
    high: tuple[Term, str] | None = None
    integers: bool = False
    listed: list[Term] = field(default_factory=list)
    excluded: list[Term] = field(default_factory=list)
    unclear_zero: Token | None = None  # authors disagree on whether this set holds 0

    def conditions(self, x: Term) -> list[Chain]:
        chains = [Chain((x, value), ("!=",)) for value in self.excluded]
        if self.low and self.high:
            chains.insert(0, Chain((self.low[0], x, self.high[0]), (self.low[1], self.high[1])))
        elif self.low:
            chains.insert(0, Chain((x, self.low[0]), (self.low[1].replace("<", ">"),)))
        elif self.high:
            chains.insert(0, Chain((x, self.high[0]), (self.high[1],)))
        if len(self.listed) == 1:
            chains.append(Chain((x, self.listed[0]), ("=",)))
        elif self.listed:
            first, *rest = (x + v.args[0] if v.op == "neg" else x - v for v in self.listed)
            chains.append(Chain((fold(first, [("mul", r) for r in rest]), ZERO), ("=",)))
        return chains


def read_set(reader: TermReader) -> Members:
    token = reader.peek()
    if token.kind == "set" or (
        token.kind == "name" and token.text.partition("_")[0] in ["R", "Z", "N"]
    ):
        members = _number_system(reader)
    elif token.kind in ("{", "\\{"):
        reader.advance()
        members = read_list(reader)
        reader.expect(BRACKETS[token.kind], "a comma or the end of the set")
    elif token.kind in ("(", "["):
        members = _interval(reader)
    else:
        raise reader.unexpected("an interval or a set of numbers")
    if reader.take("∖", "-"):
        start = reader.peek()
        closer = BRACKETS[(reader.take("{") or reader.expect("\\{", "a list in braces")).kind]
        members.excluded.append(reader.term())
        while reader.take(","):
            members.excluded.append(reader.term())
        reader.expect(closer, f"the end of the list that starts with {start.text}")
        members.unclear_zero = None if ZERO in members.excluded else members.unclear_zero
    return members


def _interval(reader: TermReader) -> Members:
    opener = reader.advance()
    first = reader.term()
    if opener.kind == "[" and reader.take("]"):
        return Members((ONE, "<="), (first, "<="), integers=True)  # [n] is {1, ..., n}
    if not reader.take(";"):
        reader.expect(",", "the other end of the interval")
    second = reader.term()
    closer = reader.take(")") or reader.expect("]", "the end of the interval")
    signs = ["<=" if token.kind in "[]" else "<" for token in (opener, closer)]
    low, high = (first, signs[0]), (second, signs[1])
    return Members(None if first is MINUS_OO else low, None if second is OO else high)


def _number_system(reader: TermReader) -> Members:
    """R, Z or N, with a script such as _{>0} or ^+."""
    token = reader.advance()
    letter, script = token.text[0], token.text[1:].lstrip("_")
    while reader.kind in ("_", "^") and not _at_dimension(reader):
        reader.advance()
        end = reader.closing.get(reader.position, reader.position) + 1
        script += "".join(
            t.text for t in reader.tokens[reader.position : end] if t.kind not in "{}"
        )
        reader.seek(end)
    members = Members(integers=letter != "R")
    sign, bound = script.rstrip("0123456789"), script.lstrip("<>=")
    if sign in (">", ">=", "<", "<=") and (bound.isdigit() or not bound):
        limit = (number_of(reader.source, bound or "0", token), sign.replace(">", "<"))
        members.low, members.high = (limit, None) if ">" in sign else (None, limit)
    elif script in ("0", "0+", "+0") and (letter == "N" or script != "0"):
        members.low = (ZERO, "<=")
    elif script in ("++", "+*", "*+") or (letter, script) in (("N", "+"), ("N", "*"), ("N", "1")):
        members.low = (ZERO, "<")
    elif script == "*":
        members.excluded.append(ZERO)
    elif (letter, script) == ("Z", "+") and _has_superscript(reader, token):
        members.low = (ZERO, "<")
    elif script == "+" or (letter == "N" and not script):
        members.low = (ZERO, "<=")
        members.unclear_zero = Token("set", letter, token.start, reader.peek(-1).end)
    elif script:
        raise reader.error("this set is not understood; write its bounds", token, reader.peek(-1))
    return members


def _has_superscript(reader: TermReader, first: Token) -> bool:
    spelling = reader.source.spelling(first, reader.peek(-1))
    return "^" in spelling or "⁺" in spelling


def _at_dimension(reader: TermReader) -> bool:
    """Whether the exponent of R^2 or R^d comes next."""
    first = reader.peek(2) if reader.peek(1).kind == "{" else reader.peek(1)
    return reader.kind == "^" and first.kind in ("number", "name")


def read_list(reader: TermReader) -> Members:
    """Values one by one, or consecutive integers with dots: 1, 2, ..., n."""
    start = reader.peek()
    values: list[Term] = []
    while not reader.take("…"):
        both = reader.take("±")
        values.append(reader.term())
        if both:
            values.append(-values[-1])
        if reader.kind != "…" and not (reader.kind == "," and _continues_list(reader)):
            if len(values) > 1 and None not in map(_whole, values) and _consecutive(values):
                return Members((values[0], "<="), (values[-1], "<="), integers=True)
            return Members(listed=values)
        reader.take(",")
    if not values or not _consecutive(values):
        raise reader.error(
            "only consecutive integers can be listed with dots", start, reader.peek(-1)
        )
    members = Members((values[0], "<="), integers=True)
    if reader.kind == "," and _continues_list(reader):
        reader.advance()
        members.high = (reader.term(), "<=")
    elif reader.kind != "…" and reader.starts_factor():
        members.high = (reader.term(), "<=")
    return members


def _continues_list(reader: TermReader) -> bool:
    """Whether a value follows the comma that is next, and not another statement."""
    position = reader.position + 1
    ends = (",", "end", "…", "}", "\\}", ")", ".", ";", ":", "and", "for", "then", "gap")
    while reader.tokens[position].kind not in ends:
        if reader.tokens[position].kind in ("relation", "in", "is", "quality", "all"):
            return False
        position = reader.closing.get(position, position) + 1
    return position > reader.position + 1 or reader.tokens[position].kind == "…"


def _whole(term: Term) -> int | None:
    if term.op == "neg":
        inner = _whole(term.args[0])
        return None if inner is None else -inner
    return int(term.value) if term.op == "num" and term.value.denominator == 1 else None


def _consecutive(values: list[Term]) -> bool:
    wholes = [_whole(value) for value in values]
    if wholes[0] is None:
        first, *later = values
        steps = enumerate(later, start=1)
        return bool(first.free) and all(value is app("add", first, k) for k, value in steps)
    return all(b is not None and a == b - 1 for a, b in itertools.pairwise(wholes))
