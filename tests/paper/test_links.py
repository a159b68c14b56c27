"""What the displays of a paper are read as, before any search."""

import random
import re

import pytest

from boundkit.paper.argument import read_outline
from boundkit.paper.tex import read_text


def cases(rows):
    """The first item of each row is its display."""
    return [pytest.param(*row, id=row[0][:40]) for row in rows]


def links(latex):
    return [entry.link for entry in read_outline(read_text(latex)).entries]


def posed(link):
    """The link with its hypotheses, and with each atom as a question mark."""
    given = sorted(map(str, link.question.with_role("hypothesis")))
    text = " for ".join(filter(None, [str(link.question.link), ", ".join(given)]))
    return re.sub(r"atom_\w+", "?", text)


CHAINS = [
    (r"\begin{array}{rcl} 2x & \le & y \\ & < & z \end{array}.", ["2*x <= y", "y < z"]),
    (r"a \le b < c = 2d", ["a <= b", "b < c", "c = 2*d"]),
    (r"2a &\le b \tag{1} \\[3pt] &\overset{(i)}{=} b + 0 \nonumber", ["2*a <= b", "b = b + 0"]),
    (r"a &\le b \\ \intertext{and so} &\le c", ["a <= b", "b <= c"]),
    (r"a &\le b \\ &\quad - c \\ &\qquad \times d \le f", ["a <= b - c*d", "b - c*d <= f"]),
    (r"a &\le b + {} \\ & + c", ["a <= b + c"]),
    (r"a &\le 2\left(b \right. \\ &\left. + c\right)", ["a <= 2*(b + c)"]),
    (r"\MoveEqLeft a + b \\ &\le c", ["a + b <= c"]),
    (
        r"2a &\le b & 2c &\le 3d \\ 2u &\le v & 2w &\le 3z",
        ["2*a <= b", "2*c <= 3*d", "2*u <= v", "2*w <= 3*z"],
    ),
    (r"2a \le b \quad\text{and hence}\quad 4a \le 2b.", ["2*a <= b", "4*a <= 2*b"]),
    (  # a reason is a claim of its own
        r"a &\le b && \text{by \eqref{x}} \\ &\le c && \text{(since $b > 0$)}",
        ["b > 0", "a <= b", "b <= c"],
    ),
    (r"a &\le b \quad \text{Jensen's inequality} \\ &\le c \text{ a.s.}", ["a <= b", "b <= c"]),
    (r"a &\le b && \text{Cauchy--Schwarz} \\ &\le c && \text{convexity}", ["a <= b", "b <= c"]),
    (r"a &\le b \quad (\star) \\ &\le c \qquad \square", ["a <= b", "b <= c"]),
    (
        r"x^2 \le x \le 1 \quad \text{for all } x \in [0,1]",
        ["x^2 <= x for x <= 1, x >= 0", "x <= 1 for x <= 1, x >= 0"],
    ),
    (
        r"|x| &= x + 0, & x &> 0, \\ |x| &= -x, & x &< 0",
        ["abs(x) = x + 0 for x > 0", "abs(x) = -x for x < 0"],
    ),
    (r"\forall n \in \mathbb{N}: \quad n^2 \ge n", ["n^2 >= n for n >= 1, n integer"]),
    (r"x^2 < x \ (0 < x < 1).", ["x^2 < x for 0 < x, x < 1"]),
    (
        r"x \ge 1 &\implies x^2 \ge x \\ &\implies x^3 \ge x",
        ["x^2 >= x for x >= 1", "x^3 >= x for x >= 1"],
    ),
    (r"\boxed{n!=n(n-1)!}", ["factorial(n) = n*factorial(n - 1)"]),
    (r"\log 1/\delta \le \sin(x)^2 + 2e-1", ["log(1/delta) <= sin(x)^2 + 2*e - 1"]),
    (  # 1/2x has two readings
        r"\sum_{k=1}^n k \le n^2 \approx 1/2x \le y < y + 1",
        ["sum(k, k, 1, n) <= n^2", "? <= y", "y < y + 1"],
    ),
]


