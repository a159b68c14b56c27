"""Turns of phrase that the grammar would take, though readers differ on them. Each is refused."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from boundkit.notation.expr import DOTS, Expr, name_of, scripts, walk
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.prose.clauses import is_relation
from boundkit.notation.sentences.dictionary import NOUNS
from boundkit.notation.sentences.logic import subject
from boundkit.notation.sentences.terminals import is_alike
from boundkit.notation.tree import heads
from boundkit.notation.tree.lists import Item

_OF_A_NUMBER = (
    r"(strictly )?((non)?(positive|negative)|nonzero|at most|at least|less|greater"
    r"|smaller|larger|bounded by|between)"
)
_SUPPOSING = "(if|when|unless|suppose|assume)( that)?"
_ON_A_PART = (
    r"((non)?(positive|negative|zero|increasing|decreasing)|convex|concave|constant"
    r"|continuous|differentiable|smooth|lipschitz|(is|be|most|least) #t)"
)
_EVERY = "(all|every|each|any)"
_IN_THE_CLAIM = r"(?!.*\bthen\b)"
# The cause of each refusal, and the patterns of the text that get it.
# In these, #= stands for a relation, #x for a letter or its power, and #t for any other term.
_DOUBTFUL = {
    'this names no threshold; give one, or find the least with `boundkit best "... for n >= C"`': (
        r"\b(eventually|(large|small)\b(?! (enough )?(so |such )?that))",
        r"^(?!.*\b(as|limit)\b).*\basymptotically\b",
    ),
    "write what is given within each E[... | ...] or P(... | ...)": (
        r"\bcondition(ed|al|ally) on\b",
        r"\bindependent( [a-z]+)* (, )?given #",
        r"\bgiven #x , #[xt] (has|is|satisfies)\b",
    ),
    "conditional independence is not in the notation": (r"\bgiven #[xt] , let [^.]* independent",),
    "this may be independence of each or of both together; say that all are independent": (
        r"\bindependent of #[xt] and #[xt](?= [,.]| then|$)",
    ),
    "this may be the probability of each or of all together; write it with P(...)": (
        r"\b(both|all|#x and #x|simultaneously|together) ((hold|occur|happen) )?with probability",
        r"(#x or|\b(one|some|none|neither) of) [^,.]*(occur|hold|happen|fail)s? with probability",
    ),
    "this may be their average or the expectation of each": (r"\brandom\b.*\btheir mean\b",),
    "this may mean some constant or every one; `boundkit best` finds one": (
        r"^(?!.*random).*#= (, )?((for|with) an? (positive )?constant #.( and (for )?all #.)?"
        r"|where #. is an? (positive )?constant)( \.)?$",
    ),
    "this may mean some or all; say `some` or `every`": (
        r"\b(if|when|whenever|unless) any (?!two)",
        r"\bunless #= for any\b",
        r"\bnot (\w+ )+than (every|all)\b",
        rf"\b{_SUPPOSING} (an?|two|three)(( [a-z]+)+?| #x) (is|are|has|satisfies)\b",
        rf"\b{_SUPPOSING} [^.]*#= for an arbitrary\b.*\bthen\b",
        rf"\b{_SUPPOSING} [^.]*#= (, )?where #. is arbitrary.*\bthen\b",
    ),
    "this may mean `none` or `not all`; say which": (
        r"\b(is|are) not \w+ for (all|every)\b",
        r"\b(all|both|every) (of )?#.( and #.)? (is|are) not \w+ (?!than|to)",
    ),
    "it is not clear which of these quantifiers comes first; put them before the formula": (
        rf"#= (, )?for {_EVERY} #. (, |and )+(for )?some\b{_IN_THE_CLAIM}",
        rf"\bthere (is|are|exists?) [^.]* , for {_EVERY}\b{_IN_THE_CLAIM}",
    ),
    "it is not clear where this implication starts; write it with `if` and `then`": (
        r"(?<!, #= ), and #= (implies|only)\b",
        r"#= and #= only (if|when)\b",
        r"\b(suppose|assume) (that )?#= and #= implies\b",
    ),
    "it is not clear whether what follows `with` is a part of the condition": (
        r"\b(iff|only (if|when)|unless) #= with #=",
    ),
    "it is not clear whether this set is of both properties": (r"\b(is|be) \w+ , and \w+ on #",),
    "this may mean somewhere or everywhere": (r"\bfunction #t is (not|nonzero)\b",),
    "it is not clear how far this 'or' reaches": (r"\b(are|be) (both|all) \w+ or (?!both|all)",),
    "it is not clear of which letter the words after this are said": (
        rf"\b(than|than an? \w+|most|least|mean|variance|expectation|deviation|norm"
        r"|derivative) #x (, )?"
        rf"((which|that) (is|are) )?{_OF_A_NUMBER}\b",
        r"\bof #x( and #x)? , which\b",
        r"\bwhose [^.,]* and (is|are|lies?|vanishes)\b",
        rf"\b(whose \w+ is #. and|with \w+ at (least|most) #. ,) {_OF_A_NUMBER}\b",
        rf"\b(positive|negative|nonzero|nonnegative) (mean|variance|derivative)"
        rf" ({_OF_A_NUMBER}|in)\b",
    ),
    "say that they are distinct, and give each a letter": (r"\bthere (are|exist) (two|three)\b",),
    "say of each letter what it is": (
        r"(#t|#x and #x) (be|are) (an? (\w+ )+and an?|(\w+ )*(integer|number) and) \w",
        r"[a-z] (, )?and (let )?#[x=] [a-z ]*[^s] , (both|each)\b",
    ),
    "this may be where it holds, or where its values lie; say `on` or `with values in`": (
        rf"\b{_ON_A_PART} (outside|between|within|above|below)\b",
        r"\bbounded (above|below) #",
    ),
    "write this amount as a formula": (
        r"\b(is|are|be|most|least) (#[xt]|one|two|\d+) (\w+ than|above|below)\b",
        r"\bof #[xt] times\b",
    ),
    "`everywhere` may mean on that set, or beyond it": (r"\bis \w+ on #t\b.*\beverywhere\b",),
}
_PLURALS = {"matrices", *(f"{noun}s" for noun in re.findall(r"(\w+)/s", " ".join(NOUNS)))}
_AFTER_A_NOUN = ("a", "an", "the", "with", "of", "in", "such", "that", "whose", "and", ",", ".")
# A property may be named as the reason, if it was supposed.
_REASONS = {
    "convexity": "convex",
    "concavity": "concave",
    "smoothness": "smooth",
    "independence": "independent|i.i.d.|iid",
}


def _shape(item: Item) -> str:
    if isinstance(item, str):
        return item
    if is_relation(item):
        return "#="
    return "#x" if name_of(scripts(item)[0]) else "#t"


def refuse_doubtful_words(said: Sequence[Item]) -> None:
    text = " ".join(map(_shape, filter(None, said)))
    for cause, patterns in _DOUBTFUL.items():
        if any(re.search(pattern, text) for pattern in patterns):
            raise Unreadable(cause)
    for word, term, verb in zip(said, said[1:], said[2:], strict=False):
        if isinstance(term, Expr) and (word == "series" or (word, verb) == ("sum", "converges")):
            if not any(heads.big_operator(e) or e == DOTS for e in walk(term)):
                raise Unreadable("write this series with a sum sign", term)
        if isinstance(term, Expr) and word == "sequence" and verb == "is":
            if not (name_of(term) or any(scripts(e)[1] for e in walk(term))):
                raise Unreadable(
                    "name this sequence, as in a_n = ..., and say where it starts", term
                )
    _refuse_a_lone_plural(said)
    for reason, words in _REASONS.items():
        given = rf"\b(by|using|applying) (the |strong )*{reason}(?! of (the|#t))"
        if re.search(rf"{given}|{reason} (gives|yields|implies|shows)", text):
            if not any(word in said for word in words.split("|")):
                word = words.split("|")[0]
                raise Unreadable(f"{reason} is the reason given, and nothing is said to be {word}")


def _refuse_a_lone_plural(said: Sequence[Item]) -> None:
    """In "let $n > 1$ and $k$ be integers", the grammar would say the noun of k alone."""
    for place in range(2, len(said) - 1):
        first, link, second, following = said[place - 2 : place + 2]
        if isinstance(first, str) or isinstance(second, str) or link != "and":
            continue
        is_a_range = is_relation(first) and subject(first)
        if not is_a_range or not name_of(subject(second)) or is_alike(said, place):
            continue
        words = itertools.takewhile(
            lambda item: isinstance(item, str) and item not in _AFTER_A_NOUN, said[place + 2 :]
        )
        is_plural = following == "are" or (following == "be" and not _PLURALS.isdisjoint(words))
        # As in "for all integers $n > 1$ and $k$, ...".
        ends_a_list = place > 2 and said[place - 3] in _PLURALS and following in (",", ".")
        if is_plural or (ends_a_list and not is_relation(second)):
            raise Unreadable("say of each letter what it is", second)
