"""The words that describe things, each with what it says. The patterns are those of `parsing`.

A meaning has parts, with "; " between them. Each part is one of these:

- A formula. In it S is what is described, T another such thing, A and B the values among the words,
  and z and w any points.
- A name: a key of the table in `special_words`, or else a quality that `meaning/` knows.
- `tacit`. The words say more than the notation can, so they may be supposed, and not claimed.
- "!" and the cause for which the words are refused.

Where the sense turns on the thing, the meaning is a table from tags to senses. The first row holds
whose tags the thing has; `things` lists the tags.
"""

from __future__ import annotations

from collections.abc import Mapping

from boundkit.notation.prose.phrases import words

Meaning = str | Mapping[str, str]

# The rows that other modules name.
CONSTANT = "constant/s | parameter/s"
FIXED = "fixed | deterministic | nonrandom"
GIVEN = "given | known | unknown"
SEQUENCE = "[ USE ] sequence/s"
FUNCTION = "[ USE ] ( function/s | map/s | mapping/s ) | objective | regulariser/s"
RANDOM = "random"
ONE_LAW = "from ( a | some | the same | a common ) distribution"
LENGTH = "length/s"
PROBABILITY = "probability | probabilities"
GRADIENT_AT = "gradient at <value>"
IN_REGION = "( in | within | inside | from ) <region>"
IN_THE_DOMAIN = "in ( the domain of TERM | its domain | the domain )"
UNIT = "unit [ norm | length ]"
BOUNDED_BY = "bounded by <value>"
BETWEEN = "[ bounded ] between <value> and <value>"
STRICTLY_BETWEEN = "strictly between <value> and <value>"
UPPER_BOUND = "an upper bound ( on | for | of ) <value>"
LOWER_BOUND = "a lower bound ( on | for | of ) <value>"
SUBGAUSSIAN = "<value> - subgaussian"
EXPECTATION = "expectation/s | expected value/s"
VARIANCE = "variance/s"
DEVIATION = "standard deviation/s"
SUM = "sum | total"
AVERAGE = "average | ( arithmetic | sample | empirical ) ( mean | average ) | midpoint"

_WITH_CONSTANT = (
    "( with | of ) [ a | the ] [ lipschitz | smoothness | strong convexity ] "
    "( parameter | constant | modulus | factor | coefficient ) <value>"
)
_OVER = "[ ( over | on | in ) <region> ]"
_NO_LAW = "!a distribution is not in the notation; state the moments or the bounds that are used"
_IN_WHICH_RANGE = "!say in which range this number lies"
_BY_WHAT = "!say by what this is bounded"
_WHETHER_WHOLE = "!say whether this is an integer"
_SOMEWHERE = dict.fromkeys(
    ("function", "sequence", "random"), "!this may mean somewhere or everywhere"
)
_INTERVAL = r"set; S \subseteq \mathbb{R}; convex_combinations"
_SAME_SIGN = r"S \cdot T > 0; tacit"  # a claim may mean to include 0
_PARITY = {"formula": "!say whether this is a function or an integer"}
_EVEN_PART = r"2 \lfloor \frac{S}{2} \rfloor"
_BERNOULLI = r"random; S \in \{0, 1\}; \mathbb{E}[S] = A"
_MOMENT_BOUND = r"random; \mathbb{E}[\exp(z \cdot S)] \le \exp(\frac{(z)^2 \cdot %s}{2})"
_CENTRING = "!authors differ on whether a sub-Gaussian variable is centred; say that its mean is 0"


def _sign(sign: str, entries: str = "") -> Meaning:
    of_vectors = entries or "!say this of its entries"
    return {
        "matrix": "!say this of its entries or of its eigenvalues",
        "vector": of_vectors,
        "": sign,
    }


