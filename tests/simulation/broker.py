"""As much of JetStream as Puzzlebus uses, answering in the broker's own JSON."""

import base64
import json
import math
import re
import time
from dataclasses import dataclass, field
from functools import cache

ANY_TIME = "2027-01-15T08:00:00Z"


@cache
def _pattern(subject):
    return re.compile(re.escape(subject).replace(r"\*", "[^.]+").replace(">", ".+"))


def matches(wanted, subject):
    if "*" not in wanted and ">" not in wanted:
        return wanted == subject
    return _pattern(wanted).fullmatch(subject) is not None


def refusal(code, err_code):
    return {"error": {"code": code, "err_code": err_code, "description": "simulated"}}


@dataclass
class Message:
    seq: int
    subject: str
    body: bytes
    headers: dict
    stored_at: float
    deleted_at: float = math.inf

    def as_json(self):
        lines = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
        return {
            "seq": self.seq,
            "time": ANY_TIME,
            "subject": self.subject,
            "data": base64.b64encode(self.body).decode(),
            "hdrs": base64.b64encode(f"NATS/1.0\r\n{lines}\r\n".encode()).decode(),
        }


@dataclass
class Consumer:
    config: dict
    delivered: int = 0
    due: dict = field(default_factory=dict)
    """When each delivery that awaits its acknowledgement is to be made again."""


class Stream:
    def __init__(self, config):
        self.config, self.messages, self.consumers, self.ids = config, [], {}, {}

    def view(self, subject=">", as_of=None):
        moment = time.time() if as_of is None else as_of
        return [
            message
            for message in self.messages
            if message.stored_at <= moment < message.deleted_at
            and matches(subject, message.subject)
        ]

    def store(self, subject, body, headers):
        ack, now = {"stream": self.config["name"], "seq": len(self.messages) + 1}, time.time()
        if name := headers.get("Nats-Msg-Id"):
            if now < self.ids.get(name, 0):
                return {**ack, "duplicate": True}
            self.ids[name] = now + self.config["duplicate_window"] / 1e9
        if expected := headers.get("Nats-Expected-Last-Subject-Sequence"):
            last = max((message.seq for message in self.view(subject)), default=0)
            if last != int(expected):
                return refusal(400, 10071)
        self.messages.append(Message(ack["seq"], subject, body, headers, now))
        return ack

    def info(self, asked, as_of):
        state = dict.fromkeys(("messages", "bytes", "first_seq", "last_seq", "consumer_count"), 0)
        if subject := asked.get("subjects_filter"):
            state["subjects"] = {message.subject: 1 for message in self.view(subject, as_of)}
        return {"config": dict(self.config), "state": state}

    def get(self, asked, as_of):
        if subject := asked.get("last_by_subj"):
            found = self.view(subject, as_of)[-1:]
        else:
            found = [m for m in self.view(asked["next_by_subj"], as_of) if m.seq >= asked["seq"]]
        return {"message": found[0].as_json()} if found else refusal(404, 10037)

    def delete(self, seq):
        message = self.messages[seq - 1]
        if message.deleted_at < math.inf:
            return refusal(500, 10057)
        message.deleted_at = time.time()
        for consumer in self.consumers.values():
            consumer.due.pop(seq, None)
        return {"success": True}

    def waiting(self, consumer):
        return [
            m for m in self.view(consumer.config["filter_subject"]) if m.seq > consumer.delivered
        ]

    def consumer_info(self, name):
        if (consumer := self.consumers.get(name)) is None:
            return refusal(404, 10014)
        floor = min(consumer.due, default=consumer.delivered + 1) - 1
        return {
            "name": name,
            "stream_name": self.config["name"],
            "created": ANY_TIME,
            "config": dict(consumer.config),
            "delivered": {"consumer_seq": 0, "stream_seq": consumer.delivered},
            "ack_floor": {"consumer_seq": 0, "stream_seq": floor},
            "num_pending": len(self.waiting(consumer)),
            "num_ack_pending": len(consumer.due),
        }

    def upcoming(self, name):
        if (consumer := self.consumers.get(name)) is None:
            return None
        again = [self.messages[seq - 1] for seq, due in consumer.due.items() if due <= time.time()]
        return next(iter(again or self.waiting(consumer)), None)

    def deliver(self, name):
        if message := self.upcoming(name):
            consumer = self.consumers[name]
            consumer.delivered = max(consumer.delivered, message.seq)
            consumer.due[message.seq] = time.time() + consumer.config["ack_wait"] / 1e9
        return message

    def acknowledge(self, name, seq, word):
        consumer = self.consumers[name]
        if seq not in consumer.due:
            return
        if word == b"+WPI":
            consumer.due[seq] = time.time() + consumer.config["ack_wait"] / 1e9
        elif word.startswith(b"-NAK"):
            consumer.due[seq] = time.time() + json.loads(word[4:])["delay"] / 1e9
        elif self.config.get("retention") == "workqueue":
            self.delete(seq)
        else:
            del consumer.due[seq]


class Broker:
    def __init__(self):
        self.streams = {}

    def stream_for(self, subject):
        for stream in self.streams.values():
            if any(matches(wanted, subject) for wanted in stream.config["subjects"]):
                return stream
        return None

    def answer(self, subject, body, as_of=None):
        """A request to `$JS.API`. A read shows the streams as they were at `as_of`."""
        asked = json.loads(body or b"{}")
        match subject.split(".")[2:]:
            case ["STREAM", "CREATE", name]:
                return self.streams.setdefault(name, Stream(asked)).info({}, None)
            case ["STREAM", "INFO", name] if name not in self.streams:
                return refusal(404, 10059)
            case ["STREAM", "INFO", name]:
                return self.streams[name].info(asked, as_of)
            case ["STREAM", "MSG", "GET", name]:
                return self.streams[name].get(asked, as_of)
            case ["STREAM", "MSG", "DELETE", name]:
                return self.streams[name].delete(asked["seq"])
            case ["CONSUMER", "INFO", name, consumer]:
                return self.streams[name].consumer_info(consumer)
            case ["CONSUMER", "DURABLE", "CREATE", name, consumer]:
                self.streams[name].consumers.setdefault(consumer, Consumer(asked["config"]))
                return self.streams[name].consumer_info(consumer)
        raise NotImplementedError(subject)
