"""What is no evidence for an edit: rounding, and an identity that any link is one edit from."""

import math

import pytest

from boundkit.kernel.work import work_limit
from boundkit.notation import parse_sequent
from boundkit.paper.edits import edits
from boundkit.paper.inquiry import Inquiry
from boundkit.paper.mending import _is_evidence, _is_tight, _screened
from boundkit.paper.questions import Question


def inquiry_into(text):
    claim = parse_sequent(text)
    roles = ("hypothesis",) * len(claim.hypotheses)
    return Inquiry(Question(claim.conclusions[0], claim.hypotheses, roles), 10)


def edit_to(inquiry, text):
    (link,) = parse_sequent(text).conclusions
    return next(edit for edit in edits(inquiry.question) if edit.link is link)


@pytest.mark.parametrize(
    ("right", "least", "expected"), [("exp(x)", 30, False), ("exp(x)/2", 1, True)]
)
def test_a_term_that_is_lost_beside_a_huge_one_makes_no_edit_tight(right, least, expected):
    inquiry = inquiry_into(f"exp(x) + y <= {right} for x >= {least}, x <= {least + 1}, y > 0")
    edit = edit_to(inquiry, f"exp(x) - y <= {right}")
    with work_limit(math.inf):
        assert _is_tight(inquiry, inquiry.question.premises, edit) is expected


def test_slacks_that_are_1_but_for_rounding_restate_no_premise():
    inquiry = inquiry_into("-c >= (a + b) - a - b for a > 0, b > 0, c > 0, a > -b")
    with work_limit(math.inf):
        candidates = _screened(inquiry, inquiry.models(inquiry.question.premises))
    assert {candidate.is_exact for candidate in candidates if candidate.room == 1} == {False}


def test_a_side_is_not_the_factor_that_the_other_has_lost():
    inquiry = inquiry_into("c = 1")
    assert not _is_evidence(inquiry, edit_to(inquiry, "c = c*1"))
