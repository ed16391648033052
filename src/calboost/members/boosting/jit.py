"""How the kernels are compiled and cached.

There is no fastmath: without it LLVM neither reorders nor fuses floating-point operations, so
every CPU does the same arithmetic. Nor is there `parallel`: numba's own threads survive neither a
fork nor two callers at once. The kernels release the GIL, and Python's threads run them.
"""

import logging
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from llvmlite import ir
from numba import int64, njit, void
from numba.core import caching, cgutils, serialize, types
from numba.core.base import BaseContext
from numba.core.compiler import CompileResult
from numba.core.typing import Context, Signature
from numba.extending import intrinsic

from calboost.digest import digest, file_digest

Function = TypeVar("Function", bound=Callable[..., object])
Generate = Callable[[BaseContext, ir.IRBuilder, Signature, list[ir.Value]], ir.Value | None]

OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCE = digest([file_digest(path) for path in sorted(Path(__file__).parent.rglob("*.py"))])

log = logging.getLogger(__name__)

inner = njit(no_cpython_wrapper=True, **OPTIONS)
"""For a function that only other kernels call."""
bare = njit(no_cpython_wrapper=True, _nrt=False, **OPTIONS)
"""Likewise, if it allocates nothing. It counts no references, which threads would fight over."""


def _atomic(operation: str) -> Callable[..., int]:
    """A kernel's function that changes `array[index]` at a stroke, and returns what it was."""

    def typed(
        context: Context, array: types.Array, index: types.Integer, value: types.Integer
    ) -> tuple[Signature, Generate]:
        def generate(
            context: BaseContext,
            builder: ir.IRBuilder,
            signature: Signature,
            arguments: list[ir.Value],
        ) -> ir.Value:
            data = context.make_array(array)(context, builder, arguments[0]).data
            place = builder.gep(data, [arguments[1]])
            return builder.atomic_rmw(operation, place, arguments[2], "seq_cst")

        return int64(array, int64, int64), generate

    return intrinsic(typed)


atomic_add = _atomic("add")
atomic_swap = _atomic("xchg")


@intrinsic
def prefetch(
    context: Context, array: types.Array, index: types.Integer
) -> tuple[Signature, Generate]:
    """Ask for `array.flat[index]` to be brought into the cache."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, arguments: list[ir.Value]
    ) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        place = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [place.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [place, *map(cgutils.int32_t, (0, 3, 1))])  # to read data, soon

    return void(array, int64), generate


def kernel(function: Function) -> Function:
    """For a function that Python calls. Its machine code is cached on disk, where it can be."""
    # numba names the cache file after the function, and misses edits to callees in other files.
    function.__qualname__ += f"_{_SOURCE}"
    compiled = njit(**OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


@cache
def _say_that_it_compiles() -> None:
    log.info("Compiling kernels, for up to half a minute. Each is compiled once, and then kept.")


class _Checksummed(caching.CompileResultCacheImpl):
    """Damaged machine code would crash, or worse; zlib's checksum makes it an exception."""

    def reduce(self, result: CompileResult) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(result)), 1)

    def rebuild(self, context: BaseContext, payload: bytes) -> CompileResult:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _Cache(caching.FunctionCache):
    """A cache whose every failure costs a recompile and no more."""

    _impl_class = _Checksummed

    def load_overload(self, signature: Signature, context: BaseContext) -> CompileResult | None:
        try:
            found = super().load_overload(signature, context)
        except Exception:
            found = None
            with suppress(OSError):
                self.flush()
        if found is None:
            _say_that_it_compiles()
        return found

    def save_overload(self, signature: Signature, result: CompileResult) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)