# The noun, with / before the end of its plural.
NOUNS: dict[str, Meaning] = {
    "[ real ] ( number/s | scalar/s ) | real/s | coefficient/s | quantity | quantities": "real",
    "weight/s": {
        **dict.fromkeys(("floored", "positive", "nonnegative", "real"), "real"),
        "normalised": "!say whether these may be negative",
        "": "real",
    },
    "loss/es | reward/s | observation/s": {"function": "function", "": "real"},
    "integer/s": "integer",
    "natural number/s": r"S \in \mathbb{N}",
    CONSTANT: "constant",
    "step size/s | stepsize/s | step length/s | learning rate/s": {"floored": "tacit", "": "S > 0"},
    "radius | threshold/s | tolerance | margin | accuracy | temperature | exponent/s | angle/s"
    " | precision | level | rate | ( exploration | decay ) rate | condition number"
    " | ( regularisation | momentum | smoothing | accuracy | tuning | penalty | scale )"
    " ( parameter/s | strength | coefficient/s | weight )": {
        "floored": "tacit",
        "": _IN_WHICH_RANGE,
    },
    "discount factor | confidence [ level | parameter ] | failure probability": {
        "floored capped": "tacit",
        "": _IN_WHICH_RANGE,
    },
    "( sample | batch ) size | dimension"
    " | number of ( samples | rounds | steps | iterations | arms | terms | trials | observations"
    " | experts | classes )": {"floored": "integer", "": r"integer; S \ge 1"},
    "[ time ] horizon": {
        "positive": _WHETHER_WHOLE,
        "floored": "integer",
        "": r"integer; S \ge 1",
    },
    PROBABILITY: {"normalised": r"S \ge 0", "": r"S \ge 0; S \le 1"},
    "convex ( weights | combination ( weights | coefficients ) )": "distribution",
    "conjugate exponents | hölder conjugates": {
        "pair": r"S > 1; \frac{1}{S} + \frac{1}{T} = 1",
        "": "!this is read only of two exponents",
    },
    "( side lengths | sides | lengths of the sides ) of a triangle": "triangle",
    "( point/s | element/s | member/s ) of <region>": "in",
    "[ USE ] ( point/s | element/s | iterate | comparator/s | input/s | estimate/s | prediction/s"
    " | example/s | instance/s | context/s | term/s | factor/s | bound/s | gap/s | query | label/s"
    " | score/s | outcome/s | action/s | state/s )": "",
    "round/s | iteration/s | arm/s | epoch/s | index | indices": "integer",
    "[ time ] step/s": {"counter": "integer", "": _WHETHER_WHOLE},
    "[ USE ] vector/s | iterates | direction/s": "vector",
    "probability vector/s | probability ( distribution/s | mass function/s ) | pmf/s": (
        "distribution"
    ),
    "( [ probability ] distribution/s | probability vector/s ) ( on | over ) <outcomes>": (
        r"S \in \mathbb{R}^{A}; distribution"
    ),
    "( covariance | gram ) ( matrix | matrices )": "semidefinite",
    "[ USE ] ( matrix | matrices )": "matrix",
    "orthogonal projection ( matrix | matrices ) | orthogonal projector/s": (
        "matrix; symmetric; idempotent"
    ),
    FUNCTION: "function",
    "( function/s | map/s | mapping/s ) from <term> ( to | into ) ( <term> | <the_reals> )": (
        r"function; S : A \to B"
    ),
    "monotone operator/s": r"function; \langle S(z) - S(w), z - w \rangle \ge 0",
    "[ cumulative ] distribution function/s | cdf/s": (
        r"function; increasing; S \ge 0; S \le 1; tacit"
    ),
    "<value> - contraction/s [ mapping ]": "function; lipschitz; A < 1",
    f"contraction/s [ mapping ] {_WITH_CONSTANT}": "function; lipschitz; A < 1",
    "contraction/s [ mapping ]": {
        "lipschitz": "function",
        "": "!give the factor of the contraction",
    },
    SEQUENCE: "sequence",
    "random ( variable/s | quantity | quantities ) | r.v. | r.v.s | estimator/s | noise": "random",
    "variable/s": "",
    "random sign/s": "random; rademacher",
    "stochastic gradient/s": "random; vector",
    "[ good | bad ] event/s": "event",
    "sigma ( algebra/s | field/s ) | [ sub [ - ] ] SIGMA - ( algebra/s | field/s )": "information",
    "[ index ] set/s": "set",
    "interval/s": _INTERVAL,
    "( open | closed ) interval/s": f"{_INTERVAL}; tacit",
    "subset/s of <value>": r"set; S \subseteq A",
    "[ real ] ( hilbert | inner product | euclidean ) space": "space",
    "norm [ on TERM ]": "norm",
}

