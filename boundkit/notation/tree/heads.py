r"""What a symbol is by its look alone: \Pr a probability, \sup an operator, x_t a letter."""

from __future__ import annotations

import re

from boundkit.notation.expr import Expr, name_of, scripts, unbracketed, walk
from boundkit.notation.functions import FUNCTIONS, NAMES

_BIG = {"∑": "sum", "∏": "product", "∫": "integral", "⋃": "union", "⋂": "intersection"}
_REACHING = re.compile(r"(?:arg)?(?:max|min|sup|inf)|lim(?:sup|inf)?|esssup|i+nt|oint|big[a-z]+")
_PREFIXES = re.compile(r"nabla|partial|Pr|Prob|det|dim|deg|gcd|ker|arg|Re|Im|[Tt]r|[Vv]ar|E|e|#")
_OPERATORS = {
    "expectation": r"E|Ex|Exp|E_bb|E_bold_bb|EE",
    "probability": r"Pr|Prob|prob|P|P_bb|PP|Pr_bold",
    "variance": r"[Vv]ar|V_bb|V_bold_ar",
    "covariance": r"[Cc]ov",
    "trace": r"[Tt]r|[Tt]race",
    "det": r"[Dd]et",
    "gradient": r"nabla|nabla_bold|∇",
    "indicator": r"I_bb|Ind|ind",
}
_ASYMPTOTIC = {
    "O": "big_o",
    "O_cal": "big_o",
    "o": "little_o",
    "Omega": "big_omega",
    "Theta": "big_theta",
    # These hide a constant too, but have no operation of their own.
    **dict.fromkeys(["omega", "Omega_tilde", "Theta_tilde", "poly", "polylog", "negl"], ""),
    **dict.fromkeys(["O_tilde", "O_cal_tilde", "O_star", "O_cal_star", "O_scr", "O_bold"], ""),
}
_LABELS = {"+": "plus", "-": "minus", "∗": "star", "⋆": "star", "*": "star", "∞": "oo"}


def spelled(head: Expr) -> str:
    """The name under a head's scripts, without a backslash; "" if it is no letter or word."""
    return (name_of(scripts(head)[0]) or "").lstrip("\\")


def is_word(head: Expr) -> bool:
    base = scripts(head)[0]
    while base.kind == "accent":
        base = base.args[0]
    return base.kind == "word"


def wants_operand(factor: Expr) -> bool:
    r"""Whether it is a sign, or a word in lower case such as \log, with any scripts."""
    base = scripts(factor)[0]
    if base.kind == "sign":
        return base.text not in ("∞", "…")
    return base.kind == "word" and base.text.strip("\\").islower()


def is_unknown_command(factor: Expr) -> bool:
    """Whether it is a TeX command that could be anything, such as a sign between two factors."""
    base = scripts(factor)[0]
    known = _PREFIXES.fullmatch(spelled(base)) or _REACHING.fullmatch(spelled(base))
    return base.kind == "word" and base.text.startswith("\\") and not known


def is_increment(head: Expr, following: Expr) -> bool:
    """Whether they look like Δx."""
    is_delta = head.kind == "letter" and head.text == "Delta"
    return is_delta and stem(following) is not None and not is_word(following)


def marks_on(expr: Expr) -> int:
    """How many accents and postfix signs it has, one on another."""
    count = 0
    while expr.kind in ("accent", "postfix", "script"):
        expr, count = expr.args[0], count + 1
    return count


def elementary(head: Expr) -> str:
    r"""The key in `FUNCTIONS` of a head such as \ln or \sin^2, or "lg", "min" or "max"; or ""."""
    name = NAMES.get(spelled(head).lower(), "") if is_word(head) else ""
    return name if name in FUNCTIONS or name in ("lg", "min", "max") else ""


def big_operator(head: Expr) -> str:
    """The name of an operator that reaches to the right as a sum does; or ""."""
    base, below, _ = scripts(head)
    if base.kind == "sign":
        return _BIG.get(base.text, {"∪": "union", "∩": "intersection"}.get(base.text, ""))
    name = spelled(head)
    if name in ("Sigma", "Pi") and below.kind == "chain":
        return "sum" if name == "Sigma" else "product"
    if is_word(head) and _REACHING.fullmatch(name) and (below or name not in ("min", "max")):
        return name
    return ""


