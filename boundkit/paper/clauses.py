"""What a sentence does to the scope: it brings letters in, supposes, defines and claims."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from boundkit.notation.expr import EMPTY, Expr, items, name_of, scripts
from boundkit.notation.meaning.statements import defined_side, free_indices, links
from boundkit.notation.prose.clauses import Clause, enumerates, index_letters
from boundkit.notation.prose.phrases import ADDING, words
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.prose.state import LASTING
from boundkit.notation.tree import heads
from boundkit.paper import cases, signposts
from boundkit.paper.passages import Atlas, Said
from boundkit.paper.scope import Assertion, Lifetime, Role, Scope, members_of, overlap, stems_of

# The relations that make a link. Others, such as ∈ and ∼, can only be premises.
LINKING = ("<", "<=", ">", ">=", "=", "!=", "⪯", "⪰", "≺", "≻", "<~", ">~", r"\approx", "≈")
_DEFINING = (":=", "=:")
_QUANTIFYING = frozenset(["all", "any", "every", "each"])
# After one of these words, a display that starts with its sign may bound only a part of the last.
_PARTS = words(
    "term terms summand summands factor factors part first second third left left-hand lhs former "
    "latter numerator denominator integrand exponent inner each"
)
_MOVING_ON = words("suppose assume inductive inductively induction general")  # from a first case
_ANOTHER = words("alternatively instead another")  # an equation after these replaces a definition
_CLAIMING = words("then have satisfies")  # in a theorem, an equation after these defines nothing
_EXISTING = words("some there exists exist")
_SAID = {
    "distribution": "a probability vector",
    "iid": "i.i.d.",
    "full_column_rank": "of full column rank",
}


@dataclass(frozen=True)
class Posed:
    """A link that is to be checked."""

    fact: Assertion
    asserted: bool
    reasons: Sequence[Assertion] = ()  # the claims that its sentence gives for it
    follows: str | None = None  # the step before it in its chain
    in_chain: bool = False


@dataclass(frozen=True)
class Where:
    """What a sentence stands in."""

    kind: str  # of the environment; "" in plain prose
    in_list: bool
    given: Sequence[Assertion]  # the hypotheses of the theorem that is being proved
    users_letters: frozenset[str]  # the stems that `assume` and `let` lines speak of
    last_side: Expr  # of the paragraph's last display, from which a display may carry on
    one_index: bool  # what is supposed of a_n is so at that n alone, as in a case or an induction


class SentenceInScope:
    """`check` is told of each link before it becomes a premise; it says whether it may be one."""

    def __init__(
        self, said: Said, where: Where, scope: Scope, atlas: Atlas, check: Callable[[Posed], bool]
    ) -> None:
        self.said, self.where, self.scope, self.atlas, self.check = said, where, scope, atlas, check
        self.clauses = said.sentence.clauses
        self.hypotheses: dict[Clause, Assertion] = {}
        self.brought_in: set[str] = set()
        self.reasons: list[Assertion] = []
        self.has_claimed = False
        self.last_side = where.last_side
        claims = (n for n, clause in enumerate(self.clauses) if clause.role != "hypothesis")
        self.particular = said.sentence.particular | _chosen_for(self.clauses)
        if signposts.cites_induction(said):
            self.particular = self.particular.union(*(free_indices(c.expr) for c in self.clauses))
        self.witnesses = {s for c in self.clauses if c.opener == "some" for s in c.subjects}
        self.witnesses.update(self.particular if _EXISTING.intersection(said.words) else ())
        self.leading = set(self.clauses[: next(claims, len(self.clauses))])

    def read(self) -> list[Assertion]:
        """Every fact of the sentence, whatever its role."""
        moves_on = signposts.moves_on(self.said)
        if moves_on and self.where.kind == "theorem":
            self.scope.hide(fact for fact in self.own_suppositions() if fact.opener == "if")
        elif moves_on:
            self.scope.hide(self.own_suppositions())
            self.scope.hide(f for f in self.scope.own() if f.hedged and f not in self.where.given)
        if moves_on or not _MOVING_ON.isdisjoint(self.said.words):
            self.scope.end_cases()
        if self.where.kind != "theorem":
            own = [fact for fact in self.scope.own() if fact not in self.where.given]
            self.scope.hide(cases.first_values(self.said, own))
            if signposts.supposes_in_words(self.said):
                self.scope.suppose_unread(self.said.place)
        self.scope.hide(self.outlived())
        made: list[Assertion] = []
        ranges = _attach_late_ranges(self.clauses)
        with self.scope.without(self.requantified()):
            for c in sorted(
                self.clauses, key=lambda c: (self.rank(c), not (c.governs or c in ranges))
            ):
                made += self.suppose(c) if c.role == "hypothesis" else self.claim(c)
        if self.particular:
            self.scope.pin(self.particular, self.said.place)
        return made

    def outlived(self) -> list[Assertion]:
        """The definitions of earlier sections whose letters the sentence uses for other things.

        Nobody supposes a property of a function that has an explicit formula.
        """
        supposed = (c for c in self.clauses if c.opener in ("if", "suppose"))
        described = {s for c in supposed if c.expr.kind == "quality" for s in c.subjects}
        fresh = self.said.sentence.fresh
        return [
            fact
            for stem in fresh | described
            for fact in self.scope.distant(stem)
            if defined_side(fact.expr) and fact not in self.scope.facts
            if stem in fresh or _is_explicit(fact.expr)
        ]

    def requantified(self) -> list[Assertion]:
        """The ranges of a letter to which the sentence gives another, as "for all x > 0" does.

        With no "all", it does so if the old range leaves nothing for the new to narrow.
        """
        indices = frozenset().union(*(index_letters(clause.expr) for clause in self.clauses))
        ended: list[Assertion] = []
        for clause in self.clauses:
            if clause.opener == "for" and clause.is_statement and not clause.governs:
                letters = clause.subjects - indices
                old = [f for f in self.scope.about(letters) if f.expr.kind == "chain"]
                old += [f for f in self.scope.hypotheses() if f.bounds_only(letters)]
                if clause.expr.kind == "quality":
                    ended += [
                        f for f in old if f in self.where.given and clause.expr.text == "real"
                    ]
                elif any(cases.is_wider(clause.expr, fact.expr) for fact in old):
                    ended += old
                elif self.quantifies(clause) and all(fact.expr != clause.expr for fact in old):
                    ended += [fact for fact in old if fact in self.where.given]
        return ended

    def quantifies(self, clause: Clause) -> bool:
        """Whether a "for" is of all values in its range, and names no case."""
        everywhere = clause.expr.kind == "chain" and name_of(clause.expr.args[-1]) == "R_bb"
        return everywhere or not _QUANTIFYING.isdisjoint(self.said.words)

    def rank(self, clause: Clause) -> int:
        """What follows a claim may explain it, as "where c = 1" and "since x > 0" do."""
        if clause.role == "hypothesis":
            return 2 if clause.opener in LASTING and clause not in self.leading else 0
        return 1 if clause.opener == "since" else 2

    def own_suppositions(self) -> list[Assertion]:
        own = (fact for fact in self.scope.own() if fact not in self.where.given)
        return [
            fact for fact in own if fact.is_supposition and fact not in self.hypotheses.values()
        ]

    def fact(self, expr: Expr, role: Role, clause: Clause) -> Assertion:
        sign = expr.args[1] if expr.kind == "chain" else EMPTY
        at = sign if sign.end else expr
        known = (self.hypotheses[c] for c in clause.conditions if c in self.hypotheses)
        return Assertion(
            expr,
            role,
            self.atlas.place(at.start) if at.end else self.said.place,
            self.quote(expr),
            clause.opener,
            conditions=tuple(
                c for c in known if c.role != "definition" or c.opener in ("if", "for")
            ),
            vague=clause.vague,
            hedged=clause.hedged,
            caveat="with some probability" if self.is_by_chance(clause) else "",
            particular=self.particular | self.limited_later(clause),
            witnesses=dict.fromkeys(self.witnesses, self.said.place),
        )

    def limited_later(self, clause: Clause) -> frozenset[str]:
        """Its indices that the sentence goes on to bound, if that was read as no condition."""
        later = self.clauses[self.clauses.index(clause) + 1 :] if clause in self.clauses else []
        bounds = (c for c in later if c.expr.kind == "chain" and c not in clause.conditions)
        loose = frozenset().union(*(bound.subjects for bound in bounds if not bound.governs))
        return loose and loose & free_indices(clause.expr)

    def is_by_chance(self, clause: Clause) -> bool:
        relates = clause.expr.kind == "chain" and not defined_side(clause.expr)
        on_an_event = relates and clause.opener in LASTING and "event" in self.said.words
        return self.said.sentence.chance or on_an_event

    def quote(self, expr: Expr) -> str:
        if expr.kind == "quality":
            quality = _SAID.get(expr.text, expr.text.replace("_", " "))
            shown = ((arg.kind, self.atlas.quote(arg) or arg.text) for arg in expr.args[1:])
            constants = "".join(f" on {s}" if kind == "within" else f" ({s})" for kind, s in shown)
            return f"{self.atlas.quote(expr.args[0])} is {quality}{constants}"
        if expr.kind == "chain" and len(expr.args) == 3:
            parts = (part for part in expr.args if part.end or part.kind != "indefinite")
            return " ".join(self.atlas.quote(part) or part.text for part in parts)
        return self.atlas.quote(expr)

    def is_display(self, chain: Expr) -> bool:
        return self.atlas.formulas[self.atlas.number(chain.args[1].start)].display

    def suppose(self, clause: Clause) -> list[Assertion]:
        expr = clause.expr
        if clause.opener == "if" and defined_side(expr) and expr.args[1].text in _DEFINING:
            clause.opener = "choose"  # "if p := ..., then" gives a name, and sets no condition
        if clause.opener == "let" and expr.kind == "chain" and signposts.takes_first(self.said):
            clause.opener = "suppose"
        opener = clause.opener
        if opener in ("let", "choose", "where") and _is_identically(expr):
            expr = expr.with_args(expr.args[0], replace(expr.args[1], text=":="), expr.args[2])
        defines = bool(defined_side(expr)) and (
            opener in ("let", "choose", "where", "some") or expr.args[1].text in _DEFINING
        )
        first, *rest = links(expr) if defines else [expr]
        fact = self.fact(first, "definition" if defines else "hypothesis", clause)
        fact.subjects = defined_stems(first) if defines else clause.subjects
        fact.vague |= opener == "some"
        fact.is_derived = clause.predicated
        fact.is_conclusion = clause.predicated and "then" in self.said.words
        if opener == "for":
            self.scope.unpin(fact.subjects - self.particular)
        if self.where.kind == "theorem" and not defines:
            self.scope.hide(f for f in self.scope.about(fact.subjects) if _widens(fact, f))
        if fact.is_supposition and self.where.one_index:
            quantified = {s for c in fact.conditions if c.opener == "for" for s in c.subjects}
            fact.particular |= free_indices(expr) - quantified
        adds = self.where.kind in ("theorem", "assumption") or ADDING & set(self.said.words)
        if opener == "suppose" and not adds:  # "suppose x < 1", after "suppose x > 2"
            self.scope.hide(f for f in self.own_suppositions() if f.subjects & fact.subjects)
        self.hypotheses[clause] = fact
        fact.until = self.lifetime(clause, fact)
        if opener == "choose" and not defines:  # "take x >= 2c", long after "take x = c"
            chosen = (f for f in self.scope.hypotheses() if f.until == "heading")
            self.scope.hide(f for f in chosen if f.subjects & fact.subjects and self.is_old(f))
        if defines:
            clause.is_case |= self.completes_definition(fact)
            self.redefine(fact)
        elif self.brings_in(clause, fact):
            self.renew(fact.introduces, unrelated=opener in ("let", "some"))
        if self.lasts(clause, fact):
            self.scope.add(fact)
        else:
            self.scope.stamp(fact)
        made, chain = [fact], self.scope.new_chain()
        for link in rest:  # in "let a = b = c", the second sign is a claim
            made += self.link(link, Clause(link, "claim", "then"), chain, None)
        return made

    def completes_definition(self, fact: Assertion) -> bool:
        """As the second does of "If A, let c = 1. Otherwise let c = 2."; then neither lasts."""
        last = next((f for f in reversed(self.scope.own()) if f.subjects == fact.subjects), None)
        if last is None or last.role != "definition":
            return False
        rival = last in self.hypotheses.values() and defined_side(last.expr) == defined_side(
            fact.expr
        )
        if rival and not (last.conditions or fact.conditions):  # "Y = X on A, and Y = 0 on B"
            return True
        return bool(last.conditions or last.hedged) and "otherwise" in self.said.words

    def lifetime(self, clause: Clause, fact: Assertion) -> Lifetime:
        """A value that makes a special case of a letter ends before the letter does."""
        if not defined_side(fact.expr) or self.where.kind in (
            "theorem",
            "assumption",
            "definition",
        ):
            return "scope"
        side, value = _sides(fact.expr)
        if not side.args and signposts.gives_an_example(self.said):
            return "paragraph"
        known = not side.args and any(map(self.scope.knows, defined_stems(fact.expr)))
        if not value.letters and (clause.opener == "for" or (clause.opener == "where" and known)):
            return "paragraph"
        special = (not value.letters and not side.args) or (known and clause.opener == "choose")
        return "heading" if special else "scope"

    def is_old(self, fact: Assertion) -> bool:
        return fact.paragraph != self.scope.paragraph

    def renew(self, members: frozenset[str], *, unrelated: bool) -> None:
        new = frozenset(member for member in members if not overlap([member], self.brought_in))
        self.scope.renew(new, unrelated=unrelated)
        self.brought_in |= members

    def redefine(self, definition: Assertion) -> None:
        """A letter starts afresh; a rule for a sequence's members takes the place of the last."""
        side, value = _sides(definition.expr)
        index = side.args[1] if side.kind == "call" else scripts(side)[1]
        if index and not index.letters:
            same = (f for f in self.scope.hypotheses() if f.role == "definition")
            self.scope.hide(fact for fact in same if defined_side(fact.expr) == side)
        elif index and side.kind != "call":
            rules = (f for f in self.scope.hypotheses() if f.role == "definition")
            self.scope.hide(
                f for f in rules if f.subjects == definition.subjects and _is_rule(f, index)
            )
        elif side.kind == "call" or not side.letters <= value.letters:
            # A rule for f_k(x) leaves f_0(x) as it was.
            firsts = [f for f in self.scope.own() if _is_first_member(f, definition)]
            firsts = list(filter(self.scope.is_live, firsts))
            self.renew(definition.introduces, unrelated=not value.letters)
            self.scope.frames[-1].hidden.difference_update(firsts)

    def brings_in(self, clause: Clause, fact: Assertion) -> bool:
        """Whether its letters start afresh, and are not only further limited or described."""
        if (
            clause.governs
            or not fact.subjects
            or clause.opener not in ("let", "choose", "for", "some")
        ):
            return False
        if any(fact.subjects & given.subjects for given in self.where.given):
            if clause.vague or not fact.says_something or clause.opener == "for":
                return False
        if clause.opener == "for":
            return self.quantifies(clause)
        is_order = clause.expr.kind == "chain" and clause.expr.args[1].text[0] in "<>"
        compares = is_order and bool(fact.stems - stems_of(subject_of(clause.expr)))
        return not (compares and self.scope.knows(min(fact.subjects)))

    def lasts(self, clause: Clause, fact: Assertion) -> bool:
        """Whether a hypothesis holds beyond its sentence."""
        opener, leads = clause.opener, clause in self.leading
        if clause.governs or clause.is_case:
            return False
        if opener == "where":
            return leads or bool(fact.subjects) or clause.expr.kind != "chain"
        if opener == "if":
            is_case = signposts.takes_up_a_case(self.said)
            return is_case or (leads and self.where.kind == "theorem" and not self.where.in_list)
        if opener == "for":  # but not in "this is clear for n = 1"
            return leads and (len(self.leading) < len(self.clauses) or self.opens_with_for())
        return opener in (*LASTING, "said", "some")

    def opens_with_for(self) -> bool:
        lasting = any(clause.opener in LASTING for clause in self.clauses)
        return lasting or self.where.kind == "theorem" or "for" in self.said.words[:2]

    def claim(self, clause: Clause) -> list[Assertion]:
        chain = clause.expr
        if chain.kind != "chain":
            return []
        if chain.args[1].text == "←" and (stem := heads.stem(chain.args[0])) and "_" not in stem:
            self.renew(frozenset([stem]), unrelated=True)
        is_display = self.is_display(chain)
        if is_display and not chain.args[0] and _PARTS.isdisjoint(self.said.words):
            chain = chain.with_args(self.last_side, *chain.args[1:])
        if is_display and clause.opener != "since":
            self.last_side = chain.args[-1]
        made: list[Assertion] = []
        number = self.scope.new_chain()
        for place, link in enumerate(links(chain)):
            named = clause.named and bool(link.args[2].letters) and not clause.conditions
            opens = not place and (clause.role == "claim" or named)
            is_first = clause.role == "claim" and not self.has_claimed and not clause.described
            self.has_claimed = True
            if self.defines(link, opens=opens, is_claim=is_first) or self.is_named_in_statement(
                clause
            ):
                made.append(self.define(link, clause))
            elif is_display or (link.args[0] and link.args[-1]):
                follows = made[-1].step if made else None
                made += self.link(link, clause, number, follows, shown=not _all_vanish(chain, link))
        if clause.opener == "since" and clause.role == "claim":
            self.reasons += made
        return made

    def is_named_in_statement(self, clause: Clause) -> bool:
        """A theorem's "then $S = X + Y$ is normal" says what S is, whatever S was before."""
        is_equation = len(clause.expr.args) == 3 and bool(defined_side(clause.expr))
        return clause.described and is_equation and self.where.kind == "theorem"

    def defines(self, link: Expr, *, opens: bool, is_claim: bool) -> bool:
        """Whether an equation gives a new letter its meaning, though no word says so."""
        if not defined_side(link) or link.args[1].text in _DEFINING:
            return bool(defined_side(link))
        (stem,) = defined_stems(link)
        if self.where.kind == "definition" or not opens:
            return opens
        if self.where.kind == "theorem" and is_claim and _CLAIMING.intersection(self.said.words):
            return False
        # f' is no new letter where f is known.
        (member, *_) = members_of(defined_side(link), frozenset([stem]))
        known = self.scope.knows(member) or (
            self.scope.knows(stem.replace("_prime", "")) and defined_side(link).kind == "call"
        )
        recursive = stem in stems_of(link.args[2]) and not stem.endswith("_")
        known &= _ANOTHER.isdisjoint(self.said.words[:3]) or not self.is_defined(link)
        return not (known or recursive or stem in self.where.users_letters)

    def is_defined(self, link: Expr) -> bool:
        given = (fact for fact in self.scope.own() if fact.role == "definition")
        return any(defined_side(fact.expr) == defined_side(link) for fact in given)

    def define(self, link: Expr, clause: Clause) -> Assertion:
        fact = self.fact(link, "definition", clause)
        fact.subjects, fact.opener = defined_stems(link), "choose"
        fact.is_derived = link.args[1].text not in _DEFINING and clause.role == "claim"
        if link.args[1].text in _DEFINING or self.is_defined(link):
            self.redefine(fact)
        return self.scope.add(fact)

    def link(
        self, link: Expr, clause: Clause, chain: int, follows: str | None, *, shown: bool = True
    ) -> list[Assertion]:
        fact = self.scope.stamp(self.fact(link, "claim", clause))
        fact.chain, asserted = chain, clause.role == "claim"
        indices = free_indices(link)  # "since k >= 2, ..." shows nothing at k = 1
        fact.context += tuple(f for f in self.reasons if subject_of(f.expr).text in indices)
        if self.where.kind in ("definition", "assumption"):
            fact.role = "hypothesis"
            asserted = (asserted or clause.named) and self.where.kind == "assumption"
        elif link.args[1].text in LINKING and (asserted or not self.only_names(link)):
            in_chain = bool(follows) or len(clause.expr.args) > 3
            if not self.check(
                Posed(fact, asserted and shown, tuple(self.reasons), follows, in_chain)
            ):
                return []
        if asserted:
            self.scope.facts.append(fact)
            if defined_side(link) and not fact.conditions and fact.role == "claim":
                fact.subjects = defined_stems(link)
        return [fact]

    def only_names(self, link: Expr) -> bool:
        """As "the case $n = 1$" does."""
        lone = (all(map(heads.stem, items(side))) for side in link.args[::2])
        return enumerates(link) or (not self.is_display(link) and any(lone))


