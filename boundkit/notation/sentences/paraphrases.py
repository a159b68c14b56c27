"""Other ways to say what `prose` can read. A paper's prose is too free for these to be safe in it.

A rule rewrites the text as one string, in which #3 stands for the fourth formula.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    items,
    listed,
    name_of,
    relation,
    scripts,
    spanning,
)
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.tree import heads
from boundkit.notation.tree.lists import Item, is_range

REALS = Expr("accent", "bb", (Expr("letter", "R"),))
INTEGERS = Expr("accent", "bb", (Expr("letter", "Z"),))
_FORMULA = r"#\d+"
_OF_A_FUNCTION = r"(?:convex|concave|functions?|increasing|decreasing|differentiable|-lipschitz)"
_REWORDINGS = {
    r"(^|\. )(?:show|prove|verify|check|we claim|is it true)(?: that| :)? ": r"\1",
    r" \?$": "",
    rf"(^|\. )((?:for|if) [^.]*) , ({_FORMULA} (?:is|are) [^#.]*\.?)$": r"\1\2 , then \3",
    r"\b(?:be|is|are) such that": "such that",
    r"(?:with probability (?:1|one)|w\.p\. 1)\b": "almost surely",
    r"(?:, )?\beach (?:with|having|of which has)\b": "with",
    rf"(let {_FORMULA}) denote": r"\1 be",
    rf"whose gradient is ({_FORMULA} -lipschitz)(?: continuous)?": r"with \1 gradient",
    rf"\b(sequences?) ({_FORMULA}) of ((?:[a-z-]+ )*?(?:numbers|reals|vectors))": r"\1 \3 \2",
    r"\b(sequences?) of\b": r"\1",
    r"\bbe any\b": "be a",
    r"\band all\b": "and for all",
    r"\bof unit (norm|length)": r"with unit \1",
    rf"\bnorm on {_FORMULA}": "norm",
    rf"({_FORMULA}) -valued (random (?:variable|vector)s?)(?! #)": r"\2 with values in \1",
    rf"(?<!unbiased )estimator of ({_FORMULA})": r"estimator and let \1 be fixed",
    r"\b(numbers|reals) with mean\b": r"\1 with average",  # it is no expectation
    r"\bstrictly (increasing|decreasing|convex|concave)": r"\1 strictly-\1",
    r"\b(?:that |which )?(?:sums?|summing|adds? up|adding up) to (?:one|1)\b": "be summing to one",
    r"(?<=[a-z]) be summing to one": " summing to one",
    r" of the same (?:size|dimensions?|order|length)": "",
    rf"({_FORMULA}) (?:be )?a {_FORMULA} -(?:algebra|field)": r"\1 be a sigma-algebra",
    r"\b(are|be) (?:mutually |pairwise )?orthogonal(?! \w*\s?matri| #)": r"\1 mutually orthogonal",
    rf"\borthogonal ({_FORMULA} )(matri\w+)": r"\1orthogonal \2",
    rf"({_FORMULA} (?:is|be)) orthogonal(?= [,.]| and| then|$)": r"\1 an orthogonal matrix",
    r"\b(are|be) (?:pairwise |mutually )?(?:disjoint|exclusive)(?! events)": r"\1 disjoint events",
    r"\b(is|be|are) bounded(?= [,.]| and|$)": r"\1 bounded throughout",
    rf"(?<=[a-z] )(independent of {_FORMULA})": r"probabilistically \1",
}
_WITH_A_CONSTANT = re.compile(
    r"(strongly convex|lipschitz|smooth)(?: continuous)? with (?:\S+ )?"
    rf"(?:parameter|constant|modulus) ({_FORMULA})"
)
_ITS_MINIMISER = re.compile(r"\b(be|is) (?:its|the|a) (?:unique |global )*minimi[sz]er(?! of)")
_SUBGRADIENT = re.compile(
    rf"({_FORMULA}) (?:be|is) a subgradient of ((?:[a-z-]+ )*)({_FORMULA}) at ({_FORMULA})"
)
_ON_A_SET = re.compile(
    rf"(?P<before>{_OF_A_FUNCTION} )?(?P<names>{_FORMULA}(?: and {_FORMULA})?)"
    rf"(?(before) |(?= (?:be|is|are) ) (?:\S+ ){{0,7}}?{_OF_A_FUNCTION} )(?:defined )?"
    rf"(?P<on>on (?:a set |the set |the interval )?(?P<set>{_FORMULA}))"
)


def paraphrased(said: Sequence[Item]) -> list[Item]:
    return _Text(said).rewritten()


class _Text:
    def __init__(self, said: Sequence[Item]) -> None:
        self.formulas: list[Expr] = []
        self.earlier: list[str] = []  # sentences to be put first
        spelled = (item if isinstance(item, str) else self.spelled_out(item) for item in said)
        self.text = " ".join(spelled)

    def mark(self, formula: Expr) -> str:
        self.formulas.append(formula)
        return f"#{len(self.formulas) - 1}"

    def formula(self, mark: str) -> Expr:
        return self.formulas[int(mark[1:])]

    def rewritten(self) -> list[Item]:
        text = self.text
        for pattern, replacement in _REWORDINGS.items():
            text = re.sub(pattern, replacement, text)
        text = _WITH_A_CONSTANT.sub(self.with_a_constant, text)
        text = _ITS_MINIMISER.sub(self.its_minimiser, text)
        text = re.sub(r"\bnon-?expansive", f"{self.mark(Expr('number', '1'))} -lipschitz", text)
        text = _SUBGRADIENT.sub(self.subgradient, text)
        text = re.sub(rf"\( ({_FORMULA}) \)", self.in_brackets, text)
        if text.count(" on ") == 1:
            text = _ON_A_SET.sub(self.on_a_set, text)
        words = " ".join([*self.earlier, text]).split()
        return [self.formula(word) if word[0] == "#" else word for word in words]

    def with_a_constant(self, found: re.Match[str]) -> str:
        """ "Lipschitz with constant $K > 0$" is "$K$-Lipschitz", for K > 0."""
        constant = self.formula(found[2])
        if constant.kind == "chain":
            self.earlier.append(f"suppose {found[2]} .")
        return f"{self.mark(subject_of(constant) or constant)} -{found[1]}"

    def its_minimiser(self, found: re.Match[str]) -> str:
        declared = [f for f in self.formulas if f.kind == "chain" and f.args[1].text == ":"]
        if len(declared) > 1:
            return found[0]
        return f"{found[1]} a minimiser of {self.mark(subject_of((declared or self.formulas)[0]))}"

    def subgradient(self, found: re.Match[str]) -> str:
        """It lies in ∂f(x). Whatever else is said of the three is put first."""
        slope, function, point = (subject_of(self.formula(found[n])) for n in (1, 3, 4))
        if not (slope and function and point):
            return found[0]
        self.earlier.append(f"let {found[3]} be {found[2] or 'a function'} .")
        self.earlier += [f"let {found[n]} ." for n in (1, 4)]
        at_point = [Expr("word", r"\partial"), function, spanning("bracket", "( )", [point])]
        return self.mark(relation(slope, "∈", spanning("factors", "", at_point)))

    def in_brackets(self, found: re.Match[str]) -> str:
        """A range in brackets, as in "(i = 1, ..., n)", is that of the statement before it."""
        return f"for {found[1]}" if is_range(self.formula(found[1])) else found[0]

    def on_a_set(self, found: re.Match[str]) -> str:
        """What is said of a function "on S" is said of f : S -> R."""
        names, domain = re.findall(_FORMULA, found["names"]), self.formula(found["set"])
        functions = [self.formula(name) for name in names]
        if domain.kind == "chain" or not all(name_of(f) for side in functions for f in items(side)):
            return found[0]
        colon, arrow = Expr("sign", ":"), Expr("sign", "→")
        for function in functions:
            declaration = spanning("chain", "", [function, colon, domain, arrow, REALS])
            self.earlier.append(f"suppose {self.mark(declaration)} .")
        return found[0].removesuffix(found["on"]).removesuffix("defined ")

    def spelled_out(self, formula: Expr) -> str:
        """A formula's mark; or, if it is a standard abbreviation, the words that it stands for."""
        if _is_unranged_family(formula):  # (a_k)
            index = scripts(formula.args[0])[1]
            formula = spanning("script", "", [formula, relation(index, "∈", INTEGERS), EMPTY])
        if formula.kind != "chain":
            return self.mark(formula)
        signs = [sign.text for sign in formula.args[1::2]]
        if signs == ["=", "∈"] and _lists_entries(formula.args[0], formula.args[2]):
            formula, signs = relation(formula.args[0], "∈", formula.args[4]), ["∈"]
        expand: Callable[[Expr, Expr], str | None] | None = None
        if signs in (["∈"], ["∼"]):
            expand = self.member if signs == ["∈"] else self.distributed
        return (expand and expand(formula.args[0], formula.args[2])) or self.mark(formula)

    def member(self, subject: Expr, target: Expr) -> str | None:
        """The symmetric matrices S^n with their cones, and the simplex."""
        _, below, above = scripts(target)
        name, capital = (
            heads.spelled(target),
            heads.spelled(items(subject or DOTS)[0])[:1].isupper(),
        )
        if name in ("S_bb", "S_cal", "S_bold") and above.kind in ("letter", "number") and capital:
            pluses = {EMPTY: "", Expr("sign", "+"): "positive semidefinite"}
            cone = "positive definite" if below.text == "+ +" else pluses.get(below)
            shape = spanning("factors", "", [above, Expr("sign", "×"), above])
            return None if cone is None else self.within(subject, shape, f"symmetric {cone}")
        if name == "Delta" and below.kind in ("letter", "number") and not above:
            return self.within(subject, below, "a probability vector")
        return None

    def within(self, subject: Expr, shape: Expr, qualities: str) -> str:
        """The subject, with a sentence put first that gives its size and its qualities."""
        space = spanning("script", "", [REALS, EMPTY, shape])
        member = self.mark(relation(subject, "∈", space))
        if scripts(subject)[1].letters:  # its index may be bound in this sentence
            return f"{member} be {qualities}"
        self.earlier.append(f"let {member} be {qualities} .")
        return member

    def distributed(self, subject: Expr, law: Expr) -> str | None:
        name, *parameters = law.args if law.kind == "factors" else (law,)
        if heads.spelled(name).lower() not in ("bernoulli", "bern", "ber") or len(parameters) != 1:
            return None
        values = Expr("bracket", "\\{ \\}", (listed([Expr("number", "0"), Expr("number", "1")]),))
        member = self.mark(relation(subject, "∈", values))
        return f"{member} be random with mean {self.mark(parameters[0])}"


def _is_unranged_family(formula: Expr) -> bool:
    if formula.kind != "bracket" or formula.text not in ("( )", "\\{ \\}"):
        return False
    base, below, above = scripts(formula.args[0])
    return name_of(base) is not None and below.kind == "letter" and not above


def _lists_entries(vector: Expr, entries: Expr) -> bool:
    """As x = (x_1, ..., x_n) does."""
    members = items(entries.args[0]) if entries.text == "( )" else ()
    return DOTS in members and all(m == DOTS or scripts(m)[0] == vector for m in members)
