"""The local search, on functions whose minimum is known."""

import pytest
from flint import arb, ctx

from boundkit.numeric.local import LocalSearch

OBJECTIVES = {
    "a curved valley": lambda x, y: (1 - x) ** 2 + 100 * (y - x * x) ** 2,
    "a kink along a diagonal": lambda x, y: 5 * abs(x - y) + abs(x + y - 2),
    "a start on a saddle": lambda x, y: (x * y - 1) ** 2 + (x - y) ** 2,
}


@pytest.mark.parametrize("name", OBJECTIVES)
def test_the_minimum_is_found_beyond_double_precision(name):
    search = LocalSearch(lambda z: OBJECTIVES[name](*z).mid(), [0, 0], arb(2) ** -240, 640)
    list(search.run(40, 0.5))
    with ctx.workprec(640):
        assert all(abs(abs(z) - 1) < 1e-20 for z in search.z)
