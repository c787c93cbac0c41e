from puzzlebus.messages.edges import EdgesRequest
from puzzlebus.runtime.services import Offer
from puzzlebus.runtime.work import Context
from puzzlebus_tiling.edges import analysis, files, making, restarts, solving


def _prepare(context: Context) -> None:
    four_corners = EdgesRequest(input="0 1 1 0\n" * 4, sides="nesw")
    solving.solve(four_corners, context)
    restarts.first_board(four_corners, context)


offer = Offer(
    steps=[
        *(solving.solve, solving.Backtrack, solving.BacktrackJoin),
        *(restarts.keep_trying, restarts.choose, analysis.analyse, making.make),
    ],
    calls=[analysis.read],
    checks=[solving.check, analysis.check, making.check],
    files=[files.of_board, files.of_puzzle],
    preparations={"Edge matching": _prepare},
)
