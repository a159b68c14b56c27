import os
import time
import uuid
from pathlib import Path

import pytest

# As in the worker: on a busy machine, the threads of a small factorisation wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def session_cache(tmp_path_factory):
    """No test may touch the user's own cache, not even from a fixture of a whole module."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BOUNDKIT_CACHE_DIR", os.fspath(tmp_path_factory.mktemp("caches")))
        yield Path(os.environ["BOUNDKIT_CACHE_DIR"])


@pytest.fixture(autouse=True)
def user_cache(session_cache, monkeypatch):
    """Each test has a cache folder of its own, which does not exist yet."""
    folder = session_cache / uuid.uuid4().hex
    monkeypatch.setenv("BOUNDKIT_CACHE_DIR", os.fspath(folder))
    return folder


@pytest.fixture
def ended():
    """Whether a process ends within a few seconds (on Linux). A zombie has ended."""

    def wait(pid):
        for _ in range(150):
            try:
                states = [
                    (task / "stat").read_text() for task in Path(f"/proc/{pid}/task").iterdir()
                ]
            except OSError:
                states = None if Path(f"/proc/{pid}").exists() else []
            if states is not None and all(s.rpartition(") ")[2][0] == "Z" for s in states):
                return True
            time.sleep(0.02)
        return False

    return wait


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in a fresh working directory, and return its relative path."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
