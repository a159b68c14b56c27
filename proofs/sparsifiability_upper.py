"""Part of the audit in sparsifiability.py: Theorem 1, its lemmas and its consequences."""

import sympy as sp

from boundkit import sparsity
from boundkit.sparsity import derivations as derive
from boundkit.sparsity.derivations import B, S, coefficient
from boundkit.sparsity.derivations.premises import delta, i, lam, x
from boundkit.sparsity.derivations.writing import above, at
from boundkit.testing import check_mean, check_tail

HALF, ONE_PERCENT = sp.Rational(1, 2), sp.Rational(1, 100)
GAUSSIAN_TAIL = "Y: random real, a > 0, all(P(Y > t) <= 2*exp(-t^2/a^2) for t >= 0)"
LIPSCHITZ = (
    "U, V, Y: random real, L: (real, real) -> real, "
    "all(all(all(abs(L(a, y) - L(b, y)) <= lambda*abs(a - b) for y) for b) for a)"
)
# Z(i) is the prediction of the i-th draw at some x, and m is ⟨w, x⟩.
SAMPLE = "Z: random sequence, S integer, S >= 1, independent(Z(i) for i in 1..S)"
UNBIASED = "all(E(Z(i)) = m for i in 1..S)"
BOUNDED = "all(-B <= Z(i) <= B for i in 1..S)"
MEAN = "sum(Z(i), i, 1, S)/S"
# R holds the indices that are drawn, and g(R) is the expected loss of the sparse predictor.
INDICES = "R: random vector, g: vector -> real, S integer, S >= 1, independent(R[i] for i in 1..S)"
HAMMING = "sum(indicator(u[i] != v[i]), i, 1, S)"
RANGES = "S > 0, B > 0, lambda > 0, 0 < delta < 1"


def bounded_differences(parameter):
    """That changing one argument changes g by at most `parameter`."""
    each = f"abs(g(u) - g(v)) <= {parameter}*{HAMMING}"
    return f"all(all({each} for v: vector) for u: vector)"


def lemma_5(ledger, premises):
    lemma = derive.lemma5(premises)
    series, head, integral = at(lemma.series), at(lemma.head), at(lemma.integral)
    value, slope = lemma.integral_value, sp.diff(lemma.term.subs(i, x), x)
    term, terms = "i*exp(-(i-1)^2)", premises.head_terms
    slices = f"sum(2*a*{term}, i, 1, oo)"
    ledger.section("Lemma 5: a Gaussian tail bounds the mean")
    steps = [
        ledger.claim(
            "slicing",
            f"E(Y) <= {slices} for {GAUSSIAN_TAIL}, {slices} <= 4*a",
            note="Y is |X - x'|. The last condition, proved below, makes the series converge.",
        ),
        ledger.claim(
            "slice",
            f"a*i*({at(lemma.tail, t=derive.a * (i - 1))}) = {at(lemma.slice)} = 2*a*{term}",
            "a > 0",
        ),
        ledger.claim("series-head", f"{head} = sum({term}, i, 1, {terms}) < 1.8"),
        ledger.claim("terms-fall", f"{at(sp.factor_terms(slope))} < 0 for x >= {terms}"),
        ledger.claim(
            "series-rest",
            f"{at(lemma.rest)} = sum({term}, i, {terms + 1}, oo) <= {integral}",
            uses=["terms-fall"],
        ),
        ledger.claim("integral-closed-form", f"{integral} = {at(value)}"),
        ledger.claim("integral", f"6.993e-8 < {at(value)} < 6.9931e-8 < 1e-7"),
        ledger.claim("series", f"1.79120000098 < {series} < 1.79120000099 < 1.8 + 1e-7 < 2"),
        ledger.claim("four", f"{premises.tails}*{series} <= 4"),
        ledger.claim("all-slices", f"{slices} <= 4*a for a > 0"),
        ledger.claim(
            "tail-to-mean",
            f"E(Y) <= 4*a for {GAUSSIAN_TAIL}",
            uses=["slicing", "all-slices"],
        ),
        ledger.claim("rounded-series", f"{at(lemma.constant)} = 4"),
    ]
    ledger.theorem("lemma-5", "if P(|X - x'| > t) ≤ 2·exp(-t²/a²), then E|X - x'| ≤ 4a", uses=steps)


