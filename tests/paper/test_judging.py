"""Verdicts on short texts. A comment at the end of a line says what its links must come to."""

import re

import pytest

from boundkit.paper.argument import read_outline
from boundkit.paper.edits import edits
from boundkit.paper.judging import judge
from boundkit.paper.tex import read_text

FLAGS = {"suspect", "refuted"}
ALLOWED = {
    "proved": {"proved"},
    "flagged": FLAGS,
    "false": {*FLAGS, "needs assumptions", "unknown", "not checked"},
    "quiet": {"proved", "holds if", "needs assumptions", "unknown", "not checked"},
    "mild": {"holds if"},
}
TEXTS = {
    "matrices do not commute": r"""Let $P, Q \in \mathbb{R}^{d \times d}$.
        \[ (P - Q)(P + Q) = P^2 - Q^2. \] %false""",
    "nor do bold capitals": r"\[ \mathbf{U}\mathbf{V} - \mathbf{V}\mathbf{U} = 0 \] %false",
    "nor the matrix of a form": r"\[ v^\top H w = w v^\top H \] %false",
    "e may be a variable": r"""Let $e > 0$ denote the excess risk.
        \[ e^3 \ge 4e \] %false""",
    "a stated base": r"""All logarithms are to base 2.
        \[ \log 32 = 5 \] %proved""",
    "what stands under a sign is kept": r"""
        \[ \underset{z \in S}{\max} h(z) \le \underset{z \in U}{\max} h(z) \] %false""",
    "entries are kept": r"""
        \[ \|\begin{pmatrix}2\\0\end{pmatrix}\| = \|\begin{pmatrix}1\\0\end{pmatrix}\| \] %false""",
    "a reason is no hypothesis": r"""For all $s > 0$,
        \begin{align*} s^3 + 2 &\le s + 2 && (s^3 \le s) %flagged
        \end{align*}""",
    "a supposed display is a hypothesis": r"""Let $\epsilon > 0$ and $\delta > 0$. Assume that
        \[ m \ge \frac{\log(1/\delta)}{\epsilon}. \]
        Then \[ e^{-m\epsilon} \le \delta. \] %proved""",
    "hypotheses end with their lemma": r"""
        \begin{lemma} Let $s \ge 1$. Then $s^3 \ge s$. %proved
        \end{lemma}
        \begin{lemma} Let $s > 0$. Then $s^2 + s \ge 2s$. %false
        \end{lemma}""",
    "a theorem is no premise of its proof": r"""
        \begin{theorem} For $p, q > 0$ we have $\sqrt{p} + \sqrt{q} \le \sqrt{p + q}$. %flagged
        \end{theorem}
        \begin{proof} Clearly $3\sqrt{p} + 3\sqrt{q} \le 3\sqrt{p + q}$. %false
        \end{proof}""",
    "a theorem claims more than its proof gives": r"""
        \begin{theorem} For $n \ge 2$ the loss satisfies $L_n \le \sqrt{n}$. %flagged
        \end{theorem}
        \begin{proof} We have \[ L_n \le \frac{2n}{\sqrt{n}} + \sqrt{n} = 3\sqrt{n}. \]
        \end{proof}""",
    "a lemma's range is not another's": r"""
        \begin{lemma} Let $0 < s \le 1$. Then $s^3 \le s$. \end{lemma}
        \begin{lemma} Let $s > 0$. Then $e^s \le 1 + 3s$. %flagged
        \end{lemma}""",
    "a cited display is a premise": r"""We have shown that
        \begin{equation}\label{key} \tfrac13 F(p) + \mu G(p) \le \tfrac13 F(q). \end{equation}
        By \eqref{key}, \[ F(p) + 3\mu G(p) \le F(q). \] %proved""",
    "a factor is lost from it": r"""We have shown that
        \[ \tfrac13 F(p) + \mu G(p) \le \tfrac13 F(q) + \mu G(q). \label{key} \]
        By \eqref{key}, \[ F(p) - F(q) \le \mu (G(q) - G(p)). \] %flagged""",
    "a new definition ends what was known": r"""Let $r = 5$, and suppose that $\Pr[Y > r] \le 0.1$.
        Then \[ 2\Pr[Y > r] \le 0.2. \] %proved
        Now let $r = 1$. Then \[ 4\Pr[Y > r] \le 0.4. \] %false""",
    "a contradiction proves nothing": r"""Suppose that $s > 3$. Then $2s > 6$.
        In the other case, $s < 2$, and so \[ s^5 \ge 900. \] %false""",
    "a defined letter is known to be positive": r"""
        Let $T \ge 1$ and $N \ge 2$, and put $\eta = \sqrt{\frac{\log N}{T}}$. Then
        \[ \eta T + \frac{\log N}{\eta} = 2\sqrt{T \log N}. \] %proved""",
    "a definition may go on as a chain": r"Let $s > 0$, and put $c := s^2 + 1 \ge 2s$. %proved",
    "a mild condition is offered": r"\[ \log(1 + \epsilon) \le \epsilon \] %mild",
    "no condition excuses a slip": r"\[ (1 - q)^m \le e^{-3mq} \] %false",
    "a range is no slip": r"\[ s^2 \le s \] %quiet",
    "nor is a symmetry": r"We have \[ H[-X] = H[X] \] %quiet",
    "nor a second root": r"""One root is found thus, so $r = 0$. We also have $r^2 = 3r$,
        so $r = 3$ is the other. %quiet""",
    "nor two things that vanish": r"Since $\mathbb{E}[-Y] = \mathbb{E}[Y] = 0$, stop. %quiet",
    "nor the other half of a lemma": r"""\begin{lemma}
        $g(1) + g(3) \ge 2g(2)$ when $g$ is convex; %proved
        $g(1) + g(3) \le 2g(2)$ when $g$ is concave. %quiet
        \end{lemma}""",
    "nor a monotone sequence": r"We know that \[ V_{k-1} \le V_k \] %quiet",
    "nor a monotone size": r"We know that \[ |N(a, b)|^2 \le |N(c, d)|^2 \] %quiet",
    "nor a sign": r"By optimality, \[ \langle \nabla F(z), y - z \rangle \ge 0 \] %quiet",
    "nor a chance": r"Hence \[ \Pr[Z \ge b] \le \Pr[Y \ge b - c] \] %quiet",
    "nor another case of a limit": r"""Inside, we have $\lim_{k\to\infty} h_k(z) = 0$.
        At the end, we have $\lim_{k\to\infty} h_k(z) = 2$. %quiet""",
    "nor a second case": r"""On the right, we get $q = z - 2$.
        On the left, we get $q = z + 2$. %quiet""",
    "nor an absurdity": r"Then we would be left with this: \[ 0 > 0 \] %quiet",
    "nor a rounded decimal": r"So \[ \sqrt{3} = 1.732 \] %quiet",
    "nor what is supposed for a contradiction": r"""
        \begin{proof} Suppose for a contradiction that $s > 1$ and $s^2 < 1$. Then
        \[ 1 < 1. \] %quiet
        \end{proof}""",
}


