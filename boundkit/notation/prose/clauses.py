"""A formula with the role that its sentence gives it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from boundkit.notation.expr import EMPTY, Expr, name_of, scripts, walk
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.prose.changes import Changes
from boundkit.notation.prose.mentions import Mentions
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import Item

# A claim is asserted. One that is "posed" is only spoken of: announced, denied, or one of several.
Role = Literal["hypothesis", "claim", "posed"]
ARROWS = ("→", r"\downarrow", r"\uparrow", r"\searrow", r"\nearrow")


@dataclass(eq=False)
class Clause:
    expr: Expr  # a chain, a quality, or only the letters that the sentence names
    role: Role
    opener: str  # the class of the word that gave the role
    conditions: list[Clause] = field(default_factory=list)  # what governs it in its sentence
    vague: bool = False  # words that were not understood say more of its letters
    hedged: bool = False  # words that were not understood may limit where it holds
    governs: bool = False  # it is among the conditions of another hypothesis
    is_case: bool = False  # its sentence is done with it, or another case takes its place
    described: bool = False  # a verb follows it, as in "then $S = X + Y$ is normal"
    predicated: bool = False  # a verb asserts it, as in "so $f$ is convex"
    named: bool = False  # it is posed only since a noun brings it in: "the residual $r = b - Ax$"

    @property
    def is_statement(self) -> bool:
        return self.expr.kind in ("chain", "quality")

    @property
    def subjects(self) -> frozenset[str]:
        """The stems of the letters that it introduces, or gives a range or a value."""
        side = self.expr.args[0] if self.expr.kind == "quality" else subject_of(self.expr)
        if not side and self.expr.kind == "chain" and self.expr.args[1].text == "∈":
            side = self.expr.args[0].args[0] if self.expr.args[0].kind == "bracket" else EMPTY
        named = [member for member, _ in subjects(side) or ()]
        firsts = [m.args[0] if m.kind in ("factors", "call") else m for m in named]
        return frozenset(stem for member in firsts if (stem := heads.stem(member)))


@dataclass
class Sentence:
    clauses: list[Clause]
    unread: list[str]  # the words that were given no meaning
    particular: frozenset[str] = frozenset()  # the letters that it means only at some values
    mentions: Mentions = field(default_factory=Mentions)
    changes: Changes = field(default_factory=Changes)
    withheld: list[Clause] = field(default_factory=list)  # they may hold, but give no premise
    chance: bool = False  # it holds only with some probability
    contradiction: bool = False
    new_case: bool = False
    has_setting: bool = False  # in words, as "for trees" is; it takes the place of the last
    # The stems that it allows to be infinite, each with whether that may be minus infinity.
    infinite: dict[str, bool] = field(default_factory=dict)

    def put_in_doubt(self) -> None:
        """Its claims are only posed, and what it supposes counts as a condition that is unread."""
        supposes = any(clause.role == "hypothesis" for clause in self.clauses)
        self.withheld += self.clauses
        self.clauses = [clause for clause in self.clauses if clause.role != "hypothesis"]
        for clause in self.clauses:
            clause.role, clause.named, clause.conditions = "posed", False, []
        if supposes:
            self.clauses.insert(0, Clause(EMPTY, "hypothesis", "suppose", vague=True, hedged=True))


def bears_on(condition: Clause, hypothesis: Clause) -> bool:
    """Whether a "for" binds an index or an argument of a hypothesis, or an "if" limits it."""
    bound = {name for name in condition.subjects if not name.endswith("_")}
    return condition.opener == "if" or (
        condition.opener == "for" and bool(bound & hypothesis.expr.letters)
    )


def index_letters(expr: Expr) -> frozenset[str]:
    return frozenset().union(*(e.args[1].letters for e in walk(expr) if e.kind == "script"))


def is_relation(item: Item) -> bool:
    return isinstance(item, Expr) and item.kind == "chain"


def has_arrow(item: Item) -> bool:
    return isinstance(item, Expr) and item.kind == "chain" and item.args[1].text in ARROWS


def defines(expr: Expr) -> bool:
    return expr.kind == "chain" and expr.args[1].text in ("=", ":=") and bool(subject_of(expr))


def enumerates(expr: Expr) -> bool:
    """As i = 1, ..., n does."""
    listed = expr.kind == "chain" and len(expr.args) == 3 and expr.args[2].kind == "listing"
    return listed and expr.args[1].text == "=" and name_of(expr.args[0]) is not None


def tends(clause: Clause) -> bool:
    return has_arrow(clause.expr) and name_of(scripts(clause.expr.args[0])[0]) is not None
