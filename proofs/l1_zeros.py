"""An audit of the checkable steps of the blog post "Why does L1 produce sparse solutions?" (2013).

The post minimises f + λΩ. What stands in {braces} was derived by SymPy. The post's argument is
right for a convex f with one minimiser; the errata are examples of what happens otherwise.
"""

import sympy as sp

from boundkit import Ledger
from boundkit.sparsity.derivations.writing import at

x, y, c = sp.symbols("x y c", real=True)
lam = sp.Symbol("lambda", positive=True)
positive = sp.Symbol("p", positive=True)
CONVEX = "f: vector(n) -> real, x, y: vector(n), f convex, f differentiable"


def on_side(expression, side):
    """`expression` for x of the given sign, where abs(x) is smooth."""
    return expression.subs(x, side * positive).subs(positive, side * x)


def slopes(penalty):
    """The one-sided derivatives at 0, from the left and from the right."""
    return [sp.diff(on_side(penalty, side), x).subs(x, 0) for side in (-1, 1)]


def stationary(objective):
    (point,) = sp.solve(sp.diff(objective, x), x)
    return point


def subgradients(ledger, penalty):
    left, right = slopes(penalty)
    here, there, at_zero = (at(penalty, x=point) for point in (x, y, 0))
    ledger.section("The subgradients of |x|")
    steps = [
        ledger.claim("subgradient-at-0", f"{there} >= {at_zero} + v*y for {left} <= v <= {right}"),
        ledger.claim(
            "no-other-at-0",
            f"{left} <= v <= {right}",
            [f"{at(penalty, x=point)} >= {at_zero} + v*({point})" for point in (1, -1)],
        ),
    ]
    ledger.theorem(
        "subdifferential", f"the subdifferential at 0 is the interval [{left}, {right}]", uses=steps
    )
    for name, side, sign in [("right", 1, ">"), ("left", -1, "<")]:
        slope = at(sp.diff(on_side(penalty, side), x))
        ledger.claim(f"gradient-{name}", f"{there} >= {here} + ({slope})*(y - x) for x {sign} 0")
    ledger.claim(
        "dual-norm",
        "norm(x, 1) >= inner(v, x) for v, x: vector(n), norm(v, oo) <= 1",
        note="In any dimension, the ℓ∞ ball is made of subgradients of the ℓ1 norm at 0.",
    )


def zero_condition(ledger, penalty):
    ledger.section("When zero is optimal")
    ledger.claim("tangent", f"f(y) >= f(x) + inner(grad(f, x), y - x) for {CONVEX}")
    objective, uses = f"f + lambda*{at(penalty)}", ["tangent", "subdifferential"]
    convex = "f >= f_0 + g*x, lambda > 0"
    ledger.claim("zero-is-optimal", f"{objective} >= f_0 for {convex}, abs(g) <= lambda", uses=uses)
    ledger.claim(
        "only-zero-is-optimal",
        f"{objective} > f_0 for {convex}, abs(g) < lambda, x != 0",
        uses=uses,
    )
    for name, norm, dual in [
        ("dual-norm-test", "norm({}, 1)", "norm({}, oo)"),
        ("any-norm-test", "some_norm({}, N)", "dual_norm({}, N)"),
    ]:
        ledger.claim(
            name,
            f"f(y) + lambda*{norm.format('y')} >= f(x) for {CONVEX}, N: point, x = 0, "
            f"{dual.format('grad(f, x)')} <= lambda",
        )
    rise = "g[i]*(y[i] - x[i]) + lambda*(abs(y[i]) - abs(x[i]))"
    steps = [
        "tangent",
        "zero-is-optimal",
        ledger.claim(
            "separability",
            "inner(g, y) + lambda*norm(y, 1) >= inner(g, x) + lambda*norm(x, 1) "
            f"for g, x, y: vector(n), n integer, n >= 1, all({rise} >= 0 for i in 1..n)",
            note="With g = ∇f(x): if each coordinate passes its own test, no y is better than x.",
        ),
    ]
    statement = (
        "for convex, differentiable f, if |∂ᵢf| ≤ λ at xᵢ = 0 and the other coordinates meet "
        "their own conditions, then x is optimal"
    )
    ledger.theorem("coordinate-test", statement, uses=steps)


