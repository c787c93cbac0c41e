from puzzlebus.runtime.services import Service
from puzzlebus_tiling.edges import handlers as edges
from puzzlebus_tiling.edges import restarts
from puzzlebus_tiling.edges import solving as matching
from puzzlebus_tiling.packing import inventing
from puzzlebus_tiling.packing import solving as packing
from puzzlebus_tiling.sliding import handlers as sliding

service = Service(
    steps=[
        *(packing.solve, packing.search_part, packing.join),
        *(inventing.generate, inventing.count_set, inventing.choose),
        *(matching.solve, matching.backtrack, matching.join, restarts.keep_trying, restarts.choose),
        *(edges.analyse, edges.generate),
        *(sliding.solve, sliding.search_part, sliding.join, sliding.shuffle),
    ],
    calls=[inventing.shapes, sliding.read],
    checks=[
        packing.check,
        inventing.check,
        matching.check,
        edges.analyse,
        edges.generate,
        sliding.check,
    ],
    files=[inventing.cards, edges.board_file, edges.puzzle_file],
)
