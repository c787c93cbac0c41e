"""Kernels that try every sequence of one length, as a *prefix* followed by a *suffix*.

A prefix is kept as the cube that it makes. A suffix is kept as its *origins*: the 16 facelets
whose stickers it brings to the pattern, 8 in front and then the 8 behind them, corners first.
So a prefix and a suffix make the pattern `cube[origins[:8]]`, and it is two-sided when each of
those stickers is opposite to its partner in `cube[origins[8:]]`. No turn is applied to find out.

Suffixes that pair up the same corner facelets share a *key*. About one prefix in 1,296 suits a
key, so the prefixes are sifted once a key, and only the edges are compared for each suffix.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from puzzlebus.geometry import MAY_FOLLOW, TURNS, Bytes
from puzzlebus.runtime.kernels import inlined, kernel
from puzzlebus_cube.patterns.numbering import Numbers

Integers = NDArray[np.int64]
Words = NDArray[np.uint64]

TIE_BITS = 22
"""Below a key, a hash of the edges' pairing, to choose between images with the same key."""
BLOCK = 1024
"""Prefixes compared at once: few enough to stay in the cache."""
_ONES, _HIGH_BITS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)


@inlined
def _key(pair_codes: Integers, turn: int, origins: Bytes) -> int:
    key = 0
    for pair in range(8):
        key += pair_codes[TURNS[turn, origins[pair]], TURNS[turn, origins[pair + 8]]]
    return key


@njit(nogil=True)
def lengthen(origins: Bytes, first_turns: Bytes, pair_codes: Integers) -> Integers:
    """Put one more turn before each suffix; return rows of (key, suffix, turn).

    `pair_codes[s]` gives the key as seen through symmetry s. Only suffixes with the least key of
    their symmetry class are kept: the others make the mirrored and turned patterns.
    """
    kept = []
    for suffix in range(len(origins)):
        for turn in range(18):
            if not MAY_FOLLOW[turn, first_turns[suffix]]:
                continue
            key = _key(pair_codes[0], turn, origins[suffix])
            for symmetry in range(1, len(pair_codes)):
                if _key(pair_codes[symmetry], turn, origins[suffix]) < key:
                    break
            else:
                kept.append((key >> TIE_BITS, suffix, turn))
    return np.array(kept)


@njit(nogil=True)
def set_bits(words: Words) -> Integers:
    bits = []
    for index, word in enumerate(words):
        bit = 64 * index
        while word:
            if word & np.uint64(1):
                bits.append(bit)
            word >>= np.uint64(1)
            bit += 1
    return np.array(bits)


@kernel
def _two_sided_words(stickers: Words, behind: Words, origins: Bytes, words: Integers) -> int:
    """Compare eight prefixes to a word, and list the words in which one has two-sided edges."""
    a, b, c, d = origins[4], origins[5], origins[6], origins[7]
    e, f, g, h = origins[12], origins[13], origins[14], origins[15]
    count = 0
    for word in range(BLOCK // 8):
        unlike = (
            (stickers[a, word] ^ behind[e, word])
            | (stickers[b, word] ^ behind[f, word])
            | (stickers[c, word] ^ behind[g, word])
            | (stickers[d, word] ^ behind[h, word])
        )
        if (unlike - _ONES) & _HIGH_BITS:  # Some byte is zero.
            words[count] = word
            count += 1
    return count


@inlined
def _number(stickers: Bytes, origins: Bytes, first: int, prefix: int) -> int:
    number = 0
    for digit in range(first, first + 8):
        number = 6 * number + stickers[origins[digit], prefix]
    return number


@njit(nogil=True)
def meet(
    cubes: Bytes,
    prefixes: Integers,
    suffixes: Bytes,
    two_sided: bool,
    class_of: Numbers,
    solved: NDArray[np.bool_],
) -> list[tuple[int, int]]:
    """Each (prefix, suffix) that is the first to reach a class, which it marks as solved."""
    found = []
    stickers, behind = np.zeros((54, BLOCK), np.uint8), np.zeros((54, BLOCK), np.uint8)
    sticker_words, behind_words = stickers.view(np.uint64), behind.view(np.uint64)
    words = np.arange(BLOCK // 8)
    for start in range(0, len(prefixes), BLOCK):
        block = prefixes[start : start + BLOCK]
        for i, prefix in enumerate(block):
            for facelet in range(54):
                face = stickers[facelet, i] = cubes[prefix, facelet]
                behind[facelet, i] = face + 3 if face < 3 else face - 3
        for suffix in range(len(suffixes)):
            origins, count = suffixes[suffix], len(words)
            if two_sided:
                count = _two_sided_words(sticker_words, behind_words, origins, words)
            for n in range(count):
                for i in range(8 * words[n], min(8 * words[n] + 8, len(block))):
                    number = _number(stickers, origins, 0, i)
                    if two_sided and number != _number(behind, origins, 8, i):
                        continue
                    if not solved[class_of[number]]:
                        solved[class_of[number]] = True
                        found.append((block[i], suffix))
    return found
