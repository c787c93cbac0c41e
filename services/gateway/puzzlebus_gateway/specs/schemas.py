"""What both documents share."""

from functools import cache
from importlib.metadata import version

from pydantic import BaseModel, ConfigDict
from pydantic.json_schema import models_json_schema

from puzzlebus.messages import MosaicCube, camera, walls
from puzzlebus.messages.catalogue import CALLS, REQUESTS
from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.runtime.events import Event, JobEnd, JobStatus
from puzzlebus.runtime.work import Data
from puzzlebus_gateway.api import Erased


class ProblemDetails(BaseModel):
    """RFC 9457."""

    model_config = ConfigDict(extra="allow")

    type: str
    title: str
    status: int
    detail: str
    code: str | None = None
    option: str | None = None
    values: Data = {}


class Accepted(BaseModel):
    id: str
    url: str


class Uploaded(BaseModel):
    picture: str


class JobEvent(BaseModel):
    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True)

    id: str
    kind: str
    label: str | None


class JobProgress(JobEvent):
    stage: str
    round: int | None = None
    parts: int | None = None
    """How many `part` events that round will have."""
    wall: MosaicHead | None = None
    """Before a mosaic's first part: its result, less its cubes, `options` and `gave_way`."""
    best: Data | None = None
    score: float | None = None
    note: str | None = None


class JobPart(JobEvent):
    round: int
    part: int
    cubes: list[MosaicCube] | None = None
    """Of a mosaic: some of its cubes, solved. They have no `builder` yet."""


_OTHER_MODELS: list[type[BaseModel]] = [
    *(Event, JobEvent, JobProgress, JobPart, JobEnd, JobStatus, ProblemDetails, Accepted, Uploaded),
    Erased,
    *(
        walls.Keeping,
        walls.WallKeys,
        walls.KeptWall,
        walls.Placing,
        walls.Placed,
        walls.Twins,
        walls.Joining,
        walls.Joined,
        walls.Marking,
        walls.Marked,
        walls.Report,
        walls.Holding,
        walls.Standings,
        walls.Handover,
        walls.WallEvent,
    ),
    *walls.EVENT_DATA.values(),
    camera.OnePhoto,
    camera.WallPhoto,
]


def ref(model: type[BaseModel]) -> Data:
    return {"$ref": f"#/components/schemas/{model.__name__}"}


@cache
def definitions() -> Data:
    questions = [*REQUESTS.values(), *CALLS.values()]
    lists = [model.list_answer for model in REQUESTS.values() if model.list_answer]
    models = [*questions, *(question.answer for question in questions), *lists]
    schemas: Data = models_json_schema(
        [(model, "validation") for model in [*models, *_OTHER_MODELS]],
        ref_template="#/components/schemas/{model}",
    )[1]["$defs"]
    for kind, model in REQUESTS.items():
        schema = schemas[model.__name__]
        schema["properties"]["kind"] = {"const": kind}
        schema["required"] = ["kind", *schema.get("required", [])]
    results = [
        *(ref(model.answer) for model in REQUESTS.values()),
        *map(ref, lists),
        {"type": "null"},
    ]
    for holder in (JobEnd, JobStatus):
        schemas[holder.__name__]["properties"]["result"]["anyOf"] = results
    return schemas


def info(description: str) -> Data:
    return {"title": "Puzzlebus", "version": version("puzzlebus"), "description": description}
