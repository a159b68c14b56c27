import numpy as np
import pytest

from boundkit.kernel.work import MS, work_done, work_limit
from boundkit.notation import parse_sequent
from boundkit.objects.nodes import Symbol, everything, node, number, variable
from boundkit.objects.sorts import REAL, vector
from boundkit.refute.models import sample, tight
from boundkit.refute.models.columns import Unsupported
from boundkit.refute.models.sets import members
from boundkit.refute.models.symbol_kinds import Roles

a, b, c, n = map(variable, "abcn")
f = Symbol("f", REAL, (REAL,))

# Each conclusion needs its hypotheses, which no random draw would meet by luck.
FOLLOWS = [
    r"Let $u, v \in \mathbb{R}^d$ be unit vectors with $u^\top v = 0$. Then $\|u - v\|^2 = 2$.",
    r"Let $p_1, \dots, p_n > 0$ with $\sum_{i=1}^n p_i = 1$. Then $\sum_{i=1}^n p_i^2 \le 1$.",
    r"Let $a_0 = 1$ and $a_{k+1} = 2a_k$ for all integers $k \ge 0$. Then $a_n = 2^n$"
    r" for every integer $n \ge 1$.",
    r"Suppose $0 \le e_{t+1} \le e_t/2$ for all integers $t \ge 0$. Then $e_2 \le e_0/4$.",
    r"If $X$ and $Y$ are independent real random variables, then $\mathbb{E}[XY] ="
    r" \mathbb{E}[X]\,\mathbb{E}[Y]$.",
    r"Let $X_1, \dots, X_n$ be i.i.d. real random variables. Then"
    r" $\operatorname{Var}\left(\sum_{i=1}^n X_i\right) = n\operatorname{Var}(X_1)$.",
    r"Let $A, B \in \mathbb{R}^{n \times n}$ with $0 \preceq A \preceq B$. Then $\|A\| \le \|B\|$.",
    r"Let $f : \mathbb{R}^d \to \mathbb{R}$ be differentiable with a global minimiser $x^*$."
    r" Then $\|\nabla f(x^*)\| = 0$.",
    r"Let $f : \mathbb{R} \to \mathbb{R}$ be $L$-Lipschitz and $a, b \in \mathbb{R}$."
    r" Then $f(a) - f(b) \le L|a - b|$.",
]


@pytest.mark.parametrize("text", FOLLOWS)
def test_models_meet_the_hypotheses(text):
    claim = parse_sequent(text)
    models = sample(claim.hypotheses, claim.conclusions, 32)
    assert len(models) >= 12 and not models.ignored
    assert (models.values(claim.conclusions[0]) == 1).all()
    assert (sample((), claim.conclusions, 32).values(claim.conclusions[0]) == 0).any()


def test_some_models_are_on_the_boundary_and_some_inside():
    premise = node("<=", f(a), f(b) * c)
    slack = sample([premise]).slack(premise)
    assert (slack >= 0).all() and (slack == 0).sum() >= 8 and (slack > 0).sum() >= 8


def test_a_function_has_one_value_at_equal_arguments():
    models = sample([node("=", a + b, 1)], [f(a)])
    assert np.allclose(models.values(f(a)), models.values(f(1 - b)))
    assert not np.allclose(models.values(f(a)), models.values(f(a + 1)))


def test_a_later_term_still_meets_a_hypothesis_for_all_values():
    everywhere = node("forall", node("<=", f(c), b), c, node("closed_interval", -9, 9))
    models = sample([everywhere], [f(a)])
    assert len(models) and (models.values(node("<=", f(7), b)) == 1).all()


def test_a_long_chain_is_met_by_construction():
    chain = [node("<=", node("exp", f(k)), f(k + 1) / a) for k in range(12, 15)]
    chain += [node("<", f(k) * b, f(k + 1)) for k in range(12)]
    with work_limit(150 * MS):
        models = sample([*chain, node(">", a, 0)])
    assert len(models) >= 12 and all((models.values(link) == 1).all() for link in chain)


def test_arguments_that_happen_to_be_equal_spoil_only_their_own_models():
    equations = [node("=", f(a), f(b) + 1), node("=", f(c), 2 * f(a))]
    models = sample(equations)
    assert len(models) >= 32 and all((models.values(each) == 1).all() for each in equations)


def test_an_undefined_term_has_no_value():
    models = sample([node("<", a, 0)])
    assert np.isnan(models.values(node("log", a))).all()
    assert np.isnan(models.values(node("<=", node("log", a), 0))).all()


def test_contradictory_hypotheses_have_no_model():
    assert len(sample([node("<", a * a, b), node("<", b, 0)])) == 0


def test_a_lenient_sample_gives_up_only_what_it_must():
    impossible, possible = node("<", a * a + c * c, 0), node("<", a * b * b, c * c * c)
    models = sample([impossible, possible], lenient=True)
    assert len(models) and models.ignored == (impossible,) and (models.values(possible) == 1).all()
    assert sample([possible], lenient=True).ignored == ()


def test_a_hypothesis_that_cannot_be_evaluated_is_reported():
    limit = parse_sequent(r"We have $\lim_{x \to 0} x = 0$.").conclusions[0]
    assert sample([limit, node("<", a, b)]).ignored == (limit,)


def test_samples_and_their_work_repeat():
    runs = []
    for _ in range(2):
        with work_limit(float("inf")):
            before = work_done()
            values = sample([node("=", a * a + b * b, 1)]).values(a).tolist()
            runs.append((values, round(work_done() - before)))
    assert runs[0] == runs[1] and runs[0][1] > 0


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        (node("<=", 2 * a * b, a * a + b * b), True),
        (node("<=", a * b, a * a + b * b), False),  # only at 0
        (node("<=", a / (1 + a), 1), False),  # only in the limit
        (node("<=", node("exp", -a), 2 * node("exp", -a)), False),  # both sides are just small
    ],
)
def test_tightness(relation, expected):
    assert tight([node(">", a, 0)], relation) is expected


def test_an_abbreviation_may_be_0_where_an_inequality_is_tight():
    relation = node(">=", node("exp", c), 1 + c)
    assert not tight([], relation) and tight([node("=", c, a / b - 1)], relation)


def test_test_points_of_different_sizes_are_refused():
    x = variable("x", vector())
    scope = sample([node("<=", node("norm", x), a)]).batches[0].root
    assert members(everything(x.sort), scope, x).present.any()
    with pytest.raises(Unsupported, match="sizes differ"):
        members(everything(vector(number(7))), scope, x)


@pytest.mark.parametrize("rule", ["A(1) = A(2)", "all(A(k + 1) = A(k) for k in 1..oo)"])
def test_no_set_is_defined_by_another_of_its_family(rule):
    claim = parse_sequent(f"a in A(2) for A: real -> set(real), {rule}")
    assert not Roles(claim.hypotheses, claim.conclusions, eager=True).definitions.of
