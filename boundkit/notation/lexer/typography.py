r"""Tokens as a reader of the page sees them, where that is not how they were typed.

`\left. A \right| B` shows a conditional bar, `<x, y>` an inner product, and `\le_{st}` one sign.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from boundkit.errors import InputError
from boundkit.notation.sizes import MAX_NESTING
from boundkit.notation.tokens import (
    CLOSERS,
    OPENERS,
    OPERAND_STARTS,
    SPACING,
    Token,
    outermost,
    partners,
)

ARGUMENT_TAKERS = frozenset(["_", "^", "frac", "binom", "sqrt", "accent", "underset", "overset"])
TERM_ENDS = CLOSERS | {"number", "name", "set", "operator", "other", "|", "‖", "!", "%", "'"}
_ARITHMETIC = ("relation", "+", "-", "*", "/")
_OF_A_SENTENCE = re.compile(
    r"(?i)\b(?:and|or|if|iff|for|all|any|every|some|where|with|when|whenever|since|because|by|as|"
    r"so|then|thus|hence|otherwise|else|using|from|is|are|in|on|let|that|we|it|to|s\.t|i\.e|a\.s)\b"
)
_MATRICES = {"(": "pmatrix", "[": "bmatrix", "|(": "vmatrix", "\\{": "cases"}
_TAKES_AN_EVENT = re.compile(r"\\?(?:P|Pr|Prob|E|I|bb|bold)")
_SCRIPTED_LETTER = 8  # tokens, as in \mathbb{P}_{\theta}
_MAX_DEPTH = MAX_NESTING // 2
_LONGEST_SIGN = 80  # characters that are kept of a relation with its scripts
_NOTHING = Token("end", "", 0, 0)


def as_printed(tokens: list[Token]) -> list[Token]:
    tokens = _without_invisible_brackets(tokens)
    _refuse_deep_nesting(tokens)
    for step in (
        _with_stacks,
        _with_matrices,
        _without_idle_braces,
        _whole_signs,
        _with_angle_brackets,
        _with_double_bars,
        _marks_apart,
        _with_named_quantities,
        _with_stray_commas,
        _with_connectives,
        _with_number_sets,
        _conditions_apart,
    ):
        tokens = list(step(tokens))
    return tokens


def _at(tokens: Sequence[Token], position: int) -> Token:
    return tokens[position] if 0 <= position < len(tokens) else _NOTHING


def _without(tokens: Sequence[Token], dropped: set[int]) -> list[Token]:
    return [token for position, token in enumerate(tokens) if position not in dropped]


def _refuse_deep_nesting(tokens: Sequence[Token]) -> None:
    closing = partners(tokens)
    closers, depth = set(closing.values()), 0
    for position in range(len(tokens)):
        if position in closing:
            depth += 1
        elif position in closers:
            depth -= 1
        if depth > _MAX_DEPTH:
            raise InputError(f"the formula is nested more than {_MAX_DEPTH} deep")


def _without_invisible_brackets(tokens: list[Token]) -> list[Token]:
    r"""\right. and \left. carry a bracket over a break, or stand opposite a bar with no partner.

    Only the \left. of an evaluation bar is kept.
    """
    broken, dropped = 0, set()  # how many \right. have had no \left. after them
    for position, token in enumerate(tokens):
        if token.kind == ")." or (token.kind == ".(" and broken):
            broken += 1 if token.kind == ")." else -1
            dropped.add(position)
    tokens = _with_lone_bars(_without(tokens, dropped))
    closing, dropped = partners(tokens), set()
    closers = set(closing.values())
    for position, token in enumerate(tokens):
        if token.kind == ".(":
            end = closing.get(position, len(tokens))
            if _at(tokens, end).kind != ")|":
                dropped.add(position)
            elif _at(tokens, end + 1).kind not in ("_", "^"):  # P(\left. A \right| B)
                dropped.add(position)
                tokens[end] = tokens[end].becomes("|", "∣")
        elif token.kind == ")|" and position not in closers:
            tokens[position] = token.becomes("|")
    return _without(tokens, dropped)


def _with_lone_bars(tokens: list[Token]) -> list[Token]:
    r"""A bar that faces right and is never closed, as in E[X \left| Y], is a plain one."""
    opened: list[int] = []
    for position, token in enumerate([*tokens, _NOTHING]):
        if token.kind in OPENERS:
            opened.append(position)
        elif token.kind in CLOSERS or token is _NOTHING:
            while opened and (bar := tokens[opened[-1]]).kind in ("|(", "‖("):
                if token.kind == f"){bar.kind[0]}":
                    break
                tokens[opened.pop()] = bar.becomes(bar.kind[0])
            if opened and (token.kind != ")|" or tokens[opened[-1]].kind in ("|(", ".(")):
                opened.pop()
    return tokens


def _with_stacks(tokens: list[Token]) -> list[Token]:
    r"""The rows of \substack are a list."""
    closing, dropped = partners(tokens), set()
    for position, token in enumerate(tokens):
        if token.text == r"\substack" and position + 1 in closing:
            start, end = position + 2, closing[position + 1]
            dropped |= {position, start - 1, end}
            for place in (start + n for n in outermost(tokens[start:end])):
                if tokens[place].kind == "row" and tokens[place - 1].kind != ",":
                    tokens[place] = tokens[place].becomes(",")
    return _without(tokens, dropped)


def _with_matrices(tokens: list[Token]) -> list[Token]:
    """Give each array its role.

    In brackets it is a matrix, and after a lone brace it lists cases. If it is the whole formula
    and has relations in it, it only aligns them, and is dropped.
    """
    closing, dropped = partners(tokens), set()
    for position, token in enumerate(tokens):
        if token.kind != "\\begin" or position not in closing:
            continue
        end, before = closing[position], _at(tokens, position - 1)
        if token.text not in ("array", "matrix", "smallmatrix", "cases", "dcases"):
            continue
        enclosed = closing.get(position - 1) == end + 1 and before.kind in ("(", "[", "|(")
        braced = before.kind == "\\{" and position - 1 not in closing
        if enclosed or braced:
            tokens[position] = replace(token, text=_MATRICES[before.kind], start=before.start)
            last = end + 1 if enclosed else end
            tokens[end] = replace(tokens[end], end=tokens[last].end)
            dropped |= {position - 1, end + 1} if enclosed else {position - 1}
        is_first = position == (1 if braced else 0)
        is_last = all(t.kind in (".", ",") for t in tokens[end + 1 : end + 3])
        if is_first and is_last and _has_relation(tokens[position + 1 : end]):
            dropped |= {position, end}
    return _without(tokens, dropped)


def _has_relation(tokens: Sequence[Token]) -> bool:
    return any(tokens[position].kind == "relation" for position in outermost(tokens))


def _without_idle_braces(tokens: list[Token]) -> list[Token]:
    """Bare braces round a relation sign only set its spacing or its colour."""
    closing, dropped, position = partners(tokens), set(), 0
    while position < len(tokens):
        end, before = closing.get(position, position), _at(tokens, position - 1).kind
        bare = tokens[position].kind == "{" and before not in (*ARGUMENT_TAKERS, "}")
        if bare and _has_relation(tokens[position + 1 : end]):
            dropped |= {position, end}
            end = position
        position = end + 1
    return _without(tokens, dropped)


def _whole_signs(tokens: Sequence[Token]) -> Iterator[Token]:
    r"""Make one token of \not=, of := and of \le_{st}, which are not the plain relations."""
    closing, position = partners(tokens), 0
    while position < len(tokens):
        token, following = tokens[position], _at(tokens, position + 1)
        position += 1
        if token.text == r"\not" and following.kind == "relation":
            text = "∉" if following.text == "∈" else f"not {following.text}"
            token, position = replace(following, text=text, start=token.start), position + 1
        elif {token.text, following.text} == {":", "="} and not following.spaced:
            text = token.text + following.text
            token = replace(token.becomes("relation", text), end=following.end)
            position += 1
        while token.kind == "relation" and _at(tokens, position).kind in ("_", "^"):
            end = min(closing.get(position + 1, position + 1) + 1, len(tokens))
            text = token.text + "".join(part.text for part in tokens[position:end])
            token = replace(token, text=text[:_LONGEST_SIGN], end=tokens[end - 1].end)
            position = end
        yield token


def _with_angle_brackets(tokens: list[Token]) -> list[Token]:
    """<x, y> is an inner product where < or > lacks the term that it would compare."""
    closing = partners(tokens)
    closers = set(closing.values())
    waiting: list[tuple[int, int] | None] = [None]  # in each bracket: a <, and the commas since
    for position, token in enumerate(tokens):
        if position in closing:
            waiting.append(None)
        elif position in closers:
            waiting.pop()
        elif token.kind == "," and waiting[-1]:
            waiting[-1] = waiting[-1][0], waiting[-1][1] + 1
        elif token.kind == "relation":
            opener, commas = waiting[-1] or (0, 0)
            waiting[-1] = (position, 0) if token.text == "<" else None
            if token.text == ">" and commas == 1 and _lacks_a_side(tokens, opener, position):
                tokens[opener], tokens[position] = tokens[opener].becomes("⟨"), token.becomes("⟩")
    return tokens


def _lacks_a_side(tokens: Sequence[Token], less: int, greater: int) -> bool:
    before, after = _at(tokens, less - 1).kind, _at(tokens, greater + 1).kind
    starts = OPERAND_STARTS | SPACING | {"-", "…"}
    return before not in TERM_ENDS | SPACING | {"…"} or after not in starts


def _with_double_bars(tokens: list[Token]) -> list[Token]:
    """Two bars side by side, with no others in their brackets, are the one of D(p || q)."""
    closing, dropped = partners(tokens), set()
    closers = set(closing.values())
    bars: list[list[int]] = [[]]
    for position, token in enumerate(tokens):
        if position in closing:
            bars.append([])
        elif position in closers:
            found = bars.pop()
            if len(found) == 2 and found[0] + 1 == found[1]:
                tokens[found[0]] = tokens[found[0]].becomes("‖")
                dropped.add(found[1])
        elif token.kind == "|":
            bars[-1].append(position)
    return _without(tokens, dropped)


def _marks_apart(tokens: Sequence[Token]) -> Iterator[Token]:
    r"""x^{\prime 2} is {x'}^2, and w^{*\top} is {w^*}^\top; but f^{*2} may be a convolution."""
    position = 0
    while position < len(tokens):
        caret, brace, mark, rest, end = (_at(tokens, position + n) for n in range(5))
        transposed = rest.kind == "⊤" or rest.text == "T"
        starred = mark.text in ("∗", "⋆") and transposed
        primed = mark.kind == "'" and (transposed or rest.kind == "number")
        if (caret.kind, brace.kind, end.kind) == ("^", "{", "}") and (starred or primed):
            yield from (caret, mark, replace(caret, start=mark.end, end=mark.end), brace, rest, end)
            position += 5
        else:
            yield caret
            position += 1


def _with_named_quantities(tokens: list[Token]) -> list[Token]:
    r"""Words that stand where a term must, as in \text{total regret} \le 2, are a name."""
    for position, token in enumerate(tokens):
        if token.kind != "text" or _OF_A_SENTENCE.search(token.text):
            continue
        before, after = _at(tokens, position - 1), _at(tokens, position + 1)
        past_mark = _at(tokens, position + 2) if after.kind == "&" else after
        in_a_term = before.kind in _ARITHMETIC or after.kind in ("_", "^")
        starts_a_side = past_mark.kind in _ARITHMETIC and before.kind not in TERM_ENDS | SPACING
        compared = past_mark.kind == "relation" and before.kind not in TERM_ENDS
        applied = after.kind == "(" and after.start <= token.end + 1 and before.kind not in SPACING
        if in_a_term or starts_a_side or compared or applied:
            tokens[position] = token.becomes("operator", " ".join(token.text.split()))
    return tokens


def _with_stray_commas(tokens: list[Token]) -> list[Token]:
    """Mark the comma of x <= 1,000 or x <= 0,5. The side is then unread, and not cut there."""
    sign = ""
    for position in outermost(tokens):
        before, token, after = (_at(tokens, position + n) for n in (-1, 0, 1))
        sign = token.text if token.kind == "relation" else sign
        between_digits = (before.kind, token.kind, after.kind) == ("number", ",", "number")
        if not between_digits or before.end != token.start or token.end != after.start:
            continue
        listed = sign in ("=", "∈") and not re.fullmatch(r"0\d+", after.text)
        new_statement = sign and _at(tokens, position + 2).kind == "relation" and not after.text[1:]
        if not listed and not new_statement:
            tokens[position] = token.becomes("comma in a number", ",")
    return tokens


def _with_connectives(tokens: list[Token]) -> list[Token]:
    """Between two relations, ∧ is "and" if it has space round it.

    Without the space it is a minimum, except within brackets, where it is left unread.
    """
    closing = partners(tokens)
    closers = set(closing.values())
    waiting: list[list[int] | None] = [None]  # in each bracket: the wedges since a relation
    for position, token in enumerate(tokens):
        if position in closing:
            waiting.append(None)
        elif position in closers:
            waiting.pop()
        elif token.kind in (",", ";", ":", "text", "row"):
            waiting[-1] = None
        elif token.kind in ("∧", "∨") and (wedges := waiting[-1]) is not None:
            wedges.append(position)
        elif token.kind == "relation":
            for place in waiting[-1] or ():
                wedge = tokens[place]
                if wedge.spaced or tokens[place - 1].kind == "gap":
                    tokens[place] = wedge.becomes("and" if wedge.kind == "∧" else "or")
                elif len(waiting) > 1:
                    tokens[place] = wedge.becomes("⊕", f"{wedge.kind}?")
            waiting[-1] = []
    return tokens


def _conditions_apart(tokens: Sequence[Token]) -> Iterator[Token]:
    r"""A thin space parts the condition in `x^2 < x \ (0 < x < 1)`, but not P from its event."""
    closing, outside = partners(tokens), set(outermost(tokens))
    for position, token in enumerate(tokens):
        if token.kind == "(" and token.spaced and position in outside and position in closing:
            end = closing[position]
            last = _at(tokens, end + 1).kind in ("end", "row", "gap", "&", ".", ",", ";")
            near = tokens[max(position - _SCRIPTED_LETTER, 0) : position]
            takes_event = any(_TAKES_AN_EVENT.fullmatch(earlier.text) for earlier in near)
            if last and not takes_event and _has_relation(tokens[position + 1 : end]):
                yield replace(token, kind="gap", end=token.start)
        yield token


def _with_number_sets(tokens: list[Token]) -> list[Token]:
    """A bold R is the reals where a set must stand."""
    in_a_set = False
    for position, token in enumerate(tokens):
        if token.kind in ("relation", ":", ",", "text", "gap"):
            in_a_set = token.text in ("∈", "⊆", "→", ":")
        if _at(tokens, position + 1).kind == "{":
            letter, after = _at(tokens, position + 2), _at(tokens, position + 4)
        else:
            letter, after = _at(tokens, position + 1), _at(tokens, position + 2)
        if in_a_set and token.text == "bold" and letter.text in ("R", "N", "Z", "C"):
            before = _at(tokens, position - 1).text
            if before in ("∈", "⊆", "→", "×") or (before == ":" and after.text in ("^", "→")):
                tokens[position] = token.becomes("accent", "bb")
    return tokens
