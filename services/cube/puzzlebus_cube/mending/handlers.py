"""Tells from a few faces what became of a cube, and finds the way to the one that was planned.

The way leads to that very cube, and not just to its pattern, which may be nearer. Otherwise the
take-down sheet, and any next wall, would be wrong for it.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from puzzlebus import schemes
from puzzlebus.colours import NAMES
from puzzlebus.geometry import (
    CENTRES,
    SOLVED,
    TURN_NAMES,
    B,
    Bytes,
    D,
    F,
    L,
    R,
    U,
    merged,
    undoing,
)
from puzzlebus.messages.mending import MendCall, Mending, PlannedCube
from puzzlebus.messages.pattern import Hold, PatternResult, Start
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context
from puzzlebus_cube import renaming
from puzzlebus_cube.grips import GRIPS, STICKERS, numbers, spell
from puzzlebus_cube.mending import slips
from puzzlebus_cube.mending.slips import Slip
from puzzlebus_cube.pairs import checker, routes
from puzzlebus_cube.pairs.routes import Held, Route
from puzzlebus_cube.whole import quick

CURE_NODES = 3_000_000
"""About half a second. Every turn that it saves is one that a beginner need not make."""
MISCOPIED = 1
"""If no slip fits, allow for this many wrongly copied stickers, once two faces have been given."""

_GRIP_OF = {(grip.front, grip.up): number for number, grip in enumerate(GRIPS)}
_FRONT_FACELETS = np.array([grip.permutation[SOLVED == F] for grip in GRIPS])
"""[grip, sticker]: the facelets of the first grip that it brings to the front."""
_VIEWS = ((F, U), (U, B), (R, U), (L, U), (D, F), (B, U))
"""Each face, and what is on top once the cube has been tipped or spun to show it."""


class Plan(NamedTuple):
    grip: int
    turns: tuple[int, ...]
    """Named as the cube is held."""
    whole: tuple[int, ...]
    """The route from a solved cube to the planned one."""

    @property
    def route(self) -> Route:
        """The route of this plan's turns alone."""
        return Held.of_turns(self.grip, self.turns).route


class Suspects(NamedTuple):
    slips: list[Slip]
    cubes: Bytes
    """[slip, facelet], each a different cube, in the first grip. The first is the planned one."""


def mend(call: MendCall, _: Context) -> Mending:
    scheme = schemes.from_faces(call.scheme)
    plan, seen = _plan(call.cube, scheme), _seen(call, scheme)
    unseen = [grip for grip in _views(plan.grip) if seen[_FRONT_FACELETS[grip]].min() < 0]
    if not unseen:
        cure = _cure(plan, _way_from(seen, plan, scheme))
        return Mending(ask=None, cure=renaming.result(cure, scheme.from_usual))
    suspects = _suspects(plan, min(len(plan.turns), call.made or len(plan.turns)))
    misfits = ((suspects.cubes != seen) & (seen >= 0)).sum(axis=1)
    fitting = np.flatnonzero(misfits == min(misfits.min(), MISCOPIED))
    if call.thorough or not (call.faces and len(fitting)):
        return Mending(ask=renaming.hold(GRIPS[unseen[0]].hold, scheme.from_usual))
    telling = max(unseen, key=lambda grip: _kinds(suspects.cubes[fitting], grip))
    ask = renaming.hold(GRIPS[telling].hold, scheme.from_usual)
    # A wrong sticker on the planned cube is never forgiven, for it may be a twisted piece.
    is_doubtful = misfits.min() > 0 and (len(call.faces) == 1 or fitting[0] == 0)
    if len(fitting) > 1 or is_doubtful:
        return Mending(ask=ask)
    slip = suspects.slips[fitting[0]]
    cure = _cure(plan, routes.shortened(undoing(slip.route) + plan.route))
    cure = renaming.result(cure, scheme.from_usual)
    return Mending(ask=ask, cure=cure, slip=str(slip.words), coded_slip=slip.words)


def _grip(hold: Hold, scheme: schemes.Scheme) -> int:
    grip = _GRIP_OF.get((scheme.to_usual(hold.front), scheme.to_usual(hold.up)))
    if grip is None:
        raise BadInput("no-such-grip", "hold", front=NAMES[hold.front], up=NAMES[hold.up])
    return grip


@lru_cache(maxsize=64)
def _plan(cube: PlannedCube, scheme: schemes.Scheme) -> Plan:
    if not set(cube.moves.split()) <= set(TURN_NAMES):
        raise BadInput("needs-face-turns", "cube")
    turns = tuple(map(TURN_NAMES.index, cube.moves.split()))
    return Plan(_grip(cube.hold, scheme), turns, tuple(Held.of_algorithm(cube.algorithm).route))


def _seen(call: MendCall, scheme: schemes.Scheme) -> np.ndarray:
    """The colour on each facelet of the first grip, or -1."""
    seen = np.full(54, -1)
    for face in call.faces:
        if face.stickers[4] != face.hold.front:
            raise BadInput("wrong-centre", "faces", colour=NAMES[face.hold.front])
        seen[_FRONT_FACELETS[_grip(face.hold, scheme)]] = numbers(scheme.to_usual(face.stickers))
    return seen


def _views(grip: int) -> list[int]:
    centres = spell(STICKERS[grip, CENTRES])
    return [_GRIP_OF[centres[front], centres[up]] for front, up in _VIEWS]


@lru_cache(maxsize=64)
def _suspects(plan: Plan, made: int) -> Suspects:
    start = SOLVED[routes.permutation([*plan.whole, *undoing(plan.route)])]
    found: dict[bytes, Slip] = {}
    for count in dict.fromkeys((len(plan.turns), made, max(0, made - 1))):
        for slip in slips.likely(plan.grip, list(plan.turns[:count])):
            found.setdefault(start[routes.permutation(slip.route)].tobytes(), slip)
    return Suspects(list(found.values()), np.frombuffer(b"".join(found), np.uint8).reshape(-1, 54))


def _kinds(cubes: Bytes, grip: int) -> int:
    """How many different faces these cubes show in that grip."""
    return len({face.tobytes() for face in cubes[:, _FRONT_FACELETS[grip]]})


def _way_from(seen: np.ndarray, plan: Plan, scheme: schemes.Scheme) -> Route:
    """The shorter of going straight there, and going by way of solved."""
    made = Held.of_colours(scheme.from_usual(spell(seen.astype(np.uint8))), scheme).route
    by_way_of_solved = merged([*undoing(made), *plan.whole])
    straight = quick.solve(SOLVED[routes.permutation(undoing(by_way_of_solved))], CURE_NODES)
    return min(by_way_of_solved, straight, key=len)


def _cure(plan: Plan, way: Route) -> PatternResult:
    hold, moves = GRIPS[plan.grip].hold, Held(plan.grip, way).moves
    as_it_is = Held(plan.grip, routes.shortened([*plan.whole, *undoing(way)])).algorithm
    start = Start(front=checker.face(checker.made_by(as_it_is), F), algorithm=as_it_is)
    algorithm = Held(plan.grip, list(plan.whole)).algorithm
    front, back = checker.replay(start, hold, moves, algorithm)
    return PatternResult(
        front=front, back=back, hold=hold, moves=moves, algorithm=algorithm, start=start
    )
