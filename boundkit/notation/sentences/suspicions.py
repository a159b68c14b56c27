"""Readings that would be well formed, and yet are hardly what was meant. Each is refused."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from boundkit.notation.expr import EMPTY, Expr, walk
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.reading import Reading
from boundkit.notation.meaning.vocabulary import ARRAYS, Vocabulary
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.tree import heads
from boundkit.objects.nodes import Sequent, subterms

_KNOWN_FUNCTIONS = ("Gamma", "lambda_max", "lambda_min", "sigma_max")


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


def settle_entries(vocabulary: Vocabulary, statements: Sequence[Expr]) -> None:
    """Beside a vector x, a number x_1 is its entry; x_i may not be, if i has no range."""
    for expr in (inner for statement in statements for inner in walk(statement)):
        found = vocabulary.letter(expr) if expr.kind == "script" else None
        if not found or not found.below or vocabulary.known(found.name) not in ARRAYS:
            continue
        if found.key in vocabulary.declared or vocabulary.known(found.key) in ARRAYS:
            continue
        if any(index.kind != "number" for index in found.below):
            raise Unreadable(f"if this is an entry of {found.name}, give its index a range", expr)
        vocabulary.entries.add(found.key)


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
    for member in (term for term in sequent.hypotheses if term.op == "in"):
        name = member.args[1].symbol.name if member.args[1].op == "symbol" else ""
        if name and mentions[name.removesuffix("_sup").removesuffix("_plus")] < 2:
            raise Unreadable(f"the set {name} is not known; say what holds of its members")
