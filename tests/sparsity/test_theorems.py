"""The proven bounds against simulation, and the same checks against planted faults.

A check takes the thing to be tested as an argument, so the test that must pass and the one that
must fail run the very same code.
"""

import math
from itertools import product

import numpy as np
import pytest
import sympy
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from boundkit.arrays.losses import LOSSES
from boundkit.sparsity import (
    SpreadInstance,
    error_floor,
    excess_bound,
    excess_sampler,
    khintchine_ratio,
    size_floor,
    sparsify,
)
from boundkit.sparsity import derivations as d
from boundkit.testing import (
    assert_not_violated,
    assert_supported,
    check_mean,
    check_tail,
    simulate,
)
from boundkit.testing.strategies import distributions, losses, predictors

EXAMPLES = 50
# Whatever the seeds, all the checks of this file together raise a false alarm with probability
# under 1e-6: fewer than 30 tests make at most 4 checks for each example.
FALSE_ALARM = 1e-6 / (30 * 4 * EXAMPLES)
MONTE_CARLO = {"trials": 4000, "false_alarm": FALSE_ALARM}
ROUNDING = 1e-9
ABSOLUTE = LOSSES["absolute"]

# Shrinking would make checks beyond the budget.
examples = settings(
    max_examples=EXAMPLES,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    report_multiple_bugs=False,
)
problems = st.integers(2, 6).flatmap(lambda n: st.tuples(predictors(n), distributions(n)))
sizes = st.sampled_from([1, 2, 3, 5, 10, 40, 1000, 10**6])
deltas = st.sampled_from([0.5, 0.1, 0.02])
# Hypothesis draws other examples from one version to the next, so the hardest are written down.
BALANCED = np.array([0.5, -0.5]), (np.array([[1.0, 1.0]]), np.array([1.0]))
LOPSIDED = np.array([0.75, -0.25]), (np.array([[1.0, 1.0]]), np.array([-1.0]))


def norm(w):
    return float(np.abs(w).sum())


def value(expression, **values):
    return float(expression.subs({getattr(d, name): x for name, x in values.items()}))


# Ways to draw `count` sparse predictors, as rows.


def library(w, size, rng, count):
    return np.array([sparsify(w, size, rng=rng).weights for _ in range(count)])


def equation_1(w, size, rng, count):
    return norm(w) / size * np.sign(w) * rng.multinomial(size, np.abs(w) / norm(w), count)


def dropping_signs(w, size, rng, count):
    return np.abs(equation_1(w, size, rng, count))


def by_squares(w, size, rng, count):
    return norm(w) / size * np.sign(w) * rng.multinomial(size, w**2 / (w @ w), count)


def excess_of(draw):
    """What `excess_sampler` would be, were it built on `draw`."""

    def make(w, size, X, y, *, loss):
        def sampler(rng, count):
            sparse = loss(draw(w, size, rng, count) @ X.T, y).mean(axis=1)
            return sparse - loss(X @ w, y).mean()

        return sampler

    return make


def check_unbiased(draw):
    @examples
    @given(st.integers(2, 4).flatmap(predictors), st.integers(1, 2))
    @example(LOPSIDED[0], 1)
    def check(w, size):
        j = w.argmin()
        for sign in (1, -1):
            evidence = check_mean(
                lambda rng, count, sign=sign: sign * draw(w, size, rng, count)[:, j],
                sign * w[j] + ROUNDING,
                within=(-norm(w), norm(w)),
                trials=20_000,
                false_alarm=FALSE_ALARM,
            )
            assert_not_violated(evidence, tolerance=norm(w) / 10)

    check()


def check_theorem_1(make_sampler, guarantee):
    @examples
    @given(problems, sizes, deltas, losses())
    @example(LOPSIDED, 1000, 0.02, ABSOLUTE)
    def check(problem, size, delta, loss):
        w, (X, y) = problem
        bound = excess_bound(
            size, norm=norm(w), delta=delta, lipschitz=loss.lipschitz, guarantee=guarantee
        )
        sampler = make_sampler(w, size, X, y, loss=loss)
        assert_supported(check_tail(sampler, bound, delta, **MONTE_CARLO))

    check()


def check_lemma_3(bound):
    @examples
    @given(problems, sizes)
    @example(BALANCED, 1)
    def check(problem, size):
        w, (X, _) = problem
        distance, limit = excess_sampler(w, size, X[:1]), value(bound, B=norm(w), S=size)
        # For many draws the range is far too wide to tell anything.
        known = {"within": (0, 2 * norm(w))} if size < 100 else {"std": norm(w) / size**0.5}
        assert_not_violated(check_mean(distance, limit + ROUNDING, **known, **MONTE_CARLO))

    check()


