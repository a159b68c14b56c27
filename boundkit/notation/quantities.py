r"""The names by which an `assume` line speaks of a paper's terms: `x_t_plus_1`, `norm_of_x`.

Users have stored these names, so the rule that makes them cannot change.
"""

from __future__ import annotations

import re
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from boundkit.errors import InputError
from boundkit.kernel.claims import Chain
from boundkit.kernel.printer import digits_of
from boundkit.kernel.terms import BINDERS, Term
from boundkit.notation.expr import EMPTY, Expr, relation, scripts, walk
from boundkit.notation.lexer.names import join_names
from boundkit.notation.lexer.scanner import scan
from boundkit.notation.lexer.typeset import is_word
from boundkit.notation.tokens import OPERAND_ENDS, Source, Token

_LONGEST_NAME = 28
_ROOM_FOR_DIGEST = 8  # characters that are cut from a long name
_DIGESTS = 16**3
_MOST_TOKENS = 200  # of a term that is given a name
_NAMED = ("letter", "bracket", "script", "call", "big", "accent", "operation", "word")
_SAME = {"[": "(", "\\{": "(", "]": ")", "\\}": ")"}
_WORDS = {"‖(": "norm", "⟨": "inner", "|(": "abs", "∑": "sum", "∏": "prod", "∫": "int"}
_LAYOUT = ("gap", "row", "&", ".(", ").", "intertext", "underset", "overset")
_BIG_SIGNS = {"sum": "∑", "product": "∏", "integral": "∫"}


def named_parts(tree: Expr, text: str, offset: int = 0) -> Iterator[tuple[str, Expr]]:
    r"""Each name of each part of a formula that was read from `text`, at that offset.

    Terms that differ only in their signs, as E[X^2] and E[X_2] do, have one short name, which
    belongs to the first of them in the paper. Each also has a name that ends in a digest.

    >>> from boundkit.notation.tree.rows import read_formula
    >>> text = r"\|x\|^2 \le \hat x_1'"
    >>> names = dict(named_parts(read_formula(text)[0], text))
    >>> names["norm_of_x"].text, names["x_hat_1_prime"].kind
    ('‖ ‖', 'script')
    """
    source = Source(text, tex=True, typeset=True)
    try:
        tokens = [t for t in _letters(scan(source)) if t.kind not in _LAYOUT]
    except InputError:
        return
    starts = [token.start + offset for token in tokens]

    def within(part: Expr) -> list[Token]:
        first, last = bisect_left(starts, part.start), bisect_left(starts, part.end)
        return tokens[first:last] if last - first <= _MOST_TOKENS else []

    # The primed letter in x_1' is printed round the subscript, but is not all of that text.
    split = {id(e.args[0]) for e in walk(tree) if e.kind == "script" and _interleaved(*e.args)}
    for part in walk(tree):
        if part.kind not in _NAMED or id(part) in split:
            continue
        printed = within(part)
        yield from ((name, part) for name in _names(source, printed))
        base, below, above = scripts(part)
        if below and above and printed:  # x_t^2 has x_t in it, and so has x^2_t
            caret = bisect_left([t.start + offset for t in printed], above.start)
            unraised = _without_script(printed, caret, len(within(above)))
            yield from ((n, part.with_args(base, below, EMPTY)) for n in _names(source, unraised))


def _interleaved(base: Expr, *its_scripts: Expr) -> bool:
    return any(base.start < script.start < base.end for script in its_scripts)


