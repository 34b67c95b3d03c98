"""Compiled code is used again exactly when nothing that went into it has changed."""

import re
import sys
from types import ModuleType

import numba
import numpy as np
import pytest

from transit.compiled.decorators import kernel, settled
from transit.compiled.fingerprint import fingerprint
from transit.compiled.kernel_cache import compile_largest_first, interpreting_until_compiled

HELPERS = '''
from enum import IntEnum
from typing import NamedTuple

import numba
import numpy as np

from transit.compiled.decorators import compiled_methods, inline, subroutine

STEP = 2
FAR = 100
UNUSED = 7
TABLE = np.array([10, 20])
ROW = np.dtype([("time", np.int32), ("stop", np.int32)])


class Side(IntEnum):
    LEFT = 1000


class Span(NamedTuple):
    first: int
    last: int


SPAN = Span(3, 4)


@inline
def difference(minuend, subtrahend=0):
    """A docstring."""
    return minuend - subtrahend  # A comment.


@subroutine
def stepped(value):
    return difference(minuend=value, subtrahend=1) * STEP + TABLE[0] + Side.LEFT.value + SPAN.first


@numba.njit
def plainly_compiled(value):
    return value + 30


@compiled_methods
class Pair(NamedTuple):
    low: int
    high: int

    def width_of_pair(self):
        return self.high - self.low


def describe():
    return "a query's description"
'''
KERNEL = """
import helpers
from helpers import plainly_compiled, stepped
from transit.compiled.decorators import kernel


@kernel
def total(pair, rows):
    return stepped(pair.width_of_pair()) + helpers.FAR + plainly_compiled(rows[0].time)
"""


@pytest.fixture
def load(monkeypatch, tmp_path):
    """Makes the two modules afresh, as a new process would, with one piece of their text replaced."""
    monkeypatch.setenv("TRANSIT_CACHE", str(tmp_path))

    def loaded(old="", new=""):
        assert old in HELPERS + KERNEL
        for name, source in (("helpers", HELPERS), ("kernels", KERNEL)):
            module = ModuleType(name)
            monkeypatch.setitem(sys.modules, name, module)
            exec(source.replace(old, new), vars(module))
        helpers = sys.modules["helpers"]
        return module.total, (helpers.Pair(1, 5), np.array([(6, 9)], helpers.ROW))

    return loaded


def fingerprint_of(kernel, arguments):
    return fingerprint(kernel.py_func, tuple(map(numba.typeof, arguments)))


def run(kernel, arguments):
    """The kernel's result, and whether it had to be compiled."""
    return kernel(*arguments), bool(kernel.stats.cache_misses)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param("+ helpers.FAR", "- helpers.FAR", id="the kernel"),
        pytest.param("minuend - subtrahend", "minuend + subtrahend", id="a helper's helper"),
        pytest.param("subtrahend=0", "subtrahend=5", id="a default"),
        pytest.param("subtrahend=1", "subtrahend=2", id="a number in the code"),
        pytest.param("@subroutine", "@inline", id="a decorator"),
        pytest.param("value + 30", "value + 31", id="a function of numba's own kind"),
        pytest.param("self.high - self.low", "self.high", id="a method"),
        pytest.param("STEP = 2", "STEP = 3", id="a constant"),
        pytest.param("STEP = 2", "STEP = 2.0", id="a constant's type"),
        pytest.param("FAR = 100", "FAR = 101", id="a constant of another module"),
        pytest.param("[10, 20]", "[11, 20]", id="a constant array"),
        pytest.param("LEFT = 1000", "LEFT = 1001", id="an enum"),
        pytest.param("low: int\n    high: int", "high: int\n    low: int", id="a tuple's fields"),
        pytest.param("first: int\n    last: int", "last: int\n    first: int", id="a constant's fields"),
        pytest.param('"time", np.int32), ("stop"', '"stop", np.int32), ("time"', id="a row's fields"),
    ],
)
def test_a_change_to_what_goes_into_a_kernel_is_noticed(load, old, new):
    assert fingerprint_of(*load(old, new)) != fingerprint_of(*load())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# A comment.", "# Another comment."),
        ("A docstring.", "Another docstring."),
        ("STEP = 2", "\n\nSTEP = 2"),
        ("UNUSED = 7", "UNUSED = 8"),
        ("a query's description", "other words"),
    ],
)
def test_other_changes_compile_nothing(load, old, new):
    assert fingerprint_of(*load(old, new)) == fingerprint_of(*load())


def test_a_kernel_is_compiled_once_and_again_after_a_change(load):
    assert run(*load()) == (1155, True)
    assert run(*load("# A comment.", "")) == (1155, False)
    assert run(*load("STEP = 2", "STEP = 3")) == (1158, True)
    assert run(*load()) == (1155, False)


def test_other_code_can_call_a_loaded_kernel_and_the_helpers_of_a_compiled_one(load):
    run(*load())
    stepped = sys.modules["helpers"].stepped
    assert numba.njit(lambda value: stepped(value))(4) == 1019
    total, arguments = load()
    assert run(total, arguments) == (1155, False)
    assert numba.njit(lambda pair, rows: total(pair, rows) + 1)(*arguments) == 1156


def test_a_damaged_kernel_is_compiled_again(load, tmp_path):
    run(*load())
    [file] = (tmp_path / "kernels").iterdir()
    sound = file.read_bytes()
    for damaged in (b"", sound[:1024] + bytes(4096) + sound[5120:]):
        file.write_bytes(damaged)
        assert run(*load()) == (1155, True)
    assert run(*load()) == (1155, False)


def test_with_nowhere_to_write_a_kernel_still_runs(load, tmp_path):
    (tmp_path / "kernels").touch()
    assert run(*load()) == (1155, True)


def test_kernels_are_found_as_plain_python_and_then_compiled_the_largest_first(load, capsys, monkeypatch):
    total, arguments = load()
    small, results = settled(kernel(negated)), []
    monkeypatch.setattr(numba.config, "DEBUG_CACHE", 1)
    compile_largest_first(lambda: results.extend([small(3), total(*arguments), bool(total.signatures)]))
    assert results == [-3, 1155, False]
    assert re.findall(r"\w+$", capsys.readouterr().out, re.MULTILINE) == ["total", "negated"]
    assert small(4) == -4
    assert run(*load()) == (1155, False)


def test_a_kernel_runs_as_plain_python_until_another_process_has_compiled_it(load):
    total, arguments = load()
    with interpreting_until_compiled():
        assert total(*arguments) == 1155
    assert (total(*arguments), total.signatures) == (1155, [])
    assert kernel(total.py_func)(*arguments) == 1155
    assert run(total, arguments) == (1155, False) and total.signatures


def test_a_kernel_that_runs_as_plain_python_is_compiled_for_another_that_calls_it(load):
    total, arguments = load()
    with interpreting_until_compiled():
        total(*arguments)
    assert kernel(lambda pair, rows: total(pair, rows) + 1)(*arguments) == 1156


def test_a_kernel_that_nobody_else_compiles_is_compiled_in_the_end(load, monkeypatch):
    total, arguments = load()
    with interpreting_until_compiled():
        total(*arguments)
    monkeypatch.setattr("transit.compiled.kernel_cache.monotonic", lambda: float("inf"))
    assert run(total, arguments) == (1155, True)


def negated(value):
    return -value
