"""For each side condition of a rule, a certificate that meets it and a forgery that does not."""

import copy
import json
import math
import random
from dataclasses import replace

import pytest

from boundkit.kernel.errors import Rejected
from boundkit.kernel.work import SECOND, work_limit
from boundkit.notation import parse, parse_sequent
from boundkit.objects.certificate import MAX_STEPS, replay, write
from boundkit.objects.integrability import OF_THE_CLAIM
from boundkit.objects.lemmas import Lemma, as_sequent, generic, instantiated
from boundkit.objects.naming import Naming
from boundkit.objects.nodes import FALSE, OO, Sequent, Symbol, node, variable
from boundkit.objects.premises import existence, letters_of
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import IllSorted, vector
from boundkit.prover.objects import prove_sequent
from boundkit.prover.search import settle

LETTERS = (
    "u, v: vector(d), z: vector(2), y: vector, X, Y: random real, f, g: real -> real, "
    "S: set(real), M: matrix, T: set(vector), h: vector -> real"
)


def says(text):
    return parse_sequent(f"not({text}) for {LETTERS}").conclusions[0].args[0]


def term(text):
    return says(f"{text} = {text}").args[0]


def assume(text):
    return Inference(says(text), "assume")


def by(text, rule, *premises, terms=(), **fields):
    return Inference(says(text), rule, tuple(terms), premises=premises, **fields)


def follows(text, *premises, given=()):
    terms = [premise.conclusion for premise in premises]
    stated = tuple(step.conclusion for step in given)
    return by(text, "follows", *premises, *given, terms=terms, given=stated)


def linear(text, *summands, also=()):
    """Each summand is a weight and the steps whose relations it multiplies."""
    premises = [step for _, *steps in summands for step in steps]
    terms = [
        part
        for weight, *steps in summands
        for part in (term(weight), node("and", *(step.conclusion for step in steps)))
    ]
    return by(text, "linear", *premises, *also, terms=terms)


def in_order(step):
    return list(dict.fromkeys([*(s for p in step.premises for s in in_order(p)), step]))


def claiming(step, *hypotheses, verdict="proved"):
    sequent = Sequent((step.conclusion,), tuple(map(says, hypotheses)))
    return write(sequent, verdict, in_order(step))


def accepted(step, *hypotheses):
    return replay(json.loads(json.dumps(claiming(step, *hypotheses))))


def refused(why, step, *hypotheses):
    with pytest.raises(Rejected, match=why):
        accepted(step, *hypotheses)


def test_only_the_claims_hypotheses_are_assumed():
    assert accepted(assume("a > 0"), "b > 0", "a > 0").used == (1,)
    refused("assumes something", assume("a > 0"), "b > 0")
    refused("assumes something", follows("a >= 0", given=[assume("a > 0")]))


def test_the_steps_must_reach_the_claim():
    certificate = claiming(follows("a = a"))
    wrong = write(Sequent((says("a = a"), says("a = b"))), "proved", [follows("a = a")])
    for forged in (wrong, certificate | {"verdict": "vacuous"}, certificate | {"verdict": "true"}):
        with pytest.raises(Rejected, match="the claim"):
            replay(forged)
    absurd = write(
        Sequent((says("a = b"),), (says("0 > 1"),)),
        "vacuous",
        in_order(Inference(FALSE, "follows", (says("0 > 1"),), (), (assume("0 > 1"),))),
    )
    assert replay(absurd).verdict == "vacuous"
    with pytest.raises(Rejected, match="verdict"):
        replay(absurd | {"verdict": "refuted"})


def test_a_conclusion_must_be_defined():
    refused("nothing shows that a != 0", follows("a/a = 1"))
    assert accepted(by("a/a = 1", "follows", assume("1/a > 2")), "1/a > 2")
    refused("end of a range", Inference(node("=", OO, OO), "follows"))
    refused("is a statement", by("a = a", "follows", Inference(term("a"), "assume")))


def test_follows():
    p, implication = assume("a > b"), assume("a > b => f(a) > 0")
    assert accepted(follows("f(a) > 0", p, implication), "a > b", "a > b => f(a) > 0")
    refused("by logic", follows("f(a) > 0", implication), "a > b => f(a) > 0")
    refused("nothing shows", replace(follows("f(a) > 0", p, implication), premises=(p,)), "a > b")
    refused("nothing shows", by("abs(a) = a", "follows", given=(says("a > 0"),)))
    refused(
        "n != 0",
        follows("sum(1/n, k, 1, n) = sum(1/n, k, 1, n)", assume("all(n != 0 for k in 1..n)")),
    )


