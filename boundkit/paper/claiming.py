"""What an asserted formula does to the scope: each sign is a link, or defines a new letter."""

from __future__ import annotations

from boundkit.notation.expr import Expr, items
from boundkit.notation.meaning.statements import defined_side, free_indices, links
from boundkit.notation.prose.clauses import Clause, enumerates
from boundkit.notation.prose.phrases import words
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.tree import heads
from boundkit.paper import signposts
from boundkit.paper.assertions import Assertion
from boundkit.paper.scoped_sentence import DEFINING, Posed, SentenceInScope, defined_stems
from boundkit.paper.stems import members_of, stems_of

# The relations that make a link. Others, such as ∈ and ∼, can only be premises.
LINKING: tuple[str, ...]
LINKING = ("<", "<=", ">", ">=", "=", "!=", "⪯", "⪰", "≺", "≻", "<~", ">~", r"\approx", "≈")
LINKING += tuple(f"labelled {sign}" for sign in LINKING)  # these are reported as not checked
_ANOTHER_WITHIN = 3  # words from the start of the sentence
# After one of these words, a display that starts with its sign may bound only a part of the last.
_PARTS = words(
    "term terms summand summands factor factors part first second third left left-hand lhs former "
    "latter numerator denominator integrand exponent inner each"
)
_ANOTHER = words("alternatively instead another")  # an equation after these replaces a definition
_CLAIMING = words("then have satisfies")  # in a theorem, an equation after these defines nothing


def claim(sentence: SentenceInScope, clause: Clause) -> list[Assertion]:
    """Enter each link of an asserted or posed chain. Returns the facts made."""
    chain = clause.expr
    if chain.kind != "chain":
        return []
    if chain.args[1].text == "←" and (stem := heads.stem(chain.args[0])) and "_" not in stem:
        sentence.renew(frozenset([stem]), unrelated=True)
    is_display = sentence.is_display(chain)
    if is_display and not chain.args[0] and _PARTS.isdisjoint(sentence.said.words):
        chain = chain.with_args(sentence.last_side, *chain.args[1:])
    if is_display and clause.opener != "since":
        sentence.last_side = chain.args[-1]
    made: list[Assertion] = []
    number = sentence.scope.new_chain()
    for place, link in enumerate(links(chain)):
        named = clause.named and bool(link.args[2].letters) and not clause.conditions
        opens = not place and (clause.role == "claim" or named)
        is_first = clause.role == "claim" and not sentence.has_claimed and not clause.described
        sentence.has_claimed = True
        defines = _defines(sentence, link, opens=opens, is_claim=is_first)
        if defines or _is_named_in_statement(sentence, clause):
            made.append(_define(sentence, link, clause))
        elif is_display or (link.args[0] and link.args[-1]):
            follows = made[-1].step if made else None
            shown = not _all_vanish(chain, link)
            made += enter_link(sentence, link, clause, number, follows, shown=shown)
    if clause.opener == "since" and clause.role == "claim":
        sentence.reasons += made
    return made


def _is_named_in_statement(sentence: SentenceInScope, clause: Clause) -> bool:
    """A theorem's "then $S = X + Y$ is normal" says what S is, whatever S was before."""
    is_equation = len(clause.expr.args) == 3 and bool(defined_side(clause.expr))
    return clause.described and is_equation and sentence.where.kind == "theorem"


def _defines(sentence: SentenceInScope, link: Expr, *, opens: bool, is_claim: bool) -> bool:
    """Whether an equation gives a new letter its meaning, though no word says so."""
    said, scope, where = sentence.said, sentence.scope, sentence.where
    if not defined_side(link) or link.args[1].text in DEFINING:
        return bool(defined_side(link))
    (stem,) = defined_stems(link)
    if where.kind == "definition" or not opens:
        return opens
    if where.kind == "theorem" and is_claim and _CLAIMING.intersection(said.words):
        return False
    # f' is no new letter where f is known.
    (member, *_) = members_of(defined_side(link), frozenset([stem]))
    known = scope.knows(member) or (
        scope.knows(stem.replace("_prime", "")) and defined_side(link).kind == "call"
    )
    recursive = stem in stems_of(link.args[2]) and not stem.endswith("_")
    known &= _ANOTHER.isdisjoint(said.words[:_ANOTHER_WITHIN]) or not _is_defined(sentence, link)
    return not (known or recursive or stem in where.users_letters)


def _is_defined(sentence: SentenceInScope, link: Expr) -> bool:
    given = (fact for fact in sentence.scope.own() if fact.role == "definition")
    return any(defined_side(fact.expr) == defined_side(link) for fact in given)


def _define(sentence: SentenceInScope, link: Expr, clause: Clause) -> Assertion:
    fact = sentence.fact(link, "definition", clause)
    fact.subjects, fact.opener = defined_stems(link), "choose"
    fact.is_derived = link.args[1].text not in DEFINING and clause.role == "claim"
    if not defined_side(link).args and signposts.gives_an_example(sentence.said):
        fact.until = "paragraph"
    if link.args[1].text in DEFINING or _is_defined(sentence, link):
        sentence.redefine(fact)
    return sentence.scope.add(fact)


def enter_link(
    sentence: SentenceInScope,
    link: Expr,
    clause: Clause,
    chain: int,
    follows: str | None,
    *,
    shown: bool = True,
) -> list[Assertion]:
    fact = sentence.scope.stamp(sentence.fact(link, "claim", clause))
    fact.chain, asserted = chain, clause.role == "claim"
    indices = free_indices(link)  # "since k >= 2, ..." shows nothing at k = 1
    fact.context += tuple(f for f in sentence.reasons if subject_of(f.expr).text in indices)
    if sentence.where.kind in ("definition", "assumption"):
        fact.role = "hypothesis"
        asserted = (asserted or clause.named) and sentence.where.kind == "assumption"
    elif link.args[1].text in LINKING and (asserted or not _only_names(sentence, link)):
        in_chain = bool(follows) or len(clause.expr.args) > 3
        posed = Posed(fact, asserted and shown, tuple(sentence.reasons), follows, in_chain)
        if not sentence.check(posed):
            return []
    if asserted:
        sentence.scope.facts.append(fact)
        if defined_side(link) and not fact.conditions and fact.role == "claim":
            fact.subjects = defined_stems(link)
    return [fact]


def _only_names(sentence: SentenceInScope, link: Expr) -> bool:
    """Whether a relation only names a case or a range, as in "the case $n = 1$"."""
    lone = (all(map(heads.stem, items(side))) for side in link.args[::2])
    return enumerates(link) or (not sentence.is_display(link) and any(lone))


def _all_vanish(chain: Expr, link: Expr) -> bool:
    """Whether this is the first sign of `A = B = 0`, which says that both are 0 and is no step."""
    ends_in_zero = chain.args[-1].kind == "number" and chain.args[-1].text == "0"
    sides = chain.args[::2]
    is_first = len(sides) == 3 and link.args[0] is sides[0] and bool(sides[1].letters)
    return ends_in_zero and is_first and all(sign.text == "=" for sign in chain.args[1::2])
