import json
import random

import pytest

from boundkit.errors import InputError
from boundkit.paper.blocks import (
    Begin,
    Citation,
    Directive,
    End,
    Formula,
    Heading,
    Label,
    Reference,
    Unread,
    Words,
)
from boundkit.paper.documents import read


@pytest.fixture
def page(tmp_path):
    def blocks(text, kind=object, name="note.md"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return [block for block in read(tmp_path / name).blocks if isinstance(block, kind)]

    return blocks


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("Let $a_1 * b_2 * c$ and $ x < y $.", ["a_1 * b_2 * c", "x < y"]),
        ("So\n$$\na\n=\n- b\n\n    + c\n$$\nholds.", ["a = - b + c"]),
        ("> If\n> $$\n> a\n> > b\n> $$", ["a > b"]),
        ("$$\na\n> b\n$$", ["a > b"]),
        ("1. > $a\n   > + b$", ["a + b"]),
        (r"$a \\, b \\{c\\}$ $$d \\{e}$$", [r"a \, b \{c \}", r"d \\{e}"]),
        ("<del>$a$</del> ![$b$](b.png) $c$\n\n[//]: # ($d$)", ["c"]),
        ("- one\n\n  $$a<b$$\n- $c$", ["a<b", "c"]),
        ("$$\\begin{align} a &< b \\end{align}$$", ["a &< b"]),
        ("\\begin{equation}\na < b\n\\end{equation}", ["a < b"]),
        ("```math\na < b\n```\n$`c`$", ["a < b", "c"]),
        (r"\(a<b\) and \[c=d\], not \[sic\]", ["a<b", "c=d"]),
        ("`$a$` ``$b$``\n\n    $c$\n\n```sh\n$d$\n```\n<!-- $e$ --><code>$f$</code> $g$", ["g"]),
        (r"It costs $5 or $6, \$7, or $8 for each $x$.", ["x"]),
        ("| a | b |\n|---|---|\n| $|x|$ | [$y$](http://e/$z$) |", ["|x|", "y", "z"]),
        ("$\\newcommand{\\e}{\\eta}$\n\n\\def\\K{\n2}\n\n$\\e^\\K$", [r"\eta^ 2"]),
        ("---\ntitle: T\nheader-includes:\n  - \\def\\K{2}\nx: $y$\n---\n$\\K$", ["2"]),
        ("$$ a<b $$ {#eq-one}", [r"a<b \label{eq-one}"]),
    ],
)
def test_the_mathematics_of_a_page(page, text, formulas):
    assert [getattr(block, "text", block) for block in page(text, Formula | Unread)] == formulas


def test_lines_and_columns_are_those_of_the_file(page):
    text = "# T\n\n> - **é** &amp; [a](b) $x \\le y$\n>   $$ a\n>   = b $$\n"
    inline, display = page(text, Formula)
    signs = inline.places[inline.text.index("\\")], display.places[display.text.index("=")]
    assert [(sign.line, sign.column) for sign in signs] == [(3, 27), (5, 5)]
    assert display.quote(0, len(display.text)) == "a = b"


def test_signs_of_tex_are_plain_text_in_markdown(page):
    (words,) = page("50% of {a} & #b ~ _c_", Words)
    assert words.text == "50% of {a} & #b ~ c"


def test_a_display_that_is_not_closed_hides_no_other(page):
    fault, formula = page("$$ a < b\n\nand so it follows that\n\n$$ c $$", Formula | Unread)
    assert (fault.kind, fault.place.line, formula.text) == ("unclosed", 1, "c")


@pytest.mark.parametrize(
    "text",
    [
        "::: {#lem-k}\n## Key\nIf $a$.\n:::\n\n::: {.proof}\n- By $b$.\n:::\nAfter $c$.",
        '::: {.lemma name="Key"}\nIf $a$.\n:::\n::: proof\nBy $b$.\n:::\nAfter $c$.',
        "```{prf:lemma} Key\n:label: k\nIf $a$.\n```\n```{prf:proof}\nBy $b$.\n```\nAfter $c$.",
        "**Lemma 1 (Key).** If $a$.\n\n*Proof.* By\n\n$$b$$\n\n∎\n\nAfter $c$.",
        "> **Lemma** (Key): If $a$.\n\n**Proof**: By $b$. $\\square$\n\nAfter $c$.",
        "### Lemma 1: Key\nIf $a$.\n### Proof\nBy $b$.\n## Next\nAfter $c$.",
    ],
)
def test_statements_and_proofs(page, text):
    blocks = [
        b
        for b in page(text, Begin | End | Formula)
        if getattr(b, "kind", "") not in ("list", "other")
    ]
    outline = [block.text if isinstance(block, Formula) else block.kind for block in blocks]
    assert outline == ["theorem", "a", "theorem", "proof", "b", "proof", "c"]
    assert (blocks[0].caption, blocks[0].title) == ("Lemma", "Key")


def test_labels_references_and_directives(page):
    text = "## Bounds {#sec-b}\n<!-- boundkit: assume x > 0 -->\nBy @eq-one and [@knuth], a@b.c"
    heading, label, directive, reference, citation = page(
        text, Heading | Label | Directive | Reference | Citation
    )
    assert (heading.title, label.name) == ("Bounds", "sec-b")
    assert (directive.keyword, directive.text, directive.place.line) == ("assume", "x > 0", 2)
    assert (reference.labels, citation.keys) == (("eq-one",), ("knuth",))


def test_quarto_includes_are_followed(page):
    page("$\\def\\K{2}$ **a**", name="_macros.qmd")
    text = "{{< include _macros.qmd >}}\n\n$\\K$ {{< include ../x.qmd >}}"
    formula, fault = page(text, Formula | Unread, "main.qmd")
    assert (formula.text, fault.kind) == ("2", "outside")


@pytest.mark.parametrize("indent", [None, 1])
def test_a_place_in_a_notebook_is_one_in_its_file(page, indent):
    cells = [
        {"cell_type": "markdown", "source": "$\\def\\K{2}$"},
        {"cell_type": "code", "source": ["'$no$'"], "outputs": []},
        {"cell_type": "markdown", "source": []},
        {"cell_type": "markdown", "source": ['é 😀 "so"\n', "$$\\alpha\n", "< \\K$$"]},
    ]
    text = json.dumps({"cells": cells}, indent=indent)
    (formula,) = page(text, Formula, "n.ipynb")
    place = formula.places[formula.text.index("<")]
    assert formula.text == r"\alpha < 2"
    assert text.split("\n")[place.line - 1][place.column - 1] == "<"


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"cells": [1]}', '{"worksheets": []}', "[" * 9999], ids=len
)
def test_a_bad_notebook_is_refused(page, text):
    with pytest.raises(InputError, match="notebook"):
        page(text, name="n.ipynb")


def test_any_jumble_gives_places_within_the_file(page):
    pieces = "$ $$ x = * ** ` ``` ```math ::: {#thm-a} > - # <!-- --> \\[ \\] \\def { } | --- @a"
    choose = random.Random(0).choices
    for _ in range(200):
        text = "".join(choose([*pieces.split(), " ", "\n", "\n", "\n\n"], k=25))
        for block in page(text, Formula | Words):
            assert 1 <= block.place.line <= text.count("\n") + 1
