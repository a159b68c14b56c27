import math

import numpy as np
import pytest

from boundkit import InputError
from boundkit.arrays.losses import LOSSES
from boundkit.sparsity import Loss


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("absolute", [3, 0.5]),
        ("hinge", [3, 0.5]),
        ("logistic", [math.log(1 + math.e**2), math.log(1 + math.e**-0.5)]),
        ("huber", [2.5, 0.125]),
        ("squared", [9, 0.25]),
    ],
)
def test_values(name, values):
    np.testing.assert_allclose(LOSSES[name]([2, 0.5], [-1, 1]), values)


@pytest.mark.parametrize("loss", [*list(LOSSES.values())[:4], Loss.huber(0.3), Loss.huber(7)])
def test_the_lipschitz_constant_is_the_steepest_slope(loss):
    a = np.linspace(-1000, 1000, 4001)
    slopes = np.diff(loss(a, [[-1], [1]])) / np.diff(a)
    assert np.abs(slopes).max() == pytest.approx(loss.lipschitz)


def test_a_bad_loss_is_named():
    with pytest.raises(InputError, match="lipschitz must be positive"):
        Loss(np.subtract, -1)
    with pytest.raises(InputError, match="needs a function"):
        Loss("hinge", 1)
    with pytest.raises(InputError, match="one value for each prediction"):
        Loss(lambda a, y: np.abs(a - y).mean(), 1)([1, 2], [0, 0])
