"""Calls in a child process that can be killed, since Z3 and Arb overrun soft limits.

Each calling thread borrows a process of its own from a pool, so Arb's global precision is never
shared. The processes come from `subprocess`: `multiprocessing` would run the user's script again,
and refuses to start from a daemon process.
"""

from boundkit.worker.machine import capacity
from boundkit.worker.pool import interrupt, run, warm_up
from boundkit.worker.process import Stopped, TimedOut

__all__ = ["Stopped", "TimedOut", "capacity", "interrupt", "run", "warm_up"]
