"""How many workers this machine can keep busy."""

from __future__ import annotations

from boundkit.worker.process import MEMORY_BYTES

MAX_DEFAULT_WORKERS = 16  # each is slow to start, and a large machine is seldom all ours


def capacity() -> int:
    """One worker for each core that this process may use, as far as memory allows."""
    import psutil

    # Two threads of one core would each run at half speed, against a limit in seconds.
    cores = psutil.cpu_count(logical=False) or psutil.cpu_count() or 1
    process = psutil.Process()
    if hasattr(process, "cpu_affinity"):  # macOS has none
        cores = min(cores, len(process.cpu_affinity()))
    fitting = psutil.virtual_memory().total // MEMORY_BYTES
    return int(max(1, min(cores, fitting, MAX_DEFAULT_WORKERS)))
