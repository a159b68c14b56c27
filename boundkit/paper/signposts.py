"""The words by which a paper says where a case, a part or a supposition starts and ends."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from boundkit.notation.prose import phrases
from boundkit.notation.prose.denials import releases
from boundkit.paper.blocks import RUN_IN, Heading
from boundkit.paper.passages import Said

_ANOTHER_CASE = phrases.table(
    {
        "another": "the general case, the remaining case, the opposite case, the other case, "
        "the general situation, the other possibility"
    }
)
_ALL_CASES = phrases.table({"all": "in both cases, in either case, in all cases, in any case"})
_TAKING_UP = phrases.table(
    {
        "case": "begin with the case, start with the case, turn to the case, treat the case, "
        "consider the case, handle the case, deal with the case"
    }
)
_FIRST_CASE = phrases.table({"first": "consider first, first consider"})
_PART = re.compile(
    r"(?:(?:for|to prove|proof of|ad) )?(?:part )?\( (?:(?:[ivx]+|[a-e]|implies|hence|iff|\d) )?\)"
    r"|(?:[ivx]+|[a-e]) \)|\d$|(?:only if|if|implies|hence|iff) :"
    r"|(?:necessity|sufficiency|existence|uniqueness|(?:the )?(?:upper|lower) bound)(?: :|$)"
    r"|(?:for|to prove) the (?:first|second|third|last|upper|lower) "
    r"(?:claim|part|statement|assertion|bound|direction)"
)
_CLOSING = phrases.table(
    {
        "closed": "is impossible, is not possible, cannot happen, cannot occur, this violates, "
        "which violates, violating, we are done, we're done, nothing to prove, nothing to show, "
        "settles this case, completes this case, finishes this case, contrary to, "
        "in violation of, which is false, against the minimality, against the maximality, "
        "and the claim follows, and the result follows, and the lemma follows"
    }
)
_CONDITIONAL = phrases.words("if when whenever otherwise unless for once")  # for one sentence
_ANNOUNCING = phrases.words("to for towards toward by seeking will of")  # a contradiction to come
_ANNOUNCED_WITHIN = 4  # words
_INDUCTION = phrases.table(
    {
        "hypothesis": "induction hypothesis, inductive hypothesis, induction assumption, "
        "inductive assumption"
    }
)
_STANDING = phrases.table(
    {"always": "throughout, in this paper, rest of the paper, standing assumption, always assume"}
)
_FOR_NOW = phrases.table(
    {"now": "this section, this subsection, this chapter, for now, for the moment, temporarily"}
)
_NAMING = phrases.words("define defined denote denotes write introduce notation")
_EXAMPLE = phrases.table(
    {
        "example": "for example, for instance, e.g., as an example, our experiments, "
        "the experiments, our simulations, typical choice, common choice, default, in table, "
        "in figure, is sharp, is tight"
    }
)
_CITING_EXAMPLES = phrases.table(
    {
        "see": "see e.g., see , e.g., see for example, see , for example, see for instance, "
        "see , for instance, cf e.g."
    }
)
_INSTANCE = re.compile(
    r"(?i)\b(?:case|(?:counter-?)?examples?|warm-?up|exercises?|(?:problem|question) \d+)\b"
)
_LIMITING_TITLE = re.compile(r"(?i)\b(?:case|informal|assuming|conditional on|under)\b")
_IN_WORDS = re.compile(r"(?i)(?:sub-?)?case\b|small\b|large\b")
_IMPLYING = {
    "convex": ("convex", "strongly_convex"),
    "concave": ("concave",),
    "smooth": ("smooth",),
    "independen": ("independent", "iid"),
    "symmetr": ("symmetric",),
    "monoton": ("increasing", "decreasing"),
    "integer": ("integer",),
}
# These are waived for the whole text, and the others only for the letters of their sentence.
OF_THE_OBJECTIVE = ("convex", "strongly_convex", "concave", "smooth")
_DEPENDENT = re.compile(r"\b(?:(?:be|are) (?:dependent|correlated)(?! on)|^dependent)\b")
_WAIVED = re.compile(
    r"\b(?:non-?|not (?:necessarily |be )?|without |quasi-?|no longer |drop(?:ping)? (?:the )?)"
    rf"({'|'.join(_IMPLYING)})"
)

_PART_NAMED_WITHIN = 4  # words


def moves_on(said: Said) -> bool:
    """Whether the sentence leaves the case that was open."""
    return (
        said.sentence.new_case
        or _has(said, _ANOTHER_CASE)
        or releases(said.words)
        or takes_up_a_case(said)
    )


def leaves_every_case(said: Said) -> bool:
    return said.words[:1] == ["otherwise"] or _has(said, _ALL_CASES)


def takes_up_a_case(said: Said) -> bool:
    """As "Case 2: ..." and "We begin with the case ..." do."""
    return "case" in said.words and (said.sentence.new_case or _has(said, _TAKING_UP))


def supposes_in_words(said: Said) -> bool:
    """As "Otherwise, ..." and "Case 2: the graph is connected." do."""
    clauses, words = said.sentence.clauses, said.words
    opens = words[:1] == ["case"] or phrases.phrase_at(words, 0, phrases.NEW_CASE)[0] == "in words"
    is_read = bool(clauses) and clauses[0].is_statement and clauses[0].opener in ("if", "suppose")
    return (opens and not (is_read and clauses[0].role == "hypothesis")) or cites_induction(said)


def takes_first(said: Said) -> bool:
    return _has(said, _FIRST_CASE)


def starts_a_part(said: Said) -> bool:
    """As "(ii) ...", "For the second claim, ..." and an arrow in brackets do."""
    is_a_number = len(said.words) == 1 and said.words[0].isdigit()
    return not (is_a_number and said.formulas) and bool(_PART.match(" ".join(said.words)))


def starts_the_second_part(said: Said) -> bool:
    return "second" in said.words[:_PART_NAMED_WITHIN]


def closes_case(said: Said) -> bool:
    """Whether the sentence ends a case, by a contradiction or as nothing is left to show."""
    words, clauses = said.words, said.sentence.clauses
    if any(clause.opener == "suppose" for clause in clauses) or words[:2] == ["contrary", "to"]:
        return False
    if words[-2:] == ["cannot", "be"]:
        return True
    if _has(said, _CLOSING) and _CONDITIONAL.isdisjoint(words):
        return True
    return any(
        word.startswith(("contradict", "absurd"))
        and _ANNOUNCING.isdisjoint(_last_words(words, place))
        for place, word in enumerate(words)
    )


def cites_induction(said: Said) -> bool:
    return _has(said, _INDUCTION)


def is_standing(said: Said) -> bool:
    return _has(said, _STANDING)


def is_for_now(said: Said) -> bool:
    """Whether what it supposes is for its section alone. A name that it gives may outlast that."""
    return (_has(said, _FOR_NOW) or gives_an_example(said)) and _NAMING.isdisjoint(said.words)


def gives_an_example(said: Said) -> bool:
    return _has(said, _EXAMPLE) and not _has(said, _CITING_EXAMPLES)


def heads_a_case_in_words(heading: Heading) -> bool:
    return heading.level >= RUN_IN and bool(_IN_WORDS.match(heading.title))


def heads_an_instance(title: str) -> bool:
    """As "The convex case" and "An example" do."""
    return bool(_INSTANCE.search(title))


def algorithm_named(said: Said) -> str:
    """The number or the label in "Algorithm 2 satisfies ...", or nothing."""
    for place, (word, name) in enumerate(itertools.pairwise(said.words)):
        earlier = said.words[:place].count("that-statement")
        if word == "algorithm" and name.isdigit():
            return name
        if word == "algorithm" and name == "that-statement" and earlier < len(said.references):
            return said.references[earlier]
    return ""


def limits_a_theorem(title: str) -> bool:
    """Whether a title, such as "Convex case" or "Informal", says what its statement leaves out."""
    return bool(_LIMITING_TITLE.search(title))


def waived_qualities(text: str) -> list[str]:
    """The qualities that a text such as "the nonconvex case" takes away."""
    found = _WAIVED.findall(text.lower())
    if _DEPENDENT.search(text.lower()):
        found.append("independen")
    return [name for word in found for name in _IMPLYING[word]]


def _has(said: Said, table: phrases.Phrases) -> bool:
    return any(phrases.phrase_at(said.words, n, table)[0] for n in range(len(said.words)))


def _last_words(words: Sequence[str], place: int) -> Sequence[str]:
    """The words before "contradiction" that might announce it; none in "leads to a ..."."""
    before = words[max(place - _ANNOUNCED_WITHIN, 0) : place]
    return () if "leads" in before or words[place] != "contradiction" else before
