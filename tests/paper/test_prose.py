"""What the words round a formula make of it, seen in the premises of the last link."""

import pytest

from boundkit.notation.prose import adjectives, describing
from boundkit.notation.prose.phrases import phrase_at
from boundkit.notation.tree.rows import read_formula
from boundkit.paper.argument import read_outline
from boundkit.paper.tex import read_text


def questions(text):
    return [entry.link.question for entry in read_outline(read_text(text)).entries]


def premises(text):
    return [str(premise) for premise in questions(text)[-1].premises]


GIVEN = [
    (r"Set $\eta = 1/L$. Then $2\eta < 3/L$.", "eta = 1/L"),
    (r"We now set $\eta = 1/L$ and get $2\eta < 3/L$.", "eta = 1/L"),
    (r"Take $c^2 = 3$. Then $2c < 4$.", "c^2 = 3"),
    (r"Denote $y \equiv a + b$. Then $2y < ab$.", "y = a + b"),
    (r"Look at the gap $g = b - a$. Then $2g < ab$.", "g = b - a"),
    (r"Suppose that we have $a < b$. Then $2a < 2b$.", "a < b"),
    (r"For $t = 1$ to $T$, we have $2t \le 2T$.", "t <= T"),
    (r"By convexity $2u \le v$. Hence $4u \le 2v$.", "2*u <= v"),
    (r"One can show that $2u \le v$. Hence $4u \le 2v$.", "2*u <= v"),
    (r"By equation \eqref{a}, \[ 2u \le v. \] Hence $4u \le 2v$.", "2*u <= v"),
    (r"To bound it, solving for $u$ gives $2u \le v$. Hence $4u \le 2v$.", "2*u <= v"),
    (r"To prove this, note that $2u \le v$. Hence $4u \le 2v$.", "2*u <= v"),
    (r"By Jensen, \[ u^2 \le u \] since $u \le 1$.", "u <= 1"),
    (r"Thus \[ u^2 \le u, \] as $u \le 1$.", "u <= 1"),
    (r"Thus \[ u^2 \le u. \] The last inequality holds because $u \le 1$.", "u <= 1"),
    (r"Thus \[ u^2 \le u. \] Here (a) uses the bound $u \le 1$.", "u <= 1"),
    (r"Thus \[ u^2 \le 1/n, \] where in the last step we chose $u = 1/n$.", "u = 1/n"),
    (r"Thus \[ u^2 \le u. \] where the last line holds if we take $u \le 1$.", "u <= 1"),
    (r"Thus \[ u^2 \le c. \] Here $c = u^2 + 1$.", "c = u^2 + 1"),
    (r"Then \[ u^2 \le c \] where $c = 2v$, and $v > u^2$.", "v > u^2"),
    (r"Thus \[ u^2 \le 1/n \] by taking $u = 1/n$.", "u = 1/n"),
    (r"Thus \[ u^2 \le u, \] assuming $u \le 1$.", "u <= 1"),
    (r"Thus \[ u^2 \le u \] thanks to $u \le 1$.", "u <= 1"),
    (r"Without loss of generality, $u \le 1$. So $u^2 \le u$.", "u <= 1"),
    (r"Case 1. $u \le 1$. Then $u^2 \le u$.", "u <= 1"),
    (
        r"""\begin{lemma} Suppose that for all $t \ge 1$, we have $2g_t \le G$. \end{lemma}
        \begin{proof} \[ 4g_t \le 2G \] \end{proof}""",
        "t integer and t >= 1 => 2*g_t <= G",
    ),
    (r"For $x > 0$ we have $2x > x$, and for $x < 0$ we have $3x < x$.", "x < 0"),
    (r"At $u = 0$ we have \[ e^u + 1 = 2. \]", "u = 0"),
    (r"Take $u > 0$. The choice $u = 1/n$ gives $u^2 \le 1/n$.", "u = 1/n"),
    (r"Assume for contradiction that $u \le 1$. So $u^2 \le u$.", "u <= 1"),
    (r"Suppose $x > 0$. If $x < 1$, then $x^2 < x$.", "x > 0"),
    (r"Suppose $x > 0$. To get a contradiction, note that $2x > x$. So $3x > x$.", "x > 0"),
    (r"Let $b < 1$. The case $b < a$ is symmetric. So $2b < 2$.", "b < 1"),
    (
        r"""\begin{lemma} Let $h < 1$. Then $2h < 2$. Choosing $h = 0$ gives $h^2 < 1$. \end{lemma}
        \begin{proof} \[ 6h < 6 \] \end{proof}""",
        "h < 1",
    ),
    (r"Suppose the steps are small, i.e., $2u \le 1$. Then $4u^2 \le 2u$.", "2*u <= 1"),
    (r"Let it satisfy the following bound: \[ 2u^2 \le v + 1. \] So $u^2 < v$.", "2*u^2 <= v + 1"),
    (r"Throughout, we assume $u \le 1$. \section{B} So $u^2 \le u$.", "u <= 1"),
    (r"\begin{assumption} It has size $2u \le 1$. \end{assumption} So $u^2 \le u$.", "2*u <= 1"),
    ("Suppose there is a $c$ such that $2u \\le c^2$.\n\nSo $4u \\le 2c^2$.", "2*u <= c^2"),
    (r"We will show that the method with the rule \[ y = 2x \] works. So $2y < x$.", "y = 2*x"),
    (
        r"""So $2S > 1$. \begin{lemma} Then $S = a + b$ is small. \end{lemma}
        \begin{proof} \[ 2S = 2a + 2b \] \end{proof}""",
        "S = a + b",
    ),
    (r"For $n = 1$, the sum is empty. So $2n < 3$.", "n = 1"),
    (
        r"\[ 3u \le v \label{a} \] \section{B} Thus \[ 6u \le 2v. \] This follows from \eqref{a}.",
        "3*u <= v",
    ),
]
WITHHELD = [
    (r"Let $a \equiv b$ modulo $n$. Then $2a < b$.", "a = b"),
    (r"So $2a = b = c$ modulo $n$. Then $4a < b$.", "2*a = b"),
    (r"In $\mathbb{F}_2^n$, let $u + v + w = 0$. Then $2u + 2v < w$.", "u + v + w = 0"),
    (r"Let $c = a^2$, so $2c < b$. Alternatively, $c = a^3$. Then $3c < ab$.", "c = a^2"),
    (r"Case 1. $u \le 1$. Stop. Case 2. $u > 1$. Then $u^2 > u$.", "u <= 1"),
    (r"We know it, since otherwise $2u \le v$. Hence $4u \le 2v$.", "2*u <= v"),
    (
        r"""\begin{lemma} There is a $C$ such that \[ 2u \le C^2. \] \end{lemma}
        \begin{proof} \[ 4u \le 2C^2 \] \end{proof}""",
        "2*u <= C^2",
    ),
    (r"For $x > 0$ we have $2x > x$, and for $x < 0$ we have $3x > 0$.", "x > 0"),
    (r"If $x > 0$ then $2x > x$, but if $x < 0$ then $3x > 0$.", "x > 0"),
    (r"We prove by induction that $2u \le v$. Now $4u \le 2v$.", "2*u <= v"),
    (r"For $x \le 1$, we have $2x \le 2$. For $x > 1$, we have $3x > 3$.", "x <= 1"),
    (r"Suppose $x \le 1$. Then $2x \le 2$. When $1 < x$, we have $3x > 3$.", "x <= 1"),
    (r"Suppose $x \le 1$. Then $2x \le 2$. In both cases, $3x \le 3$.", "x <= 1"),
    (r"Suppose $x \le 1$. Then $2x \le 0$, a contradiction. Hence $3x > 3$.", "x <= 1"),
    (r"Base case: $n = 1$. Then $2n \le 2$. Inductive step: we have $3n \le 3$.", "n = 1"),
    (r"\begin{itemize} \item $x < 1$: fine. \item $x > 1$: $3x > 3$. \end{itemize}", "x < 1"),
    (
        r"""\begin{lemma} If $x < 1$ then $2x < 2$. If $x > 2$ then $2x > 4$. \end{lemma}
        \begin{proof} \[ 3x > 3 \] \end{proof}""",
        "x > 2",
    ),
    (
        r"""\begin{lemma} Let $h < 1$. Then $2h < 2$. Choosing $h = 0$ gives $h^2 < 1$. \end{lemma}
        \begin{proof} \[ 6h < 3 \] \end{proof}""",
        "h = 0",
    ),
    (r"The case $n = 0$ is trivial. So $2n < 3$.", "n = 0"),
    (r"Throughout this section, assume $u \le 1$. \section{B} So $u^2 \le u$.", "u <= 1"),
    (r"So $2w > w^2$, the same applies for $w < 0$.", "w < 0"),
    (r"Sum this from $s = 1$ to $s = t$. Then $2s < 3$.", "s = 1"),
    (r"For $t = 1$ to $T$, we have $2t \le 2T$.", "t = 1"),
    (r"Look at the point $g = b - a$. Then $2g < ab$.", "g = b - a"),
    (r"Count those divisible by primes $p \ge k$. Then $2p > k$.", "p >= k"),
    (r"We will show that $2u \le v$. Hence $4u \le 2v$.", "2*u <= v"),
    (r"To prove this, we have to get $2u \le v$. Hence $4u \le 2v$.", "2*u <= v"),
    (r"If one can show that $2u \le v$, all is well. Now $4u \le 2v$.", "2*u <= v"),
    (r"If $S$ is a finite set such that $u < 1$, stop. Now $2u < 2$.", "u < 1"),
    (r"This is clear for $n = 1$. We have $2n < 3$.", "n = 1"),
    (r"For $n = 1$, it is clear. In the inductive step, $2n < 3$.", "n = 1"),
    ("So $2n > m$. We start with $n = 1$.\n\nNow $2n < 3$.", "n = 1"),
    (r"Let $n = 15$. \subsection{Costs} We have $2n < 31$.", "n = 15"),
    ("So $c > d$. Take $c = 2d$.\n\nChoosing $c \\ge 4d$, we have $2c > d$.", "c = 2*d"),
]


