"""Kernels as plain Python, for `NUMBA_DISABLE_JIT=1`.

Compiled code computes in 64 bits and reads a record's fields as attributes. NumPy does neither, so a kernel
is given views of its arrays that do.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np


def interpreted(kernel: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(kernel)
    def call(*arguments: Any) -> Any:
        return _viewed_as(np.ndarray, kernel(*_viewed_as(_PlainArray, arguments)))

    return call


def _viewed_as(array_type: type, value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.view(array_type)
    if isinstance(value, tuple):
        parts = (_viewed_as(array_type, part) for part in value)
        return getattr(value, "_make", tuple)(parts)
    return value.item() if isinstance(value, np.generic) else value


class _PlainArray(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        if isinstance(item, np.void):
            return _PlainRecord(item)
        return item.item() if isinstance(item, np.generic) else item

    def __setitem__(self, index: Any, item: Any) -> None:
        super().__setitem__(index, item._record if isinstance(item, _PlainRecord) else item)


class _PlainRecord:
    def __init__(self, record: Any) -> None:
        vars(self)["_record"] = record

    def __getattr__(self, field: str) -> Any:
        return self._record[field].item()

    def __setattr__(self, field: str, value: Any) -> None:
        self._record[field] = value
