"""Where the user's comments hold. Sidecars are in tests/ledger/test_papers.py."""

import pytest

from boundkit.paper.argument import read_outline
from boundkit.paper.tex import read_text


def outline(*lines):
    return read_outline(read_text("\n".join(lines)))


def given(entry):
    return sorted(map(str, entry.link.question.with_role("assume", "let")))


def test_an_assumption_lasts_to_the_next_section_unless_it_precedes_the_first():
    found = outline(
        r"\newcommand{\eps}{\varepsilon}",
        r"% boundkit: assume $\eps > 0$",
        r"\section{One}",
        r"%% Boundkit: assume x > \eps",
        r"\[ 2x > \eps \]",
        r"\subsection{More}",
        r"\[ 3x > \eps \]",
        r"\section{Two}",
        r"\[ 4x > \eps \]",
    )
    both = ["epsilon > 0", "x > epsilon"]
    assert list(map(given, found.entries)) == [both, both, ["epsilon > 0"]]
    assert [e.link.question.stated_by_user for e in found.entries] == [True, True, False]


def test_a_section_comment_ends_assumptions_and_no_definition():
    found = outline(
        "% boundkit: section One",
        "% boundkit: assume x > 1",
        "% boundkit: let $f(t) = 2t$",
        r"\[ f(x) > x. \]",
        "% boundkit: section Two",
        r"\[ f(x) > 2. \]",
    )
    assert [(e.section, given(e)) for e in found.entries] == [
        ("One", ["f(x) = 2*x", "x > 1"]),
        ("Two", ["f(x) = 2*x"]),
    ]


def test_a_comment_in_mid_sentence_does_not_reach_back():
    found = outline(r"We have $2x > 0$ and", "% boundkit: assume x > 1", r"\[ 3x > 0. \]")
    assert list(map(given, found.entries)) == [[], ["x > 1"]]


def test_comments_in_a_lemma_end_with_its_proof():
    found = outline(
        r"\begin{lemma}",
        "% boundkit: assume x > 1",
        "% boundkit: let c = 2",
        r"\end{lemma} \begin{proof} \[ c x > 1. \] \end{proof}",
        "% boundkit: assume y > c",
        r"\[ x y > c. \]",
    )
    assert list(map(given, found.entries)) == [["c = 2", "x > 1"], ["y > c"]]


@pytest.mark.parametrize(("opening", "closing"), [("", ""), (r"\begin{lemma}", r"\end{lemma}")])
def test_a_definition_replaces_an_earlier_one(opening, closing):
    found = outline(
        "% boundkit: let c = 1",
        r"\[ c > 0. \]",
        opening,
        "% boundkit: let c = 2",
        rf"\[ c > 1. \] {closing}",
    )
    assert list(map(given, found.entries)) == [["c = 1"], ["c = 2"]]


def test_a_skip_is_for_the_one_display_before_which_or_in_which_it_stands():
    found = outline(
        r"\[ 0 < 1 \]",
        "% boundkit: skip by contradiction",
        r"so $1 < 2$ and \[ 1 < 0 < -1 \]",
        r"\[ 2 < 0 \] % boundkit: skip",
        r"\[ 3 < 4 \]",
        r"\[ 4 < 0 % boundkit: accept: Euler",
        r"\]",
        "% boundkit: skip",
        r"\[ x^2 \] \[ 5 < 6 \]",
    )
    waived = {e.link.quote: (e.waived, e.reason) for e in found.entries if e.waived}
    assert waived == {
        "1 < 0": ("skipped", "by contradiction"),
        "0 < -1": ("skipped", "by contradiction"),
        "2 < 0": ("skipped", ""),
        "4 < 0": ("accepted", "Euler"),
    }


@pytest.mark.parametrize(
    ("assumed", "body", "expected"),
    [
        (r"$\norm{v}_2 \le 1$", r"\|v\|_2^2 \le 1", "norm(v) <= 1"),
        (r"\|v\| \le 1", r"\|v\|^2 \le 1", "norm(v) <= 1"),
        ("norm_of_v <= 1", r"\|v\|^2 \le 1", "norm(v) <= 1"),
        ("norm_of_v_2 <= 1", r"\|v\|_2^2 \le 1", "norm(v) <= 1"),
        ("E_of_X_2 <= 1", r"\mathbb{E}[X^2] \le 2", "E(X^2) <= 1"),
        ("x_hat_1 > 0", r"2\hat x_1 > 0", "x_hat_1 > 0"),
        ("n integer", r"n^2 \ge n", "n integer"),
    ],
)
def test_a_term_is_named_in_latex_or_by_its_plain_name(assumed, body, expected):
    found = outline(f"% boundkit: assume {assumed}", rf"\[ {body} \]")
    assert (found.errors, given(found.entries[0])) == ([], [expected])


@pytest.mark.parametrize(
    ("comment", "cause"),
    [
        ("assume x >", "the text ends"),
        ("suppose x > 0", "not 'suppose'"),
        ("assume norm_of_w <= 1", "no term called norm_of_w"),
        ("assume $x$ is rather small", ""),
        ("let x > 0", ""),
        ("let $f$ is convex", ""),
        ("assume", ""),
    ],
)
def test_a_bad_comment_is_an_error_at_its_line_and_supposes_nothing(comment, cause):
    found = outline("", f"% boundkit: {comment}", r"\[ 2x > \|v\| \]")
    ((place, message),) = found.errors
    assert (place.line, cause in message, given(found.entries[0])) == (2, True, [])
