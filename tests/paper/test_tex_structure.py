import random

import pytest

from boundkit.paper.blocks import (
    Begin,
    Branch,
    Break,
    Citation,
    Directive,
    End,
    Formula,
    Heading,
    Item,
    Label,
    Reference,
    Words,
)
from boundkit.paper.tex import read_text


def of_type(kind, latex):
    return [block for block in read_text(latex).blocks if isinstance(block, kind)]


def sketch(latex):
    """Environments as brackets, around the text and the formulas."""
    marks = {
        Begin: lambda block: f" <{block.kind} ",
        End: lambda block: " > ",
        Words: lambda block: block.text,
        Formula: lambda block: f"${block.text}$",
        Break: lambda block: " | ",
        Branch: lambda block: f" [{block.mark}] ",
        Item: lambda block: " * ",
    }
    blocks = read_text(latex).blocks
    return " ".join("".join(marks[type(b)](b) for b in blocks if type(b) in marks).split())


@pytest.mark.parametrize(
    ("latex", "words"),
    [
        (r"Let~{\bf all} \emph{the}\vspace*{2mm} 5\% go", "Let all the 5% go"),
        (
            r"H\"older, Erd\H{o}s, Fran\c cois, \L ojasiewicz",
            "Hölder, Erdős, François, Łojasiewicz",
        ),
        ("Cauchy--Schwarz ``is'' one% no\n  word", 'Cauchy–Schwarz "is" oneword'),
        (r"it is \mynot{always} \so true", r"it is \mynot{always} \so true"),
        (r"it is \sout{not} true\\[2pt]here \vskip 3pt", "it is true here"),
        (r"if \ifpdf so \else not \fi", "if [if] so [else] not [fi]"),
    ],
)
def test_words_are_plain_and_keep_their_sense(latex, words):
    assert sketch(latex) == words


@pytest.mark.parametrize(
    ("declaration", "use", "expected"),
    [
        ("", "{lem}[Key]", ("theorem", "Lemma", "", "Key")),
        (r"\newtheorem{x}{\bf Lemma}", "{x}", ("theorem", "Lemma", "1", "")),
        (r"\newtheorem*{thm}{Conjecture}", "{thm}", ("example", "Conjecture", "", "")),
        (r"\newtheorem{x}{Annahme}", "{x}", ("assumption", "Annahme", "1", "")),
        (r"\declaretheorem[name=Remark]{x}", "{x}[On $a$]", ("remark", "Remark", "1", "On $a$")),
        (r"\newmdtheoremenv[a=b]{x}{Definition}", "{x}", ("definition", "Definition", "1", "")),
        (r"\newtcbtheorem{x}{Theorem}{}{th}", "{x}{Main}{m}", ("theorem", "Theorem", "1", "Main")),
        (r"\newtcolorbox{x}[1]{title=Lemma #1}", "{x}{Key}", ("theorem", "Lemma", "", "Key")),
        (r"\newenvironment{x}{{\it Proof.}}{$\Box$}", "{x}", ("proof", "Proof", "", "")),
        (
            r"\newenvironment{x}[1]{\begin{proof}[Of #1]}{}",
            "{x}{A}",
            ("proof", "Proof", "", "Of A"),
        ),
        (r"\newtheorem{y}{Claim}\newenvironment{x}{\y}{}", "{x}", ("theorem", "Claim", "1", "")),
        ("", "{block}{Theorem (A)}", ("theorem", "Theorem", "", "Theorem (A)")),
        ("", "{algorithm}[t]", ("figure", "", "", "")),
        ("", "{enumerate}[(a)]", ("list", "", "", "")),
    ],
)
def test_an_environment_is_known_by_its_declaration_or_its_name(declaration, use, expected):
    begin, words, end = of_type(Begin | Words | End, rf"{declaration}\begin{use} text")
    assert (begin.kind, begin.caption, begin.number, begin.title) == expected
    assert (words.text, end.kind) == ("text", begin.kind)


def test_numbers_are_those_that_are_printed():
    latex = (
        r"\newtheorem{t}{Theorem}[section]\newtheorem{l}[t]{Lemma}"
        r"\section{A}\begin{t}\end{t}\subsection{B}\begin{l}\end{l}\section*{C}"
        r"\appendix\section{Proof of \cref{m}}\begin{l}\end{l}"
    )
    blocks = of_type(Begin | Heading, latex)
    assert [block.number for block in blocks] == ["1", "1.1", "1.1", "1.2", "", "A", "A.1"]
    assert blocks[-2].refers == ("m",)