def sharper_lemma_5(ledger, premises):
    lemma = derive.lemma5(premises)
    steps = [
        ledger.claim(
            "layer-cake",
            "E(Y) <= c + integral(b(t), t, c, oo) for Y: random real, b: real -> real, c >= 0, "
            "all(P(Y > t) <= b(t) for t >= 0)",
            note="Y is |X - x'|/a, b is the tail bound, and c is where that crosses 1.",
        ),
        ledger.claim("crossing", f"{at(lemma.tail, a=1, t=lemma.crossing)} = 1"),
        ledger.claim("tail-area", f"1.2562 < {at(lemma.sharp_integral)} < 1.2563"),
        ledger.claim("tail-area-closed-form", f"1.2562 < {at(lemma.sharp)} < 1.2563"),
    ]
    ledger.theorem("lemma-5-sharp", "Lemma 5 holds with 1.2563 for 4", uses=steps)


def lemma_1(ledger, premises):
    theorem, bound = derive.theorem1(premises), premises.feature_bound
    ledger.section("Theorem 1: sampling S features adds little loss")
    ledger.assume(RANGES)
    change, features = "lambda*abs(B*u/S - B*v/S)", f"abs(u) <= {bound}, abs(v) <= {bound}"
    ledger.erratum(
        "difference-as-announced",
        f"{change} <= lambda*B/S for {features}",
        repairs=["one-draw"],
        note="Lemma 1's proof announces the parameter λB/S. From its next sentence on it uses "
        "2λB/S, which is right, so nothing is affected.",
    )
    steps = [
        ledger.cite(
            "mcdiarmid",
            "McDiarmid's bounded differences inequality",
            statement=f"P(g(R) - E(g(R)) >= t) <= exp(-2*t^2/(S*c^2)) for {INDICES}, "
            f"c > 0, t > 0, {bounded_differences('c')}",
        ),
        ledger.claim(
            "draws-differ",
            "abs(sum(d(i), i, 1, S)) <= 2*sum(k(i), i, 1, S) for d, k: sequence, "
            "all(abs(d(i)) <= 2*k(i) for i in 1..S)",
            note="d(i) is the change in the i-th feature drawn, and k(i) is 1 if that draw differs "
            "and 0 if not.",
        ),
        ledger.claim(
            "losses-differ",
            f"abs(E(L(U, Y)) - E(L(V, Y))) <= lambda*c for {LIPSCHITZ}, abs(U - V) <= c",
        ),
        ledger.claim("one-draw", f"{change} <= {at(theorem.difference)} = 2*lambda*B/S", features),
        ledger.claim("mcdiarmid-tail", f"{at(theorem.mcdiarmid)} = 2*exp(-S*t^2/(2*lambda^2*B^2))"),
        ledger.claim("solve-for-t", f"{at(theorem.mcdiarmid, t=theorem.lemma1)} = delta"),
        ledger.claim("eq-3", f"{at(theorem.lemma1)} = lambda*B/sqrt(S)*sqrt(2*log(2/delta))"),
        ledger.claim(
            "concentration",
            f"P(g(R) - E(g(R)) >= t) <= exp(-S*t^2/(2*lambda^2*B^2)) for {INDICES}, t > 0, "
            + bounded_differences("2*lambda*B/S"),
            uses=["mcdiarmid"],
        ),
    ]
    ledger.theorem(
        "lemma-1", "with probability 1 - δ, the loss is within Eq. 3 of its mean", uses=steps
    )


def lemmas_2_and_3(ledger, premises):
    theorem = derive.theorem1(premises)
    ledger.claim(
        "lemma-2",
        f"E(L(U, Y)) <= E(L(V, Y)) + lambda*E(abs(U - V)) for {LIPSCHITZ}",
        note="U and V are the sparse and the dense prediction, at a random point with target Y.",
    )
    ledger.claim(
        "draw-mean",
        "sum(w[j]/B*(B*x[j]), j, 1, n) = inner(w, x) for w, x: vector(n), n integer, n >= 1",
        note="A draw takes feature j with probability wⱼ/B, and predicts B·xⱼ.",
    )
    ledger.claim("unbiased", f"E({MEAN}) = m for {SAMPLE}, {UNBIASED}", uses=["draw-mean"])
    tail = at(derive.lemma5(premises).tail, a=theorem.scale)
    steps = [
        "lemma-5",
        ledger.cite(
            "hoeffding",
            "Hoeffding's inequality",
            statement=f"P(abs({MEAN} - E({MEAN})) > t) <= 2*exp(-2*S*t^2/(high - low)^2) for "
            f"{SAMPLE}, all(low <= Z(i) <= high for i in 1..S), low < high, t >= 0",
        ),
        ledger.claim(
            "prediction-tail",
            f"P(abs({MEAN} - E({MEAN})) > t) <= 2*exp(-S*t^2/(2*B^2)) "
            f"for {SAMPLE}, {BOUNDED}, t >= 0",
            uses=["hoeffding"],
        ),
        ledger.claim(
            "prediction-mean",
            f"E(abs({MEAN} - E({MEAN}))) <= 4*a for {SAMPLE}, {BOUNDED}, a = B*sqrt(2/S)",
            uses=["prediction-tail", "tail-to-mean"],
        ),
        "unbiased",
        ledger.claim("hoeffding-tail", f"{tail} = {at(theorem.hoeffding)} = 2*exp(-t^2*S/(2*B^2))"),
        ledger.claim(
            "eq-5", f"4*{at(theorem.scale)} = {at(theorem.lemma3)} <= 4*sqrt(2)*B/sqrt(S)"
        ),
    ]
    ledger.theorem("lemma-3", "E|⟨w̃ - w, x⟩| ≤ 4√2·B/√S", uses=steps)


