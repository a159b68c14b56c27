"""The smallest parts of the grammar: kinds of formula and of word, and the rows of `dictionary`.

`noun_phrases` and `grammar` add their rules to the same `GRAMMAR`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial

from boundkit.notation.expr import DOTS, Expr, items, name_of, scripts
from boundkit.notation.prose.clauses import defines, enumerates, has_arrow, is_relation
from boundkit.notation.sentences import dictionary, phrase_actions
from boundkit.notation.sentences.logic import (
    COUNTERS,
    INDICES,
    are_akin,
    attribute,
    count_of,
    described,
    filled,
    ranging,
    subject,
)
from boundkit.notation.sentences.parsing import ANY_WORD, FORMULA, Grammar
from boundkit.notation.sentences.things import stems
from boundkit.notation.tree import heads
from boundkit.notation.tree.lists import Item, is_range

NUMERALS = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4"}
_SIGNS = ("-1, 1", "-1, +1", "+1, -1", "1, -1", r"\pm 1")
_PLURAL = re.compile(r"/\w+|\| (?:matrices|quantities|probabilities|iterates)\b")
ITS = Expr("pronoun", "its")
_COUNTS = frozenset("kmnBKMNT")  # the usual letters in "$n$ points"

GRAMMAR = Grammar()
add = GRAMMAR.add


def _formula(name: str, test: Callable[[Expr], object]) -> None:
    """A rule that takes any one formula which passes the test."""
    GRAMMAR.tests[name] = FORMULA, lambda said, n: isinstance(e := said[n], Expr) and test(e)


def _word(name: str, test: Callable[[str], object]) -> None:
    """A rule that takes any one word which passes the test."""
    GRAMMAR.tests[name] = ANY_WORD, lambda said, n: isinstance(e := said[n], str) and test(e)


def is_alike(said: Sequence[Item], place: int) -> bool:
    """Whether the words about the formula before "and" are about this one too."""
    this, before = said[place], next(e for e in reversed(said[:place]) if isinstance(e, Expr))
    if isinstance(this, str) or not (subject(this) and subject(before)):
        return False
    akin = are_akin(items(subject(before))[-1], items(subject(this))[0])
    if this.kind != "chain":
        return before.kind != "chain" and (akin or not _starts_a_list(this, said[place + 1 :]))
    akin |= (subject(before).letters | subject(this).letters) <= COUNTERS
    if before.kind != "chain":
        return len(items(before)) == 1 and akin
    if this.args[1].text in ("∈", ":") or before.args[1].text in ("∈", ":"):
        return _space(this) == _space(before)
    return akin and not defines(this) and not defines(before)


def _starts_a_list(letter: Expr, rest: Sequence[Item]) -> bool:
    """As a does in "$X, Y$ and $a$, $b > 0$"."""
    match rest:
        case [",", Expr() as following, *_]:
            return is_range(following) and are_akin(letter, subject(following))
    return False


def _space(member: Expr) -> tuple[str, Expr, bool, bool]:
    """What must agree for two memberships to be alike: R^m and R^n are, but not R^n and R^{n×n}."""
    base, _, above = scripts(member.args[2])
    return member.args[1].text, base, bool(above), above.kind == "factors"


def _is_ordered(formula: Expr) -> bool:
    """Whether it orders several letters, as 0 < a <= b does."""
    is_order = is_relation(formula) and all(sign.text[0] in "<>" for sign in formula.args[1::2])
    return is_order and DOTS not in formula.args and sum(bool(name_of(e)) for e in formula.args) > 1


def _is_lp(formula: Expr) -> bool:
    r"""As \ell_1 and L^p are."""
    _, below, above = scripts(formula)
    return heads.spelled(formula) in ("ell", "l", "L") and bool(below) != bool(above)


def _may_limit(text: str) -> bool:
    """Whether a word may change a statement, as in "the bound holds asymptotically"."""
    return text in dictionary.LOGICAL or text.endswith("ly")


def _has_sign(formula: Expr, sign: str) -> bool:
    return is_relation(formula) and formula.args[1].text == sign


_formula("term", lambda e: e.kind != "chain")
_formula("relation", is_relation)
_formula("naming", lambda e: is_relation(e) and subject(e))
_formula("names", subject)
_formula("definition", defines)
_formula("range", lambda e: is_range(e) or enumerates(e) or _has_sign(e, ":"))
_formula("arrow", lambda e: has_arrow(e) and len(e.args) == 3)
_formula("mapsto", lambda e: _has_sign(e, "↦") and len(e.args) == 3)
_formula("shape", lambda e: e.kind == "factors" and len(e.args) == 3 and e.args[1].is_sign("×"))
_formula("sigma", lambda e: e == Expr("letter", "sigma"))
_formula("unity", lambda e: e == Expr("number", "1"))
_formula("signs", lambda e: any(e == filled(rf"\{{{pair}\}}") for pair in _SIGNS))
_formula("lp", _is_lp)
_formula("l2", lambda e: e in (filled(r"\ell_2"), filled(r"\ell^2")))
_formula("first_n", count_of)
_formula("indexing", lambda e: is_relation(e) and ranging(e).text in INDICES)
_formula("ordered", _is_ordered)
_formula("how_many", lambda e: e.kind == "number" or (e.kind == "letter" and e.text in _COUNTS))
_formula("dual", lambda e: e in (filled(r"\|\cdot\|_*"), filled(r"\|\cdot\|_\star")))
_formula(
    "least",
    lambda e: (
        e.kind == "factors" and heads.big_operator(e.args[0]) == "min" and scripts(e.args[0])[1]
    ),
)
_formula(
    "smoothness",
    lambda e: heads.spelled(e) in ("C", "C_cal") and scripts(e)[2].text in ("1", "2", "∞"),
)
_formula(
    "interval", lambda e: e.text in ("[ ]", "[ )", "( ]", "( )") and len(items(e.args[0])) == 2
)
_formula("unnamed_term", lambda e: e.kind != "chain" and not (subject(e) and stems(e)))
_word("digits", lambda text: text[0].isdigit())
_word("numeral", NUMERALS.__contains__)
_word("content", lambda text: text[0].isalpha() and not _may_limit(text))
_word("telling", dictionary.TELLING.__contains__)
GRAMMAR.tests["alike"] = FORMULA, is_alike

add("one_noun", {_PLURAL.sub("", key): partial(described, key) for key in dictionary.NOUNS})
add("noun", {key: partial(described, key) for key in dictionary.NOUNS})
add("adjective", {key: partial(described, key) for key in dictionary.ADJECTIVES})
add("phrase", {key: partial(described, key) for key in dictionary.PHRASES})
add("feature", {key: partial(described, key) for key in dictionary.FEATURES})
for _verb, _participle, _rest in dictionary.VERBS:
    _action = partial(described, f"{_verb} {_rest}")
    add("verb", {f"( {_verb} ) {_rest}": _action})
    add("phrase", {f"( {_participle} ) !( with probability ) {_rest}": _action})
for _role, _rest in dictionary.ROLES:
    add("role", {f"{_role} of <value> {_rest}": partial(described, _role)})
    add("own_role", {f"( a | any | the ) {_role} {_rest}": partial(described, _role, ITS)})
    add("own_role", {f"[ ( any | one ) of ] <its> {_role} {_rest}": partial(described, _role)})
    add(
        "feature",
        {f"[ a | an | the ] {_role} <value> {_rest}": partial(phrase_actions.owning, _role)},
    )
for _key in (*dictionary.ATTRIBUTES, *dictionary.COLLECTIVES):
    add("attribute", {_key: partial(attribute, _key)})
add("attribute", {row: partial(attribute, key) for key, row in dictionary.OPEN_ATTRIBUTES.items()})
for _key, _row in dictionary.COMPARISONS.items():
    add("comparison", {f"( {_row} ) <value>": partial(described, _key)})
for _key in dictionary.USUAL:
    add("usual", {f"[ usual | standard ] ( {_key} )": partial(described, f"usual {_key}")})
