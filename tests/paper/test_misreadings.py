"""Notes that a careless reading would get wrong. misreadings.txt has one on each line."""

import math
from dataclasses import replace
from pathlib import Path

import pytest

from boundkit.kernel.work import work_limit
from boundkit.paper.argument import read_outline
from boundkit.paper.inquiry import Inquiry, fails
from boundkit.paper.judging import judge
from boundkit.paper.tex import read_text

LINES = Path(__file__).with_name("misreadings.txt").read_text(encoding="utf-8").splitlines()
NOTES = [line.split(maxsplit=1) for line in LINES if line and not line.startswith("#")]


def question_of(note):
    """Of the link whose sign has an @ before it, or else of the last."""
    text = note.replace("¶", "\n\n")
    links = [entry.link for entry in read_outline(read_text(text.replace("@", ""))).entries]
    if (mark := text.find("@")) >= 0:
        place = text.count("\n", 0, mark) + 1, mark - text.rfind("\n", 0, mark)
        links = [link for link in links if (link.place.line, link.place.column) == place]
    return links[-1].question


def verdict(question, *, seek_slips=False):
    if question is None:
        return "not checked"
    return judge(question if seek_slips else replace(question, asserted=False), 1).verdict


def has_a_failing_model(question):
    """Then no proof can exist, and none need be sought."""
    if question is None:
        return False
    with work_limit(math.inf):
        models = Inquiry(question, 1).models(question.premises)
        return not models.ignored and fails(models, question.link)


@pytest.mark.parametrize("note", [note for kind, note in NOTES if kind == "false"])
def test_what_does_not_follow_is_not_proved(note):
    question = question_of(note)
    assert has_a_failing_model(question) or verdict(question) != "proved"


@pytest.mark.parametrize("note", [note for kind, note in NOTES if kind == "proved"])
def test_its_true_neighbour_is(note):
    assert verdict(question_of(note)) == "proved"


@pytest.mark.parametrize("note", [note for kind, note in NOTES if kind == "quiet"])
def test_what_is_no_slip_is_not_flagged(note):
    assert verdict(question_of(note), seek_slips=True) not in ("suspect", "refuted", "undefined")


@pytest.mark.parametrize(
    "note",
    [
        r"We begin. \ifpdf \[ \sqrt{2} \le 1.4 \] \fi",
        r"\ifpdf Then \[ \sqrt{2} @\le 1.4 \] \else Now $1 < 2$. \fi",
        r"\[ 1 < 2 \] \ifpdf \[ \sqrt{2} \le 1.4 \] \fi",
    ],
)
def test_a_display_with_no_full_stop_is_asserted_within_its_branch(note):
    assert verdict(question_of(note), seek_slips=True) == "refuted"
