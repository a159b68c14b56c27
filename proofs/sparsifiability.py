"""An audit of "Low ℓ1-Norm and Guarantees on Sparsifiability" (Shalev-Shwartz and Srebro, 2008).

The steps are in the four files beside this one. In each claim, what stands in {braces} was derived
by SymPy from the paper's premises, and what is written out is what the paper prints or what we
assert. B is ‖w‖₁. docs/audit.md tells what the audit finds.
"""

import sparsifiability_groups
import sparsifiability_khintchine
import sparsifiability_lower
import sparsifiability_upper
import sympy as sp

from boundkit import Ledger
from boundkit.notation import parse_term
from boundkit.notation.bridge import to_sympy
from boundkit.sharp import slack
from boundkit.sparsity import derivations as derive
from boundkit.sparsity.derivations import Premises, coefficient
from boundkit.sparsity.derivations.premises import delta, n
from boundkit.sparsity.derivations.writing import above, below

HALF, ONE_PERCENT = sp.Rational(1, 2), sp.Rational(1, 100)
PARTS = (
    *sparsifiability_upper.PARTS,
    *sparsifiability_khintchine.PARTS,
    *sparsifiability_lower.PARTS,
    *sparsifiability_groups.PARTS,
)


def constants(ledger, premises):
    """Each printed constant, how far its own step lets it move, and the best that is known."""
    upper, lower, groups = (f(premises) for f in (derive.theorem1, derive.theorem2, derive.groups))
    sharp = upper.sharp
    claims = {step.name: step.claim for step in ledger.steps}
    for title, name, printed, known in [
        ("Lemma 5", "four", "4", derive.lemma5(premises).sharp),
        ("Lemma 3, times √2", "eq-5", "4", upper.lemma3_sharp / upper.scale),
        ("Theorem 1's offset", "five", "5", (sharp / upper.unit).subs(delta, 1)),
        ("existence", "existence", "7.1", coefficient(sharp, 1)),
        ("two attempts", "retry", "8.3", coefficient(sharp, HALF)),
        ("99% confidence", "nine", "9", coefficient(sharp, ONE_PERCENT)),
        ("Lemma 4's base", "sigma", "0.2", premises.khintchine_base),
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
    for part in PARTS:
        part(ledger, premises)
    header = ["constant", "step", "printed", "its step allows", "best known"]
    ledger.table("The paper's constants", header, lambda: list(constants(ledger, premises)))
    return ledger


ledger = audit(Premises())