def verdict(link):
    if link.question is None:
        return "not checked"
    judgement = judge(link.question, 10)
    return "holds if" if judgement.conditions else judgement.verdict


def links(text):
    return [entry.link for entry in read_outline(read_text(text)).entries]


@pytest.mark.parametrize("name", TEXTS)
def test_verdicts(name):
    text = TEXTS[name]
    marks = {n: re.search(r"%(\w+)$", line) for n, line in enumerate(text.splitlines(), 1)}
    for line, mark in ((line, mark[1]) for line, mark in marks.items() if mark):
        verdicts = {verdict(link) for link in links(text) if link.place.line == line}
        if mark == "flagged":  # a link may be proved from a reason beside it that is flagged
            verdicts &= FLAGS
        assert verdicts and verdicts <= ALLOWED[mark], (line, verdicts)


@pytest.mark.parametrize(
    ("text", "wording"),
    [
        (r"For all $p, q$, \[ (p + q)^2 = p^2 + 3pq + q^2. \]", "the 3 in 3pq should be 2"),
        (r"For $p, q > 0$, \[ 2pq \ge p^2 + q^2. \]", "the ≥ should be ≤"),
    ],
)
def test_a_suspect_comes_with_a_failure_and_a_proved_edit(text, wording):
    (link,) = links(text)
    judgement = judge(link.question, 10)
    assert [outcome.verdict for _, outcome in judgement.results] == ["refuted", "proved"]
    assert edits(link.question)[judgement.edit].worded(link) == wording