@pytest.mark.parametrize(("body", "expected"), cases(CHAINS))
def test_the_links_of_a_display(body, expected):
    found = links(rf"\begin{{align}} {body} \end{{align}}")
    assert [posed(link) for link in found if link.question] == expected


UNCHECKED = None
BREAKS = [
    (r"\begin{gather} 1 \le 0 \\ -2 \le 3 \end{gather}", [UNCHECKED] * 2),
    (r"\begin{gather} 1 \le 0, \\ -2 \le 3 \end{gather}", ["1 <= 0", "-2 <= 3"]),
    (r"\begin{gather} a \le b \\ - c \end{gather}", ["a <= b - c"]),
    (r"\begin{gather} a \le b \\ c + u \\ \le v \end{gather}", [UNCHECKED] * 2),
    (r"\begin{gather} \min_x F(x) \\ -x \le 0 \end{gather}", [UNCHECKED]),
    (r"\begin{gather} 2a = b, \quad 2c = u \\ + v \end{gather}", ["2*a = b", "2*c = u + v"]),
    (r"\begin{multline} u < a \le b \\ c \le v \end{multline}", ["u < a", UNCHECKED, UNCHECKED]),
    (r"\begin{align} a &\le b \\ &\quad - c \le u \end{align}", ["a <= b - c", "b - c <= u"]),
    (r"\begin{eqnarray} a &\le& b \\ &-& c \le u \end{eqnarray}", ["a <= b - c", "b - c <= u"]),
    (r"\begin{align} a &\le b \\ - c &\le u \end{align}", ["a <= b", "-c <= u"]),
    (r"\begin{align} &a \le b \\ &- c \le u \end{align}", [UNCHECKED] * 2),
    (r"\begin{align} &a \\ &\le b \\ &c + u \\ &\le v \end{align}", ["a <= b", "c + u <= v"]),
    (r"\begin{align} a > b \implies 2c &= u \\ &= v \end{align}", ["2*c = u", "u = v"]),
    (r"\begin{align} 2a &= b, \quad 2c = u \\ &= v \end{align}", ["2*a = b", "2*c = u", UNCHECKED]),
    (r"\begin{align} a &\le b \\ &\vdots \\ &= c \end{align}", ["a <= b", UNCHECKED]),
    (r"\[ a \le b \] \[ + c \]", ["a <= b + c"]),
    (r"\[ a + b \] \[ \le c^* \] \[ u \le v \]", ["a + b <= c_star", "u <= v"]),
    (r"\[ a \le b \] \[ - c \le u \]", [UNCHECKED] * 2),
    (r"So $a \le b +$ $c$.", ["a <= b + c"]),
    (r"\[ a \le b + c \] and this is \[ \le u \]", ["a <= b + c", "b + c <= u"]),
    (r"\[ a \le b + c. \] The first term is \[ \le u \]", ["a <= b + c", UNCHECKED]),
]


@pytest.mark.parametrize(("latex", "expected"), BREAKS)
def test_a_break_is_read_only_where_the_layout_shows_what_it_means(latex, expected):
    assert [link.question and posed(link) for link in links(latex)] == expected


def test_a_side_at_a_doubtful_break_is_no_premise():
    *_, last = links(r"\begin{gather} a \le b \\ -c \le u \end{gather} So \[ a - c \le b + u \]")
    assert last.question.premises == ()


