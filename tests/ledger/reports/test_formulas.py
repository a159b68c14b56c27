"""An author's LaTeX in the page."""

import re
from xml.etree import ElementTree

import pytest
from markupsafe import Markup

from boundkit.ledger.reports.formulas import inline, rows
from boundkit.notation.sizes import MAX_NESTING
from boundkit.paper.argument import read_outline
from boundkit.paper.blocks import Formula
from boundkit.paper.tex import read_text


def tree(markup):
    return ElementTree.fromstring(f"<p>{markup}</p>".replace("<wbr>", ""))


def printed(markup):
    return "".join(tree(markup).itertext()).replace("\xa0", " ")


def laid_out(latex):
    """The rows of the one formula, with each link's sign between square brackets."""
    document = read_text(latex)
    (formula,) = (block for block in document.blocks if isinstance(block, Formula))
    places = [entry.link.place for entry in read_outline(document).entries]
    found = rows(formula, [(place, Markup("[{}]").format) for place in places], str.upper)
    return [" & ".join(map(printed, row.cells)) + f" #{row.tag}" * bool(row.tag) for row in found]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\mathbb{R}^n \mathbf{x} \boldsymbol\theta \mathcal{L} \mathbbm{1}", "ℝn𝐱𝜽ℒ𝟙"),
        (r"a \not= b \not\le c \sim d", "a≠b≰c∼d"),
        (r"\big\vert x \big\vert + \norm{v}", "|x|+‖v‖"),
        (r"x \text{ if {all} $y^2$ is 5\% } z", "x if all y2 is 5% z"),
        (r"\operatorname{\mathrm{tr}} A \label{a} \nonumber", "trA"),
        (r"\begin{aligned} a &< b \\[2pt] &> c \end{aligned}", "a<b>c"),
        (r"x + \gap", r"x+\gap"),
        (r"a := b =: c", "a≔b≕c"),
    ],
)
def test_what_is_printed(latex, text):
    assert (printed(inline(latex)), tree(inline(latex))[0].tag) == (text, "math")


def test_a_root_covers_all_of_its_argument():
    assert "".join(tree(inline(r"\sqrt{a/b} c")).find(".//msqrt").itertext()) == "a/b"


def test_a_fence_grows_only_around_what_is_tall():
    def grows(latex):
        return [mo.get("stretchy") for mo in tree(inline(latex)).iter("mo")]

    assert grows(r"\left(x\right)") == grows(r"(\frac12)") == ["false"] * 2
    assert grows(r"\left(\frac12\right)") == ["true"] * 2
    assert grows(r"\begin{pmatrix} a \\ b \end{pmatrix}") == ["true"] * 2


@pytest.mark.parametrize(
    "latex",
    [
        r"\left( x",
        r"\frac{1}{2",
        r"x^2^3",
        r"\vectorsym{a + b} c",
        r"\begin{tikzcd} a & b \end{tikzcd}",
        r"\href{page.html}{x}",
        r"\style{color:red}{x}",
        r"\def\a{\a\a} \a",
        "{" * 2000 + "x" + "}" * 2000,
        "{ " * (MAX_NESTING + 1) + "x" + "}" * (MAX_NESTING + 1),
    ],
    ids=lambda latex: latex[:20],
)
def test_what_cannot_be_typeset_is_shown_as_its_source(latex):
    (code,) = tree(inline(latex))
    assert (code.tag, code.text) == ("code", latex)


@pytest.mark.parametrize(
    "command",
    [
        "text",
        "mathrm",
        "operatorname",
        "color",
        "textcolor",
        "colorbox",
        "hspace",
        "fbox",
        "tag",
        "ref",
        "verb",
        "rule",
        "class",
    ],
)
def test_markup_in_a_formula_stays_text(command):
    markup = inline(rf'\{command}{{"><b onclick="f()">&lt;i&gt;</b>}}{{x}} <i> &#60;b>')
    for element in tree(markup).iterfind(".//*"):
        assert re.fullmatch(r"m[a-z]+|code", element.tag)
        assert not any("onclick" in name + value for name, value in element.attrib.items())


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"So $2a \le b < 3$.", ["2a[≤]b[<]3"]),
        (r"\[ \sum_{i=1}^n i \ge \Pr(X > 1) \]", ["∑i=1ni[≥]Pr(X>1)"]),
        (r"\def\all{\sum_{i=1}^n i \ge n \ne 0} \[ \all \]", ["∑i=1ni[≥]n[≠]0"]),
        (r"\[ 2a \stackrel{(i)}{=} b \overset{x}\le c \]", ["2a[=](i)b[≤]xc"]),
        (
            r"\begin{align} 2a &< b \label{a} \\ \intertext{by \eqref{x}} &< c \tag{*}\end{align}",
            ["2a & [<]b #a", "by X", " & [<]c #*"],
        ),
        (
            r"\begin{equation}\label{e}\begin{split} 2a &< b \\ &< c \end{split}.\end{equation}",
            ["2a & [<]b", " & [<]c. #e"],
        ),
        (r"\begin{eqnarray} 2a &<& b \\ &<& c \end{eqnarray}", ["2a & [<]b", " & [<]c"]),
        (r"\[ \odd{a} \le 2 \]", [r"\odd{a}  [≤] 2"]),
    ],
)
def test_each_link_is_marked_at_its_own_sign(latex, expected):
    assert laid_out(latex) == expected
