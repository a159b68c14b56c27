"""Sentences about objects: each is read as it was meant, or refused with the reason."""

import contextlib
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

import boundkit
from boundkit.errors import InputError
from boundkit.notation import parse, parse_sequent
from boundkit.objects.binding import renamed
from boundkit.objects.lemmas import as_sequent
from boundkit.objects.nodes import OO, node, subterms

HERE = Path(__file__).parent


def rows(name, verb):
    lines = (HERE / name).read_text("utf-8").split("\n")
    parts = (line.replace("⏎", "\n").split(f"   {verb}   ") for line in lines)
    return [tuple(part) for part in parts if len(part) == 2]


@pytest.mark.parametrize(("typed", "means"), rows("sentences.txt", "MEANS"))
def test_is_read_as_meant_and_reads_back(typed, means):
    claim = boundkit.parse(typed)
    assert str(claim) == means
    assert parse_sequent(means) == claim


@pytest.mark.parametrize(("typed", "words"), rows("sentences.txt", "REFUSED"))
def test_is_refused(typed, words):
    with pytest.raises(InputError) as caught:
        boundkit.parse(typed)
    assert words in caught.value.cause


def test_conditions_share_the_claims_letters():
    claim = boundkit.parse(r"$AB = BA$", r"$A, B \in \mathbb{R}^{n \times n}$", "n >= 2")
    assert str(claim) == "A*B = B*A for A, B: matrix(n, n), n >= 2"


def test_no_ambiguity_is_settled_by_the_other_reader():
    read = {}
    for typed, _ in rows("read.txt", "REFUSED"):
        with contextlib.suppress(InputError):
            read[typed] = str(boundkit.parse(typed))
    assert list(read.values()) == [
        "x^2 > 1 for x > 1 or x < -1",
        "Var(X) <= 1 for X: random real",
        "E(X) <= 1 for X: random real",
        "norm(x) >= 0 for x: vector",
        "sum(i, i, 1, n) <= n^2 for n integer, n >= 1",
        "sum(x(i), i, 1, n) <= n for x: sequence, n integer, n >= 1",
        "sum(i for i in range_of_i) >= 0 for range_of_i: set(real)",
        "max(x for x) <= 1",
    ]


def value(term):
    """A fingerprint that is the same for terms that arithmetic alone shows equal."""
    if term.op == "number":
        return term.value
    if term.op == "pow" and term.args[0].op == "e":
        return Fraction(random.Random(f"exp {[value(term.args[1])]}").randrange(1, 10**9))
    if term.op == "everything":  # an integral over the reals
        return value(node("between", -OO, OO))
    args = [value(arg) for arg in term.args]
    arithmetic = {"neg": "__neg__", "add": "__add__", "sub": "__sub__", "mul": "__mul__"}
    if term.op in arithmetic or (term.op == "div" and args[1]):
        return getattr(args[0], arithmetic.get(term.op, "__truediv__"))(*args[1:])
    name = re.sub(r"_", "", term.symbol.name) if term.op == "symbol" else term.op
    return Fraction(random.Random(f"{name} {args}").randrange(1, 10**9))


def test_both_readers_give_a_scalar_claim_one_meaning():
    compared = 0
    for typed, _ in rows("read.txt", "MEANS"):
        try:
            other = parse_sequent(typed)
        except InputError:
            continue
        parts = list(subterms(*other.conclusions))
        # A member of a sequence is one name to the first reader, and a condition no guard.
        if not any(
            t.op in ("such_that", "implies") or (t.op == "symbol" and t.args) for t in parts
        ):
            compared += 1
            claim = as_sequent(parse(typed))
            assert (other.free, fingerprints(other)) == (claim.free, fingerprints(claim)), typed
    assert compared > 100


def fingerprints(sequent):
    return [value(renamed(link)) for link in sequent.conclusions]


@pytest.mark.parametrize("seed", range(2))
def test_only_input_errors_escape(seed):
    rng = random.Random(seed)
    texts = [text for row in rows("sentences.txt", "MEANS") for text in row]
    for _ in range(300):
        parts, other = (re.findall(r"\\?[A-Za-z]+|.", rng.choice(texts)) for _ in range(2))
        for _ in range(rng.randint(1, 2)):
            start = rng.randrange(len(parts) + 1)
            parts[start : start + rng.choice([0, 1, 3])] = rng.sample(other, rng.choice([0, 1]))
        with contextlib.suppress(InputError):
            claim = parse_sequent("".join(parts))
            assert parse_sequent(str(claim)) == claim, "".join(parts)
