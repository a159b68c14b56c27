import runpy
from pathlib import Path

import pytest

PROOFS = Path(__file__).parents[2] / "proofs"


def run(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(PROOFS)
        return runpy.run_path(str(PROOFS / name))


@pytest.fixture(scope="session")
def paper():
    return run("sparsifiability.py")


@pytest.fixture(scope="session")
def post():
    return run("l1_zeros.py")
