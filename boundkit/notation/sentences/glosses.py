"""Descriptions that a formula says exactly, as "with variance at most $v$" does.

The words become one adjective, `#3 -glossed`, so that `prose` finds what they are said of. The
clauses that it makes of that adjective are then replaced by the formulas.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    items,
    listed,
    name_of,
    rewritten,
    scripts,
    spanning,
    walk,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.prose.qualities import quality, subject_of
from boundkit.notation.sentences.rewordings import FORMULA
from boundkit.notation.tree.rows import read_formula, variant_letters

_COMPARISONS = {
    **dict.fromkeys(("at most", "bounded by", "no more than", "no larger than"), r"\le"),
    **{"at least": r"\ge", "less than": "<", "greater than": ">", "equal to": "="},
}
_COMPARED = f"(?P<sign>{'|'.join(_COMPARISONS)})"
_A = f"(?P<value>{FORMULA})"
_IS = "(?:(?<=be )|(?<=is )|(?<=are )|(?<=real and )|(?<=tive and ))"
_HAS = "(?:(?<=with )|(?<=has )|(?<=have )|(?<=having )|(?<=and ))"
# The words, those that stand with the adjective, and what it says: in LaTeX, or as a quality. S is
# what is described, T another such thing, A the formula among the words, R their comparison, N the
# length of a list, and z and w any points.
_ROWS = (
    (rf"{_HAS}frobenius norms? (?:{_COMPARED} )?{_A}", "matrix", r"\|S\|_F R A"),
    (rf"{_HAS}(?:operator|spectral) norms? (?:{_COMPARED} )?{_A}", "matrix", r"\|S\| R A"),
    (rf"{_HAS}(?:euclidean norm|length)s? (?:{_COMPARED} )?{_A}", "vector", r"\|S\| R A"),
    (rf"{_HAS}norms? (?:{_COMPARED} )?{_A}", "", r"\|S\| R A"),
    (rf"bounded in norm by {_A}", "", r"\|S\| \le A"),
    (rf"bounded by {_A} in norm", "", r"\|S\| \le A"),
    (rf"bounded by {_A} in absolute value", "", r"|S| \le A"),
    (rf"bounded in absolute value by {_A}", "", r"|S| \le A"),
    (rf"{_HAS}absolute values? {_COMPARED} {_A}", "", "|S| R A"),
    (rf"{_HAS}variances? {_COMPARED} {_A}", "random", r"\operatorname{Var}(S) R A"),
    (rf"{_HAS}(?:mean|expectation)s? {_COMPARED} {_A}", "random", r"\mathbb{E}[S] R A"),
    (rf"{_HAS}second moments? (?:{_COMPARED} )?{_A}", "random", r"\mathbb{E}[(S)^2] R A"),
    (rf"(?:(?<=event )|(?<=events ))with probability (?:{_COMPARED} )?{_A}", "", r"\Pr(S) R A"),
    (rf"measurable with respect to {_A}", "random", "determined"),
    (rf"{_A} -measurable", "random", "determined"),
    (r"(?<!and )identically distributed", "random", "identical"),
    (rf"{_HAS}largest eigenvalue (?:{_COMPARED} )?{_A}", "", r"\lambda_{\max}(S) R A"),
    (rf"{_HAS}(?:smallest|least) eigenvalue (?:{_COMPARED} )?{_A}", "", r"\lambda_{\min}(S) R A"),
    (rf"{_HAS}trace (?:{_COMPARED} )?{_A}", "", r"\operatorname{tr}(S) R A"),
    (r"negative semi-?definite", "symmetric", r"S \preceq 0"),
    (r"negative[ -]definite", "symmetric", r"S \prec 0"),
    (rf"{_HAS}orthonormal columns", "matrix", r"(S)^\top S = I"),
    (rf"{_HAS}orthonormal rows", "matrix", r"S (S)^\top = I"),
    (r"in the (?:euclidean |closed )*unit (?:euclidean )?ball", "vector", r"\|S\| \le 1"),
    (rf"in the (?:euclidean |closed )*ball of radius {_A}", "vector", r"\|S\| \le A"),
    (r"on the (?:euclidean )?unit sphere", "vector", r"\|S\| = 1"),
    (rf"{_HAS}(?:all )?(?:entries|coordinates|components) in {_A}", "", "entries"),
    (rf"{_HAS}unit variances?", "random", r"\operatorname{Var}(S) = 1"),
    (rf"{_HAS}(?:the same|equal) norms?", "", r"\|S\| = \|T\|"),
    (
        rf"{_HAS}(?:the same|equal) (?:mean|expectation)s?",
        "random",
        r"\mathbb{E}[S] = \mathbb{E}[T]",
    ),
    (r"even(?=(?: [a-z-]+)* function)", "function", "S(z) = S(-z)"),
    (r"odd(?=(?: [a-z-]+)* function)", "function", "S(z) = -S(-z)"),
    (rf"at distance (?:{_COMPARED} )?{_A} from each other", "", r"\|S - T\| R A"),
    (r"monotone operator", "function", r"\langle S(z) - S(w), z - w \rangle \ge 0"),
    (rf"{_IS}(?!equal|bounded){_COMPARED} {_A}", "", "S R A"),
    (rf"(?:orthogonal|perpendicular) to {_A}", "vector", r"\langle S, A \rangle = 0"),
    (rf"{_HAS}standard deviation {_A}", "random", r"\operatorname{Var}(S) = (A)^2; A \ge 0"),
    (rf"{_HAS}(?:minimum|minimal) value {_A}", "function", r"\min_{x} S(x) = A"),
    (r"positively correlated", "random", r"\operatorname{Cov}(S, T) > 0"),
    (r"negatively correlated", "random", r"\operatorname{Cov}(S, T) < 0"),
    (rf"{_HAS}inverse {_A}", "invertible", r"A = (S)^{-1}"),
    (r"subadditive", "function", r"S(z + w) \le S(z) + S(w)"),
    (r"commuting", "", "S T = T S"),
    (r"(?:pairwise )?distinct", "", r"S \ne T"),
    (r"non-?empty(?= finite)", "", r"|S| \ge 1"),
    (r"non-?empty(?= (?:sub)?sets?\b)", "", "nonempty"),
    (rf"{_HAS}(?:average|sample mean) {_A}", "", r"A = \frac{1}{N} \sum_{i=1}^{N} S"),
    (rf"{_HAS}(?:sum|total) {_A}", "", r"A = \sum_{i=1}^{N} S"),
    (rf"{_HAS}(?:sum|total) {_COMPARED} {_A}", "", r"\sum_{i=1}^{N} S R A"),
    (rf"{_HAS}product {_A}", "", r"A = \prod_{i=1}^{N} S"),
    (rf"{_HAS}largest member {_A}", "", r"A = \max_{1 \le i \le N} S"),
    (rf"{_HAS}least member {_A}", "", r"A = \min_{1 \le i \le N} S"),
    (rf"{_HAS}(?:a )?fixed point {_A}", "", "S(A) = A"),
    (rf"(?<=a )fixed point of {_A}", "", "A(S) = S"),
    (rf"(?<=a )(?:stationary|critical) point of {_A}", "", r"\nabla A(S) = 0"),
    (r"(?:cumulative )?distribution functions?|cdf", "increasing function", r"S \ge 0; S \le 1"),
    (r"(?<!lipschitz )(?<!uniformly )continuous", "function", "continuous"),
)
_OF_SEVERAL = ("identical",)


def glossed(text: str, formula: Callable[[str], Expr], mark: Callable[[Expr], str]) -> str:
    """The text with an adjective for each such description."""
    for pattern, words, meaning in _ROWS:

        def adjective(found: re.Match[str], words: str = words, meaning: str = meaning) -> str:
            parts = found.groupdict()
            value = formula(parts["value"]) if parts.get("value") else EMPTY
            if value.kind == "chain":
                return found[0]
            said = meaning.replace(" R ", f" {_COMPARISONS.get(parts.get('sign') or '', '=')} ")
            return f"{mark(Expr('gloss', said, (value,)))} -glossed {words}"

        text = re.sub(rf"(?<![\w-])(?:{pattern})(?![\w-])", adjective, text)
    return text


def _without_places(expr: Expr) -> Expr:
    return Expr(expr.kind, expr.text, tuple(map(_without_places, expr.args)))


@cache
def _tree(template: str) -> Expr:
    (tree,) = read_formula(template, 0, variant_letters([template]))
    assert isinstance(tree, Expr)
    return _without_places(tree)


def filled(template: str, **values: Expr) -> Expr:
    """A formula, with trees in the place of some of its letters."""
    return rewritten(_tree(template), lambda e: values.get(e.text) if name_of(e) else None)


def _of_all(template: str, side: Expr, value: Expr) -> Expr:
    named = subjects(side) or []
    if len(named) != 1 or not named[0][1] or named[0][1].args[2].args[:1] != (Expr("number", "1"),):
        raise Unreadable("list these as x_1, ..., x_n", side)
    member, (index, _, indices) = named[0][0], named[0][1].args
    member = rewritten(member, lambda e: Expr("letter", "i") if e == index else None)
    return filled(template, A=value, N=indices.args[1], S=member)


def _statements(gloss: Expr, side: Expr) -> Iterator[Expr]:
    meaning, (value,) = gloss.text, gloss.args
    named = subjects(side) or []
    if "N" in meaning:
        yield _of_all(meaning, side, value)
    elif meaning.isalpha():
        yield quality(meaning, side, *filter(None, [value]))
        is_a_field = meaning == "determined" and scripts(value)[0].text in ("cal", "scr", "frak")
        yield from [quality("information", value)] if is_a_field else ()
    elif "T" in meaning:
        if len(named) < 2 or any(within for _, within in named):
            raise Unreadable("it is not clear of which things this is said", side)
        for (first, _), (second, _) in itertools.combinations(named, 2):
            yield filled(meaning, S=first, T=second, A=value)
    else:
        for (member, within), template in itertools.product(named, meaning.split("; ")):
            said = filled(template, S=member, A=value)
            points = sorted(set(re.findall(r"S\(([zw])\)", template)))
            said = Expr("forall", " ".join(points), (said,)) if points else said
            yield Expr("forall", within.args[0].text, (said, within)) if within else said


def _is_gloss(clause: Clause) -> bool:
    return clause.expr.kind == "quality" and clause.expr.text == "glossed"


def spelled_out(clauses: Sequence[Clause]) -> list[Clause]:
    """The clauses of a sentence, with what each gloss says in its place."""
    done: list[Clause] = []
    for clause in clauses:
        if not _is_gloss(clause):
            done.append(clause)
            continue
        side, gloss = clause.expr.args
        if "T" in gloss.text or gloss.text in _OF_SEVERAL:
            group = [c for c in clauses if _is_gloss(c) and c.expr.args[1] is gloss]
            if clause is not group[-1]:
                continue
            side = listed([member for c in group for member in items(c.expr.args[0])])
        done += [replace(clause, expr=said) for said in _statements(gloss, side)]
    return done


def as_a_family(clauses: Sequence[Clause]) -> None:
    """Identically distributed X and Y become X_1 and X_2, since only a family can be so."""
    for clause in [c for c in clauses if c.expr.text in ("iid", "identical")]:
        members = items(subject_of(clause.expr.args[0]))
        numbers = [str(n) for n in range(1, len(members) + 1)]
        if len({scripts(m)[0] for m in members}) == 1 < len(members):  # X_1, X_2
            if [scripts(m)[1].text for m in members] == numbers:
                clause.expr = quality(clause.expr.text, listed([members[0], DOTS, members[-1]]))
        if len(members) < 2 or not all(map(name_of, members)):
            continue
        for expr in (e for other in clauses for e in walk(other.expr) if e.kind == "script"):
            if expr.args[0] in members and expr.args[1]:
                raise Unreadable("write identically distributed variables as X_1, ..., X_n", expr)

        def member(index: Expr, first: Expr = members[0]) -> Expr:
            return spanning("script", "", [first, index, EMPTY])

        numbered = {old: member(Expr("number", str(n))) for n, old in enumerate(members, 1)}
        count = Expr("number", str(len(members)))
        family = listed([numbered[members[0]], DOTS, member(count)])
        for other in clauses:
            other.expr = rewritten(other.expr, partial(_renamed, numbered))
        clause.expr = quality(clause.expr.text, family)


def _renamed(numbered: dict[Expr, Expr], expr: Expr) -> Expr | None:
    """X^2 becomes X_1^2. A letter with an accent is another letter."""
    if expr.kind == "script" and expr.args[0] in numbered:
        return expr.with_args(*numbered[expr.args[0]].args[:2], expr.args[2])
    return numbered.get(expr, expr) if name_of(expr) else None
