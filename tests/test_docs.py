"""The examples of README.md and docs/ are run, and their output is compared with what is shown.

Each page runs top to bottom in a fresh folder that holds a copy of proofs/. A `pycon` block is a
doctest. In a `console` block, `$ boundkit ...` is run, `$ echo $?` gives its exit status, and
`$ cat FILE` of a new file creates it with the text shown; other commands are left alone. Times may
differ, and `...` stands for any text.
"""

import contextlib
import doctest
import io
import re
import shlex
import shutil
import sys
import textwrap
from pathlib import Path

import pytest

import boundkit
from boundkit.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^( *)```(pycon|console)\n(.*?)^\1```", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
TIME = re.compile(r'\d+(\.\d+)? m?s\b|(?<="seconds": )[\d.e-]+')
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


class Checker(doctest.OutputChecker):
    def check_output(self, want, got, optionflags):
        return super().check_output(want, got, optionflags) or super().check_output(
            TIME.sub("TIME", want), TIME.sub("TIME", got), optionflags
        )


def run_console(block):
    """A description of each command whose output is not as shown."""
    status = None
    for command, shown in COMMAND.findall(block):
        program, *arguments = shlex.split(command.replace("\\\n", ""), comments=True)
        output = io.StringIO()
        if Path(program).name == "boundkit":
            with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
                try:
                    status = main(arguments)
                except SystemExit as stop:
                    status = stop.code
            # A command shown with no output must at least be accepted.
            if not shown.strip() and status != 2:
                continue
        elif (program, arguments) == ("echo", ["$?"]):
            print(status, file=output)
        elif program == "cat":
            if not Path(arguments[0]).exists():
                Path(arguments[0]).write_text(shown, "utf-8")
            output.write(Path(arguments[0]).read_text("utf-8"))
        else:
            continue
        if not Checker().check_output(shown, output.getvalue(), FLAGS):
            yield f"$ {command}\nshown:\n{shown}\nreal:\n{output.getvalue()}"


def run_page(text, name):
    faults, names = [], {}
    for match in BLOCK.finditer(text):
        block, line = textwrap.dedent(match[3]), text.count("\n", 0, match.start(3))
        if match[2] == "console":
            faults += run_console(block)
        else:
            test = doctest.DocTestParser().get_doctest(block, names, name, name, line)
            runner = doctest.DocTestRunner(Checker(), verbose=False, optionflags=FLAGS)
            runner.run(test, out=faults.append, clear_globs=False)
            names = test.globs
    return faults


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_give_the_output_shown(page, tmp_path, monkeypatch, session_cache):
    if page.name in ("README.md", "audit.md"):  # both run the audit
        monkeypatch.setenv("BOUNDKIT_CACHE_DIR", str(session_cache / "audit"))
    shutil.copytree(ROOT / "proofs", tmp_path / "proofs")
    monkeypatch.chdir(tmp_path)
    for script in (ROOT / "proofs").glob("*.py"):  # other tests import these from their own folder
        monkeypatch.delitem(sys.modules, script.stem, raising=False)
    faults = run_page(page.read_text("utf-8"), page.name)
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.mark.parametrize(
    "block",
    [
        "```pycon\n>>> 1 + 1\n3\n```",
        '```console\n$ boundkit prove "1 > 2"\nproved: 1 > 2\n...\n```',
        '```console\n$ boundkit prove "1 > 2"\n$ echo $?\n0\n```',
        "```console\n$ boundkit prove --no-such-option\n```",
    ],
)
def test_a_wrong_example_is_noticed(block):
    assert len(run_page(block, "page")) == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_files_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_is_in_the_api_page():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert [
        name for name in boundkit.__all__ if not re.search(rf"`(boundkit\.)?{name}\b", page)
    ] == []
