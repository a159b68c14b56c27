"""Formulas as papers print them: nothing is dropped, and nothing gets a meaning that it lacks."""

import contextlib
import pickle
import random
import re
from pathlib import Path

import pytest

from boundkit.errors import InputError
from boundkit.notation import parse_conditions, parse_term
from boundkit.notation.expr import Expr, name_of, walk
from boundkit.notation.lexer.spellings import SIGNS
from boundkit.notation.meaning.reading import Reading
from boundkit.notation.meaning.vocabulary import Vocabulary
from boundkit.notation.quantities import as_tree, named_parts
from boundkit.notation.tree.functions_in_use import Uses
from boundkit.notation.tree.operators import applied
from boundkit.notation.tree.rows import read_formula

LINES = Path(__file__).with_name("printed.txt").read_text("utf-8").split("\n")
CASES = [tuple(line.split("   IS   ")) for line in LINES if line and not line.startswith("#")]
INFIX = {"add": " + ", "sub": " - ", "mul": "·", "div": "/", "dot": "*", "cross": "×"}


def read(text):
    items, uses = read_formula(text), Uses()
    uses.note(item for item in items if isinstance(item, Expr))
    return [i if isinstance(i, str) else applied(i, uses.is_function) for i in items]


def drawn(tree):
    if isinstance(tree, str):
        return f'"{tree}"'
    kind, parts = tree.kind, [drawn(arg) for arg in tree.args]
    if kind in ("unread", "ambiguous", "indefinite"):
        return "?"
    if name_of(tree) or not parts:
        return name_of(tree) or tree.text
    if kind == "operation":
        return f"-{parts[0]}" if tree.text == "neg" else INFIX[tree.text].join(parts)
    if kind == "script":
        return parts[0] + "".join(f"{s}{{{p}}}" for s, p in zip("_^", parts[1:], strict=True) if p)
    if kind == "bracket":
        return parts[0] if tree.text == "reach" else tree.text.replace(" ", parts[0])
    if kind == "call":
        return (
            "{}@{}".format(*parts) if tree.args[1].kind == "bracket" else "{}@«{}»".format(*parts)
        )
    if kind == "big":
        return f"{parts[0]}«{' d'.join(parts[1:])}»"
    if kind in ("chain", "listing", "loose"):
        return " ".join(parts).strip()
    return f"{tree.text or kind}({', '.join(filter(None, parts))})"


@pytest.mark.parametrize(("text", "tree"), CASES)
def test_tree(text, tree):
    assert " ▮ ".join(map(drawn, read(text))) == tree


def test_each_part_has_its_own_text():
    text = r"\|x - y\|^2_1 \le \frac{a}{b} + f(t)"
    spans = {text[part.start : part.end] for part in walk(read(text)[0])}
    assert {r"\|x - y\|", r"\|x - y\|^2_1", "x - y", r"\le", r"\frac{a}{b}", "f(t)"} <= spans


def test_trees_are_equal_wherever_they_stand():
    (left, _, right), (other, _, _) = (
        read(r"\hat{x_t}^2 = \hat x^{2}_t")[0].args,
        read("x_t^2 = 1")[0].args,
    )
    assert left == right == pickle.loads(pickle.dumps(left)) != other
    assert hash(left) == hash(right)


def test_unread_sides_differ_if_their_tokens_do():
    left, _, middle, _, right = read("x^2^3 = x^2^4 = x^2^3")[0].args
    assert left.kind == "unread"
    assert left == right != middle


@pytest.mark.parametrize("seed", range(3))
def test_only_input_errors_escape(seed):
    rng = random.Random(seed)
    words = [*SIGNS, r"\left.", r"\right.", r"\right|", r"\text{a b}", r"\begin{array}", r"\\", "&"]
    for _ in range(500):
        parts = re.findall(r"\\[A-Za-z]+|.", rng.choice(CASES)[0])
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(parts) + 1)
            inserted = rng.choice([[], [f" {rng.choice(words)} "], rng.sample(parts, bool(parts))])
            parts[start : start + rng.choice([0, 1, 2])] = inserted
        text = "".join(parts)
        with contextlib.suppress(InputError):
            for tree in (item for item in read(text) if isinstance(item, Expr)):
                assert all(0 <= part.start <= part.end <= len(text) for part in walk(tree)), text
                assert all(name.isidentifier() for name, _ in named_parts(tree, text)), text


@pytest.mark.parametrize("unit", ["(", "{", r"\frac", r"\hat", "x_1|_0", "-", "x,"])
def test_deep_or_long_input_is_refused_or_unread(unit):
    with contextlib.suppress(InputError):
        assert "?" in drawn(read(unit * 3000 + "x")[0])


def test_a_long_sum_stays_shallow():
    (tree,) = read("x_1" + " - x_2 + 1" * 3000)
    assert tree.letters == {"x"}
    assert hash(tree) == hash(tree.with_args(*tree.args))


@pytest.mark.parametrize(
    ("text", "name", "part"),
    [
        (r"2\|x\|^2 \le 1", "norm_of_x", "‖x‖"),
        (r"\|x\|^2_1", "norm_of_x_1", "‖x‖_{1}"),
        (r"\mathbb{E}[X^2] + 1", "E_of_X_2", "E_bb@[X^{2}]"),
        (r"x_{t+1}^2", "x_t_plus_1", "x_{t + 1}"),
        (r"\hat{x}_1'", "x_hat_1_prime", "x_hat_prime_{1}"),
        (r"\langle x, v_1 \rangle", "inner_of_x_v_1", "⟨x , v_{1}⟩"),
        (r"\|\nabla f(x_{k+1}) - \nabla f(x_k)\|", "norm_of_nabla_f_x_k_1d8", None),
    ],
)
def test_stored_names_find_their_terms(text, name, part):
    (tree,) = read(text)
    assert drawn(dict(named_parts(tree, text))[name]) == (part or drawn(tree))


def test_a_plain_condition_becomes_a_tree():
    (chain,), _ = parse_conditions("0 < r/3 <= sum(k^2*r, k, 1, n) - exp(-pi)")
    tree = as_tree(chain, {"r": as_tree(parse_term("a + 1"), {}), "k": Expr("number", "7")})
    expected = "0 < (a + 1)/3 <= sum(k^2*(a + 1), k, 1, n) - exp(-pi)"
    assert str(Reading(Vocabulary(), strict=True).truth(tree)) == expected
