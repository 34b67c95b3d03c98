"""The processor's instructions do what the plain functions of the same names say."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numba.core.errors import TypingError

from transit.compiled.decorators import kernel
from transit.compiled.instructions import ROW, lower_row


@kernel
def compiled_lower_row(table, target, other, source, step):
    return lower_row(table, target, other, source, step)


@pytest.mark.parametrize(("kind", "width"), [(np.uint16, ROW), (np.int32, 1)])
def test_a_row_is_lowered_and_no_sum_wraps_round(kind, width):
    chance, most, outcomes = np.random.default_rng(1), int(np.iinfo(kind).max), set()
    for step in [0, 1, most // 2, most, most + 1, 1 << 40] * 20:
        table = chance.choice([0, 1, most // 2, most - 1, most], (3, width)).astype(kind)
        target, other, source = chance.integers(3, size=3).tolist()
        rows = table.tolist()
        least = [min(old, new + step) for old, new in zip(rows[other], rows[source], strict=True)]
        is_lower, rows[target] = least != rows[other], least
        for lower in (lower_row, compiled_lower_row):
            own = table.copy()
            assert lower(own, target, other, source, step) == is_lower
            assert own.tolist() == rows
        outcomes.add(is_lower)
    assert outcomes == {False, True}


def test_a_table_with_gaps_is_refused():
    with pytest.raises(TypingError):
        compiled_lower_row(np.zeros((6, ROW), np.uint16)[::2], 0, 0, 1, 0)


@pytest.mark.parametrize(
    "call", ["lower_row(values.reshape(-1, 1), 0, 0, 9, 0)", "lower_vector(values, 0, 2, 0, 1, 0)"]
)
def test_bounds_checks_cover_whole_vectors(call):
    program = f"""
import numba, numpy
from transit.compiled.instructions import lower_row, lower_vector
numba.njit(lambda values: {call})(numpy.zeros(9, numpy.int32))
"""
    checking = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    run = subprocess.run([sys.executable, "-c", program], env=checking, capture_output=True, text=True)
    assert "IndexError" in run.stderr
