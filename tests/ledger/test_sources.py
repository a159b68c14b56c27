import os
import sys
from pathlib import Path

import pytest

from boundkit import InputError, check
from boundkit.ledger.sources import load
from boundkit.paper.trees import root_of

PYTHON = "import boundkit\npaper = boundkit.Ledger()\npaper.claim('a', '1 < 2')\n"


links = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")


def places(*sources, **options):
    steps = (step for ledger in load(sources, **options) for step in ledger.steps)
    return [(Path(step.file).as_posix(), step.line, step.kind) for step in steps]


def test_a_folder_gives_its_ledgers_once_and_runs_no_other_python(write):
    write("my paper/b.bounds", "b: 1 < 2")
    write("my paper/deep/a.py", PYTHON)
    for other in ("setup.py", "_draft.py", ".hidden/a.py", "env/a.py"):
        write(f"my paper/{other}", ("" if other == "setup.py" else PYTHON) + "open('ran', 'w')")
    write("my paper/env/pyvenv.cfg", "")
    assert places("my paper", "my paper/b.bounds", "./my paper", run_python=True) == [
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


def test_a_step_that_a_neighbour_writes_is_placed_in_that_file(write):
    write("p/more_steps.py", "def add(ledger):\n    ledger.claim('two', '1 < 2')")
    main = "import boundkit, more_steps\nledger = boundkit.Ledger()\nmore_steps.add(ledger)"
    assert places(write("p/a.py", main)) == [("p/more_steps.py", 2, "claim")]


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
        ("a.pdf", "%PDF", ".bounds or .py file"),
        ("a.zip", "PK\0", "archive"),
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


def test_python_in_a_folder_runs_only_on_request_and_leaves_the_run_open(write):
    write("p/a.bounds", "a: 1 < 2")
    write("p/anc/plot.py", PYTHON + "open('ran', 'w').close()")
    report = check("p")
    assert not Path("ran").exists()
    assert (report.status, report.exit_status("refuted")) == (3, 3)
    assert "--run-python" in report["plot.py"].detail
    assert check("p", run_python=True).status == 0
    assert Path("ran").exists()


def test_python_that_is_named_runs_though_its_folder_comes_first(write):
    assert places("p", write("p/a.py", PYTHON)) == [("p/a.py", 3, "claim")]


@links
@pytest.mark.parametrize("sources", [["p"], ["p/a.bounds", "p/z.bounds"]])
def test_a_link_out_of_the_root_is_listed_and_not_read(write, sources):
    write("private/notes.txt", "secret: 31337 < 31338")
    write("p/a.bounds", "a: 1 < 2")
    Path("p/z.bounds").symlink_to("../private/notes.txt")
    report = check(*sources)
    assert (report.status, report["z.bounds"].verdict) == (3, "not checked")
    assert "31337" not in str(report) + str(report.to_dict())
    assert check(*sources, root=".")["secret"].verdict == "proved"


@links
def test_a_linked_folder_is_searched_once_and_only_within_the_root(write):
    write("shared/b.bounds", "b: 1 < 2")
    write("p/z/a.bounds", "a: 1 < 2")
    for link, target in [("p/out", "../shared"), ("p/again", "z"), ("shared/loop", "../p")]:
        Path(link).symlink_to(target)
    assert places("p") == [("p/out", 0, "unchecked"), ("p/z/a.bounds", 1, "claim")]
    assert check("p").exit_status("refuted") == 3
    assert places("p", root=".") == [("p/out/b.bounds", 1, "claim"), ("p/z/a.bounds", 1, "claim")]


@links
def test_a_pipe_and_an_empty_chapter_in_a_folder_are_no_ledgers(write):
    write("p/a.bounds", "a: 1 < 2")
    write("p/conclusion.tex", "")
    os.mkfifo("p/pipe.tex")
    assert places("p") == [("p/a.bounds", 1, "claim")]


def test_the_root_is_the_folder_named_or_the_work_tree_or_the_files_folder(write, monkeypatch):
    source, here = write("home/repo/paper/a.tex", ""), Path.cwd().resolve()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(here / "home"))
    write("home/.git/HEAD", "")
    assert root_of(source, None) == here / "home/repo/paper"
    write("home/repo/.git", "gitdir: elsewhere")
    assert root_of(source, None) == here / "home/repo"
    assert root_of(source.parent, None) == here / "home/repo/paper"
    assert root_of(source, Path("home")) == here / "home"


@pytest.mark.parametrize(("root", "cause"), [("q", "must hold"), ("gone", "must be a folder")])
def test_a_root_that_cannot_serve_is_refused(write, root, cause):
    write("q/a.txt", "")
    with pytest.raises(InputError, match=cause):
        load([write("p/a.bounds", "a: 1 < 2")], root=root)


@links
def test_naming_a_link_to_a_python_file_does_not_run_it(write):
    write("p/a.py", PYTHON + "open('ran', 'w').close()")
    Path("p/main.tex").symlink_to("a.py")
    assert places("p", "p/main.tex") == [("p/a.py", 0, "unchecked")]
    assert not Path("ran").exists()
