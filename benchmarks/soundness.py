"""Try at length to make the kernel accept something false. Exit status 1 if it does.

python benchmarks/soundness.py [--seed N] [--scale FACTOR] [--only WORD ...]
"""

import argparse
import time

from fuzzing import algebra, certificates, claims, integrals, rules, run, values

TRIALS = {
    "interval enclosures": (values.ranges, 70_000),
    "enclosures under conditions": (values.contexts, 20_000),
    "Taylor, mean-value and face bounds": (values.taylor_forms, 20_000),
    "centred forms of polynomials": (values.polynomials, 3_000),
    "worked-out sums and integrals": (values.quadratures, 200),
    "derivatives": (values.derivatives, 5_000),
    "normal forms": (values.normal_forms, 5_000),
    "random steps on false goals": (rules.steps, 3_000),
    "random steps on sums and products": (rules.binder_steps, 3_000),
    "strict comparisons of sums": (integrals.strict_sums, 1_000),
    "changes of variable": (integrals.changes_of_variable, 200),
    "integrands that jump": (integrals.stairs, 300),
    "exact computations": (integrals.computations, 10_000),
    "certificates of sharp inequalities, made strict": (algebra.transplants, 30_000),
    "cones around a solution": (algebra.cones, 30_000),
    "roots of polynomials": (algebra.lines, 10_000),
    "Taylor models": (algebra.models, 30_000),
    "damaged certificates": (certificates.certificates, 3_000),
    "proofs of a true neighbour": (claims.neighbours, 3_000),
    "untrue claims": (claims.claims, 20_000),
    "untrue claims, at length": (claims.patient_claims, 1_500),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="multiplies every count")
    parser.add_argument("--only", nargs="+", default=[""], help="words in the names of trials")
    options = parser.parse_args()
    for name, (trial, count) in TRIALS.items():
        if not any(word in name for word in options.only):
            continue
        start = time.process_time()
        made = run(trial, max(round(count * options.scale), 1), options.seed)
        seconds = time.process_time() - start
        print(f"{made:>8,} {name}: none wrong ({seconds:.0f} s of CPU)", flush=True)


if __name__ == "__main__":
    main()
