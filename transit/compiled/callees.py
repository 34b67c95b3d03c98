"""Functions and methods that compiled code calls.

numba's `overload` compiles a function again for each kind of caller and each width of integer. Here it is
compiled once for all of them.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba.core import types
from numba.core.registry import CPUDispatcher
from numba.core.types.containers import BaseNamedTuple
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import register_model

from transit.compiled.pipeline import Pipeline
from transit.compiled.references import Reference

Function = Callable[..., Any]

# Without numba's runtime no array is reference-counted, which would cost more than the search itself.
BARE = {"_nrt": False, "error_model": "numpy"}
_INNER = {**BARE, "nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_methods: dict[tuple[type, str], Function] = {}


def declare_function(function: Function, is_inlined: bool) -> None:
    template = type(function.__name__, (_Call,), {"key": staticmethod(function), "is_inlined": is_inlined})
    infer_global(function, types.Function(template))


def declare_method(record: type, name: str, method: Function) -> None:
    _methods[record, name] = method


@cache
def _dispatcher(function: Function, is_inlined: bool) -> Any:
    options = {**_INNER, "forceinline": is_inlined}
    return CPUDispatcher(function, targetoptions=options, pipeline_class=Pipeline)


class _Call(AbstractTemplate):  # type: ignore[misc]
    is_inlined = True

    def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        dispatcher = _dispatcher(self.key, self.is_inlined)
        parameters, given = dispatcher.fold_argument_types(arguments, keywords)
        widened = tuple(types.int64 if kind in types.signed_domain else kind for kind in given)
        if widened not in dispatcher.overloads:
            dispatcher.compile(widened)
        return dispatcher.overloads[widened].signature.replace(pysig=parameters)

    def get_impl_key(self, signature: Any) -> Any:
        return _dispatcher(self.key, self.is_inlined).get_overload(signature.args)


class _MethodCall(_Call):
    def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        signature = super().generic((self.this, *arguments), keywords)
        return signature.as_method()


class _BoundMethod(types.BoundFunction):
    def get_impl_key(self, signature: Any) -> Any:
        return self.template(None).get_impl_key(signature)


register_model(_BoundMethod)(lambda models, method: models[method.this])


@cache
def _bound(method: Function, receiver: Any) -> _BoundMethod:
    return _BoundMethod(type(method.__name__, (_MethodCall,), {"key": staticmethod(method)}), receiver)


@infer_getattr
class _MethodsOfTuples(AttributeTemplate):  # type: ignore[misc]
    key: Any = BaseNamedTuple

    def generic_resolve(self, receiver: Any, name: str) -> Any:
        method = _methods.get((receiver.instance_class, name))
        return method and _bound(method, receiver)


@infer_getattr
class _MethodsOfReferences(_MethodsOfTuples):
    key = Reference