ADJECTIVES: dict[str, Meaning] = {
    GIVEN: "",
    "arbitrary | generic | general | true | underlying | initial"
    " | starting | current | previous | next | new | further | corresponding": "",
    "real [ valued ] | scalar [ valued ]": "real",
    "integer valued": "integer",
    "[ strictly ] positive": _sign("S > 0", "positive_entries"),
    "nonnegative": _sign(r"S \ge 0", "nonnegative_entries"),
    "[ strictly ] negative": _sign("S < 0"),
    "nonpositive": _sign(r"S \le 0"),
    "nonzero": {**_SOMEWHERE, "": r"S \ne 0"},
    "[ pairwise | mutually ] distinct": {**_SOMEWHERE, "": r"S \ne T"},
    "equal": "S = T",
    "even": {"function": "S(z) = S(-z)", **_PARITY, "": rf"integer; S = {_EVEN_PART}"},
    "odd": {"function": "S(z) = -S(-z)", **_PARITY, "": rf"integer; S \ne {_EVEN_PART}"},
    FIXED: "constant; tacit",
    "constant": {"function": "S(z) - S(w) = 0", "sequence": "S = T", "": "constant; tacit"},
    "finite": {"set": "finite", "listed": "tacit", "sequence": "!list its terms", "": "tacit"},
    "bounded": {"random": "tacit", "": "bounded"},
    "bounded [ from ] below | lower bounded": {"function": "has_floor", "": _BY_WHAT},
    "bounded [ from ] above | upper bounded": {"function": "has_ceiling", "": _BY_WHAT},
    # Vectors and matrices.
    UNIT: {"matrix": "!say in which norm, or write I", "": "vector; unit"},
    "<value> - dimensional": r"S \in \mathbb{R}^{A}",
    "<shape> | <term> - by [ - ] <term>": "shape",
    "square": {"matrix": "tacit", "": "!only a matrix is read as square"},
    "( mutually | pairwise ) ( orthogonal | perpendicular ) [ to each other | to one another ]"
    " | ( orthogonal | perpendicular ) to ( each other | one another )": {
        **dict.fromkeys(
            ("matrix", "random"), "!write out what it means for these to be orthogonal"
        ),
        "": "vector; perpendicular",
    },
    "orthogonal | perpendicular": {
        "matrix": "orthogonal",
        "random": "!write out what it means for random variables to be orthogonal",
        "several": "vector; perpendicular",
        "vector": "!say to what this is orthogonal",
        "": "matrix; orthogonal",
    },
    "orthonormal": {
        "matrix": "!say this of its columns or of its rows",
        "": "vector; unit; perpendicular",
    },
    "symmetric": {
        "matrix": "symmetric",
        "random": "!a symmetric law is not in the notation",
        "": "symmetric",
    },
    "skew symmetric | antisymmetric | anti symmetric": "skew",
    "positive ( semidefinite | semi definite ) | psd | p.s.d. | nonnegative definite": (
        "semidefinite"
    ),
    "positive definite | spd": "definite",
    "negative ( semidefinite | semi definite )": r"symmetric; S \preceq 0",
    "negative definite": r"symmetric; S \prec 0",
    "invertible | nonsingular": "invertible",
    "idempotent": "idempotent",
    "commuting": "S T = T S",
    # Sets.
    "closed | compact": {
        "convex function": "tacit",
        "convex": "set; tacit",
        "": "!a closed set is read only if it is convex",
    },
    "proper | lower ( semicontinuous | semi continuous )": {
        "convex": "tacit",
        "": "!this is read only of a convex function",
    },
    "nonempty": {"convex": "set; tacit", "finite": r"|S| \ge 1", "": "set; nonempty"},
    # Functions and sequences.
    "convex": {
        "closed function": "convex",
        "closed": "closed_convex",
        "set": "convex_combinations",
        "sequence": "!write out what it means for a sequence to be convex",
        "": "convex",
    },
    "concave": {"sequence": "!write out what it means for a sequence to be concave", "": "concave"},
    "strictly convex": "convex; strictly_convex",
    "strictly concave": "concave; strictly_concave",
    "affine": "convex; concave",
    "[ monotone | monotonically ] ( increasing | nondecreasing )": "increasing",
    "[ monotone | monotonically ] ( decreasing | nonincreasing )": "decreasing",
    "strictly [ monotone | monotonically ] increasing": "increasing; strictly_increasing",
    "strictly [ monotone | monotonically ] decreasing": "decreasing; strictly_decreasing",
    "differentiable": "differentiable",
    "( continuously | twice [ continuously ] | infinitely ) differentiable | smooth | SMOOTHNESS": (
        "differentiable; tacit"
    ),
    "continuous": {
        "random": "!a continuous law is not in the notation",
        "": "function; continuous",
    },
    "measurable": "tacit",
    "well defined": "defined",
    "lipschitz [ continuous ]": "function; some_lipschitz; tacit",
    "strongly convex": "convex; strictly_convex; some_strongly_convex; tacit",
    f"<parameter> [ - ] [ lipschitz ] smooth | smooth {_WITH_CONSTANT}": "smooth",
    f"<parameter> [ - ] lipschitz [ continuous ]"
    f" | lipschitz [ continuous ] [ function ] {_WITH_CONSTANT}": "lipschitz",
    f"<parameter> [ - ] strongly convex | strongly convex [ function ] {_WITH_CONSTANT}": (
        "strongly_convex"
    ),
    "nonexpansive": "nonexpansive",
    "subadditive": r"function; S(z + w) \le S(z) + S(w)",
    "superadditive": r"function; S(z + w) \ge S(z) + S(w)",
    # Chance.
    RANDOM: "random",
    "[ square | riemann | lebesgue | absolutely ] integrable": {
        "function": "tacit",
        "": "random; tacit",
    },
    "[ mutually | jointly ] independent [ of each other | of one another ]": "independent",
    "pairwise independent": "random; pairwise",
    "[ pairwise ] uncorrelated": "random; uncorrelated",
    "positively correlated": r"random; \operatorname{Cov}(S, T) > 0",
    "negatively correlated": r"random; \operatorname{Cov}(S, T) < 0",
    "i.i.d. | iid | independent [ , | and ] identically distributed": "iid",
    "unit variance": r"random; \operatorname{Var}(S) = 1",
    "jointly distributed": "random; tacit",
    "identically distributed": "random; identical",
    "centred | zero mean | mean zero": r"random; centred; \mathbb{E}[S] = 0",
    "[ pairwise | mutually ] disjoint | mutually exclusive": {
        "set": "!disjoint sets are not in the notation",
        "": "event; disjoint",
    },
    "rademacher": "random; rademacher",
    "bernoulli": r"random; S \in \{0, 1\}",
    "bernoulli '(' <value> ')'": _BERNOULLI,
    "<value> - valued": "in",
    "<value> - measurable": "random; determined",
    SUBGAUSSIAN: {"centred": _MOMENT_BOUND % "(A)^2", "": _CENTRING},
    "[ standard ] ( normal | gaussian ) | poisson | binomial | exponential": _NO_LAW,
}

