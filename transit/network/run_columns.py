"""Many dated runs as arrays, for those who work on all of a message's runs at once."""

from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Bytes, Ints, Longs, spread
from transit.network.tables import Network

if TYPE_CHECKING:
    from transit.network.runs import DatedRun


class RunColumns(NamedTuple):
    runs: Sequence["DatedRun"]
    day: Ints  # by run
    run: Ints
    trip: Ints
    route: Ints
    wheelchair: Ints  # NONE where the trip's own holds
    has_own_calls: Bools  # they are not a trip's, one for one
    cancelled: Bools
    first_call: Ints
    stops: Ints  # by call
    pickup: Bytes
    drop_off: Bytes
    times: Longs  # two for each call

    @classmethod
    def of(cls, runs: Sequence["DatedRun"]) -> "RunColumns":
        def column(field: str, kind: type = np.int32) -> Any:
            return np.fromiter(map(attrgetter(field), runs), kind, len(runs))

        def joined(field: str, kind: type) -> Any:
            return np.concatenate([np.empty(0, kind), *map(attrgetter(field), runs)], dtype=kind)

        return cls(
            runs,
            column("day"),
            column("run"),
            column("trip"),
            column("route"),
            np.array([NONE if run.wheelchair is None else run.wheelchair for run in runs], np.int32),
            column("notes") == NONE,
            column("cancelled", np.bool_),
            np.cumsum([0, *(len(run.stops) for run in runs)], dtype=np.int32),
            joined("stops", np.int32),
            joined("pickup", np.uint8),
            joined("drop_off", np.uint8),
            joined("times", np.int64),
        )

    @property
    def departure(self) -> Longs:
        """By run, the moment at which it leaves its first stop."""
        return self.times[2 * self.first_call[:-1] + 1]

    @property
    def end(self) -> Longs:
        """By run, the last of its times."""
        return self.times[2 * self.first_call[1:] - 1]

    def planned_calls(self, network: Network) -> Ints:
        """By call, its row of `network.calls`, or NONE in a run that has its own calls."""
        first = network.patterns.first_call[network.trips.pattern[self.trip]]
        calls, run = spread(first, np.diff(self.first_call))
        return np.where(self.has_own_calls.take(run), NONE, calls) if self.has_own_calls.any() else calls
