"""How many changes a kept wall takes. Its log never expires, so it must not grow without end.

The organiser and the builders draw on separate allowances, so no builder can use up the
organiser's. Among the builders, one cube or one phone can use up only a part of theirs.
"""

import time
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from puzzlebus.kept.store import Change
from puzzlebus.runtime.problems import Busy, Conflict

CHANGES_A_SECOND, CHANGES_AT_ONCE = 100, 1000
PHOTOS_A_SECOND, PHOTOS_AT_ONCE = 3, 60
CHANGES_A_CUBE, SPARE_CHANGES = 4, 5000
FOR_ONE_CUBE, FOR_ONE_PHONE = 2500, 500
HANDED_TO_A_CHANGE = 100
"""A handover counts as one change more for so many cubes."""


class _Allowance(NamedTuple):
    code: str
    """Of the problem when it is used up."""
    most: int
    of: tuple[tuple[str, object], ...] = ()
    """Which cube or phone."""


class _Rate:
    def __init__(self, code: str, a_second: int, at_once: int) -> None:
        self._code, self._a_second, self._at_once = code, a_second, at_once
        self._turns, self._counted_at = float(at_once), time.monotonic()

    def take_turn(self) -> None:
        now = time.monotonic()
        earned = (now - self._counted_at) * self._a_second
        self._turns, self._counted_at = min(self._at_once, self._turns + earned), now
        if self._turns < 1:
            raise Busy(self._code, most=self._a_second)
        self._turns -= 1


class Limits:
    def __init__(self, cubes: int) -> None:
        self._most = CHANGES_A_CUBE * cubes + SPARE_CHANGES
        self._spent = Counter[_Allowance]()
        self._rates = defaultdict[str, _Rate](
            lambda: _Rate("too-many-taps", CHANGES_A_SECOND, CHANGES_AT_ONCE),
            photos=_Rate("too-many-photos", PHOTOS_A_SECOND, PHOTOS_AT_ONCE),
        )

    def take_turn(self, of: Literal["organiser", "builders", "reports", "photos"]) -> None:
        self._rates[of].take_turn()

    def count(self, change: Change) -> None:
        handed = len(change.data["cubes"]) if change.type == "handover" else 0
        for allowance in self._drawn_on_by(change):
            self._spent[allowance] += 1 + handed // HANDED_TO_A_CHANGE

    def require_room(self, change: Change) -> None:
        """A cube can always be placed, so that the wall can be finished."""
        for allowance in () if change.data.get("placed") else self._drawn_on_by(change):
            if self._spent[allowance] >= allowance.most:
                raise Conflict(allowance.code, most=allowance.most, **dict(allowance.of))

    def _drawn_on_by(self, change: Change) -> list[_Allowance]:
        if change.type == "finished":
            return []
        if change.type in ("held", "released"):
            return [_Allowance("holds-limit", self._most)]
        if change.by_organiser:
            return [_Allowance("organiser-limit", self._most)]
        if change.type == "cube":
            place = ("row", change.data["row"]), ("column", change.data["column"])
            return [
                _Allowance("cube-limit", FOR_ONE_CUBE, place),
                _Allowance("taps-limit", self._most),
            ]
        of_all = _Allowance("shares-limit", self._most)
        if change.type == "joined":
            phone = "phone", change.data["phone"]
            return [_Allowance("phone-limit", FOR_ONE_PHONE, (phone,)), of_all]
        return [of_all]
