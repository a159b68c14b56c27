"""What a hypothesis or a definition does to the scope, and how long it lasts."""

from __future__ import annotations

from dataclasses import replace

from boundkit.notation.expr import Expr
from boundkit.notation.meaning.statements import defined_side, free_indices, links
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.prose.phrases import ADDING
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.prose.state import LASTING
from boundkit.paper import signposts
from boundkit.paper.assertions import Assertion, Lifetime
from boundkit.paper.claiming import enter_link
from boundkit.paper.scoped_sentence import (
    DEFINING,
    SentenceInScope,
    defined_and_value,
    defined_stems,
)
from boundkit.paper.stems import stems_of


def suppose(sentence: SentenceInScope, clause: Clause) -> list[Assertion]:
    """Enter a hypothesis or a definition, ending what it replaces. Returns the facts made."""
    said, scope, where = sentence.said, sentence.scope, sentence.where
    expr = clause.expr
    if clause.opener == "if" and defined_side(expr) and expr.args[1].text in DEFINING:
        clause.opener = "choose"  # "if p := ..., then" gives a name, and sets no condition
    if clause.opener == "let" and expr.kind == "chain" and signposts.takes_first(said):
        clause.opener = "suppose"
    opener = clause.opener
    if opener in ("let", "choose", "where") and _is_identically(expr):
        expr = expr.with_args(expr.args[0], replace(expr.args[1], text=":="), expr.args[2])
    defines = bool(defined_side(expr)) and (
        opener in ("let", "choose", "where", "some") or expr.args[1].text in DEFINING
    )
    first, *rest = links(expr) if defines else [expr]
    fact = sentence.fact(first, "definition" if defines else "hypothesis", clause)
    fact.subjects = defined_stems(first) if defines else clause.subjects
    fact.vague |= opener == "some"
    fact.is_derived = clause.predicated
    fact.is_conclusion = clause.predicated and "then" in said.words
    if opener == "for":
        scope.unpin(fact.subjects - sentence.particular)
    if where.kind == "theorem" and not defines:
        scope.hide(f for f in scope.about(fact.subjects) if _widens(fact, f))
    if fact.is_supposition and where.one_index:
        quantified = {s for c in fact.conditions if c.opener == "for" for s in c.subjects}
        fact.particular |= free_indices(expr) - quantified
    adds = where.kind in ("theorem", "assumption") or ADDING & set(said.words)
    if opener == "suppose" and not adds:  # "suppose x < 1", after "suppose x > 2"
        scope.hide(f for f in sentence.own_suppositions() if f.subjects & fact.subjects)
    sentence.hypotheses[clause] = fact
    fact.until = _lifetime(sentence, clause, fact)
    if opener == "choose" and not defines:  # "take x >= 2c", long after "take x = c"
        chosen = (f for f in scope.hypotheses() if f.until == "heading")
        scope.hide(
            f for f in chosen if f.subjects & fact.subjects and f.paragraph != scope.paragraph
        )
    if defines:
        clause.is_case |= _completes_definition(sentence, fact)
        sentence.redefine(fact)
    elif _brings_in(sentence, clause, fact):
        sentence.renew(fact.introduces, unrelated=opener in ("let", "some"))
    if _lasts(sentence, clause, fact):
        scope.add(fact)
    else:
        scope.stamp(fact)
    made, chain = [fact], scope.new_chain()
    for link in rest:  # in "let a = b = c", the second sign is a claim
        made += enter_link(sentence, link, Clause(link, "claim", "then"), chain, None)
    return made


def _completes_definition(sentence: SentenceInScope, fact: Assertion) -> bool:
    """Whether it is another case of the last definition, so that neither holds alone.

    The second is, in "If A, let c = 1. Otherwise let c = 2."
    """
    last = next((f for f in reversed(sentence.scope.own()) if f.subjects == fact.subjects), None)
    if last is None or last.role != "definition":
        return False
    same_side = defined_side(last.expr) == defined_side(fact.expr)
    rival = same_side and last in sentence.hypotheses.values()
    if rival and not (last.conditions or fact.conditions):  # "Y = X on A, and Y = 0 on B"
        return True
    return bool(last.conditions or last.hedged) and "otherwise" in sentence.said.words


def _lifetime(sentence: SentenceInScope, clause: Clause, fact: Assertion) -> Lifetime:
    """A value that makes a special case of a letter ends before the letter does."""
    in_statement = sentence.where.kind in ("theorem", "assumption", "definition")
    if in_statement or not defined_side(fact.expr):
        return "scope"
    side, value = defined_and_value(fact.expr)
    if not side.args and signposts.gives_an_example(sentence.said):
        return "paragraph"
    known = not side.args and any(map(sentence.scope.knows, defined_stems(fact.expr)))
    if not value.letters and (clause.opener == "for" or (clause.opener == "where" and known)):
        return "paragraph"
    special = (not value.letters and not side.args) or (known and clause.opener == "choose")
    return "heading" if special else "scope"


def _brings_in(sentence: SentenceInScope, clause: Clause, fact: Assertion) -> bool:
    """Whether its letters start afresh, and are not only further limited or described."""
    if clause.governs or not fact.subjects or clause.opener not in ("let", "choose", "for", "some"):
        return False
    if any(fact.subjects & given.subjects for given in sentence.where.given):
        if clause.vague or not fact.says_something or clause.opener == "for":
            return False
    if clause.opener == "for":
        return sentence.quantifies(clause)
    is_order = clause.expr.kind == "chain" and clause.expr.args[1].text[0] in "<>"
    compares = is_order and bool(fact.stems - stems_of(subject_of(clause.expr)))
    return not (compares and sentence.scope.knows(min(fact.subjects)))


def _lasts(sentence: SentenceInScope, clause: Clause, fact: Assertion) -> bool:
    """Whether a hypothesis holds beyond its sentence."""
    where = sentence.where
    opener, leads = clause.opener, clause in sentence.leading
    if clause.governs or clause.is_case:
        return False
    if opener == "where":
        return leads or bool(fact.subjects) or clause.expr.kind != "chain"
    if opener == "if":
        is_case = signposts.takes_up_a_case(sentence.said)
        return is_case or (leads and where.kind == "theorem" and not where.in_list)
    if opener == "for":  # but not in "this is clear for n = 1"
        return leads and (
            len(sentence.leading) < len(sentence.clauses) or _opens_with_for(sentence)
        )
    return opener in (*LASTING, "said", "some")


def _opens_with_for(sentence: SentenceInScope) -> bool:
    lasting = any(clause.opener in LASTING for clause in sentence.clauses)
    return lasting or sentence.where.kind == "theorem" or "for" in sentence.said.words[:2]


def _widens(condition: Assertion, earlier: Assertion) -> bool:
    """Whether a theorem's bound, such as η <= 2/L, replaces an earlier choice, such as η = 1/L."""
    is_bound = condition.expr.kind == "chain" and condition.expr.args[1].text[0] in "<>"
    shared = (condition.stems & earlier.stems) - condition.subjects - free_indices(condition.expr)
    return is_bound and earlier.role == "definition" and bool(shared)


def _is_identically(expr: Expr) -> bool:
    return bool(defined_side(expr)) and len(expr.args) == 3 and expr.args[1].text == "≡"
