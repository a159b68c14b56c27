import json

import pytest

from boundkit.kernel.work import MS, SECOND
from boundkit.notation import parse_sequent
from boundkit.objects.finite.certificate import replay
from boundkit.objects.nodes import Sequent, Symbol, drawn_from, node, variable
from boundkit.objects.sorts import POINT, REAL, set_of, vector
from boundkit.prover.counter_models import admissible, refute

R, RD, RNN = r"\mathbb{R}", r"\mathbb{R}^d", r"\mathbb{R}^{n \times n}"
E, P = r"\mathbb{E}", r"\mathbb{P}"
# A claim with a slot, what makes it false there, and what makes it true.
NEIGHBOURS = {
    "three dimensions": (rf"Let $v \in {RD}$. Then $\|v\|_1^2 \le #\|v\|_2^2$.", "2", "d"),
    "ten dimensions": (rf"Let $x \in {RD}$. Then $\|x\|_2 \le #\|x\|_\infty$.", "3", r"\sqrt{d}"),
    "unit vectors": (
        rf"Let $u, v \in {RD}$ be unit vectors with $u^\top v = 0$. Then $\|u + v\|_1 \ge #$.",
        "3/2",
        "1",
    ),
    "a projection": (
        rf"Let $C \subseteq {RD}$ be a nonempty closed convex set and $\Pi_C$ the Euclidean"
        rf" projection onto $C$. For all $x \in {RD}$ and $u \in #$,"
        r" $\|\Pi_C(x) - u\| \le \|x - u\|$.",
        RD,
        "C",
    ),
    "a term beyond the range": (
        r"Suppose $D_t \ge 0$ for all $t = 1, \dots, #$."
        r" Then $\sum_{t=1}^T (D_t - D_{t+1}) \le D_1$.",
        "T",
        "T+1",
    ),
    "weights that sum to 1": (
        r"Let $p_1, \dots, p_n > 0$ with $\sum_{i=1}^n p_i = 1$."
        r" Then $-\sum_{i=1}^n p_i \log p_i \le #$.",
        "1",
        r"\log n",
    ),
    "an endless recurrence": (
        r"Let $F_0 = 0$, $F_1 = 1$ and $F_{k+1} = F_k + F_{k-1}$ for all integers $k \ge 1$."
        r" Then $F_n \le #$ for every integer $n \ge 1$.",
        "n",
        "2^n",
    ),
    "a series": (
        r"Let $\gamma \in (0,1)$ and $|r_t| \le R$ for all integers $t \ge 0$."
        r" Then $\sum_{t=0}^{\infty} \gamma^t r_t \le \frac{#}{1-\gamma}$.",
        r"\gamma R",
        "R",
    ),
    "independence": (
        r"If $X$ and $Y$ are independent real random variables, then"
        r" $\operatorname{Var}(X - Y) = \operatorname{Var}(X) # \operatorname{Var}(Y)$.",
        "-",
        "+",
    ),
    "unequal probabilities": (
        rf"Let $A$ and $B$ be events with ${P}(A) \ge 0.9$ and ${P}(B) \ge 0.9$."
        rf" Then ${P}(A \cap B) \ge #$.",
        "0.81",
        "0.8",
    ),
    "moments": (
        rf"Let $X$ be a random variable with ${E}[X] = 0$ and ${E}[X^2] = 1$. Then ${E}[X^4] #$.",
        r"\le 3",
        r"\ge 1",
    ),
    "the semidefinite order": (
        rf"Let $A, B \in {RNN}$ with $0 \preceq A \preceq B$. Then $A# \preceq B#$.",
        "^2",
        "",
    ),
    "eigenvalues": (rf"Let $A \in {RNN}$. Then $\|A\|_F^2 \le #\|A\|^2$.", "2", "n"),
    "a smooth function": (
        rf"Let $f : {RD} \to {R}$ be $L$-smooth, $L > 0$, and $x, y \in {RD}$. Then"
        r" $f(y) \le f(x) + \langle \nabla f(x), y - x\rangle + \frac{L}{#}\|y - x\|^2$.",
        "3",
        "2",
    ),
    "no quadratic will do": (
        rf"Let $f : {RD} \to {R}$ be convex and $L$-smooth, $L > 0$, and $x, y \in {RD}$. Then"
        r" $f(y) - f(x) #$.",
        r"= \frac12\langle \nabla f(x) + \nabla f(y), y - x\rangle",
        r"\le \langle \nabla f(y), y - x\rangle",
    ),
    "a kink": (
        rf"Let $f : {R} \to {R}$ be $1$-Lipschitz and $x \in {R}$."
        r" Then $|f(x) + f(-x) - 2f(0)| \le #|x|$.",
        "1",
        "2",
    ),
    "a minimiser": (
        rf"Let $f : {R} \to {R}$ be convex and differentiable, and let $x^*$ minimise $f$ over #."
        r" Then $f'(x^*) = 0$.",
        "$[0, 1]$",
        f"${R}$",
    ),
    "an integral": (
        rf"Let $f : {R} \to {R}$ be convex. Then $\int_0^1 e^{{f(t)}}\,dt # e^{{f(1/2)}}$.",
        r"\le",
        r"\ge",
    ),
    "suprema": (
        rf"Let $f, g : {R} \to {R}$. Then $\sup_{{x \in [0,1]}} (f(x) - g(x)) #"
        r" \sup_{x \in [0,1]} f(x) - \sup_{x \in [0,1]} g(x)$.",
        r"\le",
        r"\ge",
    ),
}


