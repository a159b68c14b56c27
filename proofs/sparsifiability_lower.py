"""Part of the audit in sparsifiability.py: Theorem 2, and §4.1."""

import sympy as sp
from sparsifiability_khintchine import bit_moments

from boundkit.sparsity import derivations as derive
from boundkit.sparsity.derivations import B, S, size_for
from boundkit.sparsity.derivations.khintchine import affine_fourth_moment
from boundkit.sparsity.derivations.writing import at

STATEMENT = "a predictor of norm B can need {} features to be matched within ε"
DENSE = ("jensen", "independence", "feature", "dense-mean", "dense-norm", "eq-6")
SPARSE = ("independence", "feature", "cauchy-schwarz", "even-weights", "quadratic", "squared-error")


def the_two_predictors(ledger, premises):
    theorem = derive.theorem2(premises)
    best_rho, least = theorem.minimum
    agreement = at(theorem.agreement)
    ledger.section("Theorem 2: that many features are needed")
    ledger.assume(f"B > {premises.least_norm}, 0 < eps <= {float(premises.largest_error)}")
    ledger.assume("0 < a < 1, S > 0")
    ledger.claim(
        "independence",
        "E((sum(u(i)*X(i), i, 1, n) - 1)^2) "
        "= (1 - a^2)*sum(u(i)^2, i, 1, n) + (a*sum(u(i), i, 1, n) - 1)^2 "
        "for X: random sequence, u: sequence, n integer, n >= 1, independent(X(i) for i in 1..n), "
        "all(E(X(i)) = a for i in 1..n), all(E(X(i)^2) = 1 for i in 1..n)",
        note="The squared error of any weights u, given y = 1.",
    )
    ledger.claim("feature", f"{at(theorem.variance)} = 1 - (2*({agreement}) - 1)^2 = 1 - a^2")
    ledger.claim("dense-mean", f"n*({at(theorem.weight)})*a = 1 for n > 0")
    ledger.claim("dense-norm", f"n*({at(theorem.weight, a=theorem.correlation)}) = B for n > 0")
    ledger.claim(
        "eq-6",
        f"sqrt({at(theorem.dense_variance)}) = sqrt((1 - a^2)/(n*a^2)) < 1/(sqrt(n)*a) <= l",
        "l > 0, n >= 1/(l*a)^2",
    )
    ledger.claim(
        "cauchy-schwarz",
        "sum(u(i)^2, i, 1, S) >= sum(u(i), i, 1, S)^2/S for u: sequence, S integer, S >= 1",
    )
    ledger.claim("even-weights", f"{at(theorem.quadratic)} = (1 - a^2)*rho^2/S + (a*rho - 1)^2")
    ledger.claim("best-rho", f"{at(best_rho)} = a/((1 - a^2)/S + a^2)")
    ledger.claim(
        "quadratic",
        f"{at(theorem.quadratic)} >= {at(theorem.quadratic, rho=best_rho)} = {at(least)}",
    )
    ledger.claim(
        "squared-error", f"{at(least, a=theorem.correlation)} = {at(theorem.squared_error)}"
    )


def theorem_2(ledger, premises):
    theorem, threshold = derive.theorem2(premises), at(derive.lemma4(premises).threshold)
    agreement = at(theorem.agreement, a=theorem.correlation)
    floor, needed = at(theorem.floor), at(size_for(theorem.floor))
    ledger.claim(
        "biases", f"{threshold} < 0.25 = {at(theorem.least_bias)} <= 1 - ({agreement}) <= 0.5"
    )
    ledger.claim(
        "eq-7",
        f"{at(theorem.floor, B=1 / derive.a)} = 0.2*sqrt({at(theorem.minimum[1])}) "
        "= 0.2/sqrt(1 + a^2/(1 - a^2)*S)",
        uses=[*SPARSE, "biases", "lemma-4-narrower"],
    )
    steps = [
        *DENSE,
        "eq-7",
        ledger.claim(
            "solve-for-S", f"S >= {needed} = (B^2 - 1)*(0.2^2 - eps^2)/eps^2 for {floor} <= eps"
        ),
        ledger.claim("forty-five", f"{needed} >= B^2/(45*eps^2)"),
        ledger.claim("size", f"{at(theorem.size)} = B^2/(45*eps^2)"),
    ]
    ledger.theorem("theorem-2", STATEMENT.format("B²/(45ε²)"), uses=steps)


def sharper_theorem_2(ledger, premises):
    theorem = derive.theorem2(premises)
    moment, kurtosis = at(affine_fourth_moment(theorem.least_bias)), at(theorem.kurtosis)
    floor, needed = at(theorem.floor_sharp), at(size_for(theorem.floor_sharp))
    steps = [
        *DENSE,
        *SPARSE,
        *("biases", "eq-8", "affine-moments"),
        *bit_moments(ledger, "mild", theorem.least_bias),
        ledger.claim("mild-moments", f"{moment} <= {kurtosis}*(c^2 + 1)^2"),
        ledger.claim("eq-7-sharp", f"{floor} = sqrt(({at(theorem.squared_error)})/4.4)"),
        ledger.claim("solve-for-S-sharp", f"S >= {needed} for ({floor})^2 <= eps^2"),
        ledger.claim("divisor-sharp", f"{needed} >= {at(theorem.size_sharp)} = B^2/(6.14*eps^2)"),
    ]
    ledger.theorem("theorem-2-sharp", STATEMENT.format("B²/(6.14ε²)"), uses=steps)


def remarks(ledger, premises):
    theorem, threshold = derive.theorem2(premises), at(derive.lemma4(premises).threshold)
    ledger.section("Squared error, and §4.1: a small ℓ2 norm does not help")
    needed = size_for(theorem.squared_error)
    share = (needed * derive.eps / B**2).subs({B: premises.least_norm, derive.eps: sp.S.Half})
    ledger.claim(
        "squared-error-remark",
        f"{at(needed)} >= {share}*B^2/eps for B > {premises.least_norm}, 0 < eps <= 0.5",
        uses=SPARSE,
        note="The order B²/ε needs ε bounded away from 1: the zero predictor has squared error 1.",
    )
    norm, weak = f"sqrt(n*({at(theorem.weight)})^2)", 1 / (S / 3 + 1)
    steps = [
        *DENSE,
        "eq-7",
        ledger.claim(
            "l2-norm",
            f"{norm} = 1/(sqrt(n)*a) <= m for a > 0, m > 0, n >= 1/(m*a)^2",
            note="m is the lesser of B and l.",
        ),
        ledger.claim(
            "l2-biases", f"1 - ({at(theorem.agreement, a=weak)}) >= {threshold} for S >= 1"
        ),
        ledger.claim("l2-floor", f"{at(theorem.floor, B=1 / weak)} > 0.1 for S > 0"),
    ]
    ledger.theorem(
        "section-4.1", "however small ‖w‖₂ is, S features can fail to reach error 0.1", uses=steps
    )


PARTS = (the_two_predictors, theorem_2, sharper_theorem_2, remarks)
