"""Processor instructions that numba does not reach by itself. Each is also a plain Python function."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from transit.base.arrays import Ints
from transit.compiled.fingerprint import COMPILED_AS

VECTOR = 8  # The int32 values that one instruction works on.
ROW = 64  # The uint16 values that `lower_row` works on, and so the cells in a block of a bound table.
_READ_DATA_INTO_ALL_CACHES = 0, 3, 1  # the arguments of `llvm.prefetch`
_NO_ALLOCATION = {"_nrt": False, "forceinline": True}


def lowest_bit(bits: int) -> int:
    """The position of the lowest bit that is set. There must be one."""
    return (bits & -bits).bit_length() - 1


def rarely(condition: bool) -> bool:
    """`condition`. The compiler then keeps the code that it guards out of the way of the usual code."""
    return condition


def prefetch(values: NDArray[Any], index: int) -> None:
    """Have the processor start to fetch an item that will soon be read. It need not exist."""


def lower_vector(values: Ints, target: int, source: int, first: int, end: int, value: int) -> None:
    """Copy VECTOR values from `source` to `target`, lowering those from `first` up to `end` to `value`."""
    for each in range(VECTOR):
        old = values[source + each]
        values[target + each] = min(old, value) if first <= each < end else old


def lower_row(table: NDArray[Any], target: int, other: int, source: int, step: int) -> bool:
    """Make row `target` the lesser of row `other`, and of row `source` plus `step`.

    True if any value is then lower than in `other`. A row is ROW values of uint16, or one of int32. Neither
    those values nor `step` may be negative.
    """
    least = np.minimum(table[other], table[source].astype(np.int64) + step)
    is_lower = bool((least < table[other]).any())
    table[target] = least
    return is_lower


@overload(lowest_bit, jit_options=_NO_ALLOCATION)
def _compiled_lowest_bit(bits):  # type: ignore[no-untyped-def]
    return lambda bits: trailing_zeros(bits)


@overload(lower_vector, jit_options=_NO_ALLOCATION, strict=False)  # type: ignore[untyped-decorator]
def _compiled_lower_vector(values: Any, target: Any, source: Any, first: Any, end: Any, value: Any) -> Any:
    return lambda values, target, source, first, end, value: _lower(values, target, source, first, end, value)


@overload(lower_row, jit_options=_NO_ALLOCATION, strict=False)  # type: ignore[untyped-decorator]
def _compiled_lower_row(table: Any, target: Any, other: Any, source: Any, step: Any) -> Any:
    return lambda table, target, other, source, step: _lower_row(table, target, other, source, step)


@overload(rarely, jit_options=_NO_ALLOCATION, strict=False)  # type: ignore[untyped-decorator]
def _compiled_rarely(condition: Any) -> Any:
    return lambda condition: _expect_false(condition)


@intrinsic  # type: ignore[untyped-decorator]
def _expect_false(_: Any, condition: Any) -> Any:
    def instructions(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bit = ir.IntType(1)
        expect = builder.module.declare_intrinsic("llvm.expect", [bit], ir.FunctionType(bit, [bit, bit]))
        return builder.call(expect, [arguments[0], bit(0)])

    return types.boolean(types.boolean), instructions


@overload(prefetch, jit_options=_NO_ALLOCATION, strict=False)  # type: ignore[untyped-decorator]
def _compiled_prefetch(values: Any, index: Any) -> Any:
    return lambda values, index: _prefetch(values, index)


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, values: Any, index: Any) -> Any:
    def instructions(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, number = context.make_array(values)(context, builder, arguments[0]).data, ir.IntType(32)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(number, _READ_DATA_INTO_ALL_CACHES)])
        return context.get_dummy_value()

    return types.void(values, types.int64), instructions


def _lower_instructions(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    values, target, source, *scalars = arguments
    vector = ir.VectorType(ir.IntType(32), VECTOR)
    array = context.make_array(signature.args[0])(context, builder, values)
    to_row, from_row = (_vector_at(context, builder, array, at, vector) for at in (target, source))
    positions = vector(list(range(VECTOR)))
    first, end, value = (_repeated(builder, scalar, vector) for scalar in scalars)
    old = builder.load(from_row, align=4)
    chosen = builder.and_(
        builder.icmp_signed(">=", positions, first), builder.icmp_signed("<", positions, end)
    )
    builder.store(
        builder.select(builder.and_(chosen, builder.icmp_signed("<", value, old)), value, old), to_row, 4
    )
    return context.get_dummy_value()


@intrinsic  # type: ignore[untyped-decorator]
def _lower(_: Any, values: Any, target: Any, source: Any, first: Any, end: Any, value: Any) -> Any:
    row, item = types.int64, types.int32
    return types.void(values, row, row, item, item, item), _lower_instructions


def _lower_row_instructions(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table, *rows, step = arguments
    bits = signature.args[0].dtype.bitwidth
    vector = ir.VectorType(ir.IntType(bits), ROW if bits == 16 else 1)
    array = context.make_array(signature.args[0])(context, builder, table)
    target, other, source = (
        _vector_at(context, builder, array, builder.mul(row, row.type(vector.count)), vector) for row in rows
    )
    most = step.type((1 << bits) - 1)
    step = builder.trunc(builder.select(builder.icmp_signed("<", step, most), step, most), vector.element)
    kind = ir.FunctionType(vector, [vector, vector])
    add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.uadd.sat.v{vector.count}i{bits}")
    old = builder.load(other, align=2)
    new = builder.call(add, [builder.load(source, align=2), _repeated(builder, step, vector)])
    is_lower = builder.icmp_unsigned("<", new, old)
    builder.store(builder.select(is_lower, new, old), target, 2)
    mask = builder.bitcast(is_lower, ir.IntType(vector.count))
    return builder.icmp_unsigned("!=", mask, mask.type(0))


@intrinsic  # type: ignore[untyped-decorator]
def _lower_row(_: Any, table: Any, target: Any, other: Any, source: Any, step: Any) -> Any:
    if table.layout != "C" or table.dtype not in (types.uint16, types.int32):
        return None  # numba then refuses the call.
    return types.boolean(table, *[types.int64] * 4), _lower_row_instructions


def _vector_at(context: Any, builder: Any, array: Any, first: Any, vector: Any) -> Any:
    """The address of a vector of a contiguous array's items, from number `first` on."""
    if context.enable_boundscheck:
        for index in (first, builder.add(first, first.type(vector.count - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [first]), vector.as_pointer())


def _repeated(builder: Any, scalar: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


# A kernel's fingerprint follows the plain functions, so a change to the instructions must change them too.
for _function in (lowest_bit, rarely, prefetch, lower_vector, lower_row):
    setattr(_function, COMPILED_AS, "instruction")
