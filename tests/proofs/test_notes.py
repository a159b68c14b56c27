"""The notes in proofs/ are proved as they stand, and a slip planted in one is flagged."""

from pathlib import Path

import pytest

from boundkit import Paper, check

PROOFS = Path(__file__).parents[2] / "proofs"
DESCENT = (PROOFS / "gradient_descent.tex").read_text("utf-8")


def test_every_link_of_the_unedited_note_is_proved():
    assert "% boundkit" not in DESCENT
    report = check(Paper(DESCENT), jobs=1)
    assert [link.verdict for link in report.links] == ["proved"] * 8
    assert report.exit_status("open") == 0


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (r"- 2\eta\ip", r"- \eta\ip"),
        (r"&= \norm{w_t - u - \eta g_t}", r"&= \norm{w_t - u + \eta g_t}"),
        (r"\norm{w_{T+1} - u}", r"\norm{w_T - u}"),
        (r"\frac{\eta G^2 T}{2}", r"\frac{\eta G^2 T}{4}"),
        (r"&= DG\sqrt{T}", r"&= 2DG\sqrt{T}"),
    ],
)
def test_a_planted_slip_is_flagged_on_its_own_line(right, wrong):
    assert DESCENT.count(right) == 1
    line = DESCENT[: DESCENT.index(right)].count("\n") + 1
    report = check(Paper(DESCENT.replace(right, wrong)), jobs=1)
    flagged = [link for link in report.links if link.verdict in ("suspect", "refuted")]
    assert line in [link.step.line for link in flagged]
