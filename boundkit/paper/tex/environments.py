"""The kinds of environments, known by their declarations, their captions and their usual names."""

from __future__ import annotations

import re
from dataclasses import dataclass
from string import ascii_uppercase

from boundkit.paper.blocks import Kind
from boundkit.paper.tex.macros import Parameter, signature

# Each display, with the arguments that come before its mathematics.
DISPLAYS = {
    name: letters
    for names, letters in {
        "equation align gather multline eqnarray flalign displaymath subeqnarray math": "",
        "numcases subnumcases": "",
        "alignat xalignat xxalignat": "m",
        "dmath dseries": "o",
        "empheq IEEEeqnarray": "om",
    }.items()
    for name in names.split()
}

# For each kind, the captions in English, each followed by its other names.
_NAMES: dict[Kind, str] = {
    "proof": "Proof pf prf beweis preuve demonstration démonstration dimostrazione demostración",
    "theorem": "Theorem thm thrm theo teo satz théorème theoreme teorema, Lemma lem lemm lmm lemme "
    "lema hilfssatz, Proposition prop propo prp proposizione proposición, Corollary cor coro corol "
    "corr korollar corollaire corollario corolario, Claim clm behauptung, Fact, Observation obs, "
    "Property, Result",
    "definition": "Definition def defn defi dfn définition definizione definición, Notation, "
    "Convention",
    "assumption": "Assumption ass assu assum assump asm annahme voraussetzung, Hypothesis hyp hypo "
    "hypothèse, Condition cond, Axiom, Setting",
    "remark": "Remark rem rmk rmrk remarque bemerkung anmerkung, Note",
    "example": "Example ex exa exam exmp exmpl exemple beispiel, Exercise exer exo aufgabe "
    "exercice, Problem, Question, Conjecture conj, Solution",
}
_CAPTIONS = {
    name.lower(): (kind, names.split()[0])
    for kind, captions in _NAMES.items()
    for names in captions.split(", ")
    for name in names.split()
}
_WITHIN_A_NAME = re.compile(
    "proof|theorem|lemma|proposition|corollary|definition|assumption|remark|example|exercise"
    "|conjecture|^thm|(?<!ri)thm$"
)
_LIST = re.compile(r"(?:compact|inpara|aspara)(?:item|enum|desc)|itemize|enumerate|description")
_CASE = re.compile(r"(?i)(?:my|sub)*case")
_FIGURE = re.compile(
    r"figure|table|tabular|algorithm|picture|tikz|listing|bibliography|biblist|^procedure$|^axis$"
)
# Arguments that say only how an environment looks.
_LAYOUT = {
    name: letters
    for letters, names in {
        "ooom": "minipage",
        "om": "tabular longtable subfigure subtable thebibliography adjustbox",
        "mom": "tabularx tabulary",
        "omom": "wrapfigure wraptable",
        "mm": "list adjustwidth",
        "m": "multicols spacing otherlanguage",
        "o": "mdframed tcolorbox",
        "d<>og": "frame",
    }.items()
    for name in names.split()
}


@dataclass(frozen=True)
class Environment:
    kind: Kind
    caption: str = ""
    counter: str = ""  # "" if it has no number
    parameters: tuple[Parameter, ...] = ()
    title: int | None = None  # which argument is its title
    label: int | None = None  # which argument is a label, after `prefix`
    prefix: str = ""
    restates: bool = False  # the label is that of the theorem which it repeats


def is_display(name: str) -> bool:
    return name.rstrip("*") in DISPLAYS


def captioned(words: str) -> tuple[Kind, str] | None:
    """The kind and the English caption that a caption such as "Main Lemma" stands for."""
    names = re.findall(r"[^\W\d]+", words.lower())
    return next((_CAPTIONS[name] for name in names if name in _CAPTIONS), None)


def named(name: str) -> tuple[Kind, str] | None:
    """The kind and the caption that an environment's name suggests."""
    bare = re.sub(r"^my|[\d*]+$", "", name.lower())
    inner = _WITHIN_A_NAME.search(bare)
    return _CAPTIONS.get(bare) or (_CAPTIONS[inner[0]] if inner else None)


def declared(name: str, caption: str, counter: str) -> Environment:
    r"""An environment from \newtheorem. Its caption counts for more than its name."""
    kind, usual = captioned(caption) or named(name) or ("other", "")
    if _CASE.fullmatch(name) or _CASE.fullmatch(caption):
        return Environment("list", "Case", counter, signature("o"), title=0)
    if _FIGURE.search(caption.lower()) or (kind == "other" and _FIGURE.search(name.lower())):
        kind = "figure"
    is_plain = re.fullmatch(r"[\w .'-]+", caption)
    return Environment(kind, caption if is_plain else usual, counter, signature("o"), title=0)


def usual(name: str) -> Environment:
    """An environment that the paper does not declare."""
    bare = name.rstrip("*")
    layout = _LAYOUT.get(bare)
    if found := named(name):
        kind, caption = found
        # Classes that capitalise these, and `proofof`, take the title in braces.
        braced = bare.lower().endswith(("of", "block")) and not bare.lower().endswith("proof")
        letters = "og" if braced or bare[0].isupper() else "o"
        return Environment(kind, caption, "", signature(letters), title=len(letters) - 1)
    if _CASE.fullmatch(bare):
        return Environment("list", "Case", parameters=signature("o"), title=0)
    if bare == "abstract":
        return Environment("remark")
    if bare in ("block", "alertblock"):
        return Environment("other", parameters=signature("d<>g"), title=1)
    if _LIST.search(bare) or bare in ("list", "etaremune"):
        return Environment("list", parameters=signature(layout or "o"))
    if _FIGURE.search(bare.lower()):
        return Environment("figure", parameters=signature(layout or "o"))
    return Environment("other", parameters=signature(layout or ""))


class Counters:
    """The numbers of sections and theorems."""

    _DEEPEST = 10  # counters in one number; it also stops a cycle

    def __init__(self) -> None:
        self.values: dict[str, int] = {}
        self.within = {"section": "chapter", "subsection": "section", "subsubsection": "subsection"}
        self._lettered = ""

    def begin_appendix(self) -> None:
        self._lettered = "chapter" if self.values.get("chapter") else "section"
        self.values[self._lettered] = 0

    def step(self, counter: str) -> str:
        """Advance a counter, and give the number that is printed."""
        self.values[counter] = self.values.get(counter, 0) + 1
        for other in self.values:
            if other != counter and counter in self._lineage(other):
                self.values[other] = 0
        parts = [part for part in self._lineage(counter) if part != "chapter" or self._has_chapters]
        return ".".join(map(self._printed, reversed(parts)))

    @property
    def _has_chapters(self) -> bool:
        return bool(self.values.get("chapter"))

    def _lineage(self, counter: str) -> list[str]:
        lineage = [counter]
        while lineage[-1] in self.within and len(lineage) < self._DEEPEST:
            lineage.append(self.within[lineage[-1]])
        return lineage

    def _printed(self, counter: str) -> str:
        value = self.values.get(counter, 0)
        is_letter = counter == self._lettered and 1 <= value <= len(ascii_uppercase)
        return ascii_uppercase[value - 1] if is_letter else str(value)
