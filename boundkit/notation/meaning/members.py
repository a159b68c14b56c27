"""Members of sequences as plain variables, such as x_0, and putting terms in place of others."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence

from boundkit.objects.binding import is_random
from boundkit.objects.nodes import Node, Sequent, Symbol, rebuilt, subterms
from boundkit.objects.sorts import BINDER_RULES, REAL


def flattened(sequent: Sequent, sequences: Collection[Symbol]) -> Sequent:
    """With x_0 and x_1 as plain variables, where no other member of their sequence is used."""
    names = plain_members(sequent, sequences, letters=False)
    return replaced(sequent, names)


def plain_members(
    sequent: Sequent, sequences: Collection[Symbol], *, letters: bool
) -> dict[Node, Node]:
    """A variable for each member of the sequences that have only fixed numbers as indices.

    With `letters`, a free letter counts as fixed too, and so C_n and C_m are unrelated.
    """
    parts = list(subterms(*sequent.conclusions, *sequent.hypotheses))
    bound = {part.args[1] for part in parts if part.op in BINDER_RULES}
    members = [part for part in parts if part.op == "symbol" and part.symbol in sequences]

    def fixed(index: Node) -> bool:
        return index.op == "number" or (letters and index.is_variable and index not in bound)

    general = {member.symbol for member in members if not all(map(fixed, member.args))}
    taken = {part.symbol.name for part in parts if part.op == "symbol"}
    names = {}
    for member in (member for member in members if member.symbol not in general):
        name = member_name(member)
        while name in taken:
            name += "_"
        taken.add(name)
        at_random = any(is_random(index) for index in member.args if index.sort == REAL)
        names[member] = Symbol(name, member.sort, random=member.symbol.random or at_random)()
    return names


def member_name(member: Node) -> str:
    """x_hat_t_plus_1 and x_t_prime: the accents, then the indices, then the primes and stars."""
    found = re.fullmatch(r"(.*?)((?:_prime|_star)*)", member.symbol.name)
    assert found
    spoken = (str(index).replace("+", "plus").replace("-", "minus") for index in member.args)
    indices = [re.sub(r"\W+", "_", index) for index in spoken]
    joined = "".join(indices) if all(len(index) == 1 for index in indices) else "_".join(indices)
    return f"{found[1]}_{joined}{found[2]}"


def replacement(sequent: Sequent, values: Mapping[Node, Node]) -> dict[Node, Node]:
    """What each term of the claim becomes."""
    done = dict(values)
    for part in subterms(*sequent.conclusions, *sequent.hypotheses):
        if part not in done:
            done[part] = rebuilt(part, tuple(done[arg] for arg in part.args))
    return done


def replaced(sequent: Sequent, values: Mapping[Node, Node]) -> Sequent:
    """Put terms in the place of others, none of which has a bound variable."""
    done = replacement(sequent, values)

    def all_of(truths: Sequence[Node]) -> tuple[Node, ...]:
        return tuple(done[truth] for truth in truths)

    return Sequent(all_of(sequent.conclusions), all_of(sequent.hypotheses))
