"""Kept walls in a file, with their keys and their progress, and back again."""

from typing import Literal

from pydantic import Field, ValidationError

from puzzlebus.kept.store import Change, Design, Label, WallStore
from puzzlebus.messages.walls import EVENT_DATA, EventType, Handed
from puzzlebus.runtime import plain_text
from puzzlebus.runtime.problems import BadInput, explain
from puzzlebus.runtime.work import Data, Model


class _Change(Model):
    type: EventType | Literal["held", "released"]
    data: Data
    by_organiser: bool
    at: float = 0


class SavedWall(Model):
    label: Label
    request: Data
    result: Data
    changes: list[_Change] = Field(fail_fast=True)

    async def restore(self, wall_store: WallStore) -> bool:
        """False if the wall is there already. It is then left as it is."""
        changes = [Change(**dict(change)) for change in self.changes]
        return await wall_store.restore(self.label, Design(self.request, self.result), changes)


class Backup(Model):
    format: Literal["puzzlebus-walls"]
    version: Literal[1]
    walls: list[SavedWall]


async def take(wall_store: WallStore) -> Backup:
    walls = []
    for label in await wall_store.labels():
        changes = [entry.change._asdict() async for entry in wall_store.entries(label.viewer, 0)]
        if design := await wall_store.design(label.viewer):  # Unless it has just been deleted.
            walls.append(SavedWall.parse({"label": label, "changes": changes, **design._asdict()}))
    return Backup(format="puzzlebus-walls", version=1, walls=walls)


def read(content: bytes) -> Backup:
    public = dict[str, type[Model]](EVENT_DATA.items())
    try:
        backup = Backup.model_validate_json(plain_text.decoded(content))
        for change in (change for wall in backup.walls for change in wall.changes):
            public.get(change.type, Handed).model_validate(change.data)
    except ValidationError as error:
        raise BadInput("bad-backup", problem=explain(error).as_value) from None
    except UnicodeDecodeError:
        raise BadInput("not-utf-8", name="it").quoted_in("bad-backup") from None
    return backup
