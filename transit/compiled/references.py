"""Named tuples by reference, for compiled code.

numba passes a tuple by value, every array of it as seven numbers. For a search with sixty arrays, that makes
each small function slow to compile. `by_reference` leaves the tuple where it is and passes its address.
"""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from llvmlite import binding as llvm
from llvmlite import ir
from numba.core import cgutils
from numba.core.datamodel.models import ArrayModel, PrimitiveModel
from numba.core.imputils import impl_ret_borrowed, lower_getattr_generic
from numba.core.types import Any as Anything
from numba.core.types import uintp
from numba.core.types.abstract import Type
from numba.core.types.containers import BaseNamedTuple, BaseTuple
from numba.core.types.npytypes import Array
from numba.core.types.scalars import Integer
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, lower_builtin, register_model, type_callable, unbox
from numba.np import arrayobj

Record = TypeVar("Record")
_Decorating = Callable[..., Callable[[Callable[..., Any]], Callable[..., Any]]]
_lowers: _Decorating = lower_builtin
_lowers_fields_of: _Decorating = lower_getattr_generic
_types_call_of: _Decorating = type_callable
_unboxes: _Decorating = unbox


def by_reference(record: Record) -> Record:
    """Stands for `record` until the calling kernel returns. The tuples inside it are references too."""
    return record


class Reference(Type):
    def __init__(self, record: Any) -> None:
        self.record, self.instance_class = record, record.instance_class
        super().__init__(f"&{record.instance_class.__module__}.{record.instance_class.__name__}")

    @property
    def key(self) -> Any:
        return id(self.record)  # numba keeps one object for each type, and hashing a big tuple's is slow.

    def field(self, name: str) -> Any:
        kind = self.record[self.record.fields.index(name)]
        if isinstance(kind, Array):
            return _Field(kind.dtype, kind.ndim, kind.layout, not kind.mutable, f"&{kind.name}", kind.aligned)
        return as_reference(kind)


def as_reference(kind: Any) -> Any:
    """The type of a reference to a named tuple. Any other type stays as it is."""
    return Reference(kind) if isinstance(kind, BaseNamedTuple) else kind


class _Field(Array):
    """An array in a reference. No index counts from its end, which saves a test at every look-up."""

    @property
    def key(self) -> Any:
        return "field", *super().key


register_model(_Field)(ArrayModel)


@_lowers(operator.getitem, _Field, Integer)
@_lowers(operator.getitem, _Field, BaseTuple)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _item_address(context, builder, signature, arguments)
    if address is not None:
        return arrayobj.load_item(context, builder, signature.args[0], address)
    by_tuple = isinstance(signature.args[1], BaseTuple)
    get = arrayobj.getitem_array_tuple if by_tuple else arrayobj.getitem_arraynd_intp
    return get(context, builder, _unsigned(signature), arguments)


@_lowers(operator.setitem, _Field, Integer, Anything)
@_lowers(operator.setitem, _Field, BaseTuple, Anything)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _item_address(context, builder, signature, arguments)
    if address is None:
        return arrayobj.setitem_array(context, builder, _unsigned(signature), arguments)
    array, _, given = signature.args
    value = context.cast(builder, arguments[2], given, array.dtype)
    return arrayobj.store_item(context, builder, array, value, address)