def test_an_equation_does_not_reach_a_bound_variable():
    reserved = Symbol("f", arguments=(term("a").sort,))(variable("_0"))
    fact = Inference(node("=", reserved, 0), "assume")
    refused("bound variable's name", follows("sum(f(k), k, 1, n) = 0", given=[fact]))
    with pytest.raises(Rejected, match="bound variable's name"):
        replay(write(Sequent((fact.conclusion,), (fact.conclusion,)), "proved", [fact]))


def test_linear():
    weak, strict, equation = assume("a >= b"), assume("a > b"), assume("a = b")
    given = ("a >= b", "a > b", "a = b", "a != b")
    assert accepted(linear("c^2*a + 1 > c^2*b", ("c^2", weak), ("1",)), *given)
    assert accepted(linear("a*u = b*u", ("u", equation)), *given)
    assert accepted(linear("a != b", ("1", strict)), *given)
    refused("evidently", linear("c*a >= c*b", ("c", weak)), *given)
    refused("evidently", linear("b >= a", ("-1", weak)), *given)
    refused("add up", linear("a >= 2*b", ("1", weak)), *given)
    refused("sign that", linear("a > b", ("1", weak)), *given)
    refused("sign that", linear("c^2*a > c^2*b", ("c^2", strict)), *given)
    refused("sign that", linear("(a - b)^2 > 0", ("1", strict, weak)), *given)
    refused("sign that", linear("a != b", ("1", weak)), *given)
    refused("sign that", linear("a = b", ("1", weak)), *given)
    refused("sign that", linear("a > b", ("1", equation)), *given)
    refused("no known sign", linear("a >= b", ("1", assume("a != b"))), *given)
    refused("no known sign", linear("a*u != b*u", ("u", strict)), *given)
    refused("nothing shows", replace(linear("a >= b", ("1", weak)), premises=()))
    zero = assume("a = 0")
    refused("a != 0", linear("1 = 0", ("1/a", zero)), "a = 0")
    refused("nothing shows", by("abs(a) = a", "linear", given=(says("a > 0"),)))
    refused("no relation", by("subset(S, S)", "linear"))
    whole = assume("subset(S, S)")
    refused("no relations", linear("a >= b", ("1", whole)), "subset(S, S)")
    either = says("a >= b or b >= a")
    refused(
        "no relations",
        by("(a - b)*(b - a) >= 0", "linear", weak, assume("b >= a"), terms=(term("1"), either)),
        *given,
    )


def test_suppose():
    assert accepted(by("a > 0 => a > 0", "suppose", assume("a > 0")))
    refused("something else", by("a > 0 => b > 0", "suppose", assume("a > 0")))
    refused("assumes something", by("a > 0 => b > 0", "suppose", assume("b > 0")))
    refused("a != 0", by("1/a > 0 => 1/a > 0", "suppose", assume("1/a > 0")))
    refused("implication", by("a > 0 and a > 0", "suppose", assume("a > 0")))


def test_generalise():
    def general(text, inner, x="k"):
        return by(text, "generalise", inner, terms=[term(x)])

    member = follows("k >= 1", assume("k in 1..n"))
    assert accepted(general("all(j >= 1 for j in 1..n)", member))
    refused("assumed of the variable", general("all(j >= 1 for j in 0..n)", member))
    refused(
        "assumed of the variable", general("all(f(j) > 0 for j)", assume("f(k) > 0")), "f(k) > 0"
    )
    refused("assumed of the variable", general("all(j = k for j)", follows("k = k")))
    refused("something else", general("all(j >= 2 for j in 1..n)", member))
    refused("no variable", general("all(j >= 0 for j)", follows("k^2 >= 0"), "k^2"))
    refused("no variable", general("all(j >= 0 for j)", assume("X >= 0"), "X"))
    refused("narrower", general("all(norm(w) >= 0 for w: vector(d))", follows("norm(z) >= 0"), "z"))
    refused("a != 0", general("all(j = j for j in 1..1/a)", follows("k = k")))
    refused("all values", general("any(j = j for j in S)", follows("k = k")))
    refused(
        "dimension is a bound",
        general("all(j = j for j) ", follows("d = d", follows("u = u")), "d"),
    )


def test_a_dimension_is_never_bound_or_random():
    refused("dimension is a bound", follows("sum(norm(u), d, 1, n) >= 0"))
    for size, why in ((variable("_0"), "is a bound"), (term("X"), "is random")):
        x = variable("x", vector(size))
        refused(why, Inference(node("=", x, x), "follows"))


