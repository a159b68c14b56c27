r"""Which rows of a display carry on the row above, and which start a statement of their own.

Signs, punctuation and alignment decide. Where they do not, as in `1 \le 0 \\ -2 \le 3`, the two
sides that meet at the break are given no value.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from boundkit.notation.tree.pieces import Piece
from boundkit.notation.tree.runs import LOOSE_SIGNS, PRODUCT_SIGNS, SUM_SIGNS

CONTINUING = SUM_SIGNS | PRODUCT_SIGNS | LOOSE_SIGNS | {"relation"}
# Words between two statements of equal rank. After any other, the second explains the first.
_JOINING = frozenset([",", ";", "and", "or", "implies", "iff", "hence", "so", "thus", "therefore"])
_OBJECTIVES = ("min", "max", "minimize", "maximize", "minimise", "maximise")

Bond = Literal["joined", "apart", "doubtful"]


@dataclass
class Line:
    """A row with those that carry it on: its first formula, and what stands round that."""

    before: list[Piece]
    main: Piece
    beside: list[Piece]
    rows: int = 1
    last_row: int = 0  # where the pieces of its latest row start, in `beside`
    open_start: bool = False  # it may carry on something above
    open_end: bool = False  # the next row may carry it on

    def add_words(self, row: Sequence[Piece]) -> None:
        """A row of words, with any formulas among them, which no later row carries on."""
        self.beside += row
        self.last_row = len(self.beside)

    def carry_on(self, row: Sequence[Piece]) -> None:
        last, first = self.main.tokens[-1], row[0].tokens[0]
        if last.text == first.text and first.kind in CONTINUING:
            self.main.tokens.pop()  # a sign printed on both sides of the break
        self.main.tokens += row[0].tokens
        self.main.related |= row[0].related
        self.main.aligned = row[0].aligned or self.main.aligned
        if self.beside and self.beside[-1].words == ["."]:
            self.beside.pop()
        if self.beside and self.beside[-1].words != [","]:
            self.beside.append(Piece(words=[","]))
        self.last_row = len(self.beside)
        self.beside += row[1:]
        self.rows += 1


@dataclass
class Lines:
    is_range: Callable[[Piece], bool]
    one_formula: bool  # the environment is meant for one long formula, as multline is
    lines: list[Line] = field(default_factory=list)

    def add(self, row: Sequence[Piece], place: int, *, left_side: bool, after_dots: bool) -> None:
        """Join a row to the last line, or start a line with it.

        `place` is that of its main formula. With `left_side`, a relation opens the next row.
        """
        main = row[place] if place < len(row) else Piece()
        line = Line(list(row[:place]), main, list(row[place + 1 :]))
        if after_dots:
            line.open_start = bool(main.tokens) and main.tokens[0].kind in CONTINUING - {"-"}
        elif self.lines and not place and self.lines[-1].main.tokens:
            if not self.turn_to_last_statement(main):
                line.open_start = True
            elif (bond := self.bond(self.lines[-1], row, left_side)) == "joined":
                self.lines[-1].carry_on(row)
                return
            elif bond == "doubtful":
                self.lines[-1].open_end = line.open_start = True
        self.lines.append(line)

    def turn_to_last_statement(self, piece: Piece) -> bool:
        r"""If the last row has two statements, start a line at the one that is carried on.

        In `a = b \implies c &= d \\ &= e` that is the second. Returns False if it may be either.
        """
        line = self.lines[-1]
        if (found := self.rival(line)) is None:
            return True
        start, place = found
        rival, first = line.beside[place], piece.tokens[0].kind
        if first == "relation":
            if rival.tokens[-1].kind not in CONTINUING and (line.main.aligned or not rival.aligned):
                return self.is_range(rival)
        elif place < len(line.beside) - 1 or self.is_range(rival):
            return True
        self.lines.append(Line(line.beside[start:place], rival, line.beside[place + 1 :]))
        del line.beside[start:]
        return True

    def rival(self, line: Line) -> tuple[int, int] | None:
        """The last statement beside the main one: the places of its first word and its formula."""
        found, start = None, line.last_row
        for place, piece in enumerate(line.beside[start:], start):
            if not piece.tokens and not _JOINING.issuperset(piece.words):
                break
            if piece.tokens:
                after_word = start < place
                in_column = piece.column <= max(line.main.aligned, line.main.column, 1)
                if piece.related and in_column and (after_word or not line.main.aligned):
                    found = start, place
                start = place + 1
        return found

    def bond(self, line: Line, row: Sequence[Piece], left_side: bool) -> Bond:
        """Whether the row carries the line on, by its first sign and its alignment."""
        above, piece = line.main, row[0]
        first = piece.tokens[0].kind
        if above.tokens[-1].kind in CONTINUING or (first in CONTINUING and first != "-"):
            return "joined"
        negative = first == "-"
        # It starts in the column of the right side, where no statement of this display does.
        on_the_right = 0 < above.aligned <= piece.column and not piece.aligned
        on_the_right &= piece.indented or above.column < piece.column or not left_side
        if not (piece.related or left_side):  # alone, it would say nothing
            if negative or (not line.beside and (on_the_right or not _before_words(row))):
                return "joined"
            return "apart" if line.beside else "doubtful"
        if line.beside and not (negative and on_the_right):
            return "apart"
        if not above.related:
            if (negative and above.tokens[0].text not in _OBJECTIVES) or piece.indented:
                return "joined"
            return "doubtful"
        if piece.column < (piece.aligned or above.aligned):
            return "apart"
        if on_the_right and not piece.related and (negative or piece.indented):
            return "joined"
        if negative:
            fresh = not piece.indented and above.column == piece.column
            return "joined" if on_the_right and not fresh else "doubtful"
        lone = not piece.related and not 0 < above.column == piece.column
        return "doubtful" if on_the_right or lone or self.one_formula else "apart"


def _before_words(row: Sequence[Piece]) -> bool:
    return len(row) > 1 and any(word.isalpha() for word in row[1].words)
