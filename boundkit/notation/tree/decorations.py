"""Accents, primes and scripts, put on a letter in one order however they were typed."""

from __future__ import annotations

from dataclasses import replace

from boundkit.notation.expr import Expr, name_of, scripts

MARKS = {"'": "prime", "*": "star", "∗": "star", "⋆": "star", "†": "dagger"}


def marks_in(script: Expr) -> list[str]:
    """The primes and stars that a superscript consists of, if it has nothing else."""
    parts = script.args if script.kind == "factors" else (script,)
    if all(part.kind == "sign" and part.text in MARKS for part in parts):
        return [MARKS[part.text] for part in parts]
    return []


def with_scripts(base: Expr, below: Expr, above: Expr, end: int = 0) -> Expr:
    r"""{x_t}^2 is x_t^2, and \underset{i}{\sum}^n is \sum_i^n."""
    if not below and not above:
        return base
    inner, inner_below, inner_above = scripts(base)
    if inner_above or (below and inner_below):
        args = base, below, above
    else:
        args = inner, below or inner_below, above
    end = max(end, base.end, below.end, above.end)
    return Expr("script", "", args, base.start, end, base.spaced)


def accented(accent: Expr) -> Expr:
    r"""\hat{x_t} is \hat x_t, and \mathbf{Ax} is \mathbf A \mathbf x."""
    inner = accent.args[0]
    if accent.text == "bold" and (scripts(inner)[0].kind, scripts(inner)[0].text) == (
        "accent",
        "bold",
    ):
        return replace(inner, start=accent.start, end=accent.end, spaced=accent.spaced)
    if inner.kind == "script" and name_of(inner.args[0]) and not inner.args[2]:
        marked = accent.with_args(inner.args[0])
        return replace(inner, args=(marked, *inner.args[1:]), start=accent.start, end=accent.end)
    side_by_side = inner.kind == "factors" and all(part.kind == "letter" for part in inner.args)
    if accent.text == "bold" and side_by_side:
        bold = (replace(part, kind="accent", text="bold", args=(part,)) for part in inner.args)
        return replace(accent, kind="bracket", text="{ }", args=(inner.with_args(*bold),))
    return accent
