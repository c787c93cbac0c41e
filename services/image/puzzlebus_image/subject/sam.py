"""SAM 2.1 (Ravi and others, 2024): outlines whatever is pointed at in a picture.

`encode` is the slow half, and is run once for a picture. `outlines` is then quick for any points.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from puzzlebus_image.palette import Floats
from puzzlebus_image.subject import layers
from puzzlebus_image.subject.layers import Layer

SIDE = 448
"""It was trained on squares of 1,024 pixels, which take seven times as long. A wall needs no more."""
HEAD_WIDTH, DECODER_HEADS, OUTLINES = 96, 8, 4

_WINDOWS = ((8,), (8, 4), (4, 14, 0, 14, 0, 14, 0), (14, 7))
"""For each block of the encoder's four stages, the side of the squares within which tokens attend
to each other. With 0, all do. Every stage after the first begins by halving the grid."""


class Mark(IntEnum):
    """What a point says about the thing to outline."""

    OUTSIDE = 0
    INSIDE = 1
    TOP_LEFT = 2
    BOTTOM_RIGHT = 3


Prompt = Sequence[tuple[float, float, Mark]]
"""Points, in fractions of the picture."""


class Encoding(NamedTuple):
    """Grids of features, for squares of 4, 8 and 16 pixels."""

    fine: Floats
    middle: Floats
    coarse: Floats


def encode(network: Layer, picture: Image.Image) -> Encoding:
    """The picture is `SIDE` pixels each way, whatever its true shape."""
    backbone, neck = network / "vision_encoder.backbone", network / "vision_encoder.neck.convs"
    grid, levels, number = _embedded(backbone, picture), [], 0
    for stage, windows in enumerate(_WINDOWS):
        for place, window in enumerate(windows):
            halves = stage > 0 and place == 0
            grid = _encoder_block(backbone / "blocks" / number, grid, window or len(grid), halves)
            number += 1
        levels.append((neck / (3 - stage)).linear(grid))
    coarse = levels[2] + levels[3].repeat(2, axis=0).repeat(2, axis=1)
    # It was made for video, and is told that no frame came before, and no rough outline either.
    coarse += network["no_memory_embedding"] + network["prompt_encoder.no_mask_embed.weight"]
    fine, middle = ((network / f"mask_decoder.conv_s{n}").linear(levels[n]) for n in (0, 1))
    return Encoding(fine, middle, coarse)


def _embedded(backbone: Layer, picture: Image.Image) -> Floats:
    padded = np.pad(layers.pixels(picture), ((3, 3), (3, 3), (0, 0)))
    windows = sliding_window_view(padded, (7, 7), axis=(0, 1))[::4, ::4]
    side = len(windows)
    grid = (backbone / "patch_embed.projection").linear(windows.reshape(side, side, -1))
    overall, in_window = (
        np.moveaxis(backbone[name][0], 0, -1) for name in ("pos_embed", "pos_embed_window")
    )
    repeats = side // len(in_window)
    grid += layers.stretched(overall, side, side) + np.tile(in_window, (repeats, repeats, 1))
    return grid


def _encoder_block(block: Layer, grid: Floats, window: int, halves: bool) -> Floats:
    normed = (block / "layer_norm1").norm(grid)
    queries, keys, values = np.split((block / "attn.qkv").linear(normed), 3, axis=-1)
    across = len(grid) // window
    if halves:
        grid, queries = _halved((block / "proj").linear(normed)), _halved(queries)
    queries, keys, values = (_in_windows(each, across) for each in (queries, keys, values))
    mixed = layers.attention(queries, keys, values, heads=grid.shape[-1] // HEAD_WIDTH)
    mixed = mixed.reshape(across, across, len(grid) // across, -1).swapaxes(1, 2)
    grid = grid + (block / "attn.proj").linear(mixed.reshape(grid.shape))
    hidden = layers.gelu((block / "mlp.proj_in").linear((block / "layer_norm2").norm(grid)))
    return grid + (block / "mlp.proj_out").linear(hidden)


def _in_windows(grid: Floats, across: int) -> Floats:
    """[window, token, channel]"""
    side = len(grid) // across
    windows = grid.reshape(across, side, across, side, -1).swapaxes(1, 2)
    return windows.reshape(across * across, side * side, -1)


def _halved(grid: Floats) -> Floats:
    rows = np.maximum(grid[::2], grid[1::2])
    return np.maximum(rows[:, ::2], rows[:, 1::2])


def outlines(network: Layer, encoding: Encoding, prompt: Prompt) -> tuple[Floats, Floats]:
    """Four readings of the prompt, as [reading, y, x] logits, and its own trust in each, to 1."""
    decoder, side = network / "mask_decoder", len(encoding.coarse)
    asked = [decoder[f"{name}.weight"] for name in ("obj_score_token", "iou_token", "mask_tokens")]
    middles = (np.indices((side, side))[::-1].reshape(2, -1).T + 0.5) / side
    tokens, patches = _exchange(
        decoder / "transformer",
        np.vstack([*asked, _prompt_tokens(network, prompt)]),
        encoding.coarse.reshape(side * side, -1),
        _positions(network, middles),
    )
    grid = _doubled(decoder / "upscale_conv1", patches.reshape(side, side, -1)) + encoding.middle
    grid = layers.gelu((decoder / "upscale_layer_norm").norm(grid))
    grid = layers.gelu(_doubled(decoder / "upscale_conv2", grid) + encoding.fine)
    makers = decoder / "output_hypernetworks_mlps"
    filters = np.array([_perceptron(makers / n, tokens[2 + n]) for n in range(OUTLINES)])
    trust = layers.sigmoid(_perceptron(decoder / "iou_prediction_head", tokens[1]))
    return np.moveaxis(grid @ filters.T, -1, 0), trust


def _positions(network: Layer, points: np.ndarray) -> Floats:
    angles = 2 * np.pi * (2 * points - 1) @ network["shared_image_embedding.positional_embedding"]
    return np.hstack([np.sin(angles), np.cos(angles)], dtype=np.float32)


def _prompt_tokens(network: Layer, prompt: Prompt) -> Floats:
    marks = network["prompt_encoder.point_embed.weight"][[mark for _, _, mark in prompt]]
    points = _positions(network, np.array([point[:2] for point in prompt])) + marks
    return np.vstack([points, network["prompt_encoder.not_a_point_embed.weight"]])


def _exchange(
    transformer: Layer, asked: Floats, patches: Floats, places: Floats
) -> tuple[Floats, Floats]:
    """The prompt's tokens and the picture's patches attend to each other in turn."""
    tokens = asked
    for number in range(2):
        block = transformer / "layers" / number
        if number == 0:
            tokens = _attend(block / "self_attn", tokens, tokens, tokens)
        else:
            tokens = tokens + _attend(block / "self_attn", tokens + asked, tokens + asked, tokens)
        tokens = (block / "layer_norm1").norm(tokens)
        placed = patches + places
        seen = _attend(block / "cross_attn_token_to_image", tokens + asked, placed, patches)
        tokens = (block / "layer_norm2").norm(tokens + seen)
        hidden = layers.relu((block / "mlp.proj_in").linear(tokens))
        tokens = (block / "layer_norm3").norm(tokens + (block / "mlp.proj_out").linear(hidden))
        told = _attend(block / "cross_attn_image_to_token", placed, tokens + asked, tokens)
        patches = (block / "layer_norm4").norm(patches + told)
    last = transformer / "final_attn_token_to_image"
    seen = _attend(last, tokens + asked, patches + places, patches)
    return (transformer / "layer_norm_final_attn").norm(tokens + seen), patches


def _attend(layer: Layer, queries: Floats, keys: Floats, values: Floats) -> Floats:
    queries, keys = (layer / "q_proj").linear(queries), (layer / "k_proj").linear(keys)
    mixed = layers.attention(queries, keys, (layer / "v_proj").linear(values), DECODER_HEADS)
    return (layer / "o_proj").linear(mixed)


def _doubled(layer: Layer, grid: Floats) -> Floats:
    """A transposed convolution: each place of the grid becomes two by two."""
    squares = np.tensordot(grid, layer["weight"], axes=1).transpose(0, 3, 1, 4, 2)
    return squares.reshape(2 * len(grid), 2 * len(grid), -1) + layer["bias"]


def _perceptron(layer: Layer, values: Floats) -> Floats:
    hidden = layers.relu((layer / "proj_in").linear(values))
    return (layer / "proj_out").linear(layers.relu((layer / "layers.0").linear(hidden)))
