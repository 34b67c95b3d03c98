"""Stretches of a journey that take fixed seconds, and can be begun only within their opening hours."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import Bools, Ints, Longs
from transit.compiled.decorators import allocating_kernel
from transit.graph.transfer_rules import NEVER

FOREVER = 2**40  # seconds
_MOST_RIVALS = 12  # Leaving some out only makes a search do more work.


class Passages(NamedTuple):
    opens: Longs  # the first time to begin
    closes: Longs  # and the last
    seconds: Longs

    @classmethod
    def always(cls, seconds: NDArray[Any]) -> Self:
        forever = np.full(len(seconds), FOREVER)
        return cls(-forever, forever, seconds.astype(np.int64))

    def rows(self, rows: NDArray[Any]) -> Self:
        return type(self)(*(column[rows] for column in self))

    def finish(self, ready: int | Longs) -> Longs:
        """When a rider who is ready at `ready` reaches the far end; FOREVER if it has closed by then."""
        return np.where(ready <= self.closes, np.maximum(ready, self.opens) + self.seconds, FOREVER)

    def begin(self, due: int | Longs) -> Longs:
        """The last time to begin and be through by `due`; -FOREVER if there is none."""
        return -self.mirrored().finish(-due)

    def mirrored(self) -> Self:
        """The same passages with time running backwards."""
        return self._replace(opens=-(self.closes + self.seconds), closes=-(self.opens + self.seconds))

    def in_search_time(self, epoch: int, backward: bool) -> Self:
        shifted = self._replace(opens=self.opens - epoch, closes=self.closes - epoch)
        return shifted.mirrored() if backward else shifted

    def unbeaten_by(self, rivals: "Passages") -> Bools:
        """Which of these, begun at some time, end sooner than any of the rivals that can be begun then."""
        unbeaten, first_end = np.ones(len(self.opens), np.bool_), self.opens + self.seconds
        for row in np.argsort(rivals.seconds, kind="stable")[:_MOST_RIVALS].tolist():
            opens, closes, seconds = (column.item(row) for column in rivals)
            unbeaten &= (self.seconds < seconds) | (first_end < opens + seconds) | (self.closes > closes)
        return unbeaten

    def then(self, second: "Passages") -> Self:
        """Each followed by its row of `second`, with the least wait. One that cannot be made never opens."""
        wait = np.maximum(second.opens - self.closes - self.seconds, 0)
        until_second = self.seconds + wait
        return self._replace(
            opens=np.maximum(self.opens, second.opens - until_second),
            closes=np.minimum(self.closes, second.closes - until_second),
            seconds=until_second + second.seconds,
        )


def warm_passages() -> None:
    stops = np.zeros(1, np.int32)
    seconds_to_stops(stops, Passages.always(stops), 0, 0)
    earliest_finishes(stops, Passages.always(stops), np.zeros((1, 1), np.int32))


@allocating_kernel
def seconds_to_stops(stop: Ints, passages: Passages, time: int, deadline: int) -> tuple[Ints, Ints]:
    """The stops that passages reach by `deadline` for a rider who is ready at `time`, and how soon."""
    opens, closes, seconds = passages
    soonest = np.full(stop.max() + 1, FOREVER)
    for row in range(len(stop)):
        if time <= closes[row]:
            soonest[stop[row]] = min(soonest[stop[row]], max(time, opens[row]) + seconds[row])
    reached = np.flatnonzero(soonest <= deadline)
    return reached.astype(np.int32), (soonest[reached] - time).astype(np.int32)


@allocating_kernel
def earliest_finishes(stop: Ints, passages: Passages, alighted: Ints) -> Longs:
    """By transfers, the earliest time to be through a passage from a stop, given when it is reached."""
    opens, closes, seconds = passages
    finishes = np.full(alighted.shape[1], FOREVER)
    for row in range(len(stop)):
        for transfers in range(len(finishes)):
            ready = alighted[stop[row], transfers]
            if ready < NEVER and ready <= closes[row]:
                finishes[transfers] = min(finishes[transfers], max(ready, opens[row]) + seconds[row])
    return finishes
