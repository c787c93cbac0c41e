"""Reading the text files that a command names."""

import sys
from pathlib import Path

from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus.runtime.work import MAX_TEXT


def read_text(name: str) -> str:
    """A text file, or standard input for `-`."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            content = file.read(MAX_TEXT + 1)
        if len(content) > MAX_TEXT:
            raise TooLarge(f"{name} is larger than the limit of {MAX_TEXT // 1000} kB")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"cannot read {name}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{name} is not UTF-8 text; save it as UTF-8") from None
