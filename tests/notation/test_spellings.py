"""Claims as people type them: each is read as it was meant, or refused with the reason."""

from pathlib import Path

import pytest

from boundkit.errors import InputError
from boundkit.notation import parse

LINES = Path(__file__).with_name("read.txt").read_text("utf-8").split("\n")


def rows(verb):
    parts = (line.replace("⏎", "\n").split(f"   {verb}   ") for line in LINES)
    return [tuple(part) for part in parts if len(part) == 2]


def content(claim):
    return claim.relation, set(claim.conditions), set(claim.integers)


def test_every_line_is_a_case():
    cases = [line for line in LINES if line and not line.startswith("#")]
    assert len(cases) == len(rows("MEANS")) + len(rows("REFUSED"))


@pytest.mark.parametrize(("typed", "means"), rows("MEANS"))
def test_is_read_as_meant(typed, means):
    assert content(parse(typed)) == content(parse(means))


@pytest.mark.parametrize(("typed", "words"), rows("REFUSED"))
def test_is_refused_with_a_caret(typed, words):
    with pytest.raises(InputError) as caught:
        parse(typed)
    assert words in caught.value.cause
    assert "^" in caught.value.excerpt.splitlines()[1]


@pytest.mark.parametrize("text", ["\frac{x}{2} \\le x", "x \neq 0", "\theta > 0", "\alpha > \beta"])
def test_eaten_backslash_is_named(text):
    with pytest.raises(InputError, match="raw string"):
        parse(text)
