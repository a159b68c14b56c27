"""How many workers this machine can keep busy."""

from __future__ import annotations

import math
from pathlib import Path

from boundkit.worker.process import MEMORY_BYTES

MAX_DEFAULT_WORKERS = 16  # each is slow to start, and a large machine is seldom all ours
CGROUP = Path("/sys/fs/cgroup")  # where Linux states a container's share of the machine


def capacity() -> int:
    """One worker for each core that this process may use, as far as memory allows."""
    import psutil

    # Two threads of one core would each run at half speed, against a limit in seconds.
    cores = psutil.cpu_count(logical=False) or psutil.cpu_count() or 1
    process = psutil.Process()
    if hasattr(process, "cpu_affinity"):  # macOS has none
        cores = min(cores, len(process.cpu_affinity()))
    memory = min(psutil.virtual_memory().total, _quota("memory.max"))
    return int(max(1, min(cores, _quota("cpu.max"), memory / MEMORY_BYTES, MAX_DEFAULT_WORKERS)))


def _quota(name: str) -> float:
    """Bytes, or microseconds in a period of so many. The file says "max" if there is no limit."""
    try:
        amount, *period = map(int, (CGROUP / name).read_text().split())
    except (OSError, ValueError):
        return math.inf
    return amount / period[0] if period else amount
