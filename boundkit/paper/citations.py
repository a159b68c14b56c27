"""What a sentence supposes by citing it: "suppose that (3) holds", "under Assumptions 1 and 2",
and "in the setting of Theorem 4"."""

from __future__ import annotations

import re

from boundkit.paper.passages import Said

_CITED = "that-statement"
_KIND = r"(?:the )?(?:assumptions?|conditions?|hypothes[ie]s|equations?|inequality|eq|property) "
_ONE = rf"(?:{_KIND})?(?:\( )?{_CITED}(?: \))?"
_SEVERAL = rf"{_ONE}(?: (?:, and|,|and|-|--|to) {_ONE})*"
_HOLD = r"(?:both |all )?(?:holds?|(?:is|are|be) (?:true|satisfied|met|in force))"
_SUPPOSED = re.compile(
    rf"\b(?:suppose|assume|assuming|let)(?: now)?(?: that)? {_SEVERAL} {_HOLD}\b"
)
_IN_A_STATEMENT = re.compile(rf"^(?:under {_SEVERAL}|if {_SEVERAL} {_HOLD})(?! or)")
_SETTING = re.compile(
    r"\b(?:under|in|with|assume|suppose)(?: that)? the (?:same )?"
    rf"(?:assumptions|conditions|hypotheses|setting|setup) (?:of|in|as in) (?:\w+ )?{_CITED}"
)
_DOUBTED = re.compile(
    rf"\b(?:to (?:prove|show|establish|verify|check)|unlike|without|instead of) {_ONE}"
    rf"|\b(?:drop|relax|remove|weaken|replace|(?:not|no longer) (?:need|require|assume)) "
    rf"(?=assumption|condition){_ONE}"
    rf"|{_ONE} (?:fails|does not hold|is (?:violated|false|not)|follows (?:from|if|once))"
)
_ANNOUNCED = re.compile(
    rf"\b(?:now|ready|turn)(?: \w+){{0,4}} (?:prove|proof of) (?:\w+ )?{_CITED}"
)
_RUN = re.compile(rf"{_CITED}(?: \))? (?:to |through )?(?:\( )?{_CITED}")
_DOUBTS = frozenset(["not", "or", "either", "unless", "except", "but", "without", "instead"])


def supposed_statements(said: Said, *, in_statement: bool) -> list[str]:
    """The labels of what is to hold from here on. Outside a theorem's statement, "under" and "if"
    last only for their sentence, in which all that is cited is a premise anyway."""
    patterns = (_SUPPOSED, _IN_A_STATEMENT) if in_statement else (_SUPPOSED,)
    return next(filter(None, (_labels(said, pattern) for pattern in patterns)), [])


def doubted(said: Said) -> list[str]:
    """The labels of what the sentence sets out to prove, or says to fail."""
    spoken = " ".join(said.words)
    places = {spoken[: found.end()].count(_CITED) - 1 for found in _DOUBTED.finditer(spoken)}
    if spoken.count(_CITED) != len(said.references):
        return said.references if places else []
    return [said.references[place] for place in sorted(places)]


def announces_proof(said: Said) -> bool:
    """As "We are now ready to prove Theorem 1" does."""
    return bool(_ANNOUNCED.search(" ".join(said.words)))


def names_a_run(said: Said) -> bool:
    """Whether two citations may stand for all between them, as in "Assumptions 1--3"."""
    spoken = " ".join(said.words)
    return spoken.count(_CITED) < len(said.references) or bool(_RUN.search(spoken))


def supposed_settings(said: Said) -> list[str]:
    """The labels of the theorems whose hypotheses are to hold."""
    return _labels(said, _SETTING)


def _labels(said: Said, pattern: re.Pattern[str]) -> list[str]:
    spoken = " ".join(said.words)
    if not _DOUBTS.isdisjoint(said.words) or (found := pattern.search(spoken)) is None:
        return []
    before, within = spoken[: found.start()].count(_CITED), found[0].count(_CITED)
    if within == spoken.count(_CITED):
        return said.references
    one_each = spoken.count(_CITED) == len(said.references)
    return said.references[before : before + within] if one_each else []
