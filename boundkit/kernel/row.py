"""What the kernel takes on trust about one function: a row of the table in `functions.py`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flint import arb, arb_series

from boundkit.kernel.goals import Prop
from boundkit.kernel.intervals import Interval
from boundkit.kernel.terms import MINUS_OO, OO, Term, app

Domain = list[list[Prop]]  # holds exactly when all the propositions of some entry do
Holds = Callable[[Prop], bool]  # whether a proposition is known, at the point in question

exp, log, sqrt, sin, cos = (partial(app, name) for name in ("exp", "log", "sqrt", "sin", "cos"))


@dataclass(frozen=True)
class Function:
    """Unless it `jumps`, it is continuous within its domain, in all its arguments together."""

    # An enclosure of the value, which is not finite outside the domain.
    value: Callable[..., arb]
    # The derivative in each argument, where it is `smooth`; None if there is no term for it.
    partials: tuple[Callable[..., Term] | None, ...]
    domain: Callable[..., Domain] = lambda *args: [[]]
    # Enough for it to be analytic near the arguments, in each but an integer `order`.
    smooth: Callable[..., list[Prop]] = lambda *args: []
    order: bool = False  # the first argument is an integer
    # Its power series in the last argument, given the others. It raises ValueError, or is not
    # finite, unless the function is analytic on the whole ball.
    series: Callable[..., arb_series] | None = None
    # A term that is defined, and equal to the function, on all of its domain.
    means: Callable[..., Term] | None = None
    # `law(holds, *args)` is a simpler term, defined and equal to the function at the point in
    # question, or None. The function is defined there, and its arguments are in normal form.
    law: Callable[..., Term | None] | None = None

    # Of one argument: from `start` on, it is strictly "rising" or "falling" between the limits
    # `ends`, or it falls and then rises (a "valley"), or it is a "wave" or a "stair".
    # Of more, it is a "surface".
    shape: str = "rising"
    start: Term = MINUS_OO
    ends: tuple[Term, Term] | None = (MINUS_OO, OO)
    wider: bool = False  # the domain has points before `start`
    root: Term | None = None  # where a monotone function is 0; never given if it is `wider`
    turn: Callable[[], arb] | None = None  # where a valley turns
    # Its values on intervals, at the points where it is defined, if the shape does not tell.
    image: Callable[..., Interval] | None = None
    fades: bool = False  # a surface tends to 0 as its last argument grows and the others converge

    cost: int = 40  # the work of a special function's value at low precision

    @property
    def arity(self) -> int:
        return len(self.partials)

    @property
    def jumps(self) -> bool:
        """A stair does, and its values are integers."""
        return self.shape == "stair"


def positive(*terms: Term) -> list[Prop]:
    return [Prop(">", term) for term in terms]


def where_positive(*terms: Term) -> Domain:
    return [positive(*terms)]


def right_of_zero(series: Callable[..., arb_series]) -> Callable[..., arb_series]:
    """The series, refused where Arb might take a complex branch or pass over a cut."""

    def guarded(*args: arb_series) -> arb_series:
        if not args[-1][0] > 0:
            raise ValueError("the ball is not right of 0")
        return series(*args)

    return guarded
