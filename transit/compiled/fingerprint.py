"""A hash of exactly the code and constants that go into one kernel.

It follows the names that the kernel's bytecode uses, so that a change elsewhere, or in a comment, compiles
nothing again.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from enum import EnumType
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numba
import numpy as np

COMPILED_AS = "_compiled_as"  # An attribute of compiled functions, which names the decorator that marks them.
# These teach numba our rules, and so change every kernel.
_CONVENTIONS = (
    "decorators.py",
    "callees.py",
    "pipeline.py",
    "references.py",
    "instructions.py",
    "libraries.py",
)


def fingerprint(kernel: Callable[..., Any], argument_types: tuple[Any, ...]) -> str:
    return hashlib.sha256(description(kernel, argument_types).encode()).hexdigest()[:32]


def description(kernel: Callable[..., Any], argument_types: tuple[Any, ...]) -> str:
    """Named tuples reach a kernel through its arguments, so their methods are found by `argument_types`."""
    # The name of a reference does not say what its tuple holds.
    referred = tuple(getattr(kind, "record", kind) for kind in argument_types)
    facts: list[object] = [_compiler(), numba.config.BOUNDSCHECK, str(argument_types), str(referred)]
    waiting: list[Any] = [kernel, *_records_in(referred)]
    seen: set[int] = set()
    while waiting:
        value = waiting.pop()
        jitted = isinstance(value, numba.core.dispatcher.Dispatcher)
        value = value.py_func if jitted else value
        if jitted or hasattr(value, COMPILED_AS) or _is_record(value):
            facts.append((value.__module__, value.__qualname__, getattr(value, COMPILED_AS, None)))
            if id(value) not in seen:
                seen.add(id(value))
                waiting += _parts_of_record(value) if _is_record(value) else _parts_of_function(value)
        else:
            facts.append(_constant(value))
            waiting += [type(value)] if _is_record(type(value)) else []
    return repr(facts)


@cache
def _compiler() -> str:
    sources = (Path(__file__).with_name(name).read_bytes() for name in _CONVENTIONS)
    modules = [compile(source, "", "exec", optimize=2) for source in sources]  # This drops the docstrings.
    own = [_instructions(code, None) for module in modules for code in _with_nested(module)]
    return repr((sys.version, numba.__version__, np.__version__, _constant(own)))


def _records_in(numba_type: Any) -> Iterator[type]:
    if hasattr(numba_type, "instance_class"):
        yield numba_type.instance_class
    for part in numba_type if isinstance(numba_type, tuple) else getattr(numba_type, "types", ()):
        yield from _records_in(part)


def _is_record(value: Any) -> bool:
    return isinstance(value, type) and hasattr(value, "_fields")


def _parts_of_record(record: Any) -> list[Any]:
    methods = (method for method in vars(record).values() if hasattr(method, COMPILED_AS))
    return [record._fields, list(record._field_defaults.items()), *methods]


def _parts_of_function(function: FunctionType) -> Iterator[Any]:
    yield function.__defaults__
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    for code in _with_nested(function.__code__):
        yield _instructions(code, function.__doc__)
        used = [function.__globals__[name] for name in code.co_names if name in function.__globals__]
        yield from used
        for module in filter(inspect.ismodule, used):
            yield from (vars(module)[name] for name in code.co_names if name in vars(module))


def _instructions(code: CodeType, docstring: str | None) -> list[Any]:
    """What `code` does, without its line numbers, its docstring and the code nested in it."""
    constants = [None if isinstance(own, CodeType) or own == docstring else own for own in code.co_consts]
    return [code.co_code, code.co_names, code.co_varnames[: code.co_argcount], constants]


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _constant(value: Any) -> object:
    """A description that is the same in every process. A library's function is known by its name."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, tuple | list):
        return [_constant(part) for part in value]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, EnumType):
        return repr(list(value))
    if isinstance(value, int | float | complex | str | bytes | slice | np.generic | np.dtype | None):
        return value
    return getattr(value, "__name__", type(value).__name__)