# They follow the noun, or "is".
PHRASES: dict[str, Meaning] = {
    IN_REGION: "in",
    "( in | of ) [ a | an | the [ same ] | some ] [ real ] ( hilbert | inner product | euclidean )"
    " space": "vector",
    BETWEEN: r"S \in [A, B]",
    STRICTLY_BETWEEN: r"S \in (A, B)",
    "bounded in <region>": "in",
    "outside [ of ] <region>": r"S \notin A",
    IN_THE_DOMAIN: "tacit",
    "with respect to the ( euclidean | L2 [ - ] ) norm": "tacit",
    "( no more likely than | at most as likely as ) <value>": r"\mathbb{P}(S) \le \mathbb{P}(A)",
    "within [ distance ] <value> of <value>": {
        "vector": r"\|S - (B)\| \le A",
        "": r"|S - (B)| \le A",
    },
    UPPER_BOUND: r"A \le S",
    LOWER_BOUND: r"A \ge S",
    f"minimised {_OVER} at <place>": "attains_minimiser",
    f"maximised {_OVER} at <place>": "attains_maximiser",
    BOUNDED_BY: {
        "vector": "!say in which norm it is bounded",
        **dict.fromkeys(("function", "random", "sequence", "listed"), r"|S| \le A"),
        "letter": "!say whether this is from above, or in absolute value",
        "": r"S \le A",
    },
    "of the same sign": _SAME_SIGN,
    "of opposite signs": r"S \cdot T < 0",
    "of ( the same | equal | compatible | appropriate | conformable )"
    " ( size/s | dimension/s | order | shape )": "tacit",
    "of ( the same | equal ) length": {
        "sequence": "tacit",
        "": "!say whether their norms are equal",
    },
    "defined !( by | as | on | over )": "defined",
    "in a [ real ] normed [ vector ] space": "vector; normed",
    "of class SMOOTHNESS": "differentiable; tacit",
    "of ( a | one | a single ) [ real ] variable": "tacit",
    "of ( size | dimension/s | shape ) ( <shape> | <term> - by [ - ] <term> )": "shape",
    "of ( order | size ) <term>": {
        "square": r"S \in \mathbb{R}^{A \times A}",
        "": "!give both sizes",
    },
    "in the [ closed ] [ euclidean ] unit [ euclidean ] ball": r"vector; \|S\| \le 1",
    "in a ball of radius <value> ( centred at | around | about ) the origin": (
        r"vector; \|S\| \le A"
    ),
    "in the [ closed ] [ euclidean ] ball of radius <value>"
    " [ ( centred at | around | about ) the origin ]": r"vector; \|S\| \le A",
    "in the [ closed ] [ euclidean ] ball of radius <value> ( centred at | around | about )"
    " <value>": r"vector; \|S - (B)\| \le A",
    "on the [ euclidean ] unit sphere": r"vector; \|S\| = 1",
    "in the [ probability | unit | standard ] simplex": "distribution",
    "at distance at most <value> from each other": r"\|S - T\| \le A",
    "( orthogonal | perpendicular ) to <value>": r"vector; \langle S, A \rangle = 0",
    "independent of <value>": {
        "constant": "!write out on what it does not depend",
        "": "independent_of",
    },
    "measurable with respect to <value>": "random; determined",
    "( uniform | uniformly distributed ) ( on | over | in ) SIGNS": "random; rademacher",
    "[ all ] [ defined ] ( on | in ) ( the same | a common | a | one | some | the ) probability"
    " space [ TERM ]": "tacit",
    ONE_LAW: {"several": "random; identical", "": "random"},
    "supported ( in | on ) <region>": {"random": "in", "": "!say where this is not 0"},
    "( contained | included ) in <value>": r"S \subseteq A",
    "divisible by <value>": r"S = A \cdot \lfloor \frac{S}{A} \rfloor",
}

