"""Sentences as hypotheses and a conclusion.

Every word and every symbol must be understood: a dropped hypothesis would refute a true claim.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

from boundkit.errors import InputError
from boundkit.notation.expr import Expr, items, name_of, walk
from boundkit.notation.meaning.calculus import mapping
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.reading import Reading
from boundkit.notation.meaning.statements import (
    conjuncts,
    flattened,
    links,
    understood,
)
from boundkit.notation.meaning.survey import declared_functions, indexed_above, survey
from boundkit.notation.meaning.truths import has_order_term
from boundkit.notation.meaning.vocabulary import Vocabulary
from boundkit.notation.prose import phrases
from boundkit.notation.prose.clauses import Clause, Sentence, tends
from boundkit.notation.prose.roles import read_sentence
from boundkit.notation.sentences import glosses, suspicions, tacit
from boundkit.notation.sentences.conventions import (
    Conventions,
    UnderstoodRanges,
    as_limit,
    is_dual_norm,
    monotone_sequence,
    positive_constants,
)
from boundkit.notation.sentences.indices import generalised
from boundkit.notation.sentences.paraphrases import paraphrased
from boundkit.notation.tokens import Source
from boundkit.notation.tree.functions_in_use import Uses
from boundkit.notation.tree.lists import is_range
from boundkit.notation.tree.operators import applied
from boundkit.notation.tree.rows import Item, read_formula, variant_letters, words
from boundkit.objects.nodes import Sequent

MAX_ITEMS = 2_000  # words and formulas of one claim
_MATHEMATICS = re.compile(
    r"\$\$(.+?)\$\$|\$(.+?)\$|\\\[(.+?)\\\]|\\\((.+?)\\\)|(\\begin\{(\w+\*?)\}.*?\\end\{\6\})",
    re.DOTALL,
)
_NO_PROSE = re.compile(r"[^\w\s,.;:?()'’~–-]|(?<!probability )(?<!to )\d")
_FAMILIAR = {
    word
    for table in (phrases.OPENERS, phrases.COPULAS, phrases.QUALITIES)
    for phrase in table
    for word in phrase[:1]
}


def read_sentences(
    source: Source, spans: Sequence[tuple[int, int]], arities: Mapping[str, int]
) -> Sequent:
    """The first span of the text is the claim, and each of the others has more hypotheses.

    `arities` tells which names are known to be functions, and which numbers.
    """
    claim, *conditions = (list(_items(source, *span)) for span in spans)
    said = [*(item for condition in conditions for item in ("suppose", *condition, ".")), *claim]
    if len(said) > MAX_ITEMS:
        raise InputError(f"the claim has more than {MAX_ITEMS:,} words and formulas")
    runs = itertools.groupby(paraphrased(said), lambda item: item == ".")
    sentences = [_read(list(run)) for is_stop, run in runs if not is_stop]
    _refuse_unread_words(source.text, sentences)
    for sentence in sentences:
        sentence.clauses = glosses.spelled_out(sentence.clauses)
    claims, others = _claims_and_hypotheses(source.text, sentences)
    suspicions.refuse_stray_conditions(sentences)
    glosses.as_a_family([*claims, *others])
    reading = Reading(_settled(source, claims, others, arities), strict=True)
    suspicions.refuse_unknown_functions([claim.expr for claim in claims], others, arities)
    sequent = _sequent(reading, claims, others)
    suspicions.refuse_idle_hypotheses(sequent, others, said)
    if "surely" in said or "a.s." in said or "probability" in said:
        return Sequent(sequent.conclusions, (*map(tacit.off_a_null_set_each, sequent.hypotheses),))
    return sequent


def _read(said: list[Item]) -> Sentence:
    """In "a symmetric matrix $A$ satisfies ...", the description is supposed."""
    sentence = read_sentence(said)
    if said[0] in ("a", "an", "given") and not any(verb in said for verb in ("is", "are", "has")):
        for clause in (clause for clause in sentence.clauses if clause.opener == "said"):
            clause.opener = "let"
    return sentence


def _items(source: Source, position: int, end: int) -> Iterator[Item]:
    text = source.text
    variants = variant_letters([text])
    if not _MATHEMATICS.search(text, position, end):
        yield from read_formula(
            text[position:end], position, variants, loose_words=True, typed=source
        )
        return
    for found in _MATHEMATICS.finditer(text, position, end):
        yield from _prose(text, position, found.start())
        group = next(n for n in range(1, 6) if found[n] is not None)
        yield from read_formula(found[group], found.start(group), variants, typed=source)
        position = found.end()
    yield from _prose(text, position, end)


def _prose(text: str, start: int, end: int) -> list[str]:
    if stray := _NO_PROSE.search(text, start, end):
        cause = "put all of the mathematics between dollar signs, or none of it"
        raise InputError(cause, text=text, start=stray.start())
    return words(text[start:end])


def _refuse_unread_words(text: str, sentences: Sequence[Sentence]) -> None:
    """A familiar word is most often unread because a strange one follows it."""
    unread = [word for sentence in sentences for word in sentence.unread]
    if not unread:
        return
    if "-glossed" in unread and set(unread) <= {"-glossed", *_FAMILIAR}:
        raise InputError("it is not clear of what a description is said", text=text)
    unread = [word for word in unread if word != "-glossed"]
    word = next((word for word in unread if word not in _FAMILIAR), unread[0])
    cause = f"the word {word!r} is not understood here"
    if found := re.search(rf"(?i)(?<![\\\w]){re.escape(word.lstrip('-'))}\b", text):
        raise InputError(cause, text=text, start=found.start(), end=found.end())
    raise InputError(cause)


def _claims_and_hypotheses(
    text: str, sentences: Sequence[Sentence]
) -> tuple[list[Clause], list[Clause]]:
    """What the last sentence says of a letter, as in "then $A$ is symmetric", is claimed."""
    clauses = [clause for sentence in sentences for clause in sentence.clauses]
    asserted = [clause for clause in clauses if clause.role != "hypothesis"]
    said = [
        clause
        for sentence in sentences[-1:]
        for clause in sentence.clauses
        if clause.opener == "said"
    ]
    joined = all(
        c.role == "claim" and c.opener == "then" and c in sentences[-1].clauses for c in asserted
    )
    several = len(asserted) > 1 and not (joined and _are_apart(text, asserted))
    if several or not (asserted or said) or any(clause.hedged for clause in clauses):
        raise InputError("expected hypotheses, and then one chain of relations", text=text)
    for clause in said:
        clause.role = "claim"
    claims = [clause for clause in clauses if clause.role != "hypothesis"]
    return claims, [clause for clause in clauses if clause.role == "hypothesis"]


def _are_apart(text: str, claims: Sequence[Clause]) -> bool:
    """Whether "and" joins the claims. A range after it may be meant as a condition."""
    return all(
        re.fullmatch(r"[\s$,]*and[\s$]*", text[first.expr.end : second.expr.start])
        and not is_range(second.expr)
        for first, second in itertools.pairwise(claims)
    )


def _settled(
    source: Source,
    claims: Sequence[Clause],
    hypotheses: list[Clause],
    arities: Mapping[str, int],
) -> Vocabulary:
    """What the letters are. Each clause's tree is replaced by one with its functions applied,
    and the ranges that go without saying join the hypotheses."""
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
    uses.alone |= {name for name, arity in arities.items() if not arity}
    vocabulary = Vocabulary(indexed_above=indexed_above(clause.expr for clause in clauses))
    for clause in clauses:
        clause.expr = applied(clause.expr, uses.is_function, source)
    ranges = UnderstoodRanges(clauses)
    for clause in clauses:
        clause.expr = ranges.applied_to(clause.expr)
    statements = [clause.expr for clause in clauses]
    survey(vocabulary, statements, [clause.expr for clause in hypotheses], all_declared=True)
    suspicions.settle_entries(vocabulary, statements)
    tacit.spread_randomness(vocabulary, [clause.expr for clause in hypotheses])
    tacit.projections(vocabulary, statements)
    vocabulary.euclidean &= not any(map(is_dual_norm, (e for s in statements for e in walk(s))))
    suspicions.refuse_other_senses(vocabulary, statements)
    for hypothesis in hypotheses:
        tacit.declared_indices(hypothesis, ranges.of_stem)
    for claim in claims:
        tacit.variables_of_bars(vocabulary, claim.expr, hypotheses)
        found = list(tacit.ranges(claim.expr, hypotheses, vocabulary.domains, ranges.of_stem))
        hypotheses += [Clause(member, "hypothesis", "for") for member in dict.fromkeys(found)]
    return vocabulary


def _sequent(reading: Reading, claims: Sequence[Clause], others: Sequence[Clause]) -> Sequent:
    whole = Expr("all of", "", tuple(claim.expr for claim in claims))
    parts = [part for e in whole.args for part in (links(e) if e.kind == "chain" else [e])]
    limit = next((clause for clause in others if tends(clause)), None)
    if limit and all(part.kind == "chain" and len(part.args) == 3 for part in parts):
        uniform = dict.fromkeys(e for c in others if c.opener == "uniformly" for e in _letters(c))
        limits = [as_limit(link, limit.expr) for link in parts]
        if limits != parts or any(map(has_order_term, parts)):
            parts = [
                Expr("tending", "", (link, limit.expr, *uniform)) if has_order_term(link) else link
                for link in limits
            ]
            others = [clause for clause in others if clause is not limit]
    elif order := next(filter(has_order_term, parts), None):
        raise Unreadable("say what tends to what, as in `as $n \\to \\infty$`", order)
    conclusions = [truth for part in parts for truth in conjuncts(reading.truth(part))]
    if not conclusions:
        raise InputError("this claims nothing")
    stated = (c for c in others if c.expr.kind in ("chain", "quality", "forall") and not c.governs)
    meant = [expr for clause in stated for expr in generalised(clause, whole, others)]
    meant = [expr for expr in (*meant, *positive_constants(meant)) if expr.text != "continuous"]
    hypotheses = dict.fromkeys(truth for expr in meant for truth in conjuncts(reading.truth(expr)))
    sequent = tacit.whole_indices(Sequent(tuple(conclusions), tuple(hypotheses)), reading.sequences)
    continuous = (clause.expr.args[0] for clause in others if clause.expr.text == "continuous")
    for function in (f for side in continuous for f in items(side) if name_of(f)):
        more = tacit.continuity(mapping(reading, function), sequent)
        sequent = Sequent(sequent.conclusions, (*sequent.hypotheses, *more))
    suspicions.refuse_loose_symbols(reading, sequent, [*claims, *others])
    return understood(flattened(tacit.whole_counts(sequent), reading.sequences))


def _letters(clause: Clause) -> list[Expr]:
    return [e for e in walk(clause.expr) if e.kind == "letter" and e.text in clause.subjects]
