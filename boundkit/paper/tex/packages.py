"""The common macros of LaTeX and of packages, written in terms of plain mathematics.

Colour and size leave the value of a formula as it is, so they are dropped.
"""

from __future__ import annotations

# In force everywhere: these names have one meaning, and a class often loads their packages.
LATEX = r"""
\def\empty{}\def\@empty{}\def\space{ }\def\xspace{}\def\protect{}\def\long{}\def\protected{}
\def\makeatletter{}\def\makeatother{}\def\ignorespaces{}\def\unskip{}\def\leavevmode{}
\def\@firstofone#1{#1}\def\@firstoftwo#1#2{#1}\def\@secondoftwo#1#2{#2}
\def\@gobble#1{}\def\@gobbletwo#1#2{}\def\detokenize#1{#1}
\def\@namedef#1{\expandafter\def\csname#1\endcsname}\def\@nameuse#1{\csname#1\endcsname}
\let\csdef\@namedef\let\csuse\@nameuse
\def\AtBeginDocument#1{#1}\def\AtEndPreamble#1{#1}\def\AtEndOfPackage#1{#1}\def\AtEndOfClass#1{#1}
\NewDocumentCommand\DeclareOption{sm}{\IfBooleanF{#1}{\@option}}
\def\@option#1{\if@undecided#1\fi}
\def\newbool#1{\expandafter\newif\csname if#1\endcsname}\let\newboolean\newbool
\def\setbool#1#2{\csname#1#2\endcsname}\let\setboolean\setbool
\def\booltrue#1{\setbool{#1}{true}}\def\boolfalse#1{\setbool{#1}{false}}
\def\newtoggle#1{\newbool{@toggle@#1}}\def\settoggle#1{\setbool{@toggle@#1}}
\def\toggletrue#1{\settoggle{#1}{true}}\def\togglefalse#1{\settoggle{#1}{false}}
\def\mathchoice#1#2#3#4{#1}\def\texorpdfstring#1#2{#1}
\def\TextOrMath#1#2{\ifmmode#2\else#1\fi}
\NewDocumentCommand\color{om}{}\NewDocumentCommand\textcolor{omm}{#3}\let\mathcolor\textcolor
\def\normalcolor{}\let\@cancel\cancel\def\cancel#1{\@ifnextchar^{\cancelled{#1}}{\@cancel{#1}}}
\let\bcancel\cancel\let\xcancel\cancel
\def\bm{\boldsymbol}\NewDocumentCommand\nicefrac{omm}{\frac{#2}{#3}}\let\sfrac\nicefrac
\def\Exp{\operatorname{Exp}}
\def\newref#1#2{\@namedef{#1label}##1{\label{#1:##1}}\@namedef{#1ref}##1{\cref{#1:##1}}}
\def\Aboxed#1{#1}\def\shoveleft#1{#1}\def\shoveright#1{#1}\def\lefteqn#1{#1}
\NewDocumentCommand\MoveEqLeft{o}{}\NewDocumentCommand\displaybreak{o}{}
\NewDocumentCommand\allowdisplaybreaks{o}{}\def\index#1{}\def\proofname{Proof}
"""


def _fenced(names: str, left: str, right: str, size: str) -> str:
    """Commands that put their argument between delimiters, after arguments that give the size."""
    body = rf"\left{left}#{len(size.split()) + 1}\right{right}"
    return "".join(rf"\NewDocumentCommand\{name}{{{size} m}}{{{body}}}" for name in names.split())


def _derivative(names: str, d: str) -> str:
    r"""As in physics: \dv{x}, \dv{f}{x}, \dv[n]{f}{x}, and the mixed \pdv{f}{x}{y}."""
    order = r"\IfValueT{#2}{^{#2}}"
    alone = rf"\frac{{{d}{order}}}{{{d} #3{order}}}"
    single = rf"\frac{{{d}{order} #3}}{{{d} #4{order}}}"
    mixed = rf"\frac{{{d}^{{2}} #3}}{{{d} #4 {d} #5}}"
    body = rf"\IfValueTF{{#5}}{{{mixed}}}{{\IfValueTF{{#4}}{{{single}}}{{{alone}}}}}"
    return "".join(rf"\NewDocumentCommand\{name}{{somgg}}{{{body}}}" for name in names.split())


def _operators(names: str) -> str:
    return "".join(rf"\DeclareMathOperator\{name}{{{name}}}" for name in names.split())


def _spaced_words(words: str) -> str:
    return "".join(rf"\def\q{word}{{\quad\text{{{word}}}\quad}}" for word in words.split())


