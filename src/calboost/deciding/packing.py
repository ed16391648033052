"""Long arrays in JSON: compressed, and then in Base64. That is exact, and quick to read."""

import base64
import math
import zlib
from typing import Any

import numpy as np

from calboost.core.plain import Plain

LEAST_PACKED = 100  # numbers. Fewer stay a list, which can be read by eye
TYPES = {"f": "<f8", "i": "<i8", "u": "<i8"}  # by NumPy's kind
MOST_NUMBERS = 10**9


def pack(array: np.ndarray) -> object:
    if array.size < LEAST_PACKED or array.dtype.kind not in TYPES:
        return array.tolist()
    kind = TYPES[array.dtype.kind]
    packed = base64.b64encode(zlib.compress(array.astype(kind).tobytes())).decode()
    return {"type": kind, "shape": array.shape, "packed": packed}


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
    if plain["type"] not in TYPES.values() or not 0 < count <= MOST_NUMBERS:
        raise ValueError("an array has no sound type or shape")
    size = count * np.dtype(plain["type"]).itemsize
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(plain["packed"]), size)
    except zlib.error as error:
        raise ValueError("an array cannot be unpacked") from error
    return np.frombuffer(content, plain["type"]).reshape(plain["shape"])