def theorem_1(ledger, premises):
    theorem = derive.theorem1(premises)
    root, split = (at(part / theorem.unit) for part in (theorem.lemma1, theorem.one_sided))
    combined = at(theorem.lemma1) + at(lam) * at(theorem.lemma3)
    unit = "sqrt(2)*lambda*B/sqrt(S)"
    ledger.claim(
        "combine",
        f"{combined} = {at(theorem.proof)} = {unit}*(sqrt(log(2/delta)) + 4)",
        uses=["lemma-1", "lemma-2", "lemma-3"],
    )
    steps = [
        "combine",
        ledger.claim("split-root", f"{root} <= {split} + sqrt(log(2))"),
        ledger.claim("five", f"{at(theorem.offset)} = 4 + sqrt(log(2)) < 5"),
        ledger.claim("as-stated", f"{at(theorem.paper)} = {unit}*(sqrt(log(1/delta)) + 5)"),
        ledger.claim(
            "excess-tail",
            "P(G <= l + excess) >= 1 - delta for G: random real, P(G - E(G) >= t) <= delta, "
            "E(G) <= l + lambda*D, t + lambda*D <= excess",
            note="G is g(R), l is the loss of w, and t and D are the bounds of Lemmas 1 and 3.",
        ),
    ]
    statement = "with probability 1 - δ, the excess loss is at most √2·λB(√log(1/δ) + 5)/√S"
    ledger.theorem("theorem-1", statement, uses=steps)


def consequences(ledger, premises):
    theorem = derive.theorem1(premises)
    stated, proved = (coefficient(b, ONE_PERCENT) for b in (theorem.paper, theorem.proof))
    ledger.section("Consequences of Theorem 1")
    for name, failure, printed in [("existence", 1, "7.1"), ("retry", HALF, "8.3")]:
        ledger.claim(
            name, f"{at(coefficient(theorem.paper, failure))} <= {printed}", uses=["theorem-1"]
        )
    ledger.claim(
        "existence-rounding",
        f"({at(coefficient(theorem.proof, 1))}*r)^2 + 1 <= (7.1*r)^2 for r >= 1",
        uses=["combine"],
        note="S is a whole number. With r = λB/ε, the proof's bound leaves room to round it up.",
    )
    ledger.erratum(
        "nine",
        f"{at(stated)} <= 9",
        uses=["theorem-1"],
        repairs=["nine-from-proof", "nine-rounded"],
        note="The 9 for 99% confidence follows from the theorem's proof, not its statement. "
        "Nothing else uses it.",
    )
    ledger.claim("nine-from-proof", f"{at(proved)} <= 9", uses=["combine"])
    ledger.claim("nine-rounded", f"{at(stated)} <= {above(stated, 1)}", uses=["theorem-1"])
    excess, positive = at(theorem.proof.subs(delta, ONE_PERCENT)), "B > 0, eps > 0, lambda > 0"
    ledger.erratum(
        "nine-omits-lambda",
        f"{excess} <= eps for {positive}, S >= (9*B/eps)^2",
        repairs=["nine-with-lambda"],
        note="S ≥ (9B/ε)² lacks the factor λ², so it serves for λ ≤ 1 only. Nothing else uses it.",
    )
    ledger.claim(
        "nine-with-lambda",
        f"{excess} <= 9*lambda*B/sqrt(S) <= eps for {positive}, S >= (9*lambda*B/eps)^2",
        uses=["combine"],
    )
    ledger.claim(
        "lambda-is-needed",
        "100*abs(k - (S - k))/S > 1 for S = 9^2, k integer",
        note="With w = (½, ½), x = (1, -1), y = 0, λ = 100 and ε = 1, every draw fails.",
    )


