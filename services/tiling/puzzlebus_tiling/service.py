from puzzlebus.runtime.services import Service
from puzzlebus_tiling.packing import inventing, solving

service = Service(
    steps=[
        *(solving.solve, solving.search_part, solving.join),
        *(inventing.generate, inventing.count_set, inventing.choose),
    ],
    calls=[inventing.shapes],
    checks=[solving.check, inventing.check],
    files=[inventing.cards],
)
