"""Each puzzle's folder has its `offer`, `reading`, `solving`, `making`, `checker` and any `files`."""

from puzzlebus.runtime.services import Service

service = Service(
    "puzzlebus_tiling.sliding.offer",
    "puzzlebus_tiling.packing.offer",
    "puzzlebus_tiling.edges.offer",
)
