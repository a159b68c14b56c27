"""One statement of a claim: a chain, a membership, or a description such as "n is an integer"."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from boundkit.kernel.claims import Chain
from boundkit.kernel.terms import ZERO, Term, app
from boundkit.notation.scalars.reader import TermReader
from boundkit.notation.scalars.sets import Members, read_list, read_set
from boundkit.notation.tokens import CONNECTIVES, Token

_SIGNS = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_INTEGER = frozenset(["integer", "integers", "natural", "even", "odd"])
# Letters that "integers n >= 1 and k <= n" may be trusted to cover.
_COUNTERS = frozenset("ijklmnN")
_PLURAL = re.compile("naturals|natural numbers")
_ONE_THING = re.compile(r"\b((be|are|is) an?|(integer|number) and) [a-z -]+$")
# These show that a description is of one letter of a chain.
_ONE_BEFORE = re.compile(r"\b(an?|every|each) [a-z-]+$")
_ONE_AFTER = re.compile(r"\$? (is|be an?) ")
_AFTER_NAME = CONNECTIVES | {"relation", "in", "end", "gap", *",)];:."}


@dataclass
class TypedStatement:
    first: Token
    last: Token
    lead: str = ""  # what introduces it: "for", "and", "then", ":" or nothing
    relation: Chain | None = None  # the statement, if it is just one chain
    asymptotic: Token | None = None  # its sign, if that is <~ or >~
    chains: list[Chain] = field(default_factory=list)
    integers: list[Term] = field(default_factory=list)
    unclear_zeros: list[tuple[Term, Token]] = field(default_factory=list)
    membership: bool = False
    plural: bool = False  # it speaks of "integers", which may cover the next statement too

    def admit(self, subjects: list[Term], members: Members) -> None:
        for subject in subjects:
            self.chains += members.conditions(subject)
            if members.integers:
                self.integers.append(subject)
            if members.unclear_zero:
                self.unclear_zeros.append((subject, members.unclear_zero))


def read_statement(reader: TermReader, *, quantified: bool, counting: bool) -> TypedStatement:
    """Read one statement.

    `quantified` is true after "for all", and `counting` after "integers ... and".
    """
    statement = TypedStatement(reader.peek(), reader.peek())
    qualities = _qualities(reader)
    subjects = _subjects(reader)
    listed = len(subjects) > 1
    if reader.kind == "is" and reader.peek(1).kind in ("relation", "in"):
        reader.advance()
    if listed and (qualities or quantified):
        _refuse_unshared_words(reader, statement, subjects)
    if reader.kind == "relation":
        subjects = _chain(reader, statement, subjects, qualities)
    if reader.take("in"):
        _membership(reader, statement, subjects)
    if reader.take("is") or reader.kind == "quality":
        if reader.kind != "quality":
            raise reader.unexpected("a description such as positive, or an integer")
        qualities += _qualities(reader)
        if listed and _ONE_THING.search(reader.source.text, 0, qualities[-1].end):
            raise reader.source.not_scalar("say of each letter what it is", qualities[-1])
        if reader.kind == "relation":  # n is an integer >= 2
            _chain(reader, statement, subjects, qualities)
        elif reader.take("in"):
            _membership(reader, statement, subjects)
    statement.last = reader.peek(-1)
    is_plain = statement.relation or not (statement.chains or listed or statement.membership)
    if counting and not qualities and is_plain and subjects[0].name in _COUNTERS:
        statement.integers += subjects[:1]
    if {q.text for q in qualities} == {"real"} and any(s.op != "var" for s in subjects):
        raise reader.source.not_scalar("write out what this says of the letters", qualities[0])
    _describe(statement, subjects, qualities)
    if qualities or listed or statement.integers:
        statement.relation = None
    declared = quantified and all(subject.op == "var" for subject in subjects)
    if not (statement.chains or qualities or declared or statement.membership):
        if reader.kind in ("word", "unrelated", "other") or reader.decimal_comma():
            raise reader.unexpected("a relation")
        if reader.kind not in _AFTER_NAME:
            raise reader.unexpected("an operator or a relation")
        cause = "this is not a relation: it has none of < <= > >= = !="
        raise reader.error(cause, statement.first, statement.last)
    return statement


def _refuse_unshared_words(
    reader: TermReader, statement: TypedStatement, subjects: list[Term]
) -> None:
    """In "for real $a$ and $x > 0$", the dollar signs show that the bound is of x alone.

    So they do in "for integers $n$, $x > 0$", since these letters are not of one sort.
    """
    following = reader.peek()
    text = reader.source.text[statement.first.start : following.start]
    is_mixed = len({subject.name in _COUNTERS for subject in subjects}) > 1
    parting = re.search(r"\$(,|,? and) \$[^$]*$", text)
    if parting and following.kind in ("relation", "in"):
        if is_mixed or (following.kind == "relation" and parting[1] != ","):
            raise reader.source.not_scalar("this may bound only the last letter", following)
    if re.search(r"\ban? $", reader.source.text[: statement.first.start]) and "$" in text:
        raise reader.source.not_scalar("say of each letter what it is", statement.first)


def _qualities(reader: TermReader) -> list[Token]:
    qualities = []
    while quality := reader.take("quality"):
        qualities.append(quality)
    return qualities


def _names_ahead(reader: TermReader) -> int:
    """How many different lone names come next, parted by commas or "and"."""
    position, names = reader.position, set()
    while (token := reader.tokens[position]).kind == "name" and token.text not in names:
        if reader.tokens[position + 1].kind not in _AFTER_NAME or token.text in ("e", "pi", "oo"):
            break
        names.add(token.text)
        position += 1
        after_name = position
        for separator in (",", "and"):
            if reader.tokens[position].kind == separator:
                position += 1
        if position == after_name:
            break
    return len(names)


def _read_names(reader: TermReader, count: int) -> list[Term]:
    names = []
    for _ in range(count):
        reader.take(",")
        reader.take("and")
        names.append(reader.variable())
    return names


def _subjects(reader: TermReader) -> list[Term]:
    """What the statement is about: one term, or several that share a bound, as in `a, b > 0`."""
    closing = reader.closing.get(reader.position, -1)
    if (
        reader.kind == "("
        and "," in reader.inside(reader.position)
        and reader.tokens[closing + 1].kind == "in"
    ):
        reader.advance()
        subjects = _read_names(reader, _names_ahead(reader))
        reader.expect(")", "a list of variables")
        return subjects
    if (count := _names_ahead(reader)) > 1:
        return _read_names(reader, count)
    subjects = [reader.term()]
    # |x|, |y| <= 1
    while subjects[0].op == "abs" and reader.kind == "," and reader.peek(1).kind in ("|", "|("):
        reader.advance()
        subjects.append(reader.term())
    return subjects


def _chain(
    reader: TermReader, statement: TypedStatement, subjects: list[Term], qualities: list[Token]
) -> list[Term]:
    """Read the rest of a chain, and return the variables that a description would be about."""
    if reader.peek().text == "=" and subjects[0].op == "var" and _enumerates(reader):
        reader.advance()
        statement.admit(subjects, read_list(reader))
        return subjects
    columns, signs = [subjects], []
    while sign := reader.take("relation"):
        if "~" in sign.text:
            statement.asymptotic = sign
        signs.append({":=": "=", "<~": "<=", ">~": ">="}.get(sign.text, sign.text))
        columns.append([reader.term()])
        if len(signs) == 1 and not subjects[0].free and columns[1][0].op == "var":
            columns[1] += _shared_names(reader, statement, subjects[0], signs[0], columns[1][0])
    if not reader.source.plain and {"<", ">"} <= {sign[0] for sign in signs}:
        cause = "this chain goes both up and down; is a comma missing?"
        raise reader.error(cause, statement.first, reader.peek(-1))
    shared = max(columns, key=len)
    for term in shared:
        terms = tuple(term if column is shared else column[0] for column in columns)
        statement.chains.append(Chain(terms, tuple(signs)))
    statement.relation = statement.chains[0] if len(shared) == 1 else None
    if len(shared) > 1 or not any(column[0].op == "var" for column in columns):
        return shared
    return _described(reader, statement, columns, qualities)


def _described(
    reader: TermReader, statement: TypedStatement, columns: list[list[Term]], qualities: list[Token]
) -> list[Term]:
    """The variables of a chain that its description is about.

    "integers 1 <= k <= n" is about both letters, and "integer k <= x" about the first.
    """
    variables = [term for column in columns for term in column if term.op == "var"]
    if not qualities and reader.kind in ("quality", "is", "in") and len(variables) > 1:
        qualities = [reader.peek(1 if reader.kind == "is" else 0)]
    singular = (q for q in qualities if not _PLURAL.match(reader.source.text, q.start))
    text = reader.source.text
    is_one = _ONE_BEFORE.search(text, 0, statement.first.end) is not None
    is_one |= any(reader.source.spelling(q) == "number" for q in qualities)
    is_one |= _ONE_AFTER.match(text, reader.peek(-1).end) is not None
    if any(q.text in ("integer", "natural") for q in singular) or is_one or not qualities:
        is_between = len(columns) == 3 and columns[1][0].op == "var"
        return columns[1] if is_between else variables[:1]
    unclear = len(columns) == len(variables) == 2 and variables[1].name not in _COUNTERS
    if unclear and any(quality.text in _INTEGER for quality in qualities):
        cause = f"say whether {variables[1]} is an integer too, as in `{variables[0]} integer`"
        raise reader.error(cause, statement.first, reader.peek(-1))
    return variables


def _enumerates(reader: TermReader) -> bool:
    """Whether `= 1, 2, ...` comes next, and not `= 1` and another statement."""
    commas, position = 0, reader.position + 1
    while (token := reader.tokens[position]).kind in ("number", "name", ",", "+", "-"):
        if token.kind == ",":
            commas += 1
        position += 1
    if token.kind == "…":
        return reader.tokens[position - 1].kind in (",", "number")
    numbers = all(t.kind != "name" for t in reader.tokens[reader.position : position])
    return commas > 1 and numbers and token.kind != "relation"


def _shared_names(
    reader: TermReader, statement: TypedStatement, low: Term, sign: str, first: Term
) -> list[Term]:
    """The `b, c` of `0 < a, b, c < 1`."""
    if reader.source.plain or reader.kind != ",":
        return []
    start = reader.position
    reader.advance()
    names = _read_names(reader, _names_ahead(reader))
    following = reader.peek()
    are_new = bool(names) and first not in names
    if are_new and following.kind == "relation" and following.text[0] == sign[0]:
        if len(names) > 1:
            return names
        reader.advance()
        high = reader.term()
        if reader.kind != "relation" and not high.free:
            both = ", ".join(
                f"{low} {sign} {name} {following.text} {high}" for name in (first, *names)
            )
            apart = f"{low} {sign} {first} and {names[0]} {following.text} {high}"
            raise reader.source.ambiguity(
                statement.first, reader.peek(-1), f"`{both}`", f"`{apart}`"
            )
    elif are_new and following.kind not in ("relation", "in", "is", "quality"):
        return names
    reader.seek(start)
    return []


def _membership(reader: TermReader, statement: TypedStatement, subjects: list[Term]) -> None:
    statement.relation, statement.membership = None, True
    sets = [read_set(reader)]
    if caret := reader.take("^"):
        dimension = reader.script_term()
        if dimension.op != "num" or dimension.value != len(subjects):
            cause = "variables are real numbers, not vectors; name each coordinate"
            raise reader.source.not_scalar(cause, caret)
    while len(sets) < len(subjects) and reader.take("*"):
        sets.append(read_set(reader))
    if len(sets) not in (1, len(subjects)):
        raise reader.unexpected("a set for each variable")
    for position, subject in enumerate(subjects):
        statement.admit([subject], sets[position % len(sets)])


def _describe(statement: TypedStatement, subjects: list[Term], qualities: list[Token]) -> None:
    for quality in qualities:
        members = Members(integers=quality.text in _INTEGER)
        if quality.text == "natural":
            members.low, members.unclear_zero = (ZERO, "<="), quality
        statement.admit(subjects, members)
        statement.plural |= quality.text == "integers"
        for subject in subjects:
            if quality.text in _SIGNS:
                statement.chains.append(Chain((subject, ZERO), (_SIGNS[quality.text],)))
            elif quality.text in ("even", "odd"):
                halved = 2 * app("floor", subject / 2)
                statement.chains.append(
                    Chain((subject, halved), ("=" if quality.text == "even" else "!=",))
                )
