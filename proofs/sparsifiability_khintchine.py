"""Part of the audit in sparsifiability.py: Lemma 4, by the paper's proof and by another."""

import sympy as sp

from boundkit.sparsity import derivations as derive
from boundkit.sparsity.derivations.khintchine import affine_fourth_moment, bit_moment
from boundkit.sparsity.derivations.premises import alpha
from boundkit.sparsity.derivations.two_point import compare_with_optimum
from boundkit.sparsity.derivations.writing import at

STATEMENT = "E|Q| ≥ 0.2ᵈ·‖Q‖₂ for Q of degree d"
# The polynomial inequality is proved in parts, which is quicker than as a whole.
PATCHES = {
    "star-1": "r >= 0, n >= 0",
    "star-2": "r >= 0, -1 <= n <= 0",
    "star-3": "r >= 0, n <= -1",
    "star-4": "r <= 0, n >= 0",
    "star-5": "r <= 0, n <= 0",
}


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


def the_papers_proof(ledger, premises):
    lemma, bias = derive.lemma4(premises), premises.least_bias
    printed, sigma, least = at(lemma.printed), at(lemma.sigma_squared), float(bias)
    threshold = at(lemma.threshold)
    ledger.section("Lemma 4: Khintchine's inequality for biased bits")
    ledger.claim("holder", "E(Q^2) <= E(abs(Q))^(2/3)*E(Q^4)^(1/3) for Q: random real")
    ledger.claim(
        "eq-8",
        "m1 >= m2^(1/2)*(m2^(1/2)/m4^(1/4))^2 for m1 > 0, m4 > 0, 0 < m2 <= m1^(2/3)*m4^(1/3)",
        uses=["holder"],
        note="mₖ is E|Q|ᵏ, and the last condition is Hölder's inequality.",
    )
    ledger.cite("oleszkiewicz", "Oleszkiewicz (2003), Corollary 3.2: ‖Q‖₂ ≥ σ₄,₂(α)ᵈ·‖Q‖₄")
    source = "(sqrt(1 - alpha) - sqrt(alpha))/((1 - alpha)/sqrt(alpha) - alpha/sqrt(1 - alpha))"
    ledger.claim("sigma-closed-form", f"{source} = {printed} = {sigma} for 0 < alpha < 0.5")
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
        repairs=["sigma-range", "sigma-base", "lemma-4"],
        note=f"It fails for α < {threshold}. Lemma 4 holds all the same, by another proof.",
    )
    uses = ["sigma-closed-form"]
    ledger.claim("sigma-threshold", f"{at(lemma.sigma_squared, alpha=lemma.threshold)} = 0.2")
    ledger.claim("sigma-range", f"{sigma} >= 0.2 for {threshold} <= alpha <= 0.5", uses=uses)
    ledger.claim("sigma-base", f"{sigma} >= {at(lemma.least)} > 0.178 for {least} <= alpha <= 0.5")
    ledger.theorem(
        "lemma-4-narrower",
        f"{STATEMENT} in bits with α ≥ {threshold}",
        uses=["eq-8", "oleszkiewicz", "sigma-range"],
    )


def known_routes(ledger, premises):
    lemma, bias = derive.lemma4(premises), premises.least_bias
    near_two = f"{at(lemma.near_two)} = (alpha/(1 - alpha))^(1/(2 - 4*alpha))"
    steps = [
        ledger.cite("o-donnell", "O'Donnell, Analysis of Boolean Functions, Theorem 10.22"),
        ledger.claim("base-near-two", f"{near_two} >= 0.194 for {float(bias)} <= alpha < 0.5"),
    ]
    ledger.theorem("lemma-4-weaker", "Lemma 4 holds with 0.194 for 0.2", uses=steps)

    moments = "c^4 + 6*c^2 + 4*c*18/sqrt(19) + 343/19"
    steps = [
        "eq-8",
        ledger.argue(
            "affine-moments", "for Z = Σaᵢξᵢ, EZ³ = Σaᵢ³Eξᵢ³ and EZ⁴ = 3 + Σaᵢ⁴(Eξᵢ⁴ - 3)"
        ),
        *bit_moments(ledger, "worst", bias),
        ledger.claim(
            "fourth-moment",
            f"{at(affine_fourth_moment(bias))} = {moments} <= {at(lemma.kurtosis)}*(c^2 + 1)^2",
        ),
        ledger.claim("degree-1", f"{at(lemma.degree_one)} = sqrt(0.05) >= 0.2"),
    ]
    ledger.theorem("lemma-4-degree-1", "for d = 1 it holds with √0.05, which is sharp", uses=steps)


