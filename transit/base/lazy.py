"""Collections whose items are made only when they are asked for. They are safe to share between threads."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, TypeVar

from transit.base.arrays import Longs

Item = TypeVar("Item")
Key = TypeVar("Key")


class LazyList(Sequence[Item]):
    """Each item is made once, from its position. Positions do not count from the end."""

    def __init__(self, length: int, make: Callable[[int], Item]) -> None:
        self._length, self._make = length, make
        self._made: dict[int, Item] = {}

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, position: Any) -> Any:
        if position in self._made:
            return self._made[position]
        if not 0 <= position < self._length:
            raise IndexError(position)
        return self._made.setdefault(position, self._make(position))


def picked(items: Sequence[Item], positions: Longs) -> Sequence[Item]:
    return LazyList(len(positions), lambda position: items[positions.item(position)])


def chained(parts: Sequence[Sequence[Item]]) -> Sequence[Item]:
    starts = list(accumulate(map(len, parts), initial=0))

    def item_at(position: int) -> Item:
        part = bisect_right(starts, position) - 1
        return parts[part][position - starts[part]]

    return LazyList(starts[-1], item_at)


class Indexed(Mapping[Key, Item]):
    """Some of `items`, under the keys that `positions` gives them."""

    def __init__(self, items: Sequence[Item], positions: Mapping[Key, int]) -> None:
        self._items, self._positions = items, positions

    def __len__(self) -> int:
        return len(self._positions)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._positions)

    def __getitem__(self, key: Key) -> Item:
        return self._items[self._positions[key]]
