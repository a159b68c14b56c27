"""Capitals side by side that are one name, as in MSE and in the side AB of a triangle."""

from __future__ import annotations

import itertools
import re
import string
from collections.abc import Collection, Iterator, Sequence

from boundkit.notation.expr import Expr, rewritten, scripts, spanning, walk
from boundkit.notation.prose.phrases import words
from boundkit.notation.tree.factors import product_of
from boundkit.paper.atlas import Atlas
from boundkit.paper.passages import Event, Said

_CUSTOMARY = words("MSE RMSE MISE MAE RSS TSS ESS SSE SSR SST SNR SINR OPT ALG AUC FDR")
_FIGURES = words("triangle triangles quadrilateral parallelogram tetrahedron")
_VERTICES = re.compile(r"(?:\\triangle\s*)?[A-Z]{3,4}")
_CAUSE = "these capitals may be one name"
_SHORTEST = 3  # letters of a name that is no side
_LEAST_UNSEEN = 2  # of its letters, that the paper never has apart


def join_acronyms(stream: Sequence[Event], atlas: Atlas, users_letters: Collection[str]) -> None:
    """Each becomes an unknown quantity. The factors of a product also occur apart."""
    spoken = [event for event in stream if isinstance(event, Said)]
    clauses = [c for said in spoken for c in said.sentence.clauses if _has_capitals(c.expr)]
    apart = set().union(*(_standing_apart(clause.expr) for clause in clauses))
    has_figures = any(_names_a_figure(said, atlas) for said in spoken)

    def is_name(run: Sequence[Expr]) -> bool:
        name = "".join(map(_capital, run))
        if len(run) < 2 or all(letter in users_letters for letter in name):
            return False
        in_order = "".join(sorted(name.removeprefix("E"))) in string.ascii_uppercase  # ABC, EXY
        unseen = len(run) >= _SHORTEST and len(set(name) - apart) >= _LEAST_UNSEEN
        return has_figures or name in _CUSTOMARY or (unseen and not in_order)

    def joined(expr: Expr) -> Expr | None:
        if expr.kind != "factors":
            return None
        runs = _runs([rewritten(factor, joined) for factor in expr.args])
        parts = ([spanning("ambiguous", _CAUSE, run)] if is_name(run) else run for run in runs)
        return product_of([*itertools.chain(*parts)])

    for clause in clauses:
        if any(is_name(run) for run in _runs_in(clause.expr)):
            clause.expr = rewritten(clause.expr, joined)


def _has_capitals(expr: Expr) -> bool:
    return any(map(str.isupper, expr.letters))


def _standing_apart(formula: Expr) -> set[str]:
    joined = {id(scripts(factor)[0]) for run in _runs_in(formula) if run[1:] for factor in run}
    return {e.text for e in walk(formula) if e.kind == "letter" and id(e) not in joined}


def _capital(factor: Expr) -> str:
    base = scripts(factor)[0]
    return base.text if base.kind == "letter" and base.text.isupper() else ""


def _runs_in(formula: Expr) -> Iterator[list[Expr]]:
    return (run for expr in walk(formula) if expr.kind == "factors" for run in _runs(expr.args))


def _runs(factors: Sequence[Expr]) -> Iterator[list[Expr]]:
    """Capitals that touch, of which only the last may have scripts; any other factor is alone."""
    run = [*factors[:1]]
    for before, factor in itertools.pairwise(factors):
        touches = before.kind == "letter" and before.end == factor.start
        if not (touches and _capital(before) and _capital(factor)):
            yield run
            run = []
        run.append(factor)
    yield run


def _names_a_figure(said: Said, atlas: Atlas) -> bool:
    formulas = (atlas.formulas[number].text for number in said.formulas)
    return not _FIGURES.isdisjoint(said.words) and any(map(_VERTICES.fullmatch, formulas))
