"""Papers as ledgers: their sidecars, their files and formats, and the verdicts on their links."""

import codecs
import shutil
import sys
from pathlib import Path

import pytest

from boundkit import check
from boundkit.ledger.reports.links import explanation
from boundkit.ledger.sources import load

TWO_LEMMAS = r"""\begin{lemma}\label{lem:one} \[ 2x > 1. \] \end{lemma}
\begin{lemma} \[ 3x > 1 > -x. \label{eq:two} \] \end{lemma}
"""


def steps(*sources, **options):
    ledgers = load(sources, **options)
    return [step for ledger in ledgers for step in ledger.steps if step.kind != "theorem"]


def read(step):
    """A link with the user's lines that reach it; any other step by its claim or its words."""
    if step.question is None:
        return str(step.claim or step.text)
    given = sorted(map(str, step.question.with_role("assume", "let")))
    return " for ".join(filter(None, [str(step.question.link), ", ".join(given)]))


def readings(*sources, **options):
    return list(map(read, steps(*sources, **options)))


def verdicts(*sources):
    return [finding.verdict for finding in check(*sources, jobs=1).links]


@pytest.mark.parametrize("heading", ["The proof", "the PROOF", "sec:proof", "2"])
def test_a_sidecar_holds_throughout_or_in_a_section(write, heading):
    latex = r"""\def\e{\epsilon} \section{Start} \[ x < \e \] \section{The proof}\label{sec:proof}
\[ 2x < \e \]
\[ 1 < 0 \label{absurd} \]
\[ 2 < 0 \]"""
    lines = "assume $\\e > 0$\nskip absurd on purpose\nskip paper.tex:4\n"
    write("my paper/paper.bounds", f"{lines}section {heading}\nassume x < 0\nown: 1 < 2\n")
    assert readings(write("my paper/paper.tex", latex)) == [
        "x < epsilon for epsilon > 0",
        "2*x < epsilon for epsilon > 0, x < 0",
        "skipped: on purpose",
        "skipped, as the user asks",
        "1 < 2",
    ]


def test_a_line_that_names_nothing_in_the_paper_is_an_error(write):
    lines = "skip gone\nat paper.tex:9 assume x > 0\nsection Lost\nassume x > 0\nassume y > 0\n"
    write("paper.bounds", lines + "section Mine\nassume z > 0\nown: 2*z > 0\n")
    found = [(step.kind, step.line) for step in steps(write("paper.tex", r"\[ 1 < 2 \]"))]
    assert found == [("claim", 1), ("error", 1), ("error", 2), ("error", 3), ("claim", 8)]


def test_a_bad_line_costs_no_other(write):
    write("paper.bounds", "assume x > \\a\nassume x >\nassume x > 1\n")
    link, *errors = steps(write("paper.tex", r"\def\a{\a} \[ 2x > 1 \]"))
    assert read(link) == "2*x > 1 for x > 1"
    assert sorted((error.kind, error.line) for error in errors) == [("error", 1), ("error", 2)]


@pytest.mark.parametrize(
    ("target", "reached"),
    [
        ("lem:one", [True, False, False]),
        ("Lemma 2", [False, True, True]),
        ("eq:two:", [False, True, True]),
        ("paper.tex:2", [False, True, True]),
        ("paper.tex:2:25", [False, False, True]),
    ],
)
def test_a_line_is_aimed_at_a_theorem_a_display_or_a_link(write, target, reached):
    write("paper.bounds", f"at {target} assume x > 1\n")
    latex = r"\newtheorem{lemma}{Lemma}" + TWO_LEMMAS
    assert ["for x > 1" in text for text in readings(write("paper.tex", latex))] == reached


def test_an_aimed_definition_holds_nowhere_else(write):
    write("paper.bounds", "let c = 1\nat first let c = 2\nassume x > c\n")
    latex = r"\[ 2x > c. \label{first} \] \[ 3x > c. \]"
    assert readings(write("paper.tex", latex)) == [
        "2*x > c for c = 2, x > 1",
        "3*x > c for c = 1, x > 1",
    ]


def test_a_sections_definition_lasts_until_another_replaces_it(write):
    write("paper.bounds", "section 3\nlet c = 3\nsection 1\nlet c = 1\n")
    latex = "".join(rf"\section{{S}} \[ c > {n}. \]" for n in (4, 5, 6))
    found = readings(write("paper.tex", latex))
    assert found == ["c > 4 for c = 1", "c > 5 for c = 1", "c > 6 for c = 3"]


def test_an_accepted_link_is_cited_and_never_proved(write):
    write("paper.bounds", "accept lem:one by Gauss (1801)\n")
    first = check(write("paper.tex", TWO_LEMMAS.split("\n")[0]), jobs=1).links[0]
    assert (first.verdict, first.step.text) == ("cited", "by Gauss (1801)")