# The verb, with / before the end of its singular; and its participle.
VERBS: dict[tuple[str, str, str], Meaning] = {
    (
        "lie/s | take/s [ its | their ] values",
        "lying | taking values",
        "( in | on ) <region>",
    ): "in",
    ("belong/s", "belonging", "to <region>"): "in",
    ("sum/s [ up ] | add/s up", "summing [ up ] | adding up", "to ONE"): "normalised",
    ("vanish/es", "vanishing", "at <value>"): "function; S(A) = 0",
    ("commute/s", "commuting", "with <value>"): "S A = A S",
    ("commute", "commute", "[ with each other ]"): "S T = T S",
    ("minimise/s", "minimising", f"<value> {_OVER}"): "minimiser",
    ("maximise/s", "maximising", f"<value> {_OVER}"): "maximiser",
    (
        "attain/s | achieve/s",
        "attaining | achieving",
        f"its [ global ] minimum {_OVER} at <place>",
    ): "attains_minimiser",
    (
        "attain/s | achieve/s",
        "attaining | achieving",
        f"its [ global ] maximum {_OVER} at <place>",
    ): "attains_maximiser",
    ("tend/s | converge/s | diverge/s | go/es", "tending | converging", "to <value>"): "tends",
    ("approach/es", "approaching", "<value>"): "tends",
    ("imply | implies", "implying", "<term>"): r"S \subseteq A",
    (
        "attain/s | achieve/s",
        "attaining",
        "its minimum [ value ] <value> at <place>",
    ): "least_value",
    ("take/s", "taking", "[ only ] [ the ] values <value> ( and | or ) <value> [ only ]"): (
        r"S \in \{A, B\}"
    ),
    ("map/s", "mapping", "<term> ( to | into ) ( <term> | <the_reals> )"): r"function; S : A \to B",
    ("exist/s | make/s sense", "existing", ""): "defined",
    ("occur/s | hold/s | happen/s", "occurring", "[ simultaneously | together ]"): "occurs",
    ("vanish/es", "vanishing", "&( TENDING )"): "vanishes",
    ("contain/s", "containing", "<value>"): "contains",
    ("attain/s | achieve/s", "attaining", "its ( minimum | maximum )"): "!say at which point",
}