def operator(head: Expr, argument: Expr) -> str:
    """Which of `_OPERATORS` the head is, where that argument follows it; or ""."""
    base, below, _ = scripts(head)
    name = spelled(head)
    bracket = scripts(argument)[0]
    ends = bracket.text if bracket.kind == "bracket" else ""
    is_one = base.kind == "accent" and base.args[0].text == "1" and base.text in ("bb", "bold")
    has_argument = bool(below) or ends in ("( )", "[ ]", "\\{ \\}")
    if is_one and has_argument and (base.text == "bb" or holds_event(below or bracket)):
        return "indicator"
    if name == "I_bb" and unbracketed(bracket).kind == "listing" and not holds_event(bracket):
        return ""  # the information I[X : Y]
    if is_word(head) or name.endswith("_bb"):
        return next((op for op, names in _OPERATORS.items() if re.fullmatch(names, name)), "")
    if name in ("E", "E_bold", "E_cal") and ends == "[ ]":
        return "expectation"
    if name in ("P", "P_bold") and ends and holds_event(bracket):
        return "probability"
    if (name in ("I", "I_bold") or base.text == "1") and holds_event(below or bracket):
        return "indicator"
    return ""


def asymptotic(head: Expr) -> str | None:
    """The operation that O, o, Ω or Θ stands for; "" for their relatives; otherwise None."""
    name = _ASYMPTOTIC.get(spelled(head))
    if name in ("big_omega", "big_theta", "") and scripts(head)[1].kind == "number":
        return None  # the first of several sets or frequencies
    return "" if name and scripts(head)[1] else name


def is_order_term(expr: Expr) -> bool:
    """Whether it is such as O(n). Ω(w) is not, where the text has a function of that name."""
    return expr.kind == "call" and not expr.text and asymptotic(expr.args[0]) is not None


def holds_event(expr: Expr) -> bool:
    """Whether a relation, a union or an intersection stands in it."""
    inner = unbracketed(expr)
    parts = inner.args if inner.kind == "listing" else (inner,)
    return any(part.kind == "chain" or (part.kind == "loose" and _of_sets(part)) for part in parts)


def _of_sets(loose: Expr) -> bool:
    return loose.args[1].text in "∪∩"


def stem(expr: Expr) -> str | None:
    r"""What all of x_t, x_{t+1} and x_0^2 have in common: "x_". It is "x" for x and x^2.

    A script that is a word or a sign is part of the name, as in lambda_max and w_plus.
    """
    base, below, above = scripts(expr)
    if (name := name_of(base)) is None:
        return None
    name = name.lstrip("\\")
    for script in (above, below):
        if (text := label(script)) is not None:
            name += f"_{text}"
    return f"{name}_" if below and label(below) is None else name


def label(script: Expr) -> str | None:
    """The text of a script that is only a tag."""
    if script.kind == "sign":
        return _LABELS.get(script.text)
    if script.kind == "word" and not is_transpose_mark(script):
        return re.sub(r"\W", "", script.text)
    return None


def is_transpose_mark(script: Expr) -> bool:
    return script.is_sign("⊤") or (script.kind == "word" and script.text in ("T", "t", r"\T"))


def bound_letters(below: Expr) -> frozenset[str]:
    """The letters that an operator's subscript may bind: i and j in 1 <= i < j <= n."""
    names: set[str] = set()
    for part in below.args[::2] if below.kind == "listing" else (below,):
        if part.kind != "chain":
            names |= {name} if (name := stem(part)) else set()
            continue
        sides = part.args[::2]
        for side in sides[1:-1] or sides[:1]:
            members = [e for e in walk(unbracketed(side)) if e.kind != "listing"]
            if side.kind in ("listing", "bracket"):
                names |= {name for member in members if (name := name_of(member))}
            else:
                names |= {name} if (name := name_of(side)) else set()
    return frozenset(names)
