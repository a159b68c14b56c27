"""Whether a formula belongs to the word in force before it, and whether it is asserted."""

from __future__ import annotations

from boundkit.notation.expr import DOTS, EMPTY, Expr, items, name_of, relation
from boundkit.notation.prose import cues, phrases
from boundkit.notation.prose.clauses import (
    Clause,
    Role,
    defines,
    enumerates,
    index_letters,
    is_relation,
)
from boundkit.notation.prose.describing import Description
from boundkit.notation.prose.phrases import phrase_at
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.prose.state import NEAR, SUPPOSING, State
from boundkit.notation.tree.rows import is_range

_QUANTIFIERS = ("all", "any", "every", "each")
_SATISFYING = ("satisfy", "satisfies", "satisfying")
_LINKING = ("that", "with", "where", "let", "by", *_SATISFYING)

_JUST_BEFORE = 4  # words before a formula that may announce or quantify it

_RECOVERING = ("recovers", "gives", "yields", "reduces", "corresponds")


def role(state: State, expr: Expr, place: int) -> Role:
    if state.conceded:
        return "posed"
    if state.mode in SUPPOSING:
        sought = state.mode == "some" and state.doubt == "goal"  # "we need a c such that ..."
        if state.doubt in ("not", "or") or place in state.denied or sought:
            state.hedged |= bool(state.doubt) or state.mode in ("if", "suppose", "for")
            return "posed"
        loose = state.mode == "where" and not (subject_of(expr) or defines(expr))
        linked = state.at(place - 1) in ("where", "with", "and", ",", "that")
        return "posed" if loose and not linked else "hypothesis"
    doubted = state.doubt or place in state.denied
    return "claim" if not doubted and is_asserted(state, expr, place) else "posed"


def is_asserted(state: State, expr: Expr, place: int) -> bool:
    before = [
        item for item in state.said[max(place - _JUST_BEFORE, 0) : place] if isinstance(item, str)
    ]
    if place in state.displays:
        if state.displays & {place - 2, place - 1} and state.sentence.clauses:
            if state.sentence.clauses[-1].role == "posed":
                return False
        last = [word for word in before if word.isalpha()][-2:]
        by_number = "that-statement" in before[-2:] or state.opened_at >= place - 1
        if by_number or cues.is_cited(state.said, place) or cues.is_setting(state.said, place):
            return True
        return phrases.POSING.isdisjoint(last)
    if cues.starts_a_run(state.said, place) or enumerates(expr):
        return False
    if not place or (state.at(place - 1) in (",", "and") and not state.group):
        return True
    if state.at(place - 1) in (",", "and"):
        return state.group[-1].role != "posed" or not is_relation(state.at(place - 2))
    if state.at(place - 1) == "that":
        return phrases.DESCRIBED.isdisjoint(before[-2:])
    opened = any(
        phrase_at(state.said, start, phrases.OPENERS) in (("then", place), ("since", place))
        for start in range(max(place - 3, 0), place)
    )
    if state.mode == "since" and not cues.only_mentions(state.said, place):
        near = place - state.opened_at <= NEAR and not state.group  # "by convexity ..."
        opened |= near and cues.gives_a_reason(state.said, state.opened_at - 1)
    return opened or state.at(place - 1) in phrases.ASSERTING or not before


def is_main_display(state: State, expr: Expr, place: int) -> bool:
    """Whether a display is the sentence's claim, though a "for" or a "let" is in force."""
    starts = place in state.displays and not state.displays & {place - 1, place - 2, place - 3}
    if not starts or not is_relation(expr) or is_range(expr):
        return False
    before, is_chain = state.at(place - 1), len(expr.args) > 3
    if state.mode == "where" and not state.governed and state.opener_word == "with":
        if before == "with":
            return is_chain or not subject_of(expr)
        if state.group:
            return before != "and"
        return is_chain or before == "," or not defines(expr)  # but not "with the rule ..."
    recent = state.said[max(place - NEAR, state.opened_at) : place]
    direct = state.opened_at == place or before == "and" or any(w in _LINKING for w in recent)
    if state.mode in ("let", "choose") and not direct and expr.args[1].text[0] in "<>":
        return state.mode != state.suspended and (before != "," or not state.group)
    if state.mode in ("let", "choose") and not any(c.is_statement for c in state.group):
        return is_chain and (state.opener_word in phrases.REWRITING or before in (",", ":"))
    linked = before in ("that", "with", "satisfying", "which")
    return state.mode == "for" and not (state.group or linked) and state.opened_at != place


