"""Part of the audit in sparsifiability.py: the example of §4.2, and its analysis in Appendix B."""

import sympy as sp

from boundkit.sparsity import derivations as derive
from boundkit.sparsity.derivations import coefficient
from boundkit.sparsity.derivations.premises import i, n
from boundkit.sparsity.derivations.writing import at

STATEMENT = "the S largest weights of the {} optimum, however re-weighted, have error above 0.02"
r, s, u, v = sp.symbols("r s u v", real=True)


def a_good_predictor(ledger, premises):
    groups = derive.groups(premises)
    variance, weight = at(groups.variance_with(groups.correlation)), at(groups.weight)
    correlation = "3/4*(1/3 + (i - 1)/(3*(n - 1)))"
    ledger.section("§4.2 and Appendix B: keeping the largest weights")
    ledger.assume("n >= 2, n integer")
    ledger.claim(
        "correlations", f"1/4 <= {at(groups.correlation)} = {correlation} <= 1/2 for 1 <= i <= n"
    )
    ledger.erratum(
        "variance-as-printed",
        f"{at(groups.variance_with(groups.fidelity * groups.latent(i - 1)))} >= 0",
        repairs=["group-variance"],
        note="The printed sum lacks a factor 1/(n - 1), and turns negative. "
        "The bound 20/(3n) is right.",
    )
    meant = f"(8/(3*n))^2*sum(1 - ({correlation})^2, i, 1, n)"
    steps = [
        "jensen",
        ledger.claim(
            "group-independence",
            "E((sum(X(i), i, 1, n) - 1)^2) "
            "= sum(Var(X(i)), i, 1, n) + (sum(E(X(i)), i, 1, n) - 1)^2 "
            "for X: random sequence, independent(X(i) for i in 1..n)",
            note="X(i) is what group i adds to the prediction, given y = 1.",
        ),
        ledger.claim("group-mean", f"{weight}*sum({at(groups.correlation)}, i, 1, n) = 1"),
        ledger.claim("group-norm", f"n*{weight} < 3"),
        ledger.claim(
            "group-variance", f"{meant} = {variance} <= {at(groups.variance_bound)} = 20/(3*n)"
        ),
        ledger.claim("seven", f"{at(groups.variance_bound)} < 7/n"),
    ]
    statement = "with n ≥ 7/l², some predictor of norm below 3 has error at most l"
    ledger.theorem("good-predictor", statement, uses=steps)
    ledger.claim("group-variance-sharp", f"{variance} <= {at(groups.variance_sharp)} = 164/(27*n)")


def the_last_group_alone(ledger, premises):
    groups, threshold = derive.groups(premises), at(derive.lemma4(premises).threshold)
    least, quadratic = at(groups.squared_error), at(groups.quadratic)
    bias = min(1 - premises.copy_agreement, (1 - premises.strongest_group) / 2)
    steps = [
        "lemma-4-narrower",
        ledger.argue(
            "latent-signs", "the residual is a quadratic in zₙ and independent noise signs"
        ),
        ledger.claim("group-biases", f"{bias} >= {threshold}"),
        ledger.claim("covariance", f"{at(groups.covariance)} = (3/4)^2*(1 - (2/3)^2) = 5/16"),
        ledger.claim(
            "group-quadratic", f"5/16*rho^2 + (rho/2 - 1)^2 = {quadratic} >= {least} = 45/81"
        ),
        ledger.claim("two-percent", f"0.2^2*sqrt(45/81) = {at(groups.floor)} > 0.02"),
    ]
    ledger.theorem("last-group-fails", "the last group alone has error above 0.02", uses=steps)
    given_z = "5/6*abs(3/4*rho - 1) + 1/6*abs(3/4*rho + 1)"
    ledger.claim(
        "last-group-sharp",
        f"{given_z} = {at(groups.jensen)} >= {groups.floor_sharp} = 1/3",
        uses=["jensen"],
    )


def residual(signs, weights):
    """1 - <w, x>, as text."""
    terms = (f" {'-' if x > 0 else '+'} {w}" for x, w in zip(signs, weights, strict=True))
    return f"(1{''.join(terms)})"


