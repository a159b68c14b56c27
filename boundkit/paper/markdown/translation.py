"""A Markdown text as LaTeX tokens, each of which keeps its place in the text."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from boundkit.paper.blocks import Unread
from boundkit.paper.markdown.islands import Island, find_islands, line_starts
from boundkit.paper.tex import environments
from boundkit.paper.tex.tokens import DIRECTIVE, PARAGRAPH, TexSource, TexToken, tokenize, tokens_at

# While the Markdown is parsed, an island is one of the first of these and a run of the second.
_ISLAND, _FILLER = "\ue000", "\ue001"
_NEARBY = 300  # characters of markup that may stand between two that are printed
_ESCAPES = {sign: rf"\{sign}" for sign in "%&#${}"} | {
    "\\": r"\textbackslash",
    "~": r"\textasciitilde",
    "\n": " ",
    "\t": " ",
}
_HEADINGS = {"h1": "section", "h2": "subsection", "h3": "subsubsection"}
_MARKUP = {
    "bullet_list_open": r"\begin{itemize}",
    "bullet_list_close": r"\end{itemize}\par",
    "ordered_list_open": r"\begin{enumerate}",
    "ordered_list_close": r"\end{enumerate}\par",
    "list_item_open": r"\item{}",
    "blockquote_open": r"\begin{quote}",
    "blockquote_close": r"\end{quote}\par",
    "table_open": r"\begin{table}{}",
    "table_close": r"\end{table}\par",
    "td_close": " ",
    "th_close": " ",
    "tr_close": r"\par",
    "paragraph_close": r"\par",
    "heading_close": "}",
    "fence": r"\par",
    "code_block": r"\par",
    "hr": r"\par",
    "strong_open": r"\textbf{",
    "strong_close": "}",
    "em_open": r"\emph{",
    "em_close": "}",
    "s_open": r"\sout{",
    "s_close": "}",
    "softbreak": " ",
    "hardbreak": " ",
    "code_inline": r"\verb",
}
# Quarto's prefixes of labels, with the environments that they stand for.
_PREFIXES = {
    "thm": "theorem",
    "lem": "lemma",
    "cor": "corollary",
    "prp": "proposition",
    "cnj": "conjecture",
    "def": "definition",
    "exm": "example",
    "exr": "exercise",
    "sol": "solution",
    "rem": "remark",
}
_CROSS_REFERENCE = re.compile(rf"(?:{'|'.join(_PREFIXES)}|eq|sec|fig|tbl|lst)[-:]", re.IGNORECASE)
_MARGIN = re.compile(r"^(?:[ \t>]|[-*+] |\d+[.)] )*")
_DOUBLED = re.compile(r"(?<!\\)\\\\(?=[,;!{}|])")
_DIV_HEAD = re.compile(r"\s*(?::label: *(?P<label>\S+)\s*)?(?:#{1,6} +(?P<title>.*))?")


def translate(source: TexSource, report: Callable[[Unread], None]) -> Iterator[TexToken]:
    return _Translation(source, report).tokens()


class _Translation:
    def __init__(self, source: TexSource, report: Callable[[Unread], None]) -> None:
        self._parser = MarkdownIt("commonmark", {"html": False}).use(front_matter_plugin)
        self._parser.enable(["table", "strikethrough"]).disable("reference")
        text = source.text.replace(_ISLAND, " ").replace(_FILLER, " ")
        islands = [_with_head(text, island) for island in find_islands(text, self._parser)]
        self._islands = deque(_disjoint(islands))
        self._masked = _replaced(text, [(i.span, _mask(i)) for i in self._islands])
        source.text = _replaced(
            text, [(i.inner, _unescaped(_unquoted(text, i), i)) for i in self._islands]
        )
        self._source = source
        self._report = report
        self._position = 0
        self._divs: list[str] = []  # the environment of each open div, or ""

    def tokens(self) -> Iterator[TexToken]:
        starts = line_starts(self._masked)
        for node in self._parser.parse(self._masked):
            if node.map:
                self._position = max(self._position, starts[node.map[0]])
                yield from self._islands_before(self._position)
            if node.type == "front_matter":
                title = re.search(r"^title: *[\"']?(.*?)[\"']?$", node.content, re.MULTILINE)
                yield from self._latex(r"\title{")
                yield from self._words(title[1] if title else "")
                yield from self._latex("}")
            elif node.type == "heading_open":
                yield from self._latex(rf"\{_HEADINGS.get(node.tag, 'paragraph')}*{{")
            else:
                yield from self._node(node)
        yield from self._islands_before(len(self._masked) + 1)

    def _node(self, node: Token) -> Iterator[TexToken]:
        if node.type == "text":
            yield from self._words(node.content)
        elif node.type == "inline":
            for child in node.children or ():
                yield from self._node(child)
        elif node.type in _MARKUP and not node.hidden:
            yield from self._latex(_MARKUP[node.type])

    def _latex(self, latex: str, position: int | None = None) -> list[TexToken]:
        start = self._position if position is None else position
        return tokens_at(TexToken(" ", self._source, start, start), latex)

    def _words(self, words: str) -> Iterator[TexToken]:
        """The parser gives no columns, so each character is found again in the text."""
        for letter in words.replace(_FILLER, ""):
            reach = len(self._masked) if letter == _ISLAND else self._position + _NEARBY
            found = self._masked.find(letter, self._position, reach)
            if letter == _ISLAND:
                yield from self._islands_before(found + 1)
                continue
            if found >= 0 and _ISLAND not in self._masked[self._position : found]:
                self._position = found + 1
            start = max(self._position - 1, 0)
            yield TexToken(_ESCAPES.get(letter, letter), self._source, start, start + 1, final=True)

    def _islands_before(self, position: int) -> Iterator[TexToken]:
        while self._islands and self._islands[0].span[0] < position:
            island = self._islands.popleft()
            self._position = max(self._position, island.span[1])
            yield from self._island(island)

    def _island(self, island: Island) -> Iterator[TexToken]:
        source, (start, end) = self._source, island.span
        inner = source.text[slice(*island.inner)]
        if island.kind in ("inline", "display"):
            opening, closing = (r"\(", r"\)") if island.kind == "inline" else (r"\[", r"\]")
            yield TexToken(opening, source, start, island.inner[0], final=True)
            for token in tokenize(source, *island.inner):
                yield token.respelled(" ") if token.text == PARAGRAPH else token
            yield from self._named("label", island.label, island.inner[1])
            yield TexToken(closing, source, island.inner[1], end, final=True)
        elif island.kind == "latex":
            yield from tokenize(source, *island.inner)
        elif island.kind == "comment":
            for line in re.finditer(r"\S.*", inner):
                comment = line[0] if line[0].startswith("%") else f"% {line[0]}"
                if DIRECTIVE.match(comment):
                    first = island.inner[0] + line.start()
                    yield TexToken(comment, source, first, first + len(line[0]))
        elif island.kind == "div":
            yield from self._div(island, inner)
        elif island.kind == "reference":
            is_internal = _CROSS_REFERENCE.match(inner)
            name = inner[0].lower() + inner[1:] if is_internal else inner
            yield from self._named("cref" if is_internal else "cite", name, start)
        elif island.kind in ("label", "include"):
            yield from self._named("label" if island.kind == "label" else "input", inner, start)
        elif island.kind == "unclosed":
            self._report(Unread(source.place(start), f"this {inner} is not closed", "unclosed"))

    def _named(self, command: str, name: str, position: int) -> list[TexToken]:
        if not name:
            return []
        letters = [TexToken(letter, self._source, position, position) for letter in name]
        return [*self._latex(rf"\{command}{{", position), *letters, *self._latex("}", position)]

    def _div(self, island: Island, attributes: str) -> Iterator[TexToken]:
        start = island.span[0]
        if not attributes.strip(": \t"):
            name = self._divs.pop() if self._divs else ""
            yield from self._latex(rf"\end{{{name}}}\par" if name else r"\par", start)
            return
        self._divs.append(name := _environment(attributes))
        if not name:
            return
        head = _DIV_HEAD.match(self._source.text, island.inner[1], island.span[1])
        written = re.search(r'(?:name|title)="([^"]*)"|\{prf:\w+\} +(.+)', attributes)
        yield from self._latex(rf"\begin{{{name}}}[{{", start)
        if head and head["title"]:
            yield from tokenize(self._source, *head.span("title"))
        elif written and written.lastindex:
            first, last = (island.inner[0] + n for n in written.span(written.lastindex))
            yield from tokenize(self._source, first, last)
        yield from self._latex("}]", start)
        label = re.search(r"#([\w:.-]+)", attributes)
        in_head = head["label"] if head else ""
        yield from self._named("label", label[1] if label else in_head, start)


def _environment(attributes: str) -> str:
    """The statement or the proof that a div holds, by its label's prefix or by its class."""
    prefix = re.search(r"#(\w+)-", attributes)
    if prefix and prefix[1] in _PREFIXES:
        return _PREFIXES[prefix[1]]
    classes = re.findall(r"(?:^\s*|[{ ]\.|\{prf:|^\s*\{)([a-z]+)(?![\w=-])", attributes)
    return next((found[1].lower() for name in classes if (found := environments.named(name))), "")


