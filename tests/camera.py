"""A model of a camera. It draws cubes as a hand-held phone would see them, with the usual troubles."""

import io
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from puzzlebus_image.palette import spell
from puzzlebus_image.wall import Wall

MAKES = [
    "#f4f4f0 #ffd500 #ff5800 #b71234 #009b48 #0046ad",
    "#f0f0f4 #f2ee2a #ff8420 #e8202a #3cc84a #1e78e6",
    "#e8e8e8 #e0d428 #f05a28 #c81432 #14a032 #1450b4",
]
SKINS = (224, 172, 140), (198, 134, 96), (120, 78, 56)
SUBPIXELS = 4


@dataclass(frozen=True)
class Shot:
    size: tuple[int, int] = 1600, 1200
    fill: float = 0.8
    """How much of the frame the cubes take up."""
    yaw: float = 0
    pitch: float = 0
    roll: float = 0
    barrel: float = 0
    make: int = 0
    is_stickerless: bool = False
    seam: float = 0.08
    """Half of the line between two stickers, as a share of a sticker."""
    gap: float = 0.08
    askew: float = 0
    """How far a cube may be from its place, in stickers. It is also turned by up to 25 times that."""
    drift: float = 0
    """How far a whole row may have slid, in stickers."""
    warmth: float = 0
    unevenness: float = 0
    shadow: float = 0
    glare: float = 0
    is_glare_white: bool = False
    """As from a window or a flash. Otherwise it has the colour of the lamps."""
    has_a_bold_logo: bool = False
    exposure: float = 0.85
    blur: float = 0.7
    noise: float = 2
    scenery: Path | None = None

    @classmethod
    def at_random(cls, random, **fixed):
        is_stickerless = random.random() < 0.4
        shot = cls(
            fill=random.uniform(0.6, 0.9),
            yaw=random.uniform(-30, 30),
            pitch=random.uniform(-20, 20),
            roll=random.uniform(-8, 8),
            barrel=random.uniform(-0.01, 0.03),
            make=int(random.integers(len(MAKES))),
            is_stickerless=is_stickerless,
            seam=random.uniform(0.02, 0.04) if is_stickerless else random.uniform(0.05, 0.11),
            gap=random.uniform(0.03, 0.2),
            askew=random.uniform(0.02, 0.12),
            warmth=random.uniform(-0.15, 0.45),
            unevenness=random.uniform(0.1, 0.6),
            shadow=random.choice([0, 0.45]),
            glare=random.choice([0, 0.25, 0.6]),
            exposure=random.uniform(0.5, 1.15),
            blur=random.uniform(0.5, 1.3),
            noise=random.uniform(1, 5),
        )
        return replace(shot, **fixed)


def _outline(half, radius):
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False) + np.pi / 16
    around = np.exp(1j * angles)
    return (half - radius) * (np.sign(around.real) + 1j * np.sign(around.imag)) + radius * around


