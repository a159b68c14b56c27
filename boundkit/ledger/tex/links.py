"""Each link of a display as a claim, and whether a failure of it would count against the paper."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import INFINITIES, Term, fresh, subterms
from boundkit.ledger.assumptions import Assumptions
from boundkit.ledger.tex.chains import Formula, Formulas, Tokens, display_tokens, outermost
from boundkit.ledger.tex.quantities import Quantities, QuantityReader
from boundkit.notation import Conditions, Definition
from boundkit.notation.grammar.sentences import read_conditions, up_to_constant
from boundkit.notation.grammar.terms import variables_of
from boundkit.notation.infinity import finite
from boundkit.notation.lexer.layout import settle_spacing
from boundkit.notation.tokens import Source, Token

_DEFINITION = "it reads as a definition; `% boundkit: let ...` would put it to use"


@dataclass
class Context:
    """What is known at a place in the paper."""

    variables: set[str]  # the letters that the paper uses as numbers and never as functions
    definitions: dict[str, Definition] = field(default_factory=dict)
    assumptions: Assumptions = field(default_factory=Assumptions)
    stated: set[str] = field(default_factory=set)  # the variables that `assume` lines name
    quantities: Quantities = field(default_factory=Quantities)

    def reader(
        self, source: Source, tokens: Sequence[Token], variables: Collection[str] = ()
    ) -> QuantityReader:
        variables = {*self.variables, *self.stated, *variables}
        return QuantityReader(source, tokens, self.definitions, variables, self.quantities)


@dataclass(frozen=True)
class Link:
    offset: int  # of its relation sign in the display's text
    claim: Claim | None = None
    text: str = ""  # what its quantities stand for or, if there is no claim, why not
    doubt: str | None = None
    constant: str | None = None


class DisplayReader:
    def __init__(self, text: str, context: Context) -> None:
        self.source = Source(text, tex=True, typeset=True)
        self.context = context
        self.tokens = display_tokens(
            self.source,
            {*context.definitions, *(name for name in context.stated if len(name) == 1)},
        )
        self.variables = variables_of(self.tokens)

    def links(self, *, multline: bool) -> Iterator[Link]:
        if any(token.text in (r"\pmod", r"\bmod", r"\mod") for token in self.tokens):
            raise InputError("modular arithmetic is not in the notation")
        for formula in Formulas(self.source, self.is_range, multline).read(self.tokens):
            links = list(formula.links())
            for position, (left, sign, right) in enumerate(links):
                following = (
                    links[position + 1][1].start
                    if position + 1 < len(links)
                    else len(self.source.text)
                )
                try:
                    yield self.link(formula, left, sign, right, following)
                except InputError as error:
                    yield Link(sign.start, text=error.cause)
                except RecursionError:
                    yield Link(sign.start, text="the formula is nested too deeply")

    def term(self, tokens: Tokens) -> Term:
        if not tokens:
            raise InputError("one side of the relation is not in this display")
        reader = self.context.reader(self.source, tokens, self.variables)
        term = reader.term()
        reader.expect("end", "an operator")
        if term in INFINITIES:
            raise InputError("it says only that something is finite, or is not")
        return finite(reader.finished(term))

    def conditions(self, tokens: Tokens) -> Conditions | None:
        try:
            return read_conditions(
                self.context.reader(self.source, settle_spacing(tokens), self.variables)
            )
        except (InputError, RecursionError):
            return None

    def is_range(self, row: Tokens) -> bool:
        """Whether the rest of a row, with no word before it, gives the range of its variables."""
        if (conditions := self.conditions(row)) is None:
            return False
        if not conditions.chains or not any(row[p].kind == "relation" for p in outermost(row)):
            return True  # a membership, or a statement in brackets
        terms = [term.args[0] if term.op == "abs" else term for term in conditions.chains[0].terms]
        lone = {term.name for term in terms if term.op == "var"}
        bounds = [term for term in terms if term.op != "var" and term.free]
        opaque = any(not t.free.isdisjoint(self.context.quantities.by_name) for t in terms)
        return bool(lone) and not opaque and all(t.size <= 3 and not t.free & lone for t in bounds)

    def link(self, formula: Formula, left: Tokens, sign: Token, right: Tokens, end: int) -> Link:
        if sign.kind != "relation":
            raise InputError(f"{self.source.spelling(sign)} is not a relation that can be checked")
        if sign.text == ":=":
            raise InputError(_DEFINITION)
        relation = Chain((self.term(left), self.term(right)), (sign.text.replace("~", "="),))
        # Conditions on several rows are each for their own row; one lot is for the whole chain.
        written = [c for c in formula.conditions if c[0].start < formula.tokens[0].start]
        beside = [c for c in formula.conditions if c not in written]
        written += [c for c in beside if len(beside) == 1 or sign.start < c[0].start < end]
        claim, doubt = Claim(relation, (), _counters(relation)), formula.doubt
        for tokens in [*written, *filter(None, [formula.premise])]:
            if (conditions := self.conditions(tokens)) is None:
                doubt = (
                    f'the condition "{self.source.spelling(tokens[0], tokens[-1])}" was not read'
                )
            else:
                claim = Claim(
                    relation,
                    claim.conditions + conditions.chains,
                    claim.integers + conditions.integers,
                )
        claim = self.context.assumptions.join(claim)
        if defined := _defined(claim):
            opaque = defined in self.context.quantities.by_name
            raise InputError("it only gives the value of an opaque term" if opaque else _DEFINITION)
        known = self.context.quantities.by_name
        quantities = [known[name] for name in claim.variables if name in known]
        signs = (condition for quantity in quantities for condition in quantity.conditions)
        claim = Claim(relation, tuple(dict.fromkeys([*claim.conditions, *signs])), claim.integers)
        notes = "\n".join(
            f"{quantity.name} stands for {quantity.spelling}" for quantity in quantities
        )
        doubt = self.doubt(relation) or doubt
        if "~" not in sign.text:
            return Link(sign.start, claim, notes, doubt or None)
        if doubt:
            raise InputError(f"it holds up to a constant, and {doubt}")
        constant = fresh("C", set(claim.variables)).name
        return Link(sign.start, up_to_constant(claim, constant), notes, constant=constant)

    def doubt(self, relation: Chain) -> str:
        """Why a point at which the link fails would not show that the paper is wrong."""
        if opaque := sorted(relation.free & self.context.quantities.by_name.keys()):
            return f"the paper may know more about {', '.join(opaque)} than a sign"
        if unstated := sorted(relation.free - self.context.stated):
            return f"no `assume` line says what the paper supposes of {', '.join(unstated)}"
        return ""


def _counters(relation: Chain) -> tuple[str, ...]:
    """The n of a sum up to n or n - 1, which is evidently an integer."""
    parts = subterms(*relation.terms, bodies=True)
    names = set()
    for limit in (limit for t in parts if t.op in ("sum", "product") for limit in t.args[2:]):
        shifted = limit.op in ("add", "sub") and limit.args[1].op == "num"
        names.add(
            limit.args[0].name if shifted and limit.args[1].value.denominator == 1 else limit.name
        )
    return tuple(sorted(names & relation.free))


def _defined(claim: Claim) -> str | None:
    """The letter whose meaning the claim gives, if nothing assumed could bear that out."""
    if claim.relation.relations != ("=",):
        return None
    fixed = frozenset().union(*(c.free for c in claim.conditions if "=" in c.relations))
    left, right = claim.relation.terms
    pairs = ((left, right), (right, left))
    return next((a.name for a, b in pairs if a.op == "var" and a.name not in b.free | fixed), None)
