"""A replayed certificate in words. Definedness and other bookkeeping are left out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import filterfalse
from typing import Any, NamedTuple

from boundkit.kernel.calculus import derivative
from boundkit.kernel.certificate import Theorem, obligations
from boundkit.kernel.context import context
from boundkit.kernel.goals import FALSE, SIGNS, Goal, Prop, Tends, ordered
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import ONE, ZERO, Term, substitute, subterms
from boundkit.search.forms import is_algebraic, operations
from boundkit.search.report.formulas import (
    MIRROR,
    conclusion,
    conditions,
    elided,
    in_full,
    neat,
    relation,
    simplest,
)
from boundkit.search.report.outline import Remark, outline

Remarks = Iterator[Remark]
MOST_CASES = 6
SHORT = 14  # nodes of a term
EVIDENT = "by the ranges of the terms"
ABSURD = "by the bounds that the conditions give"
THROUGH = {"log": "taking logarithms", "exp": "taking exponentials", "square": "squaring"}
OPERATIONS = {"div": "division", "pow": "a power"}
LIMIT_RULES = {"lhopital": "l'Hopital's rule", "squeeze": "squeezing"}
# The rules that add a statement about a sum, product or integral to the conditions.
BINDER_RULES = {
    "cut": "splitting the range",
    "reindex": "changing the index",
    "reverse": "swapping the limits",
    "logarithm": "taking logarithms",
    "termwise": "comparing pointwise",
}


class Subject(NamedTuple):
    """How the reader knows the goal's term: `name` is `sign` times `factor` > 0 times it."""

    name: str
    sign: int = 1
    factor: Term = ONE
    simplified: bool = True

    def relation(self, kind: str) -> str:
        return kind if self.sign > 0 else MIRROR[kind]


SLACK = Subject("the slack")


class Use(NamedTuple):
    """A replayed step."""

    goal: Goal
    rule: str
    given: Mapping[str, Any]
    subgoals: list[Goal]


def _listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def _point(values: Mapping[str, Term]) -> str:
    moved = [name for name in sorted(values) if values[name].name != name]
    return ", ".join(f"{name} = {elided(values[name], 50)}" for name in moved)


def _instance(values: Mapping[str, Term]) -> str:
    return _point({name: neat(value) for name, value in values.items()})


def _signs(goals: Iterable[Goal]) -> list[Goal]:
    """Those that assert a sign, in an order that is the same in every process."""
    found = {g.prop: g for g in goals if isinstance(g.conclusion, Prop) and g.prop.kind in SIGNS}
    return [found[prop] for prop in ordered(found)]


def _citation(kind: str, name: str) -> str:
    if kind == "shows" and name in THROUGH:
        return THROUGH[name]
    return f'the fact "{name}"' if kind == "fact" else f"the monotonicity of {name}"


