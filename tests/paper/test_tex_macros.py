import pytest

from boundkit.errors import InputError
from boundkit.paper.blocks import Formula, Unread
from boundkit.paper.tex import read_text


def formulas(latex):
    blocks = read_text(latex).blocks
    assert [block for block in blocks if isinstance(block, Unread)] == []
    return [block.text.replace(" ", "") for block in blocks if isinstance(block, Formula)]


def faults(latex):
    return [(b.kind, b.place.line) for b in read_text(latex).blocks if isinstance(b, Unread)]


@pytest.mark.parametrize(
    ("definitions", "use", "expanded"),
    [
        ("", r"\e \norm{x}", r"\e\norm{x}"),
        (r"\def\p{\pi}", r"\p@\p", r"\pi@\pi"),
        (r"\newcommand{\f}[2][2]{#2^{#1}}", r"\f{a} \f[3]b", "a^{2}b^{3}"),
        (r"\def\K{1}\providecommand{\K}{2}", r"\K", "1"),
        (r"\def\p(#1,#2)\stop{#2-#1}", r"\p(a,{b,c})\stop", "b,c-a"),
        (r"\def\a#1{\def\b##1{#1##1}}\a x", r"\b y", "xy"),
        (r"\def\K{3}{\def\K{1}}", r"\K", "3"),
        (r"\def\K{3}\begin{proof}\def\K{1}\end{proof}", r"\K", "3"),
        (r"\def\K{3}\begingroup\def\K{1}\endgroup", r"\K", "3"),
        (r"\def\K{3}{{\gdef\K{1}}}", r"\K", "1"),
        (r"\def\K{3}{\global\let\M\K \def\K{1}}", r"\K\M", "33"),
        (r"\def\K{3}\edef\M{\K\noexpand\K}\def\K{1}", r"\M", "31"),
        (r"\def\K{3}\let\M=\K\def\K{1}", r"\M", "3"),
        (r"\let\old\phi\let\phi\varphi\let\varphi\old", r"\phi\varphi", r"\varphi\phi"),
        (r"\def\K{3}\let\K\relax", r"\K", r"\K"),
        (r"\def\K{3}\patchcmd{\K}{3}{4}{}{}", r"\K", r"\K"),
        (r"\def\n{n+1}", r"\frac\n2 \sqrt\n", r"\frac{n+1}2\sqrt{n+1}"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"\tr A", r"\operatorname{tr}A"),
        (
            r"\DeclarePairedDelimiter\abs||",
            r"\abs*{a}\abs[\big]{b}",
            r"\left|a\right|\left|b\right|",
        ),
        (
            r"\DeclarePairedDelimiterX\p[2](){#1\delimsize|#2}",
            r"\p*{a}{b}",
            r"\left(a\middle|b\right)",
        ),
        (
            r"\DeclarePairedDelimiterXPP\E[1]{E}[]{_n}{\renewcommand\given{\mid}#1}",
            r"\E{a\given b}\given",
            r"E\left[a\midb\right]_n\given",
        ),
        (
            r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{-}#3\IfNoValueF{#2}{_{#2}}}",
            r"\f{a}\f*[1]{b}",
            "a-b_{1}",
        ),
        (r"\NewDocumentCommand\f{e{_} d()}{\IfValueT{#1}{#1:}#2}", r"\f_i(g(x))", "i:g(x)"),
        (r"\def\f{1}\RenewDocumentCommand\f{v}{#1}", r"\f", r"\f"),
        (r"\def\f{\@ifstar{s}{\@ifnextchar[{o}{p}}}", r"\f*\f[\f x", "so[px"),
        (r"\expandafter\def\csname a b\endcsname{1}", r"\csname a b\endcsname", "1"),
        (
            r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}"
            r"\def\one#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}}\each AB\each",
            r"\cA\cB",
            r"\mathcal{A}\mathcal{B}",
        ),
        (r"\def\f#1{\ifx&#1&0\else#1\fi}", r"\f{}\f{\pi}", r"0\pi"),
        (r"\def\f#1{\if\relax\detokenize{#1}\relax0\else#1\fi}", r"\f{}\f{ab}", "0ab"),
        (r"\def\f#1{\ifthenelse{\equal{#1}{}}{0}{#1}}", r"\f{}\f{\pi}", r"0\pi"),
        (r"\def\f{\ifmmode m\else t\fi}", r"\f\text{\f}", r"m\text{t}"),
        (r"\def\R{\ensuremath{R}}", r"\R\text{in \R}", r"R\text{in$R$}"),
        (r"\def\wide#1{\setbox0=\hbox{$#1$}\box0}", r"\wide{x}", r"\wide{x}"),
        (r"\renewcommand\frac[2]{#1/#2}", r"\frac{a+b}c", r"\frac{a+b}c"),
        ("", r"a \textcolor{red}{\le} x^\textcolor{red}{10}", r"a\lex^{10}"),
        ("", r"\nicefrac12\cancel{x}\bm{v}", r"\frac{1}{2}\cancel{x}\boldsymbol{v}"),
        (
            r"\usepackage{a,physics}",
            r"\abs\Big{x}\qty(y)",
            r"\left\lvertx\right\rvert\left(y\right)",
        ),
        (r"\usepackage{physics}", r"\pdv[2]{f}{x}", r"\frac{\partial^{2}f}{\partialx^{2}}"),
        (r"\usepackage{commath}", r"\del[2]{x}", r"\left(x\right)"),
        (r"\usepackage{braket}\def\set#1{S}", r"\set{x}\ket{y}", r"S\left\lverty\right\rangle"),
    ],
)
def test_a_macro_means_what_it_does_in_tex(definitions, use, expanded):
    assert formulas(f"{definitions} \\[ {use} \\]") == [expanded]


