"""An audit of "Low ℓ1-Norm and Guarantees on Sparsifiability" (Shalev-Shwartz and Srebro, 2008).

In each claim, what stands in {braces} was derived by SymPy from the paper's premises, and what is
written out is what the paper prints. B is ‖w‖₁. docs/audit.md tells what the audit finds.
"""

import sympy as sp

from boundkit import Ledger, sparsity
from boundkit.notation import parse_term
from boundkit.notation.bridge import to_sympy
from boundkit.sharp import slack
from boundkit.sparsity import derivations as derive
from boundkit.sparsity.derivations import B, Premises, S, coefficient, size_for
from boundkit.sparsity.derivations.khintchine import affine_fourth_moment, bit_moment
from boundkit.sparsity.derivations.premises import alpha, c, delta, i, lam, n, t, x
from boundkit.sparsity.derivations.two_point import compare_with_optimum
from boundkit.sparsity.derivations.writing import above, at, below
from boundkit.testing import check_mean, check_tail

HALF, ONE_PERCENT = sp.Rational(1, 2), sp.Rational(1, 100)


def lemma_5(ledger, premises):
    lemma = derive.lemma5(premises)
    series, head, integral = at(lemma.series), at(lemma.head), at(lemma.integral)
    total = lemma.series.n(15)
    value, slope = lemma.integral_value, sp.diff(lemma.term.subs(i, x), x)
    ledger.section("Lemma 5: a Gaussian tail bounds the mean")
    steps = [
        ledger.argue("slicing", "E|X - x'| ≤ Σ tᵢ P(|X - x'| > tᵢ₋₁), where tᵢ = a·i"),
        ledger.claim(
            "slice", f"a*i*({at(lemma.tail, t=derive.a * (i - 1))}) = 2*a*i*exp(-(i-1)^2) for a > 0"
        ),
        ledger.claim("series-head", f"{head} < 1.8"),
        ledger.claim(
            "terms-fall", f"{at(sp.factor_terms(slope))} < 0 for x >= {premises.head_terms}"
        ),
        ledger.claim("series-rest", f"{at(lemma.rest)} <= {integral}", uses=["terms-fall"]),
        ledger.claim("integral-closed-form", f"{integral} = {at(value)}"),
        ledger.claim("integral", f"{below(value, 12)} < {integral} < {above(value, 12)} < 1e-7"),
        ledger.claim(
            "series", f"{below(total, 11)} < {series} < {above(total, 11)} < 1.8 + 1e-7 < 2"
        ),
        ledger.claim("four", f"{premises.tails}*{series} <= 4"),
    ]
    ledger.theorem("lemma-5", "if P(|X - x'| > t) ≤ 2·exp(-t²/a²), then E|X - x'| ≤ 4a", uses=steps)

    sharp = above(lemma.sharp, 4)
    steps = [
        ledger.argue(
            "layer-cake", "E|X - x'| = ∫ P(|X - x'| > t) dt, and no probability exceeds 1"
        ),
        ledger.claim("tail-area", f"{at(lemma.sharp_integral)} < {sharp}"),
    ]
    ledger.theorem("lemma-5-sharp", f"Lemma 5 holds with {sharp} for 4", uses=steps)


