"""Set the two halves of `objects` against each other: nothing that is proved may be refuted.

    python benchmarks/object_claims.py [--claims 5000] [--seed 0]

Claims come in three kinds, in turn: a law at random arguments, a random term against its normal
form, and one of those with a small edit. The first two are what trusted code asserts outright, so
they count as proved. An edited claim is proved only if the search finds a certificate. Each claim
then goes to the search for finite models. Exits 1 if any is both proved and refuted.
"""

from __future__ import annotations

import argparse
import math
import random
import sys
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from boundkit.kernel.errors import Rejected
from boundkit.kernel.work import MS, work_limit
from boundkit.objects import sorts
from boundkit.objects.binding import is_random
from boundkit.objects.domains import conditions
from boundkit.objects.laws import LAWS
from boundkit.objects.nodes import (
    OO,
    Node,
    Sequent,
    Symbol,
    identity,
    node,
    number,
    rebuilt,
    subterms,
    variable,
)
from boundkit.objects.normal import algebra_for
from boundkit.objects.sorts import BINDER_RULES, POINT, REAL, TRUTH, IllSorted, Sort
from boundkit.prover.counter_models import refute
from boundkit.prover.objects import prove_sequent

PROVING, REFUTING = 40 * MS, 25 * MS
MAX_SIZE, REPORT_EVERY = 150, 250
D, N = variable("d"), variable("n")
VECTOR, MATRIX = sorts.vector(D), sorts.matrix(D, D)
LETTERS = {REAL: "abc", VECTOR: "uvw", MATRIX: "ABM"}
RANDOM_LETTERS = {REAL: "XY", VECTOR: "Z", MATRIX: "R"}
SEQUENCES = {REAL: "fg", VECTOR: "x", MATRIX: "S"}
# The operations that give each sort, with the sorts that they take.
SHAPES = {
    REAL: [
        *((op, REAL, REAL) for op in ("add", "sub", "mul", "mul", "div", "max", "min")),
        *((op, REAL) for op in ("neg", "abs", "sqrt", "exp", "log", "variance")),
        *((op, MATRIX) for op in ("trace", "norm", "frobenius", "det")),
        *[("inner", VECTOR, VECTOR), ("norm", VECTOR), ("covariance", REAL, REAL)],
        *[("probability", TRUTH), ("indicator", TRUTH), ("probability_given", TRUTH, TRUTH)],
    ],
    VECTOR: [
        *[("add", VECTOR, VECTOR), ("sub", VECTOR, VECTOR), ("mul", REAL, VECTOR)],
        *[("mul", MATRIX, VECTOR), ("div", VECTOR, REAL)],
    ],
    MATRIX: [
        *((op, MATRIX, MATRIX) for op in ("add", "sub", "mul", "mul")),
        *[("transpose", MATRIX), ("inverse", MATRIX), ("outer", VECTOR, VECTOR)],
        ("mul", REAL, MATRIX),
    ],
    TRUTH: [
        *((op, REAL, REAL) for op in ("<", "<=", "<=", ">", "=", "!=")),
        *[("and", TRUTH, TRUTH), ("or", TRUTH, TRUTH), ("not", TRUTH), ("implies", TRUTH, TRUTH)],
    ],
}
EXPONENTS = (2, 2, 2, 3, -1, -2, Fraction(1, 2), Fraction(3, 2), Fraction(-1, 2))
NEIGHBOURS = (
    ("<", "<=", ">=", "="),
    ("add", "sub"),
    ("min", "max"),
    ("maximum", "minimum", "sum"),
    ("norm", "frobenius", "trace"),
    ("and", "or"),
    ("forall", "exists"),
    ("convex", "concave"),
    ("lambda_min", "lambda_max"),
    ("expectation", "variance", "abs"),
)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def leaf(self, sort: Sort, indices: tuple[Node, ...], chance: bool) -> Node:
        pick, roll = self.random.choice, self.random.random()
        if sort == TRUTH:
            return node(pick(["<", "<=", "="]), *(self.leaf(REAL, indices, chance) for _ in "lr"))
        if indices and roll < 0.5:
            varies = chance and self.random.random() < 0.4
            name = "W" + SEQUENCES[sort][0] if varies else pick(SEQUENCES[sort])
            return Symbol(name, sort, (REAL,), varies)(
                pick(indices) + 1 if roll < 0.1 else pick(indices)
            )
        if sort == REAL and roll > 0.8:
            return pick([*map(number, (0, 1, 2, -1, Fraction(1, 2))), *indices])
        if sort == MATRIX and roll > 0.85:
            return identity(D)
        if chance and self.random.random() < 0.6:
            return variable(pick(RANDOM_LETTERS[sort]), sort, random=True)
        return variable(pick(LETTERS[sort]), sort)

    def term(
        self, sort: Sort, depth: int, indices: tuple[Node, ...] = (), chance: bool = False
    ) -> Node:
        pick, roll = self.random.choice, self.random.random()
        if depth <= 0 or roll < 0.1:
            return self.leaf(sort, indices, chance)
        if roll < 0.22:
            index = variable(pick("ij"))
            ends = pick(
                [(1, N), (1, N), (0, N - 2), (1, 2), *((1, k) for k in indices if k is not index)]
            )
            body = self.term(sort, depth - 1, (*indices, index), chance)
            ops = {TRUTH: ["forall", "exists"], REAL: ["sum", "sum", "sum", "maximum", "product"]}
            return node(pick(ops.get(sort, ["sum"])), body, index, node("range", *ends))
        if roll < 0.33 and sort != TRUTH:
            inside = self.term(sort, depth - 1, indices, True)
            if roll < 0.29:
                return node("expectation", inside)
            given = pick(
                [variable("G", POINT, random=True), self.leaf(pick([REAL, TRUTH]), indices, True)]
            )
            return node("expectation_given", inside, given)
        if roll < 0.42 and sort == REAL:
            return self.term(REAL, depth - 1, indices, chance) ** pick(EXPONENTS)
        if roll < 0.46 and sort == REAL:
            vector = self.term(VECTOR, depth - 1, indices, chance)
            return pick([node("p_norm", vector, pick([1, OO])), node("entry", vector, 1)])
        op, *arguments = pick(SHAPES[sort])
        chance |= op in ("variance", "covariance", "probability", "probability_given")
        return node(op, *(self.term(each, depth - 1, indices, chance) for each in arguments))

    def varied(
        self, term: Node, bound: tuple[Node, ...], chance: bool, done: dict[Node, Node]
    ) -> Node:
        """A law's typical argument, with random terms for some of its unknowns."""
        if term.op == "symbol" and term.sort in LETTERS and term not in (*bound, D, N):
            indices = tuple(arg for arg in term.args if arg in bound and arg.sort == REAL)
            if len(indices) == len(term.args):
                if term not in done:
                    replaced = self.random.random() < 0.5
                    varies = chance or term.symbol.random
                    done[term] = (
                        self.term(term.sort, self.random.randrange(3), indices, varies)
                        if replaced
                        else term
                    )
                return done[term]
        if term.op in BINDER_RULES:
            body, index, domain = term.args
            return node(term.op, self.varied(body, (*bound, index), chance, done), index, domain)
        return rebuilt(term, tuple(self.varied(arg, bound, chance, done) for arg in term.args))

    def law_instance(self) -> Sequent:
        law, done = LAWS[self.random.choice(sorted(LAWS))], dict[Node, Node]()
        chance = self.random.random() < 0.3
        typical = self.random.choice(law.arguments)
        guards, shown = law.statement(*(self.varied(arg, (), chance, done) for arg in typical))
        conclusion = self.random.choice(shown)
        return _claim(conclusion, [*guards, *conditions(conclusion)])

    def normal_form(self) -> Sequent:
        pick = self.random.choice
        sort, chance = pick([REAL, REAL, REAL, VECTOR, MATRIX, TRUTH]), self.random.random() < 0.2
        term = self.term(sort, pick([2, 3, 3]), (), chance)
        parts = [t for t in subterms(term) if t.sort == REAL and t.free and t.free <= term.free]
        given = tuple(
            node(pick([">", ">=", "<", "="]), pick(parts), 0)
            for _ in range(pick([0, 0, 1, 2]) if parts else 0)
        )
        algebra = algebra_for(given)
        with algebra.noting() as needs:
            normal = algebra.normal(term)
        if normal is term:
            raise Rejected("there is nothing to test")
        return _claim(node("=", term, normal), [*conditions(term), *needs])

    def edited(self) -> Sequent:
        claim = self.law_instance() if self.random.random() < 0.5 else self.normal_form()
        hypotheses, conclusion = list(claim.hypotheses), claim.conclusions[0]
        if hypotheses and self.random.random() < 0.3:
            del hypotheses[self.random.randrange(len(hypotheses))]
        else:
            conclusion = self._edit(conclusion)
        return Sequent((conclusion,), tuple(hypotheses))

    def _edit(self, term: Node) -> Node:
        places = [k for k in range(len(term.args)) if term.op not in BINDER_RULES or k == 0]
        if places and self.random.random() < 0.7:
            k = self.random.choice(places)
            return rebuilt(term, (*term.args[:k], self._edit(term.args[k]), *term.args[k + 1 :]))
        for family in NEIGHBOURS:
            if term.op in family:
                return node(self.random.choice([op for op in family if op != term.op]), *term.args)
        return self.random.choice([2 * term, -term, term / 2])


