"""What the displays of a paper are read as."""

import random
import re

import pytest

from boundkit.ledger.tex import read
from boundkit.notation import parse


@pytest.fixture
def steps(tmp_path):
    def write_and_read(text):
        (tmp_path / "paper.tex").write_text(text, "utf-8")
        return read(tmp_path / "paper.tex").steps

    return write_and_read


CHAINS = [
    (r"\begin{array}{rcl} 2x & \le & y \\ & < & z \end{array}.", ["2*x <= y", "y < z"], 0),
    (r"a \le 2, \quad \text{(II)} \le 3. \eqno(4)", ["a <= 2", "II <= 3"], 0),
    (r"a \le b < c = 2d", ["a <= b", "b < c"], 1),
    (r"2a &\le b \tag{1} \\[3pt] &\overset{(i)}{=} b + 0 \nonumber", ["2*a <= b", "b = b + 0"], 0),
    (r"a &\le b \\ \intertext{and, as $x > 0$,} &\le c", ["a <= b", "b <= c"], 0),
    (r"a &\le b \\ &\quad - c \\ &\qquad \times d \le f", ["a <= b - c*d", "b - c*d <= f"], 0),
    (r"a &\le b + {} \\ & + c", ["a <= b + c"], 0),
    (r"a &\le 2\left(b \right. \\ &\left. + c\right)", ["a <= 2*(b + c)"], 0),
    (r"\MoveEqLeft a + b \\ &\le c", ["a + b <= c"], 0),
    (
        r"2a &\le b & 2c &\le 3d \\ 2u &\le v & 2w &\le 3z",
        ["2*a <= b", "2*c <= 3*d", "2*u <= v", "2*w <= 3*z"],
        0,
    ),
    (r"2a \le b \quad\text{and hence}\quad 4a \le 2b.", ["2*a <= b", "4*a <= 2*b"], 0),
    (
        r"a &\le b && \text{by \eqref{x}} \\ &\le c && \text{(since $b > 0$)}",
        ["a <= b", "b <= c"],
        0,
    ),
    (r"a &\le b \quad \text{Jensen's inequality} \\ &\le c \text{ a.s.}", ["a <= b", "b <= c"], 0),
    (r"a &\le b && \text{Cauchy--Schwarz} \\ &\le c && \text{convexity}", ["a <= b", "b <= c"], 0),
    (r"a &\le b \quad (\star) \\ &\le c \qquad \square", ["a <= b", "b <= c"], 0),
    (
        r"x^2 \le x \le 1 \quad \text{for all } x \in [0,1]",
        ["x^2 <= x for 0 <= x <= 1", "x <= 1 for 0 <= x <= 1"],
        0,
    ),
    (
        r"|x| &= x + 0, & x &> 0, \\ |x| &= -x, & x &< 0",
        ["abs(x) = x + 0 for x > 0", "abs(x) = -x for x < 0"],
        0,
    ),
    (r"\forall n \in \mathbb{N}: \quad n^2 \ge n", ["n^2 >= n for n > 0, n integer"], 0),
    (r"x^2 < x \ (0 < x < 1).", ["x^2 < x for 0 < x < 1"], 0),
    (
        r"x \ge 1 &\implies x^2 \ge x \\ &\implies x^3 \ge x",
        ["x^2 >= x for x >= 1", "x^3 >= x for x^2 >= x"],
        0,
    ),
    (r"\boxed{n!=n(n-1)!}", ["factorial(n) = n*factorial(n-1)"], 0),
    (r"\log 1/\delta \le \sin(x)^2 + 2e-1", ["log(1/delta) <= sin(x)^2 + 2*e - 1"], 0),
    (
        r"\sum_{k=1}^n k \le n^2 \approx 1/2x \le y < y + 1",
        ["sum(k, k, 1, n) <= n^2 for n integer", "y < y + 1"],
        2,
    ),
]


@pytest.mark.parametrize(("body", "claims", "unchecked"), CHAINS)
def test_links(steps, body, claims, unchecked):
    found = steps(rf"\begin{{align}} {body} \end{{align}}")
    assert [step.claim for step in found if step.claim] == [parse(claim) for claim in claims]
    assert sum(step.kind == "unchecked" for step in found) == unchecked


def quantities(step):
    """The claim with its quantities renamed A, B, ... in order, and what each stands for."""
    meanings = dict(line.split(" stands for ") for line in step.text.splitlines())
    text = str(step.claim)
    names = sorted(meanings, key=lambda name: re.search(rf"\b{name}\b", text).start())
    for letter, name in zip("ABCDEF", names, strict=False):
        text = re.sub(rf"\b{name}\b", letter, text)
    return text, [meanings[name] for name in names]


