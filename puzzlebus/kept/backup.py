"""Kept walls in a file, with their keys and their progress, and back again."""

from typing import Literal

from pydantic import Field, ValidationError

from puzzlebus.kept.shelf import Change, Design, Label, Shelf
from puzzlebus.messages.walls import EVENT_DATA, EventType
from puzzlebus.runtime.problems import BadInput, explain
from puzzlebus.runtime.work import Data, Model


class _Change(Model):
    type: EventType
    data: Data
    by_organiser: bool


class SavedWall(Model):
    label: Label
    request: Data
    result: Data
    changes: list[_Change] = Field(fail_fast=True)

    async def restore(self, shelf: Shelf) -> bool:
        """False if the wall is there already. It is then left as it is."""
        changes = [Change(**dict(change)) for change in self.changes]
        return await shelf.restore(self.label, Design(self.request, self.result), changes)


class Backup(Model):
    format: Literal["puzzlebus-walls"]
    version: Literal[1]
    walls: list[SavedWall]


async def take(shelf: Shelf) -> Backup:
    walls = []
    for label in await shelf.labels():
        changes = [entry.change._asdict() async for entry in shelf.entries(label.viewer, 0)]
        if design := await shelf.design(label.viewer):  # Unless it has just been deleted.
            walls.append(SavedWall.parse({"label": label, "changes": changes, **design._asdict()}))
    return Backup(format="puzzlebus-walls", version=1, walls=walls)


def read(content: bytes) -> Backup:
    try:
        backup = Backup.model_validate_json(content)
        for change in (change for wall in backup.walls for change in wall.changes):
            EVENT_DATA[change.type].model_validate(change.data)
    except ValidationError as error:
        raise BadInput(f"the file is not a whole backup of walls: {explain(error)}") from None
    return backup
