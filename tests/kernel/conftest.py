"""Goals and steps written as text, in the way that the kernel prints them."""

import re
from collections.abc import Container
from contextlib import suppress
from types import SimpleNamespace
from typing import get_args, get_origin, get_type_hints

import pytest

from boundkit.kernel.certificate import Statement, replay, write
from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Goal, Prop, Tends, links
from boundkit.kernel.rules import RULES, Step, apply
from boundkit.kernel.terms import MINUS_OO, OO, Term, num, var
from boundkit.notation import parse, parse_term


def term(text):
    """As in the notation, but `oo` may stand alone, and -1 is a number."""
    if text in ("oo", "-oo"):
        return OO if text == "oo" else MINUS_OO
    return num(int(text)) if re.fullmatch(r"-?\d+", text) else parse_term(text)


def props(text):
    if match := re.fullmatch(r"(.*) is (defined|an integer)", text):
        return [Prop(match[2].split()[-1], term(match[1]))]
    if match := re.fullmatch(r"(\w+) integer", text):
        return [Prop("integer", var(match[1]))]
    if match := re.fullmatch(r"(.*) tends to (.*) as (.*) tends to (.*)", text):
        return [Tends(*map(term, match.group(1, 3, 4, 2)))]
    return links(parse(text).relation)


def _items(text):
    depth, item = 0, ""
    for character in text + ",":
        depth += (character == "(") - (character == ")")
        if character == "," and not depth:
            yield item.strip()
            item = ""
        else:
            item += character


def goal(text):
    conclusion, _, given = text.partition(" for ")
    conditions = [prop for item in _items(given) if item for prop in props(item)]
    return Goal(frozenset(conditions), *props(conclusion))


def _typed(kind, data):
    readers = {Term: term, Prop: lambda text: props(text)[0], Goal: goal}
    origin, parts = get_origin(kind), get_args(kind)
    if kind in readers or data is None:
        return data and readers[kind](data)
    if type(None) in parts:
        return _typed(parts[0], data)
    if origin is dict:
        return {name: term(text) for name, text in data.items()}
    if origin in (tuple, Container):
        kinds = parts[:1] * len(data) if origin is Container or ... in parts else parts
        return tuple(map(_typed, kinds, data))
    return data


DEFAULTS = {
    **{"signs": (), "instances": (), "integers": False, "bits": 64, "k": "j", "up": True},
    **{"x": "x", "from_low": True, "limit": None, "reach": True, "strict": False},
    **{"variables": (), "facts": (), "lines": (), "laws": False, "coordinates": (), "free": ()},
    **{"lower": None, "upper": None, "mirror": False, "sign": 1},
}


def step(rule, arguments):
    kinds = {k: v for k, v in get_type_hints(RULES[rule]).items() if k not in ("goal", "return")}
    return Step(rule, {k: _typed(kind, (DEFAULTS | arguments)[k]) for k, kind in kinds.items()})


def subgoals(text, rule, arguments):
    return apply(goal(text), step(rule, arguments))


def complete(script, skip=(), also=()):
    """Steps for a script of (goal, rule, arguments). The search proves what they leave, and `also`.

    A subgoal whose conclusion is in `skip` is left out, and so are those of a step that is refused.
    """
    from boundkit.prover.engine import Prover
    from boundkit.prover.schedule import strategies

    prover = Prover(strategies)

    def prove(wanted):
        if not prover.knows(wanted) and str(wanted.conclusion) not in skip:
            ways = [lambda: prover.prove(wanted), lambda: prover.by(wanted, "continuous")]
            assert any(prover.attempt(way) for way in ways), f"open: {wanted}"

    for text, rule, arguments in script:
        with suppress(Rejected):
            for wanted in subgoals(text, rule, arguments):
                prove(wanted)
        prover.record(goal(text), step(rule, arguments), [])
    for wanted in also:
        prove(wanted)
    return [(proved, how) for proved, (how, _) in prover.steps.items()]


def check(steps):
    """Replay steps on the way to an idle claim."""
    return replay(write(Statement(parse("1 > 0"), "proved", {}), steps))


@pytest.fixture(scope="session")
def kit():
    return SimpleNamespace(
        term=term, goal=goal, step=step, subgoals=subgoals, complete=complete, check=check
    )
