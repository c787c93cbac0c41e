"""Stands in for nats-py's client, below its JetStream layer, and spoils the calls that it is told to."""

import asyncio
import json
import time
from dataclasses import dataclass
from itertools import count
from types import SimpleNamespace

from nats import errors
from nats.aio.msg import Msg
from nats.js import JetStreamContext

from tests.simulation.broker import Broker, matches, refusal

FAULTS = {
    "crash": "it is done, and its process dies before it hears so",
    "lost": "it never arrives",
    "unanswered": "it is done, and the answer is lost",
    "late": "it arrives after its caller has given up",
    "stale": "a read shows the streams as they were before",
    "in flight": "a conditional write gets error 10164, and the rival write fails",
    "skipped": "a task is stored, but a crash has left its consumer past it",
}
_ANY = ("crash", "lost", "unanswered", "late")
LATE_SECONDS, STALE_SECONDS = 3, 1.5


@dataclass
class Subscription:
    network: "Network"
    client: "Client"
    subject: str
    group: str
    callback: object

    async def unsubscribe(self):
        self.network.subscriptions = [s for s in self.network.subscriptions if s is not self]


class Network:
    """`choose(number, possible)` names the fault of each call that concerns a job, or None."""

    def __init__(self, rng, choose):
        self.broker, self.rng, self.choose = Broker(), rng, choose
        self.subscriptions, self.numbers = [], count()
        self.calls, self.published, self.spoilt = [], [], []
        self.is_calm, self.never = True, asyncio.Event()

    def fault(self, subject, body, headers):
        possible = self._possible(subject, body, headers)
        if self.is_calm or not possible:
            return None
        self.calls.append((subject, possible))
        if fault := self.choose(len(self.calls) - 1, possible):
            self.spoilt.append((subject, fault))
        return fault

    def _possible(self, subject, body, headers):
        if subject.startswith("$JS.API.CONSUMER.MSG.NEXT."):
            stream, consumer = subject.split(".")[-2:]
            return _ANY if self.broker.streams[stream].upcoming(consumer) else ()
        if subject.startswith("$JS.API.STREAM.MSG.GET.") or b"subjects_filter" in body:
            return ("crash", "lost", "stale")
        if subject.startswith(("$JS.API.STREAM.INFO.", "$JS.API.CONSUMER.INFO.")):
            return ()  # The layout's, which every process inspects all the time.
        if "Nats-Expected-Last-Subject-Sequence" in headers:
            return (*_ANY, "in flight")
        if subject.startswith("puzzlebus.tasks."):
            return (*_ANY, "skipped")
        return _ANY if subject.startswith(("$JS.", "$O.")) else ("crash", "lost")

    def carry(self, subject, body, reply, headers, fault):
        """What the broker does with one message."""
        if fault == "unanswered":
            reply = "nobody"
        if subject.startswith("$JS.ACK."):
            stream, consumer, _, seq = subject.split(".")[2:6]
            self.broker.streams[stream].acknowledge(consumer, int(seq), body)
        elif subject.startswith("$JS.API.CONSUMER.MSG.NEXT."):
            self._pull(*subject.split(".")[-2:], reply)
        elif subject.startswith("$JS.API."):
            as_of = time.time() - STALE_SECONDS if fault == "stale" else None
            self._send(reply, json.dumps(self.broker.answer(subject, body, as_of)).encode())
        elif stream := self.broker.stream_for(subject):
            self._send(
                reply, json.dumps(self._store(stream, subject, body, headers, fault)).encode()
            )
        elif not self._send(subject, body, reply, headers) and reply:
            self._send(reply, b"", headers={"Status": "503"})

    def _store(self, stream, subject, body, headers, fault):
        self.published.append((subject, body))
        if fault == "in flight":
            return refusal(400, 10164)
        ack = stream.store(subject, body, headers)
        if fault == "skipped":
            for consumer in stream.consumers.values():
                if matches(consumer.config["filter_subject"], subject):
                    consumer.delivered = len(stream.messages)
        return ack

    def _pull(self, stream, consumer, inbox):
        if message := self.broker.streams[stream].deliver(consumer):
            ack = f"$JS.ACK.{stream}.{consumer}.1.{message.seq}.1.1.0"
            self._send(inbox, message.body, ack, message.headers, message.subject)
        else:
            self._send(inbox, b"", headers={"Status": "404"})

    def _send(self, to, body, reply="", headers=None, subject=None):
        listeners = [s for s in self.subscriptions if matches(s.subject, to)]
        if listeners and listeners[0].group:
            listeners = [self.rng.choice(listeners)]
        for listener in listeners:
            message = Msg(listener.client, subject or to, reply, body, headers)
            listener.callback(message)
        return bool(listeners)


class Client:
    is_connected, is_closed = True, False
    connected_server_version = SimpleNamespace(major=2, minor=9)

    def __init__(self, network):
        self._network, self.died, self._free_at = network, asyncio.Event(), 0
        self._nuid = SimpleNamespace(next=lambda: b"n%d" % next(network.numbers))

    def jetstream(self, **options):
        return JetStreamContext(self, **options)

    def new_inbox(self):
        return f"_INBOX.{next(self._network.numbers)}"

    async def connect(self, **options):
        pass

    async def flush(self, timeout):
        pass

    async def close(self):
        pass

    async def subscribe(self, subject, group, callback):
        await self._halt_if_dead()
        return self._listen(subject, group, lambda m: asyncio.ensure_future(callback(m)))

    def _listen(self, subject, group, callback):
        subscription = Subscription(self._network, self, subject, group, callback)
        self._network.subscriptions.append(subscription)
        return subscription

    async def publish(self, subject, payload=b"", reply="", headers=None):
        await self._halt_if_dead()
        network, loop = self._network, asyncio.get_running_loop()
        body, headers = bytes(payload), json.loads(json.dumps(headers or {}))
        fault = network.fault(subject, body, headers)
        # One connection keeps its order.
        self._free_at = max(self._free_at, loop.time()) + network.rng.uniform(0.001, 0.01)
        if fault != "lost":
            arrival = self._free_at + LATE_SECONDS * (fault == "late")
            loop.call_at(arrival, network.carry, subject, body, reply, headers, fault)
        if fault == "crash":
            network.subscriptions = [s for s in network.subscriptions if s.client is not self]
            self.died.set()
        await self._halt_if_dead()

    async def request(self, subject, payload=b"", timeout=0.5, headers=None):
        answer, inbox = asyncio.get_running_loop().create_future(), self.new_inbox()
        subscription = self._listen(inbox, "", lambda m: answer.done() or answer.set_result(m))
        try:
            await self.publish(subject, payload, inbox, headers)
            async with asyncio.timeout(timeout):
                message = await answer
        except TimeoutError:
            raise errors.TimeoutError from None
        finally:
            await subscription.unsubscribe()
        if message.headers == {"Status": "503"}:
            raise errors.NoRespondersError
        return message

    async def _halt_if_dead(self):
        if self.died.is_set():
            await self._network.never.wait()
