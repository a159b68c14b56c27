"""Macros, files, comments and places."""

import codecs

import pytest

import boundkit
from boundkit.ledger.tex import read


@pytest.fixture
def paper(tmp_path):
    folder = tmp_path / "my paper"

    def write(text, **others):
        for name, content in {"paper.tex": text, **others}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder / "paper.tex"

    return write


def claims(path):
    return [str(step.claim or step.text) for step in read(path).steps]


@pytest.mark.parametrize(
    ("preamble", "display"),
    [
        (r"\newcommand{\h}{\frac{x}{2}}", r"\[ \h \le 1 \]"),
        (r"\newcommand*\h[2][2]{\frac{#2}{#1}}", r"\[ \h{x} \le 1 \]"),
        (r"\newcommand{\h}[2][3]{\frac{#2}{#1}}", r"\[ \h[2] x \le 1 \]"),
        (r"\def\h#1{\g#1 2} \def\g{\frac}", r"$$ \h x \le 1 $$"),
        (r"\def\h(#1,#2){#1/#2}", r"\[ \h(x,2) \le 1 \]"),
        (r"\NewDocumentCommand{\h}{O{2} m}{#2/#1}", r"\[ \h{x} \le 1 \]"),
        (r"\newcommand{\h}{3} \renewcommand{\h}{2} \providecommand{\h}{4}", r"\[ x/\h \le 1 \]"),
        (r"\let\old\le \let\le\ge \let\ge=\old", r"\[ x/2 \ge 1 \]"),
        (r"\DeclarePairedDelimiter{\p}{(}{)}", r"\[ \p*{x}/\p[\big]{2} \le 1 \]"),
        (r"\def\be{\begin{equation}} \def\ee{\end{equation}}", r"\be x/2 \le 1 \ee"),
        (r"\def\[#1\]{\begin{align}#1\end{align}}", r"\[ x/2 &\le 1 \]"),
        (
            r"\newenvironment{eq}{\begin{equation}}{\end{equation}}",
            r"\begin{eq} x/2 \le 1 \end{eq}",
        ),
        (r"\newif\iflong \iflong \def\h{3} \else \def\h{2} \fi", r"\[ x/\h \le 1 \]"),
        (r"\newif\iflong \longtrue", r"\[ x/\iflong 2 \else 3 \fi \le 1 \]"),
        (r"\renewcommand{\left}{\mathopen{}\bgroup\oldleft}", r"\[ \left(x\right)/2 \le 1 \]"),
        (r"\newcommand{\todo}[1]{} \todo{\[ 1 > 2 \]}", r"\[ x/2 \le 1 \]"),
        (r"\iffalse \ifx a \fi \[ 1 > 2 \] \fi \verb|\[| $a$$b$ 5\% \\[2pt]", r"\[ x/2 \le 1 \]"),
        (
            "% \\[ 1 > 2 \\]\n\\begin{comment}\n\\[ 1 > 2 \\]\n\\end{comment}",
            "\\[ x/2 % + 1\n\n \\le 1 \\]",
        ),
        (
            r"\begin{document}",
            r"\begin{alignat*}{2} x/2 &\le 1 \end{alignat*} \end{document} \[ 1 > 2 \]",
        ),
    ],
)
def test_macros_and_hidden_text(paper, preamble, display):
    assert claims(paper(f"{preamble}\n{display}")) == ["x/2 <= 1"]


def test_each_step_is_at_the_line_of_its_sign(paper):
    text = r"""\newcommand{\upto}{\le}
\newcommand{\eq}[1]{\begin{align}#1\end{align}}
\eq{
  1 + 1
    &\upto 3 \label{first} \\
  % a comment
    &\quad + 1 <
    5 \\
    &= 2 + 3 \label{last}
}"""
    found = [(step.name, step.line) for step in read(paper(text)).steps]
    assert found == [("first", 5), ("last.1", 7), ("last.2", 9)]


def test_inputs_and_styles(paper):
    others = {
        "own.sty": r"\newcommand{\two}{2} \def\show{\[ 9 < 1 \]}",
        "parts/one.tex": "\n\\[ 1 < \\two \\] \\input parts/two \n",
        "parts/two.tex": "\\[ \\two < 3 \\] \\endinput \\[ 1 > 2 \\]",
    }
    path = paper(
        r"\usepackage{amsmath, own} \include{parts/one} \input{gone} \[ 3 < 4 \]", **others
    )
    ledger = read(path)
    places = [
        (step.file.rsplit("my paper", 1)[1][1:].replace("\\", "/"), step.line)
        for step in ledger.steps
    ]
    assert places == [
        ("parts/one.tex", 2),
        ("parts/two.tex", 1),
        ("paper.tex", 1),
        ("paper.tex", 1),
    ]
    assert claims(path) == [
        "1 < 2",
        "2 < 3",
        r"the file 'gone' of this \input was not found",
        "3 < 4",
    ]
    assert len(ledger.sources) == 4


def test_cycle_and_depth_of_inputs(paper):
    first, second = claims(paper(r"\input{a} \[ 1 < 2 \]", **{"a.tex": r"\input{paper}"}))
    assert ("cycle" in first, second) == (True, "1 < 2")
    chain = {f"{n}.tex": rf"\input{{{n + 1}}}" for n in range(30)}
    assert "more than 20 deep" in claims(paper(r"\input{0}", **chain))[0]
    tree = {f"{n}.tex": rf"\input{{{n + 1}}}" * 9 for n in range(9)} | {"9.tex": "x"}
    assert "more than 2,000 files" in claims(paper(r"\input{0}", **tree))[-1]


