"""How the kernels are compiled and cached.

There is no fastmath: without it LLVM neither reorders nor fuses floating-point operations, so
every CPU does the same arithmetic. Nor is there `parallel`: numba's own threads survive neither a
fork nor two callers at once. The kernels release the GIL, and Python's threads run them.
"""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit
from numba.core import caching, serialize

from calboost.digest import digest, file_digest

OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCE = digest([file_digest(path) for path in sorted(Path(__file__).parent.glob("*.py"))])

inner = njit(no_cpython_wrapper=True, **OPTIONS)
"""For a function that only other kernels call."""


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that Python calls. Its machine code is cached on disk, where it can be."""
    # numba names the cache file after the function, and misses edits to callees in other files.
    function.__qualname__ += f"_{_SOURCE}"
    compiled = njit(**OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable
        compiled._cache = _Cache(function)
    return compiled


class _Checksummed(caching.CompileResultCacheImpl):
    """Damaged machine code would crash, or worse; zlib's checksum makes it an exception."""

    def reduce(self, result: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(result)), 1)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _Cache(caching.FunctionCache):
    """A cache whose every failure costs a recompile and no more."""

    _impl_class = _Checksummed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)
