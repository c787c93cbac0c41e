"""Sets a text in each font that has its characters, with its lines broken in every useful way."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.layout import Layout
from puzzlebus_image.planes import Mask
from puzzlebus_image.sources.words.fonts import HEIGHT, LARGE, SMALL, Font, trimmed

LARGE_IS_WORTH = 1.25
"""The large font is easier to read than the small one at the same height."""
MOST_NAMED = 3


class Block(NamedTuple):
    """A text, set in lines. Each of its pixels is a square of `scale` stickers."""

    pixels: Mask
    in_step: Mask
    """With its lines up to a pixel off centre, so that all meet the cubes' centres alike. Thin
    strokes need that, to be read from behind."""
    font: Font
    scale: int = 1

    @property
    def mask(self) -> Mask:
        pixels = self.in_step if self.scale == 1 else self.pixels
        return pixels.repeat(self.scale, axis=0).repeat(self.scale, axis=1)

    @property
    def size(self) -> tuple[int, int]:
        """In stickers across and down, with a margin of a pixel."""
        height, width = self.pixels.shape
        return self.scale * (width + 2), self.scale * (height + 2)

    @property
    def layout(self) -> Layout:
        return Layout.holding(*self.size)

    @property
    def legibility(self) -> float:
        return self.scale * self.font.capitals * (LARGE_IS_WORTH if self.font is LARGE else 1)

    def enlarged(self, most: int) -> Iterator["Block"]:
        """At every scale, up to so many stickers on its longer side."""
        return (self._replace(scale=scale) for scale in range(1, most // max(self.size) + 1))


@lru_cache(maxsize=8)
def blocks(text: str, option: str) -> list[Block]:
    """Raises `BadInput` for a character that the fonts lack."""
    found = []
    for font, written in ((LARGE, text), (SMALL, text.upper())):
        glyphs = {c: font.glyph(c) for c in written if not c.isspace()}
        if all(glyph is not None for glyph in glyphs.values()):
            paragraphs = [
                [_in_a_row([glyphs[c] for c in word], 1) for word in line.split()]  # type: ignore[misc]
                for line in written.splitlines()
            ]
            for lines in _breakings(paragraphs, font):
                found.append(
                    Block(_stacked(lines, font, step=1), _stacked(lines, font, step=3), font)
                )
    if not found:
        lacking = [c for c in dict.fromkeys(text) if not c.isspace() and LARGE.glyph(c) is None]
        names = [
            f"{c} (U+{ord(c):04X} {unicodedata.name(c, '')})".lstrip()
            if c.isprintable()
            else f"U+{ord(c):04X}"
            for c in lacking
        ]
        raise BadInput(
            "font-lacks", option, characters=names[:MOST_NAMED], more=len(names[MOST_NAMED:])
        )
    return found


def too_small(choices: Iterable[Block], option: str) -> BadInput:
    least = min((block.layout for block in choices), key=lambda layout: layout.cubes)
    return BadInput("words-do-not-fit", option, cubes=least.cubes, size=str(least))


def _in_a_row(parts: Sequence[Mask], gap: int) -> Mask:
    space = np.zeros((HEIGHT, gap), np.bool_)
    return np.hstack([piece for part in parts for piece in (space, part)][1:])


def _breakings(paragraphs: list[list[Mask]], font: Font) -> Iterator[list[Mask]]:
    """From the widest down. For each number of lines, only the narrowest: it is the most even."""
    longest_word = max(word.shape[1] for words in paragraphs for word in words)
    by_lines, width = {}, float("inf")
    while width >= longest_word:
        lines = [line for words in paragraphs for line in _wrapped(words, width, font.space)]
        by_lines[len(lines)] = lines
        width = max(_width(line, font.space) for line in lines) - 1
    for lines in by_lines.values():
        yield [_in_a_row(line, font.space) for line in lines]


def _stacked(lines: list[Mask], font: Font, step: int) -> Mask:
    """Whole cubes apart, and centred to the nearest `step`."""
    widest, leading = max(line.shape[1] for line in lines), font.leading
    block, end = np.zeros((2 * HEIGHT * len(lines), widest), np.bool_), -leading
    for line in lines:
        first, last = np.flatnonzero(line.any(axis=1))[[0, -1]]
        spare, top = widest - line.shape[1], 3 * max(0, -((first - end - leading) // 3))
        left = min(spare, step * round(spare / 2 / step))
        block[top : top + HEIGHT, left : left + line.shape[1]] |= line
        end = top + last + 1
    return trimmed(block, 0)


def _width(words: list[Mask], space: int) -> int:
    return sum(int(word.shape[1]) + space for word in words) - space


def _wrapped(words: list[Mask], width: float, space: int) -> list[list[Mask]]:
    lines = [words[:1]]
    for word in words[1:]:
        if _width([*lines[-1], word], space) <= width:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines
