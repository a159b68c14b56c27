"""Notes that a careless reading would get wrong. misreadings.txt has one on each line."""

from dataclasses import replace
from pathlib import Path

import pytest

from boundkit.paper.argument import read_outline
from boundkit.paper.judging import judge
from boundkit.paper.tex import read_text

LINES = Path(__file__).with_name("misreadings.txt").read_text(encoding="utf-8").splitlines()
NOTES = [line.split(maxsplit=1) for line in LINES if line and not line.startswith("#")]


def verdict(note, *, seek_slips=False):
    """Of the link whose sign has an @ before it, or else of the last."""
    text = note.replace("¶", "\n\n")
    links = [entry.link for entry in read_outline(read_text(text.replace("@", ""))).entries]
    if (mark := text.find("@")) >= 0:
        place = text.count("\n", 0, mark) + 1, mark - text.rfind("\n", 0, mark)
        links = [link for link in links if (link.place.line, link.place.column) == place]
    question = links[-1].question
    if question is None:
        return "not checked"
    return judge(question if seek_slips else replace(question, asserted=False), 1).verdict


@pytest.mark.parametrize("note", [note for kind, note in NOTES if kind == "false"])
def test_what_does_not_follow_is_not_proved(note):
    assert verdict(note) != "proved"


@pytest.mark.parametrize("note", [note for kind, note in NOTES if kind == "proved"])
def test_its_true_neighbour_is(note):
    assert verdict(note) == "proved"


@pytest.mark.parametrize("note", [note for kind, note in NOTES if kind == "quiet"])
def test_what_is_no_slip_is_not_flagged(note):
    assert verdict(note, seek_slips=True) not in ("suspect", "refuted", "undefined")
