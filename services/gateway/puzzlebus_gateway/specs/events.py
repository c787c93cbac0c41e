"""The AsyncAPI document."""

from pydantic import BaseModel

from puzzlebus.messages import walls
from puzzlebus.messages.catalogue import REQUESTS
from puzzlebus.runtime.events import Event, JobEnd
from puzzlebus.runtime.work import Data
from puzzlebus_gateway.api import ROOT
from puzzlebus_gateway.specs.schemas import (
    JobEvent,
    JobPart,
    JobProgress,
    definitions,
    info,
    ref,
)

_CLOUD_EVENT_ATTRIBUTES = "specversion id source type subject time datacontenttype dataschema"


def _on_nats(
    address: str, name: str, about: str, payload: type[BaseModel], /, **tokens: Data
) -> Data:
    headers = {f"ce-{name}": {"type": "string"} for name in _CLOUD_EVENT_ATTRIBUTES.split()}
    message = {
        "contentType": "application/msgpack",
        "headers": {"type": "object", "properties": headers},
        "payload": ref(payload),
    }
    return {
        "address": address,
        "description": about,
        "servers": [{"$ref": "#/servers/broker"}],
        "parameters": tokens,
        "messages": {name: message},
    }


def _websocket(path: str, whose: str, frame: type[BaseModel], **parameters: Data) -> Data:
    return {
        "address": ROOT + path,
        "description": f"{whose} events, from the first or from the one after `?after=SEQ`.",
        "servers": [{"$ref": "#/servers/gateway"}],
        "parameters": parameters,
        "messages": {"event": {"contentType": "application/json", "payload": ref(frame)}},
    }


def _job_channels() -> Data:
    job = {"description": "The job's id."}

    def event(name: str, payload: type[BaseModel], *tokens: str, about: str = "") -> Data:
        address = ".".join(["puzzlebus.jobs.{id}.{kind}", name, *(f"{{{t}}}" for t in tokens)])
        about = about or f"The `data` of a websocket's `{name}` frame."
        more: Data = {token: {} for token in tokens}
        return _on_nats(
            address, name, about, payload, id=job, kind={"enum": list(REQUESTS)}, **more
        )

    return {
        "websocket": _websocket("/jobs/{id}/events", "A job's", Event, id=job),
        "end": event(
            "end", JobEnd, about="Each job has exactly one, in the stream PUZZLEBUS_JOBS."
        ),
        "accepted": event("accepted", JobEvent),
        "progress": event("progress", JobProgress, "name"),
        "part": event("part", JobPart, "round", "part"),
    }


def _wall_channels() -> Data:
    key, viewer = {"description": "Any of its keys."}, {"description": "The viewer's key."}
    channels = {
        "wallWebsocket": _websocket(
            "/walls/{key}/events", "A kept wall's", walls.WallEvent, key=key
        )
    }
    for name, payload in walls.EVENT_DATA.items():
        address, about = f"puzzlebus.walls.{{viewer}}.{name}", payload.__doc__ or name
        channels[name] = _on_nats(address, name, about, payload, viewer=viewer)
    return channels


def asyncapi(gateway: str, brokers: str) -> Data:
    """For the servers at these addresses. Of a cluster, it names the first broker."""
    scheme, _, host = gateway.partition("://")
    broker = brokers.replace(",", " ").split()[0].rpartition("//")[2].rpartition("@")[2]
    channels = _job_channels() | _wall_channels()
    return {
        "asyncapi": "3.0.0",
        "info": info("The events of jobs and of kept walls, over websockets and over NATS."),
        "servers": {
            "gateway": {"host": host, "protocol": scheme.replace("http", "ws")},
            "broker": {"host": broker, "protocol": "nats"},
        },
        "channels": channels,
        "operations": {
            name: {"action": "send", "channel": {"$ref": f"#/channels/{name}"}} for name in channels
        },
        "components": {"schemas": definitions()},
    }
