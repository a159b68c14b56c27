"""The one small edit that makes a failing link proved, and leaves it no room to spare."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from boundkit.kernel.claims import OPPOSITE
from boundkit.kernel.work import OutOfWork, work_done, work_limit
from boundkit.notation.meaning.vocabulary import ORDER
from boundkit.objects.binding import is_random
from boundkit.objects.nodes import ONE, ZERO, Node, node, subterms
from boundkit.objects.normal.reals import is_never_negative
from boundkit.objects.sorts import REAL
from boundkit.paper.edits import LinkEdit, edits
from boundkit.paper.inquiry import (
    LEAST_DEFINED,
    LIKELY_PROOF,
    MODELS,
    PROOF,
    Inquiry,
    Proved,
    seems_true,
)
from boundkit.paper.relevance import close
from boundkit.refute.models import ModelSample, tight

SCREENING = 0.06  # the share of the budget for trying edits in doubles
MENDING = 0.45  # the share after which no further edit is tried
EDITS_TRIED = 6
ROOM_DIGITS = 2  # edits whose slacks agree so far are tried in the order of their plainness
NOISE = 1e-9  # a smaller value in doubles may be rounding
CLEAR_FAILURE = Fraction(1, 100)  # the least gap between the sides, also as a share of their size
SLACK_DIGITS = 9  # edits whose slacks agree so far say the same


class Mended(NamedTuple):
    place: int  # among the link's `edits`
    edit: LinkEdit
    proved: Proved


class _Candidate(NamedTuple):
    equal_share: float  # of the models, in which the edited link's sides agree
    room: float  # its slack, on average
    place: int
    edit: LinkEdit

    @property
    def is_exact(self) -> bool:
        return self.equal_share >= LEAST_DEFINED


def mend(inquiry: Inquiry, premises: Sequence[Node]) -> Mended | None:
    """The first edit that is proved from the near premises, and is tight."""
    share, until = LIKELY_PROOF, work_done() + inquiry.work * MENDING  # the first try has most
    for candidate in _screened(inquiry, inquiry.models(premises)):
        if work_done() > until:
            break
        edit, given = candidate.edit, _trusted(inquiry, premises, candidate)
        proved, share = _proof(inquiry, edit.link, given, share), PROOF
        if proved is None:
            continue
        known = [p for p in inquiry.met(premises) if p in proved.used or len(p.free) == 1]
        if candidate.is_exact or _is_tight(inquiry, known, edit):
            return Mended(candidate.place, edit, proved)
        # No premise that was missed can save a link that the others rule out.
        if edit.kind == "direction":
            opposite = node(OPPOSITE[inquiry.link.op], *inquiry.link.args)
            if inquiry.proof(opposite, given, PROOF):
                return Mended(candidate.place, edit, proved)
    return None


def _trusted(inquiry: Inquiry, premises: Sequence[Node], candidate: _Candidate) -> list[Node]:
    """The premises from which a proof of this edit is evidence of a slip.

    A distant definition may be stale, but would hardly give an identity by chance. A cited
    inequality with unread conditions may be turned round, but keeps its constants.
    """
    question, edit = inquiry.question, candidate.edit
    if candidate.is_exact and edit.link.op == "=":
        return list(premises)
    weak = question.distant | (
        frozenset() if edit.kind in ("number", "factor") else question.unchecked
    )
    return [p for p in premises if p not in {question.premises[place] for place in weak}]


def _proof(inquiry: Inquiry, link: Node, given: Sequence[Node], share: float) -> Proved | None:
    few = close(link, given, inquiry.question.with_role("definition", "let"))
    for tried in dict.fromkeys(map(tuple, (given, few))):
        if proved := inquiry.proof(link, [*tried, *inquiry.positive], share):
            claims = inquiry.question.with_role("claim")
            if not proved.used.isdisjoint(claims):  # which may be slips themselves
                rest = [premise for premise in (*few, *inquiry.positive) if premise not in claims]
                proved = inquiry.proof(link, rest, PROOF) or proved
            return inquiry.tidied(proved)
        share = PROOF / 2
    return None


def _screened(inquiry: Inquiry, models: ModelSample) -> list[_Candidate]:
    """The few edits that no model fails.

    Half of the models lie on the premises' boundary, so the edit that follows exactly comes first,
    and then the one that leaves least room.
    One that only restates a premise counts as exact in all.
    """
    found: dict[bytes | Node, _Candidate] = {}  # one of the edits that say the same
    with suppress(OutOfWork), work_limit(inquiry.work * SCREENING):
        earlier = inquiry.question.with_role("claim", "hypothesis")
        stated = [models.slack(p) for p in earlier if p.op in ORDER and len(p.free) > 1]
        for place, edit in enumerate(edits(inquiry.question)):
            if not _is_evidence(inquiry, edit) or not seems_true(models, edit.link):
                continue
            equal_share, slack = _equal_share(models, edit.link), models.slack(edit.link)
            # A step may drop a factor that is known to be at most 1.
            drops = edit.kind == "letter" and edit.link.op != "=" and equal_share >= LEAST_DEFINED
            if drops or _makes_trivial(models, inquiry.link, edit.link):
                continue
            varies = np.ptp(slack) > NOISE  # all sides of opposite signs have a slack of 1
            restated = varies and any(np.allclose(slack, other) for other in stated)
            # All identities have one slack, and the prover may manage only one of them.
            key = slack.round(SLACK_DIGITS).tobytes() if slack.any() else edit.link
            room = round(float(np.nanmean(slack)), ROOM_DIGITS)
            found.setdefault(key, _Candidate(1.0 if restated else equal_share, room, place, edit))
    return sorted(found.values(), key=lambda c: (-c.equal_share, c.room, c.place))[:EDITS_TRIED]


def _equal_share(models: ModelSample, link: Node) -> float:
    """Sides that agree only by both being 0 show nothing."""
    agree = models.slack(link) == 0
    if link.op != "=" and all(side.sort == REAL and side.free for side in link.args):
        agree &= abs(models.values(link.args[0])) > NOISE
    return float(agree.mean())


def _makes_trivial(models: ModelSample, link: Node, edited: Node) -> bool:
    """Whether it holds only since a term of it no longer varies, as a - a does not."""
    old = set(subterms(link))
    new = [term for term in subterms(edited) if term not in old and term.sort == REAL]
    if any(term.op == "sub" and term.args[0] is term.args[1] for term in new):
        return True
    if any(term.op == "pow" and term.args[0] is ONE for term in new):
        return True  # words such as "even" may settle a power of -1
    closed = (term for term in new if term.free and term.free <= edited.free)
    return link.op != "=" and any(np.ptp(models.values(term)) == 0 for term in closed)


def _is_evidence(inquiry: Inquiry, edit: LinkEdit) -> bool:
    if edit.kind == "direction":  # unless the paper is showing that the two sides are equal
        turned = node(inquiry.link.op, *reversed(inquiry.link.args))
        return {edit.link, turned}.isdisjoint(inquiry.question.with_role("claim"))
    is_sign = ZERO in edit.link.args and edit.part in inquiry.link.args and edit.link.op != "="
    if is_sign and edit.kind != "sign":
        return False  # a square is at least 0, and so is much that is at least 1
    if edit.kind == "sign" and edit.link.op != "=" and edit.part in inquiry.link.args:
        if edit.part.op in ("probability", "add") or is_never_negative(edit.part):
            return False  # its negative is below anything that is positive
    if edit.kind == "letter":
        if edit.other in inquiry.link.args:
            return False  # any quantity is 1 times itself
        left, right = map(_factors, inquiry.link.args)
        if left <= right or right <= left:
            return False  # the step drops a factor, as one may that is known to be 1
    if len(set(edit.link.args)) > 1:
        return True
    return edit.kind != "exponent" or edit.link.op == "="  # x^2 <= x says something of x


def _factors(term: Node) -> frozenset[Node]:
    return frozenset().union(*map(_factors, term.args)) if term.op == "mul" else frozenset([term])


def _is_tight(inquiry: Inquiry, premises: Sequence[Node], edit: LinkEdit) -> bool:
    """Whether the edited link reaches equality; for a changed sign, where the link fails."""
    constraints, link = inquiry.constraints(premises), inquiry.link
    if edit.kind == "sign" and link.op in ORDER and not is_random(link):
        small, large = link.args if link.op[0] == "<" else link.args[::-1]
        constraints.append(node(">=", small - large, CLEAR_FAILURE * (1 + node("abs", small))))
    with suppress(OutOfWork), work_limit(2 * inquiry.work * MODELS):
        return tight(constraints, edit.link)
    return False
