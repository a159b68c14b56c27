"""Why a claim is unknown: the subgoal left open, the least slack, and what to try next."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from boundkit.errors import InputError
from boundkit.explain.formulas import as_claim, elided, neat
from boundkit.kernel.certificate import Statement, conditions_of
from boundkit.kernel.claims import Claim
from boundkit.kernel.goals import FALSE, SIGNS, Goal, Prop, links
from boundkit.kernel.terms import BINDERS, Term, subterms
from boundkit.kernel.work import MS, work_done, work_limit
from boundkit.notation import parse
from boundkit.numeric.numbers import from_terms
from boundkit.numeric.precise import Undefined
from boundkit.numeric.probe import HOLDS, Probe
from boundkit.prover.classify import has_binder
from boundkit.prover.engine import Prover
from boundkit.prover.outcome import Outcome
from boundkit.prover.samples import sample
from boundkit.refute import Slack, counterexamples, least_slack

OUT_OF_WORK = "the time ran out"
MOST_WORK, SCREENING_WORK = 600 * MS, 50 * MS
LONGEST_LEMMA = 240  # characters
TIGHT = 1e-9
LEMMA = "pass it in `uses`"
SHORT_COORDINATE, LARGEST_DOUBLE = 20, 1e300  # characters; and a size


def _rounded(value: Term, digits: int) -> str:
    """A coordinate at which the slack was seen. A long one is a double, written out."""
    text = str(value)
    if len(text) <= SHORT_COORDINATE or value.op != "num":
        return text
    if not 1 / LARGEST_DOUBLE < abs(value.value) < LARGEST_DOUBLE:
        return text
    return f"{float(value.value):.{digits}g}".replace("e+", "e")


def _seen(slack: Slack) -> dict[str, str]:
    return {name: _rounded(slack.point[name], 15) for name in sorted(slack.point)}


def _near(slack: Slack) -> str:
    where = ", ".join(f"{n} = {_rounded(slack.point[n], 4)}" for n in sorted(slack.point))
    return f" near {where}" if where else ""


def _at(point: Mapping[str, Term]) -> str:
    where = ", ".join(f"{name} = {elided(point[name])}" for name in sorted(point))
    return f" at {where}" if where else ""


def _route(prover: Prover, goal: Goal) -> list[Goal]:
    """The goal, the first of its subgoals that was not proved, the first of that one's, and on."""
    children = defaultdict(list)
    for child, parent in prover.parents.items():
        if isinstance(child.conclusion, Prop) and child.conclusion != FALSE:
            children[parent].append(child)
    route = [goal]
    while stuck := next((g for g in children[route[-1]] if not prover.knows(g)), None):
        route.append(stuck)
    return route


def _lemmas(route: Sequence[Goal]) -> Iterator[Claim]:
    """The subgoals that can be written as claims, the simplest first."""
    claims = [as_claim(goal) for goal in reversed(route) if goal.prop.kind in SIGNS]

    def weight(claim: Claim) -> int:
        return sum(term.size for term in claim.relation.terms) + 8 * len(claim.variables)

    for claim in sorted(claims, key=weight):
        if weight(claim) < LONGEST_LEMMA and len(str(claim)) <= LONGEST_LEMMA:
            with suppress(InputError):  # not every function of the kernel's is in the notation
                yield parse(str(claim))


def _is_slow(claim: Claim) -> bool:
    """One sample of a sum of sums would take more than all the work for a diagnosis."""
    terms = (term for chain in (claim.relation, *claim.conditions) for term in chain.terms)
    return any(t.op in BINDERS and has_binder(t.args[0]) for t in subterms(*terms))


def _seems_false(claim: Claim, deadline: float) -> bool:
    for candidate in counterexamples(claim):
        if candidate and (candidate.point or candidate.subterm):
            return True
        if work_done() > deadline:
            break
    return False


def _subgoal(route: Sequence[Goal], deadline: float) -> Claim | None:
    """A subgoal worth a lemma. The search only guesses that its subgoals are true, so check."""
    itself = str(as_claim(route[0]))
    for claim in _lemmas(route):
        if str(claim) == itself or _is_slow(claim) or work_done() > deadline:
            break
        if not _seems_false(claim, min(work_done() + SCREENING_WORK, deadline)):
            return claim
    return None


