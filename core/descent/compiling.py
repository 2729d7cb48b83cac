"""How the kernels are compiled, and the two instructions that numba does not offer."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import IndexDataCacheFile
from numba.extending import intrinsic

_Function = TypeVar("_Function", bound=Callable[..., Any])
# Full fastmath would assume that nothing is ever NaN, which is just what divergence brings.
_OPTIONS = {
    "nogil": True,
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,  # nothing is allocated, so arrays need no reference counts
}


class _CheckedCacheFile(IndexDataCacheFile):
    """An entry that is damaged or cannot be kept counts as absent, and its kernel is compiled again."""

    def load(self, key: object) -> Any:
        with suppress(Exception):  # unpickling damaged bytes can raise anything
            checksum, entry = super().load(key)
            if zlib.crc32(entry) == checksum:  # damaged machine code would load, and then crash
                return pickle.loads(entry)
        return None

    def save(self, key: object, data: object) -> None:
        entry = self._dump(data)
        with suppress(OSError):
            super().save(key, (zlib.crc32(entry), entry))

    def _load_index(self) -> Any:
        with suppress(Exception):
            return super()._load_index()
        return {}


def kernel(function: _Function) -> _Function:
    """Called from Python. Its cache is renewed only when its own file changes, so its helpers stay there."""
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(function)
        compiled._cache._cache_file.__class__ = _CheckedCacheFile
    except RuntimeError:  # neither the installation nor the user's cache folder can be written
        compiled = numba.njit(**_OPTIONS)(function)
    return cast(_Function, compiled)


def helper(function: _Function) -> _Function:
    """Called only from kernels, which saves compiling a way in from Python."""
    return cast(_Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def _type_prefetch(_typing: Any, array: Any, row: Any, column: Any) -> Any:
    """Asks the processor to start loading array[row, column]. Shuffled rows otherwise wait on memory."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = context.make_array(array)(context, builder, arguments[0])
        pointer = cgutils.get_item_pointer(context, builder, array, values, arguments[1:])
        byte_pointer, word = cgutils.voidptr_t, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, word, word, word])
        instruction = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, data_cache = word(0), word(3), word(1)
        builder.call(
            instruction, [builder.bitcast(pointer, byte_pointer), for_reading, keep_close, data_cache]
        )
        return context.get_dummy_value()

    return numba.void(array, numba.intp, numba.intp), generate


def _type_high_product(_typing: Any, a: Any, b: Any) -> Any:
    """The upper 64 bits of a product of two uint64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(argument, wide) for argument in arguments))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return numba.uint64(numba.uint64, numba.uint64), generate


prefetch, high_product = intrinsic(_type_prefetch), intrinsic(_type_high_product)
