"""The rules of compiled code that `transit.compiled.decorators` states."""

import random
from typing import NamedTuple

import numba
import numpy as np
import pytest

from transit.compiled.decorators import (
    allocating_kernel,
    compiled_methods,
    inline,
    kernel,
    settled,
    settled_by_reference,
)
from transit.compiled.heap import heap_pop, heap_push
from transit.compiled.references import by_reference


@compiled_methods
class Counter(NamedTuple):
    counts: np.ndarray

    def count_one(self, index):
        self.counts[index] += 1


@compiled_methods
class DoubleCounter(NamedTuple):
    inner: Counter

    def count_one(self, index):
        self.inner.count_one(index)
        self.inner.count_one(index)


@kernel
def count_on_both(single, double):
    single.count_one(0)
    by_reference(double).count_one(1)


@kernel
def before_the_first(counter):
    return counter.counts[-1], by_reference(counter).counts[-1]


@kernel
def drain(keys, nodes, offered, taken):
    for node in range(len(offered)):
        heap_push(keys, nodes, node, offered[node], node)
    for place in range(len(offered)):
        taken[place] = offered[heap_pop(keys, nodes, len(offered) - place)]


@settled
@kernel
def first_of(values):
    return values[0]


class Mixed(NamedTuple):
    flag: bool
    grid: np.ndarray
    narrow: np.int16
    counter: Counter
    scale: float


def copy_through_reference(given):
    mixed = by_reference(given)
    for row in range(len(mixed.grid)):
        mixed.grid[row, 2] = mixed.grid[row, 0] * mixed.scale + mixed.narrow + mixed.flag
        mixed.counter.counts[row] = mixed.grid[row][1] + mixed.grid[row, 1:][1]


class NamedLikeAMethod(NamedTuple):
    count_one: int


@kernel
def field_beside_method(record, counter):
    counter.count_one(record.count_one)
    by_reference(counter).count_one(by_reference(record).count_one)


@inline
def below(value, by=1):
    return value - by, np.int64(1) << 40 | value


@kernel
def below_first(values):
    return below(values[0]), below(by=values[0], value=0)


@kernel
def with_inner_function(value):
    def twice(number):
        return 2 * number

    return twice(value) + 1


def zeros(size):
    return np.zeros(size).sum()


def test_methods_of_one_name_are_told_apart_and_a_reference_writes_through():
    counts = np.zeros(2, np.int64)
    count_on_both(Counter(counts), DoubleCounter(Counter(counts)))
    assert counts.tolist() == [1, 2]


def test_a_field_may_have_the_name_of_another_tuple_s_method():
    counts = np.zeros(2, np.int64)
    field_beside_method(NamedLikeAMethod(1), Counter(counts))
    assert counts.tolist() == [0, 2]


@pytest.mark.parametrize("kind", [np.int8, np.int16, np.int32])
def test_a_function_gets_signed_integers_as_int64_and_takes_keywords_and_defaults(kind):
    assert below_first(np.array([3], kind)) == ((2, 2**40 + 3), (-3, 2**40))


def test_a_kernel_may_have_an_inner_function():
    assert with_inner_function(3) == 7


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("calling", [lambda compiled: compiled, settled_by_reference])
def test_a_reference_finds_fields_of_any_size_and_cells_in_any_layout(order, calling):
    grid, counts = np.array([[1, 2, 0], [3, 4, 0]], np.int32, order=order), np.zeros(2, np.int64)
    calling(kernel(copy_through_reference))(Mixed(True, grid, np.int16(100), Counter(counts), 10.0))
    assert (grid.tolist(), counts.tolist()) == ([[1, 2, 111], [3, 4, 131]], [113, 135])


@pytest.mark.skipif(bool(numba.config.BOUNDSCHECK), reason="the checks refuse this index")
def test_a_negative_index_does_not_wrap_round_in_a_reference():
    assert before_the_first(Counter(np.array([1, 2, 3, 4])[1:])) == (4, 1)


@pytest.mark.skipif(bool(numba.config.BOUNDSCHECK), reason="the checks would compile it for each type")
@pytest.mark.parametrize("counts", [np.zeros(2, np.int32), [0, 0]])
def test_a_settled_reference_refuses_a_field_that_has_changed_its_type(counts):
    copy, grid = settled_by_reference(kernel(copy_through_reference)), np.zeros((2, 3), np.int32)
    copy(Mixed(True, grid, np.int16(1), Counter(np.zeros(2, np.int64)), 1.0))
    with pytest.raises(TypeError, match="Mixed has changed its type"):
        copy(Mixed(True, grid, np.int16(1), Counter(counts), 1.0))


def test_a_settled_kernel_may_also_be_compiled_for_other_types(monkeypatch, tmp_path):
    """That happens when another kernel passes it by value what Python passes by reference."""
    monkeypatch.setenv("TRANSIT_CACHE", str(tmp_path))
    compiled, counts = kernel(copy_through_reference), np.zeros(1, np.int64)
    mixed = Mixed(True, np.ones((1, 3), np.int32), np.int16(1), Counter(counts), 1.0)
    compiled(mixed)
    by_its_address = settled_by_reference(compiled)
    for _ in range(2):
        counts[0] = 0
        by_its_address(mixed)
        assert counts.tolist() == [4]


def test_only_an_allocating_kernel_may_make_arrays():
    assert allocating_kernel(zeros)(3) == 0
    with pytest.raises(Exception, match=r"NRT|returning of array"):
        kernel(zeros)(3)


def test_a_settled_kernel_reads_each_call_s_arguments():
    assert [first_of(np.array([value])) for value in (4, 5)] == [4, 5]


@pytest.mark.parametrize("size", [1, 2, 3, 200])
def test_the_heap_gives_keys_in_order(size):
    offered = np.array(random.Random(size).choices(range(-20, 20), k=size))
    taken = np.empty_like(offered)
    drain(np.empty(size, np.int64), np.empty(size, np.int32), offered, taken)
    assert taken.tolist() == sorted(offered)
