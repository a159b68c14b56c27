"""Sentences about vectors, sums, expectations and functions, as one claim.

Every word and every symbol must be understood: a dropped hypothesis would refute a true claim.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from boundkit.errors import InputError
from boundkit.notation.expr import Expr, name_of, walk
from boundkit.notation.lexer.pasted import refuse_eaten_backslash
from boundkit.notation.meaning.faults import Misread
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
from boundkit.notation.prose.roles import Clause, Sentence, read_sentence, tends
from boundkit.notation.sizes import MAX_LENGTH
from boundkit.notation.tree.functions_in_use import Uses
from boundkit.notation.tree.operators import applied
from boundkit.notation.tree.rows import Item, read_formula, variant_letters, words
from boundkit.objects.nodes import Sequent

_MATHEMATICS = re.compile(
    r"\$\$(.+?)\$\$|\$(.+?)\$|\\\[(.+?)\\\]|\\\((.+?)\\\)|(\\begin\{(\w+\*?)\}.*?\\end\{\6\})",
    re.DOTALL,
)


def parse_sequent(text: str) -> Sequent:
    r"""Read hypotheses and one chain of relations, in LaTeX.

    >>> print(parse_sequent(r"For $x, y \in \mathbb{R}^d$, $x^\top y \le \|x\| \|y\|$."))
    inner(x, y) <= norm(x)*norm(y) for x: vector(d), y: vector(d)
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"the text has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    refuse_eaten_backslash(text)
    sentences = [read_sentence(said) for said in _sentences(text)]
    try:
        return _sequent(text, sentences)
    except Misread as fault:
        place = {"text": text, "start": fault.expr.start, "end": fault.expr.end}
        raise InputError(str(fault), **(place if fault.expr.end else {})) from None  # type: ignore[arg-type]
    except RecursionError:
        raise InputError("the formula is nested too deeply") from None


def _sentences(text: str) -> Iterator[list[Item]]:
    said: list[Item] = []
    for item in _items(text):
        if item == ".":
            yield said
            said = []
        else:
            said.append(item)
    yield said


def _items(text: str) -> Iterator[Item]:
    variants, position = variant_letters([text]), 0
    if not _MATHEMATICS.search(text):
        yield from read_formula(text, variants=variants, loose_words=True)
        return
    for found in _MATHEMATICS.finditer(text):
        yield from _prose(text, position, found.start())
        group = next(n for n in range(1, 6) if found[n] is not None)
        yield from read_formula(found[group], found.start(group), variants)
        position = found.end()
    yield from _prose(text, position, len(text))


def _prose(text: str, start: int, end: int) -> list[str]:
    if stray := re.search(r"[^\w\s,.;:()'’~-]|\d", text[start:end]):
        cause = "put all of the mathematics between dollar signs, or none of it"
        raise InputError(cause, text=text, start=start + stray.start())
    return words(text[start:end])


def _sequent(text: str, sentences: Sequence[Sentence]) -> Sequent:
    for word in (word for sentence in sentences for word in sentence.unread):
        found = re.search(rf"(?i)(?<![\\\w]){re.escape(word)}\b", text)
        place = {"text": text, "start": found.start(), "end": found.end()} if found else {}
        raise InputError(f"the word {word!r} is not understood here", **place)  # type: ignore[arg-type]
    clauses = [clause for sentence in sentences for clause in sentence.clauses]
    claims = [clause for clause in clauses if clause.role != "hypothesis"]
    if len(claims) != 1 or any(clause.hedged for clause in clauses):
        raise InputError("expected hypotheses, and then one chain of relations", text=text)
    reading = Reading(_vocabulary(clauses), strict=True)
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
    sequent = Sequent(tuple(conclusions), tuple(dict.fromkeys(hypotheses)))
    return understood(flattened(sequent, reading.sequences))


def _letters(clause: Clause) -> list[Expr]:
    return [e for e in walk(clause.expr) if e.kind == "letter" and e.text in clause.subjects]


def _vocabulary(clauses: Sequence[Clause]) -> Vocabulary:
    uses = Uses()
    uses.note(clause.expr for clause in clauses)
    uses.applied |= declared_functions(clause.expr for clause in clauses)
    vocabulary = Vocabulary(indexed_above=indexed_above(clause.expr for clause in clauses))
    for clause in clauses:
        clause.expr = applied(clause.expr, uses.is_function)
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
