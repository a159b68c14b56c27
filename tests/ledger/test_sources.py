import sys
from pathlib import Path

import pytest

from boundkit.ledger.sources import load

PYTHON = "import boundkit\npaper = boundkit.Ledger()\npaper.claim('a', '1 < 2')\n"


def places(*sources):
    return [(Path(s.file).as_posix(), s.line, s.kind) for each in load(sources) for s in each.steps]


def test_a_folder_gives_its_ledgers_once_and_runs_no_other_python(write):
    write("my paper/b.bounds", "b: 1 < 2")
    write("my paper/deep/a.py", PYTHON)
    for other in ("setup.py", "_draft.py", ".hidden/a.py", "env/a.py"):
        write(f"my paper/{other}", ("" if other == "setup.py" else PYTHON) + "open('ran', 'w')")
    write("my paper/env/pyvenv.cfg", "")
    assert places("my paper", "my paper/b.bounds", "./my paper") == [
        ("my paper/b.bounds", 1, "claim"),
        ("my paper/deep/a.py", 3, "claim"),
    ]
    assert not Path("ran").exists()


def test_files_that_a_tex_source_takes_in_are_not_read_again(write):
    write("p/main.tex", "\\begin{document}\n\\input{a}\n\\end{document}\n")
    write("p/a.tex", "\\[ x^2 \\ge x \\]\n")
    write("p/main.bounds", "assume x > 1\n")
    write("p/macros.tex", "\\newcommand{\\R}{\\mathbb{R}}\n")
    assert places("p") == [("p/a.tex", 1, "claim")]


@pytest.mark.parametrize(
    ("ending", "cause"), [("1/0", "ZeroDivisionError"), ("raise SystemExit(0)", "SystemExit")]
)
def test_a_python_ledger_that_raises_keeps_its_earlier_steps(write, ending, cause):
    (ledger,) = load([write("a.py", PYTHON + ending)])
    assert [(step.line, step.kind) for step in ledger.steps] == [(3, "claim"), (4, "error")]
    assert cause in ledger.steps[1].text


def test_a_python_ledger_imports_its_neighbours_and_is_not_main(write):
    write("p/neighbouring_constants.py", "FIVE = 5")
    ending = "from neighbouring_constants import FIVE\nassert __name__ != '__main__'"
    before = list(sys.path)
    assert places(write("p/a.py", PYTHON + ending)) == [("p/a.py", 3, "claim")]
    assert sys.path == before
    write("q/neighbouring_constants.py", "FIVE = 6")
    assert places(write("q/a.py", f"{PYTHON}{ending} and FIVE == 6")) == [("q/a.py", 3, "claim")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.bounds", None, "no such file"),
        ("a.bounds", " \n", "empty"),
        ("a.bounds", "# only this\nassume x > 0", "no steps"),
        ("a.py", "x = 1", "boundkit.Ledger"),
        ("a.py", "x = (", "SyntaxError"),
        ("a.pdf", "%PDF", "a .bounds, .py or .tex file"),
        ("folder/a.txt", "", "no ledger"),
    ],
)
def test_a_source_with_no_ledger_is_an_error_that_names_it(write, name, content, cause):
    if content is not None:
        write(name, content)
    source = Path(name).parts[0]
    (ledger,) = load([source])
    (step,) = ledger.steps
    assert (step.kind, step.file) == ("error", source)
    assert cause in step.text