def _letters(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.kind not in ("letters", "letter"):
            yield token
        elif token.prose or is_word(token.text):
            yield token.becomes("name", token.text)
        else:
            for place, letter in enumerate(token.text, token.start):
                yield replace(token, kind="name", text=letter, start=place, end=place + 1)


def _without_script(tokens: Sequence[Token], start: int, length: int) -> list[Token]:
    """The tokens without the script that starts there, its caret and any braces round it."""
    braces = 1 if tokens[start - 1].kind == "{" else 0
    return [*tokens[: start - 1 - braces], *tokens[start + length + braces :]]


def _names(source: Source, printed: Sequence[Token]) -> tuple[str, ...]:
    """The names of one term: its short name, if that is short enough, and that with a digest."""
    kinds = [token.kind for token in printed]
    unclosed = kinds.count("{") - kinds.count("}")
    printed = [*printed, *(printed[-1].becomes("}") for _ in range(unclosed))]
    try:
        tokens = _with_directed_bars(join_names(source, printed))
    except InputError:
        return ()
    if len(tokens) == 1 and tokens[0].kind == "name":
        return (tokens[0].text,)
    if not tokens:
        return ()
    content = re.sub(r"\{ (\S+) \}", r"\1", " ".join(_SAME.get(t.kind, t.text) for t in tokens))
    spoken = (_WORDS.get(t.kind, t.text) for t in tokens if t.kind not in ("unrelated", "accent"))
    head, *words = re.findall(r"[A-Za-z0-9]+", " ".join(spoken).replace("mathbb", "")) or ["term"]
    head = "indicator" if head[0].isdigit() else head
    short = "_".join([head, "of", *words])
    stem = short[: max(_LONGEST_NAME - _ROOM_FOR_DIGEST, len(f"{head}_of"))].rstrip("_")
    digested = f"{stem}_{zlib.crc32(content.encode()) % _DIGESTS:03x}"
    return (short, digested) if words and len(short) <= _LONGEST_NAME else (digested,)


def _with_directed_bars(tokens: list[Token]) -> list[Token]:
    """Each pair of plain bars as brackets. A lone one, as in P(A | B), is left."""
    waiting: list[int] = []
    for place, token in enumerate(tokens):
        if token.kind not in ("|", "‖"):
            continue
        matches = waiting and tokens[waiting[-1]].kind == token.kind
        if matches and waiting[-1] < place - 1 and tokens[place - 1].kind in OPERAND_ENDS:
            opener = waiting.pop()
            tokens[opener] = tokens[opener].becomes(f"{token.kind}(")
            tokens[place] = token.becomes(f"){token.kind}")
        else:
            waiting.append(place)
    return tokens


def as_tree(formula: Term | Chain, trees: Mapping[str, Expr]) -> Expr:
    """A term or chain of the plain notation, with a tree in the place of each name that has one."""
    if isinstance(formula, Chain):
        parts = [as_tree(formula.terms[0], trees)]
        for sign, term in zip(formula.relations, formula.terms[1:], strict=True):
            parts += [Expr("sign", sign), as_tree(term, trees)]
        return Expr("chain", "", tuple(parts))
    op = formula.op
    if op == "var":
        return trees.get(formula.name, Expr("letter", formula.name))
    if op == "num":
        return _number(formula)
    if op == "oo":
        return Expr("sign", "∞")
    if op in BINDERS:
        return _binder(formula, trees)
    args = tuple(as_tree(arg, trees) for arg in formula.args)
    # The kernel's product is of numbers, whatever the trees in it may look like.
    return Expr("operation" if op in ("add", "sub", "neg") else "scalar", op, args)


def _number(term: Term) -> Expr:
    value = term.value
    above, below = (Expr("number", digits_of(n)) for n in (abs(value.numerator), value.denominator))
    size = above if value.denominator == 1 else Expr("frac", "", (above, below))
    return size if value >= 0 else Expr("operation", "neg", (size,))


def _binder(term: Term, trees: Mapping[str, Expr]) -> Expr:
    index = Expr("letter", term.args[1].name)
    body = as_tree(term.args[0], {**trees, index.text: index})
    low, high = (as_tree(end, trees) for end in term.args[2:])
    sign = Expr("sign", _BIG_SIGNS[term.op])
    if term.op == "integral":
        return Expr("big", "", (Expr("script", "", (sign, low, high)), body, index))
    return Expr("big", "", (Expr("script", "", (sign, relation(index, "=", low), high)), body))
