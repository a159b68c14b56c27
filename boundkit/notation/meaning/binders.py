"""Sums, integrals, maxima and quantifiers, with the sets that their variables run over."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    is_link,
    items,
    name_of,
    relation,
    scripts,
    walk,
)
from boundkit.notation.meaning import limits
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.patterns import integers, progression
from boundkit.notation.meaning.statements import free_indices
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import statements
from boundkit.objects import sorts
from boundkit.objects.nodes import MINUS_OO, OO, TRUE, Node, everything, node, number, variable

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

OPERATIONS = {"sum": "sum", "product": "product", "max": "maximum", "min": "minimum"}
OPERATIONS |= {"sup": "sup", "inf": "inf", "union": "exists", "intersection": "forall"}
QUANTIFIERS = ("forall", "exists")
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_COUNTING_LETTERS = frozenset("ijklmn")
_INDEX_LETTERS = _COUNTING_LETTERS | set("stTNhr")


class _End(NamedTuple):
    """One end of a bound variable's range."""

    link: Expr  # which gives it
    value: Expr
    closed: bool


def end_point(reading: Reading, expr: Expr) -> Node:
    """A real number, or an infinity."""
    if expr.is_sign("∞"):
        return OO
    if expr.kind == "operation" and expr.text == "neg" and expr.args[0].is_sign("∞"):
        return MINUS_OO
    return reading.real(expr)


def big(reading: Reading, expr: Expr) -> Node:
    """A sum, integral, maximum, limit or the like."""
    head, body = expr.args[:2]
    name = heads.big_operator(head)
    if name == "integral":
        return _integral(reading, expr)
    if name == "lim":
        return limits.limit(reading, head, body)
    if name not in OPERATIONS:
        raise Unreadable(f"{name} is not in the notation", expr)
    op = OPERATIONS[name]
    names, conditions = subscript(head if reading.strict else _in_full(reading, head, body), body)
    read = reading.event if op in QUANTIFIERS else reading.term
    return bound(reading, op, names, conditions, body, read, stated=False)


def _in_full(reading: Reading, head: Expr, body: Expr) -> Expr:
    """The operator's sign, with the index and the range that it leaves unsaid.

    The index is that of its terms, and the range is that of the other sums over this index.
    """
    sign, below, above = scripts(head)
    if not below and not above and len(indices := free_indices(body)) == 1:
        below = Expr("letter", min(indices))
    usual = reading.vocabulary.ranges.get(name_of(below) or "", EMPTY)
    # A minimum over w alone may well be the one with no constraint.
    is_safe = heads.big_operator(head) in ("sum", "product") or scripts(usual)[2]
    if usual and is_safe and not above:
        reading.implied.setdefault(head, usual)
        below, above = usual.args[1:]
    return Expr("script", "", (sign, below, above), head.start, head.end)


def subscript(head: Expr, body: Expr) -> tuple[list[str], list[Expr]]:
    """The letters that an operator binds, in order, and the conditions on them."""
    _, below, above = scripts(head)
    said = statements(below)
    parts = [part for part in said if isinstance(part, Expr)]
    words = {part for part in said if isinstance(part, str)}
    if not parts or not words <= {",", ":", "and"}:
        raise Unreadable("it is not clear over what this is taken", head)
    first = parts[0]
    letters = heads.bound_letters(first)
    if is_link(first) and first.args[1].text in (*_REVERSED, "!="):
        # The index is on the right in \sum_{1 \le k}, but not in \sum_{p \le x} 1.
        if not letters or (not letters & body.letters and first.args[2].letters & body.letters):
            letters = frozenset(filter(None, [name_of(first.args[2])]))
    names = [n for n in dict.fromkeys(map(name_of, walk(first))) if n and n in letters]
    if not names or len(names) != len(letters):
        raise Unreadable("it is not clear what is bound here", head)
    conditions = [part for part in parts if part.kind == "chain"]
    for part in parts[1:]:
        names += _also_bound(part, names, body)
    if above:
        if len(first.args) != 3 or first.args[1].text not in ("=", ">="):
            raise Unreadable("this range is not in the notation", head)
        conditions[0] = relation(first.args[0], "∈", integers(first.args[2], above))
    elif first.kind == "chain" and first.args[1].text == "=" and DOTS not in items(first.args[2]):
        raise Unreadable("this range has no end", head)
    return names, conditions


