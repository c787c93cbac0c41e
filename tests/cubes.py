"""Scrambles, and replaying solutions in a simulator that we did not write."""

import random

import magiccube


def scramble(length, seed, amounts=("", "'")):
    rng = random.Random(seed)
    faces = []
    while len(faces) < length:
        if (face := rng.choice("URFDLB")) not in faces[-2:]:
            faces.append(face)
    return " ".join(face + rng.choice(amounts) for face in faces)


def simulated(moves):
    """The 54 colours in URFDLB order, from green in front and white on top."""
    cube = magiccube.Cube(3)
    cube.rotate(moves)
    return cube.get_kociemba_facelet_colors()


def is_solved(colours):
    return all(len(set(colours[start : start + 9])) == 1 for start in range(0, 54, 9))