def is_said_to_exist(state: State, expr: Expr, place: int) -> bool:
    """In "there is a C such that ...", the rest is claimed, unless it only limits C."""
    asserted = state.opener_word != "for" and not (state.supposing or state.governed)
    if state.mode != "some" or not asserted or not is_relation(expr):
        return False
    such = "such" in state.said[max(place - 3, 0) : place] and state.at(place - 1) != "and"
    limits = any(c.subjects & Clause(expr, "posed", "").subjects for c in state.group)
    opens = state.at(0) in ("there", "then")
    named = bool(state.group) or state.opener_word == "there"
    return such and named and not limits and (place in state.displays or opens)


def is_brought_in(state: State, chain: Expr, place: int) -> bool:
    """Whether "let" or "take" speaks of this relation; not so in "take logarithms: ..."."""
    before = state.at(place - 1)
    if place in state.displays and not subject_of(chain):
        if len(chain.args) > 3 or (before == "," and place - 1 not in state.displays):
            return False  # a calculation
    if state.mode in ("where", "some", state.suspended):
        return True
    if state.opened_at == place and before not in phrases.REWRITING:
        return True
    recent = state.said[max(place - NEAR, state.opened_at) : place]
    if before in _LINKING or any(word in _SATISFYING for word in recent):
        return True
    return (
        bool(subject_of(chain))
        or (bool(state.group) and before in ("and", ","))
        or chain.args[1].text in ("∈", ":=", "=:")
    )


def names(state: State, place: int, description: Description) -> bool:
    """Whether a bare letter is brought in here, and not only mentioned."""
    before = state.at(place - 1)
    linked = before in (*_QUANTIFIERS, "some", "exists", "and", ",")
    opened = linked or state.opener_at(place - 1)
    if state.mode in ("let", "choose", "where", "some"):
        described = state.mode == "some" and bool(description.facts) and place - 1 in state.taken
        return described or (bool(opened) and before != "with")
    quantified = any(
        word in _QUANTIFIERS for word in state.said[max(place - _JUST_BEFORE, 0) : place]
    )
    return state.mode not in ("if", "suppose") and (quantified or bool(description.facts))


def continues_condition(state: State, expr: Expr, place: int) -> bool:
    """Whether a formula after "for all i, ..." or "where ..." is another such condition."""
    if state.at(place - 1) not in ("and", ","):
        return True
    if state.mode in ("where", "if", "some"):
        plain = defines(expr) or is_range(expr) or expr.kind != "chain"
        return state.mode == "some" or plain or is_last_range(state, place)
    if place in state.displays and defines(expr) and not is_range(expr):
        return False
    side = subject_of(expr)
    lone = side and DOTS not in items(side) and all(map(name_of, items(side)))
    spoken_of = any(side.letters & clause.expr.letters for clause in state.governed)
    if all(clause.role == "hypothesis" for clause in state.governed) and expr.kind == "chain":
        is_index = any(side.letters & index_letters(clause.expr) for clause in state.governed)
        spoken_of &= is_index or expr.args[1].text == "∈"
    described = phrase_at(state.said, place + 1, phrases.COPULAS)[0] == "is"
    return bool(lone and spoken_of and not described)


def interval_of_argument(state: State, chain: Expr, place: int) -> Expr:
    """That x lies in the interval, for "$f(x) > 0$ on $[a, b]$"; or `EMPTY`."""
    interval, side = cues.interval_after(state.said, place + 1), subject_of(chain)
    argument = side.args[1].args[0] if side.kind == "factors" else EMPTY
    if not argument and len(chain.letters - {"e", "pi"}) == 1:
        argument = Expr("letter", min(chain.letters - {"e", "pi"}))
    return relation(argument, "∈", interval) if interval and name_of(argument) else EMPTY


def arguments_in(chain: Expr) -> frozenset[str]:
    """The x of f(x) = 0."""
    side = subject_of(chain)
    return side.args[1].letters if side.kind == "factors" else frozenset()


def names_a_special_case(state: State, place: int) -> bool:
    """Whether a value serves its sentence alone: "Setting $c = 0$ recovers least squares"."""
    is_last = not any(isinstance(item, Expr) for item in state.said[place + 1 :])
    is_chosen = state.mode == "choose" and state.opener_word.endswith("ing")
    ends_the_sentence = (
        is_last and state.said[-1] not in (":", "that") and "following" not in state.said
    )
    return is_chosen and ends_the_sentence and state.at(place + 1) in _RECOVERING


def is_last_range(state: State, place: int) -> bool:
    """Whether a formula is a closing range, as the second is in "where a = 1, and b > a"."""
    item, following = state.at(place), state.at(place + 1)
    inline = place not in state.displays and state.at(place - 1) == "and"
    return inline and bool(subject_of(item)) and following in ("", ",", ";", "and", "for")