def theorem_1(ledger, premises):
    theorem = derive.theorem1(premises)
    ledger.section("Theorem 1: sampling S features adds little loss")
    ledger.assume("S > 0, B > 0, lambda > 0, 0 < delta < 1")
    bound = premises.feature_bound
    steps = [
        ledger.cite("mcdiarmid", "McDiarmid's bounded differences inequality"),
        ledger.claim(
            "one-draw",
            f"lambda*abs(B*u/S - B*v/S) <= {at(theorem.difference)} = 2*lambda*B/S",
            f"abs(u) <= {bound}, abs(v) <= {bound}",
        ),
        ledger.claim("mcdiarmid-tail", f"{at(theorem.mcdiarmid)} = 2*exp(-S*t^2/(2*lambda^2*B^2))"),
        ledger.claim("solve-for-t", f"{at(theorem.mcdiarmid, t=theorem.lemma1)} = delta"),
        ledger.claim("eq-3", f"{at(theorem.lemma1)} = lambda*B/sqrt(S)*sqrt(2*log(2/delta))"),
    ]
    ledger.theorem(
        "lemma-1", "with probability 1 - δ, the loss is within Eq. 3 of its mean", uses=steps
    )
    ledger.argue("lemma-2", "a λ-Lipschitz loss rises by at most λ·E|⟨w̃ - w, x⟩| on average")
    ledger.argue(
        "unbiased", "⟨w̃, x⟩ is the mean of S independent draws, each of mean ⟨w, x⟩ and size ≤ B"
    )
    tail = at(derive.lemma5(premises).tail, a=theorem.scale)
    steps = [
        "unbiased",
        "lemma-5",
        ledger.cite("hoeffding", "Hoeffding's inequality"),
        ledger.claim("hoeffding-tail", f"{tail} = {at(theorem.hoeffding)} = 2*exp(-t^2*S/(2*B^2))"),
        ledger.claim("eq-5", f"{at(theorem.lemma3)} <= 4*sqrt(2)*B/sqrt(S)"),
    ]
    ledger.theorem("lemma-3", "E|⟨w̃ - w, x⟩| ≤ 4√2·B/√S", uses=steps)

    root, split = (at(part / theorem.unit) for part in (theorem.lemma1, theorem.one_sided))
    combined = at(theorem.lemma1) + at(lam) * at(theorem.lemma3)
    ledger.claim(
        "combine",
        f"{combined} = sqrt(2)*lambda*B/sqrt(S)*(sqrt(log(2/delta)) + 4)",
        uses=["lemma-1", "lemma-2", "lemma-3"],
    )
    steps = [
        "combine",
        ledger.claim("split-root", f"{root} <= {split} + sqrt(log(2))"),
        ledger.claim("five", f"{at(theorem.offset)} < 5"),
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
    excess = f"{at(theorem.proof.subs(delta, ONE_PERCENT))} <= eps for B > 0, eps > 0, lambda > 0"
    ledger.erratum(
        "nine-omits-lambda",
        f"{excess}, S >= (9*B/eps)^2",
        repairs=["nine-with-lambda"],
        note="S ≥ (9B/ε)² lacks the factor λ², so it serves for λ ≤ 1 only. Nothing else uses it.",
    )
    ledger.claim("nine-with-lambda", f"{excess}, S >= (9*lambda*B/eps)^2", uses=["combine"])
    ledger.claim(
        "lambda-is-needed",
        "100*abs(k - (S - k))/S > 1 for S = 9^2, k integer",
        note="With w = (½, ½), x = (1, -1), y = 0, λ = 100 and ε = 1, every draw fails.",
    )


def sharper_theorem_1(ledger, premises):
    theorem = derive.theorem1(premises)
    ledger.section("Theorem 1, sharpened")
    ledger.assume("S > 0, B > 0, lambda > 0, 0 < delta < 1")
    steps = [
        "unbiased",
        ledger.cite("jensen", "Jensen's inequality"),
        ledger.claim(
            "variance",
            f"{at(theorem.greedy)} <= {at(theorem.lemma3_sharp)}",
            f"0 <= V <= {at(theorem.reach**2)}",
        ),
    ]
    ledger.theorem("lemma-3-sharp", f"E|⟨w̃ - w, x⟩| ≤ {at(theorem.lemma3_sharp)}", uses=steps)
    one_tail = at(theorem.mcdiarmid / premises.tails, t=theorem.one_sided)
    total = at(lam) * at(theorem.lemma3_sharp) + at(theorem.one_sided)
    steps = [
        *("mcdiarmid", "one-draw", "lemma-2", "lemma-3-sharp"),
        ledger.claim("one-tail", f"{one_tail} = delta"),
        ledger.claim("combine-sharp", f"{total} = {at(theorem.sharp)}"),
    ]
    statement = f"with probability 1 - δ, the excess loss is at most {at(theorem.sharp)}"
    ledger.theorem("theorem-1-sharp", statement, uses=steps)
    sharp, paper = (at(coefficient(bound, delta)) for bound in (theorem.sharp, theorem.paper))
    ledger.claim("sharp-beats-paper", f"{sharp} <= {paper}")
    ledger.claim(
        "variance-aware",
        f"{at(theorem.variance_aware)} <= {at(theorem.sharp)}",
        f"0 <= deviation <= {at(theorem.reach)}, 0 <= Delta <= 2*{premises.feature_bound}",
        note="The same proof with this w's own mean deviation and spread of features, Δ.",
    )
    earlier, now = (at(theorem.greedy**2, S=draws) for draws in (S - 1, S))
    ledger.claim(
        "greedy-step",
        f"(1 - 1/S)^2*({earlier}) + V/S^2 = {now} for S >= 2",
        note="By induction, choosing each feature greedily is as good as sampling on average.",
    )

    # Two equal weights on opposite features have the greatest variance that B = 1 allows.
    size, failure, reach = 100, sp.Rational(1, 20), float(premises.feature_bound)
    sampler = sparsity.excess_sampler([0.5, 0.5], size, [[reach, -reach]])
    point = {B: 1, lam: 1, S: size, delta: failure}
    mean, tail = (float(bound.subs(point)) for bound in (theorem.lemma3_sharp, theorem.sharp))
    ledger.test("lemma-3-simulated", lambda: check_mean(sampler, mean, within=(0, reach)))
    ledger.test("theorem-1-simulated", lambda: check_tail(sampler, tail, float(failure)))


def bit_moments(ledger, name, bias):
    """That no bit with α ≥ `bias` has a larger third or fourth moment than the one at `bias`."""
    return [
        ledger.claim(
            f"{name}-{moment}",
            f"{at(bit_moment(order, alpha))} <= {at(bit_moment(order, bias))}",
            f"{bias} <= alpha <= 0.5",
        )
        for moment, order in [("skewness", 3), ("kurtosis", 4)]
    ]


def lemma_4(ledger, premises):
    lemma, bias = derive.lemma4(premises), premises.least_bias
    printed, sigma, least = at(lemma.printed), at(lemma.sigma_squared), float(bias)
    ledger.section("Lemma 4: Khintchine's inequality for biased bits")
    ledger.cite("holder", "Hölder's inequality: m₂ ≤ m₁^(2/3)·m₄^(1/3), where mₖ = E|Q|ᵏ")
    ledger.claim(
        "eq-8",
        "m1 >= m2^(1/2)*(m2^(1/2)/m4^(1/4))^2 for m1 > 0, m4 > 0, 0 < m2 <= m1^(2/3)*m4^(1/3)",
        uses=["holder"],
    )
    ledger.cite("oleszkiewicz", "Oleszkiewicz (2003), Corollary 3.2: ‖Q‖₂ ≥ σ₄,₂(α)ᵈ·‖Q‖₄")
    ledger.claim("sigma-closed-form", f"{printed} = {sigma} for 0 < alpha < 0.5")
    ledger.claim(
        "sigma-limit",
        f"0 < {at(lemma.unbiased)} - {sigma} <= 0.5 - alpha for 0.1 <= alpha < 0.5",
        note="So σ² tends to this value at α = ½, where the printed form is 0/0.",
    )
    biases = [bias, lemma.threshold, sp.Rational(1, 8), sp.Rational(1, 4)]
    ledger.test("sigma-optimised", lambda: compare_with_optimum(lemma.sigma_squared, biases))
    ledger.erratum(
        "sigma",
        f"{printed} >= 0.2 for {least} < alpha < 0.5",
        repairs=["sigma-range", "sigma-base"],
        note=f"It fails for α < {at(lemma.threshold)}. That leaves Lemma 4 unproved, not false. "
        "Theorem 2 and §4 survive: their bits are less biased than that.",
    )
    base, uses = premises.khintchine_base, ["sigma-closed-form"]
    ledger.claim(
        "sigma-range",
        f"{sigma} >= {float(base)} for {at(lemma.threshold)} <= alpha <= 0.5",
        uses=uses,
    )
    ledger.claim(
        "sigma-base", f"{sigma} >= {below(lemma.least, 3)} for {least} <= alpha <= 0.5", uses=uses
    )
    statement = "E|Q| ≥ 0.2ᵈ·‖Q‖₂ for Q of degree d"
    route = ["eq-8", "oleszkiewicz"]
    ledger.theorem("lemma-4", f"{statement} in bits with α ≥ 0.05", uses=[*route, "sigma"])
    narrower = f"{statement} in bits with α ≥ {at(lemma.threshold)}"
    ledger.theorem("lemma-4-narrower", narrower, uses=[*route, "sigma-range"])
    source = ledger.cite("o-donnell", "O'Donnell, Analysis of Boolean Functions, Theorem 10.22")
    known = below(lemma.near_two.subs(alpha, bias), 3)
    ledger.claim("base-near-two", f"{at(lemma.near_two)} >= {known} for {least} <= alpha < 0.5")
    ledger.theorem(
        "lemma-4-weaker", f"Lemma 4 holds with {known} for 0.2", uses=[source, "base-near-two"]
    )

    biased = f"{least} <= alpha <= 0.5"
    steps = [
        "eq-8",
        ledger.argue(
            "affine-moments", "for Z = Σaᵢξᵢ, EZ³ = Σaᵢ³Eξᵢ³ and EZ⁴ = 3 + Σaᵢ⁴(Eξᵢ⁴ - 3)"
        ),
        *bit_moments(ledger, "worst", bias),
        ledger.claim(
            "fourth-moment",
            f"{at(affine_fourth_moment(bias))} <= {at(lemma.kurtosis(1) * (c**2 + 1) ** 2)}",
        ),
        ledger.claim("degree-1", f"{at(lemma.degree_one)} >= 0.2"),
    ]
    ledger.theorem("lemma-4-degree-1", "Lemma 4 holds as stated for d = 1", uses=steps)
    steps = [
        *("lemma-4-degree-1", "oleszkiewicz", "sigma-closed-form"),
        ledger.argue(
            "add-a-degree", "by Minkowski's inequality, a degree multiplies m₄/m₂² by σ⁻⁴ at most"
        ),
        ledger.claim("sigma-least", f"{sigma} >= {at(lemma.least)} for {biased}"),
        ledger.claim("degree-2", f"{at(lemma.degree_two)} >= 0.2^2"),
    ]
    ledger.theorem("lemma-4-degree-2", "Lemma 4 holds as stated for d = 2", uses=steps)


def theorem_2(ledger, premises):
    theorem, threshold = derive.theorem2(premises), at(derive.lemma4(premises).threshold)
    best_rho, least = theorem.minimum
    agreement = at(theorem.agreement, a=theorem.correlation)
    needed, sharp = size_for(theorem.floor), size_for(theorem.floor_sharp)
    ledger.section("Theorem 2: that many features are needed")
    ledger.assume(f"B > {premises.least_norm}, 0 < eps <= {float(premises.largest_error)}")
    ledger.assume("0 < a < 1, S > 0")
    ledger.argue("independence", "given the label, the features are independent, so variances add")
    dense = [
        *("jensen", "independence"),
        ledger.claim("dense-mean", f"n*({at(theorem.weight)})*a = 1 for n > 0"),
        ledger.claim(
            "dense-norm", f"n*({at(theorem.weight, a=theorem.correlation)}) = B for n > 0"
        ),
        ledger.claim(
            "eq-6",
            f"sqrt({at(theorem.dense_variance)}) < 1/(sqrt(n)*a) <= l for l > 0, n >= 1/(l*a)^2",
        ),
    ]
    sparse = [
        "independence",
        ledger.cite("cauchy-schwarz", "the Cauchy–Schwarz inequality: Σuᵢ² ≥ ρ²/S, where ρ = Σuᵢ"),
        ledger.claim("best-rho", f"{at(best_rho)} = a/((1 - a^2)/S + a^2)"),
        ledger.claim(
            "quadratic",
            f"{at(theorem.quadratic)} >= {at(theorem.quadratic, rho=best_rho)} = {at(least)}",
        ),
        ledger.claim(
            "squared-error", f"{at(least, a=theorem.correlation)} = {at(theorem.squared_error)}"
        ),
    ]
    ledger.claim(
        "biases", f"{threshold} < 0.25 <= {at(theorem.least_bias)} <= 1 - ({agreement}) <= 0.5"
    )
    ledger.claim(
        "eq-7",
        f"{float(premises.khintchine_base)}*sqrt({at(least)}) = 0.2/sqrt(1 + a^2/(1 - a^2)*S)",
        uses=[*sparse, "biases", "lemma-4-narrower"],
    )
    steps = [
        *dense,
        "eq-7",
        ledger.claim("solve-for-S", f"S >= {at(needed)} for {at(theorem.floor)} <= eps"),
        ledger.claim("forty-five", f"{at(needed)} >= B^2/(45*eps^2)"),
    ]
    statement = "a predictor of norm B can need {} features to be matched within ε"
    ledger.theorem("theorem-2", statement.format("B²/(45ε²)"), uses=steps)

    moment = at(affine_fourth_moment(theorem.least_bias))
    size = f"B^2/({above(theorem.divisor_sharp, 2)}*eps^2)"
    steps = [
        *dense,
        *sparse,
        *("biases", "eq-8", "affine-moments"),
        *bit_moments(ledger, "mild", theorem.least_bias),
        ledger.claim("mild-moments", f"{moment} <= {above(theorem.kurtosis, 1)}*(c^2 + 1)^2"),
        ledger.claim("solve-for-S-sharp", f"S >= {at(sharp)} for {at(theorem.floor_sharp)} <= eps"),
        ledger.claim("divisor-sharp", f"{at(sharp)} >= {size}"),
    ]
    ledger.theorem("theorem-2-sharp", statement.format(size), uses=steps)

    ledger.section("Squared error, and §4.1: a small ℓ2 norm does not help")
    needed = size_for(theorem.squared_error)
    share = (needed * derive.eps / B**2).subs({B: premises.least_norm, derive.eps: HALF})
    ledger.claim(
        "squared-error-remark",
        f"{at(needed)} >= {share}*B^2/eps for B > {premises.least_norm}, 0 < eps <= 0.5",
        uses=sparse,
        note="The order B²/ε needs ε bounded away from 1: the zero predictor has squared error 1.",
    )
    norm, weak = f"sqrt(n*({at(theorem.weight)})^2)", 1 / (S / 3 + 1)
    steps = [
        *dense,
        "eq-7",
        ledger.claim("l2-norm", f"{norm} <= B for a > 0, B > 0, l > 0, n >= 1/(a*min(B, l))^2"),
        ledger.claim(
            "l2-biases", f"1 - ({at(theorem.agreement, a=weak)}) >= {threshold} for S >= 1"
        ),
        ledger.claim("l2-floor", f"{at(theorem.floor, B=1 / weak)} > 0.1 for S > 0"),
    ]
    ledger.theorem(
        "section-4.1", "however small ‖w‖₂ is, S features can fail to reach error 0.1", uses=steps
    )


def appendix_b(ledger, premises):
    groups, threshold = derive.groups(premises), at(derive.lemma4(premises).threshold)
    variance, weight = at(groups.variance_with(groups.correlation)), at(groups.weight)
    ledger.section("§4.2 and Appendix B: keeping the largest weights")
    ledger.assume("n >= 2, n integer")
    ledger.claim("correlations", f"1/4 <= {at(groups.correlation)} <= 1/2 for 1 <= i <= n")
    ledger.erratum(
        "variance-as-printed",
        f"{at(groups.variance_with(groups.fidelity * groups.latent(i - 1)))} >= 0",
        repairs=["group-variance"],
        note="The printed sum lacks a factor 1/(n - 1), and turns negative. "
        "The bound 20/(3n) is right.",
    )
    dense = [
        "jensen",
        ledger.argue("group-independence", "given the label, the groups are independent"),
        ledger.claim("group-mean", f"{weight}*sum({at(groups.correlation)}, i, 1, n) = 1"),
        ledger.claim("group-norm", f"n*{weight} < 3"),
        ledger.claim("group-variance", f"{variance} <= {at(groups.variance_bound)}"),
        ledger.claim("seven", f"{at(groups.variance_bound)} < 7/n"),
    ]
    ledger.theorem(
        "good-predictor",
        "with n ≥ 7/l², some predictor of norm below 3 has error at most l",
        uses=dense,
    )

    ledger.claim("group-variance-sharp", f"{variance} <= {at(groups.variance_sharp)}")

    least = at(groups.squared_error)
    bias = min(1 - premises.copy_agreement, (1 - premises.strongest_group) / 2)
    steps = [
        "lemma-4-narrower",
        ledger.argue(
            "latent-signs", "the residual is a quadratic in zₙ and independent noise signs"
        ),
        ledger.claim("group-biases", f"{bias} >= {threshold}"),
        ledger.claim("covariance", f"{at(groups.covariance)} = 5/16"),
        ledger.claim("group-quadratic", f"{at(groups.quadratic)} >= {least} = 45/81"),
        ledger.claim("two-percent", f"{at(groups.floor)} > 0.02"),
    ]
    ledger.theorem("last-group-fails", "the last group alone has error above 0.02", uses=steps)
    ledger.claim(
        "last-group-sharp", f"{at(groups.jensen)} >= {groups.floor_sharp}", uses=["jensen"]
    )

    uneven, even = at(groups.pair_error(t, 1 - t)), at(groups.pair_error(HALF, HALF))
    error = sparsity.GroupedInstance(size=2, groups=2).optimum().error
    ledger.argue(
        "small-program", f"at S = n = 2, an exact linear program gives the least error as {error}"
    )
    ledger.erratum(
        "evening-out",
        f"{uneven} > {even} = {error} for 0.5 < t <= 1",
        uses=["small-program"],
        repairs=["evening-out-weakly"],
        note="The weights (t, 1 - t) are optimal too. By convexity, evening out never raises the "
        "error, so some optimum, not each, has equal weights within groups.",
    )
    ledger.claim("evening-out-weakly", f"{uneven} >= {even}")
    optimum = sparsity.GroupedInstance(size=1, groups=9).optimum()
    (runner_up,), (last,) = optimum.weights[-2:]
    which = "the only" if optimum.unique else "an"
    ledger.argue(
        "linear-program",
        f"at S = 1, n = 9, an exact dual certificate shows that {which} optimum has the weights "
        + ", ".join(str(w) for (w,) in optimum.weights),
    )
    ledger.erratum(
        "last-group-heaviest",
        f"{last} > {runner_up}",
        uses=["linear-program"],
        repairs=["heaviest-by-squared-loss"],
        note="The last two groups can tie, so §4.2 is unproved as stated. It holds if w* minimises "
        "the squared error.",
    )
    shares = [at(groups.squared_loss_share(r)) for r in sp.symbols("r s")]
    span = f"{premises.weakest_group} <= r < s <= {premises.strongest_group}"
    ledger.claim("heaviest-by-squared-loss", f"{shares[0]} < {shares[1]} for {span}, S >= 1")
    statement = (
        "the S largest weights of the {} optimum, however re-weighted, have error above 0.02"
    )
    ledger.argue(
        "squared-loss-optimum",
        "by symmetry and independence, the squared-error optimum is even within groups, and gives "
        "each a total in proportion to its mean over its variance",
        uses=["group-independence", "heaviest-by-squared-loss"],
    )
    both = ["good-predictor", "last-group-fails"]
    ledger.theorem(
        "section-4.2",
        statement.format("absolute-error"),
        uses=[*both, "evening-out", "last-group-heaviest"],
    )
    ledger.theorem(
        "section-4.2-repaired",
        statement.format("squared-error"),
        uses=[*both, "squared-loss-optimum"],
    )
    sampled = coefficient(derive.theorem1(premises).paper, HALF)
    note = "Sampling succeeds here, with probability ½, which the paper leaves unsaid."
    ledger.claim("twenty-five", f"3*{at(sampled)} <= 25", uses=["theorem-1"], note=note)


def constants(ledger, premises):
    """Each printed constant, how far its own step lets it move, and the best that is known."""
    upper, lower, groups = (f(premises) for f in (derive.theorem1, derive.theorem2, derive.groups))
    sharp, bias = upper.sharp, premises.least_bias
    claims = {step.name: step.claim for step in ledger.steps}
    for title, name, printed, known in [
        ("Lemma 5", "four", "4", derive.lemma5(premises).sharp),
        ("Lemma 3, times √2", "eq-5", "4", upper.lemma3_sharp / upper.scale),
        ("Theorem 1's offset", "five", "5", (sharp / upper.unit).subs(delta, 1)),
        ("existence", "existence", "7.1", coefficient(sharp, 1)),
        ("two attempts", "retry", "8.3", coefficient(sharp, HALF)),
        ("99% confidence", "nine", "9", coefficient(sharp, ONE_PERCENT)),
        ("Lemma 4's base", "sigma", "0.2", derive.lemma4(premises).near_two.subs(alpha, bias)),
        ("Theorem 2", "forty-five", "45", lower.divisor_sharp),
        ("§4.2, variance", "seven", "7", n * groups.variance_sharp),
        ("§4.2, largest weights", "two-percent", "0.02", groups.floor_sharp),
        ("§4.2, sampling", "twenty-five", "25", 3 * coefficient(sharp, HALF)),
    ]:
        found = slack(claims[name], f"{printed}#last")
        safely = above if found.side == "least" else below
        allowed = found.holds_at and safely(to_sympy(parse_term(found.holds_at)), 4)
        yield title, name, printed, allowed or "unknown", safely(known, 4)


def audit(premises):
    ledger = Ledger("Low ℓ1-Norm and Guarantees on Sparsifiability")
    for part in (
        lemma_5,
        theorem_1,
        consequences,
        sharper_theorem_1,
        lemma_4,
        theorem_2,
        appendix_b,
    ):
        part(ledger, premises)
    header = ["constant", "step", "printed", "its step allows", "best known"]
    ledger.table("The paper's constants", header, lambda: list(constants(ledger, premises)))
    return ledger


ledger = audit(Premises())
