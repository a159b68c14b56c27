"""Capitals side by side that are one name, as in MSE and in the side AB of a triangle."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterator, Sequence

from boundkit.notation.expr import Expr, rewritten, scripts, spanning, walk
from boundkit.notation.tree.factors import product_of
from boundkit.paper.passages import Atlas, Event, Said

_FIGURES = frozenset(["triangle", "triangles", "quadrilateral", "parallelogram", "tetrahedron"])
_VERTICES = re.compile(r"(?:\\triangle\s*)?[A-Z]{3,4}")
_CAUSE = "these capitals may be one name"
_LEAST_UNSEEN = 2  # letters of a name that the paper never has apart


def join_acronyms(stream: Sequence[Event], atlas: Atlas, users_letters: Collection[str]) -> None:
    """Each becomes an unknown quantity. The factors of a product also occur apart."""
    spoken = [event for event in stream if isinstance(event, Said)]
    clauses = [clause for said in spoken for clause in said.sentence.clauses]
    apart: set[str] = set()
    for clause in (c for c in clauses if any(map(str.isupper, c.expr.letters - apart))):
        nodes = list(walk(clause.expr))
        runs = (run for expr in nodes if expr.kind == "factors" for run in _runs(expr.args))
        joined = {id(scripts(factor)[0]) for run in runs if run[1:] for factor in run}
        apart.update(e.text for e in nodes if e.kind == "letter" and id(e) not in joined)
    if any(_names_a_figure(said, atlas) for said in spoken):
        apart.clear()
    apart.update(stem.rstrip("_") for stem in users_letters)

    def named(expr: Expr) -> Expr | None:
        if expr.kind != "factors":
            return None
        factors: list[Expr] = []
        for run in _runs([rewritten(factor, named) for factor in expr.args]):
            unseen = {_capital(factor) for factor in run} - apart
            is_name = len(run) > 1 and len(unseen) >= _LEAST_UNSEEN and not _averages(run)
            factors += [spanning("ambiguous", _CAUSE, run)] if is_name else run
        return product_of(factors)

    for clause in clauses:
        if sum(name.isupper() and name not in apart for name in clause.expr.letters) > 1:
            clause.expr = rewritten(clause.expr, named)


def _capital(factor: Expr) -> str:
    base = scripts(factor)[0]
    return base.text if base.kind == "letter" and base.text.isupper() else ""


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


def _averages(run: Sequence[Expr]) -> bool:
    """As EXY does."""
    return run[0].text == "E" and _capital(run[1]) in ("X", "Y", "Z")


def _names_a_figure(said: Said, atlas: Atlas) -> bool:
    formulas = (atlas.formulas[number].text for number in said.formulas)
    return not _FIGURES.isdisjoint(said.words) and any(map(_VERTICES.fullmatch, formulas))