OPAQUE = [
    (r"\|x\|_2^2 \le 2\left\lVert x\right\rVert^2_{2}", "A^2 <= 2*A^2 for A >= 0", [r"\|x\|_2"]),
    (r"\|x\|_1 \le \|x\|", "A <= B for A >= 0, B >= 0", [r"\|x\|_1", r"\|x\|"]),
    (r"\langle u, v\rangle \le 1", "A <= 1", [r"\langle u, v\rangle"]),
    (r"\Pr[X > t] \le 2\Pr(X>t)", "A <= 2*A for 0 <= A <= 1", [r"\Pr[X > t]"]),
    (r"P(|X| \ge 1) \le 1", "A <= 1 for 0 <= A <= 1", [r"P(|X| \ge 1)"]),
    (r"\mathbb{E}[X]^2 \le 1", "A^2 <= 1", [r"\mathbb{E}[X]"]),
    (r"\mathbb{E}(X-1)^2 \le 1", "A <= 1 for A >= 0", [r"\mathbb{E}(X-1)^2"]),
    (r"\mathbb{E}(X-1)^3 \le 1", "A <= 1", [r"\mathbb{E}(X-1)^3"]),
    (r"\mathbb{E}_{S} XY - 1 \le 1", "A - 1 <= 1", [r"\mathbb{E}_{S} XY"]),
    (r"\mathbb{E}[|X| - Y^2] \le 1", "A <= 1", [r"\mathbb{E}[|X| - Y^2]"]),
    (r"\operatorname{Var}(X) \le 1", "A <= 1 for A >= 0", ["Var(X)"]),
    (r"2\mathbf{1}_{\{x > 0\}} \le 2", "2*A <= 2 for 0 <= A <= 1", [r"\mathbf{1}_{\{x > 0\}}"]),
    (r"f(x+y) \le \eta f'(x)", "A <= eta*B", ["f(x+y)", "f'(x)"]),
    (r"f^{-1}(x) \le w^{(t)}", "A <= B", ["f^{-1}(x)", "w^{(t)}"]),
    (r"\sum_{i=1}^n x_i \le n x_i", "A <= n*x_i", [r"\sum_{i=1}^n x_i"]),
    (r"\sum_{i=1}^n \|x_i\| + c \le n", "A + c <= n for A >= 0", [r"\sum_{i=1}^n \|x_i\|"]),
    (r"\sum_{i=1}^n g(i) \le n", "A <= n", [r"\sum_{i=1}^n g(i)"]),
    (r"\sum_{i=1}^n x^{(i)} \le n", "A <= n", [r"\sum_{i=1}^n x^{(i)}"]),
    (r"\sum_{i=1}^n x_{2^i} \le n", "A <= n", [r"\sum_{i=1}^n x_{2^i}"]),
    (r"\sum_{i=1}^n \hat{x}_{t_i} \le n", "A <= n", [r"\sum_{i=1}^n \hat{x}_{t_i}"]),
    (r"\int_0^1 f(t)\,dt \le 1", "A <= 1", [r"\int_0^1 f(t)\,dt"]),
    (r"\sup_h |h| - h + c \le 1", "A + c <= 1", [r"\sup_h |h| - h"]),
    (r"\max_i a_i^2 - \min_i a_i \le 1", "A - B <= 1 for A >= 0", [r"\max_i a_i^2", r"\min_i a_i"]),
    (r"2 x^\top M y \le x^T x", "2*A <= B", [r"x^\top M y", "x^T x"]),
    (r"|S \cap T| \le 1", "A <= 1 for A >= 0", [r"|S \cap T|"]),
]


