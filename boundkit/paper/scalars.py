"""A link as a claim about real numbers, where it is one."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.kernel.claims import Claim
from boundkit.kernel.errors import Rejected
from boundkit.objects.naming import Naming, is_scalar
from boundkit.objects.nodes import Node
from boundkit.paper.definitions import is_rule, unfolded
from boundkit.paper.questions import Question


def scalar_claim(question: Question, premises: Sequence[Node]) -> Claim | None:
    """The link under those premises, with its definitions unfolded, if that loses nothing."""
    rules = [p for p in question.with_role("let", "definition") if p in premises and is_rule(p)]
    link = unfolded(question.link, rules)
    others = [p for p in (*premises, *question.with_role("understood")) if p not in rules]
    facts = list(dict.fromkeys(unfolded(premise, rules) for premise in others if link.free))
    if not is_scalar(link) or not all(is_scalar(fact) or fact.op == "integer" for fact in facts):
        return None
    naming = Naming()
    try:
        claim = naming.claim(link, facts)
    except Rejected:
        return None
    return claim if all(term.is_variable for term in naming.names) else None
