"""What is trusted is the kernel, and no more."""

import ast
import subprocess
import sys
from pathlib import Path

import boundkit

PACKAGE = Path(boundkit.__file__).parent


def nodes(folder, word):
    for path in sorted(folder.rglob("*.py")):
        text = path.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(text)) if word in text else ():
            yield path, node


def test_the_kernel_imports_only_itself_arb_z3_and_the_standard_library():
    modules = set()
    for _, node in nodes(PACKAGE / "kernel", "import"):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules.add("." * node.level + (node.module or ""))
    outer = {name.split(".")[0] for name in modules if not name.startswith("boundkit.kernel")}
    assert outer - sys.stdlib_module_names == {"flint", "z3"}
    assert "importlib" not in outer


def test_replay_loads_no_search_and_no_untrusted_library():
    program = (
        "import json, sys; from boundkit.kernel.certificate import replay; "
        "replay(json.load(open(sys.argv[1]))); print(*sys.modules)"
    )
    certificate = Path(__file__).parent / "certificates" / "compound.json"
    loaded = subprocess.check_output(
        [sys.executable, "-c", program, certificate], text=True
    ).split()
    assert "boundkit.kernel.laws" in loaded
    assert not {"sympy", "mpmath", "numpy", "boundkit.prover"} & set(loaded)


def test_only_replay_makes_a_theorem():
    makers = [
        (path.relative_to(PACKAGE).as_posix(), getattr(node, "name", None))
        for path, node in nodes(PACKAGE, "Theorem")
        if isinstance(node, ast.Module | ast.FunctionDef)
        for call in ast.walk(node)
        if isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1] == "Theorem"
    ]
    assert makers == [("kernel/certificate.py", None), ("kernel/certificate.py", "replay")]