@pytest.mark.parametrize(("text", "premise"), GIVEN)
def test_what_the_words_give_is_a_premise(text, premise):
    assert premise in premises(text)


@pytest.mark.parametrize(("text", "premise"), WITHHELD)
def test_what_they_do_not_give_is_none(text, premise):
    assert premise not in premises(text)


@pytest.mark.parametrize(
    "text",
    [
        r"We have for all $t > 0$ that \[ 2u \le t^2. \]",
        r"For this model the costs become \[ 2u \le t^2. \]",
        r"Taking logarithms leaves us with \[ 2u \le t^2. \]",
        r"The method with $t = 1/L$ satisfies \[ 2u \le t^2. \]",
        r"\begin{solution} So \[ 2u \le t^2. \] \end{solution}",
        r"Assuming $t > 1$, \[ 2u \le t^2. \]",
        r"The method with $t = 1/L$ has regret \[ 2u \le t^2. \]",
        r"By the optimality condition, \[ 2u \le t^2. \]",
        r"We need to bound it: \[ 2u \le t^2. \]",
        r"Choose $t = 2c$ so that $2u \le t^2$.",
        r"Then $2u \le t^2$, $t = 1, \dots, n$.",
    ],
)
def test_a_claim_is_not_taken_for_a_condition(text):
    assert [(str(q.link), q.asserted) for q in questions(text)] == [("2*u <= t^2", True)]


