import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]


def unrolled(firsts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Runs of consecutive numbers, laid end to end: each number's run, and the number."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    offsets = np.cumsum(lengths) - lengths
    return run, np.arange(len(run)) + np.repeat(firsts - offsets, lengths)