@examples
@given(st.integers(1, 30).flatmap(predictors), st.integers(1, 40), st.integers(0, 2**32))
def test_a_draw_is_sparse_and_keeps_the_norm_and_the_signs(w, size, seed):
    sparse = sparsify(w, size, rng=seed).weights
    assert np.count_nonzero(sparse) <= size
    assert norm(sparse) == pytest.approx(norm(w))
    assert (np.sign(sparse) == np.sign(w))[sparse != 0].all()


@examples
@given(st.integers(2, 30).flatmap(predictors), st.integers(0, 2**32))
def test_sparsify_makes_the_very_draw_of_equation_1(w, seed):
    w = np.append(w[w != 0], -3.0)
    drawn = [draw(w, w.size - 1, np.random.default_rng(seed), 3) for draw in (library, equation_1)]
    np.testing.assert_allclose(*drawn)


def test_equation_1_is_unbiased():
    check_unbiased(equation_1)


@examples
@given(problems, sizes, deltas, losses())
def test_lemma_1_the_loss_is_concentrated(problem, size, delta, loss):
    w, (X, y) = problem
    sampler = excess_sampler(w, size, X, y, loss=loss)
    deviation = value(d.theorem1().lemma1, lam=loss.lipschitz, B=norm(w), S=size, delta=delta)
    # The mean is not known, so take a value that it is below, out of the same budget. Its
    # standard deviation is at most lambda B / sqrt(S), by the bounded differences.
    std = value(d.theorem1().difference, lam=loss.lipschitz, B=norm(w), S=size) * size**0.5 / 2
    mean = check_mean(sampler, 0, std=std, **MONTE_CARLO).interval[1]
    assert_supported(check_tail(sampler, mean + deviation, delta, rng=1, **MONTE_CARLO))


@examples
@given(problems, sizes, losses())
def test_lemma_2_holds_draw_by_draw(problem, size, loss):
    w, (X, y) = problem
    excess = simulate(excess_sampler(w, size, X, y, loss=loss), 500)
    distance = simulate(excess_sampler(w, size, X), 500)
    assert (excess <= loss.lipschitz * distance + ROUNDING).all()


@pytest.mark.parametrize("form", ["lemma3", "lemma3_sharp"])
def test_lemma_3(form):
    check_lemma_3(getattr(d.theorem1(), form))


@st.composite
def polynomials(draw):
    bits = sympy.symbols("x:3")
    monomials = [1, *bits, bits[0] * bits[1], bits[1] * bits[2], bits[0] * bits[1] * bits[2]]
    coefficients = st.lists(st.integers(-20, 20), min_size=1, max_size=7).filter(any)
    Q = sympy.Add(*(c * m for c, m in zip(draw(coefficients), monomials, strict=False)))
    biases = st.sampled_from([0.05, 0.95, 0.06, 0.25, 0.5])
    return Q, {bit: draw(biases) for bit in bits}


@examples
@given(polynomials())
def test_lemma_4_exactly_and_by_simulation(case):
    Q, biases = case
    floor = d.Premises().khintchine_base ** sympy.total_degree(Q, *biases)
    ratio = khintchine_ratio(Q, biases)
    assert floor <= ratio <= 1

    corners = np.array(list(product((0, 1), repeat=3)))
    values = np.array([float(abs(Q.subs(zip(biases, x, strict=True)))) for x in corners])
    p = np.array(list(biases.values()))
    rms = math.sqrt(np.where(corners, p, 1 - p).prod(axis=1) @ values**2)

    def sampler(rng, count):
        return values[(rng.random((count, 3)) < p) @ [4, 2, 1]] / rms

    low, high = check_mean(sampler, 1, within=(0, values.max() / rms), **MONTE_CARLO).interval
    assert low - ROUNDING <= ratio <= high + ROUNDING


def extremal(a):
    """The variable whose tail is exactly min(1, 2 exp(-t^2/a^2))."""
    return lambda rng, count: a * np.sqrt(np.log(2 / (1 - rng.random(count))))


@examples
@given(st.floats(0.01, 100), st.floats(0.1, 1), st.sampled_from([1, 1.5, 2]))
def test_lemma_5(a, shrink, t):
    sampler = extremal(shrink * a)
    assert_not_violated(check_tail(sampler, t * a, 2 * math.exp(-(t**2)), **MONTE_CARLO))
    assert_supported(check_mean(sampler, float(d.lemma5().constant) * a, std=a, **MONTE_CARLO))
    assert_not_violated(check_mean(sampler, float(d.lemma5().sharp) * a, std=a, **MONTE_CARLO))


