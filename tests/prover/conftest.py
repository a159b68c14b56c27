import math

import pytest

from boundkit.kernel.goals import links
from boundkit.kernel.work import SECOND, work_done, work_limit
from boundkit.notation import parse
from boundkit.prover import samples
from boundkit.prover.search import settle


@pytest.fixture
def told_apart(monkeypatch):
    """Prove a claim, and return its theorem. Its false neighbour must stay unknown, with as much
    work as that took (or `most`), and with no sample to say that it is false."""

    def check(true, false, most=math.inf):
        with work_limit(math.inf):
            answer, work = settle(parse(true), 40 * SECOND, refute=False), work_done()
        assert answer.verdict == "proved"
        neighbour = parse(false)
        allows, untrue = samples.Sample.allows, links(neighbour.relation)
        monkeypatch.setattr(
            samples.Sample, "allows", lambda self, prop: prop in untrue or allows(self, prop)
        )
        other = settle(neighbour, min(work, most), refute=False)
        assert (other.verdict, other.rejection) == ("unknown", None)
        return answer.theorem

    return check
