"""Claims in the plain notation."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import NamedTuple

from boundkit.errors import InputError
from boundkit.kernel.claims import RELATIONS, Chain, Claim
from boundkit.kernel.terms import ARITY, BINDERS, INFINITIES, UNARY, Term, app, num, var
from boundkit.syntax.definitions import Definition, Definitions, define, expand
from boundkit.syntax.limits import fold

_TOKEN = re.compile(r"\d+(?:\.\d+)?(?:[eE][-+]?\d{1,4})?|\w+|[<>!]=|\S")


class Conditions(NamedTuple):
    chains: tuple[Chain, ...] = ()
    integers: tuple[str, ...] = ()


class _Reader:
    def __init__(self, text: str, definitions: Definitions | None) -> None:
        self.text, self.definitions, self.i = text, definitions or {}, 0
        self.tokens = [(m[0], m.start()) for m in _TOKEN.finditer(text)] + [("", len(text))] * 2

    def error(self, cause: str) -> InputError:
        return InputError(cause, text=self.text, start=self.tokens[self.i][1])

    def take(self, *texts: str) -> str:
        found = self.tokens[self.i][0]
        self.i += found in texts
        return found if found in texts else ""

    def expect(self, text: str) -> None:
        if self.tokens[self.i][0] != text:
            raise self.error(f"expected {text or 'the end'}")
        self.i += 1

    def sum(self) -> Term:
        first, rest = self.product(), []
        while op := self.take("+", "-"):
            rest.append(("add" if op == "+" else "sub", self.product()))
        return fold(first, rest)

    def product(self) -> Term:
        first, rest = self.signed(), []
        while op := self.take("*", "/"):
            rest.append(("mul" if op == "*" else "div", self.signed()))
        return fold(first, rest)

    def signed(self) -> Term:
        if sign := self.take("-", "+"):
            return -self.signed() if sign == "-" else self.signed()
        base = self.atom()
        return base ** self.signed() if self.take("^") else base

    def atom(self) -> Term:
        if self.take("("):
            term = self.sum()
            self.expect(")")
            return term
        name = self.tokens[self.i][0]
        if not name[:1].isalnum():
            raise self.error("expected a term")
        self.i += 1
        if name[0].isdigit():
            return num(Fraction(name))
        if not self.take("("):
            return app(name) if name in ("pi", "e", "oo") else var(name)
        args = [self.sum()]
        while self.take(","):
            args.append(self.sum())
        self.expect(")")
        if name in self.definitions and len(args) == len(self.definitions[name].parameters):
            return self.definitions[name].call(args)
        if name in ("min", "max"):
            return fold(args[0], [(name, a) for a in args[1:]])
        if name in (*UNARY, *BINDERS, "binomial") and len(args) == ARITY[name]:
            return app(name, *args)
        raise self.error(f"unknown function {name}")

    def chain(self) -> Chain:
        terms, relations = [self.sum()], []
        while relation := self.take(*RELATIONS):
            relations.append(relation)
            terms.append(self.sum())
        if not relations:
            raise self.error("expected a relation")
        return Chain(tuple(expand(t, self.definitions) for t in terms), tuple(relations))

    def conditions(self) -> Conditions:
        chains, integers = [], []
        while True:
            if self.tokens[self.i + 1][0] == "integer":
                integers.append(self.tokens[self.i][0])
                self.i += 2
            elif (chain := self.chain()).terms[-1] not in INFINITIES:
                chains.append(chain)
            if not self.take(","):
                return Conditions(tuple(chains), tuple(integers))


def parse(text: str, *, definitions: Definitions | None = None) -> Claim:
    reader = _Reader(text, definitions)
    claim = Claim(reader.chain(), *(reader.conditions() if reader.take("for") else Conditions()))
    reader.expect("")
    return claim


def parse_term(text: str, *, definitions: Definitions | None = None) -> Term:
    reader = _Reader(text, definitions)
    term = reader.sum()
    reader.expect("")
    return expand(term, reader.definitions)


def parse_conditions(text: str, *, definitions: Definitions | None = None) -> Conditions:
    reader = _Reader(text, definitions)
    conditions = reader.conditions()
    reader.expect("")
    return conditions


def parse_definition(text: str, *, definitions: Definitions | None = None) -> Definition:
    name, *parameters = re.findall(r"\w+", text.partition("=")[0])
    reader = _Reader(text.partition("=")[2], definitions)
    body = reader.sum()
    reader.expect("")
    return define(name, parameters, body, reader.definitions)
