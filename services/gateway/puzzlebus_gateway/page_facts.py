"""`/facts.js`: the colours, file names and options that the pages share with the services."""

import json
from functools import cache

from puzzlebus.colours import NAMES, OPPOSITE, PALETTES
from puzzlebus.messages.catalogue import CALLS, REQUESTS
from puzzlebus.messages.options import Option, options_of
from puzzlebus.runtime.work import Data


def _for_a_field(option: Option) -> Data:
    """The limits are named as an HTML input's are."""
    limits = {"min": option.least, "max": option.most, "maxLength": option.longest}
    return {
        "usual": option.default,
        "choices": option.choices,
        "limits": {name: limit for name, limit in limits.items() if limit is not None},
    }


@cache
def module() -> str:
    facts = {
        "NAMES": NAMES,
        "OPPOSITE": {letter: letter.translate(OPPOSITE) for letter in NAMES},
        "PALETTES": PALETTES,
        "FILES": {kind: model.files + model.extra_files for kind, model in REQUESTS.items()},
        "OPTIONS": {
            kind: {option.name: _for_a_field(option) for option in options_of(model)}
            for kind, model in (REQUESTS | CALLS).items()
        },
    }
    return "".join(f"export const {name} = {json.dumps(fact)};\n" for name, fact in facts.items())
