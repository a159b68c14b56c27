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
        "u_1*x_1 + u_2*x_2 <= max(abs(u_1), abs(u_2))*(abs(x_1) + abs(x_2))",
        note="In the plane: the ℓ∞ ball is made of subgradients of the ℓ1 norm at 0.",
    )


def zero_condition(ledger, penalty):
    ledger.section("When zero is optimal")
    ledger.cite("tangent", "a convex, differentiable f lies above its tangent: f ≥ f_0 + g·x")
    objective, uses = f"f + lambda*{at(penalty)}", ["tangent", "subdifferential"]
    convex = "f >= f_0 + g*x, lambda > 0"
    ledger.claim("zero-is-optimal", f"{objective} >= f_0 for {convex}, abs(g) <= lambda", uses=uses)
    ledger.claim(
        "only-zero-is-optimal",
        f"{objective} > f_0 for {convex}, abs(g) < lambda, x != 0",
        uses=uses,
    )
    ledger.argue(
        "separability",
        "the ℓ1 norm is a sum, so the test applies to one coordinate once the others are optimal",
    )
    ledger.theorem(
        "coordinate-test",
        "for convex, differentiable f, |∂ᵢf| ≤ λ at xᵢ = 0 and the best x₋ᵢ makes xᵢ = 0 optimal",
        uses=["zero-is-optimal", "separability"],
    )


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
    def beats_zero(loss, sign, weight):
        """That no x does better than 0, given that the post's test passes at 0."""
        objective, slope = loss + weight * penalty, sp.diff(on_side(loss, -1), x).subs(x, 0)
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
    notch = 1 - penalty  # |(|x| - 1)| near 0: not differentiable there, but with the kink downwards
    ledger.erratum(
        "needs-upward-kink",
        f"{slopes(notch)[0]} <= {slopes(notch)[1]}",
        repairs=["subgradient-at-0"],
        note="Not every kink at 0 gives zeros: ||x| - 1| has no subgradient there. "
        "The slope must rise across the kink.",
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
