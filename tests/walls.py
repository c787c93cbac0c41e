"""Pictures to make walls of, and a check of walls by a cube simulator that we did not write."""

import io

import magiccube
import numpy as np
from PIL import Image

from tests.harness import wait_until

LETTERS = "WYORGB"
CLASSIC = np.array(
    [(255, 255, 255), (255, 213, 0), (255, 88, 0), (183, 18, 52), (0, 155, 72), (0, 70, 173)],
    np.uint8,
)
BRIGHT = np.array(
    [(255, 255, 255), (255, 255, 0), (255, 153, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255)], np.uint8
)
FACINGS = "", "y", "y2", "y'", "x", "x'"
OPPOSITE = str.maketrans("WYORGB", "YWROBG")


def encoded(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def difference(first, second):
    return np.abs(np.asarray(first, int) - np.asarray(second, int)).mean()


def random_art(width, height, palette=CLASSIC, seed=0):
    """A picture in cube colours, and its rows of letters."""
    stickers = np.random.default_rng(seed).integers(6, size=(height, width))
    return Image.fromarray(palette[stickers]), [
        "".join(LETTERS[s] for s in row) for row in stickers
    ]


def random_wall(columns, rows):
    return encoded(random_art(3 * columns, 3 * rows)[0])


def simulate(algorithm):
    """Each face after these moves, from green front and white top."""
    cube = magiccube.Cube(3)
    if algorithm.strip():
        cube.rotate(" ".join(m.upper() if m[0] in "xyz" else m for m in algorithm.split()))
    return {face.name: "".join(c.name for c in cube.get_face_flat(face)) for face in magiccube.Face}


def assert_replays(cube, sides=2):
    faces = simulate(cube["algorithm"])
    assert (faces["F"], faces["B"]) == (cube["front"], cube["back"])
    assert (faces["F"][4], faces["U"][4]) == (cube["hold"]["front"], cube["hold"]["up"])
    assert [m for m in cube["algorithm"].split() if m[0] not in "xyz"] == cube["moves"].split()
    if sides == 2:
        mirrored = "".join(cube["front"][row : row + 3][::-1] for row in (0, 3, 6))
        assert cube["back"] == mirrored.translate(OPPOSITE)


def grip_for(front, up, before=""):
    """Those moves, and then the rotations that bring these centres to the front and the top."""
    grips = (f"{before} {face} {spin}" for face in FACINGS for spin in ("", "z", "z2", "z'"))
    return next(grip for grip in grips if ((s := simulate(grip))["F"][4], s["U"][4]) == (front, up))


def assert_builds(cube, before=""):
    """As a builder would: pick up the cube that `before` made, find the grip, and turn it."""
    held = grip_for(cube["hold"]["front"], cube["hold"]["up"], before)
    faces = simulate(f"{held} {cube['moves']}")
    assert (faces["F"], faces["B"]) == (cube["front"], cube["back"])
    assert faces == simulate(cube["algorithm"])
    assert all(move[0] in "URFDLB" for move in cube["moves"].split())


def turns(moves):
    return sum(move[0] in "URFDLB" for move in moves.split())


def rows_of(mosaic, side="front"):
    """A result's stickers from the top, as seen by someone facing that side."""
    cubes = {(cube["row"], cube["column"]): cube[side] for cube in mosaic["cubes"]}
    columns = range(1, mosaic["columns"] + 1)[:: 1 if side == "front" else -1]
    return [
        "".join(cubes[row, column][start : start + 3] for column in columns)
        for row in range(mosaic["rows"], 0, -1)
        for start in (0, 3, 6)
    ]


def rows_in_picture(content, width):
    """The colours at the middle of each sticker of a PNG."""
    pixels = np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))
    step = pixels.shape[1] // width
    letter_of = {tuple(rgb): letter for rgb, letter in zip(CLASSIC, LETTERS, strict=True)}
    middles = pixels[step // 2 :: step, step // 2 :: step]
    return ["".join(letter_of[tuple(pixel)] for pixel in row) for row in middles]


def keep_wall(server, size=(3, 2), builders=None, headers=None, picture=None, **options):
    """The keys of a wall that a served job has just made."""

    def api(*request):
        reply = server.api(*request, headers=headers)
        assert reply.status < 300, reply.json
        return reply.json

    upload = api("POST", "pictures", picture or random_wall(*size))
    job = api("POST", "jobs", {"kind": "mosaic", **upload, **options})["id"]
    wait_until(lambda: api("GET", f"jobs/{job}")["state"] == "done")
    return api("POST", "walls", {"job": job, "builders": builders})


def note_codes(wall):
    return [note.code for note in wall.coded_notes]