def test_surely():
    always = by(
        "X > 0", "law", assume("surely(X > 0)"), terms=[says("X > 0")], law="at_this_outcome"
    )
    assert accepted(by("surely(X > 0)", "surely", always), "X > 0")
    local = by("surely(X > 0)", "surely", assume("X > 0"))
    refused("of the outcome", by("X > 0 => surely(X > 0)", "suppose", local))
    refused("something else", by("surely(Y > 0)", "surely", always), "X > 0")
    refused("is sure", by("not(X > 0)", "surely", always), "X > 0")


def test_dimensions_count_only_if_all_are_stated():
    def positive(text):
        least = by("1 <= d", "law", assume("dimension(d)"), terms=[term("d")], law="dimension")
        return follows(f"1 <= d and {text}", least)

    assert accepted(positive("u = u"))
    refused("assumes something", positive("a = a"))
    refused("assumes something", positive("u = u and y = y"))


def test_only_what_is_unknown_is_taken_to_exist():
    def exists(text, *hypotheses):
        total = term(text)
        sequent = Sequent((node("=", total, total),), tuple(map(says, hypotheses)))
        return [str(condition) for _, condition, _ in existence(sequent)]

    for text in ("sum(f(k), k, 1, oo)", "sup(s for s in S)", "size(S)", "diff(f(s), s)"):
        assert exists(text)
    for text in ("sum(f(1)/k, k, 1, oo)", "sup(s for s > a)", "size(1..oo)", "diff(abs(s), s)"):
        assert not exists(text)
    assert not exists("sum(f(k), k, 1, oo)", "all(f(k) = 1/k for k in 1..oo)")
    assert not exists("sum(f(k), k, 1, oo)", "all(f(k) = 2*g(k) for k)", "all(k = g(k) for k)")
    assert exists("sum(f(k), k, 1, oo)", "all(f(k) = 2*g(k) for k)")
    assert len(exists("sum(f(k) + g(k), k, 1, oo)")) == 3
    assert len(exists("sum(f(k) + 1, k, 1, oo)")) == 1
    assert len(exists("sum(f(k) + g(k), k, 1, oo)", "all(g(k) = 1 for k)")) == 2


def test_existence_does_not_make_the_terms_defined():
    total = "sum(f(k)/a, k, 1, oo)"
    step = by(f"{total} = {total}", "linear", assume(f"has_value({total})"), assume("a != 0"))
    refused("assumes something", step, "a != 0")


def test_termwise():
    def series(body):
        return f"has_value(sum({body}, k, 1, oo))"

    parts = [series("f(k)"), series("g(k)")]
    assert accepted(by(series("f(k) - 2*g(k)"), "termwise", *map(assume, parts)), *parts)
    refused("nothing shows", by(series("f(k) - 2*g(k)"), "termwise", assume(parts[0])), *parts)
    refused("explicit", by(series("f(k) + 1"), "termwise", assume(parts[0])), *parts)
    refused("nothing shows", by(series("a*f(k)"), "termwise", given=(says("a = 0"),)))
    refused("neither", by("has_value(sup(0*f(k) for k in S))", "termwise"))
    refused("only that", by("sum(0*f(k), k, 1, oo) integer", "termwise"))


def kernel_certificate(claim):
    with work_limit(math.inf):
        return settle(claim, SECOND).certificate


def by_kernel(text, *facts):
    premises = [*map(assume, facts)]
    terms = [premise.conclusion for premise in premises]
    claim = Naming().claim(says(text), terms)
    return by(text, "scalar", *premises, terms=terms, scalar=kernel_certificate(claim))


def test_scalar():
    step = by_kernel("f(a)^2 <= f(a)", "f(a) >= 0", "f(a) <= 1")
    assert "Arb" in accepted(step, "f(a) >= 0", "f(a) <= 1").trusted
    refused("nothing shows", replace(step, premises=step.premises[:1]), "f(a) >= 0")
    refused("another claim", replace(step, conclusion=says("f(a)^2 <= f(b)")))
    refused("no proof", by_kernel("f(a)^2 <= f(a)"))
    shifted = by_kernel("sum(k^2, k, 1, n + 1) >= 0", "n integer")
    refused("nothing shows that integer", shifted, "n integer")


