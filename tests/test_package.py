import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import boundkit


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
    "arrays",
    "testing",
    "sparsity",
    "paper",
    "ledger",
    "cli",
]
# The methods of a Result that ask a further question hand it on, importing only when called.
UPWARD = {("api", "sharp")}


def parts_imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("boundkit"):
            inner = node.module.split(".")[1:2]
            yield from inner or [alias.name for alias in node.names]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    root = Path(boundkit.__file__).parent
    paths = [*root.glob(f"{layer}.py"), *root.glob(f"{layer}/**/*.py")]
    later = set(LAYERS[LAYERS.index(layer) + 1 :])
    used = {(layer, part) for path in paths for part in parts_imported_by(path) if part in later}
    assert paths and used <= UPWARD