# They follow "has" or "with".
FEATURES: dict[str, Meaning] = {
    "orthonormal columns": r"matrix; (S)^\top S = I",
    "orthonormal rows": r"matrix; S (S)^\top = I",
    "full column rank | linearly independent columns": "matrix; full_column_rank",
    "independent ( entries | coordinates | components )": "independent_entries",
    "( finite | bounded ) ( first | second | third | fourth ) moment/s"
    " | finite ( mean/s | expectation/s | variance/s )": "random; tacit",
    "the same ( distribution | law )": "random; identical",
    "the same sign": _SAME_SIGN,
    "opposite signs": r"S \cdot T < 0",
    "values in <region>": "in",
    "[ a | its ] [ global ] minimum [ ( over | on | in ) <region> ] at <place>": (
        "attains_minimiser"
    ),
    "[ a | its ] [ global ] maximum [ ( over | on | in ) <region> ] at <place>": (
        "attains_maximiser"
    ),
    "[ the ] dual norm DUAL": "tacit",
    "full support": "positive_entries",
    "diameter ( at most | bounded by ) <value>": "diameter",
    "diameter <value>": "diameter; tacit",
    "( parameter | success probability | constant | modulus ) <value>": {
        "bernoulli": r"\mathbb{E}[S] = A",
        "some_lipschitz some_strongly_convex": "!say of which property this is the constant",
        "some_lipschitz": "lipschitz",
        "some_strongly_convex": "strongly_convex",
        "": "!say what this parameter is",
    },
    "lipschitz constant <value>": "lipschitz",
    "smoothness ( constant | parameter ) <value>": "smooth",
    "strong convexity ( constant | parameter | modulus ) <value>": "strongly_convex",
    "contraction ( factor | constant | modulus ) <value>": "lipschitz; A < 1",
    f"[ a ] lipschitz [ continuous ] gradient/s {_WITH_CONSTANT}": "smooth",
    "variance proxy <value>": {"centred": _MOMENT_BOUND % "(A)", "": _CENTRING},
}

# "S is a minimiser of A", "S is its minimiser", "A has a minimiser S"; and what may follow.
ROLES: dict[tuple[str, str], Meaning] = {
    ("[ global ] ( minimiser/s | minimum point | point of minimum )", _OVER): "minimiser",
    ("[ global ] ( maximiser/s | maximum point | point of maximum )", _OVER): "maximiser",
    ("( unique | '(' unique ')' ) [ global ] minimiser", _OVER): "unique_minimiser",
    ("lipschitz constant", ""): "lipschitz_constant",
    ("smoothness ( constant | parameter )", ""): "smoothness_constant",
    ("convex combination", "[ and <value> ]"): "convex_combination",
    ("fixed point", ""): "A(S) = S",
    ("( stationary | critical ) point", ""): "stationary",
    ("( root | zero )", ""): "A(S) = 0",
    ("subgradient/s", "at <values>"): r"S \in \partial A(B)",
    ("unbiased [ stochastic ] ( estimator/s | estimate/s )", ""): r"random; \mathbb{E}[S] = A",
    ("( estimator | estimate )", ""): "random; estimates",
    ("( independent | i.i.d. | iid ) copy", ""): "copy",
    (
        "eigenvalue",
        "[ with [ a | the ] [ corresponding | associated ] <eigenvector> ]",
    ): "eigenvalue",
    (
        "eigenvector",
        "( with | for | ( corresponding | associated ) ( to | with ) ) [ the ] [ corresponding ]"
        " eigenvalue <value>",
    ): r"vector; S \ne 0; A S = B S",
}

