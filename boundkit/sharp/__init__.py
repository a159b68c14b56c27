"""What would be true: best constants, repairs, slack, enclosures and plots.

Numerical optimisation proposes each value, and the kernel decides the claim at it.
"""

from boundkit.sharp.constants import Best, best, slack
from boundkit.sharp.enclosure import Enclosure, enclose
from boundkit.sharp.repair import Repair, repairs

__all__ = ["Best", "Enclosure", "Repair", "best", "enclose", "repairs", "slack"]
