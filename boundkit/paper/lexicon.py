"""What the letters of each passage are, from that passage and from the paper round it."""

from __future__ import annotations

import re
from collections import ChainMap, deque
from collections.abc import Sequence
from copy import copy

from boundkit.notation.expr import Expr, walk
from boundkit.notation.meaning.number_evidence import topics
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.meaning.randomness import follow_definitions, is_average
from boundkit.notation.meaning.statements import defined_side
from boundkit.notation.meaning.superscripts import indexed_above
from boundkit.notation.meaning.survey import declared_functions, survey
from boundkit.notation.meaning.vocabulary import RANDOM_QUALITIES, Vocabulary
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.tree import heads
from boundkit.notation.tree.functions_in_use import Uses
from boundkit.notation.tree.operators import applied
from boundkit.objects.sorts import Kind
from boundkit.paper.atlas import Atlas
from boundkit.paper.blocks import Begin
from boundkit.paper.passages import Event, Said
from boundkit.paper.prefixes import Prefixes
from boundkit.paper.structures import (
    Structures,
    functions_in_norms,
    noncommuting,
    spread,
    unknown_things,
    unnamed_subjects,
)

PASSAGES_REMEMBERED = 3
_LOG = r"\blog(?:s|arithms?)?\b"
_BASE = r"\bbase[- ]+(2|two|10|ten)\b"
_STATED_BASE = re.compile(
    rf"{_LOG}[^.]{{0,60}}?{_BASE}|{_BASE}[^.]{{0,30}}{_LOG}|\b(binary) logarithm"
)
_OTHER_NORMS = re.compile(
    r"\b(?:dual|arbitrary|general|any|some|given a|be a|supremum|uniform|sup) norm\b"
    r"|\bnormed\b|\bbanach\b"
)
_BARS = r"(?:\\left\s*)?(?:\\\||\\[lr]?Vert)"
_BARE_NORM = re.compile(
    rf"{_BARS}\s*(?:\\cdot|\w)\s*(?:\\right\s*)?(?:\\\||\\r?Vert)\s*(?:$|:?=.*\\(?:max|sup|sum))"
)
_EUCLIDEAN = re.compile(r"euclid|standard|usual|spectral|operator|length|induced|sqrt|[_^]\s*\{?2")
_EXPLAINING = frozenset(["denote", "denotes", "write", "define", "be", "stands"])
_VARYING = frozenset(
    ["error", "edge", "edges", "vector", "element", "policy", "prior", "permutation", "strategy"]
)
_OTHER_GAMMAS = frozenset(
    ["neighbours", "neighbors", "neighbourhood", "neighborhood", "autocovariance", "covariance"]
)
_SIGNED = re.compile(r"\b(?:signed|complex|vector|spectral|outer|risk|fuzzy)(?: \w+)? measure")
_DUAL = re.compile(r"(?:\\\||Vert)\s*_\s*\{?\s*(?:\*|\\ast|\\star)")
_INNER_PRODUCT = re.compile(r"\\langle|\\nabla|\\top|\\intercal")
_COMPLEX = re.compile(r"\\mathbb\s*\{?C\b|\\overline\{?z\b|Re\}?\s*(?:\\left)?\\langle")
_COMPLEX_SPACE = re.compile(r"\bcomplex (?:separable )?(?:hilbert|inner product) space")


def clauses_of(passage: Sequence[Event]) -> list[Clause]:
    return [c for event in passage if isinstance(event, Said) for c in event.sentence.clauses]


