"""The parts of a page that are not Markdown: mathematics, raw LaTeX, divs, comments and tags.

They are found first, as Jupyter and MathJax find them, since a row of a display may look like a
list item or a heading's underline.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt

from boundkit.paper.blocks import BRACES
from boundkit.paper.tex.formulas import MAX_FORMULA, holds_prose
from boundkit.paper.tex.tokens import tokens_of

_REACH = 10 * MAX_FORMULA  # how far a closing delimiter is sought
_START = re.compile(
    r"(?P<display>\$\$)"
    r"|\$`(?P<quoted>[^`\n]+)`\$"
    r"|\$(?P<inline>(?:\\.|[^$\\\n]|\n(?![ \t>]*\n))++)\$(?!\d)"
    r"|\\\((?P<round>(?:\\[^()]|[^\\\n]|\n(?![ \t>]*\n))++)\\\)"
    r"|\\\[(?P<square>(?:\\[^\[\]]|[^\\])++)\\\]"
    r"|\\begin\{(?P<environment>[\w*]+)\}"
    r"|(?P<definition>\\(?:(?:re)?newcommand|providecommand|def|let|newtheorem|Declare[A-Z]\w+"
    r"|usepackage|input)(?![A-Za-z]))"
    r"|(?P<command>\\(?:label|(?:eq|c|C|auto)?ref|cite[pt]?)\{[^{}\n]*\}|\\(?:qed|square)\b)"
    r"|\\."
    r"|(?P<code>`++)"
    r"|(?P<comment><!--)"
    r"|<(?P<hidden>pre|code|script|style|del|s|strike)\b"
    r"|(?P<tag>^\[(?://|comment)\]: .*|!\[[^\]\n]*\](?=\()"
    r"|</?[A-Za-z][\w-]*(?:\s+[\w-]+=(?:\"[^\"<>]*\"|'[^'<>]*'|\w+))*\s*/?>)"
    r"|^[ \t]*:{3,}+(?P<div>.*)"
    r"|\{\{< *include +(?P<include>[^\s<>]+) *>\}\}"
    r"|\{#(?P<label>[\w:.-]+)[^{}\n]*\}"
    r"|(?:(?<![\w@])\[?@|\\@ref\()(?P<reference>[A-Za-z][\w-]*(?:[:.][\w-]+)*)[\])]?",
    re.MULTILINE,
)
_EQUATION_LABEL = re.compile(r"\s?\{#([\w:.-]+)\}| ?\(([A-Za-z][\w:.-]+)\)(?= *$)", re.MULTILINE)
_LOOKS_MATHEMATICAL = re.compile(r"[\\=<>^_+≤≥]|^\s*[A-Za-z]\s*$")
_DIRECTIVE_FENCE = re.compile(r"\{(?:prf:\w+|theorem|lemma|proof|note|admonition|tip|important)\}")

IslandKind = Literal[
    "inline",
    "display",
    "latex",
    "comment",
    "tag",
    "div",
    "include",
    "label",
    "reference",
    "unclosed",
]


@dataclass(frozen=True)
class Island:
    kind: IslandKind
    span: tuple[int, int]
    inner: tuple[int, int]  # without its delimiters
    label: str = ""


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]


def find_islands(text: str, parser: MarkdownIt) -> Iterator[Island]:
    """In their order, and outside code."""
    position = 0
    absent: set[str] = set()
    for start, end, island in [*_code_blocks(text, parser), (len(text), len(text), None)]:
        while position < start and (match := _START.search(text, position, start)):
            position, found = _island(text, match, absent)
            if found:
                yield found
        if position <= start and island:
            yield island
        position = max(position, end) if position <= start else position


def _code_blocks(text: str, parser: MarkdownIt) -> Iterator[tuple[int, int, Island | None]]:
    """Each block of code, with the island that it is, if it holds mathematics."""
    starts = line_starts(text)
    for token in parser.parse(text):
        if token.type not in ("fence", "code_block", "front_matter") or not token.map:
            continue
        first, last = token.map
        start, end = starts[first], starts[min(last, len(starts) - 1)] - 1
        inner = starts[first + 1], min(starts[first + 1 + token.content.count("\n")], end)
        info = token.info.strip()
        if token.type == "front_matter":
            # Only definitions, such as those of `header-includes`, are printed from here.
            for match in _START.finditer(text, start, end):
                if match["definition"]:
                    span = match.start(), _definition_end(text, match.start())
                    yield start, span[1], Island("latex", span, span)
                    start = span[1]
            yield start, end, None
        elif inner[0] > inner[1] or token.type == "code_block":
            yield start, end, None
        elif info in ("math", "{math}", "{=latex}", "{=tex}"):
            opening = text.index(token.markup, start)
            yield start, end, Island("latex" if "=" in info else "display", (opening, end), inner)
        elif _DIRECTIVE_FENCE.match(info):
            line = text.index(info, start), inner[0] - 1
            yield start, line[1], Island("div", (start, line[1]), line)
            yield inner[1], end, Island("div", (inner[1], end), (end, end))
        else:
            yield start, end, None


def _island(text: str, match: re.Match[str], absent: set[str]) -> tuple[int, Island | None]:
    """Where to search on from, and the island that starts at `match`, if one does."""
    kind, (start, end) = match.lastgroup, match.span()
    inner = match.span(kind) if kind else (start, end)

    def closed_by(closing: str) -> int:
        found = -1 if closing in absent else text.find(closing, end)
        if found < 0:
            absent.add(closing)
        return found

    if kind == "display":
        close = closed_by("$$")
        if close < 0 or _is_prose(text[end:close]):
            return end, Island("unclosed", (start, end), inner)
        label = _EQUATION_LABEL.match(text, close + 2)
        after = label.end() if label else close + 2
        name = label[1] or label[2] if label else ""
        return after, Island("display", (start, after), (end, close), name)
    if kind == "inline" and match[kind][0].isdigit() and match[kind][-1].isspace():
        if re.search(r"[a-z]{2}", re.sub(r"\\\w+", "", match[kind])):  # "$5 for each $x$"
            return start + 1, None
    if kind in ("round", "square") and not _LOOKS_MATHEMATICAL.search(match[kind]):
        return start + 2, None  # an escaped bracket
    if kind in ("quoted", "inline", "round", "square"):
        return end, Island("display" if kind == "square" else "inline", (start, end), inner)
    if kind == "environment":
        closing = rf"\end{{{match[kind]}}}"
        if (close := closed_by(closing)) < 0:
            return end, Island("unclosed", (start, end), (start, end))
        end = close + len(closing)
    elif kind == "definition":
        end = _definition_end(text, start)
    if kind in ("environment", "definition", "command"):
        return end, Island("latex", (start, end), (start, end))
    if kind == "code":
        paragraph = text.find("\n\n", end, end + _REACH)
        close = text.find(match[kind], end, paragraph if paragraph > 0 else end + _REACH)
        return (end if close < 0 else close + len(match[kind])), None
    if kind in ("comment", "hidden"):
        closing = "-->" if kind == "comment" else f"</{match[kind]}>"
        if (close := closed_by(closing)) < 0:
            return end, None
        span = start, close + len(closing)
        return span[1], Island("comment" if kind == "comment" else "tag", span, (end, close))
    simple: tuple[IslandKind, ...] = ("tag", "div", "include", "label", "reference")
    return end, next((Island(name, (start, end), inner) for name in simple if name == kind), None)


def _is_prose(latex: str) -> bool:
    return holds_prose(tokens_of(latex[:_REACH]))


def _definition_end(text: str, start: int) -> int:
    """The end of the first line at which every brace is closed."""
    depth = 0
    for match in re.compile(r"\\.|[{}]|\n[ \t]*\n?").finditer(text, start):
        depth += BRACES.get(match[0], 0)
        if match[0].count("\n") > (depth > 0):
            return match.start()
    return len(text)
