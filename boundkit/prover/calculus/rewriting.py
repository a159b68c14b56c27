"""Taking the calculus out of a claim, one subterm at a time."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Goal
from boundkit.kernel.rules import Step
from boundkit.kernel.work import MS, OutOfWork, work_left, work_limit
from boundkit.objects.binding import INFINITIES, is_explicit, is_finite
from boundkit.objects.calculus import certificate
from boundkit.objects.calculus.certificate import Calculation, rewritten, what_is_left
from boundkit.objects.calculus.derivatives import definition_of, is_bare
from boundkit.objects.calculus.limits import ORDERS
from boundkit.objects.calculus.setting import SLOPES, Rewrite, RewriteSite, conjuncts
from boundkit.objects.domains import EXTREMES
from boundkit.objects.naming import is_scalar
from boundkit.objects.nodes import Node, Sequent, Symbol, number, subterms
from boundkit.objects.sorts import BINDER_RULES, REAL, IllSorted
from boundkit.prover.calculus import extrema, limits, orders
from boundkit.prover.calculus.workplace import Proposal, Workplace
from boundkit.prover.engine import Prover
from boundkit.prover.schedule import strategies
from boundkit.prover.search import RECURSION_LIMIT

Path = tuple[int, ...]
Finder = Callable[[Workplace, Node], Iterator[Proposal]]
MAX_REWRITES = 60
SHARE = 0.5  # of the work that is left, for the goals of one proposal
CONDITIONS = 150 * MS  # at most, for a side condition that could be deferred
DETOURS = 2
LOCAL_RADIUS = 16


def _is_extremum(term: Node) -> bool:
    return term.op in EXTREMES and term.args[1].sort == REAL and not is_finite(term.args[2])


def is_analytic(term: Node) -> bool:
    """Whether no finite model can evaluate the operation, unless it is a reached extremum."""
    return term.op in ("limit", *ORDERS) or _is_extremum(term)


def _defined_symbols(sequent: Sequent) -> set[Symbol]:
    found = set()
    for fact in (f for h in sequent.hypotheses for f in conjuncts(h) if f.op == "forall"):
        while fact.op == "forall":
            fact = fact.args[0]
        if (
            fact.op == "="
            and fact.args[0].op == "symbol"
            and fact.args[0].symbol not in fact.args[1].free
        ):
            found.add(fact.args[0].symbol)
    return found


def needs_calculus(sequent: Sequent) -> bool:
    """Whether the claim has an order of growth, or a limit or an extremum of a formula."""
    defined = _defined_symbols(sequent)
    for term in filter(is_analytic, subterms(*sequent.conclusions, *sequent.hypotheses)):
        binder = term.args[0] if term.op == "limit" else term
        if term.op in ORDERS or term.free & defined or (binder.args and is_explicit(binder)):
            return True
    return False


def applies(sequent: Sequent) -> bool:
    """Whether the claim `needs_calculus`, or has a derivative of more than an unknown function."""
    if needs_calculus(sequent):
        return True
    defined = _defined_symbols(sequent)
    for term in subterms(*sequent.conclusions, *sequent.hypotheses):
        if term.op in SLOPES and term.args[0].op == "mapping":
            body, x, _ = term.args[0].args
            while body.op in SLOPES and body.args[1] is x and body.args[0].op == "mapping":
                body, x, _ = body.args[0].args
            plain = all(arg is x or x.symbol not in arg.free for arg in body.args)
            if body.op != "symbol" or body is x or not plain or body.symbol in defined:
                return True
    return False


def _places(
    term: Node, path: Path, *, moving: frozenset[Symbol] = frozenset()
) -> Iterator[tuple[Path, Node]]:
    """The subterms that a rule might rewrite, innermost first; but a derivative is taken whole."""
    inner = moving
    if term.op in ("limit", *ORDERS):
        inner = moving | {a.args[1].symbol for a in term.args if a.op == "mapping"}
    elif _is_extremum(term):
        inner = moving | {term.args[1].symbol}
    for place, arg in enumerate(term.args):
        if not (term.op in SLOPES and place == 0) and not (term.op in BINDER_RULES and place == 1):
            yield from _places(arg, (*path, place), moving=inner)
    is_call = term.op == "symbol" and bool(term.args) and bool(term.free & moving)
    if (
        is_call
        or term.op in SLOPES
        or is_analytic(term)
        or (is_scalar(term) and any(map(is_analytic, subterms(term))))
    ):
        yield path, term


class Rewriting:
    """A claim, the rewrites so far, and the prover that has settled their goals."""

    def __init__(self, sequent: Sequent, *, refuting: bool) -> None:
        self.sequent, self.refuting = sequent, refuting
        self.rewrites: list[Rewrite] = []
        self.goals: list[Goal] = []
        self.prover = Prover(strategies)
        self.prover.detours = DETOURS

    def steps(self) -> list[tuple[Goal, Step]]:
        return self.prover.proof(self.goals)

    def _given(self, path: Path) -> tuple[int, ...]:
        """The other hypotheses that share a symbol with this part, or with one that does."""
        hypotheses, count = self.sequent.hypotheses, len(self.sequent.conclusions)
        reached = (*self.sequent.conclusions, *hypotheses)[path[0]].free
        chosen: set[int] = set()
        while new := [k for k, h in enumerate(hypotheses) if k not in chosen and h.free & reached]:
            chosen.update(new)
            reached = reached.union(*(hypotheses[k].free for k in new))
        return tuple(sorted(chosen - {path[0] - count}))

    def attempt(self, rewrite: Rewrite, most: float = math.inf, share: float = SHARE) -> bool:
        try:
            sequent, goals, _ = rewritten(self.sequent, rewrite)
        except (Rejected, IllSorted):
            return False
        if not self.prover.attempt(partial(self.prover.all, goals), share, most):
            return False
        self.sequent = sequent
        self.rewrites.append(rewrite)
        self.goals += goals
        return True

    def _finders(self, term: Node) -> list[Finder]:
        if term.op in ORDERS:
            return [orders.failing if self.refuting else orders.holding]
        if term.op == "limit" or _is_extremum(term):
            return [limits.limits if term.op == "limit" else extrema.extrema]
        if term.op == "=" and term.args[0].op == "limit":
            return [limits.infinite_limits]
        return [extrema.brackets] if any(map(_is_extremum, subterms(term))) else []

    def _rewrite_at(self, path: Path, term: Node) -> bool:
        given = self._given(path)
        setting = RewriteSite(self.sequent, Rewrite("", path, given))
        if term.op == "symbol" or term.op in SLOPES:
            if (
                (definition_of(setting, term) is None)
                if term.op == "symbol"
                else is_bare(setting, term)
            ):
                return False
            rule = "unfold" if term.op == "symbol" else "differentiate"
            may_defer = rule == "differentiate" and not self.refuting
            return self.attempt(Rewrite(rule, path, given), CONDITIONS) or (
                may_defer and self.attempt(Rewrite(rule, path, given, defers=True))
            )
        for finder in self._finders(term):
            for rule, terms in finder(Workplace(self.prover, setting), term):
                if self.attempt(Rewrite(rule, path, given, terms)):
                    return True
        return False

    def _places(self) -> Iterator[tuple[Path, Node]]:
        for k, part in enumerate((*self.sequent.conclusions, *self.sequent.hypotheses)):
            yield from _places(part, (k,))

    def _localise(self) -> None:
        """A definition may hold only near a limit's point. It unfolds once the domain says so."""
        defined = _defined_symbols(self.sequent)
        for path, term in list(self._places()):
            if term.op in ("limit", *ORDERS) and term.free & defined:
                far = term.args[1 if term.op == "limit" else 2] in INFINITIES
                radius = number(LOCAL_RADIUS if far else Fraction(1, LOCAL_RADIUS))
                self.attempt(Rewrite("localise", path, (), {"radius": radius}))

    def run(self) -> None:
        """Rewrite whatever can be. In a refutation, derivatives are left to the model."""
        self._localise()
        tried: set[tuple[Path, Node]] = set()
        while len(self.rewrites) < MAX_REWRITES:
            if (place := next((p for p in self._places() if p not in tried), None)) is None:
                return
            tried.add(place)
            self.prover.attempt(partial(self._rewrite_safely, *place), 0.8)

    def _rewrite_safely(self, path: Path, term: Node) -> bool:
        try:
            return self._rewrite_at(path, term)
        except (IllSorted, ArithmeticError):
            return False

    def settle_conclusions(self, share: float) -> None:
        """Hand to the kernel each conclusion that it can read."""
        for link, conclusion in enumerate(self.sequent.conclusions):
            path: Path = (link,)
            while conclusion.op == "implies" or conclusion.op == "forall":
                place = 0 if conclusion.op == "forall" else 1
                path, conclusion = (*path, place), conclusion.args[place]
            if conclusion.args and not any(arg in INFINITIES for arg in conclusion.args):
                self.attempt(Rewrite("by_kernel", path, self._given(path)), share=share)


def prove(
    sequent: Sequent, work: float, rest: Callable[[Sequent, float], dict[str, Any] | None]
) -> Calculation | None:
    """Prove a claim with calculus in it. `rest` proves what is left of it, by the laws.

    The replay is not taken from `work`, but an enclosing `work_limit` is charged for everything.
    """
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    try:
        with work_limit(math.inf):
            with work_limit(work):
                rewriting = Rewriting(sequent, refuting=False)
                rewriting.run()
                if not rewriting.rewrites:
                    return None
                scalar = all(
                    t.sort.kind not in ("vector", "matrix") for t in subterms(*sequent.conclusions)
                )
                rewriting.settle_conclusions(0.8 if scalar else 0.1)
                left, proof = what_is_left(rewriting.sequent), None
                remaining = work_left()
            if left.conclusions and (proof := rest(left, remaining)) is None:
                return None
            written = certificate.write(sequent, rewriting.rewrites, rewriting.steps(), proof)
            found = certificate.replay(written)
            return found if isinstance(found, Calculation) else None
    except (OutOfWork, Rejected):
        return None
