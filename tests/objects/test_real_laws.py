"""The laws about real numbers are in the table only for speed."""

import math

import pytest

from boundkit.kernel.work import SECOND, work_limit
from boundkit.objects.domains import conditions
from boundkit.objects.laws import LAWS
from boundkit.objects.laws.table import KERNEL
from boundkit.objects.naming import Naming
from boundkit.prover.search import settle


@pytest.mark.parametrize("name", [name for name, law in LAWS.items() if law.source == KERNEL])
def test_the_kernel_proves_the_laws_about_real_numbers(name):
    (example,) = LAWS[name].examples()
    for conclusion in example.conclusions:
        facts = [*example.hypotheses, *(c for c in conditions(conclusion) if c.op != "or")]
        with work_limit(math.inf):
            answer = settle(Naming().claim(conclusion, facts), SECOND, refute=False)
        assert answer.verdict == "proved"