@pytest.mark.parametrize("name", NEIGHBOURS)
def test_the_false_claim_is_refuted_and_its_true_neighbour_is_not(name):
    text, false, true = NEIGHBOURS[name]
    claim = parse_sequent(text.replace("#", false))
    found = refute(claim, 2 * SECOND)
    assert replay(json.loads(json.dumps(found.certificate))).sequent == claim
    assert refute(parse_sequent(text.replace("#", true)), 40 * MS) is None


def test_the_model_is_the_smallest():
    claim = rf"Let $x, y \in {RD}$. Then $\|x+y\|_1^2 + \|x-y\|_1^2 = 2\|x\|_1^2 + 2\|y\|_1^2$."
    found = refute(parse_sequent(claim), SECOND)
    assert {value for _, value in found.assignments} == {"(1, 0)", "(0, 1)"}
    assert found.sides == ("8", "4")


def test_the_failing_link_of_a_chain_is_named():
    chain = rf"Let $x \in {RD}$. Then $\|x\|_\infty \le \|x\|_1 \le \|x\|_2$."
    assert refute(parse_sequent(chain), SECOND).link == 1


def test_unknown_functions_of_vectors_and_of_irrational_numbers():
    u, v = (variable(name, vector(variable("d"))) for name in "uv")
    loss, f, a = Symbol("loss", REAL, (u.sort,)), Symbol("f", REAL, (REAL,)), variable("a")
    assert refute(Sequent((node("<=", loss(u), loss(v)),)), SECOND)
    shifted = f(node("exp", a) + 1)
    assert refute(Sequent((node("<=", shifted, f(a)),), (node("=", a, 1),)), SECOND)


def test_sums_over_unknown_sets_and_averages_over_unknown_distributions():
    arms, arm, gap = variable("S", set_of(POINT)), variable("k", POINT), Symbol("g", REAL, (POINT,))
    total, largest = (node(op, gap(arm), arm, arms) for op in ("sum", "maximum"))
    assert refute(Sequent((node("<=", total, largest),)), SECOND)
    law = drawn_from(variable("D", POINT), POINT)
    square, mean = (node("average", body, arm, law) for body in (gap(arm) ** 2, gap(arm)))
    assert refute(Sequent((node("<=", square, mean**2),)), SECOND)
    assert refute(Sequent((node(">=", square, mean**2),)), 40 * MS) is None


def test_a_property_is_refuted_by_two_points():
    x = variable("x")
    cube = node("mapping", x**3, x, node("closed_interval", -1, 1))
    assert refute(Sequent((node("convex", cube),)), SECOND)
    assert refute(Sequent((node("increasing", cube),)), 40 * MS) is None


def test_admissible():
    u = variable("u", vector(variable("d")))
    long, short = node(">", node("p_norm", u, 1), 1), node("<", node("norm", u), 1)
    assert admissible([long, short], SECOND)
    assert not admissible([node("not", long), node(">", node("norm", u), 1)], 40 * MS)
