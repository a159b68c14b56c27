"""Terms, chains and claims typeset in LaTeX, for notebooks and reports."""

from __future__ import annotations

import re

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import BINDERS, Term
from boundkit.notation.greek import GREEK_NAMES

# How tightly a formula holds together. A binder's body runs on to the right, so a BINDER may
# end a product but not start one.
SUM, SIGNED, BINDER, PRODUCT, POWER, ATOM = range(6)

_RELATIONS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
_CONSTANTS = {"pi": r"\pi", "e": "e", "oo": r"\infty"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor"), "ceil": (r"\lceil ", r"\rceil")}
_OPERATORS = {
    **{name: f"\\{name}" for name in ("exp", "log", "min", "max", "zeta")},
    **{name: f"\\{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"a{name}": f"\\arc{name}" for name in ("sin", "cos", "tan")},
    **{f"a{name}": f"\\operatorname{{ar{name}}}" for name in ("sinh", "cosh", "tanh")},
    "log2": r"\log_{2}",
    "log10": r"\log_{10}",
    "gamma": r"\Gamma",
}


def latex(formula: Term | Chain | Claim) -> str:
    r"""The formula in LaTeX, without dollar signs.

    >>> from boundkit.notation import parse
    >>> print(latex(parse("sqrt(1+x) <= 1 + x/2 for x >= -1")))
    \sqrt{1 + x} \le 1 + \frac{x}{2} \quad\text{for } x \ge -1
    """
    if isinstance(formula, Term):
        return _show(formula)[0]
    if isinstance(formula, Chain):
        links = zip(formula.relations, formula.terms[1:], strict=True)
        rest = (f" {_RELATIONS.get(relation, relation)} {latex(term)}" for relation, term in links)
        return latex(formula.terms[0]) + "".join(rest)
    conditions = [latex(chain) for chain in formula.conditions]
    conditions += [rf"{_name(name)} \in \mathbb{{Z}}" for name in formula.integers]
    if not conditions:
        return latex(formula.relation)
    return rf"{latex(formula.relation)} \quad\text{{for }} " + r",\ ".join(conditions)


def _name(name: str) -> str:
    stem, _, subscript = name.partition("_")
    if stem and subscript.isalnum():
        return f"{_name(stem)}_{{{subscript if subscript.isdigit() else _name(subscript)}}}"
    if name in GREEK_NAMES:
        return f"\\{name}"
    return name if len(name) == 1 and name != "_" else r"\mathit{" + name.replace("_", r"\_") + "}"


def _number(text: str) -> tuple[str, int]:
    if text.startswith("-"):
        return f"-{_number(text[1:])[0]}", SIGNED
    if "/" in text:
        return r"\frac{" + text.replace("/", "}{") + "}", POWER
    if "e" in text:
        digits, exponent = text.split("e")
        if digits == "1":
            return f"10^{{{exponent}}}", POWER
        return rf"{digits} \cdot 10^{{{exponent}}}", PRODUCT
    return text, ATOM


def _fenced(text: str, left: str = "(", right: str = ")") -> str:
    tall = re.search(r"\\(frac|binom|sum|prod|int|left)", text) or (left == "|" and "|" in text)
    return rf"\left{left}{text}\right{right}" if tall else f"{left}{text}{right}"


def _within(term: Term, least: int) -> str:
    text, level = _show(term)
    return text if level >= least else _fenced(text)


def _product(first: Term, second: Term) -> tuple[str, int]:
    (left, left_level), (right, right_level) = _show(first), _show(second)
    if left_level in (SUM, BINDER) or (left_level == SIGNED and re.search(r"\\(sum|prod)", left)):
        left, left_level = _fenced(left), ATOM
    if right_level < BINDER:
        right, right_level = _fenced(right), ATOM
    # Side by side, these would look like one number, a mixed fraction or a function's argument.
    dot = re.match(r"\d|\\frac\{\d", right) or (
        re.match(r"\(|\\left\(", right) and not re.search(r"(\)|(?<![\w}])[\d.]+)$", left)
    )
    dot = dot or re.search(r"\\(sin|cos|tan)\b.*\)$", left)
    text = rf"{left} \cdot {right}" if dot else f"{left} {right}"
    return text, min(left_level, right_level, PRODUCT)


def _binder(term: Term) -> tuple[str, int]:
    body = _within(term.args[0], BINDER)
    index, low, high = map(latex, term.args[1:])
    if term.op == "integral":
        return rf"\int_{{{low}}}^{{{high}}} {body} \,\mathrm{{d}}{index}", PRODUCT
    sign = r"\sum" if term.op == "sum" else r"\prod"
    return f"{sign}_{{{index} = {low}}}^{{{high}}} {body}", BINDER


def _show(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if op == "num":
        return _number(str(term))
    if not args:
        return _CONSTANTS.get(op) or _name(term.name), ATOM
    if op == "neg":
        return f"-{_within(args[0], BINDER)}", SIGNED
    if op in ("add", "sub"):
        return f"{_show(args[0])[0]} {'+' if op == 'add' else '-'} {_within(args[1], BINDER)}", SUM
    if op == "mul":
        return _product(*args)
    if op == "pow":
        return f"{_within(args[0], ATOM)}^{{{_show(args[1])[0]}}}", POWER
    if op == "factorial":
        return f"{_within(args[0], ATOM)}!", POWER
    if op in BINDERS:
        return _binder(term)
    texts = [_show(arg)[0] for arg in args]
    if op == "div":
        return rf"\frac{{{texts[0]}}}{{{texts[1]}}}", POWER
    if op == "binomial":
        return rf"\binom{{{texts[0]}}}{{{texts[1]}}}", ATOM
    if op == "sqrt":
        return rf"\sqrt{{{texts[0]}}}", POWER
    if op in _FENCES:
        return _fenced(texts[0], *_FENCES[op]), ATOM
    # Not an ATOM: \log(x)^2 could be the logarithm of a square.
    return _OPERATORS.get(op, rf"\operatorname{{{op}}}") + _fenced(", ".join(texts)), POWER
