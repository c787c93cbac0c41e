"""A photograph's subject, with more than one image worker."""

import numpy as np

from puzzlebus import Client
from puzzlebus.messages import MosaicRequest
from tests.harness import EXAMPLES
from tests.walls import rows_of


async def test_another_worker_on_other_instructions_makes_the_previewed_wall_with_no_models(
    deployment, tmp_path
):
    deployment.everything(["cube"])
    first = deployment.worker("image")
    upload = deployment.api("POST", "pictures", (EXAMPLES / "snapshot.jpg").read_bytes()).json
    preview = deployment.api("POST", "calls/preview", {**upload, "cubes": 225}).json
    first.stop()

    deployment.forks = False
    deployment.configure(models=tmp_path / "none")
    vector_sets = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    deployment.environment["NPY_DISABLE_CPU_FEATURES"] = " ".join(vector_sets)
    deployment.worker("image")
    async with Client(deployment.url) as client:
        job = await client.submit(MosaicRequest(**upload, cubes=225))
        async for _ in client.stream(job):
            pass
        result = (await client.job(job)).result
    assert preview["ground"] and result["notes"] == []
    assert (rows_of(result), result["crop"]) == (preview["stickers"], preview["crop"])
