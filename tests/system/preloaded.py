"""What every service imports. The harness loads this once, in a process that it forks them from."""

import gc
import os
from importlib import import_module


def _load():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the command does, before NumPy loads.
    for name in (
        "puzzlebus.cli.services",
        "puzzlebus.runtime.jetstream.worker",
        "puzzlebus.runtime.kernels",
        "puzzlebus_gateway.app",
        "tests.harness",
    ):
        import_module(name)
    services = import_module("puzzlebus.runtime.services")
    for name in services.names():
        services.load(name).loaded()
    # Numba imports most of itself only when the first kernel is called.
    import_module("numba.core.registry").cpu_target.target_context.refresh()
    gc.freeze()  # A collection in a fork would copy every page.


_load()
