"""What a word does at its place in a sentence, given all that was read before it."""

from __future__ import annotations

from boundkit.notation.expr import Expr
from boundkit.notation.prose import cues, phrases
from boundkit.notation.prose.clauses import defines, has_arrow, is_relation
from boundkit.notation.prose.state import LASTING, NEAR_CONDITION, OBJECT, SUPPOSING, State
from boundkit.notation.tree.rows import Item

_HOLDING = ("holds", "hold", "true", "valid")
_VERBS = ("satisfies", "obeys", "achieves", "attains")


def sense(state: State, opener: str | None, place: int, end: int) -> str | None:
    """What a phrase does where it stands, which may differ from its row of the table."""
    following = state.at(end)
    if opener is None:
        return _unlisted(state, place)
    if not place and state.at(0) == "while":
        return "if"
    if opener == "then":
        return _asserting(state, place, end)
    if opener in LASTING:
        return _supposing(state, opener, place, end)
    if opener == "chosen":
        if not is_relation(following):
            return None
        return "such" if state.mode in ("if", "where") else "choose"
    if opener == "wlog":
        supposed = state.at(end + 1) if following == "," else following
        return "suppose" if is_relation(supposed) else ""
    if opener == "otherwise":  # what follows it holds only where the rest does not
        return "goal" if place > 1 and isinstance(state.at(place - 1), str) else ""
    if opener == "since" and state.doubt == "goal" and cues.comes_before_that(state.said, end):
        return ""  # "we prove by induction that ..."
    if opener == "goal" and cues.reports_a_result(state.said, place, end):
        return "such" if state.mode in ("if", "suppose") and not state.group else "then"
    return opener


def _unlisted(state: State, place: int) -> str | None:
    if state.at(place) == "as" and is_relation(state.at(place + 1)):
        if has_arrow(state.at(place + 1)):
            return "for"
        aside = state.at(place - 1) in (",", "(") or place - 1 in state.displays
        return "since" if aside and state.mode in ("then", "since") else None
    of_a_time = state.at(0) in ("before", "until", "during")
    of_a_time |= state.at(0) == "upon" and not cues.word_at(state.said, 1).endswith("ing")
    return "if" if not place and (of_a_time or cues.opens_a_case(state.said)) else None


def _asserting(state: State, place: int, end: int) -> str:
    """Within a supposition, such a word may only carry it on: "suppose that we have ..."."""
    word, last, mode = state.at(place), state.at(place - 1), state.mode
    if word == "so" and state.at(end) == "that" and last != ",":
        is_equation = isinstance(last, Expr) and defines(last)
        settled = is_equation or (is_relation(last) and mode == "suppose")
        carries_on = mode in SUPPOSING and not settled
    elif word in ("i.e.", "namely"):  # after a formula, it draws a consequence
        after_words = not state.governed and not is_relation(state.at(place - 2))
        carries_on = mode in ("let", "suppose", "if") and after_words
    else:
        waiting = mode in ("if", "suppose") and place <= state.opened_at + 1
        waiting &= isinstance(last, str)  # not so in "on the event $E$ we have"
        resumed = mode == state.suspended and not state.group
        carries_on = (waiting or resumed) and word in ("we", "one", "it", "there")
    return "such" if carries_on else "then"


def _supposing(state: State, opener: str, place: int, end: int) -> str:
    if _trails_a_claim(state, place):
        return "if" if opener == "suppose" else "where"
    if opener == "choose" and cues.is_noun(state.said, place):
        return ""
    if opener != "suppose" and state.mode == "where" and state.governed:
        return opener if state.group else "such"  # "..., where we set ..."
    near = any(isinstance(item, Expr) for item in state.said[end : end + OBJECT])
    if opener == "choose" and str(state.at(place)).endswith("ing") and not near:
        return opener if state.mode in LASTING else ""  # "taking expectations, ..."
    return opener


def _trails_a_claim(state: State, place: int) -> bool:
    """Whether a supposition after a claim governs it, as in "..., assuming x > 0"."""
    claimed = any(clause.role == "claim" for clause in state.ungoverned or state.governed)
    if not claimed or state.words_since_formula > NEAR_CONDITION:
        return False
    before = state.at(place - 1)
    gerund = str(state.at(place)).endswith("ing") and before != "and"
    by_choice = gerund or (before == "we" and state.at(place - 2) == "if")
    last = place >= state.after_displays - 1 and "then" not in state.said[place:]
    return by_choice and last and state.after_displays <= len(state.said)


def in_explanation(state: State, opener: str, place: int) -> str:
    """What is asserted there is a reason, and what is chosen was chosen for the step."""
    if opener == "then" and state.at(place) in phrases.CONCLUDING:
        state.explained = []
    elif opener == "then":
        return "since"
    elif opener in ("let", "choose") and state.mode in SUPPOSING:
        return "such"
    elif opener in ("let", "choose") or state.at(place - 1) in _HOLDING:
        if opener != "since" and not state.ungoverned:
            state.ungoverned, state.words_since_formula = list(state.explained), 0
        return "where" if opener in LASTING else opener
    return opener


def ends_condition(state: State, word: str, place: int) -> bool:
    """Whether a word ends a condition with no comma, as "the" in "For n > 1 the bound ..."."""
    if state.mode not in ("for", "if", "where", "uniformly") or not state.group:
        return False
    if state.mode == "if" and "then" in state.said[place:]:
        return False
    after_formula = isinstance(state.at(place - 1), Expr) or place - 1 in state.taken
    if state.mode == "where":  # "the method with $\eta = 1$ satisfies ..."
        after_value = is_relation(state.at(place - 1)) and not state.governed
        return word == "we" or (word in _VERBS and after_value and is_relation(state.at(place + 1)))
    if word == "that" and state.mode == "for":  # "we have for all x that ..."
        return after_formula and is_relation(state.at(place + 1))
    verb = word in (*_VERBS, "is", "has") and state.mode == "for"
    return after_formula and (verb or word in ("the", "we", "one", "it", "this", "its", "our"))


def starts_another_case(state: State, place: int) -> bool:
    """Whether it opens a second case, as in "for x > 0 we have A, and for x < 0 ..."."""
    claimed = any(clause.role != "hypothesis" for clause in state.sentence.clauses)
    joined = state.at(place - 1) in ("and", "but", "while", "whereas", ";")
    later = sum(map(is_relation, state.said[place:]))
    return claimed and joined and later > 1 and state.mode in ("then", "since")


def awaits_statement(state: State, place: int) -> bool:
    """Whether the words before this place suppose something that is still to come."""
    before = state.at(place - 1) if state.at(place - 1) != "," else state.at(place - 2)
    opened = before in ("that", "suppose", "assume", "if") and not state.governed
    return opened and not state.doubt and state.mode in ("let", "suppose", "if", "some")


def states_means(state: State, place: int) -> bool:
    """Whether a claim follows a stated aim, as B does in "To prove A, note that B"."""
    goals = [n for n in range(place) if state.opener_at(n) in ("goal", "purpose")]
    first = goals[0] if goals else place
    purpose = state.at(first) == "to" and (first < 2 or state.at(first - 1) == "order")
    return purpose and goals[-1] <= first + 1 and "," in state.said[first:place]


def narrows_range(state: State, item: Item) -> bool:
    """Whether it narrows a range, as the last formula of "for all i in [n] with i > 1"."""
    if state.mode != "for" or isinstance(item, str) or defines(item):
        return False
    return any(clause.subjects & item.letters for clause in state.group)