def test_a_restated_theorem_and_a_proof_name_their_theorem():
    first, again, proof = of_type(
        Begin,
        r"\begin{restatable}[Main]{theorem}{main}\label{m} $a<b$ \end{restatable}"
        r"\label{other}\main* \begin{proof}[Proof of Theorem~\ref{m}]\end{proof}",
    )
    assert (first.kind, first.title, first.restated) == ("theorem", "Main", False)
    assert (again.restated, again.refers, proof.refers) == (True, ("m",), ("m",))


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\proof a \qed b", "<proof a > b"),
        (r"\begin{proof} a \qed b \end{proof}", "<proof a b >"),
        (r"\noindent{\bf Proof.} a \hfill$\square$ b", "<proof a > b"),
        (r"\textit{Proof}: a \par b \section{Next} c", "<proof a | b > c"),
        (r"\paragraph{Proof of Lemma 2.} a \begin{lemma} b \end{lemma}", "<proof a > <theorem b >"),
        (
            r"\textbf{Lemma 2} (Key). If $a$.\par Then $b$.\par We go",
            "<theorem If $a$. | Then $b$. | > We go",
        ),
        (r"\textbf{Lemma 2} shows that", "Lemma 2 shows that"),
        (r"{\bf Lemma 2} shows that", "Lemma 2 shows that"),
        (r"see the \emph{Proof.} a", "see the Proof. a"),
        (r"a\footnote{if $x$} b", "a <footnote if $x$ > b"),
        (r"\begin{itemize}\item[$x>0$:] a\end{itemize}", "<list * $x>0$: a >"),
        (r"\begin{lemma}\begin{itemize} a \end{lemma}\end{itemize} b", "<theorem <list a > > b"),
    ],
)
def test_where_an_environment_ends(latex, expected):
    assert sketch(latex) == expected


def test_labels_references_and_citations():
    latex = r"\def\p{eq:}\label{\p a} \Cref{a, b} \eqref{c} \citep[see][Lemma~3]{x,y}"
    label, several, one, citation = of_type(Label | Reference | Citation, latex)
    assert (label.name, several.labels, one.command) == ("eq:a", ("a", "b"), "eqref")
    assert (citation.keys, citation.note) == (("x", "y"), "Lemma 3")


def test_a_directive_in_or_beside_a_display_comes_before_it():
    latex = (
        "\\def\\e{\\eta}\\def\\f#1#2{#1#2}\n% boundkit: Assume \\e > 0\n"
        "\\[ \\f{a} % boundkit: let a = 1\n{b} \\] % boundkit: skip\n% boundkit: end"
    )
    blocks = of_type(Directive | Formula, latex)
    assert [getattr(block, "attached", None) for block in blocks] == [
        False,
        True,
        True,
        None,
        False,
    ]
    assert [block.text for block in blocks] == [r"\eta > 0", "a = 1", "", "ab", ""]
    assert [blocks[0].keyword, blocks[2].keyword] == ["assume", "skip"]


def test_the_title_is_plain():
    assert read_text(r"\title[S]{On $L^2$\\ bounds\thanks{x}}").title == "On $L^2$ bounds"


PIECES = r"""
{ } { } $ $$ \[ \] [ ] * # #1 \a \b x 1 = \def \edef \let \newcommand \global \expandafter \csname
\endcsname \ifx \if \ifnum \iffalse \ifpdf \else \fi \unless \newif \begin \end \begin{proof}
\end{proof} \begin{align} \end{align} \begin{document} \section \item \footnote \textbf{Proof.}
\bf Lemma \par \input \usepackage \newtheorem \newenvironment \NewDocumentCommand \ensuremath \text
\cite \label \" \ss \@ifstar \ifthenelse \DeclarePairedDelimiterX \begin{restatable} \endinput
"""


def test_any_jumble_gives_blocks_that_nest():
    choose = random.Random(0).choices
    for _ in range(300):
        open_now = []
        for block in read_text(" ".join(choose(PIECES.split(), k=30))).blocks:
            if isinstance(block, Begin):
                open_now.append(block.name)
            elif isinstance(block, End):
                assert open_now.pop() == block.name
        assert open_now == []
