from puzzlebus.messages.packing import PackRequest
from puzzlebus.runtime.services import Offer
from puzzlebus.runtime.work import Context
from puzzlebus_tiling.packing import exchanging, files, making, solving


def _prepare(context: Context) -> None:
    for engine in ("dlx", "bitboard", "auto"):  # On a thick board, the last is the sieve.
        solving.solve(PackRequest(input="5 4 3", pieces="pentominoes", engine=engine), context)


offer = Offer(
    steps=[
        *(solving.solve, solving.PackPart, solving.PackJoin),
        *(making.make, making.count_set, making.choose, exchanging.export),
    ],
    calls=[making.shapes, exchanging.read],
    checks=[solving.check, making.check, exchanging.check],
    files=[files.of_puzzles, exchanging.file],
    preparations={"Packing": _prepare},
)
