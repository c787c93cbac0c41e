"""The layers of a vision transformer, in NumPy. The last axis of every array is its channels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from puzzlebus_image.palette import Floats

# Both networks were trained on pixels scaled by ImageNet's mean and spread.
_MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
_SPREAD = 255 * np.array([0.229, 0.224, 0.225], np.float32)


@dataclass(frozen=True)
class Layer:
    """The weights whose names begin with `prefix`. `layer / "mlp"` is a part of it."""

    read: Callable[[str], Floats]
    prefix: str = ""

    def __truediv__(self, name: str | int) -> "Layer":
        return Layer(self.read, f"{self.prefix}{name}.")

    def __getitem__(self, name: str) -> Floats:
        return self.read(self.prefix + name)

    def linear(self, values: Floats) -> Floats:
        """Also a convolution, if each of the values is a whole window of its input."""
        weight = self["weight"]
        result = values.reshape(-1, values.shape[-1]) @ weight.reshape(len(weight), -1).T
        result += self["bias"]
        return result.reshape(*values.shape[:-1], -1)

    def norm(self, values: Floats, epsilon: float = 1e-6) -> Floats:
        centred: Floats = values - values.mean(axis=-1, keepdims=True)
        variance = np.einsum("...c,...c->...", centred, centred) / values.shape[-1]
        centred /= np.sqrt(variance + epsilon)[..., None]
        centred *= self["weight"]
        centred += self["bias"]
        return centred


def pixels(picture: Image.Image) -> Floats:
    return (np.asarray(picture, np.float32) - _MEAN) / _SPREAD


def gelu(values: Floats) -> Floats:
    """By the usual approximation, since NumPy has no error function."""
    result = values * values
    result *= 0.0356774081
    result += 0.7978845608
    result *= values
    np.tanh(result, out=result)
    result += 1
    result *= values
    result *= 0.5
    return result


def relu(values: Floats) -> Floats:
    return np.maximum(values, 0)


def sigmoid(values: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2), np.float32)


def attention(queries: Floats, keys: Floats, values: Floats, heads: int) -> Floats:
    """Each is [..., token, channel]. One head at a time keeps the scores in the processor's cache."""
    width = queries.shape[-1] // heads
    queries = queries * np.float32(width**-0.5)
    result = np.empty_like(queries)
    for start in range(0, heads * width, width):
        head = np.s_[..., start : start + width]
        scores = queries[head] @ keys[head].swapaxes(-1, -2)
        scores -= scores.max(axis=-1, keepdims=True)
        np.exp(scores, out=scores)
        result[head] = scores @ values[head] / scores.sum(axis=-1, keepdims=True)
    return result


def stretched(grid: Floats, rows: int, columns: int) -> Floats:
    """A learnt grid of positions, [row, column, channel], for a picture of another size."""

    def mixing(old: int, new: int) -> Floats:
        identity = Image.fromarray(np.eye(old, dtype=np.float32))
        return np.asarray(identity.resize((old, new), Image.Resampling.BICUBIC))

    across = mixing(grid.shape[1], columns) @ grid
    return np.tensordot(mixing(grid.shape[0], rows), across, axes=1)
