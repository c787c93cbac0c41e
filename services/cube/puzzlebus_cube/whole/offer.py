from typing import get_args

from puzzlebus.messages.cube import Metric
from puzzlebus.runtime.services import Offer
from puzzlebus.runtime.work import Context
from puzzlebus_cube.whole import each, handlers, quick
from puzzlebus_cube.whole.positions import HOME


def _prepare(context: Context) -> None:
    from puzzlebus_cube.whole import ida

    for metric in get_args(Metric):
        quick.begin(HOME, metric, context).shorter_than(quick.ANY_LENGTH, 1)
        if search := ida.prepare(metric, "small", ida.root(HOME, 1), context):
            search.deepen(1)


offer = Offer(
    steps=[
        handlers.solve,
        handlers.Deepen,
        handlers.Shorten,
        handlers.search_part,
        each.ListedCube,
        each.GatherCubes,
    ],
    calls=[handlers.inspect],
    checks=[handlers.check],
    preparations={"Whole cubes": _prepare},
)
