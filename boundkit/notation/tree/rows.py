r"""A formula as the statements and words that a reader would say aloud.

Rows that carry a chain on are joined to it, and what stands beside them follows the chain:
`a &\le b && (x > 0) \\ &= c` becomes `a <= b = c`, "since", `x > 0`.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from boundkit.notation.expr import DOTS, EMPTY, Expr, items, listed, name_of, scripts, spanning
from boundkit.notation.lexer.typeset import typeset_tokens
from boundkit.notation.tokens import CLOSERS, SPACING, Source, Token, partners
from boundkit.notation.tree import parser
from boundkit.notation.tree.parser import FACTOR_STARTS as OPERAND_STARTS

Item = Expr | str  # a formula, or a word or punctuation mark in lower case

_SPOKEN = {
    "all": ["for", "all"],
    "exists": ["for", "some"],
    "then": ["implies"],
    "iff": ["iff"],
    "and": ["and"],
    "or": ["or"],
    **{mark: [mark] for mark in ",;.:"},
}
_CONTINUING = parser.SUM_SIGNS | parser.PRODUCT_SIGNS | parser.LOOSE_SIGNS | {"relation"}
_OPERAND_ENDS = CLOSERS | {"number", "name", "set", "operator", "other", "|", "‖", "!", "%", "'"}
_ARGUMENT_TAKERS = frozenset(["_", "^", "frac", "binom", "sqrt", "accent", "underset", "overset"])
_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|-?[^\W\d_]+(?:[-'’][^\W\d_]+)*|\d+(?:\.\d+)?|[,;:.!?()]")


def words(text: str) -> list[str]:
    return _WORD.findall(re.sub(r"\\[A-Za-z]+(?:\{[^{}]*\})?", " ", text).lower())


def variant_letters(formulas: Iterable[str]) -> frozenset[str]:
    r"""The letters of which one formula has both forms, as \phi and \varphi."""
    found: set[str] = set()
    for text in formulas:
        variants = set(re.findall(r"\\var([a-z]+)", text))
        found |= {name for name in variants if re.search(rf"\\{name}(?![A-Za-z])", text)}
    return frozenset(found)


def read_formula(
    text: str, offset: int = 0, variants: Collection[str] = (), *, loose_words: bool = False
) -> list[Item]:
    """Spans count from `offset`. With `loose_words`, "for" and the like need no \\text."""
    source = Source(text, tex=True, typeset=True, structured=True)
    tokens = _without_layout(typeset_tokens(source, variants, loose_words=loose_words))
    for token in tokens:
        token.start += offset
        token.end += offset
    return [item for line in _lines(tokens) for item in line.spoken()]


def _without_layout(tokens: list[Token]) -> list[Token]:
    r"""Drop \left. and \right., an array that only aligns, and braces round a relation sign."""
    dropped, opened = set(), []
    for position, token in enumerate(tokens):
        if token.kind == ".(":
            opened.append(position)
        elif token.kind == ").":
            dropped.add(position)
    closing = partners(tokens)
    dropped |= {p for p in opened if p not in closing or tokens[closing[p]].kind != ")|"}
    tokens = [token for position, token in enumerate(tokens) if position not in dropped]
    closing, dropped, position = partners(tokens), set(), 0
    while position < len(tokens):
        token, before = tokens[position], tokens[position - 1].kind if position else "row"
        end = closing.get(position, position)
        group = token.kind == "{" and (before not in _ARGUMENT_TAKERS | {"}"})
        array = token.kind == "\\begin" and token.text == "array" and not position
        if (group or array) and _is_statement(tokens[position + 1 : end]):
            dropped |= {position, end}
            if array:
                dropped |= set(range(position + 1, closing.get(position + 1, position) + 1))
            end = position
        position = end + 1
    return [token for position, token in enumerate(tokens) if position not in dropped]


def _outermost(tokens: Sequence[Token]) -> Iterator[int]:
    closing, position = partners(tokens), 0
    while position < len(tokens):
        yield position
        position = closing.get(position, position) + 1


def _is_statement(tokens: Sequence[Token]) -> bool:
    return any(tokens[position].kind == "relation" for position in _outermost(tokens))


@dataclass
class _Piece:
    """Mathematics with no break in it, or words."""

    tokens: list[Token] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    apart: bool = False  # a wide space comes before it


@dataclass
class _Line:
    """A row with those that carry it on: its first formula, and what stands round that."""

    before: list[_Piece]
    main: _Piece
    beside: list[_Piece]
    rows: int = 1

    def spoken(self) -> list[Item]:
        said: list[Item] = []
        for piece in (*self.before, self.main, *self.beside):
            if piece.tokens:
                said += self.formula(piece, said)
            said += piece.words
        return _grouped(said)

    def formula(self, piece: _Piece, said: Sequence[Item]) -> list[Item]:
        tokens, closing = piece.tokens, partners(piece.tokens)
        if not any(piece is other for other in self.beside):
            return [*[","] * bool(said and isinstance(said[-1], Expr)), _statement(tokens)]
        if tokens[0].kind in ("(", "[") and closing.get(0) == len(tokens) - 1 and piece.apart:
            inner = [item for line in _lines(tokens[1:-1]) for item in line.spoken()]
            if not any(isinstance(item, str) or item.kind == "chain" for item in inner):
                return []  # a tag, such as (a) or (*)
            if isinstance(inner[0], Expr):
                inner.insert(0, "for" if self.rows == 1 and is_range(inner[0]) else "since")
            return ["(", *inner, ")"]
        tree = _statement(tokens)
        spoken_for = said and isinstance(said[-1], str) and said[-1].isalpha()
        if spoken_for or not piece.apart or tree.kind != "chain":
            return [replace(tree, spaced=piece.apart)]
        subject = next((item for item in reversed(said) if isinstance(item, Expr)), EMPTY)
        if subject.kind == "chain" and is_range(tree) and not is_range(subject):
            return ["for" if self.rows == 1 or tree.args[1].text == "∈" else "since", tree]
        return ["since" if self.rows > 1 else ",", tree]


def is_range(tree: Expr) -> bool:
    """Whether it bounds one letter by things as simple as a letter, or says where that lies."""
    if tree.kind != "chain":
        return False
    sides = [s.args[0] if s.kind == "bracket" and s.text == "| |" else s for s in tree.args[::2]]
    if tree.args[1].text in ("∈", "→"):
        return True
    if tree.args[1].text == "=":
        return name_of(sides[0]) is not None and (
            sides[1].kind == "listing" or not sides[1].letters
        )
    lone = [side for side in sides if all(map(name_of, items(side)))]
    return bool(lone) and all(len(side.letters) <= 1 for side in sides if side not in lone)


def _statement(tokens: Sequence[Token]) -> Expr:
    """A chain, each of whose sides is parsed alone, so that one unread side spoils no other."""
    parts: list[Expr] = []
    start = 0
    for position in _outermost(tokens):
        token = tokens[position]
        if token.kind == "relation" and not (position and tokens[position - 1].kind in "_^"):
            sign = Expr("sign", token.text, (), token.start, token.end)
            parts += [parser.parse_tokens(Source(""), tokens[start:position]), sign]
            start = position + 1
    parts.append(parser.parse_tokens(Source(""), tokens[start:]))
    return parts[0] if len(parts) == 1 else spanning("chain", "", parts)


def _lines(tokens: Sequence[Token]) -> list[_Line]:
    lines: list[_Line] = []
    interrupted = False
    for row in split(tokens, "row"):
        pieces = _pieces(row)
        if pieces and pieces[0].words == ["implies"]:
            pieces[0].words = ["hence"]  # what went before it was asserted
        place = _main_piece(pieces)
        if place < len(pieces) and [t.kind for t in pieces[place].tokens] == ["…"]:
            interrupted = True
            continue
        if lines and (place == len(pieces) or row[0].kind == "intertext"):
            lines[-1].beside += pieces
        elif lines and not place and not interrupted and _carries_on(lines[-1], pieces[0].tokens):
            line, more = lines[-1], pieces[0].tokens
            if line.main.tokens and line.main.tokens[-1].text == more[0].text != "…":
                if more[0].kind in _CONTINUING:
                    line.main.tokens.pop()  # a sign printed on both sides of the break
            line.main.tokens += more
            line.beside = [p for p in line.beside if p.words != ["."]]
            line.beside += [_Piece(words=[","])] * bool(line.beside) + pieces[1:]
            line.rows += 1
        else:
            main = pieces[place] if place < len(pieces) else _Piece()
            joining = [_Piece(words=["and"])] if lines and not place else []
            lines.append(_Line(joining + pieces[:place], main, pieces[place + 1 :]))
        interrupted = False
    return lines


def _main_piece(pieces: Sequence[_Piece]) -> int:
    """The first formula of a row, or the first after the ranges of a leading "for all"."""
    places = [place for place, piece in enumerate(pieces) if piece.tokens]
    if places and places[0] and pieces[0].words[:1] in (["for"], ["if"]):
        trees = ((place, _statement(pieces[place].tokens)) for place in places)
        return next(
            (n for n, tree in trees if tree.kind == "chain" and not is_range(tree)), places[-1]
        )
    return places[0] if places else len(pieces)


def _carries_on(line: _Line, tokens: Sequence[Token]) -> bool:
    so_far = line.main.tokens
    if not so_far:
        return False
    if tokens[0].kind == "relation" or so_far[-1].kind in _CONTINUING:
        return True
    if not _is_statement(tokens):
        return tokens[0].kind in _CONTINUING or not line.beside
    if not _is_statement(so_far):
        return not line.beside
    # A row such as "+ c <= d" ends the side before it; "-x <= y" starts afresh.
    return tokens[0].kind in _CONTINUING - {"-"}


def _pieces(row: Sequence[Token]) -> list[_Piece]:
    """A row, cut at punctuation, at words, and at wide spaces that part two statements."""
    pieces = [_Piece()]
    closing, outermost = partners(row), list(_outermost(row))
    for count, position in enumerate(outermost):
        token, current = row[position], pieces[-1]
        scripted = position > 0 and row[position - 1].kind in _ARGUMENT_TAKERS
        if token.kind in SPACING or token.kind == "intertext":
            wide = token.kind == "gap" or (position > 0 and row[position - 1].kind == "&")
            rest = [row[later] for later in outermost[count + 1 :]]
            if not current.tokens:
                current.apart |= len(pieces) > 1
            elif _parts_statements(current.tokens, rest, wide):
                pieces.append(_Piece(apart=True))
        elif scripted or not (token.kind in _SPOKEN or token.kind == "text"):
            current.tokens += row[position : closing.get(position, position) + 1]
        elif token.kind == ":" and _declares_function(row[position:]):
            current.tokens.append(token.becomes("relation", ":"))
        else:
            pieces += [_Piece(words=_SPOKEN.get(token.kind) or words(token.text)), _Piece()]
    for piece in pieces:
        if piece.apart and [t.kind for t in piece.tokens] == ["operator"]:
            piece.tokens, piece.words = [], words(piece.tokens[0].text)
    return [piece for piece in pieces if piece.tokens or piece.words]


def _declares_function(rest: Sequence[Token]) -> bool:
    signs = (rest[p].text for p in _outermost(rest) if rest[p].kind == "relation")
    return next(signs, "") in ("→", "↦")


def _parts_statements(before: Sequence[Token], rest: Sequence[Token], wide: bool) -> bool:
    """Whether a space ends the formula before it. `rest` lacks what brackets enclose."""
    after = [token for token in rest if token.kind not in SPACING]
    if not after or before[-1].kind not in _OPERAND_ENDS:
        return False
    if after[0].kind not in OPERAND_STARTS | {"|", "‖", "-"}:
        return False
    clause = []
    for token in after:
        if token.kind in _SPOKEN.keys() - {","} or token.kind == "text":
            break
        clause.append(token.kind)
    if "relation" in clause:
        return _is_statement(before) or (wide and after[0].kind != "-")
    clause = [kind for kind in clause if kind != ","]
    remark = clause in (["("], ["["], ["\\{"], ["operator"]) or len(clause) < len(after) - 1
    return wide and remark and after[0].kind != "-"


def _grouped(said: list[Item]) -> list[Item]:
    """Join the lists in `a, b > 0`, in `i = 1, ..., n` and in `1 <= i, j <= n`."""
    result: list[Item] = []
    for item in said:
        before = result[-2] if len(result) > 1 and result[-1] == "," else ""
        if isinstance(item, Expr) and isinstance(before, Expr) and (both := _joined(before, item)):
            result[-2:] = [both]
        else:
            result.append(item)
    return result


def statements(listing: Expr) -> list[Item]:
    """What a bracket or a script holds, with its lists joined as those of a formula are."""
    parts = listing.args if listing.kind == "listing" else (listing,)
    return _grouped([part.text if place % 2 else part for place, part in enumerate(parts) if part])


def _joined(before: Expr, after: Expr) -> Expr:
    """The one statement or list that two with a comma between them make; or `EMPTY`."""
    left = before.args if before.kind == "chain" else (before,)
    right = after.args if after.kind == "chain" else (after,)
    if len(left) > 1 and len(right) > 1:
        numeric_end = not left[0].letters or not right[-1].letters
        lone = all(name_of(scripts(item)[0]) for item in (*items(left[-1]), *items(right[0])))
        one_way = left[-2].text[0] == right[1].text[0] == "<"
        if not (numeric_end and lone and one_way and left[-1].letters and not after.spaced):
            return EMPTY
        if left[0].letters and name_of(left[0]):
            return EMPTY
    elif len(left) > 1 and not (left[-2].text == "=" and name_of(left[0])):
        if not (len(left) == 3 and left[1].text == "<" and not left[0].letters):
            return EMPTY
    elif len(left) > 1 and left[-1].letters and DOTS not in (*items(left[-1]), after):
        if left[-1].kind not in ("letter", "terms", "listing"):
            return EMPTY
    elif len(right) > 1 and after.spaced:
        return EMPTY
    middle = listed([*items(left[-1]), *items(right[0])]) if left[-1] and right[0] else EMPTY
    if not middle:
        return EMPTY
    parts = [*left[:-1], middle, *right[1:]]
    return spanning("chain", "", parts) if len(parts) > 1 else middle


def split(tokens: Sequence[Token], kind: str) -> list[Sequence[Token]]:
    cuts = [-1, *(p for p in _outermost(tokens) if tokens[p].kind == kind), len(tokens)]
    return [tokens[a + 1 : b] for a, b in itertools.pairwise(cuts)]
