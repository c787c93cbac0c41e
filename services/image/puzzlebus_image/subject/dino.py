"""DINOv2 (Oquab and others, 2023): describes each patch of a picture by what it is part of."""

import numpy as np
from PIL import Image

from puzzlebus_image import boxes
from puzzlebus_image.palette import Floats
from puzzlebus_image.subject import layers
from puzzlebus_image.subject.layers import Layer

PATCH = 14
"""A patch's side, in pixels."""
BLOCKS, HEADS, TRAINED_SIDE = 12, 6, 37


def size_for(size: tuple[float, float], patches: int) -> tuple[int, int]:
    """The size in pixels that has about so many patches, in these proportions."""
    columns, rows = boxes.size_with(size, patches)
    return PATCH * columns, PATCH * rows


def describe(network: Layer, picture: Image.Image) -> Floats:
    """[row, column, feature], for a picture whose sides are whole patches."""
    rows, columns = picture.height // PATCH, picture.width // PATCH
    tokens = _embedded(network / "embeddings", picture, rows, columns)
    for number in range(BLOCKS):
        _add_block(network / "encoder.layer" / number, tokens)
    return (network / "layernorm").norm(tokens[-rows * columns :]).reshape(rows, columns, -1)


def _embedded(embeddings: Layer, picture: Image.Image, rows: int, columns: int) -> Floats:
    """A token for the whole picture, the network's spare ones, and then one for each patch."""
    patches = layers.pixels(picture).reshape(rows, PATCH, columns, PATCH, 3)
    patches = patches.transpose(0, 2, 4, 1, 3).reshape(rows, columns, -1)
    positions = embeddings["position_embeddings"][0]
    grid = positions[1:].reshape(TRAINED_SIDE, TRAINED_SIDE, -1)
    tokens = (embeddings / "patch_embeddings.projection").linear(patches)
    tokens += layers.stretched(grid, rows, columns)
    whole = embeddings["cls_token"][0] + positions[0]
    return np.vstack([whole, embeddings["register_tokens"][0], tokens.reshape(rows * columns, -1)])


def _add_block(block: Layer, tokens: Floats) -> None:
    normed = (block / "norm1").norm(tokens)
    queries, keys, values = (
        (block / "attention.attention" / role).linear(normed) for role in ("query", "key", "value")
    )
    mixed = layers.attention(queries, keys, values, HEADS)
    tokens += (block / "attention.output.dense").linear(mixed) * block["layer_scale1.lambda1"]
    hidden = layers.gelu((block / "mlp.fc1").linear((block / "norm2").norm(tokens)))
    tokens += (block / "mlp.fc2").linear(hidden) * block["layer_scale2.lambda1"]
