import math
import operator

import mpmath
import pytest

from boundkit.kernel.work import work_limit

OPERATIONS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "neg": operator.neg,
    "abs": abs,
}
RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}


def _by_mpmath(term):
    if term.op == "num":
        return mpmath.mpf(term.value.numerator) / term.value.denominator
    function = OPERATIONS.get(term.op) or getattr(mpmath, term.op)
    return function(*map(_by_mpmath, term.args)) if term.args else +function


@pytest.fixture
def holds():
    """An independent reading of a chain at a point, to 500 digits."""

    def read(chain, point):
        for link in chain.substitute(point).links:
            with mpmath.workdps(600):
                left, right = map(_by_mpmath, link.terms)
                equal = abs(left - right) <= abs(left) / mpmath.mpf(10) ** 500
                if not RELATIONS[link.relations[0]](0 if equal else left - right, 0):
                    return False
        return True

    return read


@pytest.fixture(autouse=True)
def counted():
    """The stages go by the work that is counted. Each search ends by itself."""
    with work_limit(math.inf):
        yield
