"""Terms in double precision, at many points at once, with an estimate of the rounding error."""

from boundkit.numeric.floats.arithmetic import Array, Cache, evaluate, written_value

__all__ = ["Array", "Cache", "evaluate", "written_value"]