def dual_bound(program, shares):
    """E r - 2·E[t·r] for r = 1 - <w, x>. For shares t in [0, 1] it is at most the error."""
    groups = derive.groups(program.premises)
    weights = [f"w_{k + 1}" for k in range(program.size * program.count)]
    text = "1"
    for k, weight in enumerate(weights):
        correlation = groups.correlation.subs({i: k // program.size + 1, n: program.count})
        text += f" - {correlation}*{weight}"
    for point, share in shares.items():
        mass = "*".join(map(str, program.mass_factors(point)))
        text += f" - 2*{mass}*({at(share)})*{residual(point, weights)}"
    return text


def within_unit_interval(shares):
    """That every share lies in [0, 1], as one inequality."""
    distances = ", ".join(f"abs({at(share)} - 1/2)" for share in dict.fromkeys(shares.values()))
    return f"max(0, {distances}) <= 1/2"


def equal_weights(ledger, premises):
    groups, program = derive.groups(premises), derive.program(2, 2, premises)
    steps = [
        ledger.claim("weak-duality", "abs(r) >= r - 2*t*r for 0 <= t <= 1"),
        ledger.claim("small-dual-shares", within_unit_interval(program.shares)),
        ledger.claim(
            "small-dual-bound", f"{dual_bound(program, program.shares)} = {program.least_error}"
        ),
    ]
    ledger.theorem("small-program", "at S = n = 2, no weights have an error below 1/2", uses=steps)

    def error(first, second):
        """Of weights on the last group alone. Given zₙ = ±1, the residual is ±(sum ∓ 1)."""
        right = (1 + groups.latent(sp.S.One)) / 2
        wrong_and_right = (groups.pair_error(first, second, rest) for rest in (1, -1))
        return at(sp.Matrix([1 - right, right]).dot(list(wrong_and_right)))

    even = error(sp.S.Half, sp.S.Half)
    ledger.claim("even-is-optimal", f"{even} = {program.least_error} = 1/2", uses=["small-program"])
    ledger.erratum(
        "evening-out",
        f"{error(u, 1 - u)} > {even} for 0.5 < u <= 1",
        uses=["even-is-optimal"],
        repairs=["evening-out-weakly", "evening-out-norm"],
        note="At S = n = 2 the uneven weights (u, 1 - u) are optimal too. So some optimum, not "
        "each, has equal weights within groups.",
    )
    mean = (u + v) / 2
    ledger.claim(
        "evening-out-weakly",
        f"{at(groups.pair_error(u, v, r))} >= {at(groups.pair_error(mean, mean, r))}",
        note="For any S and n: u and v are two weights of one group, and r is the rest of the "
        "residual, times the group's hidden sign. It is independent of those two features' noise.",
    )
    ledger.claim("evening-out-norm", "abs(u) + abs(v) >= 2*abs((u + v)/2)")


def mean_error(program):
    """The mean of |1 - <w, x>| at the optimum, over all points. Feature k is 2*b_k - 1."""
    correlation = derive.groups(program.premises).correlation.subs(n, program.count)
    signs = [f"(2*b_{k + 1} - 1)" for k in range(program.count)]
    text = f"abs(1{''.join(f' - {w}*{x}' for w, x in zip(program.weights, signs, strict=True))})"
    for k, sign in enumerate(signs, 1):
        text = f"sum((1 + {correlation.subs(i, k)}*{sign})/2*{text}, b_{k}, 0, 1)"
    return text


def the_heaviest_group(ledger, premises):
    program = derive.program(1, 9, premises)
    least, shares = program.least_error, program.tilted_shares
    norm = " + ".join(f"abs({weight})" for weight in program.weights)
    # The certificate gives the second condition for any weights, and an optimum meets the first.
    optimal = f"error <= {least}, error >= {least} + 1e-4*abs(w_9 - w_8)"
    steps = [
        "weak-duality",
        ledger.claim("dual-shares", within_unit_interval(shares), "abs(theta) <= 1e-4"),
        ledger.claim("dual-bound", f"{dual_bound(program, shares)} = {least} + theta*(w_9 - w_8)"),
        ledger.claim("optimum-norm", f"{norm} = 11/7 <= 3"),
        ledger.claim("optimum-error", f"{mean_error(program)} = {least}"),
        ledger.claim("tie", f"w_9 = w_8 for {optimal}"),
    ]
    statement = "at S = 1, n = 9, every optimum gives the last two groups equal weights"
    ledger.theorem("linear-program", statement, uses=steps)
    ledger.erratum(
        "last-group-heaviest",
        f"w_9 > w_8 for {optimal}",
        uses=["linear-program"],
        repairs=["section-4.2-repaired"],
        note="At S = 1, n = 9 the last two groups tie. We know no such tie for S ≥ 2, so this "
        "leaves §4.2 unproved as stated, not false.",
    )
    ledger.theorem(
        "section-4.2",
        STATEMENT.format("absolute-error"),
        uses=["good-predictor", "last-group-fails", "evening-out", "last-group-heaviest"],
    )


def squared_error(totals):
    """Of even weights with these totals, where group i has the mean c(i) and the variance v(i)."""
    return f"(sum(c(i)*{totals}(i), i, 1, n) - 1)^2 + sum(v(i)*{totals}(i)^2, i, 1, n)"


def with_squared_error(ledger, premises):
    groups = derive.groups(premises)
    span = f"{premises.weakest_group} <= r <= {premises.strongest_group}, S >= 1"
    share, middle = at(groups.squared_loss_share(r)), groups.latent(sp.S.Half)
    variance = f"({at(groups.even_variance(r))})"
    ledger.claim("even-variance", f"{variance} = 9/16*(1 - r^2) + 7/(16*S) > 0 for {span}")
    steps = [
        *("good-predictor", "last-group-fails", "even-variance"),
        *("independence", "cauchy-schwarz"),
        ledger.claim(
            "hidden-sign",
            "Var(Z*U) = E(U^2) - r^2*E(U)^2 for Z, U: random real, independent(Z, U), Z^2 = 1, "
            "E(Z) = r",
            note="U is a group's weighted noise. So a group of total p has variance at least v·p², "
            "with v from even-variance, and just that only if its weights are even.",
        ),
        ledger.claim(
            "squared-loss-optimum",
            f"{squared_error('p')} >= {squared_error('q')} + sum(v(i)*(p(i) - q(i))^2, i, 1, n) "
            "for c, v, p, q: sequence, m = 1 - sum(c(i)*q(i), i, 1, n), "
            "all(v(i)*q(i) = m*c(i) for i in 1..n)",
            note="So the totals q, in proportion to mean c over variance v, are the only optimum.",
        ),
        ledger.claim("share", f"{variance}*{share} = 3/4*r for {span}"),
        ledger.claim(
            "heaviest-by-squared-loss",
            f"{share} < {at(groups.squared_loss_share(s))}",
            f"{span}, r < s <= {premises.strongest_group}",
        ),
        ledger.claim(
            "shares-rise-with-means",
            f"(3/4*r - 3/8)*({share} - {at(groups.squared_loss_share(middle))}) >= 0 for {span}",
        ),
        ledger.claim(
            "squared-loss-norm",
            "sum(q(i), i, 1, n) <= 8/3 < 3 for c, q: sequence, sum(c(i)*q(i), i, 1, n) <= 1, "
            "sum(c(i), i, 1, n) = 3/8*n, all((c(i) - 3/8)*(q(i) - h) >= 0 for i in 1..n)",
            note="The optimum's weights are positive, so it meets the bound ‖w*‖₁ ≤ 3.",
        ),
        ledger.claim(
            "squared-loss-scale",
            "0 < m <= 1 for m = 1 - m*T, T >= 0",
            note="T is Σc²/v. So q is positive, and Σc·q is below 1.",
        ),
    ]
    ledger.theorem("section-4.2-repaired", STATEMENT.format("squared-error"), uses=steps)
    sampled = coefficient(derive.theorem1(premises).paper, sp.S.Half)
    note = "Sampling succeeds here, with probability ½, which the paper leaves unsaid."
    ledger.claim("twenty-five", f"3*{at(sampled)} <= 25", uses=["theorem-1"], note=note)


def the_lars_remark(ledger, premises):
    groups = derive.groups(premises)
    other, own = at(groups.pull(r)), at(groups.own_pull)
    steps = [
        ledger.cite(
            "lars",
            "Efron, Hastie, Johnstone and Tibshirani (2004): along the Lasso's path and in LARS, "
            "the features in use are those most correlated with the residual",
        ),
        ledger.claim("other-pull", f"{other} = 3/4*r - t*(3/4*r)*(1/2)"),
        ledger.claim("own-pull", f"{own} = 1/2 - t*(1 + (S - 1)*(3/4)^2)/S for S >= 1"),
        ledger.claim(
            "last-group-leads",
            f"0 < {other} < {own} for 0 <= t <= 1/2 - 3/4*r, S >= 1",
            f"{premises.weakest_group} <= r < {premises.strongest_group}",
        ),
    ]
    statement = (
        "for the squared error on the whole distribution, the last group's S features enter the "
        "ℓ1 path first, and together"
    )
    ledger.theorem("lars-remark", statement, uses=steps)


PARTS = (
    *(a_good_predictor, the_last_group_alone, equal_weights, the_heaviest_group),
    *(with_squared_error, the_lars_remark),
)
