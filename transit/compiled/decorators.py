"""Run the best-first loop as machine code.

A compiled search is a `NamedTuple` of arrays, marked `@compiled_methods`, that a `@kernel` hands to
`best_first`. Functions that it calls are marked `@inline` or `@subroutine`.

Rules of compiled code:

- Only an `@allocating_kernel` may make arrays. Other code is given the memory that it works in.
- No index is checked. `NUMBA_BOUNDSCHECK=1` turns the checks on.
- In an array that is reached by reference, index -1 does not wrap round to the end.
- A signed integer becomes an int64 when it is passed to a function. `x + 0` widens any integer.
- `NUMBA_DISABLE_JIT=1` runs the same code as plain Python, where a debugger can step through it.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from transit.compiled.callees import BARE, declare_function, declare_method
from transit.compiled.fingerprint import COMPILED_AS
from transit.compiled.interpreted import interpreted
from transit.compiled.kernel_cache import KernelCache
from transit.compiled.pipeline import Pipeline
from transit.compiled.references import as_reference
from transit.search.loop import best_first

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record", bound=type)


def inline(function: Function) -> Function:
    """Let compiled code call `function`, copied into each caller. It cannot allocate."""
    setattr(function, COMPILED_AS, "inline")
    declare_function(function, is_inlined=True)
    return function


def subroutine(function: Function) -> Function:
    """Like `inline`, but compiled once: for large functions off the hot path."""
    setattr(function, COMPILED_AS, "subroutine")
    declare_function(function, is_inlined=False)
    return function


def compiled_methods(record: Record) -> Record:
    """Let compiled code call the methods of a `NamedTuple`."""
    for name, method in vars(record).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            declare_method(record, name, method)
            setattr(method, COMPILED_AS, "method")
    return record


def kernel(function: Function) -> Function:
    """Compile an entry point that releases the GIL, is cached on disk, and cannot allocate."""
    return _cached(function, {**BARE, "pipeline_class": Pipeline})


def settled(compiled: Function) -> Function:
    """Call a kernel without looking at its arguments' types again, which for sixty arrays is slow.

    Its arguments must always have the types of the first call. `NUMBA_BOUNDSCHECK` checks that they do.
    """
    return _settled(compiled, numba.typeof)


def settled_by_reference(compiled: Function) -> Function:
    """Like `settled`, but a `kernel` gets each named tuple `by_reference`, which is quicker still."""
    return _settled(compiled, lambda argument: as_reference(numba.typeof(argument)))


def _settled(compiled: Function, type_of: Callable[[Any], Any]) -> Function:
    if numba.config.DISABLE_JIT:
        return compiled
    dispatcher, checking = cast(Any, compiled), numba.config.BOUNDSCHECK
    entry_points: list[Callable[..., Any]] = []  # Only its own, since a calling kernel may compile others.

    def call(*arguments: Any) -> Any:
        if entry_points and not checking:
            return entry_points[0](*arguments)
        types = tuple(map(type_of, arguments))
        entry_point = dispatcher.compile(types)
        if types in dispatcher.overloads:  # If not, it runs as plain Python for now.
            entry_points[:] = {*entry_points, dispatcher.overloads[types].entry_point}
        assert len(entry_points) <= 1
        return entry_point(*arguments)

    return cast(Function, call)


def allocating_kernel(function: Function) -> Function:
    """A `kernel` that may make arrays."""
    return _cached(function, {})


def _cached(function: Function, options: dict[str, Any]) -> Function:
    setattr(function, COMPILED_AS, f"kernel {options}")
    if numba.config.DISABLE_JIT:
        return cast(Function, interpreted(function))
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **options)(function)
    dispatcher._cache = KernelCache(dispatcher)
    dispatcher.compile = dispatcher._cache.compile
    return cast(Function, dispatcher)


inline(best_first)
