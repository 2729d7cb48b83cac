"""How the kernels are compiled, and the one instruction that numba does not offer."""

import inspect
import pickle
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import IndexDataCacheFile
from numba.extending import intrinsic

from core import losses, rules
from core.descent import history, schedule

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
    """Compiles a function that is called from Python, and caches it until any formula in it changes."""
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(function)
        cache_file = compiled._cache._cache_file
        cache_file.__class__ = _CheckedCacheFile
        cache_file._source_stamp = cache_file._source_stamp, _formulas_checksum()
    except RuntimeError:  # neither the installation nor the user's cache folder can be written
        compiled = numba.njit(**_OPTIONS)(function)
    return cast(_Function, compiled)


def helper(function: _Function) -> _Function:
    """Compiles a function that only kernels call, which saves compiling a way in from Python."""
    return cast(_Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def one_of(functions: Sequence[Callable[..., Any]]) -> Callable[..., Any]:
    """A helper that calls the function whose index is its first argument, with the others."""
    last, index = helper(functions[-1]), len(functions) - 1
    if not index:
        return helper(lambda _, *arguments: last(*arguments))
    earlier = one_of(functions[:-1])
    return helper(
        lambda which, *arguments: last(*arguments) if which == index else earlier(which, *arguments)
    )


@cache
def _formulas_checksum() -> int:
    """numba watches only a kernel's own file, and would go on running an old rule under a new one's index."""
    modules = losses, rules, history, schedule, sys.modules[__name__]
    files = [*(Path(inspect.getfile(one)) for one in modules), Path(__file__).with_name("kernels.py")]
    order = repr([*losses.LOSSES, *rules.RULES]).encode()  # a program may have added to the tables
    return zlib.crc32(order + b"".join(file.read_bytes() for file in files))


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


prefetch = intrinsic(_type_prefetch)
