"""Reads the faces in some photographs, each by itself or as one cube."""

from contextlib import suppress

import numpy as np

from puzzlebus.messages.camera import ScanCall, ScannedCube, ScanResult
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.camera import face, hues, six_faces
from puzzlebus_image.camera.legal_cubes import Reading
from puzzlebus_image.camera.photo import Reals, Whole
from puzzlebus_image.palette import spell
from puzzlebus_image.planes import Mask

SURE = 2
"""By how much a sticker's colour must beat every other, in cost."""


def scan(call: ScanCall) -> ScanResult:
    found = _faces(call.photos)
    faces = np.array([each.colours for each in found])
    is_guessed = np.array([not each.is_surely_found for each in found])[:, None]
    if call.cube:
        return _as_a_cube(six_faces.read(faces), is_guessed)
    if len(faces) == 6:
        with suppress(BadInput):  # They need not be of one cube.
            if (cube := six_faces.read(faces)).readings:
                return _as_a_cube(cube, is_guessed)
    costs = np.array([hues.costs_in_any_light(each) for each in faces])
    colours = costs.argmin(axis=2)
    is_unclear = np.array([each.is_unclear for each in found])
    return _result(colours, _is_doubtful(costs, colours) | is_guessed | is_unclear)


def _faces(photos: list[bytes]) -> list[face.Face]:
    found = []
    for number, content in enumerate(photos, 1):
        try:
            found.append(face.read(content))
        except BadInput as problem:
            raise (
                problem.quoted_in("of-photograph", number=number) if photos[1:] else problem
            ) from None
    return found


def _is_doubtful(costs: Reals, colours: Whole) -> Mask:
    own = np.take_along_axis(costs, colours[..., None], axis=2)
    return np.asarray((costs < own + SURE).sum(axis=2) > 1)


def _result(colours: Whole, is_doubtful: Mask, **more: object) -> ScanResult:
    doubtful = [np.flatnonzero(row).tolist() for row in is_doubtful]
    return ScanResult.model_validate(
        {"faces": list(map(spell, colours.astype(np.uint8))), "doubtful": doubtful, **more}
    )


def _as_a_cube(cube: six_faces.Cube, is_guessed: Mask) -> ScanResult:
    def in_the_photographs(reading: Reading) -> tuple[Whole, Mask]:
        colours = reading.colours[np.argsort(reading.sources)].reshape(6, 9).astype(np.intp)
        # A face that fits a legal cube was found in the right place.
        return colours, _is_doubtful(cube.costs, colours) | is_guessed & (not cube.readings)

    def scanned(reading: Reading) -> ScannedCube:
        is_doubtful = in_the_photographs(reading)[1].ravel()[reading.sources]
        return ScannedCube(
            colours=spell(reading.colours), doubtful=np.flatnonzero(is_doubtful).tolist()
        )

    return _result(
        *in_the_photographs(cube.closest),
        cubes=list(map(scanned, cube.readings)),
        closest=None if cube.readings else scanned(cube.closest),
    )
