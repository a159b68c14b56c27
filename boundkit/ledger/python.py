"""Ledgers written in Python: run the file, and take the ledgers that it leaves in its globals."""

from __future__ import annotations

import contextlib
import os
import sys
import traceback
import types
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from boundkit.files import read_text
from boundkit.ledger.authoring import Ledger
from boundkit.ledger.steps import LedgerStep


def read(path: Path) -> list[Ledger]:
    """If the file raises, the steps written before that are kept, and an error follows them."""
    source, file = read_text(path), str(path)
    module = types.ModuleType(f"boundkit_ledger_{path.stem}")
    module.__file__ = str(path.resolve())
    failure = None
    try:
        with _as_script(module, path):
            exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        line, cause = _explain(error, file)
        failure = LedgerStep(name=f"line {line}", kind="error", file=file, line=line, text=cause)
    ledgers = list(dict.fromkeys(v for v in vars(module).values() if isinstance(v, Ledger)))
    if failure:
        ledgers = ledgers or [Ledger()]
        ledgers[-1].steps.append(failure)
    for ledger in ledgers:
        ledger.sources.append(path)
        _place_neighbours(ledger, path)
    return ledgers


def _place_neighbours(ledger: Ledger, path: Path) -> None:
    """Name a neighbour that wrote steps as `path` is named, and not by its absolute path."""
    folder = path.resolve().parent
    for file in dict.fromkeys(step.file for step in ledger.steps):
        if file != str(path) and Path(file).parent == folder:
            beside = path.parent / Path(file).name
            ledger.sources.append(beside)
            ledger.steps = [
                replace(step, file=str(beside)) if step.file == file else step
                for step in ledger.steps
            ]


def _explain(error: BaseException, file: str) -> tuple[int, str]:
    """The last line of `file` that an exception passed through (0 if none), and its cause."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno or 0, f"SyntaxError: {error.msg}"
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    return lines[-1] if lines else 0, f"{type(error).__name__}: {error}"


@contextlib.contextmanager
def _as_script(module: types.ModuleType, path: Path) -> Iterator[None]:
    """Let the file import its neighbours and define dataclasses, as a script can."""
    folder = str(path.resolve().parent)
    sys.path.append(folder)
    loaded = set(sys.modules)
    sys.modules[module.__name__] = module
    try:
        yield
    finally:
        # Its neighbours are forgotten with it: another ledger may have others of the same names.
        for name in set(sys.modules) - loaded:
            if os.path.dirname(getattr(sys.modules[name], "__file__", None) or "") == folder:
                del sys.modules[name]
        with contextlib.suppress(ValueError):
            sys.path.remove(folder)


def described_error(error: Exception, file: str) -> str:
    """An exception of the user's code, with the line of `file` that it came from."""
    line, cause = _explain(error, file)
    return f"{cause} (at line {line})" if line else cause
