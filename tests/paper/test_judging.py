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
    "open": {"needs assumptions", "unknown"},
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
    "step sizes are positive by custom": r"""
        \[ r + \sum_{t=1}^T \eta_t \|g_t\|^2 \ge r \] %mild""",
    "and so is what has a logarithm": r"""
        \[ \sum_z \log \frac{p(z)}{q(z)} = \sum_z \log p(z) - \sum_z \log q(z) \] %mild""",
    "but no other sequence": r"\[ r + \sum_{t=1}^T b_t \|g_t\|^2 \ge r \] %open",
    "no condition only orders two letters": r"\[ b_1 \ge b_q - 1 \] %open",
    "not even if one of them counts": r"\[ |b| \le m/2 \] %open",
    "a mean is no exponential": r"""\[ \Exp[Y] + 1 > 1 \] %false
        \newcommand{\Exp}{\exp} \[ \Exp(z) + 1 > 1 \] %proved""",
    "a definition gives its letter a range": r"""Let $z \ge 0$, and put $u = z - 1$. Then
        \[ u^3 \ge u \] %false""",
    "a value under a hypothesis is asserted": r"""The mean under the null hypothesis is
        \[ (p + q)^2 = p^2 + 3pq + q^2. \] %flagged
        Under this model, the hypothesis is \[ (r + s)^2 = r^2 + 3rs + s^2. \] %quiet""",
    "a lost letter": r"""Let $K, R > 0$, and suppose that $|s| \le K$ and $|t| \le R$. Then
        \[ st \le K \] %flagged""",
    "a sum that is shifted": r"""
        \[ \sum_{k=1}^n (v_k - v_{k+1}) = v_0 - v_n \] %flagged""",
    "a link that the premises rule out": r"""Let $s \ge 2$, and suppose that $Q(s) \ge s$.
        Then \[ Q(s) + s^2 \le 1 \] %flagged""",
    "a chain is used from end to end": r"""We have
        \[ U(s) \le A(s) = B(s) < W(s). \]
        Hence \[ 2U(s) < 2W(s), \] %proved
        and \[ 2U(s) = 2W(s). \] %false""",
    "but not where its signs differ": r"""We have \[ U(s) \le A(s) \ge W(s). \]
        Hence \[ 2U(s) \le 2W(s). \] %false""",
    "numbered letters are different letters": r"""Let $b_1 = 3$. Let $b_2 > 0$.
        Then \[ b_1 b_2 = 3 b_2. \] %proved
        Let $b_1, \dots, b_n > 0$. Then \[ b_1 + b_2 = 3 + b_2. \] %false""",
    "a rule leaves the first member": r"""Put $h_0(z) := c$. Put $h_k(z) := c + h_{k-1}(z)^2$.
        Then \[ h_1(z) = c + c^2. \] %proved""",
    "a definition is kept at other arguments": r"""Let $h_n(z) := \frac{1}{1 + nz^2}$.
        If $z \ne 0$, then $\lim_{n \to \infty} h_n(z) = 0$,
        but $\lim_{n \to \infty} h_n(0) = 1$. %proved""",
    "a name that is given after if": r"""If $p := a + b$, we have $p > 0$.
        Hence \[ 2p = 2a + 2b. \] %proved""",
    "a condition keeps its own range": r"""If $h(z) \le z$ for all $z > 0$, then
        $2h(-1) \le -2$. %false""",
    "a claim for an arbitrary letter is used at others": r"""For all $z \ge 0$ we have
        \[ h(z) \le 3. \]
        Hence \[ h(z) + h(z + 1) \le 6, \] %proved
        and \[ h(z) + h(z - 1) \le 6. \] %false""",
    "an inner sum counts its terms": r"""
        \[ \sum_{j=1}^m \sum_{k=1}^{n_j} \frac{b_j}{n_j} = \sum_{j=1}^m b_j \] %proved""",
    "a definition by cases": r"""Let $s \ge 0$, and define
        \[ h(z) = \begin{cases} z^2 & \text{if } z < 1, \\ z & \text{otherwise.} \end{cases} \]
        Then \[ h(s) \le s \] %proved
        and \[ h(s) + 1 = s + 1. \] %false""",
    "cases in words are not guessed": r"""Define
        \[ h(z) = \begin{cases} 1 & z \text{ is prime} \\ 0 & \text{otherwise} \end{cases} \]
        Then \[ 2h(s) = 0. \] %false""",
    "a Lipschitz gradient": r"""Suppose that $\nabla F$ is $L$-Lipschitz. Then
        \[ F(z + d) \le F(z) + \langle \nabla F(z), d \rangle + \frac{L}{2} \|d\|^2, \] %proved
        \[ |F(y) - F(z)| \le L \|y - z\|. \] %false""",
    "one supposition is read, and one is not": r"""\begin{lemma}
        Suppose that $F$ is $\kappa$-regular and $s \ge 2$. Then $F$ is tame. \end{lemma}
        \begin{proof} We have \[ s^2 \ge 2s, \] %proved
        \[ e^s \ge s^3 + 7. \] %open
        \end{proof}""",
    "a case that is only conceded": r"""Assume that $s \ge 0$, though the same works
        for the reader who wants $s \le 0$. Then \[ s^3 + 1 \ge 1, \] %proved
        and \[ s^3 + 2 = 2. \] %false""",
    "a subscript may be a label": r"""We have $V_s^2 = 1$.
        So \[ V_a^2 + 1 = 2. \] %false""",
    "a letter that was set to 0 comes back": r"""Set $\beta = 0$, which gives the uniform law.

        We have \[ e^{\beta} = e^{2\beta}. \] %false""",
    "the entries of a bound letter move with it": r"""
        \[ \max_{v \in V} \sum_k v_k \le \sum_k v_k \] %false""",
    "a function's arguments lie in its domain": r"""Let $h : K \to \mathbb{R}$, and suppose that
        $h(y) \le B$ for all $y \in K$. Then \[ h(u) + h(v) \le 2B. \] %proved""",
    "but in no other set": r"""Let $h : K \to \mathbb{R}$, and suppose that
        $h(y) \le B$ for all $y \in S$. Then \[ h(u) + h(v) \le 2B. \] %false""",
    "a cited display is supposed": r"""\begin{lemma} It is convex if and only if
        \[ \label{one} H(y) \le H(z) + 1 \quad \text{for all } y, z \] \end{lemma}
        \begin{proof} We show \eqref{one}: \[ H(p) - H(q) \le 1. \] %false
        Suppose that \eqref{one} holds. Then \[ H(u) - H(v) \le 1. \] %proved
        Suppose that \eqref{other} holds. Then \[ H(a) - H(b) \le 1. \] %false
        \end{proof}""",
    "another theorem's setting": r"""\begin{lemma}\label{first} Let $s \ge 3$. Then $s > 1$.
        \end{lemma} \begin{lemma} Under the assumptions of Lemma \ref{first},
        we have $s^2 \ge 3s$. %proved
        \end{lemma}""",
    "integrals against a measure": r"""Let $\nu$ be a measure, and let $c > 0$. Then
        \[ c\,\nu\{|h| > c\} \le \int |h| \, d\nu, \] %proved
        \[ \nu(A \cup B) \le \nu(A) + \nu(B), \] %proved
        \[ \int_A 2 h(z) \, d\nu(z) = 2 \int_A h(z) \, d\nu(z), \] %proved
        \[ \nu(C) + \nu(C^c) = 1, \] %false
        \[ \int g^2 \, d\nu = g \int g \, d\nu. \] %false""",
    "a probability measure has mass 1": r"""Let $\nu$ be a probability measure. Then
        \[ \nu(C) + \nu(C^c) = 1. \] %proved""",
    "what is integrated is no constant": r"""Let $\nu$ be a probability measure, and put
        $b = w - \int w \, d\nu$. Then \[ \int w^2 \, d\nu = \Big(\int w \, d\nu\Big)^2, \] %false
        and \[ \nu[W] + r \ge r. \] %false""",
    "a signed measure keeps no order": r"""Let $\nu$ be a signed measure. Then
        \[ \int h^2 \, d\nu + r \ge r. \] %false""",
    "a sum with no range": r"""We have
        \[ \sum_k (b_k + 1) = \sum_{k=1}^n b_k + n \] %proved""",
    "but a minimum with none may be free": r"""We have $\min_{w \in W} F(w) = c$.
        So \[ \min_w F(w) + 1 = c + 1. \] %false""",
    "a measure of something is no measure": r"""Let $H$ be a measure of uncertainty. Then
        \[ H[Y + Z] = H[Y] + H[Z]. \] %false""",
    "a sum with no range is not the shorter one beside it": r"""
        \[ \sum_{k=1}^m b_k^2 \ge \sum_k b_k^2 \] %false""",
    "the size of a set that is summed over": r"\[ \sum_{z \in A} 2 = 2|A| \] %proved",
    "dots may count down": r"""
        \[ (v_n - v_{n-1}) + (v_{n-1} - v_{n-2}) + \dots + (v_1 - v_0) = v_n - v_0 \] %proved
        \[ b_n + \dots + b_1 = 0 \] %false""",
    "or start with a short form": r"""
        \[ (1 - q)(1 + q + \dots + q^{n-1}) = 1 - q^n \] %quiet
        \[ 1 + 3 + \dots + (2n - 1) = n(2n - 1) \] %false""",
    "the terms of a sum lie in the function's domain": r"""Let $h : K \to \mathbb{R}$, and suppose
        that $h(y) \le B$ for all $y \in K$. Then \[ \sum_{k=1}^n h(u_k) \le nB, \] %proved
        and \[ \max_{v \in V} h(v) \le B. \] %false""",
    "an index with no range runs over a vector's entries": r"""
        \[ \|u - v\|^2 = \sum_j (u_j - v_j)^2 \] %proved
        \[ \|w\|^2 = \sum_j w_j^3 \] %flagged""",
    "but one with an end may stop short": r"\[ \|w\|^2 = \sum_{j=1}^k w_j^2 \] %open",
    "a plain 1 may be an indicator": r"""Let $Y$ be a random variable. Then
        \[ \mathbb{E}[Y] = \mathbb{E}[Y \cdot 1\{Y < c\}] + \mathbb{E}[Y 1(Y \ge c)], \] %proved
        and \[ \mathbb{E}[2 \cdot 1\{Y < c\}] = \Pr[Y < c]. \] %false""",
    "a defined letter may be asked for the sign that a logarithm needs": r"""Put $u = z - h(z)$.
        Then \[ \log(u^3) = 3 \log u. \] %mild""",
    "and so may a random one": r"""Let $Y$ be a random variable. Then
        \[ \mathbb{E}[\log \sqrt{Y}] = \frac12 \mathbb{E}[\log Y]. \] %mild""",
    "a chance has a logarithm unless it is 0": r"""
        \[ \log \Pr[A] + \log \Pr[B] = \log (\Pr[A] \Pr[B]) \] %mild""",
    "a series converges by custom": r"\[ \sum_{k=0}^\infty q^k = \frac{1}{1 - q} \] %mild",
    "a count is an integer by custom": r"""
        \begin{lemma} For $m > 0$ we have $m^3 \ge m$. %mild
        \end{lemma} \begin{lemma} For $m > 0$ we have $m^3 \ge m + 1$. %flagged
        \end{lemma}""",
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
    "nor a second rule": r"""The plain method has \[ y_{k+1} = y_k + d_k. \]
        With a step $h > 0$, so \[ y_{k+1} = y_k + h d_k. \] %quiet""",
    "nor a parallel bound": r"""We know that \[ |u - t_1| + t_{k} \le 1 \]
        and so too \[ |u - t_2| + t_{k} \le 1 \] %quiet""",
    "nor the other tail": r"""We have shown that \[ \Pr[Z - c \ge s] \le e^{-s^2}. \]
        Likewise we have \[ \Pr[Z - c \le -s] \le e^{-s^2}. \] %quiet""",
    "nor what a minimiser does": r"""By optimality,
        \[ \|y - u\|^2 + \lambda \|u\|_1 \le \|y - v\|^2 + \lambda \|v\|_1. \] %quiet""",
    "nor a constraint": r"""Let $0 < C < 1$. We have shown that
        \[ \|u - v\| \le C \|u - v\| \] %quiet""",
    "nor a ratio's size": r"Recall that \[ \frac{\Lambda}{\lambda} \ge 1 \] %quiet",
    "nor a factor that may be 1": r"Hence \[ b \, Z(c) = b \] %quiet",
    "a definition at its first point": r"""Let $v(t) = h(t) \int_c^t g(s) \, ds$.
        Then $v(c) + 1 = 1$. %proved""",
    "nor sides that agree only where both round to 0": r"""
        Let $G$ be $c$-strongly-convex, and let $h$ be convex.
        Let $u = \argmin_{z \in D} G(z)$ and $v = \argmin_{z \in D} [h(z) + G(z)]$.
        Then $\langle \nabla G(u), v - u \rangle \ge 0$. Hence
        \[ [G(u) + h(u)] - [G(v) + h(v)] \ge \frac{c}{2} \|u - v\|^2 \] %quiet""",
    "nor a vector beside entries that were not read": r"""
        \begin{lemma} For all $w \in \mathbb{R}^d$ and $k \ge 1$,
        \[ \sum_{j=1}^k w_j^2 \le \|w\|^2. \] \end{lemma} %quiet
        \begin{lemma} Let $v \in \mathbb{R}^d$ with $\|v\| \le 2$. Then $v_1 v_2 \le 2$. %quiet
        \end{lemma}""",
    "nor a step that takes their squares for its norm": r"""
        \[ \|w\|^2 + \sum_{j=1}^d w_j^2 \le \|w\|^2 + 2\sum_{j=1}^d w_j^2 - \|w\|^2 \] %quiet""",
    "nor the first of two cases that are named together": r"""
        Consider two cases: (a) $b \le c/2$, and (b) $b > c/2$. In case (a), choose $d = 1$. Then
        \[ U(z) - 2db \ge U(z) - c \] %quiet""",
    "nor what is said to exist": r"""\begin{lemma}
        There is a constant $K > 0$ such that $s^3 \le K e^s$ for all $s > 0$. %quiet
        \end{lemma}""",
    "nor an inequality between letters that words tie": r"""\begin{lemma}
        Let $p, q, r > 0$ be the sides of a triangle. Then $pr < qr + r^2$. %quiet
        \end{lemma}""",
    "nor that two things may differ": r"""Let $b \ge 0$, and put $c = -b$.
        In general, \[ b \ne c. \] %quiet""",
    "nor a parity": r"Let $m \ge 2$ be even. Then $(-1)^m = 1$. %quiet",
    "nor a common logarithm": r"So \[ \log 1000 = 3 \] %quiet",
    "nor a rounded percentage": r"So \[ 1/3 = 33\% \] %quiet",
    "nor a negative letter": r"Hence \[ y < -1 \] %quiet",
    "nor Jensen's inequality for a measure that may have mass 1": r"""
        \[ \left(\int h \, d\nu\right)^2 \le \int h^2 \, d\nu \] %quiet""",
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
        (r"For all $p$, \[ p + p = \frac12 p. \]", r"the 1/2 in \frac12 p should be 2"),
        (r"For all $p$, \[ (p - 1)^2 = p^2 + 2p + 1. \]", "the + before 2p should be -"),
    ],
)
def test_a_suspect_comes_with_a_failure_and_a_proved_edit(text, wording):
    (link,) = links(text)
    judgement = judge(link.question, 10)
    assert [outcome.verdict for _, outcome in judgement.results] == ["refuted", "proved"]
    assert edits(link.question)[judgement.edit].worded(link) == wording
