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
    r"[(\[].*[)\]]|(?:\\S ?)?\d[\d.,\s]*|[abciABC]|[ivx]{2,}|[A-Z]\.?\d+|[①-⑳]"
    r"|\\(?:\w*circled|ding).*"
    r"|(?:[*†]|\\(?:ast|star|d?dag(?:ger)?|\w+suit|diamond|sharp|flat|checkmark)\s*)+"
)
_GIVES_A_REASON = re.compile(r"(?i)\(?(?:by|since|because|using|from|via)\b")
# A reason may go on to limit its step, as in "by Taylor, to first order".
_LIMITS_A_REASON = re.compile(
    r"(?i)\b(?:if|when(?:ever)?|unless|up to|(?:first|second|leading)[- ]order$"
    r"|in (?:law|distribution|probability)|for (?:\w+ )?(?:large|small|even|odd)|enough)\b"
)
_UP_TO_A_CONSTANT = ("c", "C")  # over an equals sign, and with no brackets
# Over an inequality, these name its reason. Over an equation, they define or approximate.
_NAMES_AN_INEQUALITY = re.compile(r"\(?(?:Taylor|\\Delta|\\(?:var|big)?triangle(?:up)?)\)?")
_RELATING = ("relation", "unrelated", "in", "all", "word")
_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z](?:[-–.]?[A-Za-z])+")
# As in "on average" and "valid on E"; but not after a name, as in "Jensen for f".
_PREPOSITION = r"(?i:for|at|on|in|under|as)\b"
_OPENS_A_CONDITION = re.compile(
    rf"\(?(?:{_PREPOSITION}|[a-z][a-z ]* {_PREPOSITION} (?![a-z]{{4}}))"
)
_CONDITIONAL = r"if|when(?:ever)?|unless|near|large|small|big|enough|even|odd|prime|mod(?:ulo)?"
_APPROXIMATE = (
    r"up to|approx\w*|asymp\w*|order|taylor|lineari[sz]\w*|formal(?:ly)?|heuristic\w*|locally"
    r"|eventually|weak(?:ly)?"
)
_OF_CHANCE = r"law|distr?|distribution|prob|probability|w\.?h\.?p|w\.?p|a\.?e|a\.?a\.?s|i\.?o"
_OTHER_ORDERS = r"f\.?d\.?d|st|i?cx|icv|lex|lr|hr"
_UNPROVED = r"want|need|hope|claim|conj\w*|g?rh|h_ ?0"
_LIMITING = re.compile(
    rf"(?i)\b(?:{_CONDITIONAL}|{_APPROXIMATE}|{_OF_CHANCE}|{_OTHER_ORDERS}|{_UNPROVED})\b|\?"
)
_SETS_A_CASE = re.compile(rf"\b(?:{_CONDITIONAL})\b")


def defines(label: str) -> bool:
    """Whether the label makes an equals sign a definition."""
    return _DEFINING.fullmatch(_printed(label)) is not None


def keeps_the_relation(label: str, sign: str, *, may_be_in_law: bool) -> bool:
    """Whether the label only names the step or gives its reason.

    With `may_be_in_law`, a (d) may be "in distribution", and not the fourth of several tags.
    """
    printed = _printed(label)
    only_cites = _REFERENCE.search(label) and not printed.strip("(),+&\\ ")
    if only_cites or not printed or gives_a_reason(label):
        return True
    if sign != "=" and _NAMES_AN_INEQUALITY.fullmatch(printed):
        return True
    if sign == "=" and printed in _UP_TO_A_CONSTANT:
        return False
    if is_a_condition(label) or _LIMITING.search(printed):
        return False
    if printed in ("(D)", "(L)") and "\\mathcal" in label:  # in distribution, or in law
        return False
    if printed == "(d)":
        return not may_be_in_law
    return bool(_TAG.fullmatch(printed) or _WORD.search(printed))


def is_a_condition(label: str) -> bool:
    """Whether a label or a tag may limit the values for which its formula is meant."""
    printed = _printed(label)
    is_worded = _OPENS_A_CONDITION.match(printed) or _SETS_A_CASE.search(printed)
    return bool(is_worded or _has_relation(printed)) and not gives_a_reason(label)


def gives_a_reason(label: str) -> bool:
    printed = _printed(label)
    return bool(_GIVES_A_REASON.match(printed)) and not _LIMITS_A_REASON.search(printed)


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
