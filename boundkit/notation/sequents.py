"""Sentences about vectors, sums, expectations and functions, as one claim.

Every word and every symbol must be understood: a dropped hypothesis would refute a true claim.
"""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from boundkit.errors import InputError, NeedsConstant
from boundkit.kernel.terms import ARITY
from boundkit.notation.definitions import Definitions
from boundkit.notation.expr import Expr, name_of, walk
from boundkit.notation.lexer.pasted import refuse_eaten_backslash
from boundkit.notation.meaning.faults import Misread, Unreadable
from boundkit.notation.meaning.reading import Reading
from boundkit.notation.meaning.statements import (
    bound_letters,
    closed,
    conjuncts,
    defined_side,
    flattened,
    free_indices,
    links,
    understood,
)
from boundkit.notation.meaning.survey import declared_functions, indexed_above, survey
from boundkit.notation.meaning.truths import has_order_term
from boundkit.notation.meaning.vocabulary import Vocabulary
from boundkit.notation.plain.claims import read_plain
from boundkit.notation.prose.roles import Clause, Sentence, read_sentence, tends
from boundkit.notation.sizes import MAX_LENGTH
from boundkit.notation.tokens import NotScalar, Source
from boundkit.notation.tree import heads
from boundkit.notation.tree.functions_in_use import Uses
from boundkit.notation.tree.operators import applied
from boundkit.notation.tree.rows import Item, read_formula, variant_letters, words
from boundkit.objects.nodes import RELATIONS, Sequent, Symbol, subterms
from boundkit.objects.tidying import tidied

_MATHEMATICS = re.compile(
    r"\$\$(.+?)\$\$|\$(.+?)\$|\\\[(.+?)\\\]|\\\((.+?)\\\)|(\\begin\{(\w+\*?)\}.*?\\end\{\6\})",
    re.DOTALL,
)
Spans = Sequence[tuple[int, int]]
_KNOWN_FUNCTIONS = ("Gamma", "lambda_max", "lambda_min")
# Plain text that starts so is a sentence, and not the plain notation.
_SENTENCE = re.compile(r"\s*(?i:let|for|if|suppose|assume|given|every|any|as|we|it|fix)\s")
_DECLARATION = re.compile(r"\w\s*:\s*[(a-zR]")
_SCALAR = {*ARITY, *RELATIONS, "number", "range", "between", "integer", "and"}
# Signs that the text is meant to be about objects, and so that this reader's message is the help.
_OF_OBJECTS = re.compile(
    r"\\mathbb\s*\{?\s*(R\s*\}?\s*\^|[EP]\b)|\\(nabla|langle|top|lim|preceq|succeq|Pr)\b|\\\||‖"
    r"|\b(random|vectors?|matri(x|ces)|convex|concave|events?|sequences?|functions?)\b"
    r"|\b(norm|inner|grad|trace)\(|\bfor\b.*\w:\s*real\b|\bas \w+ ->"
)


def parse_sequent(
    text: str,
    *conditions: str,
    definitions: Definitions | None = None,
    constant: str | None = None,
) -> Sequent:
    r"""Read hypotheses and one chain of relations, in LaTeX or in the plain notation.

    Each condition has more hypotheses. The names of `definitions`, and `constant`, are known to be
    functions or numbers; they are not expanded.

    >>> print(parse_sequent(r"For $x, y \in \mathbb{R}^d$, $x^\top y \le \|x\| \|y\|$."))
    inner(x, y) <= norm(x)*norm(y) for x, y: vector(d)
    >>> print(parse_sequent("f(E(X)) <= E(f(X))", "X: random real", "f: real -> real, f convex"))
    f(E(X)) <= E(f(X)) for X: random real, f: real -> real, f convex
    """
    whole = "\n".join([text, *conditions])
    if len(whole) > MAX_LENGTH:
        raise InputError(f"the text has {len(whole):,} characters; the limit is {MAX_LENGTH:,}")
    for part in (text, *conditions):
        refuse_eaten_backslash(part)
    ends = list(itertools.accumulate(len(part) + 1 for part in (text, *conditions)))
    spans = [(start, end - 1) for start, end in itertools.pairwise([0, *ends])]
    arities = {name: len(d.parameters) for name, d in (definitions or {}).items()}
    arities |= {constant: 0} if constant else {}
    plain, typeset = Source(whole, plain=True), Source(whole, tex=True, typeset=True)
    if not whole.isascii() or re.search(r"[$\\]", whole) or _SENTENCE.match(whole):
        return _read(_from_sentences, typeset, spans, arities)
    try:
        return _read(read_plain, plain, spans, arities)
    except InputError as refusal:
        # With nothing declared, E[X + Y] and ||x|| still show what their letters are.
        if not _DECLARATION.search(whole):
            with contextlib.suppress(InputError):
                return _read(_from_sentences, typeset, spans, arities)
        raise refusal from None


