"""What is printed reads back with the same value, in the plain notation and in LaTeX."""

import random
from fractions import Fraction

import pytest

from boundkit.kernel.claims import RELATIONS, Chain, Claim
from boundkit.kernel.terms import BINDERS, MINUS_OO, OO, PI, UNARY, E, app, num, var
from boundkit.notation import parse, parse_term

NAMES = ["x", "y", "n", "d", "E", "I", "x1", "x_1", "eps", "gamma", "lambda", "Delta", "a_max"]
NUMBERS = [0, 1, 2, 10, 1000, Fraction(1, 2), Fraction(1, 3), Fraction(1, 10**7), 3 * 10**20, -2]
PRIME = 2**61 - 1


def random_term(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(
            [
                var(rng.choice(NAMES)),
                var(rng.choice(NAMES)),
                num(rng.choice(NUMBERS)),
                rng.choice([PI, E]),
            ]
        )
    kind, below = rng.random(), lambda: random_term(rng, depth - 1)
    if kind < 0.65:
        return app(rng.choice(["add", "sub", "mul", "mul", "div", "pow"]), below(), below())
    if kind < 0.72:
        return -below()
    if kind < 0.9:
        return app(rng.choice(UNARY), below())
    if kind < 0.95:
        return app(rng.choice(["min", "max", "binomial"]), below(), below())
    ends = rng.choice([below(), MINUS_OO]), rng.choice([below(), OO])
    return app(rng.choice(BINDERS), below() * var("k"), var("k"), *ends)


def fingerprint(term):
    """Its value modulo a prime, with every function but arithmetic taken as a random one."""
    args = [fingerprint(arg) for arg in term.args]
    if term.op == "num":
        return term.value.numerator * pow(term.value.denominator, -1, PRIME) % PRIME
    if term.op == "pow" and args[0] == 10 and min(args[1], PRIME - args[1]) < 100:
        return pow(10, args[1] if args[1] < 100 else args[1] - PRIME, PRIME)
    arithmetic = {
        "neg": lambda a: -a,
        "add": lambda a, b: a + b,
        "sub": lambda a, b: a - b,
        "mul": lambda a, b: a * b,
        "div": lambda a, b: a * pow(b, PRIME - 2, PRIME),
    }
    if term.op in arithmetic:
        return arithmetic[term.op](*args) % PRIME
    return random.Random(f"{term.op} {term.name} {args}").randrange(PRIME)


LATEX = {
    "add": r"\left({} + {}\right)",
    "sub": r"\bigl[{} - {}\bigr]",
    "neg": "(-{})",
    "mul": r"({} \cdot {})",
    "div": r"\frac{{{}}}{{{}}}",
    "pow": "({})^{{{}}}",
    "sqrt": r"\sqrt{{{}}}",
    "binomial": r"\binom{{{}}}{{{}}}",
    "floor": r"\lfloor {} \rfloor",
    "abs": r"\left| ({}) \right|",
    "factorial": "({})!",
    "min": r"\min\{{{}, {}\}}",
    "sum": r"(\sum_{{{1} = {2}}}^{{{3}}} {0})",
    "product": r"(\prod^{{{3}}}_{{{1} = {2}}} {0})",
    "integral": r"(\int_{{{2}}}^{{{3}}} {0} \,\mathrm{{d}}{1})",
    "pi": r"\pi",
    "oo": r"\infty",
}


def latex(term):
    parts = [latex(arg) for arg in term.args]
    if term.op in LATEX:
        return LATEX[term.op].format(*parts)
    if parts:
        return rf"\operatorname{{{term.op}}}({', '.join(parts)})"
    if term.op == "num":
        return str(term) if str(term).isdigit() else f"(1 \\cdot {term} + 0)"
    return rf"\mathit{{{term}}}"


def meaning(claim):
    chains = (claim.relation, *claim.conditions)
    return [([*map(fingerprint, c.terms)], c.relations) for c in chains], claim.integers


def random_claim(rng):
    def chain(depth):
        return Chain((random_term(rng, depth), random_term(rng, depth)), (rng.choice(RELATIONS),))

    conditions = tuple(chain(1) for _ in range(rng.randrange(3)))
    return Claim(chain(4), conditions, tuple(rng.sample(NAMES, rng.randrange(2))))


@pytest.mark.parametrize("seed", range(5))
def test_plain_notation_reads_back(seed):
    rng = random.Random(seed)
    for claim in (random_claim(rng) for _ in range(100)):
        read = parse(str(claim))
        assert meaning(read) == meaning(claim), claim
        assert parse(str(read)) == parse(str(parse(str(read))))


@pytest.mark.parametrize("seed", range(5))
def test_latex_reads_back(seed):
    rng = random.Random(seed)
    for term in (random_term(rng, 3) for _ in range(150)):
        assert fingerprint(parse_term(f"${latex(term)}$")) == fingerprint(term), latex(term)


def test_fingerprint_tells_groupings_apart():
    texts = ["a - (b - c)", "a - b - c", "a/b*c", "a/(b*c)", "(a^b)^c", "a^b^c", "(-a)^2", "-a^2"]
    assert len({fingerprint(parse_term(text)) for text in texts}) == len(texts)
