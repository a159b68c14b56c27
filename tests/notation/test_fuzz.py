"""Whatever the text, the only error is InputError, and no character goes unread."""

import contextlib
import random
import re
from pathlib import Path

import pytest

from boundkit.errors import InputError
from boundkit.notation import parse, parse_conditions, parse_definition, parse_term
from boundkit.notation.lexer.spellings import PHRASES, SIGNS, UNSEEN, UPRIGHT

LINES = Path(__file__).with_name("read.txt").read_text("utf-8").split("\n")
TEXTS = [line.split("   ")[0].replace("⏎", "\n") for line in LINES if "   " in line]
WORDS = [
    *SIGNS,
    *(" ".join(words) for words in PHRASES),
    *(f"\\{c}" for c in sorted({*UNSEEN, *UPRIGHT})),
]
WORDS += [
    "x",
    "1",
    "0.5",
    "e",
    "d",
    "log",
    "sum",
    "ForAll[",
    "²",
    "₁",
    "½",
    "$",
    "\\",
    "\0",
    "\ud800",
]
DEFINITIONS = {"f": parse_definition("f(x, y) = x + y*z"), "c": parse_definition("c = 2")}


def mutated(rng):
    parts = re.findall(r"\\[A-Za-z]+|[A-Za-z]+|.", rng.choice(TEXTS), re.DOTALL)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(parts) + 1)
        inserted = rng.choice(
            [[], [f" {rng.choice(WORDS)} "], [rng.choice(WORDS)], rng.sample(parts, bool(parts))]
        )
        parts[start : start + rng.choice([0, 1, 1, 2, 30])] = inserted
    return "".join(parts)


@pytest.mark.parametrize("seed", range(5))
def test_only_input_errors_escape(seed):
    rng = random.Random(seed)
    for _ in range(400):
        text = mutated(rng)
        for read in (parse_term, parse_conditions, parse_definition):
            with contextlib.suppress(InputError):
                read(text, definitions=DEFINITIONS)
        try:
            claim = parse(text, definitions=rng.choice([None, DEFINITIONS]), constant="C")
        except InputError as error:
            assert str(error).replace("\n", "").replace("\u200b", "").strip()
        else:
            assert parse(str(claim)).variables == claim.variables, text


def test_a_number_put_anywhere_is_read_or_refused():
    rng = random.Random(0)
    commands = r"label|tag|begin|underbrace|boxed|operatorname|overset\{\\text"
    asides = re.compile(rf"\\({commands})|%|∞|infty|inf")
    for text in (text for text in TEXTS if not asides.search(text)):
        for gap in rng.choices([m.start() for m in re.finditer(" |$", text)], k=3):
            with contextlib.suppress(InputError):
                assert "73" in str(parse(f"{text[:gap]} 73 {text[gap:]}")), (text, gap)
