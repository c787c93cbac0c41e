"""A wall's keys. Each is a hash of the next stronger, so a key gives the weaker ones and no other.

The wall is stored under the weakest.
"""

import hashlib
import re
import secrets
from typing import get_args

from puzzlebus.messages.walls import Role

ROLES: tuple[Role, ...] = get_args(Role)
"""The strongest first."""
PATTERN = "[0-9a-f]{32}"

Keys = dict[Role, str]


def _held_by(role: Role, key: str) -> Keys:
    keys: Keys = {}
    for each in ROLES[ROLES.index(role) :]:
        keys[each] = key
        key = hashlib.sha256(f"puzzlebus wall {key}".encode()).hexdigest()[:32]
    return keys


def from_organiser(organiser: str) -> Keys:
    return _held_by("organiser", organiser)


def new() -> Keys:
    return from_organiser(secrets.token_hex(16))


def readings(key: str) -> dict[Role, Keys]:
    """A key does not say its role, so this derives the weaker keys for each role that it might have."""
    return {role: _held_by(role, key) for role in ROLES} if re.fullmatch(PATTERN, key) else {}
