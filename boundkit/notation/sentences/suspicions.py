"""Readings that would be well formed, and yet are hardly what was meant. Each is refused."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from boundkit.notation.expr import EMPTY, Expr, items, name_of, rewritten, scripts, walk
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.randomness import is_average
from boundkit.notation.meaning.reading import Reading
from boundkit.notation.meaning.vocabulary import RANDOM_QUALITIES, Vocabulary
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.sentences import dictionary
from boundkit.notation.sentences.logic import subject
from boundkit.notation.sentences.things import Things, tags_of
from boundkit.notation.tree import heads
from boundkit.objects.binding import BINDS_OUTCOME
from boundkit.objects.nodes import RELATIONS, Node, Sequent, Symbol, subterms
from boundkit.objects.sorts import BINDER_RULES, REAL

_KNOWN_FUNCTIONS = ("Gamma", "lambda_max", "lambda_min", "sigma_max")
_EUCLIDEAN = ("smooth", "lipschitz", "strongly_convex", "unit", "projection")
_RUNNING = frozenset("xyzt")
_CHANCE_WORDS = ("mean", "variance", "centred", "independent")
_EVERYWHERE = ("everywhere", "pointwise", "always", "never")
_MONOTONE = ("increasing", "decreasing")
_OPPOSITES = [
    {"positive", "negative"},
    {"nonnegative", "nonpositive"},
    {"even", "odd"},
    {"convex", "concave"},
    set(_MONOTONE),
]


def refuse_doubtful_descriptions(statements: Sequence[Expr]) -> None:
    """ "x and y are positive and negative" most likely gives one property to each.

    And "the event occurs" may be meant of one outcome or of all.
    """
    tags: defaultdict[Expr, set[str]] = defaultdict(set)
    pending = list(statements)
    while pending:
        expr = pending.pop()
        if expr.kind == "described":
            tags[expr.args[0]] |= tags_of(expr)
        if expr.kind not in ("factors", "any of"):
            pending += expr.args
    for side, said in tags.items():
        if len(items(side)) == 2 and any(pair <= said for pair in _OPPOSITES):
            raise Unreadable("add 'respectively', if these go with their subjects in turn", side)
        if "occurs" in said:
            raise Unreadable("this may be meant of one outcome or of all; write P(...)", side)


def refuse_a_signed_deviation(things: Things, claim: Expr) -> None:
    """The σ of "with variance σ^2" is meant to be nonnegative, though nothing says so."""
    unsquared = rewritten(claim, lambda e: EMPTY if scripts(e)[2].text == "2" else None)
    for said in things.said:
        if any(e.kind == "of" and e.text == dictionary.VARIANCE for e in said.args):
            for base, _, power in map(scripts, said.args):
                name = name_of(base)
                if power.text == "2" and name in unsquared.letters:
                    if not things.has(base, "floored"):
                        raise Unreadable(f"say whether {name} may be negative", base)


def refuse_a_fixed_point(things: Things) -> None:
    """Beside a function, "a fixed point" may be one that it leaves in place."""
    if any("function" in tags for tags in things.tags.values()):
        for said in things.said:
            if said.text == dictionary.FIXED and things.has(said.args[0], "point"):
                cause = "say of what this is a fixed point, or call it given"
                raise Unreadable(cause, said.args[0])


def refuse_other_senses(vocabulary: Vocabulary, statements: Sequence[Expr]) -> None:
    """Words whose meaning turns on the norm, and an expectation over only some of what varies."""
    said_random = {e.args[0] for e in statements if e.kind == "quality" and e.text == "random"}
    for expr in (inner for statement in statements for inner in walk(statement)):
        if expr.kind == "quality" and expr.text in _EUCLIDEAN and not vocabulary.euclidean:
            raise Unreadable("this is read only for the Euclidean norm; write it out", expr)
        if expr.kind == "quality" and expr.text == "constant" and expr.args[0] in said_random:
            raise Unreadable("a letter is either constant or random", expr)
        if is_average(expr) and (over := scripts(expr.args[0])[1]).kind != "chain":
            named, varying = (
                vocabulary.random.intersection(map(vocabulary.key, walk(part)))
                for part in (over, expr.args[1])
            )
            if named and varying - named:
                raise Unreadable("write what is held fixed as a condition, E[... | ...]", over)


def refuse_linear_independence(sequent: Sequent, words: Sequence[object]) -> None:
    """Of vectors, with no other sign of chance, "independent" means linearly independent."""
    ops = {term.op for term in subterms(*sequent.conclusions, *sequent.hypotheses)} & BINDS_OUTCOME
    if ops and ops <= {"independent", "independent_family"} and "random" not in words:
        if not any(s.op.startswith("independent") for s in sequent.conclusions):
            if any(s.sort.kind == "vector" for s in sequent.free if s.random):
                raise Unreadable("linear independence is not in the notation")


def refuse_all_random_variables(clauses: Sequence[Clause]) -> None:
    """A hypothesis can be for all numbers, but not for all random variables."""
    random = {name for c in clauses if c.expr.text in RANDOM_QUALITIES for name in c.subjects}
    plain = {name for name in random if not name.endswith("_")}
    for clause in clauses:
        if clause.governs and clause.opener == "for" and clause.subjects & plain:
            cause = "a hypothesis for all random variables is not in the notation"
            raise Unreadable(cause, clause.expr)


def refuse_idle_hypotheses(
    sequent: Sequent, clauses: Sequence[Clause], words: Sequence[object]
) -> None:
    """f(x) >= 0, of an x that is met nowhere else, is meant for all x in some set."""
    statements = (*sequent.conclusions, *sequent.hypotheses)
    named = {name for clause in clauses for name in clause.subjects if clause.expr.kind != "chain"}
    placed = {name for clause in clauses for name in clause.subjects if not clause.governs}
    # "Let f(x) be positive" speaks of the function, and so does "f(x) is never 0".
    pairs = ((subject(e), verb) for e, verb in itertools.pairwise(words) if isinstance(e, Expr))
    is_general = any(side.kind == "factors" and verb == "be" for side, verb in pairs)
    is_general |= any(word in words for word in _EVERYWHERE)
    for hypothesis in (h for h in sequent.hypotheses if h.op in RELATIONS):
        others = [s for s in statements if s is not hypothesis and not is_general]
        elsewhere = frozenset().union(*(s.free for s in others))
        taken = (x for t in subterms(hypothesis) if t.op == "symbol" for x in t.args)
        for x in taken:
            is_lone = x.is_variable and x.symbol in hypothesis.free - elsewhere
            unnamed = _RUNNING - (named if x.sort == REAL else placed)
            if is_lone and x.symbol.name in unnamed and not x.symbol.random:
                raise Unreadable(f"say for which {x} it holds that {hypothesis}")
        if names := sorted(_lone_parameters(hypothesis, statements) - placed):
            raise Unreadable(f"say for which {names[0]} it holds that {hypothesis}")


def _lone_parameters(hypothesis: Node, statements: Sequence[Node]) -> set[str]:
    """The λ of E exp(λX) <= exp(λ^2): on both sides of a bound on a mean, and nowhere else."""
    if not any(term.op in BINDS_OUTCOME for term in subterms(hypothesis)):
        return set()
    left, right = hypothesis.args
    elsewhere = frozenset().union(*(s.free for s in statements if s is not hypothesis))
    return {symbol.name for symbol in (left.free & right.free) - elsewhere if not symbol.random}


def refuse_unmet_words(sequent: Sequent, words: Sequence[object]) -> None:
    """A word such as "mean" or "induction" may show a hypothesis that its author left unsaid."""
    supposed, claimed = (
        {term.op for term in subterms(*truths)}
        for truths in (sequent.hypotheses, sequent.conclusions)
    )
    if supposed & BINDS_OUTCOME and not claimed & BINDS_OUTCOME:
        if "random" not in words and any(word in words for word in _CHANCE_WORDS):
            raise Unreadable("say that this is random, or else write out its mean as a sum")
    if "induction" in words and not (supposed | claimed) & {"integer", "range"}:
        raise Unreadable("induction is the reason given, and nothing is said to be an integer")
    if "strictly" not in words and any(word in words for word in _MONOTONE):
        for left, right in (c.args for c in sequent.conclusions if c.op in ("<", ">")):
            if left.op == right.op == "symbol" and left.symbol == right.symbol:
                raise Unreadable(
                    "authors differ on whether this is strict; say `strictly` or `non-`"
                )


def refuse_one_step(sequent: Sequent, sequences: Collection[Symbol]) -> None:
    """A recurrence at one index says nothing of other members, and so is meant at every index."""
    _refuse_a_step_from_a_start(sequent, sequences)
    supposed = set(subterms(*sequent.hypotheses))
    for member in (t for t in subterms(*sequent.conclusions) if t.args and t not in supposed):
        if member.op != "symbol" or member.symbol not in sequences:
            continue
        about = [h for h in sequent.hypotheses if member.symbol in h.free]
        shown = [t for t in subterms(*about) if t.leaf == member.symbol and t.args[0].free]
        if len(shown) > 1 and all(h.op in RELATIONS and h.free >= shown[0].free for h in about):
            if not any(t.op in BINDER_RULES for t in subterms(*about)):
                raise Unreadable(f"say for which indices it holds that {about[0]}")


def _refuse_a_step_from_a_start(sequent: Sequent, sequences: Collection[Symbol]) -> None:
    """Beside a_0 = 1, a relation between a_n and a_{n+1} alone is meant at every n."""
    relations = [h for h in sequent.hypotheses if h.op in RELATIONS]
    shown = {
        h: {t for t in subterms(h) if t.op == "symbol" and t.args and t.symbol in sequences}
        for h in relations
        if not any(t.op in BINDER_RULES for t in subterms(h))
    }
    started = set()
    for found in shown.values():
        if not any(member.args[0].free for member in found):
            started |= {member.symbol for member in found}
    for hypothesis, found in shown.items():
        for first, second in itertools.combinations(found, 2):
            is_a_step = first.symbol == second.symbol and first.args[0] != second.args[0]
            if is_a_step and first.symbol in started and first.args[0].free & second.args[0].free:
                raise Unreadable(f"say for which indices it holds that {hypothesis}")


def refuse_unknown_functions(
    claims: Sequence[Expr], others: Sequence[Clause], defined: Collection[str]
) -> None:
    """With nothing said of it, H(p) is a function that the author has in mind, and not any one."""
    introduced = {heads.stem(e) for clause in others for e in walk(clause.expr)}
    calls = [expr for claim in claims for expr in walk(claim) if expr.kind == "call"]
    differentiated = (call.args[1] for call in calls if heads.operator(*call.args) == "gradient")
    introduced |= {heads.stem(e) for operand in differentiated for e in walk(operand)}
    introduced |= {*defined, *_KNOWN_FUNCTIONS}
    for head, argument in (call.args for call in calls):
        built_in = heads.elementary(head) or heads.operator(head, argument)
        if built_in or heads.asymptotic(head) is not None or not (name := heads.stem(head)):
            continue
        if introduced.isdisjoint([name, name.replace("_prime", "")]):
            name = name.rstrip("_")
            advice = f"say what it is, or write {name} \\cdot (...) for a product"
            raise Unreadable(f"unknown function {name}; {advice}", head)


def refuse_loose_symbols(reading: Reading, sequent: Sequent, clauses: Sequence[Clause]) -> None:
    """A letter that is both a number and a function, or a set that is named once and no more."""
    mentions = Counter(
        heads.spelled(e) for c in clauses for e in walk(c.expr) if e.kind != "script"
    )
    variables = {symbol.name for symbol in sequent.free if not symbol.arguments}
    for term in subterms(*sequent.conclusions, *sequent.hypotheses):
        if term.op != "symbol" or term.symbol not in sequent.free:
            continue
        name = term.symbol.name
        if term.args and term.symbol not in reading.sequences and name in variables:
            cause = (
                f"{name} is both a number and a function; for a product write {name} \\cdot (...)"
            )
            raise Unreadable(cause, reading.printed.get(term, EMPTY))
    uses = Counter((s.name, len(s.arguments)) for s in sequent.free - reading.sequences)
    if twice := sorted(name for (name, _), count in uses.items() if count > 1):
        raise Unreadable(f"{twice[0]} is used as two sorts of thing; say which it is")
    supposed = frozenset().union(*(h.free for h in sequent.hypotheses))
    for primed in (s for s in sequent.free - supposed - reading.sequences if s.arguments):
        if primed.name in {f"{s.name}_prime" for s in supposed} and mentions[primed.name] == 1:
            raise Unreadable(f"say that {primed.name.removesuffix('_prime')} is a function")
    for function in (s for s in sequent.free if s.arguments and s not in reading.sequences):
        others = (s for s in sequent.free - reading.sequences if s.name == function.name)
        if any(0 < len(s.arguments) != len(function.arguments) for s in others):
            raise Unreadable(
                f"what is said of {function.name} is read only of a function of one argument"
            )
        namesakes = (s for s in sequent.free & reading.sequences if s.name == function.name)
        if any(s.arguments == function.arguments[:-1] for s in namesakes):
            raise Unreadable(f"{function.name} is both a sequence of numbers and one of functions")
    for member in (term for term in sequent.hypotheses if term.op == "in"):
        name = member.args[1].symbol.name if member.args[1].op == "symbol" else ""
        if name and mentions[name.removesuffix("_sup").removesuffix("_plus")] < 2:
            raise Unreadable(f"the set {name} is not known; say what holds of its members")
