"""Sentences as hypotheses and a conclusion.

Every word and every symbol must be understood: a dropped hypothesis would refute a true claim.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping, Sequence

from boundkit.errors import InputError
from boundkit.notation.expr import Expr, items, name_of, walk
from boundkit.notation.meaning.calculus import mapping
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.members import flattened
from boundkit.notation.meaning.odd_roots import with_plain_roots
from boundkit.notation.meaning.reading import Reading
from boundkit.notation.meaning.statements import STATEMENTS, conjuncts, links
from boundkit.notation.meaning.superscripts import indexed_above
from boundkit.notation.meaning.survey import declared_functions, survey
from boundkit.notation.meaning.truths import has_order_term
from boundkit.notation.meaning.understood import understood
from boundkit.notation.meaning.vocabulary import Vocabulary
from boundkit.notation.prose.clauses import Clause, tends
from boundkit.notation.sentences import abbreviations, pronouns, suspicions, tacit
from boundkit.notation.sentences.ambiguities import refuse_doubtful_words
from boundkit.notation.sentences.conventions import (
    Conventions,
    as_a_family,
    as_limit,
    is_dual_norm,
    monotone_sequence,
    positive_constants,
)
from boundkit.notation.sentences.descriptions import Descriptions
from boundkit.notation.sentences.grammar import GRAMMAR
from boundkit.notation.sentences.indices import generalised
from boundkit.notation.sentences.joining import SECOND_CLAIM, with_equality
from boundkit.notation.sentences.logic import all_of, conjuncts_of, subject
from boundkit.notation.sentences.parsing import NoParse
from boundkit.notation.sentences.scopes import Scopes
from boundkit.notation.sentences.splitting import POSSIBLE_STOP, split
from boundkit.notation.sentences.things import Things
from boundkit.notation.sentences.unstated_ranges import (
    UnderstoodRanges,
    declared_indices,
    implied_ranges,
    quantified_ranges,
)
from boundkit.notation.tokens import Source
from boundkit.notation.tree.functions_in_use import Uses
from boundkit.notation.tree.operators import applied
from boundkit.notation.tree.rows import Item
from boundkit.objects.nodes import Sequent

MAX_ITEMS = 2_000  # words and formulas of one claim
MAX_SENTENCE = 200  # and of one sentence, since the time to parse it grows faster than its length
_FIRST_WORDS = ("then", "let", "suppose", "show")
_LONGEST_LABEL = 4  # words; the parser may pass so many unknown ones before it is stuck
_COMMON = ("the", "a", "an", "and", "is", "are", "be", "of", "that", "with", "to", "in", "not")


def read_sentences(
    source: Source, spans: Sequence[tuple[int, int]], arities: Mapping[str, int]
) -> Sequent:
    """The first span of the text is the claim, and each of the others has more hypotheses.

    `arities` tells which names are known to be functions, and which numbers.
    """
    claim, *conditions = (split(source, *span) for span in spans)
    said: list[Item] = []
    for condition in conditions:
        if condition[:1] not in (["let"], ["suppose"]):
            said.append("suppose")
        said += [*condition, "."]
    said += claim
    if len(said) > MAX_ITEMS:
        raise InputError(f"the claim has more than {MAX_ITEMS:,} words and formulas")
    refuse_doubtful_words(said)
    runs = itertools.groupby(said, lambda item: item in (".", "?"))
    parts = [part for is_stop, run in runs if not is_stop for part in _parsed(source, list(run))]
    claims, others = _clauses(*_roles(source.text, parts))
    as_a_family([*claims, *others])
    vocabulary, declared = _settled(source, claims, others, arities)
    reading = Reading(vocabulary, strict=True)
    suspicions.refuse_unknown_functions([claim.expr for claim in claims], others, arities)
    sequent = with_plain_roots(_sequent(reading, claims, others, declared))
    suspicions.refuse_linear_independence(sequent, said)
    suspicions.refuse_all_random_variables(others)
    suspicions.refuse_idle_hypotheses(sequent, others, said)
    suspicions.refuse_unmet_words(sequent, said)
    suspicions.refuse_one_step(sequent, reading.sequences)
    if "surely" in said or "a.s." in said or "probability" in said:
        hypotheses = tuple(map(tacit.off_a_null_set_each, sequent.hypotheses))
        return Sequent(sequent.conclusions, hypotheses)
    return sequent


def _parsed(source: Source, said: list[Item]) -> list[tuple[str, Expr]]:
    """The statements of one sentence, each with its role."""
    for place, (item, following) in enumerate(itertools.pairwise(said)):
        if item == POSSIBLE_STOP and following in _FIRST_WORDS:
            return [*_parsed(source, said[:place]), *_parsed(source, said[place + 1 :])]
    said = [item for item in said if item != POSSIBLE_STOP]
    if not said:
        return []
    if len(said) > MAX_SENTENCE:
        raise InputError(f"a sentence has more than {MAX_SENTENCE} words and formulas")
    try:
        parts: list[tuple[str, Expr]] = GRAMMAR.parse("sentence", said)
    except NoParse as stuck:
        raise _not_understood(source, said, stuck.place) from None
    return parts


def _not_understood(source: Source, said: Sequence[Item], place: int) -> InputError:
    """The error for a sentence whose parse stopped at `place`. It blames a rare word before a
    common one."""
    ahead = [item for item in said[place:] if isinstance(item, Expr) or item[0].isalnum()]
    near = (item for item in said[max(place - _LONGEST_LABEL, 0) :] if isinstance(item, str))
    strange: list[Item] = [w for w in near if w not in GRAMMAR.words and not w[0].isdigit()]
    culprits = strange or [item for item in ahead if item not in _COMMON] or ahead or said[-1:]
    if isinstance(culprit := culprits[0], Expr):
        return source.error("it is not clear what the sentence says of this", culprit)
    cause = f"the word {culprit!r} is not understood here"
    start = max((e.end for e in said[: place - 1] if isinstance(e, Expr)), default=0)
    word = re.compile(rf"(?i)(?<![\\\w]){re.escape(culprit)}\b")
    if found := word.search(source.text, start) or word.search(source.text):
        return InputError(cause, text=source.text, start=found.start(), end=found.end())
    return InputError(cause)


def _roles(text: str, parts: Sequence[tuple[str, Expr]]) -> tuple[list[tuple[str, Expr]], Expr]:
    """What is supposed, and what is claimed. A description may stand alone before "then"."""
    supposed: list[tuple[str, Expr]] = []
    claimed: list[Expr] = []
    for place, (role, statement) in enumerate(parts):
        later = [other for other, _ in parts[place + 1 :] if other not in ("let", "suppose")]
        if role == "stated" and later[:1] == ["then"] and not claimed and _describes(statement):
            role = "let"
        adds = role == "moreover" or (role == "stated" and statement.kind == "if")
        if role.startswith("equality") and claimed:
            claimed[-1] = with_equality(claimed[-1], (role.split()[1], statement))
        elif role.startswith("equality"):
            raise InputError(SECOND_CLAIM, text=text)
        elif role in ("let", "suppose") and not (claimed and later):
            supposed.append((role, statement))
        elif not claimed or (adds and all(e.kind != "if" for e in claimed)):
            claimed.append(statement)
        else:
            raise InputError(SECOND_CLAIM, text=text)
    if not claimed:
        raise InputError(SECOND_CLAIM, text=text)
    return supposed, all_of(claimed)


def _describes(statement: Expr) -> bool:
    """Whether it only says what its letters are, as "$x$ is positive" does."""
    parts = conjuncts_of(statement)
    return all(
        e.kind in ("described", "given") or (e.kind == "chain" and subject(e)) for e in parts
    )


def _clauses(
    supposed: Sequence[tuple[str, Expr]], claim: Expr
) -> tuple[list[Clause], list[Clause]]:
    """The claims and the hypotheses, with what each description says in its place."""
    statements = abbreviations.in_coordinates([*(statement for _, statement in supposed), claim])
    statements = abbreviations.as_families(abbreviations.lettered(statements))
    statements = [abbreviations.in_words(abbreviations.likewise(e)) for e in statements]
    with_pronouns = Things(statements[:-1], statements[-1:])
    statements = [pronouns.resolved(with_pronouns, statement) for statement in statements]
    suspicions.refuse_doubtful_descriptions(statements)
    things = Things(statements[:-1], statements[-1:])
    suspicions.refuse_a_signed_deviation(things, statements[-1])
    suspicions.refuse_a_fixed_point(things)
    descriptions = Descriptions(things)
    *spelled, claim = map(descriptions.spelled_out, statements)
    unsaid = dict.fromkeys([*things.declarations, *descriptions.terms.presupposed])
    implied = [("let", statement) for statement in unsaid]
    openers = (opener for opener, _ in supposed)
    scopes = Scopes([*zip(openers, spelled, strict=True), *implied], claim, things.sides)
    return scopes.claims, scopes.hypotheses


def _settled(
    source: Source,
    claims: Sequence[Clause],
    hypotheses: list[Clause],
    arities: Mapping[str, int],
) -> tuple[Vocabulary, Mapping[str, set[Expr]]]:
    """What sort of thing each letter is, and the declared range of each sequence.

    On the way, each clause gets a tree with its functions applied, and the ranges that go without
    saying join the hypotheses.
    """
    clauses = [*claims, *hypotheses]
    functions = {c.expr.args[0] for c in clauses if c.expr.text == "function"}
    conventions = Conventions(clauses)
    for clause in clauses:
        of_functions = clause.expr.kind == "quality" and clause.expr.args[0] in functions
        clause.expr = conventions.applied_to(clause.expr)
        clause.expr = clause.expr if of_functions else monotone_sequence(clause.expr)
    uses = Uses()
    uses.note(clause.expr for clause in clauses)
    uses.applied |= declared_functions(clause.expr for clause in clauses)
    uses.applied |= {name for name, arity in arities.items() if arity}
    for chain in (clause.expr for clause in hypotheses if clause.expr.kind == "chain"):
        first, *_, sign, last = chain.args  # in "x + y = c", the c is no function
        if sign.text == "=" and not name_of(first) and (name := name_of(last)):
            uses.alone.add(name)
    uses.alone |= {name for name, arity in arities.items() if not arity}
    vocabulary = Vocabulary(indexed_above=indexed_above(clause.expr for clause in clauses))
    for clause in clauses:
        clause.expr = applied(clause.expr, uses.is_function, source)
    ranges = UnderstoodRanges(clauses)
    for clause in clauses:
        clause.expr = ranges.applied_to(clause.expr)
    statements = [clause.expr for clause in clauses]
    survey(vocabulary, statements, [clause.expr for clause in hypotheses], all_declared=True)
    tacit.settle_entries(vocabulary, statements)
    tacit.spread_randomness(vocabulary, [clause.expr for clause in hypotheses])
    tacit.projections(vocabulary, statements)
    vocabulary.euclidean &= not any(map(is_dual_norm, (e for s in statements for e in walk(s))))
    suspicions.refuse_other_senses(vocabulary, statements)
    for hypothesis in hypotheses:
        declared_indices(hypothesis, ranges.of_stem)
    for clause in clauses:
        clause.expr = quantified_ranges(clause.expr, vocabulary.domains, ranges.of_stem)
    for claim in claims:
        tacit.variables_of_bars(vocabulary, claim.expr, hypotheses)
        found = list(implied_ranges(claim.expr, hypotheses, vocabulary.domains, ranges.of_stem))
        hypotheses += [Clause(member, "hypothesis", "for") for member in dict.fromkeys(found)]
    return vocabulary, ranges.of_stem


def _sequent(
    reading: Reading,
    claims: Sequence[Clause],
    others: Sequence[Clause],
    declared: Mapping[str, set[Expr]],
) -> Sequent:
    whole = Expr("all of", "", tuple(claim.expr for claim in claims))
    parts = [part for e in whole.args for part in (links(e) if e.kind == "chain" else [e])]
    parts, others = _in_the_limit(parts, others)
    conclusions = [truth for part in parts for truth in conjuncts(reading.truth(part))]
    if not conclusions:
        raise InputError("this claims nothing")
    stated = (c for c in others if c.expr.kind in STATEMENTS and not c.governs)
    meant = [expr for clause in stated for expr in generalised(clause, whole, others, declared)]
    meant = [expr for expr in (*meant, *positive_constants(meant)) if expr.text != "continuous"]
    hypotheses = dict.fromkeys(truth for expr in meant for truth in conjuncts(reading.truth(expr)))
    sequent = tacit.whole_indices(Sequent(tuple(conclusions), tuple(hypotheses)), reading.sequences)
    continuous = (clause.expr.args[0] for clause in others if clause.expr.text == "continuous")
    for function in (f for side in continuous for f in items(side) if name_of(f)):
        more = tacit.continuity(mapping(reading, function), sequent)
        sequent = Sequent(sequent.conclusions, (*sequent.hypotheses, *more))
    suspicions.refuse_loose_symbols(reading, sequent, [*claims, *others])
    sequent = tacit.whole_counts(tacit.without_unused_definitions(sequent))
    return understood(flattened(sequent, reading.sequences))


def _in_the_limit(
    parts: list[Expr], others: Sequence[Clause]
) -> tuple[list[Expr], Sequence[Clause]]:
    """If the conclusions are limits or orders of growth, "as n → ∞" moves into each of them."""
    limit = next((clause for clause in others if tends(clause)), None)
    if not limit or any(part.kind != "chain" or len(part.args) != 3 for part in parts):
        if order := next(filter(has_order_term, parts), None):
            raise Unreadable(r"say what tends to what, as in `as $n \to \infty$`", order)
        return parts, others
    limits = [as_limit(link, limit.expr) for link in parts]
    if limits == parts and not any(map(has_order_term, parts)):
        return parts, others
    uniform = dict.fromkeys(e for c in others if c.opener == "uniformly" for e in _letters(c))
    parts = [
        Expr("tending", "", (link, limit.expr, *uniform)) if has_order_term(link) else link
        for link in limits
    ]
    return parts, [clause for clause in others if clause is not limit]


def _letters(clause: Clause) -> list[Expr]:
    return [e for e in walk(clause.expr) if e.kind == "letter" and e.text in clause.subjects]
