"""The command line. Nothing heavy is imported until the arguments have been read."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence

from boundkit.cli.arguments import read_arguments
from boundkit.errors import InputError

BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # it was closed, by someone who wants only the status
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = read_arguments(sys.argv[1:] if argv is None else argv)
    try:
        from boundkit import worker

        worker.warm_up()  # it starts while the rest is imported
        from boundkit.cli.commands import COMMANDS

        status = COMMANDS[options.command](options)
        sys.stdout.flush()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return INTERRUPTED
    except OSError as error:  # of the output: a closed pipe, or a full disk
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        if isinstance(error, BrokenPipeError):
            return BROKEN_PIPE
        print(f"error: {error}", file=sys.stderr)
        return BAD_INPUT
    return status