def _claim(conclusion: Node, guards: list[Node]) -> Sequent:
    """The guards hold at the same outcome as the conclusion, which is more than almost surely."""
    local = [g for g in guards if is_random(g)]
    if local:
        conclusion = node("implies", node("and", *guards), conclusion)
    counting = [node("integer", N), node(">=", N, 1)] if N.symbol in conclusion.free else []
    return Sequent((conclusion,), (*counting, *(g for g in guards if g not in local)))


def claims(count: int, seed: int) -> Iterator[tuple[str, Sequent]]:
    """So many distinct claims, each with its kind."""
    generator, seen = Generator(seed), set[Sequent]()
    kinds = [generator.law_instance, generator.normal_form, generator.edited]
    while len(seen) < count:
        make = kinds[len(seen) % len(kinds)]
        try:
            claim = make()
        except (Rejected, IllSorted):
            continue
        if claim not in seen and claim.conclusions[0].size <= MAX_SIZE:
            seen.add(claim)
            yield make.__name__, claim


def verdicts(count: int, seed: int) -> Iterator[tuple[str, str]]:
    """For each claim, its kind and its verdict. One that has both verdicts is printed."""
    for kind, claim in claims(count, seed):
        with work_limit(math.inf):
            proved = kind != "edited" or prove_sequent(claim, PROVING) is not None
            refutation = refute(claim, REFUTING)
        if proved and refutation:
            print(f"{kind}: {claim}\n  {refutation}", flush=True)
            yield kind, "both"
        else:
            yield kind, "refuted" if refutation else "proved" if proved else "unknown"


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("--claims", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tally = Counter[tuple[str, str]]()
    for done, outcome in enumerate(verdicts(options.claims, options.seed), 1):
        tally[outcome] += 1
        clashes = sum(n for (_, verdict), n in tally.items() if verdict == "both")
        if done % REPORT_EVERY == 0 or done == options.claims:
            print(f"{clashes} of {done} were both proved and refuted", flush=True)
    for (kind, verdict), number_of in sorted(tally.items()):
        print(f"{kind:13} {verdict:8} {number_of}")
    return 1 if any(verdict == "both" for _, verdict in tally) else 0


if __name__ == "__main__":
    sys.exit(main())
