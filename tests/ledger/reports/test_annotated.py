"""The page of a paper, and a paper in a notebook."""

import re
from importlib import resources

import pytest

from boundkit import InputError, Paper, check
from boundkit.ledger.reports.page import page

LATEX = r"""\newtheorem{lemma}{Lemma} \newtheorem{theorem}{Theorem} \newcommand{\eps}{\varepsilon}
\title{<b>Notes</b>} \section{On <i>roots}
An introduction that asserts nothing.

\begin{lemma}[<u>small]\label{small}
Let $0 < \eps < 1$. Then \[ \eps^2 < \eps. \label{square} \]
\end{lemma}
\begin{theorem} Let $b = a + 1$. The <script> is not small. \end{theorem}
\begin{proof} As in \cref{small}, \href{https://example.org}{or here},
\begin{align}
  b^2 &= (a + 1)^2 && \text{<img src=x>} \\
            &= b + a^2 + 2a.
\end{align}
\end{proof}
% boundkit: skip <em>
\[ \sqrt{p/q} + p + p^2 + p^3 + p^4 + p^5 + p^6 + p^7 + p^8 + p^9 + p^{10} + p^{11} < 0 \]
"""
MEASURE = """
const sign = page.querySelector(".paper .sign.suspect"), finding = sign.popoverTargetElement;
const hidden = !finding.offsetHeight;
sign.click();
const box = finding.getBoundingClientRect(), premise = finding.querySelector(".premises a");
premise.click();
return {
  opens: hidden && box.height > 0 && box.right <= 360 && box.bottom <= 600,
  drawn: finding.querySelector("use").getBoundingClientRect().width > 200,
  leads: !!page.querySelector(".theorem :target") && finding.matches(":popover-open"),
  marked: frames[0].getComputedStyle(sign, "::after").content == '"!"',
  font: [...page.fonts].some(font => font.status == "loaded"),
};"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("paper") / "paper.tex"
    path.write_text(LATEX)
    return check(path, jobs=1)


@pytest.fixture(scope="module")
def text(report):
    return page(report, "boundkit check paper.tex")


def between(text, first, last):
    return text.partition(f'id="{first}"')[2].partition(f'id="{last}"')[0]


def words(markup):
    return " ".join(re.sub(r"<[^>]*>", "", markup).split())


def signs(markup):
    return re.findall(r'data-mark="(.*?)" title="(.*?)".*?>(.*?)</button>', markup)


def test_suspects_come_first_then_the_map_then_the_text(text):
    headings = re.findall(r'<h2 id="([\w-]+)"', text)
    assert headings == ["suspects", "theorems", "paper", "rerun"]
    card = words(between(text, "suspects", "theorems"))
    assert all(said in card for said in ("at a = ", "edited", "given b=a+1 line 8"))


def test_each_link_has_its_sign_marked_in_the_text(text):
    assert signs(between(text, "paper", "rerun")) == [
        ("✓", "proved", "&lt;"),
        ("✓", "proved", "="),
        ("!", "suspect", "="),
        ("n/a", "not checked", "&lt;"),
    ]


def test_the_text_is_the_authors_without_the_prose_that_holds_no_link(text):
    shown = words(between(text, "paper", "rerun"))
    assert "Lemma 1 (&lt;u&gt;small) Let 0&lt;ε&lt;1. Then" in shown
    assert "As in Lemma 1, or here," in shown
    assert "introduction" not in shown


def test_the_map_shows_each_theorems_links_and_what_its_proof_refers_to(text):
    lemma, theorem = between(text, "theorems", "paper").split("<b>Theorem 1</b>")
    assert [[mark for mark, *_ in signs(row)] for row in (lemma, theorem)] == [["✓"], ["✓", "!"]]
    assert "its proof refers to Lemma 1" in words(theorem)


def test_every_link_in_the_page_leads_somewhere_in_it(text):
    anchors = re.findall(r' id="(.*?)"', text)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'(?:href="#|popovertarget=")(.*?)"', text)) <= set(anchors)
    assert not re.search(r'href="(?!#|data:)|url\((?!data:)|<link|@import', text)


def test_the_authors_text_stays_text(report, text):
    for shown in (text, report._repr_html_(), Paper(LATEX)._repr_html_()):
        assert not re.search(r"<(?:b>Notes|i>roots|u>|script|img|em>)", shown)
        assert "&lt;script&gt;" in shown


def test_a_link_proved_from_an_open_one_is_marked_apart():
    note = Paper(r"We know that $2f(x) < 1$. Hence $2f(x) < 2$.")
    marks = [mark for mark, *_ in signs(check(note, jobs=1)._repr_html_())]
    assert marks[1:] == ["(✓)"]


def test_an_inline_failure_is_quoted_with_its_sentence():
    note = Paper("We have $1 < 2$. Not this. But by $x$ we get $3 < 2$, as said. Nor this.")
    shown = page(check(note, jobs=1), "")
    quotation = words(re.search('quoted">(.*?)</div>', shown)[1])
    assert "".join(quotation.split()) == "Butbyxweget3&lt;2,assaid."


def test_a_title_stands_for_a_missing_number_and_is_not_said_twice():
    latex = r"\newtheorem*{main}{Theorem} \begin{main}[Peano]\label{p} $1 < 2$. \end{main}"
    latex += r"\begin{main}[(\cite{euler})] By Theorem \ref{p}, $2 < 3$. \end{main}"
    shown = words(Paper(latex)._repr_html_().rpartition("</style>")[2])
    assert ("By Theorem Peano," in shown, shown.count("euler"), "((" in shown) == (True, 1, False)


def test_a_premise_in_a_shared_chapter_is_found_from_either_paper(write):
    write("shared.tex", r"We know that $2f(x) < 1$.")
    for name in ("long", "short"):
        write(f"{name}.tex", r"\begin{document} \input{shared} Hence $2f(x) < 2$. \end{document}")
    text = page(check(".", jobs=1), "boundkit check .")
    targets = re.findall(r'<a class="place" href="#(.*?)"', text)
    assert [f'id="{target}"' in text for target in set(targets)] == [True, True]


def test_deeply_nested_environments_keep_their_links():
    latex = r"\begin{remark}" * 250 + r"\[ 1 < 2 \]" + r"\end{remark}" * 250
    assert signs(check(Paper(latex), jobs=1)._repr_html_()) == [("✓", "proved", "&lt;")]


def test_a_markdown_page_is_annotated(write):
    note = write("note.md", "# <b>On $x$\n\nLet $x > 1$. Then\n\n$$ x^2 > x. $$\n")
    text = between(page(check(note, jobs=1), "boundkit check note.md"), "paper", "rerun")
    assert (signs(text), "<b>On" in text) == ([("✓", "proved", "&gt;")], False)


def test_the_font_comes_with_its_licence():
    fonts = resources.files("boundkit.ledger.reports") / "fonts"
    assert "GUST Font License" in (fonts / "LICENSE.txt").read_text("utf-8")


def test_the_page_works_in_a_narrow_browser(text, browse):
    assert browse(text, MEASURE) == "fits linked opens drawn leads marked font"


def test_a_string_is_checked_as_its_file_is_and_shown_whole(report):
    from_string = check(Paper(LATEX, name="note"), jobs=1)
    assert [(f.name, f.verdict, f.step.line) for f in from_string.steps] == [
        (f.name, f.verdict, f.step.line) for f in report.steps
    ]
    assert from_string["square"].step.place == "note:6:36"
    first, second = (from_string._repr_html_() for _ in range(2))
    assert "An introduction" in first
    assert set(re.findall(r' id="(.*?)"', first)).isdisjoint(re.findall(r' id="(.*?)"', second))


def test_a_string_takes_in_no_file(write):
    write("other.tex", r"\[ 12345 < 12346 \]")
    report = check(Paper(r"\input{other} \[ 1 < 2 \]"), jobs=1)
    assert ([link.verdict for link in report.links], report.status) == (["proved"], 3)


def test_a_string_with_no_link_is_an_error():
    (finding,) = check(Paper(r"x^2 \ge 0")).steps
    assert (finding.verdict, "between $ signs" in finding.detail) == ("error", True)


@pytest.mark.parametrize("latex", ["$\frac12 < 1$", "$2\theta > 0$", b"$1 < 2$"])
def test_what_is_not_latex_is_refused(latex):
    with pytest.raises(InputError, match=r'write r"|in a string'):
        Paper(latex)
