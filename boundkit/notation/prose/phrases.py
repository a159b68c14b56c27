"""The tables of ordinary words that the reading of prose rests on."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from boundkit.notation.tree.rows import Item

_LONGEST = 6


class Phrases(dict[tuple[str, ...], str]):
    """The meaning of each phrase."""

    @cached_property
    def first_words(self) -> frozenset[str]:
        return frozenset(phrase[0] for phrase in self)


def table(rows: Mapping[str, str]) -> Phrases:
    """From {meaning: "a phrase, another phrase"}. A comma with a blank before it is a word."""
    pairs = ((p, meaning) for meaning, row in rows.items() for p in re.split(r"(?<! ), ", row))
    return Phrases({tuple(phrase.split()): meaning for phrase, meaning in pairs})


def words(row: str) -> frozenset[str]:
    return frozenset(row.split())


def phrase_at(said: Sequence[Item], place: int, phrases: Phrases) -> tuple[str | None, int]:
    """The meaning of the longest phrase that starts here, and where it ends."""
    first = said[place] if 0 <= place < len(said) else ""
    if not isinstance(first, str) or first not in phrases.first_words:
        return None, place
    ahead = said[place : place + _LONGEST]
    run = tuple([word if isinstance(word, str) else "" for word in ahead])
    for length in range(len(run), 0, -1):
        if run[:length] in phrases:
            return phrases[run[:length]], place + length
    return None, place


# Words that give a role to the formulas after them.
OPENERS = table(
    {
        "let": "let, letting, fix, fixing, consider, considering, given, denote, denoting, denotes",
        "choose": "take, taking, choose, choosing, pick, picking, set, setting, put, putting, "
        "define, defining, defined, write, writing, substituting, plugging, introduce, chose, "
        "abbreviate, select, selecting",
        "suppose": "suppose, supposing, assume, assuming, assumed, require, requiring",
        "if": "if, when, whenever, provided, as long as, so long as, in the case, in case, case, "
        "in the other case, on the event, conditioned on, conditional on, conditionally on, "
        "under the assumption, under the condition, once, as soon as, in the regime, "
        "in the region, in the range, on the interval",
        "for": "for, for all, for any, for every, for each, every, any, each, over all",
        "uniformly": "uniformly in, uniformly over all, uniformly over, uniformly for all",
        "where": "where, with, here, in which",
        "such": "such that, s.t., satisfying, for which, subject to",
        "some": "for some, there exists, there exist, there is, there are, exists",
        "then": "then, hence, thus, therefore, so, consequently, whence, finally, but, clearly, "
        "similarly, moreover, furthermore, indeed, we have, one has, we get, get, gets, obtain, "
        "obtains, we find, see that, conclude, deduce, it holds, there holds, it follows, "
        "follows, implies, imply, implying, gives, give, giving, yields, yield, yielding, "
        "leads to, leaving, shows, showed, shown, proved, proves, note that, notice that, "
        "observe, recall, remember, know, means, equivalently, in particular, "
        "we can bound, we can write, one can write, arrive at, becomes, i.e., tells us, entails, "
        "forces, says, provides, results in, evaluates to, simplifies to, derive, established, "
        "we learn, shown that, we compute, we calculate, we estimate, guarantees, ensures, note, "
        "we also have, we then have, we now have, we thus have, we must have, it turns out, "
        "namely, whereas, while",
        "since": "since, because, using, use, used, uses, by, from, due to, the fact that, "
        "thanks to, owing to, in view of, in light of, applying, recalling, noting, observing, "
        "noticing, recognizing, recognising",
        "goal": "to show, to prove, to check, to verify, to establish, suffices, will show, "
        "will prove, we show, we prove, we claim, we need, we want, want to, whether, "
        "is equivalent, are equivalent, equivalent to, amounts to, reduces to, show that, "
        "prove that, to ensure, to guarantee, to have, would, could, might, should, "
        "conjecture, ideally, we have to, our goal, the goal, we aim, our aim, the claim is, "
        "we wish, sufficient that, sufficient condition, enough that, remains to see, must argue, "
        "will see, will argue, will demonstrate, next demonstrate, our task, claim becomes, "
        "desired inequality becomes, desired inequality can, desired inequality reads",
        "solve": "solve, solving, solves, solution, solutions",
        "purpose": "to get, to obtain",
        "not": "not, cannot, never, neither, nor, unless, false, fails, fail, violated, violates, "
        "contradicts, contradicting, incorrect, wrong, instead of, rather than, doesn't, don't, "
        "isn't, can't, need not",
        "iff": "iff, if and only if, only if, only when",
        "or": "or, either",
        "chance": "with probability, with high probability, w.h.p., w.p., with a probability, "
        "with overwhelming probability, on this event, under this event, on that event, "
        "with positive probability, with constant probability, half of the time",
        "chosen": "the choice, set to, chosen as, chosen to be, minimized at, minimised at, "
        "maximized at, maximised at",
        "wlog": "without loss of generality, wlog, w.l.o.g.",
        "otherwise": "otherwise",
        "surely": "almost surely, a.s., with probability one",
        "": "with respect to, for example, for instance, for simplicity, for convenience, "
        "for brevity, for short, by definition, as well, the set, a set, so far, of course, "
        "for contradiction, for a contradiction, for the sake of, for the moment, "
        "let us, we need to bound, we want to bound, we have to bound, suffices to bound, "
        "we wish to bound, in this case, in any case, in both cases, given by, "
        "given in, defined in, with equality, together with, combined with, combining with, "
        "for now, that is, any real, so on, set out, set up, not hard, not difficult",
    }
)
# Words that may stand between a claim's opener and its formula, which is then still asserted.
ASSERTING = words(
    "that and also , ; : ( now here further again directly easily immediately indeed course "
    "satisfies satisfy obeys inequality identity bound estimate relation fact equality as is have "
    "has rule recursion recurrence update iteration decomposition expansion formula reads"
)
# Those of the words for "then" that draw a consequence, and so end the reasons for a step.
CONCLUDING = words("hence thus therefore so consequently whence finally conclude")
# Those for "choose" and "let" that may also come before an identity: "write a - b = ...".
REWRITING = words("write writing substituting plugging given consider considering")
# After one of these, "that" opens a description and asserts nothing.
DESCRIBED = words(
    "probability event chance condition case requirement constraint hypothesis property"
)
# A display that these announce is a condition or a problem, and no claim.
POSING = words(
    "condition conditions constraint constraints minimize minimise maximize maximise problem "
    "equation equations system program hypothesis event"
)
CONTRADICTION = table(
    {
        "absurd": "contradiction, contrary, absurd, contradict, contradicts, contradicting, "
        "contrapositive, which is impossible, this is impossible, suppose not, assume not, "
        "suppose otherwise, assume otherwise, assume the opposite, suppose the opposite, "
        "claim is false, statement is false, lemma is false, theorem is false"
    }
)
ADDING = words("also further furthermore moreover addition additionally")  # to what is supposed
NEW_CASE = table(
    {
        "in words": "otherwise, if not, if this fails, in the other case, in the opposite case, "
        "in the contrary case, in the remaining case, in the second case, in the latter case, "
        "in the first case, in the former case",
        "new": "conversely, on the other hand, case, in any case, in every case, now suppose, "
        "now assume, suppose now, assume now, next suppose, next assume, suppose next, "
        "suppose instead, assume instead, finally suppose, finally assume, now consider, "
        "in general, for the general case, if instead, for the converse, in both cases, "
        "in either case, in all cases, in each case, both cases, the two cases, inductive step, "
        "induction step, for arbitrary, for general, remains to consider, remains to treat, "
        "remains to handle, either way, other direction, reverse direction, converse direction, "
        "unconditionally, the general setting, in reality",
    }
)
LEAVING_THE_CASE = table({"over": "otherwise, else, in general, in all cases, in any case"})
# Words that add nothing to what a sentence says.
FILLERS = words(
    "that and , ; : . ( ) the a an holds hold true we one it always following inequality also "
    "both two three satisfies satisfy obeys obey"
)
COPULAS = table(
    {
        "is": "be, is, are, being, a, an, any, the",
        "in": "in, lies in, lie in, lying in, belongs to, belong to, takes values in, "
        "take values in, taking values in, with values in, is in, are in, be in, points of, "
        "points in, point in, point of, elements of",
        "has": "has, have, having, with",
        "minimiser": "minimise, minimises, minimize, minimizes",
        "maximiser": "maximise, maximises, maximize, maximizes",
    }
)
QUALITIES = table(
    {
        ">": "positive, strictly positive",
        ">=": "nonnegative, non-negative",
        "<": "negative, strictly negative",
        "<=": "nonpositive, non-positive",
        "!=": "nonzero, non-zero",
        "entries": "positive entries, strictly positive entries",
        "real": "real, reals, number, numbers, scalar, scalars, real-valued, sequence, sequences, "
        "weights",
        "integer": "integer, integers",
        "constant": "constant, constants, fixed, deterministic, parameter, parameters",
        "vector": "vector, vectors",
        "vector unit": "unit vector, unit vectors",
        "distribution": "probability vector, probability vectors",
        "measure": "measure, measures, finite measure, finite measures, borel measure",
        "mass_one": "probability measure, probability measures",
        "matrix": "matrix, matrices, operators, linear operator, linear operators, linear maps, "
        "self-adjoint, projections, projectors, permutation matrix, permutation matrices",
        "symmetric": "symmetric",
        "semidefinite": "positive semidefinite, positive semi-definite, psd, p.s.d.",
        "definite": "positive definite, positive-definite",
        "invertible": "invertible, nonsingular, non-singular",
        "orthogonal matrix": "orthogonal matrix, orthogonal matrices",
        "perpendicular": "mutually orthogonal",
        "function increasing": "distribution function, cumulative distribution function, cdf",
        "unit": "unit norm, unit length",
        "skew": "skew-symmetric, antisymmetric, anti-symmetric",
        "idempotent": "idempotent",
        "matrix symmetric idempotent": "orthogonal projection matrix, orthogonal projector",
        "normalised": "summing to one",
        "set finite": "finite set, finite sets, finite subset",
        "bounded function": "bounded function, bounded functions",
        "bounded random": "bounded random variable, bounded random variables",
        "uncorrelated": "uncorrelated, pairwise uncorrelated",
        "pairwise": "pairwise independent",
        "event disjoint": "disjoint events, pairwise disjoint events, mutually exclusive events",
        "rademacher": "rademacher",
        "information": "sigma-algebra",
        "full_column_rank": "full column rank",
        "complex": "complex, hermitian, unitary, root of unity, roots of unity, permutations, "
        "quaternions, group elements, vector fields, nonlinear operator, nonexpansive operator, "
        "monotone operator, bellman operator",
        "complex_valued": "complex-valued, holomorphic, meromorphic",
        "random": "random, random variable, random variables, estimator, stopping time, "
        "stopping times, poisson, hitting time, first hitting time, exit time, first exit time, "
        "passage time, first passage time, return time, first return time, random time, "
        "geometrically distributed, binomially distributed",
        "event": "event, events",
        "independent": "independent, mutually independent",
        "independent_entries": "independent entries, independent coordinates, independent "
        "components",
        "norm": "norm",
        "iid": "i.i.d., iid, independent and identically distributed",
        "function": "function, functions, map, mapping, continuous",
        "convex": "convex",
        "concave": "concave",
        "differentiable": "differentiable, continuously differentiable, twice differentiable, "
        "twice continuously differentiable",
        "increasing": "increasing, nondecreasing, non-decreasing, strictly increasing, "
        "monotonically increasing",
        "decreasing": "decreasing, nonincreasing, non-increasing, strictly decreasing, "
        "monotonically decreasing",
        "set": "set, sets, subset, subsets",
        "set closed_convex": "closed convex set, closed convex subset, closed and convex, "
        "convex and closed, compact convex set, convex compact set, closed , convex set, "
        "convex set, closed interval, closed intervals, closed bounded interval, "
        "closed bounded intervals",
        "zero_mean": "zero-mean, mean-zero, mean zero, zero mean, centred, centered",
        "": "a, an, the, arbitrary, given, nonempty, non-empty, both, all, two, three, also, "
        "integrable, square-integrable, almost surely, a.s., global, square, measurable, "
        "finite mean, finite expectation, finite variance, finite variances, "
        "finite second moment, finite second moments",
    }
)
# A quality that comes with a constant before it, as in "$L$-smooth".
MEASURED = table(
    {
        "smooth": "-smooth, -lipschitz gradient, -lipschitz gradients, "
        "-lipschitz continuous gradient, -lipschitz continuous gradients, -lipschitz smooth",
        "lipschitz": "-lipschitz, -lipschitz continuous",
        "strongly_convex": "-strongly convex, -strongly-convex",
    }
)
# A quality that a formula follows, as in "with mean $p$".
RELATIONAL = table(
    {
        "mean": "mean, expectation, expected value, unbiased estimator of, unbiased estimate of, "
        "an unbiased estimator of, an unbiased estimate of",
        "spectrum": "eigenvalues in, all eigenvalues in, spectrum in",
        ">=": "bounded below by, bounded from below by",
        "<=": "bounded above by, bounded from above by",
        "variance": "variance",
        "minimiser": "minimiser of, minimizer of",
        "maximiser": "maximiser of, maximizer of",
        "has_minimiser": "minimiser, minimizer, a minimiser, a minimizer, a global minimiser, "
        "a global minimizer, global minimiser, global minimizer",
        "projection": "projection onto, euclidean projection onto, orthogonal projection onto",
    }
)
# After one of these nouns, the adjective before it is not said of the subject.
CHANGING_THE_SENSE = words(
    "part parts combination combinations space spaces norm norms hull ball cone field of "
    "conjugate rearrangement relaxation program product group difference envelope from"
)
NOUNS = table(
    {
        "function": "function, functions, map, mapping, functional, polynomial, polynomials, "
        "mollifier, kernel, curve, curves",
        "vector": "vector, vectors",
        "matrix": "matrix, matrices, operator, operators, hessian, jacobian, laplacian",
        "random": "random variable, random variables, martingale, estimator, process, "
        "hitting time, exit time, passage time, return time",
        "event": "event, events",
        "set": "set, sets, subset, subsets, collection, family, interval, intervals, ball, "
        "balls, cube, cubes, body, bodies, ideal, ideals, subspace, subspaces",
        "complex": "group element, group elements, string, strings, quaternion, permutation, "
        "cardinal, cardinals, ordinal, ordinals, word, words, multi-index, multi-indices, "
        "vector field, vector fields, differential form, differential forms, -form, -forms, "
        "quaternions, octonion, octonions, permutations, spinor, spinors, observable, observables, "
        "morphism, morphisms, endomorphism, endomorphisms, automorphism, automorphisms, "
        "codeword, codewords, regular expression, regular expressions, partitions, "
        "boolean variable, boolean variables, imaginary unit, differentiation, derivation, "
        "shift operator, backshift operator, lag operator, difference operator",
        "structure": "group, subgroup, ring, algebra, monoid, semigroup, field",
        "vector_space": "vector space, hilbert space, banach space, normed space, product space",
    }
)
# After these, a noun gives the letter its sort; but an adjective may be said of something else.
NAMING = table({"sort": "denote, denotes, will denote, stand for, stands for, its, their"})
# Soon after "is", these make the subject random. Its law stays unread.
OF_A_LAW = words("drawn sampled distributed gaussian subgaussian sub-gaussian randomly random")
IN_THE_COMPLEX_PLANE = table(
    {
        "complex": "on the unit circle, in the unit disc, in the open unit disc, "
        "in the complex plane, in the upper half-plane, in the upper half plane"
    }
)
AFTER_A_NOUN = words("of in on for with that which and such to from over at by between as is are")
