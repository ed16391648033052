"""The numbers of a saved model. The kernels check none, so each is checked on the way in.

Long arrays are compressed, and then put in Base64. That is exact, and quick to read.
"""

import base64
import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from calboost.support.files import Plain

LEAST_PACKED = 100  # numbers. Fewer stay a list, which can be read by eye
TYPES = {"f": "<f8", "i": "<i8", "u": "<i8"}  # by NumPy's kind


def checked_numbers(values: ArrayLike, *shape: int) -> np.ndarray:
    """Finite numbers of exactly this shape, in which -1 stands for any length."""
    numbers = np.array(values, float)
    if not numbers.size:  # JSON has no shape for an empty array
        numbers = numbers.reshape([max(length, 0) for length in shape])
    fits = [length in (-1, found) for length, found in zip(shape, numbers.shape)]
    if numbers.ndim != len(shape) or not all(fits):
        raise ValueError("a list has the wrong length")
    if not np.isfinite(numbers).all():
        raise ValueError("a number is NaN or infinite")
    return numbers


def checked_share(value: float) -> float:
    """A number from 0 to 1."""
    share = float(checked_numbers(value))
    if not 0 <= share <= 1:
        raise ValueError("a share is not between 0 and 1")
    return share


def checked_indices(values: ArrayLike, count: int, limit: int | np.ndarray) -> np.ndarray:
    """Exactly `count` whole numbers, each from 0 to below its limit."""
    indices = checked_numbers(values, count)
    if ((indices < 0) | (indices >= limit) | (indices % 1 > 0)).any():
        raise ValueError("an index is out of range")
    return indices.astype(np.int64)


def check_rising(values: np.ndarray) -> None:
    if (values[1:] < values[:-1]).any():
        raise ValueError("a list is out of order")


def pack(array: np.ndarray) -> object:
    if array.size < LEAST_PACKED or array.dtype.kind not in TYPES:
        return array.tolist()
    kind = TYPES[array.dtype.kind]
    packed = base64.b64encode(zlib.compress(array.astype(kind).tobytes())).decode()
    return {"type": kind, "shape": array.shape, "packed": packed}


def count_packed(value: Any) -> int:
    """How many numbers `unpacked` would make of it."""
    if isinstance(value, dict) and "packed" in value:
        return abs(math.prod(map(int, value["shape"])))
    items = value.values() if isinstance(value, dict) else value
    if isinstance(value, dict | list):
        return sum(count_packed(item) for item in items if isinstance(item, dict | list))
    return 0


def unpacked(value: Any) -> Any:
    """With the arrays back in place, wherever they stand in it."""
    if isinstance(value, dict):
        if "packed" in value:
            return _unpack(value)
        return {key: unpacked(item) for key, item in value.items()}
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return [unpacked(item) for item in value]
    return value


def _unpack(plain: Plain) -> np.ndarray:
    count = math.prod(plain["shape"])
    if plain["type"] not in TYPES.values() or count <= 0:
        raise ValueError("an array has no sound type or shape")
    size = count * np.dtype(plain["type"]).itemsize
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(plain["packed"]), size)
    except zlib.error as error:
        raise ValueError("an array cannot be unpacked") from error
    return np.frombuffer(content, plain["type"]).reshape(plain["shape"])