_BIG = r"s t\big t\Big t\bigg t\Bigg"
_PHYSICS = (
    _fenced("abs absolutevalue", r"\lvert", r"\rvert", _BIG)
    + _fenced("norm", r"\lVert", r"\rVert", _BIG)
    + _fenced("vqty", r"\lvert", r"\rvert", _BIG)
    + _fenced("pqty", "(", ")", _BIG)
    + _fenced("bqty", "[", "]", _BIG)
    + _fenced("Bqty", r"\{", r"\}", _BIG)
    + _fenced("bra", r"\langle", r"\rvert", "s")
    + _fenced("ket", r"\lvert", r"\rangle", "s")
    + _derivative("dv derivative", r"\mathrm{d}")
    + _derivative("pdv partialderivative", r"\partial")
    + _operators("tr Tr rank erf")
    + _spaced_words("if then else otherwise unless given using assume since let for all and or in")
    + r"""
\NewDocumentCommand\qty{t\big t\Big t\bigg t\Bigg}%
{\@ifnextchar(\@round{\@ifnextchar[\@square{\@ifnextchar|\@barred\Bqty}}}
\NewDocumentCommand\@round{r()}{\pqty{#1}}\NewDocumentCommand\@square{r[]}{\bqty{#1}}
\NewDocumentCommand\@barred{r||}{\vqty{#1}}
\NewDocumentCommand\dd{og}{\mathrm{d}\IfValueT{#1}{^{#1}}\IfValueT{#2}{#2}}
\NewDocumentCommand\order{sm}{\mathcal{O}\left(#2\right)}
\NewDocumentCommand\vb{sm}{\mathbf{#2}}\NewDocumentCommand\va{sm}{\vec{#2}}
\NewDocumentCommand\vu{sm}{\hat{\mathbf{#2}}}\NewDocumentCommand\qq{sm}{\quad\text{#2}\quad}
\def\grad{\nabla}\def\laplacian{\nabla^{2}}\def\vdot{\cdot}\def\flatfrac#1#2{#1/#2}
\def\div{\operatorname{div}}\def\curl{\operatorname{curl}}
\NewDocumentCommand\braket{smg}{\left\langle#2\middle|\IfValueTF{#3}{#3}{#2}\right\rangle}
\let\ip\braket\let\innerproduct\braket
\NewDocumentCommand\ketbra{smg}{\ket{#2}\bra{\IfValueTF{#3}{#3}{#2}}}\let\dyad\ketbra
\NewDocumentCommand\expval{smg}%
{\left\langle\IfValueTF{#3}{#3\middle|#2\middle|#3}{#2}\right\rangle}\let\ev\expval
"""
)
_COMMATH = (
    _fenced("abs envert", r"\lvert", r"\rvert", "o")
    + _fenced("norm enVert", r"\lVert", r"\rVert", "o")
    + _fenced("del intoo", "(", ")", "o")
    + _fenced("sbr intcc", "[", "]", "o")
    + _fenced("cbr set", r"\{", r"\}", "o")
    + _fenced("intoc", "(", "]", "o")
    + _fenced("intco", "[", ")", "o")
    + _fenced("eval", ".", r"\rvert", "o")
    + _derivative("od tod dod", r"\mathrm{d}")
    + _derivative("pd tpd dpd", r"\partial")
    + r"\def\dif{\mathrm{d}}\def\Dif{\mathrm{D}}"
)
_BRAKET = (
    _fenced("bra Bra", r"\langle", r"\rvert", "")
    + _fenced("ket Ket", r"\lvert", r"\rangle", "")
    + _fenced("braket Braket", r"\langle", r"\rangle", "")
    + _fenced("set Set", r"\{", r"\}", "")
)

# In force once the package is loaded.
PACKAGES = {
    "physics": _PHYSICS,
    "commath": _COMMATH,
    "braket": _BRAKET,
    "derivative": _derivative("odv", r"\mathrm{d}") + _derivative("pdv", r"\partial"),
    "mleftright": r"\def\mleft{\left}\def\mright{\right}",
    "gensymb": r"\def\degree{^{\circ}}",
    "dsfont": r"\def\mathds{\mathbb}",
    "bbm": r"\def\mathbbm{\mathbb}",
    "soul": r"\def\st#1{}",
    "changes": r"\NewDocumentCommand\added{om}{#2}\NewDocumentCommand\replaced{omm}{#2}",
    "esvect": r"\def\vv{\vec}",
}
