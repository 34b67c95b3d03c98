"""Arrays of records, which compiled code reads by field name and Python as tuples of plain numbers."""

from struct import Struct
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Records: TypeAlias = NDArray[Any]


def record(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


def struct_of(kind: np.dtype[Any]) -> Any:
    """A `Struct` for one `record`, which reads it several times as fast as NumPy does."""
    codes = "".join(kind[name].char for name in kind.names or ())
    return Struct(f"{codes}{kind.itemsize - Struct(codes).size}x")
