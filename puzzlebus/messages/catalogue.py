"""The public models, and every kind of job and of call by its name."""

from collections.abc import Mapping

from puzzlebus.messages.camera import CheckCall, CheckResult, ScanCall, ScanResult
from puzzlebus.messages.cube import CubeList, CubeRequest, CubeResult
from puzzlebus.messages.edges import (
    EdgesAnalyseRequest,
    EdgesAnalysis,
    EdgesGenerateRequest,
    EdgesPuzzle,
    EdgesRequest,
    EdgesResult,
)
from puzzlebus.messages.mending import MendCall, Mending
from puzzlebus.messages.mosaic import MosaicCube, MosaicRequest, MosaicResult
from puzzlebus.messages.packing import (
    PackExport,
    PackExportRequest,
    PackGenerateRequest,
    PackGenerateResult,
    PackPuzzle,
    PackRequest,
    PackResult,
    Shape,
)
from puzzlebus.messages.pattern import Hold, PatternRequest, PatternResult
from puzzlebus.messages.sliding import (
    SlideBoard,
    SlideList,
    SlideRequest,
    SlideResult,
    SlideShuffleRequest,
    SlideStep,
)
from puzzlebus.messages.walls import KeptWall, WallEvent, WallKeys
from puzzlebus.origins import Origin
from puzzlebus.runtime.events import Event, JobEnd, JobStatus
from puzzlebus.runtime.problems import BadInput, Problem
from puzzlebus.runtime.work import Call, Model, Request

__all__ = [
    "CheckCall",
    "CheckResult",
    "CubeList",
    "CubeRequest",
    "CubeResult",
    "EdgesAnalyseRequest",
    "EdgesAnalysis",
    "EdgesGenerateRequest",
    "EdgesPuzzle",
    "EdgesRequest",
    "EdgesResult",
    "Event",
    "Hold",
    "JobEnd",
    "JobStatus",
    "KeptWall",
    "MendCall",
    "Mending",
    "MosaicCube",
    "MosaicRequest",
    "MosaicResult",
    "PackExport",
    "PackExportRequest",
    "PackGenerateRequest",
    "PackGenerateResult",
    "PackPuzzle",
    "PackRequest",
    "PackResult",
    "PatternRequest",
    "PatternResult",
    "Problem",
    "ScanCall",
    "ScanResult",
    "Shape",
    "SlideBoard",
    "SlideList",
    "SlideRequest",
    "SlideResult",
    "SlideShuffleRequest",
    "SlideStep",
    "WallEvent",
    "WallKeys",
]

REQUESTS, CALLS = Request.kinds(), Call.kinds()


def parse_request(body: object) -> Request:
    if isinstance(body, Request):
        return body
    if not isinstance(body, Mapping):
        raise BadInput("request-form")
    if (kind := body.get("kind")) is None:
        raise BadInput("kind-missing", "kind", kinds=list(REQUESTS))
    if not isinstance(kind, str) or kind not in REQUESTS:
        raise BadInput("unknown-kind", "kind", kind=str(kind)[:40], kinds=list(REQUESTS))
    return REQUESTS[kind].parse({name: value for name, value in body.items() if name != "kind"})


def result_of(origin: Origin, data: object) -> Model:
    """A job's result as its model. A wall keeps its origin, from which it writes its files."""
    result = origin.request.result_model.model_validate(data)
    if isinstance(result, MosaicResult):
        result._origin = origin
    return result