MEANINGS: dict[str, Meaning] = {
    **NOUNS,
    **ADJECTIVES,
    **PHRASES,
    **FEATURES,
    **{f"{verb} {rest}": meaning for (verb, _, rest), meaning in VERBS.items()},
    **{role: meaning for (role, _), meaning in ROLES.items()},
}

# A term made from each thing, and the sort that the thing then has.
ATTRIBUTES: dict[str, tuple[str, str]] = {
    "absolute value/s | magnitude/s | modulus": ("|S|", ""),
    "square/s": ("(S)^2", ""),
    "cube/s": ("(S)^3", ""),
    "square root/s": (r"\sqrt{S}", ""),
    "positive part": (r"\max(S, 0)", ""),
    "reciprocal/s": (r"\frac{1}{S}", ""),
    "[ natural ] logarithm/s": (r"\ln(S)", ""),
    "norm/s": (r"\|S\|", ""),
    **dict.fromkeys(("euclidean ( norm/s | length/s )", LENGTH), (r"\|S\|", "vector")),
    "squared [ euclidean ] norm/s": (r"\|S\|^2", ""),
    "<ell> [ - ] norm/s": (r"\|S\|_{A}", "vector"),
    "( sup | supremum | maximum | infinity ) norm/s": (r"\|S\|_{\infty}", "vector"),
    "frobenius norm/s": (r"\|S\|_F", "matrix"),
    "( operator | spectral ) norm/s | largest singular value": (r"\|S\|", "matrix"),
    "trace/s": (r"\operatorname{tr}(S)", "matrix"),
    "determinant/s": (r"\det(S)", "matrix"),
    "transpose": (r"(S)^\top", "matrix"),
    "inverse": ("(S)^{-1}", "matrix"),
    "( largest | maximum | maximal | top ) eigenvalue": (r"\lambda_{\max}(S)", "matrix"),
    "( smallest | least | minimum | minimal ) eigenvalue": (r"\lambda_{\min}(S)", "matrix"),
    EXPECTATION: (r"\mathbb{E}[S]", "random"),
    VARIANCE: (r"\operatorname{Var}(S)", "random"),
    DEVIATION: (r"\sqrt{\operatorname{Var}(S)}", "random"),
    "second moment/s": (r"\mathbb{E}[(S)^2]", "random"),
    "fourth moment/s": (r"\mathbb{E}[(S)^4]", "random"),
    PROBABILITY: (r"\mathbb{P}(S)", "event"),
    "complement": ("(S)^c", "event"),
    "indicator [ function ]": (r"\mathbb{1}_{S}", "event"),
    "cardinality": ("|S|", "set"),
    GRADIENT_AT: (r"\nabla S(A)", "differentiable"),
    "value at <value>": ("S(A)", "function"),
}
# The words of each attribute whose term turns on the thing. `attributes` makes that term.
OPEN_ATTRIBUTES = {
    "mean": "mean/s",
    "entries": "entries | coordinates | components",
    "eigenvalues": "eigenvalues | spectrum",
    "values": "values | terms",
    "gradient": "gradient/s",
    "derivative": "[ first ] derivative/s",
    "second derivative": "second derivative/s",
    "max": "maximum [ value ] | maximal value | largest [ value ] | larger",
    "min": "minimum [ value ] | minimal value | smallest [ value ] | smaller",
    "sup": "supremum",
    "inf": "infimum",
}
# A term made from a list of N things: with S for its member at i, and with S and T for just two.
COLLECTIVES: dict[str, tuple[str, str]] = {
    SUM: (r"\sum_{i=1}^{N} S", "S + T"),
    "sum of [ the ] squares": (r"\sum_{i=1}^{N} (S)^2", "(S)^2 + (T)^2"),
    "product": (r"\prod_{i=1}^{N} S", "(S) (T)"),
    AVERAGE: (
        r"\frac{1}{N} \sum_{i=1}^{N} S",
        r"\frac{S + T}{2}",
    ),
    "geometric mean": (r"(\prod_{i=1}^{N} S)^{\frac{1}{N}}", r"\sqrt{(S) (T)}"),
    "harmonic mean": (
        r"\frac{N}{\sum_{i=1}^{N} \frac{1}{S}}",
        r"\frac{2}{\frac{1}{S} + \frac{1}{T}}",
    ),
    "ratio | quotient": ("", r"\frac{S}{T}"),
    "( inner | dot | scalar ) product": ("", r"\langle S, T \rangle"),
    "covariance": ("", r"\operatorname{Cov}(S, T)"),
    "union": (r"\bigcup_{i=1}^{N} S", r"S \cup T"),
    "intersection": (r"\bigcap_{i=1}^{N} S", r"S \cap T"),
}

