"""A model in words: the values that the claim read, and those of its two sides."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from boundkit.kernel.context import context
from boundkit.kernel.errors import Rejected
from boundkit.kernel.terms import Term
from boundkit.objects.finite.arrays import Grid
from boundkit.objects.finite.binders import corners, members
from boundkit.objects.finite.model import POINT_NUMBERED, Entry
from boundkit.objects.finite.symbols import Collection, Evaluator, Valuation, Value
from boundkit.objects.lemmas import from_kernel
from boundkit.objects.nodes import Node, Symbol, substitute
from boundkit.objects.sorts import POINT, Sort

SHORT = 16  # characters of an exact value
DIGITS, MOST_DIGITS, BITS = 6, 60, 256
LETTERS = "uvwzyxst"
LONGEST_SHOWN = 200  # nodes of a value that has no decimal
LARGEST_SORTED = 10**100  # a larger entry might not fit in a double


def _decimal(term: Term, digits: int) -> str | None:
    values = context(frozenset(), BITS).range(term)
    low, high = (end.mid().str(digits, radius=False) for end in (values.lo, values.hi))
    return low if low == high and values.lo.is_finite() else None


def number_text(term: Term, digits: int = DIGITS) -> str:
    """Exact if that is short, and otherwise rounded."""
    if term.op == "num" and len(text := str(term.value)) <= SHORT // 2:
        return text
    if term.size <= SHORT and len(text := str(term)) <= SHORT:
        return text
    return _decimal(term, digits) or (str(term) if term.size <= LONGEST_SHOWN else "a long term")


def _grid_text(grid: Grid, digits: int) -> str:
    texts = [number_text(entry, digits) for entry in grid.entries]
    for size in reversed(grid.shape):
        texts = [f"({', '.join(texts[k : k + size])})" for k in range(0, len(texts), size)]
    return texts[0]


def _set_text(model: Evaluator, collection: Collection) -> str:
    if (found := members(model, collection)) is not None:
        return "{" + ", ".join(text(model, x, collection.term.sort.parts[0]) for x in found) + "}"
    try:
        ends = zip(*(corner.entries for corner in corners(model, collection)), strict=True)
    except Rejected:
        return str(collection.term)
    return " × ".join(f"[{number_text(low)}, {number_text(high)}]" for low, high in ends)


def text(model: Evaluator, value: Value, sort: Sort, digits: int = DIGITS) -> str:
    if isinstance(value, Collection):
        return _set_text(model, value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"#{int(value.number.value) + 1}" if sort == POINT else _grid_text(value, digits)


def sides(model: Evaluator, relation: Node, place: Valuation) -> tuple[str, ...]:
    """With digits enough to differ, if the sides do."""
    values = [model(side, place) for side in relation.args]
    for digits in range(DIGITS, MOST_DIGITS, 3):
        left, right = (text(model, value, relation.args[0].sort, digits) for value in values)
        if left != right or relation.op in ("<", ">", "!="):
            break
    return left, right


def _as_node(model: Evaluator, value: Value, sort: Sort) -> Node:
    """An argument, for display."""
    if isinstance(value, Grid) and sort.kind == "real" and value.number.size <= SHORT:
        if value.number.op == "num" or number_text(value.number) == str(value.number):
            return from_kernel(value.number, {})
    return Symbol(text(model, value, sort), sort)()


def _by_outcome(texts: Sequence[str]) -> str:
    return texts[0] if len(set(texts)) == 1 else f"[{', '.join(texts)}]"


def _is_constant(value: Value) -> bool:
    return not isinstance(value, Grid) or not any(entry.free for entry in value.entries)


def _formula(model: Evaluator, entry: Entry, letters: Sequence[str]) -> tuple[Node, str] | None:
    """An entry as a function, unless it merely repeats one of the claim's definitions."""
    parameters = {parameter.symbol for parameter in entry.parameters}
    parts = entry.condition.args if entry.condition.op == "and" else None
    if parts is None or any(part.op != "=" for part in parts):
        return None
    if any(value.free - parameters - {POINT_NUMBERED} for value in entry.values):
        return None
    names = {
        p.symbol: Symbol(letters[k % len(letters)], p.sort)()
        for k, p in enumerate(entry.parameters)
    }
    keys = {part.args[0]: part.args[1] for part in parts}
    term = entry.symbol(*(keys.get(p, names[p.symbol]) for p in entry.parameters))
    shown = _by_outcome([str(substitute(value, names)) for value in entry.values])
    others = sum(e.symbol == entry.symbol for e in model.model.entries) > 1
    return term, shown + (" elsewhere" if others and not parts else "")


def assignments(model: Evaluator, symbols: Sequence[Symbol]) -> Iterator[tuple[Node, str]]:
    """For each symbol, its formula if that was used as one, and its other values that were read.

    A random value is a list, with one item for each outcome.
    """
    reads = list(model.reads.items())
    letters = [c for c in LETTERS if all(symbol.name != c for symbol in symbols)] or ["_"]
    for symbol in symbols:
        own = [(args, entry) for (read, args), entry in reads if read == symbol]
        general = {entry for args, entry in own if entry and not all(map(_is_constant, args))}
        formulas = {
            entry: formula
            for entry in model.model.entries
            if entry in general and (formula := _formula(model, entry, letters))
        }
        plain = [args for args, e in own if e not in formulas and all(map(_is_constant, args))]
        for args in sorted(plain, key=_order):
            places = [*map(Valuation, model.outcomes)] if symbol.random else [Valuation()]
            try:
                values = [model.look_up(symbol, args, place) for place in places]
            except Rejected:  # at an outcome at which the claim did not read it
                continue
            given = (_as_node(model, a, s) for a, s in zip(args, symbol.arguments, strict=True))
            yield symbol(*given), _by_outcome([text(model, v, symbol.sort) for v in values])
        yield from formulas.values()


def _order(args: tuple[Value, ...]) -> list[float]:
    entries = [x for arg in args if isinstance(arg, Grid) for x in arg.entries]
    return [
        float(x.value) if x.op == "num" and abs(x.value) < LARGEST_SORTED else 0 for x in entries
    ]
