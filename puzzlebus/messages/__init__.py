"""Requests, results and events. Each request's `kind` is its name over HTTP."""

from puzzlebus.messages._cube import CubeRequest, CubeResult
from puzzlebus.messages._edges import (
    EdgesAnalyseRequest,
    EdgesAnalysis,
    EdgesGenerateRequest,
    EdgesPuzzle,
    EdgesRequest,
    EdgesResult,
)
from puzzlebus.messages._mosaic import MosaicCube, MosaicRequest, MosaicResult
from puzzlebus.messages._packing import (
    PackGenerateRequest,
    PackGenerateResult,
    PackPuzzle,
    PackRequest,
    PackResult,
    Shape,
)
from puzzlebus.messages._pattern import Hold, PatternRequest, PatternResult
from puzzlebus.messages._sliding import (
    SlideBoard,
    SlideRequest,
    SlideResult,
    SlideShuffleRequest,
    SlideStep,
)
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
]
