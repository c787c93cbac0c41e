"""How fast a class is really building."""

from itertools import pairwise

from puzzlebus_gateway.kept.progress import Progress, builder_of

BREAK_SECONDS = 15 * 60
"""A longer wait between two cubes is a break, or the night."""
FEWEST_CUBES, FEWEST_SECONDS = 5, 60


def seconds_a_turn(progress: Progress) -> float | None:
    """For one builder, and one unit of `shares.work`. None until there is enough to go by."""
    timed = [(at, place) for place, at in progress.placed.items() if at]
    gaps = [(later - at, place) for (at, _), (later, place) in pairwise(timed)]
    gaps = [(seconds, place) for seconds, place in gaps if 0 <= seconds < BREAK_SECONDS]
    seconds, places = sum(seconds for seconds, _ in gaps), [place for _, place in gaps]
    if len(places) < FEWEST_CUBES or seconds < FEWEST_SECONDS:
        return None
    at_work = {builder_of(progress.cube(*place)) for _, place in timed}
    at_work |= set(progress.builders_in("phone"))
    return round(seconds * len(at_work) / progress.work(places), 2)
