"""The OpenAPI document."""

from functools import cache

from pydantic import BaseModel

from puzzlebus.kept import keys
from puzzlebus.messages import MendCall, Mending, MosaicRequest, camera, walls
from puzzlebus.messages.catalogue import CALLS, REQUESTS
from puzzlebus.runtime.events import ID_PATTERN, JobStatus
from puzzlebus.runtime.work import Data
from puzzlebus_gateway.api import ROOT, Erased
from puzzlebus_gateway.specs.schemas import (
    Accepted,
    ProblemDetails,
    Uploaded,
    definitions,
    info,
    ref,
)

_A_FILE: Data = {"content": {"application/octet-stream": {}}}


def _json(schema: Data) -> Data:
    return {"content": {"application/json": {"schema": schema}}}


def _operation(summary: str, status: int, response: Data, **more: object) -> Data:
    problem = {"application/problem+json": {"schema": ref(ProblemDetails)}}
    responses = {
        str(status): {"description": summary, **response},
        "default": {"description": "A problem. 429 and 503 have Retry-After.", "content": problem},
    }
    return {"summary": summary, "responses": responses, **more}


def _parameter(place: str, name: str, **schema: object) -> Data:
    return {"in": place, "name": name, "required": place == "path", "schema": schema}


def _wall_paths(file_options: list[Data]) -> Data:
    def by_key(*more: Data, **operations: Data) -> Data:
        key = _parameter("path", "key", type="string", pattern=f"^{keys.PATTERN}$")
        open_to_all: Data = {
            verb: operation | {"security": []} for verb, operation in operations.items()
        }
        return {"parameters": [key, *more], **open_to_all}

    def taking(
        body: type[BaseModel], summary: str, answer: type[BaseModel], status: int = 200
    ) -> Data:
        return _operation(summary, status, _json(ref(answer)), requestBody=_json(ref(body)))

    place = [_parameter("path", name, type="integer", minimum=1) for name in ("row", "column")]
    name = _parameter("path", "name", enum=[*MosaicRequest.files, *MosaicRequest.extra_files])
    return {
        "/walls": {"post": taking(walls.Keeping, "Keep a finished mosaic", walls.WallKeys, 201)},
        "/jobs/{id}/walls": {
            "parameters": [_parameter("path", "id", type="string")],
            "get": _operation("Kept walls that equal this job's", 200, _json(ref(walls.Twins))),
        },
        "/walls/{key}": by_key(
            get=_operation("A kept wall, and how far it is", 200, _json(ref(walls.KeptWall))),
            delete=_operation("Delete a kept wall", 200, {}),
        ),
        "/walls/{key}/cubes/{row}/{column}": by_key(
            *place, put=taking(walls.Placing, "Place a cube, or take it out", walls.Placed)
        ),
        "/walls/{key}/builders": by_key(
            get=_operation("Who has each share, and the pace", 200, _json(ref(walls.Standings))),
            post=taking(walls.Joining, "Take a share", walls.Joined),
        ),
        "/walls/{key}/builders/{builder}": by_key(
            _parameter("path", "builder", type="integer", minimum=1),
            put=taking(walls.Marking, "Say that a share is on paper, or free", walls.Marked),
        ),
        "/walls/{key}/reports": by_key(
            post=taking(walls.Report, "Say where a phone is, and hold cubes", walls.Holding)
        ),
        "/walls/{key}/handovers": by_key(
            post=taking(walls.Handover, "Give cubes to another builder", walls.Handed)
        ),
        "/walls/{key}/mend": by_key(post=taking(MendCall, "The call mend, for a builder", Mending)),
        "/walls/{key}/scan": by_key(
            post=taking(camera.OnePhoto, "Read one face, for a builder", camera.ScanResult)
        ),
        "/walls/{key}/check": by_key(
            post=taking(camera.WallPhoto, "Check it, for the organiser", camera.CheckResult)
        ),
        "/walls/{key}/events": by_key(
            _parameter("query", "after", type="integer", minimum=0),
            get=_operation("A websocket of the wall's events; see /asyncapi.json", 101, {}),
        ),
        "/walls/{key}/files/{name}": by_key(
            name, *file_options, get=_operation("One of its files", 200, _A_FILE)
        ),
        "/walls/{key}/qr.svg": by_key(
            _parameter("query", "builder", type="integer", minimum=1),
            get=_operation("The builders' link", 200, {"content": {"image/svg+xml": {}}}),
        ),
    }


@cache
def openapi() -> Data:
    schemas = definitions()
    job = [_parameter("path", "id", type="string", pattern=f"^{ID_PATTERN}$")]
    requests = {"oneOf": [ref(model) for model in REQUESTS.values()]}
    file_names = sorted({name for m in REQUESTS.values() for name in m.files + m.extra_files})
    file_options = {
        name: _parameter("query", name, **schemas[model.__name__]["properties"][name])
        for model in REQUESTS.values()
        for name in (option.replace("_", "-") for option in model.file_options)
    }
    submit = _operation(
        "Start a job",
        202,
        _json(ref(Accepted)),
        requestBody=_json(requests),
        parameters=[_parameter("header", "Idempotency-Key", type="string")],
    )
    paths = {
        "/pictures": {
            "post": _operation("Store a picture", 201, _json(ref(Uploaded)), requestBody=_A_FILE)
        },
        "/pictures/{id}": {
            "parameters": job,
            "delete": _operation("Erase a picture", 200, _json(ref(Erased))),
        },
        "/jobs": {"post": submit},
        "/jobs/{id}": {
            "parameters": job,
            "get": _operation("A job's state and result", 200, _json(ref(JobStatus))),
            "delete": _operation(
                "Cancel a job. With erase, also erase it and its files",
                200,
                _json({"oneOf": [ref(JobStatus), ref(Erased)]}),
                parameters=[_parameter("query", "erase", type="boolean")],
            ),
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
            "get": _operation("One of a job's files", 200, _A_FILE),
        },
    }
    paths |= _wall_paths(list(file_options.values()))
    for kind, call in CALLS.items():
        answer, body = _json(ref(call.answer)), _json(ref(call))
        paths[f"/calls/{kind}"] = {
            "post": _operation(call.__doc__ or kind, 200, answer, requestBody=body)
        }
    return {
        "openapi": "3.1.0",
        "info": info(
            "Cube mosaics, and solvers for cubes, packing, edge matching and sliding tiles."
        ),
        "paths": {ROOT + path: item for path, item in paths.items()},
        "security": [{}, {"token": []}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