COMPARISONS = {
    "<=": "at most | ( no | not ) ( more | larger | greater | bigger ) than | not exceeding"
    " | ( less | smaller ) than or equal to | ( upper bounded | bounded [ from ] above ) by",
    ">=": "at least | ( no | not ) ( less | smaller ) than | ( greater | larger ) than or equal to"
    " | ( lower bounded | bounded [ from ] below ) by",
    "<": "[ strictly ] ( ( less | smaller ) than | below )",
    ">": "[ strictly ] ( ( greater | larger | bigger | more ) than | above ) | exceeding",
    "=": "[ exactly ] equal to | exactly | given by | defined ( as | by )",
    "!=": "( different | distinct ) from | not equal to | other than",
}

# A sign that these words give its usual meaning, which it has anyway.
USUAL = {
    "identity [ matrix ]": ("I", r"\mathbf{I}", r"\mathrm{Id}"),
    "[ euclidean ] ( inner | dot | scalar ) product": (r"\langle \cdot, \cdot \rangle",),
    "euclidean [ norm ] | ( operator | spectral ) [ norm ]": (
        r"\|\cdot\|",
        r"\|\cdot\|_2",
        r"\|\cdot\|_{\mathrm{op}}",
    ),
    "frobenius [ norm ]": (r"\|\cdot\|_F", r"\|\cdot\|_{\mathrm{F}}"),
    "natural logarithm": (r"\log", r"\ln"),
    "gamma function": (r"\Gamma",),
    "trace": (r"\operatorname{tr}", r"\mathrm{tr}", r"\operatorname{Tr}", r"\mathrm{Tr}"),
    "largest eigenvalue": (r"\lambda_{\max}",),
    "smallest eigenvalue": (r"\lambda_{\min}",),
    "expectation": (r"\mathbb{E}",),
    "probability": (r"\mathbb{P}", r"\Pr"),
    "gradient [ operator ]": (r"\nabla",),
    "indicator [ function ]": (r"\mathbb{1}", r"\mathbf{1}"),
}

# A formula that is written out may be named by any words but these two kinds.
# Words that shape a sentence:
LOGICAL = words(
    "a an the its their it they this that these those which whose where when whenever if then"
    " unless "
    "iff and or but nor not no never neither either both all any every each some none only than as "
    "so such is are be being was were has have had holds hold satisfies satisfy obeys obey equals "
    "does do can cannot may must we one there of in on at by for from to with without over under "
    "between except let suppose assume given since because false wrong negation opposite fails "
    "incorrect untrue impossible violated converse reverse almost sometimes often "
    "invalid refuted reversed flipped strict sharp tight asymptotic approximate high twice"
)
# Words that would say more of it than the formula does:
TELLING = words(
    "optimal optimum best martingale uniform solution limit first last integer minimiser maximiser "
    "root projection eigenvalue eigenvector iterates output convergent unbiased diagonal sparse "
    "largest smallest greatest least worst closest nearest maximal minimal unique prime primes "
    "rational irrational natural integers counts probability probabilities"
)
