"""The commands and their options."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence

from boundkit import __version__

_EPILOG = """\
examples:
  boundkit prove "log(1+x) <= x for x > -1"
  boundkit best "log(x) <= C*sqrt(x) for x > 0" --find C
  boundkit check paper.tex --report paper.html

exit status:
  0  all holds, or fails as recorded
  1  something is refuted, undefined or vacuous
  2  bad input or usage
  3  nothing fails, but something is suspect, unknown or unread"""
CLAIM_SECONDS, SLOW_SECONDS = 10, 30  # the default time limits
_OPTION = re.compile(
    r"-h|--|--[a-z][a-z-]+|--(?:timeout|certificate|uses|slack|find|tolerance|digits)=.*", re.S
)


def read_arguments(argv: Sequence[str]) -> argparse.Namespace:
    words = list(argv)
    if words[:1] in (["prove"], ["best"], ["enclose"]):
        # A formula may start with a minus sign. After a space, it is not taken for an option.
        words = [f" {w}" if w.startswith("-") and not _OPTION.fullmatch(w) else w for w in words]
    options = _parser().parse_args(words)
    options.argv = list(argv)
    return options


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="boundkit",
        description="Check the inequalities and constants of a mathematical paper.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"boundkit {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, timeout: int, each: str = "") -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        sub = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        limit = f"the time limit{each} in seconds (default: {timeout})"
        sub.add_argument("--timeout", type=float, default=timeout, metavar="S", help=limit)
        sub.add_argument("--json", action="store_true", help="print the result as JSON")
        return sub

    add = command("prove", "prove or refute a claim", CLAIM_SECONDS).add_argument
    add("claim", metavar="CLAIM", help='such as "log(1+x) <= x for x > -1"')
    add("--proof", action="store_true", help="show the proof's steps")
    add("--certificate", metavar="FILE", help="save the certificate, for recheck")
    add("--uses", action="append", default=[], metavar="LEMMA", help="prove this first, and use it")
    add("--repair", action="store_true", help="if it fails, offer changes that can be proved")
    add("--slack", metavar="NUMBER", help="if it holds, tell how far this number in it could move")

    check = command("check", "check every step of a paper", CLAIM_SECONDS, " of each claim")
    add = check.add_argument
    add("paths", nargs="+", metavar="PATH", help="a .bounds, .py or .tex file, or a folder")
    add("--watch", action="store_true", help="check again whenever a file is saved")
    add("--root", metavar="FOLDER", help="let sources take in any file within this folder")
    add("--run-python", action="store_true", help="run the .py ledgers found in a folder")
    add(
        "--fail-on",
        choices=("refuted", "suspect", "open"),
        default="open",
        help="the mildest finding that gives a status other than 0 (default: open)",
    )
    add("--jobs", "-j", type=int, metavar="N", help="search N claims at once (default: the cores)")
    cache = check.add_mutually_exclusive_group().add_argument
    cache("--cache", metavar="FOLDER", help="keep certificates here, not in the user's cache")
    cache("--no-cache", action="store_true", help="search everything afresh, and keep nothing")
    add(
        "--verbose",
        "-v",
        action="store_true",
        help="list every link of a paper, not only the slips",
    )
    add("--proof", action="store_true", help="show each claim in full, and its proof")
    add("--repair", action="store_true", help="offer repairs for the claims that fail")
    add("--report", metavar="FILE", help="write a self-contained HTML page; implies --repair")
    add("--junit", metavar="FILE", help="write JUnit XML")
    add("--sarif", metavar="FILE", help="write SARIF, to mark the lines of a pull request")

    add = command("best", "find the sharp value of a constant", SLOW_SECONDS).add_argument
    add("claim", metavar="CLAIM", help='such as "log(x) <= C*sqrt(x) for x > 0", or "A <~ B"')
    add("--find", metavar="C", help="the constant's name (not needed with <~)")
    add("--tolerance", type=float, default=1e-6, metavar="T", help="relative (default: 1e-6)")

    summary = "give rigorous digits, or the range of an expression"
    add = command("enclose", summary, SLOW_SECONDS).add_argument
    add("expression", metavar="EXPRESSION", help='such as "zeta(3)", or "x*exp(-x) for x >= 0"')
    add("--digits", type=int, metavar="N", help="significant digits (default: 15; of a range, 7)")

    summary = "replay a certificate with the kernel alone"
    add = command("recheck", summary, SLOW_SECONDS).add_argument
    add("file", metavar="CERTIFICATE.json", help="from prove --certificate, or prove --json")
    return parser
