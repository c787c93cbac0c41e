from pathlib import Path
from typing import Annotated

import typer

from puzzlebus.cli.services import Host, Port, require_posix

Workers = Annotated[int, typer.Option(min=1, max=256, help="One for each core to use.")]


def serve(
    port: Port = None,
    nats_port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="The broker's port. Default: 4222, or a free one."),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where jobs are kept. Default: your data folder."),
    ] = None,
    cube_workers: Workers = 1,
    tiling_workers: Workers = 1,
    image_workers: Workers = 1,
    host: Host = None,
    lan: Annotated[
        bool,
        typer.Option(
            "--lan", help="Let phones on this network build kept walls. All else needs a token."
        ),
    ] = False,
) -> None:
    """Start a broker, a gateway and the workers.

    Prints the page's address, and restarts any service that dies.
    """
    require_posix()
    from puzzlebus.runtime.settings import Settings
    from puzzlebus.supervisor import room, serving

    workers = {"cube": cube_workers, "tiling": tiling_workers, "image": image_workers}
    settings = Settings.read(port=port, host=host)
    if lan and "host" not in settings.model_fields_set:
        settings = settings.model_copy(update={"host": room.EVERYWHERE})
    serving.serve(settings, nats_port, data, workers, lan)