def _item_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The address of one item of a contiguous array, or None for other indexing, which is left to numba.

    numba's own way takes thirty instructions, which LLVM then needs time to remove.
    """
    array, index = _unsigned(signature).args[:2]
    by_tuple = isinstance(index, BaseTuple)
    kinds = list(index) if by_tuple else [index]
    is_one_item = len(kinds) == array.ndim and all(isinstance(kind, Integer) for kind in kinds)
    if not is_one_item or array.layout != "C" or context.enable_boundscheck:
        return None
    model = context.data_model_manager[array]
    indices = cgutils.unpack_tuple(builder, arguments[1]) if by_tuple else [arguments[1]]
    offset, *rest = (context.cast(builder, *each, uintp) for each in zip(indices, kinds, strict=True))
    for axis, own in enumerate(rest, 1):
        length = builder.extract_value(arguments[0], [model.get_field_position("shape"), axis])
        offset = builder.add(builder.mul(offset, length), own)
    return builder.gep(model.get(builder, arguments[0], "data"), [offset])


def _unsigned(signature: Any) -> Any:
    def retyped(index: Any) -> Any:
        if isinstance(index, BaseTuple):
            return BaseTuple.from_types([retyped(part) for part in index])
        return Integer.from_bitwidth(index.bitwidth, signed=False) if hasattr(index, "bitwidth") else index

    array, index, *value = signature.args
    return signature.replace(args=(array, retyped(index), *value))


@register_model(Reference)
class _Pointer(PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, reference: Reference) -> None:
        # It points to bytes, since a pointer to the tuple would spell out all its fields at every use.
        super().__init__(models, reference, cgutils.voidptr_t)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return reference.field(name) if name in reference.record.fields else None


@_lowers_fields_of(Reference)
def _load_field(context: Any, builder: Any, reference: Reference, pointer: Any, name: str) -> Any:
    offset = _field_offsets(context.get_value_type(reference.record), context.target_data)
    address = cgutils.gep_inbounds(builder, pointer, offset[reference.record.fields.index(name)])
    kind = reference.field(name)
    if isinstance(kind, Reference):
        return address
    field = builder.load(builder.bitcast(address, context.get_value_type(kind).as_pointer()))
    return impl_ret_borrowed(context, builder, kind, field) if context.enable_nrt else field


@cache
def _field_offsets(layout: Any, target_data: Any) -> list[int]:
    """In bytes. A tuple whose fields have one type is laid out as an array, and any other as a structure."""
    struct = ir.LiteralStructType(layout.elements)
    parsed = llvm.parse_assembly(f"@tuple = external global {struct}")
    measured = parsed.get_global_variable("tuple").global_value_type
    return [target_data.get_element_offset(measured, field) for field in range(len(struct.elements))]


@_types_call_of(by_reference)
def _type_of_reference(context: Any) -> Any:
    return lambda record: as_reference(record)


@_lowers(by_reference, BaseNamedTuple)
def _address_of(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, arguments[0]), cgutils.voidptr_t)


@_lowers(by_reference, Reference)
def _same_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return arguments[0]


@_unboxes(Reference)
def _from_python(reference: Reference, value: Any, unboxer: Any) -> Any:
    """Lay the tuple out once, where it stays. numba's own way would copy each field several times."""
    builder = unboxer.builder
    memory = cgutils.alloca_once(builder, unboxer.context.get_value_type(reference.record))
    is_wrong = _write_field(reference.record, value, memory, unboxer)
    with cgutils.if_unlikely(builder, is_wrong):
        unboxer.pyapi.err_set_string("PyExc_TypeError", f"a field of {reference} has changed its type")
    return NativeValue(builder.bitcast(memory, cgutils.voidptr_t), is_error=is_wrong)


def _write_field(kind: Any, value: Any, address: Any, unboxer: Any) -> Any:
    """The result is true if `value` is plainly of another type."""
    builder, context, python = unboxer.builder, unboxer.context, unboxer.pyapi
    if isinstance(kind, BaseNamedTuple):
        is_wrong = cgutils.false_bit
        for index, part in enumerate(kind):
            own = python.tuple_getitem(value, index), cgutils.gep_inbounds(builder, address, 0, index)
            is_wrong = builder.or_(is_wrong, _write_field(part, *own, unboxer))
        return is_wrong
    if isinstance(kind, Array):
        status = python.numba_array_adaptor(value, builder.bitcast(address, cgutils.voidptr_t))
        size = context.make_array(kind)(context, builder, ref=address).itemsize
        wanted = size.type(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
        return builder.or_(cgutils.is_not_null(builder, status), builder.icmp_signed("!=", size, wanted))
    number = unboxer.unbox(kind, value)
    builder.store(number.value, address)
    return number.is_error