def _with_head(text: str, island: Island) -> Island:
    """A theorem's div takes the heading that follows it for its title."""
    if island.kind != "div" or not _environment(text[slice(*island.inner)]):
        return island
    head = _DIV_HEAD.match(text, island.span[1])
    end = max(head.end("label"), head.end("title")) if head else 0
    return Island("div", (island.span[0], max(end, island.span[1])), island.inner)


def _disjoint(islands: list[Island]) -> Iterator[Island]:
    position = 0
    for island in islands:
        if island.span[0] >= position:
            position = island.span[1]
            yield island


def _mask(island: Island) -> str:
    length = island.span[1] - island.span[0]
    return " " * length if island.kind == "div" else (_ISLAND + _FILLER * length)[:length]


def _unquoted(text: str, island: Island) -> str:
    """In a quotation, the `>` at the start of a row is no relation sign."""
    start, inner = island.span[0], text[slice(*island.inner)]
    if "\n" not in inner:
        return inner
    before = text[text.rfind("\n", 0, start) + 1 : start]
    depth = sum(margin.count(">") for margin in _MARGIN.findall(before))
    if not depth:
        return inner
    is_at_line_start = text[island.inner[0] - 1] == "\n"
    row_start = r"(?:^|\n)" if is_at_line_start else r"\n"
    prefix = re.compile(rf"{row_start}(?:[ \t]*>){{1,{depth}}}")
    return prefix.sub(lambda found: found[0].replace(">", " "), inner)


def _unescaped(latex: str, island: Island) -> str:
    r"""Some sites read the Markdown first, and so their authors write `\\,` for `\,`."""
    is_doubled = any(latex[found.end()] in ",;!}" for found in _DOUBLED.finditer(latex))
    is_formula = island.kind in ("inline", "display")
    return _DOUBLED.sub(r" \\", latex) if is_doubled and is_formula else latex


def _replaced(text: str, changes: list[tuple[tuple[int, int], str]]) -> str:
    parts, position = [], 0
    for (start, end), new in changes:
        parts += [text[position:start], new]
        position = end
    return "".join(parts) + text[position:]
