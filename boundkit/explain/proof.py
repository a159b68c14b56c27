"""A replayed certificate in words. Definedness and other bookkeeping are left out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import filterfalse
from typing import NamedTuple

from boundkit.explain.formulas import (
    MIRROR,
    conclusion,
    conditions,
    elided,
    in_full,
    joined,
    neat,
    relation,
    simplest,
)
from boundkit.explain.polynomials import WORDINGS
from boundkit.explain.proof_graph import Steps, Use, signs
from boundkit.explain.remarks import Remark, distinct, outline
from boundkit.kernel.calculus import derivative
from boundkit.kernel.certificate import Theorem, obligations
from boundkit.kernel.claims import Chain
from boundkit.kernel.context import context
from boundkit.kernel.goals import FALSE, Goal, Prop, ordered
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import BINDERS, ONE, ZERO, Term, substitute, subterms
from boundkit.prover.classify import is_algebraic, operations

Remarks = Iterator[Remark]
MOST_CASES = 6
USUAL_BITS = 64
SHORT = 14  # nodes of a term
EVIDENT = "by the ranges of the terms"
ALGEBRA = "by algebra"
ABSURD = "by the bounds that the conditions give"
THROUGH = {"log": "taking logarithms", "exp": "taking exponentials", "square": "squaring"}
OPERATIONS = {"div": "division", "pow": "a power"}
PARTS = {"sum": ("the terms are", "increments"), "integral": ("the integrand is", "derivative")}
LIMIT_RULES = {"lhopital": "l'Hopital's rule", "squeeze": "squeezing"}
# The rules that add a statement about a sum, product or integral to the conditions.
BINDER_RULES = {
    "reindex": "changing the index",
    "reverse": "swapping the limits",
    "logarithm": "taking logarithms",
    "termwise": "comparing pointwise",
    "strictly": "comparing pointwise",
    "substitution": "changing the variable",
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


def _listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def _point(values: Mapping[str, Term]) -> str:
    moved = [name for name in sorted(values) if values[name].name != name]
    return ", ".join(f"{name} = {elided(values[name], 50)}" for name in moved)


def _instance(values: Mapping[str, Term]) -> str:
    return _point({name: neat(value) for name, value in values.items()})


def _citation(kind: str, name: str) -> str:
    if kind == "shows" and name in THROUGH:
        return THROUGH[name]
    return f'the fact "{name}"' if kind == "fact" else f"the monotonicity of {name}"


class Narrator(Steps):
    """Each rule is worded by the method that is named after it."""

    def __init__(self, theorem: Theorem) -> None:
        super().__init__(theorem)
        self._cases_told: set[Goal] = set()  # the goals of their first steps

    def why(self, goal: Goal, subject: Subject = SLACK) -> Remarks:
        """What justifies a goal that has been stated."""
        if use := self.core(goal):
            yield from getattr(self, f"_{use.rule}", self._other)(use, subject)
        elif (use := self.step(goal)) and not subject.simplified:
            yield from self._identity(use, subject)

    def _statement(self, goal: Goal) -> Chain:
        use, (kind, term) = self.step(goal), goal.prop
        if any(t.op == "log" and "exp" in operations(t) for t in subterms(term)):
            term = simplest(goal, term, leeway=2)
        elif use and use.rule == "rewrite" and self.core(goal):
            term = min(term, use.given["term"], key=lambda t: neat(t).size)
        return relation(kind, term)

    def _premises(self, goals: Iterable[Goal], lead: str, then: str = "and ") -> Remarks:
        """Those that are not evident, each with its reasons."""
        needed = list(filter(self.core, signs(goals)))
        links = [*map(self._statement, needed)]
        lines = [(link, [place]) for place, link in enumerate(links)]
        if all(link.terms[0].op in BINDERS for link in links):  # two bounds mostly share a proof
            lines = joined(links)
        for number, (chain, places) in enumerate(lines):
            why = distinct(remark for place in places for remark in self.why(needed[place]))
            if needed[places[0]].conclusion == FALSE:
                yield Remark("the conditions contradict each other", why)
            else:
                yield Remark(f"{then if number else lead}{elided(chain)}", why)

    def _identity(self, use: Use, subject: Subject) -> Remarks:
        kind = use.goal.prop.kind
        if use.rule == "rewrite" and rational(use.given["term"]) == 0:
            yield Remark("by algebra: the two sides are equal")
        elif use.rule == "rewrite":
            shown = elided(neat(subject.factor * use.given["term"]))
            yield Remark(f"by algebra: {subject.name} is {shown}, which is {kind} 0")
        elif use.goal.free:
            yield Remark(ALGEBRA)

    def _have(self, use: Use, subject: Subject) -> Remarks:
        *lemmas, rest = use.subgoals
        needed = list(filter(self.core, signs(lemmas)))
        if same := [g for g in lemmas if g.conclusion == use.goal.conclusion]:
            yield from self.why(same[0], subject)
        elif self.core(rest):
            yield from self._premises(filterfalse(self.is_routine, needed), "note that ")
            yield from self.why(rest, subject)
        elif use.goal.conclusion == FALSE:
            yield from self._premises(needed, "the other conditions give ")
        elif len(needed) == 1 and (factor := self._cofactor(rest, needed[0])):
            yield from self.why(needed[0], subject._replace(factor=subject.factor * factor))
        else:
            yield from self._premises(needed, "it is enough that ", "and that ")

    def _cofactor(self, product: Goal, part: Goal) -> Term | None:
        """The short positive term by which the two differ, unless the part is worth stating."""
        inner, term = self.core(part), part.prop.term
        telling = inner and inner.rule in ("monotone", "split") and term.op != "div"
        if part.conclusion == FALSE or (telling and term.size <= SHORT):
            return None
        factor = neat(product.prop.term / term)
        positive = factor.size <= 2 * SHORT and context(product.conditions).shows(Prop(">", factor))
        return factor if positive else None

    def _split(self, use: Use, subject: Subject) -> Remarks:
        cases = self.branches(use)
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
                otherwise = ALGEBRA if self.step(goal) else evident
                if first := self.core(goal):
                    self._cases_told.add(first.goal)
                yield Remark(f"case {label}:", self.why(goal, subject), otherwise)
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

    def _lemma(self, lemma: Goal, values: Mapping[str, Term]) -> Remark:
        (kind, name), at = self.source(lemma), _instance(values)
        if kind == "lemma":
            label = f"lemma (for {at})" if at else "lemma"
            return Remark(f"{label}: {in_full(lemma)}", self.why(lemma))
        shown = elided(relation(*lemma.prop.substitute(values)))
        return Remark(f"{shown}, by {_citation(kind, name)}")

    def _speaks_for_itself(self, goal: Goal) -> bool:
        use = self.core(goal)
        return bool(use and use.rule in (*BINDER_RULES, "cut", "telescope"))

    def _is_earlier_case(self, lemma: Goal) -> bool:
        use = self.core(lemma)
        return use is not None and use.goal in self._cases_told

    def _use(self, use: Use, subject: Subject) -> Remarks:
        lemma, *premises, rest = use.subgoals
        (kind, name), values = self.source(lemma), use.given["values"]
        needed = list(filter(self.core, signs(premises)))
        if self.core(rest):
            yield self._lemma(lemma, values)
            yield from self._premises(needed, "that applies, as ")
            yield from self.why(rest, subject)
        elif kind == "lemma" and needed and self.is_glue(lemma, values):
            if len(needed) == 1 and self._speaks_for_itself(needed[0]):
                yield from self.why(needed[0])
            else:
                yield from self._premises(needed, "it is enough that ", "and that ")
        elif values and self._is_earlier_case(lemma):
            swaps = _listed(f"{neat(value)} for {name}" for name, value in sorted(values.items()))
            yield Remark(f"by symmetry: put {swaps} in the case above")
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
        yield Remark(f"by {_citation(*self.source(use.goal))}")

    def _replace(self, use: Use, subject: Subject) -> Remarks:
        old, new = (elided(neat(use.given[name])) for name in ("old", "new"))
        if self._speaks_for_itself(use.subgoals[0]):
            yield from self.why(use.subgoals[0])
        else:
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
        text, bits = "by interval arithmetic", use.given["bits"]
        if boxes > 1:
            text += f" on {boxes:,} boxes"
        yield Remark(f"{text} at {bits} bits" if bits > USUAL_BITS else text)

    def _arithmetic(self, use: Use, subject: Subject) -> Remarks:
        monotone, lemmas = set(), []
        for lemma, values in use.given["instances"]:
            kind, name = self.source(lemma)
            if kind in ("shows", "keeps"):
                monotone.add(name)
            else:
                lemmas.append(self._lemma(lemma, values))
        terms = [use.goal.prop.term, *(p.term for p in use.goal.conditions)]
        atoms = {t.op for t in subterms(*terms) if len(t.args) == 1 and not is_algebraic(t)}
        method = f"{'integer' if use.given['integers'] else 'polynomial'} arithmetic"
        if monotone:
            method += f" and the monotonicity of {_listed(sorted(monotone))}"
        elif not lemmas and (ranged := sorted(atoms - {"neg", "sqrt", "abs", "floor", "ceil"})):
            method += f" and the {'ranges' if len(ranged) > 1 else 'range'} of {_listed(ranged)}"
        yield from lemmas
        yield Remark(f"by {method}")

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
        sign = f", which is {inner.relation(slope.prop.kind)} 0" if rational(shown) is None else ""
        yield Remark(f"{text} in {x} is {elided(shown)}{sign}", self.why(slope, inner))
        value = ZERO if self.vanishes(end) else simplest(end, scale * end.prop.term)
        text, why = elided(value), self.why(end, Subject("it", subject.sign, factor))
        if rational(value) is None:
            text += f", which is {subject.relation(end.prop.kind)} 0"
        else:
            why = iter(())
        if limit is None:
            yield Remark(f"at {x} = {start} {name} is {text}", why)
        else:
            rules = self.limit_rules(use.subgoals[-2])
            how = [words for rule, words in LIMIT_RULES.items() if rule in rules]
            how_text = f" (by {_listed(how)})" if how else ""
            yield Remark(f"as {x} tends to {start} {name} tends{how_text} to {text}", why)

    def _cut(self, use: Use, subject: Subject) -> Remarks:
        yield Remark(f"split the {use.given['binder'].op} at {elided(neat(use.given['point']))}")
        yield from self.why(use.subgoals[-1], subject)

    def _telescope(self, use: Use, subject: Subject) -> Remarks:
        binder, lower, upper = (use.given[name] for name in ("binder", "lower", "upper"))
        ends = [(end, sign) for end, sign in ((lower, ">="), (upper, "<=")) if end]
        ends = [(lower, "=")] if lower == upper else ends
        bounds = [Chain((neat(binder), simplest(use.goal, b - a)), (s,)) for (_, a, b), s in ends]
        primitives = [elided(neat(f), 60) for (f, _, _), _ in ends if f.free] or ["0"]
        body, change = PARTS[binder.op]
        lead = body if lower == upper else f"{body} compared with"
        how = f"{lead} the {change} of {_listed(primitives)}"
        text = f"{elided(joined(bounds)[0][0])}: {how}"
        compared = [g for g in use.subgoals[:-1] if use.given["k"].name in g.free]
        yield Remark(text, () if lower == upper else self._premises(compared, "as "))
        yield from self.why(use.subgoals[-1], subject)

    def _diverge(self, use: Use, subject: Subject) -> Remarks:
        binder, primitive = use.given["binder"], elided(neat(use.given["primitive"]))
        how = f"by comparison with the {PARTS[binder.op][1]} of {primitive}, which is unbounded"
        how = how if use.given["sign"] else f"as its terms stay at least {primitive} in size"
        yield Remark(f"{elided(neat(binder))} diverges, {how}")

    def _compute(self, use: Use, subject: Subject) -> Remarks:
        yield Remark("by exact computation")

    def _other(self, use: Use, subject: Subject) -> Remarks:
        if use.rule in WORDINGS:
            for premise in filter(None, map(self.core, signs(use.subgoals))):
                if premise.rule == "use" and not self.core(premise.subgoals[-1]):
                    yield self._lemma(premise.given["lemma"], premise.given["values"])
            plain = subject in (SLACK._replace(simplified=False), Subject("it"))
            yield from WORDINGS[use.rule](
                use, subject.name if plain else elided(neat(use.goal.prop.term))
            )
            return
        if use.rule not in BINDER_RULES:
            yield Remark(f"by the rule {use.rule}", self._premises(use.subgoals, "from "))
            return
        *premises, rest = use.subgoals
        for prop in ordered(rest.conditions - use.goal.conditions):
            text = f"{BINDER_RULES[use.rule]}, {elided(relation(*prop))}"
            yield Remark(text, self._premises(premises, "as "))
        yield from self.why(rest, subject)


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
