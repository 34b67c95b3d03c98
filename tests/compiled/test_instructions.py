"""The processor's instructions do what the plain functions of the same names say."""

import numpy as np
import pytest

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