class Narrator:
    def __init__(self, theorem: Theorem) -> None:
        self.known = theorem.known
        self.uses: dict[Goal, Use] = {}
        for (goal, step), subgoals in zip(theorem.steps, theorem.subgoals, strict=True):
            self.uses.setdefault(goal, Use(goal, step.rule, step.arguments, subgoals))

    def step(self, goal: Goal) -> Use | None:
        """The step that settled the goal, or None if it is evident."""
        known, claim = context(goal.conditions), goal.conclusion
        if known.absurd or (isinstance(claim, Prop) and known.suggests(claim)):
            return None
        reasons = self.known.reasons(goal)
        return self.uses[reasons[0]] if reasons else None

    def core(self, goal: Goal) -> Use | None:
        """The first step that is more than bookkeeping, if there is one."""
        use = self.step(goal)
        while use and self._is_silent(use):
            use = self.step(use.subgoals[-1])
        return use

    def _is_silent(self, use: Use) -> bool:
        if use.rule == "have":
            return not any(map(self.core, _signs(use.subgoals[:-1])))
        if use.rule == "replace":
            return use.given["old"].op in ("abs", "min", "max") and not self.core(use.subgoals[0])
        return use.rule in ("rewrite", "proper", "inside")

    def why(self, goal: Goal, subject: Subject = SLACK) -> Remarks:
        """What justifies a goal that has been stated."""
        if use := self.core(goal):
            yield from getattr(self, f"_{use.rule}", self._other)(use, subject)
        elif (use := self.step(goal)) and not subject.simplified:
            yield from self._identity(use, subject)

    def state(self, goal: Goal, lead: str = "") -> Remark:
        if goal.conclusion == FALSE:
            return Remark("the conditions contradict each other", self.why(goal))
        use, term = self.step(goal), goal.prop.term
        if use and use.rule == "rewrite" and self.core(goal):
            clumsy = any(t.op == "log" and "exp" in operations(t) for t in subterms(term))
            if clumsy or neat(use.given["term"]).size < neat(term).size:
                term = use.given["term"]
        return Remark(f"{lead}{conclusion(goal.to(Prop(goal.prop.kind, term)))}", self.why(goal))

    def _premises(self, goals: Iterable[Goal], lead: str, then: str = "and ") -> Remarks:
        for number, goal in enumerate(filter(self.core, _signs(goals))):
            yield self.state(goal, then if number else lead)

    def _identity(self, use: Use, subject: Subject) -> Remarks:
        kind = use.goal.prop.kind
        if use.rule == "rewrite" and rational(use.given["term"]) == 0:
            yield Remark("by algebra: the two sides are equal")
        elif use.rule == "rewrite":
            shown = elided(neat(subject.factor * use.given["term"]))
            yield Remark(f"by algebra: {subject.name} is {shown}, which is {kind} 0")

    def _have(self, use: Use, subject: Subject) -> Remarks:
        *lemmas, rest = use.subgoals
        needed = list(filter(self.core, _signs(lemmas)))
        if same := [g for g in lemmas if g.conclusion == use.goal.conclusion]:
            yield from self.why(same[0], subject)
        elif self.core(rest):
            yield from self._premises(filterfalse(self._is_routine, needed), "note that ")
            yield from self.why(rest, subject)
        elif use.goal.conclusion == FALSE:
            yield from self._premises(needed, "the other conditions give ")
        elif len(needed) == 1 and (factor := self._cofactor(rest, needed[0])):
            yield from self.why(needed[0], subject._replace(factor=subject.factor * factor))
        else:
            yield from self._premises(needed, "it is enough that ", "and that ")

    def _is_routine(self, goal: Goal) -> bool:
        """Whether it only restates the conditions."""
        use = self.core(goal)
        if use and use.rule == "arithmetic":
            return all(self._source(lemma)[0] == "keeps" for lemma, _ in use.given["instances"])
        return is_algebraic(goal.prop.term)

    def _cofactor(self, product: Goal, part: Goal) -> Term | None:
        """The short positive term by which the two differ, unless the part is worth stating."""
        inner, term = self.core(part), part.prop.term
        telling = inner and inner.rule in ("monotone", "split") and term.op != "div"
        if part.conclusion == FALSE or (telling and term.size <= SHORT):
            return None
        factor = neat(product.prop.term / term)
        positive = factor.size <= 2 * SHORT and context(product.conditions).shows(Prop(">", factor))
        return factor if positive else None

    def _branches(self, use: Use) -> list[tuple[frozenset[Prop], Goal]]:
        """The cases that can occur, with nested ones laid side by side."""
        found, todo = [], [(g.conditions - use.goal.conditions, g) for g in use.subgoals[:0:-1]]
        while todo and len(found) < 10_000:
            props, goal = todo.pop()
            inner = self.core(goal)
            if inner and inner.rule == "split":
                added = ((g.conditions - inner.goal.conditions, g) for g in inner.subgoals[:0:-1])
                todo += [(props | new, g) for new, g in added]
            elif not context(use.goal.conditions | props).absurd:
                found.append((props, goal))
        return found

    def _split(self, use: Use, subject: Subject) -> Remarks:
        cases = self._branches(use)
        if len(cases) <= 1:
            yield from (remark for _, goal in cases for remark in self.why(goal, subject))
            return
        evident = ABSURD if use.goal.conclusion == FALSE else EVIDENT
        if not any(self.step(goal) for _, goal in cases):
            yield Remark(f"{evident}, in each of {len(cases)} cases")
            return
        for number, (props, goal) in enumerate(cases):
            if len(cases) <= MOST_CASES or number < MOST_CASES - 2 or number == len(cases) - 1:
                label = ", ".join(elided(chain, 50) for chain in conditions(props))
                yield Remark(f"case {label}:", self.why(goal, subject), evident)
            elif number == MOST_CASES - 2:
                yield Remark(f"[{len(cases) - MOST_CASES + 1} more cases]")

    def _cases(self, use: Use, subject: Subject) -> Remarks:
        op = use.given["term"].op
        if use.goal.conclusion == FALSE:
            text = f"by the domain of {OPERATIONS.get(op, op)}"
            why = [remark for goal in use.subgoals[1:] for remark in self.why(goal)]
            yield Remark(text, why)
        else:
            yield from self._split(use, subject)

    def _source(self, lemma: Goal) -> tuple[str, str]:
        """("fact", its name), ("shows" or "keeps", the monotone function), or ("lemma", "")."""
        use, sides = self.core(lemma), lemma.prop.term.args
        if use and use.rule == "fact":
            function, verb, *_ = *use.given["name"].split(), ""
            return (verb, function) if verb in ("shows", "keeps") else ("fact", use.given["name"])
        if lemma.prop.term.op == "sub" and lemma.prop.term.size == 3:
            if Prop(lemma.prop.kind, sides[0] ** 2 - sides[1] ** 2) in lemma.conditions:
                return "shows", "square"
        return "lemma", ""

    def _lemma(self, lemma: Goal, values: Mapping[str, Term]) -> Remark:
        (kind, name), at = self._source(lemma), _instance(values)
        if kind == "lemma":
            return Remark(f"lemma{f' (for {at})' * bool(at)}: {in_full(lemma)}", self.why(lemma))
        shown = elided(relation(*lemma.prop.substitute(values)))
        return Remark(f"{shown}, by {_citation(kind, name)}")

    def _use(self, use: Use, subject: Subject) -> Remarks:
        lemma, *premises, rest = use.subgoals
        (kind, name), values = self._source(lemma), use.given["values"]
        needed = list(filter(self.core, _signs(premises)))
        if self.core(rest):
            yield self._lemma(lemma, values)
            yield from self._premises(needed, "that applies, as ")
            yield from self.why(rest, subject)
        elif kind == "lemma":
            lead = f"with {at}, " if (at := _instance(values)) else ""
            yield Remark(f"{lead}it is enough that {in_full(lemma)}", self.why(lemma))
            yield from self._premises(needed, "that applies, as ")
        elif needed:
            lead = f"by {_citation(kind, name)}, it is enough that "
            yield from self._premises(needed, lead, "and that ")
        else:
            yield Remark(f"by {_citation(kind, name)}")

    def _fact(self, use: Use, subject: Subject) -> Remarks:
        yield Remark(f"by {_citation(*self._source(use.goal))}")

    def _replace(self, use: Use, subject: Subject) -> Remarks:
        old, new = (elided(neat(use.given[name])) for name in ("old", "new"))
        yield Remark(f"{old} = {new}", self.why(use.subgoals[0]))
        yield from self.why(use.subgoals[1], subject)

    def _eliminate(self, use: Use, subject: Subject) -> Remarks:
        values, rest = {use.given["x"].name: use.given["value"]}, use.subgoals[1]
        if self.core(rest):
            yield Remark(f"substitute {_instance(values)}")
            yield from self.why(rest, subject._replace(factor=substitute(subject.factor, values)))
        else:
            yield Remark(f"by substituting {_instance(values)}")

    def _induct(self, use: Use, subject: Subject) -> Remarks:
        n, base = use.given["n"], elided(neat(use.given["base"]))
        first, step = use.subgoals[3], use.subgoals[-1]
        subject = SLACK._replace(simplified=False)
        yield Remark(f"{conclusion(use.goal)}, by induction on {n}")
        yield Remark(f"at {n} = {base}:", self.why(first, subject), EVIDENT)
        yield Remark(f"from {n} to {n} + 1:", self.why(step, subject), EVIDENT)

    def _enclose(self, use: Use, subject: Subject) -> Remarks:
        moves = [move.split()[0] for move in use.given["moves"]]
        boxes = len(moves) - moves.count("cut") - moves.count("face")
        text = "by interval arithmetic" + f" on {boxes:,} boxes" * (boxes > 1)
        yield Remark(text + f" at {use.given['bits']} bits" * (use.given["bits"] > 64))

    def _arithmetic(self, use: Use, subject: Subject) -> Remarks:
        monotone, lemmas = set(), []
        for lemma, values in use.given["instances"]:
            kind, name = self._source(lemma)
            if kind in ("shows", "keeps"):
                monotone.add(name)
            else:
                lemmas.append(self._lemma(lemma, values))
        terms = [use.goal.prop.term, *(p.term for p in use.goal.conditions)]
        atoms = {t.op for t in subterms(*terms) if len(t.args) == 1 and not is_algebraic(t)}
        method = f"{'integer' if use.given['integers'] else 'polynomial'} arithmetic"
        if monotone:
            method += f" and the monotonicity of {_listed(sorted(monotone))}"
        elif ranged := sorted(
            atoms - {"neg", "sqrt", "abs", "floor", "ceil"} if not lemmas else ()
        ):
            method += f" and the range{'s' * (len(ranged) > 1)} of {_listed(ranged)}"
        yield from lemmas
        yield Remark(f"the rest follows by {method}" if lemmas else f"by {method}")

    def _monotone(self, use: Use, subject: Subject) -> Remarks:
        x, limit, from_low = use.given["x"], use.given["limit"], use.given["from_low"]
        start = elided(neat(use.given["low" if from_low else "high"]))
        slope, end = use.subgoals[-2 if limit is None else -3], use.subgoals[-1]
        name, factor = subject.name, neat(subject.factor)
        name = "the difference" if name == SLACK.name and use.goal.prop.kind == "=" else name
        if rational(factor) is None:
            inverse = neat(1 / factor)
            verb, by = ("multiply", inverse) if inverse.size < factor.size else ("divide", factor)
            yield Remark(f"{verb} {name} by {by}")
            name, factor = "it", ONE
        inner = Subject("it", subject.sign * (1 if from_low else -1), factor)
        scale = subject.sign * factor
        shown = simplest(slope, scale * derivative(use.goal.prop.term, x))
        text = "its derivative" if name == "it" else f"the derivative of {name}"
        sign = f", which is {inner.relation(slope.prop.kind)} 0" * (rational(shown) is None)
        yield Remark(f"{text} in {x} is {elided(shown)}{sign}", self.why(slope, inner))
        value = ZERO if self._vanishes(end) else simplest(end, scale * end.prop.term)
        text, why = elided(value), self.why(end, Subject("it", subject.sign, factor))
        if rational(value) is None:
            text += f", which is {subject.relation(end.prop.kind)} 0"
        else:
            why = iter(())
        if limit is None:
            yield Remark(f"at {x} = {start} {name} is {text}", why)
        else:
            how = self._limit_rules(use.subgoals[-2])
            how_text = f" (by {_listed(how)})" if how else ""
            yield Remark(f"as {x} tends to {start} {name} tends{how_text} to {text}", why)

    def _vanishes(self, goal: Goal) -> bool:
        use = self.step(goal)
        return bool(use and use.rule == "rewrite" and use.given["term"] is ZERO)

    def _limit_rules(self, goal: Goal) -> list[str]:
        seen, todo = {}, [goal]
        while todo:
            if (use := self.step(todo.pop())) and use.goal not in seen:
                seen[use.goal] = use.rule
                todo += [g for g in use.subgoals if isinstance(g.conclusion, Tends)]
        return [words for rule, words in LIMIT_RULES.items() if rule in seen.values()]

    def _telescope(self, use: Use, subject: Subject) -> Remarks:
        ends = [use.given[side] for side in ("lower", "upper") if use.given[side]]
        primitives = _listed(dict.fromkeys(elided(neat(end[0]), 60) for end in ends))
        change = "derivative" if use.given["binder"].op == "integral" else "increments"
        yield from self._adds(use, subject, f"comparing with the {change} of {primitives}")

    def _diverge(self, use: Use, subject: Subject) -> Remarks:
        binder, primitive = use.given["binder"], elided(neat(use.given["primitive"]))
        change = "derivative" if binder.op == "integral" else "increments"
        how = f"by comparison with the {change} of {primitive}, which is unbounded"
        how = how if use.given["sign"] else f"as its terms stay at least {primitive} in size"
        yield Remark(f"{elided(neat(binder))} diverges, {how}")

    def _adds(self, use: Use, subject: Subject, how: str) -> Remarks:
        *premises, rest = use.subgoals
        if added := [p for p in ordered(rest.conditions - use.goal.conditions) if p.kind in SIGNS]:
            shown = " and ".join(elided(relation(*prop)) for prop in added)
            yield Remark(f"{how}, {shown}", self._premises(premises, "as "))
        yield from self.why(rest, subject)

    def _other(self, use: Use, subject: Subject) -> Remarks:
        if use.rule in BINDER_RULES:
            yield from self._adds(use, subject, BINDER_RULES[use.rule])
        else:
            yield Remark(f"by the rule {use.rule}", self._premises(use.subgoals, "from "))


def proof(theorem: Theorem) -> tuple[str, ...]:
    """A few lines, indented by depth. They depend on the certificate alone."""
    claim, verdict, witness, link, subterm = theorem.statement
    narrator, goals = Narrator(theorem), obligations(theorem.statement)
    why, links = narrator.why(goals[-1]), claim.relation.links
    at = f"at {_point(witness)}, " if witness else ""
    if verdict == "vacuous":
        lines = [Remark("the conditions contradict each other", why, ABSURD)]
    elif verdict == "undefined" and subterm:
        there = elided(substitute(subterm, witness))
        lines = [Remark(f"{at}{there} has no value", why)]
    elif verdict == "refuted":
        failure = elided(links[link or 0].substitute(witness))
        lines = [Remark(f"{at}{failure} is false", why, "by evaluation")]
    else:
        subject = SLACK._replace(simplified=False)
        evident = EVIDENT if claim.variables else "by evaluation"
        lines = [
            Remark(f"{elided(chain)}:", narrator.why(goal, subject), evident)
            for chain, goal in zip(links, goals[-len(links) :], strict=True)
        ]
    return outline(lines[0] if verdict == "proved" and len(lines) == 1 else Remark("", lines))
