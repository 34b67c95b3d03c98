"""Compiled code in the disk cache. numba's own cache watches only the kernel's file, and writes beside it."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from time import monotonic
from typing import Any

from llvmlite import binding as llvm
from numba.core import caching, serialize, sigutils
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import _nrt_python, rtsys

from transit.base.cache_folder import cache_folder
from transit.base.disk_cache import DiskCache
from transit.base.memory import collector_paused
from transit.compiled.fingerprint import description, fingerprint
from transit.compiled.interpreted import interpreted
from transit.compiled.libraries import kernel_libraries

_MOST_FILES = 1024  # Several versions of every kernel fit, so that two installations can share a folder.
_Version = tuple[Any, tuple[Any, ...]]  # a kernel's dispatcher, and the types of its arguments
_rehearsed: ContextVar[set[_Version] | None] = ContextVar("rehearsed", default=None)
_is_interpreting: ContextVar[bool] = ContextVar("is_interpreting", default=False)
_LONGEST_INTERPRETED = 120  # seconds, after which the process that is compiling is taken to have failed


@contextmanager
def interpreting_until_compiled() -> Iterator[None]:
    """A kernel that is first called in here runs as plain Python, until another process has compiled it.

    That is a hundred times slower, so it suits only kernels that will have little to do.
    """
    token = _is_interpreting.set(True)
    try:
        yield
    finally:
        _is_interpreting.reset(token)


def compile_largest_first(work: Callable[[], object]) -> None:
    """Compile the kernels that `work` calls. It is run as plain Python to find them, so it must be tiny.

    Another process that compiles them as it needs them then has the small ones to do meanwhile.
    """
    called: set[_Version] = set()
    token = _rehearsed.set(called)
    try:
        work()
    finally:
        _rehearsed.reset(token)
    sizes = {(kernel, types): len(description(kernel.py_func, types)) for kernel, types in called}
    for kernel, types in sorted(called, key=lambda version: -sizes[version]):
        kernel.compile(types)


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """One file for each kernel, set of argument types and kind of processor."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher, self._compile = dispatcher, dispatcher.compile
        self._fetched: dict[tuple[Any, ...], bytes | None] = {}
        self._interpreted_until = 0.0
        self._keys: dict[tuple[Any, ...], str] = {}  # An interpreted kernel asks for its key at each call.

    def compile(self, signature: Any) -> Any:
        """Stands in for the dispatcher's `compile`. Processes that need one kernel compile it once."""
        dispatcher, types = self._dispatcher, _argument_types(signature)
        if (called := _rehearsed.get()) is not None:
            called.add((dispatcher, types))
            return interpreted(dispatcher.py_func)
        processor = dispatcher.targetctx.codegen().magic_tuple()
        kernels = DiskCache(cache_folder() / "kernels", repr(processor), _MOST_FILES)
        if types not in self._keys:
            self._keys[types] = fingerprint(dispatcher.py_func, types)
        key = self._keys[types]
        if _is_interpreting.get():
            self._interpreted_until = monotonic() + _LONGEST_INTERPRETED
        is_callee = global_compiler_lock.is_locked()  # This thread is compiling a kernel that calls it.
        if monotonic() < self._interpreted_until and not (is_callee or kernels.has(key)):
            return interpreted(dispatcher.py_func)
        with global_compiler_lock:
            if types in dispatcher.overloads:  # Another thread was first.
                return dispatcher.overloads[types].entry_point
            name = f"{dispatcher.py_func.__module__}.{dispatcher.py_func.__name__}"
            caching._cache_log("[cache] %s", name)  # `NUMBA_DEBUG_CACHE=1` shows this.
            self._fetched[types] = kernels.get(key, lambda: self._machine_code(signature))
            try:
                return self._compile(signature)
            finally:
                del self._fetched[types]

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba asks this before it compiles, and compiles if the answer is None."""
        code = self._fetched.get(_argument_types(signature))
        if code is None:
            return None
        _name_runtime_functions()
        with kernel_libraries(context.codegen()):
            return CompileResult._rebuild(context, *pickle.loads(code))

    def _machine_code(self, signature: Any) -> bytes | None:
        """Compile the kernel. Code that holds addresses of this process is of no use to another."""
        context = self._dispatcher.targetctx
        rtsys.initialize(context)
        with collector_paused(), kernel_libraries(context.codegen()):
            self._compile(signature)
        compiled = self._dispatcher.overloads[_argument_types(signature)]._replace(type_annotation="")
        return None if compiled.library.has_dynamic_globals else serialize.dumps(compiled._reduce())


@cache
def _name_runtime_functions() -> None:
    """The part of `rtsys.initialize` that loaded code needs. The rest compiles what that code holds."""
    for name, address in _nrt_python.c_helpers.items():
        llvm.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


def _argument_types(signature: Any) -> tuple[Any, ...]:
    return tuple(sigutils.normalize_signature(signature)[0])
