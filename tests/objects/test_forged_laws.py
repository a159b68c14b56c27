"""Each law is refused without any one of its guards, and at terms of the wrong kind."""

import pytest
from laws_page import MARK, PAGE, tables

from boundkit.kernel.errors import Rejected
from boundkit.notation import parse_sequent
from boundkit.objects.binding import renamed
from boundkit.objects.certificate import replay, write
from boundkit.objects.domains import conditions
from boundkit.objects.laws import LAWS
from boundkit.objects.nodes import OO, Sequent, node, variable
from boundkit.objects.premises import always
from boundkit.objects.rules import Inference, shown_by
from boundkit.objects.sorts import REAL, IllSorted, function

LETTERS = (
    "u, v: vector(d), A, B: matrix(d, d), M, N: matrix, X, Y, Z: random real, W: random sequence, "
    "f, g: real -> real, t: (real, real) -> real, S: set(real), h: vector(d) -> real, "
    "C: set(vector(d)), y: vector"
)


def term(text):
    """A term or a statement, or with `map:` a function."""
    if text.startswith("map:"):
        return term(f"convex({text[4:]})").args[0]
    if text.startswith("is:"):
        return parse_sequent(f"not({text[3:]}) for {LETTERS}").conclusions[0].args[0]
    if text.startswith("convex("):
        return term(f"is:{text}")
    return term(f"is:{text} = {text}").args[0]


def assumed(statement):
    step = Inference(always(statement), "assume")
    if step.conclusion is statement:
        return [step]
    return [step, Inference(statement, "law", (statement,), (), (step,), "at_this_outcome")]


def certificate(name, terms, conclusion, hypotheses):
    groups = [assumed(hypothesis) for hypothesis in hypotheses]
    last = Inference(conclusion, "law", terms, (), tuple(group[-1] for group in groups), name)
    steps = [*(step for group in groups for step in group), last]
    return write(Sequent((conclusion,), tuple(hypotheses)), "proved", steps)


def test_the_page_lists_every_law_with_its_guards():
    assert PAGE.read_text(encoding="utf-8").partition(MARK)[2] == tables()


