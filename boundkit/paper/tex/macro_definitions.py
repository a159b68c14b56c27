"""The commands that define macros and declare environments."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from boundkit.paper.tex import environments, text_commands
from boundkit.paper.tex.environments import Environment
from boundkit.paper.tex.macros import Macro, Parameter, read_signature, signature
from boundkit.paper.tex.meanings import alias
from boundkit.paper.tex.tokens import TexToken, is_control_word, spelled, tokens_at, tokens_of

if TYPE_CHECKING:
    from boundkit.paper.tex.expansion import Expander

# Papers redefine these for their looks. Their meaning stays.
_FIXED = re.compile(
    r"\\(?:begin|end|input|include|(?:sub)*section|chapter|(?:sub)?paragraph|label|tag|item|par"
    r"|left|right|[dt]?frac|sqrt|sum|prod|int|text|q?quad|nonumber|notag|intertext|qed|qedhere|\\"
    r"|title|maketitle|appendix|footnote|caption|cite[pt]?|usepackage|newtheorem|newreptheorem)"
)
_NOTHING = (r"\undefined", r"\@undefined", r"\relax")
_BARS = ("|", r"\|", r"\vert", r"\Vert")


class MacroDefiner:
    def __init__(self, tex: Expander) -> None:
        self._tex = tex
        self._stream = tex.stream
        self._globally = False
        self.supplying = False  # whether boundkit's own definitions are being read
        readers: dict[str, Callable[[TexToken], None]] = {
            "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd "
            "renewrobustcmd providerobustcmd": self._command,
            "def gdef edef xdef": self._def,
            "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy": self._let,
            "global": self._global,
            "newif": self._switch,
            "undef chardef mathchardef newlength DeclareMathSymbol DeclareMathAlphabet "
            "DeclareMathAccent DeclareMathDelimiter patchcmd xpatchcmd apptocmd pretocmd "
            "appto preto g@addto@macro": self._forget,
            _xparse("DocumentCommand") + _xparse("ExpandableDocumentCommand"): self._signed,
            "DeclareMathOperator": self._operator,
            "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP": self._pair,
            "newenvironment renewenvironment provideenvironment": self._environment,
            "NewEnviron RenewEnviron": self._collecting_environment,
            _xparse("DocumentEnvironment"): self._signed_environment,
            "newtheorem newmdtheoremenv mdtheorem newshadetheorem newframedtheorem spnewtheorem "
            "newaliastheorem": self._theorem,
            "declaretheorem newkeytheorem": self._keyed_theorem,
            "newtcbtheorem NewTcbTheorem": self._boxed_theorem,
            "newtcolorbox renewtcolorbox newmdenv": self._box,
            "newreptheorem": self._repeated_theorem,
            "newaliascnt": self._counter_alias,
            "excludecomment includecomment lstnewenvironment DefineVerbatimEnvironment": self._hide,
        }
        self.readers = {
            rf"\{name}": reader for names, reader in readers.items() for name in names.split()
        }
        self._counter_aliases: dict[str, str] = {}

    def _define(self, name: str, macro: Macro | None, *, globally: bool = False) -> None:
        globally, self._globally = globally or self._globally, False
        if not name.startswith("\\") or _FIXED.fullmatch(name) or name in self.readers:
            return
        if macro and text_commands.is_standard(name) and self._is_typesetting(macro):
            return
        if macro and self.supplying:
            macro = replace(macro, supplied=True)
        self._tex.meanings.define(name, macro, globally=globally)

    def _is_typesetting(self, macro: Macro) -> bool:
        internal = any("@" in token.text and len(token.text) > 2 for token in macro.body)
        return internal or macro.draws or self._tex.inputs.in_class

    def _is_taken(self, name: str) -> bool:
        macro = self._tex.meanings.table.get(name)
        return macro is not None and not macro.supplied

    def _name(self) -> str:
        return spelled(self._stream.argument())

    def _global(self, command: TexToken) -> None:
        following = self._stream.peek()
        sets_switch = following.endswith(("true", "false")) and self._is_taken(following)
        prefixes = (r"\long", r"\expandafter", r"\protected")
        self._globally = sets_switch or following in self.readers or following in prefixes

    def _latex_parameters(self) -> tuple[Parameter, ...]:
        count, default = spelled(self._stream.option() or []), self._stream.option()
        parameters = [Parameter()] * (int(count) if re.fullmatch("[0-9]", count) else 0)
        if default is not None:
            parameters[:1] = [Parameter("optional", ("[", "]"), default)]
        return tuple(parameters)

    def _command(self, command: TexToken) -> None:
        self._stream.take("*")
        name, parameters = self._name(), self._latex_parameters()
        body = self._stream.argument()
        if not (command.text.startswith(r"\provide") and self._is_taken(name)):
            self._define(name, Macro(body, parameters))

    def _def(self, command: TexToken) -> None:
        name = self._name()
        pattern, body = self._stream.until("{"), self._stream.until("}")
        if command.text in (r"\edef", r"\xdef"):
            body = self._tex.fully_expanded(body)
        macro = Macro(body, _delimited(name, pattern))
        self._define(name, macro, globally=command.text in (r"\gdef", r"\xdef"))

    def _let(self, command: TexToken) -> None:
        name = self._name()
        self._stream.take("=")
        token = self._stream.visible()
        if token and token.text == "{" and command.text != r"\let":
            token = next(iter(self._stream.until("}")), None)
        if token is None or token.text in _NOTHING:
            self._define(name, None)
        else:
            self._define(name, self._tex.meanings.of(token) or alias(token))

    def _switch(self, command: TexToken) -> None:
        name = self._name()
        for value in ("true", "false"):
            setting = [*tokens_at(command, r"\let"), command.respelled(name)]
            setting += tokens_at(command, rf"\if{value}")
            self._define(rf"\{name[3:]}{value}", Macro(setting), globally=True)
        self._define(name, alias(command.respelled(r"\iffalse")), globally=True)

    def _forget(self, command: TexToken) -> None:
        """A meaning that is not followed must not leave the earlier one standing."""
        self._define(self._name(), None)

    def _signed(self, command: TexToken) -> None:
        name, parameters = self._name(), read_signature(self._stream.argument())
        body = self._stream.argument()
        if not (command.text.startswith(r"\Provide") and self._is_taken(name)):
            self._define(name, None if parameters is None else Macro(body, parameters))

    def _operator(self, command: TexToken) -> None:
        self._stream.take("*")
        name, printed = self._name(), self._stream.argument()
        self._define(name, Macro([*tokens_of(r"\operatorname{"), *printed, *tokens_of("}")]))

    def _pair(self, command: TexToken) -> None:
        stream, name = self._stream, self._name()
        has_body, has_ends = "X" in command.text, command.text.endswith("PP")
        parameters = self._latex_parameters() if has_body else (Parameter(),)
        before = stream.argument() if has_ends else []
        left, right = (stream.argument() or tokens_of(".") for _ in range(2))
        after = stream.argument() if has_ends else []
        inside = stream.argument() if has_body else tokens_of("#1")
        body = [*tokens_of(r"\begingroup"), *before, *tokens_of(r"\left"), *left]
        body += [*inside, *tokens_of(r"\right"), *right, *after, *tokens_of(r"\endgroup")]
        sized = [
            token.respelled(r"\middle") if token.text == r"\delimsize" else token
            for token, following in pairwise([*body, command])
            if token.text != r"\delimsize" or following.text in _BARS
        ]
        # A star or an option gives only the size, so one macro drops them and calls another.
        inner = command.respelled(f"{name}@delimited")
        self._define(inner.text, Macro(sized, parameters))
        self._define(name, Macro([inner], signature("so")))

    def _environment(self, command: TexToken) -> None:
        self._stream.take("*")
        name, parameters = self._name(), self._latex_parameters()
        self._declare(name, parameters, self._stream.argument(), self._stream.argument())

    def _collecting_environment(self, command: TexToken) -> None:
        name, parameters = self._name(), self._latex_parameters()
        number = f"#{len(parameters) + 1}"
        body = [t.respelled(number) if t.text == r"\BODY" else t for t in self._stream.argument()]
        self._declare(name, parameters, body, [], collects=True)

    def _signed_environment(self, command: TexToken) -> None:
        name, letters = self._name(), [t for t in self._stream.argument() if t.text != " "]
        collects = spelled(letters[-1:]) == "b"
        parameters = read_signature(letters[:-1] if collects else letters)
        opening, closing = self._stream.argument(), self._stream.argument()
        if parameters is not None:
            self._declare(name, parameters, opening, closing, collects=collects)

    def _declare(
        self,
        name: str,
        parameters: tuple[Parameter, ...],
        opening: Sequence[TexToken],
        closing: Sequence[TexToken],
        *,
        collects: bool = False,
    ) -> None:
        """An environment that only dresses a theorem or a proof is known by kind. Others expand."""
        if environments.is_display(name) or name == "document":
            return
        tex, code = self._tex, spelled(opening)
        tex.hidden.discard(name)
        inner = re.findall(r"\\begin ?\{([^{}]*)\}", code) + [
            word for word in re.findall(r"\\(\w+)", code) if tex.opens_environment(word)
        ]
        wraps = any(
            other != name and (environments.is_display(other) or tex.environment(other).caption)
            for other in inner
        ) or bool(re.search(r"(?<!\\)\\\[|\$\$", code))
        printed = re.search(r"(?<![\\\w])(?:Proof|Theorem|Lemma)\b|(?<=\\)proof(?=name)", code)
        found = environments.named(name) or (printed and environments.captioned(printed[0]))
        discards = collects and not any(t.text == f"#{len(parameters) + 1}" for t in opening)
        if found and not wraps and not discards:
            title = len(parameters) - 1 if parameters else 0
            tex.environments[name] = Environment(*found, "", parameters or signature("o"), title)
            return
        if not wraps and environments.usual(name).kind in ("list", "figure"):
            tex.environments[name] = replace(environments.usual(name), parameters=parameters)
            return
        if collects:
            end = tokens_of(rf"\end{{{name}}}")
            parameters += (Parameter("until", tuple(token.text for token in end)),)
            opening = [*opening, *end]
        tex.environments.pop(name, None)
        self._define(rf"\begin{{{name}}}", Macro(opening, parameters))
        self._define(rf"\end{{{name}}}", Macro(closing))

    def _add(self, name: str, environment: Environment, within: str = "") -> None:
        self._tex.environments[name] = environment
        self._tex.hidden.discard(name)
        if within:
            self._tex.counters.within[environment.counter] = within

    def _caption(self) -> str:
        """The words of a caption, without its fonts."""
        run = self._tex.fully_expanded(self._stream.argument())
        return spelled(t for t in run if not text_commands.is_font(t.text) and t.text not in "{}")

    def _theorem(self, command: TexToken) -> None:
        stream = self._stream
        starred = stream.take("*")
        stream.option()
        name, shared = self._name(), spelled(stream.option() or [])
        caption, within = self._caption(), spelled(stream.option() or [])
        counter = "" if starred else self._counter_aliases.get(shared, shared) or name
        self._add(name, environments.declared(name, caption, counter), within)

    def _keyed_theorem(self, command: TexToken) -> None:
        before, names = self._stream.option() or [], self._name()
        options = spelled(before) + "," + spelled(self._stream.option() or [])
        keys = {key: value.strip("{} ") for key, value in re.findall(r"(\w+) ?=([^,]*)", options)}

        def value(*synonyms: str) -> str:
            return next((keys[key] for key in synonyms if key in keys), "")

        for name in map(str.strip, names.split(",")):
            caption = value("name", "title", "heading") or name.capitalize()
            counter = value("sibling", "numberlike", "sharenumber") or name
            numbered = value("numbered") not in ("no", "false")
            environment = environments.declared(name, caption, counter if numbered else "")
            self._add(name, environment, value("parent", "numberwithin", "within"))

    def _boxed_theorem(self, command: TexToken) -> None:
        options = spelled(self._stream.option() or [])
        name, caption, _, prefix = self._name(), self._caption(), self._name(), self._name()
        within = re.search(r"number within ?= ?(\w+)", options)
        shared = re.search(r"use counter(?: from)? ?= ?(\w+)", options)
        plain = environments.declared(name, caption, shared[1] if shared else name)
        boxed = replace(plain, parameters=signature("omm"), title=1, label=2)
        self._add(name, replace(boxed, prefix=prefix and f"{prefix}:"), within[1] if within else "")
        self._add(f"{name}*", replace(plain, counter="", parameters=signature("om"), title=1))

    def _box(self, command: TexToken) -> None:
        options = spelled(self._stream.option() or [])
        name, parameters = self._name(), signature("o")
        if command.text != r"\newmdenv":
            parameters, options = self._latex_parameters(), self._name()
        title = re.search(r"title ?=([^,]*)", options)
        found = environments.named(name) or (title and environments.captioned(title[1]))
        kind, caption = found or ("other", "")
        number = re.search(r"#([1-9])", title[1]) if title else None
        position = int(number[1]) - 1 if number and int(number[1]) <= len(parameters) else None
        self._add(name, Environment(kind, caption, "", parameters, position))

    def _repeated_theorem(self, command: TexToken) -> None:
        name = self._name()
        plain = environments.declared(name, self._caption(), "")
        repeated = replace(plain, parameters=signature("mo"), title=1, label=0, restates=True)
        self._add(f"rep{name}", repeated)

    def _counter_alias(self, command: TexToken) -> None:
        name = self._name()
        self._counter_aliases[name] = self._name()

    def _hide(self, command: TexToken) -> None:
        name = self._name()
        if command.text == r"\includecomment":
            self._tex.hidden.discard(name)
        else:
            self._tex.hidden.add(name)


def _xparse(kind: str) -> str:
    return "".join(f"{verb}{kind} " for verb in ("New", "Renew", "Provide", "Declare"))


def _delimited(name: str, pattern: list[TexToken]) -> tuple[Parameter, ...]:
    r"""The parameters of \def, from the text between its name and its body."""
    runs: list[list[str]] = [[]]  # what comes first, and what follows each parameter
    for previous, text in pairwise([name or " ", *(token.text for token in pattern)]):
        if text[0] == "#":
            runs += [[]] if text[-1].isdigit() else []
        elif text != " " or not is_control_word(previous):
            runs[-1].append(text)
    opening = tuple(text for text in runs[0] if text != " ")
    rest = (Parameter("until", tuple(run)) if run else Parameter() for run in runs[1:])
    return (*([Parameter("literal", opening)] if opening else []), *rest)