def _attach_late_ranges(clauses: Sequence[Clause]) -> set[Clause]:
    """In "let a_i > 0, where i <= n", the second limits the first."""
    ranges: set[Clause] = set()
    supposed = [c for c in clauses if c.role == "hypothesis" and c.expr.kind == "chain"]
    for first, second in itertools.pairwise(supposed):
        limits = second.opener in (first.opener, "where") and not defined_side(second.expr)
        if limits and second.subjects & free_indices(first.expr) and second not in first.conditions:
            first.conditions.append(second)
            ranges.add(second)
    return ranges


def _widens(condition: Assertion, earlier: Assertion) -> bool:
    """As η <= 2/L does, in a theorem that comes after η = 1/L was chosen."""
    is_bound = condition.expr.kind == "chain" and condition.expr.args[1].text[0] in "<>"
    shared = (condition.stems & earlier.stems) - condition.subjects - free_indices(condition.expr)
    return is_bound and earlier.role == "definition" and bool(shared)


def _chosen_for(clauses: Sequence[Clause]) -> frozenset[str]:
    """The i of "for each i, choose c", on which c depends though it does not show it."""
    ranging: set[str] = set()
    for clause in clauses:
        if clause.role == "hypothesis" and clause.opener == "for":
            ranging |= clause.subjects
        elif clause.opener in ("let", "choose", "some") and clause.role == "hypothesis":
            if ranging and any(map(name_of, items(subject_of(clause.expr)))):
                return frozenset(ranging)
    return frozenset()


