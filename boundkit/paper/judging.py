"""The verdict on one link. This runs in the worker, and counts its work.

Models in doubles only steer it: "proved", "holds if" and "suspect" each rest on a certificate.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from boundkit.api.decide import decide
from boundkit.kernel.work import work_limit
from boundkit.objects.binding import is_limit_of_sums
from boundkit.objects.nodes import Node, subterms
from boundkit.paper import finiteness, mild, slips
from boundkit.paper.inquiry import (
    PROOF,
    Inquiry,
    Judgement,
    Proved,
    fails,
    has_values,
    seems_true,
)
from boundkit.paper.questions import Question
from boundkit.paper.relevance import close, parts
from boundkit.paper.scalars import scalar_claim

RESCUES_TRIED = 2  # besides the customary ones
_DOES_NOT_FOLLOW = "it does not seem to follow from what was read"
_IN_DOUBT = "it seems to need an earlier statement that may no longer hold here"
_NOT_PROVED = "it was not proved, and no model that was tried fails it"


def judge(question: Question, timeout: float) -> Judgement:
    with work_limit(math.inf):
        inquiry = Inquiry(question, timeout)
        return _with_certain_ranges(inquiry) or _from_the_text(inquiry)


def _with_certain_ranges(inquiry: Inquiry) -> Judgement | None:
    """The verdict on a link that has no letters, or only letters whose ranges the user gave."""
    question = inquiry.question
    if question.link.free and not question.stated_by_user:
        return None
    given = (
        question.with_role("assume", "let", "hypothesis", "definition")
        if question.link.free
        else []
    )
    if (claim := scalar_claim(question, given)) is None:
        return None
    outcome = decide(claim, inquiry.timeout)
    if outcome.verdict == "proved" and len(given) > 1:
        tidy = inquiry.proof(question.link, [*given, *question.with_role("understood")], PROOF)
        if tidy and not tidy.missing and not tidy.used >= set(given):
            return _holding(inquiry, tidy, [])
    if outcome.verdict in ("refuted", "undefined"):
        if excuse := slips.excuse(inquiry, given):
            return Judgement("not checked", detail=excuse)
        # An earlier claim may give a range that no hypothesis does.
        if question.link.free and question.with_role("claim"):
            if not fails(inquiry.models(question.premises), question.link):
                return None
    detail = outcome.reason or ""
    return Judgement(outcome.verdict, [(claim, outcome)], inquiry.places(given), detail=detail)


def _from_the_text(inquiry: Inquiry) -> Judgement:
    question, link = inquiry.question, inquiry.link
    premises = [*question.premises, *inquiry.derive_signs()]
    few = close(link, premises, question.with_role("definition", "let"))
    for some in dict.fromkeys(map(tuple, [*parts(question, few), few])):
        if len(some) < len(premises) and _may_suffice(inquiry, some):
            if found := _proved_if_likely(inquiry, _consistent(inquiry, some)):
                return found
    premises = _consistent(inquiry, premises)
    if found := _proved_if_likely(inquiry, premises):
        return found
    # With fewer premises a failure shows less, and `slips.suspect` asks for more evidence.
    choices = premises, few, *parts(question, few)
    premises = next((p for p in choices if has_values(inquiry.models(p), link)), premises)
    models, rescued = inquiry.models(premises), False
    if not (models.values(link) == 1).all():
        for conditions in _rescues(inquiry, premises):
            offered = mild.may_be_offered(conditions, link)
            rescued |= offered or link.op != "="  # bounds save an equation only by emptying it
            if offered and (found := _proved(inquiry, premises, conditions, PROOF)):
                return found
    if question.asserted and not rescued and (found := slips.suspect(inquiry, premises)):
        if _may_rest_on_a_doubt(inquiry):
            return Judgement("needs assumptions", detail=_IN_DOUBT)
        return found
    if fails(models, link):
        return Judgement("needs assumptions", detail=_DOES_NOT_FOLLOW)
    return Judgement("unknown", detail=_NOT_PROVED)


def _may_rest_on_a_doubt(inquiry: Inquiry) -> bool:
    """Whether the link stops failing under the premises that the text may have ended."""
    if (wider := inquiry.question.with_doubted) is None:
        return False
    models = Inquiry(wider, inquiry.timeout).models(wider.premises)
    return has_values(models, wider.link) and not fails(models, wider.link)


def _may_suffice(inquiry: Inquiry, premises: Sequence[Node]) -> bool:
    models = inquiry.models(premises)
    return bool(len(models)) and not fails(models, inquiry.link)


def _consistent(inquiry: Inquiry, premises: Sequence[Node]) -> list[Node]:
    """The premises without the claims that contradict the rest; none if the hypotheses do."""
    claims = [p for p in premises if p in inquiry.question.with_role("claim")]
    given = [premise for premise in premises if premise not in claims]
    models = inquiry.models(premises)
    # At an open end, rounding can let models meet premises that contradict each other.
    doubtful = claims and inquiry.question.self_contained and not fails(models, inquiry.link)
    all_met = len(models) and not models.ignored
    if all_met and not (doubtful and fails(inquiry.models(given), inquiry.link)):
        return list(premises)
    if not inquiry.contradictory(premises):
        inquiry.positive = [sign for sign in inquiry.positive if sign not in models.ignored]
        return list(premises)
    if inquiry.contradictory(given):
        return []
    for claim in claims:
        if not inquiry.contradictory([*given, claim]):
            given.append(claim)
    return given


def _proved_if_likely(inquiry: Inquiry, premises: Sequence[Node]) -> Judgement | None:
    models = inquiry.models(premises)
    if fails(models, inquiry.link) and not models.ignored:
        return None
    likely = seems_true(models, inquiry.link)
    share = inquiry.likely_share() if likely else PROOF
    if found := _proved(inquiry, premises, [], share):
        return found
    if likely and not set(premises) & set(inquiry.question.with_role("claim")):
        for signs in dict.fromkeys([(), tuple(inquiry.positive)]):
            if proved := inquiry.scalar_proof([*premises, *signs]):
                return _holding(inquiry, proved, signs)
    return None


def _proved(
    inquiry: Inquiry, premises: Sequence[Node], conditions: Sequence[Node], share: float
) -> Judgement | None:
    """Seek a proof with the parameters positive, and then one that needs no such condition."""
    unstated = (sign for sign in inquiry.positive if not mild.is_implied(sign, premises))
    conditions = [*unstated, *conditions]
    if (proved := inquiry.proof(inquiry.link, [*premises, *conditions], share)) is None:
        return None
    if not proved.used.isdisjoint(conditions) or proved.missing:
        bare = inquiry.proof(inquiry.link, premises, share)
        if bare and not bare.missing:
            proved = bare
    return _holding(inquiry, proved, conditions)


def _holding(inquiry: Inquiry, proved: Proved, conditions: Sequence[Node]) -> Judgement | None:
    proved = inquiry.tidied(proved)
    stated = inquiry.question.premises
    needed = [*(c for c in conditions if c in proved.used and c not in stated), *proved.missing]
    if mild.restates(needed, inquiry.link):
        return None
    used = inquiry.places(proved.used)  # with the premises of the signs that were derived
    finite = finiteness.conditions(inquiry.question, [stated[place] for place in used])
    verdict = "needs assumptions" if needed or finite else "proved"
    results = [
        proved.result,
        *(p.result for sign, p in inquiry.signs.items() if sign in proved.used),
    ]
    worded = ", ".join(filter(None, [mild.worded(needed), *finite]))
    return Judgement(verdict, results, used, worded)


def _rescues(inquiry: Inquiry, premises: Sequence[Node]) -> Iterator[list[Node]]:
    """Mild conditions under which no model fails the link, the customary ones first."""
    link, models = inquiry.link, inquiry.models(premises)
    signed = (s.args[0] for s in inquiry.positive if s not in inquiry.question.signs)
    parameters = [letter for letter in signed if not mild.is_alone(letter, link)]
    others = islice(mild.rescues(models, link, parameters), RESCUES_TRIED)
    whole = mild.integers(link, premises)
    ranged = [whole] if any(c.args[0] not in parameters for c in whole) else []
    for conditions in (*mild.customary(parameters), *others, *ranged):
        bounds = [models.values(c) == 1 for c in conditions if c.op != "integer"]
        still_fails = np.logical_and.reduce([models.values(link) == 0, *bounds]).any()
        if still_fails and not (len(bounds) < len(conditions) and mild.needs_integers(link)):
            continue
        values = inquiry.models([*premises, *conditions]).values(link)
        if any(term.op == "sum" and is_limit_of_sums(term) for term in subterms(link)):
            values = values[~np.isnan(values)]  # doubles sum only a series that converges fast
        if len(values) and (values == 1).all():
            yield conditions
