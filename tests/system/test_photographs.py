"""Photographs of cubes, through the commands and through a server that must not keep them."""

import base64
import io
import json

import nats
import numpy as np
from PIL import Image

from tests import camera
from tests.harness import puzzlebus
from tests.image.test_scanning import photographs, scrambled
from tests.walls import encoded, keep_wall


def as_text(photo):
    return base64.b64encode(photo).decode()


def saved(folder, photos):
    for number, photo in enumerate(photos):
        (folder / f"{number}.jpg").write_bytes(photo)
    return [folder / f"{number}.jpg" for number in range(len(photos))]


def test_a_cube_is_solved_from_six_photographs_and_a_doubt_is_not_guessed(tmp_path):
    photos = saved(tmp_path, photographs(scrambled("R U F' L2 D B")))
    assert (
        json.loads(puzzlebus("cube", "--photos", *photos, "--json").stdout)["moves"]
        == "B' D' L2 F U' R'"
    )
    assert len(json.loads(puzzlebus("scan", *photos[:2], "--json").stdout)["faces"]) == 2
    refused = puzzlebus("cube", "--photos", *saved(tmp_path, photographs(scrambled("R2 L2"))))
    assert refused.returncode == 2 and scrambled("R2 L2") in refused.stderr


def test_the_command_rings_the_wrong_cube(tmp_path):
    puzzlebus("mosaic", "--text", "HI", "--cubes", "8x6", "--out", tmp_path)
    plan = camera.plan_of(json.loads((tmp_path / "mosaic.json").read_text()))
    plan[16] = f"WR{plan[16][2:]}"
    shot = camera.Shot(size=(1200, 900))
    (photo,) = saved(tmp_path, [camera.photograph(plan, shot, np.random.default_rng(0))])
    told = puzzlebus("check", photo, tmp_path / "mosaic.json", "--out", tmp_path).stdout
    assert "1. Row 1, column 1:" in told and "47 right, 1 wrong" in told
    pixels = np.asarray(Image.open(tmp_path / "0-checked.jpg")).astype(int)
    y, x = np.nonzero(np.abs(pixels - (255, 0, 200)).sum(axis=2) < 60)
    assert len(x) > 100 and x.max() < 400 and y.min() > 550


async def test_a_large_photograph_is_read_and_leaves_nothing_on_the_broker(deployment):
    deployment.everything(("image", "cube"))
    keys, random = keep_wall(deployment, (8, 6)), np.random.default_rng(0)
    plan = camera.plan_of(deployment.api("GET", f"walls/{keys['viewer']}").json["wall"])
    wall = camera.photograph(plan, camera.Shot(size=(1400, 1050)), random)
    large = encoded(Image.open(io.BytesIO(wall)), "BMP")
    face = {"photo": as_text(camera.of_a_face("WYORGBWYO", random, glare=0))}
    broker = await nats.connect(deployment.nats_url)

    async def written():
        return {
            each.config.name: each.state.last_seq
            for each in await broker.jetstream().streams_info()
        }

    def post(role, route, body):
        return deployment.api("POST", f"walls/{keys[role]}/{route}", body)

    before = await written()
    assert len(large) > 4_000_000
    assert len(post("organiser", "check", {"photo": as_text(large)}).json["right"]) == 48
    assert post("builder", "scan", face).json["faces"] == ["WYORGBWYO"]
    assert await written() == before
    await broker.close()

    assert [post("builder", "check", face).status, post("viewer", "scan", face).status] == [
        403,
        403,
    ]
    assert 429 in [post("builder", "scan", {}).status for _ in range(120)]
    assert (
        deployment.api("PUT", f"walls/{keys['builder']}/cubes/1/1", {"placed": True}).status == 200
    )
