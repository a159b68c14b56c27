"""Maxima, minima, suprema and infima of explicit terms in one real variable."""

from __future__ import annotations

from boundkit.kernel.calculus import continuity
from boundkit.kernel.errors import require
from boundkit.kernel.goals import negation, relate
from boundkit.objects.binding import INFINITIES, at
from boundkit.objects.calculus.limits import Neighbourhood
from boundkit.objects.calculus.setting import RewriteSite, membership
from boundkit.objects.domains import EXTREMES, conditions
from boundkit.objects.nodes import FALSE, TRUE, Node, node

GREATEST = ("maximum", "sup")


def _bounded_by(setting: RewriteSite, term: Node, bound: Node, *, continuous: bool = False) -> None:
    """That the body is defined throughout the set, and on the right side of the bound."""
    require(term.op in EXTREMES, "this is no extremum")
    body, variable, domain = term.args
    require(variable.symbol not in domain.free, "the set moves with its variable")
    facts, exact = membership(variable, domain)
    for need in (*conditions(domain), *exact, node("has_value", bound)):
        setting.need(need)
    x, scope = setting.variable(variable, integer=node("integer", variable) in facts)
    inside, value = [setting.prop(fact, scope) for fact in facts], setting.term(body, scope)
    setting.show(relate(value, "<=" if term.op in GREATEST else ">=", setting.term(bound)), inside)
    if continuous:
        for condition in continuity(value, x):
            setting.show(condition, inside)


def _value_at(setting: RewriteSite, term: Node, point: Node) -> Node:
    for need in (node("has_value", point), *membership(point, term.args[2])[0]):
        setting.need(need)
    return at(term, point)


def extremum(setting: RewriteSite) -> Node:
    """An extremum is a bound on the body that is reached at a point of the set, or one of two.

    For a supremum or an infimum it is enough that the body tends to it within the set.
    """
    term, value, point = setting.target, setting["value"], setting["point"]
    _bounded_by(setting, term, value)
    if "radius" in setting.rewrite.terms:
        require(term.op in ("sup", "inf"), "a maximum or a minimum must be reached")
        near = Neighbourhood(setting, term, point)
        for region in near.regions(all_sides=False).values():
            near.tends(term.args[0], value, region)
    else:
        reached = _value_at(setting, term, point)
        if "other point" in setting.rewrite.terms:
            other = _value_at(setting, term, setting["other point"])
            reached = node("max" if term.op in GREATEST else "min", reached, other)
            point = node("finite_set", point, setting["other point"])
        setting.need(node("=", reached, value))
    how = "approached" if "radius" in setting.rewrite.terms else "reached"
    setting.notes.append(f"{term} = {value}, {how} at {term.args[1]} = {point}")
    return value


def bracket(setting: RewriteSite) -> Node:
    """A relation is true, or false, if it is so for every value of an extremum in it that lies
    between the body at one point and a bound on the body.

    These show that a supremum or an infimum exists. A maximum or a minimum exists if also the body
    is continuous on a closed interval.
    """
    term, bound, verdict = setting["extremum"], setting["bound"], setting["verdict"]
    require(verdict in (TRUE, FALSE), "a relation is true or false")
    reached = term.op in ("maximum", "minimum")
    _bounded_by(setting, term, bound, continuous=reached)
    if reached:
        ends = term.args[2].args if term.args[2].op == "closed_interval" else INFINITIES
        require(not any(end in INFINITIES for end in ends), "the extremum may not be reached")
    sample = _value_at(setting, term, setting["point"])
    low, high = (sample, bound) if term.op in GREATEST else (bound, sample)
    between = [setting.prop(node("<=", a, b), exists=term) for a, b in ((low, term), (term, high))]
    relation = setting.prop(setting.target, exists=term)
    setting.show(relation if verdict is TRUE else negation(relation), between)
    setting.notes.append(f"{low} <= {term} <= {high}")
    return verdict
