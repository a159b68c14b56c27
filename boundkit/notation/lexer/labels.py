r"""What a label over or under a relation sign does to the relation.

A tag or a reason, as in `\overset{(a)}{\le}` and `\overset{\text{Jensen}}{\le}`, leaves it as it
is. A condition, as in `\underset{x \to 0}{=}`, or a mark, as in `\overset{d}{=}`, makes it another.
"""

from __future__ import annotations

import re

from boundkit.notation.lexer.spellings import SIGNS, THIN_SPACES, UNSEEN, UPRIGHT

_REFERENCE = re.compile(r"\\(?:\w*ref|cite\w*)\*?(?:\[[^][]*\])?\s*\{[^{}]*\}|\\makebox\[[^][]*\]")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_LAYOUT = UPRIGHT | THIN_SPACES | {*UNSEEN, " ", "normalfont", "sffamily", "mathcal", "mathbb"}
_DEFINING = re.compile(
    r"(?i:\(?def(?:n|inition)?\.?\)?)|\.|\\cdot|\\Delta|\\(?:var|big)?triangle(?:up)?"
)
_TAG = re.compile(
    r"[(\[].*[)\]]|\d[\d.,\s]*|[ivx]{2,}|[A-Z]\.?\d+|\\(?:\w*circled|ding).*|[①-⑳]"
    r"|(?:[*†]|\\(?:ast|star|d?dag(?:ger)?|\w+suit|diamond|sharp|flat|checkmark)\s*)+"
)
_GIVES_A_REASON = re.compile(r"(?i)\(?(?:by|since|because|using|from|via)\b")
_RELATING = ("relation", "unrelated", "in", "all", "word")
_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z](?:[-–.]?[A-Za-z])+")
_LIMITING = re.compile(
    r"\b(?:(?i:for|if|when(?:ever)?|unless|at|on|in|under|near|up to|large|small|even|odd|prime"
    r"|mod(?:ulo)?|law|distr?|distribution|prob|probability|weak(?:ly)?|approx\w*|asymp\w*"
    r"|big|enough|order|taylor|lineari[sz]\w*|formal(?:ly)?|heuristic\w*|locally"
    r"|eventually|want|need|hope|claim|conj\w*"
    r"|w\.?h\.?p|w\.?p|a\.?e|a\.?a\.?s|i\.?o|f\.?d\.?d|st|i?cx|icv|lex|lr|hr)"
    r"|as|G?RH|H_ ?0)\b|\?"
)


def defines(label: str) -> bool:
    """Whether the label makes an equals sign a definition."""
    return _DEFINING.fullmatch(_printed(label)) is not None


def keeps_the_relation(label: str, formula: str) -> bool:
    """Whether the label only names the step or gives its reason. `formula` is all of the text."""
    printed = _printed(label)
    only_cites = _REFERENCE.search(label) and not printed.strip("(),+&\\ ")
    if only_cites or not printed or gives_a_reason(label):
        return True
    if _has_relation(printed) or _LIMITING.search(printed):
        return False
    if printed in ("(D)", "(L)") and "\\mathcal" in label:  # in distribution, or in law
        return False
    if printed == "(d)":  # the fourth tag, or "in distribution"
        return "(c)" in formula or "(e)" in formula
    return printed in ("a", "b", "i") or bool(_TAG.fullmatch(printed) or _WORD.search(printed))


def gives_a_reason(label: str) -> bool:
    return _GIVES_A_REASON.match(_printed(label)) is not None


def only_asks(label: str) -> bool:
    """Whether it says that the relation is yet to be shown."""
    return _printed(label) in ("?", "!")


def _printed(label: str) -> str:
    """The label without its references, fonts and braces."""
    visible = _COMMAND.sub(
        lambda command: " " if command[1] in _LAYOUT else command[0], _REFERENCE.sub(" ", label)
    )
    spaced = " ".join(re.sub(r"[{}$~]", " ", visible).split())
    return spaced.replace("( ", "(").replace(" )", ")")


def _has_relation(printed: str) -> bool:
    signs = re.findall(r"\\[A-Za-z]+|\S", printed)
    return any(sign in SIGNS and SIGNS[sign][0] in _RELATING for sign in signs)
