"""Plain calls: NATS request and reply, with no job and no events."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Literal

from nats.aio.msg import Msg
from nats.errors import NoRespondersError

from puzzlebus.runtime.events import Job
from puzzlebus.runtime.jetstream.attempt import RemoteContext
from puzzlebus.runtime.jetstream.bus import TRANSIENT, Bus, unpack
from puzzlebus.runtime.jetstream.journal import Journal
from puzzlebus.runtime.jetstream.objects import Objects
from puzzlebus.runtime.jetstream.queues import Packed
from puzzlebus.runtime.problems import Expired, Problem, Unavailable
from puzzlebus.runtime.services import Service
from puzzlebus.runtime.work import Data, Step

Purpose = Literal["call", "check", "file"]

log = logging.getLogger(__name__)


async def ask(bus: Bus, purpose: Purpose, step: Step, seconds: float, **more: object) -> Data:
    objects = Objects(bus)
    body = await objects.wrap({"step": Packed.of(step).model_dump(), **more})
    try:
        reply = await bus.nats.request(f"puzzlebus.calls.{step.service}.{purpose}", body, seconds)
    except NoRespondersError:
        raise Unavailable(f"no {step.service} worker is running") from None
    except TimeoutError:
        raise Unavailable(f"the {step.service} service did not answer in {seconds:g} s") from None
    answer = await objects.unwrap(unpack(reply.data))
    if "problem" in answer:
        raise Problem.from_details(answer["problem"])
    result: Data = answer["result"]
    return result


@asynccontextmanager
async def answering(bus: Bus, name: str, service: Service) -> AsyncIterator[None]:
    """Each purpose has a subscription of its own, so a long PDF holds up no preview."""
    subscriptions = [
        await bus.nats.subscribe(
            f"puzzlebus.calls.{name}.{purpose}", name, partial(_answer, bus, service, purpose)
        )
        for purpose in ("call", "check", "file")
    ]
    try:
        yield
    finally:
        for subscription in subscriptions:
            if bus.ready:
                with suppress(*TRANSIENT):
                    await subscription.drain()


async def _answer(bus: Bus, service: Service, purpose: str, message: Msg) -> None:
    objects = Objects(bus)
    try:
        question = await objects.unwrap(unpack(message.data))
        answer = {"result": await _result(bus, service, purpose, question)}
    except Problem as problem:
        answer = {"problem": problem.details()}
    except TRANSIENT:
        answer = {"problem": Unavailable("the store is full, or cannot be reached").details()}
    except Exception:
        log.exception("a call cannot be read")
        answer = {"problem": Problem("the call cannot be read").details()}
    if message.reply:
        await bus.nats.publish(message.reply, await objects.wrap(answer))


async def _result(bus: Bus, service: Service, purpose: str, question: Data) -> Data:
    packed = Packed.parse(question["step"])
    if purpose == "call":
        call = service.calls.parse(packed.name, packed.payload)
        return (await asyncio.to_thread(service.calls, call, RemoteContext(bus))).model_dump()
    if purpose == "check":
        if packed.name in service.checks:
            request = service.checks.parse(packed.name, packed.payload)
            await asyncio.to_thread(service.checks, request, RemoteContext(bus))
        return {}
    request = service.files.parse(packed.name, packed.payload)
    end = await Journal(bus, Job.parse(question["job"])).whole("end")
    if end is None:
        raise Expired("the job has expired")
    content = await asyncio.to_thread(
        service.files, request, end["result"], question["name"], RemoteContext(bus)
    )
    return {"file": await Objects(bus).put(content, "files")}