def _read(
    reader: Callable[[Source, Spans, Mapping[str, int]], Sequent],
    source: Source,
    spans: Spans,
    arities: Mapping[str, int],
) -> Sequent:
    try:
        return tidied(reader(source, spans, arities))
    except Misread as fault:
        if not fault.expr.end:
            raise InputError(str(fault)) from None
        raise source.error(str(fault), fault.expr) from None
    except RecursionError:
        raise InputError("the formula is nested too deeply") from None


def sequent_instead(
    refusal: InputError,
    text: str,
    *conditions: str,
    definitions: Definitions | None = None,
    constant: str | None = None,
) -> Sequent:
    """The claim about objects in a text that `parse` has refused, or else the better message.

    A claim about real numbers alone stays refused, if the refusal may be of an ambiguity.
    """
    if isinstance(refusal, NeedsConstant):
        raise refusal
    try:
        sequent = parse_sequent(text, *conditions, definitions=definitions, constant=constant)
    except InputError as error:
        about_objects = any(map(_OF_OBJECTS.search, (text, *conditions)))
        raise (error if about_objects else refusal) from None
    if _is_scalar(sequent) and not (isinstance(refusal, NotScalar) or _DECLARATION.search(text)):
        raise refusal
    return sequent


def _is_scalar(sequent: Sequent) -> bool:
    terms = subterms(*sequent.conclusions, *sequent.hypotheses)
    return all(
        t.op in _SCALAR or (t.is_variable and t.symbol == Symbol(t.symbol.name)) for t in terms
    )


def _from_sentences(source: Source, spans: Spans, arities: Mapping[str, int]) -> Sequent:
    claim, *conditions = (list(_items(source, *span)) for span in spans)
    said = [item for condition in conditions for item in ("suppose", *condition, ".")]
    sentences = [read_sentence(sentence) for sentence in _sentences([*said, *claim])]
    return _sequent(source, sentences, arities)


def _sentences(items: Sequence[Item]) -> Iterator[list[Item]]:
    said: list[Item] = []
    for item in items:
        if item == ".":
            yield said
            said = []
        else:
            said.append(item)
    yield said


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
    if stray := re.search(r"[^\w\s,.;:()'’~-]|\d", text[start:end]):
        cause = "put all of the mathematics between dollar signs, or none of it"
        raise InputError(cause, text=text, start=start + stray.start())
    return words(text[start:end])


