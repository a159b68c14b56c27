"""Remove each guard and premise of the kernel in turn, and list those that no test misses.

    python benchmarks/mutants.py [FILE ...]     # such as rules/limits.py

It works on a temporary copy, and needs `os.fork`. Exit status 1 if a mutant survives.
"""

import argparse
import ast
import copy
import importlib
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Questions whose answer "yes" lets the kernel conclude something.
QUESTIONS = {"has", "excludes", "holds", "_positive", "shows", "suggests", "is_integer"}
QUESTIONS |= {"is_defined", "outside"}
# The tests most likely to notice go first.
LIKELY = {
    "rules": ["premises", "rules"],
    **{name: ["laws"] for name in ("laws", "field")},
    **{name: ["certificate"] for name in ("certificate", "encoding")},
    "functions": ["tables"],
}
ORDER = ["enclosures", "premises", "rules", "laws", "certificate"]
CPU_SECONDS = 15  # the tests take a third of this
TRUE, PASS = ast.Constant(True), ast.Pass()


def _is_call(node: ast.AST, names: set[str]) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in names


def _removals(node: ast.AST, lists: bool) -> Iterator[tuple[ast.AST, ast.AST | None]]:
    """(what to remove, what to put in its place) at this node."""
    if _is_call(node, {"require"}):
        condition = node.args[0]
        both = isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And)
        yield from ((part, TRUE) for part in (condition.values if both else [condition]))
    elif _is_call(node, QUESTIONS):
        yield node, TRUE
    elif isinstance(node, ast.Raise) and "_Rough" in ast.unparse(node):
        yield node, PASS
    elif lists and isinstance(node, ast.List) and isinstance(node.ctx, ast.Load):
        yield from ((item, None) for item in node.elts)
    elif lists and isinstance(node, ast.Expr) and _is_call(node.value, {"append"}):
        yield node, PASS


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """(what was removed, the new source)."""
    tree = ast.parse(source)
    # The lists of a function that returns goals or propositions are lists of premises.
    listing = {
        node
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef) and function.returns
        if any(kind in ast.unparse(function.returns) for kind in ("[Goal]", "[Prop"))
        for statement in function.body
        for node in ast.walk(statement)
    }
    for node in ast.walk(tree):
        for old, new in _removals(node, node in listing):
            # The memo of a deep copy is a table of replacements.
            mutant = copy.deepcopy(tree, {id(old): new or ast.Starred(ast.Tuple([]))})
            yield f"{old.lineno}: {ast.unparse(old)}", ast.unparse(mutant)


def passes(folder: Path, first: list[str]) -> bool:
    """Run the kernel's quick tests in a child, which has the large libraries loaded already."""
    for names in (first, [name for name in ORDER if name not in first]):
        if names and not (child := os.fork()):
            os.chdir(folder)
            sys.path[:0] = [str(folder), str(folder / "benchmarks")]
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # a mutant that hangs is noticed
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            files = [f"tests/kernel/test_{name}.py" for name in names]
            options = ["-x", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"]
            os._exit(pytest.main([*options, *files]))
        if names and os.waitpid(child, 0)[1]:
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", help="files of the kernel; by default all")
    wanted = parser.parse_args().files
    os.environ |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}
    for library in ("flint", "mpmath", "numpy", "z3"):
        importlib.import_module(library)
    sys.dont_write_bytecode, tried, survivors = False, 0, 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("boundkit", "benchmarks", "docs", "tests/kernel"):
            shutil.copytree(ROOT / part, folder / part)
        shutil.copy(ROOT / "pyproject.toml", folder)
        if not passes(folder, []):
            sys.exit("the tests fail with nothing removed")
        kernel = folder / "boundkit" / "kernel"
        for path in [kernel / file for file in wanted] or sorted(kernel.rglob("*.py")):
            source, place = path.read_text(encoding="utf-8"), path.relative_to(kernel)
            for number, (removed, mutant) in enumerate(mutants(source)):
                path.write_text(mutant, encoding="utf-8")
                os.utime(path, (number, number))  # or stale bytecode could be taken for it
                tried += 1
                if passes(folder, LIKELY.get(place.parts[0].removesuffix(".py"), [])):
                    survivors += 1
                    print(f"survives: {place}:{removed}", flush=True)
            path.write_text(source, encoding="utf-8")
    print(f"{tried} mutants, {survivors} of which no test noticed")
    return bool(survivors)


if __name__ == "__main__":
    sys.exit(main())