TERMS = [
    (r"\|x\|_2^2 \le 2\left\lVert x\right\rVert^2_{2}", "norm(x)^2 <= 2*norm(x)^2"),
    (r"\|x\|_1 \le \|x\|", "norm(x, 1) <= norm(x)"),
    (r"\|x + y\| \le \|x - y\|", "norm(x + y) <= norm(x - y)"),
    (r"\langle u, v\rangle \le 1", "inner(u, v) <= 1"),
    (r"\Pr[X > t] \le 2\Pr(X>t)", "P(X > t) <= 2*P(X > t)"),
    (r"P(|X| \ge 1) \le 1", "P(abs(X) >= 1) <= 1"),
    (r"\mathbb{E}[X]^2 \le 1", "E(X)^2 <= 1"),
    (r"\mathbb{E}(X-1)^2 \le 1", "E((X - 1)^2) <= 1"),
    (r"\mathbb{E}_{S} XY - 1 \le 1", "E(X*Y) - 1 <= 1"),
    (r"\mathbb{E}[|X| - Y^2] \le 1", "E(abs(X) - Y^2) <= 1"),
    (r"\operatorname{Var}(X) \le 1", "Var(X) <= 1"),
    (r"2\mathbf{1}_{\{x > 0\}} \le 2", "2*indicator(x > 0) <= 2"),
    (r"f(x+y) \le \eta f'(x)", "f(x + y) <= eta*f_prime(x)"),
    (r"\sum_{i=1}^n x_i \le n x_i", "sum(x(i), i, 1, n) <= n*x(i)"),
    (r"\sum_{i=1}^n \|x_i\| + c \le n", "sum(norm(x(i)), i, 1, n) + c <= n"),
    (r"\sum_{i=1}^n g(i) \le n", "sum(g(i), i, 1, n) <= n"),
    (r"\sum_{i=1}^n x^{(i)} \le n", "sum(x_sup(i), i, 1, n) <= n"),
    (r"\sum_{i=1}^n x_{2^i} \le n", "sum(x(2^i), i, 1, n) <= n"),
    (r"\sum_{i=1}^n \hat{x}_{t_i} \le n", "sum(x_hat(t(i)), i, 1, n) <= n"),
    (r"\int_0^1 f(t)\,dt \le 1", "integral(f(t), t, 0, 1) <= 1"),
    (r"\sup_h |h| - h + c \le 1", "sup(abs(h) - h for h in range_of_h) + c <= 1"),
    (r"|S \cap T| \le 1", "abs(?) <= 1"),
    (r"\frac{\partial f}{\partial x} \le 1", "? <= 1"),
    (r"\left(a + b\right)^2 \le t^2/2\sigma^2", "(a + b)^2 <= t^2/(2*sigma^2)"),
    (r"\Omega_1(p) \le 1", "Omega(1, p) <= 1"),
    (r"\epsilon \le \varepsilon", "epsilon <= varepsilon"),
    (
        r"\abs{x} + \floor{x} + \ceil{x} \le \norm{v} + \E[X] + \P(A) + \Var(X)",
        "abs(x) + floor(x) + ceil(x) <= norm(v) + E(X) + P(A) + Var(X)",
    ),
]


@pytest.mark.parametrize(("body", "expected"), cases(TERMS))
def test_terms_keep_their_structure(body, expected):
    (link,) = links(rf"\[ {body} \]")
    assert (posed(link), link.quote) == (expected, body)


@pytest.mark.parametrize(
    ("body", "misreading"),
    cases(
        [
            (r"a \le 2, \quad \text{(II)} \le 3. \eqno(4)", r"^2 <= 3"),
            (r"0 \oplus b = 0", r"^0\*"),
            (r"2 = 0 \pmod 2", r"= 0(\*|$)"),
            (r"P(0 < n \wedge m < 1) \le 1", "min"),
            (r"2 \le 1,000", r"<= 1$"),
            (r"x^\top M y = y x^\top M", r"inner\(x, M\)"),
            (r"f^{-1}(x) \le w^{(t)}", r"\^"),
        ]
    ),
)
def test_what_is_not_understood_is_given_no_meaning(body, misreading):
    found = links(rf"\[ {body} \]")
    assert found
    assert not [link for link in found if link.question and re.search(misreading, posed(link))]


@pytest.mark.parametrize("body", [r"x^2 + 1", r"\eta = 1/L", r"f(x) := x^2", r"x \in [0, 1]"])
def test_terms_definitions_and_ranges_are_no_links(body):
    assert links(rf"\[ {body} \]") == []


def test_a_quotation_has_no_stray_brace():
    assert links(r"\[ \textcolor{red}{2} \cdot 3 \le 6 \]")[0].quote == r"2 \cdot 3 \le 6"


def test_expectations_over_different_things_differ():
    (link,) = links(r"\[ \mathbb{E}_S X = \mathbb{E}_T X \]")
    left, right = link.question.link.args
    assert left != right