def one_bit(ledger, premises):
    """That ‖T_z f‖₄ ≤ ‖f‖_{4/3} for f = 1 + sξ, where the bit ξ is h or -1/h."""
    disc = derive.shifted_disc(premises)
    x, y = map(at, disc.rate)
    moment = disc.fourth_moment(*sp.symbols("u v", real=True))

    def mean(function):
        return f"(({function.format('h')}) + h^2*({function.format('(-1/h)')}))/(1 + h^2)"

    ledger.section("Lemma 4 at every degree, by a proof that is not the paper's")
    ledger.let("G(u, v) = (1 + v)^2 + (g*v + 2*u)^2")
    ledger.let("cosine(t) = (1 - t^2)/(1 + t^2)")
    ledger.let("sine(t) = 2*t/(1 + t^2)")
    ledger.claim("standardised", f"{mean('{0}')} = 0 = {mean('{0}^2')} - 1 for h > 0")
    ledger.claim(
        "skewness",
        f"0 <= {mean('{0}^3')} = h - 1/h <= {at(disc.skewness)} = 4.13",
        f"h > 0, {float(premises.least_bias)} <= 1/(1 + h^2) <= 0.5",
    )
    ledger.claim(
        "bit-fourth-moment",
        f"{mean('(1 + 2*u*{0} + v*{0}^2)^2')} = {at(moment)} = G(u, v) for h > 0, g = h - 1/h",
        note="So E|1 + wξ|⁴ = G(Re w, |w|²).",
    )
    ledger.claim(
        "pairing",
        f"{mean('(1 + p*{0})*(1 + p*{0}/5) + (q*{0})^2/5')} = {at(disc.pairing)}",
        "h > 0, r^2 = p^2 + q^2",
        note="The real part of E[(1 + sξ)·conj(1 + sξ/5)], for s = p + iq.",
    )
    ledger.claim("circle", f"({x} + 1/36)^2 + ({y})^2 = ({at(disc.radius)})^2 = (37/180)^2")
    ledger.claim(
        "circle-covered",
        f"({x} - x)^2 + ({y} - y)^2 = 0",
        "(x + 1/36)^2 + y^2 = (37/180)^2, x > -7/30, n = y/(x + 7/30)",
    )
    product = f"r*(({x})*cosine(m) - ({y})*sine(m)), r^2*(({x})^2 + ({y})^2)"
    ledger.claim("noisy-moment", f"{at(disc.noisy)} = G({product})")
    ledger.claim("partner-moment", f"{at(disc.partner)} = G(r*cosine(m)/5, r^2/25)")
    # G(zs)·G(s/5) ≤ (1 + |s|²/5)⁴, for s = r·(cosine(m) + i·sine(m)) and z on the circle.
    star = f"({at(disc.noisy)})*({at(disc.partner)}) <= ({at(disc.pairing)})^4"
    for name, signs in PATCHES.items():
        ledger.claim(name, f"{star} for {signs}, 0 <= m <= 1, 0 <= g <= 4.13")
    ledger.claim(
        "holder-pairing",
        "E(abs(X*Y)) <= E(abs(X)^(4/3))^(3/4)*E(abs(Y)^4)^(1/4) for X, Y: random real",
    )
    ledger.claim(
        "star-and-holder",
        "T <= N for T*M <= pairing <= N*M, M > 0",
        uses=["holder-pairing"],
        note="T, M and N are ‖1 + zsξ‖₄, ‖1 + sξ/5‖₄ and ‖1 + sξ‖_{4/3}.",
    )
    ledger.claim(
        "centred-disc-fails",
        f"({at(moment, u=sp.Rational(3, 5), v=sp.Rational(9, 25))})^2 > (1 + 3^2/5)^4",
        "4 <= g <= 4.13",
        note="The control: at z = 1/5 and s = 3 the inequality fails, so the shift is needed.",
    )


def every_degree(ledger, premises):
    disc = derive.shifted_disc(premises)
    growth = f"{1 - premises.disc_centre}/({disc.radius})"
    bit = ["standardised", "skewness", "bit-fourth-moment", "pairing", "noisy-moment"]
    bit += ["partner-moment", "circle", "circle-covered", *PATCHES, "star-and-holder"]
    steps = [
        ledger.argue(
            "one-bit",
            "so ‖T_z f‖₄ ≤ ‖f‖_{4/3} on that circle for every complex f of one bit: conjugating "
            "s and z gives the other angles of s, and scaling and continuity give the rest",
            uses=bit,
        ),
        ledger.cite(
            "tensorisation",
            "Bonami (1970) and Beckner (1975): by Minkowski's inequality, a bound "
            "‖T f‖_q ≤ ‖f‖_p with p ≤ q passes to products of independent variables",
        ),
        ledger.argue(
            "noise-polynomial",
            "W(z) = E[Q·T_z Q] is a polynomial of degree at most d with W(1) = ‖Q‖₂², and on the "
            "circle Hölder's inequality gives |W| ≤ N², where N = ‖Q‖_{4/3}",
        ),
        ledger.cite(
            "maximum-principle",
            "the maximum principle: outside a circle, a polynomial of degree d is at most its "
            "largest size on the circle, times (distance from the centre/radius)ᵈ",
        ),
        ledger.claim("growth", f"(1 + 1/36)/(37/180) = {growth} = 5"),
        ledger.claim(
            "holder-between",
            "E(abs(Q)^(4/3)) <= E(abs(Q))^(2/3)*E(Q^2)^(1/3) for Q: random real",
        ),
        ledger.claim(
            "interpolation",
            "sqrt(m2) <= K*m1 for 0 < m2 <= K*N^2, N^(4/3) <= m1^(2/3)*m2^(1/3)",
            "m1 > 0, N > 0",
            note="K is 5ᵈ, mₖ is E|Q|ᵏ, and the second condition is Hölder's inequality.",
        ),
    ]
    statement = f"{STATEMENT} in bits with α ≥ 0.05 (no person has reviewed this proof)"
    ledger.theorem("lemma-4", statement, uses=steps)


PARTS = (the_papers_proof, known_routes, one_bit, every_degree)
