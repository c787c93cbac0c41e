import sys
from pathlib import Path
from typing import Annotated

import typer

from puzzlebus.cli.services import Host, Port
from puzzlebus.runtime.problems import Problem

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
    opens_the_page: Annotated[
        bool, typer.Option("--open", help="Open the studio in your browser.")
    ] = False,
    fetch_broker: Annotated[
        bool,
        typer.Option(
            "--fetch-broker", help="If nats-server is not installed, download it without asking."
        ),
    ] = False,
) -> None:
    """Start a broker, a gateway and the workers.

    Prints the page's address, and restarts any service that dies.
    """
    from puzzlebus.runtime.settings import Settings
    from puzzlebus.supervisor import room, serving

    workers = {"cube": cube_workers, "tiling": tiling_workers, "image": image_workers}
    settings = Settings.read(port=port, host=host)
    if (opens_the_page or lan) and serving.is_running(settings):
        if lan:
            raise Problem("already-running")
        print("Puzzlebus is already running. This opens its page.")
        return serving.open_the_page(settings)
    _see_to_the_broker(fetch_broker)
    lan_host = None
    if lan:
        if "host" not in settings.model_fields_set:
            settings = settings.model_copy(update={"host": room.EVERYWHERE})
        lan_host = _chosen_address() if room.needs_an_address(settings) else settings.host
    serving.serve(
        settings, nats_port, data, workers, lan_host=lan_host, opens_the_page=opens_the_page
    )


def _see_to_the_broker(may_fetch: bool) -> None:
    from puzzlebus.supervisor import release

    if release.find():
        return
    build = release.for_this_machine()
    if not build.digest:
        raise Problem("no-broker-installed")
    if not may_fetch:
        if not sys.stdin.isatty():
            raise Problem("may-fetch-the-broker")
        print("Puzzlebus needs the free program nats-server, which this computer does not have.")
        if not typer.confirm("Download it from its makers, at github.com?", default=True):
            raise Problem("no-broker-installed")
    print(f"Downloading {build.url}", flush=True)
    release.fetch(build)


def _chosen_address() -> str:
    """Where phones are to reach this machine. With nobody to ask, the default route decides."""
    from puzzlebus.supervisor import room

    addresses = room.own_addresses()
    if not addresses:
        raise Problem("no-network-address")
    if len(addresses) == 1:
        return addresses[0].number
    print("This computer is on several networks:")
    for number, address in enumerate(addresses, 1):
        print(f"  {number}. {address}")
    if not sys.stdin.isatty():
        if not addresses[0].is_usual:
            raise Problem("several-addresses")
        print("The first is used. If the phones are on another, give its address with --host.")
        return addresses[0].number
    choices = {str(number): address.number for number, address in enumerate(addresses, 1)}
    while (answer := typer.prompt("Which one are the phones on?", default="1")) not in choices:
        print(f"Type a number from 1 to {len(choices)}.")
    return choices[answer]