@pytest.mark.parametrize(
    "latex",
    [
        "$$a<b$$",
        r"\begin{alignat*}{2} a<b \end{alignat*}",
        r"\begin{empheq}[box=\fbox]{align} a<b \end{empheq}",
        r"\begin{subequations}\begin{IEEEeqnarray}{rCl} a<b \end{IEEEeqnarray}\end{subequations}",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a<b \ee",
        r"\def\[#1\]{\begin{align}#1\end{align}} \[ a<b \]",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} a<b \end{eq}",
        r"\newenvironment{eq}{\align}{\endalign} \begin{eq} a<b \end{eq}",
        r"\NewEnviron{eq}{\[\BODY\]} \begin{eq} a<b \end{eq}",
        r"\NewDocumentEnvironment{eq}{m +b}{\[#1#2\]}{} \begin{eq}{a} <b \end{eq}",
        r"\def\name{gather}\begin{\name} a<b \end{\name}",
        "\\[ a % c > d\n\n <b \\]",
    ],
)
def test_every_way_to_open_a_display(latex):
    (display,) = [block for block in read_text(latex).blocks if isinstance(block, Formula)]
    assert (display.display, display.text.replace(" ", "")) == (True, "a<b")


@pytest.mark.parametrize(
    ("latex", "read"),
    [
        (r"\iffalse $a$ \ifx\p\q \fi \else $b$ \fi $c$", "bc"),
        (r"\iftrue $a$ \else $b$ \fi", "a"),
        (r"\if0 $a$ \fi $b$", "b"),
        (r"\iffalse \ifdefempty{\x}{a}{b} \iff \fi $c$", "c"),
        (r"\newif\iflong \iflong \newif\ifproofs $a$ \fi $b$", "b"),
        (r"\newif\iflong \longtrue \iflong $a$ \else $b$ \fi", "a"),
        (r"\newif\iflong {\longtrue} \unless\iflong $a$ \else $b$ \fi", "a"),
        (r"\newif\iflong \let\iflong\iftrue \iflong $a$ \fi", "a"),
        (r"\newif\ifx@ \x@true \ifdefined\journal \x@false \fi \ifx@ $a$ \else $b$ \fi", "ab"),
        (r"\def\draft{0}\ifnum\draft=1 $a$ \else $b$ \fi", "b"),
        (r"\ifnum\value{page}>1 $a$ \else $b$ \fi", "ab"),
        (r"\ifpdf $a$ \else $b$ \fi", "ab"),
        (r"\newtoggle{x}\toggletrue{x}\iftoggle{x}{$a$}{$b$}\iftoggle{y}{$c$}{$d$}", "acd"),
        (r"\newboolean{x}\ifthenelse{\NOT\boolean{x}}{$a$}{$b$}", "a"),
        (r"\iffalse $a$", "a"),
        (r"$x \ifpdf a \else b \fi$", "xaxb"),
        (r"\ifpdf \def\K{a} \else \def\K{b} \fi $\K$", r"\K"),
        (r"\def\K{a} \ifpdf \def\K{b} $\K$ \else $\K$ \fi $\K$", r"ba\K"),
        (r"\ifx\K\undefined \def\K{a} \fi $\K$", "a"),
        (r"\begin{comment} $a$ \end{comment} \verb|$b$| \url{x%y} $c$", "c"),
        (r"\excludecomment{old}\begin{old} $a$ \end{old} $b$", "b"),
        (r"\begin{verbatim} $a$ \end{verbatim} $b$ \def\v{\begin{verbatim}} $c$", "bc"),
        (r"$a$ \begin{document} $b$$c$ \end{document} $d$", "bc"),
    ],
)
def test_what_is_printed_is_read_and_so_is_what_may_be(latex, read):
    assert "".join(formulas(latex)) == read


