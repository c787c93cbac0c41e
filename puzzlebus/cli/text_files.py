"""Reading the text files that a command names."""

import gzip
import os
import re
import sys
import zlib
from io import BytesIO
from pathlib import Path

from puzzlebus import xmpuzzle
from puzzlebus.runtime import plain_text
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus.runtime.work import MAX_TEXT

_LIKE_A_PATH = re.compile(r".*\.[A-Za-z]{2}\w*|(?=.*[a-z]{3})[\w.~:-]*[/\\][\w.~/\\-]*")


def typed_or_read(argument: str) -> str:
    """For what may stand on the command line in place of its file, perhaps with a mistake."""
    is_a_file = argument == "-" or os.path.exists(argument)  # noqa: PTH110 - Path's fails on long text
    return read_text(argument) if is_a_file or _LIKE_A_PATH.fullmatch(argument) else argument


def read_text(name: str) -> str:
    """A text file, or standard input for `-`."""
    return _as_text(name, _content(name, MAX_TEXT))


def read_board(name: str) -> str:
    """A text file, or a BurrTools file, which is gzipped or plain."""
    content = _content(name, xmpuzzle.MAX_UNPACKED)
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(xmpuzzle.MAX_UNPACKED + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise BadInput("cannot-unpack", name=name, error=error) from None
    text = plain_text.decoded(content, "replace")  # BurrTools saves names in any encoding.
    if xmpuzzle.is_one(text):
        if len(content) > xmpuzzle.MAX_UNPACKED:
            megabytes = xmpuzzle.MAX_UNPACKED // 10**6
            raise TooLarge("unpacked-too-large", name=name, megabytes=megabytes)
        content = xmpuzzle.essence(text).encode()
    return _as_text(name, content)


def _content(name: str, limit: int) -> bytes:
    """It stops just past the limit."""
    if name == "-" and sys.stdin.closed:
        raise BadInput("standard-input-twice")
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise BadInput("cannot-read", name=name, reason=error.strerror) from None


def _as_text(name: str, content: bytes) -> str:
    if len(content) > MAX_TEXT:
        raise TooLarge("text-too-large", name=name, kilobytes=MAX_TEXT // 1000)
    try:
        return plain_text.decoded(content)
    except UnicodeDecodeError:
        raise BadInput("not-utf-8", name=name) from None
