"""Run the best-first loop as machine code.

A compiled search is a `NamedTuple` of arrays, marked `@compiled_methods`, that a `@kernel` hands to
`best_first`. Functions that it calls are marked `@inline` or `@subroutine`.
"""

import hashlib
import inspect
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.core.runtime import rtsys
from numba.core.types.containers import BaseNamedTuple
from numba.extending import overload_method, register_jitable
from platformdirs import user_cache_path

from transit.search.loop import best_first
from transit.search.references import Reference

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record", bound=type)

# Without numba's runtime no array is reference-counted, which would cost more than the search itself.
_BARE = {"_nrt": False, "error_model": "numpy"}
_methods: dict[str, dict[type, Callable[..., Any]]] = {}


def cache_folder() -> Path:
    """Where compiled code and other things that can be made again are kept."""
    return Path(os.environ.get("TRANSIT_CACHE") or user_cache_path("transit-planner"))


def inline(function: Function) -> Function:
    """Let compiled code call `function`, copied into each caller. It cannot allocate."""
    return cast(Function, register_jitable(forceinline=True, **_BARE)(function))


def subroutine(function: Function) -> Function:
    """Like `inline`, but compiled once: for large functions off the hot path."""
    return cast(Function, register_jitable(**_BARE)(function))


def compiled_methods(record: Record) -> Record:
    """Let compiled code call the methods of a `NamedTuple`. Methods of one name share parameter names."""
    for name, method in vars(record).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            if name not in _methods:
                _overload(name, inspect.signature(method))
            _methods[name][record] = method
    return record


def _overload(name: str, signature: inspect.Signature) -> None:
    # numba keeps one overload per method name for all named tuples, so the class is told apart here.
    by_class = _methods[name] = {}

    def choose(self: Any, *_arguments: Any) -> Callable[..., Any] | None:
        return by_class.get(self.instance_class)

    cast(Any, choose).__signature__ = signature
    options = {"forceinline": True, **_BARE}
    for receiver in (BaseNamedTuple, Reference):
        overload_method(receiver, name, jit_options=options, strict=False)(choose)


def kernel(function: Function) -> Function:
    """Compile an entry point that releases the GIL, is cached on disk, and cannot allocate."""
    return _cached(function, _BARE)


def settled(compiled: Function) -> Function:
    """Call a kernel without looking at its arguments' types again, which for sixty arrays is slow.

    Its arguments must always have the types of the first call. `NUMBA_BOUNDSCHECK` checks that they do.
    """
    dispatcher, checking = cast(Any, compiled), numba.config.BOUNDSCHECK
    entry_points: list[Callable[..., Any]] = []

    def call(*arguments: Any) -> Any:
        if checking or not entry_points:
            entry_points[:] = [dispatcher.compile(tuple(map(numba.typeof, arguments)))]
            assert len(dispatcher.signatures) == 1
        return entry_points[0](*arguments)

    return cast(Function, call)


def allocating_kernel(function: Function) -> Function:
    """A `kernel` that may make arrays."""
    return _cached(function, {})


def _cached(function: Function, options: dict[str, Any]) -> Function:
    dispatcher = numba.njit(nogil=True, **options)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)


@cache
def source_digest(module_name: str) -> str:
    """A hash of a module and of every module of its project that it reaches through its globals."""
    project = module_name.partition(".")[0]
    modules, waiting = {__name__, module_name}, [module_name]
    while waiting:
        for value in list(vars(sys.modules[waiting.pop()]).values()):
            home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None)
            if isinstance(home, str) and home.partition(".")[0] == project and home not in modules:
                modules.add(home)
                waiting.append(home)
    sources = [inspect.getsource(sys.modules[name]) for name in sorted(modules | {best_first.__module__})]
    constants = sorted(
        (name, key, value)
        for name in modules
        for key, value in vars(sys.modules[name]).items()
        if key.isupper() and isinstance(value, int | float)
    )
    facts = (sources, constants, numba.__version__, numba.config.BOUNDSCHECK)
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """numba's own cache watches one file and writes beside it; ours watches all and writes elsewhere."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file = file
        self._module = function.__module__

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(cache_folder() / "kernels" / f"{self._module}-{self.get_source_stamp()}")

    def get_source_stamp(self) -> str:
        return source_digest(self._module)

    def get_disambiguator(self) -> str:
        return "0"


class _Files(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Files

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # numba's own method first loads its whole compiler, which cached code does not need.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except OSError:
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # With nowhere to write, the kernel still runs; it is compiled again at the next start.
        with suppress(OSError):
            super().save_overload(signature, compiled)


inline(best_first)
