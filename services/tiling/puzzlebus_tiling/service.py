from puzzlebus.runtime.services import Service
from puzzlebus_tiling.edges import handlers as edges
from puzzlebus_tiling.edges import solving as matching
from puzzlebus_tiling.packing import inventing
from puzzlebus_tiling.packing import solving as packing

service = Service(
    steps=[
        *(packing.solve, packing.search_part, packing.join),
        *(inventing.generate, inventing.count_set, inventing.choose),
        *(matching.solve, matching.backtrack, matching.join, matching.restarts, matching.choose),
        *(edges.analyse, edges.generate),
    ],
    calls=[inventing.shapes],
    checks=[packing.check, inventing.check, matching.check, edges.analyse, edges.generate],
    files=[inventing.cards, edges.board_file, edges.puzzle_file],
)
