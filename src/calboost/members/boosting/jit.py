"""How the kernels are compiled and cached.

There is no fastmath: without it LLVM neither reorders nor fuses floating-point operations, so
every CPU does the same arithmetic. Nor is there `parallel`: numba's own threads survive neither a
fork nor two callers at once. The kernels release the GIL, and Python's threads run them.
"""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from llvmlite import ir
from numba import config, int64, njit, void
from numba.core import cgutils, event, types
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.extending import intrinsic

from calboost.support.digests import digest, file_digest

Function = TypeVar("Function", bound=Callable[..., object])
Generate = Callable[[BaseContext, ir.IRBuilder, Signature, list[ir.Value]], ir.Value | None]

OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
KERNELS = Path(__file__).parent
# The name of the cache's folder. numba would miss an edit to a function that another file calls.
_SOURCE = digest([file_digest(path) for path in sorted(KERNELS.rglob("*.py"))])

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
    usual = config.CACHE_DIR
    config.CACHE_DIR = str(Path(usual or KERNELS / "__pycache__", _SOURCE))
    try:
        return cast(Function, njit(cache=True, **OPTIONS)(function))
    except RuntimeError:  # no folder is writable
        return cast(Function, njit(**OPTIONS)(function))
    finally:
        config.CACHE_DIR = usual


class _Compiling(event.Listener):
    """Explains the wait, the first time that a kernel is not in the cache."""

    has_spoken = False

    def on_start(self, compiling: event.Event) -> None:
        is_ours = compiling.data["dispatcher"].__module__.startswith(__package__)
        if is_ours and not self.has_spoken:
            self.has_spoken = True
            log.info("Compiling kernels, for up to half a minute. They are then kept.")

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _Compiling())