@pytest.mark.parametrize(
    "text",
    [
        "sum(f(k), k, 1, n)",  # f(k) is no constant
        "sum(k, k, 1, 5/2)",
        "sum(sum(j, j, 1, k/2), k, 1, n)",
        "integral(sum(j, j, 1, s), s, 0, 1)",
        "sum(s for s in [0, 1])",
        "integral(s for s in 0..1)",
    ],
)
def test_what_the_kernel_would_misread_is_named_whole(text):
    assert Naming().term(term(text)).op == "var"
    with pytest.raises(Rejected, match="cannot read"):
        Naming().chain(node("has_value", term(text)))


def test_names_are_distinct_and_only_for_reals():
    naming = Naming()
    named = [
        naming.term(t) for t in (term("q"), term("f(a)"), variable("q", random=True), variable("e"))
    ]
    assert len(set(named)) == 4
    with pytest.raises(Rejected, match="real numbers"):
        naming.chain(says("u = v"))


def instance(text, lemma, *premises, **values):
    letters = letters_of(lemma.sequent)
    terms = [values.get(s.name) or generic(s, s.name) for s in letters]
    return by(text, "lemma", *premises, terms=terms, lemma=lemma)


def test_an_instance_of_a_cited_statement():
    cited = Lemma(Sequent((says("E(a*X) >= a"),), (says("X >= 1"), says("a > 0"))), name="mean")
    facts = assume("surely(Y >= 1)"), assume("b > 0")
    step = instance("E(b*Y) >= b", cited, *facts, X=term("Y"), a=term("b"))
    proof = accepted(step, "Y >= 1", "b > 0")
    assert [lemma.sequent for lemma in proof.cited] == [cited.sequent]
    assert "cited: mean" in proof.trusted
    refused("nothing shows", replace(step, premises=facts[1:]), "b > 0")
    refused("nothing shows", replace(step, premises=(assume("Y >= 1"), facts[1])), "b > 0")
    refused("does not say", replace(step, conclusion=says("E(b*Y) > b")))
    refused("random value", instance("E(Y*X) >= Y", cited, a=term("Y")))
    refused("another sort", instance("E(a*X) >= a", cited, a=term("u")))
    refused("names no lemma", replace(step, lemma=None))


def test_an_instance_keeps_dimensions_and_existence():
    sized = Lemma(Sequent((says("norm(u, 1) <= sqrt(d)*norm(u)"),)))
    small = "norm(v, 1) <= sqrt(1)*norm(v)"
    refused("another sort", instance(small, sized, u=term("v"), d=term("1")))
    refused(
        "dimension", instance("norm(v, 1) <= sqrt(d)*norm(v)", sized, assume("d >= 0"), u=term("v"))
    )
    total = "sum(f(k) - g(k), k, 1, oo)"
    parts = Lemma(Sequent((says(f"{total} >= 0"),)))
    refused("nothing shows", instance(f"{total} >= 0", parts, assume(f"has_value({total})")))
    with pytest.raises(Rejected, match="must be a mapping"):
        instantiated(term("f(a)"), {term("f(a)").symbol: term("sum(k, k, 1, n)")})
    curve = Lemma(Sequent((says("f(a) >= 0"),)))
    refused(
        "mapping of everything", instance("a >= 0", curve, f=says("convex(s for s in S)").args[0])
    )
    refused(
        "mapping of everything",
        instance("a >= 0", curve, f=says("convex(0 for w: vector(2))").args[0]),
    )


def test_a_proved_lemma_carries_its_certificate():
    def using(sequent, certificate):
        lemma = Lemma(sequent, certificate)
        step = instance("0 = 0", lemma)
        premises = tuple(Inference(h, "assume") for h in sequent.hypotheses)
        made = replace(step, conclusion=sequent.conclusions[0], premises=premises)
        return replay(write(sequent, "proved", in_order(made)))

    true, false = (Sequent((says(f"f(a)^2 {sign} 0"),)) for sign in (">=", ">"))
    certificate = prove_sequent(true, SECOND).certificate
    assert using(true, certificate).cited == ()
    with pytest.raises(Rejected, match="another claim"):
        using(false, certificate)
    good, bad = parse("a^2 >= 0"), parse("a^2 > 0")
    assert using(as_sequent(good), kernel_certificate(good))
    for sequent, claim in ((as_sequent(bad), good), (as_sequent(bad), bad)):
        with pytest.raises(Rejected, match="does not prove"):
            using(sequent, kernel_certificate(claim))
    summed = parse("n^2 >= 0 for sum(k, k, 1, n) >= 0")
    with pytest.raises(Rejected, match="sum among"):
        using(as_sequent(summed), kernel_certificate(summed))