@pytest.mark.parametrize("macro", [r"\def\a{\a}", r"\def\a{\a\a x}", r"\def\a#1{\a{#1#1}}"])
def test_runaway_macro_hides_nothing_else(paper, macro):
    first, second = claims(paper(macro + r"\[ \a 1 < 2 \] \a 1 \[ 2 < 3 \]"))
    assert (r"\a does not stop" in first, second) == (True, "2 < 3")


@pytest.mark.parametrize(
    "broken", [r"\[ 1 < 0", r"\begin{align} 1 < 0 \end{equation}", "$$ 1 < 0 $ and so we see"]
)
def test_unclosed_display_hides_nothing_else(paper, broken):
    first, *rest = claims(paper(broken + "\n\n$$ 2 < 3 $$ with $x$ \\[ 3 < 4 \\]"))
    assert ("no closing" in first, rest) == (True, ["2 < 3", "3 < 4"])


def test_directives(paper):
    text = r"""\newcommand{\eps}{\varepsilon}
% boundkit: assume $\eps > 0$
\section{One}
%% Boundkit: assume x > \eps
% boundkit: let $f(t) = 2t$
\[ f(x) > x \]
\subsection{More}
% boundkit: skip by contradiction
\[ 1 < 0 \]
\[ 2 < 0 \] % boundkit: skip
\[ x > 0 \]
\section{Two}
\[ x > f(\eps) \]
% boundkit: assume x >
% boundkit: suppose x > 0
"""
    steps = read(paper(text)).steps
    assert [str(step.claim or step.text).split("\n")[0] for step in steps] == [
        "2*x > x for epsilon > 0, x > epsilon",
        "skipped: by contradiction",
        "skipped, as a comment asks",
        "x > 0 for epsilon > 0, x > epsilon",
        "x > 2*epsilon for epsilon > 0",
        "the text ends where a number, a name or a bracket should follow",
        "expected let, assume, section or skip, not 'suppose'",
    ]
    assert [(step.kind, step.line) for step in steps[-2:]] == [("error", 14), ("error", 15)]
    assert (steps[3].doubt, "supposes of x" in steps[4].doubt) == (None, True)


@pytest.mark.parametrize("heading", ["The proof", "sec:proof", "2"])
def test_bounds_file_beside_the_source(paper, heading):
    text = r"""\def\e{\epsilon} \section{Start} \[ x < \e \] \section{The proof}\label{sec:proof}
\[ x < \e \]
\[ 1 < 0 \label{absurd} \]
\[ 2 < 0 \]"""
    beside = "assume $\\e > 0$\nskip absurd on purpose\nskip paper.tex:4\n"
    beside += f"section {heading}\nassume x < 0\nown: 1 < 2\n"
    assert claims(paper(text, **{"paper.bounds": beside})) == [
        "x < epsilon for epsilon > 0",
        "x < epsilon for epsilon > 0, x < 0",
        "skipped: on purpose",
        "skipped, as a comment asks",
        "1 < 2",
    ]


def test_bounds_file_that_names_nothing_in_the_paper(paper):
    path = paper(r"\[ 1 < 2 \]", **{"paper.bounds": "skip gone\nsection Lost\nassume x > 0\n"})
    assert [(step.kind, step.line) for step in read(path).steps] == [
        ("claim", 1),
        ("error", 2),
        ("error", 1),
    ]


CLEAN = "% Théorème\n% boundkit: assume $0 < x < 1$\n"
CLEAN += "\\begin{align}\n x^2 &< x \\\\\n &< 1\n\\end{align}\n"


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("latin-1"),
        CLEAN.encode("utf-16"),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.replace(" ", "\t").encode(),
    ],
)
def test_files_as_people_save_them(paper, data):
    found = [(str(step.claim), step.line) for step in read(paper(data)).steps]
    assert found == [("x^2 < x for 0 < x < 1", 4), ("x < 1 for 0 < x < 1", 5)]


def test_check_does_not_cry_wolf(paper):
    text = r"""\[ \sqrt{a + b} \le \sqrt a + \sqrt b \]
\[ \|v\|^2 \le \|v\| \]
\[ x^2 \le x \]
% boundkit: assume x > 0
\[ x^2 \le x \]
\[ x \le x + \|v\| \]
\[ 2^{10} < 1000 \]"""
    report = boundkit.check(paper(text))
    verdicts = [finding.verdict for finding in report.steps]
    assert verdicts == ["needs assumptions"] * 3 + ["refuted", "proved", "refuted"]
    assert [finding.suggestion for finding in report.steps[:3]] == [
        "% boundkit: assume a >= 0, b >= 0",
        "% boundkit: assume norm_of_v <= 1",
        "% boundkit: assume 0 <= x <= 1",
    ]
    assert report.coverage == (6, 6)


@pytest.mark.parametrize(
    "link",
    [r"\eta(1 - L\eta/2) \ge \eta/2", r"\log(2/\delta) \le 2\log(1/\delta)", r"\|v\|^2 \le \|v\|"],
)
def test_suggested_line_makes_the_link_provable(paper, link):
    (before,) = boundkit.check(paper(rf"\[ {link} \]")).steps
    (after,) = boundkit.check(paper(f"{before.suggestion}\n\\[ {link} \\]")).steps
    assert (before.verdict, after.verdict) == ("needs assumptions", "proved")


def test_no_line_is_suggested_for_a_link_that_always_fails(paper):
    (finding,) = boundkit.check(paper(r"\[ x^2 + 1 < x \]")).steps
    assert (finding.verdict, finding.suggestion) == ("needs assumptions", None)
