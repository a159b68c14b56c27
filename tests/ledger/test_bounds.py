import random
from pathlib import Path

import pytest

from boundkit import InputError, check
from boundkit.ledger import bounds

FORMAT_1 = Path(__file__).parent / "format1"


def test_format_1_is_read_as_it_always_was():
    ledger = bounds.read(FORMAT_1 / "everything.bounds")
    assert ledger.title == "All of the format"
    assert [(s.line, s.name, s.kind, str(s.claim or s.text), s.uses) for s in ledger.steps] == [
        (11, "positive", "claim", "y > 0 for x > 0, y > x", ()),
        (12, "Lemma 2 (b)", "claim", "n^2 >= n for n >= 1, n integer", ()),
        (13, "long", "claim", "x + 1/x >= 2 for x > 0, y > x", ("positive", "Lemma 2 (b)")),
        (18, "line 18", "claim", "1 < 2", ()),
        (21, "free", "claim", "y^2 >= 0", ()),
        (22, "sharp", "claim", "x <= K*(1 + x^2) for x > 0", ()),
        (24, "implied", "claim", "sin(z) <= C*z for z > 0, C > 0", ()),
        (25, "book", "citation", "A textbook, page 3: see C#4.", ()),
        (26, "words", "argument", "By symmetry.", ("book",)),
        (28, "slip", "claim", "x^2 > x for x > 0", ()),
        (31, "mended", "claim", "x^2 > x for x > 1, x > 0", ()),
        (32, "main", "theorem", "All is well.", ("words", "mended", "long")),
        (35, "shaky", "theorem", "All is better.", ("slip",)),
    ]
    steps = {step.name: step for step in ledger.steps}
    assert (steps["long"].text, steps["long"].section) == ("First line. Second line.", "First")
    assert (steps["slip"].erratum, steps["slip"].repairs) == (True, ("mended",))
    assert (steps["sharp"].constant, steps["implied"].constant) == ("K", "C")


def test_the_files_of_format_1_pass():
    report = check(FORMAT_1)
    assert report.status == 0
    assert report.to_dict()["counts"] == {
        **{"proved": 10, "supported": 1, "cited": 1, "argued": 1},
        **{"erratum": 1, "unproved": 1},
    }
    assert (report["sharp"].constant, report["implied"].constant) in [("1/2", "1"), ("0.5", "1")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a: x >", "^"),
        ("a:", "expected `NAME: CLAIM`"),
        ("for all integers n: n^2 >= n", "expected `NAME: CLAIM`"),
        ("assume: x > 0", "expected `NAME: CLAIM`"),
        ("cite Hoeffding", "expected `cite NAME: TEXT`"),
        ("theorem 1: x > 0", "rests on steps"),
        ("uses a", "`uses` must come right after its step"),
        ("repair a", "(erratum)"),
        ("Let f(x) = x^2", "did you mean `let`?"),
        ("asume x > 0", "did you mean `assume`?"),
        ("let", "nothing follows `let`"),
        ("assume 1 > 2", "no variable"),
        ("erratum a: x <~ 1", "explicit constant"),
        ("a: __import__('os').mkdir('ran') > 0", "^"),
    ],
)
def test_a_bad_line_is_an_error_at_its_place_and_hides_nothing(write, line, cause):
    bad, good = bounds.read(write("a.bounds", f"\n{line}\ngood: 1 < 2\n")).steps
    assert (bad.kind, bad.place, good.kind) == ("error", "a.bounds:2", "claim")
    assert cause in bad.text
    assert not Path("ran").exists()


def test_a_step_asks_for_brackets_as_prove_does(write):
    lines = [
        "let h(k) = 2*k",
        r"meant: \sum_{k=1}^{10} h(k) - 1 = 100",
        r"wrong: \sum_{k=1}^{10} h(k) - 1 = 108",
        r"erratum kept: \sum_{k=1}^{10} h(k) - 1 = 100",
    ]
    report = check(write("sums.bounds", "\n".join(lines)), jobs=1)
    labels = [report[name].label for name in ("meant", "wrong", "kept")]
    assert labels == ["error", "refuted", "erratum"]
    assert "it is true with brackets, (h(k) - 1)" in report["meant"].detail


def test_a_keyword_can_name_a_step(write):
    ledger = bounds.read(write("a.bounds", "theorem: 1 < 2\nrepair : 1 < 3\nnote: 1 < 4"))
    assert [(s.name, s.kind) for s in ledger.steps] == [
        (name, "claim") for name in ("theorem", "repair", "note")
    ]


def test_a_later_format_is_refused(write):
    with pytest.raises(InputError, match=r"a\.bounds:1: .* not format '2'"):
        bounds.read(write("a.bounds", "format 2\na: 1 < 2"))


def test_damaged_files_give_steps_or_an_input_error(write):
    text, rng, kinds = (FORMAT_1 / "everything.bounds").read_text(), random.Random(0), set()
    for _ in range(150):
        characters = list(text.replace("format 1\n", ""))
        for _ in range(8):
            characters[rng.randrange(len(characters))] = rng.choice(" \n\t\\#:,(<~é\x1b")
        kinds |= {step.kind for step in bounds.read(write("a.bounds", "".join(characters))).steps}
    assert kinds == {"claim", "citation", "argument", "theorem", "error"}
