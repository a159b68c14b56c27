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
    unbracketed,
    walk,
)
from boundkit.notation.meaning.statements import INDEX_LETTERS
from boundkit.notation.prose import phrases
from boundkit.notation.prose.clauses import defines
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.sentences.glosses import filled, glossed
from boundkit.notation.sentences.rewordings import FORMULA, reworded
from boundkit.notation.sentences.suspicions import refuse_doubtful_words, refuse_eigenvalues
from boundkit.notation.tree import heads
from boundkit.notation.tree.lists import Item, is_range

REALS = Expr("accent", "bb", (Expr("letter", "R"),))
INTEGERS = Expr("accent", "bb", (Expr("letter", "Z"),))
_OF_A_FUNCTION = (
    r"(?:convex|concave|functions?|increasing|decreasing|differentiable|continuous|-lipschitz"
    r"|-smooth)"
)
_WITH_A_CONSTANT = re.compile(
    r"(strongly convex|lipschitz|smooth|contraction)(?: continuous| function)? with (?:\S+ )?"
    rf"(?:parameter|constant|modulus) ({FORMULA})"
)
_ITS_MINIMISER = re.compile(r"\b(be|is) (?:its|the|a) (?:global )?minimi[sz]er(?! of)")
_RESPECTIVELY = re.compile(
    rf"(?P<names>({FORMULA}) and ({FORMULA})) (?P<kind>(?:be|are) [a-z. -]*?)?(?:with|have|having)"
    rf"(?P<pairs>(?:(?: and)? (?:means|variances) {FORMULA} and {FORMULA})+)(?: ,)? respectively"
)
_BERNOULLI = re.compile(
    r"bernoulli(?: random)?(?: variables?)? (?:with (?:parameter|success probability|mean)|(\())"
    rf" ({FORMULA})(?(1) \)(?: random)?(?: variables?)?)"
)
_STANDARD = re.compile(
    rf"(?P<opener>(?:, )?(?:and let |and |where |let |with ))(?P<sign>{FORMULA}) "
    rf"(?:(?:be|is|denotes?) )?the (?:{FORMULA} )?(?:usual |standard |euclidean (?=inner))*"
    r"(?P<name>identity|inner product|(?:euclidean|operator|spectral|frobenius) norm)"
    rf"(?: matrix)?(?: on {FORMULA})?(?:(?P<more>(?: ,)? and (?:let )?)|(?= [,.]|$))"
)
_VERBS = {"at most": "<=", "at least": ">=", "less than": "<", "greater than": ">", "equals": "="}
_VERBS |= {"equal to": "=", "no larger than": "<=", "no smaller than": ">=", "exceeds": ">"}
_EXTREMES = {"maximum": "max", "minimum": "min", "supremum": "sup", "infimum": "inf"}
_EXTREME = re.compile(
    rf"\bthe ({'|'.join(_EXTREMES)})(?: value)? of ({FORMULA}) (?:over|on|for) ({FORMULA})"
    rf" (?:is|equals) ({FORMULA})"
)
_OF_A_LIST = {"average": "average", "mean": "average", "sum": "sum"}
_OF_A_LIST |= {"maximum": "largest member", "minimum": "least member"}
_NAMED = re.compile(
    rf"({FORMULA}) (?:be|denote|is) (?:the|its|their) ((?:[a-z-]+ ){{1,4}}?)(?=[,.]|and\b)"
)
_ROLES = {"minimiser", "minimizer", "maximiser", "maximizer", "optimal", "optimum", "martingale"}
_NOUNS = {"matrix", "vector", "function", "estimator", "variable", "random", "number", "parameter"}
# Each says what a number is for, and nothing of it that its formula does not.
_PURPOSE = re.compile(
    r"\b(?:an? |the |any |some )?(?:step[ -]?size|learning rate|radius|threshold|horizon|tolerance"
    rf"|confidence level|margin|discount factor|regulari[sz]ation parameter) (?=({FORMULA}))"
)
_SUBGRADIENT = re.compile(
    rf"({FORMULA}) (?:be|is) a subgradient of ((?:[a-z-]+ )*)({FORMULA}) at ({FORMULA})"
)
_ON_A_SET = re.compile(
    rf"(?P<before>{_OF_A_FUNCTION} )?(?P<names>{FORMULA}(?: and {FORMULA})?)"
    rf"(?(before) |(?= (?:be|is|are) ) (?:\S+ ){{0,7}}?{_OF_A_FUNCTION} )(?:defined )?"
    rf"(?P<on>on (?:a set |the set |the interval )?(?P<set>{FORMULA}))"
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
        text, f = self.text, FORMULA
        for pattern, rule in (
            (rf"\b(probability|to) ({f})", self.in_digits),
            (rf"\bas ({f}) (?:(?:tends|goes) to (infinity|zero|{f})|grows)", self.to),
            (rf"({f}) (?:is )?({'|'.join(_VERBS)}) ({f})", self.related),
            (_EXTREME, self.extreme),
            (_NAMED, self.named),
            (rf"\b(?<=define )the ((?:[a-z-]+ ){{1,3}})(?:as |by )?({f})", self.defined),
            (rf"(?:, )?for some ((?:[a-z-]+ )*)({f})", self.for_some),
            (rf"(strictly )?between ({f}) and ({f})", self.between),
            (rf"({f}) -by(?: -|-)? ({f})", self.by),
            (rf"({f}) -dimensional ((?:[a-z-]+ )*?vectors?)(?! #)", self.dimensional),
            (r"\bnon-?negative (?=entries|coordinates|components)(\w+)", self.entries),
            (rf"(?: ,)? and ({f}) its indicator(?: function)?", self.indicator),
            (rf"\b(on|over) an? ((?:[a-z,-]+ )*set) ({f})", self.on_a_new_set),
            (r"\b(sum|average|trace) (is )?(zero|one)(?![\w-])", self.in_words),
            (rf"\bthe derivative of ({f}) (?:with respect to|in) ({f}) is ({f})", self.derivative),
            (rf"({f}) be the midpoint of ({f}) and ({f})(?: in ({f}))?", self.midpoint),
            (rf"({f}) (be|is|are) (?:square-)?integrable(?= with| [,.])", self.integrable),
            (r"\b(suppose|assume)(?: that)? it (?=is|has)", self.pronoun),
            (rf"square matri(x|ces) ({f}(?: and {f})? )?of (?:order|size) ({f})", self.square),
            (r"\bunique (?=(?:global )?minimi)", self.unique),
            (_RESPECTIVELY, self.respectively),
            (rf"(\S+) ({f}) and ({f})(?= (?:in|with|of|having) )", self.together),
            (_WITH_A_CONSTANT, self.with_a_constant),
            (rf"({f}) -contraction(?: mapping)?", self.contraction),
            (rf"({f}) (is|be) ({f}) -lipschitz(?: continuous)?", self.smooth),
            (rf"({f}) be orthogonal(?! \w*\s?matri| #| to)", self.orthogonal),
            (rf"({f}) implies ({f})", self.implies),
            (rf"({f}) (?:be|denote|is) their ({'|'.join(_OF_A_LIST)})", self.their),
            (rf"uniform(?:ly distributed)? (?:on|over|in) ({f})", self.uniform),
            (_BERNOULLI, self.bernoulli),
            (_PURPOSE, self.purpose),
            (_STANDARD, self.standard),
        ):
            text = re.sub(pattern, rule, text)
        refuse_eigenvalues(" ".join([*self.earlier, text]))
        text = reworded(text)
        refuse_doubtful_words(text, self.formula)
        text = _ITS_MINIMISER.sub(self.its_minimiser, text)
        text = re.sub(r"\bnon-?expansive", f"{self.mark(Expr('number', '1'))} -lipschitz", text)
        text = _SUBGRADIENT.sub(self.subgradient, text)
        text = re.sub(rf"\( ({FORMULA}) \)", self.in_brackets, text)
        text = re.sub(rf"(?<=[a-z]) on ({FORMULA})", self.on_its_domain, text)
        if text.count(" on ") == 1:
            text = _ON_A_SET.sub(self.on_a_set, text)
        words = glossed(" ".join([*self.earlier, text]), self.formula, self.mark).split()
        return [self.formula(word) if word[0] == "#" else word for word in words]

    def derivative(self, found: re.Match[str]) -> str:
        body, x, value = map(self.formula, found.groups())
        if "chain" in (body.kind, value.kind) or not name_of(x):
            return found[0]
        return self.mark(filled(r"\frac{d}{d x} (S) = A", x=x, S=body, A=value))

    def midpoint(self, found: re.Match[str]) -> str:
        middle, first, second = map(self.formula, found.groups()[:3])
        if not all(map(heads.stem, (middle, first, second))):
            return found[0]
        self.earlier += [f"let {found[2]} and {found[3]} be in {found[4]} ."] if found[4] else []
        return self.mark(filled(r"S = \frac{A + T}{2}", S=middle, A=first, T=second))

    def integrable(self, found: re.Match[str]) -> str:
        is_function = any(e.is_sign(":") for e in self.formula(found[1]).args)
        return f"{found[1]} {found[2]} {'a function' if is_function else 'random'}"

    def pronoun(self, found: re.Match[str]) -> str:
        """ "It" is the one function that was declared, if the claim starts with that."""
        declared = [f for f in self.formulas if f.kind == "chain" and f.args[1].text == ":"]
        if not declared or declared != self.formulas[:1] or len(items(declared[0].args[0])) != 1:
            return found[0]
        return f"{found[1]} {self.mark(declared[0].args[0])} "

    def square(self, found: re.Match[str]) -> str:
        if (side := self.formula(found[3])).kind not in ("letter", "number"):
            return found[0]
        shape = spanning("factors", "", [side, Expr("sign", "×"), side])
        return f"{self.mark(shape)} matri{found[1]} {found[2] or ''}"

    def in_words(self, found: re.Match[str]) -> str:
        value = Expr("number", "0" if found[3] == "zero" else "1")
        return f"{found[1]} {found[2] or ''}{self.mark(value)}"

    def related(self, found: re.Match[str]) -> str:
        left, right = self.formula(found[1]), self.formula(found[3])
        is_verb = " is " in found[0] or found[2].endswith("s")
        if not is_verb or "chain" in (left.kind, right.kind):
            return found[0]
        if re.search(r"\b(of|over|on|in|to|at) $", found.string[: found.start()]):
            return found[0]  # it is said of something else, as in "the norm of $x$ is"
        return self.mark(relation(left, _VERBS[found[2]], right))

    def extreme(self, found: re.Match[str]) -> str:
        body, over, value = map(self.formula, found.groups()[1:])
        if over.kind != "chain" or "chain" in (body.kind, value.kind):
            return found[0]
        return self.mark(filled(rf"\{_EXTREMES[found[1]]}_{{C}} (S) = A", C=over, S=body, A=value))

    def named(self, found: re.Match[str]) -> str:
        """In "let $r = y - X b$ be the residual", the formula says all."""
        return f"{found[1]} " if self.only_names(found[2], found[1]) else found[0]

    def defined(self, found: re.Match[str]) -> str:
        return found[2] if self.only_names(found[1], found[2]) else found[0]

    def only_names(self, words: str, mark: str) -> bool:
        telling = {word for phrase in phrases.QUALITIES for word in phrase} - _NOUNS
        telling |= _ROLES
        return defines(self.formula(mark)) and telling.isdisjoint(words.split())

    def for_some(self, found: re.Match[str]) -> str:
        """What a hypothesis says to exist is one more letter, unless it may vary with another."""
        said, before = self.formula(found[2]), found.string[: found.start()].rpartition(" . ")[2]
        is_number = said.kind == "chain" and not said.args[-1].letters
        varies = re.search(r"\bfor\b", before) and not (is_number or "constant" in found[1])
        opened = re.match(r"(let|suppose|assume|if) ", before) and " then " not in before
        supposed = opened and re.search(r" then | \. (for|we|it|#)", found.string[found.end() :])
        marks = re.findall(rf"(?:all|any|every|each) (?:[a-z-]+ )*({FORMULA})", found.string)
        bound = INDEX_LETTERS.union(*(subject_of(self.formula(mark)).letters for mark in marks))
        if varies or not supposed or not bound.isdisjoint(subject_of(said).letters):
            return found[0]
        self.earlier.append(f"let {found[2]} be {found[1]}." if found[1] else f"let {found[2]} .")
        return ""

    def between(self, found: re.Match[str]) -> str:
        low, high = map(self.formula, found.groups()[1:])
        return f"in {self.mark(filled('(A, B)' if found[1] else '[A, B]', A=low, B=high))}"

    def by(self, found: re.Match[str]) -> str:
        rows, columns = map(self.formula, found.groups())
        return self.mark(spanning("factors", "", [rows, Expr("sign", "×"), columns]))

    def dimensional(self, found: re.Match[str]) -> str:
        space = spanning("script", "", [REALS, EMPTY, self.formula(found[1])])
        return f"{found[2]} in {self.mark(space)}"

    def entries(self, found: re.Match[str]) -> str:
        half_line = filled(r"[0, \infty)")
        return f"{found[1]} in {self.mark(half_line)}"

    def indicator(self, found: re.Match[str]) -> str:
        return "" if heads.operator(self.formula(found[1]), EMPTY) == "indicator" else found[0]

    def on_a_new_set(self, found: re.Match[str]) -> str:
        if found[2] == "set" or not (name := subject_of(self.formula(found[3]))):
            return found[0]
        self.earlier.append(f"let {found[3]} be a {found[2]} .")
        return f"{found[1]} {self.mark(name)}"

    def purpose(self, found: re.Match[str]) -> str:
        return "" if self.formula(found[1]).kind == "chain" else found[0]

    def standard(self, found: re.Match[str]) -> str:
        """A clause that gives a sign its usual meaning is dropped."""
        sign, below, _ = scripts(self.formula(found["sign"]))
        tag, name = heads.label(below) or below.text, found["name"]
        usual = {
            "identity": heads.spelled(sign) in ("I", "I_bold", "Id"),
            "inner product": sign.text == "⟨ ⟩" and not below,
            "frobenius norm": sign.text == "‖ ‖" and tag == "F",
        }
        if not usual.get(name, sign.text == "‖ ‖" and tag in ("", "2", "op")):
            return found[0]
        return found["opener"] if found["more"] else ""

    def together(self, found: re.Match[str]) -> str:
        """What follows "vectors $u$ and $v$" is said of both."""
        first, second = (self.formula(mark) for mark in found.groups()[1:])
        if "chain" in (first.kind, second.kind) or not (subject_of(first) and subject_of(second)):
            return found[0]
        names = [heads.spelled(items(side)[0])[:1] or "?" for side in (first, second)]
        if not found[1].endswith("s") and ord(names[1]) - ord(names[0]) not in (0, 1):
            return found[0]
        return f"{found[1]} {self.mark(listed([*items(first), *items(second)]))}"

    def in_digits(self, found: re.Match[str]) -> str:
        """The $1$ of "with probability $1$" and of "sum to $1$" is a word."""
        return f"{found[1]} 1" if self.formula(found[2]) == Expr("number", "1") else found[0]

    def to(self, found: re.Match[str]) -> str:
        named = {"infinity": Expr("sign", "∞"), "zero": Expr("number", "0")}
        point = named.get(found[2] or "infinity") or self.formula(found[2])
        return f"as {self.mark(relation(self.formula(found[1]), '→', point))}"

    def unique(self, found: re.Match[str]) -> str:
        """It says no more of a function that can have only one minimiser."""
        return "" if re.search(r"(strongly|strictly) convex", found.string) else found[0]

    def respectively(self, found: re.Match[str]) -> str:
        pairs = re.findall(rf"(mean|variance)s ({FORMULA}) and ({FORMULA})", found["pairs"])
        for name, *values in pairs:
            for subject, value in zip(found.groups()[1:3], values, strict=True):
                self.earlier.append(f"let {subject} have {name} {value} .")
        return f"{found['names']} {found['kind'] or 'be random'}"

    def contraction(self, found: re.Match[str]) -> str:
        below_one = relation(self.formula(found[1]), "<", Expr("number", "1"))
        self.earlier += [f"suppose {self.mark(below_one)} ."] if below_one.letters else []
        return f"{found[1]} -lipschitz function"

    def smooth(self, found: re.Match[str]) -> str:
        """What is said of ∇f is said of f."""
        slope = self.formula(found[1])
        if slope.kind != "factors" or [*map(heads.spelled, slope.args[:-1])] != ["nabla"]:
            return found[0]
        return f"{self.mark(slope.args[-1])} {found[2]} {found[3]} -smooth"

    def orthogonal(self, found: re.Match[str]) -> str:
        """One thing that is orthogonal is a matrix, and so is each of several in R^{n × n}."""
        said = self.formula(found[1])
        square = said.kind == "chain" and any(e.is_sign("×") for e in walk(said))
        several = len(items(subject_of(said))) > 1 or f"and {found[0]}" in found.string
        return f"{found[1]} be an orthogonal matrix" if square or not several else found[0]

    def implies(self, found: re.Match[str]) -> str:
        """Of two events."""
        first, second = map(self.formula, found.groups())
        if "chain" in (first.kind, second.kind):
            return found[0]
        return self.mark(relation(first, "⊆", second))

    def their(self, found: re.Match[str]) -> str:
        lists = [subject_of(f) for f in self.formulas if DOTS in items(subject_of(f))]
        if len(lists) != 1 or ("mean" in found[0] and "random" in found.string):
            return found[0]
        return f"{self.mark(lists[0])} have {_OF_A_LIST[found[2]]} {found[1]}"

    def uniform(self, found: re.Match[str]) -> str:
        signs = (filled(rf"\{{{pair}\}}") for pair in ("-1, 1", "-1, +1", "+1, -1", r"\pm 1"))
        return "rademacher" if self.formula(found[1]) in signs else found[0]

    def bernoulli(self, found: re.Match[str]) -> str:
        mean, values = self.formula(found[2]), self.mark(filled(r"\{0, 1\}"))
        self.earlier += [f"suppose {found[2]} ."] if mean.kind == "chain" else []
        mean = subject_of(mean) if mean.kind == "chain" else mean
        return f"random with values in {values} and mean {self.mark(mean)}"

    def on_its_domain(self, found: re.Match[str]) -> str:
        """After f : S -> R, "on S" says nothing."""
        domains = {f.args[2] for f in self.formulas if f.kind == "chain" and f.args[1].text == ":"}
        return "" if domains == {self.formula(found[1])} else found[0]

    def with_a_constant(self, found: re.Match[str]) -> str:
        """ "Lipschitz with constant $K > 0$" is "$K$-Lipschitz", for K > 0."""
        constant = self.formula(found[2])
        if constant.kind == "chain":
            self.earlier.append(f"suppose {found[2]} .")
        noun = " function" if " function " in found[0] else ""
        return f"{self.mark(subject_of(constant) or constant)} -{found[1]}{noun}"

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
        names, domain = re.findall(FORMULA, found["names"]), self.formula(found["set"])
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
        if formula.kind == "factors" and formula.args[1:] == (filled(r"(\cdot)"),):
            formula = formula.args[0]
        if formula.kind != "chain":
            return self.mark(formula)
        signs = [sign.text for sign in formula.args[1::2]]
        if signs == ["=", "∈"] and _lists_entries(formula.args[0], formula.args[2]):
            formula, signs = relation(formula.args[0], "∈", formula.args[4]), ["∈"]
        if signs == [":", "→"] and _is_product(formula.args[2]) and formula.args[4] == REALS:
            self.earlier.append(f"let {self.mark(formula.args[0])} be a function .")
            return self.mark(formula.args[0])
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
        member = self.mark(relation(subject, "∈", filled(r"\{0, 1\}")))
        return f"{member} be random with mean {self.mark(unbracketed(parameters[0]))}"


def _is_product(domain: Expr) -> bool:
    return domain.kind == "factors" and any(part.is_sign("×") for part in domain.args)


def _is_unranged_family(formula: Expr) -> bool:
    if formula.kind != "bracket" or formula.text not in ("( )", "\\{ \\}"):
        return False
    base, below, above = scripts(formula.args[0])
    return name_of(base) is not None and below.kind == "letter" and not above


def _lists_entries(vector: Expr, entries: Expr) -> bool:
    """As x = (x_1, ..., x_n) does."""
    members = items(entries.args[0]) if entries.text == "( )" else ()
    return DOTS in members and all(m == DOTS or scripts(m)[0] == vector for m in members)