def test_a_claim_that_starts_like_a_line_about_the_paper_is_still_a_claim(write):
    write("paper.bounds", "accept: 1 < 2\nskip: 2 < 3\nat last: 3 < 4\n")
    found = steps(write("paper.tex", r"\[ 0 < 1 \]"))
    assert [step.name for step in found[1:]] == ["accept", "skip", "at last"]


def test_a_chapters_sidecar_is_for_that_chapter_alone(write):
    write("main.bounds", "assume y > 0\n")
    write("parts/one.bounds", "assume x > 1\n")
    write("parts/one.tex", r"\[ 2x > y. \]")
    write("main.tex", r"\input{parts/one} \[ 3x > y. \]")
    expected = ["2*x > y for x > 1, y > 0", "3*x > y for y > 0"]
    assert readings("main.tex") == readings(".") == expected


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_sidecar_outside_the_root_is_listed_and_not_read(write):
    secret = write("secret.bounds", "assume x > 12345\n")
    paper = write("paper/paper.tex", r"\[ 2x > 1 \]")
    Path("paper/paper.bounds").symlink_to(secret.absolute())
    link, unread = steps(paper)
    assert (read(link), unread.withheld, "--root" in unread.text) == ("2*x > 1", True, True)
    assert readings(paper, root=".") == ["2*x > 1 for x > 12345"]


def test_an_input_outside_the_root_leaves_the_run_open(write):
    write("secret.tex", r"\[ 12345 < 12346 \]")
    paper = write("paper/paper.tex", r"\input{../secret} \[ 1 < 2 \]")
    report = check(paper, jobs=1)
    assert (report.exit_status("refuted"), "12345" in str(report)) == (3, False)
    assert readings(paper, root=".") == ["12345 < 12346", "1 < 2"]


def test_each_link_has_the_file_and_line_that_it_stands_in(write):
    write("own.sty", r"\newcommand{\two}{2} \def\show{\[ 9 < 1 \]}")
    write("parts/one.tex", "\n\\[ 1 < \\two \\] \\input parts/two \n")
    write("parts/two.tex", r"\[ \two < 3 \] \endinput \[ 1 > 2 \]")
    latex = r"\usepackage{amsmath, own} \include{parts/one} \input{gone} \[ 3 < 4 \]"
    *links, missing = steps(write("paper.tex", latex))
    assert [(Path(step.file).as_posix(), step.line, read(step)) for step in links] == [
        ("parts/one.tex", 2, "1 < 2"),
        ("parts/two.tex", 1, "2 < 3"),
        ("paper.tex", 1, "3 < 4"),
    ]
    assert (missing.withheld, "'gone'" in missing.text) == (True, True)


def test_a_chapter_that_two_papers_share_counts_once(write):
    write("shared.tex", r"\[ 1 < 2 \]")
    for name, own in (("long", "2 < 3"), ("short", "3 < 4")):
        write(f"{name}.tex", rf"\begin{{document}} \input{{shared}} \[ {own} \] \end{{document}}")
    everything = ["1 < 2", "2 < 3", "3 < 4"]
    assert readings(".") == readings("long.tex", "shared.tex", "short.tex") == everything


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_an_archive_is_checked_with_the_sidecar_beside_it(write, form):
    write("sent/main.tex", r"\begin{document} \input{body} \end{document}")
    write("sent/body.tex", r"\[ x^2 > x. \] \[ 2^{10} < 1000. \]")
    write("2401.01234.bounds", "assume x > 1\n")
    assert verdicts(shutil.make_archive("2401.01234", form, "sent")) == ["proved", "refuted"]


def test_an_archives_own_sidecar_and_inline_supplement_are_read(write):
    write("sent/main.tex", r"\begin{document} So $1 < 2$. \[ x^2 > x. \] \end{document}")
    write("sent/main.bounds", "assume x > 1\nown: 2 < 1\n")
    write("sent/more.tex", r"\begin{document} Clearly $3 < 2$. \end{document}")
    report = check(shutil.make_archive("paper", "zip", "sent"))
    assert [step.verdict for step in report.steps] == ["proved", "proved", "refuted", "refuted"]


def test_what_a_cancelled_number_leaves_is_no_power(write):
    text = r"\[ \frac{\cancel{4}^{2}}{\cancel{2}} = 2. \] \[ \cancel{2} \cdot 3 = 6. \]"
    assert verdicts(write("paper.tex", text)) == ["needs assumptions", "proved"]


def test_markdown_is_checked(write):
    write("note.bounds", "skip note.md:5\n")
    page = "Let $x > 1$. Then\n\n$$ x^2 > x. $$\n\n$$ 1 < 0. $$\n\n$$ 2^{10} < 1000. $$\n"
    assert verdicts(write("note.md", page)) == ["proved", "not checked", "refuted"]


