"""The memory that one thread's searches use over and over."""

from threading import local
from typing import Any

import numpy as np
from numpy.typing import NDArray

from transit.graph.arrays import NONE
from transit.graph.transfer_rules import NEVER
from transit.models.errors import QueryError
from transit.routing.kernels.records import Records

FIRST_ROOM = 1 << 15
MOST_ROOM = 1 << 22  # labels held at once
TOO_MUCH_WORK = (
    "this query needs more work than one query may take: "
    "shorten `window`, `horizon` or the walks, lower `count` or `max_transfers`, or give waiting some weight"
)


class Workspace(local):
    def __init__(self) -> None:
        self._buffers: dict[str, NDArray[Any]] = {}
        self.room = FIRST_ROOM

    def array(self, name: str, length: int, dtype: Any, fill: int = 0) -> NDArray[Any]:
        """The first `length` items of a buffer. It holds `fill` when new, then what was left in it."""
        buffer = self._buffers.get(name)
        if buffer is None or len(buffer) < length:
            buffer = self._buffers[name] = np.full(length, fill, dtype) if fill else np.zeros(length, dtype)
        return buffer[:length]

    def empty_bags(self, name: str, length: int) -> NDArray[Any]:
        """Lists of labels. A search leaves them as empty as it found them."""
        return self.array(name, length, np.int32, NONE)

    def records(self, name: str, count: int, columns: int) -> Records:
        """A search erases what it wrote in them."""
        rows = self.array(name, (count + 1) * columns, np.int32).reshape(-1, columns)
        rows[0] = NEVER
        row_of, owner = (self.array(f"{name} {part}", count + 1, np.int32) for part in ("row_of", "owner"))
        return Records(row_of, rows, owner, np.zeros(1, np.int64))

    def reset(self, room: int = FIRST_ROOM) -> None:
        self._buffers.clear()
        self.room = room

    def grow(self) -> None:
        """Start afresh with more room, after a search has run out of it."""
        if self.room >= MOST_ROOM:
            self.reset()
            raise QueryError(TOO_MUCH_WORK)
        self.reset(min(4 * self.room, MOST_ROOM))

    def __enter__(self) -> None:
        """Around one query."""

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        """Give back the memory of an unusually large search."""
        if self.room > 16 * FIRST_ROOM:
            self.reset()


WORKSPACE = Workspace()