@pytest.mark.parametrize("opening", ["With this choice,", "Let us compute", "We write"])
def test_a_calculation_does_not_define_its_first_side_again(opening):
    text = rf"Put $R = 2u$. {opening} \[ R = u + u \le 3u. \]"
    assert [str(premise) for premise in questions(text)[0].premises] == ["R = 2*u"]


@pytest.mark.parametrize(
    ("lines", "is_given"),
    [
        (r"\State $y_t \gets 2x_t$", True),
        (r"\State $y_0 = 0$ \If{$x_t > 0$} stop \EndIf \State $y_t = 2x_t$", True),
        (r"\State $g \gets x_t$ \State $y_t \gets 2g$", False),
        (r"\If{$x_t > 0$} \State $y_t \gets 2x_t$ \EndIf", False),
        (r"\State $y_t \gets 2x_t$ \State $y_t \gets y_t + 1$", False),
        (r"$y_t \gets 2x_t$ \end{algorithm} \begin{algorithm} $y_k \gets 3x_k$", False),
    ],
)
def test_an_update_in_pseudocode_is_a_definition_if_it_has_no_rival(lines, is_given):
    text = rf"\begin{{algorithm}} {lines} \end{{algorithm}} \section{{B}} So \[ 3y_t = 6x_t. \]"
    assert premises(text) == ["y_t = 2*x_t"] * is_given


def test_a_run_of_adjectives_is_read_once(monkeypatch):
    (shape,) = read_formula(r"n \times n")
    looks = []
    monkeypatch.setattr(adjectives, "phrase_at", lambda *at: looks.append(at) or phrase_at(*at))
    counts = []
    for length in (40, 80):
        looks.clear()
        describing.describe([shape, "matrix"] * length)
        counts.append(len(looks))
    assert counts[1] < 2.5 * counts[0]


def test_an_inequality_far_from_its_let_is_claimed():
    (question,) = questions(r"Take expectations and bound \[ R \le u^2 + v. \]")
    assert (question.asserted, question.premises) == (True, ())


def test_a_consequence_is_no_reason_for_the_display_before_it():
    text = r"Thus \[ u^2 \le u. \] The last inequality holds always, and hence $u \le 1$."
    assert [len(question.premises) for question in questions(text)] == [0, 1]
