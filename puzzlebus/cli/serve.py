from pathlib import Path
from typing import Annotated

import typer

from puzzlebus.cli.services import Host, Port


def serve(
    port: Port = None,
    nats_port: Annotated[int, typer.Option(min=0, max=65535, help="The broker's port.")] = 4222,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where jobs are kept. Default: your data folder."),
    ] = None,
    cube_workers: Annotated[
        int, typer.Option(min=1, max=256, help="One for each core to use.")
    ] = 1,
    tiling_workers: Annotated[
        int, typer.Option(min=1, max=256, help="One for each core to use.")
    ] = 1,
    host: Host = None,
) -> None:
    """Start a broker and all four services.

    Prints the page's address, and restarts any service that dies.
    """
    from puzzlebus.runtime import supervisor
    from puzzlebus.runtime.settings import Settings

    workers = {"cube": cube_workers, "tiling": tiling_workers}
    supervisor.serve(Settings.read(port=port, host=host), nats_port, data, workers)
