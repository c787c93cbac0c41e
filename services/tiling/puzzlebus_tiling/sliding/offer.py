from puzzlebus.messages.sliding import SlideRequest
from puzzlebus.runtime.services import Offer
from puzzlebus.runtime.work import Context
from puzzlebus_tiling.sliding import each, making, solving


def _prepare(context: Context) -> None:
    one_move = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15"
    solving.solve(SlideRequest(input=one_move), context)


offer = Offer(
    steps=[
        *(solving.solve, solving.SearchBound, solving.NextBound),
        *(each.ListedBoard, each.GatherBoards, making.make),
    ],
    calls=[solving.read],
    checks=[solving.check],
    preparations={"Sliding tiles": _prepare},
)
