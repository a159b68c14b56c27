"""Tokens to a tree: the one grammar of terms, for typed claims and for papers.

In a paper, what cannot be parsed stays in the tree as an `unread` node. A `strict` parser refuses
it instead, and with it the spellings that `tree.doubts` finds to have two readings.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from boundkit.errors import InputError
from boundkit.notation.expr import EMPTY, Expr, scripts, spanning
from boundkit.notation.sizes import MAX_NESTING
from boundkit.notation.tokens import (
    BIG_OPERATORS,
    OPENERS,
    OPERAND_STARTS,
    Source,
    Token,
    outermost,
)
from boundkit.notation.tree import doubts, heads
from boundkit.notation.tree.cursor import Cursor
from boundkit.notation.tree.decorations import MARKS, accented, marks_in, with_scripts
from boundkit.notation.tree.factors import product_of
from boundkit.notation.tree.runs import (
    CHAIN,
    LEVELS,
    LISTING,
    LOOSE,
    PRODUCT_SIGNS,
    RUNS,
    SUM_SIGNS,
    TERMS,
    by_level,
    has_crossed_bars,
    leaf,
    may_be_signed,
    unread,
    with_sign,
    without_spacing,
)

FACTOR_STARTS = OPERAND_STARTS - {"|", "‖"} | {"set", "…", "⊤", "†"}

_SCRIPT_SIGNS = frozenset(["_", "^", "'", "!", "%", "accent after"])
FENCES = {r"\norm": "‖ ‖", r"\abs": "| |", r"\floor": "⌊ ⌋", r"\ceil": "⌈ ⌉"}
_BARS = ("|", "‖")
_MORE_BARS = {"| |": "‖ ‖", "‖ ‖": "⦀ ⦀"}  # ||x|| and |||A||| are norms
_AN_OPERAND = "a number, a name or a bracket"


class _Unparsed(Exception):
    """These tokens of a paper are no term."""


def parse_tokens(source: Source, tokens: Sequence[Token], *, strict: bool = False) -> Expr:
    """A term, a chain of relations, or a list of these."""
    parser = Parser(source, without_spacing(tokens), strict=strict)
    return parser.up_to(len(parser.tokens) - 1)


class Parser(Cursor):
    def __init__(self, source: Source, tokens: Sequence[Token], *, strict: bool) -> None:
        super().__init__(source, tokens)
        self.strict = strict
        self.doubting = strict and not source.plain
        self.depth = 0
        self.open_bar = ""  # the plain bar that waits for a partner, within the nearest brackets

    def fault(self, wanted: str) -> Exception:
        return self.unexpected(wanted) if self.strict else _Unparsed()

    def node(self, kind: str, text: str, first: Token | Expr, *args: Expr) -> Expr:
        """A node from `first` up to here."""
        return Expr(kind, text, args, first.start, self.tokens[self.position - 1].end, first.spaced)

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING + 1:
            cause = f"the formula is nested more than {MAX_NESTING} deep"
            raise self.error(cause, self.peek()) if self.strict else InputError(cause)

    def up_to(self, end: int) -> Expr:
        """All the tokens from here to that position, at which the cursor is left."""
        start, outer = self.position, (self.depth, self.open_bar)
        self.open_bar = ""
        try:
            tree = self.run(LISTING)
            if self.kind in ("over", "choose"):
                kind = "frac" if self.advance().kind == "over" else "binom"
                tree = spanning(kind, "", [tree, self.run(CHAIN)])
            if self.position != end:
                raise self.fault("an operator, or the end of the brackets")
        except _Unparsed:
            tree = unread(self.tokens[start:end])
            self.seek(end)
        self.depth, self.open_bar = outer
        return tree

    def run(self, loosest: int) -> Expr:
        """Operands with signs between them, as far as the signs are of that level or tighter."""
        parts, levels, lone_signs = [self.factors()], [], 0
        while (level := LEVELS.get(self.kind, -1)) >= loosest:
            if self.open_bar and self.kind in _BARS:
                break
            token = self.advance()
            spelled = token.text if token.kind in ("text", "relation", "⊕") else token.kind
            parts += [leaf("text" if token.kind == "text" else "sign", token, spelled)]
            parts.append(self.factors())
            levels.append(level)
            if parts[-1]:
                lone_signs = 0
            elif level == TERMS:
                lone_signs += 1
                self.check_lone_sign(parts[-3], lone_signs)
        return by_level(parts, levels) if levels else parts[0]

    def check_lone_sign(self, before: Expr, in_a_row: int) -> None:
        """A + or - may lack an operand only before another sign, or alone, as in x^{+}."""
        if in_a_row > MAX_NESTING:
            self.depth += in_a_row
            self.deeper()
        alone = not before and in_a_row == 1 and LEVELS.get(self.peek(-2).kind) != TERMS
        if self.kind not in SUM_SIGNS and not alone:
            raise self.fault(_AN_OPERAND)

    def factors(self) -> Expr:
        """Factors side by side, with any product signs among them."""
        parts: list[Expr] = []
        depth = self.depth  # each evaluation bar holds all that is before it
        while True:
            kind = self.kind
            if kind in PRODUCT_SIGNS or (kind in ("-", "+") and parts and may_be_signed(parts)):
                parts.append(leaf("sign", self.advance()))
            elif kind in ("|", ")|") and parts and self.is_evaluation_bar():
                self.advance()
                self.deeper()
                whole = product_of(parts)
                parts = [self.scripted(self.node("postfix", "at", whole, whole))]
            elif kind == "{" and parts and self.hides_a_sign(parts[-1]):
                self.swap_with_next()
            elif self.starts_factor(parts):
                first = self.position
                factor = self.scripted(self.primary(parts[-1] if parts else EMPTY))
                if self.doubting and parts:
                    doubts.check_neighbours(self, parts[-1], first, factor)
                parts.append(factor)
            else:
                break
        self.depth = depth
        if len(parts) > 2 and not self.strict and has_crossed_bars(parts):
            raise _Unparsed
        return product_of(parts)

    def hides_a_sign(self, before: Expr) -> bool:
        r"""Whether braces open with a sign, as in `a {\color{red} - b}`, which prints as a - b."""
        signed = self.peek(1).kind in SUM_SIGNS and self.position in self.closing
        takes_it = heads.wants_operand(before) or heads.is_word(before)
        return signed and self.peek().tex and not takes_it

    def starts_factor(self, before: Sequence[Expr]) -> bool:
        if self.kind not in _BARS:
            return self.kind in FACTOR_STARTS
        if self.open_bar == self.kind and len(before) == 1 and before[0].is_sign("*"):
            return False  # the dot of ‖·‖
        if not before or heads.wants_operand(before[-1]):
            return True
        if self.peek().text == "∣" or self.open_bar == self.kind:
            return False
        return self.position in self.paired_bars

    @cached_property
    def paired_bars(self) -> set[int]:
        """The positions of the bars that have a partner before the next relation.

        After an operand, any other bar means "given".
        """
        found = set()
        opening = {closer: opener for opener, closer in self.closing.items()}
        unpaired: list[set[str]] = [set()]  # for each enclosing bracket, the kinds still unpaired
        for position in reversed(range(len(self.tokens))):
            kind = self.tokens[position].kind
            if position in opening:
                unpaired.append(set())
            elif position in self.closing:
                unpaired.pop()
            elif kind in ("relation", ",", ";"):
                unpaired[-1].clear()
            elif kind in _BARS and self.tokens[position].text != "∣":
                if kind in unpaired[-1]:
                    found.add(position)
                unpaired[-1] ^= {kind}
        return found

    def is_evaluation_bar(self) -> bool:
        scripted = self.peek(1).kind in ("_", "^")
        return scripted and not self.open_bar and self.position not in self.closers

    @cached_property
    def closers(self) -> set[int]:
        return set(self.closing.values())

    @cached_property
    def has_integral(self) -> bool:
        return any(token.kind == "∫" for token in self.tokens)

    def scripted(self, base: Expr) -> Expr:
        """The base with the scripts, primes and postfix signs that follow it."""
        if self.kind not in _SCRIPT_SIGNS:
            return base
        below = above = EMPTY
        while self.kind in _SCRIPT_SIGNS:
            sign = self.advance()
            if base.args and heads.marks_on(base) > MAX_NESTING:
                raise self.repeated(sign)
            if sign.kind in ("!", "%"):
                if self.kind == sign.kind:  # n!! is no factorial of a factorial
                    raise self.repeated(self.peek())
                base = self.node("postfix", sign.kind, base, with_scripts(base, below, above))
                below = above = EMPTY
                continue
            script = self.script(sign, base) if sign.kind in ("_", "^") else EMPTY
            marks = marks_in(script) if sign.kind in "_^" else [MARKS.get(sign.kind, sign.text)]
            if sign.kind == "_" or not marks:
                if below if sign.kind == "_" else above:
                    raise self.repeated(sign)
                below, above = (script, above) if sign.kind == "_" else (below, script)
            elif len(marks) > MAX_NESTING:
                raise self.repeated(sign)
            else:
                for mark in marks:
                    base = self.node("accent", mark, base, base)
        return with_scripts(base, below, above, self.tokens[self.position - 1].end)

    def repeated(self, sign: Token) -> Exception:
        cause = f"add brackets, to show what this {sign.kind} applies to"
        return self.error(cause, sign) if self.strict else _Unparsed()

    def script(self, sign: Token, base: Expr) -> Expr:
        if sign.tex or self.kind == "{" or not self.strict:
            if (sign.kind, self.peek().text, base.text) == ("_", "10", "log"):
                return leaf("number", self.advance())
            script = self.argument()
        elif sign.kind == "_" or heads.wants_operand(base):
            signed = self.kind in ("-", "+") and self.peek(1).kind in FACTOR_STARTS
            limit = signed and heads.wants_operand(base)
            script = with_sign(self.advance(), self.argument()) if limit else self.argument()
        elif self.kind == "+" and self.peek(1).kind not in FACTOR_STARTS:
            script = self.argument()
        else:
            script = self.exponent()
        if self.doubting and sign.kind == "^":
            doubts.check_exponent(self, sign, base, script)
        if not script and self.strict:
            raise self.error("this script is empty", sign, self.peek(-1))
        return script

    def exponent(self) -> Expr:
        """What follows a caret outside TeX: a signed factor, which may have a power of its own."""
        self.deeper()
        if self.kind in ("-", "+"):
            tree = with_sign(self.advance(), self.exponent())
        else:
            tree = self.operand()
        self.depth -= 1
        return tree.args[0] if tree.kind == "bracket" and tree.text == "( )" else tree

    def operand(self) -> Expr:
        """One factor with its scripts and, if it is a function, the factor after it."""
        self.deeper()
        applied = self.at_function()
        tree = self.scripted(self.primary())
        if applied and self.starts_factor([tree]):
            tree = spanning("factors", "", [tree, self.operand()])
        self.depth -= 1
        return tree

    def at_function(self) -> bool:
        """Whether the next token is a function that `primary` leaves without its argument."""
        return self.kind == "function" and not self.source.plain

    def argument(self) -> Expr:
        """What TeX gives to a command or a script: a group in braces, or one token."""
        token = self.peek()
        if token.kind == "{" or (token.kind == "(" and self.strict):
            return self.enclosed().args[0]
        if token.kind in SUM_SIGNS | PRODUCT_SIGNS | {"'", "relation"}:
            return leaf("sign", self.advance())
        if token.kind in OPENERS:
            raise self.fault("an argument in braces")
        if self.strict and token.kind == "number" and token.tex and len(token.text) > 1:
            readings = f"{{{token.text}}}", f"{{{token.text[0]}}}{token.text[1:]}"
            raise self.source.ambiguity(token, token, *readings)
        return self.primary()

    def primary(self, before: Expr = EMPTY) -> Expr:
        """One factor without its scripts. `before` is the factor to its left."""
        kind = self.kind
        if kind == "number":
            return leaf("number", self.advance())
        if kind == "name":
            token = self.advance()
            return leaf("sign", token, "∞") if token.text == "oo" else leaf("letter", token)
        self.deeper()
        opening = self.position
        tree = self.enclosed() if kind in OPENERS else self.unenclosed()
        self.depth -= 1
        if kind != "{" or heads.elementary(before):  # after \log, braces hold the argument
            return tree
        if self.doubting:
            doubts.check_braces(self, opening, tree)
        inner = tree.args[0]
        if inner.kind in (*RUNS, "factors", "empty") or inner.text in SUM_SIGNS | PRODUCT_SIGNS:
            return tree
        return replace(inner, start=tree.start, end=tree.end, spaced=tree.spaced)

    def unenclosed(self) -> Expr:
        """A factor that starts with no bracket, name or number, such as a fraction or a root."""
        if self.kind not in FACTOR_STARTS and self.kind not in (*_BARS, "text"):
            raise self.fault(_AN_OPERAND)
        token = self.advance()
        kind = token.kind
        if kind == "function" and self.source.plain:
            return self.node("call", "", token, leaf("word", token), self.enclosed())
        if kind == "set":
            return self.node("accent", "bb", token, leaf("letter", token))
        if token.text in FENCES and self.kind == "{":
            return self.node("bracket", FENCES[token.text], token, self.argument())
        if kind in ("operator", "function", "other", "text"):
            return leaf("word", token)
        if kind in BIG_OPERATORS or kind in ("…", "⊤", "†"):
            return leaf("sign", token, kind)
        if kind in _BARS:
            return self.bars(token)
        if kind == "accent":
            return accented(self.node("accent", token.text, token, self.argument()))
        if kind in ("frac", "binom"):
            return self.node(kind, "", token, self.argument(), self.argument())
        if kind == "sqrt":
            degree = self.enclosed().args[0] if self.kind == "[" else EMPTY
            return self.node("root", "", token, self.argument(), degree)
        return self.radical(token) if kind == "√" else self.stacked(token)

    def radical(self, sign: Token) -> Expr:
        """A root that is typed as √, and so has no bar to show how far it reaches."""
        degree = EMPTY if sign.text == "2" else leaf("number", sign)
        enclosed = self.kind in OPENERS
        radicand = self.operand() if self.kind == "function" else self.primary()
        root = self.node("root", "", sign, radicand, degree)
        if self.doubting and not enclosed:
            doubts.check_radical(self, root)
        return root

    def stacked(self, command: Token) -> Expr:
        r"""\underset{i}{\max} is \max_i."""
        script, base = self.argument(), self.argument()
        if base.kind == "factors" and all(part.kind == "word" for part in base.args):
            base = replace(base, kind="word", text="".join(p.text for p in base.args), args=())
        below, above = (EMPTY, script) if command.kind == "overset" else (script, EMPTY)
        return self.node("script", "", command, *scripts(with_scripts(base, below, above)))

    def bars(self, opener: Token) -> Expr:
        outer, self.open_bar = self.open_bar, opener.kind
        inner = self.run(LOOSE)
        self.open_bar = outer
        facing = self.kind == f"){opener.kind}" and self.position not in self.closers
        if not inner or not (facing or self.kind == opener.kind):
            what = "absolute value" if opener.kind == "|" else "norm"
            raise self.fault(f"the {opener.kind} that closes the {what}" if inner else _AN_OPERAND)
        self.advance()
        if self.doubting and opener.kind == "|" and not outer:
            doubts.check_bars(self, opener)
        return self.bracket(opener, f"{opener.kind} {opener.kind}", inner)

    def enclosed(self) -> Expr:
        """The bracket or environment that opens here, with what it holds."""
        if (end := self.closing.get(self.position)) is None:
            if self.strict:
                raise self.error(
                    f"this {self.source.spelling(self.peek())} is never closed", self.peek()
                )
            raise _Unparsed
        opener, closer = self.advance(), self.tokens[end]
        if opener.kind == "\\begin":
            return self.node("environment", opener.text, opener, *self.rows(end))
        primes = self.tokens[self.position : end] if self.kind == "'" else []
        if primes and all(token.kind == "'" for token in primes):
            inner = spanning("factors", "", [leaf("sign", token) for token in primes])
        else:
            inner = self.up_to(end)
        self.seek(end + 1)
        if opener.kind == ".(" and closer.kind == ")|":
            return self.node("postfix", "at", opener, inner)
        ends = f"{opener.kind.strip('(') or '('} {closer.kind.strip(')') or ')'}"
        return self.bracket(opener, ends, inner)

    def bracket(self, opener: Token, ends: str, inner: Expr) -> Expr:
        if ends == "| |" and inner.kind == "bracket" and inner.text in _MORE_BARS:
            return self.node("bracket", _MORE_BARS[inner.text], opener, *inner.args)
        return self.node("bracket", ends, opener, inner)

    def rows(self, end: int) -> list[Expr]:
        """The cells of an environment, up to its end and past it."""
        start = self.position
        inside = outermost(self.tokens[start:end])
        breaks = [start + n for n in inside if self.tokens[start + n].kind in ("&", "row")]
        rows, cells = [], []
        for stop in (*breaks, end):
            punctuated = stop > self.position and self.tokens[stop - 1].kind in (",", ".")
            if punctuated:
                self.tokens[stop - 1] = self.tokens[stop - 1].becomes("punctuation")
            self.seek(self.position)
            cells.append(self.up_to(stop - 1 if punctuated else stop))
            self.seek(stop)
            if self.advance().kind != "&":
                if len(cells) > 1 or cells[0]:
                    rows.append(spanning("cells", "", cells))
                cells = []
        return rows