def _also_bound(part: Expr, names: Sequence[str], body: Expr) -> list[str]:
    """The j of `i ∈ A, j ∈ B` and the ν of `λ >= 0, ν`. A condition on earlier letters has none."""
    letters = sorted(heads.bound_letters(part).difference(names))
    if part.kind == "chain" and (not letters or body.letters.isdisjoint(letters)):
        return []
    ranged = part.kind == "chain" and (
        part.args[1].text == "∈" or not part.args[0].letters or not part.args[-1].letters
    )
    if all(letter in part.letters for letter in letters) and (ranged or name_of(part)):
        return letters
    raise Unreadable("it is not clear what is bound here", part)


def bound(
    reading: Reading,
    op: str,
    names: Sequence[str],
    conditions: Sequence[Expr],
    body: Expr,
    read: Callable[[Expr], Node],
    *,
    stated: bool = True,
) -> Node:
    """`op` over each letter in turn. Unless `stated`, a range may be left to be understood."""
    name, later = names[0], frozenset(names[1:])
    own, rest = _for_one_letter(name, later, conditions)
    x = reading.new_variable(name)
    counts = op in ("sum", "product") or is_index(name, body)
    counts |= not stated and name in _COUNTING_LETTERS
    domain, own = _domain(reading, x, own, counts=counts and x.sort == sorts.REAL)
    whole_space = reading.strict and all(map(_is_whole_space, reading.vocabulary.domains.values()))
    if domain is None and (stated or (not counts and (own or whole_space))):
        domain = everything(x.sort)
    elif domain is None:
        if reading.strict and (own or op not in ("sum", "product")):
            raise Unreadable(f"say over what {name} runs", body)
        domain = variable(f"range_of_{name}", sorts.set_of(x.sort))
    # If the body does not show the index, its letters may depend on it unseen. The exception is a
    # sum or product with a stated range, whose terms are then equal.
    of_equals = op in ("sum", "product") and (bool(conditions) or reading.strict)
    unseen = not of_equals and op not in QUANTIFIERS and name not in body.letters
    with reading.binding(name, x, body, hidden=unseen):
        guards = [guard for guard in map(reading.truth, own) if guard is not TRUE]
        if later:
            value = bound(reading, op, names[1:], rest, body, read, stated=stated)
        else:
            value = read(body)
    if op == "forall" and value is TRUE:
        return TRUE
    if guards:
        guard = guards[0] if len(guards) == 1 else node("and", *guards)
        domain = node("such_that", guard, x, domain)
    return node(op, value, x, domain)


def _is_whole_space(domain: Expr) -> bool:
    return heads.spelled(domain) == "R_bb" and not scripts(domain)[1]


def is_index(name: str, expr: Expr) -> bool:
    """Whether it is a usual letter for an index, and stands as one: in x_t, or in x^{(t)}."""
    if name not in _INDEX_LETTERS:
        return False
    for inner in walk(expr):
        if inner.kind == "script" and heads.stem(inner) is not None and not heads.is_word(inner):
            _, below, above = inner.args
            if name in below.letters or (above.kind == "bracket" and name in above.letters):
                return True
    return False


def _for_one_letter(
    name: str, later: frozenset[str], conditions: Sequence[Expr]
) -> tuple[list[Expr], list[Expr]]:
    """The links that speak of this letter and of none bound after it, and the others."""
    own: list[Expr] = []
    rest: list[Expr] = []
    for condition in conditions:
        for link in _links(condition, later | {name}):
            (rest if link.letters & later else own).append(link)
    return own, rest


def _links(condition: Expr, names: frozenset[str]) -> list[Expr]:
    """Relations between two terms. In 1 <= i < j <= n both i and j lie between the ends."""
    if condition.kind != "chain":
        return [condition]
    sides, signs = condition.args[::2], [sign.text for sign in condition.args[1::2]]
    if signs == ["="] and (run := progression(items(sides[1]))) and run.member == run.index:
        sides, signs = (sides[0], integers(run.low, run.high)), ["∈"]
    if any(DOTS in items(side) for side in sides) or sides[0].kind == "bracket":
        return [condition]
    links = [
        relation(left, sign, right)
        for place, sign in enumerate(signs)
        for left in items(sides[place])
        for right in items(sides[place + 1])
    ]
    if len(sides) > 3 and all(sign in ("<", "<=") for sign in signs):
        links += [relation(side, "<=", sides[-1]) for side in sides[1:-2] if name_of(side) in names]
    return links


