"""A claim about objects from text: in the plain notation, or in sentences."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Callable, Mapping, Sequence

from boundkit.errors import InputError, NeedsConstant
from boundkit.kernel.terms import ARITY
from boundkit.notation.definitions import Definitions
from boundkit.notation.lexer.pasted import refuse_eaten_backslash
from boundkit.notation.meaning.faults import Misread
from boundkit.notation.reader import parse_conditions
from boundkit.notation.sizes import MAX_LENGTH
from boundkit.notation.tokens import NotScalar, Source
from boundkit.objects.nodes import RELATIONS, Sequent, Symbol, subterms
from boundkit.objects.tidying import tidied

Spans = Sequence[tuple[int, int]]
# Plain text that starts so is a sentence, and not the plain notation.
_SENTENCE = re.compile(
    r"\s*(?i:let|for|if|suppose|assume|given|every|any|as|we|it|fix|show|prove|the)\s"
)
_TAG = re.compile(r"\\tag\*?\{(?:[^{}]|\{[^{}]*\})*\}")
_DECLARATION = re.compile(r"\w\s*:\s*[(a-zR]")
_SCALAR = {*ARITY, *RELATIONS, "number", "range", "between", "integer", "and"}
# Signs that the text is about objects. If both readers refuse it, this one's message is then shown.
_OF_OBJECTS = re.compile(
    r"\\mathbb\s*\{?\s*(R\s*\}?\s*\^|[EP]\b)|\\(nabla|langle|top|lim|preceq|succeq|Pr|to|sim|[cl]?dots)\b|Var|\\\||‖"
    r"|\b(random|vectors?|matri(x|ces)|convex|concave|events?|sequences?|functions?|independent)\b"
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
    # Imported here, so that a claim about real numbers does not wait for them.
    from boundkit.notation.plain.claims import read_plain
    from boundkit.notation.sentences.reading import read_sentences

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
        return _read(read_sentences, typeset, spans, arities)
    try:
        sequent = _read(read_plain, plain, spans, arities)
    except InputError as refusal:
        # With nothing declared, E[X + Y] and ||x|| still show what their letters are.
        if not _DECLARATION.search(whole):
            with contextlib.suppress(InputError):
                return _read(read_sentences, typeset, spans, arities)
        raise refusal from None
    # The plain notation has no transposes, so x^T y is for the other reader.
    transposed = _is_scalar(sequent) and re.search(r"\^T\b\s*[\w(]", whole)
    return _read(read_sentences, typeset, spans, arities) if transposed else sequent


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
        about_objects |= isinstance(refusal, NotScalar) and "$" in text
        raise (error if about_objects or _is_of_words(refusal, text) else refusal) from None
    is_open = isinstance(refusal, NotScalar) or _DECLARATION.search(text)
    if _is_scalar(sequent) and not (is_open or _is_of_words(refusal, text)):
        raise refusal
    return sequent


def _is_of_words(refusal: InputError, text: str) -> bool:
    """Whether the refusal is due to the words between the formulas, and not to one formula."""
    pieces = re.split(r"\$\$?|\\[][()]", _TAG.sub("", text))
    if len(pieces) < 3 or not any(re.search("[a-z]{2}", words) for words in pieces[::2]):
        return False
    for formula in pieces[1::2]:
        try:
            parse_conditions(f"${formula}$")
        except InputError as error:
            if error.cause == refusal.cause and re.search(r"[<>=≤≥∈]|\\([lg]eq?|in)\b", formula):
                return False
    return True


def _is_scalar(sequent: Sequent) -> bool:
    terms = subterms(*sequent.conclusions, *sequent.hypotheses)
    return all(
        t.op in _SCALAR or (t.is_variable and t.symbol == Symbol(t.symbol.name)) for t in terms
    )
