import ast
import inspect
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import boundkit

ROOT = Path(boundkit.__file__).parent


def output_of(program):
    return subprocess.check_output([sys.executable, "-c", program], text=True).strip()


@pytest.mark.parametrize("name", boundkit.__all__)
def test_each_public_name_has_a_running_example(name):
    value = getattr(boundkit, name)
    assert value.__all__ if inspect.ismodule(value) else ">>>" in value.__doc__


def test_a_misspelt_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="proove"):
        _ = boundkit.proove


def test_subpackages_are_reachable_after_a_bare_import():
    program = "import boundkit as b; print(b.sparsity.sparsify.__name__, b.testing.__name__)"
    assert output_of(program) == "sparsify boundkit.testing"


def test_proving_text_imports_nothing_heavy_into_the_caller():
    program = (
        "import sys, boundkit.cli; boundkit.cli.main(['prove', '1 < 2']); "
        "print({'sympy', 'numpy', 'z3', 'flint', 'rich'} & set(sys.modules))"
    )
    assert output_of(program).endswith("\nset()")


LAYERS = [
    "errors",
    "files",
    "follow_ups",
    "kernel",
    "objects",
    "notation",
    "numeric",
    "refute",
    "prover",
    "explain",
    "worker",
    "api",
    "sharp",
    "paper",
    "ledger",
    "arrays",
    "testing",
    "sparsity",
    "cli",
]


def modules_imported_by(path):
    """At the top or inside a function, but not for a type checker alone."""
    todo = [ast.parse(path.read_text("utf-8"))]
    while todo:
        node = todo.pop()
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            todo += ast.iter_child_nodes(node)


def test_every_part_has_its_layer():
    parts = {path.relative_to(ROOT).parts[0].removesuffix(".py") for path in ROOT.rglob("*.py")}
    assert parts - {"__init__", "__main__"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    below = LAYERS[: LAYERS.index(layer) + 1]
    allowed = {f"boundkit.{part}" for part in [*below, "__version__"]}
    if "ledger" in below[:-1]:  # the front module's calls come from the layers up to there
        allowed.add("boundkit")
    wrong = [
        (path.name, module)
        for path in [*ROOT.glob(f"{layer}.py"), *ROOT.glob(f"{layer}/**/*.py")]
        for module in modules_imported_by(path)
        if module.split(".")[0] == "boundkit" and ".".join(module.split(".")[:2]) not in allowed
    ]
    assert wrong == []


def test_a_class_name_has_one_meaning():
    homes = defaultdict(list)
    for path in ROOT.rglob("*.py"):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(str(path.relative_to(ROOT)))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
