def known_board(puzzle):
    """A puzzle of `known-counts.json`, drawn."""
    width, depth, height = puzzle["box"]
    rows = (
        "".join("#" if [x, y, z] in puzzle["holes"] else "." for x in range(width))
        for z in range(height)
        for y in range(depth)
    )
    return "\n".join([f"{width} {depth} {height}", *rows])
