from pathlib import Path

from hypothesis import strategies as st

INPUTS = Path(__file__).parent / "tiling/inputs"


@st.composite
def polycubes(draw, most=6):
    cells = [(0, 0, 0)]
    for _ in range(draw(st.integers(1, most)) - 1):
        cell, axis = list(draw(st.sampled_from(cells))), draw(st.integers(0, 2))
        cell[axis] += draw(st.sampled_from([1, -1]))
        cells.append(tuple(cell))
    return sorted(set(cells))


def known_board(puzzle):
    """A puzzle of `known-counts.json`, drawn."""
    width, depth, height = puzzle["box"]
    rows = (
        "".join("#" if [x, y, z] in puzzle["holes"] else "." for x in range(width))
        for z in range(height)
        for y in range(depth)
    )
    return "\n".join([f"{width} {depth} {height}", *rows])
