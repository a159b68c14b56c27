"""Signs that a claim which reads as one about real numbers is about something else.

Read as scalars, bold matrices would commute, and a_1 would have nothing to do with a_t.
"""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.tokens import Source, Span, Token


def refuse_objects(source: Source, tokens: Sequence[Token], goal: tuple[Span, Span]) -> None:
    """Refuse a claim with vectors or sequences. `goal` spans the statement that is asserted."""
    unbraced = [token for token in tokens if token.kind not in ("{", "}")]
    names = [token for token in tokens if token.kind == "name"]
    asserted = [name for name in names if goal[0].start <= name.start < goal[1].end]
    supposed = [name for name in names if not goal[0].start <= name.start < goal[1].end]
    for name in names:
        if not {"bold", "vec"}.isdisjoint(name.text.split("_")[1:]) and name.tex:
            raise source.not_scalar("a letter in bold or with an arrow is no real number", name)
    if transpose := _transpose(unbraced):
        cause = "T can be an exponent or a transpose; for an exponent, give its range"
        raise source.not_scalar(cause, transpose)
    if member := _member_of_sequence(asserted, supposed):
        raise source.not_scalar(f"{member.text} is a member of a sequence", member)
    for place, name in enumerate(unbraced):
        signs = [token.text for token in unbraced[place + 1 : place + 4]]
        is_supposed = name.kind == "name" and not goal[0].start <= name.start < goal[1].end
        if is_supposed and signs in (["^", "+", "="], ["^", "+", ":="]):
            raise source.not_scalar("this defines a new letter, and is no positive part", name)


def _transpose(tokens: Sequence[Token]) -> Token | None:
    """The T of x^T y, if T is nowhere anything but such a superscript."""
    places = [place for place, token in enumerate(tokens) if "T" in (token.text, *token.mentions)]
    if not places or any(place < 2 or tokens[place - 1].kind != "^" for place in places):
        return None
    for place in places:
        base, following = tokens[place - 2], tokens[place + 1]
        if base.kind != "number" and base.text != "e" and following.kind in ("name", "("):
            return tokens[place]
    return None


def _member_of_sequence(asserted: Sequence[Token], supposed: Sequence[Token]) -> Token | None:
    """A name that can only be meant as a member of a sequence.

    That is the a_{t+1} of a recurrence, or an a_T in the conclusion when the conditions have only
    a_t, for a t that also stands alone.
    """
    alone = {name.text for name in (*asserted, *supposed)}
    known = {name.text for name in supposed}
    stems = {name.text.partition("_")[0] for name in supposed if name.mentions & alone}
    shifted = [name for name in supposed if name.text.endswith(("_plus_1", "_minus_1"))]
    if recurrence := next((name for name in shifted if name.mentions & alone), None):
        return recurrence
    stems |= {name.text.partition("_")[0] for name in shifted}
    for name in asserted:
        stem, _, index = name.text.partition("_")
        if stem in stems and name.text not in known and (name.mentions or index.isdigit()):
            return name
    return None
