"""Valid certificates, damaged. Replay must reject the result, unless what it then says is true."""

from __future__ import annotations

import json
from contextlib import suppress
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from boundkit.kernel.certificate import Statement, conditions_of, replay
from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import KINDS, defined, links
from boundkit.kernel.rules import RULES
from boundkit.kernel.terms import ARITY
from boundkit.kernel.work import SECOND, OutOfWork, work_limit
from fuzzing import Unsound, terms
from fuzzing.oracle import Unsure, holds, value

FIXTURES = Path(__file__).parents[2] / "tests" / "kernel" / "certificates"
JUNK = [None, True, -1, 0, 1, 2**70, 1.5, float("nan"), "", "x", "1/0", [], [[]], [0], {}, {"x": 0}]
WORDS = [*KINDS, "<", "<=", *RULES, "proved", "refuted", "undefined", "vacuous", "range", "face"]
AXIS = [*terms.GRID[::2], *terms.ODD_ONES, Fraction(1, 1000), Fraction(1, 2), Fraction(-9, 10)]


def _places(data: Any) -> list[tuple[Any, Any]]:
    """Every (container, key) in JSON data."""
    keys = list(data) if type(data) is dict else range(len(data)) if type(data) is list else ()
    return [place for key in keys for place in [(data, key), *_places(data[key])]]


def alter_a_term(rng: Random, certificate: Any) -> None:
    """Every step that uses the row changes with it: this is the proof of a neighbour."""
    row = rng.choice(certificate["terms"])
    if row[0] == "num":
        row[1] = str(
            Fraction(row[1]) + rng.choice([1, -1]) * Fraction(10) ** rng.choice([0, -1, -25])
        )
    elif row[0] != "var":
        row[0] = rng.choice([op for op, arity in ARITY.items() if arity == len(row) - 1])


def alter_the_claim(rng: Random, certificate: Any) -> None:
    relation, conditions, integers = certificate["claim"]
    signs = rng.choice([relation, *conditions])[1]
    if (roll := rng.random()) < 0.6:
        signs[rng.randrange(len(signs))] = rng.choice(["<", "<=", ">", ">=", "=", "!="])
    else:
        (integers if integers and roll < 0.8 else conditions).clear()


def alter_a_sign(rng: Random, certificate: Any) -> None:
    """Weak signs become strict, or strict ones weak, in most places at once."""
    swap = rng.choice([{">=": ">", "<=": "<"}, {">": ">=", "<": "<="}])
    for holder, key in _places(certificate):
        if isinstance(holder[key], str) and rng.random() < 0.8:
            holder[key] = swap.get(holder[key], holder[key])


def disorder_the_steps(rng: Random, certificate: Any) -> None:
    steps = certificate["steps"]
    if steps and rng.random() < 0.7:
        step = steps.pop(rng.randrange(len(steps)))
        circular = {"goal": step["goal"], "rule": "have", "with": {"props": [step["goal"][1]]}}
        steps[rng.randint(0, len(steps)) : 0] = rng.choice([[], [step, step], [circular]])
    else:
        rng.shuffle(steps)


def alter_a_value(rng: Random, certificate: Any) -> None:
    holder, key = rng.choice(_places(certificate[rng.choice(["steps", "claim"])]) or [([0], 0)])
    similar = {int: range(len(certificate["terms"])), str: WORDS, bool: [True, False]}
    holder[key] = rng.choice(similar.get(type(holder[key]), [[]]))


def break_the_data(rng: Random, certificate: Any) -> None:
    holder, key = rng.choice(rng.choice([_places(certificate), [(certificate, "verdict")]]))
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = rng.choice(rng.choice([JUNK, JUNK, WORDS]))


def _contradiction(statement: Statement) -> object:
    """A point that shows the verdict wrong, or None."""
    claim, verdict = statement.claim, statement.verdict
    points = [
        dict(zip(claim.variables, p, strict=True))
        for p in product(AXIS, repeat=len(claim.variables))
    ]
    if verdict in ("refuted", "undefined"):
        points = [{name: value(x, {}) for name, x in statement.witness.items()}]
    for at in points:
        with suppress(Unsure):
            found = "vacuous"
            if all(holds(p, at) for p in conditions_of(claim)):
                found = "proved" if all(holds(p, at) for p in links(claim.relation)) else "refuted"
                if not all(holds(defined(side), at) for side in claim.relation.terms):
                    found = "undefined"
            if found != verdict and (found, verdict) != ("vacuous", "proved"):
                return at
    return None


def certificates(rng: Random) -> int:
    """Replay of a damaged certificate ends in Rejected, OutOfWork or a verdict that is right."""
    certificate = json.loads(rng.choice(sorted(FIXTURES.glob("*.json"))).read_text())
    rng.choice([alter_a_term, alter_a_term, alter_the_claim, alter_a_sign])(rng, certificate)
    if rng.random() < 0.6:
        rng.choice([disorder_the_steps, alter_a_value, break_the_data])(rng, certificate)
    with suppress(Rejected, OutOfWork), work_limit(2 * SECOND):
        statement = replay(certificate).statement
        if (at := _contradiction(statement)) is not None:
            raise Unsound(f"{statement.claim} is not {statement.verdict}: see {at}")
    return 1
