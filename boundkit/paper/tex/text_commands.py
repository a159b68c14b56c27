"""What LaTeX's own commands do in text."""

from __future__ import annotations


def _commands(names: str) -> frozenset[str]:
    return frozenset(rf"\{name}" for name in names.split())


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {command: value for value, names in groups.items() for command in _commands(names)}


_LEVELS = "part chapter section subsection subsubsection paragraph subparagraph"
HEADINGS = {rf"\{name}": level for level, name in enumerate(_LEVELS.split(), start=-1)}
REFERENCES = _commands(
    "ref eqref cref Cref autoref Autoref vref Vref nameref labelcref subref zref zcref thref "
    "prettyref fref Fref refeq crefrange Crefrange hyperref"
)
CITATIONS = _commands(
    "cite citep citet Citep Citet citealp citealt citeauthor citeyear citeyearpar parencite "
    "textcite Textcite autocite footcite cites citenum shortcite"
)
NOTES = _commands("footnote footnotetext endnote sidenote marginnote")
QED = _commands("qed qedsymbol QED QEDA endproof Halmos halmos BlackBox")

# Fonts that may set off a word such as "Proof": with an argument, and to the end of the group.
EMPHASES = _commands("textbf textit emph textsc textsl underline uline")
EMPHASIS_SWITCHES = _commands("bf it em sc sl bfseries itshape scshape slshape")
_FONTS = (
    EMPHASES
    | EMPHASIS_SWITCHES
    | _commands(
        "textrm textsf texttt textup textmd textnormal text rm sf tt rmfamily sffamily ttfamily "
        "upshape mdseries normalfont tiny scriptsize footnotesize small normalsize large Large "
        "LARGE huge Huge boldmath unboldmath selectfont alert structure hl frametitle"
    )
)
# In a formula, the argument of these is text.
TEXT_IN_MATH = EMPHASES - {r"\underline"} | _commands(
    "text textrm textsf texttt textup textnormal mbox hbox intertext shortintertext tag footnote"
)

# Commands that print nothing, by the arguments that go with them. Any later group is read as text.
LAYOUT = dict.fromkeys(_FONTS, "") | _table(
    {
        "": "noindent indent centering raggedright raggedleft relax maketitle tableofcontents "
        "listoffigures listoftables frontmatter mainmatter backmatter nobreak allowbreak sloppy "
        "fussy mbox hbox vbox fbox centerline MakeUppercase MakeLowercase uppercase lowercase "
        "phantomsection qedhere hline toprule midrule bottomrule strut null pause nonumber notag "
        "onecolumn twocolumn FloatBarrier ignorespacesafterend printindex @ / - ! NoValue "
        "flushleft flushright minitoc endMakeFramed FrameRestore",
        "o": "pagebreak nopagebreak nolinebreak footnotemark printbibliography",
        "m": "pagestyle thispagestyle pagenumbering bibliography bibliographystyle theoremstyle "
        "date thanks phantom hphantom vphantom nocite stepcounter refstepcounter cline linespread "
        "markright usetikzlibrary tikzset pgfplotsset hypersetup lstset graphicspath sout xout "
        "hypertarget hyperlink selectlanguage foreignlanguage includeonly noalign pageref "
        "MakeFramed",
        "mm": "setlength addtolength addtocounter markboth fontsize addtocontents multicolumn "
        "colorlet multirow",
        "mmm": "addcontentsline definecolor",
        "om": "author address email affiliation institute keywords todo deleted marginpar colorbox "
        "bibitem captionsetup lstinputlisting includepdf rotatebox",
        "omm": "rule fcolorbox nomenclature",
        "oo": "makebox framebox",
        "ooom": "parbox",
        "sm": "vspace enlargethispage",
        "smm": "resizebox",
        "som": "includegraphics",
        "mo": "scalebox newcounter",
        "moo": "raisebox",
    }
)
SPACES = _table(
    {
        "": "quad qquad enspace enskip thinspace hfill hfil newline newblock and , ; : "
        "nobreakspace",
        "o": "linebreak",
        "sm": "hspace",
        "so": "\\",
    }
) | {"\\ ": ""}
BREAKS = _commands(
    "par smallbreak medbreak bigbreak smallskip medskip bigskip newpage "
    "clearpage cleardoublepage vfill"
)
# Commands that are followed by a length with no braces.
LENGTHS = _commands("vskip hskip kern parindent parskip itemsep baselineskip looseness")

SYMBOLS = {rf"\{sign}": sign for sign in "%&#_${}"} | _table(
    {
        "...": "dots ldots textellipsis",
        "§": "S",
        "ß": "ss",
        "ø": "o",
        "Ø": "O",
        "ł": "l",
        "Ł": "L",
        "æ": "ae",
        "œ": "oe",
        "å": "aa",
        "Å": "AA",
        "i": "i",
        "j": "j",
        "–": "textendash",
        "—": "textemdash",
        "/": "slash",
        "\\ ": "textbackslash",
        "~": "textasciitilde",
        "TeX": "TeX",
        "LaTeX": "LaTeX",
    }
)
# Each accent, as a combining character.
ACCENTS = {
    rf"\{name}": chr(0x300 + offset)
    for name, offset in zip(
        "`'^~=u.\"rHvdck", (0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 35, 39, 40), strict=True
    )
}

_STANDARD = (
    {name for name in (*LAYOUT, *SPACES, *BREAKS) if len(name) > len(r"\bf")}
    | {*HEADINGS, *REFERENCES, *CITATIONS, *QED}
    | _commands("[ ] ( ) , ; : ! proof ensuremath")
)


def is_font(command: str) -> bool:
    return command in _FONTS


def is_standard(command: str) -> bool:
    """Whether a class that redefines this command can only be changing how it looks."""
    return command in _STANDARD