def test_unknown_rules_and_later_premises():
    refused("no rule", by("a = a", "obvious"))
    refused("no law", by("a = a", "law", law="obvious"))
    certificate = claiming(follows("a > 0", assume("a > 0")), "a > 0")
    for places in ([1], [-1], [True]):
        certificate["steps"][1]["from"] = places
        with pytest.raises(Rejected, match="earlier step"):
            replay(certificate)
    plain = claiming(follows("a = a"))
    (step,) = plain["steps"]
    for steps, why in (
        ([step] * (MAX_STEPS + 1), "too many"),
        ([], "no step shows"),
        ([step | {"rule": 1}], "has a name"),
        ([step | {"law": 1}], "has a name"),
    ):
        with pytest.raises(Rejected, match=why):
            replay(plain | {"steps": steps})
    with pytest.raises(Rejected, match="no certificate"):
        replay([certificate])
    for name in (7, "a\ntrusts nothing"):
        cited = Lemma(Sequent((says("a = a"),)), name=name)
        refused("name is text", instance("a = a", cited))
    for field, value in (("format", 1), ("format", 2.0), ("method", "model")):
        with pytest.raises(Rejected, match="no proof about objects"):
            replay(claiming(follows("a = a")) | {field: value})


def test_a_damaged_certificate_is_rejected_or_still_a_proof():
    claim = Sequent((says("P(X >= a) <= E(X)/a"),), (says("X >= 0"), says("a > 0")))
    certificate, rng = prove_sequent(claim, SECOND).certificate, random.Random(0)
    junk = [None, -1, 0, 1, 10**6, "x", [], {}, 0.5, True, "#0", [[]]]
    rejected = 0
    for _ in range(150):
        damaged = holder = copy.deepcopy(certificate)
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], dict | list) or not holder[key] or rng.random() < 0.1:
                break
            holder = holder[key]
        holder[key] = rng.choice(junk)
        try:
            assert replay(damaged).verdict == "proved"
        except Rejected:
            rejected += 1
    assert rejected > 100


def test_an_average_is_over_a_distribution():
    k = term("k")
    with pytest.raises(IllSorted, match="distribution"):  # over nothing, 1 would be at most 0
        node("average", k, k, node("range", 1, 0))


def test_a_proof_ties_no_sizes_that_the_claim_leaves_apart():
    def using(claim, aside):
        return follows(claim, follows(f"{aside} = {aside}"))

    assert accepted(using("inner(y, u) = inner(u, y)", "y + v"))
    assert accepted(using("M*y = M*y", "M*transpose(M)*M*y"))
    for claim, aside in (
        ("norm(y) + norm(u) >= 0", "inner(y, u)"),
        ("norm(y) >= 0", "y + z"),
        ("h(y) + norm(u) = norm(u) + h(y)", "h(u)"),
        ("y in T => y + 0*y in T and u = u", "all(inner(w, u) = 0 for w in T)"),
        ("M*y = M*y", "trace(M)"),
        ("M*y = M*y", "transpose(M)*y"),
        ("M*y = M*y", "outer(y, y)*M"),
        ("M*y = M*y", "sum(M*y, k, 1, 2) - y"),
        ("M*y = M*y", "all(inner(w, y) = inner(w, M*y) for w: vector)"),
    ):
        refused("leaves apart", using(claim, aside))
    refused("different sizes", using("norm(u) + norm(z) >= 0", "identity*u + z"))


def test_what_is_shown_of_one_size_is_not_used_at_another():
    w = variable("w", vector())
    tied = Inference(node("=", w + term("u"), w + term("u")), "follows")
    inner = Inference(node("=", w, w), "follows", premises=(tied,))
    general = by("all(x = x for x: vector)", "generalise", inner, terms=[w])
    elsewhere = "all(x + y = y + x for x: vector)"
    assert accepted(follows("norm(u) + norm(y) >= 0", general))
    refused("leaves apart", follows("norm(u) + norm(y) >= 0", general, follows(elsewhere)))


def test_an_expectation_that_only_the_proof_writes_is_named():
    claim = "Var(X) = Var(X)"
    assert accepted(follows(claim, follows("E(X^2) >= 0"))).taken == (OF_THE_CLAIM,)
    higher = follows(claim, follows("E(X^4) >= 0"))
    assert accepted(higher).taken == (OF_THE_CLAIM, "E(X^4) exists")
    assert accepted(follows("P(X > 0) = P(0 < X)")).taken == ()
    assert accepted(follows("a = a", follows("Cov(a, Y) = 0"))).taken == ()
    lemma = Lemma(Sequent((higher.conclusion,)), claiming(higher))
    assert "in a lemma, E(X^4) exists" in accepted(instance(claim, lemma)).taken
