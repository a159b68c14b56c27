"""Measure best constants: python benchmarks/constants.py CORPUS.jsonl

A row has a "claim" with an unknown C, its "side" (least, greatest or none) and its sharp "value".
One is found if the proved and the refuted value bracket the sharp one within the tolerance, and
wrong if either lies on the wrong side of it. benchmarks/constants.jsonl is such a corpus; its
values are model-labelled, from closed forms and mpmath.
"""

import statistics
from fractions import Fraction

from score import rows_and_timeout

import boundkit
from boundkit.notation import parse_term
from boundkit.notation.bridge import to_sympy


def number(text):
    return Fraction(str(to_sympy(parse_term(text)).n(40)))


def grade(row, found):
    if row["side"] == "none":
        return "wrong" if found.holds_at else "found" if found.fails_at else "missed"
    if found.side not in (row["side"], None) or found.status == "none":
        return "wrong" if found.sharp or found.status == "none" else "missed"
    sharp, sign = Fraction(row["value"]), 1 if row["side"] == "least" else -1
    margins = [
        side * sign * (number(value) - sharp)
        for side, value in ((1, found.holds_at), (-1, found.fails_at))
        if value is not None
    ]
    if min(margins, default=0) < -abs(sharp) / 10**18:
        return "wrong"
    return "found" if found.status == "found" else "missed"


def main():
    rows, timeout = rows_and_timeout(__doc__)
    grades, answers = [], []
    for row in rows:
        answers.append(found := boundkit.best(row["claim"], "C", timeout=timeout))
        grades.append(grade(row, found))
        state = "sharp" if found.sharp else found.status
        print(f"{grades[-1]:6} {found.seconds:5.1f} s  {row['id']:24} {state:8} {found.holds_at}")
    print(
        f"found {grades.count('found')} of {len(grades)}, {grades.count('wrong')} wrong; "
        f"{sum(a.sharp for a in answers)} sharp, {sum(bool(a.exact) for a in answers)} exact; "
        f"median {statistics.median(a.seconds for a in answers):.2f} s"
    )
    return int("wrong" in grades)


if __name__ == "__main__":
    raise SystemExit(main())