def _seems_so(suspect: Statement) -> bool:
    """A suspect may be no more than a guess."""
    claim, _, point, link, _ = suspect
    if link is None:
        return True
    probe, given = Probe(from_terms(point)), [p for p in conditions_of(claim) if p.kind in SIGNS]
    with suppress(Undefined):
        kind, term = links(claim.relation)[link]
        admissible = all(probe.sign(p.term) in HOLDS[p.kind] for p in given)
        return admissible and probe.sign(term) not in (None, *HOLDS[kind])
    return False


def _suspected(suspect: Statement) -> Outcome:
    finding = (
        f"{elided(suspect.subterm)} seems to have no value"
        if suspect.subterm
        else "it seems to fail"
    )
    return Outcome(
        "unknown",
        link=suspect.link,
        reason=f"{finding}{_at(suspect.witness)}, but the kernel could not confirm that",
        advice="check that by other means before trying to prove the claim",
    )


def _advice(route: Sequence[Goal], slack: Slack | None, lemma: str, trouble: str | None) -> str:
    kind, term = route[0].prop
    binders = [t for t in subterms(term) if t.op in BINDERS]
    if slack and slack.slack < 0:
        return f"it seems to fail{_near(slack)}: check that by other means"
    if route[0].free and sample(route[0]).empty and not slack:
        return "no point was found that meets the conditions: check that they can hold together"
    if binders:
        return f"prove a bound or a closed form for {elided(binders[-1])}, and {LEMMA}"
    if kind == "=":
        return "split the identity into a chain of smaller steps"
    if slack and slack.point and slack.slack < TIGHT:
        return f"it is tight{_near(slack)}: leave that part out, loosen a constant, or {lemma}"
    advice = f"narrow the ranges, or {lemma}"
    return f"allow more time, {advice}" if trouble == OUT_OF_WORK else advice


def _diagnosis(
    claim: Claim,
    prover: Prover,
    trouble: str | None,
    suspects: Sequence[Statement],
    deadline: float,
) -> Iterator[Outcome]:
    """Ever better accounts."""
    goals = [Goal(conditions_of(claim), link) for link in links(claim.relation)]
    link = next((number for number, goal in enumerate(goals) if not prover.knows(goal)), None)
    if link is None:
        yield Outcome(
            "unknown",
            reason="it holds wherever the conditions do, but no such point was confirmed",
            advice="check that the conditions can hold together: if not, the claim says nothing",
        )
        return
    if suspect := next(filter(_seems_so, suspects), None):
        yield (found := _suspected(suspect))
        if suspect.link is not None and (slack := _slack(claim, suspect.link, deadline)):
            yield replace(found, least_slack=slack.slack, slack_at=_seen(slack))
        return
    route, reason = _route(prover, goals[link]), trouble or "every method failed"
    lemma = f"prove a simpler bound and {LEMMA}"
    yield Outcome("unknown", link=link, reason=reason, advice=_advice(route, None, lemma, trouble))
    slack = _slack(claim, link, (work_done() + deadline) / 2)
    undefined = [goal.prop.term for goal in route if goal.prop.kind == "defined"]
    if undefined and undefined[-1].op in BINDERS:
        reason += f"; left open: that {elided(undefined[-1])} exists"
    elif subgoal := _subgoal(route, deadline):
        reason += f"; left open: {subgoal}"
        lemma = f"prove what is left open and {LEMMA}"
    elif undefined:
        reason += f"; left open: that {elided(neat(undefined[-1]))} is defined"
    else:
        reason += f"; left open: the whole {'link' if len(goals) > 1 else 'claim'}"
    found = Outcome(
        "unknown", link=link, reason=reason, advice=_advice(route, slack, lemma, trouble)
    )
    yield replace(found, least_slack=slack.slack, slack_at=_seen(slack)) if slack else found


def _slack(claim: Claim, link: int, deadline: float) -> Slack | None:
    """Here, as everywhere, a deadline is a value of `work_done()`."""
    claim = replace(claim, relation=claim.relation.links[link])
    return None if _is_slow(claim) else least_slack(claim, deadline - work_done())


def left_open(
    claim: Claim,
    prover: Prover,
    trouble: str | None,
    suspects: Sequence[Statement],
    work: float,
) -> Outcome:
    """The best account that `work` allows. `trouble` is None if the search came to its end."""
    advice = "allow more time" if trouble else f"prove a simpler bound and {LEMMA}"
    outcome = Outcome("unknown", reason=trouble or "every method failed", advice=advice)
    work = min(work, MOST_WORK)
    with suppress(Exception), work_limit(work):  # a fault here must not hide the plain answer
        for better in _diagnosis(claim, prover, trouble, suspects, work_done() + 0.8 * work):
            outcome = better
    return outcome
