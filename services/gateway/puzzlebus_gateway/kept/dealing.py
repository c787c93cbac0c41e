"""Who may build which cube. Each rule gives the next event that a wish needs, or None once it is met.

No cube is made twice, because:

- a share has one phone, which begins only the cubes that it *holds*;
- a hold ends only when its cube is placed, its phone releases it, or the organiser takes it away;
- helpers take nothing from a builder who may be following a sheet, and would not hear of it.
"""

import math
from collections.abc import Collection

from puzzlebus.kept.store import Change
from puzzlebus.messages.walls import Handover, Joining, Place, ShareState
from puzzlebus.runtime.problems import BadInput, Conflict
from puzzlebus.shares import MAX_BUILDERS
from puzzlebus_gateway.kept.progress import Progress, builder_of

FEWEST_HELD, MOST_HELD = 2, 4
"""With two, the next cube never waits for the network. With more, a phone lasts longer offline."""
IN_USE_SECONDS = 90
"""A builder who has used their phone so recently is following it, and not a sheet."""


def joining(
    progress: Progress, wish: Joining, now: float, stepped_at: dict[int, float]
) -> Change | None:
    """`stepped_at` says when each builder last went from one turn to another on their phone."""
    own = progress.builder_with(wish.phone)
    if wish.builder:
        if own == wish.builder:
            return None
        if progress.share(wish.builder).phone and wish.if_free:
            raise Conflict("share-taken", "builder", builder=wish.builder)
        if progress.share(wish.builder).state == "paper" and wish.if_free:
            raise Conflict("share-on-paper", "builder", builder=wish.builder)
        if own:
            return Change("share", {"builder": own, "state": "open"})
        return Change("joined", {"phone": wish.phone, "builder": wish.builder})

    left = progress.left()
    if own in left:
        return None
    vacant = [builder for builder in left if progress.shares[builder].state in ("open", "free")]
    if vacant and own is None:
        # The highest, since sheets are handed out from the lowest.
        builder = max(vacant, key=lambda each: (progress.shares[each].state == "free", each))
        return Change("joined", {"phone": wish.phone, "builder": builder, "dealt": True})

    offers = []
    for builder, places in left.items():
        share = progress.shares[builder]
        is_in_use = now - max(share.placed_at, stepped_at.get(builder, 0)) < IN_USE_SECONDS
        if share.state == "free":
            offers.append(places if len(places) <= MOST_HELD else _far_half(places, ()))
        elif share.phone and (share.was_dealt or is_in_use):
            offers.append(_far_half(places, share.held))
    cubes = max(offers, key=progress.work, default=[])
    if not cubes or (own is None and progress.builders == MAX_BUILDERS):
        raise Conflict("no-cube-free")
    return _handover(own or progress.builders + 1, sorted(cubes))


def _far_half(places: list[Place], held: Collection[Place]) -> list[Place]:
    """It is cut left from right, so that both builders work upwards."""
    _, at_column = min(held, default=places[0])
    loose = [place for place in places if place not in held]
    loose.sort(key=lambda place: (abs(place[1] - at_column), place[0]), reverse=True)
    return loose[: len(places) // 2]


def holding(progress: Progress, phone: str, showing: Place | None) -> Change | None:
    """The cube that a phone shows, and a few after it. Half of a share is left for helpers."""
    builder = progress.builder_with(phone)
    if builder is None:
        return None
    held, left = progress.shares[builder].held, progress.left().get(builder, [])
    first = left.index(showing) if showing in left else 0
    loose = [place for place in left[first:] + left[:first] if place not in held]
    enough = max(FEWEST_HELD, min(MOST_HELD, math.ceil(len(left) / 2)))
    wanted = loose[: max(enough - len(held), showing in loose)]
    return Change("held", {"builder": builder, "cubes": _lists(wanted)}) if wanted else None


def releasing(progress: Progress, phone: str, places: list[Place]) -> Change | None:
    builder = progress.builder_with(phone)
    held = sorted(progress.shares[builder].held.intersection(places)) if builder else []
    return Change("released", {"builder": builder, "cubes": _lists(held)}) if held else None


def handing_over(progress: Progress, wish: Handover) -> Change | None:
    if wish.builder > progress.builders + 1:
        raise BadInput("builder-out-of-range", "builder", most=progress.builders + 1)
    owners = {place: builder_of(progress.cube(*place)) for place in wish.cubes}
    places = [place for place, owner in owners.items() if owner != wish.builder]
    held = [place for place in places if place in progress.shares[owners[place]].held]
    if held and not wish.insist:
        raise Conflict("cubes-held", "cubes", count=len(held)).adding(held=_lists(held))
    return _handover(wish.builder, places) if places else None


def marking(
    progress: Progress, builder: int, state: ShareState, by_organiser: bool
) -> Change | None:
    """Only the organiser can take a share from its phone."""
    share = progress.share(builder)
    if share.phone and not by_organiser:
        raise Conflict("share-taken", "builder", builder=builder)
    return None if share.state == state else Change("share", {"builder": builder, "state": state})


def _handover(builder: int, places: list[Place]) -> Change:
    return Change("handover", {"builder": builder, "cubes": _lists(places)})


def _lists(places: list[Place]) -> list[list[int]]:
    return list(map(list, places))
