"""A run of the command `check`: what it reads, prints and writes."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import shlex
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from boundkit import files
from boundkit.cli import outputs
from boundkit.cli.console import PlainConsole
from boundkit.ledger import checking, sources
from boundkit.ledger.authoring import Ledger
from boundkit.ledger.findings import Finding, Findings
from boundkit.ledger.reports import terminal, wording
from boundkit.ledger.scheduling import Memory


class Session:
    """The runs of one command, which share its options and what they have found."""

    def __init__(self, options: Namespace) -> None:
        outputs.refuse_harmful(options)
        self.options = options
        self.root = None if options.root is None else Path(options.root)
        cache = not options.no_cache and (options.cache or True)
        repair = options.repair or bool(options.report)
        self.settings = checking.checked_options(options.timeout, cache, repair)
        self.memory: Memory = {}
        self.out, self.err = PlainConsole(sys.stdout), PlainConsole(sys.stderr)

    def paths(self) -> list[str]:
        return [path for pattern in self.options.paths for path in _expanded(pattern)]

    def load(self) -> list[Ledger]:
        # What a Python ledger prints must not get into the JSON.
        with contextlib.redirect_stdout(sys.stderr):
            return sources.load(self.paths(), root=self.root, run_python=self.options.run_python)

    def run(self, ledgers: Sequence[Ledger], waiting: Callable[[], None] = lambda: None) -> int:
        """Check, print and write the reports. `waiting` is as for `checking.run`."""
        options = self.options
        outputs.refuse_harmful(options, (path for ledger in ledgers for path in ledger.sources))
        width = self.out.width if self.out.is_terminal else terminal.WIDTH
        listing = terminal.Listing(width, proofs=options.proof)
        steps = sum(len(ledger.steps) for ledger in ledgers)
        with (
            checking.threads(options.jobs) as pool,
            contextlib.redirect_stdout(sys.stderr),
            self._progress(steps) as advance,
        ):

            def show(ledger: Ledger, finding: Finding) -> None:
                if not options.json:
                    self.out.lines(listing.lines(ledger, str(ledger.title), finding))
                advance()

            report = checking.run(ledgers, self.settings, pool, show, self.memory, waiting)
        self._print(report, width)
        self._write(report)
        return report.exit_status(options.fail_on)

    @contextlib.contextmanager
    def _progress(self, steps: int) -> Iterator[Callable[[], None]]:
        """A count of the steps done, at the foot of a terminal and nowhere else."""
        console = self.out if self.out.is_interactive and not self.options.json else self.err
        if not (console.is_interactive and console.file.isatty()):
            yield lambda: None
            return
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

        columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("", total=steps)
            yield lambda: bar.advance(task)

    def _print(self, report: Findings, width: int) -> None:
        *others, errors = wording.GROUPS
        if not self.options.json:
            verbose, proofs = self.options.verbose, self.options.proof
            self.out.lines(terminal.links(report, width, verbose=verbose, proofs=proofs))
            self.out.lines(terminal.overview(report, width))
            self.out.lines(terminal.details(report, others, width))
        self.err.lines(terminal.details(report, [errors], width))
        if self.options.json:
            print(json.dumps(report.to_dict()), flush=True)
        else:
            self.out.lines(terminal.summary(report))

    def _write(self, report: Findings) -> None:
        options = self.options
        if options.junit:
            from boundkit.ledger.reports.junit import junit

            files.write_text(Path(options.junit), junit(report))
        if options.sarif:
            from boundkit.ledger.reports.sarif import sarif

            files.write_text(Path(options.sarif), sarif(report, options.fail_on))
        if options.report:
            from boundkit.ledger.reports.page import page

            quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
            command = quoted(["boundkit", *options.argv])
            files.write_text(Path(options.report), page(report, command))


def _expanded(pattern: str) -> list[str]:
    """The files that `*.tex` means, since the shells of Windows leave that to the program."""
    if os.path.lexists(pattern):
        return [pattern]
    return sorted(glob.glob(pattern)) or [pattern]
