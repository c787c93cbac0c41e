"""A short solution of any cube, with no proof. The same cube always gets the same one."""

from typing import TYPE_CHECKING

from puzzlebus.geometry import Bytes
from puzzlebus.messages.cube import Metric
from puzzlebus.runtime import preparing
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Context, Detached
from puzzlebus_cube.whole import meeting, positions

if TYPE_CHECKING:
    from puzzlebus_cube.whole.two_phase import TwoPhase

NEAR = 7
"""A cube within so many turns is solved in a few milliseconds, with no table."""
FAST_NODES = 20_000
"""About a hundredth of a second."""
ANY_LENGTH, NO_LIMIT = 99, 2**62


def solve(cube: Bytes, nodes: int = FAST_NODES) -> list[int]:
    """In face turns."""
    position = positions.position(cube)
    if (best := meeting.solve(position, "htm", NEAR)) is not None:
        return best
    search = begin(position, "htm", preparing.current_context())
    best = search.shorter_than(ANY_LENGTH, NO_LIMIT) or []
    while shorter := search.shorter_than(len(best), nodes):
        best = shorter
    return best


def begin(position: Bytes, metric: Metric, context: Context, memory: bytes = b"") -> "TwoPhase":
    """Even a job whose time is up needs some answer, so only cancelling stops the tables' building."""
    with context.off_the_clock():
        from puzzlebus_cube.whole import phase_two, pruning, two_phase

        patient = Detached(context)
        first, second = pruning.load_exact(metric, patient), phase_two.load(metric, patient)
    if first is None or second is None:
        raise Problem("ended-while-compiling")
    return two_phase.TwoPhase(position, metric, first, second, memory)
