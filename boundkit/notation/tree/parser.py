"""Tokens to a tree. What cannot be parsed stays in it, as an `unread` node."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from boundkit.errors import InputError
from boundkit.notation.expr import EMPTY, Expr, name_of, scripts, spanning
from boundkit.notation.sizes import MAX_NESTING
from boundkit.notation.tokens import Token

OPENERS = frozenset(["(", "[", "{", "\\{", "|(", "‖(", "⌊", "⌈", "⟨", "\\begin", ".("])
CLOSERS = frozenset([")", "]", "}", "\\}", ")|", ")‖", "⌋", "⌉", "⟩", "\\end"])
BIG_OPERATORS = frozenset("∑∏∫⋃⋂")
SEPARATORS = frozenset(
    [",", ";", ":", "|", "‖", "and", "or", "all", "exists", "then", "iff", "text"]
)
LOOSE_SIGNS = frozenset("∪∩∖∧∨")
SUM_SIGNS = frozenset("+-±")
PRODUCT_SIGNS = frozenset(["*", "/", "∘", "⊗", "⊙", "⋆"])
SPACING = frozenset(["gap", "row", "&"])
OPERAND_STARTS = (
    OPENERS
    | BIG_OPERATORS
    | {"number", "name", "set", "operator", "function", "other", "accent", "…", "⊤", "†"}
    | {"frac", "binom", "sqrt", "√", "underset", "overset"}
)
_MARKS = {"'": "prime", "*": "star", "⋆": "star", "†": "dagger"}
_FENCES = {r"\norm": "‖ ‖", r"\abs": "| |", r"\floor": "⌊ ⌋", r"\ceil": "⌈ ⌉"}
_END = Token("end", "", 0, 0)


class _Unparsed(Exception):
    """These tokens are no term."""


def partners(tokens: Sequence[Token]) -> dict[int, int]:
    r"""Where each bracket closes. Any closer fits any opener, as in (0, 1]; braces apart."""
    found: dict[int, int] = {}
    stack: list[int] = []
    for position, token in enumerate(tokens):
        if token.kind in OPENERS:
            stack.append(position)
        elif token.kind in ("}", "\\end"):
            opener = "{" if token.kind == "}" else "\\begin"
            while stack and tokens[stack[-1]].kind != opener:
                stack.pop()
            if stack:
                found[stack.pop()] = position
        elif token.kind in CLOSERS and stack and tokens[stack[-1]].kind not in ("{", "\\begin"):
            evaluation_bar = token.kind == ")|" and tokens[stack[-1]].kind not in ("|(", ".(")
            if not evaluation_bar:
                found[stack.pop()] = position
    return found


def parse_tokens(tokens: Sequence[Token], depth: int = 0) -> Expr:
    """A term, a chain of relations, or a list of these."""
    if depth > MAX_NESTING // 2:
        raise InputError(f"the formula is nested more than {MAX_NESTING // 2} deep")
    try:
        parser = _Parser(tokens, depth)
        tree = parser.listing()
        if parser.kind != "end":
            raise _Unparsed
    except _Unparsed:
        return unread(tokens)
    return tree


def unread(tokens: Sequence[Token]) -> Expr:
    kept = [token for token in tokens if token.kind not in SPACING]
    text = " ".join("#" if token.kind == "name" else token.text for token in kept)
    letters = tuple(_leaf("letter", token) for token in kept if token.kind == "name")
    return Expr("unread", text, letters, tokens[0].start, tokens[-1].end)


def _leaf(kind: str, token: Token, text: str | None = None) -> Expr:
    text = token.text if text is None else text
    return Expr(kind, text, (), token.start, token.end, token.spaced)


class _Parser:
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        self.tokens, self.depth = tokens, depth
        self.closing = partners(tokens)
        self.position = 0
        self.open_bars: list[str] = []  # the plain bars that wait for a partner

    def peek(self) -> Token:
        while self.position < len(self.tokens) and self.tokens[self.position].kind in SPACING:
            self.position += 1
            if self.position < len(self.tokens):
                self.tokens[self.position].spaced = True
        return self.tokens[self.position] if self.position < len(self.tokens) else _END

    @property
    def kind(self) -> str:
        return self.peek().kind

    def advance(self) -> Token:
        token = self.peek()
        self.position += 1
        return token

    def node(self, kind: str, text: str, first: Token, *args: Expr) -> Expr:
        """A node from `first` up to here."""
        last = min(self.position, len(self.tokens)) - 1
        while self.tokens[last].kind in SPACING:
            last -= 1
        return Expr(kind, text, args, first.start, self.tokens[last].end, first.spaced)

    def joined(self, kind: str, signs: Collection[str], operand: Callable[[], Expr]) -> Expr:
        parts = [operand()]
        while self.kind in signs and not (self.open_bars and self.kind in ("|", "‖")):
            token = self.advance()
            sign = _leaf("text", token) if token.kind == "text" else _leaf("sign", token)
            parts += [replace(sign, text="|") if token.kind == "|" else sign, operand()]
        return parts[0] if len(parts) == 1 else spanning(kind, "", parts)

    def listing(self) -> Expr:
        tree = self.joined("listing", SEPARATORS, self.chain)
        if self.kind in ("over", "choose"):
            kind = "frac" if self.advance().kind == "over" else "binom"
            return spanning(kind, "", [tree, self.chain()])
        return tree

    def chain(self) -> Expr:
        return self.joined("chain", ("relation",), self.loose)

    def loose(self) -> Expr:
        return self.joined("loose", LOOSE_SIGNS, self.terms)

    def terms(self) -> Expr:
        tree = self.joined("terms", SUM_SIGNS, self.factors)
        if tree.kind == "terms" and len(tree.args) == 3 and not any(tree.args[::2]):
            return tree.args[1]  # a sign alone, as in x^+
        if tree.kind == "terms" and not tree.args[-1]:
            raise _Unparsed
        return tree

    def factors(self) -> Expr:
        parts: list[Expr] = []
        while True:
            if self.kind in PRODUCT_SIGNS:
                parts.append(_leaf("sign", self.advance()))
                if len(parts) > 1 and self.kind == "-":
                    parts.append(spanning("terms", "", [EMPTY, *self.negated()]))
            elif self.kind in ("|", ")|") and parts and self.is_evaluation_bar():
                self.advance()
                whole = parts[0] if len(parts) == 1 else spanning("factors", "", parts)
                parts = [self.scripted(spanning("postfix", "at", [whole]))]
            elif self.kind in OPERAND_STARTS or self.opens_bar(parts):
                parts.append(self.scripted(self.primary()))
            else:
                break
        _refuse_crossed_bars(parts)
        return spanning("factors", "", parts) if len(parts) > 1 else parts[0] if parts else EMPTY

    def negated(self) -> list[Expr]:
        return [_leaf("sign", self.advance()), self.scripted(self.primary())]

    def is_evaluation_bar(self) -> bool:
        after = self.tokens[self.position + 1 : self.position + 2]
        return not self.open_bars and bool(after) and after[0].kind in ("_", "^")

    def opens_bar(self, before: Sequence[Expr]) -> bool:
        bar = self.kind
        if bar not in ("|", "‖"):
            return False
        if not before or _wants_operand(before[-1]):
            return True
        if self.peek().text == "∣" or self.open_bars[-1:] == [bar]:
            return False
        # After an operand, a bar with no partner before the next relation means "given".
        count, position = 0, self.position + 1
        while position < len(self.tokens) and self.tokens[position].kind not in ("relation", ","):
            count += self.tokens[position].kind == bar
            position = self.closing.get(position, position) + 1
        return count % 2 == 1

    def scripted(self, base: Expr) -> Expr:
        below = above = EMPTY
        start = base.start
        while self.kind in ("_", "^", "'", "!", "%", "accent after"):
            token = self.advance()
            script = self.argument() if token.kind in ("_", "^") else EMPTY
            if token.kind == "_":
                if below:
                    raise _Unparsed
                below = script
            elif token.kind in ("!", "%"):
                base = _with_scripts(base, below, above)
                base, below, above = spanning("postfix", token.kind, [base]), EMPTY, EMPTY
            elif token.kind != "^":
                base = spanning("accent", _MARKS.get(token.kind, token.text), [base])
            elif marks := _marks(script):
                for mark in marks:
                    base = spanning("accent", mark, [base])
            elif above:
                raise _Unparsed
            else:
                above = script
            end = self.tokens[self.position - 1].end
            if not below and not above:
                base = replace(base, start=start, end=end)
        return replace(_with_scripts(base, below, above), end=end) if below or above else base

    def argument(self) -> Expr:
        """What TeX gives to a command or a script: a group in braces, or one token."""
        token = self.peek()
        if token.kind == "{":
            return self.enclosed().args[0]
        if token.kind in SUM_SIGNS | PRODUCT_SIGNS | {"'", "relation"}:
            return _leaf("sign", self.advance())
        if token.kind in OPENERS:
            raise _Unparsed
        return self.primary()

    def primary(self) -> Expr:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise InputError(f"the formula is nested more than {MAX_NESTING} deep")
        tree = self.enclosed() if self.kind in OPENERS else self.unenclosed(self.advance())
        self.depth -= 1
        if tree.kind == "bracket" and tree.text == "{ }":
            inner = tree.args[0]
            if inner.kind not in ("terms", "factors", "loose", "chain", "listing", "empty"):
                return replace(inner, start=tree.start, end=tree.end, spaced=tree.spaced)
        return tree

    def unenclosed(self, token: Token) -> Expr:
        kind = token.kind
        if kind == "number":
            return _leaf("number", token)
        if kind == "name":
            return _leaf("sign", token, "∞") if token.text == "oo" else _leaf("letter", token)
        if kind == "set":
            return self.node("accent", "bb", token, _leaf("letter", token))
        if token.text in _FENCES and self.kind == "{":
            return self.node("bracket", _FENCES[token.text], token, self.argument())
        if kind in ("operator", "function", "other", "text"):
            return _leaf("word", token)
        if kind in BIG_OPERATORS or kind in ("…", "⊤", "†"):
            return _leaf("sign", token)
        if kind in ("|", "‖"):
            return self.bars(token)
        if kind == "accent":
            return _accented(self.node("accent", token.text, token, self.argument()))
        if kind in ("frac", "binom"):
            return self.node(kind, "", token, self.argument(), self.argument())
        if kind in ("sqrt", "√"):
            degree = self.enclosed().args[0] if self.kind == "[" else EMPTY
            if kind == "√" and token.text != "2":
                degree = _leaf("number", token)
            return self.node("root", "", token, self.argument(), degree)
        if kind in ("underset", "overset"):
            script, base = self.argument(), self.argument()
            if base.kind == "factors" and all(part.kind == "word" for part in base.args):
                base = replace(base, kind="word", text="".join(p.text for p in base.args), args=())
            if kind == "overset":
                return self.node("script", "", token, base, EMPTY, script)
            return self.node("script", "", token, base, script, EMPTY)
        raise _Unparsed

    def bars(self, opener: Token) -> Expr:
        self.open_bars.append(opener.kind)
        inner = self.loose()
        self.open_bars.pop()
        if not inner or self.advance().kind not in (opener.kind, f"){opener.kind}"):
            raise _Unparsed
        if opener.kind == "|" and inner.kind == "bracket" and inner.text == "| |":
            return self.node("bracket", "‖ ‖", opener, *inner.args)  # ||x||
        return self.node("bracket", f"{opener.kind} {opener.kind}", opener, inner)

    def enclosed(self) -> Expr:
        opener, start = self.peek(), self.position
        if start not in self.closing:
            raise _Unparsed
        end = self.closing[start]
        inside, closer = self.tokens[start + 1 : end], self.tokens[end]
        self.position = end + 1
        if opener.kind == "\\begin":
            return self.node("environment", opener.text, opener, *self.rows(inside))
        if [token.kind for token in inside] == ["'"] * len(inside) and inside:
            inner = spanning("factors", "", [_leaf("sign", token) for token in inside])
        else:
            inner = parse_tokens(inside, self.depth + 1)
        if opener.kind == ".(" and closer.kind == ")|":
            return self.node("postfix", "at", opener, inner)
        ends = " ".join(t.kind.strip("()") or t.kind for t in (opener, closer))
        if ends == "| |" and inner.kind == "bracket" and inner.text == ends:
            return self.node("bracket", "‖ ‖", opener, *inner.args)
        return self.node("bracket", ends, opener, inner)

    def rows(self, tokens: Sequence[Token]) -> list[Expr]:
        rows = (split(row, "&") for row in split(tokens, "row") if row)
        depth = self.depth + 1
        return [spanning("cells", "", [parse_tokens(c, depth) for c in row]) for row in rows]


def split(tokens: Sequence[Token], kind: str) -> list[Sequence[Token]]:
    """The runs between the tokens of that kind that stand outside all brackets."""
    closing, runs = partners(tokens), []
    start = position = 0
    while position < len(tokens):
        if tokens[position].kind == kind:
            runs.append(tokens[start:position])
            start = position + 1
        position = closing.get(position, position) + 1
    return [*runs, tokens[start:]]


def _wants_operand(factor: Expr) -> bool:
    base = scripts(factor)[0]
    return base.kind == "sign" or (base.kind == "word" and base.text.strip("\\").islower())


def _refuse_crossed_bars(factors: Sequence[Expr]) -> None:
    """|a|x| - b| is no product of |a|, x and |-b|."""
    barred = [f for f in factors if f.kind == "bracket" and f.text == "| |"]
    if any(f.args[0].kind == "terms" and not f.args[0].args[0] for f in barred[1:]):
        raise _Unparsed


def _marks(script: Expr) -> list[str]:
    """The primes and stars that a superscript consists of, if it has nothing else."""
    parts = script.args if script.kind == "factors" else (script,)
    signs = ["*" if part.is_sign("∗") else part.text for part in parts if part.kind == "sign"]
    if len(signs) == len(parts) and all(sign in _MARKS for sign in signs):
        return [_MARKS[sign] for sign in signs]
    return []


def _with_scripts(base: Expr, below: Expr, above: Expr) -> Expr:
    if not below and not above:
        return base
    inner, inner_below, inner_above = scripts(base)
    if not inner_above and not (below and inner_below):  # {x_t}^2, or \underset{i}{\sum}^n
        return replace(base, kind="script", text="", args=(inner, below or inner_below, above))
    return replace(base, kind="script", text="", args=(base, below, above))


def _accented(accent: Expr) -> Expr:
    r"""\hat{x_t} is \hat x_t, and \mathbf{Ax} is \mathbf A \mathbf x."""
    inner = accent.args[0]
    if inner.kind == "script" and name_of(inner.args[0]) and not inner.args[2]:
        marked = accent.with_args(inner.args[0])
        return replace(inner, args=(marked, *inner.args[1:]), start=accent.start, end=accent.end)
    if accent.text == "bold" and inner.kind == "factors":
        if all(part.kind == "letter" for part in inner.args):
            bold = tuple(
                replace(part, kind="accent", text="bold", args=(part,)) for part in inner.args
            )
            return replace(accent, kind="bracket", text="{ }", args=(inner.with_args(*bold),))
    return accent
