"""Terms. Where a product written side by side has two natural readings, neither is chosen."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from decimal import Decimal
from fractions import Fraction

from boundkit.errors import InputError
from boundkit.kernel.terms import OO, ZERO, E, Term, app, num, var
from boundkit.notation.definitions import Definitions, expand, revealed
from boundkit.notation.functions import root
from boundkit.notation.grammar import binders, calls
from boundkit.notation.grammar.cursor import Cursor
from boundkit.notation.sizes import MAX_DIGITS, MAX_NESTING, checked, fold
from boundkit.notation.tokens import (
    BIG_OPERATORS,
    BRACKETS,
    CONNECTIVES,
    OPERAND_STARTS,
    Source,
    Token,
)

_OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "∧": "min", "∨": "max"}
_FENCES = {"|(": "abs", "⌊": "floor", "⌈": "ceil"}
_CLAUSE = CONNECTIVES | {"relation", "in"}
_COMMANDS = {"\\floor": "floor", "\\ceil": "ceil"}


class TermReader(Cursor):
    def __init__(
        self,
        source: Source,
        tokens: Sequence[Token],
        definitions: Definitions,
        variables: Collection[str] = (),
    ) -> None:
        super().__init__(source, tokens)
        self.definitions = definitions
        self.variables = {*variables, *definitions, *variables_of(tokens), "pi", "e"}
        self.mentions = {t.text: t.mentions for t in tokens if t.mentions}
        self.nesting = 0
        self.in_bars = False  # whether a plain bar would close an absolute value
        self.integrals: list[Term | None] = []  # those being read: the variable, once seen
        self.differentials = binders.differentials(tokens)
        self.indices: list[str] = []  # of the sums and products written with a sign so far

    def finished(self, term: Term) -> Term:
        return expand(term, self.definitions)

    def ambiguity(self, first: Token, *readings: Term) -> InputError:
        """The error for the text from `first` up to here."""
        return self.source.ambiguity(first, self.peek(-1), *map(revealed, readings))

    def term(self) -> Term:
        start, earlier = self.peek(), len(self.indices)
        first = self.product()
        rest: list[tuple[str, Term]] = []
        while self.kind in ("+", "-", "∧", "∨") and not binders.is_complete(
            rest[-1][1] if rest else first
        ):
            op, indices = _OPERATORS[self.advance().kind], self.indices[earlier:]
            rest.append((op, self.product()))
            if stray := rest[-1][1].free.intersection(indices):
                cause = f"{min(stray)} is used after the end of its sum or product; add brackets"
                raise self.error(cause, start, self.peek(-1))
        ops = {op for op, _ in rest}
        if len(ops) > 1 and not ops.isdisjoint(("min", "max")):
            raise self.error("add brackets, to show what ∧ or ∨ applies to", start, self.peek(-1))
        return checked(fold(first, rest))

    def product(self) -> Term:
        start, before = self.peek(), self.peek()
        first = self.factor()
        rest: list[tuple[str, Term]] = []
        while not binders.ends_integrand(rest):
            if operator := self.take("*", "/", "//"):
                before = self.peek()
                rest.append((_OPERATORS.get(operator.kind, "div"), self.factor()))
                if operator.kind == "//":
                    first, rest = checked(app("floor", fold(first, rest))), []
            elif self.starts_operand():
                last, following = self.peek(-1), self.position
                rest.append(("mul", self.factor()))
                if (
                    len(rest) > 1
                    and rest[-2][0] == "div"
                    and rest[-1][1] is not binders.DIFFERENTIAL
                ):
                    self.refuse_slash(start, fold(first, rest[:-2]), rest[-2][1], rest[-1][1])
                self.check_neighbours(before, last, following, rest[-1][1])
                before = self.tokens[following]
            else:
                break
        return fold(first, rest)

    def starts_operand(self) -> bool:
        if self.kind == "|":
            return not self.in_bars
        return self.kind in OPERAND_STARTS and not self.starts_clause()

    def starts_clause(self) -> bool:
        """Whether the next token is a bracket round a statement, as in "(for x > 0)"."""
        if self.kind == "[" and self.peek(-1).kind == "all":
            return True
        return self.kind in ("(", "[", "{") and not self.inside[self.position].isdisjoint(_CLAUSE)

    def refuse_slash(self, start: Token, above: Term, below: Term, factor: Term) -> None:
        if not self.source.mathematica:
            raise self.ambiguity(start, checked(above) / below * factor, above / (below * factor))

    def check_neighbours(self, before: Token, last: Token, following: int, factor: Term) -> None:
        """Refuse two factors side by side that are more likely something else than a product."""
        token, end = self.tokens[following], self.peek(-1)
        left, right = self.source.spelling(before, last), self.source.spelling(token, end)
        digits = all(part.op == "num" for part in factor.args) and factor.op == "div"
        if token.kind == "number" and before is last and last.kind == "number":
            raise self.error("an operator is missing between these numbers", last, token)
        if token.kind == "frac" and before is last and last.text.isdigit() and digits:
            raise self.source.ambiguity(before, end, f"{left} + {factor}", f"{left}*{factor}")
        if token.kind == "number" and factor.op != "pow" and not self.source.mathematica:
            glued = last.end == token.start and last.kind == "name" and len(last.text) == 1
            if factor is ZERO or not token.tex or (glued and not self.source.typeset):
                readings = f"{left}*{right}", f"{left}^{right}", "two statements that lack a comma"
                raise self.source.ambiguity(before, end, *readings)
        if token.kind == "(" and factor.op == "num" and token.spaced and self.kind in ("end", "."):
            raise self.source.ambiguity(token, end, f"*{factor}", "an equation's number (omit it)")

    def factor(self) -> Term:
        self.nesting += 1
        if self.nesting > MAX_NESTING + 1:
            raise self.error(f"the formula is nested more than {MAX_NESTING} deep", self.peek())
        if sign := self.take("-", "+"):
            term = -self.factor() if sign.kind == "-" else self.factor()
        else:
            term = self.postfixed(self.peek(), self.primary())
        self.nesting -= 1
        return term

    def postfixed(self, start: Token, term: Term) -> Term:
        previous = ""
        while self.kind in ("^", "!", "_", "%"):
            if self.kind == previous:
                raise self.error(
                    f"add brackets, to show what this {previous} applies to", self.peek()
                )
            previous = self.kind
            if self.positive_part():
                term, previous = app("max", term, ZERO), ""
            elif self.kind == "^":
                term = self.power(start, term)
            elif self.take("!"):
                term = app("factorial", term)
            elif term.op == "num" and self.take("%"):
                term = term / 100
            else:
                raise self.unexpected("an operator")
            checked(term)
        return term

    def positive_part(self) -> bool:
        """Pass over the script of (x)_+ or x^{+}, if that comes next."""
        script, *kinds = (self.peek(ahead).kind for ahead in range(4))
        signed_exponent = script == "^" and not self.peek().tex and kinds[1] in OPERAND_STARTS
        length = 4 if kinds == ["{", "+", "}"] else 2 if kinds[0] == "+" else 0
        if script not in ("^", "_") or not length or (length == 2 and signed_exponent):
            return False
        self.position += length
        return True

    def power(self, start: Token, base: Term) -> Term:
        caret, first = self.advance(), self.peek()
        if caret.tex or first.kind == "{":
            begin = self.position
            exponent = self.argument()
            inner = [token.kind for token in self.tokens[begin : self.position]]
            if inner in (["{", "(", "name", ")", "}"], ["{", "(", "number", ")", "}"]):
                readings = (
                    f"the power {revealed(base**exponent)}",
                    "a name, to be given a subscript",
                )
                raise self.source.ambiguity(start, self.peek(-1), *readings)
            glued = self.peek().start == first.end and self.kind == "name"
            if not (base is E and first.kind == "number" and glued) or self.source.typeset:
                return base**exponent
        else:
            exponent = self.factor()
            glued = not self.peek().spaced and self.starts_operand() and self.peek(-1).kind != ")"
            if not glued or self.source.mathematica or self.continues_safely(base, exponent):
                return base**exponent
        after = self.factor()
        raise self.ambiguity(start, base ** (exponent * after), base**exponent * after)

    def continues_safely(self, base: Term, exponent: Term) -> bool:
        """Nobody means x^2(1-x) or p^k(1-p)^(n-k) to be one long exponent."""
        if self.kind == "(" and base is not E and base.op != "num":
            return exponent.op == "num" or self.tokens[self.closing[self.position] + 1].kind == "^"
        return binders.at_differential(self)

    def argument(self) -> Term:
        """What TeX gives to a command or a script: a group in braces, or one token."""
        token = self.peek()
        if token.kind in ("{", "("):
            return self.group()
        if token.kind == "number" and token.tex and len(token.text) > 1:
            digits = token.text
            raise self.source.ambiguity(
                token, token, f"{{{digits}}}", f"{{{digits[0]}}}{digits[1:]}"
            )
        if token.kind == "name":
            return self.variable(self.advance())
        if token.kind not in ("number", "frac", "sqrt"):
            raise self.unexpected("an argument in braces")
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.error(f"the formula is nested more than {MAX_NESTING} deep", token)
        term = self.primary()
        self.nesting -= 1
        return term

    def primary(self) -> Term:
        kind = self.kind
        if kind == "number":
            return self.number(self.advance())
        if kind == "name":
            return self.name()
        if kind == "function":
            return calls.builtin(self)
        if kind in BIG_OPERATORS:
            return binders.with_sign(self)
        if kind == "{":
            return self.braces()
        if kind in ("(", "[", "\\{"):
            return self.group()
        if kind in _FENCES:
            return app(_FENCES[kind], self.group())
        if kind == "|":
            return self.bars()
        if self.take("frac"):
            return self.argument() / self.argument()
        if self.take("binom"):
            return app("binomial", self.argument(), self.argument())
        if self.take("sqrt"):
            degree = self.group() if self.kind == "[" else num(2)
            return root(self.argument(), degree)
        if kind == "√":
            return calls.radical(self)
        if kind == "other" and self.peek().text in _COMMANDS:
            return app(_COMMANDS[self.advance().text], self.argument())
        raise self.unexpected("a number, a name or a bracket")

    def number(self, token: Token) -> Term:
        digits, _, exponent = token.text.lower().partition("e")
        if len(exponent) > 9 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS + 1:
            raise self.error(f"this number has more than {MAX_DIGITS:,} digits", token)
        return num(Fraction(Decimal(token.text)))

    def name(self) -> Term:
        if binders.at_differential(self):
            return binders.differential(self)
        token = self.advance()
        if token.text in self.definitions and self.definitions[token.text].parameters:
            return calls.defined(self, token)
        if (opening := self.application(token)) is not None:
            return calls.unknown(self, token, opening)
        return self.variable(token)

    def variable(self, token: Token) -> Term:
        if token.text in self.definitions and self.definitions[token.text].parameters:
            return calls.defined(self, token)
        return {"pi": app("pi"), "e": E, "oo": OO}.get(token.text) or var(token.text)

    def application(self, name: Token) -> int | None:
        """Where its arguments open, if the name just read is a function here and not a factor.

        `a(b + c)` is a product when `a` is also used as a variable. Nobody writes a product `a(b)`.
        """
        opening = self.position
        if self.kind == "^" and self.peek(1).kind in ("number", "{"):
            opening = self.closing.get(opening + 1, opening + 1) + 1
        bracket = self.tokens[min(opening, len(self.tokens) - 1)]
        if bracket.kind not in ("(", "[") or not self.inside[opening].isdisjoint(_CLAUSE):
            return None
        if bracket.kind == "(" and self.source.mathematica:
            return None
        if self.inside[opening] & {",", ";"} or self.closing[opening] == opening + 2:
            return None if name.text == "e" and opening > self.position else opening
        powered = opening > self.position and name.text not in calls.FUNCTION_LETTERS
        spaced = bracket.spaced and name.text not in calls.FUNCTION_LETTERS
        return None if name.text in self.variables or powered or spaced else opening

    def group(self) -> Term:
        """The term between the next bracket and its partner."""
        opener, outside = self.advance(), self.in_bars
        self.in_bars = False
        term = self.term()
        if infix := self.take("over", "choose"):
            term = app("div" if infix.kind == "over" else "binomial", term, self.term())
        self.expect(
            BRACKETS[opener.kind], f"the bracket that closes {self.source.spelling(opener)}"
        )
        self.in_bars = outside
        return term

    def braces(self) -> Term:
        """Bare braces group for the author, but not for a reader of the page."""
        opener, before, inside = self.peek(), self.peek(-1), self.inside[self.position]
        term = self.group()
        if opener.tex and inside.isdisjoint(("over", "choose")):
            multiplied = before.kind in ("-", "*", "/", "number", "name", ")", "}")
            multiplied |= self.kind in ("*", "/", "^", "!") or self.starts_operand()
            raised = self.kind in ("^", "!") and term.op in ("mul", "neg") and "(" not in inside
            if raised or (multiplied and term.op in ("add", "sub") and inside & {"+", "-"}):
                cause = "braces are invisible in print; use round brackets if this is a group"
                raise self.error(cause, opener, self.peek(-1))
        return term

    def bars(self) -> Term:
        opener, outside = self.advance(), self.in_bars
        self.in_bars = True
        term = self.term()
        self.expect("|", "the | that closes the absolute value")
        self.in_bars = outside
        if not outside and self.kind in ("name", "number") and self.peek(1).kind == "|":
            cause = "these bars can be paired in two ways; write abs(...) for each"
            raise self.error(cause, opener, self.peek(1))
        return app("abs", term)


def variables_of(tokens: Sequence[Token]) -> set[str]:
    """The names that stand somewhere with no bracket after them, and nowhere as in f(x)."""
    alone, applied = set(), set()
    for position, token in enumerate(tokens):
        if token.kind == "name":
            kinds = [t.kind for t in tokens[position + 1 : position + 4]]
            if kinds[:1] not in (["("], ["["]):
                alone.add(token.text)
            elif kinds[1:] == ["name", ")"]:
                applied.add(token.text)
    return alone - applied
