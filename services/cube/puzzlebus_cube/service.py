from puzzlebus.runtime.services import Service
from puzzlebus_cube.patterns import handlers as patterns
from puzzlebus_cube.whole import handlers as whole

service = Service(
    steps=[
        patterns.solve_pattern,
        patterns.solve_cells,
        whole.solve,
        whole.Deepen,
        whole.search_part,
    ],
    calls=[whole.inspect],
    checks=[whole.check],
)