def thresholding(ledger, penalty):
    loss = (x - c) ** 2 / 2
    lasso, ridge = loss + lam * penalty, loss + lam * x**2 / 2
    left, right = (stationary(on_side(lasso, side)) for side in (-1, 1))
    low, high = (at(sp.solve(point, c)[0]) for point in (left, right))
    ledger.section("Soft thresholding: ℓ1 against ℓ2")
    ledger.assume("lambda > 0")
    steps = [
        ledger.claim(name, f"{at(lasso)} > {at(lasso, x=point)} for {span}, x != {at(point)}")
        for name, point, span in [
            ("shrink-down", right, f"c > {high}"),
            ("shrink-up", left, f"c < {low}"),
            ("snap-to-zero", sp.S.Zero, f"{low} <= c <= {high}"),
        ]
    ]
    steps.append(ledger.claim("threshold", f"{at(right)} = c - lambda"))
    statement = "ℓ1 moves the minimiser of (x - c)²/2 towards 0 by λ, and to 0 when |c| ≤ λ"
    ledger.theorem("soft-thresholding", statement, uses=steps)
    shrunk = at(stationary(ridge))
    steps = [
        ledger.claim("ridge", f"{at(ridge)} > {at(ridge, x=stationary(ridge))} for x != {shrunk}"),
        ledger.claim("ridge-is-not-zero", f"{shrunk} != 0 for c != 0"),
    ]
    ledger.theorem("no-zeros-from-l2", "ℓ2 only scales it, so it is 0 only when c is", uses=steps)


def silent_assumptions(ledger, penalty):
    def beats_zero(loss, sign, weight, omega=penalty):
        """That no x does better than 0, given that the post's test passes at 0."""
        objective, slope = loss + weight * omega, sp.diff(on_side(loss, -1), x).subs(x, 0)
        test = f"abs({at(slope)}) <= {at(weight)}"
        return f"{at(objective)} {sign} {at(objective.subs(x, 0))} for {test}, x != 0"

    ledger.section("What the post assumes silently")
    ledger.erratum(
        "needs-convexity",
        beats_zero((x**2 - 1) ** 2, ">=", sp.S.Half),
        repairs=["zero-is-optimal"],
        note="The test at 0 passes for this double well, yet 0 is not optimal. f must be convex.",
    )
    ledger.erratum(
        "needs-uniqueness",
        beats_zero(sp.Max(0, x - 1) ** 2 - x, ">", sp.S.One),
        repairs=["only-zero-is-optimal"],
        note="The test makes 0 a minimiser, not the minimiser: here all of [0, 1] is optimal. "
        "For x* = 0 the test must be strict, or the minimiser unique.",
    )
    # With two copies of one feature, the test passes for x at the optimum (0, 1).
    twins = (x + y - 2) ** 2 / 2
    objective = twins + penalty + penalty.subs(x, y)
    test = f"abs({at(sp.diff(twins, x).subs({x: 0, y: 1}))}) <= 1"
    best = at(objective.subs({x: 0, y: 1}))
    ledger.claim("twins-optimum", f"{at(objective)} >= {best}")
    ledger.erratum(
        "coordinate-needs-uniqueness",
        f"{at(objective)} > {best} for {test}, x > 0, y > 0",
        uses=["twins-optimum"],
        repairs=["coordinate-test"],
        note="Nor need a coordinate that passes the test be 0 in every minimiser. These minimisers "
        "also show that a differentiable Ω does not make the solution unique.",
    )
    notch, h = sp.Abs(penalty - 1), sp.Symbol("h", real=True)
    ledger.erratum(
        "needs-upward-kink",
        beats_zero(x**2 / 2, ">=", sp.S.One, notch),
        repairs=["subgradient-at-0"],
        note="The post claims zeros for any separable Ω with a kink at 0, and ||x| - 1| is one. It "
        "takes Ω to be convex when it defines subgradients, and for such an Ω the claim is right.",
    )
    moved = (f"g*({step}) + K*h^2 + lambda*{at(notch, x=step)}" for step in (h, -h))
    ledger.claim(
        "downward-kink-gives-no-zero",
        f"min({', '.join(moved)}) < lambda*{at(notch, x=0)}",
        "0 < h <= 1, K*h < lambda, lambda > 0",
        note="For that Ω, and any f ≤ f(0) + g·x + K·x² near 0, a short step one way beats 0.",
    )
    coupled = 3 * sp.Abs(x - y) + (x + y - 4) ** 2 / 2 + penalty + penalty.subs(x, y)
    origin, diagonal = at(coupled.subs({x: 0, y: 0})), coupled.subs(y, x)
    ledger.claim("each-coordinate-stuck", f"{at(coupled.subs(y, 0))} >= {origin}")
    ledger.claim(
        "needs-smoothness",
        f"{at(diagonal, x=stationary(on_side(diagonal, 1)))} < {origin}",
        note="With a kink in f too, 0 can be best in each coordinate, but not in both at once.",
    )


def audit(penalty):
    ledger = Ledger("Why does L1 produce sparse solutions?")
    for part in (subgradients, zero_condition, thresholding, silent_assumptions):
        part(ledger, penalty)
    return ledger


ledger = audit(sp.Abs(x))
