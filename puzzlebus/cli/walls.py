"""A server's kept walls: list them, back them up, and restore them."""

import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from puzzlebus.cli.terminal import counted
from puzzlebus.runtime.problems import BadInput

if TYPE_CHECKING:
    from puzzlebus.kept.store import WallStore

T = TypeVar("T")
File = Annotated[Path, typer.Argument(metavar="FILE")]

app = typer.Typer()


def _on_the_broker(work: Callable[["WallStore"], Awaitable[T]]) -> T:
    import asyncio

    from puzzlebus.kept.store import WallStore
    from puzzlebus.runtime.jetstream.listening import connected
    from puzzlebus.runtime.settings import Settings

    async def run() -> T:
        async with connected(Settings.read()) as bus:
            await bus.persist(bus.layout.ensure)
            return await work(WallStore(bus))

    return asyncio.run(run())


@app.callback(invoke_without_command=True)
def walls(context: typer.Context) -> None:
    """List a server's kept walls, each with its organiser's page. Or back them up.

    The broker is at PUZZLEBUS_NATS_URL, and the links go to PUZZLEBUS_PUBLIC_URL or PUZZLEBUS_PORT.
    """
    if context.invoked_subcommand:
        return
    from puzzlebus.runtime.settings import Settings

    settings = Settings.read()
    gateway = settings.public_url or f"http://127.0.0.1:{settings.port}"
    found = _on_the_broker(lambda wall_store: wall_store.labels())
    for label in found:
        page = f"{gateway}/organise?wall={label.organiser}"
        # Quoted, so that no title can move the cursor or forge a line.
        print(f"{label.kept[:10]} {label.cubes:>6,} cubes  {page}  {label.title!r}")
    if not found:
        print("No wall is kept.")


@app.command()
def backup(file: File) -> None:
    """Write every kept wall to a new file, with its keys and its progress."""
    from puzzlebus.kept import backup

    if file.exists():
        raise BadInput("backup-exists", file=file)
    taken = _on_the_broker(backup.take)
    file.touch(0o600, exist_ok=False)  # It holds the organisers' keys.
    try:
        with file.open("wb") as written:
            written.write(taken.model_dump_json().encode())
            written.flush()
            os.fsync(written.fileno())
    except BaseException:
        file.unlink()
        raise
    print(
        f"Wrote {counted(len(taken.walls), 'wall')} to {file}. It has their keys: keep it private."
    )


@app.command()
def restore(file: File) -> None:
    """Put a backup's walls on the server. Their links and QR codes have the same keys as before.

    A wall that the server still has is left as it is.
    """
    from puzzlebus.kept import backup

    if not file.is_file():
        raise BadInput("no-such-file", file=file)
    saved = backup.read(file.read_bytes())

    async def restore_each(wall_store: "WallStore") -> None:
        for wall in saved.walls:
            outcome = (
                "Restored" if await wall.restore(wall_store) else "Already there, and left alone:"
            )
            print(outcome, repr(wall.label.title))

    _on_the_broker(restore_each)
    if not saved.walls:
        print("The backup holds no wall.")
