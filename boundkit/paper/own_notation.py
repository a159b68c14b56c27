"""What a paper declares once of its notation, and that changes how its formulas are read."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from boundkit.notation.expr import (
    EMPTY,
    Expr,
    indefinite,
    items,
    listed,
    name_of,
    relation,
    rewritten,
    scripts,
    spanning,
    walk,
)
from boundkit.notation.meaning.vocabulary import ORDER
from boundkit.notation.tree import heads
from boundkit.notation.tree.factors import factors_of
from boundkit.paper.atlas import Atlas
from boundkit.paper.passages import Event, Said

_ZERO = Expr("number", "0")
_CHANGING = re.compile(r"from (?:one )?(?:line|place|occurrence) to |different occurrences")
_CONSTANT = re.compile(r"\b[cCK]\b")
_BRACKETS = {
    "integer part": "[ ]",
    "greatest integer": "[ ]",
    "fractional part": "\\{ \\}",
    "nearest integer": "‖ ‖",
    "legendre symbol": "( )",
    "jacobi symbol": "( )",
}
_OTHER_BINOMIALS = re.compile(r"(?:gaussian |-)binomial coefficient")
# Where a sentence has these, an equation between numbers is not one of ordinary arithmetic.
_UNUSUAL_WORDS = re.compile(
    r"\b(?:convention|in base|semiring|integer division|in degrees|lexicographic|roughly"
    r"|approximately|true or false|find the error|principal value|p\.v\.|remainder|binary"
    r"|hexadecimal|bit strings?\b|parity|xor\b|(?:integer|machine|interval) arithmetic"
    r"|floating[- ]point|(?:single|double) precision|adic\b|tropical|formally"
    r"|(?:zeta|abel|borel|ces.ro|ramanujan)[- ](?:function )?(?:regulari|summ))"
)
_UNUSUAL_SIGNS = re.compile(
    r"\\mathbb\s*\{?\s*[FZ][\s}]*[_/]\s*\{?\s*[1-9pqnm]|\\sqrt\s*\{\s*-\s*1\s*\}"
    r"|(?<![\d.])0\s*(?:\\cdot|\\,)?\s*\\l(?:og|n)\s*\(?0|^\s*(?:0\s*/\s*0|\\frac\{0\}\{0\})\s*="
    r"|\\(?:sin|cos|tan)\s*\(?(?:30|45|60|90)(?:\^0)?\)?\s*="
)
_NUMERIC = ("number", "frac", "factors", "terms")
# Round anything but these, such brackets still group or hold a set.
_ALSO_GROUPING = {"( )": ("frac",), "[ ]": _NUMERIC, "\\{ \\}": _NUMERIC}
# The words, and the sign beside them, by which bars or angles lose their usual laws.
_OTHER_LAWS = {
    ("-adic", "|"): "| |",
    ("symplectic", r"\langle"): "⟨ ⟩",
    ("minkowski product", r"\langle"): "⟨ ⟩",
    ("indefinite", r"\langle"): "⟨ ⟩",
}
_SUMMATION = re.compile(
    r"summation convention|einstein (?:summation|notation|convention)|repeated ind"
)
_LAWS = frozenset(["Lap", "Laplace", "Gumbel", "Bin", "Bern", "Poisson", "Unif"])
_SHORT = 4  # letters and numbers
_ENERGY = re.compile(r"(?:^|[^{\w]|cal\s*\{)E\}?\s*(?:\\left)?\[")
_WITH_ZERO = re.compile(r"\b(?:includ\w+|contain\w+) zero\b|\bnatural numbers? .*non-?negative")


def follow_conventions(stream: Sequence[Event], atlas: Atlas) -> None:
    """A constant that may change from line to line ties no two statements together.

    ℕ and [n] start at 0, and [x/2] is no group, once the paper has said so.
    """
    changing: set[str] = set()
    energies = False  # E[u] is one, and no expectation
    summing = False  # over each index that a term has twice
    other_binomials = False  # they are the Gaussian ones
    primes = False  # p runs over those alone
    brackets: set[str] = set()  # those that have a meaning of their own
    sets: dict[str, Expr] = {}  # the definitions of those two
    for said in (event for event in stream if isinstance(event, Said)):
        prose = " ".join(said.words)
        latex = " ".join(atlas.formulas[number].text for number in said.formulas)
        if _CHANGING.search(prose):
            changing.update(_CONSTANT.findall(re.sub(r"\\[A-Za-z]+|\w\s*_", " ", latex)) or "C")
        if _WITH_ZERO.search(prose) and re.search(r"\\mathbb\s*\{?N", latex):
            sets["N_bb"] = EMPTY
        brackets.update(ends for name, ends in _BRACKETS.items() if name in prose)
        brackets.update(
            ends for (name, sign), ends in _OTHER_LAWS.items() if name in prose and sign in latex
        )
        summing |= bool(_SUMMATION.search(prose))
        energies |= "energy" in said.words and bool(_ENERGY.search(latex))
        other_binomials |= bool(_OTHER_BINOMIALS.search(prose)) and r"\binom" in latex
        primes |= "prime" in said.words or "primes" in said.words
        unusual = _UNUSUAL_WORDS.search(prose) or _UNUSUAL_SIGNS.search(latex)
        for clause in said.sentence.clauses:
            letters = clause.expr.letters - {"e", "pi"}
            is_unusual = unusual and letters <= _summed_letters(clause.expr)
            if clause.role == "claim" and (changing & letters or is_unusual):
                clause.role = "posed"
            if primes:
                clause.expr = rewritten(clause.expr, _over_primes)
            if summing and clause.expr.kind == "chain":
                clause.expr = clause.expr.with_args(*map(_unless_summed, clause.expr.args))
            if other_binomials:
                clause.expr = rewritten(clause.expr, _unless_binomial)
            if energies:
                clause.expr = rewritten(clause.expr, _as_an_energy)
            if clause.expr.kind == "chain":
                clause.expr = _with_own_brackets(_with_fresh_draws(clause.expr), brackets)
            if name := _set_from_zero(clause.expr):
                sets[name] = clause.expr
            elif sets:
                clause.expr = rewritten(clause.expr, lambda expr: _from_zero(expr, sets))


def part_marks(stream: Sequence[Event]) -> None:
    """u_* is mostly another way to write u^*, but not in a paper that has both in one formula."""
    clauses = [c for said in stream if isinstance(said, Said) for c in said.sentence.clauses]
    both: set[str | None] = set()
    for clause in clauses:
        lower = {heads.stem(e) for e in walk(clause.expr) if _has_a_lower_mark(e)}
        others = (e for e in walk(clause.expr) if lower and not _has_a_lower_mark(e))
        both.update(lower.intersection(map(heads.stem, others)))

    def parted(expr: Expr) -> Expr | None:
        if not _has_a_lower_mark(expr) or heads.stem(expr) not in both:
            return None
        base, below, above = expr.args
        return expr.with_args(base, Expr("word", f"lower{heads.label(below)}"), above)

    if both:
        for clause in clauses:
            clause.expr = rewritten(clause.expr, parted)


def _has_a_lower_mark(expr: Expr) -> bool:
    return heads.label(scripts(expr)[1]) is not None and heads.stem(expr) is not None


def _as_an_energy(expr: Expr) -> Expr | None:
    """E[u] with round brackets, so that it is read as an unknown function."""
    if expr.kind != "factors":
        return None
    factors = [rewritten(factor, _as_an_energy) for factor in expr.args]
    for place, (head, bracket) in enumerate(itertools.pairwise(factors)):
        if heads.spelled(head) in ("E", "E_cal") and bracket.text == "[ ]":
            factors[place + 1] = replace(bracket, text="( )")
    return expr.with_args(*factors)


def _summed_letters(expr: Expr) -> set[str]:
    limits = (scripts(e)[1] for e in walk(expr) if scripts(e)[0].is_sign("∑", "∏"))
    return {name for below in limits for name in heads.bound_letters(below)}


def _unless_binomial(expr: Expr) -> Expr | None:
    if expr.kind != "binom":
        return None
    return spanning("ambiguous", "this may be a Gaussian binomial coefficient", [expr])


def _unless_summed(side: Expr) -> Expr:
    for term in (expr for expr in walk(side) if expr.kind in ("factors", "script")):
        scripted = (factor for factor in factors_of(term) if factor.kind == "script")
        parts = (part for factor in scripted for script in factor.args[1:] for part in walk(script))
        indices = [part.text for part in parts if part.kind == "letter"]
        if len(set(indices)) < len(indices):
            return indefinite("a repeated index may be summed over", side)
    return side


def _with_fresh_draws(chain: Expr) -> Expr:
    """Leave unread a side such as f(x) + Lap(b), whose noise is new each time."""

    def draws(side: Expr) -> bool:
        terms = side.args if side.kind == "terms" else ()
        return any(t.kind == "factors" and heads.spelled(t.args[0]) in _LAWS for t in terms)

    cause = "a distribution is added to a number"
    return chain.with_args(*(indefinite(cause, e) if draws(e) else e for e in chain.args))


def _with_own_brackets(chain: Expr, brackets: set[str]) -> Expr:
    """Mark the brackets that do not group: those declared, and those round a short term."""
    compares = all(sign.text in (*ORDER, "=") for sign in chain.args[1::2])
    terms = (t for side in chain.args[::2] for t in (side.args if side.kind == "terms" else [side]))
    idle = [term for term in terms if compares and _is_a_rounding(term)]

    def marked(expr: Expr) -> Expr | None:
        if expr.kind != "bracket":
            return None
        kinds = _ALSO_GROUPING.get(expr.text, (expr.args[0].kind,))
        declared = expr.text in brackets and expr.args[0].kind in kinds
        is_own = declared or any(expr is term for term in idle)
        return replace(expr, text=f"own {expr.text}") if is_own else None

    return rewritten(chain, marked) if brackets or idle else chain


def _is_a_rounding(term: Expr) -> bool:
    if term.kind != "bracket" or term.text not in ("[ ]", "\\{ \\}", "( )"):
        return False
    inner = term.args[0]
    if term.text == "( )":  # as Legendre's symbol is
        return inner.kind == "frac" and (not inner.letters or name_of(inner.args[1]) == "p")
    leaves = sum(not part.args and part.kind not in ("sign", "empty") for part in walk(inner))
    is_short_sum = inner.kind == "terms" and not inner.letters
    return (
        is_short_sum or inner.kind in ("number", "frac", "factors", "root")
    ) and leaves <= _SHORT


def _over_primes(expr: Expr) -> Expr | None:
    r"""Restrict a sum or a product such as \sum_{2 \le p \le x} to the primes."""
    sign, below, above = scripts(expr)
    if not sign.is_sign("∑", "∏") or above or below.kind != "chain" or below.args[1].text == "∈":
        return None
    if heads.bound_letters(below) != {"p"}:
        return None
    is_prime = relation(Expr("letter", "p"), "∈", Expr("word", "primes"))
    return expr.with_args(sign, listed([below, is_prime]), above)


def _set_from_zero(expr: Expr) -> str | None:
    if expr.kind != "chain" or expr.args[1].text not in ("=", ":=") or not expr.args[2].args:
        return None
    side, members = expr.args[0], items(expr.args[2].args[0])
    if expr.args[2].text != "\\{ \\}" or members[:1] != (_ZERO,):
        return None
    return "[ ]" if side.text == "[ ]" and name_of(side.args[0]) else name_of(side)


def _from_zero(expr: Expr, sets: dict[str, Expr]) -> Expr | None:
    """A membership in one of those sets, with the set that the paper means."""
    if expr.kind != "chain" or len(expr.args) != 3 or expr.args[1].text != "∈":
        return None
    member, sign, target = expr.args
    if name_of(target) == "N_bb" and "N_bb" in sets:
        return expr.with_args(member, sign, spanning("script", "", [target, _ZERO, EMPTY]))
    if target.text == "[ ]" and "[ ]" in sets and len(items(target.args[0])) == 1:
        (size,), members = sets["[ ]"].args[0].args, sets["[ ]"].args[2]
        meant = rewritten(members, lambda part: target.args[0] if part == size else None)
        return expr.with_args(member, sign, replace(meant, start=target.start, end=target.end))
    return None