class Lexicon:
    """Carries from one passage to the next what a reader would remember."""

    def __init__(self, stream: Sequence[Event], atlas: Atlas) -> None:
        formulas = [clause.expr for clause in clauses_of(stream)]
        self.uses = Uses()
        self.uses.note(formulas)
        self.prefixes = Prefixes(formulas, self.uses.applied)
        self.atlas, self.structures = atlas, Structures()
        self.values: dict[str, Expr] = {}  # what each letter was last said to equal
        self.dependent: dict[str, set[str]] = {}  # on what words have said each stem depends
        self.inferred: deque[dict[str, Kind]] = deque(maxlen=PASSAGES_REMEMBERED)
        prose = " . ".join(_prose(event, atlas) for event in stream if isinstance(event, Said))
        base = _STATED_BASE.search(prose)
        self.remembered = Vocabulary(
            indexed_above=indexed_above(formulas),
            complex=bool(_COMPLEX_SPACE.search(prose)),
            signed_measures=bool(_SIGNED.search(prose)),
            log_base=base and (10 if {"10", "ten"} & set(base.groups()) else 2),
        )

    def start_section(self) -> None:
        """Forget domains and dependences. Sorts stay, since a forgotten matrix would commute."""
        self.remembered.domains, self.remembered.projections = {}, {}
        self.remembered.depends, self.dependent = {}, {}

    def vocabulary(
        self, passage: Sequence[Event], more: Sequence[Expr], declared: Sequence[Expr]
    ) -> Vocabulary:
        """Give the passage's formulas their operators, and settle its letters.

        `more` has statements from elsewhere that belong to it, such as those of a proof's theorem;
        of these, the `declared` bring letters in.
        """
        clauses, uses = clauses_of(passage), Uses(self.uses)
        marked = self.prefixes.marked([clause.expr for clause in clauses], declared)
        for clause, expr in zip(clauses, marked, strict=True):
            clause.expr = expr
        uses.note(clause.expr for clause in clauses)
        uses.applied |= declared_functions([*declared, *(clause.expr for clause in clauses)])
        for clause in clauses:
            clause.expr = uses.with_named_functions(applied(clause.expr, uses.is_function))
        before = self.remembered
        numbers = {n for event in passage if isinstance(event, Said) for n in event.formulas}
        latex = " ".join(self.atlas.formulas[number].text for number in numbers)
        vocabulary = Vocabulary(
            earlier=Vocabulary(
                kinds=dict(ChainMap(*self.inferred, before.kinds)), numbers=before.numbers
            ),
            sizes={},
            domains=copy(before.domains),
            indexed_above=before.indexed_above,
            variables=copy(before.variables),
            depends=copy(before.depends),
            differentiable=copy(before.differentiable),
            projections=copy(before.projections),
            complex=before.complex or bool(_COMPLEX.search(latex)),
            log_base=before.log_base,
            signed_measures=before.signed_measures,
            named_in_words=before.named_in_words,  # shared, and so they last through the paper
            seen_as_constants=before.seen_as_constants,
            euclidean=self.is_euclidean(passage, latex),
            topics=topics(w for event in passage if isinstance(event, Said) for w in event.words),
        )
        declarations = [c.expr for c in clauses if c.expr and _brings_in(c)]
        declarations = [*declared, *declarations]
        statements = [*more, *(clause.expr for clause in clauses)]
        self.note_variables(passage, vocabulary)
        printed = (self.atlas.formulas[number].text.strip() for number in numbers)
        vocabulary.named_in_words.update(filter(str.isalpha, printed))
        in_words = self.dependence_in_words(passage, uses)
        for stem, letters in in_words.items():
            vocabulary.depends[stem] = vocabulary.depends.get(stem, frozenset()) | letters
        self.note_randomness(vocabulary, declarations, statements)
        if averages := any(is_average(e) for statement in statements for e in walk(statement)):
            vocabulary.random |= before.random
        vocabulary.kinds |= noncommuting(vocabulary, statements)
        vocabulary.functions |= functions_in_norms(statements)
        survey(vocabulary, statements, [*self.structures.declarations(declarations), *declarations])
        follow_definitions(vocabulary, self.values if averages else {})
        vocabulary.kinds |= dict.fromkeys(vocabulary.integrated - vocabulary.declared, "real")
        self.remember_kinds(vocabulary)
        before.numbers = before.numbers | vocabulary.numbers
        # These guesses are for this passage alone.
        spread(vocabulary, statements)
        for said in (event for event in passage if isinstance(event, Said)):
            vocabulary.kinds |= unnamed_subjects(vocabulary, said)
            vocabulary.kinds |= unknown_things(vocabulary, said, statements)
        for name in ("domains", "variables", "depends", "differentiable", "projections"):
            setattr(before, name, copy(getattr(vocabulary, name)))
        before.depends = {key: on for key, on in before.depends.items() if key not in in_words}
        return vocabulary

    def dependence_in_words(self, passage: Sequence[Event], uses: Uses) -> dict[str, set[str]]:
        """After "$C$ depends on $n$", C is no constant in a sum over n, until it is a new C."""
        brought_in = (c for c in clauses_of(passage) if c.opener in ("let", "some"))
        new = {stem for clause in brought_in for stem in clause.subjects}
        found = {stem: on for stem, on in self.dependent.items() if stem not in new}
        for said in (event for event in passage if isinstance(event, Said)):
            stated = said.sentence.mentions.depends.items()
            found |= {stem: on for stem, on in stated if stem not in uses.applied}
        if not any(isinstance(event, Begin) and event.kind == "theorem" for event in passage):
            self.dependent = found
        return found

    def note_randomness(
        self, vocabulary: Vocabulary, declarations: Sequence[Expr], statements: Sequence[Expr]
    ) -> None:
        """What was said to be random, or drawn from a law, is so until it is brought in again."""
        random = self.remembered.random
        for key in (key for expr in declarations for key in _subject_keys(vocabulary, expr)):
            random.discard(key)
            self.values.pop(key, None)
        for expr in statements:
            side = defined_side(expr)
            if side and side is expr.args[0] and side.kind != "call":
                self.values[vocabulary.key(side) or ""] = expr.args[2]
            if expr.text in RANDOM_QUALITIES or _is_a_draw(expr):
                random |= _subject_keys(vocabulary, expr)

    def remember_kinds(self, vocabulary: Vocabulary) -> None:
        """A declaration is remembered until the next one, and a guess only for a few passages."""
        kinds: dict[str, Kind] = {
            k: kind for k, kind in vocabulary.kinds.items() if kind != "truth"
        }
        self.inferred.appendleft(kinds)
        for key, kind in kinds.items():
            if key in vocabulary.declared or kind == "real":
                self.remembered.kinds[key] = kind

    def is_euclidean(self, passage: Sequence[Event], latex: str) -> bool:
        """Whether a bare norm is Euclidean. After other norms, that takes an inner product."""
        prose = " ".join(" ".join(event.words) for event in passage if isinstance(event, Said))
        spoken = (event for event in passage if isinstance(event, Said))
        if _OTHER_NORMS.search(prose) or _DUAL.search(latex) or any(map(self.names_a_norm, spoken)):
            self.remembered.euclidean = False
            return False
        return self.remembered.euclidean or bool(_INNER_PRODUCT.search(latex))

    def names_a_norm(self, said: Said) -> bool:
        """Whether it says what the bars with no subscript mean, and that is not Euclid's length."""
        formulas = [self.atlas.formulas[number].text.strip() for number in said.formulas]
        usual = _EUCLIDEAN.search(" ".join([*said.words, *formulas]))
        explains = not _EXPLAINING.isdisjoint(said.words)
        return explains and not usual and any(map(_BARE_NORM.match, formulas))

    def note_variables(self, passage: Sequence[Event], vocabulary: Vocabulary) -> None:
        """Note where words show e, π or Γ to be an ordinary letter, as in "the error $e$"."""
        for said in (event for event in passage if isinstance(event, Said)):
            named = {self.atlas.formulas[n].text.strip("\\ ") for n in said.formulas} & {"e", "pi"}
            if not _OTHER_GAMMAS.isdisjoint(said.words):
                latex = " ".join(self.atlas.formulas[n].text for n in said.formulas)
                vocabulary.variables.update(["Gamma"] if r"\Gamma" in latex else [])
            vocabulary.variables |= named if not _VARYING.isdisjoint(said.words) else set()