def test_neither_side_of_an_equivalence_is_asserted():
    assert [link.question.asserted for link in links(r"\[ x > 0 \iff x^3 > 0 \]")] == [False] * 2


@pytest.mark.parametrize(
    ("body", "cause"),
    cases(
        [
            (r"2f(n) = O(g(n)) + \Theta(h(n))", "asymptotic"),
            (r"\sum_{k=1}^\infty k^{-2} < \infty", "finite"),
            (r"\le x", "one side"),
            ("(" * 200 + "x" + ")" * 200 + r"\ge 0", "nested"),
            ("x + " * 6_000 + r"1 \ge 0", "20,000 characters"),
        ]
    ),
)
def test_an_unchecked_display_has_a_cause_and_hides_nothing(body, cause):
    outline = read_outline(read_text(f"\\[ {body} \\]\nAlso,\n\\[ 1 < 2 \\]"))
    *before, last = (entry.link for entry in outline.entries)
    (first,) = [*before, *outline.unread]
    assert (first.place.line, cause in first.cause) == (1, True)
    assert (last.place.line, posed(last)) == (3, "1 < 2")


@pytest.mark.parametrize(
    ("body", "assumed", "counts"),
    cases(
        [
            ("2 < 1", "y > 0", True),
            ("x^2 < x", "x > 0", True),
            ("x^2 < x", "x real", True),
            ("x^2 < x", r"$x \in \mathbb{R}$", True),
            ("x^2 < y", "0 < x < y", True),
            (r"x^2 < x \quad \text{by Lemma~\ref{a}}", "x > 0", True),
            ("x^2 < y", "x > 0", False),
            (r"x^2 < x \quad \forall x > 0", "y > 0", False),
            (r"x < \|v\|", r"x > 0, \|v\| \le 1", False),
            (r"x < x^2 \quad \text{for large } x", "x > 0", False),
            (r"x < x^2 \text{ with high probability}", "x > 0", False),
            (r"x < x^2 \quad (x + 1)", "x > 0", False),
        ]
    ),
)
def test_when_a_failure_refutes(body, assumed, counts):
    (link,) = links(f"% boundkit: assume {assumed}\n\\[ {body} \\]")
    assert bool(link.question and link.question.stated_by_user) == counts


def test_a_letter_before_a_bracket_is_a_factor_if_the_paper_uses_it_alone():
    first, *_ = links(r"\[ c(1+x) \le T(n-1) \] \[ c \le T \le T(n) \]")
    assert posed(first) == "c*(1 + x) <= T(n - 1)"


def test_deeply_nested_sums():
    (link,) = links(r"\[" + r"\sum_{i=1}^n" * 60 + r"x_i^2 \ge 0 \]")
    assert link.cause or posed(link).count("sum(") == 60


def test_each_link_is_at_its_sign_and_named_after_its_row():
    latex = r"""\newcommand{\upto}{\le}
\newcommand{\eq}[1]{\begin{align}#1\end{align}}
\eq{
  1 + 1
    &\upto 3 \label{first} \\
  % a comment
    &\quad + 1 <
    5 \\
    &= 2 + 3 \label{last}
}"""
    entries = read_outline(read_text(latex)).entries
    found = [(entry.name, entry.link.place.line, entry.link.place.column) for entry in entries]
    assert found == [("first", 5, 6), ("last", 7, 16), ("last (2)", 9, 6)]


@pytest.mark.parametrize("seed", range(3))
def test_no_display_stops_the_reading(seed):
    rng = random.Random(seed)
    bodies = [re.findall(r"\\[A-Za-z]+|\\?.", body) for body, _ in CHAINS + TERMS]
    for _ in range(60):
        parts = list(rng.choice(bodies))
        for _ in range(rng.randint(1, 3)):
            start, stray = rng.randrange(len(parts) + 1), rng.choice(bodies)
            parts[start : start + rng.choice([0, 1, 3, 40])] = rng.sample(stray, rng.randrange(3))
        latex = f"\\begin{{gather}} {''.join(parts)} \\end{{gather}}\n\nAlso, \\[ 1 < 2 \\]"
        assert posed(links(latex)[-1]).startswith("1 < 2"), latex