def _is_explicit(definition: Expr) -> bool:
    side, value = _sides(definition)
    return value.letters - {"e", "pi"} <= side.letters


def _is_identically(expr: Expr) -> bool:
    return bool(defined_side(expr)) and len(expr.args) == 3 and expr.args[1].text == "≡"


def _all_vanish(chain: Expr, link: Expr) -> bool:
    """In `A = B = 0` the first sign is no step: it says that A is 0 as B is."""
    ends_in_zero = chain.args[-1].kind == "number" and chain.args[-1].text == "0"
    is_first = (
        len(chain.args) == 5 and link.args[0] is chain.args[0] and bool(chain.args[2].letters)
    )
    return ends_in_zero and is_first and all(sign.text == "=" for sign in chain.args[1::2])


def defined_stems(equation: Expr) -> frozenset[str]:
    side = defined_side(equation)
    return frozenset(filter(None, [heads.stem(side.args[0] if side.kind == "call" else side)]))


def _sides(equation: Expr) -> tuple[Expr, Expr]:
    """What is defined, and its value."""
    left, sign, right = equation.args[:3]
    return (right, left) if sign.text == "=:" else (left, right)


def _is_first_member(fact: Assertion, rule: Assertion) -> bool:
    is_member = fact.subjects == rule.subjects == rule.introduces != fact.introduces
    return is_member and fact.role == "definition"


def _is_rule(definition: Assertion, index: Expr) -> bool:
    """Whether it defines a member at the same letters, as x_k does beside x_{k+1}."""
    return scripts(defined_side(definition.expr))[1].letters == index.letters
