"""What each command does. Each returns its exit status."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from boundkit import files
from boundkit.api import proving, rechecking
from boundkit.api.result import EXIT_STATUS
from boundkit.cli import outputs
from boundkit.errors import InputError


def prove(options: Namespace) -> int:
    outputs.refuse_harmful(options)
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
    from boundkit.cli.session import Session
    from boundkit.cli.watch import watch

    session = Session(options)
    return watch(session) if options.watch else session.run(session.load())


def _answer(options: Namespace, data: dict[str, Any], text: str) -> None:
    """Print JSON, or text in which a leading verdict is coloured."""
    if options.json or not sys.stdout.isatty():
        print(json.dumps(data) if options.json else text)
        return
    from boundkit.cli.console import PlainConsole
    from boundkit.ledger.reports.terminal import styled

    verdict, colon, rest = text.partition(":")
    PlainConsole(sys.stdout).print(styled(verdict), colon + rest, sep="")


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    command.__name__: command for command in (prove, check, best, enclose, recheck)
}