def test_each_character_has_its_place_and_its_source():
    latex = "\\def\\n#1{\\|#1\\|}\\def\\LE{\\le}\n\\[ \\n{é+b} % why\n\t\\LE c = d \\]"
    (formula,) = read_text(latex, "a.tex").blocks
    text = formula.text
    assert text == r"\|é+b\| \le c = d"
    assert len(formula.places) == len(text)
    places = [str(formula.places[text.index(sign)]) for sign in (r"\|", "+", r"\le", "=")]
    assert places == ["a.tex:2:4", "a.tex:2:8", "a.tex:3:2", "a.tex:3:8"]
    assert formula.quote(0, text.index("=")) == r"\n{é+b} \LE c"
    assert formula.quote(2, 5) == "é+b"


def test_letters_do_not_run_into_a_command():
    (formula,) = read_text(r"\def\x{x}\def\f#1{\le#1}$\f y\alpha\x$").blocks
    assert formula.text == r"\le y\alpha x"


@pytest.mark.parametrize(
    ("latex", "kind"),
    [
        (r"\def\a{\a}$\a$", "macro"),
        (r"\def\a#1{\a{#1#1}}$\a x$", "macro"),
        (r"\def\a{\csname\a\endcsname}$\a$", "macro"),
        (r"$1 \ifdim\x>1pt + 2\fi$", "macro"),
        (r"\def\a#1;{}$\a x$", "unclosed"),
        (r"\[ a < b", "unclosed"),
        (r"\begin{align} a < b \end{equation}", "unclosed"),
        ("$$ a < b and so it follows that", "unclosed"),
        ("$a < b", "unclosed"),
        pytest.param("$" + "x+" * 10_001 + "$", "limit", id="long"),
    ],
)
def test_a_fault_is_reported_and_hides_nothing_after_it(latex, kind):
    source = latex + "\n\n$$ 1 < 2 $$"
    assert faults(source) == [(kind, 1)]
    assert [b.text for b in read_text(source).blocks if isinstance(b, Formula)] == ["1 < 2"]


def test_expansion_in_all_is_limited(monkeypatch):
    monkeypatch.setattr("boundkit.paper.tex.expansion.MAX_TOTAL_EXPANSION", 1000)
    assert faults(r"\def\a{0123456789}" + r"\a" * 200) == [("limit", 1)]


def test_a_line_is_expanded_with_the_macros_of_the_paper():
    document = read_text(r"\def\e{\varepsilon}\def\a{\a}\begin{document}\end{document}")
    assert document.expand(r"0 < \e < 1") == r"0 < \varepsilon < 1"
    with pytest.raises(InputError, match="does not stop"):
        document.expand(r"\a")


def test_a_directive_in_an_unclosed_display_does_not_swallow_the_next():
    blocks = read_text("\\[ a % boundkit: assume \\eta > 0\n\\[ b \\]").blocks
    assert [getattr(block, "text", "unread") for block in blocks] == [r"\eta > 0", "unread", "b"]


def test_a_formula_that_differs_between_slides_is_reported_and_not_read():
    assert faults(r"$2 + 2 = \only<1>{4}\only<2>{2 \cdot 2}$") == [("macro", 1)]
    assert formulas(r"$2 + 2 \only<2->{= 4}$") == ["2+2=4"]
