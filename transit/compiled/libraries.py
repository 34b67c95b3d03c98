"""How the code of a kernel is linked, optimised, saved and loaded.

numba keeps each function in a *library*. Left to itself it links, optimises and makes machine code of every
function, and then does so again inside each caller. Here that is done once, for the whole kernel.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary

_MANGLED_PREFIX = "_ZN"  # of a function that was compiled from Python
_WRAPPER_PREFIX = "_ZN7cpython"  # of the function by which Python calls compiled code
_REFERENCE_COUNTING = "NRT_decref"


@contextmanager
def kernel_libraries(codegen: Any) -> Iterator[None]:
    """Let numba make our libraries, for its own helpers too. The caller holds the compiler's lock."""
    usual, codegen._library_class = codegen._library_class, _Library
    try:
        yield
    finally:
        codegen._library_class = usual


class _Saved(NamedTuple):
    name: str
    machine_code: bytes
    symbols: list[str]
    packed_bitcode: bytes


class _Library(JITCodeLibrary):  # type: ignore[misc]
    _is_entry_point = False
    _packed_bitcode = b""
    _final_module: Any
    _linking_libraries: list[Any]

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        self._is_entry_point |= any(name.startswith(_WRAPPER_PREFIX) for name in _defined(module.functions))

    def finalize(self) -> None:
        if not self._is_entry_point:
            self._finalized = True
            return
        if any(function.name == _REFERENCE_COUNTING for function in self._final_module.functions):
            # numba's own passes remove most reference counting, which would keep loops from being vectorised.
            for function in self._final_module.functions:
                if not function.is_declaration and not function.name.startswith(_WRAPPER_PREFIX):
                    passes, builder = self._codegen._function_pass_manager()
                    passes.run(function, builder)
            self._link_callees()
            self._optimize_final_module()
        else:
            self._link_callees()
            passes, builder = self._codegen._module_pass_manager()
            passes.run(self._final_module, builder)
        self._hide_callees()
        self._finalize_final_module()

    def _hide_callees(self) -> None:
        """A kernel that another process has compiled may have other code under the same names."""
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr and function.name.startswith(_MANGLED_PREFIX):
                function.linkage = llvm.Linkage.internal

    def _link_callees(self) -> None:
        """Copy in all that this library calls, directly or not. LLVM drops the copies that it inlines."""
        module = self._final_module
        own, seen, finished = set(_defined(module.functions)), set[Any](), []
        waiting, self._linking_libraries = self._linking_libraries, []
        while waiting:
            library = waiting.pop()
            if library in seen:
                continue
            seen.add(library)
            self._reload_init.update(library._reload_init)
            if isinstance(library, _Library) and not library._is_entry_point:
                waiting += library._linking_libraries
                module.link_in(library._final_module, preserve=True)
            else:
                finished.append(library)
        for library in finished:  # These come last, since LLVM takes from them only what is called by then.
            module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            is_exported = not function.is_declaration and function.linkage == llvm.Linkage.external
            if is_exported and function.name not in own:
                function.linkage = llvm.Linkage.linkonce_odr

    def _get_module_for_linking(self) -> Any:
        if self._packed_bitcode:
            return llvm.parse_bitcode(zlib.decompress(self._packed_bitcode))
        self._link_callees()  # A program's own numba code may call a helper that was compiled for a kernel.
        return super()._get_module_for_linking()

    @property
    def codegen(self) -> Any:
        return self._codegen if self._is_entry_point else _WithoutEnvironment(self._codegen)

    def serialize_using_object_code(self) -> _Saved:
        module = self._get_module_for_linking()
        symbols = _defined(module.functions) + _defined(module.global_variables)
        return _Saved(self.name, self._get_compiled_object(), symbols, zlib.compress(module.as_bitcode(), 1))

    @classmethod
    def _unserialize(cls, codegen: Any, saved: _Saved) -> Self:
        """The bitcode stays packed. Parsed, it is many times larger, and only a calling kernel needs it."""
        library = cls(codegen, saved.name)
        library._is_entry_point, library._packed_bitcode = True, saved.packed_bitcode
        library.enable_object_caching()
        library._set_compiled_object(saved.machine_code)
        library._finalize_final_module()
        codegen._engine._defined_symbols.update(saved.symbols)
        return library


def _defined(symbols: Any) -> list[str]:
    return [symbol.name for symbol in symbols if not symbol.is_declaration]


class _WithoutEnvironment:
    """numba tells machine code where its Python globals are, and there is no machine code to tell."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def set_env(self, name: str, environment: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)
