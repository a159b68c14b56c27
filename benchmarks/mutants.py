"""Remove each guard and premise of the trusted code in turn, and list those that no test misses.

    python benchmarks/mutants.py [FILE ...]     # such as rules/limits.py, or objects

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
QUESTIONS |= {"is_defined", "outside", "show", "is_positive", "_is_positive", "_is_axiom"}
QUESTIONS |= {"is_natural", "_in_domain"}
BOUNDS = {"error", "mean", "weights[0]"}  # what is added to these keeps a Taylor model true
# The tests most likely to notice go first.
POLYNOMIAL = ("quotients", "consequences", "products", "roots", "bernstein", "taylor_models")
LIKELY = {
    **{name: ["polynomial_rules"] for name in (*POLYNOMIAL, "model_arithmetic")},
    "rules": ["premises", "rules"],
    **{name: ["laws"] for name in ("laws", "field")},
    **{name: ["certificate"] for name in ("certificate", "encoding")},
    "functions": ["tables"],
}
ORDER = ["enclosures", "premises", "rules", "laws", "certificate", "polynomial_rules"]
# The layer of objects: its files, each with the tests that should notice.
OBJECTS = {
    "laws": ["forged_laws"],
    **{
        name: ["normal_forms", "forged_proofs", "forged_laws"]
        for name in ("normal", "domains", "binding")
    },
    **{
        name: ["forged_proofs", "forged_laws"]
        for name in ("rules", "certificate", "premises", "naming", "lemmas")
    },
    "fitting": ["forged_proofs"],
    "finite": ["forged_models", "models_refuse"],
    "calculus": ["forged_calculus"],
}
# Its checks that are calls by themselves, and the question whose "yes" opens a law.
CHECKS = {"shaped", "of_kind", "not_random", "need", "require_sizes", "require_fitting"}
CHECKS |= {"_on_whole_space", "_finite_product", "_same_at_each_outcome", "_require_fixed_sizes"}
CHECKS |= {"_require_fitting", "_tie", "fitted", "whole_number", "everywhere", "_require_of_all"}
CHECKS |= {"_require_earlier", "check_recurrences", "corners", "size", "grid", "number"}
CHECKS |= {"need_or_defer", "require_untied", "keep_inside", "pull", "tends", "_bounded_by"}
CHECKS |= {"_limit_is"}
DEBTS = ("self.needs", "self.goals", "props")  # what is put in these is left to be proved
QUESTIONS |= {
    "_is_root_of_power",
    "is_finite",
    "is_determined",
    "states_every_size",
    "_may_be_taken",
}
LISTS = ("[Goal]", "[Prop", "list[Node]")
CPU_SECONDS = 15  # the tests take a third of this
TRUE, PASS = ast.Constant(True), ast.Pass()


def _is_call(node: ast.AST, names: set[str]) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in names


def _is_check(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and _is_call(node.value, CHECKS)


def _is_rough(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) and "_Rough" in ast.unparse(node)


def _widens(node: ast.AST) -> bool:
    return isinstance(node, ast.AugAssign) and ast.unparse(node.target) in BOUNDS


def _incurs(node: ast.AST) -> bool:
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript):
        return ast.unparse(node.targets[0].value) in DEBTS
    if isinstance(node, ast.Expr) and _is_call(node.value, {"append"}):
        return ast.unparse(node.value.func.value) in DEBTS
    return isinstance(node, ast.AugAssign) and ast.unparse(node.target) in DEBTS


def _removals(node: ast.AST, lists: bool) -> Iterator[tuple[ast.AST, ast.AST | None]]:
    """(what to remove, what to put in its place) at this node."""
    if _is_call(node, {"require"}):
        condition = node.args[0]
        both = isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And)
        yield from ((part, TRUE) for part in (condition.values if both else [condition]))
    elif _is_call(node, QUESTIONS):
        yield node, TRUE
    elif _is_check(node) or _is_rough(node) or _widens(node) or _incurs(node):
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
        if any(kind in ast.unparse(function.returns) for kind in LISTS)
        for statement in function.body
        for node in ast.walk(statement)
    }
    for node in ast.walk(tree):
        for old, new in _removals(node, node in listing):
            # The memo of a deep copy is a table of replacements.
            mutant = copy.deepcopy(tree, {id(old): new or ast.Starred(ast.Tuple([]))})
            yield f"{old.lineno}: {ast.unparse(old)}", ast.unparse(mutant)


def _batches(place: Path) -> list[list[str]]:
    """The test files for a trusted file, those most likely to notice first."""
    part = place.parts[1].removesuffix(".py")
    if place.parts[0] == "objects":
        return [[f"objects/test_{name}"] for name in OBJECTS[part]]
    first = LIKELY.get(place.stem) or LIKELY.get(part, [])
    return [
        [f"kernel/test_{n}" for n in names]
        for names in (first, [n for n in ORDER if n not in first])
    ]


def _files(package: Path, wanted: list[str]) -> list[Path]:
    found = []
    for name in wanted or ["."]:
        path = package / name if name.startswith("objects") else package / "kernel" / name
        found += sorted(path.rglob("*.py")) if path.is_dir() else [path]
    places = [path.relative_to(package) for path in found]
    return [
        p for p in places if p.parts[0] == "kernel" or p.parts[1].removesuffix(".py") in OBJECTS
    ]


def passes(folder: Path, batches: list[list[str]]) -> bool:
    """Run quick tests in a child, which has the large libraries loaded already."""
    for names in batches:
        if names and not (child := os.fork()):
            os.chdir(folder)
            sys.path[:0] = [str(folder), str(folder / "benchmarks")]
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # a mutant that hangs is noticed
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            files = [f"tests/{name}.py" for name in names]
            options = ["-x", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"]
            os._exit(pytest.main([*options, *files]))
        if names and os.waitpid(child, 0)[1]:
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", help="of the kernel, by default all; or of objects/")
    parser.add_argument("--again", type=Path, help="try only the survivors in this earlier output")
    options = parser.parse_args()
    earlier = options.again and options.again.read_text(encoding="utf-8").splitlines()
    os.environ |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}
    for library in ("flint", "mpmath", "numpy", "z3"):
        importlib.import_module(library)
    sys.dont_write_bytecode, tried, survivors = False, 0, 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("boundkit", "benchmarks", "docs", "tests/kernel", "tests/objects"):
            shutil.copytree(ROOT / part, folder / part)
        shutil.copy(ROOT / "pyproject.toml", folder)
        package = folder / "boundkit"
        places = _files(package, options.files)
        tests = {name: None for place in places for batch in _batches(place) for name in batch}
        if not passes(folder, [[name] for name in tests]):
            sys.exit("the tests fail with nothing removed")
        for place in places:
            path = package / place
            source = path.read_text(encoding="utf-8")
            for number, (removed, mutant) in enumerate(mutants(source)):
                line = f"survives: {place}:{removed}"
                if options.again and line not in earlier:
                    continue
                path.write_text(mutant, encoding="utf-8")
                os.utime(path, (number, number))  # or stale bytecode could be taken for it
                tried += 1
                if passes(folder, _batches(place)):
                    survivors += 1
                    print(line, flush=True)
            path.write_text(source, encoding="utf-8")
    print(f"{tried} mutants, {survivors} of which no test noticed")
    return bool(survivors)


if __name__ == "__main__":
    sys.exit(main())