def _flat(stickers, shot, random, pitch, has_a_logo):
    """RGBA, with a margin of one sticker. `stickers` are rows of letters, with . for no cube."""
    colours = [tuple(bytes.fromhex(code[1:])) for code in MAKES[shot.make].split()]
    rows, columns, step = len(stickers) // 3, len(stickers[0]) // 3, 3 + shot.gap
    flat = np.zeros(
        (round((rows * step + 2) * pitch), round((columns * step + 2) * pitch), 4), np.uint8
    )

    def fill(points, colour):
        corners = np.column_stack([points.real, points.imag]) * pitch * 2**SUBPIXELS
        cv2.fillConvexPoly(flat, corners.astype(np.int32), (*colour, 255), cv2.LINE_AA, SUBPIXELS)

    cubes = [(x, y) for y in range(rows) for x in range(columns) if stickers[3 * y][3 * x] != "."]
    middles = [complex(x + 0.5, y + 0.5) * step + 1 + 1j for x, y in cubes]
    slides = random.spawn(1)[0].uniform(-shot.drift, shot.drift, rows)
    middles = [middle + slides[y] for (_, y), middle in zip(cubes, middles, strict=True)]
    for middle in middles:
        fill(middle + _outline(step / 2, 0.05), (22, 20, 20))
    for (x, y), middle in zip(cubes, middles, strict=True):
        middle += complex(*random.uniform(-shot.askew, shot.askew, 2))
        turned = np.exp(1j * np.radians(25 * random.uniform(-shot.askew, shot.askew)))
        fill(middle + turned * _outline(1.5, 0.1), (22, 20, 20))
        shade = random.normal(1, 0.025)
        for down, across in np.ndindex(3, 3):
            colour = shade * np.array(
                colours["WYORGB".index(stickers[3 * y + down][3 * x + across])]
            )
            at = complex(across - 1, down - 1)
            if shot.is_stickerless:
                fill(middle + turned * (at + _outline(0.5, 0.16 * bool(shot.seam))), 0.55 * colour)
            radius = (0.3 if at == 0 else 0.14) * bool(shot.seam)
            fill(middle + turned * (at + _outline(0.5 - shot.seam, radius)), colour)
        if shot.has_a_bold_logo and stickers[3 * y + 1][3 * x + 1] == "W":
            for half, colour in ((0.3, colours[5]), (0.14, colours[0]), (0.07, colours[5])):
                fill(middle + _outline(half, 0.02), colour)
        elif has_a_logo and stickers[3 * y + 1][3 * x + 1] == "W":
            for _ in range(5):
                spot = complex(*random.uniform(-0.14, 0.14, 2))
                fill(middle + spot + _outline(0.09, 0.03), colours[random.choice([3, 5])])
    return flat


def _room(shot, random):
    """A plain wall with some furniture, or else a photograph."""
    if shot.scenery:
        return np.asarray(Image.open(shot.scenery).convert("RGB").resize(shot.size))
    width, height = shot.size[0] // 4, shot.size[1] // 4
    room = np.full(
        (height, width, 3), random.uniform(60, 240) + random.uniform(-12, 12, 3), np.uint8
    )
    for _ in range(14):
        corner, size = (
            random.uniform(0, 1, 2) * (width, height),
            random.uniform(0.02, 0.3, 2) * width,
        )
        colour = random.uniform(30, 200) + random.uniform(-30, 55, 3)
        cv2.rectangle(room, corner.astype(int), (corner + size).astype(int), colour.tolist(), -1)
    return cv2.resize(room, shot.size)


def _view(flat, shot):
    """The homography from the flat cubes to the frame."""
    height, width = flat.shape[:2]
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    turned = cv2.Rodrigues(np.radians([shot.pitch, shot.yaw, 0.0]))[0]
    turned = cv2.Rodrigues(np.radians([0.0, 0, shot.roll]))[0] @ turned
    points = (corners - (width / 2, height / 2)) / max(width, height) @ turned[:, :2].T
    seen = points[:, :2] / (points[:, 2:] + 1.6)
    seen -= (seen.max(axis=0) + seen.min(axis=0)) / 2
    seen = seen * shot.fill * min(shot.size / np.ptp(seen, axis=0)) + np.array(shot.size) / 2
    return cv2.getPerspectiveTransform(corners, np.float32(seen))


def _lit(scene, cover, shot, random):
    y, x = np.mgrid[-1:1:120j, -1:1:160j].astype(np.float32)
    slope, edge = np.exp(2j * np.pi * random.random(2))
    light = (
        1 - shot.unevenness * (0.5 + 0.35 * (x * slope.real + y * slope.imag)) - 0.1 * (x**2 + y**2)
    )
    light *= 1 - shot.shadow * np.clip((x * edge.real + y * edge.imag - 0.15) * 15, 0, 1)
    warmth = shot.warmth * (1 + 0.3 * x)
    tint = np.exp(-2.2 * warmth[..., None] * np.float32([0, 0.4, 1]))
    (across, down), reach = random.uniform(-0.5, 0.5, 2) * shot.fill, random.uniform(0.06, 0.2)
    glare = shot.glare * np.exp(-((x - across) ** 2 + (y - down) ** 2) / reach**2)
    glare_tint = np.ones_like(tint) if shot.is_glare_white else tint
    light = shot.exposure * light[..., None] / light.max() * tint
    light, glare = (
        cv2.resize(np.float32(plane), shot.size) for plane in (light, glare[..., None] * glare_tint)
    )
    return ((scene / np.float32(255)) ** 2.2 * light + glare * cover + 0.003) ** (1 / 2.2) * 255


