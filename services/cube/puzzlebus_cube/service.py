from puzzlebus.runtime.services import Service
from puzzlebus_cube.patterns import handlers as patterns

service = Service(steps=[patterns.solve_pattern, patterns.solve_cells])
