"""What a mosaic needs of the cube service: patterns, pairs of faces, and mending a slip."""

from puzzlebus.messages.pattern import Blend, PatternRequest, StickerCosts
from puzzlebus.runtime.services import Offer
from puzzlebus.runtime.work import Context
from puzzlebus_cube.mending import handlers as mending
from puzzlebus_cube.pairs import handlers as pairs
from puzzlebus_cube.pairs.goals import Goal
from puzzlebus_cube.patterns import handlers as patterns


def _prepare(context: Context) -> None:
    from puzzlebus_cube.pairs import choosing, few_turns

    pairs.solve_pattern(PatternRequest(pattern="G" * 9, start="R U"), context)
    if table := few_turns.load(context):
        any_faces = StickerCosts(costs=bytes(4 * 2 * 9 * 6), weights=(1, 1), price=1, keeping=100)
        no_blend = Blend(overlap=((0.0,) * 9,) * 9, likeness=((0.0,) * 6,) * 6)
        choosing.choose(Goal("G" * 9, "B" * 9), any_faces, no_blend, table)


offer = Offer(
    steps=[pairs.solve_pattern, pairs.SearchPattern, pairs.search_cells, patterns.solve_cells],
    calls=[mending.mend],
    checks=[pairs.check],
    preparations={"Two pictures, and cubes that are not solved": _prepare},
)
