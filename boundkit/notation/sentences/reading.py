"""Sentences as hypotheses and a conclusion.

Every word and every symbol must be understood: a dropped hypothesis would refute a true claim.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from boundkit.errors import InputError
from boundkit.notation.expr import Expr, items, name_of, walk
from boundkit.notation.meaning.calculus import mapping
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.odd_roots import with_plain_roots
from boundkit.notation.meaning.reading import Reading
from boundkit.notation.meaning.statements import (
    STATEMENTS,
    conjuncts,
    flattened,
    links,
    understood,
)
from boundkit.notation.meaning.survey import declared_functions, indexed_above, survey
from boundkit.notation.meaning.truths import has_order_term
from boundkit.notation.meaning.vocabulary import Vocabulary
from boundkit.notation.prose.clauses import Clause, tends
from boundkit.notation.sentences import abbreviations, suspicions, tacit
from boundkit.notation.sentences.ambiguities import refuse_doubtful_words
from boundkit.notation.sentences.conventions import (
    Conventions,
    UnderstoodRanges,
    as_a_family,
    as_limit,
    is_dual_norm,
    monotone_sequence,
    positive_constants,
)
from boundkit.notation.sentences.descriptions import Descriptions
from boundkit.notation.sentences.dictionary import LOGICAL
from boundkit.notation.sentences.grammar import GRAMMAR
from boundkit.notation.sentences.indices import generalised
from boundkit.notation.sentences.joining import SECOND_CLAIM, with_equality
from boundkit.notation.sentences.logic import all_of, conjuncts_of, subject
from boundkit.notation.sentences.parsing import NoParse
from boundkit.notation.sentences.scopes import Scopes
from boundkit.notation.sentences.things import Things
from boundkit.notation.tokens import Source
from boundkit.notation.tree.functions_in_use import Uses
from boundkit.notation.tree.operators import applied
from boundkit.notation.tree.rows import Item, read_formula, variant_letters, words
from boundkit.objects.nodes import Sequent

MAX_ITEMS = 2_000  # words and formulas of one claim
MAX_SENTENCE = 200  # and of one sentence, since the time to parse it grows faster than its length
_MATHEMATICS = re.compile(
    r"\$\$(.+?)\$\$|\$(.+?)\$|\\\[(.+?)\\\]|\\\((.+?)\\\)|(\\begin\{(\w+\*?)\}.*?\\end\{\6\})",
    re.DOTALL,
)
_MARKUP = re.compile(
    r"\\begin\{(?:lemma|theorem|proposition|corollary|claim|fact)\*?\}(?:\[[^]$]*\])?"
    r"|\\end\{(?:lemma|theorem|proposition|corollary|claim|fact)\*?\}"
    r"|\\label\{[^{}]*\}|\\emph\{(?P<words>[A-Za-z -]+)\}"
)
_NO_PROSE = re.compile(r"[^\w\s,.;:?()'’~–-]|[-–]\s*\d|(?<=\d),\d|(?<!\d)\.\d")
_SPELLINGS = {
    r"^(non|sub)-(?=\w)": r"\1",
    r"iz(?=e|ing|ation)(?<!siz)": "is",
    r"^centered$": "centred",
    r"^h(o|oe)lder": "hölder",
    r"['’]s$": "",
}
_REACH = 4  # words, of a name, that are taken before the parser finds that no formula has it
_COMMON = ("the", "a", "an", "and", "is", "are", "be", "of", "that", "with", "to", "in", "not")


def read_sentences(
    source: Source, spans: Sequence[tuple[int, int]], arities: Mapping[str, int]
) -> Sequent:
    """The first span of the text is the claim, and each of the others has more hypotheses.

    `arities` tells which names are known to be functions, and which numbers.
    """
    claim, *conditions = (list(_spelled(_items(source, *span))) for span in spans)
    said: list[Item] = []
    for condition in conditions:
        said += [*["suppose"] * (condition[:1] not in (["let"], ["suppose"])), *condition, "."]
    said += claim
    if len(said) > MAX_ITEMS:
        raise InputError(f"the claim has more than {MAX_ITEMS:,} words and formulas")
    refuse_doubtful_words(said)
    runs = itertools.groupby(said, lambda item: item in (".", "?"))
    parts = [part for is_stop, run in runs if not is_stop for part in _parsed(source, list(run))]
    claims, others = _clauses(*_roles(source.text, parts))
    as_a_family([*claims, *others])
    reading = Reading(_settled(source, claims, others, arities), strict=True)
    suspicions.refuse_unknown_functions([claim.expr for claim in claims], others, arities)
    sequent = with_plain_roots(_sequent(reading, claims, others))
    suspicions.refuse_idle_hypotheses(sequent, others, said)
    suspicions.refuse_unmet_words(sequent, said)
    suspicions.refuse_one_step(sequent, reading.sequences)
    if "surely" in said or "a.s." in said or "probability" in said:
        return Sequent(sequent.conclusions, (*map(tacit.off_a_null_set_each, sequent.hypotheses),))
    return sequent


def _spelled(said: Iterable[Item]) -> Iterator[Item]:
    """Each word as the dictionary spells it. Only the hyphen after a formula is kept."""
    for item in said:
        if isinstance(item, Expr):
            yield abbreviations.tidied(item)
            continue
        yield from "-" * item.startswith("-")
        item = item.lstrip("-")
        for pattern, spelling in _SPELLINGS.items():
            item = re.sub(pattern, spelling, item)
        yield from item.split("-")
        if item.count(".") > 1:  # the stop of "i.i.d." may end the sentence too
            yield ""


def _parsed(source: Source, said: list[Item]) -> list[tuple[str, Expr]]:
    for place, item in enumerate(said):
        if item == "" and said[place + 1 : place + 2] in (["then"], ["let"], ["suppose"], ["show"]):
            return [*_parsed(source, said[:place]), *_parsed(source, said[place + 1 :])]
    said = [item for item in said if item != ""]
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
    """A common word is most often unread because of the one that follows it."""
    ahead = [item for item in said[place:] if isinstance(item, Expr) or item[0].isalnum()]
    near = (item for item in said[max(place - _REACH, 0) :] if isinstance(item, str))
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
    statements = list(map(Things(statements[:-1], statements[-1:]).resolved, statements))
    suspicions.refuse_doubtful_descriptions(statements)
    things = Things(statements[:-1], statements[-1:])
    descriptions = Descriptions(things)
    *spelled, claim = map(descriptions.spelled_out, statements)
    implied = [
        ("let", e) for e in dict.fromkeys([*things.declarations, *descriptions.terms.presupposed])
    ]
    openers = (opener for opener, _ in supposed)
    scopes = Scopes([*zip(openers, spelled, strict=True), *implied], claim, things.sides)
    return scopes.claims, scopes.hypotheses


def only_words(text: str) -> bool:
    """As in "every positive definite matrix is invertible"."""
    return " is " in text and not re.search(r"[^A-Za-z ,.-]|\b[b-zB-Z]\b", text)


def _items(source: Source, position: int, end: int) -> Iterator[Item]:
    text = _MARKUP.sub(_blanked, source.text)
    formulas = [found[0] for found in _MATHEMATICS.finditer(text)]
    variants = variant_letters([" ".join(formulas) or text])
    if not _MATHEMATICS.search(text, position, end) and not only_words(text[position:end]):
        said = read_formula(text[position:end], position, variants, loose_words=True, typed=source)
        for before, item, after in zip(["", *said], said, [*said[1:], ""], strict=False):
            is_article = before in ("be", "is") and isinstance(after, str) and after.isalpha()
            yield (
                "a" if is_article and item == Expr("letter", "a") and after not in LOGICAL else item
            )
        return
    for found in _MATHEMATICS.finditer(text, position, end):
        yield from _prose(text, position, found.start())
        group = next(n for n in range(1, 6) if found[n] is not None)
        yield from read_formula(found[group], found.start(group), variants, typed=source)
        position = found.end()
    yield from _prose(text, position, end)


def _blanked(found: re.Match[str]) -> str:
    """All but its words, so that each formula stays in its place."""
    return (found["words"] or "").center(len(found[0]))


def _prose(text: str, start: int, end: int) -> list[str]:
    if stray := _NO_PROSE.search(text, start, end):
        cause = "put all of the mathematics between dollar signs, or none of it"
        raise InputError(cause, text=text, start=stray.start())
    return words(text[start:end])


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
    equations = (
        c.expr.args for c in hypotheses if c.expr.kind == "chain" and not name_of(c.expr.args[0])
    )
    uses.alone |= {
        name for *_, sign, end in equations if sign.text == "=" and (name := name_of(end))
    }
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
    for clause in clauses:
        clause.expr = tacit.quantified_ranges(clause.expr, vocabulary.domains, ranges.of_stem)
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
    stated = (c for c in others if c.expr.kind in STATEMENTS and not c.governs)
    meant = [expr for clause in stated for expr in generalised(clause, whole, others)]
    meant = [expr for expr in (*meant, *positive_constants(meant)) if expr.text != "continuous"]
    hypotheses = dict.fromkeys(truth for expr in meant for truth in conjuncts(reading.truth(expr)))
    sequent = tacit.whole_indices(Sequent(tuple(conclusions), tuple(hypotheses)), reading.sequences)
    continuous = (clause.expr.args[0] for clause in others if clause.expr.text == "continuous")
    for function in (f for side in continuous for f in items(side) if name_of(f)):
        more = tacit.continuity(mapping(reading, function), sequent)
        sequent = Sequent(sequent.conclusions, (*sequent.hypotheses, *more))
    suspicions.refuse_loose_symbols(reading, sequent, [*claims, *others])
    return understood(
        flattened(tacit.whole_counts(tacit.without_unused_definitions(sequent)), reading.sequences)
    )


def _letters(clause: Clause) -> list[Expr]:
    return [e for e in walk(clause.expr) if e.kind == "letter" and e.text in clause.subjects]
