"""Each puzzle's folder has its `reading`, `solving`, `making`, `checker` and any `files`."""

import puzzlebus_tiling.edges.analysis as edges_analysis
import puzzlebus_tiling.edges.files as edges_files
import puzzlebus_tiling.edges.making as edges_making
import puzzlebus_tiling.edges.solving as edges
import puzzlebus_tiling.packing.files as packing_files
import puzzlebus_tiling.packing.making as packing_making
import puzzlebus_tiling.packing.solving as packing
import puzzlebus_tiling.sliding.making as sliding_making
import puzzlebus_tiling.sliding.solving as sliding
from puzzlebus.runtime.services import Service
from puzzlebus_tiling.edges import restarts

service = Service(
    steps=[
        *(packing.solve, packing.PackPart, packing.PackJoin),
        *(packing_making.make, packing_making.count_set, packing_making.choose),
        *(edges.solve, edges.Backtrack, edges.BacktrackJoin, restarts.keep_trying, restarts.choose),
        *(edges_analysis.analyse, edges_making.make),
        *(sliding.solve, sliding.SearchBound, sliding.NextBound, sliding_making.make),
    ],
    calls=[packing_making.shapes, edges_analysis.read, sliding.read],
    checks=[
        *(packing.check, packing_making.check),
        *(edges.check, edges_analysis.check, edges_making.check),
        sliding.check,
    ],
    files=[packing_files.of_puzzles, edges_files.of_board, edges_files.of_puzzle],
)
