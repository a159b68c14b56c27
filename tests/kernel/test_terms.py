import pickle
from fractions import Fraction
from random import Random

import pytest
from fuzzing import oracle, terms

from boundkit.kernel.claims import Chain
from boundkit.kernel.terms import ARITY, app, num, substitute, var
from boundkit.notation import parse_term

x, y, k = map(var, "xyk")


def test_equal_trees_are_one_object_and_nothing_is_simplified():
    assert x / x is var("x") / var("x") is pickle.loads(pickle.dumps(x / x))
    assert str(x / x + 0) == "x/x + 0"


@pytest.mark.parametrize(
    "build",
    [
        lambda: num(0.1),
        lambda: var("e"),
        lambda: var("x + 1"),
        lambda: app("sin", x, y),
        lambda: app("sum", x, 1, 0, 1),
        lambda: Chain((x, y), ("=>",)),
        lambda: Chain((x,), ()),
    ],
)
def test_a_malformed_node_cannot_be_built(build):
    with pytest.raises((TypeError, ValueError)):
        build()


@pytest.mark.parametrize(
    ("before", "values", "after"),
    [
        ("x - y", {"x": y, "y": x}, "y - x"),
        ("sum(k, k, 1, k)", {"k": y}, "sum(k, k, 1, y)"),
        ("sum(x*k, k, 1, x)", {"x": k}, "sum(k*k_1, k_1, 1, k)"),
        ("sum(x*k*k_1, k, 1, 2)", {"x": k}, "sum(k*k_2*k_1, k_2, 1, 2)"),
        (
            "sum(sum(x + k, k_1, 1, k), k, 1, 2)",
            {"x": k},
            "sum(sum(k + k_1, k_1_1, 1, k_1), k_1, 1, 2)",
        ),
    ],
)
def test_substitution_is_simultaneous_and_captures_nothing(before, values, after):
    assert str(substitute(parse_term(before), values)) == after


def test_the_order_of_terms_is_the_same_on_every_platform():
    assert (x + Fraction(1, 3)).key == 12551475859342902
    assert num(-1).key != num(-2).key


def outcome(term, at):
    try:
        return float(oracle.value(term, at))
    except (oracle.Undefined, oracle.Unsure) as error:
        return type(error)


def test_a_printed_term_reads_back_with_the_same_meaning():
    rng = Random(0)
    leaves = [x, y, num(Fraction(-2, 3)), num(Fraction(3, 10**9)), num(10**12), num(-2)]
    for _ in range(600):
        term, at = terms.term(rng, 3, leaves, binders=0), terms.point(rng)
        assert outcome(parse_term(str(term)), at) == outcome(term, at), term


def test_every_argument_of_a_function_is_free_and_can_be_replaced(monkeypatch):
    monkeypatch.setitem(ARITY, "ternary", 3)
    term = app("ternary", *map(var, "abc"))
    assert term.free == {"a", "b", "c"}
    assert substitute(term, {"b": num(1)}) is app("ternary", var("a"), 1, var("c"))
