"""Requests, results and events. Each request's `kind` is its name over HTTP."""

from puzzlebus.messages.cube import CubeRequest, CubeResult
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
    SlideRequest,
    SlideResult,
    SlideShuffleRequest,
    SlideStep,
)
from puzzlebus.messages.walls import KeptWall, WallEvent, WallKeys
from puzzlebus.runtime.events import Event, JobEnd, JobStatus
from puzzlebus.runtime.problems import Problem

__all__ = [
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
    "PackGenerateRequest",
    "PackGenerateResult",
    "PackPuzzle",
    "PackRequest",
    "PackResult",
    "PatternRequest",
    "PatternResult",
    "Problem",
    "Shape",
    "SlideBoard",
    "SlideRequest",
    "SlideResult",
    "SlideShuffleRequest",
    "SlideStep",
    "WallEvent",
    "WallKeys",
]