SUM, SERIES = "sum(f(k), k, 1, n)", "sum(f(k), k, 1, oo)"
FAMILY = "is:independent(W(k) for k in 1..n)"
# Each is refused by one check of the law, without which it would give something false.
WRONG_TERMS = [
    ("instance", "is:all(E(X*s) = 0 for s)", "X"),
    ("instance", "is:any(f(s) > 0 for s)", "a"),
    ("example", "is:all(f(s) > 0 for s)", "a"),
    ("choice", "is:all(f(s) > 0 for s in S)", "is:a > 0"),
    ("congruence", "map:E(s) for s", "X", "Y"),
    ("congruence", SUM, "a", "b"),
    ("nonzero_product", "A", "B"),
    ("induction", "is:all(f(s) > 0 for s in [0, 1])"),
    ("triangle", "exp(a)", "b"),
    ("definiteness", "trace(A)"),
    ("norm_equivalence", "y"),
    ("determinant", "M", "N"),
    ("equal_entries", "u", "v"),
    ("equal_entries", "a", "b"),
    ("cramer", "rows(column(a, b))"),
    ("submultiplicative", "a", "u"),
    ("comparison", SUM, "sum(g(k), k, 1, m)"),
    ("comparison", SUM, "max(g(k) for k in 1..n)"),
    ("comparison", "E(X | Y)", "E(X | Z)"),
    ("comparison", "product(f(k), k, 1, n)", "product(g(k), k, 1, n)"),
    ("comparison", "integral(f(s) for s in S)", "integral(g(s) for s in S)"),
    ("same_terms", "Var(X)", "Var(Y)"),
    ("same_existence", "product(f(k), k, 1, oo)", "product(g(k), k, 1, oo)"),
    ("holder_for_totals", "E(X)", "E(Y)", "Z", "q"),
    ("triangle_for_totals", "norm(u, Z)", "E(X*u)"),
    ("jensen", "convex(Y*s^2 for s)", "E(Z)", "E(X)"),
    ("jensen", "is:strongly_convex(f, c)", "E(Z)", "E(X)"),
    ("reversed_limits", SUM),
    ("fundamental_theorem", "map:f(s) for s in S", "a", "b"),
    ("split", "max(f(k) for k in 1..n)", "m"),
    ("split", "sum(f(s) for s in [0, 1])", "m"),
    ("telescope", "product(f(k), k, 1, n)"),
    ("geometric", "product(f(k), k, 1, n)", "c"),
    ("geometric", "sum(f(k)*u, k, 1, n)", "A"),
    ("exchange", "sum(sum(t(k, j), j, 1, k), k, 1, n)"),
    ("exchange", "sum(sum(t(k, j), j, 1, oo), k, 1, n)"),
    ("exchange", "sum(sum(t(k, j), j, 1, n), k, 1, oo)"),
    ("exchange", "sum(product(t(k, j), j, 1, n), k, 1, n)"),
    ("term_below_sum", "integral(f(s), s, 0, 1)", "c"),
    ("one_term", "integral(f(s), s, 0, 1)", "c"),
    ("restriction", SERIES, "S"),
    ("product_of_positives", "product(f(k), k, 1, oo)"),
    ("product_comparison", "product(f(k), k, 1, oo)", "product(g(k), k, 1, oo)"),
    ("product_of_products", "product(f(k), k, 1, oo)", "product(g(k), k, 1, oo)"),
    ("constant_product", "product(f(k), k, 1, oo)", "c"),
    ("exchange_in_triangle", "sum(product(t(k, j), j, 1, k), k, 1, n)", "1", "0"),
    ("least_operator_bound", "u", "c"),
    ("extreme_bounds", SUM, "c"),
    ("extreme_is_tightest", SUM, "c"),
    ("extreme_is_reached", "sup(f(s) for s in S)"),
    ("finite_extreme", "max(f(k) for k in 1..oo)", "c"),
    ("union_bound", "is:any(X = s for s)"),
    ("union_bound", "is:any(W(k) > 0 for k in 1..X)"),
    ("tail_integral", "X", "integral(f(s), s, 0, 1)"),
    ("tail_integral", "X", "integral(Y*f(s), s, 0, oo)"),
    ("tail_slices", "X", "a", "sum(f(k), k, 2, oo)"),
    ("tail_slices", "X", "Y", SERIES),
    ("independent_product", "is:independent(X, Y)", "X", "X*Y"),
    ("independent_product", "is:independent(X, Y)", "X", "Z"),
    ("independent_product", "is:independent(X, Y)", "X", "E(Y | Z)"),
    ("independent_product", "is:X = Y", "X", "Y"),
    ("independent_pair", FAMILY, "X", "a"),
    ("independent_pair", "is:independent(W(k) for k in 1..X)", "a", "b"),
    ("independent_pair", "is:identically_distributed(W(k) for k in 1..n)", "a", "b"),
    ("independent_factors", FAMILY, "product(W(k)*W(1), k, 1, n)"),
    ("independent_factors", FAMILY, "product(W(k), k, 1, X)"),
    ("independent_factors", FAMILY, "product(W(k), k, 1, oo)"),
    ("independent_terms", FAMILY, "sum(X*W(k), k, 1, n)"),
    ("independent_terms", "is:identically_distributed(W(k) for k in 1..n)", "sum(W(k), k, 1, n)"),
    ("same_distribution", FAMILY, "map:f(s) for s", "a", "b"),
    (
        "same_distribution",
        "is:identically_distributed(W(k) for k in 1..n)",
        "map:s*X for s",
        "a",
        "b",
    ),
    ("same_distribution", "is:identically_distributed(W(k) for k in 1..n)", SUM, "a", "b"),
    ("chord", "is:increasing(f)", "a", "b", "c"),
    ("cocoercive", "is:smooth(h(w) for w in C, c)", "u", "v"),
    ("lipschitz", "is:smooth(h, c)", "u", "v"),
    ("lipschitz", "is:lipschitz(s*A for s, c)", "a", "b"),
    ("lipschitz_constant", "is:lipschitz(h(w) for w in C, c)"),
    ("bounded_slope", "is:lipschitz(h(w) for w in C, c)", "u"),
    ("bounded_slope", "is:smooth(h, c)", "u"),
    (
        "condition_number",
        "is:strongly_convex(h(w) for w in C, a)",
        "is:smooth(h(w) for w in C, c)",
    ),
    ("condition_number", "is:lipschitz(h, a)", "is:smooth(h, c)"),
    ("stationary", "map:h(w) for w in C", "u", "1"),
    ("differentiable", "is:convex(h)", "u"),
    ("along_segment", "is:lipschitz(h, c)", "u", "v"),
    ("mean_value", "map:f(s) for s in [0, 1]", "integral(g(s), s, 0, 1)", "1"),
    ("mean_value", "map:f(s) for s", SUM, "1"),
    ("domination", "abs(a)", "sup(f(s) for s in S)", "sup(g(s) for s in S)"),
    ("domination", "abs(a)", SUM, SERIES),
    ("domination", "norm(u, X)", "E(Y*u)", "E(Z)"),
    ("cauchy_schwarz_by_terms", SUM, SUM, SERIES),
    ("cauchy_schwarz_by_terms", *["min(f(k) for k in 1..n)"] * 3),
    ("same_limit", "limit(f(s) as s -> 0)", "limit(f(s) as s -> 1)"),
    ("limit_comparison", "limit(f(s) as s -> 0 if s > 0)", "limit(f(s) as s -> 0 if s < 0)"),
]


@pytest.mark.parametrize("row", WRONG_TERMS, ids=lambda row: " ".join(row)[:70])
def test_a_law_refuses_terms_that_it_is_not_about(row):
    name, *texts = row
    terms = [*map(term, texts)]
    with pytest.raises((Rejected, IllSorted)):
        LAWS[name].statement(*terms)


def test_a_function_must_be_a_mapping():
    shape = node("convex", variable("F", function(REAL, REAL)))
    with pytest.raises(Rejected, match="about mapping"):
        LAWS["jensen"].statement(shape, term("E(X)"), term("E(Y)"))


def test_an_integral_keeps_signs_only_if_it_runs_forward():
    guards, _ = LAWS["comparison"].statement(*[term("integral(f(s), s, a, b)")] * 2)
    assert term("is:a <= b") in guards


def test_no_range_is_shifted_if_it_is_infinite():
    guards, _ = LAWS["reindex"].statement(term(SERIES), term("1"))
    assert node("integer", OO) in guards
    with pytest.raises(Rejected, match="end of a range"):
        conditions(node("integer", OO))


@pytest.mark.parametrize("name", LAWS)
def test_a_law_needs_each_guard_and_says_no_more(name):
    for terms in LAWS[name].arguments:
        guards, shown = LAWS[name].statement(*terms)
        needed = list({renamed(s): s for s in [*guards, *conditions(shown[0])]}.values())
        assert replay(certificate(name, terms, shown[0], needed)).verdict == "proved"
        with pytest.raises(Rejected, match="does not say"):
            replay(certificate(name, terms, node("not", shown[0]), needed))
        for dropped in needed:
            rest = [statement for statement in needed if statement is not dropped]
            if renamed(dropped) not in shown_by(Inference(s, "assume") for s in rest):
                with pytest.raises(Rejected, match="nothing shows"):
                    replay(certificate(name, terms, shown[0], rest))
