"""Jobs whose steps choose at random, so that a repeated step differs, and mixing two runs shows."""

import random

from puzzlebus.messages import catalogue  # noqa: F401  It must list its kinds before these exist.
from puzzlebus.runtime.services import Offer, Service
from puzzlebus.runtime.work import Context, Continue, Done, Model, Round, SearchRequest, Step
from tests.simulation.clock import spend

chance = random.Random()


class Score(Model):
    score: int


class SumRequest(SearchRequest):
    """Adds up the numbers below `below`, in two rounds."""

    kind, service, answer = "toy-sum", "image", Score
    below: int


class Add(Step):
    service = "cube"
    numbers: list[int]
    is_last: bool
    total: int = 0


class Total(Step):
    service = "image"
    total: int = 0


def _deal(numbers, hands, total, is_last):
    chance.shuffle(numbers)
    parts = [Add(numbers=numbers[hand::hands], is_last=is_last) for hand in range(hands)]
    return Round("adding", parts, Total(total=total), head_start=0)


def begin_sum(request: SumRequest, context: Context):
    spend(0.1)
    return _deal(list(range(request.below)), 6, 0, is_last=False)


def add(part: Add, context: Context):
    spend(0.2)
    cut = chance.randrange(1, 4)
    total, rest = part.total + sum(part.numbers[:cut]), part.numbers[cut:]
    if not part.is_last:
        return Done({"total": total, "frontier": rest})
    if not part.total:
        return Continue(Add(numbers=rest, is_last=True, total=total))
    return Done({"total": total + sum(rest)}, shown=True)


def total(state: Total, context: Context):
    so_far = state.total + sum(part["total"] for part in context.parts)
    if rest := [number for part in context.parts for number in part.get("frontier", [])]:
        return _deal(rest, 2, so_far, is_last=True)
    return Done(Score(score=so_far))


class HuntRequest(SearchRequest):
    """Its parts go on until they are stopped, except that the one numbered `lucky` is decisive."""

    kind, service, answer = "toy-hunt", "cube", Score
    lucky: int | None = None


class Hunt(Step):
    service = "cube"
    is_lucky: bool


class Catch(Step):
    service = "cube"


def begin_hunt(request: HuntRequest, context: Context):
    context.best(Score(score=1), 1, "a start")
    parts = [Hunt(is_lucky=number == request.lucky) for number in range(5)]
    return Round("hunting", parts, Catch(), head_start=0, lengthy=request.lucky is None)


def hunt(part: Hunt, context: Context):
    if part.is_lucky:
        return Done({"score": 100}, decisive=True)
    while context.running:
        spend(0.25)
    return Done({"score": 1}) if context.stopped else Continue(part)


def catch(_: Catch, context: Context):
    return Done(Score(score=max(part["score"] for part in context.parts)))


SERVICE = Service(Offer(steps=[begin_sum, add, total, begin_hunt, hunt, catch]))