def sharper_theorem_1(ledger, premises):
    theorem = derive.theorem1(premises)
    ledger.section("Theorem 1, sharpened")
    ledger.assume(RANGES)
    steps = [
        "unbiased",
        ledger.claim("jensen", "E(abs(D))^2 <= E(D^2) for D: random real"),
        ledger.claim("draw-variance", "Var(Z) <= B^2 for Z: random real, abs(Z) <= B"),
        ledger.claim(
            "variances-add", f"Var({MEAN}) = V/S for {SAMPLE}, all(Var(Z(i)) = V for i in 1..S)"
        ),
        ledger.claim("mean-square", f"({at(theorem.greedy)})^2 = V/S for V >= 0"),
        ledger.claim(
            "variance",
            f"{at(theorem.greedy)} <= {at(theorem.lemma3_sharp)} = B/sqrt(S)",
            f"0 <= V <= {at(theorem.reach**2)}",
        ),
    ]
    ledger.theorem("lemma-3-sharp", "E|⟨w̃ - w, x⟩| ≤ B/√S", uses=steps)
    one_tail = at(theorem.mcdiarmid / premises.tails, t=theorem.one_sided)
    total = at(lam) * at(theorem.lemma3_sharp) + at(theorem.one_sided)
    steps = [
        *("lemma-1", "lemma-2", "lemma-3-sharp", "excess-tail"),
        ledger.claim("one-tail", f"{one_tail} = delta"),
        ledger.claim("combine-sharp", f"{total} = {at(theorem.sharp)}"),
    ]
    statement = f"with probability 1 - δ, the excess loss is at most {at(theorem.sharp)}"
    ledger.theorem("theorem-1-sharp", statement, uses=steps)
    sharp, paper = (at(coefficient(bound, delta)) for bound in (theorem.sharp, theorem.paper))
    ledger.claim("sharp-beats-paper", f"{sharp} = 1 + sqrt(2*log(1/delta)) <= {paper}")

    # Two equal weights on opposite features have the greatest variance that B = 1 allows.
    size, failure, reach = 100, sp.Rational(1, 20), float(premises.feature_bound)
    sampler = sparsity.excess_sampler([0.5, 0.5], size, [[reach, -reach]])
    point = {B: 1, lam: 1, S: size, delta: failure}
    mean, tail = (float(bound.subs(point)) for bound in (theorem.lemma3_sharp, theorem.sharp))
    ledger.test("lemma-3-simulated", lambda: check_mean(sampler, mean, within=(0, reach)))
    ledger.test("theorem-1-simulated", lambda: check_tail(sampler, tail, float(failure)))


def bounds_from_data(ledger, premises):
    """What `sparsify` guarantees from a predictor's own variance V and spread of features Δ."""
    theorem = derive.theorem1(premises)
    aware, markov = at(theorem.variance_aware), at(theorem.markov)
    beyond_the_mean = f"({aware} - lambda*deviation/sqrt(S))"
    steps = [
        *("mcdiarmid", "lemma-2", "lemma-3-sharp", "excess-tail"),
        ledger.claim("mean-excess", f"{at(theorem.mean_excess)} = lambda*sqrt(V/S) for V >= 0"),
        ledger.claim(
            "variance-aware-tail",
            f"exp(-2*{beyond_the_mean}^2/(S*(lambda*B*Delta/S)^2)) = delta for Delta > 0",
        ),
        ledger.claim("markov", "P(abs(D) >= t) <= E(D^2)/t^2 for D: random real, t > 0"),
        ledger.claim("markov-tail", f"lambda^2*(V/S)/({markov})^2 = delta for V > 0"),
    ]
    statement = f"with probability 1 - δ, the excess loss is at most {aware}, and at most {markov}"
    ledger.theorem("theorem-1-variance", statement, uses=steps)
    ledger.claim(
        "variance-aware",
        f"{aware} <= {at(theorem.sharp)}",
        f"0 <= deviation <= {at(theorem.reach)}, 0 <= Delta <= 2*{premises.feature_bound}",
    )
    ledger.claim(
        "rooted-loss",
        "sqrt(E((A + D)^2)) <= sqrt(E(A^2)) + sqrt(E(D^2)) for A, D: random real",
        note="Lemma 2 for the root of a mean squared loss.",
    )
    earlier, now = (at(theorem.greedy**2, S=draws) for draws in (S - 1, S))
    ledger.claim(
        "greedy-step",
        f"(1 - 1/S)^2*({earlier}) + V/S^2 = {now} for S >= 2",
        note="By induction, choosing each feature greedily is as good as sampling on average.",
    )


PARTS = (
    *(lemma_5, sharper_lemma_5, lemma_1, lemmas_2_and_3, theorem_1),
    *(consequences, sharper_theorem_1, bounds_from_data),
)