@pytest.mark.parametrize("guarantee", ["paper", "sharp"])
def test_theorem_1(guarantee):
    check_theorem_1(excess_sampler, guarantee)


@examples
@given(problems, st.integers(1, 5), deltas, losses())
def test_the_variance_aware_guarantee(problem, size, delta, loss):
    w, (X, y) = problem
    w, X = np.tile(w, 6), np.tile(X, 6)  # more weights than `size`, or nothing would be drawn
    stated = {
        form: sparsify(w, size, X=X, loss=loss, delta=delta, guarantee=form).guarantee.epsilon
        for form in ("variance", "sharp")
    }
    assert stated["variance"] <= stated["sharp"] + ROUNDING
    sampler = excess_sampler(w, size, X, y, loss=loss)
    assert_not_violated(check_tail(sampler, stated["variance"] + ROUNDING, delta, **MONTE_CARLO))


@examples
@given(st.floats(2.001, 8), st.integers(1, 80), st.integers(0, 2**32))
def test_theorem_2_no_draw_gets_under_the_floor(B, size, seed):
    instance = SpreadInstance(norm=B, features=100)
    sparse = sparsify(instance.weights, size, rng=seed).weights
    floors = [error_floor(size, norm=B, guarantee=form) for form in ("paper", "sharp")]
    assert floors[0] < floors[1] <= instance.best_error(size) <= instance.error(sparse) + ROUNDING

    def negated_error(rng, count):
        X, y = instance.sample(count, rng=rng)
        return -np.abs(X @ sparse - y)

    assert_supported(check_mean(negated_error, -floors[1], within=(-B - 1, 0), **MONTE_CARLO))


@examples
@given(st.floats(2.001, 8), st.floats(0.02, 0.1))
def test_theorem_2_fewer_features_do_not_reach_epsilon(B, epsilon):
    instance = SpreadInstance(norm=B, features=10**6)
    assert instance.best_error(size_floor(epsilon, norm=B) - 1) > epsilon


# Teeth: each planted fault must be reported as a violation.


@pytest.mark.parametrize("faulty", [dropping_signs, by_squares])
def test_a_faulty_sampler_is_caught_as_biased(faulty):
    with pytest.raises(AssertionError, match=r"^violated"):
        check_unbiased(faulty)


@pytest.mark.parametrize("faulty", [dropping_signs, by_squares])
def test_a_faulty_sampler_breaks_theorem_1(faulty):
    with pytest.raises(AssertionError, match=r"^violated"):
        check_theorem_1(excess_of(faulty), "sharp")


def test_the_same_harness_passes_a_correct_sampler():
    check_theorem_1(excess_of(equation_1), "sharp")


def test_the_sharp_bound_catches_a_fault_that_the_papers_bound_lets_through():
    w, (X, y) = LOPSIDED
    sampler = excess_of(by_squares)(w, 400, X, y, loss=ABSOLUTE)
    outcomes = [
        check_tail(sampler, excess_bound(400, norm=1, guarantee=form), 0.05, **MONTE_CARLO).outcome
        for form in ("paper", "sharp")
    ]
    assert outcomes == ["supported", "violated"]


def test_a_constant_below_the_sharp_one_is_caught_by_lemma_3s_test():
    with pytest.raises(AssertionError, match=r"^violated"):
        check_lemma_3(d.theorem1().lemma3_sharp * sympy.Rational(9, 10))


def test_constants_two_percent_below_the_sharp_ones_are_caught_where_those_are_attained():
    options = {"trials": 10**6, "false_alarm": FALSE_ALARM}
    distance = excess_sampler([0.5, 0.5], 1, [[1, -1]])
    for sampler, sharp, known in [
        (distance, value(d.theorem1().lemma3_sharp, B=1, S=1), {"within": (0, 2)}),
        (extremal(1), float(d.lemma5().sharp), {"std": 0.5}),
    ]:
        outcomes = [check_mean(sampler, c * sharp, **known, **options).outcome for c in (0.98, 1)]
        assert outcomes == ["violated", "inconclusive"]


def test_a_smaller_constant_in_theorem_1_is_caught():
    sampler = excess_sampler([0.5, 0.5], 10_000, [[1, -1]])
    bound = excess_bound(10_000, norm=1, delta=0.01)
    outcomes = [check_tail(sampler, c * bound, 0.01, false_alarm=FALSE_ALARM) for c in (0.6, 1)]
    assert [evidence.outcome for evidence in outcomes] == ["violated", "supported"]