CLEAN = "% Théorème\n% boundkit: assume $0 < x < 1$\n"
CLEAN += "\\begin{align}\n x^2 &< x \\\\\n &< 2\n\\end{align}\n"
SAVED = {
    "mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "windows": CLEAN.replace("\n", "\r\n").encode(),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "latin-1": CLEAN.encode("latin-1"),
    "utf-16": CLEAN.encode("utf-16"),
    "hard spaces": CLEAN.replace(" ", "\xa0").encode(),
    "tabs": CLEAN.replace(" ", "\t").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(write, form):
    found = [(read(step), step.line) for step in steps(write("paper.tex", SAVED[form]))]
    assert found == [("x^2 < x for 0 < x, x < 1", 4), ("x < 2 for 0 < x, x < 1", 5)]


@pytest.mark.parametrize(
    ("latex", "verdict"),
    [
        (r"\[ \sqrt{a + b} \le \sqrt a + \sqrt b \]", "needs assumptions"),
        (r"\[ x^2 \le x \]", "needs assumptions"),
        ("% boundkit: assume x > 0\n\\[ x^2 \\le x \\]", "refuted"),
        (r"\[ x \le x + \|v\| \]", "proved"),
        (r"\[ 2^{10} < 1000 \]", "refuted"),
        (r"\[ x \lesssim y \]", "not checked"),
        ("% boundkit: assume x >= 1\n\\[ x^2 \\lesssim x \\]", "refuted"),
        (r"\[ \|v\|^2 \le \|v\| \]", "needs assumptions"),
    ],
)
def test_a_failure_counts_only_where_nothing_more_may_be_supposed(write, latex, verdict):
    assert verdicts(write("paper.tex", latex)) == [verdict]


def test_a_link_up_to_a_constant_gets_its_constant(write):
    latex = "% boundkit: assume x >= 1\n\\[ x + 1 \\lesssim x. \\] \\[ x \\gtrsim 3x. \\]"
    found = check(write("paper.tex", latex), jobs=1).links
    assert [(f.verdict, f.constant) for f in found] == [("proved", "2"), ("proved", "1/3")]


@pytest.mark.parametrize(
    "link",
    [
        r"\eta(1 - \eta/2) \ge \eta/2",
        r"\log(1 + \hat x_1) \le \hat x_1",
        r"\sqrt{\epsilon\varepsilon} \le \epsilon + \varepsilon",
    ],
)
def test_the_suggested_line_makes_the_link_provable(write, link):
    (before,) = check(write("paper.tex", rf"\[ {link} \]"), jobs=1).steps
    assert before.verdict == "needs assumptions"
    assert verdicts(write("paper.tex", f"{before.suggestion}\n\\[ {link} \\]")) == ["proved"]


def test_no_line_is_suggested_for_a_link_that_always_fails(write):
    (finding,) = check(write("paper.tex", r"\[ x^2 + 1 < x \]"), jobs=1).steps
    assert (finding.verdict, finding.suggestion) == ("suspect", None)


@pytest.mark.parametrize(
    ("middle", "last", "expected"),
    [
        ("v_0 - v_n + 1", "v_0 - v_n + 2", ["suspect", "suspect"]),
        ("v_1 - v_{n+1} + 2", "1 + v_1 - v_{n+1}", ["suspect", "needs assumptions"]),
    ],
)
def test_two_links_of_a_chain_are_flagged_only_for_two_slips(write, middle, last, expected):
    chain = rf"\[ \sum_{{k=1}}^n (v_k - v_{{k+1}}) + 1 = {middle} = {last} \]"
    assert verdicts(write("paper.tex", chain)) == expected


def test_what_is_taken_for_granted_is_in_the_authors_latex(write):
    latex = r"Let $c > 0$. Then $\sum_{x \in B(y^\star, r)} c = c\,|B(y^\star, r)|$."
    (finding,) = check(write("paper.tex", latex), jobs=1).links
    assert r"taken for granted: B(y^\star, r) is finite" in explanation(finding, finding.step.link)


@pytest.mark.parametrize(
    ("declaration", "link", "condition"),
    [
        (r"p \in [1, \infty]", "1/p > 0", "p < oo"),
        (r"f : \mathbb{R} \to [-\infty, \infty]", "f(x) + 1 > f(x)", "-oo < f(x) < oo"),
    ],
)
def test_what_may_be_infinite_is_asked_to_be_finite(write, declaration, link, condition):
    latex = f"Let ${declaration}$. Then ${link}$."
    (finding,) = check(write("paper.tex", latex), jobs=1).links
    assert finding.suggestion == f"% boundkit: assume {condition}"
    assert verdicts(write("paper.tex", f"{finding.suggestion}\n{latex}")) == ["proved"]


def test_a_failing_point_has_only_the_letters_that_matter(write):
    latex = r"Let $a, b > 0$, $c > a$ and $d > c + b$. Then $(a+b)^2 = a^2 + ab + b^2$."
    (finding,) = check(write("paper.tex", latex), jobs=1).links
    assert explanation(finding, finding.step.link)[0].startswith("at a = 1, b = 1: ")


def test_a_subscript_is_not_said_to_be_real(write):
    (finding,) = check(write("paper.tex", r"We have $T_{in}^2 \ge 0$."), jobs=1).links
    assert finding.step.link.notes == ["taken to be real: T"]
