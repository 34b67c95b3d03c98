"""numba's passes over a function that allocates nothing, without those that it has no use for."""

from types import CodeType
from typing import Any

from numba.core import typed_passes, untyped_passes
from numba.core.compiler import CompilerBase, DefaultPassBuilder

_UNUSED = (
    untyped_passes.WithLifting,
    untyped_passes.InlineInlinables,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,  # It fuses expressions that make arrays.
    typed_passes.IRLegalization,  # It marks where each variable's reference count is lowered.
)
_FOR_NESTED_CODE = (untyped_passes.InlineClosureLikes, untyped_passes.MakeFunctionToJitFunction)


class Pipeline(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        constants = self.state.func_id.code.co_consts
        unused = (
            _UNUSED if any(isinstance(each, CodeType) for each in constants) else _UNUSED + _FOR_NESTED_CODE
        )
        manager = DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [(step, title) for step, title in manager.passes if step not in unused]
        manager.finalize()
        return [manager]