def _domain(
    reading: Reading, x: Node, links: Sequence[Expr], *, counts: bool
) -> tuple[Node | None, list[Expr]]:
    """The set that some of the links give for x, if they do, and the links that are left."""
    name, left = x.symbol.name, list(links)
    lower: _End | None = None
    upper: _End | None = None
    for link in links:
        if _says_integer(link):
            counts = True
            left.remove(link)
        if not is_link(link):
            continue
        near, sign, far = link.args[0], link.args[1].text, link.args[2]
        if name_of(far) == name and sign in _REVERSED:
            near, sign, far = far, _REVERSED[sign], near
        if name_of(near) != name or name in far.letters:
            continue
        if sign == "∈":
            left.remove(link)
            domain = reading.collection(far, x.sort)
            others = [each for each in left if not _says_integer(each)]
            if domain.op != "range":  # which has only integers anyway
                others += filter(_says_integer, links)
            return domain, others
        if sign in (">", ">="):
            lower = lower or _End(link, far, closed=sign == ">=")
        elif sign in ("<", "<="):
            upper = upper or _End(link, far, closed=sign == "<=")
    if counts and lower:
        return _integer_range(reading, lower, upper, left)
    if counts and len(left) < len(links):  # it is only said to be an integer
        return node("range", MINUS_OO, OO), left
    if lower and upper and lower.closed and upper.closed:
        ends = end_point(reading, lower.value), end_point(reading, upper.value)
        others = [each for each in left if each not in (lower.link, upper.link)]
        return node("closed_interval", *ends), others
    return None, left


def _says_integer(link: Expr) -> bool:
    return link.kind == "quality" and link.text == "integer"


def _integer_range(
    reading: Reading, lower: _End, upper: _End | None, links: Sequence[Expr]
) -> tuple[Node, list[Expr]]:
    """The integers between the ends, and the links that this range does not already say."""
    left = list(links)
    low, high = end_point(reading, lower.value), OO
    if lower.closed:
        left.remove(lower.link)
    elif low.op == "number" and low.value.denominator == 1:
        left.remove(lower.link)
        low = number(low.value + 1)
    elif low.is_variable and low.symbol.name in _COUNTING_LETTERS:
        left.remove(lower.link)
        low += 1
    if upper:
        high = end_point(reading, upper.value)
        if upper.closed or high is OO:
            left.remove(upper.link)
    return node("range", low, high), left


def bare_letters(expr: Expr) -> set[str]:
    """The letters that stand with no arguments after them, and in no subscript."""
    if name := name_of(expr):
        return {name}
    parts = expr.args[1:] if expr.kind == "call" else expr.args
    if expr.kind == "script":
        parts = expr.args[::2]
    return set().union(*map(bare_letters, parts))


def _integral(reading: Reading, expr: Expr) -> Node:
    head, body, letter = expr.args
    _, below, above = scripts(head)
    name = name_of(letter)
    if name not in reading.vocabulary.integrated or name is None:
        raise Unreadable("an integral against a measure is not in the notation", expr)
    if not bare_letters(body).isdisjoint(reading.vocabulary.functions - {name, *reading.bound}):
        raise Unreadable(f"it is not clear what depends on {name}", expr)
    x = reading.new_variable(name)
    constant = all(letter in reading.vocabulary.declared for letter in body.letters)
    with reading.binding(name, x, body, hidden=name not in body.letters and not constant):
        value = reading.term(body)
    if below and above:
        if below.kind == "chain" and name_of(below.args[0]) == name:
            below = below.args[2]
        domain = node("between", end_point(reading, below), end_point(reading, above))
    elif below and below.kind != "chain":
        domain = reading.collection(below, x.sort)
    elif not below and not above and not reading.strict:
        domain = variable(f"range_of_{name}", sorts.set_of(x.sort))
    else:
        raise Unreadable("the integral has no limits", expr)
    return node("integral", value, x, domain)