@pytest.mark.parametrize(("body", "claim", "meanings"), OPAQUE)
def test_opaque_terms(steps, body, claim, meanings):
    (step,) = steps(f"% boundkit: assume x, n, c, eta real\n\\[ {body} \\]")
    text, found = quantities(step)
    assert (parse(text).relation, set(parse(text).conditions)) == (
        parse(claim).relation,
        set(parse(claim).conditions),
    )
    assert found == meanings
    assert "more about" in step.doubt


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (r"x^2 + 1", "no relation"),
        (r"\eta = 1/L", "definition"),
        (r"f(x) := x^2", "definition"),
        (r"a \oplus b \le b \oplus a", r"\oplus"),
        (r"2 = 0 \pmod 2", "modular"),
        (r"n^2 = O(n^3)", "asymptotic"),
        (r"x \in [0, 1]", "not a relation that can be checked"),
        (r"\frac{\partial f}{\partial x} \le 1", "derivatives"),
        (r"2y = \begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases}", "cases"),
        (r"x > 0 \iff x^3 > 0", "equivalence"),
        (r"\sum_{k=1}^\infty k^{-2} < \infty", "finite"),
        (r"2 \le 1,000", "comma between digits"),
        (r"\ln(x)^2 \le x", "can be"),
        (r"\frac{1}{2 \le x", "never closed"),
        (r"\le x", "one side"),
        (r"x \lesssim y", "up to a constant"),
        ("(" * 200 + "x" + ")" * 200 + r"\ge 0", "nested"),
        ("x + " * 6_000 + r"1 \ge 0", "20,000 characters"),
        ("1 < 2 \\\\" * 600, "500 rows"),
    ],
    ids=lambda text: text[:24],
)
def test_unchecked_display_has_a_reason_and_hides_nothing(steps, body, reason):
    first, second = steps(f"\\[ {body} \\]\n\\[ 1 < 2 \\]")
    assert (first.kind, first.line, first.display) == ("unchecked", 1, 1)
    assert reason in first.text
    assert (second.claim, second.line, second.display) == (parse("1 < 2"), 2, 2)


@pytest.mark.parametrize(
    ("assumed", "body", "doubt"),
    [
        ("y > 0", "2 < 1", None),
        ("x > 0", "x^2 < x", None),
        (r"$x \in \mathbb{R}$", "x^2 < x", None),
        ("0 < x < y", "x^2 < y", None),
        ("x > 0", r"x^2 < x \quad \text{by Lemma~\ref{a}}", None),
        ("x > 0", "x^2 < y", "supposes of y"),
        ("y > 0", r"x^2 < x \quad \forall x > 0", "supposes of x"),
        (r"x > 0, \|v\| \le 1", r"x < \|v\|", "more about norm_of_v"),
        ("x > 0", r"x < x^2 \quad \text{for large } x", "was not read"),
        ("x > 0", r"x < x^2 \text{ with high probability}", "was not read"),
        ("x > 0", r"x < x^2 \quad (x + 1)", "was not read"),
    ],
)
def test_when_a_failure_counts(steps, assumed, body, doubt):
    (step,) = steps(f"% boundkit: assume {assumed}\n\\[ {body} \\]")
    assert step.doubt is None if doubt is None else doubt in step.doubt


def test_row_that_may_carry_on_is_doubted(steps):
    first, _ = steps(r"\begin{gather} 1 \le 0 \\ -2 \le 3 \end{gather}")
    assert "minus sign" in first.doubt


def test_assumption_on_a_quantity_joins_its_links(steps):
    (step,) = steps("% boundkit: assume $\\norm{v}_2 \\le 1$\n\\[ \\|v\\|_2^2 \\le 1 \\]")
    assert str(step.claim) == "norm_of_v_2^2 <= 1 for norm_of_v_2 <= 1, norm_of_v_2 >= 0"


def test_letter_before_a_bracket_is_a_factor_if_the_paper_uses_it_alone(steps):
    found = steps(r"\[ c(1+x) \le T(n-1) \] \[ c \le T \le T(n) \]")
    assert str(found[0].claim) == "c*(1 + x) <= T_of_n_1"


def test_different_quantities_never_share_a_name(steps):
    (step,) = steps(r"\[ \|x + y\| \le \|x - y\| \]")
    assert len(step.claim.relation.free) == 2


def test_deeply_nested_opaque_sums(steps):
    (step,) = steps(r"\[" + r"\sum_{i=1}^n" * 60 + r"x_i^2 \ge 0 \]")
    assert len(step.claim.variables) == 1


@pytest.mark.parametrize("seed", range(4))
def test_no_display_stops_the_run(steps, seed):
    rng = random.Random(seed)
    bodies = [re.findall(r"\\[A-Za-z]+|\\?.", row[0]) for row in CHAINS + OPAQUE]
    displays = []
    for _ in range(250):
        parts = list(rng.choice(bodies))
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(parts) + 1)
            parts[start : start + rng.choice([0, 1, 3, 40])] = rng.sample(
                rng.choice(bodies), rng.randrange(3)
            )
        displays.append(f"\\begin{{gather}} {''.join(parts)} \\end{{gather}}")
    assert {step.line for step in steps("\n".join(displays))} == set(range(1, 251))
