"""The OpenAPI and AsyncAPI documents, made from the models."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version

from pydantic import BaseModel, ConfigDict
from pydantic.json_schema import models_json_schema

from puzzlebus.messages.catalogue import CALLS, REQUESTS
from puzzlebus.runtime.events import ID_PATTERN, Event, JobEnd, JobStatus
from puzzlebus.runtime.work import Data
from puzzlebus_gateway.api import ROOT

_CLOUD_EVENT_ATTRIBUTES = "specversion id source type subject time datacontenttype dataschema"


class ProblemDetails(BaseModel):
    """RFC 9457."""

    model_config = ConfigDict(extra="allow")

    type: str
    title: str
    status: int
    detail: str


class Accepted(BaseModel):
    id: str
    url: str


class Uploaded(BaseModel):
    picture: str


def _ref(model: type[BaseModel]) -> Data:
    return {"$ref": f"#/components/schemas/{model.__name__}"}


def _schemas() -> Data:
    questions = [*REQUESTS.values(), *CALLS.values()]
    models = [*questions, *(question.answer for question in questions)]
    others: list[type[BaseModel]] = [Event, JobEnd, JobStatus, ProblemDetails, Accepted, Uploaded]
    schemas: Data = models_json_schema(
        [(model, "validation") for model in [*models, *others]],
        ref_template="#/components/schemas/{model}",
    )[1]["$defs"]
    for kind, model in REQUESTS.items():
        schema = schemas[model.__name__]
        schema["properties"]["kind"] = {"const": kind}
        schema["required"] = ["kind", *schema.get("required", [])]
    results = [*(_ref(model.answer) for model in REQUESTS.values()), {"type": "null"}]
    for holder in (JobEnd, JobStatus):
        schemas[holder.__name__]["properties"]["result"]["anyOf"] = results
    return schemas


def _info(description: str) -> Data:
    return {"title": "Puzzlebus", "version": version("puzzlebus"), "description": description}


def _json(schema: Data) -> Data:
    return {"content": {"application/json": {"schema": schema}}}


def _operation(summary: str, status: int, response: Data, **more: object) -> Data:
    problem = {"application/problem+json": {"schema": _ref(ProblemDetails)}}
    responses = {
        str(status): {"description": summary, **response},
        "default": {"description": "A problem. 429 and 503 have Retry-After.", "content": problem},
    }
    return {"summary": summary, "responses": responses, **more}


def _parameter(place: str, name: str, **schema: object) -> Data:
    return {"in": place, "name": name, "required": place == "path", "schema": schema}


@cache
def openapi() -> Data:
    schemas = _schemas()
    a_file: Data = {"content": {"application/octet-stream": {}}}
    job = [_parameter("path", "id", type="string", pattern=f"^{ID_PATTERN}$")]
    requests = {"oneOf": [_ref(model) for model in REQUESTS.values()]}
    file_names = sorted({name for m in REQUESTS.values() for name in m.files + m.extra_files})
    file_options = {
        name: _parameter("query", name, **schemas[model.__name__]["properties"][name])
        for model in REQUESTS.values()
        for name in (option.replace("_", "-") for option in model.file_options)
    }
    submit = _operation(
        "Start a job",
        202,
        _json(_ref(Accepted)),
        requestBody=_json(requests),
        parameters=[_parameter("header", "Idempotency-Key", type="string")],
    )
    paths = {
        "/pictures": {
            "post": _operation("Store a picture", 201, _json(_ref(Uploaded)), requestBody=a_file)
        },
        "/jobs": {"post": submit},
        "/jobs/{id}": {
            "parameters": job,
            "get": _operation("A job's state and result", 200, _json(_ref(JobStatus))),
            "delete": _operation("Cancel a job", 200, _json(_ref(JobStatus))),
        },
        "/jobs/{id}/events": {
            "parameters": [*job, _parameter("query", "after", type="integer", minimum=0)],
            "get": _operation("A websocket of the job's events; see /asyncapi.json", 101, {}),
        },
        "/jobs/{id}/files/{name}": {
            "parameters": [
                *job,
                _parameter("path", "name", enum=file_names),
                *file_options.values(),
            ],
            "get": _operation("One of a job's files", 200, a_file),
        },
    }
    for kind, call in CALLS.items():
        answer, body = _json(_ref(call.answer)), _json(_ref(call))
        paths[f"/calls/{kind}"] = {
            "post": _operation(call.__doc__ or kind, 200, answer, requestBody=body)
        }
    return {
        "openapi": "3.1.0",
        "info": _info(
            "Cube mosaics, and solvers for cubes, packing, edge matching and sliding tiles."
        ),
        "paths": {ROOT + path: item for path, item in paths.items()},
        "security": [{}, {"token": []}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


@cache
def asyncapi() -> Data:
    job = {"id": {"description": "The job's id."}}
    headers = {f"ce-{name}": {"type": "string"} for name in _CLOUD_EVENT_ATTRIBUTES.split()}
    packed = {
        "contentType": "application/msgpack",
        "headers": {"type": "object", "properties": headers},
    }

    def on_nats(name: str, description: str, payload: Data, tokens: Sequence[str] = ()) -> Data:
        subject = ["puzzlebus.jobs.{id}.{kind}", name, *(f"{{{token}}}" for token in tokens)]
        return {
            "address": ".".join(subject),
            "description": description,
            "servers": [{"$ref": "#/servers/broker"}],
            "parameters": {**job, "kind": {"enum": list(REQUESTS)}, **{t: {} for t in tokens}},
            "messages": {name: {**packed, "payload": payload}},
        }

    channels = {
        "websocket": {
            "address": f"{ROOT}/jobs/{{id}}/events",
            "description": "A job's events, from the first or from the one after `?after=SEQ`.",
            "servers": [{"$ref": "#/servers/gateway"}],
            "parameters": job,
            "messages": {"event": {"contentType": "application/json", "payload": _ref(Event)}},
        },
        "end": on_nats(
            "end", "Each job has exactly one, in the stream PUZZLEBUS_JOBS.", _ref(JobEnd)
        ),
    }
    data = {"type": "object", "required": ["id", "kind", "label"]}
    for name, tokens in {"accepted": [], "progress": ["name"], "part": ["round", "part"]}.items():
        description = f"The `data` of a websocket's `{name}` frame."
        channels[name] = on_nats(name, description, data, tokens)
    return {
        "asyncapi": "3.0.0",
        "info": _info("The events of a job, over a websocket and over NATS."),
        "servers": {
            "gateway": {"host": "127.0.0.1:8080", "protocol": "ws"},
            "broker": {"host": "127.0.0.1:4222", "protocol": "nats"},
        },
        "channels": channels,
        "operations": {
            name: {"action": "send", "channel": {"$ref": f"#/channels/{name}"}} for name in channels
        },
        "components": {"schemas": _schemas()},
    }
