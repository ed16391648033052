"""How the kernels are compiled.

There is no fastmath: without it LLVM neither reorders nor fuses floating-point operations, so
every CPU does the same arithmetic.
"""

from collections.abc import Callable
from typing import Any

from numba import njit

from calboost.digest import source_digest

OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCE = source_digest("boosting/*.py")

inner = njit(no_cpython_wrapper=True, **OPTIONS)
"""For a function that only other kernels call."""


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that Python calls. Its machine code is cached on disk."""
    # numba names the cache file after the function, and misses edits to callees in other files.
    function.__qualname__ += f"_{_SOURCE}"
    return njit(cache=True, **OPTIONS)(function)