def photograph(stickers, shot, random, hands=(), has_a_logo=False):
    """A JPEG. Each of `hands` covers an oval: (x, y, half its width, half its height), in stickers."""
    pitch = min(1.3 * shot.fill * max(shot.size) / max(len(stickers), len(stickers[0])), 200)
    flat = _flat(stickers, shot, random, pitch, has_a_logo)
    for hand in hands:
        x, y, across, down = (round(pitch * (1 + shot.gap / 3) * each) for each in hand)
        skin = (*SKINS[random.integers(len(SKINS))], 255)
        cv2.ellipse(flat, (x + round(pitch), y + round(pitch)), (across, down), 0, 0, 360, skin, -1)
    seen = cv2.warpPerspective(flat, _view(flat, shot), shot.size)
    y, x = np.indices(shot.size[::-1], np.float32) - np.float32(shot.size)[::-1, None, None] / 2
    bulge = 1 + np.float32(shot.barrel) * (x**2 + y**2) / (max(shot.size) / 2) ** 2
    seen = cv2.remap(
        seen, x * bulge + shot.size[0] / 2, y * bulge + shot.size[1] / 2, cv2.INTER_LINEAR
    )
    cover = seen[..., 3:] / np.float32(255)
    lit = _lit(seen[..., :3] + _room(shot, random) * (1 - cover), cover, shot, random)
    lit = cv2.GaussianBlur(lit, (0, 0), shot.blur * max(1, max(shot.size) / 2000))
    lit += np.float32(shot.noise) * random.standard_normal(lit.shape, np.float32)
    file = io.BytesIO()
    Image.fromarray(lit.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=85)
    return file.getvalue()


def of_a_face(face, random, **fixed):
    """Held between a finger and a thumb, which reach a little over its edges."""
    usual = {"size": (480, 640), "fill": random.uniform(0.5, 1.1), "gap": 0, "askew": 0}
    usual |= {"roll": random.uniform(-20, 20), "glare": random.choice([0, 0.15, 0.4])}
    shot = Shot.at_random(random, **usual | fixed)
    fingers = [(x, random.uniform(0.5, 2.5), 0.7, 0.4) for x in (-0.45, 3.45)]
    return photograph([face[:3], face[3:6], face[6:]], shot, random, fingers, has_a_logo=True)


def spoilt(plan, random, count):
    """A plan as builders might have made it, and each wrong cube's fault by its (down, across)."""
    stickers = np.array([list(row) for row in plan])
    cubes = stickers.reshape(len(plan) // 3, 3, -1, 3).swapaxes(1, 2)
    places = [at for at in np.ndindex(cubes.shape[:2]) if cubes[at][0, 0] != "."]
    places, faults = [places[n] for n in random.permutation(len(places))], {}
    while len(faults) < count:
        at, fault = places.pop(), random.choice(["turned", "swapped", "sticker", "missing"])
        before, other = cubes[at].copy(), places[-1]
        if fault == "turned":
            cubes[at] = np.rot90(before, random.integers(1, 4))
        elif fault == "sticker":
            cubes[at][*random.integers(3, size=2)] = random.choice(list("WYORGB"))
        elif fault == "missing":
            cubes[at] = "."
        elif (before != cubes[other]).any():
            cubes[at], cubes[other] = cubes[other].copy(), before
            faults[places.pop()] = fault
        if (cubes[at] != before).any():
            faults[at] = fault
    return ["".join(row) for row in stickers], faults


def plan_of(result, side="front"):
    return [spell(row) for row in Wall.from_result(result).shown(side)]


def stickers_of(result, side="front"):
    return np.array([list(row) for row in plan_of(result, side)])


def faces_of(cube, random):
    """Of 54 colours: in any order, and each turned any way."""
    faces = np.array(list(cube)).reshape(6, 3, 3)[random.permutation(6)]
    return ["".join(np.rot90(face, random.integers(4)).ravel()) for face in faces]
