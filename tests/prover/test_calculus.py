import json

import pytest

from boundkit.kernel.work import MS, SECOND
from boundkit.notation import parse_sequent
from boundkit.objects.calculus.certificate import replay
from boundkit.objects.nodes import OO, Sequent, Symbol, everything, node, variable
from boundkit.objects.sorts import REAL, matrix, vector
from boundkit.prover import calculus
from boundkit.prover.counter_models import refute
from boundkit.prover.objects import prove_sequent

N = r"As $n \to \infty$,"
# A claim with a slot, what makes it true there, and what makes it false.
NEIGHBOURS = [
    (r"For $x > 0$, $\frac{d}{dx} x^x = #$.", r"x^x(1 + \log x)", "x^x"),
    (r"For $x > 0$, $\frac{d^2}{dx^2} \log x = #\frac{1}{x^2}$.", "-", ""),
    (r"For $x \in \mathbb{R}$ and an integer $n \ge 2$, $\frac{d}{dx} x^n = n x^{#}$.", "n-1", "n"),
    (r"Let $f(x) = x e^{-x}$. Then $f'(x) = (1 # x)e^{-x}$ for all $x \in \mathbb{R}$.", "-", "+"),
    (r"For $x > 0$, $\frac{d}{dx}\int_0^{x^2} e^{-t^2}\,dt = # e^{-x^4}$.", "2x", "x"),
    (r"We have $\lim_{x \to 0}\frac{1 - \cos x}{x^2} = #$.", "1/2", "1"),
    (r"For $a > 0$, $\lim_{x \to \infty} \frac{\log(1 + ax)}{\log x} = #$.", "1", "a"),
    (r"For $0 < a < #$, $\lim_{n \to \infty} a^n = 0$.", "1", "2"),
    (r"For $p \in (0,1)$, $\lim_{n \to \infty} \sum_{k=0}^n p^k = \frac{#}{1-p}$.", "1", "p"),
    (
        r"For $A, B > 0$, $\min_{\eta > 0}\left(\frac{A}{\eta} + B\eta\right) = #\sqrt{AB}$.",
        "2",
        "",
    ),
    (r"We have $\sup_{x > 0} \frac{x}{1 + x} = #$.", "1", "1/2"),
    (r"For $y \in \mathbb{R}$, $\max_{x \in [-1,1]} xy = #$.", "|y|", "y"),
    (r"We have $\max_{x \in [0,2]} x\cos x \le #$.", "0.57", "0.56"),
    (rf"{N} $3n^2 + n\log n = \Theta(n^#)$.", "2", "3"),
    (rf"{N} $\log n = o(#)$.", r"\sqrt{n}", r"\log n"),
    (rf"{N} $\sqrt{{n+1}} - \sqrt{{n}} = \Omega(#)$.", "1/n", "1"),
    (rf"{N} $\sum_{{k=1}}^n \frac1k = O(#)$.", r"\log n", "1"),
    (rf"{N} $\sqrt{{d/n}} = O(#/\sqrt{{n}})$ uniformly over all integers $d \ge 1$.", "d", "1"),
    (r"As $x \to 0$, $\sin x = x + O(x^#)$.", "3", "4"),
]


def by_laws(claim, work):
    proof = prove_sequent(claim, work)
    return proof and proof.certificate


def prove(claim, work=2 * SECOND):
    assert calculus.applies(claim)
    return calculus.prove(claim, work, by_laws)


@pytest.mark.parametrize(("text", "true", "false"), NEIGHBOURS)
def test_the_true_claim_is_proved_and_its_neighbour_refuted(text, true, false):
    right, wrong = (parse_sequent(text.replace("#", slot)) for slot in (true, false))
    assert replay(json.loads(json.dumps(prove(right).certificate))).sequent == right
    assert refute(wrong, 2 * SECOND).sequent == wrong
    assert prove(wrong, 60 * MS) is None and refute(right, 60 * MS) is None


def test_an_order_of_growth_gets_its_constant_and_threshold():
    (note,) = prove(parse_sequent(rf"{N} $n + 5 = O(n)$.")).notes
    assert note.endswith("<= 10*n for n >= 1")


x, t = variable("x"), variable("t")
f = Symbol("f", REAL, (REAL,))


def function(body, argument=x):
    return node("mapping", body, argument, everything(argument.sort))


def test_the_chain_rule_needs_the_unknown_function_to_be_differentiable():
    cube = node("=", node("derivative", function(f(x) ** 3), t), 0)
    vanishes = node("=", f(t), 0)
    assert prove(Sequent((cube,), (vanishes,)), 100 * MS) is None  # the cube root is such an f
    assert prove(Sequent((cube,), (vanishes, node("differentiable", function(f(x))))))


def test_gradients_in_a_claim_about_vectors():
    d = variable("d")
    w, b, design = variable("w", vector(d)), variable("b", vector(d)), variable("A", matrix(d, d))
    slope = node("gradient", function(node("norm", design * w - b) ** 2 / 2, w), w)
    assert prove(Sequent((node("=", slope, node("transpose", design) * (design * w - b)),)))
    assert refute(Sequent((node("=", slope, design * (design * w - b)),)), SECOND)


def test_a_definition_that_holds_only_near_the_point():
    positive = node("such_that", node(">", t, 0), t, everything(REAL))
    definition = node("forall", node("=", f(t), node("log", t) / t), t, positive)
    assert prove(Sequent((node("=", node("limit", function(f(x)), OO), 0),), (definition,)))


def test_an_infinite_limit():
    limit = node("limit", function(x / node("log", x)), OO)
    assert prove(Sequent((node("=", limit, OO),)))
    assert refute(Sequent((node("=", limit, 1),)), SECOND)


def test_a_parameter_that_moves_with_the_variable_is_no_constant():
    step = variable("h")
    bounded = node("big_o", function(step * x), function(x**0), OO)
    assert refute(Sequent((bounded,), (node(">", step, 0),)), SECOND)
    assert refute(Sequent((bounded,), (node("=", step, 1 / x),)), 200 * MS) is None
