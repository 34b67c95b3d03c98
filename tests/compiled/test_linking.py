"""Kernels that different processes have compiled work side by side."""

import os
import subprocess
import sys

import numba
import pytest

# The subroutine is too long to be inlined. For each type of array it has the same name in a fresh process.
PROGRAM = f"""
import sys
from typing import NamedTuple

import numpy as np

from transit.compiled.decorators import kernel, subroutine
from transit.compiled.references import by_reference


class Box(NamedTuple):
    values: np.ndarray


@subroutine
def _add_up(box):
    total = 0
    {"; ".join(f"total += box.values[{row}] // box.values[{row + 100}]" for row in range(100))}
    return total


@kernel
def add_up(box):
    return _add_up(by_reference(box))


for kind in sys.argv[1:]:
    print(add_up(Box(np.repeat(np.array([300, 100, 1, 1], kind), 100))))
"""


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")
def test_a_kernel_calls_its_own_copy_of_a_subroutine(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)

    def totals(*kinds):
        command = [sys.executable, tmp_path / "program.py", *kinds]
        environment = os.environ | {"TRANSIT_CACHE": str(tmp_path)}
        return subprocess.check_output(command, env=environment, text=True).split()

    assert totals("int32") + totals("int16") == totals("int32", "int16") == ["300", "300"]
