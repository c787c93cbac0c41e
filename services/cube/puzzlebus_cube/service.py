from puzzlebus.runtime.services import Service
from puzzlebus_cube.mending import handlers as mending
from puzzlebus_cube.pairs import handlers as pairs
from puzzlebus_cube.patterns import handlers as patterns
from puzzlebus_cube.whole import handlers as whole

service = Service(
    steps=[
        pairs.solve_pattern,
        pairs.SearchPattern,
        pairs.search_cells,
        patterns.solve_cells,
        whole.solve,
        whole.Deepen,
        whole.search_part,
    ],
    calls=[whole.inspect, mending.mend],
    checks=[pairs.check, whole.check],
)
