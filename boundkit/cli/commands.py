"""What each command does. Each returns its exit status."""

from __future__ import annotations

import contextlib
import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from boundkit import files
from boundkit.api import proving, rechecking
from boundkit.api.result import EXIT_STATUS
from boundkit.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

    from boundkit.ledger.findings import Finding, Report
    from boundkit.ledger.model import Ledger


def prove(options: Namespace) -> int:
    result = proving.prove(options.claim, timeout=options.timeout, uses=options.uses)
    data, lines = result.to_dict(), str(result).splitlines()
    if options.proof and result.proof:
        lines += ["proof:", *(f"  {line}" for line in result.proof.splitlines())]
    if options.repair and result.witness is not None:
        repairs = result.repairs(timeout=options.timeout)
        data["repairs"] = [repair.to_dict() for repair in repairs]
        lines += [f"repair: {r.change}\n  {r.claim}" for r in repairs] or ["no repair was found"]
    if options.slack and result.verdict == "proved":
        slack = result.slack(options.slack.strip(), timeout=options.timeout)
        data["slack"] = slack.to_dict()
        lines.append(str(slack))
    _answer(options, data, "\n".join(lines))
    if options.certificate and result.certificate is None:
        print(f"{options.certificate} was not written: there is no certificate", file=sys.stderr)
    elif options.certificate:
        files.write_text(Path(options.certificate), json.dumps(result.certificate) + "\n")
    return EXIT_STATUS[result.verdict]


def recheck(options: Namespace) -> int:
    text = files.read_text(Path(options.file))
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"this is not JSON: {error.msg}" if text.strip() else "the file is empty"
        raise InputError(cause, file=options.file, line=error.lineno) from None
    except (RecursionError, ValueError):
        cause = "no certificate has such deep nesting or such long numbers"
        raise InputError(cause, file=options.file) from None
    if isinstance(data, dict) and "certificate" in data:  # the output of prove --json
        data = data["certificate"]
    outcome = rechecking.recheck(data, timeout=options.timeout)
    _answer(options, outcome.to_dict(), str(outcome))
    return {"valid": 0, "invalid": 1, "out of time": 3}[outcome.status]


def best(options: Namespace) -> int:
    from boundkit import sharp

    found = sharp.best(
        options.claim, options.find, timeout=options.timeout, tolerance=options.tolerance
    )
    _answer(options, found.to_dict(), str(found))
    return {"found": 0, "none": 1}.get(found.status, 3)


def enclose(options: Namespace) -> int:
    from boundkit import sharp

    found = sharp.enclose(options.expression, digits=options.digits, timeout=options.timeout)
    _answer(options, found.to_dict(), str(found))
    return {"found": 0, "undefined": 1, "vacuous": 1}.get(found.status, 3)


def check(options: Namespace) -> int:
    from boundkit.ledger.reports import terminal, wording

    out, err = _console(sys.stdout), _console(sys.stderr)
    width = out.width if out.is_terminal else terminal.WIDTH
    listing = terminal.Listing(width, proofs=options.proof)

    def show(ledger: Ledger, finding: Finding) -> None:
        if not options.json:
            _print(out, listing.lines(ledger, str(ledger.title), finding))

    report = _checked(options, out, show)
    *others, errors = wording.GROUPS
    if not options.json:
        _print(out, [*terminal.overview(report, width), *terminal.details(report, others, width)])
    _print(err, terminal.details(report, [errors], width))
    if options.json:
        print(json.dumps(report.to_dict()))
    else:
        _print(out, terminal.summary(report))
    if options.junit:
        from boundkit.ledger.reports.junit import junit

        files.write_text(Path(options.junit), junit(report))
    if options.report:
        from boundkit.ledger.reports.page import page

        command = shlex.join(["boundkit", *options.argv])
        files.write_text(Path(options.report), page(report, command))
    return report.status


def _checked(options: Namespace, out: Console, show: Callable[[Ledger, Finding], None]) -> Report:
    """Run the check, with a count of the steps done at the foot of a terminal."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    from boundkit.ledger import checking, sources

    for output in filter(None, (options.report, options.junit)):
        if Path(output).suffix.lower() in (".bounds", ".py", ".tex"):
            raise InputError("a report must not take a ledger's name", file=output)
    repair = options.repair or bool(options.report)
    settings = checking.checked_options(options.timeout, options.cache, repair)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=out, transient=True)
    # What a Python ledger prints must not get into the JSON.
    with checking.threads(options.jobs) as pool, contextlib.redirect_stdout(sys.stderr):
        ledgers = sources.load(options.paths)
        task = bar.add_task("", total=sum(len(ledger.steps) for ledger in ledgers))

        def progress(ledger: Ledger, finding: Finding) -> None:
            show(ledger, finding)
            bar.advance(task)

        with bar if out.is_interactive and not options.json else contextlib.nullcontext():
            return checking.run(ledgers, settings, pool, progress)


def _console(stream: Any) -> Console:
    from rich.console import Console

    return Console(file=stream, soft_wrap=True, highlight=False, markup=False, emoji=False)


def _print(console: Console, lines: Iterable[Text]) -> None:
    for line in lines:
        console.print(line)


def _answer(options: Namespace, data: dict[str, Any], text: str) -> None:
    """Print JSON, or text in which a leading verdict is coloured."""
    if options.json or not sys.stdout.isatty():
        print(json.dumps(data) if options.json else text)
        return
    from boundkit.ledger.reports.terminal import styled

    verdict, colon, rest = text.partition(":")
    _console(sys.stdout).print(styled(verdict), colon + rest, sep="")


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    command.__name__: command for command in (prove, check, best, enclose, recheck)
}
