"""What slows a builder's tap: large uploads beside it, and a broker that syncs to disk."""

import io
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import numpy as np
from PIL import Image

from bench.measuring import Skipped, report, timed
from puzzlebus.supervisor import broker
from tests.harness import Deployment
from tests.walls import keep_wall

UPLOADS = 12


@contextmanager
def _server(syncing: bool) -> Iterator[Deployment]:
    with tempfile.TemporaryDirectory() as folder, Deployment(folder) as deployment:
        config = deployment.folder / "nats.conf"
        config.write_text("jetstream { sync_interval: always }" if syncing else "")
        deployment.broker("-c", config)
        for service in ("image", "cube"):
            deployment.worker(service)
        deployment.gateway()
        yield deployment


def _tapper(server: Deployment) -> Callable[[], float]:
    """Each call makes a tap, and gives its milliseconds."""
    path, numbers = f"walls/{keep_wall(server)['builder']}/cubes/1/1", count()

    def tap() -> float:
        time.sleep(0.02)
        seconds, reply = timed(lambda: server.api("PUT", path, {"placed": next(numbers) % 2 == 0}))
        assert reply.status == 200
        return 1000 * seconds

    return tap


def _large_picture() -> bytes:
    file, noise = io.BytesIO(), np.random.default_rng(0).integers(256, size=(4000, 5000, 3))
    Image.fromarray(noise.astype(np.uint8)).save(file, "PNG", compress_level=0)
    return file.getvalue()


def _beside_uploads() -> None:
    picture = _large_picture()
    with _server(syncing=broker.can_sync()) as server, ThreadPoolExecutor(UPLOADS) as pool:
        tap, gateway = _tapper(server), server.processes[-1]
        alone = statistics.median(tap() for _ in range(50))
        uploads = [pool.submit(server.api, "POST", "pictures", picture) for _ in range(UPLOADS)]
        taps, megabytes = [], []
        while not all(upload.done() for upload in uploads):
            taps.append(tap())
            megabytes.append(gateway.megabytes)
        assert {upload.result().status for upload in uploads} == {201}
    figure = (
        f"median {statistics.median(taps):.0f} ms, slowest {max(taps):.0f} ms, "
        f"against {alone:.0f} ms alone; the gateway has {max(megabytes):.0f} MB"
    )
    report(f"A tap beside {UPLOADS} uploads of 60 MB", figure, "250 ms", max(taps) <= 250)


def _cost_of_syncing() -> None:
    if not broker.can_sync():
        raise Skipped("the cost of syncing needs nats-server 2.10 or later")
    for syncing in (False, True):
        with _server(syncing) as server:
            tap = _tapper(server)
            each = statistics.median(tap() for _ in range(100))
            job = statistics.median(timed(lambda: keep_wall(server, (70, 70)))[0] for _ in "abc")
        figure = f"a tap {each:.1f} ms, a wall of 4,900 cubes {job:.2f} s"
        report("Syncing every write" if syncing else "Not syncing", figure)


def main() -> None:
    _beside_uploads()
    _cost_of_syncing()