def _sequent(source: Source, sentences: Sequence[Sentence], arities: Mapping[str, int]) -> Sequent:
    text = source.text
    for word in (word for sentence in sentences for word in sentence.unread):
        found = re.search(rf"(?i)(?<![\\\w]){re.escape(word)}\b", text)
        place = {"text": text, "start": found.start(), "end": found.end()} if found else {}
        raise InputError(f"the word {word!r} is not understood here", **place)  # type: ignore[arg-type]
    clauses = [clause for sentence in sentences for clause in sentence.clauses]
    claims = [clause for clause in clauses if clause.role != "hypothesis"]
    if len(claims) != 1 or any(clause.hedged for clause in clauses):
        raise InputError("expected hypotheses, and then one chain of relations", text=text)
    reading = Reading(_vocabulary(source, clauses, arities), strict=True)
    claim, others = claims[0], [clause for clause in clauses if clause is not claims[0]]
    limits = [clause.expr for clause in others if tends(clause)]
    uniform = [e for c in others if c.opener == "uniformly" for e in _letters(c)]
    parts = links(claim.expr)
    if limits and any(map(has_order_term, parts)):
        parts = [Expr("tending", "", (link, limits[0], *dict.fromkeys(uniform))) for link in parts]
        others = [clause for clause in others if clause.expr is not limits[0]]
    conclusions = [part for link in parts for part in conjuncts(reading.truth(link))]
    if not conclusions:
        raise InputError("this claims nothing", text=text)
    summed = bound_letters(claim.expr)
    hypotheses = [
        part
        for clause in others
        if clause.expr.kind in ("chain", "quality") and not clause.governs
        for part in conjuncts(reading.truth(_generalised(clause, summed, others)))
    ]
    _refuse_unknown_functions(claim, others, arities)
    sequent = Sequent(tuple(conclusions), tuple(dict.fromkeys(hypotheses)))
    return understood(flattened(sequent, reading.sequences))


def _refuse_unknown_functions(
    claim: Clause, others: Sequence[Clause], defined: Collection[str]
) -> None:
    """With nothing said of it, H(p) is a function that the author has in mind, and not any one."""
    introduced = {heads.stem(e) for clause in others for e in walk(clause.expr)} | {*defined}
    calls = [expr for expr in walk(claim.expr) if expr.kind == "call"]
    differentiated = (call.args[1] for call in calls if heads.operator(*call.args) == "gradient")
    introduced |= {heads.stem(e) for operand in differentiated for e in walk(operand)}
    introduced |= {*_KNOWN_FUNCTIONS}
    for head, argument in (call.args for call in calls):
        built_in = heads.elementary(head) or heads.operator(head, argument)
        if built_in or heads.asymptotic(head) is not None or not (name := heads.stem(head)):
            continue
        if introduced.isdisjoint([name, name.replace("_prime", "")]):
            name = name.rstrip("_")
            advice = f"say what it is, or write {name} \\cdot (...) for a product"
            raise Unreadable(f"unknown function {name}; {advice}", head)


def _letters(clause: Clause) -> list[Expr]:
    return [e for e in walk(clause.expr) if e.kind == "letter" and e.text in clause.subjects]


def _vocabulary(
    source: Source, clauses: Sequence[Clause], arities: Mapping[str, int]
) -> Vocabulary:
    uses = Uses()
    uses.note(clause.expr for clause in clauses)
    uses.applied |= declared_functions(clause.expr for clause in clauses)
    uses.applied |= {name for name, arity in arities.items() if arity}
    uses.alone |= {name for name, arity in arities.items() if not arity}
    vocabulary = Vocabulary(indexed_above=indexed_above(clause.expr for clause in clauses))
    for clause in clauses:
        clause.expr = applied(clause.expr, uses.is_function, source)
    declarations = [clause.expr for clause in clauses if clause.role == "hypothesis"]
    survey(vocabulary, [clause.expr for clause in clauses], declarations, all_declared=True)
    return vocabulary


def _generalised(clause: Clause, summed: frozenset[str], others: Sequence[Clause]) -> Expr:
    """A definition holds at all arguments, and a hypothesis at each index of the claim's sums."""
    conditions = [condition for condition in clause.conditions if condition.opener == "for"]
    bound = {name for condition in conditions for name in condition.subjects}
    side = defined_side(clause.expr)
    if side.kind == "call" and clause.opener not in ("suppose", "if"):
        bound |= {name for e in walk(side.args[1]) if (name := name_of(e))} & clause.expr.args[
            2
        ].letters
    ranged = {name for other in others if not other.governs for name in other.subjects}
    bound |= free_indices(clause.expr) & summed - ranged
    return closed(clause.expr, bound, [c.expr for c in conditions])