def _subject_keys(vocabulary: Vocabulary, statement: Expr) -> set[str]:
    side = statement.args[0] if statement.kind in ("chain", "quality") else statement
    return {key for member, _ in subjects(side) or () if (key := vocabulary.key(member))}


def _is_a_draw(expr: Expr) -> bool:
    """As X ~ N(0, 1) and x ~ P are, and a_n ~ 1/n is not."""
    if expr.kind != "chain" or expr.args[1].text != "∼":
        return False
    law = expr.args[2].args[0] if expr.args[2].kind == "call" else expr.args[2]
    return heads.stem(law) is not None and not heads.elementary(law)


def _brings_in(clause: Clause) -> bool:
    marked = clause.expr.kind == "chain" and clause.expr.args[1].text in (":=", "=:", ":")
    return clause.role == "hypothesis" or (
        marked and bool(defined_side(clause.expr) or clause.expr.args[1].text == ":")
    )


def _prose(said: Said, atlas: Atlas) -> str:
    """The sentence's words, with the formulas that are only a number or the sign of a logarithm."""
    short = [atlas.formulas[n].text.strip("\\ ") for n in said.formulas]
    tail = [text for text in short if text in ("2", "10")] if "base" in said.words else []
    head = ["log"] if "log" in short else []
    if any(re.fullmatch(r"(?:log\s*:?=\s*\\)?log\s*_\s*\{?2\}?", text) for text in short):
        head += ["log base 2"] if head or any("=" in text for text in short) else []
    spoken = [f"base {tail[0]}" if word == "base" and tail else word for word in said.words]
    return " ".join([*head, *spoken])
