import numpy as np
from numpy.typing import NDArray


def spiral(grid: NDArray[np.int64]) -> list[int]:
    """A grid's entries, clockwise from the top left and inwards."""
    entries: list[int] = []
    while grid.size:
        entries += grid[0].tolist()
        grid = np.rot90(grid[1:])
    return entries
