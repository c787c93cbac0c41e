"""Step 1. Queens on a board, none attacking another."""

from pydantic import Field

from puzzlebus.runtime.work import Model, SearchRequest


class QueensResult(Model):
    count: int
    complete: bool


class QueensRequest(SearchRequest):
    """Count the ways to place the queens."""

    kind, service, answer = "queens", "tiling", QueensResult

    side: int = Field(8, ge=1, le=20)
    """The board's side."""
