"""Whatever befalls any call to the broker, a job ends once, and with the right result.

`make test` tries one fault at a sample of the calls. `make simulate` tries every fault at each, and
more seeds.
"""

import random
from itertools import count

import pytest

from puzzlebus.runtime.jetstream import watchdog
from tests.effort import IS_THOROUGH
from tests.simulation.network import FAULTS
from tests.simulation.toys import HuntRequest, SumRequest
from tests.simulation.world import Story, simulate

pytestmark = pytest.mark.slow

STRIDE = 6
SUM, TOTAL = SumRequest(below=40), sum(range(40))
STORIES = {
    "rounds and slices": Story(SUM, {"done": TOTAL}),
    "too large for messages": Story(SUM, {"done": TOTAL}, max_body=130),
    "a decisive part": Story(HuntRequest(lucky=1), {"done": 100}),
    "a deadline": Story(HuntRequest(seconds=2.5), {"done": 1}),
    "a missing service": Story(SUM, {"failed": None}, services=("image",), job_seconds=4),
    "a cancel at once": Story(SUM, {"done": TOTAL, "cancelled": None}, cancel_after=(0, 0)),
    "a cancel that races": Story(SUM, {"done": TOTAL, "cancelled": None}, cancel_after=(3, 1)),
    "a cancel of an endless job": Story(HuntRequest(), {"cancelled": 1}, (4, 2), insists=True),
}


def spoiling(spoilt, fault):
    return lambda number, possible: fault if number == spoilt else None


def sweep(story, pick):
    """Runs the story once for each fault that `pick` takes from those possible at each call."""
    calls = simulate(story, 0)
    for spoilt, (subject, possible) in enumerate(calls):
        for fault in pick(possible):
            try:
                again = simulate(story, 0, spoiling(spoilt, fault))
            except Exception as error:
                error.add_note(f"call {spoilt}, to {subject}: {FAULTS[fault]}")
                raise
            assert again[: spoilt + 1] == calls[: spoilt + 1], "the run is not repeatable"


@pytest.mark.parametrize("name", STORIES)
def test_a_fault_at_any_call(name):
    """The stories open alike, and each samples other calls, so together they spoil all of those."""
    rng, turns = random.Random(name), count(list(STORIES).index(name))

    def a_sample(possible):
        return [rng.choice(possible)] if next(turns) % STRIDE == 0 else []

    sweep(STORIES[name], list if IS_THOROUGH else a_sample)


@pytest.mark.parametrize("name", STORIES)
def test_many_faults_at_once(name):
    for seed in range(500 if IS_THOROUGH else 5):
        rng = random.Random(seed)

        def choose(number, possible, rng=rng):
            return rng.choice(possible) if rng.random() < 0.03 else None

        try:
            simulate(STORIES[name], seed, choose)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise


def test_without_the_watchdog_a_crash_strands_a_job(monkeypatch):
    """So the simulation can tell a sound protocol from an unsound one."""

    async def look_away(coordinator):
        return 10

    monkeypatch.setattr(watchdog, "_look_after", look_away)
    with pytest.raises(TimeoutError):
        sweep(STORIES["rounds and slices"], lambda possible: {"crash"} & set(possible))
